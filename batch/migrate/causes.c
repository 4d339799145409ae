/* batch/migrate/causes.c: why FreeDyn was wrong, and which of its settings would have helped. A setting is named only
 * after our copy of FreeDyn's method has been run with it. */
#include <math.h>

#include "base/number.h"
#include "batch/migrate/migration.h"
#include "model/elements/driver.h"
#include "model/elements/measure.h"
#include "model/elements/mesh_contact.h"
#include "model/elements/types.h"
#include "model/faults/faults.h"
#include "verify/verify.h"

#define HELPS 0.5 /* a setting that leaves less than this share of the error */

typedef enum { TRIAL_MODIFIED, TRIAL_FINER, TRIAL_BOTH, TRIALS } trial_id;

typedef struct {
    const char *setting; /* in FreeDyn's words; NULL if it was not tried */
    double error;        /* NaN if the run failed */
} trial;

typedef struct {
    migration *m;
    /* The error is the difference from the accurate run or, where the motion does not converge, the worst check of
     * physics. Both are shares of their limits. */
    bool by_motion;
    unsigned kinds; /* of the difference */
    double error;
    trial trials[TRIALS];
} inquiry;

static mb_status measure_error(const inquiry *q, const mb_model *model, track *steps, double *error)
{
    job *j = q->m->job;
    if (q->by_motion) {
        const mb_status status = migration_distance(q->m, q->m->accurate, steps, q->kinds, error);
        *error /= j->limits.of[LIMIT_TWO_METHODS];
        return status;
    }
    finding_list checks = {0};
    const mb_status status = verify_run(model, steps, NULL, SUBJECT_LEGACY, &j->limits, &checks, &j->diagnostics);
    physics_worst(&checks, 0, error);
    finding_list_free(&checks);
    return status;
}

/* The step with which FreeDyn is tried again; 0 if that would take too long. */
static double finer_step(const migration *m)
{
    const mb_statistics *run = &m->legacy_run.statistics;
    const double steps = (double)run->steps, ratio = physics_is_affordable(m->legacy, 400 * steps) ? 10 : 4;
    double step = 0;
    if (physics_is_affordable(m->legacy, 4 * ratio * steps))
        number_parse(number_rounded(run->t / steps / ratio, 1).text, &step);
    return step;
}

/* False if FreeDyn ran that way already. */
static bool modify_newmark(arena *a, mb_model *model)
{
    mb_body *bodies = arena_copy(a, model->bodies.items, model->bodies.count, sizeof *bodies);
    if (!bodies || model->bodies.count == 0 || bodies[0].modified_newmark) return false;
    for (size_t i = 0; i < model->bodies.count; i++)
        bodies[i].modified_newmark = true;
    model->bodies.items = bodies;
    return true;
}

static mb_status try_setting(inquiry *q, trial_id id)
{
    migration *m = q->m;
    finding_list *list = m->job->findings;
    mb_model model = *m->legacy;
    const char *setting = "ModifyNewmark = yes";
    if (id != TRIAL_FINER && !modify_newmark(m->job->arena, &model)) return MB_OK;
    if (id != TRIAL_MODIFIED) {
        model.settings.step = finer_step(m);
        if (!(model.settings.step > model.settings.h_min)) return MB_OK;
        setting = finding_text(list, "%sSolverMaxTimeStep = %s", id == TRIAL_BOTH ? "ModifyNewmark = yes with " : "",
                               number_exact(model.settings.step).text);
    }
    const mb_statistics *before = &m->legacy_run.statistics;
    trial *t = &q->trials[id];
    *t = (trial){.setting = setting, .error = NAN};
    mb_recording run = {0};
    mb_status status = MB_OK;
    if (physics_bounded_run(&model, 50 * (before->steps + before->rejections), PHYSICS_STEP_PARTS, &run, NULL) == MB_OK)
        status = measure_error(q, &model, run.steps, &t->error);
    mb_recording_free(&run);
    return status;
}

static bool cures(const inquiry *q, trial_id id)
{
    return q->trials[id].setting && q->trials[id].error <= 1 && q->trials[id].error < HELPS * q->error;
}

