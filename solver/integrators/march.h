/* solver/integrators/march.h: steps through y' = f(t, y), by any method of the acceleration form. A method, here
 * called a stepper, tries one step of a given length and proposes the next. The march chooses the lengths, repeats what
 * was rejected, and keeps the state. Everything lives in the course's arena. */
#ifndef SOLVER_INTEGRATORS_MARCH_H
#define SOLVER_INTEGRATORS_MARCH_H
#include "model/methods.h"
#include "solver/ode/ode.h"

typedef struct {
    mb_course *course; /* for its settings, arena and statistics; `now` is not the march's business */
    mb_ode *ode;
    const mb_stepper *stepper;
    void *method;    /* the stepper's own */
    size_t size;     /* of y */
    bool controlled; /* false if the steps are fixed or given: no error is then too large */

    double t, *y, *f;      /* the accepted state */
    double t_old, *y_old;  /* the one before it */
    double *y_new, *f_new; /* of the attempt in hand */
    double h;              /* proposed for the next attempt; 0 before the first */
    bool rejected;         /* the attempt before this one was */

    double *weights;      /* by component: 1 over the error that is allowed */
    const double *errors; /* by component, to name the worst; may be NULL */
    mb_linearised *jacobian;
} mb_march;

struct mb_stepper {
    double order;      /* of the global error; the highest, if it varies */
    double step_power; /* the tolerance goes with this power of the step */
    double stability;  /* the largest h |eigenvalue| of a decaying motion that it can take; 0 if it is implicit */
    int pieces;        /* of a controlled step, within which forces are nearly linear */
    const void *table;
    void *(*create)(mb_march *m); /* NULL without memory */
    /* Forgets the past. f has just been evaluated at (t, y). May be NULL. */
    void (*start)(mb_march *m);
    /* Tries a step of length attempt->h, which ends at `end`, fills in the rest of `attempt`, and sets m->h. If it is
     * accepted, y_new is projected, and the last evaluation was there. An evaluation that fails rejects it. */
    void (*attempt)(mb_march *m, double end, mb_attempt *attempt);
    void (*interpolate)(mb_march *m, double t, double *y); /* within the last step, or a little beyond */
};

#define MB_DECLARE_STEPPER(name, keys, family) extern const mb_stepper mb_##name##_stepper;
MB_ODE_METHODS(MB_DECLARE_STEPPER)

/* False without memory. In either case mb_march_free must follow. The caller then fills y, and starts. */
bool mb_march_create(mb_march *m, mb_course *course, mb_ode *ode, const mb_stepper *stepper);
void mb_march_free(mb_march *m);
mb_status mb_march_start(mb_march *m, double t, diag *d); /* from y as the caller has set it */
/* One accepted step of at most `longest`, which ends before `stop` or exactly there. */
mb_status mb_march_step(mb_march *m, double stop, double longest, diag *d);
size_t mb_march_worst_unknown(const mb_march *m); /* the system's, with the largest error in the last attempt */

/* For steppers. */

static inline bool mb_march_rates(mb_march *m, double t, const double *y, double *f)
{
    m->course->statistics.evaluations++;
    return m->ode->op->rates(m->ode, t, y, f);
}

static inline void mb_march_project(mb_march *m, double t, double *y)
{
    if (m->ode->op->project) m->ode->op->project(m->ode, t, y);
}

/* Sets the weights to 1 / (atol + rtol |y|), with the larger of two states. */
void mb_march_weigh(mb_march *m, const double *first, const double *second);
double mb_march_rms(const mb_march *m, const double *x);     /* of x times the weights */
double mb_march_largest(const mb_march *m, const double *x); /* likewise */
/* A first step for a method whose error estimate goes with h^power, at the price of one evaluation. */
double mb_march_first_step(mb_march *m, double power);
#endif
