/* solver/mechanics/rotation_euler.c: rotation by four Euler parameters p, with v = dp/dt. Newton's iterates leave the
 * unit sphere, where forms that agree on it differ. These are the forms that FreeDyn uses. In quaternion products,
 *     angular velocity   2 vec(v p*) in global axes, 2 vec(p* v) in the body's
 *     a torque y in the body's axes gives the generalised forces 2 p (0, y). */
#include "solver/mechanics/rotation.h"

static const mb_quat units[4] = {{1, {0, 0, 0}}, {0, {1, 0, 0}}, {0, {0, 1, 0}}, {0, {0, 0, 1}}};

/* A - I is quadratic in p. This is its derivative at p along d, and so is symmetric in the two. */
static inline mb_mat3 axes_change(mb_quat p, mb_quat d)
{
    const double xx = 4 * p.e.x * d.e.x, yy = 4 * p.e.y * d.e.y, zz = 4 * p.e.z * d.e.z;
    const double xy = 2 * (p.e.x * d.e.y + p.e.y * d.e.x), xz = 2 * (p.e.x * d.e.z + p.e.z * d.e.x),
                 yz = 2 * (p.e.y * d.e.z + p.e.z * d.e.y);
    const mb_vec3 w = mb_scale(2, mb_add_scaled(mb_scale(p.e0, d.e), d.e0, p.e));
    return (mb_mat3){{-yy - zz, xy + w.z, xz - w.y}, {xy - w.z, -xx - zz, yz + w.x}, {xz + w.y, yz - w.x, -xx - yy}};
}

/* axes_change along each of the four units, without the products with 0. */
static void axes_slopes(mb_quat p, mb_mat3 *out)
{
    const double w = 2 * p.e0, x = 2 * p.e.x, y = 2 * p.e.y, z = 2 * p.e.z;
    out[0] = (mb_mat3){{0, z, -y}, {-z, 0, x}, {y, -x, 0}};
    out[1] = (mb_mat3){{0, y, z}, {y, -2 * x, w}, {z, -w, -2 * x}};
    out[2] = (mb_mat3){{-2 * y, x, -w}, {x, 0, z}, {w, z, -2 * y}};
    out[3] = (mb_mat3){{-2 * z, w, x}, {-w, -2 * z, y}, {x, y, 0}};
}

static mb_vec3 in_body_axes(mb_quat p, mb_quat rate)
{
    return mb_scale(2, mb_quat_product(mb_quat_conjugate(p), rate).e);
}

static mb_vec3 in_global_axes(mb_quat p, mb_quat rate)
{
    return mb_scale(2, mb_quat_product(rate, mb_quat_conjugate(p)).e);
}

static mb_quat generalised(mb_quat p, mb_vec3 torque)
{
    return mb_quat_product(p, (mb_quat){0, mb_scale(2, torque)});
}

static void place(mb_attitude *at)
{
    const mb_quat v = mb_quat_load(at->v);
    at->axes = mb_rotation(at->p);
    at->axes_rate = axes_change(at->p, v);
    at->body_spin = in_body_axes(at->p, v);
    axes_slopes(at->p, at->slopes);
}

static void rate_slopes(const mb_attitude *at, mb_mat3 *out)
{
    axes_slopes(mb_quat_load(at->v), out);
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

static mb_vec3 column(const mb_attitude *at, mb_attachment_kind kind, size_t k)
{
    if (kind == MB_SPIN) return in_global_axes(at->p, units[k]);
    if (kind == MB_BODY_SPIN) return in_body_axes(at->p, units[k]);
    return mb_euler_part(kind, units[k]);
}

static mb_vec3 column_slope(const mb_attitude *at, mb_attachment_kind kind, size_t k, size_t l)
{
    (void)at;
    if (kind == MB_SPIN) return in_global_axes(units[l], units[k]);
    return kind == MB_BODY_SPIN ? in_body_axes(units[l], units[k]) : MB_ZERO;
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

static void add_column(mb_turn_matrix *matrix, size_t l, mb_quat more)
{
    matrix->at[0][l] += more.e0;
    matrix->at[1][l] += more.e.x;
    matrix->at[2][l] += more.e.y;
    matrix->at[3][l] += more.e.z;
}

/* M a + g = generalised(p, y) with y = J in_body_axes(p, a) + w x J w, which holds p three times. */
static void inertia_slopes(const mb_attitude *at, mb_vec3 inertia, const double *a, bool gyroscopic,
                           mb_inertia_slopes *out)
{
    const mb_quat p = at->p, v = mb_quat_load(at->v), acceleration = a ? mb_quat_load(a) : (mb_quat){0};
    const mb_vec3 w = at->body_spin;
    mb_vec3 y = mb_times(inertia, in_body_axes(p, acceleration));
    if (gyroscopic) y = mb_add(y, mb_cross(w, mb_times(inertia, w)));
    *out = (mb_inertia_slopes){0};
    for (size_t l = 0; l < 4; l++) {
        const mb_vec3 w_by_v = in_body_axes(p, units[l]);
        mb_vec3 y_by_p = mb_times(inertia, in_body_axes(units[l], acceleration));
        if (gyroscopic) {
            y_by_p = mb_add(y_by_p, mb_gyroscopic_change(inertia, w, in_body_axes(units[l], v)));
            add_column(&out->damping, l, generalised(p, mb_gyroscopic_change(inertia, w, w_by_v)));
        }
        add_column(&out->mass, l, generalised(p, mb_times(inertia, w_by_v)));
        add_column(&out->stiffness, l, generalised(units[l], y));
        add_column(&out->stiffness, l, generalised(p, y_by_p));
    }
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