static bool helps(const inquiry *q, trial_id id)
{
    return q->trials[id].setting && q->trials[id].error < HELPS * q->error;
}

/* A driver of a displacement between two bodies, whose point on the body that carries the axes is off its centre. */
static const mb_element *driver_with_false_lever(const mb_model *model)
{
    for (size_t i = model->section_start[MB_DRIVERS]; i < model->section_start[MB_DRIVERS + 1]; i++) {
        const mb_driver_params *driver = model->elements.items[i].params;
        const mb_element *element = &model->elements.items[driver->measure];
        const mb_measure_params *measure = element->params;
        if (element->type == &mb_displacement_measure && measure->frame != MB_GROUND &&
            measure->frame == measure->ends.body2 &&
            mb_norm(mb_sub(measure->ends.point2, model->bodies.items[measure->ends.body2].position)) > 0)
            return &model->elements.items[i];
    }
    return NULL;
}

/* NULL if there is none, or no memory to find it. */
static const mb_element *driver_with_bent_ramp(const mb_model *model)
{
    const mb_element *found = NULL;
    mb_scene *scene = NULL;
    if (mb_scene_build(model, true, &scene, NULL) != MB_OK) return NULL;
    for (size_t i = model->section_start[MB_DRIVERS]; !found && i < model->section_start[MB_DRIVERS + 1]; i++)
        if (mb_ramp_is_bent(scene, model->elements.items[i].params)) found = &model->elements.items[i];
    mb_scene_free(scene);
    return found;
}

/* The faults that no shorter step cures. NULL if the model meets none. */
static const char *name_faulty_motion(const migration *m)
{
    finding_list *list = m->job->findings;
    const mb_element *levered = driver_with_false_lever(m->legacy), *bent = driver_with_bent_ramp(m->legacy);
    const char *blend =
        bent ? finding_text(list,
                            "the blend of the motion \"%s\": FreeDyn differentiates the spline or STEP "
                            "in its law wrongly, and so follows another curve until the ActivationPeriod ends",
                            bent->name)
             : NULL;
    const char *torque = levered ? finding_text(list,
                                                "the false torque of the motion \"%s\": between two bodies that turn, "
                                                "FreeDyn applies its force with a wrong lever",
                                                levered->name)
                                 : NULL;
    if (torque && blend)
        return finding_text(list, "One likely cause is %s. Another is %s. No setting cures them.", torque, blend);
    if (!torque && !blend) return NULL;
    return finding_text(list, "The likely cause is %s. No setting cures that.", torque ? torque : blend);
}

static const char *name_faulty_contact(const migration *m)
{
    for (size_t i = 0; i < m->legacy->elements.count; i++) {
        const mb_element *element = &m->legacy->elements.items[i];
        if (element->type == &mb_mesh_contact && mb_contact_velocity_is_false(m->legacy, element->params))
            return finding_text(m->job->findings,
                                "The likely cause is the false velocity in the contact \"%s\": where a mesh's frame is "
                                "not that of its turning body, FreeDyn's damping and friction act on a wrong slip. No "
                                "setting cures that.",
                                element->name);
    }
    return NULL;
}

