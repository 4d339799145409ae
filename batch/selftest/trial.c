#include "batch/selftest/trial.h"

#include <string.h>

#include "base/file.h"
#include "base/path.h"
#include "model/yaml.h"
#include "solver/run.h"
#include "verify/verify.h"

#define TRIAL_PARTS (FRAME_HAS(FRAME_POSITION) | FRAME_HAS(FRAME_VELOCITY) | FRAME_HAS(FRAME_MULTIPLIER))

#define DATA_FOLDER "data/" /* beside the reference models */

extern const embedded_set reference_data;

static const embedded_file *find_reference(arena *a, const char *name)
{
    const char *file = arena_format(a, "%s.yaml", name);
    return file ? embedded_find(&reference_files, file) : NULL;
}

const char *selftest_describe(arena *a, const char *name)
{
    const embedded_file *file = find_reference(a, name);
    text_buffer joined = {0};
    for (const char *line = file ? file->bytes : ""; *line == '#';) {
        const size_t length = strcspn(line, "\n");
        text_add_slice(&joined, line + 1, length - 1);
        line += length + (line[length] == '\n');
    }
    char *description = arena_text(a, text_view(&joined));
    text_free(&joined);
    return description ? text_trim(description) : NULL;
}

static void merge(doc *tree, doc_node *map, const doc_node *patch) /* NOLINT(misc-no-recursion): as deep as the patch */
{
    for (size_t i = 0; i < patch->children.count; i++) {
        const doc_node *change = patch->children.items[i];
        doc_node *old = doc_get(map, change->key);
        if (change->kind == DOC_NULL)
            doc_remove(map, change->key);
        else if (change->kind == DOC_MAP && old && old->kind == DOC_MAP)
            merge(tree, old, change);
        else
            doc_set(tree, map, change->key, doc_copy(tree, change));
    }
}

static mb_status apply_patch(doc *tree, const char *text, diag *d)
{
    doc *patch = NULL;
    const mb_status status = text ? doc_parse_yaml(text, "patch", &patch, d) : MB_OK;
    if (patch) merge(tree, tree->root, patch->root);
    doc_free(patch);
    return tree->arena.failed ? diag_no_memory(d) : status;
}

/* The data files that a model names go into a new folder. *folder stays NULL if there are none. */
static mb_status unpack_data(arena *a, const embedded_file *model, const char **folder, diag *d)
{
    mb_status status = MB_OK;
    for (size_t i = 0; status == MB_OK && i < reference_data.count; i++) {
        const embedded_file *file = &reference_data.files[i];
        const char *name = arena_format(a, DATA_FOLDER "%s", file->name);
        if (!name) return diag_no_memory(d);
        if (!strstr(model->bytes, name)) continue;
        if (!*folder) status = file_scratch_folder(a, folder, d);
        if (status != MB_OK) break;
        const char *path = path_join(a, *folder, name);
        status = path ? file_write(path, file->bytes, file->length, d) : diag_no_memory(d);
    }
    return status;
}

mb_status selftest_load(const char *name, const char *patch, const char *second_patch, mb_model **out, diag *d)
{
    arena a = {0};
    const embedded_file *file = find_reference(&a, name);
    *out = NULL;
    if (!file) {
        diag_error(d, DIAG_NOWHERE, "the program was built without the reference model \"%s\"", name);
        arena_free(&a);
        return MB_BAD_INPUT;
    }
    doc *tree = NULL;
    const char *folder = NULL;
    mb_status status = unpack_data(&a, file, &folder, d);
    const char *path = folder ? path_join(&a, folder, file->name) : file->name;
    if (status == MB_OK) status = path ? doc_parse_yaml(file->bytes, path, &tree, d) : diag_no_memory(d);
    if (status == MB_OK) status = apply_patch(tree, patch, d);
    if (status == MB_OK) status = apply_patch(tree, second_patch, d);
    if (status == MB_OK) status = mb_model_load(tree, out, d);
    if (folder) file_remove_tree(folder);
    doc_free(tree);
    arena_free(&a);
    return status;
}

/* The caller frees *out, on failure too. */
static mb_status edit_frames(const selftest_trial *trial, track *steps, track **out, diag *d)
{
    arena a = {0};
    frame first, step;
    selftest_place at = {.layout = track_layout(steps), .first = &first, .count = track_count(steps)};
    mb_status status = frame_allocate(&a, at.layout, &first) && frame_allocate(&a, at.layout, &step)
                           ? track_create(at.layout, out, d)
                           : diag_no_memory(d);
    if (status == MB_OK) status = track_read(steps, 0, &first, d);
    for (; status == MB_OK && at.index < at.count; at.index++) {
        status = track_read(steps, at.index, &step, d);
        if (status == MB_OK && trial->edit(&at, &step)) status = track_append(*out, &step, d);
    }
    arena_free(&a);
    return status;
}

static mb_status judge(selftest_case *c, const mb_model *model, track *steps, bool as_file, finding_list *found)
{
    mb_model unchecked = *model;
    unchecked.expectations.count = 0;
    return as_file ? verify_file(&unchecked, steps, NULL, c->limits, found, &c->diagnostics)
                   : verify_run(&unchecked, steps, NULL, SUBJECT_MODERN, c->limits, found, &c->diagnostics);
}

mb_status selftest_try(selftest_case *c, const selftest_trial *trial, finding_list *found)
{
    diag *d = &c->diagnostics;
    mb_model *judged = NULL, *solved = NULL;
    mb_recording run = {0};
    track *edited = NULL;
    mb_status status = selftest_load(trial->model, trial->setup, NULL, &judged, d);
    if (status == MB_OK) status = selftest_load(trial->model, trial->setup, trial->solved, &solved, d);
    if (status == MB_OK) c->record->settings = mb_settings_describe(&c->rows->arena, &solved->settings);
    if (status == MB_OK) status = mb_record(solved, NULL, TRIAL_PARTS, 0, &run, d);
    if (status == MB_OK && trial->edit) status = edit_frames(trial, run.steps, &edited, d);
    if (status == MB_OK) status = judge(c, judged, edited ? edited : run.steps, trial->as_file, found);
    track_free(edited);
    mb_recording_free(&run);
    mb_model_free(solved);
    mb_model_free(judged);
    return status;
}
