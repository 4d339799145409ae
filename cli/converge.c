/* cli/converge.c: plumbline converge. */
#include "cli/batches.h"

static int converge(cli_arguments *arguments)
{
    batch_request request = cli_batch_request(arguments);
    request.integrators = arguments->integrators;
    return cli_run_batch(&job_converge, &request, arguments);
}

static const cli_option options[] = {
    {"output", 'o', "DIR", CLI_TEXT, CLI_FIELD(output), "Write a note with tables and plots into this folder"},
    {"integrators", 0, "all|NAME,...", CLI_TEXT, CLI_FIELD(integrators),
     "Also measure error against CPU time for these integrators, and recommend one"},
    {0},
};

const cli_command cli_converge = {
    .name = "converge",
    .usage = "MODEL [-o DIR] [--integrators all]",
    .summary = "Estimate how far a run is from the exact motion",
    .description =
        "Runs the model with its own settings, and with steps half and a quarter as long. What changes gives "
        "the observed order and an error band for the model's own run. An integrator of another family then "
        "solves the model too, as a second opinion.",
    .fewest_operands = 1,
    .most_operands = 1,
    .groups = {options, cli_profile_options, cli_import_options, cli_quiet_options},
    .overrides = true,
    .run = converge,
};
