#include "batch/batch.h"

#include <string.h>

#include "base/clock.h"
#include "base/path.h"
#include "base/process.h"
#include "batch/baselines/baselines.h"
#include "batch/interrupt.h"
#include "batch/migrated_policy.h"
#include "batch/output_folder.h"
#include "batch/plan.h"
#include "batch/workers.h"
#include "findings/summary.h"
#include "reports/note/note.h"
#include "reports/overview/overview.h"
#include "reports/progress.h"

typedef struct {
    const job_kind *kind;
    const batch_request *request;
    batch_record *batch;
    batch_plan plan;
    progress progress;
    size_t unfinished;
} batch_work;

static const char *as_operand(arena *a, const char *path)
{
    const char *word = path && path[0] == '-' ? arena_format(a, "./%s", path) : path;
    const char *quoted = word ? process_quote(a, word) : NULL;
    return quoted ? quoted : "";
}

/* Named alone, rigs/crank is plain crank, and its baseline is found from the folder that holds it. */
static const char *repeating_command(arena *a, const batch_work *w, const batch_task *task)
{
    const batch_request *request = w->request;
    if (w->kind->alone || task->presence != TASK_PRESENT) return request->command;
    const char *baseline =
        request->baseline ? path_folder(a, baselines_path(a, request->baseline, task->model.name)) : NULL;
    return arena_format(a, "plumbline %s %s%s%s%s -o repeated", w->kind->command, as_operand(a, task->model.path),
                        request->repeated_options, baseline ? " --baseline " : "", as_operand(a, baseline));
}

/* NULL without memory. */
static model_record *start_record(const batch_work *w, const batch_task *task)
{
    model_record *record = model_record_create(task->model.name);
    if (!record) return NULL;
    arena *a = &record->findings.arena;
    record->source = arena_text(a, task->model.path);
    record->migration = w->kind->migration;
    record->build = w->plan.build;
    record->command = repeating_command(a, w, task);
    return record;
}

/* A model that could not be opened has a file too, and tomorrow one will want to know whether that has changed. */
static void complete_record(const batch_work *w, const batch_task *task, model_record *record)
{
    if (task->presence == TASK_PRESENT && !w->kind->takes_results)
        model_record_add_file(record, "model", task->model.path);
    for (size_t i = 0; i < task->policy.files.count; i++)
        model_record_add_file(record, "settings", task->policy.files.items[i]);
    model_record_set_units(record, &task->policy.units);
    history_continue(&w->plan.previous, record);
}

static void add_error(const batch_work *w, model_record *record, const diag *d)
{
    /* Once a model is converted, what stops the work is no fault of the conversion. */
    const check_id check = record->findings.all.count == 0 ? w->kind->stopped : CHECK_RUN;
    const finding_subject subject = w->request->results ? SUBJECT_FILE : SUBJECT_MODERN;
    job_word_error(&record->findings, finding_add(&record->findings, check, subject), d);
}

static void write_note(const batch_work *w, model_record *record, const mb_model *pictured)
{
    if (!w->request->output) return;
    diag d = {0};
    record->note = output_note_path(&record->findings.arena, record->name);
    if (record->note && note_write(w->request->output, record, pictured, &d) != MB_OK) {
        record->note = NULL;
        add_error(w, record, &d);
    }
    model_record_add_diagnostics(record, &d);
    diag_free(&d);
}

static mb_status refuse_rivals(const found_model *model, diag *d)
{
    diag_error(d, (diag_place){model->path, 0}, "%s has the same name, \"%s\", so neither was looked at", model->rival,
               model->name);
    diag_remedy(d, "rename one, or name a folder that holds both");
    diag_cause(d, "share their name with another model");
    return MB_BAD_INPUT;
}

static void report_gone(const batch_task *task, model_record *record)
{
    const bool has_baseline = task->presence == TASK_GONE_FROM_BASELINE;
    finding *f = finding_add(&record->findings, has_baseline ? CHECK_BASELINE : CHECK_RUN, SUBJECT_MODERN);
    record->gone = true;
    f->message = has_baseline ? "This model has a baseline, but was not found."
                              : "This model did not pass in the run before, and was not found now.";
    f->remedy = has_baseline ? "bring the model back, or retire its baseline with plumbline accept"
                             : "bring the model back, or run the whole batch without --failed";
    f->cause = "have gone";
    if (has_baseline) model_record_add_file(record, "baseline", task->model.path);
}

