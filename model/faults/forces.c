/* model/faults/forces.c: what FreeDyn's matrix lacks or gets wrong of forces and torques. */
#include "model/elements/types.h"
#include "model/expr/parse.h"
#include "model/faults/lever.h"

/* The bodies of the measures that a law names outside its splines and steps. Its text counts, not its graph: a factor
 * of 0 does not remove one. */
typedef struct {
    mb_scene *scene;
    arena arena;
    int open_tables;
    lookup measured, seen_moving;
    ARENA_LIST(int32_t) moving; /* those of its rates, each once */
    lookup seen_named;
    ARENA_LIST(int32_t) named; /* the measures, in the order in which they first stand */
} law_survey;

static void note_body(law_survey *survey, int32_t body, bool moving)
{
    if (body == MB_GROUND) return;
    lookup_add(&survey->measured, &survey->arena, &body, sizeof body, 0);
    const size_t next = survey->moving.count;
    if (!moving || lookup_add(&survey->seen_moving, &survey->arena, &body, sizeof body, next) != next) return;
    int32_t *item = ARENA_PUSH(&survey->arena, survey->moving);
    if (item) *item = body;
}

static bool is_own_spin(const mb_element *element)
{
    const mb_measure_params *measure = element->params;
    return element->type == &mb_angular_velocity_measure && measure->frame == measure->ends.body1 &&
           measure->ends.body2 == MB_GROUND;
}

static bool note_name(void *context, const char *name, expr *out)
{
    law_survey *survey = context;
    const mb_model *model = survey->scene->model;
    const int32_t index = mb_model_find_element(model, MB_MEASURES, name);
    *out = mb_number(survey->scene, 0);
    if (index == MB_NONE || survey->open_tables > 0) return true;
    const mb_element *element = &model->elements.items[index];
    const bool is_rate = survey->scene->measures[index].is_rate;
    note_body(survey, mb_element_ends(element)->body1, is_rate);
    note_body(survey, mb_element_ends(element)->body2, is_rate);
    const size_t next = survey->named.count;
    if (lookup_add(&survey->seen_named, &survey->arena, &index, sizeof index, next) != next) return true;
    int32_t *item = ARENA_PUSH(&survey->arena, survey->named);
    if (item) *item = index;
    return true;
}

static const spline *find_curve(void *context, const char *name)
{
    const mb_model *model = ((const law_survey *)context)->scene->model;
    const int32_t index = mb_model_find_spline(model, name);
    return index == MB_NONE ? NULL : &model->splines.items[index].curve;
}

/* FreeDyn has no derivative of a body's spin in its own axes, and uses what the measure before it in the law has left
 * in memory. For the first measure that is what the last one left in an earlier matrix, for which we take the present
 * one. Alone in a law, such a spin counts as a constant. */
static void give_spins_stale_derivatives(const law_survey *survey)
{
    mb_scene *scene = survey->scene;
    expr left = mb_number(scene, 0);
    for (size_t i = 0; i < 2 * survey->named.count; i++) {
        const int32_t index = survey->named.items[i % survey->named.count];
        mb_scene_measure *measure = &scene->measures[index];
        if (is_own_spin(&scene->model->elements.items[index]))
            measure->in_law = expr_like(measure->value, left);
        else
            left = measure->in_law;
    }
}

/* Splines and steps count as constants, whatever their argument. Fills a survey that starts with its scene alone. */
static expr law_as_freedyn(law_survey *survey, mb_law law)
{
    mb_scene *scene = survey->scene;
    const expr_scope scope = {
        .context = survey, .value = note_name, .curve = find_curve, .open_tables = &survey->open_tables};
    expr ignored;
    if (expr_parse(scene->graph, law.text, &scope, law.where, &ignored, NULL) == MB_NO_MEMORY)
        survey->arena.failed = true;
    give_spins_stale_derivatives(survey);
    return mb_parse_law(scene, law, MB_LAW_MEASURES | MB_LAW_FROZEN_TABLES);
}

static void close_survey(law_survey *survey)
{
    if (survey->arena.failed) survey->scene->arena.failed = true;
    arena_free(&survey->arena);
}

void mb_faults_of_law(mb_scene *scene, mb_law law, mb_scene_load *load)
{
    if (!scene->legacy || scene->status != MB_OK) return;
    law_survey survey = {.scene = scene};
    load->effort = law_as_freedyn(&survey, law);
    close_survey(&survey);
}

/* In the derivative of the moment on `body` by the velocity of `varied`, FreeDyn builds the lever from the Euler
 * parameters of `varied`. The error is D(theta_varied - theta_body, s)^T direction times the effort's derivative. */
static void add_wrong_lever(mb_scene *scene, int32_t body, mb_vec3 point, expr effort, mb_triple direction,
                            int32_t varied)
{
    const mb_vec3 s = mb_local_point(scene, body, point);
    if (body == varied || mb_inner(s, s) == 0) return;
    const mb_quadruple own = mb_euler_parameters(scene, body, false), rates = mb_euler_parameters(scene, body, true);
    mb_quadruple difference = mb_euler_parameters(scene, varied, false);
    for (int i = 0; i < 4; i++)
        difference.at[i] = expr_sub(difference.at[i], own.at[i]);
    const mb_quadruple error = mb_lever_times(scene, difference, mb_numbers(scene, s), direction);
    expr speed = mb_number(scene, 0);
    for (int i = 0; i < 4; i++)
        speed = expr_add(speed, expr_mul(expr_frozen(error.at[i]), rates.at[i]));
    mb_scene_load *load = mb_load(scene, effort, speed);
    load->flags = MB_LOAD_MATRIX_ONLY | MB_LOAD_NO_CURVATURE | MB_LOAD_ONE_VELOCITY;
    load->varied_body = varied;
}

void mb_faults_of_force(mb_scene *scene, mb_point_pair ends, mb_law law, mb_triple direction, mb_scene_load *load)
{
    if (!scene->legacy || scene->status != MB_OK) return;
    law_survey survey = {.scene = scene};
    load->effort = law_as_freedyn(&survey, law);
    if (ends.body2 == MB_GROUND) {
        /* Unless the law measures the force's own body, the turning of lever and direction is left out. */
        if (lookup_find(&survey.measured, &ends.body1, sizeof ends.body1) == LOOKUP_NONE)
            load->flags |= MB_LOAD_NO_CURVATURE;
    } else {
        const expr effort = load->effort;
        for (size_t i = 0; i < survey.moving.count; i++) {
            add_wrong_lever(scene, ends.body1, ends.point1, effort, direction, survey.moving.items[i]);
            add_wrong_lever(scene, ends.body2, ends.point2, expr_negate(effort), direction, survey.moving.items[i]);
        }
    }
    close_survey(&survey);
}
