/* results/scales.c: islands by union and find, and their scales. */
#include "results/scales.h"

#include <string.h>

#include "base/lookup.h"
#include "results/path.h"

#define EXACT_DIAMETER_POINTS 256

double body_gyration_radius(const mb_body *body)
{
    return body->mass > 0 ? sqrt(fmax(body->inertia.x, fmax(body->inertia.y, body->inertia.z)) / body->mass) : 0;
}

size_t island_of_element(const model_islands *islands, const mb_element *element)
{
    const mb_point_pair *ends = mb_element_ends(element);
    const int32_t body = ends->body1 != MB_GROUND ? ends->body1 : ends->body2;
    return body == MB_GROUND ? ISLAND_NONE : islands->of_body[body];
}

static size_t root_of(size_t *parent, size_t body)
{
    while (parent[body] != body)
        body = parent[body] = parent[parent[body]];
    return body;
}

/* Leaves each body's island in `parent`, and returns their number. */
static size_t link_bodies(const mb_model *model, size_t *parent)
{
    for (size_t b = 0; b < model->bodies.count; b++)
        parent[b] = b;
    for (size_t e = 0; e < model->elements.count; e++) {
        const mb_section section = model->elements.items[e].type->section;
        if (section == MB_MEASURES || section == MB_SENSORS || section == MB_OUTPUTS) continue;
        const mb_point_pair *ends = mb_element_ends(&model->elements.items[e]);
        if (ends->body1 == MB_GROUND || ends->body2 == MB_GROUND) continue;
        const size_t one = root_of(parent, (size_t)ends->body1), other = root_of(parent, (size_t)ends->body2);
        parent[one > other ? one : other] = one > other ? other : one;
    }
    size_t count = 0; /* a parent stands before its child, and so has its number already */
    for (size_t b = 0; b < model->bodies.count; b++)
        parent[b] = parent[b] == b ? count++ : parent[parent[b]];
    return count;
}

typedef ARENA_LIST(mb_vec3) point_list;

static void add_point(arena *a, point_list *points, mb_vec3 point)
{
    mb_vec3 *slot = ARENA_PUSH(a, *points);
    if (slot) *slot = point;
}

/* The largest distance between two points. Among many, it hops from each to the farthest, to stay linear. */
static double diameter(const point_list *points)
{
    const bool exact = points->count <= EXACT_DIAMETER_POINTS;
    double largest = 0;
    size_t from = 0;
    for (size_t round = 0; round < (exact ? points->count : 4); round++) {
        const mb_vec3 origin = points->items[exact ? round : from];
        for (size_t i = 0; i < points->count; i++) {
            const double distance = mb_norm(mb_sub(points->items[i], origin));
            if (distance > largest && isfinite(distance)) {
                largest = distance;
                from = i;
            }
        }
    }
    return largest;
}

bool islands_find(arena *a, const mb_model *model, model_islands *out)
{
    *out = (model_islands){.of_body = ARENA_NEW(a, size_t, model->bodies.count)};
    if (!out->of_body) return false;
    out->count = link_bodies(model, out->of_body);
    out->of = ARENA_NEW(a, island_scales, out->count);
    point_list *points = ARENA_NEW(a, point_list, out->count);
    if (a->failed) return false;
    mb_vec3 gravity = model->gravity;
    for (size_t i = 0; i < model->gravity_ramps.count; i++)
        gravity = mb_add(gravity, model->gravity_ramps.items[i].acceleration);
    for (size_t b = 0; b < model->bodies.count; b++) {
        const mb_body *body = &model->bodies.items[b];
        island_scales *island = &out->of[out->of_body[b]];
        island->mass += body->mass;
        island->force += body->mass * fmax(mb_norm(gravity), mb_norm(model->gravity));
        island->length = fmax(island->length, body_gyration_radius(body));
        add_point(a, &points[out->of_body[b]], body->position);
    }
    for (size_t e = model->section_start[MB_JOINTS]; e < model->section_start[MB_JOINTS + 1]; e++) {
        const size_t island = island_of_element(out, &model->elements.items[e]);
        if (island == ISLAND_NONE) continue;
        add_point(a, &points[island], mb_element_ends(&model->elements.items[e])->point1);
        add_point(a, &points[island], mb_element_ends(&model->elements.items[e])->point2);
    }
    for (size_t i = 0; i < out->count; i++)
        out->of[i].length = fmax(out->of[i].length, diameter(&points[i]));
    return !a->failed;
}

