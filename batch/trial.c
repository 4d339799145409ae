#include "batch/trial.h"

#include "base/clock.h"
#include "solver/integrators/integrator.h"

enum { ATTEMPTS_PER_LOOK = 32 }; /* at the clock, which costs as much as a step of a small model */

typedef struct {
    trial_bounds bounds;
    size_t attempts;
    double started;
} watch;

static bool is_out_of_bounds(void *context, double t)
{
    watch *w = context;
    const trial_bounds *b = &w->bounds;
    w->attempts++;
    return (b->time > 0 && t >= b->time) || (b->attempts > 0 && w->attempts > b->attempts) ||
           (b->cpu_seconds > 0 && w->attempts % ATTEMPTS_PER_LOOK == 0 &&
            clock_cpu_seconds() - w->started > b->cpu_seconds);
}

bool trial_has_rows_within_steps(const mb_settings *settings)
{
    const mb_integrator *integrator = mb_find_integrator(settings->type);
    return integrator && integrator->dense_output && settings->adaptive;
}

static mb_status record(const mb_model *model, mb_run_options options, unsigned step_parts, unsigned row_parts,
                        trial_bounds bounds, trial *out, diag *d)
{
    *out = (trial){.settings = options.settings ? *options.settings : model->settings};
    watch w = {.bounds = bounds, .started = clock_cpu_seconds()};
    options.should_stop = is_out_of_bounds;
    options.context = &w;
    mb_recording recording;
    const mb_status ran = mb_record(model, &options, step_parts, row_parts, &recording, d);
    out->cpu_seconds = clock_cpu_seconds() - w.started;
    out->statistics = recording.statistics;
    if (!recording.steps || !recording.rows) {
        out->frames = recording.steps ? recording.steps : recording.rows;
        return ran;
    }
    const mb_status status = track_merge(recording.steps, recording.rows, &out->frames, d);
    mb_recording_free(&recording);
    return status == MB_OK ? ran : status;
}

mb_status trial_run(const mb_model *model, mb_run_options options, unsigned parts, trial_bounds bounds, trial *out,
                    diag *d)
{
    const bool with_rows = options.step_time_count == 0 &&
                           trial_has_rows_within_steps(options.settings ? options.settings : &model->settings);
    return record(model, options, parts, with_rows ? parts : 0, bounds, out, d);
}

mb_status trial_rows(const mb_model *model, const mb_settings *settings, unsigned parts, trial_bounds bounds,
                     trial *out, diag *d)
{
    return record(model, (mb_run_options){.settings = settings}, 0, parts, bounds, out, d);
}

void trial_free(trial *run)
{
    track_free(run->frames);
    run->frames = NULL;
}
