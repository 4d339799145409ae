#include "model/elements/coordinate.h"

#include "model/elements/common.h"
#include "model/elements/joint.h"
#include "model/elements/types.h"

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

mb_scene_measure mb_freedom(mb_scene *scene, mb_coordinate coordinate, int32_t measure)
{
    if (measure != MB_NONE) return scene->measures[measure];
    const expr value = mb_joint_coordinate(scene, coordinate);
    return (mb_scene_measure){.value = value, .in_law = value, .angular = mb_coordinate_is_angle(coordinate)};
}

static mb_status require_free(mb_coordinate coordinate, const doc_node *entry, const mb_model *model, diag *d)
{
    const mb_element *joint = &model->elements.items[coordinate.joint];
    if (!(((const mb_joint_params *)joint->params)->fixed >> coordinate.direction & 1)) return MB_OK;
    diag_error(d, entry->where, "\"%s\" needs the coordinate %s of joint \"%s\", which locks it", entry->key,
               mb_joint_directions[coordinate.direction], joint->name);
    diag_remedy(d, "name a direction that the joint leaves free: az of a revolute joint, dz of a prismatic one");
    return MB_BAD_INPUT;
}

mb_status mb_finish_freedom(mb_coordinate coordinate, int32_t measure, const char *verb, mb_point_pair *ends,
                            const doc_node *entry, const mb_model *model, diag *d)
{
    const bool on_joint = coordinate.joint != MB_NONE;
    if (on_joint == (measure != MB_NONE) || on_joint != (doc_get(entry, "coordinate") != NULL)) {
        diag_error(d, entry->where, "\"%s\" does not say what it %ss", entry->key, verb);
        diag_remedy(d, "give `joint` and `coordinate`, or else `measure`");
        return MB_BAD_INPUT;
    }
    const mb_element *element = &model->elements.items[on_joint ? coordinate.joint : measure];
    *ends = *mb_element_ends(element);
    if (on_joint) return require_free(coordinate, entry, model, d);
    const mb_element_type *type = element->type;
    if (type == &mb_displacement_measure || type == &mb_distance_measure || type == &mb_angle_measure) return MB_OK;
    diag_error(d, doc_get(entry, "measure")->where, "\"%s\" cannot %s \"%s\", a measure of type %s", entry->key, verb,
               element->name, type->name);
    diag_remedy(d, "use a displacement, distance or angle; a driver takes its speed as `rate`");
    return MB_BAD_INPUT;
}
