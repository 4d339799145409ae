/* solver/ode/linearised.h: what the implicit methods need of J = df/dy: solutions of (sigma - J) x = r, for one real
 * and one complex shift sigma at a time. An implementation is a struct that begins with this one. */
#ifndef SOLVER_ODE_LINEARISED_H
#define SOLVER_ODE_LINEARISED_H
#include <stdbool.h>

typedef struct mb_linearised mb_linearised;
struct mb_linearised {
    /* Takes J at (t, y), right after the evaluation there that gave f. It may evaluate elsewhere. */
    bool (*renew)(mb_linearised *self, double t, const double *y, const double *f);
    /* False if the matrix is singular. A shift is real if `imaginary` is 0. */
    bool (*factor)(mb_linearised *self, double real, double imaginary);
    /* In place: with the real shift if `imaginary` is NULL, else with the complex one. */
    void (*solve)(mb_linearised *self, double *real, double *imaginary);
    void (*free)(mb_linearised *self); /* NULL if it has nothing outside an arena */
};
#endif
