/* cli/merge.c: plumbline merge. */
#include "batch/merge/merge.h"

#include "cli/batches.h"
#include "cli/messages.h"

static int merge(cli_arguments *arguments)
{
    if (!arguments->output) return cli_wrong_usage("merge", "merge needs a folder to write to; add -o DIR");
    const batch_request request = cli_batch_request(arguments);
    diag d = {0};
    batch_record batch = {0};
    const mb_status status = arguments->arena.failed ? diag_no_memory(&d) : merge_run(&request, &batch, &d);
    return cli_conclude_batch(NULL, status, &batch, arguments, &d);
}

static const cli_option options[] = {
    {"output", 'o', "DIR", CLI_TEXT, CLI_FIELD(output), "The folder for the joined report"},
    {"previous", 0, "DIR", CLI_TEXT, CLI_FIELD(previous),
     "The joined report of the night before, so that the models of a lost shard keep their history"},
    {0},
};

const cli_command cli_merge = {
    .name = "merge",
    .usage = "DIR... -o DIR",
    .summary = "Join the shards of a batch into one report",
    .description = "Each DIR is the output folder of verify or migrate with --shard. The models of a shard that is "
                   "missing, unfinished or left over from an earlier night are unproven. Shards of different batches "
                   "are an error.",
    .fewest_operands = 1,
    .most_operands = CLI_MANY,
    .groups = {options, cli_quiet_options},
    .run = merge,
};
