/* batch/baselines/baselines.h: the folder that --baseline names, with a file for each model, and a run held against
 * one. */
#ifndef BATCH_BASELINES_BASELINES_H
#define BATCH_BASELINES_BASELINES_H
#include "batch/job.h"
#include "solver/run.h"

#define BASELINE_ENDING ".baseline.json"
#define BASELINE_RETIRED_ENDING ".retired.json"

const char *baselines_path(arena *a, const char *folder, const char *name); /* NULL without memory */
/* The names of the models that have a baseline. A folder that is not there has none. */
mb_status baselines_list(arena *a, const char *folder, record_names *names, diag *d);

/* Writes what `accept` needs beside the model's note. */
mb_status baselines_offer(job *j, const mb_recording *run);
/* Appends the finding `baseline`. The run has reached its end. */
mb_status baselines_judge(job *j, const mb_model *model, const mb_recording *run);
#endif
