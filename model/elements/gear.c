/* model/elements/gear.c: two gears in mesh, hinged to one carrier, without backlash or loss. With the pitch point P and
 * the tangent t there, both fixed in the carrier, the one row is
 *     rho1 phi1 - rho2 phi2 = 0,   rho_i = z_i . ((P - O_i) x t),
 * where phi_i turns gear i against the carrier about z_i. The signed arms settle every sign. */
#include "model/elements/coordinate.h"
#include "model/elements/joint.h"
#include "model/elements/types.h"

#define ALIGNMENT 1e-6 /* of the axes, in radians or as a share of the pair's size */

typedef struct {
    mb_point_pair ends; /* the two gears, at the pitch point */
    int32_t joints[2];
    double teeth[2], pressure_angle, helix_angle, module;
    int32_t carrier;
    double arms[2];
    mb_vec3 axis, outward; /* z1, and from that axis towards the pitch point */
    mb_vec3 normal;        /* of the pitch surface of gear 1 */
} gear_pair;

typedef struct {
    mb_vec3 point, direction;
} line;

static const mb_field fields[] = {
    {"joint1", offsetof(gear_pair, joints[0]), MB_JOINT, "the hinge of gear 1", .required = true},
    {"joint2", offsetof(gear_pair, joints[1]), MB_JOINT, "that of gear 2, on the same carrier", .required = true},
    {"teeth1", offsetof(gear_pair, teeth[0]), MB_POSITIVE, "the number of teeth of gear 1", .required = true},
    {"teeth2", offsetof(gear_pair, teeth[1]), MB_POSITIVE, "that of gear 2", .required = true},
    {"pressure_angle", offsetof(gear_pair, pressure_angle), MB_NONNEGATIVE, "in the normal section",
     .fallback = M_PI / 9},
    {"helix_angle", offsetof(gear_pair, helix_angle), MB_REAL, "of gear 1; positive is right-handed"},
    {"location", offsetof(mb_point_pair, point1), MB_LOCATION, "in the middle plane of gear 1; at joint1 by default"},
    {"module", offsetof(gear_pair, module), MB_POSITIVE, "transverse; only checked against the geometry"},
    {0},
};

static const mb_joint_params *hinge_of(const gear_pair *g, const mb_model *model, int side)
{
    return model->elements.items[g->joints[side]].params;
}

static mb_vec3 across(mb_vec3 vector, mb_vec3 axis)
{
    return mb_add_scaled(vector, -mb_inner(vector, axis), axis);
}

static bool connects(mb_point_pair ends, int32_t body)
{
    return ends.body1 == body || ends.body2 == body;
}

/* Finds the carrier and the two axes. The first one's point is the middle of gear 1. */
static mb_status read_hinges(gear_pair *g, const doc_node *entry, const mb_model *model, line axes[2], diag *d)
{
    const mb_point_pair first = hinge_of(g, model, 0)->ends, second = hinge_of(g, model, 1)->ends;
    for (int side = 0; side < 2; side++) {
        const mb_joint_params *hinge = hinge_of(g, model, side);
        axes[side] = (line){hinge->ends.point1, mb_rotation(hinge->orientation).z};
        if (hinge->fixed != (MB_DX | MB_DY | MB_DZ | MB_AX | MB_AY))
            return mb_refuse_entry(entry, side ? "joint2" : "joint1", "names a joint that is not revolute",
                                   "mount each gear on a hinge about the z axis of its frame", d);
    }
    if (connects(second, first.body1) == connects(second, first.body2))
        return mb_refuse_entry(entry, "joint2", "needs two hinges that have exactly one body in common",
                               "hinge both gears to one carrier, which may be the ground", d);
    if (!(g->pressure_angle < M_PI_2 && fabs(g->helix_angle) < M_PI_2))
        return mb_refuse_entry(entry, g->pressure_angle < M_PI_2 ? "helix_angle" : "pressure_angle",
                               "has an angle of pi/2 or more", "give it in radians, such as =20 * pi / 180", d);
    g->carrier = connects(second, first.body1) ? first.body1 : first.body2;
    g->ends.body1 = first.body1 == g->carrier ? first.body2 : first.body1;
    g->ends.body2 = second.body1 == g->carrier ? second.body2 : second.body1;
    g->axis = axes[0].direction;
    if (doc_get(entry, "location"))
        axes[0].point = mb_sub(g->ends.point1, across(mb_sub(g->ends.point1, axes[0].point), g->axis));
    return MB_OK;
}

