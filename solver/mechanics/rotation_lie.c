/* solver/mechanics/rotation_lie.c: rotation on the group SO(3). v is the angular velocity w in the body's axes, and
 * a variation turns the body about those: dA = A [delta].
 * Bruls, Cardona and Arnold, Mechanism and Machine Theory 48 (2012). */
#include "solver/mechanics/rotation.h"

/* m [w] */
static mb_mat3 times_cross_matrix(const mb_mat3 *m, mb_vec3 w)
{
    return (mb_mat3){mb_sub(mb_scale(w.z, m->y), mb_scale(w.y, m->z)), mb_sub(mb_scale(w.x, m->z), mb_scale(w.z, m->x)),
                     mb_sub(mb_scale(w.y, m->x), mb_scale(w.x, m->y))};
}

static void place(mb_attitude *at)
{
    at->p = mb_quat_unit(at->p);
    const mb_mat3 a = mb_rotation(at->p);
    at->axes = a;
    at->body_spin = mb_vec3_load(at->v);
    at->axes_rate = times_cross_matrix(&a, at->body_spin);
    at->slopes[0] = (mb_mat3){MB_ZERO, a.z, mb_scale(-1, a.y)};
    at->slopes[1] = (mb_mat3){mb_scale(-1, a.z), MB_ZERO, a.x};
    at->slopes[2] = (mb_mat3){a.y, mb_scale(-1, a.x), MB_ZERO};
}

static void rate_slopes(const mb_attitude *at, mb_mat3 *out)
{
    for (size_t l = 0; l < 3; l++)
        out[l] = times_cross_matrix(&at->slopes[l], at->body_spin);
}

/* d(A_k)/d(delta_l) = A [e_l][e_k] = A (e_k e_l^T - I if k = l), so with P = A^T pull this is P - trace(P) I. */
static void curvature(const mb_attitude *at, mb_mat3 pull, mb_turn_matrix *out)
{
    const mb_mat3 p = mb_mat3_product(mb_mat3_transposed(at->axes), pull);
    const double trace = p.x.x + p.y.y + p.z.z;
    *out =
        (mb_turn_matrix){{{p.x.x - trace, p.y.x, p.z.x}, {p.x.y, p.y.y - trace, p.z.y}, {p.x.z, p.y.z, p.z.z - trace}}};
}

/* dp/d(delta_k) = p (0, e_k) / 2 */
static mb_quat parameter_slope(mb_quat p, size_t k)
{
    return mb_quat_product(p, (mb_quat){0, mb_scale(0.5, mb_axis((int)k))});
}

static mb_vec3 column(const mb_attitude *at, mb_attachment_kind kind, size_t k)
{
    if (kind == MB_SPIN) return k == 0 ? at->axes.x : k == 1 ? at->axes.y : at->axes.z;
    if (kind == MB_BODY_SPIN) return mb_axis((int)k);
    return mb_euler_part(kind, parameter_slope(at->p, k));
}

static mb_vec3 column_slope(const mb_attitude *at, mb_attachment_kind kind, size_t k, size_t l)
{
    if (kind == MB_SPIN) return k == 0 ? at->slopes[l].x : k == 1 ? at->slopes[l].y : at->slopes[l].z;
    if (kind == MB_BODY_SPIN) return MB_ZERO;
    return mb_euler_part(kind, parameter_slope(parameter_slope(at->p, l), k));
}

static void add_torque(const mb_attitude *at, mb_vec3 torque, double *sum)
{
    (void)at;
    mb_vec3_store(sum, mb_add(mb_vec3_load(sum), torque));
}

static mb_vec3 global_torque(const mb_attitude *at, const double *generalised)
{
    return mb_apply(at->axes, mb_vec3_load(generalised));
}

static void inertia_slopes(const mb_attitude *at, mb_vec3 inertia, const double *a, bool gyroscopic,
                           mb_inertia_slopes *out)
{
    (void)a;
    *out = (mb_inertia_slopes){.mass = {{{inertia.x}, {0, inertia.y}, {0, 0, inertia.z}}}};
    for (int l = 0; gyroscopic && l < 3; l++) {
        const mb_vec3 change = mb_gyroscopic_change(inertia, at->body_spin, mb_axis(l));
        for (int k = 0; k < 3; k++)
            out->damping.at[k][l] = mb_component(change, k);
    }
}

static mb_vec3 to_body_axes(mb_quat p, const double *rates)
{
    (void)p;
    return mb_vec3_load(rates);
}

static void from_body_axes(mb_quat p, mb_vec3 spin, double *v)
{
    (void)p;
    mb_vec3_store(v, spin);
}

static mb_quat move(mb_quat p, const double *delta)
{
    return mb_quat_unit(mb_quat_product(p, mb_quat_exp(mb_vec3_load(delta))));
}

/* T = I - (1 - cos x)/x^2 [d] + (x - sin x)/x^3 [d]^2 with x = |d|. Below x = 0.03 the series are the more exact. */
static void tangent(const double *delta, mb_turn_matrix *out)
{
    const mb_vec3 d = mb_vec3_load(delta);
    const double xx = mb_inner(d, d), x = sqrt(xx);
    const bool small = x < 0.03;
    const double first = small ? 1.0 / 2 - xx * (1.0 / 24 - xx * (1.0 / 720 - xx / 40320)) : (1 - cos(x)) / xx;
    const double second =
        small ? 1.0 / 6 - xx * (1.0 / 120 - xx * (1.0 / 5040 - xx / 362880)) : (x - sin(x)) / (xx * x);
    for (int l = 0; l < 3; l++) {
        const mb_vec3 once = mb_cross(d, mb_axis(l));
        const mb_vec3 turned = mb_add_scaled(mb_add_scaled(mb_axis(l), -first, once), second, mb_cross(d, once));
        for (int k = 0; k < 3; k++)
            out->at[k][l] = mb_component(turned, k);
    }
}

const mb_rotation_type mb_lie_rotation = {
    .turns = 3,
    .diagonal_mass = true,
    .place = place,
    .rate_slopes = rate_slopes,
    .curvature = curvature,
    .column = column,
    .column_slope = column_slope,
    .add_torque = add_torque,
    .global_torque = global_torque,
    .inertia_slopes = inertia_slopes,
    .to_body_axes = to_body_axes,
    .from_body_axes = from_body_axes,
    .move = move,
    .tangent = tangent,
};
