/* verify/verify.c: the order of things. Frames are admitted, measured, calibrated if they are a file's, and judged. */
#include "verify/verify.h"

#include "verify/admit.h"
#include "verify/calibration.h"
#include "verify/inspection.h"
#include "verify/lead_in.h"
#include "verify/reference.h"
#include "verify/sweep.h"

typedef struct {
    model_rig *rig;
    finding *run;
    inspection in;
    admission admitted;
} hearing;

static mb_status open_hearing(hearing *h, const mb_model *model, track *frames, finding_subject subject,
                              const check_limits *limits, finding_list *findings, diag *d)
{
    const mb_status status = rig_create(model, &h->rig, d);
    if (status != MB_OK) return status;
    h->run = finding_add(findings, CHECK_RUN, subject);
    h->in = inspection_open(h->rig, limits, findings, subject);
    if (!h->rig->obstacle) return admit_frames(h->rig, frames, subject == SUBJECT_FILE, findings, &h->admitted, d);
    h->admitted.flaw = (run_flaw){.verdict = VERDICT_UNPROVEN,
                                  .message = finding_text(findings, "%s", h->rig->obstacle),
                                  .remedy = "hold the results against a baseline or the model's own `checks`",
                                  .cause = "are of a kind that the physical checks do not cover",
                                  .time = NAN};
    run_flaw worse = {0};
    const mb_status scanned = admit_scan(frames, findings, &worse, d);
    if (worse.message) h->admitted.flaw = worse;
    return scanned;
}

static mb_status close_hearing(hearing *h, mb_status status, finding_list *findings, diag *d)
{
    inspection_close(&h->in);
    track_free(h->admitted.frames);
    rig_free(h->rig);
    return status == MB_OK && findings->arena.failed ? diag_no_memory(d) : status;
}

static mb_status refuse_physics(hearing *h, track *frames, diag *d)
{
    judge_nothing(&h->in, h->admitted.flaw.message, h->admitted.flaw.remedy);
    return run_judge(h->rig, frames, &h->admitted.flaw, NULL, h->in.list, h->run, d);
}

static mb_status judge_steps(hearing *h, track *steps, track *rows, diag *d)
{
    const evidence seen = {.frames = h->admitted.frames, .given_velocities = true};
    run_flaw in_rows = {0};
    mb_status status = rows && rows != steps ? admit_scan(rows, h->in.list, &in_rows, d) : MB_OK;
    if (status != MB_OK) return status;
    if (mb_settings_are_static(&h->rig->model->settings)) return sweep_judge(&h->in, &seen, steps, in_rows, h->run, d);
    if (track_layout(seen.frames)->width[FRAME_VELOCITY] == 0) {
        diag_error(d, DIAG_NOWHERE, "the steps of the run were recorded without their velocities");
        return MB_BAD_INPUT;
    }
    status = inspection_measure(&h->in, &seen, d);
    if (status == MB_OK) judge_figures(&h->in, "run the model with a smaller `step`");
    return status == MB_OK ? run_judge(h->rig, steps, &in_rows, &h->in, h->in.list, h->run, d) : status;
}

mb_status verify_run(const mb_model *model, track *steps, track *rows, finding_subject subject,
                     const check_limits *limits, finding_list *findings, diag *d)
{
    hearing h = {0};
    mb_status status = open_hearing(&h, model, steps, subject, limits, findings, d);
    if (status == MB_OK) status = h.admitted.frames ? judge_steps(&h, steps, rows, d) : refuse_physics(&h, steps, d);
    if (status == MB_OK) status = reference_judge(model, rows, subject, findings, d);
    return close_hearing(&h, status, findings, d);
}

/* Sets *lacking to the reason if there can be no tight run. */
static mb_status find_tight_run(hearing *h, track *given, tight_run *tight, const char **lacking, diag *d)
{
    if (!given && h->admitted.inputs_differ) {
        *lacking = "their inputs are not the model's, so no run of ours shows the same motion";
        return MB_OK;
    }
    const double model_end = h->rig->model->settings.end_time; /* FreeDyn may step beyond it */
    const double end = fmax(model_end, track_end_time(h->admitted.frames));
    if (end > 2 * model_end + h->rig->model->settings.output_step) {
        *lacking = finding_text(h->in.list, "they go on to t = %.6g s, far beyond the model's end time", end);
        return MB_OK;
    }
    const bool serves = given && (end <= 1.02 * model_end || h->admitted.inputs_differ);
    diag why = {0};
    const mb_status status = serves ? tight_run_adopt(h->rig, h->in.limits, given, tight, &why)
                                    : tight_run_make(h->rig, h->in.limits, end, tight, &why);
    const diag_entry *error = diag_first_error(&why);
    if (status == MB_FAILED)
        *lacking =
            finding_text(h->in.list, "our own run of the model failed (%s)", error ? error->message : "no cause");
    else if (status != MB_OK)
        diag_append(d, &why);
    diag_free(&why);
    return status == MB_FAILED ? MB_OK : status;
}

