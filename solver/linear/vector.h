/* solver/linear/vector.h: arrays of numbers as vectors. The norms pass a NaN on. */
#ifndef SOLVER_LINEAR_VECTOR_H
#define SOLVER_LINEAR_VECTOR_H
#include <math.h>
#include <string.h>

#include "base/number.h"

static inline void vector_zero(double *x, size_t count)
{
    memset(x, 0, count * sizeof *x);
}

static inline void vector_copy(double *to, const double *from, size_t count)
{
    memcpy(to, from, count * sizeof *to);
}

/* sum += factor x */
static inline void vector_add(double *sum, double factor, const double *x, size_t count)
{
    for (size_t i = 0; i < count; i++)
        sum[i] += factor * x[i];
}

static inline void vector_scale(double *x, double factor, size_t count)
{
    for (size_t i = 0; i < count; i++)
        x[i] *= factor;
}

static inline double vector_inner(const double *x, const double *y, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += x[i] * y[i];
    return sum;
}

static inline double vector_length(const double *x, size_t count)
{
    return sqrt(vector_inner(x, x, count));
}

static inline double vector_largest(const double *x, size_t count)
{
    double largest = 0;
    for (size_t i = 0; i < count; i++)
        largest = number_worst(largest, fabs(x[i]));
    return largest;
}

/* Where the largest magnitude is, or the first NaN; 0 if there are none. */
static inline size_t vector_largest_at(const double *x, size_t count)
{
    size_t at = 0;
    for (size_t i = 1; i < count && !isnan(x[at]); i++)
        if (!(fabs(x[i]) <= fabs(x[at]))) at = i;
    return at;
}
#endif
