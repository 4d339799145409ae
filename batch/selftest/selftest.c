#include "batch/selftest/selftest.h"

#include "base/clock.h"
#include "base/text.h"
#include "batch/interrupt.h"
#include "batch/output_folder.h"
#include "batch/selftest/case.h"
#include "batch/workers.h"
#include "findings/summary.h"
#include "reports/progress.h"
#include "reports/qualification.h"

extern const selftest_group selftest_references, selftest_exact, selftest_integrators, selftest_faults,
    selftest_harmless, selftest_chaos;
static const selftest_group *const groups[] = {&selftest_references, &selftest_exact,    &selftest_integrators,
                                               &selftest_faults,     &selftest_harmless, &selftest_chaos};

#define CASE_TIME_LIMIT 600.0 /* seconds; only a hang reaches it */

typedef struct {
    const char *name;
    const selftest_group *group;
    size_t index;
    model_record *record; /* NULL until it is done */
} chosen_case;

typedef struct {
    const batch_request *request;
    batch_record *batch;
    ARENA_LIST(chosen_case) cases;
    progress progress;
} selftest_work;

static bool is_chosen(const batch_request *request, const char *name)
{
    for (size_t i = 0; i < request->path_count; i++)
        if (text_starts_with(name, request->paths[i])) return true;
    return request->path_count == 0;
}

static mb_status refuse_unknown_names(const selftest_work *w, diag *d)
{
    for (size_t i = 0; i < w->request->path_count; i++) {
        bool known = false;
        for (size_t k = 0; k < w->cases.count; k++)
            known = known || text_starts_with(w->cases.items[k].name, w->request->paths[i]);
        if (known) continue;
        diag_error(d, DIAG_NOWHERE, "the self-test has no case whose name starts with \"%s\"", w->request->paths[i]);
        diag_remedy(d, "run it without names to see them all");
        return MB_BAD_INPUT;
    }
    return MB_OK;
}

static mb_status choose_cases(selftest_work *w, diag *d)
{
    arena *a = &w->batch->arena;
    for (size_t g = 0; g < COUNT_OF(groups); g++)
        for (size_t i = 0; i < groups[g]->count(); i++) {
            const char *own = groups[g]->case_name(a, i);
            const char *name = own ? arena_format(a, "%s/%s", groups[g]->name, own) : NULL;
            chosen_case *slot = name && is_chosen(w->request, name) ? ARENA_PUSH(a, w->cases) : NULL;
            if (slot) *slot = (chosen_case){name, groups[g], i};
            w->batch->models_found++;
        }
    return a->failed ? diag_no_memory(d) : refuse_unknown_names(w, d);
}

static void add_error(selftest_case *c, const char *what_happened)
{
    finding *row = selftest_row(c, CHECK_RUN, "the case", "runs to its end", what_happened, false);
    row->verdict = VERDICT_ERROR;
    if (diag_first_error(&c->diagnostics)) job_word_error(c->rows, row, &c->diagnostics);
}

static char *run_case(void *context, size_t task)
{
    const selftest_work *w = context;
    const chosen_case *chosen = &w->cases.items[task];
    model_record *record = model_record_create(chosen->name);
    if (!record) return NULL;
    selftest_case c = {&w->request->limits, record, &record->findings};
    if (chosen->group->run(&c, chosen->index) != MB_OK) add_error(&c, "stopped");
    model_record_set_limits(record, c.limits);
    char *answer = model_record_to_json(record);
    diag_free(&c.diagnostics);
    model_record_free(record);
    return answer;
}

static void take_outcome(void *context, size_t task, const worker_outcome *outcome)
{
    selftest_work *w = context;
    chosen_case *chosen = &w->cases.items[task];
    if (outcome->ending == WORKER_INTERRUPTED) return;
    if (outcome->ending == WORKER_ANSWERED)
        model_record_from_json(outcome->answer, outcome->length, &chosen->record, NULL);
    const bool lost = !chosen->record;
    if (lost) chosen->record = model_record_create(chosen->name);
    if (!chosen->record) return;
    if (lost)
        add_error(&(selftest_case){NULL, chosen->record, &chosen->record->findings},
                  outcome->ending == WORKER_TIMED_OUT ? "no end in time" : "no answer from its process");
    chosen->record->seconds = outcome->seconds;
    progress_model_done(&w->progress, chosen->record);
}

static mb_status run_cases(selftest_work *w, FILE *progress_to, diag *d)
{
    const worker_tasks tasks = {.count = w->cases.count,
                                .at_once = w->request->at_once,
                                .timeout = CASE_TIME_LIMIT,
                                .work = run_case,
                                .done = take_outcome,
                                .context = w};
    interrupt_catch();
    w->progress = progress_start(progress_to, tasks.count);
    const mb_status status = workers_run(&tasks, d);
    progress_end(&w->progress);
    interrupt_release();
    batch_record *batch = w->batch;
    for (size_t i = 0; i < w->cases.count; i++)
        if (w->cases.items[i].record) batch_record_add(batch, w->cases.items[i].record);
    batch->partial = batch->models.count < batch->models_found;
    if (batch->partial)
        batch->partial_reason =
            arena_format(&batch->arena, "only %zu of the %zu cases were run", batch->models.count, batch->models_found);
    return status == MB_INTERRUPTED ? MB_OK : status;
}

mb_status selftest_run(const batch_request *request, FILE *progress_to, batch_record *batch, diag *d)
{
    const double started = clock_seconds();
    selftest_work w = {.request = request, .batch = batch};
    int lock = OUTPUT_NO_LOCK;
    batch_record_start(batch, request->command, false);
    mb_status status = choose_cases(&w, d);
    if (status == MB_OK && request->output) status = output_folder_open(request->output, &lock, d);
    if (status == MB_OK) status = run_cases(&w, progress_to, d);
    batch->seconds = clock_seconds() - started;
    if (status == MB_OK && request->output) status = qualification_write(request->output, batch, d);
    output_folder_close(lock);
    return status;
}
