/* verify/period.c: the period of a pendulum against its closed form. A pendulum is recognised from the model at its
 * start, never from results or from the names of joint types: an island with no load but constant gravity, whose one
 * freedom turns all that it moves about one fixed line. That admits welded bodies, tilted axes and a door. */
#include <string.h>

#include "references/pendulum.h"
#include "results/path.h"
#include "solver/coordinates.h"
#include "verify/gauge.h"

#define ALIKE 1e-7 /* of two motions or places, relative to the island's size */

/* Passages through the bottom, as roots of the Hermite cubic through the angle and its rate. */
typedef struct {
    double t, angle, rate; /* of the last frame */
    double first_time;
    double passed[2]; /* when it last did, backwards and forwards */
    size_t frames, passages[2];
    peak error;
    double period; /* the one with that error */
} stopwatch;

typedef struct {
    bool qualifies;
    size_t body; /* that turns with it */
    mb_vec3 axis, point;
    double scale; /* of the null vector */
    double inertia;
    mb_vec3 unbalance;
    double first_angle;
    pendulum_motion exact;
    stopwatch every, every_other;
} pendulum;

typedef struct {
    pendulum *islands;
    finding_series *series;
} period_state;

static void rule_out_by_elements(pendulum *islands, const inspection *in, long *freedoms)
{
    const model_rig *rig = in->rig;
    const mb_model *model = rig->model;
    for (size_t i = 0; i < rig->row_count; i++)
        freedoms[rig->actions[rig->load_count + i].island] -= !rig->start_rows_off[i];
    for (size_t i = 0; i < rig->island_count; i++)
        islands[i].qualifies = freedoms[i] + (long)(RIG_NV * in->scales[i].body_count) == 1;
    for (size_t b = 0; b < rig->body_count; b++)
        if (model->bodies.items[b].flexible) islands[rig->island_of[b]].qualifies = false;
    for (size_t i = 0; i < rig->action_count; i++)
        if (rig->actions[i].end > rig->actions[i].first && (i < rig->load_count || rig->actions[i].timed))
            islands[rig->actions[i].island].qualifies = false;
    for (size_t e = model->section_start[MB_FORCES]; e < model->section_start[MB_FORCES + 1]; e++) {
        const mb_point_pair *ends = mb_element_ends(&model->elements.items[e]);
        const int32_t body = ends->body1 != MB_GROUND ? ends->body1 : ends->body2;
        if (body != MB_GROUND) islands[rig->island_of[body]].qualifies = false;
    }
}

static mb_vec3 across(mb_vec3 axis, mb_vec3 a)
{
    return mb_add_scaled(a, -mb_inner(axis, a), axis);
}

/* `motion` is a null vector of B. Sums up what swings, and marks those bodies. */
static void find_axes(pendulum *islands, const inspection *in, const double *motion, bool *swings)
{
    const model_rig *rig = in->rig;
    const sample pose = sample_of(rig, rig->start.q, NULL);
    for (size_t b = 0; b < rig->body_count; b++) {
        pendulum *p = &islands[rig->island_of[b]];
        const mb_vec3 spin =
            mb_apply(mb_rotation(sample_orientation(&pose, b)), mb_vec3_load(motion + pose.bodies[b].v + 3));
        if (!(mb_norm(spin) > p->scale)) continue;
        p->body = b;
        p->scale = mb_norm(spin);
        p->axis = mb_unit(spin);
        p->point = mb_add_scaled(sample_position(&pose, b), 1 / p->scale,
                                 mb_cross(p->axis, mb_vec3_load(motion + pose.bodies[b].v)));
    }
    for (size_t b = 0; b < rig->body_count; b++) {
        pendulum *p = &islands[rig->island_of[b]];
        p->qualifies = p->qualifies && p->scale > 0;
        if (!p->qualifies) continue;
        const mb_body *body = &rig->model->bodies.items[b];
        const double length = in->scales[rig->island_of[b]].size.length;
        const mb_vec3 velocity = mb_scale(1 / p->scale, mb_vec3_load(motion + pose.bodies[b].v));
        const mb_vec3 spin = mb_scale(1 / p->scale, mb_vec3_load(motion + pose.bodies[b].v + 3));
        if (mb_norm(spin) + mb_norm(velocity) / length < ALIKE) continue;
        const mb_vec3 own_axis = mb_apply_transposed(mb_rotation(sample_orientation(&pose, b)), p->axis);
        const mb_vec3 arm = across(p->axis, mb_sub(sample_position(&pose, b), p->point));
        p->qualifies =
            mb_norm(mb_sub(spin, own_axis)) + mb_norm(mb_sub(velocity, mb_cross(p->axis, arm))) / length < ALIKE;
        p->inertia += mb_inner(own_axis, mb_times(body->inertia, own_axis)) + body->mass * mb_inner(arm, arm);
        p->unbalance = mb_add_scaled(p->unbalance, body->mass, arm);
        swings[b] = true;
    }
}

