/* batch/converge/refine.c: the model's run, and two more with steps half and a quarter as long. */
#include "batch/converge/study.h"
#include "batch/physics.h"

#define LEAST_REFINEMENT 1.3 /* of the number of steps */
#define FEWEST_ROWS 500      /* where only rows are compared */

static double growth_of_steps(const convergence_study *s, int finer)
{
    return (double)s->runs[finer].statistics.steps / fmax(1, (double)s->runs[finer + 1].statistics.steps);
}

bool study_was_refined(const convergence_study *s)
{
    return growth_of_steps(s, RUN_FINE) >= LEAST_REFINEMENT && growth_of_steps(s, RUN_MIDDLE) >= LEAST_REFINEMENT;
}

/* The finer runs would only repeat the notes and warnings of the first. */
static mb_status make_run(convergence_study *s, int run, const mb_settings *settings)
{
    diag said = {0};
    const mb_status status =
        trial_run(s->model, (mb_run_options){.settings = settings}, s->parts, (trial_bounds){0}, &s->runs[run], &said);
    if (status != MB_OK || run == RUN_COARSE) diag_append(&s->job->diagnostics, &said);
    if (status != MB_OK && run != RUN_COARSE)
        diag_warning(&s->job->diagnostics, (diag_place){s->model->path, 0},
                     "the model runs with its own settings, but not with these finer ones: %s",
                     mb_settings_describe(s->job->arena, settings));
    diag_free(&said);
    return status;
}

static mb_status make_runs(convergence_study *s)
{
    mb_settings settings = s->model->settings;
    if (trial_has_rows_within_steps(&settings)) {
        settings.output_step /= ceil(settings.output_step * FEWEST_ROWS / settings.end_time);
        settings.output_begin = 0;
    }
    s->end = settings.end_time;
    for (int run = RUN_COARSE; run >= RUN_FINE; run--) {
        const mb_status status = make_run(s, run, &settings);
        if (status != MB_OK) return status;
        s->end = fmin(s->end, track_end_time(s->runs[run].frames));
        settings = study_halve_steps(s->integrator, settings, s->runs[run].statistics.largest_step);
    }
    return MB_OK;
}

static mb_status estimate(convergence_study *s, double until, finding *f)
{
    finding_list *list = s->job->findings;
    const mb_settings *settings = &s->model->settings;
    f->plots.count = 0;
    finding_plot *plot =
        finding_add_plot(list, f, "What each halving of the steps changes", "time", "largest scaled difference");
    plot->logarithmic_y = true;
    plot->limit = f->limit;
    histories_request request = {.model = s->model, .until = until, .rows_only = trial_has_rows_within_steps(settings)};
    request.coarse = finding_add_series(list, plot, "first halving");
    request.fine = finding_add_series(list, plot, "second halving");
    for (int run = 0; run < RUNS; run++)
        request.runs[run] = s->runs[run].frames;
    const mb_status status = histories_compare(s->job->arena, &request, &s->changes, &s->job->diagnostics);
    const bool counted = settings->adaptive && study_was_refined(s);
    s->steps =
        (richardson_steps){counted ? growth_of_steps(s, RUN_FINE) : 2, counted ? growth_of_steps(s, RUN_MIDDLE) : 2,
                           s->integrator->family->order(settings, s->model, s->changes.turning)};
    s->estimate = richardson_estimate_of(s->changes.changes, s->steps);
    return status;
}

/* No step is short enough for a chaotic motion, so its band is taken up to the horizon, and the rest in segments. */
static mb_status look_for_chaos(convergence_study *s, finding *f)
{
    const agreement_request request = {AGREEMENT_TWO_METHODS,
                                       {"the finest run", s->runs[RUN_FINE].frames, NULL},
                                       {"the model's own run", s->runs[RUN_COARSE].frames, NULL},
                                       {.model = s->model, .limit = f->limit, .kinds = COMPARE_MOTION, .until = s->end},
                                       .doubted = true};
    const mb_status status = agreement_judge(&request, &s->beyond, &s->job->diagnostics);
    s->horizon = s->beyond.horizon;
    return status == MB_OK && !isnan(s->horizon) ? estimate(s, s->horizon, f) : status;
}

mb_status study_refine(convergence_study *s)
{
    s->horizon = NAN;
    mb_status status = make_runs(s);
    if (status != MB_OK) return status;
    const finding_subject subject = physics_subject(s->model);
    finding *f = finding_add(s->job->findings, CHECK_CONVERGENCE, subject);
    f->part = "step refinement";
    f->message = "The three runs could not be compared.";
    f->limit = s->job->limits.of[LIMIT_CONVERGENCE];
    status = estimate(s, s->end, f);
    if (status == MB_OK && richardson_verdict(&s->estimate, f->limit) == VERDICT_FAIL) status = look_for_chaos(s, f);
    if (status == MB_OK) study_report(s, f);
    return status;
}
