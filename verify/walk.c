/* verify/walk.c: reads frames into a ring that holds each interval with the neighbours that its cubics need. */
#include "verify/walk.h"

#include <string.h>

#include "solver/coordinates.h"
#include "verify/contacts.h"

enum { BEHIND = 2, AHEAD = 3, RING = BEHIND + 1 + AHEAD };
#define LOOSE_RANK_TOLERANCE 1e-3

typedef struct {
    const audience *watching;
    inspection *in;
    frame frames[RING];
    station stations[RING];
    size_t loaded;
    frame_path path;
    mb_vec3 *turns;
    interval span;
    quadrature *rule;
    impact_forecast forecast;
} walker;

static bool allocate(walker *w)
{
    const model_rig *rig = w->in->rig;
    const frame_layout *layout = track_layout(w->in->seen.frames);
    arena *a = &w->in->arena;
    for (size_t i = 0; i < RING; i++) {
        station *s = &w->stations[i];
        if (!frame_allocate(a, layout, &w->frames[i]) || !sample_allocate(rig, a, &s->at)) return false;
        s->given = w->frames[i].part[FRAME_POSITION];
        s->reported = w->frames[i].part[FRAME_MULTIPLIER];
        s->rows_off = ARENA_NEW(a, bool, rig->row_count);
        s->momenta = ARENA_NEW(a, mb_wrench, rig->body_count);
        s->islands = ARENA_NEW(a, island_state, rig->island_count);
        s->net = ARENA_NEW(a, mb_wrench, rig->action_count);
        s->gaps = ARENA_NEW(a, double, 2 * rig->impacts.count);
        s->accelerations = ARENA_NEW(a, double, rig->layout->nv);
    }
    w->span.impulse = ARENA_NEW(a, lanes, rig->load_count);
    w->span.work_error = ARENA_NEW(a, double, account_count(rig));
    w->span.turn = w->turns = ARENA_NEW(a, mb_vec3, rig->body_count);
    w->rule = quadrature_create(w->watching);
    w->span.path = &w->path;
    return frame_path_allocate(a, layout, &w->path) && contacts_allocate(w->in, &w->forecast);
}

void walk_load(const model_rig *rig, const frame *from, sample *to)
{
    to->t = from->t;
    memcpy(to->q, from->part[FRAME_POSITION], rig->layout->nq * sizeof *to->q);
    mb_normalise_orientations(rig->layout, to->q);
    if (from->part[FRAME_VELOCITY]) memcpy(to->v, from->part[FRAME_VELOCITY], rig->layout->nv * sizeof *to->v);
    if (from->part[FRAME_INPUT]) memcpy(to->inputs, from->part[FRAME_INPUT], rig->input_count * sizeof *to->inputs);
    if (from->part[FRAME_MULTIPLIER])
        memcpy(to->lambda, from->part[FRAME_MULTIPLIER], rig->row_count * sizeof *to->lambda);
}

size_t walk_find_redundant(model_rig *rig, bool *rows_off)
{
    return mb_saddle_find_redundant(rig->saddle, mb_system_rows(rig->system), LOOSE_RANK_TOLERANCE, rows_off);
}

/* An island without mass has its last body for a centre. */
static void sum_islands(const inspection *in, station *here)
{
    const model_rig *rig = in->rig;
    const sample *at = &here->at;
    memset(here->islands, 0, rig->island_count * sizeof *here->islands);
    for (size_t b = 0; b < rig->body_count; b++) {
        const double mass = in->scales[rig->island_of[b]].size.mass;
        mb_vec3 *centre = &here->islands[rig->island_of[b]].centre;
        *centre = mass > 0 ? mb_add_scaled(*centre, rig->model->bodies.items[b].mass / mass, sample_position(at, b))
                           : sample_position(at, b);
    }
    for (size_t b = 0; b < rig->body_count; b++) {
        const mb_body *body = &rig->model->bodies.items[b];
        island_state *island = &here->islands[rig->island_of[b]];
        const mb_wrench own = {mb_scale(body->mass, sample_velocity(at, b)),
                               mb_apply(at->axes[b], sample_balance(rig, at, b).momentum)};
        here->momenta[b] = own;
        island->momentum = wrench_add_moved(island->momentum, own, mb_sub(sample_position(at, b), island->centre));
    }
    for (size_t i = 0; i < rig->action_count; i++) {
        const action *act = &rig->actions[i];
        mb_wrench net = {0};
        for (size_t term = act->first; term < act->end; term++)
            net = wrench_add_moved(net, at->unit[term],
                                   mb_sub(sample_position(at, rig->body_of[term]), here->islands[act->island].centre));
        here->net[i] = net;
    }
}

