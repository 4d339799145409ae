/* solver/linear/ordering.h: an order of elimination from the graph of the bodies. */
#ifndef SOLVER_LINEAR_ORDERING_H
#define SOLVER_LINEAR_ORDERING_H
#include "solver/linear/method.h"
#include "solver/mechanics/system.h"

/* The order lives in the arena. False without memory. */
bool mb_elimination_order(mb_system *system, const mb_matrix *matrix, arena *a, mb_order *order);
#endif
