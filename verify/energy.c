/* verify/energy.c: the energy balance. A law is any expression, so no potential is assumed. Over an interval
 *     dr = dT - m g . dR - (work of the loads) - (work of the drivers)
 * is the energy that the numerics made. It is kept for each island, where joints do no work, and for the translation
 * and the rotation of each body, where they do: a large machine would otherwise hide the error of a small part.
 *
 * The modes of a flexible body count with its rotation, and their elastic and damping forces as loads.
 *
 * With the scale E and the work Theta that passed through,
 *     rho = E / (E + Theta),    G <- rho max(0, G + dr),    Z <- rho max(0, Z - dr),
 * so a loss cannot pay for a later gain, and an error is forgotten as fast as the energy is exchanged. */
#include "verify/energy.h"

#include <string.h>

#include "verify/ledger.h"

#define IDLE_PUSH 1e-4  /* of its length: forces that could move a still island no further in the run are round-off */
#define POLE_CHANGE 0.2 /* of the multipliers, from one frame to the next */

/* Of one account and one interval. */
typedef struct {
    double residual, throughput, error, kinetic;
} entry;

typedef struct {
    double t;
    entry of[];
} page;

/* What sets a scale. */
typedef struct {
    double kinetic;              /* the largest */
    double passive, lowest, top; /* the work so far, and its range */
} extent;

typedef struct {
    extent seen;
    double residual, explained; /* the sum of dr, and the largest T - r */
    double passive;             /* the work in the interval in hand */
    double scale;
    double gain, loss, error; /* G, Z, and the error of their quadrature */
    double largest_error;
} account;

/* The largest force, or moment, among an island's multipliers at the ends of an interval, and the largest change. */
typedef struct {
    double size, change;
} multiplier_trend;

/* The work of a load on one of its bodies. */
typedef struct {
    halves of[WORK_PARTS];
} load_work;

typedef struct {
    ledger book;
    account *accounts;
    extent *bodies;
    load_work *of_loads;           /* in the interval in hand, per term of a load */
    halves *of_rows;               /* likewise per term; only those of rows are used */
    double *drives;                /* likewise per row */
    double *load_sum;              /* per island, in the frame in hand */
    double *damped;                /* per body, in the interval in hand */
    multiplier_trend *multipliers; /* per island 2, likewise, */
    bool has_trends;               /* once its first point has come */
    split_work *works, *modal_works;
    energy_result result;
} energy_state;

static mb_status start(void *self, inspection *in, diag *d)
{
    energy_state *e = self;
    const model_rig *rig = in->rig;
    e->accounts = ARENA_NEW(&in->arena, account, account_count(rig));
    e->bodies = ARENA_NEW(&in->arena, extent, rig->body_count);
    e->of_loads = ARENA_NEW(&in->arena, load_work, rig_first_row_term(rig));
    e->of_rows = ARENA_NEW(&in->arena, halves, rig->term_count);
    e->drives = ARENA_NEW(&in->arena, double, rig->row_count);
    e->load_sum = ARENA_NEW(&in->arena, double, rig->island_count);
    e->result.works = e->works = ARENA_NEW(&in->arena, split_work, rig->action_count);
    e->result.modal_works = e->modal_works = ARENA_NEW(&in->arena, split_work, rig->body_count);
    e->multipliers = ARENA_NEW(&in->arena, multiplier_trend, 2 * rig->island_count);
    e->damped = ARENA_NEW(&in->arena, double, rig->body_count);
    return ledger_open(&e->book, sizeof(page) + account_count(rig) * sizeof(entry), &in->arena, d);
}

static void note_forces(void *self, inspection *in, const station *here)
{
    energy_state *e = self;
    const model_rig *rig = in->rig;
    for (size_t i = 0; i < rig->island_count; i++)
        e->load_sum[i] = in->scales[i].size.mass * mb_norm(rig->model->gravity);
    for (size_t i = 0; i < rig->load_count; i++) {
        const action *load = &rig->actions[i];
        double size = 0;
        for (size_t term = load->first; term < load->end; term++) {
            const mb_wrench *unit = &here->at.unit[term];
            size = fmax(size, mb_norm(unit->force) + mb_norm(unit->moment) / in->scales[load->island].size.length);
        }
        e->load_sum[load->island] += size * fabs(here->at.effort[i]);
    }
    for (size_t i = 0; i < rig->island_count; i++)
        if (isfinite(e->load_sum[i])) in->scales[i].size.force = fmax(in->scales[i].size.force, e->load_sum[i]);
}

