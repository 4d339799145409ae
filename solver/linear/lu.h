/* solver/linear/lu.h: LU factors of a sparse matrix with a fixed pattern, which is analysed once. Unknowns can be
 * switched off within that pattern: their row and column are then those of the identity. */
#ifndef SOLVER_LINEAR_LU_H
#define SOLVER_LINEAR_LU_H
#include "solver/mechanics/system.h"

typedef struct mb_lu mb_lu;

/* `matrix` is one of the system's two, and outlives the factors. The model's `linear_solver` makes them. NULL without
 * memory. */
mb_lu *mb_lu_create(mb_system *system, const mb_matrix *matrix);
void mb_lu_free(mb_lu *lu);                           /* accepts NULL */
void mb_lu_set_compliance(mb_lu *lu, double epsilon); /* puts -epsilon on the diagonal of the constraint rows */

/* Factorises the matrix's present values. `off` has a flag for each unknown. MB_SINGULAR also stands for values that
 * are not finite. */
mb_status mb_lu_factor(mb_lu *lu, const bool *off);
size_t mb_lu_singular_column(const mb_lu *lu); /* after MB_SINGULAR */
void mb_lu_solve(mb_lu *lu, double *x);        /* in place; an unknown that is off gets 0 */
#endif
