/* batch/converge/ladder.c: what accuracy costs with each integrator. Each climbs a ladder of ever tighter settings
 * until it is very accurate or its time is up. All runs have the same rows, so nothing is interpolated. */
#include <float.h>

#include "base/number.h"
#include "batch/converge/study.h"

enum { ROWS = 200, RUNGS = 9, TIMINGS = 5 };
#define FIRST_TOLERANCE 1e-3 /* each rung has a tenth of the last; with fixed steps, half the step */
#define ENOUGH 1e-6          /* an error at which a ladder ends */
#define GOAL_SHARE 0.1       /* of the limit of convergence: what a recommendation must reach */
#define LEAST_SECONDS 2.0    /* for each integrator, */
#define SECONDS_PER_OWN 20.0 /* or so many times what the model's own run took */
#define WELL_TIMED 0.005     /* seconds, after which a run is not timed again */
#define SHORTEST_TIME 1e-6   /* a logarithmic axis cannot show 0 */

static const double reference_tolerances[] = {1e-6, 1e-8, 1e-10, 1e-12};

typedef struct {
    mb_settings settings;
    double error, seconds;
} rung;

typedef struct {
    const convergence_study *study;
    double until, seconds, goal;
    trial reference;
    double reference_error; /* how much the last tightening changed it */
    rung best;              /* the quickest that reaches the goal; its type is NULL if none does */
    finding *finding;
    finding_table *table;
    finding_plot *plot;
} ladder;

static mb_status run_rows(const ladder *l, mb_settings settings, double seconds, trial *out, diag *d)
{
    settings.end_time = l->until;
    settings.output_step = l->until / ROWS;
    return trial_rows(l->study->model, &settings, l->study->parts, (trial_bounds){.cpu_seconds = seconds}, out, d);
}

/* One timing of a short run is mostly noise, which only ever adds. */
static void time_again(const ladder *l, trial *run)
{
    double spent = run->cpu_seconds;
    for (int i = 1; i < TIMINGS && spent < WELL_TIMED; i++) {
        trial again;
        if (run_rows(l, run->settings, l->seconds, &again, NULL) == MB_OK)
            run->cpu_seconds = fmin(run->cpu_seconds, again.cpu_seconds);
        spent += again.cpu_seconds;
        trial_free(&again);
    }
}

static mb_status distance(const ladder *l, const trial *reference, const trial *run, double *out)
{
    const compare_options options = {.model = l->study->model, .limit = 1, .kinds = COMPARE_MOTION, .until = l->until};
    comparison *compared = NULL;
    const mb_status status =
        compare_results((compare_side){"the reference", reference->frames, NULL},
                        (compare_side){"the run", run->frames, NULL}, &options, &compared, &l->study->job->diagnostics);
    *out = compared && !compared->obstacle ? compared->largest : NAN;
    comparison_free(compared);
    return status;
}

static mb_status try_as_reference(ladder *l, const mb_integrator *integrator)
{
    trial last = {0};
    double error = INFINITY, left = 2 * l->seconds;
    mb_status status = MB_OK;
    for (size_t i = 0; status == MB_OK && i < COUNT_OF(reference_tolerances) && left > 0 && !(error < ENOUGH / 10);
         i++) {
        trial run;
        if (run_rows(l, study_settings_for(l->study, integrator, reference_tolerances[i]), left, &run, NULL) != MB_OK) {
            trial_free(&run);
            break;
        }
        left -= run.cpu_seconds;
        /* Two tolerances that gave the same steps say nothing about the error. */
        const bool refined = last.frames && run.statistics.steps > last.statistics.steps;
        if (refined || i + 1 == COUNT_OF(reference_tolerances)) status = distance(l, &run, &last, &error);
        trial_free(&last);
        last = run;
    }
    const bool is_better = error < l->reference_error;
    trial_free(is_better ? &l->reference : &last);
    if (is_better) {
        l->reference = last;
        l->reference_error = error;
    }
    return status;
}

static void add_row(ladder *l, const trial *run, double tolerance, const char *outcome)
{
    finding_list *list = l->study->job->findings;
    finding_cell(list, l->table, "%s", run->settings.type);
    finding_cell(list, l->table, run->settings.adaptive ? "tolerance %.3g" : "step %.3g",
                 run->settings.adaptive ? tolerance : run->settings.step);
    finding_cell(list, l->table, "%zu", run->statistics.steps);
    finding_cell(list, l->table, "%.2g", run->cpu_seconds);
    finding_cell(list, l->table, "%s", outcome);
}

static const char *word_outcome(const ladder *l, mb_status ran, const trial *run, double error)
{
    finding_list *list = l->study->job->findings;
    if (ran == MB_INTERRUPTED) return finding_text(list, "out of time at t = %.3g", run->statistics.t);
    if (ran == MB_BAD_INPUT) return "cannot run this model";
    if (isnan(error)) return finding_text(list, "failed at t = %.3g", run->statistics.t);
    return error < l->reference_error ? finding_text(list, "below %.2g", 2 * l->reference_error)
                                      : finding_text(list, "%.2g", error);
}

