/* solver/integrators/implicit/multistep.h: the state of the Adams and BDF methods, for the two files that take their
 * steps and choose their orders. Norms are maximum norms, weighted at the start of the step. */
#ifndef SOLVER_INTEGRATORS_IMPLICIT_MULTISTEP_H
#define SOLVER_INTEGRATORS_IMPLICIT_MULTISTEP_H
#include "solver/integrators/implicit/formulas.h"
#include "solver/integrators/march.h"

typedef struct {
    bool stiff, may_switch; /* BDF is in use; and Adams may take over */
    int order, dense_order; /* of the next step, and of the last */
    double h;               /* to which z is scaled */
    double *z[MB_MOST_ADAMS_ORDER + 1], *predicted[MB_MOST_ADAMS_ORDER + 1];
    double *e, *e_old, *change; /* the correction of this step and of the last; and of one pass */
    double size;                /* the norm of y */

    double sigma; /* 1 / (h l_0) of the factors; 0 if they are void */
    int matrix_age;
    double radius; /* the largest magnitude among the eigenvalues of J, if the family may switch */
    double rate;   /* of the corrector, over recent steps */

    int order_wait, switch_wait; /* steps before the next choice */
    int failures;                /* of the error test, in a row */
    double most_growth;
    double lipschitz, recent_lipschitz; /* the last estimate; and the largest since the last choice of order, or 0 */
    bool held_by_stability;             /* that limited the last change of an Adams step */
    double *work;
} mb_multistep;

#define MB_SWITCH_WAIT 20

static inline const mb_formula *mb_multistep_formula(const mb_multistep *s, int order)
{
    return s->stiff ? &mb_bdf_formulas[order] : &mb_adams_formulas[order];
}

/* Each chooses the next order, and returns the factor for the step. `error` is that of the attempt. */
double mb_multistep_after_success(mb_multistep *s, mb_march *m, double error);
double mb_multistep_after_failure(mb_multistep *s, const mb_march *m, double error);
#endif
