/* solver/integrators/family.h: how accurate the integrators of one family are, and how their settings make them more
 * so. Studies of convergence know an integrator by this alone. Members of one family share their weaknesses, so a
 * second opinion comes from another. */
#ifndef SOLVER_INTEGRATORS_FAMILY_H
#define SOLVER_INTEGRATORS_FAMILY_H
#include "model/model.h"

/* The settings' `type` tells which member is meant. */
typedef struct {
    /* The power of the step with which the global error falls; of a method of variable order, the highest. `turning`:
     * some body rotates. */
    double (*order)(const mb_settings *settings, const mb_model *model, bool turning);
    /* Tightens the tolerances so that controlled steps become half as long. The caller halves `step`. */
    void (*tighten)(mb_settings *settings);
    /* Turns the member's default settings into ones with step control, for a relative local error of `tolerance`.
     * False, with nothing changed, if it takes fixed steps only. */
    bool (*control)(mb_settings *settings, double tolerance);
} mb_family;

extern const mb_family mb_hht_family, mb_explicit_family, mb_radau_family, mb_multistep_family;
#endif
