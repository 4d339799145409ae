/* tests/support/bare_hht.h: HHT without a run around it, for tests of what frames do not show: the rates of Euler
 * parameters, the multipliers of their norms, and the state within a step. */
#ifndef TESTS_SUPPORT_BARE_HHT_H
#define TESTS_SUPPORT_BARE_HHT_H
#include "solver/integrators/integrator.h"

typedef struct {
    mb_model *model;
    mb_course course; /* its `now` is the state */
    void *method;
} bare_hht;

void bare_hht_open(bare_hht *out, mb_model *model); /* takes the model over */
void bare_hht_step(bare_hht *hht, double stop);
void bare_hht_close(bare_hht *hht);
#endif
