/* findings/limits.h: the limit of each part of each check. They never follow the solver's settings, or a sloppy run
 * would excuse itself. */
#ifndef FINDINGS_LIMITS_H
#define FINDINGS_LIMITS_H
#include "findings/finding.h"

typedef enum {
    LIMIT_ENERGY_GAIN,
    LIMIT_ENERGY_LOSS,
    LIMIT_ENERGY_BODY,
    LIMIT_LINEAR_BALANCE, /* free directions, and totals with reactions */
    LIMIT_LINEAR_CONSERVED,
    LIMIT_ANGULAR_BALANCE,
    LIMIT_ANGULAR_CONSERVED,
    LIMIT_EQUILIBRIUM, /* of a static sweep, in place of those four */
    LIMIT_POSITION,
    LIMIT_NORM,
    LIMIT_VELOCITY,
    LIMIT_PATH,
    LIMIT_BRANCH,
    LIMIT_RESTITUTION,
    LIMIT_OVERLAP, /* of a rigid contact */
    LIMIT_PULL,
    LIMIT_PERIOD,
    LIMIT_BASELINE,
    LIMIT_MATCH,
    LIMIT_TWO_METHODS,
    LIMIT_CONVERGENCE,
    LIMIT_COUNT
} limit_id;

typedef struct {
    double of[LIMIT_COUNT];
} check_limits;

check_limits limits_default(void);
const char *limit_name(limit_id limit); /* as users write it: "energy_gain" */

#endif
