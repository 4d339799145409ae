/* solver/integrators/hht/control.h: the lengths of HHT's steps. */
#ifndef SOLVER_INTEGRATORS_HHT_CONTROL_H
#define SOLVER_INTEGRATORS_HHT_CONTROL_H
#include "solver/integrators/integrator.h"

typedef struct {
    double h, end; /* `end` is exactly the stop where the step lands on it */
} hht_plan;

typedef struct hht_control hht_control;
typedef struct {
    bool uses_error;
    /* The next attempt, from the course's `now`. False if it would have to be too short. */
    bool (*plan)(hht_control *control, double stop, hht_plan *plan);
    /* `error` is the squared norm of the estimate, in units of the tolerance. */
    void (*learn)(hht_control *control, hht_plan tried, mb_attempt_result result, double error);
} hht_controller;

struct hht_control {
    const hht_controller *controller;
    const mb_course *course;
    double h;      /* the step that it wants */
    double t;      /* FreeDyn's own clock, or the start of the interval between fixed times */
    double stop;   /* the end of that interval */
    double memory; /* what it keeps of past errors */
    double lasting, recent[2];
    bool rejected, exhausted;
};

hht_control hht_control_start(const mb_course *course);
#endif
