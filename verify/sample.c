/* verify/sample.c: the mechanics at one state. */
#include <string.h>

#include "results/path.h"
#include "verify/rig.h"

bool sample_allocate(const model_rig *rig, arena *a, sample *out)
{
    *out = (sample){.bodies = rig->layout->bodies,
                    .q = ARENA_NEW(a, double, rig->layout->nq),
                    .v = ARENA_NEW(a, double, rig->layout->nv),
                    .inputs = ARENA_NEW(a, double, rig->input_count),
                    .angles = ARENA_NEW(a, double, 2 * rig->memory_count),
                    .lambda = ARENA_NEW(a, double, rig->row_count),
                    .open = ARENA_NEW(a, bool, rig->row_count),
                    .axes = ARENA_NEW(a, mb_mat3, rig->body_count),
                    .spin = ARENA_NEW(a, mb_vec3, rig->body_count),
                    .unit = ARENA_NEW(a, mb_wrench, rig->term_count),
                    .modal_unit = ARENA_NEW(a, double, rig->modes_before[rig->term_count]),
                    .speed = ARENA_NEW(a, double, 2 * rig->term_count),
                    .effort = ARENA_NEW(a, double, rig->action_count),
                    .still = ARENA_NEW(a, double, rig->load_count),
                    .passive = ARENA_NEW(a, double, rig->load_count),
                    .drive = ARENA_NEW(a, double, rig->row_count),
                    .variables = ARENA_NEW(a, double, rig->laws.variable_count)};
    if (a->failed) return false;
    for (size_t i = 0; i < rig->input_count; i++)
        out->inputs[i] = rig->model->inputs.items[i].value;
    for (size_t i = 0; i < rig->memory_count; i++)
        out->angles[i] = rig->scene->memories.items[i].initial;
    for (size_t i = 0; i < rig->row_count; i++)
        out->open[i] = rig->scene->rows.items[i].unilateral;
    return true;
}

void rig_set(model_rig *rig, const sample *s)
{
    for (size_t i = 0; i < rig->input_count; i++)
        rig->layout->inputs[i] = s->inputs[i];
    for (size_t i = 0; i < rig->memory_count; i++)
        rig->layout->memory[i] = s->angles[i];
    if (rig->impacts.count > 0) memcpy(rig->layout->open, s->open, rig->row_count * sizeof *s->open);
    mb_system_set(rig->system, s->t, s->q, s->v);
}

double rig_mass_square(const model_rig *rig, size_t body, const double *q, const double *v, const double *w)
{
    const mb_body_range *range = &rig->layout->bodies[body];
    for (size_t k = 0; k < range->nv; k++)
        rig->difference[k] = v[range->v + k] - (w ? w[range->v + k] : 0);
    return 2 * mb_body_balance(&rig->model->bodies.items[body], q + range->q, rig->difference).kinetic;
}

double rig_modal_distance(const model_rig *rig, size_t body, const double *one, const double *other)
{
    const mb_flexible *flexible = rig->model->bodies.items[body].flexible;
    if (!flexible) return 0;
    double squares = 0;
    for (size_t k = 0; k < flexible->modes; k++) {
        const double difference = one[k] - (other ? other[k] : 0);
        squares += difference * difference;
    }
    return sqrt(squares / flexible->mass);
}

void rig_count_turns(model_rig *rig, const sample *before, sample *s)
{
    const size_t count = rig->memory_count;
    if (before) memcpy(s->angles, before->angles, count * sizeof *s->angles);
    rig_set(rig, s);
    if (count == 0) return;
    mb_probe_read(rig->system, rig->angles, NULL, NULL, s->angles);
    bool changed = false;
    for (size_t i = 0; before && i < count; i++) {
        const mb_memory_kind kind = rig->scene->memories.items[i].kind;
        changed = changed || kind == MB_MEMORY_STEP;
        if (kind != MB_MEMORY_ANGLE) continue;
        const double mean_rate = (before->angles[count + i] + s->angles[count + i]) / 2;
        const double angle = frame_angle_nearest(s->angles[i], before->angles[i] + (s->t - before->t) * mean_rate);
        if (angle == s->angles[i] || !isfinite(angle)) continue;
        s->angles[i] = angle;
        changed = true;
    }
    if (changed) rig_set(rig, s);
}

bool rig_solve_multipliers(model_rig *rig, const bool *rows_off, sample *s)
{
    memcpy(mb_saddle_rows_off(rig->saddle), rows_off, rig->row_count * sizeof *rows_off);
    mb_motion motion = {s->t, s->q, s->v, rig->solved.a, rig->solved.lambda};
    const bool solved = mb_accelerations(rig->saddle, &motion, NULL) == MB_OK;
    for (size_t i = 0; i < rig->row_count; i++)
        s->lambda[i] = solved ? motion.lambda[i] : 0;
    return solved || rig->row_count == 0;
}

