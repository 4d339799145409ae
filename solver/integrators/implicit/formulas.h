/* solver/integrators/implicit/formulas.h: the Adams-Moulton and backward differentiation formulas in Nordsieck's form,
 * in which a step predicts z_j = h^j y^(j) / j! by Taylor's series and then adds l_j e. */
#ifndef SOLVER_INTEGRATORS_IMPLICIT_FORMULAS_H
#define SOLVER_INTEGRATORS_IMPLICIT_FORMULAS_H

enum { MB_MOST_ADAMS_ORDER = 12, MB_MOST_BDF_ORDER = 5 };

typedef struct {
    double l[MB_MOST_ADAMS_ORDER + 1];
    /* The local errors at one order less, at this order and at one more are z_q, e and the change of e over these. */
    double lower, same, higher;
    double stability; /* of Adams: the largest h times the Lipschitz constant */
} mb_formula;

/* By order, from 1. */
extern const mb_formula mb_adams_formulas[MB_MOST_ADAMS_ORDER + 1], mb_bdf_formulas[MB_MOST_BDF_ORDER + 1];
#endif