static void place_pitch_point(gear_pair *g, const line axes[2], double radius, const doc_node *entry, diag *d)
{
    const mb_vec3 pitch = mb_add_scaled(axes[0].point, radius, g->outward), tangent = mb_cross(g->axis, g->outward);
    g->ends.point1 = g->ends.point2 = pitch;
    for (int side = 0; side < 2; side++)
        g->arms[side] = mb_inner(axes[side].direction, mb_cross(mb_sub(pitch, axes[side].point), tangent));
    g->arms[1] = copysign(g->arms[0] * g->teeth[1] / g->teeth[0], g->arms[1]); /* however well the axes are aligned */
    const double module = 2 * radius / g->teeth[0];
    if (g->module == 0 || fabs(module - g->module) <= 0.01 * g->module) return;
    diag_warning(d, doc_get(entry, "module")->where, "the axes and teeth of \"%s\" give the module %g, not %g",
                 entry->key, module, g->module);
    diag_remedy(d, "check the positions of the hinges and the numbers of teeth");
}

/* `side` is 1 where the pitch point lies towards axis 2, and -1 where it lies away from it. */
static mb_status finish_parallel(gear_pair *g, double side, const doc_node *entry, const mb_model *model, diag *d)
{
    line axes[2];
    const mb_status status = read_hinges(g, entry, model, axes, d);
    if (status != MB_OK) return status;
    const mb_vec3 between = mb_sub(axes[1].point, axes[0].point), offset = across(between, g->axis);
    if (mb_norm(mb_cross(g->axis, axes[1].direction)) > ALIGNMENT)
        return mb_refuse_entry(entry, "joint2", "has axes that are not parallel",
                               "correct the hinges' orientations, or use the type bevel", d);
    if (!(mb_norm(offset) > ALIGNMENT * mb_norm(between)))
        return mb_refuse_entry(entry, "joint2", "has both gears on one axis", "correct the hinges' locations", d);
    if (!(g->teeth[1] + side * g->teeth[0] > 0))
        return mb_refuse_entry(entry, "teeth2", "has a ring with no more teeth than its pinion", "make the ring gear 2",
                               d);
    g->normal = g->outward = mb_scale(side, mb_unit(offset));
    place_pitch_point(g, axes, mb_norm(offset) * g->teeth[0] / (g->teeth[1] + side * g->teeth[0]), entry, d);
    return MB_OK;
}

static mb_status finish_external(void *params, const doc_node *entry, mb_model *model, diag *d)
{
    return finish_parallel(params, 1, entry, model, d);
}

static mb_status finish_internal(void *params, const doc_node *entry, mb_model *model, diag *d)
{
    return finish_parallel(params, -1, entry, model, d);
}

/* With a1 and a2 along the axes from their meeting point to the gears, and the angle S between them, the pitch cone of
 * gear 1 has tan(gamma) = sin S / (n2 / n1 + cos S). */
static mb_status finish_bevel(void *params, const doc_node *entry, mb_model *model, diag *d)
{
    gear_pair *g = params;
    line axes[2];
    const mb_status status = read_hinges(g, entry, model, axes, d);
    if (status != MB_OK) return status;
    if (g->helix_angle != 0)
        return mb_refuse_entry(entry, "helix_angle", "is a bevel pair, whose teeth are straight",
                               "remove `helix_angle`", d);
    const mb_vec3 between = mb_sub(axes[1].point, axes[0].point), square = mb_cross(g->axis, axes[1].direction);
    const double sine = mb_norm(square), slack = ALIGNMENT * mb_norm(between);
    if (sine <= ALIGNMENT || fabs(mb_inner(between, square)) > slack * sine)
        return mb_refuse_entry(entry, "joint2", "has axes that do not meet", "correct the hinges' frames", d);
    double from_apex[2];
    for (int side = 0; side < 2; side++)
        from_apex[side] = -mb_inner(mb_cross(between, axes[!side].direction), square) / (sine * sine);
    if (!(fabs(from_apex[0]) > slack && fabs(from_apex[1]) > slack))
        return mb_refuse_entry(entry, "location", "has a gear at the point where the axes meet",
                               "give gear 1 a `location`, and move joint2 along its axis to gear 2", d);
    const mb_vec3 a1 = mb_scale(copysign(1, from_apex[0]), g->axis);
    const mb_vec3 a2 = mb_scale(copysign(1, from_apex[1]), axes[1].direction);
    const double cone = atan2(sine, g->teeth[1] / g->teeth[0] + mb_inner(a1, a2));
    if (cone > M_PI_2 - ALIGNMENT)
        return mb_refuse_entry(entry, "teeth1", "has a crown or internal gear as gear 1", "swap the two gears", d);
    g->outward = mb_unit(across(a2, a1));
    g->normal = mb_add_scaled(mb_scale(cos(cone), g->outward), -sin(cone), a1);
    place_pitch_point(g, axes, tan(cone) * fabs(from_apex[0]), entry, d);
    return MB_OK;
}

