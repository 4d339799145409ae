/* model/elements/sensor.c: the motion of a point of a body, as instruments mounted there would read it. */
#include "model/elements/common.h"
#include "model/elements/types.h"

typedef struct {
    mb_point_pair ends;
    mb_quat orientation;
} sensor;

static const mb_field fields[] = {
    {"body1", offsetof(mb_point_pair, body1), MB_BODY, "the body that carries it", .required = true},
    {"point", offsetof(mb_point_pair, point1), MB_LOCATION, "where it sits; the body's centre by default"},
    {"orientation", offsetof(sensor, orientation), MB_ORIENTATION, "its axes; the global ones at t = 0 by default"},
    {0},
};

static mb_triple in_own_axes(mb_scene *scene, const sensor *s, mb_triple global)
{
    mb_triple own;
    for (int i = 0; i < 3; i++)
        own.at[i] =
            mb_triple_inner(mb_components(scene, mb_frame_axis(scene, s->ends.body1, s->orientation, i)), global);
    return own;
}

static void declare(const void *params, mb_scene *scene)
{
    const sensor *s = params;
    const mb_vector point = mb_point(scene, s->ends.body1, s->ends.point1), spin = mb_spin(scene, s->ends.body1);
    const mb_triple acceleration = mb_components(scene, mb_ddt(mb_ddt(point)));
    mb_triple felt;
    for (int i = 0; i < 3; i++)
        felt.at[i] = expr_sub(acceleration.at[i], mb_gravity(scene, i));
    mb_channel_triple(scene, "position", mb_components(scene, point));
    mb_channel_triple(scene, "velocity", in_own_axes(scene, s, mb_components(scene, mb_ddt(point))));
    mb_channel_triple(scene, "acceleration", in_own_axes(scene, s, acceleration));
    mb_channel_triple(scene, "specific_force", in_own_axes(scene, s, felt));
    mb_channel_triple(scene, "angular_velocity", in_own_axes(scene, s, mb_components(scene, spin)));
    mb_channel_triple(scene, "angular_acceleration", in_own_axes(scene, s, mb_components(scene, mb_ddt(spin))));
}

const mb_element_type mb_sensor = {.section = MB_SENSORS,
                                   .help = "writes the motion of a point in axes that turn with its body",
                                   .size = sizeof(sensor),
                                   .fields = fields,
                                   .declare = declare};
