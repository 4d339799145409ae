/* verify/stated.c: the balances use only a file's positions and velocities, but its readers use every column. So each
 * further number, be it an energy, a force or an acceleration, is held against what the model makes of the states.
 *
 * A number may lie anywhere between the model's values in its row and the two beside it: a method may lag by a part of
 * a step, and a law may jump at the very time of a row. What the states alone determine must hold in every row. What
 * needs the equations of motion ripples in an index-3 method, and must hold on average. A static sweep has no lag, so
 * there each row stands alone.
 *
 * The units of a column are unknown. Small disturbances of the model's arguments show what it depends on, and how much
 * of it is noise. */
#include "base/text.h"
#include "model/elements/joint.h"
#include "solver/linear/vector.h"
#include "solver/readout.h"
#include "verify/gauge.h"

#define OF_STATES 1e-2   /* the tolerance, of the column's largest value */
#define OF_DYNAMICS 3e-2 /* of its mean */
#define STATE_NOISE 1e-6 /* of the island's length and speed */
#define FORCE_NOISE 3e-3 /* of its forces and accelerations */
#define ROUNDING 1e-11   /* of the largest number of all, in a column that should be 0 */

enum { FIRST_DISTURBED = 8, DISTURBED_EVERY = 16 }; /* of the rows */
/* Unknown are running totals, and how redundant rows share a load. */
typedef enum { BY_STATE, BY_ACCELERATION, BY_MULTIPLIER, BY_UNKNOWN, DISTURBANCES, UNDISTURBED } disturbance;

typedef struct {
    frame_part part;
    size_t in_file, in_model;
    double own[3], given[2]; /* the newest first */
    double noise[DISTURBANCES];
    double largest, sum, excess_sum;
    peak excess;
    double given_there, own_there;
} column;

typedef struct {
    mb_readout *readout;
    ARENA_LIST(column) columns;
    unsigned parts;
    frame row;
    mb_motion motion;
    size_t rows_read, rows_judged;
    size_t in_a_row; /* of usable ones, up to the newest */
    double t;        /* of the newest */
    double *valid;   /* the multipliers of the row in hand */
    bool *may_split; /* per island: it has redundant rows, and the file does not say how they share their load */
    double *losses;  /* per element, in its impacts */
    bool misses_impacts, is_sweep;
    mb_status status;
} stated_state;

static void add_columns(stated_state *s, arena *a, frame_part part, size_t in_file, size_t in_model, size_t count)
{
    for (size_t k = 0; k < count; k++) {
        column *slot = ARENA_PUSH(a, s->columns);
        if (slot) *slot = (column){part, in_file + k, in_model + k};
    }
    s->parts |= FRAME_HAS(part);
}

static void match_accelerations(stated_state *s, arena *a, const frame_layout *file, const frame_layout *model)
{
    lookup bodies = {0};
    for (size_t b = 0; b < model->body_count; b++)
        lookup_add_name(&bodies, a, model->bodies[b].name, b);
    for (size_t b = 0; file->width[FRAME_ACCELERATION] && b < file->body_count; b++) {
        const size_t own = lookup_find_name(&bodies, file->bodies[b].name);
        if (own != LOOKUP_NONE)
            add_columns(s, a, FRAME_ACCELERATION, file->bodies[b].v, model->bodies[own].v,
                        RIG_NV + model->bodies[own].modes);
    }
}

/* An .crf holds no moment for a joint at a node. */
static bool is_in_files(const model_rig *rig, frame_part part, size_t item)
{
    if (part != FRAME_REACTION) return true;
    const mb_scene_row *row = &rig->scene->rows.items[item];
    return !row->angular || !mb_joint_is_at_node(&rig->model->elements.items[row->element]);
}

static void match_part(stated_state *s, arena *a, const frame_layout *file, const model_rig *rig, frame_part part)
{
    const frame_layout *model = &rig->frames;
    lookup names = {0};
    for (size_t i = 0; i < frame_item_count(model, part); i++)
        lookup_add_name(&names, a, model->names[part][i], i);
    const size_t width = part == FRAME_LOAD || part == FRAME_REACTION ? FRAME_WRENCH_PAIR : 1;
    for (size_t i = 0; file->names[part] && i < frame_item_count(file, part); i++) {
        const size_t own = lookup_find_name(&names, file->names[part][i]);
        if (own != LOOKUP_NONE && is_in_files(rig, part, own)) add_columns(s, a, part, width * i, width * own, width);
    }
}