/* The tooth force on gear 1 is Ft driving + |Ft| parting, with two vectors that are fixed in the carrier. */
typedef struct {
    expr tangential, size;
    mb_vec3 driving, parting;
} tooth_force;

static expr force_along(tooth_force f, mb_vec3 direction)
{
    return expr_add(expr_scale(mb_inner(f.driving, direction), f.tangential),
                    expr_scale(mb_inner(f.parting, direction), f.size));
}

static mb_triple global_force(mb_scene *scene, int32_t carrier, tooth_force f)
{
    const mb_triple driving = mb_components(scene, mb_direction(scene, carrier, f.driving));
    const mb_triple parting = mb_components(scene, mb_direction(scene, carrier, f.parting));
    return mb_triple_add(mb_triple_scale(f.tangential, driving), mb_triple_scale(f.size, parting));
}

/* The row applies only the tooth force's moments about the two axes. Each hinge passes the rest to the carrier, where
 * the two cancel; so the motion and all other reactions stay as they are. */
static void load_bearings(mb_scene *scene, const gear_pair *g, tooth_force f)
{
    for (int side = 0; side < 2; side++) {
        const mb_point_pair ends = hinge_of(g, scene->model, side)->ends;
        const double sign = (side == 0) == (ends.body1 == g->carrier) ? 1 : -1;
        const tooth_force force = {f.tangential, f.size, mb_scale(sign, f.driving), mb_scale(sign, f.parting)};
        const mb_vec3 lever = mb_sub(g->ends.point1, ends.point1);
        const tooth_force moment = {f.tangential, f.size, mb_cross(lever, force.driving),
                                    mb_cross(lever, force.parting)};
        const mb_triple added = global_force(scene, g->carrier, force);
        mb_add_to_reaction(scene, g->joints[side], added, global_force(scene, g->carrier, moment));
    }
}

static void declare(const void *params, mb_scene *scene)
{
    const gear_pair *g = params;
    expr rolled[2];
    for (int side = 0; side < 2; side++) {
        const double sense = hinge_of(g, scene->model, side)->ends.body1 == g->carrier ? -1 : 1;
        rolled[side] =
            expr_scale(sense * g->arms[side], mb_joint_coordinate(scene, (mb_coordinate){g->joints[side], 5}));
    }
    const expr multiplier = mb_multiplier(scene, (int32_t)scene->rows.count);
    mb_constrain(scene, NULL, expr_sub(rolled[0], rolled[1]), false);

    const tooth_force f = {expr_negate(multiplier), expr_call("abs", &multiplier, 1),
                           mb_add_scaled(mb_cross(g->axis, g->outward), -tan(g->helix_angle), g->axis),
                           mb_scale(-tan(g->pressure_angle) / cos(g->helix_angle), g->normal)};
    mb_our_channel(scene, "lambda", multiplier);
    mb_our_channel(scene, "Ft", f.tangential);
    mb_our_channel(scene, "Fr", expr_negate(force_along(f, g->outward)));
    mb_our_channel(scene, "Fa", force_along(f, g->axis));
    mb_our_channel(scene, "Fc", expr_scale(1 / (cos(g->pressure_angle) * cos(g->helix_angle)), f.size));
    mb_our_triple(scene, "force", global_force(scene, g->carrier, f));
    load_bearings(scene, g, f);
}

#define GEAR(type, text)                                                                                               \
    const mb_element_type mb_##type##_gear = {.name = #type,                                                           \
                                              .section = MB_GEARS,                                                     \
                                              .help = (text),                                                          \
                                              .ours = true,                                                            \
                                              .size = sizeof(gear_pair),                                               \
                                              .fields = fields,                                                        \
                                              .finish = finish_##type,                                                 \
                                              .declare = declare}

GEAR(external, "two spur or helical gears on parallel axes");
GEAR(internal, "a pinion inside a ring, which is gear 2");
GEAR(bevel, "two gears with straight teeth on axes that meet");
