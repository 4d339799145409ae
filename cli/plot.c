/* cli/plot.c: plumbline plot. */
#include <stdio.h>

#include "batch/show/show.h"
#include "cli/arguments.h"
#include "cli/messages.h"

static int plot(cli_arguments *arguments)
{
    const show_request request = {.model = arguments->model,
                                  .result = arguments->operands.items[0],
                                  .options = cli_model_options(arguments),
                                  .output = arguments->output,
                                  .channels = arguments->operands.items + 1,
                                  .channel_count = arguments->operands.count - 1};
    if (request.channel_count && !request.output) return cli_wrong_usage("plot", "plot needs -o FILE");
    if (request.output && !request.channel_count)
        return cli_wrong_usage("plot", "name a channel to plot; without -o, the command lists them");
    diag d = {0};
    text_buffer names = {0};
    const mb_status status = request.output ? show_plot(&request, &d) : show_channels(&request, &names, &d);
    fputs(text_view(&names), stdout);
    text_free(&names);
    return cli_conclude(status, &d, arguments->quiet);
}

static const cli_option options[] = {
    {"output", 'o', "FILE", CLI_TEXT, CLI_FIELD(output), "An .svg, .png, .pdf or .csv"},
    {"model", 0, "MODEL", CLI_TEXT, CLI_FIELD(model),
     "The result's model. It gives the names that FreeDyn's files lack"},
    {0},
};

const cli_command cli_plot = {
    .name = "plot",
    .usage = "RESULT CHANNEL... -o FILE",
    .summary = "Plot channels of a result over time",
    .description = "A RESULT is a .csv or a set of FreeDyn's files that is named by any one of them. A CHANNEL is "
                   "a name, or a pattern such as 'arm.R_*'. With only a RESULT, the command lists its channels.\n\n"
                   "A picture keeps every peak of a long result. A .csv gets every row.",
    .fewest_operands = 1,
    .most_operands = CLI_MANY,
    .groups = {options, cli_import_options, cli_quiet_options},
    .run = plot,
};
