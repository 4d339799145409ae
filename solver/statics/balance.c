#include "solver/statics/balance.h"

#include "results/scales.h"
#include "solver/coordinates.h"
#include "solver/culprit.h"
#include "solver/linear/vector.h"

#define NUDGE 1e-9 /* of a length; round-off in the positions is about 1e-7 of that */

typedef struct {
    double mass, length, weight;
    double force, least_force;
    double squares[2]; /* a^T M a of the translations, and of the rest */
} island;

struct mb_balance {
    mb_saddle *saddle;
    mb_system *system;
    const mb_layout *layout;
    size_t island_count, *island_of;
    island *islands;
    double *nudge, *nudged_q;
    double *forces, *other, *efforts, *body_squares;
};

static island *island_of(const mb_balance *b, size_t body)
{
    return &b->islands[b->island_of[body]];
}

/* The modal coordinate, which has unit mass, that deforms a flexible body by about L. */
static double modal_unit(const mb_balance *b, size_t body)
{
    return sqrt(b->layout->model->bodies.items[body].mass) * island_of(b, body)->length;
}

/* In a direction that no model singles out. */
static void choose_nudge(mb_balance *b)
{
    for (size_t body = 0; body < b->layout->body_count; body++) {
        const mb_body_range *range = &b->layout->bodies[body];
        const double reach = island_of(b, body)->length + mb_norm(b->layout->model->bodies.items[body].position);
        for (size_t i = 0; i < range->nv; i++) {
            const double unit = i < 3 ? reach : i < range->nv - range->modes ? 1 : modal_unit(b, body);
            b->nudge[range->v + i] = NUDGE * sin(1.0 + (double)(range->v + i)) * unit;
        }
    }
}

mb_balance *mb_balance_create(mb_saddle *saddle, arena *a)
{
    mb_system *system = mb_saddle_system(saddle);
    const mb_layout *layout = mb_system_layout(system);
    model_islands found;
    mb_balance *b = ARENA_NEW(a, mb_balance, 1);
    if (!b || !islands_find(a, layout->model, &found)) return NULL;
    *b = (mb_balance){saddle, system, layout, found.count, found.of_body, ARENA_NEW(a, island, found.count)};
    b->nudge = ARENA_NEW(a, double, layout->nv);
    b->nudged_q = ARENA_NEW(a, double, layout->nq);
    b->forces = ARENA_NEW(a, double, layout->nv);
    b->other = ARENA_NEW(a, double, layout->nv);
    b->efforts = ARENA_NEW(a, double, layout->scene->loads.count);
    b->body_squares = ARENA_NEW(a, double, layout->body_count);
    if (a->failed) return NULL;
    for (size_t i = 0; i < found.count; i++) {
        const island_scales *s = &found.of[i];
        b->islands[i] = (island){s->mass > 0 ? s->mass : 1, s->length > 0 ? s->length : 1, s->force};
    }
    choose_nudge(b);
    return b;
}

double mb_balance_length(const mb_balance *balance, size_t body)
{
    return island_of(balance, body)->length;
}

double mb_balance_reach(const mb_balance *balance, const double *delta)
{
    double reach = 0;
    for (size_t body = 0; body < balance->layout->body_count; body++) {
        const mb_body_range *range = &balance->layout->bodies[body];
        const double *part = delta + range->v, shift = vector_length(part, 3) / island_of(balance, body)->length;
        reach = fmax(reach, fmax(shift, mb_turn_of(balance->layout, delta, body)));
        if (range->modes > 0)
            reach =
                fmax(reach, vector_length(part + range->nv - range->modes, range->modes) / modal_unit(balance, body));
    }
    return reach;
}

void mb_balance_keep_scale(mb_balance *balance, double share)
{
    for (island *s = balance->islands; s < balance->islands + balance->island_count; s++)
        s->least_force = fmax(s->least_force, share * s->force);
}

/* Adds |force| + |moment| / L of a body's part of a generalised force to its island's F. */
static void add_force(mb_balance *b, size_t body, double factor, const double *part)
{
    island *s = island_of(b, body);
    const mb_body_range *range = &b->layout->bodies[body];
    double moment = vector_length(part + 3, range->nv - range->modes - 3);
    if (range->modes > 0) moment += modal_unit(b, body) * vector_length(part + range->nv - range->modes, range->modes);
    s->force += fabs(factor) * (vector_length(part, 3) + moment / s->length);
}

/* F is the weight, plus the loads, plus what a nudge changes. The last keeps the round-off of a relaxed spring from
 * counting as a load that nothing balances. `forces` holds f without multipliers. */
