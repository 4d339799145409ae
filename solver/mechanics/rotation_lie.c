/* solver/mechanics/rotation_lie.c: rotation on the group SO(3). v is the angular velocity w in the body's axes, and
 * a variation turns the body about those: dA = A [delta].
 * Bruls, Cardona and Arnold, Mechanism and Machine Theory 48 (2012). */
#include "solver/mechanics/rotation.h"

/* m [w] */
WIDE_PART mb_mat3 times_cross_matrix(const mb_mat3 *m, mb_vec3 w)
{
    return (mb_mat3){mb_sub(mb_scale(w.z, m->y), mb_scale(w.y, m->z)), mb_sub(mb_scale(w.x, m->z), mb_scale(w.z, m->x)),
                     mb_sub(mb_scale(w.y, m->x), mb_scale(w.x, m->y))};
}

static const mb_vec3s identity = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}};

/* Three vectors, one for each turn. */
WIDE_PART mb_vec3s by_turn(mb_vec3 a, mb_vec3 b, mb_vec3 c)
{
    return (mb_vec3s){mb_to_lanes((mb_vec3){a.x, b.x, c.x}), mb_to_lanes((mb_vec3){a.y, b.y, c.y}),
                      mb_to_lanes((mb_vec3){a.z, b.z, c.z})};
}

/* A_k = A [e_k] */
WIDE static void place(mb_attitude *at)
{
    at->p = mb_quat_unit(at->p);
    const mb_mat3 a = mb_rotation(at->p);
    at->axes = a;
    at->body_spin = mb_from_lanes(at->v);
    at->axes_rate = times_cross_matrix(&a, at->body_spin);
    const mb_vec3 none = {LANES_ZERO, LANES_ZERO, LANES_ZERO};
    at->slopes.x = by_turn(none, mb_scale(-1, a.z), a.y);
    at->slopes.y = by_turn(a.z, none, mb_scale(-1, a.x));
    at->slopes.z = by_turn(mb_scale(-1, a.y), a.x, none);
}

/* A_l [w] */
WIDE static void rate_slopes(const mb_attitude *at, mb_mat3s *out)
{
    const mb_mat3s *m = &at->slopes;
    const mb_vec3 w = at->body_spin;
    out->x = mb_each_add_scaled(mb_each_scale(w.z, m->y), -w.y, m->z);
    out->y = mb_each_add_scaled(mb_each_scale(w.x, m->z), -w.z, m->x);
    out->z = mb_each_add_scaled(mb_each_scale(w.y, m->x), -w.x, m->y);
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

/* d(part of the parameters)/d(delta) at p */
WIDE_PART mb_vec3s parameter_columns(mb_attachment_kind kind, mb_quat p)
{
    return by_turn(mb_euler_part(kind, parameter_slope(p, 0)), mb_euler_part(kind, parameter_slope(p, 1)),
                   mb_euler_part(kind, parameter_slope(p, 2)));
}

WIDE static void columns(const mb_attitude *at, mb_attachment_kind kind, mb_vec3s *out)
{
    *out = kind == MB_SPIN        ? by_turn(at->axes.x, at->axes.y, at->axes.z)
           : kind == MB_BODY_SPIN ? identity
                                  : parameter_columns(kind, at->p);
}

static bool columns_slope(const mb_attitude *at, mb_attachment_kind kind, size_t l, mb_vec3s *out)
{
    if (kind == MB_BODY_SPIN) return false;
    const mb_mat3 slope = mb_mat3_of_turn(&at->slopes, l);
    *out = kind == MB_SPIN ? by_turn(slope.x, slope.y, slope.z) : parameter_columns(kind, parameter_slope(at->p, l));
    return true;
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

WIDE static void inertia_slopes(const mb_attitude *at, mb_vec3 inertia, const double *a, bool gyroscopic,
                                mb_inertia_slopes *out)
{
    (void)a;
    const mb_vec3s mass = mb_each_times(inertia, identity);
    const mb_vec3s damping = gyroscopic ? mb_gyroscopic_change(inertia, at->body_spin, identity) : (mb_vec3s){0};
    out->mass = (mb_turn_matrix){{mass.x, mass.y, mass.z}};
    out->damping = (mb_turn_matrix){{damping.x, damping.y, damping.z}};
    out->stiffness = (mb_turn_matrix){0};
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
WIDE static void tangent(const double *delta, mb_turn_matrix *out)
{
    const mb_vec3 d = mb_vec3_load(delta);
    const double xx = mb_inner(d, d), x = sqrt(xx);
    const bool small = x < 0.03;
    const double first = small ? 1.0 / 2 - xx * (1.0 / 24 - xx * (1.0 / 720 - xx / 40320)) : (1 - cos(x)) / xx;
    const double second =
        small ? 1.0 / 6 - xx * (1.0 / 120 - xx * (1.0 / 5040 - xx / 362880)) : (x - sin(x)) / (xx * x);
    const mb_vec3s once = mb_each_cross(d, identity);
    const mb_vec3s turned =
        mb_each_add_scaled(mb_each_add_scaled(identity, -first, once), second, mb_each_cross(d, once));
    *out = (mb_turn_matrix){{turned.x, turned.y, turned.z}};
}

const mb_rotation_type mb_lie_rotation = {
    .turns = 3,
    .diagonal_mass = true,
    .place = place,
    .rate_slopes = rate_slopes,
    .curvature = curvature,
    .columns = columns,
    .columns_slope = columns_slope,
    .add_torque = add_torque,
    .global_torque = global_torque,
    .inertia_slopes = inertia_slopes,
    .to_body_axes = to_body_axes,
    .from_body_axes = from_body_axes,
    .move = move,
    .tangent = tangent,
};
