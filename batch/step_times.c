#include "batch/step_times.h"

#include <math.h>

#define SHORTEST 1e-9
#define BINS_PER_DOUBLING 64

void step_times_add(step_times *times, double h, double seconds)
{
    const double bin = BINS_PER_DOUBLING * log2(fmax(seconds, SHORTEST) / SHORTEST);
    times->bins[(size_t)fmin(bin, STEP_TIME_BINS - 1)]++;
    times->count++;
    times->late += seconds > h;
    times->longest = fmax(times->longest, seconds);
}

double step_times_quantile(const step_times *times, double share)
{
    size_t bin = 0, within = times->bins[0];
    while ((double)within < share * (double)times->count && bin + 1 < STEP_TIME_BINS)
        within += times->bins[++bin];
    return fmin(SHORTEST * exp2((double)(bin + 1) / BINS_PER_DOUBLING), times->longest);
}
