/* solver/mechanics/modal_inertia.c: the inertial, elastic and damping forces of a flexible body. Lagrange's equations
 * for the kinetic energy in model/flexible/flexible.h give a torque in the body's axes and a force on each mode,
 *     J w' + sum G_k eta_k'' + J' w + w x H,        H = J w + sum G_k eta_k',
 *     G_k . w' + eta_k'' + d_k eta_k' + k_k eta_k + 2 w . G_k' - w . J_k w / 2,
 * where a prime is d/dt and J_k = dJ/d(eta_k). Its translation is that of a rigid body.
 *
 * For Euler parameters p the term w x H is taken as Lagrange's equations give it, 2 (dW/dt)^T H with w = W dp/dt. That
 * is FreeDyn's form for flexible bodies. It differs from its form for rigid ones wherever p . dp/dt is not quite 0. */
#include "solver/mechanics/kernel.h"

kernel_modal *kernel_modal_create(arena *a, const mb_flexible *body)
{
    kernel_modal *modal = ARENA_NEW(a, kernel_modal, 1);
    kernel_mode *modes = ARENA_NEW(a, kernel_mode, body->modes);
    if (a->failed) return NULL;
    *modal = (kernel_modal){.body = body, .count = body->modes, .modes = modes};
    return modal;
}

void kernel_modal_set(kernel_modal *modal, const double *eta, const double *rates)
{
    const mb_flexible *body = modal->body;
    const size_t n = modal->count;
    modal->inertia = body->inertia;
    modal->inertia_rate = (mb_mat3){0};
    modal->momentum = MB_ZERO;
    modal->rates = rates;
    for (size_t k = 0; k < n; k++) {
        kernel_mode *mode = &modal->modes[k];
        *mode = (kernel_mode){.eta = eta[k], .slope = body->slopes[k]};
        for (size_t j = 0; body->curvatures && j < n; j++)
            mode->slope = mb_mat3_add_scaled(mode->slope, eta[j], body->curvatures[k * n + j]);
        if (body->couplings) { /* I5_jk = -I5_kj */
            mode->coupling = mb_scale(-1, mb_superpose(body->couplings + k * n, eta, n));
            mode->coupling_rate = mb_scale(-1, mb_superpose(body->couplings + k * n, rates, n));
        }
        modal->inertia =
            mb_mat3_add_scaled(modal->inertia, eta[k] / 2, mb_mat3_add_scaled(mode->slope, 1, body->slopes[k]));
        modal->inertia_rate = mb_mat3_add_scaled(modal->inertia_rate, rates[k], mode->slope);
        modal->momentum = mb_add_scaled(modal->momentum, rates[k], mode->coupling);
    }
}

static mb_vec3 angular_momentum(const kernel_modal *modal, mb_vec3 w)
{
    return mb_add(mb_apply(modal->inertia, w), modal->momentum);
}

/* H times this is the term w x H in row k. It is linear in the rotation's velocities, and depends on nothing else. */
static mb_vec3 gyroscopic_arm(const mb_system *system, size_t k, const double *v)
{
    if (system->layout.kind == MB_LIE_BODIES) return mb_cross(mb_axis((int)k), mb_vec3_load(v));
    const mb_attitude of_rates = {.p = mb_quat_load(v)};
    mb_vec3s columns;
    system->rotation->columns(&of_rates, MB_BODY_SPIN, &columns);
    return mb_scale(2, mb_vec3_of_turn(&columns, k));
}

mb_vec3 kernel_modal_forces(const mb_system *system, const kernel_body *on, double *rotation)
{
    const kernel_modal *modal = on->modal;
    const mb_vec3 w = on->attitude.body_spin, momentum = angular_momentum(modal, w);
    double *f = rotation + system->rotation->turns;
    for (size_t k = 0; k < system->rotation->turns; k++)
        rotation[k] += mb_inner(momentum, gyroscopic_arm(system, k, (const double *)&on->attitude.v));
    for (size_t k = 0; k < modal->count; k++) {
        const kernel_mode *mode = &modal->modes[k];
        f[k] = modal->body->stiffness[k] * mode->eta + modal->body->damping[k] * modal->rates[k] +
               2 * mb_inner(w, mode->coupling_rate) - mb_inner(w, mb_apply(mode->slope, w)) / 2;
    }
    return mb_apply(modal->inertia_rate, w);
}

