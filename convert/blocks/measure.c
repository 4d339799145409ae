/* convert/blocks/measure.c: measures of translations, rotations and Euler parameters. */
#include "base/number.h"
#include "convert/importer.h"

static const char *const translational_keys[] = {"BodyIDs",
                                                 "MeasureMode",
                                                 "MeasureCoordinate",
                                                 "MeasureLocation_Body1",
                                                 "MeasureLocation_Body2",
                                                 "UseInitialValueAsOffset",
                                                 NULL};
static const char *const rotational_keys[] = {
    "BodyIDs",   "MeasureCoordinate",       "MeasureVec", "MeasurePlaneVec1", "MeasurePlaneVec2",
    "Component", "UseInitialValueAsOffset", NULL};
static const char *const euler_keys[] = {"BodyIDs", "EulerParameterIndex", "IsStateMeasure", NULL};
static const char *const components[] = {"x", "y", "z"};

fds_symbol *fds_start_measure(fds_importer *in)
{
    const char *name = fds_block_name(in, &in->variables, "m", in->model->measures.count);
    fds_symbol *measure =
        fds_declare(in, FDS_MEASURE, name, fds_put_element(in, in->measures, name, doc_map(in->tree)));
    if (!measure) return NULL;
    fds_add_entry(in, &in->model->measures, name, NULL);
    fds_put_text(in, measure->node, "type", NULL, "");
    measure->drivable = true; /* until its kind is known: one fault gives one error */
    return fds_body_pair(in, measure->bodies) && !in->tree->arena.failed ? measure : NULL;
}

static bool wants_offset(fds_importer *in)
{
    return fds_flag(in, "UseInitialValueAsOffset", FDS_UNCHECKED, false);
}

/* Between bodies FreeDyn measures point 2 minus point 1 along a principal axis of body 1, and yet subtracts the global
 * component as the offset. So the two bodies change places. */
static void put_component_between_bodies(fds_importer *in, fds_symbol *measure, const mb_vec3 points[2], int axis,
                                         bool offset)
{
    const double start_check = 1e-3; /* FreeDyn's limit for a constraint at the start */
    const fds_symbol *carrier = measure->bodies[0];
    fds_put_text(in, measure->node, "frame", "BodyIDs", carrier->name);
    doc_comment(in->tree, measure->node, "along the principal axis %s of %s, which is FreeDyn's body 1",
                components[axis], carrier->name);
    fds_remark_at(in, in->block->head->number, FDS_CONVENTION,
                  "between two bodies FreeDyn measures point 2 minus point 1, along a principal axis of body 1", NULL);
    if (!measure->drivable) return;
    const mb_vec3 gap = mb_sub(points[1], points[0]);
    const double subtracted = offset ? mb_component(gap, axis) : 0;
    const double start = mb_inner(mb_apply(carrier->axes, mb_axis(axis)), gap) - subtracted;
    if (subtracted != 0) fds_put_number(in, measure->node, "offset", "UseInitialValueAsOffset", subtracted);
    if (offset && fabs(start) > 1e-6 * mb_norm(gap)) {
        const char *text =
            fds_text(in, "FreeDyn's offset is the global component, so this measure starts at %s, not at 0",
                     number_rounded(start, 6).text);
        doc_comment(in->tree, measure->node, "%s", text);
        fds_remark_at(in, fds_line_of(in, "UseInitialValueAsOffset"), FDS_CONVENTION, text, NULL);
    }
    if (fabs(start) > start_check)
        measure->undriven = fds_text(
            in, "FreeDyn stops at the start: between bodies it blends a motion in from 0, but the measure starts at %s",
            number_rounded(start, 6).text);
}

static bool require_ground(fds_importer *in, const fds_symbol *measure, const char *what)
{
    if (measure->bodies[1])
        fds_error(in, fds_line_of(in, "BodyIDs"), "have a value that cannot be read",
                  fds_text(in, "FreeDyn has no measure of %s between two bodies", what), "write 0 as the second ID");
    return !measure->bodies[1];
}

