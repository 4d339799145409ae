/* solver/cautions.h: tells, once each, when a run takes an element outside the range in which its law holds. */
#ifndef SOLVER_CAUTIONS_H
#define SOLVER_CAUTIONS_H
#include "solver/mechanics/system.h"

typedef struct mb_cautions mb_cautions;

mb_cautions *mb_cautions_create(mb_system *system, arena *a); /* it lives in the arena; NULL without memory */
/* At the system's state, whose time is t, before the memories are renewed. MB_FAILED: a fatal one has come true. The
 * others are only remembered, which allocates nothing, until the second function words them. */
mb_status mb_cautions_check(mb_cautions *cautions, double t, diag *d);
void mb_cautions_tell(mb_cautions *cautions, diag *d);
#endif