/* `a` holds the modal accelerations, and may be NULL. */
static mb_vec3 accelerating_torque(const kernel_modal *modal, mb_vec3 angular, const double *a)
{
    mb_vec3 torque = mb_apply(modal->inertia, angular);
    for (size_t k = 0; a && k < modal->count; k++)
        torque = mb_add_scaled(torque, a[k], modal->modes[k].coupling);
    return torque;
}

mb_vec3 kernel_add_modal_inertia(const kernel_modal *modal, double factor, mb_vec3 angular, const double *a,
                                 double *sum)
{
    for (size_t k = 0; k < modal->count; k++)
        sum[k] += factor * (a[k] + mb_inner(modal->modes[k].coupling, angular));
    return accelerating_torque(modal, angular, a);
}

/* The body's block of the matrix, while it is filled column by column. */
typedef struct {
    const kernel_modal *modal;
    const mb_matrix_request *request;
    size_t turns, first, nv; /* the modes start at `first` */
    double *values;
    mb_vec3 spin_columns[MB_MOST_TURNS]; /* dw/dv_k, which also take a torque to the rows of the rotation */
    mb_vec3 arms[MB_MOST_TURNS];
    mb_vec3 w, angular; /* w and dw/dt */
    const double *a;    /* the body's accelerations; may be NULL */
} modal_block;

/* A column that changes H by `momentum`, and the other terms of the torque by `torque`. */
static void add_torque_column(const modal_block *block, size_t column, mb_vec3 torque, mb_vec3 momentum)
{
    for (size_t k = 0; k < block->turns; k++)
        block->values[(3 + k) * block->nv + column] +=
            mb_inner(block->spin_columns[k], torque) + mb_inner(block->arms[k], momentum);
}

/* A column that changes w by `dw`, and its rate by `d_angular`. */
static void add_turn_column(const modal_block *block, size_t column, mb_vec3 dw, mb_vec3 d_angular)
{
    const kernel_modal *modal = block->modal;
    const mb_vec3 w = block->w;
    const mb_vec3 direct = mb_add(mb_apply(modal->inertia, d_angular), mb_apply(modal->inertia_rate, dw));
    add_torque_column(block, column, direct, mb_apply(modal->inertia, dw));
    for (size_t k = 0; k < modal->count; k++) {
        const kernel_mode *mode = &modal->modes[k];
        const mb_vec3 by_spin = mb_sub(mb_scale(2, mode->coupling_rate), mb_apply(mode->slope, w));
        block->values[(block->first + k) * block->nv + column] +=
            mb_inner(mode->coupling, d_angular) + mb_inner(by_spin, dw);
    }
}

/* With Euler parameters the columns dw/dv turn too, and with them w, its rate and the rows that take the torque. */
static void add_turn_columns(const mb_system *system, size_t body, const modal_block *block)
{
    const mb_matrix_request *request = block->request;
    const mb_attitude *attitude = &system->bodies[body].attitude;
    const mb_turn_matrix by_q = kernel_turn_map(system, body, request->tangent, 1);
    const mb_turn_matrix by_v = kernel_turn_map(system, body, request->velocity_map, request->c_v);
    const mb_vec3 accelerating =
        accelerating_torque(block->modal, block->angular, block->a ? block->a + block->first : NULL);
    const mb_vec3 torque = mb_add_scaled(mb_apply(block->modal->inertia_rate, block->w), request->c_a, accelerating);
    const mb_vec3 momentum = angular_momentum(block->modal, block->w);
    for (size_t l = 0; l < block->turns; l++) {
        mb_vec3 dw = MB_ZERO, d_angular = block->spin_columns[l];
        const double dv[MB_MOST_TURNS] = {by_v.at[0][l], by_v.at[1][l], by_v.at[2][l], by_v.at[3][l]};
        for (size_t k = 0; k < block->turns; k++) {
            mb_vec3 turned = MB_ZERO;
            mb_vec3s slope;
            for (size_t j = 0; j < block->turns && system->rotation->columns_slope(attitude, MB_BODY_SPIN, j, &slope);
                 j++)
                turned = mb_add_scaled(turned, request->c_q * by_q.at[j][l], mb_vec3_of_turn(&slope, k));
            dw = mb_add_scaled(mb_add_scaled(dw, by_v.at[k][l], block->spin_columns[k]), attitude->v[k], turned);
            if (block->a) d_angular = mb_add_scaled(d_angular, block->a[3 + k], turned);
            block->values[(3 + k) * block->nv + 3 + l] +=
                mb_inner(turned, torque) + mb_inner(momentum, gyroscopic_arm(system, k, dv));
        }
        add_turn_column(block, 3 + l, dw, mb_scale(request->c_a, d_angular));
    }
}

