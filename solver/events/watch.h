/* solver/events/watch.h: finds the first time at which one of several functions leaves its corridor, also if it is back
 * at the end of the span. A sample is the values of all the functions and then their rates. */
#ifndef SOLVER_EVENTS_WATCH_H
#define SOLVER_EVENTS_WATCH_H
#include "base/arena.h"

typedef struct {
    size_t count;
    void (*read)(void *context, double t, double *sample);
    void *context;
    int least_halvings;    /* of a span, however harmless its ends look */
    double *lower, *upper; /* the corridors, bounds included; at first infinite */
    double *first, *last;  /* the samples at the ends of the span, which the caller fills */
    double *stack;
} mb_watch;

typedef struct {
    size_t index;
    double bound;
    double outside; /* a time just after the exit, within 1e-12 of the span */
} mb_exit;

/* For a watch whose first four fields are set. False without memory. */
bool mb_watch_allocate(arena *a, mb_watch *watch);
/* All functions are inside at `from`. A NaN counts as inside. */
bool mb_watch_find_exit(const mb_watch *watch, double from, double to, mb_exit *out);
#endif
