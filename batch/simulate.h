/* batch/simulate.h: one run of a model, streamed into a result file. */
#ifndef BATCH_SIMULATE_H
#define BATCH_SIMULATE_H
#include "batch/model_file.h"
#include "batch/step_times.h"
#include "solver/state.h"

/* All but the first may be NULL. */
typedef struct {
    const char *result;     /* as for result_writer_open */
    const char *step_log;   /* a line for each attempted step */
    const char *timing_log; /* a line for each accepted one; it needs `times` */
    step_times *times;
    void (*progress)(void *context, double t); /* between steps */
    void *context;
} simulate_outputs;

/* A run that fails or is interrupted leaves its rows in a file marked as partial, and earlier results as they were. */
mb_status simulate_to_files(const model_file *file, const simulate_outputs *outputs, mb_statistics *statistics,
                            diag *d);
#endif
