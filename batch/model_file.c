#include "batch/model_file.h"

#include "base/file.h"
#include "base/path.h"
#include "model/yaml.h"

model_kind model_kind_of(const char *path)
{
    if (path_has_extension(path, ".fds")) return MODEL_KIND_FDS;
    return path_has_extension(path, ".yaml") || path_has_extension(path, ".yml") ? MODEL_KIND_YAML : MODEL_KIND_NONE;
}

static mb_status load(doc *tree, const model_options *options, mb_model **out, diag *d)
{
    const mb_status status = mb_overrides_apply(tree, options->overrides, options->override_count, d);
    return status == MB_OK ? mb_model_load(tree, out, d) : status;
}

static mb_status open_fds(const char *path, const model_options *options, model_file *out, diag *d)
{
    const mb_status status = fds_import(path, &options->import, &out->source, d);
    if (status != MB_OK) return status;
    out->layout = &out->source->layout;
    return load(out->source->tree, options, &out->model, d);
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
    if (status == MB_OK) status = load(tree, options, &out->model, d);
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
    *file = (model_file){0};
}
