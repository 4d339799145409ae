/* solver/ode/dense_linearised.c: (sigma - J) x = r with J from forward differences, by GSL's dense LU. */
#include <float.h>
#include <gsl/gsl_linalg.h>

#include "solver/linear/vector.h"
#include "solver/ode/ode.h"

#define LEAST_SIZE 1e-2 /* of a component's scale: smaller differences would drown in the round-off of f */

typedef struct {
    mb_linearised base;
    mb_ode *ode;
    size_t size;
    double *columns;                        /* of J, one after another */
    double *real_factors, *complex_factors; /* by rows; the second in pairs of real and imaginary parts */
    gsl_permutation real_order, complex_order;
    double *work; /* two states */
} dense;

static bool renew(mb_linearised *self, double t, const double *y, const double *f)
{
    dense *s = (dense *)self;
    double *moved = s->work;
    vector_copy(moved, y, s->size);
    for (size_t j = 0; j < s->size; j++) {
        const double scale = s->ode->scales[j];
        double *column = s->columns + j * s->size;
        moved[j] += sqrt(DBL_EPSILON) * fmax(fabs(y[j]), LEAST_SIZE * scale);
        if (!s->ode->op->rates(s->ode, t, moved, column)) return false;
        vector_add(column, -1, f, s->size);
        vector_scale(column, 1 / (moved[j] - y[j]), s->size);
        moved[j] = y[j];
    }
    return true;
}

static bool factor(mb_linearised *self, double real, double imaginary)
{
    dense *s = (dense *)self;
    const size_t n = s->size, width = imaginary != 0 ? 2 : 1;
    double *values = width == 2 ? s->complex_factors : s->real_factors;
    if (n == 0) return true;
    for (size_t i = 0; i < n; i++) {
        for (size_t j = 0; j < n; j++) {
            values[width * (i * n + j)] = (i == j ? real : 0) - s->columns[j * n + i];
            if (width == 2) values[2 * (i * n + j) + 1] = i == j ? imaginary : 0;
        }
    }
    int sign = 0;
    if (width == 2) {
        gsl_matrix_complex_view matrix = gsl_matrix_complex_view_array(values, n, n);
        gsl_linalg_complex_LU_decomp(&matrix.matrix, &s->complex_order, &sign);
    } else {
        gsl_matrix_view matrix = gsl_matrix_view_array(values, n, n);
        gsl_linalg_LU_decomp(&matrix.matrix, &s->real_order, &sign);
    }
    for (size_t i = 0; i < n; i++)
        if (!isnormal(vector_largest(values + width * (i * n + i), width))) return false;
    return true;
}

static void solve(mb_linearised *self, double *real, double *imaginary)
{
    dense *s = (dense *)self;
    const size_t n = s->size;
    if (n == 0) return;
    if (!imaginary) {
        const gsl_matrix_view factors = gsl_matrix_view_array(s->real_factors, n, n);
        gsl_vector_view x = gsl_vector_view_array(real, n);
        gsl_linalg_LU_svx(&factors.matrix, &s->real_order, &x.vector);
        return;
    }
    for (size_t i = 0; i < n; i++) {
        s->work[2 * i] = real[i];
        s->work[2 * i + 1] = imaginary[i];
    }
    const gsl_matrix_complex_view factors = gsl_matrix_complex_view_array(s->complex_factors, n, n);
    gsl_vector_complex_view x = gsl_vector_complex_view_array(s->work, n);
    gsl_linalg_complex_LU_svx(&factors.matrix, &s->complex_order, &x.vector);
    for (size_t i = 0; i < n; i++) {
        real[i] = s->work[2 * i];
        imaginary[i] = s->work[2 * i + 1];
    }
}

mb_linearised *mb_dense_linearise(mb_ode *ode, arena *a)
{
    const size_t n = ode->size, square = n * n;
    dense *s = ARENA_NEW(a, dense, 1);
    if (!s) return NULL;
    *s = (dense){.base = {.renew = renew, .factor = factor, .solve = solve},
                 .ode = ode,
                 .size = n,
                 .columns = ARENA_NEW(a, double, square),
                 .real_factors = ARENA_NEW(a, double, square),
                 .complex_factors = ARENA_NEW(a, double, 2 * square),
                 .real_order = {n, ARENA_NEW(a, size_t, n)},
                 .complex_order = {n, ARENA_NEW(a, size_t, n)},
                 .work = ARENA_NEW(a, double, 2 * n)};
    return a->failed ? NULL : &s->base;
}
