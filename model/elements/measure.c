/* model/elements/measure.c: scalars of the state, for laws, drivers and outputs. */
#include "model/elements/measure.h"

#include "base/text.h"
#include "model/elements/common.h"
#include "model/elements/types.h"
#include "model/faults/faults.h"

#define LEAST_DISTANCE 1e-6 /* below it a distance has the rate 0 in FreeDyn */
enum { FORM_EXACT = -1, FORM_LEGACY };

mb_vector mb_measure_axis(mb_scene *scene, const mb_measure_params *measure)
{
    return mb_attach(scene, MB_DIRECTION, measure->frame, mb_axis(measure->component));
}

mb_plane_position mb_measure_in_plane(mb_scene *scene, const mb_measure_params *measure)
{
    const mb_vector a = mb_direction(scene, measure->ends.body1, measure->vector);
    const expr x = mb_dot(scene, a, mb_direction(scene, measure->ends.body2, measure->plane[0]));
    return (mb_plane_position){x, mb_dot(scene, a, mb_direction(scene, measure->ends.body2, measure->plane[1]))};
}

expr mb_swept_rate(mb_scene *scene, mb_plane_position position)
{
    const expr forward = expr_mul(position.x, mb_rate(scene, position.y));
    return expr_sub(forward, expr_mul(position.y, mb_rate(scene, position.x)));
}

expr mb_measure_less_offset(mb_scene *scene, const mb_measure_params *measure, expr value)
{
    return expr_shift(value, measure->from_initial ? -mb_value_at(scene, value, 0) : -measure->offset);
}

static void declare_displacement(const void *params, mb_scene *scene)
{
    const mb_measure_params *m = params;
    const mb_vector axis = mb_measure_axis(scene, m);
    const expr value = mb_measure_less_offset(scene, m, mb_dot(scene, axis, mb_separation(scene, m->ends)));
    mb_faults_of_displacement(scene, m, mb_measure(scene, value, false, false));
}

/* In a frame that turns, this is not the rate of the displacement. */
static void declare_velocity(const void *params, mb_scene *scene)
{
    const mb_measure_params *m = params;
    const mb_vector axis = mb_measure_axis(scene, m);
    const expr value = mb_dot(scene, axis, mb_ddt(mb_separation(scene, m->ends)));
    mb_faults_of_velocity(scene, m, mb_measure(scene, value, false, true));
}

static void declare_distance(const void *params, mb_scene *scene)
{
    const mb_measure_params *m = params;
    mb_measure(scene, mb_measure_less_offset(scene, m, mb_guarded_distance(scene, m->ends)), false, false);
}

static void declare_distance_rate(const void *params, mb_scene *scene)
{
    const mb_measure_params *m = params;
    const double least = mb_least_distance(scene->model, scene->legacy, m->ends, LEAST_DISTANCE);
    mb_measure(scene, mb_distance_rate(scene, m->ends, least), false, true);
}

static void declare_angle(const void *params, mb_scene *scene)
{
    const mb_measure_params *m = params;
    const mb_plane_position p = mb_measure_in_plane(scene, m);
    const expr value = mb_measure_less_offset(scene, m, mb_count_turns(scene, expr_atan2(p.y, p.x)));
    mb_faults_of_angle(scene, m, mb_measure(scene, value, true, false));
}

static void declare_angular_rate(const void *params, mb_scene *scene)
{
    const mb_measure_params *m = params;
    const mb_plane_position p = mb_measure_in_plane(scene, m);
    expr value = mb_swept_rate(scene, p);
    if (m->form != FORM_LEGACY) value = expr_div(value, expr_add(expr_mul(p.x, p.x), expr_mul(p.y, p.y)));
    mb_measure(scene, value, true, true);
}

static void declare_angular_velocity(const void *params, mb_scene *scene)
{
    const mb_measure_params *m = params;
    if (m->frame == m->ends.body1 && m->ends.body2 == MB_GROUND) {
        const mb_vector spin = mb_attach(scene, MB_BODY_SPIN, m->frame, MB_ZERO);
        const expr value = mb_dot(scene, mb_fixed(scene, mb_axis(m->component)), spin);
        mb_measure(scene, value, true, true);
    } else {
        const mb_vector axis = mb_measure_axis(scene, m);
        mb_measure(scene, mb_dot(scene, axis, mb_relative_spin(scene, m->ends)), true, true);
    }
}

static void declare_direction(const void *params, mb_scene *scene)
{
    const mb_measure_params *m = params;
    const mb_vector axis = mb_measure_axis(scene, m);
    mb_measure(scene, mb_dot(scene, axis, mb_fixed(scene, m->vector)), true, false);
}

