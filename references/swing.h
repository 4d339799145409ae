/* references/swing.h: the exact motion of whatever obeys  angle'' = -frequency^2 sin(angle). */
#ifndef REFERENCES_SWING_H
#define REFERENCES_SWING_H
#include "base/algebra.h"

typedef struct {
    double angle; /* from hanging, with its whole turns */
    double rate;
} swing_state;

/* From any start, swinging or going over the top. NaN on the border between the two. */
swing_state swing_at(double frequency, swing_state start, double t);

/* A body on a hinge about z at the origin, with gravity along -y. */
typedef struct {
    double mass, gravity;
    double arm;     /* from the hinge to the centre of mass */
    double inertia; /* about the centre */
} swing_body;

double swing_frequency(swing_body body);
mb_vec3 swing_hinge_force(swing_body body, swing_state state); /* on the body */

/* The cranks of the double four-bar benchmark, whose five bars have length 1 and mass 1. This angle is measured
 * clockwise from upright, where they start at 1 rad/s. */
swing_state swing_of_double_four_bar(double gravity, double t);
#endif
