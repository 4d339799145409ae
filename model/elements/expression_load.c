/* model/elements/expression_load.c: a force or torque s e on body1 and its opposite on body2, where s is the user's
 * law. No couple is added to balance two forces that are not in line. */
#include "base/text.h"
#include "model/elements/common.h"
#include "model/elements/types.h"
#include "model/faults/faults.h"

/* Up to these distances a force along the line of sight is 0, as in FreeDyn. */
#define LEAST_SIGHT_TO_GROUND 1e-10
#define LEAST_SIGHT_TO_BODY 1e-6

enum { FRAME_GLOBAL, FRAME_BODY };
static const char *const frames[] = {"global", "body", NULL};

typedef struct {
    mb_point_pair ends;
    mb_law law;
    bool line_of_sight;
    mb_vec3 direction;
    int frame;
} expression_load;

static mb_vector carried_direction(mb_scene *scene, const expression_load *load)
{
    return mb_direction(scene, load->frame == FRAME_BODY ? load->ends.body1 : MB_GROUND, load->direction);
}

static void declare_force(const void *params, mb_scene *scene)
{
    const expression_load *force = params;
    const expr value = mb_parse_law(scene, force->law, MB_LAW_MEASURES);
    const mb_vector separation = mb_separation(scene, force->ends);
    const mb_vector along = force->line_of_sight ? separation : carried_direction(scene, force);
    mb_triple direction = mb_components(scene, along);
    expr speed = mb_dot(scene, along, mb_ddt(separation));
    if (force->line_of_sight) {
        const double least = force->ends.body2 == MB_GROUND ? LEAST_SIGHT_TO_GROUND : LEAST_SIGHT_TO_BODY;
        const expr to_unit = mb_per_distance(scene, mb_number(scene, -1), force->ends, least); /* s > 0 pulls */
        direction = mb_triple_scale(to_unit, direction);
        speed = expr_mul(to_unit, speed);
    }
    mb_channel(scene, "value", value);
    mb_channel_triple(scene, "force", mb_triple_scale(value, direction));
    mb_faults_of_force(scene, force->ends, force->law, direction, mb_load(scene, value, speed));
}

static void declare_torque(const void *params, mb_scene *scene)
{
    const expression_load *torque = params;
    const expr value = mb_parse_law(scene, torque->law, MB_LAW_MEASURES);
    const mb_vector axis = carried_direction(scene, torque);
    mb_channel(scene, "value", value);
    mb_channel_triple(scene, "torque", mb_triple_scale(value, mb_components(scene, axis)));
    const expr speed = mb_dot(scene, axis, mb_relative_spin(scene, torque->ends));
    mb_faults_of_law(scene, torque->law, mb_load(scene, value, speed));
}

static mb_status finish_force(void *params, const doc_node *entry, mb_model *model, diag *d)
{
    (void)model;
    expression_load *force = params;
    const doc_node *node = doc_get(entry, "direction");
    force->line_of_sight = !node || (node->kind == DOC_TEXT && text_equal(node->text, "line_of_sight"));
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

static const mb_field force_fields[] = {
    MB_BODY_FIELDS,
    MB_POINT_FIELDS,
    {"force", offsetof(expression_load, law), MB_LAW, "the force on body1 along the direction", .required = true},
    {"direction", 0, MB_OTHER, "a vector, or `line_of_sight` (the default): from point1 towards point2"},
    {"frame", offsetof(expression_load, frame), MB_CHOICE, "`body` lets the direction turn with body1",
     .choices = frames},
    {0},
};

static const mb_field torque_fields[] = {
    MB_BODY_FIELDS,
    {"torque", offsetof(expression_load, law), MB_LAW, "the torque on body1 about the axis", .required = true},
    {"axis", offsetof(expression_load, direction), MB_VECTOR, "global at t = 0", .required = true},
    {"frame", offsetof(expression_load, frame), MB_CHOICE, "`body` lets the axis turn with body1", .choices = frames},
    {0},
};

const mb_element_type mb_expression_force = {.name = "expression_force",
                                             .section = MB_FORCES,
                                             .help = "a force that follows a law of time and measures",
                                             .size = sizeof(expression_load),
                                             .fields = force_fields,
                                             .finish = finish_force,
                                             .declare = declare_force};

const mb_element_type mb_expression_torque = {.name = "expression_torque",
                                              .section = MB_FORCES,
                                              .help = "a torque that follows a law of time and measures",
                                              .size = sizeof(expression_load),
                                              .fields = torque_fields,
                                              .finish = finish_torque,
                                              .declare = declare_torque};
