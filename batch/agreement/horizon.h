/* batch/agreement/horizon.h: the time beyond which a motion is chaotic. It comes from a twin of the run alone, never
 * from the difference under test.
 *
 * The twin takes the same steps from velocities that are changed by 1e-8 of the largest speed. G(t) is the largest
 * scaled difference so far, over 1e-8. The horizon is the first time at which G(t) > 8 max(1, G(t / 2)), which no drift
 * of phase reaches, and G(t) is above the amplification that the kind of comparison can bear. */
#ifndef BATCH_AGREEMENT_HORIZON_H
#define BATCH_AGREEMENT_HORIZON_H
#include "batch/agreement/agreement.h"

typedef struct {
    double of[AGREEMENT_KINDS]; /* NaN where there is none, also if the twin cannot be run */
} horizons;

/* `steps` is a run with the model's settings, with positions and velocities. */
mb_status horizons_find(const mb_model *model, track *steps, horizons *out, diag *d);
#endif