static void measure_loads(mb_balance *b, const mb_motion *motion)
{
    for (size_t i = 0; i < b->island_count; i++)
        b->islands[i].force = b->islands[i].weight;
    mb_system_move(b->system, motion->q, b->nudge, b->nudged_q);
    mb_system_set(b->system, motion->t, b->nudged_q, motion->v);
    mb_system_forces(b->system, NULL, b->other, NULL);
    vector_add(b->other, -1, b->forces, b->layout->nv);
    for (size_t body = 0; body < b->layout->body_count && isfinite(vector_largest(b->other, b->layout->nv)); body++)
        add_force(b, body, 1, b->other + b->layout->bodies[body].v);
    mb_system_set(b->system, motion->t, motion->q, motion->v);
    mb_system_efforts(b->system, b->efforts);
    const mb_row *directions = mb_system_load_directions(b->system);
    for (size_t i = 0; i < b->layout->scene->loads.count; i++) {
        const double *values = directions[i].values;
        for (size_t k = 0; k < directions[i].body_count; k++) {
            add_force(b, (size_t)directions[i].bodies[k], b->efforts[i], values);
            values += b->layout->bodies[directions[i].bodies[k]].nv;
        }
    }
}

/* The gyroscopic torques of a rotor have a round-off too. */
static void add_gyroscopic_noise(mb_balance *b, const double *v)
{
    vector_zero(b->other, b->layout->nv);
    mb_system_add_inertia(b->system, 1, v, b->other);
    for (size_t body = 0; body < b->layout->body_count; body++) {
        const mb_body_range *range = &b->layout->bodies[body];
        const double spin_energy = vector_inner(v + range->v + 3, b->other + range->v + 3, range->nv - 3);
        island_of(b, body)->force += NUDGE * fabs(spin_energy) / island_of(b, body)->length;
    }
}

/* A coordinate without inertia has no acceleration. The force that is left on it counts as if on the island's mass. */
static void sum_squares(mb_balance *b, const mb_motion *motion)
{
    const bool *without_inertia = mb_saddle_without_inertia(b->saddle);
    mb_system_forces(b->system, motion->lambda, b->forces, NULL);
    vector_zero(b->other, b->layout->nv);
    mb_system_add_inertia(b->system, 1, motion->a, b->other);
    for (size_t i = 0; i < b->island_count; i++)
        b->islands[i].squares[0] = b->islands[i].squares[1] = 0;
    for (size_t body = 0; body < b->layout->body_count; body++) {
        const mb_body_range *range = &b->layout->bodies[body];
        island *s = island_of(b, body);
        double squares[2] = {0};
        for (size_t k = 0, i = range->v; k < range->nv; k++, i++) {
            const double left = without_inertia[i] ? (b->forces[i] + b->other[i]) / (k < 3 ? 1 : s->length) : 0;
            squares[k >= 3] += motion->a[i] * b->other[i] + left * left / s->mass;
        }
        s->squares[0] += fabs(squares[0]);
        s->squares[1] += fabs(squares[1]);
        b->body_squares[body] = fabs(squares[0] + squares[1]);
    }
}

static double share_of(const island *s, double square)
{
    return square == 0 ? 0 : sqrt(s->mass * square) / s->force;
}

static mb_imbalance weigh(mb_balance *b, const mb_motion *motion)
{
    measure_loads(b, motion);
    add_gyroscopic_noise(b, motion->v);
    sum_squares(b, motion);
    mb_imbalance found = {0};
    for (island *s = b->islands; s < b->islands + b->island_count; s++) {
        s->force = fmax(s->force, s->least_force);
        found.share = number_worst(found.share, share_of(s, s->squares[0] + s->squares[1]));
        found.forces = number_worst(found.forces, share_of(s, s->squares[0]));
        found.moments = number_worst(found.moments, share_of(s, s->squares[1]));
        found.merit = hypot(found.merit, sqrt(s->squares[0] + s->squares[1]));
        found.force = fmax(found.force, s->force);
        found.rate = fmax(found.rate, sqrt(s->force / (s->mass * s->length)));
    }
    for (size_t body = 0; body < b->layout->body_count; body++)
        b->body_squares[body] = share_of(island_of(b, body), b->body_squares[body]);
    found.body = vector_largest_at(b->body_squares, b->layout->body_count);
    return found;
}

/* K0 (a, lambda) = (Q, 0) */
mb_status mb_balance_at_rest(mb_balance *balance, mb_motion *motion, mb_imbalance *out, diag *d)
{
    const mb_layout *layout = balance->layout;
    vector_zero(motion->v, layout->nv);
    mb_system_set(balance->system, motion->t, motion->q, motion->v);
    mb_system_forces(balance->system, NULL, balance->forces, NULL);
    if (!isfinite(vector_largest(balance->forces, layout->nv))) {
        mb_accelerations(balance->saddle, motion, d); /* which names the culprit */
        return MB_FAILED;
    }
    const mb_status status = mb_saddle_factor(balance->saddle, d);
    if (status != MB_OK) return status;
    vector_zero(motion->a, layout->nv + layout->row_count);
    vector_add(motion->a, -1, balance->forces, layout->nv);
    mb_saddle_solve(balance->saddle, motion->a);
    *out = weigh(balance, motion);
    return MB_OK;
}

mb_status mb_balance_in_motion(mb_balance *balance, mb_motion *motion, mb_imbalance *out, diag *d)
{
    const mb_status status = mb_accelerations(balance->saddle, motion, d);
    if (status != MB_OK) return status;
    mb_system_forces(balance->system, NULL, balance->forces, NULL);
    *out = weigh(balance, motion);
    return MB_OK;
}
