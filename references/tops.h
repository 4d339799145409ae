/* references/tops.h: the two spinning bodies whose motion is known in closed form. */
#ifndef REFERENCES_TOPS_H
#define REFERENCES_TOPS_H
#include "base/algebra.h"

typedef struct {
    mb_vec3 spin; /* the angular velocity, in the body's axes */
    mb_mat3 axes;
} top_state;

/* Jacobi's solution for a body without torque, whose moments rise from x to z. NaN for a start along a principal axis,
 * or on the separatrix between the motions about x and about z. */
top_state top_free_at(mb_vec3 inertia, top_state start, double t);

/* Lagrange's top: symmetric, on a ball joint on its axis, under gravity along -z. */
typedef struct {
    double weight_moment;                /* m g times the distance from the joint to the centre */
    double axial_inertia, cross_inertia; /* about the joint */
    mb_vec3 axis;                        /* at the start, of length 1, towards the centre */
    mb_vec3 angular_velocity;            /* at the start, global */
} top_heavy;

/* The z component of its axis. NaN where the axis does not nod. */
double top_heavy_height(top_heavy top, double t);
#endif
