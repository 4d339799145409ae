/* model/elements/ratio_gear.c: ties the angles of two bodies by one row, (m1 phi1 - m2 phi2) / 2 = 0. It needs no
 * joints, and applies torques but no tooth force. */
#include "model/elements/types.h"
#include "model/faults/faults.h"

enum { FORM_EXACT = -1, FORM_LEGACY };

typedef struct {
    mb_point_pair ends;
    int32_t carrier;
    mb_vec3 axes[2];
    double multipliers[2];
    int form;
} ratio_gear;

static const char *const forms[] = {[FORM_LEGACY] = "legacy", NULL};
static const mb_field fields[] = {
    MB_BODY_FIELDS,
    {"axis1", offsetof(ratio_gear, axes[0]), MB_VECTOR, "about which the angle of body1 counts", .required = true},
    {"axis2", offsetof(ratio_gear, axes[1]), MB_VECTOR, "the same for body2", .required = true},
    {"multipliers", 0, MB_OTHER, "[m1, m2], with m1 phi1 = m2 phi2", .required = true},
    {"carrier", offsetof(ratio_gear, carrier), MB_BODY_OR_GROUND, "against which both count; the ground by default"},
    {"form", offsetof(ratio_gear, form), MB_CHOICE, "`legacy` computes the angles as FreeDyn does",
     .fallback = FORM_EXACT, .choices = forms},
    {0},
};

static mb_status read_multipliers(ratio_gear *g, const doc_node *entry, diag *d)
{
    const doc_node *list = doc_get(entry, "multipliers");
    bool valid = list->kind == DOC_LIST && list->children.count == 2;
    for (size_t i = 0; valid && i < 2; i++) {
        g->multipliers[i] = list->children.items[i]->number;
        valid = list->children.items[i]->kind == DOC_NUMBER && isfinite(g->multipliers[i]);
    }
    if (valid && (g->multipliers[0] != 0 || g->multipliers[1] != 0)) return MB_OK;
    return mb_refuse_entry(entry, "multipliers", "needs two multipliers, not both 0",
                           "give the numbers of teeth, with opposite signs for an external pair: [20, -40]", d);
}

static mb_status finish(void *params, const doc_node *entry, mb_model *model, diag *d)
{
    static const char *const axis_keys[] = {"axis1", "axis2"}, *const exact_only[] = {"carrier", NULL};
    (void)model;
    ratio_gear *g = params;
    const bool legacy = g->form == FORM_LEGACY;
    mb_status status = mb_require_two_bodies(g->ends, entry, d);
    if (status == MB_OK) status = read_multipliers(g, entry, d);
    if (status == MB_OK && legacy) status = mb_refuse_keys(entry, exact_only, "with `form: legacy`", d);
    for (int side = 0; side < 2 && status == MB_OK; side++) {
        status = mb_require_direction(&g->axes[side], false, entry, axis_keys[side], d);
        if (status == MB_OK && legacy && !mb_freedyn_gear_can_turn_about(g->axes[side]))
            return mb_refuse_entry(entry, axis_keys[side],
                                   "has an axis whose components add up to 0, by which FreeDyn's formula divides",
                                   "remove `form: legacy`", d);
    }
    return status;
}

/* The twist about the axis, in which a tilt has no share. With a and b across the axis, as the body (1) and the carrier
 * (2) have them, it is atan2(a1 . b2 - b1 . a2, a1 . a2 + b1 . b2). */
static expr twist(mb_scene *scene, int32_t body, int32_t carrier, mb_vec3 axis)
{
    const mb_vec3 z = mb_unit(axis), a = mb_unit(mb_cross(z, mb_axis(fabs(z.x) < 0.5 ? 0 : 1))), b = mb_cross(z, a);
    const mb_vector a1 = mb_direction(scene, body, a), b1 = mb_direction(scene, body, b);
    const mb_vector a2 = mb_direction(scene, carrier, a), b2 = mb_direction(scene, carrier, b);
    const expr a1_b2 = mb_dot(scene, a1, b2), a1_a2 = mb_dot(scene, a1, a2);
    const expr sine = expr_sub(a1_b2, mb_dot(scene, b1, a2)), cosine = expr_add(a1_a2, mb_dot(scene, b1, b2));
    return mb_count_turns(scene, expr_atan2(sine, cosine));
}

static bool turns_as_in_freedyn(const mb_scene *scene, const ratio_gear *g, int side)
{
    return g->form == FORM_LEGACY ||
           (scene->legacy && g->carrier == MB_GROUND && mb_freedyn_gear_can_turn_about(g->axes[side]));
}

static mb_vec3 freedyn_axis(const ratio_gear *g, int side)
{
    return g->form == FORM_LEGACY ? g->axes[side] : mb_unit(g->axes[side]);
}

static expr angle_of(mb_scene *scene, const ratio_gear *g, int side)
{
    const int32_t body = side == 0 ? g->ends.body1 : g->ends.body2;
    if (body == g->carrier) return mb_number(scene, 0);
    if (!turns_as_in_freedyn(scene, g, side)) return twist(scene, body, g->carrier, g->axes[side]);
    return mb_freedyn_gear_angle(scene, body, freedyn_axis(g, side));
}

static void declare(const void *params, mb_scene *scene)
{
    const ratio_gear *g = params;
    const expr first = expr_scale(g->multipliers[0] / 2, angle_of(scene, g, 0));
    const expr second = expr_scale(g->multipliers[1] / 2, angle_of(scene, g, 1));
    mb_our_channel(scene, "lambda", mb_multiplier(scene, (int32_t)scene->rows.count));
    mb_scene_row *row = mb_constrain(scene, NULL, expr_sub(first, second), true);
    if (!scene->legacy || g->ends.body2 == MB_GROUND || !turns_as_in_freedyn(scene, g, 1)) return;
    const expr error = mb_freedyn_gear_start_error(scene, g->ends.body2, freedyn_axis(g, 1));
    row->acceleration = expr_sub(mb_rate(scene, row->rate), expr_scale(g->multipliers[1] / 2, error));
}

const mb_element_type mb_ratio_gear = {.name = "ratio",
                                       .section = MB_GEARS,
                                       .help = "ties the angles of two bodies, without joints or a tooth force",
                                       .ours = true,
                                       .size = sizeof(ratio_gear),
                                       .fields = fields,
                                       .finish = finish,
                                       .declare = declare};