/* The line may be an axis for an instant only, as under a rolling wheel. */
static void turn_rigidly(pendulum *islands, inspection *in, const bool *swings, sample *turned)
{
    model_rig *rig = in->rig;
    const sample pose = sample_of(rig, rig->start.q, NULL);
    for (int angle = 1; angle <= 3; angle++) {
        memcpy(turned->q, pose.q, rig->layout->nq * sizeof *turned->q);
        for (size_t b = 0; b < rig->body_count; b++) {
            if (!swings[b]) continue;
            const pendulum *p = &islands[rig->island_of[b]];
            const mb_quat turn = mb_quat_exp(mb_scale(angle, p->axis));
            const mb_vec3 arm = mb_apply(mb_rotation(turn), mb_sub(sample_position(&pose, b), p->point));
            mb_vec3_store(turned->q + turned->bodies[b].q, mb_add(p->point, arm));
            mb_quat_store(turned->q + turned->bodies[b].q + 3, mb_quat_product(turn, sample_orientation(&pose, b)));
        }
        rig_set(rig, turned);
        mb_system_gaps(rig->system, turned->lambda);
        for (size_t i = 0; i < rig->row_count; i++) {
            const size_t island = rig->actions[rig->load_count + i].island;
            const double scale = rig->scene->rows.items[i].angular ? 1 : in->scales[island].size.length;
            if (!(fabs(turned->lambda[i]) <= 10 * ALIKE * scale)) islands[island].qualifies = false;
        }
    }
}

static void solve_exactly(pendulum *p, const inspection *in, const balance_scales *s)
{
    const model_rig *rig = in->rig;
    const sample start = sample_of(rig, rig->start.q, rig->start.v);
    const mb_vec3 gravity = across(p->axis, rig->model->gravity);
    const double torque = mb_norm(p->unbalance) * mb_norm(gravity), least = island_rest_energy(&s->size);
    p->qualifies = torque > least && p->inertia > 0;
    if (!p->qualifies) return;
    const mb_vec3 spin = mb_apply(mb_rotation(sample_orientation(&start, p->body)), sample_body_spin(&start, p->body));
    p->first_angle = atan2(mb_inner(p->axis, mb_cross(gravity, p->unbalance)), mb_inner(gravity, p->unbalance));
    p->exact = pendulum_solve(sqrt(torque / p->inertia), p->first_angle, mb_inner(p->axis, spin));
    const bool hangs = 2 * p->exact.modulus_squared * torque <= least;
    const bool stands = fabs(p->exact.complement_squared) < 1e-20 && s->size.kinetic <= least;
    p->qualifies = !hangs && !stands;
}

