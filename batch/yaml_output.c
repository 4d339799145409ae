#include "batch/yaml_output.h"

#include "model/yaml.h"

mb_status yaml_output_write(fds_model *source, const char *path, bool force, diag *d)
{
    if (!force && doc_yaml_state(path) == DOC_FILE_EDITED) {
        diag_error(d, (diag_place){path, 0}, "this file has been edited, or plumbline did not write it, so it is kept");
        diag_remedy(d, "move it away, or replace it with --force");
        diag_cause(d, "have a YAML file that was edited");
        return MB_BAD_INPUT;
    }
    const mb_status status = fds_place_data(source, path, d);
    return status == MB_OK ? doc_write_yaml(source->tree, path, d) : status;
}

mb_status yaml_output_convert(const char *fds_path, const model_options *options, const char *path, bool force, diag *d)
{
    if (model_kind_of(fds_path) == MODEL_KIND_YAML) {
        diag_error(d, (diag_place){fds_path, 0}, "this is a YAML model already");
        diag_remedy(d, "name an .fds file");
        return MB_BAD_INPUT;
    }
    if (model_kind_of(path) == MODEL_KIND_FDS) {
        diag_error(d, (diag_place){path, 0}, "the converted model is YAML, and no .fds file is ever written over");
        diag_remedy(d, "choose a name that ends in .yaml");
        return MB_BAD_INPUT;
    }
    model_file file = {0};
    mb_status status = model_file_open(fds_path, options, &file, d);
    if (status == MB_OK) status = yaml_output_write(file.source, path, force, d);
    if (status == MB_OK) fds_note_routine(file.source, d);
    model_file_close(&file);
    return status;
}
