/* verify/verify.h: holds a track of frames against the physics of its model. The mechanics are always evaluated with
 * Lie group bodies and without FreeDyn's faults, whatever made the frames. Time grows linearly with bodies and frames,
 * and memory does not grow with the frames.
 *
 * Each entry point appends one finding per check, `run` first. Frames that cannot be judged are a finding, not a
 * status: a status other than MB_OK means no memory, an unreadable scratch file or a model that cannot be built. */
#ifndef VERIFY_VERIFY_H
#define VERIFY_VERIFY_H
#include "findings/limits.h"
#include "results/result.h"

/* A run of our solver, whose settings are the model's. `steps` holds every frame with FRAME_STEP, with positions,
 * velocities and multipliers, and the inputs if they change; other frames in it are passed over. `rows` holds the
 * output frames with their channels, for the model's own `checks`. It may be `steps` itself, or NULL if there are
 * no such checks. A run that stopped early is judged as far as it got, and its `run` finding is an error. */
mb_status verify_run(const mb_model *model, track *steps, track *rows, finding_subject subject,
                     const check_limits *limits, finding_list *findings, diag *d);

typedef struct {
    /* The steps of a run of ours that is well within the limits, as from verify_tight_run. Reduced to the file's times,
     * it shows how much of a figure is due to the spacing of the rows. NULL: such a run is made here. */
    track *tight;
    int digits; /* significant ones of the file's numbers: 13 in FreeDyn's files. 0 means all */
    /* May be NULL. Where the rows were read from: it gives the digits and how far its matrices are from rotations, and
     * its flaws bear on the `run` finding. */
    const result_file *source;
} verify_file_options;

/* The rows of a result file, with whichever parts it has. Bodies are matched by name. `options` may be NULL. */
mb_status verify_file(const mb_model *model, track *rows, const verify_file_options *options,
                      const check_limits *limits, finding_list *findings, diag *d);

/* Runs the model with the modern method, refining until every figure is below a tenth of its limit or refining no
 * longer helps. The caller owns *steps, which is NULL on failure. MB_FAILED: the model does not run to its end. */
mb_status verify_tight_run(const mb_model *model, const check_limits *limits, track **steps, diag *d);
#endif
