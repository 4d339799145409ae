/* cli/verify.c: plumbline verify. */
#include "cli/batches.h"
#include "cli/messages.h"

static int verify(cli_arguments *arguments)
{
    if (arguments->results && arguments->operands.count > 1)
        return cli_wrong_usage("verify", "--results goes with one model, not with %zu", arguments->operands.count);
    if (arguments->results && (arguments->baseline || arguments->shard || arguments->failed))
        return cli_wrong_usage("verify", "--baseline, --shard and --failed are for runs of ours, not for --results");
    const batch_request request = cli_batch_request(arguments);
    return cli_run_batch(arguments->results ? &job_verify_results : &job_verify, &request, arguments);
}

static const cli_option options[] = {
    {"output", 'o', "DIR", CLI_TEXT, CLI_FIELD(output), "Write the notes and the overviews into this folder"},
    {"baseline", 0, "DIR", CLI_TEXT, CLI_FIELD(baseline),
     "Compare each model with the results that accept put into this folder"},
    {"results", 0, "RESULT", CLI_TEXT, CLI_FIELD(results),
     "Judge these results of the one model, a .csv or one of FreeDyn's files, instead of a run of ours"},
    {0},
};

const cli_command cli_verify = {
    .name = "verify",
    .usage = "PATH... [-o DIR] [--baseline DIR] [--results RESULT]",
    .summary = "Run models, or read results made elsewhere, and hold them against physics",
    .description =
        "Runs every .yaml and .fds model in the PATHs, which are models or folders, and checks energy, "
        "momentum, constraints and whatever else applies. Where a name has both kinds of file, the YAML is "
        "taken. The checks come from the model, so nothing needs to be set up.\n\n"
        "A plumbline.yaml in a model's folder, or above it, can change limits, label units and waive failures.",
    .fewest_operands = 1,
    .most_operands = CLI_MANY,
    .groups = {options, cli_profile_options, cli_import_options, cli_batch_options, cli_quiet_options},
    .overrides = true,
    .run = verify,
};
