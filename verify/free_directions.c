/* verify/free_directions.c: momentum in the directions that the joints leave free, without any multiplier. Over an
 * interval I = dp - (impulse of the loads), and what remains of it after the best possible joint impulses is a velocity
 * w that no force explains. With the means B0 of B and B1 of (s - 1/2) B along the path, and K = (M, B0^T; B0, 0):
 *     K (z, mu) = (I, 0),    lambda = -mu / h,
 *     K (y, .)  = (M w + I + h^2 B1^T dlambda/dt, 0),    w <- rho y,    x = sqrt(w^T M w / 2E).
 * The modes of a flexible body have momenta and forces of their own, and count with its rotation.
 * The rate of lambda needs the next interval, so each is finished one late, and two factorisations take turns. */
#include <string.h>

#include "solver/coordinates.h"
#include "solver/linear/vector.h"
#include "verify/momentum.h"

enum { PROBE_EVERY = 16 };

/* One interval, in the axes that the bodies have in its middle. */
typedef struct {
    bool usable;
    double middle, length, end;
    mb_saddle *saddle;
    mb_mat3 *axes;
    mb_wrench *impulse;    /* per body, global */
    mb_wrench *tilt;       /* B1 per term, global */
    double *modal_impulse; /* at the modes' places in a velocity */
    double *modal_tilt;    /* laid out as a sample's `modal_unit` */
    double *q;             /* at which M was taken */
    double *lambda;
    double *kept; /* rho per island */
} stage;

typedef struct {
    peak whole; /* of w^T M w, as are the next; the index is the body with most of it */
    double shares[MOMENTUM_HALVES];
    peak own[MOMENTUM_HALVES];
    bool is_free[MOMENTUM_HALVES];
    double now[MOMENTUM_HALVES];
    peak body_now[MOMENTUM_HALVES];
} island_drift;

typedef struct {
    stage stages[3]; /* the one before, the one that waits, the one in hand */
    size_t count;
    mb_wrench *mean; /* B0 per term, global */
    double *modal_mean;
    double from_middle;
    const mb_row *rows;
    mb_wrench *drift;    /* w per body, global */
    double *modal_drift; /* at the modes' places in a velocity; the rest is workspace */
    double *x;
    mb_saddle *saddles[2];
    island_drift *islands;
    finding_series *series[MOMENTUM_HALVES];
    finding_plot *plots[MOMENTUM_HALVES];
} free_state;

static mb_status start(void *self, inspection *in, diag *d)
{
    free_state *f = self;
    model_rig *rig = in->rig;
    arena *a = &in->arena;
    for (size_t i = 0; i < COUNT_OF(f->stages); i++)
        f->stages[i] = (stage){.axes = ARENA_NEW(a, mb_mat3, rig->body_count),
                               .impulse = ARENA_NEW(a, mb_wrench, rig->body_count),
                               .tilt = ARENA_NEW(a, mb_wrench, rig->term_count),
                               .modal_impulse = ARENA_NEW(a, double, rig->layout->nv),
                               .modal_tilt = ARENA_NEW(a, double, rig->modes_before[rig->term_count]),
                               .q = ARENA_NEW(a, double, rig->layout->nq),
                               .lambda = ARENA_NEW(a, double, rig->row_count),
                               .kept = ARENA_NEW(a, double, rig->island_count)};
    f->mean = ARENA_NEW(a, mb_wrench, rig->term_count);
    f->modal_mean = ARENA_NEW(a, double, rig->modes_before[rig->term_count]);
    f->modal_drift = ARENA_NEW(a, double, rig->layout->nv);
    f->drift = ARENA_NEW(a, mb_wrench, rig->body_count);
    f->x = ARENA_NEW(a, double, rig->layout->nv + rig->row_count);
    f->islands = ARENA_NEW(a, island_drift, rig->island_count);
    f->from_middle = INFINITY;
    f->rows = mb_system_rows(rig->system);
    for (int half = 0; half < MOMENTUM_HALVES; half++) {
        f->plots[half] = inspection_plot(in, momentum_check(half), "Velocity that no force explains",
                                         "share of the typical speed", momentum_balance_limit(half));
        f->series[half] = finding_add_series(in->list, f->plots[half], half == LINEAR ? "translation" : "rotation");
    }
    const mb_status status = mb_saddle_create(rig->system, &f->saddles[0], d);
    return status == MB_OK ? mb_saddle_create(rig->system, &f->saddles[1], d) : status;
}