static void add_mode_column(const modal_block *block, size_t l)
{
    const kernel_modal *modal = block->modal;
    const mb_flexible *body = modal->body;
    const kernel_mode *mode = &modal->modes[l];
    const size_t n = modal->count, column = block->first + l;
    const double c_a = block->request->c_a, c_q = block->request->c_q, c_v = block->request->c_v;
    double *of_modes = block->values + block->first * block->nv + column;
    const mb_vec3 w = block->w, stretched = mb_apply(mode->slope, w);
    mb_vec3 by_eta = mb_scale(c_a, mb_apply(mode->slope, block->angular));
    of_modes[l * block->nv] += c_a + c_v * body->damping[l] + c_q * body->stiffness[l];
    for (size_t k = 0; body->couplings && k < n; k++) {
        const mb_vec3 coupling = body->couplings[l * n + k];
        if (block->a) by_eta = mb_add_scaled(by_eta, c_a * block->a[block->first + k], coupling);
        of_modes[k * block->nv] += 2 * c_v * mb_inner(w, coupling) + c_q * c_a * mb_inner(block->angular, coupling);
    }
    for (size_t k = 0; body->curvatures && k < n; k++) {
        const mb_vec3 curved = mb_apply(body->curvatures[l * n + k], w);
        by_eta = mb_add_scaled(by_eta, modal->rates[k], curved);
        of_modes[k * block->nv] -= c_q * mb_inner(w, curved) / 2;
    }
    const mb_vec3 torque = mb_add_scaled(mb_add_scaled(mb_scale(c_a, mode->coupling), c_v, stretched), c_q, by_eta);
    const mb_vec3 momentum = mb_add_scaled(mb_scale(c_v, mode->coupling), c_q, mb_sub(stretched, mode->coupling_rate));
    add_torque_column(block, column, torque, momentum);
}

void kernel_add_modal_block(mb_system *system, size_t body, const mb_matrix_request *request)
{
    const kernel_body *on = &system->bodies[body];
    const mb_body_range *range = &system->layout.bodies[body];
    modal_block block = {.modal = on->modal,
                         .request = request,
                         .turns = system->rotation->turns,
                         .first = 3 + system->rotation->turns,
                         .nv = range->nv,
                         .values = system->values + range->nv_squares,
                         .w = on->attitude.body_spin,
                         .a = request->a ? request->a + range->v : NULL};
    if (block.a) block.angular = system->rotation->to_body_axes(on->attitude.p, block.a + 3);
    mb_vec3s spin_columns;
    system->rotation->columns(&on->attitude, MB_BODY_SPIN, &spin_columns);
    for (size_t k = 0; k < block.turns; k++) {
        block.spin_columns[k] = mb_vec3_of_turn(&spin_columns, k);
        block.arms[k] = gyroscopic_arm(system, k, (const double *)&on->attitude.v);
    }
    add_turn_columns(system, body, &block);
    for (size_t l = 0; l < on->modal->count; l++)
        add_mode_column(&block, l);
}
