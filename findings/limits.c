/* findings/limits.c: the names and default values of the limits. */
#include "findings/limits.h"

static const struct {
    const char *name;
    double standard;
} limits[LIMIT_COUNT] = {
    [LIMIT_ENERGY_GAIN] = {"energy_gain", 2e-3},
    [LIMIT_ENERGY_LOSS] = {"energy_loss", 1e-2},
    [LIMIT_ENERGY_BODY] = {"energy_body", 1e-2},
    [LIMIT_LINEAR_BALANCE] = {"linear_momentum_balance", 1e-2},
    [LIMIT_LINEAR_CONSERVED] = {"linear_momentum_conserved", 1e-6},
    [LIMIT_ANGULAR_BALANCE] = {"angular_momentum_balance", 1e-2},
    [LIMIT_ANGULAR_CONSERVED] = {"angular_momentum_conserved", 1e-2},
    [LIMIT_EQUILIBRIUM] = {"equilibrium", 1e-4},
    [LIMIT_POSITION] = {"constraints_position", 1e-6},
    [LIMIT_NORM] = {"constraints_norm", 1e-6},
    [LIMIT_VELOCITY] = {"constraints_velocity", 5e-3},
    [LIMIT_PATH] = {"constraints_path", 5e-3},
    [LIMIT_BRANCH] = {"constraints_branch", 1e-3},
    [LIMIT_RESTITUTION] = {"restitution", 1e-6},
    [LIMIT_OVERLAP] = {"restitution_overlap", 1e-4},
    [LIMIT_PULL] = {"restitution_pull", 1e-3},
    [LIMIT_PERIOD] = {"pendulum_period", 1e-3},
    [LIMIT_BASELINE] = {"baseline", 1e-6},
    [LIMIT_MATCH] = {"match", 1e-4},
    [LIMIT_TWO_METHODS] = {"two_methods", 1e-2},
    [LIMIT_CONVERGENCE] = {"convergence", 1e-2},
};

check_limits limits_default(void)
{
    check_limits all;
    for (size_t i = 0; i < LIMIT_COUNT; i++)
        all.of[i] = limits[i].standard;
    return all;
}

const char *limit_name(limit_id limit)
{
    return limits[limit].name;
}