/* mean += share x and tilt += lever x, in one pass. */
WIDE static void add_moments(double *mean, double *tilt, const double *x, size_t count, double share, double lever)
{
    size_t i = 0;
    for (; i + LANES <= count; i += LANES) {
        const lanes some = lanes_load(x + i);
        lanes_add(mean + i, share * some);
        lanes_add(tilt + i, lever * some);
    }
    for (; i < count; i++) {
        mean[i] += share * x[i];
        tilt[i] += lever * x[i];
    }
}

static void add_point(void *self, inspection *in, const interval *span, const sample *at, double share)
{
    free_state *f = self;
    const model_rig *rig = in->rig;
    stage *now = &f->stages[2];
    const double offset = span->length > 0 ? (at->t - span->from->at.t) / span->length - 0.5 : 0;
    const size_t first = rig_first_row_term(rig), mode = rig->modes_before[first];
    add_moments((double *)(f->mean + first), (double *)(now->tilt + first), (const double *)(at->unit + first),
                RIG_NV * (rig->term_count - first), share, share * offset);
    add_moments(f->modal_mean + mode, now->modal_tilt + mode, at->modal_unit + mode,
                rig->modes_before[rig->term_count] - mode, share, share * offset);
    if (fabs(offset) >= f->from_middle) return;
    f->from_middle = fabs(offset);
    memcpy(now->axes, at->axes, rig->body_count * sizeof *now->axes);
}

static void store_in_axes(double *to, mb_mat3 axes, mb_wrench w)
{
    mb_vec3_store(to, w.force);
    mb_vec3_store(to + 3, mb_apply_transposed(axes, w.moment));
}

static void find_impulses(const model_rig *rig, const interval *span, mb_wrench *impulse)
{
    for (size_t b = 0; b < rig->body_count; b++) {
        impulse[b] = wrench_add_scaled(span->to->momenta[b], -1, span->from->momenta[b]);
        impulse[b] = wrench_add_scaled(impulse[b], -1, interval_impact_on(rig, span, b));
        impulse[b].force =
            mb_add_scaled(impulse[b].force, -span->length * rig->model->bodies.items[b].mass, rig->model->gravity);
    }
    for (size_t k = 0; k < span->stencil_count; k++)
        for (size_t i = 0; i < rig->load_count; i++)
            for (size_t term = rig->actions[i].first; term < rig->actions[i].end; term++)
                impulse[rig->body_of[term]] = wrench_add_scaled(impulse[rig->body_of[term]], -span->impulse[i][k],
                                                                span->stencil[k]->at.unit[term]);
}

/* Adds `factor` times the values of a term to the modes of its body. */
static void add_to_modes(const model_rig *rig, size_t term, double factor, const double *by_term, double *sum)
{
    const mb_body_range *range = &rig->layout->bodies[rig->body_of[term]];
    vector_add(sum + range->v + RIG_NV, factor, by_term + rig->modes_before[term], range->modes);
}

static void find_modal_impulses(const model_rig *rig, const interval *span, double *impulse)
{
    const sample *from = &span->from->at, forecast = sample_of(rig, from->q, span->impact ? span->impact->v : from->v);
    for (size_t b = 0; b < rig->body_count; b++) {
        for (size_t mode = 0; mode < from->bodies[b].modes; mode++) {
            double sum = sample_mode_balance(rig, &span->to->at, b, mode).momentum -
                         sample_mode_balance(rig, &forecast, b, mode).momentum;
            for (size_t k = 0; k < span->stencil_count; k++)
                sum -= span->weight[k] * sample_mode_balance(rig, &span->stencil[k]->at, b, mode).force;
            impulse[from->bodies[b].v + RIG_NV + mode] = sum;
        }
    }
    for (size_t k = 0; k < span->stencil_count; k++)
        for (size_t i = 0; i < rig->load_count; i++)
            for (size_t term = rig->actions[i].first; term < rig->actions[i].end; term++)
                add_to_modes(rig, term, -span->impulse[i][k], span->stencil[k]->at.modal_unit, impulse);
}

static void store_impulses(double *x, const model_rig *rig, const stage *s)
{
    vector_copy(x, s->modal_impulse, rig->layout->nv);
    for (size_t b = 0; b < rig->body_count; b++)
        store_in_axes(x + rig->layout->bodies[b].v, s->axes[b], s->impulse[b]);
}

