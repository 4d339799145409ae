/* cli/selftest.c: plumbline selftest. */
#include "batch/selftest/selftest.h"
#include "cli/batches.h"
#include "cli/messages.h"
#include "reports/qualification.h"

static int selftest(cli_arguments *arguments)
{
    const batch_request request = cli_batch_request(arguments);
    diag d = {0};
    batch_record batch = {0};
    const mb_status status = arguments->arena.failed
                                 ? diag_no_memory(&d)
                                 : selftest_run(&request, arguments->quiet ? NULL : stderr, &batch, &d);
    if (status == MB_OK) qualification_print(stdout, &batch, request.output, arguments->quiet);
    const int code = verdict_exit_code(batch_record_verdict(&batch));
    batch_record_free(&batch);
    return cli_conclude(status, &d, arguments->quiet) ? CLI_EXIT_ERROR : code;
}

static const cli_option options[] = {
    {"output", 'o', "DIR", CLI_TEXT, CLI_FIELD(output), "Write the report, ready to sign, into this folder"},
    {"jobs", 'j', "N", CLI_COUNT, CLI_FIELD(jobs), "Run N cases at once (default: one for each processor)"},
    {0},
};

const cli_command cli_selftest = {
    .name = "selftest",
    .usage = "[CASE...] [-o DIR]",
    .summary = "Show that this program solves known problems, and that its checks catch faults",
    .description = "Solves the built-in problems with exact or published answers. Then it plants faults in good runs "
                   "and demands that the checks object, and makes harmless changes and demands that they do not. File "
                   "the report as the qualification of this program on this machine.\n"
                   "A CASE such as fault/ or exact/heavy_top chooses the cases whose names start so. Such a run is "
                   "incomplete, and at best unproven.",
    .most_operands = CLI_MANY,
    .groups = {options, cli_quiet_options},
    .run = selftest,
};