static const mb_variable *law_variable(const model_rig *rig, size_t index)
{
    return &rig->scene->variables.items[rig->laws.variables[index]];
}

void rig_run_laws(model_rig *rig, const sample *state, const sample *clock)
{
    for (size_t i = 0; i < rig->laws.variable_count; i++) {
        const mb_variable_kind kind = law_variable(rig, i)->kind;
        rig->laws.values[i] = (kind == MB_TIME || kind == MB_INPUT ? clock : state)->variables[i];
    }
    expr_tape_run(&rig->laws);
}

bool rig_sticks(model_rig *rig, const sample *s, double speed, double force, size_t *load)
{
    for (int side = 0; rig->has_rate_laws && side < 2; side++) {
        bool any = false;
        for (size_t i = 0; i < rig->laws.variable_count; i++) {
            const mb_variable *variable = law_variable(rig, i);
            const bool slow = variable->kind == MB_PRODUCT && variable->a.order + variable->b.order > 0 &&
                              fabs(s->variables[i]) < speed;
            rig->laws.values[i] = slow ? (side ? 1e-9 : -1e-9) * speed : s->variables[i];
            any = any || (slow && s->variables[i] != 0);
        }
        if (!any) return false;
        expr_tape_run(&rig->laws);
        for (*load = 0; *load < rig->load_count; ++*load) {
            if (side && fabs(rig_law(rig, *load) - rig->efforts[*load]) > force) return true;
            rig->efforts[*load] = rig_law(rig, *load);
        }
    }
    return false;
}

/* A law such as v / |v| or 1 / t has no value once a part is taken away; all of it then counts as that part. */
static void read_part(const model_rig *rig, double *efforts)
{
    for (size_t i = 0; i < rig->load_count; i++)
        efforts[i] = isfinite(rig_law(rig, i)) ? rig_law(rig, i) : 0;
}

static void evaluate_laws(model_rig *rig, sample *s)
{
    if (rig->action_count == 0) return;
    if (rig->law_variables) mb_probe_read(rig->system, rig->law_variables, NULL, NULL, s->variables);
    rig_run_laws(rig, s, s);
    for (size_t i = 0; i < rig->load_count; i++)
        s->effort[i] = rig_law(rig, i);
    for (size_t i = 0; i < rig->row_count; i++) {
        s->effort[rig->load_count + i] = -s->lambda[i];
        s->drive[i] = s->lambda[i] * rig_law(rig, rig->load_count + i);
    }
    if (rig->has_rate_laws) {
        for (size_t i = 0; i < rig->laws.variable_count; i++) {
            const mb_variable *variable = law_variable(rig, i);
            if (variable->kind == MB_PRODUCT && variable->a.order + variable->b.order > 0) rig->laws.values[i] = 0;
        }
        expr_tape_run(&rig->laws);
    }
    read_part(rig, s->still);
    if (rig->has_timed_loads) {
        for (size_t i = 0; i < rig->laws.variable_count; i++) {
            const mb_variable *variable = law_variable(rig, i);
            if (variable->kind == MB_TIME) rig->laws.values[i] = 0;
            if (variable->kind == MB_INPUT) rig->laws.values[i] = rig->model->inputs.items[variable->index].value;
        }
        expr_tape_run(&rig->laws);
    }
    read_part(rig, s->passive);
}

static void read_directions(const model_rig *rig, const mb_row *rows, const action *actions, size_t count, sample *s)
{
    for (size_t i = 0; i < count; i++) {
        const double *values = rows[i].values;
        for (size_t k = 0; k < rows[i].body_count; k++) {
            const size_t term = actions[i].first + k, body = (size_t)rows[i].bodies[k];
            const mb_vec3 force = mb_vec3_load(values);
            const mb_vec3 moment = mb_vec3_load(values + 3);
            s->unit[term] = (mb_wrench){force, mb_apply(s->axes[body], moment)};
            s->speed[2 * term] = mb_inner(force, sample_velocity(s, body));
            s->speed[2 * term + 1] = mb_inner(moment, sample_body_spin(s, body));
            for (size_t mode = 0; mode < s->bodies[body].modes; mode++) {
                s->modal_unit[rig->modes_before[term] + mode] = values[RIG_NV + mode];
                s->speed[2 * term + 1] += values[RIG_NV + mode] * sample_mode_rates(s, body)[mode];
            }
            values += s->bodies[body].nv;
        }
    }
}

void rig_evaluate(model_rig *rig, sample *s)
{
    for (size_t body = 0; body < rig->body_count; body++) {
        s->axes[body] = mb_rotation(sample_orientation(s, body));
        s->spin[body] = mb_apply(s->axes[body], sample_body_spin(s, body));
    }
    read_directions(rig, mb_system_load_directions(rig->system), rig->actions, rig->load_count, s);
    read_directions(rig, mb_system_rows(rig->system), rig->actions + rig->load_count, rig->row_count, s);
    evaluate_laws(rig, s);
}
