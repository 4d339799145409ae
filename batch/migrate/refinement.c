/* batch/migrate/refinement.c: an accurate run of the model that FreeDyn solved. */
#include <math.h>

#include "batch/migrate/migration.h"

enum { MOST_ROUNDS = 4, FIRST_ATTEMPTS = 1000000 };
#define SMALL_SHARE 0.1 /* of a limit */

mb_status migration_distance(migration *m, track *reference, track *run, unsigned kinds, double *distance)
{
    const compare_options options = {
        .model = m->solved.model, .limit = m->job->limits.of[LIMIT_TWO_METHODS], .kinds = kinds};
    comparison *compared = NULL;
    const mb_status status =
        compare_results((compare_side){"one run", reference, NULL}, (compare_side){"another", run, NULL}, &options,
                        &compared, &m->job->diagnostics);
    *distance = compared && compared->verdict != VERDICT_ERROR ? compared->largest : NAN;
    comparison_free(compared);
    return status;
}

bool migration_is_converged(const migration *m)
{
    return m->accurate_error <= m->job->limits.of[LIMIT_TWO_METHODS];
}

/* The YAML on disk is that model, and it ran to its end. */
static bool can_start_from_modern_run(const migration *m)
{
    const model_options *options = &m->job->request->model;
    return !m->edited && !migration_has_two_readings(m) && options->override_count == 0 &&
           options->import.profile == FDS_PROFILE_MODERN && isfinite(m->modern_share);
}

/* FreeDyn's last step may lie beyond the end time. */
static double last_time(const migration *m)
{
    const double end = m->solved.model->settings.end_time;
    const double reached = m->legacy_run.steps ? fmax(end, track_end_time(m->legacy_run.steps)) : end;
    return m->archive && m->match->verdict == VERDICT_PASS ? fmax(reached, track_end_time(m->archive->frames))
                                                           : reached;
}

void migration_divide_steps(mb_settings *s, const mb_statistics *last, double ratio)
{
    s->eps = fmax(s->eps / (ratio * ratio * ratio), fmin(s->eps, 1e-13));
    s->step = fmin(s->step, last->largest_step) / ratio;
}

/* A method of second order has ratio^2 - 1 times less error left than the last refinement removed. */
static mb_status take_as_accurate(migration *m, const mb_model *model, mb_recording *run, double ratio)
{
    double difference = NAN;
    const mb_status status =
        m->accurate ? migration_distance(m, m->accurate, run->steps, COMPARE_STATES, &difference) : MB_OK;
    m->accurate_error = difference / (ratio * ratio - 1);
    mb_recording_free(&m->refined_run);
    m->refined_run = *run;
    m->accurate = run->steps;
    m->accurate_settings = model->settings;
    return status;
}

/* Equilibria have no error of their steps, so one run is exact. */
static mb_status solve_sweep(migration *m)
{
    const mb_model *model = m->solved.model;
    if (mb_record(model, NULL, PHYSICS_STEP_PARTS, 0, &m->refined_run, NULL) != MB_OK) return MB_OK;
    m->accurate = m->refined_run.steps;
    m->accurate_settings = model->settings;
    m->accurate_error = 0;
    return MB_OK;
}

mb_status migration_refine(migration *m)
{
    mb_model model = *m->solved.model;
    mb_statistics last = {0};
    double share = NAN, ratio = 2; /* the share of its limit that the worst check of physics is expected to use */
    m->accurate_error = NAN;
    if (mb_settings_are_static(&model.settings)) return solve_sweep(m);
    if (can_start_from_modern_run(m)) {
        model.settings = m->accurate_settings = m->modern->settings;
        m->accurate = m->modern_run.steps;
        last = m->modern_run.statistics;
        share = m->modern_share;
    }
    model.settings.end_time = last_time(m);
    model.settings.h_min = fmin(model.settings.h_min, 1e-14 * model.settings.end_time);
    const double goal = SMALL_SHARE * m->job->limits.of[LIMIT_TWO_METHODS];
    for (int round = 0; round < MOST_ROUNDS; round++) {
        const double steps = ratio * (double)last.steps, error_before = m->accurate_error;
        /* One refinement is needed for any estimate. Further ones only polish a figure that does not count. */
        if (!physics_is_affordable(&model, isnan(error_before) ? steps : 10 * steps)) break;
        if (m->accurate) migration_divide_steps(&model.settings, &last, ratio);
        mb_recording run = {0};
        if (physics_bounded_run(&model, (size_t)(10 * steps) + FIRST_ATTEMPTS, PHYSICS_STEP_PARTS, &run, NULL) !=
            MB_OK) {
            mb_recording_free(&run);
            break;
        }
        last = run.statistics;
        const mb_status status = take_as_accurate(m, &model, &run, ratio);
        if (status != MB_OK) return status;
        share /= ratio * ratio;
        m->accurate_is_tight = share <= SMALL_SHARE;
        /* A chaotic motion never settles, so refining ends once it no longer helps. */
        const bool settled = m->accurate_error <= goal || m->accurate_error > 0.5 * error_before;
        if (settled && !(share > SMALL_SHARE)) break;
        ratio = m->accurate_error > 4 * goal && physics_is_affordable(&model, 40 * (double)last.steps) ? 4 : 2;
    }
    return MB_OK;
}
