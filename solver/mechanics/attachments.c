/* solver/mechanics/attachments.c: the attached vectors at a state, and their derivatives. A point is R + A s and a
 * direction A s. Their rates are (dA/dt) s, never w x A s, which differs for Euler parameters off the unit sphere. */
#include <string.h>

#include "solver/mechanics/kernel.h"

typedef struct {
    lanes x, y, z;
} wide_mat3;

WIDE_PART wide_mat3 widen(mb_mat3 m)
{
    return (wide_mat3){mb_to_lanes(m.x), mb_to_lanes(m.y), mb_to_lanes(m.z)};
}

WIDE_PART lanes apply(wide_mat3 m, mb_vec3 s)
{
    return s.x * m.x + s.y * m.y + s.z * m.z;
}

/* Those that are no point or direction. Their columns are found at once, since their rates need them. */
WIDE_PART void place_others(mb_system *system, const kernel_body *on)
{
    for (size_t n = on->fixed_count; n < on->attachment_count; n++) {
        const size_t i = (size_t)on->attachments[n];
        const mb_attachment_kind kind = system->attachments[i].kind;
        mb_vec3s *jacobian = &system->columns[COLUMNS_JACOBIAN][i];
        system->rotation->columns(&on->attitude, kind, jacobian);
        const bool is_spin = kind == MB_SPIN || kind == MB_BODY_SPIN;
        system->vectors[i] = mb_to_lanes(is_spin ? MB_ZERO : mb_euler_part(kind, on->attitude.p));
        system->vectors[system->attachment_count + i] = mb_to_lanes(mb_combine_turns(*jacobian, on->attitude.v));
    }
}

WIDE void kernel_place_attachments(mb_system *system)
{
    lanes *values = system->vectors, *rates = values + system->attachment_count;
    const kernel_attachment *attachments = system->attachments;
    for (size_t b = 0; b < system->layout.body_count; b++) {
        const kernel_body *on = &system->bodies[b];
        const mb_body_range *range = &system->layout.bodies[b];
        const lanes position = lanes_load_some(system->q + range->q, 3),
                    velocity = lanes_load_some(system->v + range->v, 3);
        const wide_mat3 axes = widen(on->attitude.axes), axes_rate = widen(on->attitude.axes_rate);
        for (const int32_t *i = on->attachments, *end = i + on->fixed_count; i < end; i++) {
            const mb_vec3 local = attachments[*i].local;
            const double translation = attachments[*i].translation;
            values[*i] = translation * position + apply(axes, local);
            rates[*i] = translation * velocity + apply(axes_rate, local);
        }
        place_others(system, on);
        if (on->modal) kernel_add_deformation_rates(system, on);
    }
}

WIDE void kernel_update_jacobians(mb_system *system)
{
    if (system->jacobians_fresh) return;
    system->jacobians_fresh = true;
    const kernel_attachment *attachments = system->attachments;
    mb_vec3s *columns = system->columns[COLUMNS_JACOBIAN];
    for (size_t b = 0; b < system->layout.body_count; b++) {
        const kernel_body *on = &system->bodies[b];
        const mb_mat3s slopes = on->attitude.slopes;
        for (const int32_t *i = on->attachments, *end = i + on->fixed_count; i < end; i++)
            columns[*i] = mb_each_apply(&slopes, attachments[*i].local);
        if (on->modal) kernel_update_modal_jacobians(system, on);
    }
}

/* d(rate)/d(delta) of an attachment that is no point or direction. */
WIDE_PART mb_vec3s other_rate_slopes(const mb_system *system, const mb_attitude *attitude, mb_attachment_kind kind)
{
    mb_vec3s out = {0}, slope;
    for (size_t l = 0; l < system->rotation->turns && system->rotation->columns_slope(attitude, kind, l, &slope); l++) {
        const mb_vec3 sum = mb_combine_turns(slope, attitude->v);
        out.x[l] = sum.x;
        out.y[l] = sum.y;
        out.z[l] = sum.z;
    }
    return out;
}

WIDE_PART wide_mat3 combine_axes(const mb_mat3s *m, lanes weights)
{
    return widen(
        (mb_mat3){mb_combine_turns(m->x, weights), mb_combine_turns(m->y, weights), mb_combine_turns(m->z, weights)});
}

/* The second derivative of each is J a + (d(rate)/d(delta)) v. */
WIDE_PART void accelerate_body(mb_system *system, const kernel_body *on, const double *a)
{
    const mb_attitude *attitude = &on->attitude;
    const lanes linear = a ? lanes_load_some(a, 3) : (lanes){0};
    const lanes angular = a ? lanes_load_some(a + 3, system->rotation->turns) : (lanes){0};
    lanes *out = system->vectors + 2 * system->attachment_count;
    mb_mat3s of_axes;
    system->rotation->rate_slopes(attitude, &of_axes);
    wide_mat3 axes = combine_axes(&of_axes, attitude->v);
    if (a) {
        const wide_mat3 more = combine_axes(&attitude->slopes, angular);
        axes = (wide_mat3){axes.x + more.x, axes.y + more.y, axes.z + more.z};
    }
    for (const int32_t *i = on->attachments, *end = i + on->fixed_count; i < end; i++)
        out[*i] = apply(axes, system->attachments[*i].local) + system->attachments[*i].translation * linear;
    for (size_t n = on->fixed_count; n < on->attachment_count; n++) {
        const int32_t i = on->attachments[n];
        const mb_vec3s slopes = other_rate_slopes(system, attitude, system->attachments[i].kind);
        out[i] = mb_to_lanes(mb_add(mb_combine_turns(slopes, attitude->v),
                                    mb_combine_turns(system->columns[COLUMNS_JACOBIAN][i], angular)));
    }
    if (on->modal) kernel_add_deformation_accelerations(system, on, a);
}