static void raise_to(double *scale, double value)
{
    if (value > *scale && isfinite(value)) *scale = value;
}

/* One pass over a track. */
typedef struct {
    model_islands *islands;
    const mb_model *model; /* may be NULL */
    const frame_layout *layout;
    frame first, rows[2];
    const mb_element **loads;    /* by the track's loads; NULL for one that the model lacks */
    double *weight, *sum, *trip; /* by island; trip is the largest displacement */
} survey;

static void body_rates(const survey *s, const frame_body *body, const frame *before, const frame *now, mb_vec3 rates[2])
{
    rates[0] = rates[1] = MB_ZERO;
    if (s->layout->width[FRAME_VELOCITY]) {
        for (size_t k = 0; k < 2; k++)
            rates[k] = mb_vec3_load(now->part[FRAME_VELOCITY] + body->v + 3 * k);
    } else if (s->layout->width[FRAME_POSITION] && before && now->t > before->t) {
        const double *from = before->part[FRAME_POSITION] + body->q, *to = now->part[FRAME_POSITION] + body->q;
        const double rate = 1 / (now->t - before->t);
        rates[0] = mb_scale(rate, mb_sub(mb_vec3_load(to), mb_vec3_load(from)));
        rates[1] = mb_scale(rate, frame_turn_nearest(mb_quat_load(from + 3), mb_quat_load(to + 3), MB_ZERO));
    }
}

/* The root mean square over the body's mass of what its modes add to the speeds. */
static double modal_speed(const survey *s, const frame_body *body, double mass, const frame *before, const frame *now)
{
    const bool can_differ = s->layout->width[FRAME_POSITION] && before && now->t > before->t;
    double squares = 0;
    for (size_t k = 0, at = body->q + 7; k < body->modes; k++, at++) {
        double rate = 0;
        if (s->layout->width[FRAME_VELOCITY])
            rate = now->part[FRAME_VELOCITY][body->v + 6 + k];
        else if (can_differ)
            rate = (now->part[FRAME_POSITION][at] - before->part[FRAME_POSITION][at]) / (now->t - before->t);
        squares += rate * rate;
    }
    return sqrt(squares / mass);
}

static void survey_motion(survey *s, const frame *before, const frame *now)
{
    memset(s->sum, 0, s->islands->count * sizeof *s->sum);
    for (size_t b = 0; b < s->layout->body_count; b++) {
        const frame_body *body = &s->layout->bodies[b];
        const size_t i = s->islands->of_body[b];
        const mb_body *solid = s->model ? &s->model->bodies.items[b] : &(const mb_body){0};
        mb_vec3 rates[2];
        body_rates(s, body, before, now, rates);
        const double speed = mb_norm(rates[0]), spin = mb_norm(rates[1]);
        const double vibration = solid->flexible ? modal_speed(s, body, solid->mass, before, now) : 0;
        s->sum[i] += solid->mass * vibration * vibration / 2;
        raise_to(&s->islands->of[i].speed, speed + vibration + body_gyration_radius(solid) * spin);
        raise_to(&s->islands->of[i].spin, spin);
        s->sum[i] += (solid->mass * speed * speed + mb_inner(rates[1], mb_times(solid->inertia, rates[1]))) / 2;
        if (s->layout->width[FRAME_POSITION])
            raise_to(&s->trip[i], mb_norm(mb_sub(mb_vec3_load(now->part[FRAME_POSITION] + body->q),
                                                 mb_vec3_load(s->first.part[FRAME_POSITION] + body->q))));
    }
    for (size_t i = 0; i < s->islands->count; i++)
        raise_to(&s->islands->of[i].kinetic, s->sum[i]);
}

static void survey_loads(survey *s, const frame *now)
{
    memset(s->sum, 0, s->islands->count * sizeof *s->sum);
    for (size_t k = 0; k < frame_item_count(s->layout, FRAME_LOAD); k++) {
        const size_t i = s->loads[k] ? island_of_element(s->islands, s->loads[k]) : ISLAND_NONE;
        if (i == ISLAND_NONE) continue;
        const size_t half = mb_element_ends(s->loads[k])->body1 == MB_GROUND ? 6 : 0;
        const double *wrench = now->part[FRAME_LOAD] + FRAME_WRENCH_PAIR * k + half, length = s->islands->of[i].length;
        s->sum[i] += mb_norm(mb_vec3_load(wrench)) + (length > 0 ? mb_norm(mb_vec3_load(wrench + 3)) / length : 0);
    }
    for (size_t i = 0; i < s->islands->count; i++)
        raise_to(&s->islands->of[i].force, s->weight[i] + s->sum[i]);
}