static mb_status start(void *self, inspection *in, diag *d)
{
    period_state *s = self;
    model_rig *rig = in->rig;
    s->islands = ARENA_NEW(&in->arena, pendulum, rig->island_count);
    long *freedoms = ARENA_NEW(&in->arena, long, rig->island_count);
    bool *swings = ARENA_NEW(&in->arena, bool, rig->body_count);
    double *motion = ARENA_NEW(&in->arena, double, rig->layout->nv + rig->row_count);
    sample at;
    if (!sample_allocate(rig, &in->arena, &at)) return diag_no_memory(d);
    rule_out_by_elements(s->islands, in, freedoms);

    memcpy(at.q, rig->start.q, rig->layout->nq * sizeof *at.q);
    rig_set(rig, &at);
    memcpy(mb_saddle_rows_off(rig->saddle), rig->start_rows_off, rig->row_count * sizeof(bool));
    if (mb_saddle_factor(rig->saddle, NULL) == MB_OK) {
        for (size_t i = 0; i < rig->layout->nv; i++)
            motion[i] = mb_arbitrary_component(i);
        mb_saddle_solve(rig->saddle, motion);
    }
    find_axes(s->islands, in, motion, swings);
    turn_rigidly(s->islands, in, swings, &at);
    for (size_t i = 0; i < rig->island_count; i++) {
        if (s->islands[i].qualifies) solve_exactly(&s->islands[i], in, &in->scales[i]);
        if (!s->islands[i].qualifies || s->series) continue;
        finding_plot *plot = inspection_plot(in, CHECK_PENDULUM_PERIOD, "Error of each period",
                                             "share of the exact period", LIMIT_PERIOD);
        s->series = finding_add_series(in->list, plot, "period");
    }
    return MB_OK;
}

static double passage_time(const stopwatch *from, double t, double angle, double rate, double bottom)
{
    const double h = t - from->t;
    double low = 0, high = 1;
    for (int halving = 0; halving < 50; halving++) {
        const double s = (low + high) / 2, r = 1 - s;
        const double value =
            from->angle + s * s * (3 - 2 * s) * (angle - from->angle) + h * s * r * (r * from->rate - s * rate);
        *((value >= bottom) == (angle > from->angle) ? &high : &low) = s;
    }
    return from->t + h * high;
}

static double note_period(stopwatch *watch, double period, double exact, double t)
{
    const double error = fabs(period / exact - 1);
    if (peak_note(&watch->error, error, t, 0)) watch->period = period;
    return error;
}

/* If it passed the bottom more than once between two frames, the period comes out too long, as it should. */
static void tick(stopwatch *watch, double t, double angle, double rate, double exact, finding_series *series)
{
    const double was = floor(watch->angle / (2 * M_PI)), is = floor(angle / (2 * M_PI));
    if (watch->frames++ == 0) {
        watch->first_time = t;
    } else if (was != is) {
        const bool forwards = is > was;
        const double when = passage_time(watch, t, angle, rate, 2 * M_PI * fmax(was, is));
        if (watch->passages[forwards]++ > 0) {
            const double error = note_period(watch, when - watch->passed[forwards], exact, when);
            if (series) finding_series_add(series, when, error);
        }
        watch->passed[forwards] = when;
    }
    watch->t = t;
    watch->angle = angle;
    watch->rate = rate;
}

static void look_at_frame(void *self, inspection *in, const station *here)
{
    period_state *s = self;
    const sample start = sample_of(in->rig, in->rig->start.q, NULL), *at = &here->at;
    for (size_t i = 0; s->series && !(here->flags & FRAME_POSE_ONLY) && i < in->rig->island_count; i++) {
        pendulum *p = &s->islands[i];
        if (!p->qualifies) continue;
        const mb_quat turn =
            mb_quat_product(sample_orientation(at, p->body), mb_quat_conjugate(sample_orientation(&start, p->body)));
        const double rate = mb_inner(p->axis, at->spin[p->body]);
        double angle = p->first_angle + 2 * atan2(mb_inner(p->axis, turn.e), turn.e0);
        if (p->every.frames > 0)
            angle = frame_angle_nearest(angle, p->every.angle + (at->t - p->every.t) * (p->every.rate + rate) / 2);
        if (p->every.frames % 2 == 0) tick(&p->every_other, at->t, angle, rate, p->exact.period, NULL);
        tick(&p->every, at->t, angle, rate, p->exact.period, s->series);
    }
}

