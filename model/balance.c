#include "model/balance.h"

static mb_body_totals of_modes(const mb_flexible *body, const double *eta, mb_vec3 w, const double *rates)
{
    const size_t n = body->modes;
    mb_body_totals balance = {0};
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

static mb_body_totals of_rigid(mb_vec3 inertia, mb_vec3 w)
{
    const mb_vec3 momentum = mb_times(inertia, w);
    return (mb_body_totals){.momentum = momentum, .internal = mb_inner(w, momentum) / 2};
}

mb_body_totals mb_body_balance(const mb_body *body, const double *q, const double *v)
{
    const mb_vec3 velocity = mb_vec3_load(v), w = mb_vec3_load(v + 3);
    mb_body_totals balance = body->flexible ? of_modes(body->flexible, q + 7, w, v + 6) : of_rigid(body->inertia, w);
    balance.kinetic = body->mass * mb_inner(velocity, velocity) / 2 + balance.internal;
    return balance;
}

mb_mode_balance mb_mode_balance_at(const mb_body *body, size_t mode, const double *q, const double *v)
{
    const mb_flexible *f = body->flexible;
    const double *eta = q + 7, *rates = v + 6;
    const mb_vec3 w = mb_vec3_load(v + 3);
    mb_mode_balance balance = {rates[mode], mb_inner(w, mb_apply(f->slopes[mode], w)) / 2 -
                                                f->stiffness[mode] * eta[mode] - f->damping[mode] * rates[mode]};
    for (size_t j = 0; f->curvatures && j < f->modes; j++)
        balance.force += eta[j] * mb_inner(w, mb_apply(f->curvatures[mode * f->modes + j], w)) / 2;
    for (size_t j = 0; f->couplings && j < f->modes; j++) {
        balance.momentum += eta[j] * mb_inner(w, f->couplings[j * f->modes + mode]);
        balance.force += rates[j] * mb_inner(w, f->couplings[mode * f->modes + j]);
    }
    return balance;
}

bool mb_model_has_modes(const mb_model *model)
{
    for (size_t b = 0; b < model->bodies.count; b++)
        if (model->bodies.items[b].flexible) return true;
    return false;
}