static void put_accelerometer(fds_importer *in, fds_symbol *measure, int axis)
{
    const mb_vec3 bias = {0, 0, 9810};
    measure->is_acceleration = true;
    if (!require_ground(in, measure, "acceleration")) return;
    if (axis >= (int)COUNT_OF(components)) {
        fds_error(in, fds_line_of(in, "MeasureCoordinate"), "have a value that cannot be read",
                  "FreeDyn has no measure of the size of an acceleration", "write X, Y or Z");
        return;
    }
    doc_node *node = measure->node;
    fds_put_text(in, node, "type", "MeasureMode", "acceleration");
    fds_put_bodies(in, node, measure->bodies[0], NULL);
    fds_put_vector(in, node, "point1", "MeasureLocation_Body1", fds_vector(in, "MeasureLocation_Body1", FDS_REQUIRED));
    fds_put_text(in, node, "component", "MeasureCoordinate", components[axis]);
    fds_put_text(in, node, "frame", "BodyIDs", measure->bodies[0]->name);
    fds_put_vector(in, node, "bias", "MeasureMode", bias);
    doc_comment(in->tree, node, "FreeDyn's bias is a constant. That of a real accelerometer is minus gravity.");
    fds_remark_at(in, fds_line_of(in, "MeasureMode"), FDS_HARMLESS,
                  "FreeDyn adds 9810 along global z to this acceleration, whatever the model's gravity and units",
                  "unless gravity is 0,0,-9810, correct the measure's `bias`");
    fds_needs_extension(in, "measure of acceleration");
}

static void build_translational(fds_importer *in)
{
    enum { DISPLACEMENT, VELOCITY, ACCELERATION, LENGTH = 3 };
    static const char *const modes[] = {"disp", "vel", "acc", NULL}, *const coordinates[] = {"X", "Y", "Z", "XYZ",
                                                                                             NULL};
    static const char *const types[2][2] = {{"displacement", "distance"}, {"velocity", "distance_rate"}};
    static const char *const point_keys[] = {"MeasureLocation_Body1", "MeasureLocation_Body2"};
    fds_symbol *measure = fds_start_measure(in);
    const int mode = fds_choice(in, "MeasureMode", modes), axis = fds_choice(in, "MeasureCoordinate", coordinates);
    if (!measure || mode < 0 || axis < 0) return;
    measure->drivable = mode == DISPLACEMENT;
    if (mode == ACCELERATION) {
        put_accelerometer(in, measure, axis);
        return;
    }
    const bool second_matters = measure->bodies[1] || mode == DISPLACEMENT || axis == LENGTH;
    const mb_vec3 points[] = {fds_vector(in, point_keys[0], FDS_REQUIRED),
                              second_matters ? fds_vector(in, point_keys[1], FDS_REQUIRED) : MB_ZERO};
    const bool offset = mode == DISPLACEMENT && wants_offset(in);
    const size_t first = measure->bodies[1] && axis != LENGTH ? 1 : 0, second = 1 - first;
    doc_node *node = measure->node;
    fds_put_text(in, node, "type", "MeasureMode", types[mode][axis == LENGTH]);
    fds_put_bodies(in, node, measure->bodies[first], measure->bodies[second]);
    fds_put_vector(in, node, "point1", point_keys[first], points[first]);
    if (second_matters) fds_put_vector(in, node, "point2", point_keys[second], points[second]);
    if (axis != LENGTH) fds_put_text(in, node, "component", "MeasureCoordinate", components[axis]);
    if (first == 1)
        put_component_between_bodies(in, measure, points, axis, offset);
    else if (offset)
        fds_put_text(in, node, "offset", "UseInitialValueAsOffset", "initial");
}

