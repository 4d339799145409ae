/* compare/scaling.c: the scale of each quantity. It is what the quantity does in the reference: how far it moves from
 * its start, never how far it is from the origin. Floors keep the rounding in what hardly moves from counting. */
#include "compare/pairing.h"

#define SHARE_OF_LARGEST 1e-3  /* of its unit, in its island or its group */
#define LEAST_DEFORMATION 1e-9 /* of the motion; a stiff part may well bend by less than a millionth of it */
#define SHARE_OF_LENGTH 1e-6
#define SHARE_OF_ANY 1e-6 /* of the largest number of its kind, where units are unknown */

#define NO_LOAD 1e-6         /* of the forces of inertia */
#define NO_JOLT 1e-10        /* of the force that would move a body by its length within one step */
#define LEAST_DIVISOR 1e-300 /* in place of 0 */

typedef struct {
    quantity_value start;
    double low, high;
} extent;

typedef struct {
    island_scales scales;
    bool at_rest;
    double largest[UNIT_UNKNOWN];
} island_floor;

/* A measure of a rate is held against its size, as a body's speed is: the range of a steady spin is only its ripple. */
static void widen(quantity *q, extent *e, quantity_value value, bool first)
{
    if (first) *e = (extent){value, value.of[0], value.of[0]};
    e->low = fmin(e->low, value.of[0]);
    e->high = fmax(e->high, value.of[0]);
    const double size = q->kind == COMPARE_MEASURE && q->unit != UNIT_SPEED ? e->high - e->low
                        : q->unit == UNIT_LENGTH                            ? quantity_distance(q, e->start, value)
                                                                            : quantity_length(value);
    if (size > q->size && isfinite(size)) q->size = q->kind == COMPARE_ORIENTATION ? fmin(size, 1) : size;
}

static mb_status measure_sizes(result_pairing *p, extent *extents, diag *d)
{
    track *frames = p->sides[SIDE_REFERENCE].frames;
    frame row;
    mb_status status = frame_allocate(p->arena, track_layout(frames), &row) ? MB_OK : diag_no_memory(d);
    for (size_t i = 0; status == MB_OK && i < track_count(frames); i++) {
        status = track_read(frames, i, &row, d);
        if (i > 0 && row.t > p->options->from && !pairing_in_window(p, row.t)) break;
        for (size_t k = 0; k < p->quantities.count; k++) {
            quantity *q = &p->quantities.items[k];
            widen(q, &extents[k], quantity_read(q, &row, SIDE_REFERENCE), i == 0);
        }
    }
    return status;
}

static mb_status measure_islands(result_pairing *p, int side, model_islands *out, diag *d)
{
    const mb_model *model = p->options->model;
    if (!model) return islands_guess(p->arena, p->sides[side].frames, out, d);
    if (!islands_find(p->arena, model, out)) return diag_no_memory(d);
    return islands_measure(out, model, p->sides[side].frames, d);
}

static bool rests(const island_scales *island, double span)
{
    return island_is_still(island, span) || (island->kinetic > 0 && island->kinetic <= island_rest_energy(island));
}

/* The run has a say only where the reference cannot tell: in speeds and loads that it does not hold. */
static void set_floor(const result_pairing *p, const island_scales *const of[SIDES], island_floor *out)
{
    track *frames = p->sides[SIDE_REFERENCE].frames;
    const frame_layout *layout = track_layout(frames);
    const double span = fmax(track_end_time(frames) - track_start_time(frames), LEAST_DIVISOR);
    const bool shows_motion = layout->width[FRAME_POSITION] || layout->width[FRAME_VELOCITY];
    const bool run_shows_motion = track_layout(p->sides[SIDE_RUN].frames)->body_count > 0;
    island_scales s = *of[shows_motion ? SIDE_REFERENCE : SIDE_RUN];
    s.force = of[layout->width[FRAME_LOAD] ? SIDE_REFERENCE : SIDE_RUN]->force;
    if (!(s.length > 0)) s.length = 1;
    if (s.mass > 0) s.speed = fmax(s.speed, sqrt(2 * fmax(s.kinetic, island_rest_energy(&s)) / s.mass));
    s.speed = fmax(s.speed, SHARE_OF_LENGTH * s.length / span);
    /* With next to no load, forces are measured against those of inertia. */
    const double inertial = s.mass * s.speed * s.speed / s.length;
    if (s.force < NO_LOAD * inertial) s.force = inertial;
    /* Where nothing moves and nothing acts, the reactions are the round-off of the positions over the step squared. */
    const double interval = span / fmax((double)track_count(frames) - 1, 1);
    const double jolt = s.mass * s.length / (interval * interval);
    if (shows_motion && rests(of[SIDE_REFERENCE], span) && s.force < NO_JOLT * jolt) s.force = SHARE_OF_LARGEST * jolt;
    *out = (island_floor){.scales = s};
    out->at_rest = shows_motion && run_shows_motion && rests(of[SIDE_REFERENCE], span) && rests(of[SIDE_RUN], span);
    out->largest[UNIT_LENGTH] = SHARE_OF_LENGTH / SHARE_OF_LARGEST * s.length;
    out->largest[UNIT_SPEED] = s.speed;
    out->largest[UNIT_ACCELERATION] = s.mass > 0 ? s.force / s.mass : s.speed / span;
    out->largest[UNIT_FORCE] = s.force;
}

