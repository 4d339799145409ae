/* results/outline.c: an outline, from the model's scene. */
#include "results/outline.h"

#include "model/elements/joint.h"

static void list_rows(arena *a, const mb_scene *scene, model_outline *out)
{
    for (size_t i = 0; i < scene->rows.count; i++) {
        const mb_scene_row *row = &scene->rows.items[i];
        if (row->element == MB_NONE) continue;
        const mb_element *element = &out->model->elements.items[row->element];
        lookup_add_name(&out->first_rows, a, element->name, out->rows.count);
        outline_row *slot = ARENA_PUSH(a, out->rows);
        const char *name = row->name ? arena_format(a, "%s.%s", element->name, row->name) : element->name;
        if (slot) *slot = (outline_row){name, element, row->angular, mb_joint_is_at_node(element)};
    }
}

/* An output has the unit of the measure that it equals, or else of the one whose name it bears. */
static void list_units(arena *a, const mb_scene *scene, model_outline *out)
{
    const mb_element *elements = out->model->elements.items;
    const size_t measures = out->model->section_start[MB_MEASURES + 1];
    lookup by_node = {0};
    for (size_t i = 0; i < measures; i++) {
        const mb_scene_measure *measure = &scene->measures[i];
        outline_unit *slot = ARENA_PUSH(a, out->units);
        if (slot) *slot = (outline_unit){&elements[i], measure->angular, measure->is_rate};
        lookup_add(&by_node, a, &measure->value.node, sizeof measure->value.node, i);
    }
    for (size_t i = 0; i < scene->channels.count; i++) {
        const mb_scene_channel *channel = &scene->channels.items[i];
        if (channel->element == MB_NONE || elements[channel->element].type->section != MB_OUTPUTS) continue;
        const size_t measure = lookup_find(&by_node, &channel->value.node, sizeof channel->value.node);
        if (measure != LOOKUP_NONE) lookup_add_name(&out->unit_names, a, elements[channel->element].name, measure);
    }
    for (size_t i = 0; i < measures; i++)
        lookup_add_name(&out->unit_names, a, elements[i].name, i);
}

mb_status outline_build(arena *a, const mb_model *model, model_outline *out, diag *d)
{
    *out = (model_outline){.model = model};
    mb_scene *scene = NULL;
    diag said = {0}; /* its warnings were given when the model was loaded */
    const mb_status status = mb_scene_build(model, false, &scene, &said);
    if (status != MB_OK) diag_append(d, &said);
    diag_free(&said);
    if (status != MB_OK) return status;
    list_rows(a, scene, out);
    list_units(a, scene, out);
    mb_scene_free(scene);
    for (size_t b = 0; b < model->bodies.count; b++)
        lookup_add_name(&out->bodies, a, model->bodies.items[b].name, b);
    for (size_t e = model->section_start[MB_FORCES]; e < model->section_start[MB_FORCES + 1]; e++)
        lookup_add_name(&out->forces, a, model->elements.items[e].name, e);
    return a->failed ? diag_no_memory(d) : MB_OK;
}

outline_unit outline_unit_of(const model_outline *outline, const char *name)
{
    const size_t index = lookup_find_name(&outline->unit_names, name);
    return index == LOOKUP_NONE ? (outline_unit){0} : outline->units.items[index];
}

mb_vec3 outline_carry(const mb_body *body, const double *pose, mb_vec3 point)
{
    const mb_vec3 local = mb_apply_transposed(mb_rotation(body->orientation), mb_sub(point, body->position));
    return mb_add(mb_vec3_load(pose), mb_apply(mb_rotation(mb_quat_load(pose + 3)), local));
}
