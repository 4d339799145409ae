/* model/elements/coordinate.h: one free direction of a joint as a scalar, for stops, gears and motions. */
#ifndef MODEL_ELEMENTS_COORDINATE_H
#define MODEL_ELEMENTS_COORDINATE_H
#include "model/scene.h"

typedef struct {
    int32_t joint; /* an element, or MB_NONE */
    int direction; /* an index into mb_joint_directions */
} mb_coordinate;

extern const char *const mb_joint_directions[]; /* dx, dy, dz, ax, ay, az, NULL */

static inline bool mb_coordinate_is_angle(mb_coordinate coordinate)
{
    return coordinate.direction >= 3;
}

/* dz = z2 . (P1 - P2), and az = atan2(x1 . y2, x1 . x2) counting its turns; the others by cyclic change. All are 0 in
 * the model's pose. */
expr mb_joint_coordinate(mb_scene *scene, mb_coordinate coordinate);

/* What a stop or a driver acts on: such a coordinate, or else a measure. */
mb_scene_measure mb_freedom(mb_scene *scene, mb_coordinate coordinate, int32_t measure);
/* For `finish`: the entry names one of the two, and that is free to move. `verb` is what the element does to it. Copies
 * its ends. */
mb_status mb_finish_freedom(mb_coordinate coordinate, int32_t measure, const char *verb, mb_point_pair *ends,
                            const doc_node *entry, const mb_model *model, diag *d);
#endif
