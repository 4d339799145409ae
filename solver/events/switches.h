/* solver/events/switches.h: steps that respect the laws. A step ends where a law changes its formula, in time or in the
 * state, and is short where a smooth law has a narrow feature. Private to this folder.
 *
 * A step across a jump has seen the wrong forces, and cannot be cut. So steps aim just short of the jump, and are taken
 * back if they pass it; the rest of the way is extrapolated. */
#ifndef SOLVER_EVENTS_SWITCHES_H
#define SOLVER_EVENTS_SWITCHES_H
#include "solver/events/stride.h"

typedef struct mb_switches mb_switches;

/* It lives in the course's arena; *out is NULL if no law needs it. Where a law switches at the very start, the course's
 * accelerations become those just after it. */
mb_status mb_switches_create(mb_stride *stride, mb_switches **out, diag *d);
/* One stride towards `stop`. If *crossed it has met a switch, and `before` and `after` are consistent states on the two
 * sides, an instant apart. */
mb_status mb_switches_step(mb_switches *switches, double stop, mb_motion *before, mb_motion *after, bool *crossed,
                           diag *d);
#endif
