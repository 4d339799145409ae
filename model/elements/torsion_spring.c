/* model/elements/torsion_spring.c: a spring and a damper about the z axis of a frame. */
#include "model/elements/common.h"
#include "model/elements/types.h"

typedef struct {
    mb_point_pair ends;
    mb_quat orientation;
    mb_characteristic stiffness, damping;
    double angle, preload;
    bool continuous;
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
    {"continuous", offsetof(torsion_spring, continuous), MB_FLAG, "its angle counts turns, and does not wrap at pi",
     .ours = true},
    {0},
};

static void watch_for_wrap(mb_scene *scene, expr angle)
{
    const expr change = expr_sub(angle, mb_previous(scene, angle));
    mb_caution(scene, expr_shift(expr_call("abs", &change, 1), -M_PI),
               "passes half a turn, where its angle wraps and its torque and energy jump",
               "let it count turns with `continuous: true`");
}

/* phi = atan2(x1 . y2, x1 . x2), and the torque on body1 is T0 - k (phi - phi0) - c dphi/dt. */
static void declare(const void *params, mb_scene *scene)
{
    const torsion_spring *s = params;
    const mb_vector pointer = mb_frame_axis(scene, s->ends.body1, s->orientation, 0);
    const expr x = mb_dot(scene, pointer, mb_frame_axis(scene, s->ends.body2, s->orientation, 0));
    const expr y = mb_dot(scene, pointer, mb_frame_axis(scene, s->ends.body2, s->orientation, 1));
    const expr angle = s->continuous ? mb_count_turns(scene, expr_atan2(y, x)) : expr_atan2(y, x);
    const expr rate = mb_rate(scene, angle), twist = expr_shift(angle, -s->angle);
    const expr elastic = expr_shift(expr_negate(mb_characteristic_at(scene, s->stiffness, twist)), s->preload);
    const expr viscous = mb_damping_force(scene, s->damping, rate), torque = expr_sub(elastic, viscous);
    mb_load(scene, torque, rate);
    mb_channel(scene, "angle", angle);
    mb_channel(scene, "rate", rate);
    mb_channel(scene, "torque", torque);
    mb_our_channel(scene, "deformation", twist);
    mb_our_channel(scene, "elastic_torque", elastic);
    mb_our_channel(scene, "damping_torque", expr_negate(viscous));
    const expr stored = expr_sub(mb_characteristic_integral(scene, s->stiffness, twist), expr_scale(s->preload, twist));
    mb_energy(scene, stored, expr_mul(viscous, rate));
    if (!s->continuous && !expr_is_constant(elastic, NULL)) watch_for_wrap(scene, angle);
}

const mb_element_type mb_torsion_spring = {.name = "torsion_spring",
                                           .section = MB_FORCES,
                                           .help = "a spring and a damper about an axis",
                                           .size = sizeof(torsion_spring),
                                           .fields = fields,
                                           .declare = declare};