static void settle_rows(const inspection *in, station *here)
{
    model_rig *rig = in->rig;
    do {
        here->singular = rig->start_redundant > 0 && walk_find_redundant(rig, here->rows_off) > in->redundant_rows;
        if (!evidence_needs_multipliers(&in->seen)) return;
        if (!rig_solve_multipliers(rig, here->rows_off, &here->at)) here->singular = true;
    } while (contacts_release(in, here));
    memcpy(here->accelerations, rig->solved.a, rig->layout->nv * sizeof *here->accelerations);
}

/* The islands are summed with all contacts closed, since any of them may be hit. */
static void evaluate_with_contacts(const inspection *in, const station *before, station *here)
{
    model_rig *rig = in->rig;
    memset(here->at.open, 0, rig->row_count * sizeof *here->at.open);
    rig_set(rig, &here->at);
    rig_evaluate(rig, &here->at);
    sum_islands(in, here);
    contacts_find_closed(in, before, here);
    settle_rows(in, here);
    const bool follows = before && before->at.t < here->at.t && !((before->flags | here->flags) & FRAME_POSE_ONLY);
    if (in->seen.from_file && follows && contacts_hide_impact(in, before, here))
        here->flags |= FRAME_AFTER_HIDDEN_IMPACT;
    rig_set(rig, &here->at);
    rig_evaluate(rig, &here->at);
}

mb_wrench interval_impact_on(const model_rig *rig, const interval *span, size_t body)
{
    if (!span->impact) return (mb_wrench){0};
    const mb_body *own = &rig->model->bodies.items[body];
    const sample *from = &span->from->at, after = sample_of(rig, from->q, span->impact->v);
    const mb_vec3 turning =
        mb_sub(sample_balance(rig, &after, body).momentum, sample_balance(rig, from, body).momentum);
    return (mb_wrench){mb_scale(own->mass, mb_sub(sample_velocity(&after, body), sample_velocity(from, body))),
                       mb_apply(from->axes[body], turning)};
}

static void note_sticking(inspection *in, station *here)
{
    double speed = 0, force = 0;
    for (size_t i = 0; i < in->rig->island_count; i++) {
        speed = fmax(speed, island_speed(&in->scales[i]));
        /* A smooth law fades with the speed, so its present value is no scale for a jump. */
        force = fmax(force, 1e-3 * in->scales[i].size.force);
    }
    for (size_t i = 0; i < in->rig->load_count; i++)
        force = fmax(force, fabs(here->at.effort[i]));
    size_t load = 0;
    here->sticks = rig_sticks(in->rig, &here->at, 1e-7 * speed, 1e-6 * force, &load);
    if (here->sticks) in->stuck_load = load;
}

static mb_status load_station(walker *w, diag *d)
{
    inspection *in = w->in;
    model_rig *rig = in->rig;
    frame *next = &w->frames[w->loaded % RING];
    station *here = &w->stations[w->loaded % RING];
    const mb_status status = track_read(in->seen.frames, w->loaded, next, d);
    if (status != MB_OK) return status;
    walk_load(rig, next, &here->at);
    here->flags = next->flags;

    const station *before = w->loaded > 0 ? &w->stations[(w->loaded - 1) % RING] : NULL;
    if (next->flags & FRAME_AFTER_GAP && in->seen.angles_after_gap) {
        memcpy(here->at.angles, in->seen.angles_after_gap, rig->memory_count * sizeof(double));
        before = NULL;
    }
    rig_count_turns(rig, before ? &before->at : NULL, &here->at);
    if (rig->impacts.count > 0) {
        evaluate_with_contacts(in, before, here);
    } else {
        settle_rows(in, here);
        rig_evaluate(rig, &here->at);
        sum_islands(in, here);
    }
    note_sticking(in, here);
    w->loaded++;
    for (const mounted_gauge *g = w->watching->gauges; g < w->watching->gauges + w->watching->gauge_count; g++)
        if (g->type->frame) g->type->frame(g->self, in, here);
    return MB_OK;
}

