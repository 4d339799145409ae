/* verify/rig.c: sets a model up for the checks. */
#include "verify/rig.h"

#include <stdlib.h>

#include "solver/modes/start.h"
#include "solver/readout.h"
#include "verify/tight.h"

static const mb_row *row_of(const model_rig *rig, size_t index)
{
    return index < rig->load_count ? &mb_system_load_directions(rig->system)[index]
                                   : &mb_system_rows(rig->system)[index - rig->load_count];
}

const char *rig_action_name(const model_rig *rig, size_t index)
{
    if (index >= rig->load_count) return rig->frames.names[FRAME_MULTIPLIER][index - rig->load_count];
    const int32_t element = rig->actions[index].element;
    return element == MB_NONE ? "ramped gravity" : rig->model->elements.items[element].name;
}

static void refuse(model_rig *rig, size_t index, const char *reason)
{
    rig->obstacle = arena_format(&rig->arena, "\"%s\" %s.", rig_action_name(rig, index), reason);
}

static bool list_actions(model_rig *rig)
{
    rig->actions = ARENA_NEW(&rig->arena, action, rig->action_count);
    for (size_t i = 0; i < rig->action_count; i++)
        rig->term_count += row_of(rig, i)->body_count;
    rig->body_of = ARENA_NEW(&rig->arena, size_t, rig->term_count);
    rig->direction_of = ARENA_NEW(&rig->arena, const double *, rig->term_count);
    rig->modes_before = ARENA_NEW(&rig->arena, size_t, rig->term_count + 1);
    if (rig->arena.failed) return false;
    for (size_t i = 0, term = 0; i < rig->action_count; i++) {
        const mb_row *row = row_of(rig, i);
        rig->actions[i] = (action){.element = i < rig->load_count ? rig->scene->loads.items[i].element
                                                                  : rig->scene->rows.items[i - rig->load_count].element,
                                   .island = row->body_count > 0 ? rig->island_of[row->bodies[0]] : 0,
                                   .first = term,
                                   .end = term + row->body_count};
        const double *values = row->values;
        for (size_t k = 0; k < row->body_count; k++) {
            rig->direction_of[term] = values;
            values += rig->layout->bodies[row->bodies[k]].nv;
            rig->modes_before[term + 1] = rig->modes_before[term] + rig->layout->bodies[row->bodies[k]].modes;
            rig->body_of[term++] = (size_t)row->bodies[k];
            if (rig->island_of[row->bodies[k]] != rig->actions[i].island)
                refuse(rig, i, "acts on bodies that it does not name, which the checks cannot follow");
        }
    }
    return true;
}

/* Returns what the action puts on the tape of laws. */
static expr classify(model_rig *rig, size_t index, arena *scratch)
{
    const bool is_load = index < rig->load_count;
    const expr law =
        is_load ? rig->scene->loads.items[index].effort : rig->scene->rows.items[index - rig->load_count].gap;
    const expr_variable_list variables = expr_variables(law, scratch);
    expr by_time = expr_constant(law.graph, 0);
    for (size_t k = 0; k < variables.count; k++) {
        const mb_variable *variable = &rig->scene->variables.items[variables.items[k]];
        const int order = variable->kind == MB_PRODUCT ? variable->a.order + variable->b.order : 0;
        if (variable->kind == MB_TIME || variable->kind == MB_INPUT) rig->actions[index].timed = true;
        if (variable->kind == MB_TIME && !is_load) by_time = expr_derivative(law, variables.items[k]);
        if (variable->kind == MB_MULTIPLIER || (order > 1 && (variable->a.order == 2 || variable->b.order == 2)))
            refuse(rig, index, "depends on accelerations or reactions, which the checks cannot follow between frames");
    }
    return is_load ? law : by_time;
}

static bool compile_laws(model_rig *rig, arena *scratch)
{
    expr *laws = ARENA_NEW(scratch, expr, rig->action_count);
    if (!laws || rig->action_count == 0) return laws != NULL;
    for (size_t i = 0; i < rig->action_count; i++)
        laws[i] = classify(rig, i, scratch);
    expr_tape tape;
    if (!expr_tape_compile(&rig->arena, laws, rig->action_count, &tape) || !rig_prepare_laws(rig, &tape)) return false;
    expr *variables = ARENA_NEW(scratch, expr, tape.variable_count);
    if (!variables || tape.variable_count == 0) return variables != NULL;
    for (size_t i = 0; i < tape.variable_count; i++)
        variables[i] = expr_variable(rig->scene->graph, tape.variables[i]);
    rig->law_variables = mb_system_probe(rig->system, variables, tape.variable_count);
    return rig->law_variables != NULL;
}

