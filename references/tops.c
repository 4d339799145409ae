#include "references/tops.h"

#include <gsl/gsl_poly.h>

#include "references/elliptic.h"

/* Sum of J_i |J_i - J| w_i^2, which is |L^2 - 2 E J| without the cancellation. */
static double distance_from_axis(mb_vec3 inertia, mb_vec3 spin, double moment)
{
    const mb_vec3 gaps = {fabs(inertia.x - moment), fabs(inertia.y - moment), fabs(inertia.z - moment)};
    return mb_inner(mb_times(inertia, gaps), mb_times(spin, spin));
}

/* In the body's axes: a frame whose z is the angular momentum, and whose x is the line of nodes of the axis `pole`. */
static mb_mat3 momentum_frame(mb_vec3 inertia, mb_vec3 spin, int pole)
{
    const mb_vec3 z = mb_unit(mb_times(inertia, spin)), x = mb_unit(mb_cross(mb_axis(pole), z));
    return (mb_mat3){x, mb_cross(z, x), z};
}

/* The spin circles one outer axis, p; q is the other. With u = u0 + pace t,
 *     w_q = a_q cn u,   w_y = a_y sn u,   w_p = a_p dn u,
 * and the line of nodes turns about the fixed angular momentum L by
 *     psi = L t / J_p + (L / pace) (1 / J_q - 1 / J_p) (Pi(am u) - Pi(am u0)). */
top_state top_free_at(mb_vec3 inertia, top_state start, double t)
{
    const mb_vec3 w = start.spin;
    const double jy = inertia.y;
    const int p = inertia.z * (inertia.z - jy) * w.z * w.z > inertia.x * (jy - inertia.x) * w.x * w.x ? 2 : 0;
    const int q = 2 - p;
    const double jp = mb_component(inertia, p), jq = mb_component(inertia, q), sign = copysign(1, mb_component(w, p));
    const double dp = distance_from_axis(inertia, w, jp), dq = distance_from_axis(inertia, w, jq);
    const double aq = sqrt(dp / (jq * fabs(jp - jq))), ay = sqrt(dp / (jy * fabs(jp - jy)));
    const double ap = sign * sqrt(dq / (jp * fabs(jp - jq)));
    const double pace = sign * sqrt(fabs(jp - jy) * dq / (jp * jy * jq));
    const double m = fabs(jy - jq) * dp / (fabs(jp - jy) * dq), n = jp * (jy - jq) / (jq * (jp - jy));

    const double first_amplitude = atan2(w.y / ay, mb_component(w, q) / aq);
    const elliptic_point now = elliptic_at(elliptic_first_kind(first_amplitude, m) + pace * t, m);
    const mb_vec3 outer = mb_add_scaled(mb_scale(aq * now.cn, mb_axis(q)), ap * now.dn, mb_axis(p));
    const mb_vec3 spin = {outer.x, ay * now.sn, outer.z};

    const double swept = elliptic_third_kind(now.amplitude, n, m) - elliptic_third_kind(first_amplitude, n, m);
    const double psi = mb_norm(mb_times(inertia, w)) * (t / jp + (1 / jq - 1 / jp) * swept / pace);
    const mb_mat3 fixed = mb_mat3_product(start.axes, momentum_frame(inertia, w, p));
    const mb_mat3 nodes = mb_mat3_product(fixed, mb_rotation(mb_quat_exp((mb_vec3){0, 0, psi})));
    return (top_state){spin, mb_mat3_product(nodes, mb_mat3_transposed(momentum_frame(inertia, spin, p)))};
}

/* The energy and the momenta about the axis and the vertical leave, for the height u,
 *     (du/dt)^2 = (1 - u^2) (alpha - beta u) - (b - a u)^2 = beta (u - u1) (u2 - u) (u3 - u),
 * so u = u1 + (u2 - u1) sn^2(pace t + phase). */
double top_heavy_height(top_heavy top, double t)
{
    const double u0 = top.axis.z, spin = mb_inner(top.angular_velocity, top.axis);
    const mb_vec3 across = mb_add_scaled(top.angular_velocity, -spin, top.axis);
    const double a = top.axial_inertia * spin / top.cross_inertia, b = across.z + a * u0;
    const double beta = 2 * top.weight_moment / top.cross_inertia, alpha = mb_inner(across, across) + beta * u0;
    double u1 = NAN, u2 = NAN, u3 = NAN;
    if (gsl_poly_solve_cubic(-(alpha + a * a) / beta, 2 * a * b / beta - 1, (alpha - b * b) / beta, &u1, &u2, &u3) != 3)
        return NAN;
    const double m = (u2 - u1) / (u3 - u1), pace = sqrt(beta * (u3 - u1)) / 2;
    /* From both the height and its rate, since the height alone loses half its digits at a turning point. */
    const double sn_squared = (u0 - u1) / (u2 - u1), rising = mb_cross(across, top.axis).z;
    const double amplitude = atan2(rising / (pace * (u2 - u1) * sqrt(1 - m * sn_squared)), 1 - 2 * sn_squared) / 2;
    const double sn = elliptic_at(elliptic_first_kind(amplitude, m) + pace * t, m).sn;
    return u1 + (u2 - u1) * sn * sn;
}
