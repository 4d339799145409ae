/* solver/mechanics/rotation.h: a way to describe a body's rotation. It knows no elements. Its variations delta_k and
 * its velocities v_k go together: the rate of anything is the sum of its derivatives by delta_k times v_k. */
#ifndef SOLVER_MECHANICS_ROTATION_H
#define SOLVER_MECHANICS_ROTATION_H
#include "model/scene.h"

#define MB_MOST_TURNS 4 /* rotational velocities of a body */

typedef struct {
    double at[MB_MOST_TURNS][MB_MOST_TURNS];
} mb_turn_matrix;

/* A body's rotation at one state. */
typedef struct {
    mb_quat p;
    double v[MB_MOST_TURNS];
    mb_mat3 axes, axes_rate;       /* A and dA/dt */
    mb_mat3 slopes[MB_MOST_TURNS]; /* A_k = dA/d(delta_k) */
    mb_vec3 body_spin;             /* the angular velocity in its own axes */
} mb_attitude;

/* The inertial torques M a + g, differentiated by a, v and delta. */
typedef struct {
    mb_turn_matrix mass, damping, stiffness;
} mb_inertia_slopes;

typedef struct {
    size_t turns;
    bool diagonal_mass;
    void (*place)(mb_attitude *at);                           /* from p and v, all the rest */
    void (*rate_slopes)(const mb_attitude *at, mb_mat3 *out); /* d(dA/dt)/d(delta_l) for each l */
    /* Row k, column l: d(A_k)/d(delta_l) : pull, where pull sums force times s^T over the attached vectors. */
    void (*curvature)(const mb_attitude *at, mb_mat3 pull, mb_turn_matrix *out);
    /* For the attachments that are no point or direction: column k of d(rate)/dv, and its derivative by delta_l. */
    mb_vec3 (*column)(const mb_attitude *at, mb_attachment_kind kind, size_t k);
    mb_vec3 (*column_slope)(const mb_attitude *at, mb_attachment_kind kind, size_t k, size_t l);

    /* A torque in the body's axes as generalised forces, and those as a global torque. */
    void (*add_torque)(const mb_attitude *at, mb_vec3 torque, double *sum);
    mb_vec3 (*global_torque)(const mb_attitude *at, const double *generalised);
    /* The stiffness is that of M a + g; a may be NULL. Without `gyroscopic`, g counts as constant. */
    void (*inertia_slopes)(const mb_attitude *at, mb_vec3 inertia, const double *a, bool gyroscopic,
                           mb_inertia_slopes *out);

    mb_vec3 (*to_body_axes)(mb_quat p, const double *rates); /* of v the angular velocity, of a its rate */
    void (*from_body_axes)(mb_quat p, mb_vec3 spin, double *v);
    mb_quat (*move)(mb_quat p, const double *delta);
    void (*tangent)(const double *delta, mb_turn_matrix *out);
} mb_rotation_type;

extern const mb_rotation_type mb_lie_rotation, mb_euler_rotation;

/* The sum of the products of like entries. */
static inline double mb_contract(const mb_mat3 *a, const mb_mat3 *b)
{
    return mb_inner(a->x, b->x) + mb_inner(a->y, b->y) + mb_inner(a->z, b->z);
}

/* How w x J w changes with a change y of w. */
static inline mb_vec3 mb_gyroscopic_change(mb_vec3 inertia, mb_vec3 w, mb_vec3 y)
{
    return mb_add(mb_cross(w, mb_times(inertia, y)), mb_cross(y, mb_times(inertia, w)));
}

/* What an attachment of the Euler parameters shows of a quaternion. */
static inline mb_vec3 mb_euler_part(mb_attachment_kind kind, mb_quat p)
{
    return kind == MB_EULER_SCALAR ? (mb_vec3){p.e0, 0, 0} : p.e;
}
#endif
