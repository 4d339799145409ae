/* model/elements/impact.c: rigid frictionless contact, between a sphere and a plane or another sphere (`impact`), or at
 * the limits of a coordinate (`stop`), which may be soft instead. */
#include <math.h>

#include "model/elements/driver.h"
#include "model/elements/penalty.h"
#include "model/elements/sphere.h"
#include "model/elements/types.h"

/* With friction, Newton's law of impact can create energy (Kane and Levinson, Dynamics, 1985). */
static mb_status check_law(double restitution, const doc_node *entry, diag *d)
{
    if (doc_get(entry, "friction"))
        return mb_refuse_entry(entry, "friction", "cannot have `friction`", "remove it, or use the type `contact`", d);
    if (restitution <= 1) return MB_OK;
    return mb_refuse_entry(entry, "restitution", "has a `restitution` above 1, which would create energy",
                           "give 0 to 1", d);
}

static void declare_channels(mb_scene *scene, expr gap)
{
    mb_our_channel(scene, "gap", gap);
    mb_our_channel(scene, "gap_rate", mb_rate(scene, gap));
}

typedef struct {
    mb_sphere_pair pair;
    double restitution;
} impact;

static const mb_field impact_fields[] = {
    MB_SPHERE_FIELDS,
    {"restitution", offsetof(impact, restitution), MB_NONNEGATIVE, "from 0 to 1", .required = true},
    {"friction", 0, MB_OTHER, "refused: use a `contact`"},
    {0},
};

static mb_status finish_impact(void *params, const doc_node *entry, mb_model *model, diag *d)
{
    (void)model;
    impact *s = params;
    const mb_status status = check_law(s->restitution, entry, d);
    return status == MB_OK ? mb_finish_spheres(&s->pair, entry, d) : status;
}

static void declare_impact(const void *params, mb_scene *scene)
{
    const impact *s = params;
    mb_scene_contact contact = {
        .gap = mb_sphere_gap(scene, &s->pair), .restitution = s->restitution, .size = s->pair.radius + s->pair.radius2};
    declare_channels(scene, contact.gap);
    contact.totals = mb_count_impacts(scene);
    mb_our_channel(scene, "normal_force", mb_unilateral(scene, NULL, false, contact));
}

const mb_element_type mb_impact = {.name = "impact",
                                   .section = MB_FORCES,
                                   .help = "rigid frictionless contact of a sphere with a plane or a sphere",
                                   .ours = true,
                                   .size = sizeof(impact),
                                   .fields = impact_fields,
                                   .finish = finish_impact,
                                   .declare = declare_impact};

typedef struct {
    mb_point_pair ends; /* the joint's or the measure's */
    mb_coordinate coordinate;
    int32_t measure;
    double min, max;
    mb_penalty law; /* of a rigid stop, whose stiffness is 0, only the restitution counts */
} stop;

static const mb_field stop_fields[] = {
    {"joint", offsetof(stop, coordinate.joint), MB_JOINT, "the joint whose coordinate is limited"},
    {"coordinate", offsetof(stop, coordinate.direction), MB_CHOICE, "a direction that the joint leaves free",
     .choices = mb_joint_directions},
    {"measure", offsetof(stop, measure), MB_MEASURE, "in their place: a displacement, distance or angle"},
    {"min", offsetof(stop, min), MB_REAL, "the lower limit", .fallback = -INFINITY},
    {"max", offsetof(stop, max), MB_REAL, "the upper limit", .fallback = INFINITY},
    {"restitution", offsetof(stop, law.restitution), MB_NONNEGATIVE, "from 0 to 1; a rigid stop needs it"},
    {"stiffness", offsetof(stop, law.stiffness), MB_POSITIVE, "makes it soft: the load per depth^exponent"},
    MB_PENALTY_FIELDS(stop, 1),
    {"friction", 0, MB_OTHER, "refused: use a `contact`"},
    {0},
};

