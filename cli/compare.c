/* cli/compare.c: plumbline compare. */
#include "cli/batches.h"

static int compare(cli_arguments *arguments)
{
    batch_request request = cli_batch_request(arguments);
    request.results = request.paths[0];
    request.paths++;
    request.path_count = 1;
    if (arguments->limit > 0) request.limits.of[LIMIT_MATCH] = arguments->limit;
    return cli_run_batch(&job_compare, &request, arguments);
}

static const cli_option options[] = {
    {"model", 0, "MODEL", CLI_TEXT, CLI_FIELD(model),
     "The model of both results. It gives the scales, and the names that FreeDyn's files lack"},
    {"output", 'o', "DIR", CLI_TEXT, CLI_FIELD(output), "Write a note with a plot into this folder"},
    {"limit", 0, "X", CLI_POSITIVE, CLI_FIELD(limit), "The largest scaled difference that passes (default: 1e-4)"},
    {0},
};

const cli_command cli_compare = {
    .name = "compare",
    .usage = "RESULT RESULT [--model MODEL] [-o DIR]",
    .summary = "Compare two results; the first is the reference",
    .description = "Compares two results at the times of the first. A RESULT is a .csv, or a set of FreeDyn's "
                   "files that is named by any one of them. Each difference is divided by the size of that quantity "
                   "in the reference, so no figure depends on units or on the origin.",
    .fewest_operands = 2,
    .most_operands = 2,
    .groups = {options, cli_profile_options, cli_import_options, cli_quiet_options},
    .overrides = true,
    .run = compare,
};