/* Forces and moments are kept apart, since which of them is larger depends on the unit of length. */
static multiplier_trend *trend_of(const energy_state *e, const model_rig *rig, size_t row_action)
{
    const size_t row = row_action - rig->load_count;
    const bool angular = row < rig->scene->rows.count && rig->scene->rows.items[row].angular;
    return &e->multipliers[2 * rig->actions[row_action].island + angular];
}

/* Where a mechanism passes a singular position, its multipliers have a pole and their powers do not. A line between the
 * multipliers of two frames is then far off, and the line between their powers takes its place. */
static void find_poles(energy_state *e, const inspection *in, const interval *span)
{
    const model_rig *rig = in->rig;
    const sample *from = &span->from->at, *to = &span->to->at;
    memset(e->multipliers, 0, 2 * rig->island_count * sizeof *e->multipliers);
    if (span->length == 0 || evidence_needs_multipliers(&in->seen)) return;
    for (size_t i = rig->load_count; i < rig->action_count; i++) {
        multiplier_trend *trend = trend_of(e, rig, i);
        trend->size = number_worst(trend->size, number_worst(fabs(from->effort[i]), fabs(to->effort[i])));
        trend->change = number_worst(trend->change, fabs(to->effort[i] - from->effort[i]));
    }
}

static void add_row_work(energy_state *e, const model_rig *rig, const interval *span, const sample *at, double dt)
{
    const sample *from = &span->from->at, *to = &span->to->at;
    const halves *speeds = at->speed;
    halves *works = e->of_rows;
    for (size_t i = rig->load_count; i < rig->action_count; i++) {
        const action row = rig->actions[i];
        const multiplier_trend *trend = trend_of(e, rig, i);
        const double impulse = dt * at->effort[i];
        if (trend->change > POLE_CHANGE * trend->size) {
            for (size_t term = row.first; term < row.end; term++)
                works[term] += dt / 2 * (from->effort[i] * from->speed[term] + to->effort[i] * to->speed[term]);
        } else {
            for (size_t term = row.first; term < row.end; term++)
                works[term] += impulse * speeds[term];
        }
        if (row.timed) e->drives[i - rig->load_count] += dt * at->drive[i - rig->load_count];
    }
}

static void add_point(void *self, inspection *in, const interval *span, const sample *at, double share)
{
    energy_state *e = self;
    const model_rig *rig = in->rig;
    const double dt = share * span->length;
    for (size_t i = 0; i < rig->load_count; i++) {
        const double parts[WORK_PARTS] = {at->passive[i], at->effort[i] - at->still[i], at->still[i] - at->passive[i]};
        for (size_t term = rig->actions[i].first; term < rig->actions[i].end; term++) {
            const halves way = dt * at->speed[term];
            halves *work = e->of_loads[term].of;
            UNROLLED
            for (int part = 0; part < WORK_PARTS; part++)
                work[part] += parts[part] * way;
        }
    }
    if (!e->has_trends) find_poles(e, in, span);
    e->has_trends = true;
    add_row_work(e, rig, span, at, dt);
    for (size_t b = 0; rig->layout->has_modes && b < rig->body_count; b++)
        if (at->bodies[b].modes) e->damped[b] += dt * sample_balance(rig, at, b).loss_rate;
}

static inline void book_work(energy_state *e, size_t index, split_work work)
{
    entry *to = &((page *)e->book.record)->of[index];
    to->residual -= work.of[WORK_PASSIVE] + work.of[WORK_OF_RATES] + work.of[WORK_OF_TIME];
    to->throughput += fabs(work.of[WORK_OF_RATES]) + fabs(work.of[WORK_OF_TIME]);
    e->accounts[index].passive += work.of[WORK_PASSIVE];
}

static void book_loads(energy_state *e, const model_rig *rig)
{
    for (size_t i = 0; i < rig->load_count; i++) {
        const action *load = &rig->actions[i];
        split_work whole = {0};
        for (size_t term = load->first; term < load->end; term++) {
            const halves *work = e->of_loads[term].of;
            for (size_t half = 0; half < 2; half++)
                book_work(
                    e, body_account(rig, rig->body_of[term]) + half,
                    (split_work){{work[WORK_PASSIVE][half], work[WORK_OF_RATES][half], work[WORK_OF_TIME][half]}});
            for (int part = 0; part < WORK_PARTS; part++)
                whole.of[part] += work[part][0] + work[part][1];
            e->of_loads[term] = (load_work){0};
        }
        book_work(e, load->island, whole);
        for (int part = 0; part < WORK_PARTS; part++)
            e->works[i].of[part] += whole.of[part];
    }
}

