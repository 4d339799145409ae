/* batch/agreement/segments.h: a model run in short pieces, each from a frame of other results. */
#ifndef BATCH_AGREEMENT_SEGMENTS_H
#define BATCH_AGREEMENT_SEGMENTS_H
#include "results/track.h"

typedef struct {
    const mb_model *model;
    track *guide; /* gives the starts; it has the model's positions and velocities */
    track *own;   /* a run of ours that agrees with it until `from`; gives the parts, and the turns of angles */
    double from, until, length;
} segments_request;

typedef struct {
    track *frames; /* the pieces in a row; each but the last ends at the time at which the next begins */
    size_t count;
    double first_time, longest;
    double failed_at; /* the start of a piece that could not be run; NaN if all were */
} segments;

/* The first starts at or before `from`. None is longer than `length`, unless the guide's frames are farther apart. The
 * caller frees out->frames, after a failure too. */
mb_status segments_run(const segments_request *request, segments *out, diag *d);
#endif
