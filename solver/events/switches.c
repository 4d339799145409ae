#include "solver/events/switches.h"

#include "solver/events/landmarks.h"
#include "solver/events/watch.h"
#include "solver/linear/vector.h"

#define AIM (1 - MB_OVERRUN / 2) /* of the way to a switch */
#define MOST_RETRIES 20
#define PULSE_STEPS 16 /* between two switches that one usual step would span */
#define MOST_HASTY 3   /* crossings in a row without headway, before a switch is let go */
#define CALM_STEPS 2   /* without a crossing, before it is watched again */

typedef struct {
    expr_threshold_kind kind;
    mb_landmarks landmarks;
    bool steady; /* its argument is linear in time, so its next crossing is known */
    int muted;   /* calm steps to go. It chatters, and no step can end at each crossing */
    int hasty;
    double crossed_at;
    double up, down; /* how far its argument may move from the start of the step */
} law_switch;

struct mb_switches {
    mb_stride *stride;
    mb_course *course;
    law_switch *items;
    mb_probe *probe;
    mb_watch watch;
    double *sample;
    bool first_known;     /* the watch's first sample is that of `now` */
    double last_crossing; /* of any switch */
    double pulse_step, pulse_end;
    mb_motion motion;
};

static bool is_sharp(const law_switch *item)
{
    return item->kind == EXPR_THRESHOLD_ZERO || item->kind == EXPR_THRESHOLD_WHOLE;
}

static void read_motion(mb_switches *s, const mb_motion *motion, double *sample)
{
    mb_system_set(s->course->system, motion->t, motion->q, motion->v);
    mb_probe_read(s->course->system, s->probe, motion->a, motion->lambda, sample);
}

static void read_stride(void *context, double t, double *sample)
{
    mb_switches *s = context;
    mb_stride_at(s->stride, t, &s->motion);
    mb_probe_read(s->course->system, s->probe, s->motion.a, s->motion.lambda, sample);
}

static expr_threshold_list find_thresholds(const mb_scene *scene, arena *a)
{
    expr *roots = ARENA_NEW(a, expr, scene->loads.count + scene->rows.count + scene->events.count);
    if (!roots) return (expr_threshold_list){0};
    size_t count = 0;
    for (size_t i = 0; i < scene->loads.count; i++)
        roots[count++] = scene->loads.items[i].effort;
    for (size_t i = 0; i < scene->rows.count; i++)
        roots[count++] = scene->rows.items[i].gap;
    for (size_t i = 0; i < scene->events.count; i++)
        roots[count++] = expr_call("sign", &scene->events.items[i], 1);
    return expr_thresholds(roots, count, a);
}

static bool is_on_edge(const law_switch *item, double x)
{
    return is_sharp(item) && x == (item->kind == EXPR_THRESHOLD_ZERO ? 0 : floor(x));
}

/* The first step needs the forces that follow the start, as for step(t, 0, ...) or the sign of a speed that is 0. */
static mb_status look_past_start(mb_switches *s, diag *d)
{
    mb_course *c = s->course;
    bool on_edge = false;
    read_motion(s, &c->now, s->sample);
    for (size_t i = 0; i < s->watch.count; i++)
        on_edge = on_edge || is_on_edge(&s->items[i], s->sample[i]);
    if (!on_edge) return MB_OK;
    mb_motion_copy(c->layout, &c->now, &s->stride->start);
    s->stride->coasting = true;
    mb_stride_at(s->stride, c->now.t + mb_stride_instant(s->stride), &s->motion);
    const mb_status status = mb_accelerations(c->saddle, &s->motion, d);
    if (status == MB_OK && mb_stride_jumps(c->layout, &c->now, &s->motion))
        vector_copy(c->now.a, s->motion.a, c->layout->nv + c->layout->row_count);
    return status;
}

