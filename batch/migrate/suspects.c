/* batch/migrate/suspects.c: models on which FreeDyn's results follow round-off.
 *
 * Its linear solver replaces small pivots instead of choosing better ones, and FreeDyn's Newton loop stops before the
 * error is gone. No other program can repeat it. A changed model would differ in the same way, so the verdict stays. */
#include <math.h>
#include <string.h>

#include "batch/migrate/migration.h"

/* Unless this is near 1, the matrix mixes numbers of very different sizes. In millimetres it is some thousands. */
#define WIDEST_INERTIA_PER_MASS 100.0

static const mb_body *massless_body(const mb_model *model)
{
    for (size_t i = 0; i < model->bodies.count; i++)
        if (model->bodies.items[i].mass == 0) return &model->bodies.items[i];
    return NULL;
}

static bool is_badly_scaled(const mb_model *model)
{
    for (size_t i = 0; i < model->bodies.count; i++) {
        const mb_body *body = &model->bodies.items[i];
        if (body->mass > 0 && mb_norm(body->inertia) > WIDEST_INERTIA_PER_MASS * body->mass) return true;
    }
    return false;
}

static bool has_gears(const mb_model *model)
{
    return model->section_start[MB_GEARS + 1] > model->section_start[MB_GEARS];
}

/* An angle's count of turns goes through the rejected trials too, and in one far too long these are chaotic. */
static bool differs_by_turns(const migration *m, const comparison *compared)
{
    const compare_peak *first = &compared->divergence;
    return m->legacy_run.statistics.rejections > 0 && first->channel && first->kind == COMPARE_MEASURE &&
           first->difference > M_PI && fabs(remainder(first->difference, 2 * M_PI)) < 1e-3;
}

/* FreeDyn's gyroscopic torque is then wrong and varies from run to run, and its joints at nodes do not hold. */
static bool voids_results(migration *m)
{
    finding *f = m->match;
    for (size_t i = 0; i < m->legacy->bodies.count; i++) {
        const mb_body *body = &m->legacy->bodies.items[i];
        if (!body->flexible || !fds_mistreats_modes(body->flexible->modes)) continue;
        f->verdict = VERDICT_UNPROVEN;
        f->message = finding_text(m->job->findings,
                                  "FreeDyn computes a flexible body with %zu modes, as \"%s\" has, wrongly, so its "
                                  "results are no reference. %s",
                                  body->flexible->modes, body->name, f->message);
        f->remedy = "Export the body with 5 modes or more, and run FreeDyn again.";
        f->cause = "have a flexible body with 3 or 4 modes, which FreeDyn computes wrongly";
        return true;
    }
    return false;
}

void migration_name_suspect(migration *m, const comparison *compared)
{
    finding *f = m->match;
    if (f->verdict != VERDICT_FAIL || !m->legacy_finished || voids_results(m)) return;
    finding_list *list = m->job->findings;
    const mb_body *massless = massless_body(m->legacy);
    const char *reason = NULL, *cure = NULL;
    if (differs_by_turns(m, compared)) {
        reason =
            "it miscounts the turns of an angle in trial steps that are far too long, in a way that cannot be repeated";
        cure = "set SolverMaxTimeStep to the output interval or less";
    } else if (m->legacy_run.statistics.redundant_rows > 0) {
        reason = "with redundant joints its equations are singular, and its results follow round-off";
        cure = "free the directions that are fixed twice";
    } else if (is_badly_scaled(m->legacy) && !m->solved.source->scales_equations) {
        reason = "it solves the equations of a model in small units of length, such as millimetres, inaccurately";
        cure = "set UsePardisoScalingAndMatching = yes";
    } else if (has_gears(m->legacy) && !m->solved.source->scales_equations) {
        reason =
            "it solves the equations of gears inaccurately if their multipliers are large, as numbers of teeth are";
        cure = "set UsePardisoScalingAndMatching = yes";
    } else if (has_gears(m->legacy) && m->legacy->settings.reuse_steps > 0) {
        reason = "its Newton matrix for gears has a fault that is not copied, and that shows when factors are reused";
        cure = "set MaxNumOfTimeStepsUsingSameFactorizedJacobian = 0";
    } else if (massless) {
        reason = finding_text(list, "it solves the equations of a body without mass, here \"%s\", inaccurately",
                              massless->name);
        cure = "set UsePardisoScalingAndMatching = yes, give that body a mass of 1e-30";
    }
    if (!reason) return;
    f->message = finding_text(list,
                              "%s If the model has not changed since FreeDyn ran, the likely cause lies in "
                              "FreeDyn: %s.",
                              f->message, reason);
    f->remedy = finding_text(
        list, "In the .fds, %s, and run FreeDyn again.%s", cure,
        strstr(cure, "Pardiso") && !m->job->request->legacy_solver ? " --legacy-solver tries that key for you." : "");
    f->cause = "do not give FreeDyn's results, which round-off in FreeDyn may have spoilt";
}