static mb_status start(void *self, inspection *in, diag *d)
{
    stated_state *s = self;
    arena *a = &in->arena;
    if (!in->seen.stated || !in->seen.given_velocities) return MB_OK;
    const frame_layout *file = track_layout(in->seen.stated), *model = &in->rig->frames;
    s->is_sweep = mb_settings_are_static(&in->rig->model->settings);
    if (file->width[FRAME_CHANNEL]) { /* the other parts of a CSV are copies of its columns */
        match_part(s, a, file, in->rig, FRAME_CHANNEL);
    } else {
        if (!s->is_sweep) match_accelerations(s, a, file, model); /* FreeDyn's mean nothing in a sweep */
        for (frame_part part = FRAME_MULTIPLIER; part <= FRAME_REACTION; part++)
            match_part(s, a, file, in->rig, part);
    }
    if (s->columns.count == 0) return MB_OK;
    s->valid = ARENA_NEW(a, double, in->rig->row_count);
    s->may_split = ARENA_NEW(a, bool, in->rig->island_count);
    s->losses = ARENA_NEW(a, double, in->rig->model->elements.count);
    for (size_t i = 0; s->may_split && i < in->rig->row_count; i++)
        if (in->rig->start_rows_off[i] && !track_layout(in->seen.frames)->width[FRAME_MULTIPLIER])
            s->may_split[in->rig->actions[in->rig->load_count + i].island] = true;
    s->readout = mb_readout_create(in->rig->system, a);
    return s->readout && frame_allocate(a, file, &s->row) && mb_motion_allocate(a, in->rig->layout, &s->motion)
               ? MB_OK
               : diag_no_memory(d);
}

static double typical_force(const inspection *in, size_t island)
{
    const balance_scales *s = &in->scales[island];
    const double span = track_end_time(in->seen.frames);
    return s->size.force + s->energy / s->size.length + s->size.mass * s->size.length / (span * span);
}

/* Between -1 and 1, in no pattern that a mechanism could share. */
static double scatter(const stated_state *s, size_t index)
{
    return sin(1 + 2.4 * (double)index * (double)(s->rows_read + 1) + (double)s->rows_read);
}

static void disturb_body(stated_state *s, const inspection *in, size_t body, disturbance by)
{
    const size_t island = in->rig->island_of[body];
    const balance_scales *scales = &in->scales[island];
    const double length = scales->size.length, rounding = in->seen.digits > 0 ? pow(10, 1 - in->seen.digits) : 0;
    const double share = fmax(STATE_NOISE, rounding * (1 + scales->reach / length));
    const double speed = fmax(island_speed(scales), length / track_end_time(in->seen.frames));
    const double acceleration =
        scales->size.mass > 0 ? typical_force(in, island) / scales->size.mass : speed * speed / length;
    const mb_body_range *range = &in->rig->layout->bodies[body];
    double *q = s->motion.q + range->q;
    for (size_t k = RIG_NV; k < range->nv; k++) { /* a mode is known to a share of itself */
        const double unit = scatter(s, range->v + k), root = sqrt(in->rig->model->bodies.items[body].mass);
        if (by == BY_ACCELERATION) s->motion.a[range->v + k] += FORCE_NOISE * acceleration * root * unit;
        if (by != BY_STATE) continue;
        s->motion.v[range->v + k] += share * speed * root * unit;
        q[k + 1] *= 1 + share * unit;
    }
    for (size_t k = 0; k < RIG_NV; k++) {
        const size_t i = range->v + k;
        const double unit = scatter(s, i) / (k < 3 ? 1 : length);
        if (by == BY_ACCELERATION) s->motion.a[i] += FORCE_NOISE * acceleration * unit;
        if (by != BY_STATE) continue;
        s->motion.v[i] += share * speed * unit;
        q[k < 3 ? k : k + 1] += share * length * unit;
    }
    if (by != BY_STATE) return;
    q[3] += share * scatter(s, body + 1);
    mb_quat_store(q + 3, mb_quat_unit(mb_quat_load(q + 3)));
}

