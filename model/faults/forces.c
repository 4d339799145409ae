/* model/faults/forces.c: what FreeDyn's matrix lacks or gets wrong of forces and torques. */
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

static bool note_name(void *context, const char *name, expr *out)
{
    law_survey *survey = context;
    const mb_model *model = survey->scene->model;
    const int32_t index = mb_model_find_element(model, MB_MEASURES, name);
    if (index != MB_NONE && survey->open_tables == 0) {
        const mb_point_pair *ends = mb_element_ends(&model->elements.items[index]);
        note_body(survey, ends->body1, survey->scene->measures[index].is_rate);
        note_body(survey, ends->body2, survey->scene->measures[index].is_rate);
    }
    *out = mb_number(survey->scene, 0);
    return true;
}

static const spline *find_curve(void *context, const char *name)
{
    const mb_model *model = ((const law_survey *)context)->scene->model;
    const int32_t index = mb_model_find_spline(model, name);
    return index == MB_NONE ? NULL : &model->splines.items[index].curve;
}

/* Splines and steps count as constants, whatever their argument. */
void mb_faults_of_law(mb_scene *scene, mb_law law, mb_scene_load *load)
{
    if (scene->legacy && scene->status == MB_OK)
        load->effort = mb_parse_law(scene, law, MB_LAW_MEASURES | MB_LAW_FROZEN_TABLES);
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
    mb_faults_of_law(scene, law, load);
    law_survey survey = {.scene = scene};
    const expr_scope scope = {
        .context = &survey, .value = note_name, .curve = find_curve, .open_tables = &survey.open_tables};
    expr ignored;
    const mb_status status = expr_parse(scene->graph, law.text, &scope, law.where, &ignored, NULL);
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
    if (status == MB_NO_MEMORY || survey.arena.failed) scene->arena.failed = true;
    arena_free(&survey.arena);
}
