#include "model/elements/coordinate.h"

#include "model/elements/common.h"
#include "model/elements/joint.h"

const char *const mb_joint_directions[] = {"dx", "dy", "dz", "ax", "ay", "az", NULL};

expr mb_joint_coordinate(mb_scene *scene, mb_coordinate coordinate)
{
    const mb_joint_params *joint = scene->model->elements.items[coordinate.joint].params;
    const mb_point_pair ends = joint->ends;
    const int axis = coordinate.direction % 3, first = (axis + 1) % 3, second = (axis + 2) % 3;
    if (!mb_coordinate_is_angle(coordinate))
        return mb_dot(scene, mb_frame_axis(scene, ends.body2, joint->orientation, axis), mb_separation(scene, ends));
    const mb_vector pointer = mb_frame_axis(scene, ends.body1, joint->orientation, first);
    const expr x = mb_dot(scene, pointer, mb_frame_axis(scene, ends.body2, joint->orientation, first));
    const expr y = mb_dot(scene, pointer, mb_frame_axis(scene, ends.body2, joint->orientation, second));
    return mb_count_turns(scene, expr_atan2(y, x));
}

mb_status mb_require_free_coordinate(mb_coordinate coordinate, const doc_node *entry, const mb_model *model, diag *d)
{
    const mb_element *joint = &model->elements.items[coordinate.joint];
    if (!(((const mb_joint_params *)joint->params)->fixed >> coordinate.direction & 1)) return MB_OK;
    diag_error(d, entry->where, "\"%s\" needs the coordinate %s of joint \"%s\", which locks it", entry->key,
               mb_joint_directions[coordinate.direction], joint->name);
    diag_remedy(d, "name a direction that the joint leaves free: az of a revolute joint, dz of a prismatic one");
    return MB_BAD_INPUT;
}
