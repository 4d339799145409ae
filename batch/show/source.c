/* batch/show/source.c: the model and the result that are to be shown. */
#include "base/file.h"
#include "batch/show/show.h"

static bool is_input(const show_request *request, const mb_model *model)
{
    for (size_t i = 0; model && i < model->data_files.count; i++)
        if (file_same(request->output, model->data_files.items[i])) return true;
    return (request->model && file_same(request->output, request->model)) ||
           (request->result && file_same(request->output, request->result));
}

static mb_status heed_flaws(const result_file *result, diag *d)
{
    for (size_t i = 0; i < result->flaws.count; i++) {
        const result_flaw *flaw = &result->flaws.items[i];
        const bool foreign = flaw->kind == FLAW_ANOTHER_MODEL;
        (foreign ? diag_error : diag_warning)(d, DIAG_NOWHERE, "%s", flaw->message);
        if (foreign) return MB_BAD_INPUT;
    }
    if (track_count(result->frames) > 0) return MB_OK;
    diag_error(d, (diag_place){result->path, 0}, "it has no row of results");
    return MB_BAD_INPUT;
}

mb_status show_source_open(const show_request *request, show_source *out, diag *d)
{
    mb_status status = request->model ? model_file_open(request->model, &request->options, &out->file, d) : MB_OK;
    if (status != MB_OK) return status;
    if (request->output && is_input(request, out->file.model)) {
        diag_error(d, (diag_place){request->output, 0}, "this file is an input, so nothing may be written over it");
        diag_remedy(d, "choose another name");
        return MB_BAD_INPUT;
    }
    if (!request->result) return MB_OK;
    status = result_open(request->result, out->file.model, out->file.layout, &out->result, d);
    return status == MB_OK ? heed_flaws(out->result, d) : status;
}

void show_source_close(show_source *source)
{
    result_free(source->result);
    model_file_close(&source->file);
    *source = (show_source){0};
}
