/* model/load/load.c: the top level of a model file, and the order in which its parts are read. */
#include <stdlib.h>

#include "model/load/loader.h"
#include "model/scene.h"

enum { NEWEST_FORMAT = 1 };

/* The model outlives the document, so what it keeps of a place must be its own. */
static void adopt_places(loader *l, doc_node *node)
{
    const char *file = node->where.file;
    node->where.file = text_equal(file, l->model->path) ? l->model->path : arena_text(&l->model->arena, file);
    for (size_t i = 0; i < node->children.count; i++)
        adopt_places(l, node->children.items[i]);
}

static bool read_format(loader *l)
{
    const doc_node *given = doc_get(l->tree->root, "format");
    int format = 0;
    l->model->freedyn2_only = !given;
    if (!given) return true;
    if (!load_count(l, given, "format", &format)) return false;
    if (format == NEWEST_FORMAT) return true;
    load_refuse(l, given, "format %d is %s this program knows", format, format ? "newer than" : "none that");
    diag_cause(l->diag, "have an unknown format");
    return load_remedy(l, format ? "use a newer plumbline" : "write format: 1, or leave it out");
}

static bool read_top_level(loader *l)
{
    static const char *const keys[] = {"format",        "model",    "gravity", "parameters", "inputs", "input_table",
                                       "points",        "frames",   "splines", "bodies",     "ground", "joints",
                                       "forces",        "measures", "sensors", "drivers",    "gears",  "outputs",
                                       "initial_state", "checks",   "solver",  NULL};
    static const char *const required[] = {"model", "bodies", "solver"};
    const doc_node *root = l->tree->root, *road = doc_get(root, "road"), *name = doc_get(root, "model");
    if (road) return load_refuse(l, road, "roads and tires are not supported");
    if (!load_only_keys(l, root, keys)) return false;
    for (size_t i = 0; i < COUNT_OF(required); i++) {
        if (doc_get(root, required[i])) continue;
        load_refuse(l, root, "the key \"%s\" is missing", required[i]);
        return load_remedy(l, "a model needs model (its name), bodies and solver");
    }
    if (name->text && load_is_name(name->text)) return load_text(l, name, &l->model->name);
    load_refuse(l, name, "the model's name is not valid");
    return load_remedy(l, "use the letters A to Z, digits and _, and start with no digit");
}

static bool read_gravity(loader *l)
{
    static const mb_field fields[] = {
        {"vector", offsetof(mb_gravity_ramp, acceleration), MB_VECTOR, "an acceleration", .required = true},
        {"ramp", offsetof(mb_gravity_ramp, ramp), MB_NONNEGATIVE, "the time over which it rises"},
        {0}};
    mb_model *model = l->model;
    const doc_node *gravity = doc_get(l->tree->root, "gravity");
    l->subject = NULL;
    if (!gravity) return true;
    if (gravity->kind != DOC_LIST || gravity->children.count == 0 || gravity->children.items[0]->kind != DOC_MAP)
        return load_vector(l, gravity, "gravity", &model->gravity);
    if (!load_needs_format(l, gravity, "gravity as a list of terms")) return false;
    l->subject = "gravity";
    for (size_t i = 0; i < gravity->children.count; i++) {
        mb_gravity_ramp term = {0};
        if (!load_fields(l, gravity->children.items[i], fields, &term)) return false;
        if (term.ramp == 0) model->gravity = mb_add(model->gravity, term.acceleration);
        mb_gravity_ramp *ramp = term.ramp > 0 ? ARENA_PUSH(&model->arena, model->gravity_ramps) : NULL;
        if (ramp) *ramp = term;
    }
    return true;
}

/* Declaring the elements parses their laws. */
static bool try_scene(loader *l)
{
    mb_scene *scene = NULL;
    if (!load_passed(l, mb_scene_build(l->model, mb_settings_are_legacy(&l->model->settings), &scene, l->diag)))
        return false;
    load_advice(l, scene);
    mb_scene_free(scene);
    return true;
}

static mb_status run_stages(loader *l)
{
    static bool (*const stages[])(loader *) = {read_format,        read_top_level,    load_ids,     load_formulas,
                                               load_input_table,   read_gravity,      load_places,  load_bodies,
                                               load_shape_meshes,  load_solver,       load_splines, load_elements,
                                               load_initial_state, load_expectations, try_scene};
    l->scratch = &l->tree->arena;
    l->model->path = arena_text(&l->model->arena, l->tree->path);
    adopt_places(l, l->tree->root);
    for (size_t i = 0; i < COUNT_OF(stages); i++)
        if (!stages[i](l) || l->scratch->failed || l->model->arena.failed)
            return l->status != MB_OK ? l->status : diag_no_memory(l->diag);
    return MB_OK;
}

mb_status mb_model_load(const doc *tree, mb_model **out, diag *d)
{
    loader l = {.model = calloc(1, sizeof(mb_model)), .tree = doc_clone(tree), .diag = d};
    const mb_status status = l.model && l.tree ? run_stages(&l) : diag_no_memory(d);
    doc_free(l.tree);
    if (status != MB_OK) mb_model_free(l.model);
    *out = status == MB_OK ? l.model : NULL;
    return status;
}
