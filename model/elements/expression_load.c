/* model/elements/expression_load.c: a force or torque s e on body1 and its opposite on body2, where s is the user's
 * law, or a curve over a measure. No couple is added to balance two forces that are not in line. */
#include "base/text.h"
#include "model/elements/common.h"
#include "model/elements/types.h"
#include "model/faults/faults.h"

/* Up to these distances a force along the line of sight is 0 in FreeDyn. */
#define LEAST_SIGHT_TO_GROUND 1e-10
#define LEAST_SIGHT_TO_BODY 1e-6

enum { FRAME_GLOBAL, FRAME_BODY };
static const char *const frames[] = {"global", "body", NULL};

typedef struct {
    mb_point_pair ends;
    mb_law law; /* without text: s = scale curve(argument_scale measure + argument_offset) */
    int32_t measure, curve;
    double scale, argument_scale, argument_offset;
    bool line_of_sight;
    mb_vec3 direction;
    int frame;
} expression_load;

static mb_vector carried_direction(mb_scene *scene, const expression_load *load)
{
    return mb_direction(scene, load->frame == FRAME_BODY ? load->ends.body1 : MB_GROUND, load->direction);
}

static expr value_of(mb_scene *scene, const expression_load *load)
{
    if (load->law.text) return mb_parse_law(scene, load->law, MB_LAW_MEASURES);
    const expr scaled = expr_scale(load->argument_scale, mb_measure_in_law(scene, (size_t)load->measure));
    const spline *curve = &scene->model->splines.items[load->curve].curve;
    return expr_scale(load->scale, expr_spline(curve, expr_shift(scaled, load->argument_offset)));
}

/* -1 / distance, so that s > 0 pulls. Points that start together may well stay so, and the force off. */
static expr sight_factor(mb_scene *scene, mb_point_pair ends, expr value)
{
    const double in_freedyn = ends.body2 == MB_GROUND ? LEAST_SIGHT_TO_GROUND : LEAST_SIGHT_TO_BODY;
    const double least = mb_least_distance(scene->model, scene->legacy, ends, in_freedyn);
    if (mb_norm(mb_sub(ends.point1, ends.point2)) <= least) {
        const expr together = expr_less_equal(mb_distance(scene, ends), mb_number(scene, least));
        mb_caution(scene, expr_mul(together, expr_call("abs", &value, 1)),
                   "exerts nothing although its law is not 0, since its two points are too close for a line of sight",
                   "move a point, or give a direction");
    }
    return mb_per_distance(scene, mb_number(scene, -1), ends, least);
}

static void declare_force(const void *params, mb_scene *scene)
{
    const expression_load *force = params;
    const expr value = value_of(scene, force);
    const mb_vector separation = mb_separation(scene, force->ends);
    const mb_vector along = force->line_of_sight ? separation : carried_direction(scene, force);
    mb_triple direction = mb_components(scene, along);
    expr speed = mb_dot(scene, along, mb_ddt(separation));
    if (force->line_of_sight) {
        const expr to_unit = sight_factor(scene, force->ends, value);
        direction = mb_triple_scale(to_unit, direction);
        speed = expr_mul(to_unit, speed);
    }
    mb_channel(scene, "value", value);
    mb_channel_triple(scene, "force", mb_triple_scale(value, direction));
    mb_scene_load *load = mb_load(scene, value, speed);
    if (force->law.text)
        mb_faults_of_force(scene, force->ends, force->law, direction, load);
    else
        mb_channel(scene, "measure", scene->measures[force->measure].value);
}

static void declare_torque(const void *params, mb_scene *scene)
{
    const expression_load *torque = params;
    const expr value = value_of(scene, torque);
    const mb_vector axis = carried_direction(scene, torque);
    mb_channel(scene, "value", value);
    mb_torque_channels(scene, torque->ends.body1, value, axis);
    mb_scene_load *load = mb_load(scene, value, mb_dot(scene, axis, mb_relative_spin(scene, torque->ends)));
    if (torque->law.text)
        mb_faults_of_law(scene, torque->law, load);
    else
        mb_channel(scene, "measure", scene->measures[torque->measure].value);
}

static mb_status finish_force(void *params, const doc_node *entry, mb_model *model, diag *d)
{
    (void)model;
    expression_load *force = params;
    const doc_node *node = doc_get(entry, "direction");
    force->line_of_sight = !node || (node->kind == DOC_TEXT && text_equal(node->text, "line_of_sight"));
    if (!node && force->frame == FRAME_BODY) {
        diag_warning(d, entry->where, "force \"%s\" acts along the line of sight, so `frame: body` has no effect",
                     entry->key);
        diag_remedy(d, "give the `direction` that turns with the body, or remove `frame`");
    }
    if (force->line_of_sight) return MB_OK;
    if (mb_vector_from_node(node, &force->direction))
        return mb_require_direction(&force->direction, true, entry, "direction", d);
    diag_error(d, node->where, "force \"%s\" cannot have this direction", entry->key);
    diag_remedy(d, "write line_of_sight, or three numbers such as [0, 0, 1]");
    return MB_BAD_INPUT;
}

static mb_status finish_torque(void *params, const doc_node *entry, mb_model *model, diag *d)
{
    (void)model;
    expression_load *torque = params;
    return mb_require_direction(&torque->direction, true, entry, "axis", d);
}

// clang-format off
#define AT(member) offsetof(expression_load, member)
#define FORCE_FIELDS \
    MB_POINT_FIELDS, \
    {"direction", 0, MB_OTHER, "a vector, or `line_of_sight` (the default): from point1 towards point2"}, \
    {"frame", AT(frame), MB_CHOICE, "`body` lets the direction turn with body1", .choices = frames}
#define TORQUE_FIELDS \
    {"axis", AT(direction), MB_VECTOR, "global at t = 0", .required = true}, \
    {"frame", AT(frame), MB_CHOICE, "`body` lets the axis turn with body1", .choices = frames}
#define CURVE_FIELDS \
    {"measure", AT(measure), MB_MEASURE, "what the curve is a function of", .required = true}, \
    {"curve", AT(curve), MB_SPLINE, "the name of a spline", .required = true}, \
    {"scale", AT(scale), MB_REAL, "a factor on its value", .fallback = 1}, \
    {"argument_scale", AT(argument_scale), MB_REAL, "a factor on the measure", .fallback = 1}, \
    {"argument_offset", AT(argument_offset), MB_REAL, "added to the measure after that"}
#define LOAD(source, kind, text, ...) \
    static const mb_field source##_##kind##_fields[] = {MB_BODY_FIELDS, __VA_ARGS__, {0}}; \
    const mb_element_type mb_##source##_##kind = { \
        .name = #source "_" #kind, .section = MB_FORCES, .help = (text), .size = sizeof(expression_load), \
        .fields = source##_##kind##_fields, .finish = finish_##kind, .declare = declare_##kind}

LOAD(expression, force, "a force that follows a law of time and measures",
     {"force", AT(law), MB_LAW, "the force on body1 along the direction", .required = true}, FORCE_FIELDS);
LOAD(expression, torque, "a torque that follows a law of time and measures",
     {"torque", AT(law), MB_LAW, "the torque on body1 about the axis", .required = true}, TORQUE_FIELDS);
LOAD(curve, force, "a force that follows a spline over a measure", CURVE_FIELDS, FORCE_FIELDS);
LOAD(curve, torque, "a torque that follows a spline over a measure", CURVE_FIELDS, TORQUE_FIELDS);
// clang-format on