/* Two opposite passages are half a period apart. A passage that is overdue at the end shows a period too. */
static void stop(stopwatch *watch, double exact)
{
    if (!watch->error.seen && watch->passages[0] > 0 && watch->passages[1] > 0)
        note_period(watch, 2 * fabs(watch->passed[1] - watch->passed[0]), exact,
                    fmax(watch->passed[0], watch->passed[1]));
    for (int way = 0; way < 2; way++)
        if (watch->passages[way] > 0 && watch->t - watch->passed[way] > exact)
            note_period(watch, watch->t - watch->passed[way], exact, watch->t);
}

static figure figure_of(inspection *in, pendulum *p)
{
    const double exact = p->exact.period;
    const char *name = in->rig->model->bodies.items[p->body].name;
    stop(&p->every, exact);
    stop(&p->every_other, exact);
    const stopwatch *watch = &p->every;
    figure found = {.check = CHECK_PENDULUM_PERIOD,
                    .part = "period",
                    .limit = LIMIT_PERIOD,
                    .value = watch->error.value,
                    .time = watch->error.time,
                    .element = name,
                    .cause = "swing with the wrong period"};
    const double needed = (p->exact.over_the_top ? 2.02 : 1.01) * exact, span = watch->t - watch->first_time;
    if (fabs(p->exact.complement_squared) < 1e-6) {
        found.obstacle = finding_text(in->list,
                                      "The pendulum \"%s\" has just the energy to stand upright, where the "
                                      "least error changes its period without bound.",
                                      name);
        found.remedy = "start it a little lower or faster, or waive this check";
    } else if (!watch->error.seen && span < needed) {
        found.obstacle = finding_text(in->list,
                                      "\"%s\" is a pendulum with a period of %.6g s, which %.4g s of results "
                                      "are too short to measure.",
                                      name, exact, span);
        found.remedy = finding_text(in->list, "let it run for at least %.3g s", 1.02 * needed);
    } else if (!watch->error.seen) {
        found.value = fmax(1, span / exact - 1);
        found.time = watch->t;
        found.objection = finding_text(in->list,
                                       "The pendulum \"%s\" does not swing: it should have a period of %.6g s, "
                                       "but in %.4g s it does not pass the bottom twice.",
                                       name, exact, span);
        found.statement = found.objection;
    } else {
        const char *share = inspection_percent(in, found.value, LIMIT_PERIOD);
        if (!in->seen.from_file && p->every_other.error.seen)
            found.uncertainty = fabs(p->every_other.error.value - found.value) / 4;
        found.statement =
            finding_text(in->list, "The pendulum \"%s\" keeps its exact period of %.7g s to %s.", name, exact, share);
        found.objection =
            finding_text(in->list,
                         "The pendulum \"%s\" swings too %s: its period up to t = %.4g s is "
                         "%.6g s instead of %.6g s, an error of %s.",
                         name, watch->period > exact ? "slowly" : "fast", found.time, watch->period, exact, share);
    }
    return found;
}

/* Of several pendulums: one that is off, then one that cannot be timed, then the largest error. */
static int rank_of(const inspection *in, const figure *found)
{
    if (found->obstacle) return 1;
    return found->value + found->uncertainty <= in->limits->of[LIMIT_PERIOD] ? 0 : 2;
}

static mb_status finish(void *self, inspection *in, diag *d)
{
    (void)d;
    period_state *s = self;
    in->absent[CHECK_PENDULUM_PERIOD] = "No part of the model is a pendulum that swings under gravity alone.";
    figure worst = {0};
    for (size_t i = 0; i < in->rig->island_count; i++) {
        if (!s->islands[i].qualifies) continue;
        const figure found = figure_of(in, &s->islands[i]);
        const int lead = rank_of(in, &found) - rank_of(in, &worst);
        if (!worst.part || lead > 0 || (lead == 0 && !(found.value <= worst.value))) worst = found;
    }
    if (worst.part) inspection_add(in, worst);
    if (s->series && s->series->count == 0) in->findings[CHECK_PENDULUM_PERIOD]->plots.count = 0;
    return MB_OK;
}

const gauge period_gauge = {.size = sizeof(period_state), .start = start, .frame = look_at_frame, .finish = finish};
