/* batch/trial.h: a run that is made to be compared with others. */
#ifndef BATCH_TRIAL_H
#define BATCH_TRIAL_H
#include "solver/run.h"

/* A run stops with MB_INTERRUPTED at the first of these that it reaches; 0 is no bound. */
typedef struct {
    size_t attempts;
    double cpu_seconds;
    double time; /* of the model */
} trial_bounds;

typedef struct {
    mb_settings settings;
    track *frames; /* every step, and the rows that lie within steps; NULL if it did not start */
    mb_statistics statistics;
    double cpu_seconds;
} trial;

/* `options` gives the settings, a start and step times, as for mb_run. The caller frees *out, which after a failure
 * holds the frames up to there. */
mb_status trial_run(const mb_model *model, mb_run_options options, unsigned parts, trial_bounds bounds, trial *out,
                    diag *d);
/* The same with the rows alone, so that writing frames has little share in the time. */
mb_status trial_rows(const mb_model *model, const mb_settings *settings, unsigned parts, trial_bounds bounds,
                     trial *out, diag *d);
void trial_free(trial *run);
bool trial_has_rows_within_steps(const mb_settings *settings);
#endif
