/* verify/tight.h: a run of ours that is good enough to stand for the true motion. */
#ifndef VERIFY_TIGHT_H
#define VERIFY_TIGHT_H
#include "verify/gauge.h"

/* The same times and step sizes, with the modern method. */
mb_settings tight_modern_settings(const mb_settings *settings);

/* Steps with the figures that they have. It starts as {0}. */
typedef struct {
    track *steps; /* its own */
    finding_list texts;
    inspection measured;
} tight_run;

/* Refines until every figure is below a tenth of its limit, or that no longer helps. */
mb_status tight_run_make(model_rig *rig, const check_limits *limits, double end_time, tight_run *out, diag *d);
/* Copies the caller's steps. MB_FAILED: they are not a whole run of the model. */
mb_status tight_run_adopt(model_rig *rig, const check_limits *limits, track *steps, tight_run *out, diag *d);
void tight_run_free(tight_run *run);
#endif