static bool factorise(free_state *f, model_rig *rig, const interval *span, const stage *now)
{
    vector_copy(now->q, span->from->at.q, rig->layout->nq);
    if (rig->layout->has_modes) rig_set(rig, &span->from->at); /* only then does M depend on the state */
    mb_system_fill_mass(rig->system);
    for (size_t i = 0; i < rig->row_count; i++) {
        const action *row = &rig->actions[rig->load_count + i];
        double *values = f->rows[i].values;
        for (size_t term = row->first; term < row->end; term++) {
            const mb_body_range *range = &rig->layout->bodies[rig->body_of[term]];
            store_in_axes(values, now->axes[rig->body_of[term]], f->mean[term]);
            if (range->modes) vector_copy(values + RIG_NV, f->modal_mean + rig->modes_before[term], range->modes);
            values += range->nv;
        }
    }
    memcpy(mb_saddle_rows_off(now->saddle), span->from->rows_off, rig->row_count * sizeof(bool));
    return mb_saddle_factor_filled(now->saddle, NULL) == MB_OK;
}

static void solve(free_state *f, const model_rig *rig, const stage *s)
{
    memset(f->x + rig->layout->nv, 0, rig->row_count * sizeof *f->x);
    mb_saddle_solve(s->saddle, f->x);
}

/* Whether free directions translate and whether they turn: what is left of a motion in no particular direction. */
static void probe_freedoms(free_state *f, const inspection *in, const stage *s)
{
    const model_rig *rig = in->rig;
    for (size_t b = 0; b < rig->body_count; b++) {
        const mb_body *body = &rig->model->bodies.items[b];
        const double length = in->scales[rig->island_of[b]].size.length;
        for (size_t k = 0, i = rig->layout->bodies[b].v; k < rig->layout->bodies[b].nv; k++, i++) {
            const double inertia = k < 3        ? body->mass
                                   : k < RIG_NV ? mb_component(body->inertia, (int)k - 3) / length
                                                : sqrt(body->mass);
            f->x[i] = inertia * mb_arbitrary_component(i);
        }
    }
    solve(f, rig, s);
    for (size_t b = 0; b < rig->body_count; b++) {
        const mb_body *body = &rig->model->bodies.items[b];
        island_drift *island = &f->islands[rig->island_of[b]];
        const double least = 1e-6, length = in->scales[rig->island_of[b]].size.length;
        const double *x = f->x + rig->layout->bodies[b].v;
        const mb_vec3 moves = mb_vec3_load(x), turns = mb_vec3_load(x + 3);
        if (rig_modal_distance(rig, b, x + RIG_NV, NULL) > least) island->is_free[ANGULAR] = true;
        if (body->mass * mb_norm(moves) > least * body->mass) island->is_free[LINEAR] = true;
        if (length * mb_norm(mb_times(body->inertia, turns)) > least * mb_norm(body->inertia))
            island->is_free[ANGULAR] = true;
    }
}

/* A much shorter neighbour knows its multipliers poorly. */
static const stage *neighbour(const stage *other, const stage *s)
{
    return other->usable && other->length > 0.1 * s->length ? other : s;
}

static void add_tilt(const model_rig *rig, const stage *before, stage *s, const stage *after)
{
    before = neighbour(before, s);
    after = neighbour(after, s);
    if (before == after || s->length == 0) return;
    const double factor = s->length * s->length / (after->middle - before->middle);
    for (size_t i = 0; i < rig->row_count; i++) {
        const action *row = &rig->actions[rig->load_count + i];
        const double size = factor * (after->lambda[i] - before->lambda[i]);
        for (size_t term = row->first; term < row->end; term++) {
            s->impulse[rig->body_of[term]] = wrench_add_scaled(s->impulse[rig->body_of[term]], size, s->tilt[term]);
            if (rig->layout->has_modes) add_to_modes(rig, term, size, s->modal_tilt, s->modal_impulse);
        }
    }
}

