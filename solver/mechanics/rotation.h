/* solver/mechanics/rotation.h: a way to describe a body's rotation. It knows no elements. Its variations delta_k and
 * its velocities v_k go together: the rate of anything is the sum of its derivatives by delta_k times v_k. */
#ifndef SOLVER_MECHANICS_ROTATION_H
#define SOLVER_MECHANICS_ROTATION_H
#include "model/scene.h"
#include "solver/mechanics/by_turn.h"

/* A body's rotation at one state. */
typedef struct {
    mb_quat p;
    lanes v;
    mb_mat3 axes, axes_rate; /* A and dA/dt */
    mb_mat3s slopes;         /* A_k = dA/d(delta_k) */
    mb_vec3 body_spin;       /* the angular velocity in its own axes */
} mb_attitude;

/* The inertial torques M a + g, differentiated by a, v and delta. */
typedef struct {
    mb_turn_matrix mass, damping, stiffness;
} mb_inertia_slopes;

typedef struct {
    size_t turns;
    bool diagonal_mass;
    void (*place)(mb_attitude *at);                            /* from p and v, all the rest */
    void (*rate_slopes)(const mb_attitude *at, mb_mat3s *out); /* d(dA/dt)/d(delta_l) for each l */
    /* Row k, column l: d(A_k)/d(delta_l) : pull, where pull sums force times s^T over the attached vectors. */
    void (*curvature)(const mb_attitude *at, mb_mat3 pull, mb_turn_matrix *out);
    /* For the attachments that are no point or direction: d(rate)/dv, and its derivative by delta_l. The second gives
     * false, and nothing else, where that is 0 for every l. */
    void (*columns)(const mb_attitude *at, mb_attachment_kind kind, mb_vec3s *out);
    bool (*columns_slope)(const mb_attitude *at, mb_attachment_kind kind, size_t l, mb_vec3s *out);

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

/* How w x J w changes with a change y of w. */
WIDE_PART mb_vec3s mb_gyroscopic_change(mb_vec3 inertia, mb_vec3 w, mb_vec3s y)
{
    return mb_each_add_scaled(mb_each_cross(w, mb_each_times(inertia, y)), -1, mb_each_cross(mb_times(inertia, w), y));
}

/* What an attachment of the Euler parameters shows of a quaternion. */
static inline mb_vec3 mb_euler_part(mb_attachment_kind kind, mb_quat p)
{
    return kind == MB_EULER_SCALAR ? (mb_vec3){p.e0, 0, 0} : p.e;
}
#endif
