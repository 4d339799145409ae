/* model/elements/impact.c: rigid frictionless contact, between a sphere and a plane or another sphere (`impact`), or at
 * the limits of a coordinate (`stop`). */
#include <math.h>

#include "model/elements/common.h"
#include "model/elements/coordinate.h"
#include "model/elements/driver.h"
#include "model/elements/types.h"

static mb_status refuse(const doc_node *entry, const char *key, const char *what, const char *remedy, diag *d)
{
    const doc_node *given = doc_get(entry, key);
    diag_error(d, (given ? given : entry)->where, "\"%s\" %s", entry->key, what);
    diag_remedy(d, "%s", remedy);
    return MB_BAD_INPUT;
}

/* With friction, Newton's law of impact can create energy (Kane and Levinson, Dynamics, 1985). */
static mb_status check_law(double restitution, const doc_node *entry, diag *d)
{
    if (doc_get(entry, "friction"))
        return refuse(entry, "friction", "is rigid and cannot have `friction`", "remove it, or use the type `contact`",
                      d);
    if (restitution <= 1) return MB_OK;
    return refuse(entry, "restitution", "has a `restitution` above 1, which would create energy", "give 0 to 1", d);
}

static void declare_channels(mb_scene *scene, expr gap)
{
    mb_channel(scene, "gap", gap)->ours = true;
    mb_channel(scene, "gap_rate", mb_rate(scene, gap))->ours = true;
}

typedef enum { SPHERE_PLANE, SPHERE_SPHERE } impact_geometry;

typedef struct {
    mb_point_pair ends;
    impact_geometry geometry;
    double radius, radius2, restitution;
    mb_vec3 normal;
} impact;

static const char *const geometries[] = {"sphere_plane", "sphere_sphere", NULL};

static const mb_field impact_fields[] = {
    MB_BODY_FIELDS,
    MB_POINT_FIELDS,
    {"geometry", offsetof(impact, geometry), MB_CHOICE, "what the sphere about point1 meets", .choices = geometries},
    {"radius", offsetof(impact, radius), MB_NONNEGATIVE, "of the sphere on body1; 0 for a point", .required = true},
    {"radius2", offsetof(impact, radius2), MB_NONNEGATIVE, "of the second sphere, about point2"},
    {"normal", offsetof(impact, normal), MB_VECTOR, "of the plane through point2, towards body1; z by default"},
    {"restitution", offsetof(impact, restitution), MB_NONNEGATIVE, "from 0 to 1", .required = true},
    {"friction", 0, MB_OTHER, "refused: use a `contact`"},
    {0},
};

static mb_status check_spheres(const impact *s, const doc_node *entry, diag *d)
{
    if (!doc_get(entry, "radius2")) return refuse(entry, "geometry", "has no `radius2`", "give the second radius", d);
    if (doc_get(entry, "normal")) return refuse(entry, "normal", "has two spheres and a `normal`", "remove it", d);
    if (s->radius + s->radius2 > 0) return MB_OK;
    return refuse(entry, "radius", "has two spheres of radius 0, which never meet", "give one a radius", d);
}

static mb_status finish_impact(void *params, const doc_node *entry, mb_model *model, diag *d)
{
    (void)model;
    impact *s = params;
    mb_status status = mb_require_two_bodies(s->ends, entry, d);
    if (status == MB_OK) status = check_law(s->restitution, entry, d);
    if (status != MB_OK) return status;
    if (s->geometry == SPHERE_SPHERE) return check_spheres(s, entry, d);
    if (doc_get(entry, "radius2"))
        return refuse(entry, "radius2", "has a plane and a `radius2`", "remove it, or set `geometry: sphere_sphere`",
                      d);
    if (!doc_get(entry, "normal")) s->normal = mb_axis(2);
    return mb_require_direction(&s->normal, true, entry, "normal", d);
}

static void declare_impact(const void *params, mb_scene *scene)
{
    const impact *s = params;
    const expr distance = s->geometry == SPHERE_SPHERE ? mb_guarded_distance(scene, s->ends)
                                                       : mb_dot(scene, mb_direction(scene, s->ends.body2, s->normal),
                                                                mb_separation(scene, s->ends));
    const double size = s->radius + s->radius2;
    mb_scene_contact contact = {.gap = expr_shift(distance, -size), .restitution = s->restitution, .size = size};
    declare_channels(scene, contact.gap);
    contact.totals = mb_count_impacts(scene);
    const expr force = mb_unilateral(scene, NULL, false, contact);
    mb_channel(scene, "normal_force", force)->ours = true;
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
    double min, max, restitution;
} stop;

