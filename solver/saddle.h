/* solver/saddle.h: solves K0 (x, mu) = (top, bottom) with K0 = (M, B^T; B, 0), at the state that the system is in.
 * Redundant rows are left out and get mu = 0. M alone is never inverted, so bodies may be massless. A motion that has
 * no inertia and that no row forbids is left out too: the solution has none of it. */
#ifndef SOLVER_SADDLE_H
#define SOLVER_SADDLE_H
#include "solver/mechanics/system.h"

typedef struct mb_saddle mb_saddle;
#define MB_RANK_TOLERANCE 1e-8

/* The system outlives it. All rows start switched on. */
mb_status mb_saddle_create(mb_system *system, mb_saddle **out, diag *d);
void mb_saddle_free(mb_saddle *saddle); /* accepts NULL */

/* A flag for each row of the system, which the caller may change before factorising. */
bool *mb_saddle_rows_off(mb_saddle *saddle);
/* A flag for each of the nv coordinates that the last factorisation left out for want of inertia. */
const bool *mb_saddle_without_inertia(const mb_saddle *saddle);
/* The same flags for those motions on which no load works either, at the system's state. Returns how many are set. */
size_t mb_saddle_find_idle(mb_saddle *saddle, bool *idle);

/* The rank test on `rows` (those of mb_system_rows, perhaps overwritten): a row is redundant if it lies within
 * `tolerance` of the span of those before it. Sets a flag for each row, and returns how many are set. `redundant` may
 * be mb_saddle_rows_off. */
size_t mb_saddle_find_redundant(mb_saddle *saddle, const mb_row *rows, double tolerance, bool *redundant);

/* -epsilon I takes the place of the 0 in K0, which is then regular whatever the rank of B. */
void mb_saddle_set_compliance(mb_saddle *saddle, double epsilon);

/* Fills K0 and factorises it. */
mb_status mb_saddle_factor(mb_saddle *saddle, diag *d);
/* Factorises what the caller has filled with mb_system_fill_saddle, and perhaps overwritten. */
mb_status mb_saddle_factor_filled(mb_saddle *saddle, diag *d);
size_t mb_saddle_singular_unknown(const mb_saddle *saddle); /* after MB_SINGULAR */
void mb_saddle_solve(mb_saddle *saddle, double *x);         /* nv + row_count numbers, in place */

mb_system *mb_saddle_system(const mb_saddle *saddle);
double *mb_saddle_vector(mb_saddle *saddle); /* room for one x; the functions of assembly.h overwrite it */
#endif