static void note_drift(free_state *f, inspection *in, double t)
{
    double worst[MOMENTUM_HALVES] = {0};
    for (size_t i = 0; i < in->rig->island_count; i++) {
        island_drift *island = &f->islands[i];
        const int leading = island->now[ANGULAR] > island->now[LINEAR];
        if (peak_note(&island->whole, island->now[LINEAR] + island->now[ANGULAR], t, island->body_now[leading].index))
            memcpy(island->shares, island->now, sizeof island->shares);
        for (int half = 0; half < MOMENTUM_HALVES; half++) {
            peak_note(&island->own[half], island->now[half], t, island->body_now[half].index);
            if (!island_is_idle(&in->scales[i]))
                worst[half] = number_worst(worst[half], sqrt(island->now[half] / (2 * in->scales[i].energy)));
            island->now[half] = 0;
            island->body_now[half] = (peak){0};
        }
    }
    for (int half = 0; half < MOMENTUM_HALVES; half++)
        finding_series_add(f->series[half], t, worst[half]);
}

/* x += M w */
static void add_drift_momenta(free_state *f, const model_rig *rig, const stage *s)
{
    const sample drift = sample_of(rig, s->q, f->modal_drift);
    for (size_t b = 0; b < rig->body_count; b++) {
        const mb_body_range *range = &drift.bodies[b];
        double *x = f->x + range->v;
        store_in_axes(drift.v + range->v, s->axes[b], f->drift[b]);
        mb_vec3_store(x, mb_add_scaled(mb_vec3_load(x), rig->model->bodies.items[b].mass, f->drift[b].force));
        mb_vec3_store(x + 3, mb_add(mb_vec3_load(x + 3), sample_balance(rig, &drift, b).momentum));
        for (size_t mode = 0; mode < range->modes; mode++)
            x[RIG_NV + mode] += sample_mode_balance(rig, &drift, b, mode).momentum;
    }
}

static void advance_drift(free_state *f, inspection *in)
{
    const model_rig *rig = in->rig;
    stage *s = &f->stages[1];
    if (!s->usable) {
        memset(f->drift, 0, rig->body_count * sizeof *f->drift);
        vector_zero(f->modal_drift, rig->layout->nv);
        return;
    }
    add_tilt(rig, &f->stages[0], s, &f->stages[2]);
    store_impulses(f->x, rig, s);
    add_drift_momenta(f, rig, s);
    solve(f, rig, s);
    vector_copy(f->modal_drift, f->x, rig->layout->nv);
    const sample drift = sample_of(rig, s->q, f->modal_drift);
    for (size_t b = 0; b < rig->body_count; b++) {
        const mb_body *body = &rig->model->bodies.items[b];
        island_drift *island = &f->islands[rig->island_of[b]];
        vector_scale(drift.v + drift.bodies[b].v, s->kept[rig->island_of[b]], drift.bodies[b].nv);
        const mb_vec3 velocity = sample_velocity(&drift, b), spin = sample_body_spin(&drift, b);
        const double shares[] = {body->mass * mb_inner(velocity, velocity),
                                 2 * sample_balance(rig, &drift, b).internal};
        f->drift[b] = (mb_wrench){velocity, mb_apply(s->axes[b], spin)};
        for (int half = 0; half < MOMENTUM_HALVES; half++) {
            island->now[half] += shares[half];
            peak_note(&island->body_now[half], shares[half], 0, b);
        }
    }
    note_drift(f, in, s->end);
}

static void close_interval(void *self, inspection *in, const interval *span)
{
    free_state *f = self;
    model_rig *rig = in->rig;
    stage *now = &f->stages[2];
    now->length = span->length;
    now->end = span->to->at.t;
    now->middle = now->end - span->length / 2;
    now->saddle = f->saddles[f->count % 2];
    now->usable = !span->singular && !span->sticks && factorise(f, rig, span, now);
    if (!now->usable && !span->singular && !span->sticks) in->singular_time += span->length;
    if (now->usable) {
        if (f->count % PROBE_EVERY == 0 || !f->stages[1].usable) probe_freedoms(f, in, now);
        find_impulses(rig, span, now->impulse);
        if (rig->layout->has_modes) find_modal_impulses(rig, span, now->modal_impulse);
        store_impulses(f->x, rig, now);
        if (rig->row_count > 0) solve(f, rig, now);
        for (size_t i = 0; i < rig->row_count; i++)
            now->lambda[i] = span->length > 0 ? -f->x[rig->layout->nv + i] / span->length : 0;
        for (size_t i = 0; i < rig->island_count; i++)
            now->kept[i] = relative(in->scales[i].energy, in->scales[i].energy + in->throughput[i]);
    }
    advance_drift(f, in);

    const stage spare = f->stages[0];
    f->stages[0] = f->stages[1];
    f->stages[1] = f->stages[2];
    f->stages[2] = spare;
    f->stages[2].usable = false;
    memset(spare.tilt, 0, rig->term_count * sizeof *spare.tilt);
    memset(f->mean, 0, rig->term_count * sizeof *f->mean);
    vector_zero(spare.modal_tilt, rig->modes_before[rig->term_count]);
    vector_zero(f->modal_mean, rig->modes_before[rig->term_count]);
    f->from_middle = INFINITY;
    f->count++;
}

