/* verify/sweep.h: the checks of a static sweep. Nothing moves in one, so the balances of momentum become those of
 * forces and of moments, and there is no energy to balance. */
#ifndef VERIFY_SWEEP_H
#define VERIFY_SWEEP_H
#include "verify/gauge.h"

/* Judges admitted frames, and completes the inspection's findings and `run`. `source` is what they were taken from. */
mb_status sweep_judge(inspection *in, track *frames, track *source, finding *run, diag *d);
#endif