static void put_local_rate(fds_importer *in, const fds_symbol *measure)
{
    int axis = 0;
    fds_integers(in, "Component", FDS_REQUIRED, &axis, 1);
    if (axis > 2) {
        fds_beyond_us(in, fds_line_of(in, "Component"), "have a value that cannot be read",
                      fds_text(in, "there is no Component %d, and FreeDyn measures nonsense", axis),
                      "write 0, 1 or 2 for x, y or z");
        return;
    }
    if (measure->bodies[1])
        fds_remark_at(in, fds_line_of(in, "BodyIDs"), FDS_REFUSED, "FreeDyn refuses LocalAngleVel between two bodies",
                      "it is taken as that of body 1 relative to body 2, in the axes of body 1");
    fds_put_text(in, measure->node, "component", "Component", components[axis]);
    fds_put_text(in, measure->node, "frame", "BodyIDs", measure->bodies[0]->name);
}

static void build_rotational(fds_importer *in)
{
    enum { ANGLE, RATE, LOCAL_RATE };
    static const char *const coordinates[] = {"Angle", "AngleVel", "LocalAngleVel", NULL};
    static const char *const types[] = {"angle", "angular_rate", "angular_velocity"};
    fds_symbol *measure = fds_start_measure(in);
    const int kind = fds_choice(in, "MeasureCoordinate", coordinates);
    if (!measure || kind < 0) return;
    measure->drivable = kind == ANGLE;
    doc_node *node = measure->node;
    fds_put_text(in, node, "type", "MeasureCoordinate", types[kind]);
    fds_put_bodies(in, node, measure->bodies[0], measure->bodies[1]);
    if (kind == LOCAL_RATE) {
        put_local_rate(in, measure);
        return;
    }
    const mb_vec3 a = fds_vector(in, "MeasureVec", FDS_REQUIRED), b = fds_vector(in, "MeasurePlaneVec1", FDS_REQUIRED),
                  c = fds_vector(in, "MeasurePlaneVec2", FDS_REQUIRED);
    fds_put_vector(in, node, "vector", "MeasureVec", a);
    doc_node *plane = fds_put(in, node, "plane", "MeasurePlaneVec1", doc_list(in->tree));
    doc_append(in->tree, plane, fds_vector_node(in, b));
    doc_append(in->tree, plane, fds_vector_node(in, c));
    /* FreeDyn normalises the three for a rate to the ground, and nowhere else. */
    const bool unit = mb_norm(a) == 1 && mb_norm(b) == 1 && mb_norm(c) == 1;
    if (!unit && (kind == ANGLE || measure->bodies[1]))
        fds_put(in, node, "normalize", "MeasureVec", doc_bool(in->tree, false));
    if (kind == RATE) fds_put_text(in, node, "form", "MeasureCoordinate", "legacy");
    if (kind == ANGLE && wants_offset(in)) fds_put_text(in, node, "offset", "UseInitialValueAsOffset", "initial");
}

static void build_euler_parameter(fds_importer *in)
{
    fds_symbol *measure = fds_start_measure(in);
    if (!measure || !require_ground(in, measure, "Euler parameters")) return;
    measure->drivable = false;
    int index = 0;
    fds_integers(in, "EulerParameterIndex", FDS_REQUIRED, &index, 1);
    if (index > 3)
        fds_beyond_us(in, fds_line_of(in, "EulerParameterIndex"), "have a value that cannot be read",
                      fds_text(in, "there is no Euler parameter %d, and FreeDyn measures another coordinate", index),
                      "write 0 for the scalar one, or 1, 2 or 3");
    fds_put_text(in, measure->node, "type", NULL, "euler_parameter");
    fds_put_bodies(in, measure->node, measure->bodies[0], NULL);
    fds_put_number(in, measure->node, "index", "EulerParameterIndex", index);
    if (!fds_flag(in, "IsStateMeasure", FDS_REQUIRED, true))
        fds_put(in, measure->node, "rate", "IsStateMeasure", doc_bool(in->tree, true));
    fds_needs_extension(in, "measure of an Euler parameter");
}

const fds_block_type fds_euler_measure = {"Measure", "EP", FDS_MEASURES, euler_keys, build_euler_parameter};
const fds_block_type fds_translational_measure = {"Measure", "Translational", FDS_MEASURES, translational_keys,
                                                  build_translational};
const fds_block_type fds_rotational_measure = {"Measure", "Rotational", FDS_MEASURES, rotational_keys,
                                               build_rotational};
