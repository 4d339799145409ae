/* model/scene.c: building a scene, and what elements declare in it. */
#include "model/scene.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static expr share_of(mb_scene *scene, const mb_gravity_ramp *gravity)
{
    const expr zero = mb_number(scene, 0), one = mb_number(scene, 1);
    return expr_step(mb_time(scene), zero, zero, mb_number(scene, gravity->ramp), one, EXPR_STEP_COSINE);
}

expr mb_gravity(mb_scene *scene, int axis)
{
    const mb_model *model = scene->model;
    expr sum = mb_number(scene, mb_component(model->gravity, axis));
    for (size_t i = 0; i < model->gravity_ramps.count; i++) {
        const mb_gravity_ramp *gravity = &model->gravity_ramps.items[i];
        sum = expr_add(sum, expr_scale(mb_component(gravity->acceleration, axis), share_of(scene, gravity)));
    }
    return sum;
}

static void declare_gravity_ramps(mb_scene *scene)
{
    const mb_model *model = scene->model;
    for (size_t i = 0; i < model->gravity_ramps.count; i++) {
        const mb_gravity_ramp *gravity = &model->gravity_ramps.items[i];
        const expr share = share_of(scene, gravity);
        for (size_t b = 0; b < model->bodies.count; b++) {
            const mb_vector centre = mb_attach(scene, MB_POINT, (int32_t)b, MB_ZERO);
            mb_load(scene, expr_scale(model->bodies.items[b].mass, share),
                    mb_dot(scene, mb_fixed(scene, gravity->acceleration), mb_ddt(centre)));
        }
    }
}

bool mb_scene_exhausted(const mb_scene *scene)
{
    return scene->arena.failed || expr_graph_failed(scene->graph);
}

static mb_status declare_all(mb_scene *scene)
{
    const mb_model *model = scene->model;
    for (size_t i = 0; i < model->elements.count; i++) {
        const mb_element *element = &model->elements.items[i];
        scene->element = (int32_t)i;
        element->type->declare(element->params, scene);
        if (mb_scene_exhausted(scene)) return diag_no_memory(scene->diag);
        if (scene->status != MB_OK) return scene->status;
    }
    scene->element = MB_NONE;
    declare_gravity_ramps(scene);
    return mb_scene_exhausted(scene) ? diag_no_memory(scene->diag) : MB_OK;
}

mb_status mb_scene_build(const mb_model *model, bool legacy, mb_scene **out, diag *d)
{
    return mb_scene_build_without(model, legacy, 0, out, d);
}

mb_status mb_scene_build_without(const mb_model *model, bool legacy, unsigned omitted, mb_scene **out, diag *d)
{
    *out = NULL;
    mb_scene *scene = calloc(1, sizeof *scene);
    if (!scene) return diag_no_memory(d);
    scene->model = model;
    scene->legacy = legacy;
    scene->omitted = omitted;
    scene->diag = d;
    scene->graph = expr_graph_create();
    scene->measures = ARENA_NEW(&scene->arena, mb_scene_measure, model->section_start[MB_MEASURES + 1]);
    mb_attachment *zero = ARENA_PUSH(&scene->arena, scene->attachments);
    if (zero) *zero = (mb_attachment){MB_DIRECTION, MB_GROUND, MB_ZERO};

    const mb_status status = scene->graph && !scene->arena.failed ? declare_all(scene) : diag_no_memory(d);
    scene->diag = NULL;
    if (status == MB_OK)
        *out = scene;
    else
        mb_scene_free(scene);
    return status;
}

void mb_scene_free(mb_scene *scene)
{
    if (!scene) return;
    expr_graph_free(scene->graph);
    arena_free(&scene->arena);
    free(scene);
}

mb_scene_load *mb_load(mb_scene *scene, expr effort, expr speed)
{
    mb_scene_load *load = ARENA_PUSH(&scene->arena, scene->loads);
    if (!load) load = &scene->spare.load;
    *load = (mb_scene_load){.element = scene->element, .effort = effort, .speed = speed, .varied_body = MB_NONE};
    return load;
}

mb_scene_row *mb_constrain(mb_scene *scene, const char *name, expr gap, bool angular)
{
    const expr rate = mb_rate(scene, gap);
    mb_scene_row *row = ARENA_PUSH(&scene->arena, scene->rows);
    if (!row) row = &scene->spare.row;
    *row = (mb_scene_row){.element = scene->element, .name = name, .angular = angular, .gap = gap, .rate = rate};
    return row;
}

mb_scene_channel *mb_channel(mb_scene *scene, const char *name, expr value)
{
    mb_scene_channel *channel = ARENA_PUSH(&scene->arena, scene->channels);
    if (!channel) channel = &scene->spare.channel;
    *channel = (mb_scene_channel){.element = scene->element, .name = arena_text(&scene->arena, name), .value = value};
    return channel;
}

mb_scene_caution *mb_caution(mb_scene *scene, expr excess, const char *what, const char *remedy)
{
    mb_scene_caution *caution = ARENA_PUSH(&scene->arena, scene->cautions);
    if (!caution) caution = &scene->spare.caution;
    *caution = (mb_scene_caution){scene->element, excess, what, remedy};
    return caution;
}

mb_scene_measure *mb_measure(mb_scene *scene, expr value, bool angular, bool is_rate)
{
    mb_scene_measure *measure = &scene->measures[scene->element];
    *measure = (mb_scene_measure){.value = value, .in_law = value, .angular = angular, .is_rate = is_rate};
    return measure;
}

void mb_remember(mb_scene *scene, int32_t index, expr next)
{
    if (index != MB_NONE) scene->memories.items[index].next = next;
}

expr mb_count_turns(mb_scene *scene, expr angle)
{
    /* Half a turn counts as positive, on whichever side rounding has put it. */
    const double start = mb_value_at(scene, angle, 0);
    int32_t index = MB_NONE;
    const expr last = mb_memory(scene, MB_MEMORY_ANGLE, start < -M_PI + 1e-10 ? start + 2 * M_PI : start, &index);
    const expr continued = expr_unwrap(angle, last);
    mb_remember(scene, index, continued);
    return continued;
}

void mb_refuse(mb_scene *scene, const char *format, ...)
{
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    const mb_element *element = &scene->model->elements.items[scene->element];
    diag_error(scene->diag, element->where, "\"%s\": %s", element->name, message);
    if (scene->status == MB_OK) scene->status = MB_BAD_INPUT;
}