static evidence evidence_of(const mb_model *model, const verify_file_options *options)
{
    const result_file *source = options->source;
    evidence seen = {.digits = options->digits == 0 && source ? source->digits : options->digits};
    const int32_t body = source && source->defect_body ? mb_model_find_body(model, source->defect_body) : MB_NONE;
    if (body != MB_NONE) peak_note(&seen.matrix_defect, source->rotation_defect, source->defect_time, (size_t)body);
    return seen;
}

static mb_status judge_rows(hearing *h, track *rows, const verify_file_options *options, diag *d)
{
    inspection *in = &h->in;
    evidence seen = evidence_of(h->rig->model, options);
    seen.frames = h->admitted.frames;
    seen.stated = rows;
    if (mb_settings_are_static(&h->rig->model->settings)) return sweep_judge(in, &seen, rows, (run_flaw){0}, h->run, d);
    tight_run tight = {0};
    track *completed = NULL;
    const char *lacking = NULL, *remedy = "write the results with a smaller output step";
    mb_status status = find_tight_run(h, options->tight, &tight, &lacking, d);
    if (status == MB_OK && !lacking && h->admitted.gap_end > 0)
        status = calibration_angles_at(h->rig, &tight, h->admitted.gap_end, &in->arena, &seen.angles_after_gap, d);
    if (status == MB_OK) status = calibration_measure_rows(in, h->admitted.frames, seen, &completed, d);
    if (status == MB_OK && lacking)
        calibration_lacking(
            in, lacking,
            "give the model the end time and the inputs of these results, and make it run with `plumbline run`");
    if (status == MB_OK && !lacking) status = calibration_apply(in, h->admitted.frames, &tight, &remedy, d);
    if (status == MB_OK && !lacking) status = lead_in_judge(in, &tight, &h->admitted.flaw, d);
    if (status == MB_OK) {
        judge_figures(in, remedy);
        status = run_judge(h->rig, rows, &h->admitted.flaw, in, in->list, h->run, d);
    }
    if (h->admitted.gap_end > 0)
        finding_detail(in->list, h->run,
                       "The results have no frames between the start and t = %.6g s, so the balances "
                       "begin there.",
                       h->admitted.gap_end);
    track_free(completed);
    tight_run_free(&tight);
    return status;
}

mb_status verify_file(const mb_model *model, track *rows, const verify_file_options *options,
                      const check_limits *limits, finding_list *findings, diag *d)
{
    const verify_file_options none = {0};
    if (!options) options = &none;
    hearing h = {0};
    mb_status status = open_hearing(&h, model, rows, SUBJECT_FILE, limits, findings, d);
    if (status == MB_OK) status = h.admitted.frames ? judge_rows(&h, rows, options, d) : refuse_physics(&h, rows, d);
    if (status == MB_OK && options->source) result_qualify(options->source, findings, h.run);
    if (status == MB_OK) status = reference_judge(model, rows, SUBJECT_FILE, findings, d);
    return close_hearing(&h, status, findings, d);
}

mb_status verify_tight_run(const mb_model *model, const check_limits *limits, track **steps, diag *d)
{
    *steps = NULL;
    model_rig *rig = NULL;
    tight_run tight = {0};
    mb_status status = rig_create(model, &rig, d);
    if (status == MB_OK && rig->obstacle) {
        diag_error(d, (diag_place){model->path, 0}, "no run can be held against physics: %s", rig->obstacle);
        status = MB_FAILED;
    }
    if (status == MB_OK) status = tight_run_make(rig, limits, model->settings.end_time, &tight, d);
    if (status == MB_OK) {
        *steps = tight.steps;
        tight.steps = NULL;
    }
    tight_run_free(&tight);
    rig_free(rig);
    return status;
}
