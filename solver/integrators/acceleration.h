/* solver/integrators/acceleration.h: the operations of an mb_integrator, for every method of model/methods.h. The
 * settings' `type` picks the stepper. */
#ifndef SOLVER_INTEGRATORS_ACCELERATION_H
#define SOLVER_INTEGRATORS_ACCELERATION_H
#include "solver/integrators/integrator.h"

mb_status mb_acceleration_create(mb_course *course, void **self, diag *d);
void mb_acceleration_free(void *self);
mb_status mb_acceleration_step(void *self, double stop, diag *d);
void mb_acceleration_restart(void *self);
void mb_acceleration_within(void *self, double t, mb_motion *out);
/* Into how many pieces the last step, of length h, must be cut for the checks to interpolate within each. */
int mb_acceleration_pieces(const void *self, double h);
#endif
