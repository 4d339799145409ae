/* solver/mechanics/system.c: creating a system and its workspace. */
#include <stdlib.h>

#include "solver/mechanics/kernel.h"

static void constrain_norms(mb_scene *scene)
{
    for (size_t b = 0; b < scene->model->bodies.count; b++) {
        const mb_vector scalar = mb_attach(scene, MB_EULER_SCALAR, (int32_t)b, MB_ZERO);
        const mb_vector vector = mb_attach(scene, MB_EULER_VECTOR, (int32_t)b, MB_ZERO);
        const expr first = mb_dot(scene, scalar, scalar);
        mb_constrain(scene, "norm", expr_shift(expr_add(first, mb_dot(scene, vector, vector)), -1), true);
    }
}

static bool lay_out(mb_system *system)
{
    mb_layout *layout = &system->layout;
    const mb_model *model = layout->model;
    const mb_scene *scene = layout->scene;
    arena *a = &system->arena;
    mb_body_range *ranges = ARENA_NEW(a, mb_body_range, layout->body_count);
    layout->bodies = ranges;
    layout->inputs = ARENA_NEW(a, double, model->inputs.count);
    layout->memory = ARENA_NEW(a, double, scene->memories.count);
    layout->open = ARENA_NEW(a, bool, layout->row_count);
    if (a->failed) return false;

    for (size_t r = 0; r < layout->row_count; r++)
        layout->open[r] = scene->rows.items[r].unilateral;
    for (size_t b = 0; b < layout->body_count; b++) {
        const size_t modes = mb_body_modes(&model->bodies.items[b]), nv = 3 + system->rotation->turns + modes;
        ranges[b] = (mb_body_range){layout->nq, layout->nv, 7 + modes, nv, layout->nv_squares, modes};
        layout->has_modes = layout->has_modes || modes > 0;
        layout->nq += ranges[b].nq;
        layout->nv += ranges[b].nv;
        layout->nv_squares += ranges[b].nv * ranges[b].nv;
    }
    for (size_t i = 0; i < model->inputs.count; i++)
        layout->inputs[i] = model->inputs.items[i].value;
    for (size_t i = 0; i < scene->memories.count; i++)
        layout->memory[i] = scene->memories.items[i].initial;
    return true;
}

/* An array that starts at a multiple of the size of lanes, so that none of them straddles two lines of the cache. */
static void *new_aligned(arena *a, size_t count, size_t size)
{
    char *room = arena_alloc(a, count + 1, size);
    return room ? room + -(uintptr_t)room % sizeof(lanes) : NULL;
}

static bool is_body_fixed(mb_attachment_kind kind)
{
    return kind == MB_POINT || kind == MB_DIRECTION;
}

static void list_attachments(mb_system *system, bool fixed)
{
    for (size_t i = 0; i < system->attachment_count; i++) {
        const kernel_attachment *attachment = &system->attachments[i];
        if (attachment->body == MB_GROUND || is_body_fixed(attachment->kind) != fixed) continue;
        kernel_body *body = &system->bodies[attachment->body];
        body->attachments[body->attachment_count++] = (int32_t)i;
        body->fixed_count += fixed;
    }
}

static bool attach_to_bodies(mb_system *system)
{
    const mb_scene *scene = system->layout.scene;
    arena *a = &system->arena;
    system->attachment_count = scene->attachments.count;
    system->attachments = ARENA_NEW(a, kernel_attachment, system->attachment_count);
    system->vectors = new_aligned(a, 3 * system->attachment_count, sizeof(lanes));
    system->bodies = ARENA_NEW(a, kernel_body, system->layout.body_count);
    int32_t *by_body = ARENA_NEW(a, int32_t, system->attachment_count);
    if (a->failed) return false;

    for (size_t i = 0; i < system->attachment_count; i++) {
        const mb_attachment *from = &scene->attachments.items[i];
        const size_t modes = from->node ? system->layout.bodies[from->body].modes : 0;
        system->attachments[i] = (kernel_attachment){.kind = from->kind,
                                                     .body = from->body,
                                                     .first_mode = (int32_t)system->modal_column_count,
                                                     .modes = (int32_t)modes,
                                                     .translation = from->kind == MB_POINT,
                                                     .local = from->local};
        system->modal_column_count += modes;
        if (from->body == MB_GROUND)
            system->vectors[i] = mb_to_lanes(from->local);
        else
            system->bodies[from->body].attachment_count++;
    }
    for (size_t b = 0; b < system->layout.body_count; b++) {
        system->bodies[b].attachments = by_body;
        by_body += system->bodies[b].attachment_count;
        system->bodies[b].attachment_count = 0;
    }
    list_attachments(system, true);
    list_attachments(system, false);
    return true;
}

