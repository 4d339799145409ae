/* solver/mechanics/attachments.c: the attached vectors at a state, and their derivatives. A point is R + A s and a
 * direction A s. Their rates are (dA/dt) s, never w x A s, which differs for Euler parameters off the unit sphere. */
#include <string.h>

#include "solver/mechanics/kernel.h"

static bool is_body_fixed(const kernel_attachment *attachment)
{
    return attachment->kind == MB_POINT || attachment->kind == MB_DIRECTION;
}

static mb_vec3 *columns_of(const mb_system *system, kernel_columns kind, const kernel_attachment *attachment)
{
    return system->columns[kind] + attachment->first_column;
}

static mb_vec3 combine(const mb_vec3 *columns, const double *weights, size_t stride, size_t count)
{
    mb_vec3 sum = MB_ZERO;
    for (size_t k = 0; k < count; k++)
        sum = mb_add_scaled(sum, weights[k * stride], columns[k]);
    return sum;
}

void kernel_place_attachments(mb_system *system, size_t body, mb_vec3 position)
{
    const kernel_body *on = &system->bodies[body];
    const mb_attitude *attitude = &on->attitude;
    const mb_vec3 velocity = mb_vec3_load(system->v + system->layout.bodies[body].v);
    const size_t turns = system->rotation->turns;
    mb_vec3 *values = system->vectors, *rates = values + system->attachment_count;
    for (size_t n = 0; n < on->attachment_count; n++) {
        const int32_t i = on->attachments[n];
        const kernel_attachment *attachment = &system->attachments[i];
        if (is_body_fixed(attachment)) {
            const mb_vec3 value = mb_apply(attitude->axes, attachment->local);
            const mb_vec3 rate = mb_apply(attitude->axes_rate, attachment->local);
            values[i] = attachment->kind == MB_POINT ? mb_add(position, value) : value;
            rates[i] = attachment->kind == MB_POINT ? mb_add(velocity, rate) : rate;
            continue;
        }
        mb_vec3 *jacobian = columns_of(system, COLUMNS_JACOBIAN, attachment);
        for (size_t k = 0; k < turns; k++)
            jacobian[k] = system->rotation->column(attitude, attachment->kind, k);
        const bool is_spin = attachment->kind == MB_SPIN || attachment->kind == MB_BODY_SPIN;
        values[i] = is_spin ? MB_ZERO : mb_euler_part(attachment->kind, attitude->p);
        rates[i] = combine(jacobian, attitude->v, 1, turns);
    }
    if (on->modal) kernel_add_deformation_rates(system, on);
}

void kernel_update_jacobians(mb_system *system)
{
    if (system->jacobians_fresh) return;
    system->jacobians_fresh = true;
    for (size_t i = 0; i < system->attachment_count; i++) {
        const kernel_attachment *attachment = &system->attachments[i];
        if (attachment->body == MB_GROUND || !is_body_fixed(attachment)) continue;
        const mb_mat3 *slopes = system->bodies[attachment->body].attitude.slopes;
        mb_vec3 *jacobian = columns_of(system, COLUMNS_JACOBIAN, attachment);
        for (size_t k = 0; k < system->rotation->turns; k++)
            jacobian[k] = mb_apply(slopes[k], attachment->local);
    }
    for (size_t b = 0; system->layout.has_modes && b < system->layout.body_count; b++)
        if (system->bodies[b].modal) kernel_update_modal_jacobians(system, &system->bodies[b]);
}

/* d(rate)/d(delta_l) for each l, given the same of dA/dt. */
static void rate_slopes(const mb_system *system, const kernel_attachment *attachment, const mb_mat3 *of_axes,
                        mb_vec3 *out)
{
    const mb_attitude *attitude = &system->bodies[attachment->body].attitude;
    const size_t turns = system->rotation->turns;
    for (size_t l = 0; l < turns; l++) {
        if (is_body_fixed(attachment)) {
            out[l] = mb_apply(of_axes[l], attachment->local);
            continue;
        }
        out[l] = MB_ZERO;
        for (size_t k = 0; k < turns; k++)
            out[l] =
                mb_add_scaled(out[l], attitude->v[k], system->rotation->column_slope(attitude, attachment->kind, k, l));
    }
}

/* The second derivative of each is J a + (d(rate)/d(delta)) v. */
static void accelerate_body(mb_system *system, const kernel_body *on, const double *a)
{
    const mb_attitude *attitude = &on->attitude;
    const size_t turns = system->rotation->turns;
    mb_mat3 of_axes[MB_MOST_TURNS], axes_acceleration = {0};
    system->rotation->rate_slopes(attitude, of_axes);
    for (size_t k = 0; k < turns; k++) {
        axes_acceleration = mb_mat3_add_scaled(axes_acceleration, attitude->v[k], of_axes[k]);
        if (a) axes_acceleration = mb_mat3_add_scaled(axes_acceleration, a[3 + k], attitude->slopes[k]);
    }
    for (size_t n = 0; n < on->attachment_count; n++) {
        const kernel_attachment *attachment = &system->attachments[on->attachments[n]];
        mb_vec3 sum;
        if (is_body_fixed(attachment)) {
            sum = mb_apply(axes_acceleration, attachment->local);
            if (a && attachment->kind == MB_POINT) sum = mb_add(sum, mb_vec3_load(a));
        } else {
            mb_vec3 slopes[MB_MOST_TURNS];
            rate_slopes(system, attachment, of_axes, slopes);
            sum = combine(slopes, attitude->v, 1, turns);
            if (a) sum = mb_add(sum, combine(columns_of(system, COLUMNS_JACOBIAN, attachment), a + 3, 1, turns));
        }
        system->vectors[2 * system->attachment_count + (size_t)on->attachments[n]] = sum;
    }
    if (on->modal) kernel_add_deformation_accelerations(system, on, a);
}

