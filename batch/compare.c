/* batch/compare.c: the job of `compare`. Its path is the result under test. */
#include "batch/agreement/agreement.h"
#include "batch/physics.h"

static mb_status open_results(job *j, const model_file *file, const char *path, result_file **out)
{
    const mb_status status = result_open(path, file->model, file->layout, out, &j->diagnostics);
    if (status == MB_OK) physics_record_results(j->record, *out);
    return status;
}

static mb_status compare_files(job *j)
{
    const batch_request *request = j->request;
    model_file file = {0};
    result_file *reference = NULL, *tested = NULL;
    agreement judged = {0};
    mb_status status = MB_OK;
    if (request->model_path) status = model_file_open(request->model_path, &request->model, &file, &j->diagnostics);
    if (status == MB_OK) status = open_results(j, &file, request->results, &reference);
    if (status == MB_OK) status = open_results(j, &file, j->path, &tested);
    if (status == MB_OK) {
        const agreement_request wanted = {AGREEMENT_MATCH,
                                          {request->results, reference->frames, reference},
                                          {j->path, tested->frames, tested},
                                          {.model = file.model, .limit = j->limits.of[LIMIT_MATCH]}};
        status = agreement_judge(&wanted, &judged, &j->diagnostics);
    }
    if (status == MB_OK) agreement_report(&judged, CHECK_MATCH, SUBJECT_FILE, j->findings);
    if (file.model) model_record_add_file(j->record, "model", request->model_path);
    agreement_free(&judged);
    result_free(reference);
    result_free(tested);
    model_file_close(&file);
    return status;
}

const job_kind job_compare = {
    .command = "compare", .alone = true, .takes_results = true, .stopped = CHECK_MATCH, .work = compare_files};
