/* solver/linear/columns.h: a matrix of the mechanics in the form that sparse solvers take. */
#ifndef SOLVER_LINEAR_COLUMNS_H
#define SOLVER_LINEAR_COLUMNS_H
#include "solver/linear/method.h"
#include "solver/mechanics/system.h"

#define MB_NO_SOURCE (-1)

/* Every column starts with its diagonal entry, so that any unknown can be switched off. Returns for each entry its
 * place among the matrix's values, or MB_NO_SOURCE. All lives in the arena; NULL without memory. */
int32_t *mb_gather_columns(const mb_matrix *matrix, arena *a, mb_columns *out);
#endif
