/* model/scene_laws.c: what the names in a user's law stand for. */
#include "base/text.h"
#include "model/expr/parse.h"
#include "model/scene.h"

typedef struct {
    mb_scene *scene;
    bool with_measures;
    expr time; /* no expression: t itself */
} law_scope;

static size_t measure_count(const mb_model *model)
{
    return model->section_start[MB_MEASURES + 1];
}

static size_t name_count(const mb_model *model)
{
    return model->parameters.count + model->inputs.count + measure_count(model);
}

/* Parameters, inputs and measures are numbered through, in this order. */
static const char *name_at(const mb_model *model, size_t index)
{
    if (index < model->parameters.count) return model->parameters.items[index].name;
    index -= model->parameters.count;
    if (index < model->inputs.count) return model->inputs.items[index].name;
    return model->elements.items[index - model->inputs.count].name;
}

static void index_names(mb_scene *scene)
{
    const mb_model *model = scene->model;
    if (scene->names.count + scene->spline_names.count > 0) return;
    for (size_t i = 0; i < name_count(model); i++)
        lookup_add_name(&scene->names, &scene->arena, name_at(model, i), i);
    for (size_t i = 0; i < model->splines.count; i++)
        lookup_add_name(&scene->spline_names, &scene->arena, model->splines.items[i].name, i);
}

expr mb_measure_in_law(mb_scene *scene, size_t measure)
{
    const mb_element *elements = scene->model->elements.items;
    if (scene->measures[measure].outputs_only && elements[scene->element].type->section != MB_OUTPUTS &&
        scene->status == MB_OK) {
        mb_refuse(scene, "a law cannot use \"%s\", since the accelerations depend on the law in turn",
                  elements[measure].name);
        diag_remedy(scene->diag, "use it under `outputs` only; a force in proportion to it is an added mass");
    }
    return scene->measures[measure].in_law;
}

static expr input_in_law(const law_scope *scope, size_t index)
{
    const spline *history = &scope->scene->model->inputs.items[index].history;
    if (history->count == 0) return mb_input(scope->scene, (int32_t)index);
    return expr_spline(history, scope->time.graph ? scope->time : mb_time(scope->scene));
}

static bool find_value(void *context, const char *name, expr *out)
{
    const law_scope *scope = context;
    mb_scene *scene = scope->scene;
    const mb_model *model = scene->model;
    if (text_equal(name, "t")) {
        *out = scope->time.graph ? scope->time : mb_time(scene);
        return true;
    }
    const size_t index = lookup_find_name(&scene->names, name);
    const size_t first_input = model->parameters.count, first_measure = first_input + model->inputs.count;
    if (index == LOOKUP_NONE || (index >= first_measure && !scope->with_measures)) return false;
    if (index < first_input)
        *out = mb_number(scene, model->parameters.items[index].value);
    else if (index < first_measure)
        *out = input_in_law(scope, index - first_input);
    else
        *out = mb_measure_in_law(scene, index - first_measure);
    return out->graph != NULL;
}

static const spline *find_curve(void *context, const char *name)
{
    const mb_scene *scene = ((const law_scope *)context)->scene;
    const size_t index = lookup_find_name(&scene->spline_names, name);
    return index == LOOKUP_NONE ? NULL : &scene->model->splines.items[index].curve;
}

static const char *find_closest(void *context, const char *name)
{
    const law_scope *scope = context;
    const mb_model *model = scope->scene->model;
    const size_t count = name_count(model) - (scope->with_measures ? 0 : measure_count(model));
    const char **names = ARENA_NEW(&scope->scene->arena, const char *, count);
    if (!names) return NULL;
    for (size_t i = 0; i < count; i++)
        names[i] = name_at(model, i);
    return text_closest(name, names, count);
}

expr mb_parse_law(mb_scene *scene, mb_law law, unsigned flags)
{
    return mb_parse_law_at(scene, law, flags, (expr){0});
}

expr mb_parse_law_at(mb_scene *scene, mb_law law, unsigned flags, expr time)
{
    index_names(scene);
    law_scope context = {scene, (flags & MB_LAW_MEASURES) != 0, time};
    const expr_scope scope = {
        .context = &context,
        .value = find_value,
        .curve = find_curve,
        .closest = find_closest,
        .freedyn2_only = scene->model->freedyn2_only,
        .tabulated = flags & MB_LAW_FROZEN_TABLES ? expr_frozen : NULL,
        .allowed = context.with_measures ? "t, parameters, inputs, measures and splines"
                                         : "t, parameters, inputs and splines, but no measures",
    };
    expr value = {0};
    const mb_status status = expr_parse(scene->graph, law.text, &scope, law.where, &value, scene->diag);
    if (scene->status == MB_OK) scene->status = status;
    return status == MB_OK ? value : mb_number(scene, NAN);
}
