/* model/elements/joint.c: joints. Each fixed direction of the joint's frame is one row that does not depend on the
 * others, in the order dx, ax, dy, ay, dz, az. */
#include "model/elements/joint.h"

#include "model/elements/coordinate.h"
#include "model/elements/types.h"

const char *const mb_multiplier_channels[] = {"dx.lambda", "dy.lambda", "dz.lambda",
                                              "ax.lambda", "ay.lambda", "az.lambda"};

static mb_vector axis_on(mb_scene *scene, const mb_joint_params *joint, int32_t body, int axis)
{
    return mb_frame_axis(scene, body, joint->orientation, axis);
}

/* To the ground k . (P1 - P2), with k fixed in space. Between bodies k1 . (P2 - R1), with k1 on body1: it differs from
 * k1 . (P2 - P1) by a constant, needs one point less, and is the form that FreeDyn has off the unit sphere. */
static expr translation(mb_scene *scene, const mb_joint_params *joint, int axis)
{
    const mb_point_pair ends = joint->ends;
    if (ends.body2 == MB_GROUND)
        return mb_dot(scene, axis_on(scene, joint, MB_GROUND, axis), mb_separation(scene, ends));
    const mb_vector point = mb_point(scene, ends.body2, ends.point2);
    const mb_vector arm = mb_minus(point, mb_attach(scene, MB_POINT, ends.body1, MB_ZERO));
    return mb_dot(scene, axis_on(scene, joint, ends.body1, axis), arm);
}

static expr cosine(mb_scene *scene, const mb_joint_params *joint, int axis1, int axis2)
{
    const mb_vector first = axis_on(scene, joint, joint->ends.body1, axis1);
    return mb_dot(scene, first, axis_on(scene, joint, joint->ends.body2, axis2));
}

/* y1 . z2, x1 . z2 or x1 . y2 */
static expr rotation(mb_scene *scene, const mb_joint_params *joint, int axis)
{
    return cosine(scene, joint, axis == 0 ? 1 : 0, axis == 2 ? 1 : 2);
}

/* The angle between the two copies of a hinge's axis. */
static expr hinge_tilt(mb_scene *scene, const mb_joint_params *joint, int axis)
{
    expr across[2];
    for (int i = 0; i < 2; i++) {
        const int other = (axis + 1 + i) % 3;
        across[i] = axis == 2 ? cosine(scene, joint, other, axis) : cosine(scene, joint, axis, other);
    }
    return expr_atan2(expr_call("hypot", across, 2), cosine(scene, joint, axis, axis));
}

/* The angle of the rotation between the two frames. */
static expr frame_twist(mb_scene *scene, const mb_joint_params *joint)
{
    const mb_triple sine = mb_relative_rotation(scene, joint->ends, joint->orientation);
    return expr_atan2(expr_sqrt(mb_triple_inner(sine, sine)),
                      mb_relative_cosine(scene, joint->ends, joint->orientation));
}

/* The rows also hold in a joint that has turned inside out; this angle tells. */
static expr branch(mb_scene *scene, const mb_joint_params *joint)
{
    switch (joint->fixed & (MB_AX | MB_AY | MB_AZ)) {
    case MB_AY | MB_AZ: return hinge_tilt(scene, joint, 0);
    case MB_AX | MB_AZ: return hinge_tilt(scene, joint, 1);
    case MB_AX | MB_AY: return hinge_tilt(scene, joint, 2);
    case MB_AX | MB_AY | MB_AZ: return frame_twist(scene, joint);
    default: return (expr){0};
    }
}

/* The force or torque on body1, global, for the multiplier 1 in that direction's row. */
static mb_triple unit_reaction(mb_scene *scene, const mb_joint_params *joint, int direction)
{
    const int32_t body1 = joint->ends.body1, body2 = joint->ends.body2;
    if (direction < 3 && body2 != MB_GROUND) return mb_components(scene, axis_on(scene, joint, body1, direction));
    if (direction < 3)
        return mb_triple_scale(mb_number(scene, -1), mb_components(scene, axis_on(scene, joint, body2, direction)));
    const mb_triple first = mb_components(scene, axis_on(scene, joint, body1, direction == 3 ? 1 : 0));
    return mb_triple_cross(mb_components(scene, axis_on(scene, joint, body2, direction == 5 ? 1 : 2)), first);
}

/* The torque is about the joint's point on body1. Between two bodies the force acts at that on body2. */
static void declare_reaction(mb_scene *scene, const mb_joint_params *joint, const expr multipliers[6])
{
    const mb_triple zero = mb_components(scene, (mb_vector){0});
    mb_triple sums[2] = {zero, zero};
    for (int i = 0; i < 6; i++)
        if (joint->fixed >> i & 1)
            sums[i / 3] = mb_triple_add(sums[i / 3], mb_triple_scale(multipliers[i], unit_reaction(scene, joint, i)));
    const unsigned translations = MB_DX | MB_DY | MB_DZ;
    if (joint->ends.body2 != MB_GROUND && (joint->fixed & translations) != translations)
        sums[1] =
            mb_triple_add(sums[1], mb_triple_cross(sums[0], mb_components(scene, mb_separation(scene, joint->ends))));
    mb_our_triple(scene, "force", sums[0]);
    mb_our_triple(scene, "torque", sums[1]);
}