static mb_status run_job(const job_kind *kind, const batch_task *task, job *j)
{
    if (task->model.rival) return refuse_rivals(&task->model, &j->diagnostics);
    if (task->policy.fault) {
        diag_append(&j->diagnostics, task->policy.fault);
        return MB_BAD_INPUT;
    }
    if (task->presence == TASK_PRESENT) return kind->work(j);
    report_gone(task, j->record);
    return MB_OK;
}

/* The command line goes before a plumbline.yaml. */
static batch_request request_for(const batch_request *general, const policy *own)
{
    static const fds_reading readings[] = {[POLICY_READING_UNSET] = FDS_READING_UNSET,
                                           [POLICY_READING_FREEDYN] = FDS_READING_FREEDYN,
                                           [POLICY_READING_AUTHOR] = FDS_READING_AUTHOR};
    batch_request request = *general;
    if (request.model.import.reading == FDS_READING_UNSET) request.model.import.reading = readings[own->reading];
    return request;
}

/* NULL without memory. */
static model_record *work_on(const batch_work *w, const batch_task *task)
{
    const double started = clock_seconds();
    model_record *record = start_record(w, task);
    if (!record) return NULL;
    const batch_request request = request_for(w->request, &task->policy);
    job j = {.request = &request,
             .path = task->model.path,
             .limits = task->policy.limits,
             .record = record,
             .findings = &record->findings,
             .arena = &record->findings.arena};
    if (run_job(w->kind, task, &j) != MB_OK) add_error(w, record, &j.diagnostics);
    waivers_apply(&task->policy.waivers, w->batch->date, j.findings, &j.diagnostics);
    model_record_set_limits(record, &j.limits);
    model_record_add_diagnostics(record, &j.diagnostics);
    complete_record(w, task, record);
    record->seconds = clock_seconds() - started;
    write_note(w, record, j.pictured);
    mb_model_free(j.pictured);
    diag_free(&j.diagnostics);
    return record;
}

static char *work_in_worker(void *context, size_t task)
{
    const batch_work *w = context;
    model_record *record = work_on(w, &w->plan.tasks.items[task]);
    char *answer = record ? model_record_to_json(record) : NULL;
    model_record_free(record);
    return answer;
}

static void explain_loss(const worker_outcome *outcome, double timeout, const char *path, diag *d)
{
    const diag_place where = {path, 0};
    if (outcome->ending == WORKER_TIMED_OUT) {
        diag_error(d, where, "the work on this model was not done within %g s", timeout);
        diag_remedy(d, "raise --timeout, or look at the model's end time and step");
        diag_cause(d, "ran out of time");
    } else if (outcome->ending == WORKER_NOT_STARTED) {
        diag_error(d, where, "cannot start a process for this model: %s", strerror(outcome->error));
        diag_remedy(d, "try again when the machine is less busy");
        diag_cause(d, "got no process");
    } else {
        diag_error(d, where, "the process for this model ended without a result%s%s", outcome->signal ? ": " : "",
                   outcome->signal ? strsignal(outcome->signal) : "");
        diag_remedy(d, "if nobody killed it and memory did not run out, please report this fault of plumbline");
        diag_cause(d, "lost their process");
    }
}

/* The row of a model whose worker gave none. NULL without memory. */
static model_record *record_of_loss(const batch_work *w, const batch_task *task, const worker_outcome *outcome)
{
    model_record *record = start_record(w, task);
    if (!record) return NULL;
    record->seconds = outcome->seconds;
    finding *f = finding_add(&record->findings, CHECK_RUN, SUBJECT_MODERN);
    if (outcome->ending == WORKER_INTERRUPTED) {
        f->message = "The batch was interrupted before this model was done.";
        f->remedy = "run the batch again";
        f->cause = "were not done when the batch was interrupted";
        complete_record(w, task, record);
        return record;
    }
    diag d = {0};
    explain_loss(outcome, w->request->timeout, task->model.path, &d);
    job_word_error(&record->findings, f, &d);
    model_record_add_diagnostics(record, &d);
    diag_free(&d);
    complete_record(w, task, record);
    write_note(w, record, NULL);
    return record;
}

