#include "model/balance.h"

static mb_balance of_modes(const mb_flexible *body, const double *eta, mb_vec3 w, const double *rates)
{
    const size_t n = body->modes;
    mb_balance balance = {0};
    mb_vec3 turning = mb_apply(body->inertia, w), vibrating = MB_ZERO;
    for (size_t j = 0; j < n; j++) {
        turning = mb_add_scaled(turning, eta[j], mb_apply(body->slopes[j], w));
        for (size_t k = 0; body->curvatures && k < n; k++)
            turning = mb_add_scaled(turning, eta[j] * eta[k] / 2, mb_apply(body->curvatures[j * n + k], w));
        if (body->couplings)
            vibrating = mb_add_scaled(vibrating, eta[j], mb_superpose(body->couplings + j * n, rates, n));
        balance.internal += rates[j] * rates[j] / 2;
        balance.strain += body->stiffness[j] * eta[j] * eta[j] / 2;
        balance.loss_rate += body->damping[j] * rates[j] * rates[j];
    }
    balance.momentum = mb_add(turning, vibrating);
    balance.internal += mb_inner(w, turning) / 2 + mb_inner(w, vibrating);
    return balance;
}

static mb_balance of_rigid(mb_vec3 inertia, mb_vec3 w)
{
    const mb_vec3 momentum = mb_times(inertia, w);
    return (mb_balance){.momentum = momentum, .internal = mb_inner(w, momentum) / 2};
}

mb_balance mb_body_balance(const mb_body *body, const double *q, const double *v)
{
    const mb_vec3 velocity = mb_vec3_load(v), w = mb_vec3_load(v + 3);
    mb_balance balance = body->flexible ? of_modes(body->flexible, q + 7, w, v + 6) : of_rigid(body->inertia, w);
    balance.kinetic = body->mass * mb_inner(velocity, velocity) / 2 + balance.internal;
    return balance;
}