mb_status mb_switches_create(mb_stride *stride, mb_switches **out, diag *d)
{
    mb_course *course = stride->course;
    mb_scene *scene = course->layout->scene;
    arena *a = &course->arena;
    const expr_threshold_list found = find_thresholds(scene, a);
    mb_switches *s = ARENA_NEW(a, mb_switches, 1);
    law_switch *items = ARENA_NEW(a, law_switch, found.count);
    expr *values = ARENA_NEW(a, expr, 2 * found.count), *rates = ARENA_NEW(a, expr, found.count);
    *out = NULL;
    if (a->failed) return diag_no_memory(d);
    size_t count = 0;
    for (const expr_threshold *t = found.items; count < found.count && t < found.items + found.count; t++) {
        rates[count] = mb_rate(scene, t->argument);
        if (expr_is_zero(rates[count])) continue;
        items[count] = (law_switch){t->kind, .steady = expr_is_constant(rates[count], NULL), .crossed_at = -INFINITY};
        if (!is_sharp(&items[count])) items[count].landmarks = mb_landmarks_find(t, a);
        values[count++] = t->argument;
    }
    if (count == 0) return MB_OK;
    memcpy(values + count, rates, count * sizeof *rates);
    *s = (mb_switches){.stride = stride,
                       .course = course,
                       .items = items,
                       .probe = mb_system_probe(course->system, values, 2 * count),
                       .watch = {count, read_stride, s, stride->integrator->dense_output ? 2 : 0},
                       .sample = ARENA_NEW(a, double, 2 * count),
                       .last_crossing = course->now.t};
    if (!s->probe || !mb_watch_allocate(a, &s->watch) || !mb_motion_allocate(a, course->layout, &s->motion))
        return diag_no_memory(d);
    *out = s;
    return look_past_start(s, d);
}

static void set_corridor(mb_switches *s, size_t i)
{
    law_switch *item = &s->items[i];
    const double x = s->watch.first[i], rate = s->watch.first[s->watch.count + i];
    double lower = -INFINITY, upper = INFINITY, below = 0, above = 0;
    if (is_on_edge(item, x) && !item->steady) item->muted = CALM_STEPS;
    if (item->muted > 0) {
        /* no bounds */
    } else if (item->kind == EXPR_THRESHOLD_ZERO) {
        *((x == 0 ? rate : x) > 0 ? &lower : &upper) = 0;
    } else if (item->kind == EXPR_THRESHOLD_WHOLE) {
        lower = rate < 0 ? ceil(x) - 1 : floor(x);
        upper = lower + 1;
    } else {
        lower = x - mb_landmarks_reach(item->landmarks, x, -1, &below);
        upper = x + mb_landmarks_reach(item->landmarks, x, 1, &above);
    }
    item->down = x - lower;
    item->up = upper - x;
    s->watch.lower[i] = lower - below; /* a step that is aimed at a landmark may miss it */
    s->watch.upper[i] = upper + above;
}

/* A law may rise and fall between two switches, and be 0 at both. So that span gets several steps. */
static void expect_crossing(mb_switches *s, double t)
{
    const double span = t - s->last_crossing;
    const bool is_pulse = span > PULSE_STEPS * 16 * mb_stride_instant(s->stride) && span < 2 * s->stride->usual;
    if (!is_pulse || s->course->now.t != s->last_crossing) return;
    s->pulse_step = span / PULSE_STEPS;
    s->pulse_end = t;
}

typedef struct {
    double end;
    double sharp; /* when a sharp switch is expected */
} step_plan;

static step_plan plan_step(mb_switches *s, double stop)
{
    const double t = s->course->now.t, instant = mb_stride_instant(s->stride);
    step_plan plan = {stop, INFINITY};
    for (size_t i = 0; i < s->watch.count; i++) {
        const law_switch *item = &s->items[i];
        const double rate = s->watch.first[s->watch.count + i], time = (rate > 0 ? item->up : item->down) / fabs(rate);
        if (!(time < (item->steady ? INFINITY : 1.5 * s->stride->usual))) continue;
        double end = t + fmax(time, 64 * instant);
        if (is_sharp(item)) {
            plan.sharp = fmin(plan.sharp, t + time);
            end = item->steady ? t + time - instant / 2 : t + AIM * time;
        } else if (stop - t < 1.25 * time) {
            continue;
        }
        plan.end = fmin(plan.end, end);
    }
    expect_crossing(s, plan.sharp);
    return plan;
}

