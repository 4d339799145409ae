/* solver/integrators/explicit/runge_kutta.h: any explicit Runge-Kutta method, from its table:
 *     k_i = f(t + c_i h, y + h sum_j a_ij k_j).
 * The last stage of a step is f at its end, so that row of `a` holds the weights b, and it is the next first stage. */
#ifndef SOLVER_INTEGRATORS_EXPLICIT_RUNGE_KUTTA_H
#define SOLVER_INTEGRATORS_EXPLICIT_RUNGE_KUTTA_H
#include "solver/integrators/march.h"

enum { MB_MOST_STAGES = 16, MB_MOST_DENSE_TERMS = 4 };

typedef struct {
    int stages;       /* of a step, with the last */
    int dense_stages; /* further ones, for a step that is interpolated */
    double c[MB_MOST_STAGES], a[MB_MOST_STAGES][MB_MOST_STAGES];
    double e[MB_MOST_STAGES]; /* the error is h sum e_i k_i; not needed for fixed steps */
    /* Optional: the weights of a result of still lower order. With s and r the norms of the two errors, the estimate is
     * then s^2 / sqrt(s^2 + r^2 / 100). */
    const double *b_rough;
    /* Dense output at x = (time - t) / h is Hermite's cubic plus x^2 (1 - x)^2 (r_0 + x (r_1 + (1 - x) (r_2 + x r_3))),
     * with r_m = h sum d_mi k_i. Without any d it has order 3. */
    int dense_terms;
    double d[MB_MOST_DENSE_TERMS][MB_MOST_STAGES];
    bool repeats_after_projection; /* its steps are so long that the projection changes the next first stage */
} mb_tableau;

/* The stepper of a table. mb_stepper says what the three numbers are. */
#define MB_RUNGE_KUTTA(tableau, global_order, error_power, stability_limit)                                            \
    {                                                                                                                  \
        .order = (global_order), .pieces = (global_order) * (global_order) / 3, .step_power = (error_power),           \
        .stability = (stability_limit), .table = &(tableau), .create = mb_runge_kutta_create,                          \
        .start = mb_runge_kutta_start, .attempt = mb_runge_kutta_attempt, .interpolate = mb_runge_kutta_interpolate    \
    }
void *mb_runge_kutta_create(mb_march *m);
void mb_runge_kutta_start(mb_march *m);
void mb_runge_kutta_attempt(mb_march *m, double end, mb_attempt *attempt);
void mb_runge_kutta_interpolate(mb_march *m, double t, double *y);

/* For a method with a control of its own, whose workspace begins with this one. */
typedef struct {
    const mb_tableau *table;
    double *k[MB_MOST_STAGES];
    double *stage, *error;
    double h;
    bool has_dense_stages;
} mb_runge_kutta;
void mb_runge_kutta_init(mb_runge_kutta *rk, mb_march *m);
void mb_runge_kutta_begin(mb_runge_kutta *rk, const mb_march *m, double h);
/* Evaluates one stage, from 1 on. Returns its y, which for the last is y_new; NULL if f fails. */
const double *mb_runge_kutta_stage(mb_runge_kutta *rk, mb_march *m, int stage, double end);
void mb_runge_kutta_error(mb_runge_kutta *rk, const mb_march *m); /* into rk->error */

extern const mb_tableau mb_rk4_tableau;
#endif
