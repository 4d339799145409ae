/* verify/differences.c: velocities for results that have none. They are seven-point differences of the positions and of
 * the rotation vectors from the frame in hand, projected onto the constraints. Where the seven cannot be centred they
 * are too poor for a balance, and serve only to count turns. */
#include <string.h>

#include "verify/admit.h"
#include "verify/walk.h"

enum { REACH = 3, WIDTH = 2 * REACH + 1 };

typedef struct {
    model_rig *rig;
    frame ring[2 * WIDTH];
    size_t loaded;
    sample at;
} window;

static const frame *frame_at(const window *w, size_t index)
{
    return &w->ring[index % COUNT_OF(w->ring)];
}

/* Whether the frame and the next are ends of one smooth piece. */
static bool joins_next(const window *w, size_t index)
{
    return index + 1 < w->loaded && frame_at(w, index + 1)->t > frame_at(w, index)->t &&
           !(frame_at(w, index + 1)->flags & FRAME_AFTER_GAP);
}

/* The slope at the frame `centre` of the Lagrange polynomial of the frame `node`. */
static double slope_weight(const window *w, size_t low, size_t high, size_t centre, size_t node)
{
    const double t = frame_at(w, centre)->t, own = frame_at(w, node)->t;
    double weight = 1 / (own - t);
    for (size_t k = low; k <= high; k++)
        if (k != node && k != centre) weight *= (t - frame_at(w, k)->t) / (own - frame_at(w, k)->t);
    return weight;
}

static void add_side(window *w, size_t centre, size_t count, bool forwards, const double *weights)
{
    for (size_t b = 0; b < w->rig->body_count; b++) {
        const mb_body_range *range = &w->at.bodies[b];
        double *v = w->at.v + range->v;
        const double *origin = frame_at(w, centre)->part[FRAME_POSITION] + range->q, *last = origin;
        mb_vec3 turn = MB_ZERO, velocity = sample_velocity(&w->at, b), spin = sample_body_spin(&w->at, b);
        for (size_t k = 1; k <= count; k++) {
            const double *q = frame_at(w, forwards ? centre + k : centre - k)->part[FRAME_POSITION] + range->q;
            const mb_vec3 step = frame_turn_nearest(mb_quat_load(last + 3), mb_quat_load(q + 3), MB_ZERO);
            turn = frame_turn_nearest(mb_quat_load(origin + 3), mb_quat_load(q + 3), mb_add(turn, step));
            velocity = mb_add_scaled(velocity, weights[k], mb_sub(mb_vec3_load(q), mb_vec3_load(origin)));
            spin = mb_add_scaled(spin, weights[k], turn);
            for (size_t mode = 0; mode < range->modes; mode++)
                v[RIG_NV + mode] += weights[k] * (q[RIG_NQ + mode] - origin[RIG_NQ + mode]);
            last = q;
        }
        mb_vec3_store(v, velocity);
        mb_vec3_store(v + 3, spin);
    }
}

/* Returns whether the differences were centred. */
static bool differentiate(window *w, size_t centre)
{
    size_t low = centre, high = centre;
    for (int round = 1; round < WIDTH; round++) {
        if (high - low + 1 < WIDTH && low > 0 && joins_next(w, low - 1)) low--;
        if (high - low + 1 < WIDTH && joins_next(w, high)) high++;
    }
    memset(w->at.v, 0, w->rig->layout->nv * sizeof *w->at.v);
    double weights[WIDTH] = {0};
    for (size_t k = 1; k <= centre - low; k++)
        weights[k] = slope_weight(w, low, high, centre, centre - k);
    add_side(w, centre, centre - low, false, weights);
    for (size_t k = 1; k <= high - centre; k++)
        weights[k] = slope_weight(w, low, high, centre, centre + k);
    add_side(w, centre, high - centre, true, weights);
    return centre - low == REACH && high - centre == REACH;
}

/* At a singular position the differences stay as they are. */
static void project(window *w)
{
    model_rig *rig = w->rig;
    if (rig->row_count == 0) return;
    rig_set(rig, &w->at);
    bool *rows_off = mb_saddle_rows_off(rig->saddle);
    memset(rows_off, 0, rig->row_count * sizeof *rows_off);
    if (rig->start_redundant > 0) walk_find_redundant(rig, rows_off);
    if (mb_saddle_factor(rig->saddle, NULL) != MB_OK) return;
    double *x = mb_saddle_vector(rig->saddle);
    memset(x, 0, rig->layout->nv * sizeof *x);
    mb_system_gap_rates(rig->system, x + rig->layout->nv);
    mb_saddle_solve(rig->saddle, x);
    for (size_t i = 0; i < rig->layout->nv; i++)
        w->at.v[i] -= x[i];
}

static mb_status fill(window *w, track *positions, track *out, diag *d)
{
    const size_t count = track_count(positions);
    mb_status status = MB_OK;
    for (size_t n = 0; status == MB_OK && n < count; n++) {
        for (; status == MB_OK && w->loaded < count && w->loaded < n + WIDTH; w->loaded++)
            status = track_read(positions, w->loaded, &w->ring[w->loaded % COUNT_OF(w->ring)], d);
        if (status != MB_OK) break;
        frame row = *frame_at(w, n);
        walk_load(w->rig, &row, &w->at);
        if (!differentiate(w, n)) row.flags |= FRAME_POSE_ONLY;
        project(w);
        row.part[FRAME_VELOCITY] = w->at.v;
        status = track_append(out, &row, d);
    }
    return status;
}

mb_status admit_add_velocities(model_rig *rig, track *positions, track **out, diag *d)
{
    arena scratch = {0};
    window w = {.rig = rig};
    frame_layout layout = *track_layout(positions);
    for (size_t i = 0; i < COUNT_OF(w.ring); i++)
        frame_allocate(&scratch, &layout, &w.ring[i]);
    layout.width[FRAME_VELOCITY] = rig->layout->nv;
    *out = NULL;
    mb_status status = sample_allocate(rig, &scratch, &w.at) ? track_create(&layout, out, d) : diag_no_memory(d);
    if (status == MB_OK) status = fill(&w, positions, *out, d);
    arena_free(&scratch);
    return status;
}
