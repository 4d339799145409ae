/* solver/events/stride.h: one step of any integrator, as the search for events needs it: it can be looked into, and
 * taken back. Private to this folder. */
#ifndef SOLVER_EVENTS_STRIDE_H
#define SOLVER_EVENTS_STRIDE_H
#include "solver/integrators/integrator.h"

typedef struct {
    mb_course *course; /* its `now` is the end of the step */
    const mb_integrator *integrator;
    void *method;
    mb_motion start, scratch;
    double usual;  /* the length of steps that no event shortens */
    bool coasting; /* the step is a Taylor series */
    bool stale;    /* `now` is not the integrator's own, so it must restart */
} mb_stride;

/* Ends at `stop` or before. If `coast`, it is a Taylor series with the forces of its start, and ends there. */
mb_status mb_stride_take(mb_stride *stride, double stop, bool coast, diag *d);
void mb_stride_undo(mb_stride *stride);
/* Whether a step to `stop` is so short that an implicit method would give mostly round-off. */
bool mb_stride_is_tiny(const mb_stride *stride, double stop);
double mb_stride_instant(const mb_stride *stride); /* times that differ by less are one */

/* Each leaves the system at the state that it gives. t may lie up to MB_OVERRUN of the step beyond its end. */
void mb_stride_at(mb_stride *stride, double t, mb_motion *out);
mb_status mb_stride_projected_at(mb_stride *stride, double t, mb_motion *out, diag *d); /* q and v on the constraints */
/* Whether the accelerations or multipliers of two consistent states, an instant apart, differ by more than round-off.
 */
bool mb_stride_jumps(const mb_layout *layout, const mb_motion *before, const mb_motion *after);
#endif
