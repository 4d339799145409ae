/* model/load/flexible.c: the key `flex` of a body, which takes its mass and its modes from an .mtx file. */
#include "model/load/loader.h"
#include "model/load/tables.h"

typedef struct {
    const char *file;
    mb_flexible_options options;
    int skipped_modes;
} flex_entry;

#define AT(member) offsetof(flex_entry, member)
static const mb_field fields[] = {
    {"file", AT(file), MB_FILE, "the modal data, an .mtx file", .required = true},
    {"damping", 0, MB_OTHER, "the damping ratio, or a list by mode whose last serves the rest"},
    {"coupling", AT(options.couplings), MB_FLAG, "the Coriolis forces between modes, from INVAR5", .fallback = true},
    {"quadratic_inertia", AT(options.curvatures), MB_FLAG, "the inertia's terms of second order, from INVAR9",
     .fallback = true},
    {"skip_modes", AT(skipped_modes), MB_COUNT, "so many leading modes of the file are left out"},
    {0},
};
const mb_field *const load_flexible_fields = fields;

static bool read_damping(loader *l, const doc_node *given, mb_flexible *flexible)
{
    if (!given) return true;
    const bool is_list = given->kind == DOC_LIST;
    const size_t count = is_list ? given->children.count : 1;
    if (count == 0 || count > flexible->modes) {
        load_refuse(l, given, "damping lists %zu ratios for %zu modes", count, flexible->modes);
        return load_remedy(l, "give one for all, or one for each of the first modes");
    }
    double *damping = ARENA_NEW(&l->model->arena, double, flexible->modes), ratio = 0;
    for (size_t k = 0; damping && k < flexible->modes; k++) {
        if (k < count && !load_number(l, is_list ? given->children.items[k] : given, "damping", &ratio)) return false;
        if (ratio < 0) {
            load_refuse(l, given, "a damping ratio is negative");
            return load_remedy(l, "write 0.02 for 2 %% of the critical damping");
        }
        damping[k] = 2 * ratio * sqrt(flexible->stiffness[k]);
    }
    flexible->damping = damping;
    return damping != NULL;
}

static void warn_of_file(loader *l, const doc_node *entry, const mb_body *body)
{
    const mb_flexible *flexible = body->flexible;
    if (flexible->rigid_modes > 0) {
        diag_warning(l->diag, entry->where,
                     "the first %zu modes of body \"%s\" are so slow that they move it as a whole",
                     flexible->rigid_modes, body->name);
        diag_remedy(l->diag, "its frame does that already, so write skip_modes: %zu",
                    flexible->skipped_modes + flexible->rigid_modes);
    } else if (flexible->left_out) {
        diag_warning(l->diag, entry->where, "the equations of body \"%s\" leave out %s", body->name,
                     flexible->left_out);
        diag_remedy(l->diag, "export free, orthonormal modes with the origin at the centre of mass");
    }
}

bool load_flexible(loader *l, const doc_node *entry, mb_body *body)
{
    arena *a = &l->model->arena;
    flex_entry read = {0};
    mb_flexible *flexible = ARENA_NEW(a, mb_flexible, 1);
    if (!flexible || !load_needs_format(l, entry, "flex") || !load_fields(l, entry, fields, &read)) return false;
    read.options.skipped_modes = (size_t)read.skipped_modes;
    if (!load_passed(l, mb_flexible_read(a, read.file, read.options, flexible, l->diag)) ||
        !read_damping(l, doc_get(entry, "damping"), flexible))
        return false;
    body->flexible = flexible;
    body->mass = flexible->mass;
    body->inertia = (mb_vec3){flexible->inertia.x.x, flexible->inertia.y.y, flexible->inertia.z.z};
    warn_of_file(l, entry, body);
    return true;
}