static bool compile_angles(model_rig *rig, arena *scratch)
{
    const size_t count = rig->memory_count;
    expr *angles = ARENA_NEW(scratch, expr, 2 * count);
    if (!angles || count == 0) return angles != NULL;
    for (size_t i = 0; i < count; i++) {
        if (rig->scene->memories.items[i].kind == MB_MEMORY_TRIAL)
            rig->obstacle = "The model carries a state of its own from step to step, which the checks cannot follow.";
        angles[i] = rig->scene->memories.items[i].next;
        const bool turns = rig->scene->memories.items[i].kind == MB_MEMORY_ANGLE;
        angles[count + i] = turns ? mb_rate(rig->layout->scene, angles[i]) : mb_number(rig->layout->scene, 0);
    }
    rig->angles = mb_system_probe(rig->system, angles, 2 * count);
    return rig->angles != NULL;
}

/* A balance of the same incomplete equations would pass, and say nothing about the real body. */
static void refuse_incomplete_bodies(model_rig *rig)
{
    for (size_t b = 0; b < rig->body_count; b++) {
        const mb_body *body = &rig->model->bodies.items[b];
        if (body->flexible && body->flexible->left_out)
            rig->obstacle = arena_format(&rig->arena, "The equations of the flexible body \"%s\" leave out %s.",
                                         body->name, body->flexible->left_out);
    }
}

static bool describe(model_rig *rig)
{
    rig->scene = rig->layout->scene;
    rig->body_count = rig->layout->body_count;
    rig->load_count = rig->scene->loads.count;
    rig->row_count = rig->layout->row_count;
    rig->action_count = rig->load_count + rig->row_count;
    rig->memory_count = rig->scene->memories.count;
    rig->input_count = rig->model->inputs.count;
    if (rig->body_count == 0) rig->obstacle = "The model has no body.";
    refuse_incomplete_bodies(rig);

    model_islands islands;
    if (!islands_find(&rig->arena, rig->model, &islands)) return false;
    rig->island_count = islands.count;
    rig->island_of = islands.of_body;
    rig->breaks = mb_breaks_create(rig->layout->scene, &rig->arena);
    rig->start_rows_off = arena_copy(&rig->arena, mb_saddle_rows_off(rig->saddle), rig->row_count, sizeof(bool));
    for (size_t i = 0; i < rig->row_count; i++)
        rig->start_redundant += mb_saddle_rows_off(rig->saddle)[i];
    rig->axes = ARENA_NEW(&rig->arena, lanes, 3 * rig->body_count);
    rig->difference = ARENA_NEW(&rig->arena, double, rig->layout->nv);
    rig->gaps = ARENA_NEW(&rig->arena, double, 3 * rig->scene->contacts.count);
    if (rig->scene->contacts.count > 0 && !mb_impacts_create(rig->saddle, &rig->arena, &rig->impacts)) return false;
    arena scratch = {0};
    const bool complete = rig->breaks && list_actions(rig) && compile_laws(rig, &scratch) &&
                          compile_angles(rig, &scratch) && !scratch.failed && !rig->arena.failed;
    arena_free(&scratch);
    return complete;
}

static mb_status set_up(model_rig *rig, diag *d)
{
    mb_status status = mb_system_create(rig->model, MB_LIE_BODIES, false, &rig->system, d);
    if (status != MB_OK) return status;
    rig->layout = mb_system_layout(rig->system);
    status = mb_saddle_create(rig->system, &rig->saddle, d);
    if (status == MB_OK)
        status = mb_model_frame_layout(rig->model, FRAME_HAS(FRAME_PARTS) - 1, &rig->arena, &rig->frames, d);
    if (status != MB_OK) return status;
    if (!mb_motion_allocate(&rig->arena, rig->layout, &rig->start) ||
        !mb_motion_allocate(&rig->arena, rig->layout, &rig->solved))
        return diag_no_memory(d);

    /* Its notes on redundant rows are the run's to give. */
    const mb_settings modern = tight_modern_settings(&rig->model->settings);
    diag notes = {0};
    status = mb_starting_motion(rig->saddle, &modern, &rig->start, NULL, &notes);
    if (status != MB_OK) diag_append(d, &notes);
    diag_free(&notes);
    if (status != MB_OK) return status;
    return describe(rig) ? MB_OK : diag_no_memory(d);
}

mb_status rig_create(const mb_model *model, model_rig **out, diag *d)
{
    *out = NULL;
    model_rig *rig = calloc(1, sizeof *rig);
    if (!rig) return diag_no_memory(d);
    rig->model = model;
    const mb_status status = set_up(rig, d);
    if (status == MB_OK)
        *out = rig;
    else
        rig_free(rig);
    return status;
}

void rig_free(model_rig *rig)
{
    if (!rig) return;
    mb_saddle_free(rig->saddle);
    mb_system_free(rig->system);
    arena_free(&rig->arena);
    free(rig);
}
