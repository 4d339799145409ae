#include "solver/modes/linear.h"

#include "solver/linear/vector.h"

#define INDEPENDENT 1e-10 /* of a coordinate's own inertia: a smaller remainder is round-off */

static void momentum_of(const linear_model *m, const double *v, double *momentum)
{
    vector_zero(momentum, m->layout->nv);
    mb_system_add_inertia(m->system, 1, v, momentum);
}

/* The motion that the joints allow and that is nearest to that of one coordinate at unit energy: K0 (x, .) = (M e, 0).
 */
static void project_coordinate(const linear_model *m, size_t i, double *out)
{
    const size_t nv = m->layout->nv;
    double *x = mb_saddle_vector(m->saddle);
    vector_zero(out, nv);
    out[i] = 1;
    vector_zero(x + nv, m->layout->row_count);
    momentum_of(m, out, x);
    const double inertia = x[i];
    mb_saddle_solve(m->saddle, x);
    vector_copy(out, x, nv);
    vector_scale(out, inertia > 0 ? 1 / sqrt(inertia) : 0, nv);
}

/* Gram-Schmidt in the metric of the masses, always with the largest remainder next. So no unit of length matters. */
static void orthonormalise(linear_model *m, double *candidates, size_t most)
{
    const size_t nv = m->layout->nv;
    for (m->count = 0; m->count < most; m->count++) {
        double *column = m->basis + m->count * nv, *dual = m->duals + m->count * nv, largest = INDEPENDENT;
        const double *best = NULL;
        for (const double *c = candidates; c < candidates + nv * nv; c += nv) {
            momentum_of(m, c, dual);
            const double square = vector_inner(c, dual, nv);
            if (!(square > largest * (1 + 1e-9))) continue;
            largest = square;
            best = c;
        }
        if (!best) return;
        vector_copy(column, best, nv);
        vector_scale(column, 1 / sqrt(largest), nv);
        momentum_of(m, column, dual);
        for (double *c = candidates; c < candidates + nv * nv; c += nv)
            vector_add(c, -vector_inner(c, dual, nv), column, nv);
    }
}

/* Of the motions without inertia, those on which no load works are simply left out. */
static int32_t find_loaded_massless_body(const linear_model *m, bool *idle)
{
    const bool *held = mb_saddle_without_inertia(m->saddle);
    mb_saddle_find_idle(m->saddle, idle);
    for (size_t b = 0; b < m->layout->body_count; b++) {
        int surplus = 0;
        for (size_t i = m->layout->bodies[b].v; i < m->layout->bodies[b].v + m->layout->bodies[b].nv; i++)
            surplus += held[i] - idle[i];
        if (surplus > 0) return (int32_t)b;
    }
    return MB_NONE;
}

mb_status linear_find_freedoms(arena *a, mb_saddle *saddle, const mb_motion *at, linear_model *out, diag *d)
{
    mb_system *system = mb_saddle_system(saddle);
    const mb_layout *layout = mb_system_layout(system);
    const size_t nv = layout->nv;
    *out = (linear_model){saddle, system, layout, at};
    mb_system_set(system, at->t, at->q, at->v);
    const mb_status status = mb_saddle_factor(saddle, d);
    if (status != MB_OK) return status;
    size_t bound = 0;
    for (size_t r = 0; r < layout->row_count; r++)
        bound += !mb_saddle_rows_off(saddle)[r];
    const size_t most = nv > bound ? nv - bound : 0;
    double *candidates = ARENA_NEW(a, double, nv *nv);
    bool *idle = ARENA_NEW(a, bool, nv);
    out->basis = ARENA_NEW(a, double, most *nv);
    out->duals = ARENA_NEW(a, double, most *nv);
    if (a->failed) return diag_no_memory(d);
    for (size_t i = 0; i < nv; i++)
        project_coordinate(out, i, candidates + i * nv);
    orthonormalise(out, candidates, most);
    out->massless = find_loaded_massless_body(out, idle);
    return MB_OK;
}

/* Puts -N^T A N into the lower half of S, from column `first` on. A is what the request makes of the matrix. */
static void reduce(const linear_model *m, const mb_matrix_request *request, size_t first, double *matrix)
{
    const size_t nv = m->layout->nv, n = m->count;
    const mb_matrix *full = mb_system_matrix(m->system);
    double *product = mb_saddle_vector(m->saddle);
    mb_system_fill_matrix(m->system, request);
    for (size_t j = 0; j < n; j++) {
        vector_zero(product, nv);
        for (const mb_entry *e = full->entries; e < full->entries + full->count; e++)
            if ((size_t)e->row < nv && (size_t)e->column < nv)
                product[e->row] += full->values[e->source] * m->basis[j * nv + (size_t)e->column];
        for (size_t i = 0; i < n; i++)
            matrix[(n + i) * 2 * n + first + j] = -vector_inner(m->basis + i * nv, product, nv);
    }
}

/* S = (0, I; -N^T K N, -N^T C N). K holds the turning of the reactions too, which is all the stiffness of a pendulum.
 */
double *linear_at_rest(arena *a, const linear_model *model)
{
    const size_t n = model->count;
    double *matrix = ARENA_NEW(a, double, 4 * n * n);
    if (!matrix) return NULL;
    mb_system_set(model->system, model->at->t, model->at->q, NULL);
    for (size_t i = 0; i < n; i++)
        matrix[i * 2 * n + n + i] = 1;
    reduce(model, &(mb_matrix_request){.c_q = 1, .lambda = model->at->lambda}, 0, matrix);
    reduce(model, &(mb_matrix_request){.c_v = 1}, n, matrix);
    return matrix;
}
