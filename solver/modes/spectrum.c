/* solver/modes/spectrum.c: the eigenvalues of S, without those of the cyclic coordinates. */
#include <gsl/gsl_blas.h>
#include <gsl/gsl_eigen.h>
#include <gsl/gsl_errno.h>
#include <gsl/gsl_linalg.h>
#include <stdlib.h>

#include "solver/culprit.h"
#include "solver/linear/vector.h"
#include "solver/modes/linear.h"

/* Of the largest singular value of S: smaller ones are its errors. */
#define EXACT_NOISE 1e-11
#define DIFFERENCE_NOISE 1e-9
#define LEAST_GROWTH 1e-8 /* of the largest |s| */

double spectrum_scale(const double *matrix, size_t freedoms)
{
    double scale = 0;
    for (size_t i = freedoms; i < 2 * freedoms; i++) {
        const double *row = matrix + i * 2 * freedoms;
        scale = fmax(scale, fmax(sqrt(vector_largest(row, freedoms)), vector_largest(row + freedoms, freedoms)));
    }
    return scale;
}

/* S for the state (scale z, w), which has the same eigenvalues. */
static double *balanced_copy(arena *a, const double *matrix, size_t n, double scale)
{
    double *copy = arena_copy(a, matrix, 4 * n * n, sizeof *copy);
    for (size_t i = 0; copy && i < n; i++) {
        vector_scale(copy + i * 2 * n + n, scale, n);
        vector_scale(copy + (n + i) * 2 * n, 1 / scale, n);
    }
    return copy;
}

/* A cyclic coordinate has a defective eigenvalue 0, which errors would split into a pair that looks unstable. So S is
 * replaced by W^T S W, with W the right singular vectors above the noise, until none is left below it. Returns the size
 * that remains. */
static size_t remove_cyclic(arena *a, double *matrix, size_t size, double noise, int *trouble)
{
    const size_t entries = size * size;
    double *left = ARENA_NEW(a, double, entries), *right = ARENA_NEW(a, double, entries);
    double *values = ARENA_NEW(a, double, 2 * size);
    while (size > 0 && !a->failed) {
        gsl_matrix_view s = gsl_matrix_view_array(matrix, size, size), u = gsl_matrix_view_array(left, size, size);
        gsl_matrix_view v = gsl_matrix_view_array(right, size, size);
        gsl_vector_view sigma = gsl_vector_view_array(values, size), work = gsl_vector_view_array(values + size, size);
        vector_copy(left, matrix, size * size);
        *trouble |= gsl_linalg_SV_decomp(&u.matrix, &v.matrix, &sigma.vector, &work.vector);
        size_t kept = 0;
        while (kept < size && values[kept] > noise)
            kept++;
        if (kept == size || kept == 0) return kept;
        gsl_matrix_view w = gsl_matrix_submatrix(&v.matrix, 0, 0, size, kept);
        gsl_matrix_view product = gsl_matrix_view_array(left, size, kept);
        gsl_matrix_view reduced = gsl_matrix_view_array(matrix, kept, kept);
        gsl_blas_dgemm(CblasNoTrans, CblasNoTrans, 1, &s.matrix, &w.matrix, 0, &product.matrix);
        gsl_blas_dgemm(CblasTrans, CblasNoTrans, 1, &w.matrix, &product.matrix, 0, &reduced.matrix);
        size = kept;
    }
    return 0;
}

typedef struct {
    size_t count;
    double complex *values, *vectors; /* vector j is column j of a matrix that is stored by rows */
} eigensystem;

/* It destroys the matrix. */
static eigensystem decompose(arena *a, double *matrix, size_t size, int *trouble)
{
    const size_t entries = size * size;
    eigensystem found = {size, ARENA_NEW(a, double complex, size), ARENA_NEW(a, double complex, entries)};
    gsl_eigen_nonsymmv_workspace *work = size > 0 && !a->failed ? gsl_eigen_nonsymmv_alloc(size) : NULL;
    if (!work) {
        a->failed |= size > 0;
        return (eigensystem){0};
    }
    gsl_matrix_view s = gsl_matrix_view_array(matrix, size, size);
    gsl_vector_complex_view values = gsl_vector_complex_view_array((double *)found.values, size);
    gsl_matrix_complex_view vectors = gsl_matrix_complex_view_array((double *)found.vectors, size, size);
    *trouble |= gsl_eigen_nonsymmv(&s.matrix, &values.vector, &vectors.matrix, work);
    gsl_eigen_nonsymmv_free(work);
    return found;
}