/* Channels stand in the order of their elements. */
static size_t first_channel_of(const mb_scene *scene, int32_t element)
{
    size_t low = 0, high = scene->channels.count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (scene->channels.items[middle].element < element)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* A hinge's unit reactions are orthonormal, so each multiplier takes the component along its own. */
void mb_add_to_reaction(mb_scene *scene, int32_t hinge, mb_triple force, mb_triple torque)
{
    static const int rows[] = {0, 3, 1, 4, 2};
    if (mb_scene_exhausted(scene) || scene->omitted & MB_OMIT_CHANNELS) return;
    const mb_joint_params *joint = scene->model->elements.items[hinge].params;
    mb_scene_channel *multipliers = &scene->channels.items[first_channel_of(scene, hinge)];
    for (size_t r = 0; r < COUNT_OF(rows); r++) {
        const mb_triple unit = unit_reaction(scene, joint, rows[r]);
        const expr share = mb_triple_inner(unit, rows[r] < 3 ? force : torque);
        multipliers[r].value = expr_add(multipliers[r].value, share);
        mb_scene_channel *sum = multipliers + COUNT_OF(rows) + (rows[r] < 3 ? 0 : 3);
        for (int i = 0; i < 3; i++)
            sum[i].value = expr_add(sum[i].value, expr_mul(share, unit.at[i]));
    }
}

static void declare(const void *params, mb_scene *scene)
{
    const mb_joint_params *joint = params;
    if (joint->node) {
        mb_declare_node_joint(joint, scene);
        return;
    }
    const bool is_read = !(scene->omitted & MB_OMIT_CHANNELS);
    expr inside_out = is_read ? branch(scene, joint) : (expr){0}, multipliers[6] = {0};
    for (int i = 0; i < 6; i++) {
        const bool angular = i % 2;
        const int axis = i / 2, direction = angular ? 3 + axis : axis;
        if (!(joint->fixed >> direction & 1)) continue;
        const expr value = angular ? rotation(scene, joint, axis) : translation(scene, joint, axis);
        const expr gap = expr_shift(value, -mb_value_at(scene, value, 0));
        const int32_t index = (int32_t)scene->rows.count;
        mb_scene_row *row = mb_constrain(scene, mb_joint_directions[direction], gap, angular);
        if (angular) {
            row->branch = inside_out; /* on the first angular row only */
            inside_out = (expr){0};
        }
        if (!is_read) continue;
        multipliers[direction] = mb_multiplier(scene, index);
        mb_channel(scene, mb_multiplier_channels[direction], multipliers[direction]);
    }
    if (is_read) declare_reaction(scene, joint, multipliers);
}

static mb_status finish(void *params, const doc_node *entry, mb_model *model, diag *d)
{
    mb_joint_params *joint = params;
    const mb_status status = mb_require_two_bodies(joint->ends, entry, d);
    if (status != MB_OK || !doc_get(entry, "node")) return status;
    if (joint->fixed == (MB_DX | MB_DY | MB_DZ | MB_AX | MB_AY | MB_AZ))
        return mb_finish_node_joint(joint, entry, model, d);
    return mb_refuse_entry(entry, "node", "has a node, but is no fixed joint",
                           "fix a body without mass to the node, and put this joint on that body", d);
}

/* The presets take all but the first. */
static const mb_field fields[] = {
    {"fix", offsetof(mb_joint_params, fixed), MB_CHOICES, "the translations and rotations that are locked",
     .required = true, .choices = mb_joint_directions},
    MB_BODY_FIELDS,
    {"location", offsetof(mb_point_pair, point1), MB_LOCATION, "the joint's point; the origin by default"},
    {"orientation", offsetof(mb_joint_params, orientation), MB_ORIENTATION, "the joint's frame"},
    {"node", offsetof(mb_joint_params, node_label), MB_COUNT,
     "of a fixed joint: the label of a node of its flexible body", .ours = true},
    {0},
};

const mb_element_type mb_generic_joint = {.name = "generic",
                                          .section = MB_JOINTS,
                                          .help = "locks any of the six directions of its frame",
                                          .size = sizeof(mb_joint_params),
                                          .fields = fields,
                                          .finish = finish,
                                          .declare = declare};

#define PRESET(type, bits, text)                                                                                       \
    static mb_status finish_##type(void *params, const doc_node *entry, mb_model *model, diag *d)                      \
    {                                                                                                                  \
        ((mb_joint_params *)params)->fixed = (bits);                                                                   \
        return finish(params, entry, model, d);                                                                        \
    }                                                                                                                  \
    const mb_element_type mb_##type##_joint = {.name = #type,                                                          \
                                               .section = MB_JOINTS,                                                   \
                                               .help = (text),                                                         \
                                               .size = sizeof(mb_joint_params),                                        \
                                               .fields = fields + 1,                                                   \
                                               .finish = finish_##type,                                                \
                                               .declare = declare}

PRESET(fixed, MB_DX | MB_DY | MB_DZ | MB_AX | MB_AY | MB_AZ, "allows no motion");
PRESET(spherical, MB_DX | MB_DY | MB_DZ, "a ball joint");
PRESET(revolute, MB_DX | MB_DY | MB_DZ | MB_AX | MB_AY, "a hinge about the z axis of its frame");
PRESET(cylindrical, MB_DX | MB_DY | MB_AX | MB_AY, "turns about and slides along the z axis of its frame");
PRESET(prismatic, MB_DX | MB_DY | MB_AX | MB_AY | MB_AZ, "slides along the z axis of its frame");