static const frame *read_model(stated_state *s, inspection *in, const station *here, disturbance by)
{
    model_rig *rig = in->rig;
    s->motion.t = here->at.t;
    vector_copy(s->motion.q, here->at.q, rig->layout->nq);
    vector_copy(s->motion.v, here->at.v, rig->layout->nv);
    vector_copy(s->motion.a, here->accelerations, rig->layout->nv);
    vector_copy(s->motion.lambda, s->valid, rig->row_count);
    rig_set(rig, &here->at);
    for (size_t b = 0; by <= BY_ACCELERATION && b < rig->body_count; b++)
        disturb_body(s, in, b, by);
    for (size_t i = 0; i < rig->row_count; i++) {
        const size_t island = rig->actions[rig->load_count + i].island;
        if (by != (s->may_split[island] ? BY_UNKNOWN : BY_MULTIPLIER)) continue;
        const double lever = rig->scene->rows.items[i].angular ? in->scales[island].size.length : 1;
        s->motion.lambda[i] += FORCE_NOISE * typical_force(in, island) * lever * scatter(s, i);
    }
    for (size_t i = 0; by == BY_UNKNOWN && i < rig->memory_count; i++)
        if (rig->scene->memories.items[i].kind != MB_MEMORY_ANGLE) rig->layout->memory[i] += 2 + scatter(s, i);
    return mb_readout_frame(s->readout, &s->motion, s->parts);
}

static void measure_noise(stated_state *s, inspection *in, const station *here)
{
    for (disturbance by = 0; by < DISTURBANCES; by++) {
        const frame *disturbed = read_model(s, in, here, by);
        for (column *c = s->columns.items; c < s->columns.items + s->columns.count; c++)
            c->noise[by] = fmax(c->noise[by], fabs(disturbed->part[c->part][c->in_model] - c->own[0]));
    }
}

/* Of the row `back` places before the newest, against the last `count` values of the model. */
static void judge_row(stated_state *s, size_t back, size_t count)
{
    for (column *c = s->columns.items; c < s->columns.items + s->columns.count; c++) {
        double low = c->own[0], high = c->own[0];
        for (size_t k = 1; k < count; k++) {
            low = fmin(low, c->own[k]);
            high = fmax(high, c->own[k]);
        }
        if (isnan(low)) c->noise[BY_UNKNOWN] = INFINITY; /* the model gives no number to hold it against */
        const double given = c->given[back], excess = fmax(0, fmax(low - given, given - high));
        c->largest = fmax(c->largest, fabs(c->own[back]));
        c->sum += fabs(c->own[back]);
        c->excess_sum += excess;
        if (!peak_note(&c->excess, excess, s->t, 0)) continue;
        c->given_there = given;
        c->own_there = c->own[back];
    }
    s->rows_judged++;
}

static void end_stretch(stated_state *s)
{
    if (s->in_a_row > 1) judge_row(s, 0, 2);
    s->in_a_row = 0;
}

/* The model's multipliers are 0 in redundant rows. Any other split is as good, so the file's is taken over: with
 * d = reported - own and K0 (z, mu) = (B^T d, 0), the set reported - mu exerts what the model's own does. The walk has
 * left K0 factorised. */
static void choose_multipliers(stated_state *s, model_rig *rig, const station *here)
{
    vector_copy(s->valid, here->at.lambda, rig->row_count);
    if (rig->start_redundant == 0 || !here->reported) return;
    const mb_row *rows = mb_system_rows(rig->system);
    double *x = mb_saddle_vector(rig->saddle);
    vector_zero(x, rig->layout->nv + rig->row_count);
    for (size_t i = 0; i < rig->row_count; i++)
        mb_system_add_row(rig->system, &rows[i], here->reported[i] - here->at.lambda[i], x);
    mb_saddle_solve(rig->saddle, x);
    for (size_t i = 0; i < rig->row_count; i++)
        s->valid[i] = here->reported[i] - x[rig->layout->nv + i];
}