WIDE void kernel_accelerate_attachments(mb_system *system, const double *a)
{
    for (size_t b = 0; b < system->layout.body_count; b++)
        accelerate_body(system, &system->bodies[b], a ? a + system->layout.bodies[b].v : NULL);
}

/* What turns the columns of J into those by the positions, and by the velocities. */
WIDE_PART mb_vec3s by_position(mb_vec3s columns, const kernel_body *on, const mb_matrix_request *request)
{
    return request->tangent ? mb_each_map(columns, &on->tangent) : columns;
}

WIDE_PART mb_vec3s by_velocity(mb_vec3s columns, const kernel_body *on, const mb_matrix_request *request)
{
    return request->velocity_map ? mb_each_map(columns, &on->velocity_map) : mb_each_scale(request->c_v, columns);
}

WIDE_PART void sense_body(mb_system *system, const kernel_body *on, const mb_matrix_request *request)
{
    mb_mat3s of_axes;
    if (on->rated) system->rotation->rate_slopes(&on->attitude, &of_axes);
    for (size_t n = 0; n < on->attachment_count; n++) {
        const int32_t i = on->attachments[n];
        const kernel_attachment *attachment = &system->attachments[i];
        const mb_vec3s jacobian = system->columns[COLUMNS_JACOBIAN][i];
        system->columns[COLUMNS_POSITION][i] = by_position(jacobian, on, request);
        if (!on->rated || !attachment->rated) continue;
        const mb_vec3s through_v = system->columns[COLUMNS_VELOCITY][i] = by_velocity(jacobian, on, request);
        const mb_vec3s slopes = n < on->fixed_count ? mb_each_apply(&of_axes, attachment->local)
                                                    : other_rate_slopes(system, &on->attitude, attachment->kind);
        system->columns[COLUMNS_RATE][i] =
            mb_each_add_scaled(through_v, request->c_q, by_position(slopes, on, request));
    }
}

WIDE void kernel_update_sensitivities(mb_system *system, const mb_matrix_request *request)
{
    kernel_update_jacobians(system);
    for (size_t b = 0; b < system->layout.body_count; b++) {
        kernel_body *on = &system->bodies[b];
        if (request->tangent) on->tangent = kernel_turn_map(system, b, request->tangent, 1);
        if (request->velocity_map) on->velocity_map = kernel_turn_map(system, b, request->velocity_map, 1);
        sense_body(system, on, request);
        if (on->modal) kernel_sense_deformation(system, b, request);
    }
}

/* The sum of force times s^T over a body's points and directions, and the sum of the forces on its points. */
WIDE_PART mb_mat3 sum_pulls(const mb_system *system, const kernel_body *on, lanes *total)
{
    wide_mat3 pull = {0};
    for (const int32_t *i = on->attachments, *end = i + on->fixed_count; i < end; i++) {
        const kernel_attachment *attachment = &system->attachments[*i];
        const lanes force = system->pulls[*i];
        const mb_vec3 s = attachment->local;
        *total += attachment->translation * force;
        pull = (wide_mat3){pull.x + s.x * force, pull.y + s.y * force, pull.z + s.z * force};
    }
    return (mb_mat3){mb_from_lanes(pull.x), mb_from_lanes(pull.y), mb_from_lanes(pull.z)};
}

WIDE void kernel_subtract_pulls(const mb_system *system, double *f)
{
    const size_t turns = system->rotation->turns;
    for (size_t b = 0; b < system->layout.body_count; b++) {
        const kernel_body *on = &system->bodies[b];
        const mb_mat3s *slopes = &on->attitude.slopes;
        double *sum = f + system->layout.bodies[b].v;
        lanes total = {0}, torque = lanes_load_some(sum + 3, turns);
        const mb_mat3 pull = sum_pulls(system, on, &total);
        for (const int32_t *i = on->attachments + on->fixed_count; i < on->attachments + on->attachment_count; i++)
            torque -= mb_each_inner(mb_from_lanes(system->pulls[*i]), system->columns[COLUMNS_JACOBIAN][*i]);
        torque -=
            mb_each_inner(pull.x, slopes->x) + mb_each_inner(pull.y, slopes->y) + mb_each_inner(pull.z, slopes->z);
        mb_vec3_store(sum, mb_sub(mb_vec3_load(sum), mb_from_lanes(total)));
        lanes_store_some(sum + 3, torque, turns);
        if (on->modal) kernel_subtract_modal_pulls(system, on, sum);
    }
}

WIDE void kernel_pull_curvature(const mb_system *system, size_t body, mb_turn_matrix *out)
{
    const kernel_body *on = &system->bodies[body];
    const size_t turns = system->rotation->turns;
    lanes total = {0};
    system->rotation->curvature(&on->attitude, sum_pulls(system, on, &total), out);
    for (size_t n = on->fixed_count; n < on->attachment_count; n++) {
        const int32_t i = on->attachments[n];
        const mb_attachment_kind kind = system->attachments[i].kind;
        mb_vec3s slope;
        for (size_t l = 0; l < turns && system->rotation->columns_slope(&on->attitude, kind, l, &slope); l++) {
            const lanes column = mb_each_inner(mb_from_lanes(system->pulls[i]), slope);
            for (size_t k = 0; k < MB_MOST_TURNS; k++)
                out->at[k][l] += column[k];
        }
    }
}
