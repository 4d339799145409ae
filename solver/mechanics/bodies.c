/* solver/mechanics/bodies.c: the bodies' coordinates and inertia. Each body has three translations, then the
 * rotation that its type describes, and then its modes if it is flexible. */
#include <string.h>

#include "solver/mechanics/kernel.h"

static size_t first_mode_of_q(const mb_body_range *range)
{
    return range->q + range->nq - range->modes;
}

static size_t first_mode_of_v(const mb_body_range *range)
{
    return range->v + range->nv - range->modes;
}

void mb_system_initial(const mb_system *system, double *q, double *v)
{
    for (size_t b = 0; b < system->layout.body_count; b++) {
        const mb_body *body = &system->layout.model->bodies.items[b];
        const mb_body_range *range = &system->layout.bodies[b];
        const mb_vec3 spin = mb_apply_transposed(mb_rotation(body->start_orientation), body->angular_velocity);
        mb_vec3_store(q + range->q, body->start_position);
        mb_quat_store(q + range->q + 3, body->start_orientation);
        mb_vec3_store(v + range->v, body->velocity);
        system->rotation->from_body_axes(body->start_orientation, spin, v + range->v + 3);
        for (size_t k = 0; k < range->modes; k++) {
            q[first_mode_of_q(range) + k] = body->start_modes ? body->start_modes[k] : 0;
            v[first_mode_of_v(range) + k] = body->start_mode_rates ? body->start_mode_rates[k] : 0;
        }
    }
}

void mb_system_move(const mb_system *system, const double *from, const double *delta, double *q)
{
    for (size_t b = 0; b < system->layout.body_count; b++) {
        const mb_body_range *range = &system->layout.bodies[b];
        mb_vec3_store(q + range->q, mb_add(mb_vec3_load(from + range->q), mb_vec3_load(delta + range->v)));
        mb_quat_store(q + range->q + 3,
                      system->rotation->move(mb_quat_load(from + range->q + 3), delta + range->v + 3));
        for (size_t k = 0; k < range->modes; k++)
            q[first_mode_of_q(range) + k] = from[first_mode_of_q(range) + k] + delta[first_mode_of_v(range) + k];
    }
}

void mb_system_tangent(const mb_system *system, const double *delta, double *blocks)
{
    const size_t turns = system->rotation->turns;
    memset(blocks, 0, system->layout.nv_squares * sizeof *blocks);
    for (size_t b = 0; b < system->layout.body_count; b++) {
        const mb_body_range *range = &system->layout.bodies[b];
        double *block = blocks + range->nv_squares;
        for (size_t k = 0; k < range->nv; k++)
            block[k * range->nv + k] = 1;
        mb_turn_matrix turn;
        system->rotation->tangent(delta + range->v + 3, &turn);
        for (size_t k = 0; k < turns; k++)
            lanes_store_some(block + (3 + k) * range->nv + 3, turn.at[k], turns);
    }
}

void mb_system_rates_to_frame(const mb_system *system, const double *q, const double *rates, double *out)
{
    for (size_t b = 0; b < system->layout.body_count; b++) {
        const mb_body_range *range = &system->layout.bodies[b];
        mb_vec3_store(out, mb_vec3_load(rates + range->v));
        mb_vec3_store(out + 3, system->rotation->to_body_axes(mb_quat_load(q + range->q + 3), rates + range->v + 3));
        out += 6;
        for (size_t k = 0; k < range->modes; k++)
            *out++ = rates[first_mode_of_v(range) + k];
    }
}

void mb_system_velocity_from_frame(const mb_system *system, const double *q, const double *in, double *v)
{
    for (size_t b = 0; b < system->layout.body_count; b++) {
        const mb_body_range *range = &system->layout.bodies[b];
        mb_vec3_store(v + range->v, mb_vec3_load(in));
        system->rotation->from_body_axes(mb_quat_load(q + range->q + 3), mb_vec3_load(in + 3), v + range->v + 3);
        in += 6;
        for (size_t k = 0; k < range->modes; k++)
            v[first_mode_of_v(range) + k] = *in++;
    }
}

/* Checks, events and the integrator often ask for the same state in turn. */
static bool is_in_hand(const mb_system *system, const double *q, const double *v)
{
    return system->placed && v && memcmp(system->q, q, system->layout.nq * sizeof *q) == 0 &&
           memcmp(system->v, v, system->layout.nv * sizeof *v) == 0;
}

WIDE static void place_bodies(mb_system *system)
{
    const double *q = system->q, *v = system->v;
    for (size_t b = 0; b < system->layout.body_count; b++) {
        const mb_body_range *range = &system->layout.bodies[b];
        mb_attitude *attitude = &system->bodies[b].attitude;
        attitude->p = mb_quat_load(q + range->q + 3);
        attitude->v = lanes_load_some(v + range->v + 3, system->rotation->turns);
        system->rotation->place(attitude);
        if (range->modes == 0) continue;
        kernel_modal_set(system->bodies[b].modal, q + first_mode_of_q(range), v + first_mode_of_v(range));
        kernel_deform(system, b, q + first_mode_of_q(range));
    }
}

void mb_system_set(mb_system *system, double t, const double *q, const double *v)
{
    system->t = t;
    system->constraint_rows.fresh = system->load_rows.fresh = false;
    if (is_in_hand(system, q, v)) return;
    system->placed = true;
    system->jacobians_fresh = false;
    memcpy(system->q, q, system->layout.nq * sizeof *q);
    if (v)
        memcpy(system->v, v, system->layout.nv * sizeof *v);
    else
        memset(system->v, 0, system->layout.nv * sizeof *v);
    place_bodies(system);
    kernel_place_attachments(system);
}

void kernel_body_forces(const mb_system *system, size_t body, double *f)
{
    const mb_model *model = system->layout.model;
    const mb_body *properties = &model->bodies.items[body];
    const mb_attitude *attitude = &system->bodies[body].attitude;
    const mb_vec3 w = attitude->body_spin;
    mb_vec3_store(f, mb_scale(-properties->mass, model->gravity));
    for (size_t k = 3; k < system->layout.bodies[body].nv; k++)
        f[k] = 0;
    const kernel_modal *modal = system->bodies[body].modal;
    const mb_vec3 torque = modal ? kernel_modal_forces(system, &system->bodies[body], f + 3)
                                 : mb_cross(w, mb_times(properties->inertia, w));
    system->rotation->add_torque(attitude, torque, f + 3);
}

void mb_system_add_inertia(const mb_system *system, double factor, const double *a, double *sum)
{
    for (size_t b = 0; b < system->layout.body_count; b++) {
        const mb_body *body = &system->layout.model->bodies.items[b];
        const mb_attitude *attitude = &system->bodies[b].attitude;
        const size_t at = system->layout.bodies[b].v;
        const mb_vec3 angular = system->rotation->to_body_axes(attitude->p, a + at + 3);
        mb_vec3_store(sum + at, mb_add_scaled(mb_vec3_load(sum + at), factor * body->mass, mb_vec3_load(a + at)));
        const kernel_modal *modal = system->bodies[b].modal;
        const size_t modes = at + 3 + system->rotation->turns;
        const mb_vec3 torque = modal ? kernel_add_modal_inertia(modal, factor, angular, a + modes, sum + modes)
                                     : mb_times(body->inertia, angular);
        system->rotation->add_torque(attitude, mb_scale(factor, torque), sum + at + 3);
    }
}