/* NULL if the trials point to none. */
static const char *name_cause(const inquiry *q, const finding *physics)
{
    const migration *m = q->m;
    finding_list *list = m->job->findings;
    const mb_statistics *run = &m->legacy_run.statistics;
    if (run->lost_revolutions)
        return finding_text(
            list,
            "The cause is a lost revolution: at t = %s FreeDyn miscounted the turns of \"%s\" in a long "
            "step, and that angle is wrong by a whole turn from there on.",
            number_rounded(run->lost_revolution_time, 4).text,
            m->legacy->elements.items[run->lost_revolution_element].name);
    const bool persists = q->trials[TRIAL_FINER].setting && !helps(q, TRIAL_FINER) && !helps(q, TRIAL_BOTH);
    const char *motion = persists ? name_faulty_motion(m) : NULL;
    const char *contact = persists ? name_faulty_contact(m) : NULL;
    if (motion && contact) return finding_text(list, "%s %s", motion, contact);
    if (motion || contact) return motion ? motion : contact;
    /* ModifyNewmark changes nothing but the way in which rotations are advanced. */
    if (helps(q, TRIAL_MODIFIED) ||
        (helps(q, TRIAL_BOTH) && q->trials[TRIAL_BOTH].error < HELPS * q->trials[TRIAL_FINER].error))
        return "The cause is FreeDyn's integrator, which brakes every body that spins, and the more so the further it "
               "turns in one step.";
    if (helps(q, TRIAL_FINER) && physics && !m->loose)
        return "The cause is FreeDyn's integrator, which needs shorter steps for this model than the modern method.";
    if (helps(q, TRIAL_FINER)) return "The cause is a loose tolerance, which allowed steps too long for this model.";
    return NULL;
}

static const char *error_name(const inquiry *q)
{
    return q->by_motion ? "scaled error" : "worst figure of physics";
}

static const char *describe_error(const inquiry *q, double error)
{
    const job *j = q->m->job;
    if (!isfinite(error)) return "the run fails";
    if (!q->by_motion) return finding_text(j->findings, "%s times the limit", number_rounded(error, 2).text);
    return finding_text(j->findings, "%s", number_rounded(error * j->limits.of[LIMIT_TWO_METHODS], 2).text);
}

static const char *advise(const inquiry *q)
{
    const trial *best = NULL;
    for (trial_id id = 0; id < TRIALS && !(best && best->error <= 1); id++)
        if (helps(q, id) && (!best || q->trials[id].error < best->error)) best = &q->trials[id];
    if (!best) return "use the results of the YAML model; none of the FreeDyn settings that were tried helps";
    return finding_text(q->m->job->findings,
                        "use the results of the YAML model; in FreeDyn, %s would have cut the %s from %s to %s",
                        best->setting, error_name(q), describe_error(q, q->error), describe_error(q, best->error));
}

static void tabulate(const inquiry *q, finding *of)
{
    finding_list *list = q->m->job->findings;
    finding_table *table = finding_add_table(list, of, "FreeDyn's method, run again with other settings", 2);
    finding_cell(list, table, "setting");
    finding_cell(list, table, "%s", error_name(q));
    finding_cell(list, table, "as in the .fds");
    finding_cell(list, table, "%s", describe_error(q, q->error));
    for (trial_id id = 0; id < TRIALS; id++) {
        if (!q->trials[id].setting) continue;
        finding_cell(list, table, "%s", q->trials[id].setting);
        finding_cell(list, table, "%s", describe_error(q, q->trials[id].error));
    }
}

mb_status migration_explain(migration *m, const finding *physics, finding *of)
{
    inquiry q = {.m = m, .by_motion = of->verdict == VERDICT_FAIL, .kinds = COMPARE_STATES};
    if (m->legacy->expectations.count) return MB_OK;
    if (mb_settings_are_static(&m->legacy->settings)) { /* which has no settings to try */
        const char *motion = name_faulty_motion(m);
        if (motion) of->message = finding_text(m->job->findings, "%s %s", of->message, motion);
        return MB_OK;
    }
    mb_status status = measure_error(&q, m->legacy, m->legacy_run.steps, &q.error);
    /* A measure that should be constant has no range to speak of, so measures decide only where the states agree. */
    if (status == MB_OK && q.by_motion && q.error <= 1) {
        q.kinds = COMPARE_MOTION;
        status = measure_error(&q, m->legacy, m->legacy_run.steps, &q.error);
    }
    for (trial_id id = 0; status == MB_OK && id < TRIALS; id++) {
        status = try_setting(&q, id);
        if (cures(&q, id)) break;
    }
    if (status != MB_OK) return status;
    const char *cause = name_cause(&q, physics);
    if (cause) of->message = finding_text(m->job->findings, "%s %s", of->message, cause);
    of->remedy = advise(&q);
    tabulate(&q, of);
    return MB_OK;
}
