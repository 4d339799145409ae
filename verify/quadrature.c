/* verify/quadrature.c: three-point Gauss along the path, split where a law changes its formula and halved while the
 * net power of any account is in doubt. The doubt is the difference from Simpson's rule, which costs no evaluation
 * beyond the frames and also notices a jump close to either end.
 *
 * The two obvious rules will not do. The trapezoid of the power fails a right run of a linear spring, and the mean
 * force times the displacement is Newmark's own identity, which holds at any step size. */
#include <float.h>
#include <string.h>

#include "verify/walk.h"

enum { POINTS = 3, DEEPEST = 10 };

struct quadrature {
    const audience *watching;
    model_rig *rig;
    interval *span;
    size_t accounts;
    double *tolerance; /* per account, as are the following */
    sample points[POINTS];
    double *power[POINTS], *ends[2], *middle[DEEPEST], *difference;
};

/* With many intervals each gets less, so that their sum stays far below the limits. */
static void set_tolerances(quadrature *rule, const inspection *in)
{
    const model_rig *rig = rule->rig;
    const double share = fmin(1e-7, 1e-3 / (double)track_count(in->seen.frames));
    for (size_t i = 0; i < rig->island_count; i++)
        rule->tolerance[i] = in->scales[i].energy > 0 ? share * in->scales[i].energy : INFINITY;
    for (size_t b = 0; b < rig->body_count; b++) {
        const size_t first = body_account(rig, b);
        const balance_scales *s = &in->scales[rig->island_of[b]];
        const double least = fmax(fmax(1e-6 * s->energy, island_rest_energy(&s->size)),
                                  1e-2 * fmax(in->kinetic[first], in->kinetic[first + 1]));
        for (size_t i = first; i < first + 2; i++)
            rule->tolerance[i] = least > 0 ? 10 * share * fmax(least, in->kinetic[i]) : INFINITY;
    }
}

quadrature *quadrature_create(const audience *watching)
{
    arena *a = &watching->in->arena;
    quadrature *rule = ARENA_NEW(a, quadrature, 1);
    if (!rule) return NULL;
    *rule = (quadrature){.watching = watching, .rig = watching->in->rig, .accounts = account_count(watching->in->rig)};
    for (size_t i = 0; i < POINTS; i++) {
        sample_allocate(rule->rig, a, &rule->points[i]);
        rule->power[i] = ARENA_NEW(a, double, rule->accounts);
    }
    for (size_t i = 0; i < DEEPEST; i++)
        rule->middle[i] = ARENA_NEW(a, double, rule->accounts);
    for (size_t i = 0; i < 2; i++)
        rule->ends[i] = ARENA_NEW(a, double, rule->accounts);
    rule->difference = ARENA_NEW(a, double, rule->accounts);
    rule->tolerance = ARENA_NEW(a, double, rule->accounts);
    if (a->failed) return NULL;
    set_tolerances(rule, watching->in);
    return rule;
}

static void net_power(const quadrature *rule, const sample *s, double *power)
{
    const model_rig *rig = rule->rig;
    const size_t *body_of = rig->body_of;
    const halves *speeds = s->speed;
    halves *of_bodies = (halves *)(power + body_account(rig, 0));
    memset(power, 0, rule->accounts * sizeof *power);
    for (size_t i = 0; i < rig->action_count; i++) {
        const action act = rig->actions[i];
        const double effort = s->effort[i];
        halves speed = {0};
        for (size_t term = act.first; term < act.end; term++) {
            of_bodies[body_of[term]] += effort * speeds[term];
            speed += speeds[term];
        }
        if (i < rig->load_count)
            power[act.island] += effort * (speed[0] + speed[1]);
        else if (act.timed)
            power[act.island] += s->drive[i - rig->load_count];
    }
    for (size_t b = 0; rig->layout->has_modes && b < rig->body_count; b++) {
        const double damping = s->bodies[b].modes ? sample_balance(rig, s, b).loss_rate : 0;
        power[body_account(rig, b) + 1] -= damping;
        power[rig->island_of[b]] -= damping;
    }
}

static void mix(double *out, const double *from, const double *to, size_t count, double share)
{
    for (size_t i = 0; i < count; i++)
        out[i] = from[i] + share * (to[i] - from[i]);
}

/* Inputs and multipliers are linear between frames. The memories need only come within half a turn of the angles;
 * other memories, and the closed contacts, are those of the first frame, as in a step. */
void interval_state_at(model_rig *rig, const interval *span, double t, sample *s)
{
    const sample *from = &span->from->at, *to = &span->to->at;
    const double share = (t - from->t) / span->length;
    s->t = t;
    frame_path_at(span->path, t, s->q, s->v);
    mix(s->inputs, from->inputs, to->inputs, rig->input_count, share);
    mix(s->lambda, from->lambda, to->lambda, rig->row_count, share);
    mix(s->angles, from->angles, to->angles, rig->memory_count, share);
    for (size_t i = 0, rate = rig->memory_count; i < rig->memory_count; i++, rate++) {
        s->angles[i] += span->length * share * (1 - share) * (from->angles[rate] - to->angles[rate]) / 2;
        if (rig->scene->memories.items[i].kind != MB_MEMORY_ANGLE) s->angles[i] = from->angles[i];
    }
    memcpy(s->open, from->open, rig->row_count * sizeof *s->open);
    rig_set(rig, s);
}

