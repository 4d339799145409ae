/* solver/modes/steady.c: S of a steady motion, by central differences. Rotations and angular velocities count in global
 * axes, so a body that is symmetric about its spin axis is described in a frame that does not spin, and S is constant.
 */
#include "solver/linear/vector.h"
#include "solver/modes/linear.h"

#define WIDE 1e-5     /* the half width of a difference, in lengths L or rad */
#define NARROW 1e-8   /* for stiff contacts, whose whole depth is less than the above */
#define SMOOTH 1e-7   /* of S: if doubling the width changes less, it is narrow enough */
#define CONSTANT 1e-3 /* of S: a larger change along the motion makes it periodic */

typedef struct {
    const linear_model *model;
    const mb_balance *balance;
    double rate;
    double *basis, *duals; /* in global axes */
    mb_motion trial;
    double *shift, *global;
} differences;

/* Turns each body's rotational part into global axes, or back. */
static void turn_parts(const mb_layout *layout, const double *q, bool to_global, double *vector)
{
    for (const mb_body_range *range = layout->bodies; range < layout->bodies + layout->body_count; range++) {
        const mb_mat3 axes = mb_rotation(mb_quat_load(q + range->q + 3));
        const mb_vec3 part = mb_vec3_load(vector + range->v + 3);
        mb_vec3_store(vector + range->v + 3, to_global ? mb_apply(axes, part) : mb_apply_transposed(axes, part));
    }
}

/* The state that differs from `at` by `size` times a column of N, in its positions or in its velocities. */
static mb_status perturb(differences *w, const mb_motion *at, size_t column, double size, diag *d)
{
    const linear_model *m = w->model;
    const size_t nv = m->layout->nv;
    vector_zero(w->shift, nv);
    vector_copy(w->trial.v, at->v, nv);
    turn_parts(m->layout, at->q, true, w->trial.v);
    vector_add(column < m->count ? w->shift : w->trial.v, size, w->basis + column % m->count * nv, nv);
    vector_copy(w->global, w->shift, nv);
    turn_parts(m->layout, at->q, false, w->global);
    mb_system_move(m->system, at->q, w->global, w->trial.q);
    w->trial.t = at->t;
    mb_status status = mb_assemble(m->saddle, at->t, w->trial.q, d);
    turn_parts(m->layout, w->trial.q, false, w->trial.v);
    if (status == MB_OK) status = mb_project_velocity(m->saddle, at->t, w->trial.q, w->trial.v, 0, d);
    return status == MB_OK ? mb_accelerations(m->saddle, &w->trial, d) : status;
}

/* Adds `factor` times dx/dt of the trial to a column of S: dz/dt = N^T M (v + w x dphi), dw/dt = N^T M a. */
static void add_rates(differences *w, const mb_motion *at, double factor, double *column)
{
    const linear_model *m = w->model;
    const size_t nv = m->layout->nv, n = m->count;
    turn_parts(m->layout, w->trial.q, true, w->trial.v);
    turn_parts(m->layout, w->trial.q, true, w->trial.a);
    vector_copy(w->global, at->v, nv);
    turn_parts(m->layout, at->q, true, w->global);
    vector_add(w->trial.v, -1, w->global, nv);
    for (size_t b = 0; b < m->layout->body_count; b++) {
        const size_t k = m->layout->bodies[b].v + 3;
        const mb_vec3 carried = mb_cross(mb_vec3_load(w->global + k), mb_vec3_load(w->shift + k));
        mb_vec3_store(w->trial.v + k, mb_add(mb_vec3_load(w->trial.v + k), carried));
    }
    for (size_t i = 0; i < n; i++) {
        column[i * 2 * n] += factor * vector_inner(w->duals + i * nv, w->trial.v, nv);
        column[(n + i) * 2 * n] += factor * vector_inner(w->duals + i * nv, w->trial.a, nv);
    }
}

static mb_status differentiate(arena *a, differences *w, const mb_motion *at, double width, double **out, diag *d)
{
    const size_t nv = w->model->layout->nv, n = w->model->count;
    double *matrix = *out = ARENA_NEW(a, double, 4 * n * n);
    if (!matrix) return diag_no_memory(d);
    for (size_t j = 0; j < 2 * n; j++) {
        const double size = width * (j < n ? 1 : w->rate) / mb_balance_reach(w->balance, w->basis + j % n * nv);
        for (int side = -1; side <= 1; side += 2) {
            const mb_status status = perturb(w, at, j, side * size, d);
            if (status != MB_OK) return status;
            add_rates(w, at, side / (2 * size), matrix + j);
        }
    }
    return MB_OK;
}

/* The largest change of an entry, over the size of S once its blocks are scaled alike. */
static double change_between(const double *matrix, const double *other, size_t n, double rate)
{
    const double scale = fmax(spectrum_scale(matrix, n), rate);
    double change = 0;
    for (size_t i = 0; i < 2 * n; i++)
        for (size_t j = 0; j < 2 * n; j++)
            change = number_worst(change, fabs(matrix[i * 2 * n + j] - other[i * 2 * n + j]) * (i < n ? scale : 1) /
                                              (j < n ? scale : 1));
    return change / scale;
}

static mb_status differentiate_twice(arena *a, differences *w, double width, steady_matrices *out, double *change,
                                     diag *d)
{
    mb_status status = differentiate(a, w, w->model->at, width, &out->matrix, d);
    if (status == MB_OK) status = differentiate(a, w, w->model->at, 2 * width, &out->coarser, d);
    if (status == MB_OK) *change = change_between(out->matrix, out->coarser, w->model->count, w->rate);
    return status;
}

mb_status steady_linearise(arena *a, const linear_model *model, const mb_balance *balance, double rate,
                           const mb_motion *later, steady_matrices *out, diag *d)
{
    const size_t nv = model->layout->nv, size = model->count * nv;
    differences w = {model, balance, rate, arena_copy(a, model->basis, size, sizeof(double)),
                     arena_copy(a, model->duals, size, sizeof(double))};
    w.shift = ARENA_NEW(a, double, nv);
    w.global = ARENA_NEW(a, double, nv);
    if (!mb_motion_allocate(a, model->layout, &w.trial) || a->failed) return diag_no_memory(d);
    for (size_t first = 0; first < size; first += nv) {
        turn_parts(model->layout, model->at->q, true, w.basis + first);
        turn_parts(model->layout, model->at->q, true, w.duals + first);
    }
    double width = WIDE, change = 0, narrow_change = INFINITY, *further = NULL;
    steady_matrices narrow = {0};
    mb_status status = differentiate_twice(a, &w, WIDE, out, &change, d);
    if (status == MB_OK && change > SMOOTH) status = differentiate_twice(a, &w, NARROW, &narrow, &narrow_change, d);
    if (narrow_change < change) {
        *out = narrow;
        width = NARROW;
    }
    if (status == MB_OK) status = differentiate(a, &w, later, width, &further, d);
    if (status == MB_OK) out->periodic = !(change_between(out->matrix, further, model->count, rate) <= CONSTANT);
    return status;
}
