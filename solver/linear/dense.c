/* solver/linear/dense.c: factors of the whole matrix, zeros and all, by GSL's LU with partial pivoting. */
#include <gsl/gsl_linalg.h>
#include <math.h>
#include <stdlib.h>

#include "base/arena.h"
#include "solver/linear/method.h"

/* GSL gets views of our memory, since its own allocation aborts when it fails. */
typedef struct {
    arena arena;
    const mb_columns *matrix;
    gsl_matrix_view lu;
    gsl_permutation rows;
} factors;

static void release(void *self)
{
    factors *f = self;
    arena_free(&f->arena);
    free(f);
}

static void *create(const mb_columns *matrix, const mb_order *order)
{
    (void)order;
    factors *f = calloc(1, sizeof *f);
    if (!f) return NULL;
    const size_t size = (size_t)matrix->size;
    double *values = ARENA_NEW(&f->arena, double, size *size);
    f->matrix = matrix;
    f->rows = (gsl_permutation){size, ARENA_NEW(&f->arena, size_t, size)};
    if (f->arena.failed) {
        release(f);
        return NULL;
    }
    f->lu = gsl_matrix_view_array(values, size, size);
    return f;
}

static mb_status factor(void *self, bool afresh, size_t *singular_column)
{
    (void)afresh;
    factors *f = self;
    const mb_columns *m = f->matrix;
    gsl_matrix *lu = &f->lu.matrix;
    gsl_matrix_set_zero(lu);
    for (int j = 0; j < m->size; j++)
        for (int k = m->starts[j]; k < m->starts[j + 1]; k++)
            gsl_matrix_set(lu, (size_t)m->rows[k], (size_t)j, m->values[k]);
    gsl_linalg_LU_decomp(lu, &f->rows, &(int){0});
    for (size_t j = 0; j < lu->size1; j++) {
        if (isnormal(gsl_matrix_get(lu, j, j))) continue;
        *singular_column = j;
        return MB_SINGULAR;
    }
    return MB_OK;
}

static void solve(void *self, double *x)
{
    const factors *f = self;
    gsl_vector_view vector = gsl_vector_view_array(x, f->rows.size);
    gsl_linalg_LU_svx(&f->lu.matrix, &f->rows, &vector.vector);
}

const mb_lu_method mb_dense_method = {.create = create, .free = release, .factor = factor, .solve = solve};