/* What takes a quantity to the plain unit of its kind. */
static double lever(const quantity *q, const island_floor *island)
{
    return !q->angular ? 1 : q->unit == UNIT_FORCE ? 1 / island->scales.length : island->scales.length;
}

static island_floor *floor_of(const quantity *q, const model_islands *islands, island_floor *floors)
{
    return &floors[q->body == LOOKUP_NONE ? 0 : islands->of_body[q->body]];
}

static void scale_known_units(result_pairing *p, const model_islands *islands, island_floor *floors)
{
    const bool has_positions = track_layout(p->sides[SIDE_REFERENCE].frames)->width[FRAME_POSITION] > 0;
    for (size_t k = 0; k < p->quantities.count; k++) {
        const quantity *q = &p->quantities.items[k];
        if (q->unit == UNIT_UNKNOWN || (q->kind == COMPARE_MEASURE && has_positions)) continue;
        island_floor *island = floor_of(q, islands, floors);
        const double size = q->angular && q->unit == UNIT_LENGTH ? fmin(q->size, 1) : q->size;
        /* V has a spin with the body's own radius; with L a small fast rotor would hide all other speeds. */
        if (q->unit != UNIT_SPEED || q->kind == COMPARE_MEASURE)
            island->largest[q->unit] = fmax(island->largest[q->unit], size * lever(q, island));
    }
    for (size_t k = 0; k < p->quantities.count; k++) {
        quantity *q = &p->quantities.items[k];
        if (q->unit == UNIT_UNKNOWN) continue;
        const island_floor *island = floor_of(q, islands, floors);
        const bool is_rate = q->unit == UNIT_SPEED || q->unit == UNIT_ACCELERATION;
        q->scale = fmax(q->size, SHARE_OF_LARGEST * island->largest[q->unit] / lever(q, island));
        q->scale = is_rate && island->at_rest ? 0 : fmax(q->scale, LEAST_DIVISOR);
    }
}

/* The modes of a body are the components of one deformation, so the largest is the scale of all. They are not held
 * against the body's motion, beside which any deformation would vanish. */
static void scale_unknown_units(result_pairing *p, const extent *extents)
{
    double *in_group = ARENA_NEW(p->arena, double, p->quantities.count), in_kind[COMPARE_KINDS] = {0};
    double of_modes[COMPARE_KINDS] = {0};
    lookup groups = {0};
    for (int pass = 0; pass < 2; pass++)
        for (size_t k = 0; !p->arena->failed && k < p->quantities.count; k++) {
            quantity *q = &p->quantities.items[k];
            if (q->unit != UNIT_UNKNOWN) continue;
            const size_t group = q->group ? lookup_add_name(&groups, p->arena, q->group, k) : k;
            if (group == LOOKUP_NONE) return;
            const double magnitude = fmax(q->size, fmax(fabs(extents[k].low), fabs(extents[k].high)));
            in_group[group] = fmax(in_group[group], q->size);
            if (isfinite(magnitude)) in_kind[q->kind] = fmax(in_kind[q->kind], magnitude);
            q->scale = fmax(fmax(q->size, LEAST_DIVISOR),
                            fmax(SHARE_OF_LARGEST * in_group[group], SHARE_OF_ANY * in_kind[q->kind]));
            if (!q->modal) continue;
            of_modes[q->kind] = fmax(of_modes[q->kind], q->size);
            q->scale = fmax(q->scale, fmax(in_group[group], SHARE_OF_LARGEST * of_modes[q->kind]));
        }
}

/* A body on which no load acts is deformed by round-off alone. A mode of unit mass is sqrt(mass) times a length. */
static void floor_modes(result_pairing *p, const model_islands *islands, island_floor *floors)
{
    const mb_model *model = p->options->model;
    for (size_t k = 0; model && k < p->quantities.count; k++) {
        quantity *q = &p->quantities.items[k];
        if (!q->modal) continue;
        const quantity_unit unit = q->kind == COMPARE_POSITION   ? UNIT_LENGTH
                                   : q->kind == COMPARE_VELOCITY ? UNIT_SPEED
                                                                 : UNIT_ACCELERATION;
        const double motion = sqrt(model->bodies.items[q->body].mass) * floor_of(q, islands, floors)->largest[unit];
        q->scale = fmax(q->scale, (unit == UNIT_LENGTH ? LEAST_DEFORMATION : SHARE_OF_ANY) * motion);
    }
}

mb_status pairing_scale(result_pairing *p, diag *d)
{
    extent *extents = ARENA_NEW(p->arena, extent, p->quantities.count);
    model_islands islands[SIDES];
    mb_status status = extents ? measure_sizes(p, extents, d) : diag_no_memory(d);
    for (int side = 0; status == MB_OK && side < SIDES; side++)
        status = measure_islands(p, side, &islands[side], d);
    if (status != MB_OK) return status;
    island_floor *floors = ARENA_NEW(p->arena, island_floor, islands[0].count + 1);
    if (!floors) return diag_no_memory(d);
    for (size_t i = 0; i < islands[0].count; i++)
        set_floor(p, (const island_scales *const[]){&islands[0].of[i], &islands[1].of[i]}, &floors[i]);
    scale_known_units(p, &islands[SIDE_REFERENCE], floors);
    scale_unknown_units(p, extents);
    floor_modes(p, &islands[SIDE_REFERENCE], floors);
    return p->arena->failed ? diag_no_memory(d) : MB_OK;
}
