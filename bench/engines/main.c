/* bench/engines/main.c: times the engine that it is linked with.
 *
 *     ENGINE MODEL SAMPLES INTERVAL BUDGET LIMIT
 *
 * Repeats the run for BUDGET seconds, then prints the least processor time of a run, and a line for each body at each
 * sample. SIGPROF ends it if the first run takes more than LIMIT seconds. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/time.h>
#include <time.h>

#include "bench/engines/engine.h"

enum { MODEL = 1, SAMPLES, INTERVAL, BUDGET, LIMIT, ARGUMENTS };
enum { SOLVED, REFUSED = 2, FAILED }; /* an engine that gives up by itself exits with 1 */

/* Reading the clock is a system call, which must not count in a run of a few microseconds. */
#define SHORTEST_BATCH 2e-4

/* The clock of the whole process would only move with the scheduler's ticks while its timer is set. */
static double thread_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static void limit_processor_time(double seconds)
{
    const struct itimerval timer = {.it_value = {(time_t)seconds, (suseconds_t)(1e6 * fmod(seconds, 1))}};
    setitimer(ITIMER_PROF, &timer, NULL);
}

/* Negative if the run fails. */
static double least_time(engine *e, double budget, double limit)
{
    double least = INFINITY, spent = 0;
    size_t batch = 1;
    limit_processor_time(limit);
    do {
        const double start = thread_seconds();
        for (size_t i = 0; i < batch; i++)
            if (!engine_run(e)) return -1;
        const double taken = thread_seconds() - start;
        limit_processor_time(0);
        least = fmin(least, taken / (double)batch);
        spent += taken;
        if (taken < SHORTEST_BATCH) batch *= 2;
    } while (spent < budget);
    return least;
}

static bool print_samples(engine *e, size_t samples)
{
    const size_t count = BODY_NUMBERS * engine_body_count(e);
    double *numbers = calloc(count, sizeof *numbers);
    if (!numbers) return false;
    for (size_t sample = 0; sample < samples; sample++) {
        engine_sample(e, sample, numbers);
        for (size_t i = 0; i < count; i++)
            printf("%.12g%c", numbers[i], (i + 1) % BODY_NUMBERS ? ' ' : '\n');
    }
    free(numbers);
    return true;
}

int main(int argc, char **argv)
{
    if (argc != ARGUMENTS) {
        fprintf(stderr, "usage: %s MODEL SAMPLES INTERVAL BUDGET LIMIT\n", argv[0]);
        return REFUSED;
    }
    const size_t samples = strtoul(argv[SAMPLES], NULL, 10);
    engine *e = engine_open(argv[MODEL], samples, strtod(argv[INTERVAL], NULL));
    if (!e) return REFUSED;
    const double seconds = least_time(e, strtod(argv[BUDGET], NULL), strtod(argv[LIMIT], NULL));
    if (seconds >= 0) printf("%.9g\n", seconds);
    const bool solved = seconds >= 0 && print_samples(e, samples);
    engine_close(e);
    return solved ? SOLVED : FAILED;
}
