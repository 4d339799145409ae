/* model/elements/torsion_spring.c: a spring and a damper about the z axis of a frame. */
#include "model/elements/common.h"
#include "model/elements/types.h"

typedef struct {
    mb_point_pair ends;
    mb_quat orientation;
    mb_characteristic stiffness, damping;
    double angle, preload;
} torsion_spring;

static const mb_field fields[] = {
    MB_BODY_FIELDS,
    {"orientation", offsetof(torsion_spring, orientation), MB_ORIENTATION, "it acts about the z axis of this frame"},
    {"stiffness", offsetof(torsion_spring, stiffness), MB_CHARACTERISTIC,
     "torque per radian, or a spline of torque over twist", .required = true},
    {"damping", offsetof(torsion_spring, damping), MB_CHARACTERISTIC,
     "torque per angular speed, or a spline of torque over that"},
    {"angle", offsetof(torsion_spring, angle), MB_REAL, "the angle without twist; at t = 0 the angle is 0"},
    {"preload", offsetof(torsion_spring, preload), MB_REAL, "the torque on body1 without twist"},
    {0},
};

/* phi = atan2(x1 . y2, x1 . x2), and the torque on body1 is T0 - k (phi - phi0) - c dphi/dt. */
static void declare(const void *params, mb_scene *scene)
{
    const torsion_spring *s = params;
    const mb_vector pointer = mb_frame_axis(scene, s->ends.body1, s->orientation, 0);
    const expr x = mb_dot(scene, pointer, mb_frame_axis(scene, s->ends.body2, s->orientation, 0));
    const expr y = mb_dot(scene, pointer, mb_frame_axis(scene, s->ends.body2, s->orientation, 1));
    const expr angle = expr_atan2(y, x), rate = mb_rate(scene, angle);
    const expr spring = mb_characteristic_at(scene, s->stiffness, expr_shift(angle, -s->angle));
    const expr torque =
        expr_sub(expr_shift(expr_negate(spring), s->preload), mb_characteristic_at(scene, s->damping, rate));
    mb_load(scene, torque, rate);
    mb_channel(scene, "angle", angle);
    mb_channel(scene, "rate", rate);
    mb_channel(scene, "torque", torque);
}

const mb_element_type mb_torsion_spring = {.name = "torsion_spring",
                                           .section = MB_FORCES,
                                           .help = "a spring and a damper about an axis; its angle wraps at pi",
                                           .size = sizeof(torsion_spring),
                                           .fields = fields,
                                           .declare = declare};
