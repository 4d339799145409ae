/* solver/modes/start.h: the start of a run with `statics`. */
#ifndef SOLVER_MODES_START_H
#define SOLVER_MODES_START_H
#include "solver/assembly.h"

/* As mb_initial_motion, but with `statics` from an equilibrium at t = 0, where only the drivers give the bodies a
 * velocity. It warns if that equilibrium is unstable. Rigid contacts are left open, as at any start. */
mb_status mb_starting_motion(mb_saddle *saddle, const mb_settings *settings, mb_motion *motion, double *velocity_change,
                             diag *d);
#endif
