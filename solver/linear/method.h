/* solver/linear/method.h: what a way of factorising must offer. Scaling and switching off are done before it. */
#ifndef SOLVER_LINEAR_METHOD_H
#define SOLVER_LINEAR_METHOD_H
#include "base/diag.h"

/* A square matrix by columns: column j is rows[k] and values[k] for k from starts[j] up to starts[j + 1]. */
typedef struct {
    int size;
    int *starts, *rows;
    double *values;
} mb_columns;

/* The pivots that are proposed, first to last. They come in groups, each a body and the rows that follow it. */
typedef struct {
    int *unknowns;
    int *group_starts; /* places among the unknowns, and then their number */
    int group_count;
} mb_order;

typedef struct {
    /* Analyses the pattern. The matrix outlives the result, which is NULL without memory. */
    void *(*create)(const mb_columns *matrix, const mb_order *order);
    void (*free)(void *self);
    /* `afresh`: the scaling or the zeros have changed, so earlier pivots mean nothing. */
    mb_status (*factor)(void *self, bool afresh, size_t *singular_column);
    void (*solve)(void *self, double *x);
} mb_lu_method;

extern const mb_lu_method mb_frontal_method, mb_klu_method, mb_umfpack_method, mb_dense_method;
#endif