static void look_at_frame(void *self, inspection *in, const station *here)
{
    stated_state *s = self;
    if (!s->readout || s->status != MB_OK) return;
    s->status = track_read(in->seen.stated, s->rows_read++, &s->row, NULL);
    s->misses_impacts |= (here->flags & (FRAME_AFTER_GAP | FRAME_AFTER_HIDDEN_IMPACT)) != 0;
    const bool determined = !here->singular && !here->sticks;
    if (!determined || here->flags & FRAME_AFTER_GAP) end_stretch(s);
    if (!determined || s->status != MB_OK) return;
    choose_multipliers(s, in->rig, here);
    const frame *own = read_model(s, in, here, UNDISTURBED);
    for (column *c = s->columns.items; c < s->columns.items + s->columns.count; c++) {
        c->own[2] = c->own[1];
        c->own[1] = c->own[0];
        c->own[0] = own->part[c->part][c->in_model];
        c->given[1] = c->given[0];
        c->given[0] = s->row.part[c->part][c->in_file];
    }
    if (s->rows_read <= FIRST_DISTURBED || s->rows_read % DISTURBED_EVERY == 0) measure_noise(s, in, here);
    if (!s->is_sweep && ++s->in_a_row > 1) judge_row(s, 1, s->in_a_row > 2 ? 3 : 2);
    s->t = here->at.t;
    if (s->is_sweep) judge_row(s, 0, 1);
    rig_set(in->rig, &here->at);
}

static void add_losses(void *self, inspection *in, const interval *span)
{
    stated_state *s = self;
    for (size_t i = 0; s->readout && span->impact && i < in->rig->impacts.count; i++)
        s->losses[mb_contact_element(in->rig->scene, i) - in->rig->model->elements.items] +=
            span->impact->contacts[i].loss;
}

/* The one running total that the states give exactly: what the impacts have dissipated by the last row. */
static void judge_losses(const stated_state *s, inspection *in)
{
    const frame_layout *file = track_layout(in->seen.stated);
    for (size_t i = 0; !s->misses_impacts && i < in->rig->impacts.count; i++) {
        const mb_element *contact = mb_contact_element(in->rig->scene, i);
        const char *name = finding_text(in->list, "%s.dissipated", contact->name);
        const double right = s->losses[contact - in->rig->model->elements.items];
        const double noise = 10 * STATE_NOISE * in->scales[in->rig->impacts.contacts[i].island].energy;
        for (size_t k = 0; k < file->width[FRAME_CHANNEL]; k++) {
            const double given = s->row.part[FRAME_CHANNEL][k];
            if (!text_equal(file->names[FRAME_CHANNEL][k], name) || fabs(given - right) <= OF_STATES * right + noise)
                continue;
            in->stated.wrong = name;
            in->stated.time = s->row.t;
            in->stated.given = given;
            in->stated.right = right;
        }
    }
}

static double share_of_tolerance(const stated_state *s, const column *c, double rounding)
{
    const double dynamic_noise = c->noise[BY_ACCELERATION] + c->noise[BY_MULTIPLIER];
    if (dynamic_noise == 0)
        return relative(c->excess.value, OF_STATES * c->largest + 10 * c->noise[BY_STATE] + rounding);
    const double noise = dynamic_noise + 10 * c->noise[BY_STATE] + rounding;
    return relative(c->excess_sum, OF_DYNAMICS * c->sum + noise * (double)s->rows_judged);
}

static mb_status finish(void *self, inspection *in, diag *d)
{
    stated_state *s = self;
    in->stated = (stated_numbers){0};
    if (s->status != MB_OK) {
        diag_error(d, DIAG_NOWHERE, "the scratch file of the results cannot be read");
        return s->status;
    }
    end_stretch(s);
    double rounding = 0;
    for (size_t i = 0; i < s->columns.count; i++)
        rounding = fmax(rounding, ROUNDING * s->columns.items[i].largest);
    peak worst = {0};
    for (size_t i = 0; s->rows_judged > 0 && i < s->columns.count; i++) {
        const bool judged = s->columns.items[i].noise[BY_UNKNOWN] == 0;
        in->stated.judged += judged;
        in->stated.passed_over += !judged;
        if (judged) peak_note(&worst, share_of_tolerance(s, &s->columns.items[i], rounding), 0, i);
    }
    if (s->readout) judge_losses(s, in);
    if (worst.value <= 1) return MB_OK;
    const column *c = &s->columns.items[worst.index];
    in->stated.wrong = frame_number_name(&in->list->arena, track_layout(in->seen.stated), c->part, c->in_file);
    in->stated.time = c->excess.time;
    in->stated.given = c->given_there;
    in->stated.right = c->own_there;
    return MB_OK;
}

const gauge stated_gauge = {
    .size = sizeof(stated_state), .start = start, .frame = look_at_frame, .interval = add_losses, .finish = finish};
