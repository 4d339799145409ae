/* verify/sweep.h: the checks of a static sweep. Nothing moves in one, so the balances of momentum become those of
 * forces and of moments, and there is no energy to balance. */
#ifndef VERIFY_SWEEP_H
#define VERIFY_SWEEP_H
#include "verify/admit.h"

/* Judges admitted frames, which may lack velocities, and completes the inspection's findings and `run`. `source` is
 * what they were taken from, and `known` is a flaw that the caller has found, if any. */
mb_status sweep_judge(inspection *in, const evidence *seen, track *source, run_flaw known, finding *run, diag *d);
#endif
