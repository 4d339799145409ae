/* cli/run.c: plumbline run. */
#include <stdio.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/path.h"
#include "base/text.h"
#include "batch/interrupt.h"
#include "batch/simulate.h"
#include "cli/arguments.h"
#include "cli/messages.h"

#define STANDARD_OUTPUT "/dev/stdout"

static const char *output_path(cli_arguments *arguments)
{
    if (arguments->output) return text_equal(arguments->output, "-") ? STANDARD_OUTPUT : arguments->output;
    if (!isatty(STDOUT_FILENO)) return STANDARD_OUTPUT;
    return path_with_extension(&arguments->arena, path_name(arguments->operands.items[0]), ".csv");
}

static int run(cli_arguments *arguments)
{
    diag d = {0};
    model_file file = {0};
    mb_statistics statistics = {0};
    const double started = clock_seconds();
    const model_options options = cli_model_options(arguments);
    const simulate_outputs outputs = {.result = output_path(arguments), .step_log = arguments->step_log};
    mb_status status =
        outputs.result ? model_file_open(arguments->operands.items[0], &options, &file, &d) : diag_no_memory(&d);
    if (status == MB_OK) {
        cli_conclude(status, &d, arguments->quiet); /* warnings about the model come before a long run */
        interrupt_catch();
        status = simulate_to_files(&file, &outputs, &statistics, &d);
    }
    model_file_close(&file);
    const int code = cli_conclude(status, &d, arguments->quiet);
    if (status == MB_OK && !arguments->quiet)
        fprintf(stderr, "Wrote %zu rows to %s: %zu steps to t = %g, %zu rejected, %zu corrections, in %.3g s.\n",
                statistics.rows, outputs.result, statistics.steps, statistics.t, statistics.rejections,
                statistics.corrections, clock_seconds() - started);
    return code;
}

static const cli_option options[] = {
    {"output", 'o', "RESULT", CLI_TEXT, CLI_FIELD(output),
     "A .csv, one of FreeDyn's result files, or - for standard output"},
    {"step-log", 0, "FILE", CLI_TEXT, CLI_FIELD(step_log), "Write a line for each attempted step"},
    {0},
};

const cli_command cli_run = {
    .name = "run",
    .usage = "MODEL [-o RESULT]",
    .summary = "Run one model and write its results",
    .description = "Runs a .yaml or .fds model. Without -o the results go to standard output as CSV or, if that is a "
                   "terminal, to a .csv of the model's name in the current folder.\n\n"
                   "-o x.srf writes FreeDyn's .srf and .vrf, the .mrf if there are measures, and whatever else an .fds "
                   "asks for. Any other of FreeDyn's extensions writes that file too. They are marked as ours, and "
                   "never replace FreeDyn's own. A run that fails leaves its rows under a name with \".partial\".",
    .fewest_operands = 1,
    .most_operands = 1,
    .groups = {options, cli_profile_options, cli_import_options, cli_quiet_options},
    .overrides = true,
    .run = run,
};
