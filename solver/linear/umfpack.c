/* solver/linear/umfpack.c: factors by SuiteSparse's UMFPACK (Davis, ACM TOMS 30, 2004), in an order of its own. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <umfpack.h>

#include "base/arena.h"
#include "solver/linear/method.h"

typedef struct {
    arena arena;
    const mb_columns *matrix;
    int *rows, *places; /* UMFPACK wants each column's rows in rising order; where each entry is put for that */
    double *values;
    double control[UMFPACK_CONTROL];
    void *symbolic, *numeric;
    double *pivots, *right_side, *work;
    int *columns, *integer_work;
} factors;

static void release(void *self)
{
    factors *f = self;
    umfpack_di_free_numeric(&f->numeric);
    umfpack_di_free_symbolic(&f->symbolic);
    arena_free(&f->arena);
    free(f);
}

static bool sort_rows(factors *f)
{
    const mb_columns *m = f->matrix;
    const int count = m->starts[m->size];
    int *columns = ARENA_NEW(&f->arena, int, (size_t)count), *starts = ARENA_NEW(&f->arena, int, (size_t)m->size + 1);
    return !f->arena.failed && umfpack_di_col_to_triplet(m->size, m->starts, columns) == UMFPACK_OK &&
           umfpack_di_triplet_to_col(m->size, m->size, count, m->rows, columns, NULL, starts, f->rows, NULL,
                                     f->places) == UMFPACK_OK;
}

static void *create(const mb_columns *matrix, const mb_order *order)
{
    (void)order;
    factors *f = calloc(1, sizeof *f);
    if (!f) return NULL;
    const size_t size = (size_t)matrix->size, count = (size_t)matrix->starts[size];
    arena *a = &f->arena;
    f->matrix = matrix;
    f->rows = ARENA_NEW(a, int, count);
    f->places = ARENA_NEW(a, int, count);
    f->values = ARENA_NEW(a, double, count);
    f->pivots = ARENA_NEW(a, double, size);
    f->right_side = ARENA_NEW(a, double, size);
    f->work = ARENA_NEW(a, double, size);
    f->columns = ARENA_NEW(a, int, size);
    f->integer_work = ARENA_NEW(a, int, size);
    umfpack_di_defaults(f->control);
    f->control[UMFPACK_STRATEGY] = UMFPACK_STRATEGY_UNSYMMETRIC; /* constraint rows have no diagonal to pivot on */
    f->control[UMFPACK_SCALE] = UMFPACK_SCALE_NONE;
    f->control[UMFPACK_IRSTEP] = 0;
    if (sort_rows(f) && umfpack_di_symbolic(matrix->size, matrix->size, matrix->starts, f->rows, NULL, &f->symbolic,
                                            f->control, NULL) == UMFPACK_OK)
        return f;
    release(f);
    return NULL;
}

static mb_status factor(void *self, bool afresh, size_t *singular_column)
{
    (void)afresh;
    factors *f = self;
    const mb_columns *m = f->matrix;
    for (int k = 0; k < m->starts[m->size]; k++)
        f->values[f->places[k]] = m->values[k];
    umfpack_di_free_numeric(&f->numeric);
    if (umfpack_di_numeric(m->starts, f->rows, f->values, f->symbolic, &f->numeric, f->control, NULL) < 0 ||
        umfpack_di_get_numeric(NULL, NULL, NULL, NULL, NULL, NULL, NULL, f->columns, f->pivots, NULL, NULL,
                               f->numeric) < 0)
        return MB_NO_MEMORY;
    for (int k = 0; k < m->size; k++) {
        if (isnormal(f->pivots[k])) continue;
        *singular_column = (size_t)f->columns[k];
        return MB_SINGULAR;
    }
    return MB_OK;
}

static void solve(void *self, double *x)
{
    factors *f = self;
    memcpy(f->right_side, x, (size_t)f->matrix->size * sizeof *x);
    umfpack_di_wsolve(UMFPACK_A, NULL, NULL, NULL, x, f->right_side, f->numeric, f->control, NULL, f->integer_work,
                      f->work);
}

const mb_lu_method mb_umfpack_method = {.create = create, .free = release, .factor = factor, .solve = solve};
