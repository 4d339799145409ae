/* batch/verify.c: the jobs of `verify`: a model's own run against physics and its baseline, or results made elsewhere
 * against physics. */
#include "batch/baselines/baselines.h"
#include "batch/physics.h"

static bool has_run_to_its_end(const job *j, const mb_recording *run)
{
    return run->steps && track_count(run->steps) > 1 && finding_list_verdict(j->findings) != VERDICT_ERROR;
}

static mb_status verify_own_run(job *j)
{
    model_file file = {0};
    mb_recording run = {0};
    mb_status status = job_open_model(j, &file);
    if (status == MB_OK) status = physics_of_run(file.model, &j->limits, &run, j->findings, &j->diagnostics);
    if (status == MB_OK && has_run_to_its_end(j, &run)) {
        if (j->request->baseline) status = baselines_judge(j, file.model, &run);
        if (status == MB_OK && j->request->output) status = baselines_offer(j, &run);
    }
    mb_recording_free(&run);
    job_close_model(j, &file);
    return status;
}

static mb_status verify_results(job *j)
{
    model_file file = {0};
    result_file *results = NULL;
    mb_status status = job_open_model(j, &file);
    if (status == MB_OK) status = result_open(j->request->results, file.model, file.layout, &results, &j->diagnostics);
    if (status == MB_OK) {
        j->record->settings = NULL; /* ours did not make these results */
        physics_record_results(j->record, results);
        status = physics_of_file(file.model, results, NULL, &j->limits, j->findings, &j->diagnostics);
    }
    result_free(results);
    job_close_model(j, &file);
    return status;
}

const job_kind job_verify = {
    .command = "verify", .rule = DISCOVER_BOTH_KINDS, .stopped = CHECK_RUN, .work = verify_own_run};
const job_kind job_verify_results = {.command = "verify", .alone = true, .stopped = CHECK_RUN, .work = verify_results};
