/* solver/linear/ordering.h: an order of elimination from the graph of the bodies. */
#ifndef SOLVER_LINEAR_ORDERING_H
#define SOLVER_LINEAR_ORDERING_H
#include "solver/mechanics/system.h"

/* Writes the matrix's unknowns, first to last. False without memory. */
bool mb_elimination_order(mb_system *system, const mb_matrix *matrix, int *order);
#endif
