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
#include "cli/run_bar.h"

#define STANDARD_OUTPUT "/dev/stdout"

static const char *output_path(cli_arguments *arguments)
{
    if (arguments->output) return text_equal(arguments->output, "-") ? STANDARD_OUTPUT : arguments->output;
    if (!isatty(STDOUT_FILENO)) return STANDARD_OUTPUT;
    return path_with_extension(&arguments->arena, path_name(arguments->operands.items[0]), ".csv");
}

typedef struct {
    run_bar bar;
    diag *diag;
    bool quiet;
} display;

/* A warning is shown when it arises, since it may be a reason to stop a long run. */
static void show_progress(void *context, double t)
{
    display *shown = context;
    if (shown->diag->count > 0) {
        run_bar_wipe(&shown->bar);
        cli_conclude(MB_OK, shown->diag, shown->quiet);
    }
    run_bar_show(&shown->bar, t);
}

static mb_status simulate(const model_file *file, simulate_outputs outputs, bool quiet, mb_statistics *statistics,
                          diag *d)
{
    const bool fills_terminal = text_equal(outputs.result, STANDARD_OUTPUT) && isatty(STDOUT_FILENO);
    display shown = {run_bar_start(file->model->settings.end_time, !quiet && !fills_terminal), d, quiet};
    outputs.progress = show_progress;
    outputs.context = &shown;
    interrupt_catch();
    const mb_status status = simulate_to_files(file, &outputs, statistics, d);
    run_bar_wipe(&shown.bar);
    return status;
}

static void print_summary(const mb_statistics *s, const char *result, double seconds)
{
    fprintf(stderr, "Wrote %zu rows to %s: %zu steps to t = %g, %zu rejected, %zu corrections, in %.3g s.\n", s->rows,
            result, s->steps, s->t, s->rejections, s->corrections, seconds);
    if (s->largest_last_correction > 0)
        fprintf(stderr, "The last correction of a step changed the velocities by at most %.2g of their size.\n",
                s->largest_last_correction);
}

static void print_times(const step_times *times)
{
    const double per_second = 1e6;
    fprintf(stderr,
            "A step took %.1f us in the median, %.1f us at the 99th percentile and %.1f us at most; "
            "%zu of %zu were slower than real time.\n",
            per_second * step_times_quantile(times, 0.5), per_second * step_times_quantile(times, 0.99),
            per_second * times->longest, times->late, times->count);
}

static int run(cli_arguments *arguments)
{
    diag d = {0};
    model_file file = {0};
    mb_statistics statistics = {0};
    step_times times = {0};
    const double started = clock_seconds();
    const model_options options = cli_model_options(arguments);
    const simulate_outputs outputs = {.result = output_path(arguments),
                                      .step_log = arguments->step_log,
                                      .timing_log = arguments->timing_log,
                                      .times = arguments->timing || arguments->timing_log ? &times : NULL};
    mb_status status =
        outputs.result ? model_file_open(arguments->operands.items[0], &options, &file, &d) : diag_no_memory(&d);
    if (status == MB_OK) {
        cli_conclude(status, &d, arguments->quiet); /* warnings about the model come before a long run */
        status = simulate(&file, outputs, arguments->quiet, &statistics, &d);
    }
    model_file_close(&file);
    const int code = cli_conclude(status, &d, arguments->quiet);
    if (status == MB_OK && !arguments->quiet) print_summary(&statistics, outputs.result, clock_seconds() - started);
    if (times.count > 0) print_times(&times);
    return code;
}

static const cli_option options[] = {
    {"output", 'o', "RESULT", CLI_TEXT, CLI_FIELD(output),
     "A .csv, one of FreeDyn's result files, or - for standard output"},
    {"step-log", 0, "FILE", CLI_TEXT, CLI_FIELD(step_log), "Write a line for each attempted step"},
    {"timing", 0, NULL, CLI_FLAG, CLI_FIELD(timing), "Say how long the steps took"},
    {"timing-log", 0, "FILE", CLI_TEXT, CLI_FIELD(timing_log), "The same, and write the time of each step"},
    {0},
};

const cli_command cli_run = {
    .name = "run",
    .usage = "MODEL [-o RESULT]",
    .summary = "Run one model and write its results",
    .description =
        "Runs a .yaml or .fds model. Without -o the results go to standard output as CSV or, if that is a "
        "terminal, to a .csv of the model's name in the current folder.\n\n"
        "-o x.srf writes FreeDyn's .srf and .vrf, an .mrf for a model with measures, and the files that an .fds "
        "switches on. Any other of FreeDyn's extensions writes that file too. They are marked as ours, and "
        "never replace FreeDyn's own. A run that fails or is interrupted leaves its rows under a name with "
        "\".partial\".",
    .fewest_operands = 1,
    .most_operands = 1,
    .groups = {options, cli_profile_options, cli_import_options, cli_quiet_options},
    .overrides = true,
    .run = run,
};