static mb_status finish_stop(void *params, const doc_node *entry, mb_model *model, diag *d)
{
    static const char *const soft[] = {"exponent",      "damping", "impact_speed", "per_impact", "damping_model",
                                       "damping_depth", NULL};
    stop *s = params;
    mb_status status = mb_finish_freedom(s->coordinate, s->measure, "limit", &s->ends, entry, model, d);
    if (status == MB_OK) status = check_law(s->law.restitution, entry, d);
    if (status != MB_OK) return status;
    if (isinf(s->min) && isinf(s->max))
        return mb_refuse_entry(entry, "type", "has no limit", "give `min`, `max` or both", d);
    if (!(s->min < s->max))
        return mb_refuse_entry(entry, "min", "has a `min` that is not below its `max`", "correct them", d);
    if (s->law.stiffness > 0) return mb_finish_penalty(&s->law, entry, d);
    if (doc_get(entry, "restitution")) return mb_refuse_keys(entry, soft, "without `stiffness`", d);
    return mb_refuse_entry(entry, "type", "has no `restitution`", "add it, or a `stiffness` for a soft stop", d);
}

static bool drives(const mb_driver_params *driver, const stop *s)
{
    return driver->measure == s->measure && driver->coordinate.joint == s->coordinate.joint &&
           driver->coordinate.direction == s->coordinate.direction;
}

static void refuse_if_driven(const stop *s, mb_scene *scene)
{
    const mb_model *model = scene->model;
    for (size_t i = model->section_start[MB_DRIVERS]; i < model->section_start[MB_DRIVERS + 1]; i++) {
        if (!drives(model->elements.items[i].params, s)) continue;
        mb_refuse(scene, "it limits what driver \"%s\" prescribes", model->elements.items[i].name);
        diag_remedy(scene->diag, "remove one of the two");
    }
}

/* Each of the two takes the gaps to `min` and `max`, and no expression for a limit that is not given. */
static void declare_soft_stop(const stop *s, const expr gaps[2], mb_scene *scene)
{
    const expr zero = mb_number(scene, 0);
    mb_penalty_response sum = {zero, zero, zero, zero};
    for (int side = 0; side < 2; side++) {
        if (!gaps[side].graph) continue;
        const mb_penalty_response r = mb_penalize(scene, &s->law, expr_negate(gaps[side]));
        sum = (mb_penalty_response){expr_add(sum.force, r.force), expr_add(sum.elastic, r.elastic),
                                    expr_add(sum.stored, r.stored), expr_add(sum.loss_rate, r.loss_rate)};
    }
    mb_our_channel(scene, "normal_force", sum.force);
    mb_penalty_channels(scene, sum);
}

static void declare_rigid_stop(const stop *s, const expr gaps[2], bool angular, mb_scene *scene)
{
    refuse_if_driven(s, scene);
    mb_scene_contact contact = {.restitution = s->law.restitution, .totals = mb_count_impacts(scene)};
    expr force = mb_number(scene, 0);
    for (int side = 0; side < 2; side++) {
        contact.gap = gaps[side];
        if (gaps[side].graph) force = expr_add(force, mb_unilateral(scene, side ? "max" : "min", angular, contact));
    }
    mb_our_channel(scene, "normal_force", force);
}

static void declare_stop(const void *params, mb_scene *scene)
{
    const stop *s = params;
    const mb_scene_measure limited = mb_freedom(scene, s->coordinate, s->measure);
    expr gaps[2] = {0};
    if (isfinite(s->min)) gaps[0] = expr_shift(limited.value, -s->min);
    if (isfinite(s->max)) gaps[1] = expr_shift(expr_negate(limited.value), s->max);
    declare_channels(scene,
                     gaps[0].graph && gaps[1].graph ? expr_call("min", gaps, 2) : gaps[isfinite(s->max) ? 1 : 0]);
    if (s->law.stiffness > 0)
        declare_soft_stop(s, gaps, scene);
    else
        declare_rigid_stop(s, gaps, limited.angular, scene);
}

const mb_element_type mb_stop = {.name = "stop",
                                 .section = MB_FORCES,
                                 .help = "rigid or soft limits on a joint's coordinate or on a measure",
                                 .ours = true,
                                 .size = sizeof(stop),
                                 .fields = stop_fields,
                                 .finish = finish_stop,
                                 .declare = declare_stop};
