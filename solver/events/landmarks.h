/* solver/events/landmarks.h: how far the argument of a smooth function may move in one step, so that the ends of the
 * steps trace the function's shape. Error control sees only those ends. Private to this folder. */
#ifndef SOLVER_EVENTS_LANDMARKS_H
#define SOLVER_EVENTS_LANDMARKS_H
#include "model/expr/thresholds.h"

typedef struct {
    const double *at; /* rising; between two the function is nearly straight */
    size_t count;
} mb_landmarks;

/* For a threshold of a smooth kind. Without memory the arena's `failed` is set. */
mb_landmarks mb_landmarks_find(const expr_threshold *threshold, arena *a);
/* The distance that is allowed from x, upwards if direction > 0 and else downwards. Steps go up to a landmark, pass it
 * at half the spacing there, and double as they leave it. *slack is by how much one may miss. Both may be infinite. */
double mb_landmarks_reach(mb_landmarks landmarks, double x, int direction, double *slack);
#endif
