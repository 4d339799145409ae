/* cli/migrate.c: plumbline migrate. */
#include "cli/batches.h"
#include "cli/messages.h"

static int migrate(cli_arguments *arguments)
{
    if (!arguments->output) return cli_wrong_usage("migrate", "migrate needs a folder to write to; add -o DIR");
    const batch_request request = cli_batch_request(arguments);
    return cli_run_batch(&job_migrate, &request, arguments);
}

static const cli_option options[] = {
    {"output", 'o', "DIR", CLI_TEXT, CLI_FIELD(output), "The folder for the YAML models and the reports"},
    {"force", 0, NULL, CLI_FLAG, CLI_FIELD(force), "Replace YAML models that have been edited"},
    {"legacy-solver", 0, "COMMAND", CLI_TEXT, CLI_FIELD(legacy_solver),
     "How to run FreeDyn for models without usable results. It is started without a shell, with the path of a copy of "
     "the model as its last argument",
     true},
    {0},
};

const cli_command cli_migrate = {
    .name = "migrate",
    .usage = "PATH... -o DIR",
    .summary = "Convert FreeDyn models, show that they still give FreeDyn's results, and report",
    .description = "Takes every .fds file in the PATHs, which are models or folders, and answers three questions about "
                   "each. Was it converted whole? Does the YAML, computed as FreeDyn computes, give the results that "
                   "lie beside the .fds? Does the YAML obey physics as it was written?\n\n"
                   "The models go to DIR/models, and DIR/index.html leads to a note on each, which also shows where "
                   "FreeDyn's own results were wrong. The PATHs are never changed.",
    .fewest_operands = 1,
    .most_operands = CLI_MANY,
    .groups = {options, cli_import_options, cli_profile_options, cli_batch_options, cli_quiet_options},
    .overrides = true,
    .run = migrate,
};
