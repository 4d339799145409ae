/* solver/events/complementarity.h: the linear complementarity problem of contacts that touch at once,
 *     p >= 0,   s = W p + b >= 0,   p_i s_i = 0,
 * for a symmetric positive semidefinite W. s is unique. Where p is not, the rows with p_i > 0 are independent. */
#ifndef SOLVER_EVENTS_COMPLEMENTARITY_H
#define SOLVER_EVENTS_COMPLEMENTARITY_H
#include "base/arena.h"

typedef struct {
    size_t count; /* up to the capacity; the caller sets it, W and b */
    double *w;    /* count x count, by rows */
    double *b;    /* INFINITY leaves a row out */
    double *p;
    /* Workspace: */
    size_t *active;
    size_t active_count, factored;
    double *factor, *trial;
} mb_complementarity;

bool mb_complementarity_allocate(arena *a, size_t capacity, mb_complementarity *out); /* false without memory */
bool mb_complementarity_solve(mb_complementarity *problem); /* false if there is no solution */
/* (W p)_i; and in *size the sum of the magnitudes of its terms. */
double mb_complementarity_response(const mb_complementarity *problem, size_t i, double *size);
#endif
