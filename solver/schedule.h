/* solver/schedule.h: when the rows of the results fall, where steps must end, and when a run is over. */
#ifndef SOLVER_SCHEDULE_H
#define SOLVER_SCHEDULE_H
#include "solver/state.h"

typedef enum {
    MB_SCHEDULE_GRID,   /* rows at whole multiples of the output step, and at the end */
    MB_SCHEDULE_LEGACY, /* FreeDyn's: a running sum, and a row at the first step that reaches it */
    MB_SCHEDULE_FIXED,  /* steps at whole multiples of the step, and a row at every so many */
    MB_SCHEDULE_GIVEN   /* the caller's times */
} mb_schedule_kind;

typedef struct {
    mb_schedule_kind kind;
    const mb_settings *settings;
    const double *times;
    size_t index, last; /* of `next`, and of the end */
    size_t stride;      /* fixed steps to a row */
    double next;        /* the time of the next row; with fixed steps, of the next step */
    double end;
    double slack; /* times that differ by less are the same */
    bool finished;
} mb_schedule;

/* For a run from time t, whose first row is not the schedule's business. The settings and times outlive it. */
mb_schedule mb_schedule_start(const mb_settings *settings, const mb_run_options *options, double t);
/* Whether a run at time t has reached `next`. */
bool mb_schedule_reached(const mb_schedule *schedule, double t);
/* Moves on from `next`, which a step to time t has reached, and says whether that was a row. */
bool mb_schedule_pass(mb_schedule *schedule, double t);
#endif
