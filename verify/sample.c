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
                    .speed = ARENA_NEW(a, halves, rig->term_count),
                    .effort = ARENA_NEW(a, double, rig->action_count),
                    .still = ARENA_NEW(a, double, rig->load_count),
                    .passive = ARENA_NEW(a, double, rig->load_count),
                    .drive = ARENA_NEW(a, double, rig->row_count),
                    .variables = ARENA_NEW(a, double, rig->laws.tape.variable_count),
                    .held = ARENA_NEW(a, double, rig->timed_laws.held_count)};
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

/* Six numbers are taken as two overlapping fours: the force with the moment's first, and the force's last with the
 * moment. */
WIDE static void read_directions(const model_rig *rig, const sample *s)
{
    const sample at = *s;
    const lanes *all_axes = rig->axes;
    const double *const *directions = rig->direction_of;
    const size_t *body_of = rig->body_of, count = rig->term_count;
    for (size_t term = 0; term < count; term++) {
        const size_t body = body_of[term];
        const double *direction = directions[term], *v = at.v + at.bodies[body].v;
        const lanes front = lanes_load(direction), back = lanes_load(direction + 2);
        const lanes pushing = front * lanes_load(v), turning = back * lanes_load(v + 2);
        at.speed[term] =
            (halves){pushing[0], turning[1]} + (halves){pushing[1], turning[2]} + (halves){pushing[2], turning[3]};
        const lanes *axes = all_axes + 3 * body;
        lanes moment = direction[3] * axes[0] + direction[4] * axes[1] + direction[5] * axes[2];
        moment[0] = direction[2];
        lanes_store((double *)&at.unit[term], front);
        lanes_store((double *)&at.unit[term] + 2, moment);
    }
}

static void read_modal_directions(const model_rig *rig, const sample *s)
{
    for (size_t term = 0; term < rig->term_count; term++) {
        const size_t body = rig->body_of[term];
        const double *direction = rig->direction_of[term] + RIG_NV;
        for (size_t mode = 0; mode < s->bodies[body].modes; mode++) {
            s->modal_unit[rig->modes_before[term] + mode] = direction[mode];
            s->speed[term][1] += direction[mode] * sample_mode_rates(s, body)[mode];
        }
    }
}

static void store_axis(lanes *to, mb_vec3 axis)
{
    *to = (lanes){0, axis.x, axis.y, axis.z};
}

void rig_evaluate(model_rig *rig, sample *s)
{
    for (size_t body = 0; body < rig->body_count; body++) {
        const mb_mat3 axes = s->axes[body] = mb_rotation(sample_orientation(s, body));
        s->spin[body] = mb_apply(axes, sample_body_spin(s, body));
        store_axis(&rig->axes[3 * body], axes.x);
        store_axis(&rig->axes[3 * body + 1], axes.y);
        store_axis(&rig->axes[3 * body + 2], axes.z);
    }
    mb_system_load_directions(rig->system);
    mb_system_rows(rig->system);
    read_directions(rig, s);
    if (rig->layout->has_modes) read_modal_directions(rig, s);
    rig_evaluate_laws(rig, s);
}
