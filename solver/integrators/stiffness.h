/* solver/integrators/stiffness.h: tells the user when a method does not suit a model: its steps are set by stability or
 * by a law that chatters, and not by accuracy. */
#ifndef SOLVER_INTEGRATORS_STIFFNESS_H
#define SOLVER_INTEGRATORS_STIFFNESS_H
#include "solver/integrators/march.h"

typedef struct {
    mb_march *march;
    size_t steps, next_look; /* steps so far, and at which to look again */
    size_t last_look;
    double last_time;     /* of that look */
    size_t sliding_steps; /* since then */
    bool told;
    double start_time, *start; /* the state before the first step */
    double *work;
} mb_stiffness_watch;

bool mb_stiffness_watch_create(mb_stiffness_watch *watch, mb_march *march); /* false without memory */
/* Before every step. It costs 13 evaluations each time that the number of steps has doubled, and warns at most once. */
void mb_stiffness_watch_look(mb_stiffness_watch *watch, diag *d);
/* After fixed steps have failed: adds a note if they were too long to be stable. */
void mb_stiffness_explain_failure(const mb_stiffness_watch *watch, diag *d);
#endif