/* A joint passes work from body to body, and only a driver adds any to the island. */
static void book_rows(energy_state *e, const model_rig *rig)
{
    entry *entries = ((page *)e->book.record)->of + body_account(rig, 0);
    for (size_t term = rig_first_row_term(rig); term < rig->term_count; term++) {
        const halves work = e->of_rows[term];
        entry *body = entries + 2 * rig->body_of[term];
        for (size_t half = 0; half < 2; half++) {
            body[half].residual -= work[half];
            body[half].throughput += fabs(work[half]);
        }
        e->of_rows[term] = (halves){0};
    }
    for (size_t i = 0; i < rig->row_count; i++) {
        if (e->drives[i] == 0) continue;
        book_work(e, rig->actions[rig->load_count + i].island, (split_work){.of[WORK_OF_TIME] = e->drives[i]});
        e->works[rig->load_count + i].of[WORK_OF_TIME] += e->drives[i];
        e->drives[i] = 0;
    }
    e->has_trends = false;
}

static void extend(extent *seen, double kinetic, double passive_work)
{
    seen->kinetic = fmax(seen->kinetic, kinetic);
    seen->passive += passive_work;
    seen->lowest = fmin(seen->lowest, seen->passive);
    seen->top = fmax(seen->top, seen->passive);
}

/* Changes are formed as (a - b) . (a + b) / 2, which keeps their digits. */
static double kinetic_change(mb_vec3 inertia, mb_vec3 before, mb_vec3 after)
{
    return mb_inner(mb_times(inertia, mb_sub(after, before)), mb_add(after, before)) / 2;
}

/* Of a translation or a rotation over an interval. Across an impact the change that the model forecasts, the work of
 * drivers less the loss, is the jump and counts as explained. */
typedef struct {
    double after, change, jump;
} kinetic_step;

static kinetic_step step_of(const model_rig *rig, const interval *span, size_t b, size_t half)
{
    const mb_body *body = &rig->model->bodies.items[b];
    const sample *from = &span->from->at, *to = &span->to->at;
    const sample forecast = sample_of(rig, from->q, span->impact ? span->impact->v : from->v);
    if (half && body->flexible) {
        const double expected = sample_balance(rig, &forecast, b).internal, after = sample_balance(rig, to, b).internal;
        return (kinetic_step){after, after - expected, expected - sample_balance(rig, from, b).internal};
    }
    const size_t at = from->bodies[b].v + 3 * half;
    const mb_vec3 inertia = half ? body->inertia : (mb_vec3){body->mass, body->mass, body->mass};
    const mb_vec3 before = mb_vec3_load(from->v + at), expected = mb_vec3_load(forecast.v + at),
                  after = mb_vec3_load(to->v + at);
    return (kinetic_step){mb_inner(mb_times(inertia, after), after) / 2, kinetic_change(inertia, expected, after),
                          kinetic_change(inertia, before, expected)};
}

/* The strain energy has a formula, so its work needs no quadrature. */
static void book_deformation(energy_state *e, const model_rig *rig, const interval *span, size_t b)
{
    const double strained =
        sample_balance(rig, &span->to->at, b).strain - sample_balance(rig, &span->from->at, b).strain;
    const split_work work = {.of = {[WORK_PASSIVE] = -strained, [WORK_OF_RATES] = -e->damped[b]}};
    book_work(e, body_account(rig, b) + 1, work);
    book_work(e, rig->island_of[b], work);
    for (int part = 0; part < WORK_PARTS; part++)
        e->modal_works[b].of[part] += work.of[part];
    e->damped[b] = 0;
}