static void drop_plot(finding *of, const finding_plot *plot)
{
    size_t kept = 0;
    for (size_t i = 0; i < of->plots.count; i++)
        if (of->plots.items[i] != plot) of->plots.items[kept++] = of->plots.items[i];
    of->plots.count = kept;
}

static const char *stuck_obstacle(inspection *in)
{
    if (in->stuck_time > MOST_UNFOLLOWED * in->judged_time)
        return finding_text(
            in->list,
            "For %.3g of %.3g s the law of \"%s\" rests on a jump, as dry friction does while it sticks. "
            "It gives no force there, so the balance cannot be followed.",
            in->stuck_time, in->judged_time, rig_action_name(in->rig, in->stuck_load));
    return NULL;
}

/* The whole of w goes to the half that has more of it at its largest; the other gets its own share. */
static void report(const free_state *f, inspection *in, int half)
{
    peak worst = {0};
    for (size_t i = 0; i < in->rig->island_count; i++) {
        const island_drift *island = &f->islands[i];
        if (island_is_idle(&in->scales[i]) || !island->is_free[half]) continue;
        const bool leads = !(island->shares[half] < island->shares[!half]) || !island->is_free[!half];
        const peak *found = leads ? &island->whole : &island->own[half];
        peak_note(&worst, sqrt(found->value / (2 * in->scales[i].energy)), found->time, found->index);
    }
    const char *stuck = stuck_obstacle(in), *obstacle = stuck ? stuck : inspection_singular_obstacle(in);
    if (!worst.seen && !obstacle) {
        drop_plot(in->findings[momentum_check(half)], f->plots[half]);
        return;
    }
    const char *body = in->rig->model->bodies.items[worst.index].name;
    const char *turning =
        in->rig->model->bodies.items[worst.index].flexible ? "rotation or vibration" : "angular velocity";
    const char *share = inspection_percent(in, worst.value, momentum_balance_limit(half));
    inspection_add(
        in,
        (figure){.check = momentum_check(half),
                 .part = "free directions",
                 .limit = momentum_balance_limit(half),
                 .value = worst.value,
                 .time = worst.time,
                 .element = body,
                 .statement = finding_text(in->list, "The bodies %s as the forces demand, to %s of the typical speed.",
                                           half == LINEAR ? "move" : "turn", share),
                 .objection = finding_text(in->list,
                                           "The %s of \"%s\" does not follow from the forces: by t = %.4g s it is "
                                           "off by %s of the typical speed, in a direction that no joint holds.",
                                           half == LINEAR ? "velocity" : turning, body, worst.time, share),
                 .cause = "move otherwise than their forces demand",
                 .remedy = stuck ? "write the law smoothly, as with tanh(v / 0.001) for sign(v)" : NULL,
                 .obstacle = obstacle});
}

static mb_status finish(void *self, inspection *in, diag *d)
{
    (void)d;
    free_state *f = self;
    advance_drift(f, in);
    bool idle = true;
    for (size_t i = 0; i < in->rig->island_count; i++)
        idle = idle && island_is_idle(&in->scales[i]);
    for (int half = 0; half < MOMENTUM_HALVES; half++) {
        in->absent[momentum_check(half)] = idle             ? "Nothing moved that has inertia, and no force acts."
                                           : half == LINEAR ? "The joints and drivers leave no mass free to translate."
                                                            : "The joints and drivers leave no inertia free to turn.";
        report(f, in, half);
    }
    return MB_OK;
}

static void release(void *self)
{
    free_state *f = self;
    mb_saddle_free(f->saddles[0]);
    mb_saddle_free(f->saddles[1]);
}

const gauge free_directions_gauge = {sizeof(free_state), start, NULL, add_point, close_interval, finish, release};
