/* solver/events/events.h: what lies between a run and its integrator. It ends steps at impacts, at lift-off and at the
 * switches of laws, carries the state across them, restarts the integrator, and sums the scene's integrals. A model
 * without rigid contacts keeps the integrator's own steps under the legacy and v2 profiles and with `newton: fixed`. */
#ifndef SOLVER_EVENTS_EVENTS_H
#define SOLVER_EVENTS_EVENTS_H
#include "solver/integrators/integrator.h"

typedef struct mb_events mb_events;

/* Where the last step has led. An event can cut it short of the course's `now`. */
typedef struct {
    double t; /* as it is reported: an event within round-off of a step's stop has that time */
    const mb_motion *motion;
    const mb_motion *before; /* the other side, if forces or velocities jump there; else NULL */
    bool is_impact;
} mb_arrival;

/* It settles the contacts at the course's consistent start, so the integrator is created after it, and is handed over
 * with mb_events_use. It lives in the course's arena. */
mb_status mb_events_create(mb_course *course, const mb_integrator *integrator, mb_events **out, diag *d);
void mb_events_use(mb_events *events, void *method);

/* As an integrator's `step`. The caller then renews the memories, at the arrival. */
mb_status mb_events_step(mb_events *events, double stop, diag *d);
const mb_arrival *mb_events_arrival(const mb_events *events);

/* These two give the system the memories that belong to the arrival's `before`, or to a time within the last step, and
 * return that state. mb_events_return must follow. */
const mb_motion *mb_events_visit_before(mb_events *events);
const mb_motion *mb_events_visit(mb_events *events, double t);
void mb_events_return(mb_events *events);
#endif
