/* batch/physics.h: a run of ours, or a file's results, held against physics. */
#ifndef BATCH_PHYSICS_H
#define BATCH_PHYSICS_H
#include "batch/job.h"
#include "results/result.h"
#include "solver/run.h"

#define PHYSICS_MOTION_PARTS (FRAME_HAS(FRAME_POSITION) | FRAME_HAS(FRAME_VELOCITY) | FRAME_HAS(FRAME_MEASURE))
#define PHYSICS_STEP_PARTS (PHYSICS_MOTION_PARTS | FRAME_HAS(FRAME_MULTIPLIER) | FRAME_HAS(FRAME_INPUT))

finding_subject physics_subject(const mb_model *model); /* of a run of ours with its settings */

/* Runs the model and appends a finding for each check. A run that fails is an error among them, and leaves its
 * diagnostics in `d`; a status other than MB_OK means that the checks could not be made. The caller frees *run. */
mb_status physics_of_run(const mb_model *model, const check_limits *limits, mb_recording *run, finding_list *list,
                         diag *d);
/* The same for a file, whose flaws bear on the findings. `tight` is as for verify_file, and may be NULL. */
mb_status physics_of_file(const mb_model *model, const result_file *file, track *tight, const check_limits *limits,
                          finding_list *list, diag *d);

/* Of the findings from `first` on, the one that uses most of its limit with its uncertainty added; NULL if none has a
 * figure. An error, and a failure without a figure, have a share of infinity. */
const finding *physics_worst(const finding_list *list, size_t first, double *share);

/* Notes the files of these results in the record. */
void physics_record_results(model_record *record, const result_file *file);

/* A run that gives up, with MB_INTERRUPTED, after so many attempted steps. The caller frees *run. */
mb_status physics_bounded_run(const mb_model *model, size_t attempts, unsigned step_parts, mb_recording *run, diag *d);
/* Whether a run of so many steps is one that a user would wait for without having asked for it. */
bool physics_is_affordable(const mb_model *model, double steps);
#endif
