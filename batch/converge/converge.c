/* batch/converge/converge.c: the job of `converge`. */
#include <string.h>

#include "base/text.h"
#include "batch/converge/study.h"
#include "batch/physics.h"
#include "results/outline.h"

static mb_status refuse_integrator(job *j, const char *name)
{
    text_buffer known = {0};
    for (size_t i = 0; mb_integrator_at(i); i++)
        text_format(&known, "%s%s", i ? "," : "", mb_integrator_at(i)->name);
    diag_error(&j->diagnostics, (diag_place){"--integrators", 0}, "there is no integrator \"%s\"", name);
    diag_remedy(&j->diagnostics, "give all, or some of %s", text_view(&known));
    text_free(&known);
    return MB_BAD_INPUT;
}

static void add_once(arena *a, integrator_list *list, const mb_integrator *integrator)
{
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i] == integrator) return;
    const mb_integrator **slot = ARENA_PUSH(a, *list);
    if (slot) *slot = integrator;
}

static mb_status read_integrators(job *j, integrator_list *out)
{
    for (const char *rest = j->request->integrators; rest;) {
        const size_t length = strcspn(rest, ",");
        const char *name = arena_slice(j->arena, rest, length);
        if (!name) return diag_no_memory(&j->diagnostics);
        rest = rest[length] ? rest + length + 1 : NULL;
        const mb_integrator *named = mb_find_integrator(name);
        if (!named && !text_equal(name, "all")) return refuse_integrator(j, name);
        if (named) add_once(j->arena, out, named);
        for (size_t i = 0; !named && mb_integrator_at(i); i++)
            add_once(j->arena, out, mb_integrator_at(i));
    }
    return MB_OK;
}

/* The channels are many, so they are recorded only for an output that is more than a measure. */
static mb_status choose_parts(convergence_study *s)
{
    const mb_model *model = s->model;
    model_outline outline;
    const mb_status status = outline_build(s->job->arena, model, &outline, &s->job->diagnostics);
    s->parts = PHYSICS_MOTION_PARTS;
    for (size_t i = model->section_start[MB_OUTPUTS]; status == MB_OK && i < model->section_start[MB_OUTPUTS + 1]; i++)
        if (!outline_unit_of(&outline, model->elements.items[i].name).measure) s->parts |= FRAME_HAS(FRAME_CHANNEL);
    return status;
}

static mb_status study_model(job *j, const mb_model *model, const integrator_list *ladder)
{
    if (mb_settings_are_static(&model->settings)) {
        diag_error(&j->diagnostics, (diag_place){model->path, 0}, "a static sweep has no error of its steps to refine");
        diag_remedy(&j->diagnostics, "check its equilibria with `plumbline verify`");
        return MB_BAD_INPUT;
    }
    convergence_study s = {.job = j, .model = model, .integrator = mb_find_integrator(model->settings.type)};
    mb_status status = choose_parts(&s);
    if (status == MB_OK) status = study_refine(&s);
    if (status == MB_OK) status = study_second_opinion(&s);
    if (status == MB_OK && ladder->count) status = study_ladder(&s, ladder);
    agreement_free(&s.beyond);
    for (int run = 0; run < RUNS; run++)
        trial_free(&s.runs[run]);
    return status;
}

static mb_status converge(job *j)
{
    model_file file = {0};
    integrator_list ladder = {0};
    mb_status status = read_integrators(j, &ladder);
    if (status == MB_OK) status = job_open_model(j, &file);
    if (status == MB_OK) status = study_model(j, file.model, &ladder);
    job_close_model(j, &file);
    return status;
}

const job_kind job_converge = {.command = "converge", .alone = true, .stopped = CHECK_CONVERGENCE, .work = converge};
