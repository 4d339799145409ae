/* model/load/bodies.c: the bodies. Any mass and inertia load, since joints may remove the freedoms that they
 * lack; what no real body can have gets a warning. */
#include "base/number.h"
#include "model/load/loader.h"
#include "model/load/tables.h"

typedef struct {
    mb_body body;
    int euler_parameters, no_gyroscopic_jacobian, modified_newmark;
} body_entry;

#define AT(member) offsetof(body_entry, member)
static const char *const elements[] = {"rigid_body", "rigid_body_euler", NULL};
static const char *const jacobians[] = {"full", "no_qvv", NULL};
static const char *const newmarks[] = {"standard", "modified", NULL};
enum { RIGID_FIELDS = 2 }; /* the first ones; a flexible body has them from its file */
static const mb_field fields[] = {
    {"mass", AT(body.mass), MB_REAL, "a number", .required = true},
    {"inertia", AT(body.inertia), MB_VECTOR, "the three principal moments about the centre", .required = true},
    {"position", AT(body.position), MB_LOCATION, "of the centre of mass"},
    {"orientation", AT(body.orientation), MB_ORIENTATION, "of the principal axes"},
    {"velocity", AT(body.velocity), MB_VECTOR, "of the centre of mass"},
    {"angular_velocity", AT(body.angular_velocity), MB_VECTOR, "in global components"},
    {"element", AT(euler_parameters), MB_CHOICE, "how rotation is described", .choices = elements},
    {"jacobian", AT(no_gyroscopic_jacobian), MB_CHOICE, "gyroscopic terms in Newton's matrix", .choices = jacobians},
    {"newmark", AT(modified_newmark), MB_CHOICE, "Newmark's rule on angular velocities", .choices = newmarks},
    {"flex", 0, MB_OTHER, "in place of mass and inertia: the modal data of a flexible body"},
    {"shapes", 0, MB_OTHER, "for pictures"},
    {0},
};
const mb_field *const load_body_fields = fields;

/* A body without mass is the usual way to reach a node of a flexible body. */
static bool is_fixed_to_node(const loader *l, const char *name)
{
    const doc_node *joints = doc_get(l->tree->root, "joints");
    for (size_t i = 0; joints && i < joints->children.count; i++) {
        const doc_node *joint = joints->children.items[i], *first = doc_get(joint, "body1");
        if (first && text_equal(first->text, name) && doc_get(joint, "node")) return true;
    }
    return false;
}

static bool check_mass(loader *l, const doc_node *entry, const mb_body *body)
{
    const mb_vec3 j = body->inertia;
    const double least = fmin(j.x, fmin(j.y, j.z)), largest = fmax(j.x, fmax(j.y, j.z));
    const doc_node *at = doc_get(entry, body->mass <= 0 ? "mass" : "inertia");
    if (body->mass <= 0 || least <= 0) {
        if (!load_needs_format(l, at, "a mass or inertia that is not positive")) return false;
        const bool negative = body->mass < 0 || least < 0;
        if (!negative && is_fixed_to_node(l, body->name)) return true;
        diag_warning(l->diag, at->where, "body \"%s\" has %s %s", body->name, negative ? "a negative" : "a zero",
                     (negative ? body->mass < 0 : body->mass == 0) ? "mass" : "moment of inertia");
        diag_remedy(l->diag, negative ? "check the sign" : "that is fine where joints determine its motion");
    } else if (2 * largest - (j.x + j.y + j.z) > 1e-9 * largest) {
        diag_warning(l->diag, at->where,
                     "body \"%s\" has an inertia that no real body has: %s is more than the sum "
                     "of the other two moments",
                     body->name, number_rounded(largest, 6).text);
        diag_remedy(l->diag, "check the moments, unless joints keep it from turning about the other axes");
    }
    return true;
}

static void check_orientation(loader *l, const doc_node *orientation, const char *name)
{
    if (!orientation || orientation->kind != DOC_LIST) return;
    double norm = 0;
    for (size_t i = 0; i < orientation->children.count; i++)
        norm = hypot(norm, orientation->children.items[i]->number);
    if (fabs(norm - 1) > 1e-9)
        diag_warning(l->diag, orientation->where, "the orientation of body \"%s\" has length %s, and is scaled to 1",
                     name, number_rounded(norm, 10).text);
}

static bool check_kind(loader *l, const doc_node *entry, const body_entry *read)
{
    mb_model *model = l->model;
    if (model->bodies.count == 0) model->euler_parameters = read->euler_parameters;
    if (model->euler_parameters != (bool)read->euler_parameters) {
        load_refuse(l, entry, "it is a %s, unlike the first body", elements[read->euler_parameters]);
        return load_remedy(l, "give all bodies the same element");
    }
    if (read->euler_parameters || !(read->no_gyroscopic_jacobian || read->modified_newmark)) return true;
    return load_refuse(l, entry, "%s needs element: rigid_body_euler",
                       read->modified_newmark ? "newmark: modified" : "jacobian: no_qvv");
}

static bool read_keys(loader *l, const doc_node *entry, body_entry *read)
{
    const doc_node *flex = doc_get(entry, "flex");
    if (!flex) return load_fields(l, entry, fields, read) && check_mass(l, entry, &read->body);
    for (size_t i = 0; i < RIGID_FIELDS; i++) {
        if (!doc_get(entry, fields[i].key)) continue;
        load_refuse(l, doc_get(entry, fields[i].key), "a flexible body has its %s from its file", fields[i].key);
        return load_remedy(l, "remove the key");
    }
    return load_fields(l, entry, fields + RIGID_FIELDS, read) && load_flexible(l, flex, &read->body);
}

static bool read_body(loader *l, const doc_node *entry)
{
    mb_model *model = l->model;
    load_enter(l, "body", entry);
    if (text_equal(entry->key, "ground")) return load_refuse(l, entry, "this name is reserved for the fixed frame");
    body_entry read = {.body = {.name = arena_text(&model->arena, entry->key), .where = entry->where}};
    if (!read.body.name || !read_keys(l, entry, &read) || !check_kind(l, entry, &read)) return false;
    check_orientation(l, doc_get(entry, "orientation"), entry->key);
    const size_t index = model->bodies.count;
    mb_body *body = ARENA_PUSH(&model->arena, model->bodies);
    if (!body) return false;
    *body = read.body;
    body->start_position = body->position;
    body->start_orientation = body->orientation;
    body->no_gyroscopic_jacobian = read.no_gyroscopic_jacobian;
    body->modified_newmark = read.modified_newmark;
    lookup_add_name(&model->body_index, &model->arena, entry->key, index);
    return load_shapes(l, doc_get(entry, "shapes"), (int32_t)index);
}

enum { MOST_BODIES = 100000 };

bool load_bodies(loader *l)
{
    const doc_node *bodies = load_section(l, "bodies");
    if (!bodies) return false;
    if (bodies->children.count == 0)
        return load_refuse(l, doc_get(l->tree->root, "bodies"), "a model needs at least one body");
    if (bodies->children.count > MOST_BODIES) {
        load_refuse(l, bodies, "the model has %zu bodies, and the limit is %d", bodies->children.count, MOST_BODIES);
        return load_remedy(l, "divide it, or merge bodies that are fixed to each other");
    }
    for (size_t i = 0; i < bodies->children.count; i++)
        if (!read_body(l, bodies->children.items[i])) return false;
    const doc_node *ground = doc_get(l->tree->root, "ground");
    l->subject = "ground";
    return !ground || (load_only_keys(l, ground, (const char *const[]){"shapes", NULL}) &&
                       load_shapes(l, doc_get(ground, "shapes"), MB_GROUND));
}
