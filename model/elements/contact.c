/* model/elements/contact.c: soft contact of a sphere with a plane or a sphere, with friction that is smooth in the slip
 * and so never quite sticks. */
#include "model/elements/penalty.h"
#include "model/elements/sphere.h"
#include "model/elements/types.h"

#define DEEP 0.4 /* of the smaller radius */

enum { FRICTION_SQRT, FRICTION_TANH };
static const char *const friction_laws[] = {"sqrt", "tanh", NULL};

typedef struct {
    mb_sphere_pair pair;
    mb_penalty law;
    double friction, static_friction, stribeck_velocity, slip_velocity;
    int friction_law;
} contact;

static const mb_field fields[] = {
    MB_SPHERE_FIELDS,
    {"stiffness", offsetof(contact, law.stiffness), MB_POSITIVE, "force per depth^exponent", .required = true},
    {"restitution", offsetof(contact, law.restitution), MB_REAL, "in place of `damping`", .ours = true},
    MB_PENALTY_FIELDS(contact, 1.5),
    {"friction", offsetof(contact, friction), MB_NONNEGATIVE, "the coefficient in sliding"},
    {"static_friction", offsetof(contact, static_friction), MB_NONNEGATIVE, "that near rest; the same by default"},
    {"stribeck_velocity", offsetof(contact, stribeck_velocity), MB_POSITIVE,
     "the slip at which static friction fades; ten times `slip_velocity` by default"},
    {"slip_velocity", offsetof(contact, slip_velocity), MB_POSITIVE, "the slip over which friction builds up",
     .fallback = 1e-3},
    {"friction_law", offsetof(contact, friction_law), MB_CHOICE, "how it builds up", .choices = friction_laws,
     .ours = true},
    {0},
};

static mb_status finish(void *params, const doc_node *entry, mb_model *model, diag *d)
{
    (void)model;
    contact *c = params;
    if (!doc_get(entry, "static_friction")) c->static_friction = c->friction;
    if (c->stribeck_velocity == 0 && c->static_friction != c->friction) {
        c->stribeck_velocity = 10 * c->slip_velocity;
        diag_warning(d, entry->where, "contact \"%s\" has static friction but no `stribeck_velocity`, so %g is taken",
                     entry->key, c->stribeck_velocity);
        diag_remedy(d, "give it, since freedyn2 may take another");
    }
    const mb_status status = mb_finish_spheres(&c->pair, entry, d);
    return status == MB_OK ? mb_finish_penalty(&c->law, entry, d) : status;
}

/* The friction force over the normal force and the slip, as a function of the slip's square. */
static expr drag_of(mb_scene *scene, const contact *c, expr square)
{
    expr coefficient = mb_number(scene, c->friction);
    if (c->static_friction != c->friction) {
        const expr exponent = expr_scale(-1 / (c->stribeck_velocity * c->stribeck_velocity), square);
        coefficient =
            expr_shift(expr_scale(c->static_friction - c->friction, expr_call("exp", &exponent, 1)), c->friction);
    }
    const double smoothing = c->slip_velocity * c->slip_velocity;
    if (c->friction_law == FRICTION_SQRT) return expr_div(coefficient, expr_sqrt(expr_shift(square, smoothing)));
    /* The shift keeps tanh(x) / x from 0 / 0, and changes it by less than its rounding. */
    const expr slip = expr_sqrt(expr_shift(square, 1e-16 * smoothing)), x = expr_scale(1 / c->slip_velocity, slip);
    return expr_div(expr_mul(coefficient, expr_call("tanh", &x, 1)), slip);
}

/* Of body1 against body2, at the point `lever` away from the sphere's centre. */
static mb_triple relative_velocity(mb_scene *scene, mb_point_pair ends, mb_triple lever)
{
    const mb_vector separation = mb_separation(scene, ends);
    const mb_triple turning = mb_triple_cross(mb_components(scene, mb_relative_spin(scene, ends)), lever);
    const mb_triple carried =
        mb_triple_cross(mb_components(scene, separation), mb_components(scene, mb_spin(scene, ends.body2)));
    return mb_triple_add(mb_components(scene, mb_ddt(separation)), mb_triple_add(turning, carried));
}

/* Centres that meet do so between two steps, so the sign of it is a normal that has turned round. */
static void watch_depth(mb_scene *scene, const mb_sphere_pair *pair, expr penetration, mb_triple normal)
{
    const double radius =
        pair->radius > 0 && pair->radius2 > 0 ? fmin(pair->radius, pair->radius2) : pair->radius + pair->radius2;
    if (radius > 0)
        mb_caution(scene, expr_shift(penetration, -DEEP * radius), "penetrates by more than 40 % of its radius",
                   "check the positions and the normal, or raise the stiffness");
    if (pair->geometry != MB_SPHERE_SPHERE) return;
    mb_triple last;
    for (int i = 0; i < 3; i++)
        last.at[i] = mb_previous(scene, normal.at[i]);
    const expr reversed = expr_less_equal(mb_triple_inner(normal, last), mb_number(scene, 0));
    const expr started = mb_previous(scene, expr_less(mb_number(scene, 0), mb_time(scene)));
    mb_caution(scene, expr_mul(expr_mul(started, reversed), penetration),
               "has two spheres whose centres pass through each other", "raise the stiffness, or take smaller steps")
        ->fatal = true;
}

/* All of it acts in the middle of the overlap. */
static void declare(const void *params, mb_scene *scene)
{
    const contact *c = params;
    const mb_point_pair ends = c->pair.ends;
    const expr penetration = expr_negate(mb_sphere_gap(scene, &c->pair));
    mb_penalty_response response = mb_penalize(scene, &c->law, penetration);

    const mb_triple normal = mb_sphere_normal(scene, &c->pair);
    const mb_triple lever = mb_triple_scale(expr_shift(expr_scale(0.5, penetration), -c->pair.radius), normal);
    const mb_triple velocity = relative_velocity(scene, ends, lever);
    const mb_triple slip =
        mb_triple_add(velocity, mb_triple_scale(expr_negate(mb_triple_inner(velocity, normal)), normal));
    const expr square = mb_triple_inner(slip, slip), drag = expr_mul(drag_of(scene, c, square), response.force);
    const mb_triple friction = mb_triple_scale(expr_negate(drag), slip);
    for (int i = 0; i < 3; i++)
        if (!expr_is_zero(friction.at[i])) mb_load(scene, friction.at[i], velocity.at[i]);
    response.loss_rate = expr_add(response.loss_rate, expr_mul(drag, square));

    mb_channel(scene, "penetration", penetration);
    mb_channel(scene, "penetration_rate", mb_rate(scene, penetration));
    mb_channel(scene, "normal_force", response.force);
    mb_channel(scene, "friction_force", expr_mul(drag, expr_sqrt(square)));
    mb_channel(scene, "slip_velocity", expr_sqrt(square));
    mb_channel_triple(scene, "point",
                      mb_triple_add(mb_components(scene, mb_point(scene, ends.body1, ends.point1)), lever));
    mb_channel_triple(scene, "force", mb_triple_add(mb_triple_scale(response.force, normal), friction));
    mb_penalty_channels(scene, response);
    watch_depth(scene, &c->pair, penetration, normal);
}

const mb_element_type mb_contact = {.name = "contact",
                                    .section = MB_FORCES,
                                    .help = "soft contact of a sphere with a plane or a sphere, with friction",
                                    .size = sizeof(contact),
                                    .fields = fields,
                                    .finish = finish,
                                    .declare = declare};
