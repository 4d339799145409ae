/* solver/integrators/integrator.h: what a family of integrators must offer. A run (solver/state.c) keeps the rows of
 * the results, the counts of turns and the redundant rows, and solver/events the impacts and the switches of laws; an
 * integrator only takes steps. */
#ifndef SOLVER_INTEGRATORS_INTEGRATOR_H
#define SOLVER_INTEGRATORS_INTEGRATOR_H
#include "solver/integrators/family.h"
#include "solver/redundancy.h"
#include "solver/schedule.h"

/* What a run shares with its integrator. */
typedef struct {
    arena arena; /* freed with the run */
    mb_settings settings;
    mb_run_options options;
    mb_system *system;
    const mb_layout *layout;
    mb_saddle *saddle;         /* its flags say which rows are off, and may change between steps */
    mb_redundancy *redundancy; /* NULL with `newton: fixed` */
    mb_schedule schedule;      /* an integrator only reads it */
    mb_motion now;             /* the last accepted state */
    mb_statistics statistics;  /* an integrator counts corrections and factorisations */
    /* A law may be held at a jump, as dry friction is while it sticks. The equations of an implicit step then have no
     * solution, but a force between the two sides holds the state on the jump. An integrator that used one says so. */
    bool may_slide, has_slid;
    bool ignores_forces; /* nothing reads a or lambda, of `now` or within a step, so an integrator may leave them out */
} mb_course;

typedef struct mb_stepper mb_stepper;

#define MB_OVERRUN 0.05 /* of a step */

typedef struct {
    const char *name; /* the solver's `type` */
    const mb_family *family;
    /* Its adaptive steps need not end at the rows, since `within` is as accurate as they are. */
    bool dense_output;
    const mb_stepper *stepper; /* of a method of the acceleration form, whose bodies are Lie group bodies; else NULL */
    /* From the consistent state `now`. It also refuses settings that it cannot serve. Whatever the status, a *self that
     * is not NULL is freed later. */
    mb_status (*create)(mb_course *course, void **self, diag *d);
    void (*free)(void *self);
    /* Moves `now` on by one accepted step, after any number of rejected ones, and leaves it alone on failure. The step
     * ends before `stop` or exactly there; only under MB_SCHEDULE_LEGACY may it go beyond. */
    mb_status (*step)(void *self, double stop, diag *d);
    /* `now` has been replaced by another consistent state, as after an event, or put back to the start of the last
     * step: forget the past, but for the length of step that suits. */
    void (*restart)(void *self);
    /* The state at a time within the last step, or up to MB_OVERRUN beyond it, with a and lambda. It satisfies the
     * constraints only as well as it is accurate. The saddle's flags may have changed since the step. */
    void (*within)(void *self, double t, mb_motion *out);
} mb_integrator;

const mb_integrator *mb_find_integrator(const char *name); /* NULL if there is none */
const mb_integrator *mb_integrator_at(size_t index);       /* NULL past the last */

/* Around every attempt at a step: the first asks the caller whether to go on, the second counts and logs it. */
mb_status mb_course_may_attempt(mb_course *course, diag *d);
void mb_course_attempted(mb_course *course, const mb_attempt *attempt);

extern const mb_integrator mb_hht_integrator;
/* It integrates nothing, so it has no family, and only mb_find_integrator gives it. */
extern const mb_integrator mb_static_sweep;
#endif
