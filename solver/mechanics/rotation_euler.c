/* solver/mechanics/rotation_euler.c: rotation by four Euler parameters p, with v = dp/dt. Newton's iterates leave the
 * unit sphere, where forms that agree on it differ. These are the forms that FreeDyn uses. In quaternion products,
 *     angular velocity   2 vec(v p*) in global axes, 2 vec(p* v) in the body's
 *     a torque y in the body's axes gives the generalised forces 2 p (0, y). */
#include "solver/mechanics/rotation.h"

static const mb_quat units[4] = {{1, {0, 0, 0}}, {0, {1, 0, 0}}, {0, {0, 1, 0}}, {0, {0, 0, 1}}};

/* A - I is quadratic in p. This is its derivative at p along d, and so is symmetric in the two. */
WIDE_PART mb_mat3 axes_change(mb_quat p, mb_quat d)
{
    const double xx = 4 * p.e.x * d.e.x, yy = 4 * p.e.y * d.e.y, zz = 4 * p.e.z * d.e.z;
    const double xy = 2 * (p.e.x * d.e.y + p.e.y * d.e.x), xz = 2 * (p.e.x * d.e.z + p.e.z * d.e.x),
                 yz = 2 * (p.e.y * d.e.z + p.e.z * d.e.y);
    const mb_vec3 w = mb_scale(2, mb_add_scaled(mb_scale(p.e0, d.e), d.e0, p.e));
    return (mb_mat3){{-yy - zz, xy + w.z, xz - w.y}, {xy - w.z, -xx - zz, yz + w.x}, {xz + w.y, yz - w.x, -xx - yy}};
}

/* axes_change along each of the four units, without the products with 0. */
WIDE_PART void axes_slopes(mb_quat p, mb_mat3s *out)
{
    const double w = 2 * p.e0, x = 2 * p.e.x, y = 2 * p.e.y, z = 2 * p.e.z;
    out->x = (mb_vec3s){{0, 0, -2 * y, -2 * z}, {z, y, x, w}, {-y, z, -w, x}};
    out->y = (mb_vec3s){{-z, y, x, -w}, {0, -2 * x, 0, -2 * z}, {x, w, z, y}};
    out->z = (mb_vec3s){{y, z, w, x}, {-x, -w, z, y}, {0, -2 * x, -2 * y, 0}};
}

/* The angular velocity in the body's axes, and in global ones, for a unit rate of each parameter. */
WIDE_PART mb_vec3s body_spin_columns(mb_quat p)
{
    const double w = 2 * p.e0, x = 2 * p.e.x, y = 2 * p.e.y, z = 2 * p.e.z;
    return (mb_vec3s){{-x, w, z, -y}, {-y, -z, w, x}, {-z, y, -x, w}};
}

WIDE_PART mb_vec3s spin_columns(mb_quat p)
{
    const double w = 2 * p.e0, x = 2 * p.e.x, y = 2 * p.e.y, z = 2 * p.e.z;
    return (mb_vec3s){{-x, w, -z, y}, {-y, z, w, -x}, {-z, -y, x, w}};
}

WIDE_PART mb_quat rates_of(const mb_attitude *at)
{
    return (mb_quat){at->v[0], {at->v[1], at->v[2], at->v[3]}};
}

WIDE_PART mb_vec3 in_body_axes(mb_quat p, mb_quat rate)
{
    return mb_scale(2, mb_quat_product(mb_quat_conjugate(p), rate).e);
}

static mb_vec3 in_global_axes(mb_quat p, mb_quat rate)
{
    return mb_scale(2, mb_quat_product(rate, mb_quat_conjugate(p)).e);
}

WIDE_PART mb_quat generalised(mb_quat p, mb_vec3 torque)
{
    return mb_quat_product(p, (mb_quat){0, mb_scale(2, torque)});
}

WIDE static void place(mb_attitude *at)
{
    const mb_quat v = rates_of(at);
    at->axes = mb_rotation(at->p);
    at->axes_rate = axes_change(at->p, v);
    at->body_spin = in_body_axes(at->p, v);
    axes_slopes(at->p, &at->slopes);
}

WIDE static void rate_slopes(const mb_attitude *at, mb_mat3s *out)
{
    axes_slopes(rates_of(at), out);
}

/* The second derivatives of A are constant: axes_slopes at the four units, contracted with the pull. */
static void curvature(const mb_attitude *at, mb_mat3 pull, mb_turn_matrix *out)
{
    (void)at;
    const double wx = 2 * (pull.y.z - pull.z.y), wy = 2 * (pull.z.x - pull.x.z), wz = 2 * (pull.x.y - pull.y.x);
    const double xy = 2 * (pull.x.y + pull.y.x), xz = 2 * (pull.x.z + pull.z.x), yz = 2 * (pull.y.z + pull.z.y);
    *out = (mb_turn_matrix){{{0, wx, wy, wz},
                             {wx, -4 * (pull.y.y + pull.z.z), xy, xz},
                             {wy, xy, -4 * (pull.x.x + pull.z.z), yz},
                             {wz, xz, yz, -4 * (pull.x.x + pull.y.y)}}};
}

