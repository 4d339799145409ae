/* batch/selftest/references.c: every built-in model goes the way of `verify`, and must pass its own `checks` and all
 * checks of physics that apply. */
#include <string.h>

#include "batch/physics.h"
#include "batch/selftest/trial.h"

static size_t count(void)
{
    return reference_files.count;
}

static const char *case_name(arena *a, size_t index)
{
    const char *file = reference_files.files[index].name;
    return arena_slice(a, file, strlen(file) - strlen(".yaml"));
}

static void demand_passes(selftest_case *c, const finding_list *found)
{
    selftest_demand_verdict(c, found, (selftest_demand){CHECK_REFERENCE, VERDICT_PASS});
    for (size_t i = 0; i < found->all.count; i++) {
        const finding *f = found->all.items[i];
        if (f->check != CHECK_REFERENCE && f->verdict != VERDICT_SKIPPED)
            selftest_demand_verdict(c, found, (selftest_demand){f->check, VERDICT_PASS});
    }
}

static mb_status run(selftest_case *c, size_t index)
{
    arena *a = &c->rows->arena;
    const char *name = case_name(a, index);
    if (!name) return diag_no_memory(&c->diagnostics);
    c->record->description = selftest_describe(a, name);
    mb_model *model = NULL;
    mb_recording recording = {0};
    finding_list found = {0};
    mb_status status = selftest_load(name, NULL, NULL, &model, &c->diagnostics);
    if (status == MB_OK) c->record->settings = mb_settings_describe(a, &model->settings);
    if (status == MB_OK) status = physics_of_run(model, c->limits, &recording, &found, &c->diagnostics);
    if (status == MB_OK) demand_passes(c, &found);
    finding_list_free(&found);
    mb_recording_free(&recording);
    mb_model_free(model);
    return status;
}

const selftest_group selftest_references = {"reference", count, case_name, run};
