/* model/elements/flex_measure.c: the displacement of a point of a flexible body, with its deformation. */
#include "model/elements/joint.h"
#include "model/elements/measure.h"
#include "model/elements/types.h"
#include "model/flexible/shapes.h"

typedef struct {
    mb_measure_params measure;
    const char *shapes_file;
    int node_label;
    const mb_node *node;
} flex_measure;

enum { FORM_LEGACY, FORM_EXACT };

/* FreeDyn adds the deformation in the body's components to a position in global ones. */
static void declare(const void *params, mb_scene *scene)
{
    const flex_measure *f = params;
    const mb_measure_params *m = &f->measure;
    const mb_point_pair ends = m->ends;
    const mb_vec3 axis = mb_axis(m->component);
    const mb_vector deformed = mb_node_point(scene, ends.body1, f->node, ends.point1);
    const mb_vector first = m->form == FORM_LEGACY ? mb_point(scene, ends.body1, ends.point1) : deformed;
    const expr placed = mb_dot(scene, mb_fixed(scene, axis), mb_minus(first, mb_fixed(scene, ends.point2)));
    const expr unturned = mb_dot(scene, mb_attach(scene, MB_DIRECTION, ends.body1, axis), mb_minus(deformed, first));
    mb_measure(scene, mb_measure_less_offset(scene, m, expr_add(placed, unturned)), false, false);
}

static mb_status read_node(flex_measure *f, const doc_node *entry, mb_model *model, diag *d)
{
    const mb_body *body = &model->bodies.items[f->measure.ends.body1];
    mb_vec3 place;
    const mb_status status = mb_find_node(model, body, f->node_label, entry, &f->node, &place, d);
    if (status == MB_OK && !doc_get(entry, "point1")) f->measure.ends.point1 = place;
    return status;
}

static mb_status read_shapes(flex_measure *f, const mb_flexible *body, mb_model *model, diag *d)
{
    mb_node *node = ARENA_NEW(&model->arena, mb_node, 1);
    f->node = node;
    return node ? mb_shapes_read(&model->arena, f->shapes_file, body, &node->translations, d) : diag_no_memory(d);
}

static mb_status finish(void *params, const doc_node *entry, mb_model *model, diag *d)
{
    flex_measure *f = params;
    f->measure.ends.body2 = f->measure.frame = MB_GROUND;
    const mb_flexible *body = model->bodies.items[f->measure.ends.body1].flexible;
    if (!body) return mb_refuse_entry(entry, "body1", "is on a rigid body", "use type: displacement", d);
    if (!f->shapes_file == !doc_get(entry, "node"))
        return mb_refuse_entry(entry, "node", "does not say clearly how its point deforms",
                               "give either node or shapes_file", d);
    const mb_status status = f->shapes_file ? read_shapes(f, body, model, d) : read_node(f, entry, model, d);
    return status == MB_OK ? mb_measure_read_offset(&f->measure, entry, true, d) : status;
}

#define AT(member) offsetof(flex_measure, member)
static const char *const components[] = {"x", "y", "z", NULL};
static const char *const forms[] = {[FORM_LEGACY] = "legacy", NULL};
static const mb_field fields[] = {
    {"body1", AT(measure.ends.body1), MB_BODY, "the flexible body", .required = true},
    {"point1", AT(measure.ends.point1), MB_LOCATION, "the point on it; the node, or else its centre, by default"},
    {"point2", AT(measure.ends.point2), MB_LOCATION, "a point on the ground; the origin by default"},
    {"component", AT(measure.component), MB_CHOICE, "the global axis", .required = true, .choices = components},
    {"node", AT(node_label), MB_COUNT, "the label of the node with which the point deforms"},
    {"shapes_file", AT(shapes_file), MB_FILE, "in place of a node: FreeDyn's table of the point's mode shapes"},
    {"offset", 0, MB_OTHER, "what is subtracted: `none`, `initial` or a number"},
    {"form", AT(measure.form), MB_CHOICE, "`legacy` does not turn the deformation with the body, as in FreeDyn",
     .fallback = FORM_EXACT, .choices = forms},
    {0},
};

const mb_element_type mb_flex_displacement_measure = {.name = "flex_displacement",
                                                      .section = MB_MEASURES,
                                                      .help = "a component of a deformed point1 less point2",
                                                      .ours = true,
                                                      .size = sizeof(flex_measure),
                                                      .fields = fields,
                                                      .finish = finish,
                                                      .declare = declare};
