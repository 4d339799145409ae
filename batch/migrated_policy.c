#include "batch/migrated_policy.h"

#include <string.h>

#include "base/file.h"
#include "base/path.h"
#include "batch/output_folder.h"
#include "model/yaml.h"

#define RELATIVE_PATH OUTPUT_MODELS "/" POLICY_FILE

mb_status migrated_policy_open(const char *output_folder, migrated_policy *out, diag *d)
{
    arena a = {0};
    const char *path = path_join(&a, output_folder, RELATIVE_PATH);
    const doc_file_state state = path ? doc_yaml_state(path) : DOC_FILE_ABSENT;
    *out = (migrated_policy){.folder = output_folder, .edited = state == DOC_FILE_EDITED};
    /* One that the user has spoilt counts as empty here; `verify` says what is wrong with it. */
    if (state != DOC_FILE_ABSENT) doc_read_yaml(path, &out->tree, NULL);
    if (path && !out->tree && state != DOC_FILE_UNEDITED) out->tree = doc_create(path);
    if (out->tree) out->path = arena_text(&out->tree->arena, path);
    arena_free(&a);
    return out->path ? MB_OK : diag_no_memory(d);
}

/* NULL if the model has no YAML file there. */
static const char *key_of(const migrated_policy *file, const char *name)
{
    arena *a = &file->tree->arena;
    const char *relative = output_yaml_path(a, name), *path = path_join(a, file->folder, relative);
    return path && file_exists(path) ? policy_key(a, relative + strlen(OUTPUT_MODELS "/")) : NULL;
}

/* A NULL entry removes the old one: a waiver that was withdrawn must not live on here. */
static void replace_entry(migrated_policy *file, const char *key, doc_node *entry)
{
    doc *tree = file->tree;
    doc_node *models = doc_get(tree->root, "models");
    const doc_node *old = doc_get(models, key);
    if (old && entry ? doc_equal(old, entry) : old == entry) return;
    file->changed = true;
    if (file->edited) return;
    if (!models) {
        doc_set(tree, tree->root, "format", doc_number(tree, POLICY_FORMAT));
        models = doc_set(tree, tree->root, "models", doc_map(tree));
    }
    if (entry)
        doc_set(tree, models, key, entry);
    else
        doc_remove(models, key);
}

void migrated_policy_set(migrated_policy *file, const char *name, const policy *of)
{
    const char *key = key_of(file, name);
    if (key) replace_entry(file, key, policy_entry(file->tree, of));
}

mb_status migrated_policy_take(migrated_policy *file, const char *folder, const batch_record *batch, diag *d)
{
    migrated_policy source = {0};
    const mb_status status = migrated_policy_open(folder, &source, d);
    const model_records *const lists[] = {&batch->models, &batch->carried};
    for (size_t k = 0; status == MB_OK && k < COUNT_OF(lists); k++)
        for (size_t i = 0; i < lists[k]->count; i++) {
            const char *key = key_of(&source, lists[k]->items[i]->name);
            if (key) replace_entry(file, key, doc_copy(file->tree, doc_get(doc_get(source.tree->root, "models"), key)));
        }
    if (status == MB_OK) file->tree->arena.failed |= source.tree->arena.failed;
    doc_free(source.tree);
    return status;
}

static mb_status save(const migrated_policy *file, diag *remarks, diag *d)
{
    if (file->edited) {
        diag_warning(remarks, (diag_place){file->path, 0},
                     "this file has been edited, or plumbline did not write it, so it is kept, though the .fds files "
                     "have other limits, units or waivers");
        diag_remedy(remarks, "bring it up to date, or move it away and migrate again");
        return MB_OK;
    }
    doc_comment(file->tree, file->tree->root,
                "The limits, units and waivers that held for each model's .fds when it was migrated.");
    return file->tree->arena.failed ? diag_no_memory(d) : doc_write_yaml(file->tree, file->path, d);
}

mb_status migrated_policy_close(migrated_policy *file, mb_status status, batch_record *batch, diag *d)
{
    diag remarks = {0};
    if (status == MB_OK && file->tree && file->tree->arena.failed) status = diag_no_memory(d);
    if (status == MB_OK && file->tree && file->changed) status = save(file, &remarks, d);
    batch_record_add_diagnostics(batch, &remarks);
    diag_free(&remarks);
    doc_free(file->tree);
    *file = (migrated_policy){0};
    return status;
}
