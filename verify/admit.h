/* verify/admit.h: the `run` check, and the door through which frames reach the others. */
#ifndef VERIFY_ADMIT_H
#define VERIFY_ADMIT_H
#include "verify/gauge.h"

/* Something wrong with a run as a whole. There is none while the message is NULL. */
typedef struct {
    verdict verdict;
    const char *part, *message, *remedy, *cause, *element;
    double time;
} run_flaw;

typedef struct {
    /* In the model's own layout, with positions and whichever of velocities, multipliers and inputs there were. The
     * caller frees it. NULL if there is a flaw, which is then such that no physics can be judged. */
    track *frames;
    run_flaw flaw;
    bool inputs_differ; /* from the model's values */
    double gap_end;     /* the time of the frame with FRAME_AFTER_GAP, or 0 */
} admission;

/* Takes every frame of a file, or the steps of our solver. Texts go to `texts`. */
mb_status admit_frames(const model_rig *rig, track *source, bool from_file, finding_list *texts, admission *out,
                       diag *d);
/* Only looks for numbers that are not finite, and times that do not rise. */
mb_status admit_scan(track *source, finding_list *texts, run_flaw *flaw, diag *d);
bool admit_reaches(const track *frames, double end_time);

/* verify/differences.c: the frames with velocities from differences of their positions. The caller frees *out. */
mb_status admit_add_velocities(model_rig *rig, track *positions, track **out, diag *d);

/* verify/run.c: completes the `run` finding. `measured` is NULL unless the frames were admitted and measured. */
mb_status run_judge(model_rig *rig, track *source, const run_flaw *flaw, inspection *measured, finding_list *list,
                    finding *out, diag *d);
/* The flaw in a file's further columns, once `stated_gauge` has finished. `out` is told what was passed over. */
run_flaw run_test_stated(inspection *in, finding *out);
#endif