static void book_bodies(energy_state *e, const model_rig *rig, const interval *span)
{
    entry *entries = ((page *)e->book.record)->of;
    const sample *from = &span->from->at, *to = &span->to->at;
    for (size_t b = 0; b < rig->body_count; b++) {
        const mb_body *body = &rig->model->bodies.items[b];
        const size_t island = rig->island_of[b], first = body_account(rig, b);
        for (size_t half = 0; half < 2; half++) {
            const kinetic_step step = step_of(rig, span, b, half);
            entries[first + half].kinetic = step.after;
            entries[first + half].residual += step.change;
            entries[island].kinetic += step.after;
            entries[island].residual += step.change;
            e->result.kinetic_change += step.jump + step.change;
            e->result.impact_work += step.jump;
        }
        if (body->flexible) book_deformation(e, rig, span, b);
        const mb_vec3 moved = mb_sub(sample_position(to, b), sample_position(from, b));
        const split_work gravity = {.of[WORK_PASSIVE] = body->mass * mb_inner(rig->model->gravity, moved)};
        book_work(e, first, gravity);
        book_work(e, island, gravity);
        e->result.gravity_work += gravity.of[WORK_PASSIVE];
    }
}

/* The first frame counts towards the scales too. */
static void note_first_frame(energy_state *e, const model_rig *rig, const station *first)
{
    for (size_t b = 0; b < rig->body_count; b++) {
        const double moving = mb_inner(first->momenta[b].force, sample_velocity(&first->at, b)) / 2;
        const double turning = sample_balance(rig, &first->at, b).internal;
        e->accounts[body_account(rig, b)].seen.kinetic = moving;
        e->accounts[body_account(rig, b) + 1].seen.kinetic = turning;
        e->bodies[b].kinetic = moving + turning;
        e->accounts[rig->island_of[b]].explained += moving + turning;
    }
}

static void close_interval(void *self, inspection *in, const interval *span)
{
    energy_state *e = self;
    const model_rig *rig = in->rig;
    page *record = e->book.record;
    if (e->book.written == 0) note_first_frame(e, rig, span->from);
    memset(record, 0, e->book.size);
    record->t = span->to->at.t;
    book_bodies(e, rig, span);
    book_loads(e, rig);
    book_rows(e, rig);
    for (size_t b = 0; b < rig->body_count; b++) {
        const size_t first = body_account(rig, b);
        extend(&e->bodies[b], record->of[first].kinetic + record->of[first + 1].kinetic,
               e->accounts[first].passive + e->accounts[first + 1].passive);
    }
    for (size_t i = 0; i < account_count(rig); i++) {
        account *a = &e->accounts[i];
        entry *booked = &record->of[i];
        booked->error = span->work_error[i];
        if (span->singular && evidence_needs_multipliers(&in->seen)) booked->residual = booked->error = 0;
        extend(&a->seen, booked->kinetic, a->passive);
        a->passive = 0;
        a->residual += booked->residual;
        a->explained = fmax(a->explained, booked->kinetic - a->residual);
        if (i < rig->island_count) in->throughput[i] = booked->throughput;
    }
    ledger_write(&e->book);
}

static double passive_floor(const extent *seen)
{
    return 1e-2 * (seen->top - seen->lowest);
}

/* No single element's work is in a scale: a small vibration on a spring that sags far would vanish beside it. */
static void settle_scales(energy_state *e, inspection *in)
{
    const model_rig *rig = in->rig;
    for (size_t i = 0; i < rig->island_count; i++) {
        balance_scales *s = &in->scales[i];
        const double span = track_end_time(in->seen.frames);
        if (s->still && s->size.force * span * span <= IDLE_PUSH * s->size.mass * s->size.length) {
            s->size.force = 0; /* a slack spring is not quite slack after rounding */
            e->accounts[i].seen = (extent){0};
        }
        s->least = fmax(island_rest_energy(&s->size), passive_floor(&e->accounts[i].seen));
        s->energy = e->accounts[i].scale = fmax(s->least, fmin(s->size.kinetic, e->accounts[i].explained));
        if (s->energy == 0) s->energy = e->accounts[i].scale = s->size.kinetic; /* all of it came from nowhere */
    }
    for (size_t b = 0; b < rig->body_count; b++) {
        const balance_scales *s = &in->scales[rig->island_of[b]];
        const double whole = fmax(e->bodies[b].kinetic, passive_floor(&e->bodies[b]));
        const double least = fmax(1e-2 * whole, fmax(1e-6 * s->energy, island_rest_energy(&s->size)));
        for (account *a = &e->accounts[body_account(rig, b)]; a < &e->accounts[body_account(rig, b + 1)]; a++)
            a->scale = fmax(least, fmax(a->seen.kinetic, passive_floor(&a->seen)));
    }
}