static eigensystem without_cyclic(arena *a, const double *matrix, size_t n, double scale, double noise, int *trouble)
{
    double *copy = balanced_copy(a, matrix, n, scale);
    return copy ? decompose(a, copy, remove_cyclic(a, copy, 2 * n, noise, trouble), trouble) : (eigensystem){0};
}

/* Takes it out of the list, so that equal eigenvalues get different vectors. Gives `count` if none is left. */
static size_t take_nearest(const eigensystem *from, double complex s, double *distance)
{
    size_t nearest = from->count;
    *distance = INFINITY;
    for (size_t i = 0; i < from->count; i++) {
        if (!(cabs(from->values[i] - s) < *distance)) continue;
        *distance = cabs(from->values[i] - s);
        nearest = i;
    }
    if (nearest < from->count) from->values[nearest] = NAN;
    return nearest;
}

static int by_size(const void *left, const void *right)
{
    const double complex a = ((const mb_mode *)left)->s, b = ((const mb_mode *)right)->s;
    if (fabs(cabs(a) - cabs(b)) > 1e-7 * cabs(a)) return cabs(a) < cabs(b) ? -1 : 1;
    return (creal(a) < creal(b)) - (creal(a) > creal(b));
}

/* A real part within its uncertainty is 0. `coarser` has no values for an exact S. */
static void list_modes(arena *a, const eigensystem *kept, const eigensystem *coarser, mb_mode_list *modes)
{
    double largest = 0;
    for (size_t i = 0; i < kept->count; i++)
        largest = fmax(largest, cabs(kept->values[i]));
    for (size_t i = 0; i < kept->count; i++) {
        const double complex s = kept->values[i];
        mb_mode *mode = cimag(s) >= 0 ? ARENA_PUSH(a, *modes) : NULL;
        if (!mode) continue;
        double change = 0;
        if (coarser->values) take_nearest(coarser, s, &change);
        const bool is_certain = fabs(creal(s)) > fmax(LEAST_GROWTH * largest, isfinite(change) ? change : 0);
        *mode = (mb_mode){is_certain || cimag(s) == 0 ? s : cimag(s) * I, is_certain && creal(s) > 0};
    }
    if (modes->count > 0) qsort(modes->items, modes->count, sizeof(mb_mode), by_size);
}

/* The shapes are those of the whole S, from which no coordinate has been removed. */
static void add_shapes(arena *a, const linear_model *model, const eigensystem *whole, mb_mode_list *modes)
{
    double complex *z = ARENA_NEW(a, double complex, model->count);
    for (size_t m = 0; m < modes->count && !a->failed; m++) {
        double distance = 0;
        const size_t column = take_nearest(whole, modes->items[m].s, &distance);
        for (size_t i = 0; column < whole->count && i < model->count; i++)
            z[i] = whole->vectors[i * whole->count + column];
        shape_describe(a, model, z, &modes->items[m]);
    }
}

mb_status spectrum_find(arena *a, const linear_model *model, const double *matrix, const double *coarser,
                        const mb_imbalance *left, mb_spectrum *out, diag *d)
{
    const size_t n = model->count;
    const double scale = fmax(spectrum_scale(matrix, n), left->rate);
    *out = (mb_spectrum){.freedoms = n};
    if (n == 0) return MB_OK;
    /* What is left of the imbalance acts as a false stiffness. */
    const double unit = scale > 0 ? scale : 1, false_stiffness = 10 * left->share * left->rate * left->rate;
    const double noise = fmax((coarser ? DIFFERENCE_NOISE : EXACT_NOISE) * unit, false_stiffness / unit);
    int trouble = !isfinite(vector_largest(matrix, 4 * n * n));
    gsl_error_handler_t *handler = gsl_set_error_handler_off();
    const eigensystem kept = trouble ? (eigensystem){0} : without_cyclic(a, matrix, n, unit, noise, &trouble);
    const eigensystem other =
        coarser && !trouble ? without_cyclic(a, coarser, n, unit, noise, &trouble) : (eigensystem){0};
    double *copy = kept.count > 0 ? balanced_copy(a, matrix, n, unit) : NULL;
    const eigensystem whole = copy ? decompose(a, copy, 2 * n, &trouble) : (eigensystem){0};
    gsl_set_error_handler(handler);
    if (trouble) {
        diag_error(d, mb_model_place(model->layout), "the eigenvalues of the linearised model cannot be found");
        diag_remedy(d, "look for a law without a finite slope in this state, such as a root at 0");
        return MB_FAILED;
    }
    out->zeros = 2 * n - kept.count;
    out->resolution = sqrt(noise * unit);
    list_modes(a, &kept, &other, &out->modes);
    add_shapes(a, model, &whole, &out->modes);
    return a->failed ? diag_no_memory(d) : MB_OK;
}