/* A stride that follows the plan. One that is too short for the integrator goes through the switch. */
static mb_status follow(mb_switches *s, step_plan plan, double stop, diag *d)
{
    const double t = s->course->now.t, instant = mb_stride_instant(s->stride);
    const bool in_pulse = t + 1.5 * s->pulse_step < fmin(s->pulse_end, plan.end);
    double end = in_pulse ? t + s->pulse_step : plan.end;
    const bool coast = (end < stop || s->stride->stale) && mb_stride_is_tiny(s->stride, end);
    if (coast && !in_pulse && plan.sharp - t <= 2 * (end - t) + instant)
        end = fmin(stop, plan.sharp + MB_OVERRUN * (plan.sharp - t) + instant);
    return mb_stride_take(s->stride, end, coast, d);
}

static void mute(mb_switches *s, size_t i)
{
    s->items[i].muted = CALM_STEPS;
    s->items[i].hasty = 0;
    s->watch.lower[i] = -INFINITY;
    s->watch.upper[i] = INFINITY;
}

/* Takes strides until one stays in all corridors. A Taylor series may leave a sharp one, which *exit then says. */
static mb_status stay_inside(mb_switches *s, double stop, mb_exit *exit, bool *left, diag *d)
{
    const double from = s->course->now.t;
    step_plan plan = plan_step(s, stop);
    for (int retry = 0;; retry++) {
        const mb_status status = follow(s, plan, stop, d);
        if (status != MB_OK) return status;
        if (s->stride->coasting)
            read_stride(s, s->course->now.t, s->watch.last);
        else
            read_motion(s, &s->course->now, s->watch.last);
        *left = mb_watch_find_exit(&s->watch, from, s->course->now.t, exit);
        if (!*left) return MB_OK;
        const bool sharp = is_sharp(&s->items[exit->index]);
        if (retry == MOST_RETRIES || (sharp && s->stride->coasting)) {
            *left = sharp;
            return MB_OK;
        }
        mb_stride_undo(s->stride);
        const double way = exit->outside - from;
        plan = sharp ? (step_plan){from + AIM * way, exit->outside}
                     : (step_plan){fmin(stop, from + fmax(0.7 * way, 64 * mb_stride_instant(s->stride))), INFINITY};
        expect_crossing(s, plan.sharp);
    }
}

/* Whether a sharp switch lies just beyond the end of the stride. */
static bool find_beyond(mb_switches *s, double stop, mb_exit *exit)
{
    const double t = s->course->now.t, instant = mb_stride_instant(s->stride);
    const double latest = stop < s->course->schedule.end ? stop + instant / 2 : stop - instant;
    const double end = fmin(t + MB_OVERRUN * (t - s->stride->start.t) + instant, latest);
    mb_watch beyond = s->watch;
    beyond.first = s->watch.last;
    beyond.last = s->sample;
    bool near = false;
    for (size_t i = 0; i < beyond.count; i++) {
        const double ahead = beyond.first[i] + 2 * (end - t) * beyond.first[beyond.count + i];
        near = near || (is_sharp(&s->items[i]) && (ahead < beyond.lower[i] || ahead > beyond.upper[i]));
    }
    if (!near || end <= t) return false;
    read_stride(s, end, beyond.last);
    return mb_watch_find_exit(&beyond, t, end, exit) && is_sharp(&s->items[exit->index]);
}

/* How far a switch is past its bound at time t, on the constraints; and the rate of that. */
static mb_status measure_excess(mb_switches *s, mb_exit exit, double t, mb_motion *at, double excess[2], diag *d)
{
    const double side = exit.bound == s->watch.upper[exit.index] ? 1 : -1;
    const mb_status status = mb_stride_projected_at(s->stride, t, at, d);
    read_motion(s, at, s->sample);
    excess[0] = side * (s->sample[exit.index] - exit.bound);
    excess[1] = side * s->sample[s->watch.count + exit.index];
    return status;
}

/* While a law slides, round-off decides on which side of its jump a state lies. The side that counts for the next step
 * is the one that the state moves to. */
