/* solver/run.h: a whole run in one call. On failure what was delivered stays valid, and the diagnostic gives the time,
 * the cause and a remedy. */
#ifndef SOLVER_RUN_H
#define SOLVER_RUN_H
#include "results/track.h"
#include "solver/state.h"

/* A status other than MB_OK from any of its functions ends the run with that status. Each may be NULL. */
typedef struct {
    unsigned step_parts, row_parts; /* sums of FRAME_HAS */
    /* Once, before the first frame. The layout has all parts, and lives until the run ends. */
    mb_status (*begin)(void *context, const frame_layout *layout, diag *d);
    mb_status (*step)(void *context, const frame *step, diag *d); /* the start; every step, after its inner frames */
    mb_status (*row)(void *context, const frame *row, diag *d);   /* every row of the results */
    void (*timed)(void *context, double t, double seconds);       /* after every step: its end, and its wall time */
    void *context;
} mb_observer;

/* `options`, `observer` and `statistics` may be NULL. The statistics are filled on failure too. */
mb_status mb_run(const mb_model *model, const mb_run_options *options, const mb_observer *observer,
                 mb_statistics *statistics, diag *d);

typedef struct {
    track *steps, *rows; /* NULL where no parts were asked for, or the run did not start */
    mb_statistics statistics;
} mb_recording;
/* The caller frees the recording, also after a failure, when it holds the frames up to there. */
mb_status mb_record(const mb_model *model, const mb_run_options *options, unsigned step_parts, unsigned row_parts,
                    mb_recording *out, diag *d);
void mb_recording_free(mb_recording *recording);
#endif
