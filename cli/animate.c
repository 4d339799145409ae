/* cli/animate.c: plumbline animate. */
#include "batch/show/show.h"
#include "cli/arguments.h"
#include "cli/messages.h"

static int animate(cli_arguments *arguments)
{
    if (!arguments->output) return cli_wrong_usage("animate", "animate needs -o FILE");
    const show_request request = {.model = arguments->operands.items[0],
                                  .result = arguments->results,
                                  .options = cli_model_options(arguments),
                                  .output = arguments->output,
                                  .frames = (size_t)arguments->frames};
    diag d = {0};
    return cli_conclude(show_animation(&request, &d), &d, arguments->quiet);
}

static const cli_option options[] = {
    {"output", 'o', "FILE", CLI_TEXT, CLI_FIELD(output), "A .gif, a .webm (which needs ffmpeg) or an .html"},
    {"results", 0, "RESULT", CLI_TEXT, CLI_FIELD(results), "Show these results instead of running the model"},
    {"frames", 0, "N", CLI_COUNT, CLI_FIELD(frames), "How many, at even times (default: 201, and 401 for .html)"},
    {0},
};

const cli_command cli_animate = {
    .name = "animate",
    .usage = "MODEL -o FILE",
    .summary = "Show a model's motion as a film or in a browser",
    .description =
        "Runs a .yaml or .fds model and draws its shapes; a body without one is drawn as the box that has its "
        "mass and inertia. An .html is a player in one file, with play, pause, step and speed.\n\n"
        "A run that fails leaves its motion so far under a name with \".partial\".",
    .fewest_operands = 1,
    .most_operands = 1,
    .groups = {options, cli_profile_options, cli_import_options, cli_quiet_options},
    .overrides = true,
    .run = animate,
};
