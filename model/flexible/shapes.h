/* model/flexible/shapes.h: FreeDyn's ModeShapeFile, which tells how one point moves in each mode. It holds the line
 * "3 n" and then a row for x, y and z, with each mode's shape divided by its angular frequency. */
#ifndef MODEL_FLEXIBLE_SHAPES_H
#define MODEL_FLEXIBLE_SHAPES_H
#include "model/flexible/flexible.h"

/* The translations by mode, as those of a node. They live in the arena. */
mb_status mb_shapes_read(arena *a, const char *path, const mb_flexible *body, const mb_vec3 **out, diag *d);
#endif