static bool add_modes(mb_system *system)
{
    for (size_t b = 0; b < system->layout.body_count; b++) {
        const mb_flexible *flexible = system->layout.model->bodies.items[b].flexible;
        if (!flexible) continue;
        system->bodies[b].modal = kernel_modal_create(&system->arena, flexible);
        if (!system->bodies[b].modal || !kernel_find_nodes(system, &system->bodies[b])) return false;
    }
    return true;
}

static bool allocate_workspace(mb_system *system)
{
    arena *a = &system->arena;
    system->q = ARENA_NEW(a, double, system->layout.nq);
    system->v = ARENA_NEW(a, double, system->layout.nv);
    system->left = ARENA_NEW(a, double, system->layout.nv);
    system->right = ARENA_NEW(a, double, system->layout.nv);
    system->lambda = ARENA_NEW(a, double, system->layout.row_count);
    system->pulls = new_aligned(a, system->attachment_count, sizeof(lanes));
    for (size_t kind = 0; kind < COLUMNS_KINDS; kind++) {
        system->columns[kind] = new_aligned(a, system->attachment_count, sizeof(mb_vec3s));
        system->modal_columns[kind] = ARENA_NEW(a, mb_vec3, system->modal_column_count);
    }
    return !a->failed;
}

static mb_status set_up(mb_system *system, bool faults, unsigned omitted, diag *d)
{
    mb_layout *layout = &system->layout;
    const mb_status status = mb_scene_build_without(layout->model, faults, omitted, &layout->scene, d);
    if (status != MB_OK) return status;
    layout->model_row_count = layout->scene->rows.count;
    if (layout->kind == MB_EULER_BODIES) constrain_norms(layout->scene);
    layout->row_count = layout->scene->rows.count;
    const bool complete = !mb_scene_exhausted(layout->scene) && lay_out(system) && attach_to_bodies(system) &&
                          add_modes(system) && allocate_workspace(system) && kernel_plan(system) &&
                          kernel_find_patterns(system);
    return complete ? MB_OK : diag_no_memory(d);
}

mb_status mb_system_create(const mb_model *model, mb_body_kind kind, bool faults, mb_system **out, diag *d)
{
    return mb_system_create_without(model, kind, faults, 0, out, d);
}

mb_status mb_system_create_without(const mb_model *model, mb_body_kind kind, bool faults, unsigned omitted,
                                   mb_system **out, diag *d)
{
    *out = NULL;
    mb_system *system = calloc(1, sizeof *system);
    if (!system) return diag_no_memory(d);
    system->layout = (mb_layout){.model = model, .kind = kind, .body_count = model->bodies.count};
    system->rotation = kind == MB_EULER_BODIES ? &mb_euler_rotation : &mb_lie_rotation;
    const mb_status status = set_up(system, faults, omitted, d);
    if (status == MB_OK)
        *out = system;
    else
        mb_system_free(system);
    return status;
}

void mb_system_free(mb_system *system)
{
    if (!system) return;
    mb_scene_free(system->layout.scene);
    arena_free(&system->arena);
    free(system);
}

const mb_layout *mb_system_layout(const mb_system *system)
{
    return &system->layout;
}
