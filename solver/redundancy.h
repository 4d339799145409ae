/* solver/redundancy.h: follows the rank of the constraints through a run. Some rows are redundant in one position only,
 * as in a parallelogram that lies flat; they are switched off there, in the saddle's flags, and on again beyond it. */
#ifndef SOLVER_REDUNDANCY_H
#define SOLVER_REDUNDANCY_H
#include "solver/assembly.h"

typedef struct mb_redundancy mb_redundancy;

/* From a consistent start. It lives in the arena; NULL without memory. */
mb_redundancy *mb_redundancy_create(mb_saddle *saddle, const mb_motion *start, arena *a);
size_t mb_redundancy_returning(const mb_redundancy *watch); /* how many of the rows that are off may come back */
/* These return how many rows they switched, and may leave the system at that motion. The first is for a step from it
 * that has failed; the second too, if that did not help, and takes rows that are only nearly redundant. The third is
 * for every accepted step. Once a row has come back, it also does the second unasked, before round-off does harm. */
size_t mb_redundancy_switch_off(mb_redundancy *watch, const mb_motion *at);
size_t mb_redundancy_switch_near_off(mb_redundancy *watch, const mb_motion *at);
size_t mb_redundancy_switch_on(mb_redundancy *watch, const mb_motion *at);
#endif
