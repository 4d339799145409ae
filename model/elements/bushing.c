/* model/elements/bushing.c: six springs and dampers along and about the axes of a frame on body2. Its rotations are
 * sin(angle) times the axis, so it is meant for small ones. */
#include "model/elements/common.h"
#include "model/elements/types.h"

typedef struct {
    mb_point_pair ends;
    mb_quat orientation;
    mb_vec3 stiffness, damping, rot_stiffness, rot_damping;
} bushing;

static const mb_field fields[] = {
    MB_BODY_FIELDS,
    {"location", offsetof(mb_point_pair, point1), MB_LOCATION, "the centre of body1 by default"},
    {"orientation", offsetof(bushing, orientation), MB_ORIENTATION, "the frame whose axes the values refer to"},
    {"stiffness", offsetof(bushing, stiffness), MB_PER_AXIS, "force per length", .required = true},
    {"damping", offsetof(bushing, damping), MB_PER_AXIS, "force per speed"},
    {"rot_stiffness", offsetof(bushing, rot_stiffness), MB_PER_AXIS, "torque per radian", .required = true},
    {"rot_damping", offsetof(bushing, rot_damping), MB_PER_AXIS, "torque per angular speed"},
    {0},
};

/* Declares and returns -(k x + c dx/dt) for each deflection x. */
static mb_triple resist(mb_scene *scene, mb_triple deflections, mb_vec3 stiffness, mb_vec3 damping)
{
    mb_triple efforts;
    for (int i = 0; i < 3; i++) {
        const expr rate = mb_rate(scene, deflections.at[i]);
        const expr elastic = expr_scale(mb_component(stiffness, i), deflections.at[i]);
        efforts.at[i] = expr_negate(expr_add(elastic, expr_scale(mb_component(damping, i), rate)));
        mb_load(scene, efforts.at[i], rate);
    }
    return efforts;
}

static void declare(const void *params, mb_scene *scene)
{
    const bushing *b = params;
    const mb_vector separation = mb_separation(scene, b->ends);
    mb_triple displacement;
    for (int i = 0; i < 3; i++)
        displacement.at[i] = mb_dot(scene, mb_frame_axis(scene, b->ends.body2, b->orientation, i), separation);
    const mb_triple rotation = mb_relative_rotation(scene, b->ends, b->orientation);
    mb_channel_triple(scene, "displacement", displacement);
    mb_channel_triple(scene, "rotation", rotation);
    mb_channel_triple(scene, "force", resist(scene, displacement, b->stiffness, b->damping));
    mb_channel_triple(scene, "torque", resist(scene, rotation, b->rot_stiffness, b->rot_damping));
}

const mb_element_type mb_bushing = {.name = "bushing",
                                    .section = MB_FORCES,
                                    .help = "an elastic mount: springs and dampers in all six directions",
                                    .size = sizeof(bushing),
                                    .fields = fields,
                                    .declare = declare};