WIDE static void columns(const mb_attitude *at, mb_attachment_kind kind, mb_vec3s *out)
{
    static const mb_vec3s scalar = {{1, 0, 0, 0}}, vector = {{0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}};
    *out = kind == MB_SPIN           ? spin_columns(at->p)
           : kind == MB_BODY_SPIN    ? body_spin_columns(at->p)
           : kind == MB_EULER_SCALAR ? scalar
                                     : vector;
}

/* The columns of a spin are linear in p. */
WIDE static bool columns_slope(const mb_attitude *at, mb_attachment_kind kind, size_t l, mb_vec3s *out)
{
    (void)at;
    if (kind != MB_SPIN && kind != MB_BODY_SPIN) return false;
    *out = kind == MB_SPIN ? spin_columns(units[l]) : body_spin_columns(units[l]);
    return true;
}

static void add_torque(const mb_attitude *at, mb_vec3 torque, double *sum)
{
    const mb_quat more = generalised(at->p, torque);
    sum[0] += more.e0;
    mb_vec3_store(sum + 1, mb_add(mb_vec3_load(sum + 1), more.e));
}

static mb_vec3 global_torque(const mb_attitude *at, const double *forces)
{
    return mb_scale(0.25, in_global_axes(at->p, mb_quat_load(forces)));
}

/* generalised(p, y) for each y, as the columns of a matrix; `spin` is body_spin_columns(p). */
WIDE_PART mb_turn_matrix generalise_each(const mb_vec3s *spin, mb_vec3s y)
{
    return (mb_turn_matrix){{mb_each_inner(mb_vec3_of_turn(spin, 0), y), mb_each_inner(mb_vec3_of_turn(spin, 1), y),
                             mb_each_inner(mb_vec3_of_turn(spin, 2), y), mb_each_inner(mb_vec3_of_turn(spin, 3), y)}};
}

/* M a + g = generalised(p, y) with y = J in_body_axes(p, a) + w x J w, which holds p three times. in_body_axes changes
 * its sign when its arguments change places. */
WIDE static void inertia_slopes(const mb_attitude *at, mb_vec3 inertia, const double *a, bool gyroscopic,
                                mb_inertia_slopes *out)
{
    const mb_quat acceleration = a ? mb_quat_load(a) : (mb_quat){0};
    const mb_vec3 w = at->body_spin;
    const mb_vec3s w_by_v = body_spin_columns(at->p);
    mb_vec3 y = mb_times(inertia, in_body_axes(at->p, acceleration));
    mb_vec3s y_by_p = mb_each_times(mb_scale(-1, inertia), body_spin_columns(acceleration)), y_by_v = {0};
    if (gyroscopic) {
        y = mb_add(y, mb_cross(w, mb_times(inertia, w)));
        y_by_p = mb_each_add_scaled(y_by_p, -1, mb_gyroscopic_change(inertia, w, body_spin_columns(rates_of(at))));
        y_by_v = mb_gyroscopic_change(inertia, w, w_by_v);
    }
    out->mass = generalise_each(&w_by_v, mb_each_times(inertia, w_by_v));
    out->damping = generalise_each(&w_by_v, y_by_v);
    out->stiffness = generalise_each(&w_by_v, y_by_p);
    const mb_turn_matrix at_constant_y = {
        {{0, -y.x, -y.y, -y.z}, {y.x, 0, y.z, -y.y}, {y.y, -y.z, 0, y.x}, {y.z, y.y, -y.x, 0}}};
    for (size_t k = 0; k < MB_MOST_TURNS; k++)
        out->stiffness.at[k] += 2 * at_constant_y.at[k];
}

static mb_vec3 to_body_axes(mb_quat p, const double *rates)
{
    return in_body_axes(p, mb_quat_load(rates));
}

static void from_body_axes(mb_quat p, mb_vec3 spin, double *v)
{
    mb_quat_store(v, generalised(p, mb_scale(0.25, spin)));
}

static mb_quat move(mb_quat p, const double *delta)
{
    return (mb_quat){p.e0 + delta[0], mb_add(p.e, mb_vec3_load(delta + 1))};
}

static void tangent(const double *delta, mb_turn_matrix *out)
{
    (void)delta;
    *out = (mb_turn_matrix){{{1}, {0, 1}, {0, 0, 1}, {0, 0, 0, 1}}};
}

const mb_rotation_type mb_euler_rotation = {
    .turns = 4,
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