/* Whether a load changes much faster towards a neighbour than over the interval, as friction does when it sticks. */
static bool load_leaps(const walker *w, const sample *inner, const sample *outer)
{
    const sample *from = &w->span.from->at, *to = &w->span.to->at;
    for (size_t i = 0; i < w->in->rig->load_count; i++)
        if (fabs((outer->effort[i] - inner->effort[i]) / (outer->t - inner->t)) >
            10 * (fabs(to->effort[i] - from->effort[i]) + 0.01 * fabs(inner->effort[i])) / w->span.length)
            return true;
    return false;
}

/* A neighbour that is much closer than the interval is long would blow the cubic up. That also keeps it from reaching
 * across an event. One that is only somewhat closer does so too if a load leaps there. */
static bool can_join(const walker *w, size_t inner, size_t outer)
{
    const station *candidate = &w->stations[outer % RING];
    const station *later = &w->stations[(inner > outer ? inner : outer) % RING];
    const sample *joined = &w->stations[inner % RING].at;
    const double distance = fabs(candidate->at.t - joined->t);
    if (candidate->flags & FRAME_POSE_ONLY || later->flags & FRAME_AFTER_HIDDEN_IMPACT) return false;
    return distance > 0.02 * w->span.length &&
           (distance > 0.6 * w->span.length || !load_leaps(w, joined, &candidate->at));
}

static void choose_stencil(walker *w, size_t index)
{
    size_t low = index, high = index + 1;
    for (int round = 0; round < 2; round++) {
        if (high - low + 1 < STENCIL && low > 0 && can_join(w, low, low - 1)) low--;
        if (high - low + 1 < STENCIL && high + 1 < w->loaded && can_join(w, high, high + 1)) high++;
    }
    w->span.stencil_count = w->span.length > 0 ? high - low + 1 : 0;
    for (size_t k = 0; k < w->span.stencil_count; k++)
        w->span.stencil[k] = &w->stations[(low + k) % RING];
}

static void pass_interval(walker *w, size_t index)
{
    inspection *in = w->in;
    interval *span = &w->span;
    span->from = &w->stations[index % RING];
    span->to = &w->stations[(index + 1) % RING];
    span->length = span->to->at.t - span->from->at.t;
    if ((span->from->flags | span->to->flags) & FRAME_POSE_ONLY) {
        if (!(span->to->flags & FRAME_AFTER_GAP)) in->dropped_time += span->length;
        return;
    }
    span->impact = in->rig->impacts.count > 0 ? contacts_forecast(in, span, &w->forecast) : NULL;
    if (span->to->flags & FRAME_AFTER_HIDDEN_IMPACT) return;
    span->singular = span->from->singular || span->to->singular;
    span->sticks = span->from->sticks && span->to->sticks;
    if (span->sticks) in->stuck_time += span->length;
    choose_stencil(w, index);
    if (span->length > 0) frame_path_join(&w->path, &w->frames[index % RING], &w->frames[(index + 1) % RING]);
    for (size_t b = 0; b < in->rig->body_count; b++)
        w->turns[b] = span->length > 0 ? w->path.arcs[b].turn
                                       : frame_turn_nearest(sample_orientation(&span->from->at, b),
                                                            sample_orientation(&span->to->at, b), MB_ZERO);
    quadrature_run(w->rule, span);
    in->judged_time += span->length;
    in->event_count += span->length == 0;
    if (span->singular) in->singular_time += span->length;
    for (const mounted_gauge *g = w->watching->gauges; g < w->watching->gauges + w->watching->gauge_count; g++)
        if (g->type->interval) g->type->interval(g->self, in, span);
}

mb_status walk_frames(const audience *watching, diag *d)
{
    walker w = {.watching = watching, .in = watching->in};
    if (!allocate(&w)) return diag_no_memory(d);
    const size_t count = track_count(w.in->seen.frames);
    for (size_t index = 0; index + 1 < count; index++) {
        while (w.loaded < count && w.loaded <= index + AHEAD) {
            const mb_status status = load_station(&w, d);
            if (status != MB_OK) return status;
        }
        pass_interval(&w, index);
    }
    return MB_OK;
}