static void find_loads(arena *a, survey *s)
{
    lookup forces = {0};
    for (size_t e = s->model->section_start[MB_FORCES]; e < s->model->section_start[MB_FORCES + 1]; e++)
        lookup_add_name(&forces, a, s->model->elements.items[e].name, e);
    for (size_t k = 0; s->layout->names[FRAME_LOAD] && k < frame_item_count(s->layout, FRAME_LOAD); k++) {
        const size_t e = lookup_find_name(&forces, s->layout->names[FRAME_LOAD][k]);
        if (e != LOOKUP_NONE) s->loads[k] = &s->model->elements.items[e];
    }
}

static mb_status run_survey(arena *a, survey *s, track *frames, diag *d)
{
    s->layout = track_layout(frames);
    s->loads = ARENA_NEW(a, const mb_element *, frame_item_count(s->layout, FRAME_LOAD));
    s->weight = ARENA_NEW(a, double, s->islands->count);
    s->sum = ARENA_NEW(a, double, s->islands->count);
    s->trip = ARENA_NEW(a, double, s->islands->count);
    frame_layout used = *s->layout;
    used.width[FRAME_CHANNEL] = used.width[FRAME_REACTION] = used.width[FRAME_ACCELERATION] = 0;
    frame_allocate(a, &used, &s->first);
    frame_allocate(a, &used, &s->rows[0]);
    if (!frame_allocate(a, &used, &s->rows[1])) return diag_no_memory(d);
    model_islands bare = {0};
    if (s->model && !islands_find(a, s->model, &bare)) return diag_no_memory(d);
    for (size_t i = 0; i < bare.count; i++)
        s->weight[i] = bare.of[i].force;
    if (s->model) find_loads(a, s);
    mb_status status = track_count(frames) ? track_read(frames, 0, &s->first, d) : MB_OK;
    for (size_t i = 0; status == MB_OK && i < track_count(frames); i++) {
        status = track_read(frames, i, &s->rows[i % 2], d);
        survey_motion(s, i ? &s->rows[(i + 1) % 2] : NULL, &s->rows[i % 2]);
        survey_loads(s, &s->rows[i % 2]);
    }
    return status == MB_OK && a->failed ? diag_no_memory(d) : status;
}

mb_status islands_measure(model_islands *islands, const mb_model *model, track *frames, diag *d)
{
    const size_t bodies = track_layout(frames)->body_count;
    if (bodies != 0 && bodies != model->bodies.count) {
        diag_error(d, DIAG_NOWHERE, "the results have %zu bodies and the model has %zu", bodies, model->bodies.count);
        return MB_BAD_INPUT;
    }
    arena scratch = {0};
    survey s = {.islands = islands, .model = model};
    const mb_status status = run_survey(&scratch, &s, frames, d);
    for (size_t i = 0; status == MB_OK && i < islands->count; i++)
        if (islands->of[i].length == 0) islands->of[i].length = s.trip[i];
    arena_free(&scratch);
    return status;
}

mb_status islands_guess(arena *a, track *frames, model_islands *out, diag *d)
{
    const frame_layout *layout = track_layout(frames);
    *out = (model_islands){1, ARENA_NEW(a, size_t, layout->body_count), ARENA_NEW(a, island_scales, 1)};
    if (a->failed) return diag_no_memory(d);
    survey s = {.islands = out};
    const mb_status status = run_survey(a, &s, frames, d);
    if (status != MB_OK) return status;
    point_list centres = {0};
    for (size_t b = 0; layout->width[FRAME_POSITION] && b < layout->body_count; b++)
        add_point(a, &centres, mb_vec3_load(s.first.part[FRAME_POSITION] + layout->bodies[b].q));
    const double length = fmax(diameter(&centres), s.trip[0]);
    /* A body that only turns about its centre moves by rounding alone, which is no length to measure by. */
    const double rounding = 1e-9 * fmax(1, centres.count ? mb_norm(centres.items[0]) : 0);
    out->of->length = length > rounding ? length : 1;
    out->of->speed = fmax(out->of->speed, 1e-2 * out->of->length * out->of->spin);
    return a->failed ? diag_no_memory(d) : MB_OK;
}