void kernel_accelerate_attachments(mb_system *system, const double *a)
{
    for (size_t b = 0; b < system->layout.body_count; b++)
        accelerate_body(system, &system->bodies[b], a ? a + system->layout.bodies[b].v : NULL);
}

/* Column l of (columns) times the rotation's part of a body's block; or times `scale` if there is no block. */
static mb_vec3 mapped(const mb_vec3 *columns, const double *blocks, const mb_body_range *range, double scale, size_t l)
{
    if (!blocks) return mb_scale(scale, columns[l]);
    return combine(columns, blocks + range->nv_squares + 3 * range->nv + 3 + l, range->nv,
                   range->nv - 3 - range->modes);
}

static void sense_body(mb_system *system, size_t body, const mb_matrix_request *request)
{
    const kernel_body *on = &system->bodies[body];
    const mb_body_range *range = &system->layout.bodies[body];
    const size_t turns = system->rotation->turns;
    mb_mat3 of_axes[MB_MOST_TURNS];
    system->rotation->rate_slopes(&on->attitude, of_axes);
    for (size_t n = 0; n < on->attachment_count; n++) {
        const kernel_attachment *attachment = &system->attachments[on->attachments[n]];
        const mb_vec3 *jacobian = columns_of(system, COLUMNS_JACOBIAN, attachment);
        for (size_t l = 0; request->tangent && l < turns; l++)
            columns_of(system, COLUMNS_POSITION, attachment)[l] = mapped(jacobian, request->tangent, range, 1, l);
        if (!attachment->rated) continue;
        mb_vec3 slopes[MB_MOST_TURNS] = {0};
        rate_slopes(system, attachment, of_axes, slopes);
        for (size_t l = 0; l < turns; l++) {
            const mb_vec3 through_v = mapped(jacobian, request->velocity_map, range, request->c_v, l);
            columns_of(system, COLUMNS_VELOCITY, attachment)[l] = through_v;
            columns_of(system, COLUMNS_RATE, attachment)[l] =
                mb_add_scaled(through_v, request->c_q, mapped(slopes, request->tangent, range, 1, l));
        }
    }
    if (on->modal) kernel_sense_deformation(system, body, request);
}

void kernel_update_sensitivities(mb_system *system, const mb_matrix_request *request)
{
    kernel_update_jacobians(system);
    if (!request->tangent)
        memcpy(system->columns[COLUMNS_POSITION], system->columns[COLUMNS_JACOBIAN],
               system->column_count * sizeof(mb_vec3));
    for (size_t b = 0; b < system->layout.body_count; b++)
        sense_body(system, b, request);
}

/* pull += force s^T */
static void add_pull(mb_mat3 *pull, mb_vec3 force, mb_vec3 s)
{
    *pull = (mb_mat3){mb_add_scaled(pull->x, s.x, force), mb_add_scaled(pull->y, s.y, force),
                      mb_add_scaled(pull->z, s.z, force)};
}

void kernel_subtract_pulls(const mb_system *system, size_t body, double *sum)
{
    const kernel_body *on = &system->bodies[body];
    mb_mat3 pull = {0};
    mb_vec3 total = MB_ZERO;
    for (size_t n = 0; n < on->attachment_count; n++) {
        const kernel_attachment *attachment = &system->attachments[on->attachments[n]];
        const mb_vec3 force = system->pulls[on->attachments[n]];
        if (attachment->kind == MB_POINT) total = mb_add(total, force);
        if (is_body_fixed(attachment))
            add_pull(&pull, force, attachment->local);
        else
            kernel_add_columns(attachment, system->columns[COLUMNS_JACOBIAN], 0, mb_scale(-1, force), sum);
    }
    mb_vec3_store(sum, mb_sub(mb_vec3_load(sum), total));
    for (size_t k = 0; k < system->rotation->turns; k++)
        sum[3 + k] -= mb_contract(&on->attitude.slopes[k], &pull);
    if (on->modal) kernel_subtract_modal_pulls(system, on, sum);
}

void kernel_pull_curvature(const mb_system *system, size_t body, mb_turn_matrix *out)
{
    const kernel_body *on = &system->bodies[body];
    const size_t turns = system->rotation->turns;
    mb_mat3 pull = {0};
    for (size_t n = 0; n < on->attachment_count; n++)
        add_pull(&pull, system->pulls[on->attachments[n]], system->attachments[on->attachments[n]].local);
    system->rotation->curvature(&on->attitude, pull, out);
    for (size_t n = 0; n < on->attachment_count; n++) {
        const kernel_attachment *attachment = &system->attachments[on->attachments[n]];
        for (size_t k = 0; !is_body_fixed(attachment) && k < turns; k++)
            for (size_t l = 0; l < turns; l++)
                out->at[k][l] += mb_inner(system->pulls[on->attachments[n]],
                                          system->rotation->column_slope(&on->attitude, attachment->kind, k, l));
    }
}
