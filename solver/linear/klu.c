/* solver/linear/klu.c: factors by SuiteSparse's KLU (Davis and Palamadai Natarajan, ACM TOMS 37, 2010). */
#include <klu.h>
#include <math.h>
#include <stdlib.h>

#include "solver/linear/method.h"

#define DIAGONAL_PREFERENCE 1e-2 /* the proposed pivot is taken if it has this share of its column's largest entry */
#define PIVOT_DECAY 1e-3

typedef struct {
    const mb_columns *matrix;
    klu_common common;
    klu_symbolic *symbolic;
    klu_numeric *numeric;
    double least[]; /* for each pivot, the size below which the pivots are chosen anew */
} factors;

static void release(void *self)
{
    factors *f = self;
    klu_free_numeric(&f->numeric, &f->common);
    klu_free_symbolic(&f->symbolic, &f->common);
    free(f);
}

static void *create(const mb_columns *matrix, const mb_order *order)
{
    factors *f = calloc(1, sizeof *f + (size_t)matrix->size * sizeof(double));
    if (!f) return NULL;
    f->matrix = matrix;
    klu_defaults(&f->common);
    f->common.btf = 0;
    f->common.scale = -1;
    f->common.tol = DIAGONAL_PREFERENCE;
    f->common.initmem = 3;
    f->symbolic =
        klu_analyze_given(matrix->size, matrix->starts, matrix->rows, order->unknowns, order->unknowns, &f->common);
    if (f->symbolic) return f;
    release(f);
    return NULL;
}

/* klu_rcond compares the smallest pivot with the largest, and so misses the decay of any other. Here each pivot is held
 * against its own size when it was chosen. Returns the first that is too small or not finite, or the size. */
static int first_unsound_pivot(const factors *f)
{
    const double *pivots = f->numeric->Udiag;
    int k = 0;
    while (k < f->matrix->size && fabs(pivots[k]) > f->least[k] && isfinite(pivots[k]))
        k++;
    return k;
}

static mb_status factor(void *self, bool afresh, size_t *singular_column)
{
    factors *f = self;
    const mb_columns *m = f->matrix;
    if (!afresh && f->numeric && klu_refactor(m->starts, m->rows, m->values, f->symbolic, f->numeric, &f->common) &&
        f->common.status == KLU_OK && first_unsound_pivot(f) == m->size)
        return MB_OK;
    klu_free_numeric(&f->numeric, &f->common);
    f->numeric = klu_factor(m->starts, m->rows, m->values, f->symbolic, &f->common);
    if (!f->numeric) {
        if (f->common.status != KLU_SINGULAR) return MB_NO_MEMORY;
        *singular_column = (size_t)f->common.singular_col;
        return MB_SINGULAR;
    }
    const double *pivots = f->numeric->Udiag;
    for (int k = 0; k < m->size; k++)
        f->least[k] = PIVOT_DECAY * fabs(pivots[k]);
    const int unsound = first_unsound_pivot(f);
    if (unsound == m->size) return MB_OK;
    *singular_column = (size_t)f->symbolic->Q[unsound];
    klu_free_numeric(&f->numeric, &f->common);
    return MB_SINGULAR;
}

static void solve(void *self, double *x)
{
    factors *f = self;
    klu_solve(f->symbolic, f->numeric, f->matrix->size, 1, x, &f->common);
}

const mb_lu_method mb_klu_method = {.create = create, .free = release, .factor = factor, .solve = solve};
