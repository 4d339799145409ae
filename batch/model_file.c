#include "batch/model_file.h"

#include <string.h>

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "model/yaml.h"

model_kind model_kind_of(const char *path)
{
    if (path_has_extension(path, ".fds")) return MODEL_KIND_FDS;
    return path_has_extension(path, ".yaml") || path_has_extension(path, ".yml") ? MODEL_KIND_YAML : MODEL_KIND_NONE;
}

mb_status model_load_changed(const doc *tree, const mb_override *overrides, size_t count, mb_model **out, diag *d)
{
    if (count == 0) return mb_model_load(tree, out, d);
    *out = NULL;
    doc *changed = doc_clone(tree);
    mb_status status = changed ? mb_overrides_apply(changed, overrides, count, d) : diag_no_memory(d);
    if (status == MB_OK) status = mb_model_load(changed, out, d);
    doc_free(changed);
    return status;
}

/* An entry for each of the source's, or for each of their rows. */
static void add_entries(arena *a, const fds_entries *from, bool by_rows, legacy_entries *to)
{
    for (size_t i = 0; i < from->count; i++) {
        const fds_entry *entry = &from->items[i];
        for (int row = 0; row < (by_rows ? entry->rows : 1); row++) {
            legacy_entry *added = ARENA_PUSH(a, *to);
            if (!added) return;
            *added = (legacy_entry){.id = entry->id, .name = entry->name, .sign = entry->signs[row]};
            memcpy(added->bodies, entry->bodies, sizeof added->bodies);
            memcpy(added->points, entry->points, sizeof added->points);
        }
    }
}

static unsigned wanted_files(const fds_outputs *writes)
{
    const bool on[LEGACY_FILES] = {[LEGACY_SRF] = writes->states,        [LEGACY_VRF] = writes->velocities,
                                   [LEGACY_ARF] = writes->accelerations, [LEGACY_MRF] = writes->measures,
                                   [LEGACY_FRF] = writes->forces,        [LEGACY_CRF] = writes->reactions,
                                   [LEGACY_LRF] = writes->multipliers};
    unsigned wanted = 0;
    for (unsigned file = 0; file < LEGACY_FILES; file++)
        wanted |= on[file] ? LEGACY_HAS(file) : 0;
    return wanted;
}

const legacy_layout *model_result_layout(arena *a, const fds_model *source, const mb_model *model)
{
    legacy_layout *layout = ARENA_NEW(a, legacy_layout, 1), derived = {0};
    if (!layout || legacy_layout_derive(a, model, &derived, NULL) != MB_OK) return NULL;
    add_entries(a, &source->bodies, false, &layout->bodies);
    add_entries(a, &source->measures, false, &layout->measures);
    add_entries(a, &source->forces, false, &layout->forces);
    add_entries(a, &source->constraints, true, &layout->rows);
    layout->wanted = wanted_files(&source->writes);
    for (size_t i = 0; i < layout->forces.count; i++) {
        legacy_entry *force = &layout->forces.items[i];
        const int32_t element = mb_model_find_element(model, MB_FORCES, force->name);
        if (element == MB_NONE) continue;
        const size_t position = (size_t)element - model->section_start[MB_FORCES];
        force->line_of_sight = position < derived.forces.count && derived.forces.items[position].line_of_sight;
    }
    return a->failed ? NULL : layout;
}

static mb_status open_fds(const char *path, const model_options *options, model_file *out, diag *d)
{
    mb_status status = fds_import(path, &options->import, &out->source, d);
    if (status == MB_OK)
        status = model_load_changed(out->source->tree, options->overrides, options->override_count, &out->model, d);
    if (status != MB_OK) return status;
    out->layout = model_result_layout(&out->arena, out->source, out->model);
    return out->layout ? MB_OK : diag_no_memory(d);
}

static mb_status open_yaml(const char *path, const model_options *options, model_file *out, diag *d)
{
    if (options->import.profile != FDS_PROFILE_MODERN) {
        diag_error(d, (diag_place){path, 0}, "--profile is for .fds files; a YAML model has its own solver settings");
        diag_remedy(d, "leave the option out, or convert the .fds again with it");
        diag_cause(d, "are YAML models, to which --profile does not apply");
        return MB_BAD_INPUT;
    }
    doc *tree = NULL;
    mb_status status = doc_read_yaml(path, &tree, d);
    if (status == MB_OK) status = mb_overrides_apply(tree, options->overrides, options->override_count, d);
    if (status == MB_OK) status = mb_model_load(tree, &out->model, d);
    doc_free(tree);
    return status;
}

mb_status model_file_open(const char *path, const model_options *options, model_file *out, diag *d)
{
    *out = (model_file){0};
    const model_kind kind = model_kind_of(path);
    if (kind == MODEL_KIND_YAML) return open_yaml(path, options, out, d);
    /* The importer recognises FreeDyn's project files, and says how to export a model from one. */
    if (kind == MODEL_KIND_FDS || path_has_extension(path, ".fdd")) return open_fds(path, options, out, d);
    diag_error(d, (diag_place){path, 0}, file_is_folder(path) ? "this is a folder, not a model" : "this is no model");
    diag_remedy(d, "name a .yaml or an .fds file");
    return MB_BAD_INPUT;
}

void model_file_close(model_file *file)
{
    mb_model_free(file->model);
    fds_model_free(file->source);
    arena_free(&file->arena);
    *file = (model_file){0};
}