static void evaluate_at(quadrature *rule, double t, sample *s, double *power)
{
    model_rig *rig = rule->rig;
    interval *span = rule->span;
    interval_state_at(rig, span, t, s);
    if (evidence_needs_multipliers(&rule->watching->in->seen) && !span->singular)
        span->singular = !rig_solve_multipliers(rig, span->from->rows_off, s);
    rig_evaluate(rig, s);
    net_power(rule, s, power);
}

static void show_point(const quadrature *rule, const sample *at, double share)
{
    const audience *watching = rule->watching;
    for (const mounted_gauge *g = watching->gauges; g < watching->gauges + watching->gauge_count; g++)
        if (g->type->point) g->type->point(g->self, watching->in, rule->span, at, share);
}

WIDE static void accept_point(quadrature *rule, const sample *at, double dt)
{
    model_rig *rig = rule->rig;
    interval *span = rule->span;
    double times[STENCIL] = {0}, weights[STENCIL] = {0};
    for (size_t k = 0; k < span->stencil_count; k++)
        times[k] = span->stencil[k]->at.t;
    frame_lagrange_weights(times, span->stencil_count, at->t, weights);
    const lanes shares = dt * lanes_load(weights);
    lanes_add(span->weight, shares);
    rig_run_clock(rig, at);
    for (size_t i = 0; i < rig->load_count; i++)
        span->impulse[i] += shares * *expr_lanes_result(&rig->timed_laws, i);
    show_point(rule, at, dt / span->length);
}

static void integrate(quadrature *rule, double low, double high, const double *first, const double *last, int level)
{
    static const double nodes[POINTS] = {0.11270166537925831, 0.5, 0.88729833462074169};
    static const double weights[POINTS] = {5.0 / 18, 8.0 / 18, 5.0 / 18};
    const double h = high - low;
    for (size_t g = 0; g < POINTS; g++)
        evaluate_at(rule, low + nodes[g] * h, &rule->points[g], rule->power[g]);
    bool in_doubt = false;
    for (size_t i = 0; i < rule->accounts; i++) {
        const double middle = rule->power[1][i];
        const double gauss = weights[0] * (rule->power[0][i] + rule->power[2][i]) + weights[1] * middle;
        rule->difference[i] = h * fabs(gauss - (first[i] + 4 * middle + last[i]) / 6);
        in_doubt = in_doubt || rule->difference[i] > rule->tolerance[i];
    }
    if (in_doubt && level < DEEPEST && !rule->span->singular) {
        memcpy(rule->middle[level], rule->power[1], rule->accounts * sizeof(double));
        integrate(rule, low, low + h / 2, first, rule->middle[level], level + 1);
        integrate(rule, low + h / 2, high, rule->middle[level], last, level + 1);
        return;
    }
    for (size_t i = 0; i < rule->accounts; i++)
        rule->span->work_error[i] += rule->difference[i];
    for (size_t g = 0; g < POINTS; g++)
        accept_point(rule, &rule->points[g], weights[g] * h);
}

/* At a break the power is taken just inside the piece, since the law may jump there. */
static void integrate_pieces(quadrature *rule)
{
    const interval *span = rule->span;
    const double start = span->from->at.t, end = span->to->at.t;
    const double margin = fmin(span->length / 8, fmax(1e-9 * span->length, 8 * DBL_EPSILON * fabs(end)));
    const sample *states[LANES];
    for (size_t k = 0; k < LANES; k++)
        states[k] = &span->stencil[k < span->stencil_count ? k : span->stencil_count - 1]->at;
    rig_hold_states(rule->rig, states);
    double next = mb_breaks_next(rule->rig->breaks, start - margin, end + margin);
    if (isinf(next)) {
        net_power(rule, &span->from->at, rule->ends[0]);
        net_power(rule, &span->to->at, rule->ends[1]);
        integrate(rule, start, end, rule->ends[0], rule->ends[1], 0);
        return;
    }
    for (double low = start; low < end;) {
        next = mb_breaks_next(rule->rig->breaks, low + 2 * margin, end - 2 * margin);
        const double high = next > low ? fmin(next, end) : end;
        evaluate_at(rule, low + margin, &rule->points[0], rule->ends[0]);
        evaluate_at(rule, high - margin, &rule->points[0], rule->ends[1]);
        integrate(rule, low, high, rule->ends[0], rule->ends[1], 0);
        low = high;
    }
}

void quadrature_run(quadrature *rule, interval *span)
{
    rule->span = span;
    memset(span->work_error, 0, rule->accounts * sizeof *span->work_error);
    memset(span->weight, 0, sizeof span->weight);
    memset(span->impulse, 0, rule->rig->load_count * sizeof *span->impulse);
    if (span->length > 0)
        integrate_pieces(rule);
    else
        show_point(rule, &span->from->at, 1);
}