static void take_outcome(void *context, size_t task, const worker_outcome *outcome)
{
    batch_work *w = context;
    model_record *record = NULL;
    if (outcome->ending == WORKER_ANSWERED) model_record_from_json(outcome->answer, outcome->length, &record, NULL);
    if (!record) record = record_of_loss(w, &w->plan.tasks.items[task], outcome);
    if (!record || outcome->ending == WORKER_INTERRUPTED)
        w->unfinished++;
    else
        progress_model_done(&w->progress, record);
    if (record) batch_record_add(w->batch, record);
}

static mb_status work_on_many(batch_work *w, FILE *progress_to, diag *d)
{
    const batch_request *request = w->request;
    batch_record *batch = w->batch;
    const worker_tasks tasks = {.count = w->plan.tasks.count,
                                .at_once = request->at_once,
                                .timeout = request->timeout,
                                .work = work_in_worker,
                                .done = take_outcome,
                                .context = w};
    w->progress = progress_start(progress_to, tasks.count);
    const mb_status status = workers_run(&tasks, d);
    progress_end(&w->progress);
    batch->partial = w->unfinished > 0;
    if (batch->partial)
        batch->partial_reason = arena_format(&batch->arena, "it was interrupted after %zu of %zu models",
                                             tasks.count - w->unfinished, tasks.count);
    return status == MB_INTERRUPTED ? MB_OK : status;
}

static mb_status work_alone(batch_work *w, diag *d)
{
    model_record *record = w->plan.tasks.count ? work_on(w, &w->plan.tasks.items[0]) : NULL;
    if (!record) return diag_no_memory(d);
    batch_record_add(w->batch, record);
    return MB_OK;
}

static mb_status pass_policies_on(batch_work *w, diag *d)
{
    migrated_policy file = {0};
    const mb_status status = migrated_policy_open(w->request->output, &file, d);
    for (size_t i = 0; status == MB_OK && i < w->plan.tasks.count; i++) {
        const batch_task *task = &w->plan.tasks.items[i];
        if (task->presence == TASK_PRESENT && !task->policy.fault)
            migrated_policy_set(&file, task->model.name, &task->policy);
    }
    return migrated_policy_close(&file, status, w->batch, d);
}

static mb_status work(batch_work *w, FILE *progress_to, diag *d)
{
    const char *output = w->request->output;
    if (!w->kind->alone) interrupt_catch();
    plan_make(w->kind, w->request, &w->plan, w->batch);
    mb_status status = output ? output_retire_notes(output, w->batch, d) : MB_OK;
    for (size_t i = 0; status == MB_OK && output && i < w->plan.tasks.count; i++)
        status = output_retire_note(output, w->plan.tasks.items[i].model.name, d);
    if (status == MB_OK) status = w->kind->alone ? work_alone(w, d) : work_on_many(w, progress_to, d);
    if (status == MB_OK && w->kind->migration) status = pass_policies_on(w, d);
    plan_free(&w->plan);
    return status;
}

mb_status batch_run(const job_kind *kind, const batch_request *request, FILE *progress_to, batch_record *batch, diag *d)
{
    const double started = clock_seconds();
    batch_work w = {.kind = kind, .request = request, .batch = batch};
    int lock = OUTPUT_NO_LOCK;
    batch_record_start(batch, request->command, kind->migration);
    mb_status status = request->output ? output_folder_open(request->output, &lock, d) : MB_OK;
    if (status == MB_OK) status = work(&w, progress_to, d);
    batch_record_sort(batch);
    batch->seconds = clock_seconds() - started;
    if (status == MB_OK && request->output) status = overview_write(request->output, batch, d);
    output_folder_close(lock);
    return status;
}
