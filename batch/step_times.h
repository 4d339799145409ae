/* batch/step_times.h: how long the steps of a run took on the wall clock, in memory that does not grow with them. */
#ifndef BATCH_STEP_TIMES_H
#define BATCH_STEP_TIMES_H
#include <stddef.h>

enum { STEP_TIME_BINS = 2560 };

/* Starts as {0}. */
typedef struct {
    size_t count;
    size_t late; /* steps that took longer than the time that they simulate */
    double longest;
    size_t bins[STEP_TIME_BINS];
} step_times;

void step_times_add(step_times *times, double h, double seconds);
/* The time within which that share of the steps ended, rounded up by at most 1.1 %. */
double step_times_quantile(const step_times *times, double share);
#endif
