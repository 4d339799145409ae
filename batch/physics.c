#include "batch/physics.h"

#include <math.h>

#include "verify/verify.h"

#define AFFORDABLE_BODY_STEPS 4e6 /* about a minute, and a scratch file below 1 GB */

finding_subject physics_subject(const mb_model *model)
{
    return mb_settings_are_legacy(&model->settings) ? SUBJECT_LEGACY : SUBJECT_MODERN;
}

mb_status physics_of_run(const mb_model *model, const check_limits *limits, mb_recording *run, finding_list *list,
                         diag *d)
{
    const finding_subject subject = physics_subject(model);
    /* An output is a law that no step depends on, so only its column shows if it has no value. */
    const bool has_outputs = model->section_start[MB_OUTPUTS] < model->section_start[MB_OUTPUTS + 1];
    const unsigned row_parts = model->expectations.count || has_outputs ? FRAME_HAS(FRAME_CHANNEL) : 0;
    const size_t first = list->all.count;
    diag of_run = {0};
    const mb_status ran = mb_record(model, NULL, PHYSICS_STEP_PARTS, row_parts, run, &of_run);
    mb_status status = MB_OK;
    if (run->steps && track_count(run->steps) > 0)
        status = verify_run(model, run->steps, run->rows, subject, limits, list, d);
    if (ran != MB_OK)
        job_word_error(list, list->all.count > first ? list->all.items[first] : finding_add(list, CHECK_RUN, subject),
                       &of_run);
    diag_append(d, &of_run);
    diag_free(&of_run);
    return status;
}

mb_status physics_of_file(const mb_model *model, const result_file *file, track *tight, const check_limits *limits,
                          finding_list *list, diag *d)
{
    const size_t first = list->all.count;
    const verify_file_options options = {.tight = tight, .source = file};
    const mb_status status = verify_file(model, file->frames, &options, limits, list, d);
    const result_flaw *flaw = result_worst_flaw(file);
    for (size_t i = first; status == MB_OK && i < list->all.count; i++) {
        finding *f = list->all.items[i];
        if (flaw && f->check != CHECK_RUN && f->verdict != VERDICT_SKIPPED) result_qualify(file, list, f);
    }
    return status;
}

static double share_of_limit(const finding *f)
{
    if (f->verdict == VERDICT_SKIPPED) return NAN;
    const double share = (f->value + (isfinite(f->uncertainty) ? f->uncertainty : 0)) / f->limit;
    return f->verdict == VERDICT_ERROR || (f->verdict == VERDICT_FAIL && !(share > 1)) ? INFINITY : share;
}

const finding *physics_worst(const finding_list *list, size_t first, double *share)
{
    const finding *worst = NULL;
    *share = 0;
    for (size_t i = first; i < list->all.count; i++) {
        const double own = share_of_limit(list->all.items[i]);
        if (!(own > *share)) continue;
        worst = list->all.items[i];
        *share = own;
    }
    return worst;
}

void physics_record_results(model_record *record, const result_file *file)
{
    if (file->is_csv) model_record_add_file(record, "results", file->path);
    for (size_t i = 0; i < LEGACY_FILES; i++)
        if (file->files[i]) model_record_add_file(record, "results", file->files[i]);
}

static bool count_down(void *context, double t)
{
    size_t *left = context;
    (void)t;
    return *left == 0 || --*left == 0;
}

mb_status physics_bounded_run(const mb_model *model, size_t attempts, unsigned step_parts, mb_recording *run, diag *d)
{
    const mb_run_options options = {.should_stop = count_down, .context = &attempts};
    return mb_record(model, &options, step_parts, 0, run, d);
}

bool physics_is_affordable(const mb_model *model, double steps)
{
    return steps * (double)model->bodies.count <= AFFORDABLE_BODY_STEPS;
}