static void take_rung(ladder *l, const trial *run, double error, finding_series **series)
{
    if (!*series) *series = finding_add_series(l->study->job->findings, l->plot, run->settings.type);
    finding_series_add(*series, fmax(run->cpu_seconds, SHORTEST_TIME),
                       fmax(fmax(error, l->reference_error), DBL_EPSILON));
    const rung this_one = {run->settings, error + l->reference_error, run->cpu_seconds};
    if (this_one.error <= l->goal && (!l->best.settings.type || this_one.seconds < l->best.seconds)) l->best = this_one;
}

static mb_status climb(ladder *l, const mb_integrator *integrator)
{
    finding_series *series = NULL;
    double left = l->seconds, last_error = NAN;
    mb_status status = MB_OK, ran = MB_OK;
    for (int i = 0; status == MB_OK && i < RUNGS && left > 0 && ran != MB_BAD_INPUT; i++) {
        const double tolerance = FIRST_TOLERANCE * pow(10, -i);
        mb_settings settings = study_settings_for(l->study, integrator, tolerance);
        if (!settings.adaptive) settings.step = ldexp(l->until / ROWS, -i);
        trial run;
        ran = run_rows(l, settings, left, &run, NULL);
        left -= run.cpu_seconds;
        double error = NAN;
        if (ran == MB_OK) status = distance(l, &l->reference, &run, &error);
        const bool is_new = error != last_error; /* a loose tolerance may leave the steps to their bound */
        if (is_new && ran == MB_OK) time_again(l, &run);
        if (is_new) add_row(l, &run, tolerance, word_outcome(l, ran, &run, error));
        if (is_new && !isnan(error)) take_rung(l, &run, error, &series);
        trial_free(&run);
        if (error <= fmax(ENOUGH, l->reference_error)) break;
        last_error = error;
    }
    return status;
}

static void start_report(ladder *l, finding_list *list)
{
    static const char *const headings[] = {"Integrator", "Setting", "Steps", "CPU seconds", "Scaled error"};
    l->table = finding_add_table(list, l->finding, "Error against CPU time", COUNT_OF(headings));
    finding_row(list, l->table, headings);
    l->plot = finding_add_plot(list, l->finding, "Error against CPU time", "CPU seconds", "largest scaled error");
    l->plot->logarithmic_x = l->plot->logarithmic_y = true;
    l->plot->limit = l->goal;
    const char *described = mb_settings_describe(&list->arena, &l->reference.settings);
    finding_detail(
        list, l->finding,
        "Errors are taken at %d times up to t = %.6g, from a run that is good to %.2g: %s. Each integrator had "
        "%.2g s of CPU time for all its settings.",
        ROWS, l->until, l->reference_error, described ? described : "", l->seconds);
}

static const char *word_options(finding_list *list, const mb_settings *s)
{
    const char *control = !s->adaptive        ? ""
                          : s->rtol > 0       ? finding_text(list, ", rtol: %.1e, atol: %.1e", s->rtol, s->atol)
                          : s->energy_tol > 0 ? finding_text(list, ", energy_tol: %.1e", s->energy_tol)
                                              : finding_text(list, ", adaptive: true, eps: %.1e", s->eps);
    return finding_text(list, "type: %s, step: %s%s", s->type, number_rounded(s->step, 6).text, control);
}

static void recommend(const ladder *l, finding_list *list)
{
    finding *f = l->finding;
    if (!l->best.settings.type) {
        f->message = finding_text(list,
                                  "No integrator can be recommended: none was shown to reach an error of %.2g in "
                                  "the %.2g s that each had.",
                                  l->goal, l->seconds);
        f->remedy = "Try a shorter --end-time.";
        return;
    }
    f->verdict = VERDICT_PASS;
    f->element = l->best.settings.type;
    f->message =
        finding_text(list,
                     "For this model use %s. It is the quickest of those tried to bring the error below "
                     "%.2g, and reaches %.2g in %.2g s with these keys in `solver`: %s.",
                     f->element, l->goal, l->best.error, l->best.seconds, word_options(list, &l->best.settings));
}

mb_status study_ladder(convergence_study *s, const integrator_list *integrators)
{
    finding_list *list = s->job->findings;
    ladder l = {.study = s,
                .until = isnan(s->horizon) ? s->end : s->horizon,
                .seconds = fmax(LEAST_SECONDS, SECONDS_PER_OWN * s->runs[RUN_COARSE].cpu_seconds),
                .goal = GOAL_SHARE * s->job->limits.of[LIMIT_CONVERGENCE],
                .reference_error = INFINITY,
                .finding = finding_add(list, CHECK_CONVERGENCE, SUBJECT_MODERN)};
    l.finding->counts = false;
    l.finding->part = "integrators";
    const integrator_list candidates = study_controlled_integrators(s);
    mb_status status = MB_OK;
    for (size_t i = 0; status == MB_OK && i < candidates.count && l.reference_error > l.goal / 100; i++)
        status = try_as_reference(&l, candidates.items[i]);
    if (l.reference.frames) start_report(&l, list);
    for (size_t i = 0; status == MB_OK && l.reference.frames && i < integrators->count; i++)
        status = climb(&l, integrators->items[i]);
    recommend(&l, list);
    trial_free(&l.reference);
    return status;
}
