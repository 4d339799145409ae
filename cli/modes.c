/* cli/modes.c: plumbline modes. */
#include <stdio.h>

#include "base/text.h"
#include "batch/output_folder.h"
#include "cli/arguments.h"
#include "cli/messages.h"
#include "findings/finding.h"
#include "reports/modes.h"

static bool has_override(const cli_arguments *arguments, const char *option)
{
    for (size_t i = 0; i < arguments->overrides.count; i++)
        if (text_equal(arguments->overrides.items[i].option, option)) return true;
    return false;
}

static int modes(cli_arguments *arguments)
{
    const model_options options = cli_model_options(arguments);
    const mb_modes_request request = {.settle = arguments->settle, .after_run = has_override(arguments, "end-time")};
    model_file file = {0};
    mb_modes found = {0};
    diag d = {0};
    int lock = OUTPUT_NO_LOCK;
    mb_status status = model_file_open(arguments->operands.items[0], &options, &file, &d);
    if (status == MB_OK && arguments->output) status = output_folder_open(arguments->output, &lock, &d);
    if (status == MB_OK) status = mb_modes_find(file.model, request, &found, &d);
    if (status == MB_OK && arguments->output) status = modes_write(arguments->output, file.model, &found, &d, &d);
    const int code = cli_conclude(status, &d, arguments->quiet);
    if (status == MB_OK) modes_print(stdout, file.model, &found);
    if (status == MB_OK && arguments->output) printf("\nReport: %s/index.html\n", arguments->output);
    const bool refused = found.refusal != NULL;
    output_folder_close(lock);
    arena_free(&found.arena);
    model_file_close(&file);
    return code == 0 && refused ? verdict_exit_code(VERDICT_UNPROVEN) : code;
}

static const cli_option options[] = {
    {"output", 'o', "DIR", CLI_TEXT, CLI_FIELD(output),
     "Write a report, and the modes and shapes as CSV, into this folder"},
    {"settle", 0, NULL, CLI_FLAG, CLI_FIELD(settle),
     "Let the bodies move to rest, stopping them at each peak of their kinetic energy, in place of statics"},
    {0},
};

const cli_command cli_modes = {
    .name = "modes",
    .usage = "MODEL [-o DIR]",
    .summary = "Find the equilibrium, and its frequencies, damping and stability",
    .description =
        "A model at rest is brought to equilibrium, with its laws and drivers as at t = 0. A model that moves is "
        "linearised about its steady motion, and is run to its end time first if it is not steady at the start. "
        "--statics and --settle bring any model to rest; --end-time runs any model first.\n\n"
        "A state that has not settled gives false modes, and is refused with exit code 3.",
    .fewest_operands = 1,
    .most_operands = 1,
    .groups = {options, cli_profile_options, cli_import_options, cli_quiet_options},
    .overrides = true,
    .run = modes,
};