static mb_status accelerate(mb_switches *s, mb_motion *at, diag *d)
{
    const mb_course *c = s->course;
    mb_status status = mb_accelerations(c->saddle, at, d);
    if (status != MB_OK || !c->has_slid) return status;
    mb_motion_copy(c->layout, at, &s->motion);
    vector_add(s->motion.v, 1e-4 * s->stride->usual, at->a, c->layout->nv);
    status = mb_accelerations(c->saddle, &s->motion, d);
    vector_copy(at->a, s->motion.a, c->layout->nv + c->layout->row_count);
    return status;
}

/* Projection moves the crossing a little, which Newton's method follows. */
static mb_status straddle(mb_switches *s, mb_exit exit, double stop, mb_motion *before, mb_motion *after, diag *d)
{
    const double from = s->stride->start.t, instant = mb_stride_instant(s->stride);
    const double farthest = MB_OVERRUN * (s->course->now.t - from);
    double t = exit.outside, early[2], late[2];
    mb_status status = MB_OK;
    for (int round = 0; round < 4 && !s->items[exit.index].steady && s->course->layout->row_count > 0; round++) {
        status = measure_excess(s, exit, t, after, late, d);
        const double shift = -late[0] / late[1];
        if (status != MB_OK || !(fabs(shift) < farthest) || t + shift <= from) break;
        t = fmin(t + shift, stop + instant / 2);
        if (fabs(shift) < instant / 8) break;
    }
    for (int round = 0; status == MB_OK && round < 4; round++) {
        const double half = ldexp(instant / 4, 3 * round);
        status = measure_excess(s, exit, t - half, before, early, d);
        if (status == MB_OK) status = measure_excess(s, exit, fmin(t + half, stop + instant), after, late, d);
        if (status == MB_OK && early[0] < 0 && late[0] > 0) break;
    }
    if (status == MB_OK) status = mb_accelerations(s->course->saddle, before, d);
    return status == MB_OK ? accelerate(s, after, d) : status;
}

/* A switch slides if the forces beyond it drive its argument straight back, as dry friction does to a speed. */
static void note_crossing(mb_switches *s, mb_exit exit, const mb_motion *after)
{
    law_switch *item = &s->items[exit.index];
    const double side = exit.bound == s->watch.upper[exit.index] ? 1 : -1;
    read_motion(s, after, s->sample);
    const double rate = side * s->sample[s->watch.count + exit.index];
    const bool slides = rate < 0 && fabs(s->sample[exit.index] - exit.bound) < -rate * 1e-3 * s->stride->usual;
    item->hasty = after->t - item->crossed_at < 1e-2 * s->stride->usual ? item->hasty + 1 : 0;
    item->crossed_at = s->last_crossing = after->t;
    s->pulse_end = 0;
    if (slides || item->hasty > MOST_HASTY) mute(s, exit.index);
}

static void calm_down(mb_switches *s)
{
    for (size_t i = 0; i < s->watch.count; i++) {
        law_switch *item = &s->items[i];
        if (item->muted == 0) continue;
        const double from = s->watch.first[i], to = s->watch.last[i];
        const bool stayed = item->kind == EXPR_THRESHOLD_ZERO ? (from > 0) == (to > 0) : floor(from) == floor(to);
        item->muted = stayed && !s->course->has_slid ? item->muted - 1 : CALM_STEPS;
    }
}

mb_status mb_switches_step(mb_switches *switches, double stop, mb_motion *before, mb_motion *after, bool *crossed,
                           diag *d)
{
    mb_course *c = switches->course;
    mb_watch *watch = &switches->watch;
    if (!switches->first_known || switches->stride->stale || c->layout->model->inputs.count > 0)
        read_motion(switches, &c->now, watch->first);
    c->may_slide = c->has_slid = false;
    for (size_t i = 0; i < watch->count; i++) {
        set_corridor(switches, i);
        c->may_slide = c->may_slide || (switches->items[i].muted > 0 && !switches->items[i].steady);
    }
    mb_exit exit;
    mb_status status = stay_inside(switches, stop, &exit, crossed, d);
    if (status != MB_OK) return status;
    calm_down(switches);
    *crossed = *crossed || find_beyond(switches, stop, &exit);
    if (*crossed) status = straddle(switches, exit, stop, before, after, d);
    if (*crossed && status == MB_OK) note_crossing(switches, exit, after);
    vector_copy(watch->first, watch->last, 2 * watch->count);
    switches->first_known = true;
    return status;
}
