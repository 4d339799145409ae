/* model/load/shapes.c: what a body or the ground looks like. */
#include <stdlib.h>
#include <string.h>

#include "base/path.h"
#include "model/load/loader.h"
#include "model/load/tables.h"

typedef struct {
    mb_shape shape;
    int in_body_frame;
} shape_entry;

#define AT(member) offsetof(shape_entry, member)
static const char *const kinds[] = {"box", "cylinder", "sphere", "mesh", NULL};
static const char *const frames[] = {"global", "body", NULL};
static const mb_field fields[] = {
    {"type", AT(shape.kind), MB_CHOICE, "box, cylinder, sphere or mesh", .required = true, .choices = kinds},
    {"size", AT(shape.size), MB_VECTOR, "a box's edges"},
    {"radius", AT(shape.radius), MB_POSITIVE, "of a cylinder or sphere"},
    {"length", AT(shape.length), MB_POSITIVE, "of a cylinder"},
    {"file", AT(shape.file), MB_FILE, "a mesh"},
    {"scale", AT(shape.scale), MB_PER_AXIS, "of a mesh", .fallback = 1},
    {"frame", AT(in_body_frame), MB_CHOICE, "of position and orientation", .choices = frames},
    {"position", AT(shape.position), MB_VECTOR, "of its centre"},
    {"orientation", AT(shape.orientation), MB_ORIENTATION, "of its axes"},
    {"color", 0, MB_OTHER, "'#rrggbb'"},
    {"opacity", AT(shape.opacity), MB_NONNEGATIVE, "from 0 to 1", .fallback = 1},
    {0},
};
const mb_field *const load_shape_fields = fields;

static bool check_dimensions(loader *l, const doc_node *entry, const mb_shape *shape)
{
    static const struct {
        const char *key;
        unsigned kinds;
        bool optional;
    } dimensions[] = {{"size", 1U << MB_BOX},
                      {"radius", 1U << MB_CYLINDER | 1U << MB_SPHERE},
                      {"length", 1U << MB_CYLINDER},
                      {"file", 1U << MB_MESH},
                      {"scale", 1U << MB_MESH, true}};
    for (size_t i = 0; i < COUNT_OF(dimensions); i++) {
        const bool given = doc_get(entry, dimensions[i].key) != NULL, belongs = dimensions[i].kinds >> shape->kind & 1U;
        if (given ? !belongs : belongs && !dimensions[i].optional)
            return load_refuse(l, entry, "a %s %s key \"%s\"", kinds[shape->kind], given ? "has no" : "needs the",
                               dimensions[i].key);
    }
    if (shape->file && !path_has_extension(shape->file, ".stl") && !path_has_extension(shape->file, ".obj"))
        return load_refuse(l, entry, "a mesh must be an .stl or .obj file");
    return shape->opacity <= 1 || load_refuse(l, entry, "opacity must be from 0 to 1");
}

static bool read_color(loader *l, const doc_node *color, int32_t *out)
{
    *out = MB_NONE;
    if (!color) return true;
    const char *text = color->text ? color->text : "";
    if (text[0] != '#' || strlen(text) != 7 || strspn(text + 1, "0123456789abcdefABCDEF") != 6) {
        load_refuse(l, color, "color must be '#rrggbb'");
        return load_remedy(l, "write the quotes too, since # starts a comment");
    }
    *out = (int32_t)strtol(text + 1, NULL, 16);
    return true;
}

/* What is not given is the body's. */
static void place_on_body(mb_shape *shape, const doc_node *entry, bool in_body_frame, const mb_body *body)
{
    if (in_body_frame || !doc_get(entry, "position"))
        shape->position = mb_add(body->position, mb_apply(mb_rotation(body->orientation), shape->position));
    if (in_body_frame || !doc_get(entry, "orientation"))
        shape->orientation = mb_quat_product(body->orientation, shape->orientation);
}

bool load_shapes(loader *l, const doc_node *list, int32_t body)
{
    if (!list) return true;
    if (list->kind != DOC_LIST) return load_refuse(l, list, "shapes must be a list");
    for (size_t i = 0; i < list->children.count; i++) {
        const doc_node *entry = list->children.items[i];
        shape_entry read = {.shape.body = body};
        if (!load_fields(l, entry, fields, &read) || !check_dimensions(l, entry, &read.shape) ||
            !read_color(l, doc_get(entry, "color"), &read.shape.color))
            return false;
        if (body != MB_GROUND)
            place_on_body(&read.shape, entry, read.in_body_frame, &l->model->bodies.items[body]);
        else if (read.in_body_frame)
            return load_refuse(l, entry, "a shape of the ground cannot have frame: body");
        mb_shape *shape = ARENA_PUSH(&l->model->arena, l->model->shapes);
        if (!shape) return false;
        *shape = read.shape;
    }
    return true;
}