static const balance_scales *island_of_account(const inspection *in, size_t index)
{
    const size_t islands = in->rig->island_count;
    return &in->scales[index < islands ? index : in->rig->island_of[(index - islands) / 2]];
}

static double note_error(energy_error *worst, const account *a, double amount, const page *record, size_t index)
{
    if (peak_note(&worst->at, amount / a->scale, record->t, index)) {
        worst->amount = amount;
        worst->kinetic = record->of[index].kinetic;
    }
    return amount / a->scale;
}

static void replay(energy_state *e, inspection *in)
{
    const char *const label = "share of the energy scale";
    finding_plot *gain_plot = inspection_plot(in, CHECK_ENERGY, "Energy gained without work", label, LIMIT_ENERGY_GAIN);
    finding_plot *loss_plot = inspection_plot(in, CHECK_ENERGY, "Energy lost without work", label, LIMIT_ENERGY_LOSS);
    finding_plot *body_plot = inspection_plot(in, CHECK_ENERGY, "Energy error of a body", label, LIMIT_ENERGY_BODY);
    finding_series *gains = finding_add_series(in->list, gain_plot, "gain");
    finding_series *losses = finding_add_series(in->list, loss_plot, "loss");
    finding_series *bodies = finding_add_series(in->list, body_plot, "the worst translation or rotation");
    energy_result *result = &e->result;
    const page *record = e->book.record;
    while (ledger_read(&e->book)) {
        double gain = 0, loss = 0, body = 0;
        for (size_t i = 0; i < account_count(in->rig); i++) {
            const balance_scales *s = island_of_account(in, i);
            if (s->size.kinetic <= island_rest_energy(&s->size)) continue;
            account *a = &e->accounts[i];
            const entry *booked = &record->of[i];
            const double kept = a->scale / (a->scale + booked->throughput);
            a->gain = kept * number_worst(0, a->gain + booked->residual);
            a->loss = kept * number_worst(0, a->loss - booked->residual);
            a->error = kept * (a->error + booked->error);
            a->largest_error = number_worst(a->largest_error, a->error);
            if (i < in->rig->island_count) {
                gain = number_worst(gain, note_error(&result->gain, a, a->gain, record, i));
                loss = number_worst(loss, note_error(&result->loss, a, a->loss, record, i));
                peak_note(&result->jump, fabs(booked->residual) / a->scale, record->t, i);
            } else {
                body = number_worst(body, note_error(&result->body_gain, a, a->gain, record, i));
                body = number_worst(body, note_error(&result->body_loss, a, a->loss, record, i));
            }
        }
        finding_series_add(gains, record->t, gain);
        finding_series_add(losses, record->t, loss);
        finding_series_add(bodies, record->t, body);
    }
}

/* The worst account's figure may be too high by its own error, and another's too low by its own. The larger of those
 * errors covers both. A file's positions are rounded, which matters far from the origin. */
static double uncertainty_of(const energy_state *e, const inspection *in, size_t first, size_t end)
{
    double worst = 0;
    for (size_t i = first; i < end; i++) {
        const balance_scales *s = island_of_account(in, i);
        if (s->size.kinetic <= island_rest_energy(&s->size)) continue;
        const double rounding = in->seen.digits > 0 ? pow(10, 1 - in->seen.digits) * s->size.force * s->reach : 0;
        worst = number_worst(worst, e->accounts[i].largest_error / e->accounts[i].scale + rounding / s->energy);
    }
    return worst;
}

static mb_status finish(void *self, inspection *in, diag *d)
{
    energy_state *e = self;
    const size_t islands = in->rig->island_count;
    settle_scales(e, in);
    replay(e, in);
    for (size_t i = 0; i < islands; i++)
        e->result.residual += e->accounts[i].residual;
    e->result.gain.uncertainty = e->result.loss.uncertainty = uncertainty_of(e, in, 0, islands);
    e->result.body_gain.uncertainty = e->result.body_loss.uncertainty =
        uncertainty_of(e, in, islands, account_count(in->rig));
    energy_report(in, &e->result);
    return ledger_status(&e->book, d);
}

static void release(void *self)
{
    ledger_close(&((energy_state *)self)->book);
}

const gauge energy_gauge = {sizeof(energy_state), start, note_forces, add_point, close_interval, finish, release};
