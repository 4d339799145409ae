/* results/path.h: the motion between two frames. Positions follow the cubic Hermite curve through (R, dR/dt).
 * Orientations follow A = A_n exp(phi), with phi the cubic Hermite curve from (0, w_n) to the rotation vector of the
 * next frame and its rate. Velocities are the derivative of that. Without velocities both curves are straight. */
#ifndef RESULTS_PATH_H
#define RESULTS_PATH_H
#include "results/frame.h"

typedef struct {
    mb_quat start;                 /* of length 1 */
    mb_vec3 turn;                  /* phi at the end, with as many whole turns as the angular velocities suggest */
    mb_vec3 first_rate, last_rate; /* d(phi)/dt at the two ends */
} frame_arc;

typedef struct {
    const frame_layout *layout;
    const frame *from, *to;
    frame_arc *arcs; /* one for each body */
} frame_path;

bool frame_path_allocate(arena *a, const frame_layout *layout, frame_path *out); /* false without memory */
/* The frames have positions and different times, and stay as they are while the path is used. */
void frame_path_join(frame_path *path, const frame *from, const frame *to);
/* In the layouts of FRAME_POSITION, with Euler parameters of length 1, and of FRAME_VELOCITY. v may be NULL. */
void frame_path_at(const frame_path *path, double t, double *q, double *v);

/* Of the rotation vectors that lead from one orientation to the other, in the body's axes, the nearest to `expected`.
 */
mb_vec3 frame_turn_nearest(mb_quat from, mb_quat to, mb_vec3 expected);
/* The angle plus the whole turns that bring it nearest to `expected`. */
double frame_angle_nearest(double angle, double expected);
/* The weights of the polynomial through `count` distinct times, at t. */
void frame_lagrange_weights(const double *times, size_t count, double t, double *weights);
#endif