static void declare_acceleration(const void *params, mb_scene *scene)
{
    const mb_measure_params *m = params;
    const mb_vector axis = mb_measure_axis(scene, m), point = mb_point(scene, m->ends.body1, m->ends.point1);
    const expr acceleration = mb_dot(scene, axis, mb_ddt(mb_ddt(point)));
    const expr value = expr_add(acceleration, mb_dot(scene, axis, mb_fixed(scene, m->vector)));
    mb_measure(scene, value, false, true)->outputs_only = true;
}

static void declare_euler_parameter(const void *params, mb_scene *scene)
{
    const mb_measure_params *m = params;
    mb_measure(scene, mb_euler_parameters(scene, m->ends.body1, m->rate).at[m->component], false, m->rate);
}

static bool is_word(const doc_node *node, const char *word)
{
    return node->kind == DOC_TEXT && text_equal(node->text, word);
}

static mb_status read_frame(mb_measure_params *m, const doc_node *entry, const mb_model *model, int32_t fallback,
                            diag *d)
{
    const doc_node *node = doc_get(entry, "frame");
    m->frame = node ? MB_GROUND : fallback;
    if (!node || is_word(node, "global") || is_word(node, "ground")) return MB_OK;
    if (node->kind == DOC_TEXT) m->frame = mb_model_find_body(model, node->text);
    if (m->frame != MB_NONE) return MB_OK;
    diag_error(d, node->where, "the frame of measure \"%s\" is neither \"global\" nor a body", entry->key);
    diag_remedy(d, "name the body in whose axes the component is taken, such as \"%s\"",
                model->bodies.items[m->ends.body1].name);
    return MB_BAD_INPUT;
}

mb_status mb_measure_read_offset(mb_measure_params *m, const doc_node *entry, bool takes_number, diag *d)
{
    const doc_node *node = doc_get(entry, "offset");
    if (!node || is_word(node, "none")) return MB_OK;
    m->from_initial = is_word(node, "initial");
    if (m->from_initial) return MB_OK;
    if (takes_number && node->kind == DOC_NUMBER && isfinite(node->number)) {
        m->offset = node->number;
        return MB_OK;
    }
    diag_error(d, node->where, "measure \"%s\" cannot have this offset", entry->key);
    diag_remedy(d, "write %s",
                takes_number ? "none, initial or a number" : "none or initial; subtract a number in the law");
    return MB_BAD_INPUT;
}

static mb_status finish_frame_and_offset(void *params, const doc_node *entry, mb_model *model, diag *d)
{
    const mb_status status = read_frame(params, entry, model, MB_GROUND, d);
    return status == MB_OK ? mb_measure_read_offset(params, entry, true, d) : status;
}

static mb_status finish_direction(void *params, const doc_node *entry, mb_model *model, diag *d)
{
    mb_measure_params *m = params;
    const mb_status status = read_frame(m, entry, model, m->ends.body1, d);
    return status == MB_OK ? mb_require_direction(&m->vector, true, entry, "vector", d) : status;
}

static mb_status finish_euler_parameter(void *params, const doc_node *entry, mb_model *model, diag *d)
{
    (void)model;
    mb_measure_params *m = params;
    m->frame = MB_GROUND;
    if (m->component <= 3) return MB_OK;
    return mb_refuse_entry(entry, "index", "asks for an Euler parameter that does not exist",
                           "write 0 for the scalar one, or 1, 2 or 3", d);
}

static mb_status read_vector_and_plane(mb_measure_params *m, const doc_node *entry, diag *d)
{
    const doc_node *plane = doc_get(entry, "plane");
    if (!plane || !doc_get(entry, "vector") || doc_get(entry, "orientation")) {
        diag_error(d, entry->where, "measure \"%s\" does not say clearly which angle it means", entry->key);
        diag_remedy(d, "give either an orientation, or both vector and plane");
        return MB_BAD_INPUT;
    }
    if (plane->kind != DOC_LIST || plane->children.count != 2 ||
        !mb_vector_from_node(plane->children.items[0], &m->plane[0]) ||
        !mb_vector_from_node(plane->children.items[1], &m->plane[1])) {
        diag_error(d, plane->where, "the plane of measure \"%s\" is not two vectors", entry->key);
        diag_remedy(d, "write it like [[1, 0, 0], [0, 1, 0]]");
        return MB_BAD_INPUT;
    }
    mb_status status = mb_require_direction(&m->vector, m->normalize, entry, "vector", d);
    for (int i = 0; i < 2 && status == MB_OK; i++)
        status = mb_require_direction(&m->plane[i], m->normalize, entry, "plane", d);
    return status;
}