static const mb_field stop_fields[] = {
    {"joint", offsetof(stop, coordinate.joint), MB_JOINT, "the joint whose coordinate is limited"},
    {"coordinate", offsetof(stop, coordinate.direction), MB_CHOICE, "a direction that the joint leaves free",
     .choices = mb_joint_directions},
    {"measure", offsetof(stop, measure), MB_MEASURE, "in their place: a displacement, distance or angle"},
    {"min", offsetof(stop, min), MB_REAL, "the lower limit", .fallback = -INFINITY},
    {"max", offsetof(stop, max), MB_REAL, "the upper limit", .fallback = INFINITY},
    {"restitution", offsetof(stop, restitution), MB_NONNEGATIVE, "from 0 to 1", .required = true},
    {"friction", 0, MB_OTHER, "refused: use a `contact`"},
    {0},
};

static mb_status finish_stop(void *params, const doc_node *entry, mb_model *model, diag *d)
{
    stop *s = params;
    const bool on_joint = s->coordinate.joint != MB_NONE;
    if (on_joint == (s->measure != MB_NONE) || on_joint != (doc_get(entry, "coordinate") != NULL))
        return refuse(entry, "type", "does not say what it limits", "give `joint` and `coordinate`, or else `measure`",
                      d);
    if (isinf(s->min) && isinf(s->max)) return refuse(entry, "type", "has no limit", "give `min`, `max` or both", d);
    if (!(s->min < s->max)) return refuse(entry, "min", "has a `min` that is not below its `max`", "correct them", d);
    const mb_element *limited = &model->elements.items[on_joint ? s->coordinate.joint : s->measure];
    const mb_element_type *type = limited->type;
    s->ends = *mb_element_ends(limited);
    if (!on_joint && type != &mb_displacement_measure && type != &mb_distance_measure && type != &mb_angle_measure)
        return refuse(entry, "measure", "cannot limit a measure of that type", "use a displacement, distance or angle",
                      d);
    const mb_status status = on_joint ? mb_require_free_coordinate(s->coordinate, entry, model, d) : MB_OK;
    return status == MB_OK ? check_law(s->restitution, entry, d) : status;
}

static void refuse_if_driven(const stop *s, mb_scene *scene)
{
    const mb_model *model = scene->model;
    for (size_t i = 0; s->measure != MB_NONE && i < model->elements.count; i++) {
        const mb_element *other = &model->elements.items[i];
        if (other->type != &mb_driver || ((const mb_driver_params *)other->params)->measure != s->measure) continue;
        mb_refuse(scene, "it limits what driver \"%s\" prescribes", other->name);
        diag_remedy(scene->diag, "remove one of the two");
    }
}

static void declare_stop(const void *params, mb_scene *scene)
{
    const stop *s = params;
    refuse_if_driven(s, scene);
    const bool on_joint = s->measure == MB_NONE;
    const bool angular = on_joint ? mb_coordinate_is_angle(s->coordinate) : scene->measures[s->measure].angular;
    const expr value = on_joint ? mb_joint_coordinate(scene, s->coordinate) : scene->measures[s->measure].value;
    const expr gaps[] = {expr_shift(value, -s->min), expr_shift(expr_negate(value), s->max)};
    const bool given[] = {isfinite(s->min), isfinite(s->max)};
    declare_channels(scene, given[0] && given[1] ? expr_call("min", gaps, 2) : gaps[given[1]]);
    mb_scene_contact contact = {.restitution = s->restitution, .totals = mb_count_impacts(scene)};
    expr force = mb_number(scene, 0);
    for (int side = 0; side < 2; side++) {
        contact.gap = gaps[side];
        if (given[side]) force = expr_add(force, mb_unilateral(scene, side ? "max" : "min", angular, contact));
    }
    mb_channel(scene, "normal_force", force)->ours = true;
}

const mb_element_type mb_stop = {.name = "stop",
                                 .section = MB_FORCES,
                                 .help = "rigid limits on a joint's coordinate or on a measure",
                                 .ours = true,
                                 .size = sizeof(stop),
                                 .fields = stop_fields,
                                 .finish = finish_stop,
                                 .declare = declare_stop};
