/* model/elements/bushing.c: six springs and dampers along and about the axes of a frame on body2. Its rotations are
 * sin(angle) times the axis, so it is meant for small ones. */
#include "model/elements/common.h"
#include "model/elements/types.h"

typedef struct {
    mb_vec3 stiffness, damping, preload;
} three_springs;

typedef struct {
    mb_point_pair ends;
    mb_quat orientation;
    three_springs along, about;
} bushing;

static const mb_field fields[] = {
    MB_BODY_FIELDS,
    {"location", offsetof(mb_point_pair, point1), MB_LOCATION, "the centre of body1 by default"},
    {"orientation", offsetof(bushing, orientation), MB_ORIENTATION, "the frame whose axes the values refer to"},
    {"stiffness", offsetof(bushing, along.stiffness), MB_PER_AXIS, "force per length", .required = true},
    {"damping", offsetof(bushing, along.damping), MB_PER_AXIS, "force per speed"},
    {"rot_stiffness", offsetof(bushing, about.stiffness), MB_PER_AXIS, "torque per radian", .required = true},
    {"rot_damping", offsetof(bushing, about.damping), MB_PER_AXIS, "torque per angular speed"},
    {"preload", offsetof(bushing, along.preload), MB_VECTOR, "the force on body1 without deflection", .ours = true},
    {"rot_preload", offsetof(bushing, about.preload), MB_VECTOR, "the torque likewise", .ours = true},
    {0},
};

/* Declares and returns preload - (k x + c dx/dt) for each deflection x, and adds to the energy. */
static mb_triple resist(mb_scene *scene, mb_triple deflections, const three_springs *springs, mb_scene_energy *energy)
{
    mb_triple efforts;
    for (int i = 0; i < 3; i++) {
        const double preload = mb_component(springs->preload, i);
        const expr x = deflections.at[i], rate = mb_rate(scene, x);
        const expr elastic = expr_scale(mb_component(springs->stiffness, i), x);
        const expr viscous =
            mb_damping_force(scene, (mb_characteristic){mb_component(springs->damping, i), MB_NONE}, rate);
        efforts.at[i] = expr_shift(expr_negate(expr_add(elastic, viscous)), preload);
        mb_load(scene, efforts.at[i], rate);
        energy->stored = expr_add(energy->stored, expr_mul(expr_shift(expr_scale(0.5, elastic), -preload), x));
        energy->loss_rate = expr_add(energy->loss_rate, expr_mul(viscous, rate));
    }
    return efforts;
}

/* About one axis the torque is k sin(angle) cos(angle): 17 % short of k angle at 30 degrees, and falling beyond 45. */
static void watch_rotation(mb_scene *scene, const bushing *b)
{
    if (mb_norm(b->about.stiffness) + mb_norm(b->about.damping) + mb_norm(b->about.preload) == 0) return;
    const expr cosine = mb_relative_cosine(scene, b->ends, b->orientation);
    mb_caution(scene, expr_shift(expr_negate(cosine), cos(M_PI / 6)),
               "turns by more than 30 degrees, where its torque is no longer in proportion",
               "use a joint with a torsion_spring for large rotations");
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
    mb_scene_energy energy = {.stored = mb_number(scene, 0), .loss_rate = mb_number(scene, 0)};
    mb_channel_triple(scene, "force", resist(scene, displacement, &b->along, &energy));
    mb_channel_triple(scene, "torque", resist(scene, rotation, &b->about, &energy));
    mb_energy(scene, energy.stored, energy.loss_rate);
    watch_rotation(scene, b);
}

const mb_element_type mb_bushing = {.name = "bushing",
                                    .section = MB_FORCES,
                                    .help = "an elastic mount: springs and dampers in all six directions",
                                    .size = sizeof(bushing),
                                    .fields = fields,
                                    .declare = declare};