static mb_status finish_angle(void *params, const doc_node *entry, mb_model *model, diag *d)
{
    (void)model;
    mb_measure_params *m = params;
    m->frame = MB_GROUND;
    const mb_status status = mb_measure_read_offset(m, entry, false, d);
    if (status != MB_OK) return status;
    if (doc_get(entry, "vector") || doc_get(entry, "plane")) return read_vector_and_plane(m, entry, d);
    const mb_mat3 axes = mb_rotation(m->orientation);
    m->vector = m->plane[0] = axes.x;
    m->plane[1] = axes.y;
    return MB_OK;
}

static const char *const components[] = {"x", "y", "z", NULL};
static const char *const forms[] = {[FORM_LEGACY] = "legacy", NULL};

// clang-format off
#define AT(member) offsetof(mb_measure_params, member)
#define COMPONENT_FIELDS(default_frame) \
    {"component", AT(component), MB_CHOICE, "the axis of the frame", .required = true, .choices = components}, \
    {"frame", 0, MB_OTHER, "`global`, or a body whose principal axes serve; " default_frame " by default"}
#define OFFSET_FIELD {"offset", 0, MB_OTHER, "what is subtracted: `none`, `initial` or a number"}
#define ANGLE_FIELDS \
    {"orientation", AT(orientation), MB_ORIENTATION, "a frame: the angle is about its z axis"}, \
    {"vector", AT(vector), MB_VECTOR, "instead of a frame: a direction on body1"}, \
    {"plane", 0, MB_OTHER, "with `vector`: two directions on body2, at the angles 0 and pi/2"}, \
    {"normalize", AT(normalize), MB_FLAG, "scale `vector` and `plane` to length 1", .fallback = true}
#define MEASURE_TYPE(type, is_ours, finisher, text, ...) \
    static const mb_field type##_fields[] = {__VA_ARGS__, {0}}; \
    const mb_element_type mb_##type##_measure = { \
        .name = #type, .section = MB_MEASURES, .help = (text), .ours = (is_ours), .size = sizeof(mb_measure_params), \
        .fields = type##_fields, .finish = (finisher), .declare = declare_##type}
#define MEASURE(type, finisher, text, ...) MEASURE_TYPE(type, false, finisher, text, MB_BODY_FIELDS, __VA_ARGS__)
#define ONE_BODY_FIELD {"body1", offsetof(mb_point_pair, body1), MB_BODY, "the body", .required = true}

MEASURE(displacement, finish_frame_and_offset, "a component of point1 less point2",
        MB_POINT_FIELDS, COMPONENT_FIELDS("`global`"), OFFSET_FIELD);
MEASURE(velocity, finish_frame_and_offset, "a component of the velocity of point1 less that of point2",
        MB_POINT_FIELDS, COMPONENT_FIELDS("`global`"));
MEASURE(distance, finish_frame_and_offset, "the distance between two points",
        MB_POINT_FIELDS, OFFSET_FIELD);
MEASURE(distance_rate, finish_frame_and_offset,
        "the rate of the distance between two points; 0 while they coincide",
        MB_POINT_FIELDS);
MEASURE(angle, finish_angle, "the angle of body1 against body2, continued over its turns",
        ANGLE_FIELDS, {"offset", 0, MB_OTHER, "what is subtracted: `none` or `initial`"});
MEASURE(angular_rate, finish_angle, "the rate of the angle atan2(y, x) of body1 against body2",
        ANGLE_FIELDS,
        {"form", AT(form), MB_CHOICE, "`legacy` leaves out the division by x^2 + y^2, as FreeDyn does",
         .fallback = FORM_EXACT, .choices = forms});
MEASURE(angular_velocity, finish_frame_and_offset, "a component of the angular velocity of body1 less that of body2",
        COMPONENT_FIELDS("`global`"));
MEASURE(direction, finish_direction, "a component of a direction that is fixed in space",
        COMPONENT_FIELDS("body1"), {"vector", AT(vector), MB_VECTOR, "the direction", .required = true});
MEASURE_TYPE(acceleration, true, finish_frame_and_offset, "a component of a point's acceleration; for outputs only",
        ONE_BODY_FIELD, {"point1", offsetof(mb_point_pair, point1), MB_LOCATION, "the point; the centre by default"},
        COMPONENT_FIELDS("`global`"),
        {"bias", AT(vector), MB_VECTOR, "global, and added to the acceleration; an accelerometer has minus gravity"});
MEASURE_TYPE(euler_parameter, true, finish_euler_parameter, "an Euler parameter of a body, continuous in time",
        ONE_BODY_FIELD, {"index", AT(component), MB_COUNT, "0 to 3, the scalar first", .required = true},
        {"rate", AT(rate), MB_FLAG, "its rate instead"});
// clang-format on
