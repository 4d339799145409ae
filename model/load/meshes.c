/* model/load/meshes.c: the meshes of shapes and of contact surfaces. Each file is read once. */
#include "base/number.h"
#include "model/load/loader.h"
#include "model/load/tables.h"
#include "model/mesh/surface.h"

typedef struct known_mesh {
    const mb_mesh *mesh;
    const mesh_tree *tree; /* NULL until a contact needs it */
} known_mesh;

/* `path` is the model's own text for that file. The entry is valid until the next call. */
static mb_status find_mesh(loader *l, const char *path, bool as_freedyn, known_mesh **out, diag *d)
{
    const uintptr_t key[] = {(uintptr_t)path, as_freedyn};
    const size_t index = lookup_add(&l->mesh_index, l->scratch, key, sizeof key, l->meshes.count);
    if (index == LOOKUP_NONE) return MB_NO_MEMORY;
    *out = index == l->meshes.count ? ARENA_PUSH(l->scratch, l->meshes) : &l->meshes.items[index];
    if (!*out) return MB_NO_MEMORY;
    return (*out)->mesh ? MB_OK : mb_mesh_read(&l->model->arena, path, as_freedyn, &(*out)->mesh, d);
}

static const mb_mesh *mesh_to_draw(loader *l, const char *path)
{
    known_mesh *known = NULL;
    diag trouble = {0};
    const mb_status status = find_mesh(l, path, false, &known, &trouble);
    const diag_entry *error = diag_first_error(&trouble);
    if (error) diag_warning(l->diag, (diag_place){path, error->line}, "%s, so it is not drawn", error->message);
    diag_free(&trouble);
    return status == MB_OK ? known->mesh : NULL;
}

bool load_shape_meshes(loader *l)
{
    for (size_t i = 0; i < l->model->shapes.count; i++) {
        mb_shape *shape = &l->model->shapes.items[i];
        if (shape->kind == MB_MESH) shape->mesh = mesh_to_draw(l, shape->file);
    }
    return true;
}

typedef struct {
    mb_surface surface;
    const char *file;
    double youngs_modulus, poisson_ratio, layer;
    int form;
} surface_entry;

#define AT(member) offsetof(surface_entry, member)
enum { FORM_EXACT = -1, FORM_LEGACY };
static const char *const forms[] = {[FORM_LEGACY] = "legacy", NULL};
static const mb_field fields[] = {
    {"file", AT(file), MB_FILE, "an OBJ or STL mesh", .required = true},
    {"position", AT(surface.position), MB_LOCATION, "of the mesh's origin"},
    {"orientation", AT(surface.orientation), MB_ORIENTATION, "of its axes"},
    {"youngs_modulus", AT(youngs_modulus), MB_POSITIVE, "of its elastic layer"},
    {"poisson_ratio", AT(poisson_ratio), MB_NONNEGATIVE, "of that layer"},
    {"layer", AT(layer), MB_POSITIVE, "its thickness"},
    {"form", AT(form), MB_CHOICE, "legacy skips the lines of the file that FreeDyn skips", .fallback = FORM_EXACT,
     .choices = forms},
    {0},
};
const mb_field *const load_surface_fields = fields;

/* A thin layer on a rigid core cannot spread sideways, so its modulus is that of uniaxial strain. */
static bool find_stiffness(loader *l, const doc_node *map, surface_entry *entry)
{
    const double nu = entry->poisson_ratio;
    if (nu >= 0.5)
        return load_refuse(l, doc_get(map, "poisson_ratio"), "poisson_ratio must be below 0.5, not %s",
                           number_exact(nu).text);
    if ((entry->youngs_modulus > 0) != (entry->layer > 0)) {
        load_refuse(l, map, "%s has only one of youngs_modulus and layer", map->key);
        return load_remedy(l, "give both, or neither for a rigid surface");
    }
    if (entry->layer > 0)
        entry->surface.stiffness = (1 - nu) * entry->youngs_modulus / ((1 + nu) * (1 - 2 * nu) * entry->layer);
    return true;
}

bool load_surface(loader *l, const doc_node *map, mb_surface *out)
{
    surface_entry entry = {0};
    known_mesh *known = NULL;
    if (map->kind != DOC_MAP) return load_refuse(l, map, "%s must be a map, such as {file: part.obj}", map->key);
    if (!load_fields(l, map, fields, &entry) || !find_stiffness(l, map, &entry)) return false;
    if (!load_passed(l, find_mesh(l, entry.file, entry.form == FORM_LEGACY, &known, l->diag)) || !known) return false;
    if (!known->tree && !load_passed(l, mesh_tree_build(&l->model->arena, known->mesh, &known->tree, l->diag)))
        return false;
    *out = entry.surface;
    out->mesh = known->mesh;
    out->tree = known->tree;
    return true;
}
