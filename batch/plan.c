#include "batch/plan.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"
#include "base/text.h"
#include "batch/baselines/baselines.h"
#include "batch/output_folder.h"

enum { BUILD_DIGITS = 12 };

typedef struct {
    const job_kind *kind;
    const batch_request *request;
    batch_plan *plan;
    batch_record *batch;
    arena *arena;
    lookup names; /* of the tasks */
    diag problems;
} planner;

static mb_status read_earlier(const char *folder, const job_kind *kind, history *out, diag *d)
{
    arena a = {0};
    const char *path = output_last_summary(&a, folder);
    mb_status status = path ? history_read(path, out, d) : MB_BAD_INPUT;
    if (!path) diag_error(d, (diag_place){folder, 0}, "there is no summary of an earlier run here");
    if (status == MB_OK && kind && out->batch.migration != kind->migration) {
        diag_error(d, (diag_place){path, 0}, "this is the summary of %s",
                   kind->migration ? "a verify run" : "a migration");
        history_free(out);
        status = MB_BAD_INPUT;
    }
    arena_free(&a);
    return status;
}

void plan_read_previous(const char *folder, const job_kind *kind, history *out, diag *d)
{
    diag why = {0};
    const diag_entry *error = read_earlier(folder, kind, out, &why) == MB_OK ? NULL : diag_first_error(&why);
    if (error) diag_warning(d, (diag_place){error->file, error->line}, "%s, so the history starts now", error->message);
    diag_free(&why);
}

static void add_task(planner *p, batch_task task)
{
    const size_t place = p->plan->tasks.count;
    batch_task *slot = lookup_add_name(&p->names, p->arena, task.model.name, place) == place
                           ? ARENA_PUSH(p->arena, p->plan->tasks)
                           : NULL;
    if (slot) *slot = task;
}

static void add_present(planner *p)
{
    const batch_request *request = p->request;
    found_model only = {.path = request->paths[0]};
    found_models found = {.items = &only, .count = 1};
    if (p->kind->alone)
        only.name = discovery_name(p->arena, path_name(only.path));
    else
        found = discover_models(request->paths, request->path_count, p->kind->rule, p->batch);
    for (size_t i = 0; !p->arena->failed && i < found.count; i++) {
        const found_model *model = &found.items[i];
        add_task(p, (batch_task){*model, p->kind->takes_results
                                             ? (policy){.limits = request->limits}
                                             : policy_of_model(&p->plan->policies, model->path, &request->limits)});
    }
    diag_append(&p->problems, &p->plan->policies.warnings);
    if (p->plan->policies.arena.failed) diag_no_memory(&p->problems);
}

/* Who names single models does not ask about their neighbours, as long as those are still there. */
static bool lies_beside_a_named_model(planner *p, const char *name)
{
    for (size_t i = 0; i < p->request->path_count; i++) {
        if (!file_exists(p->request->paths[i])) continue;
        const char *folder = path_folder(p->arena, p->request->paths[i]);
        for (size_t k = 0; k < POLICY_EXTENSIONS; k++)
            if (file_exists(
                    path_join(p->arena, folder, arena_format(p->arena, "%s%s", name, policy_model_extensions[k]))))
                return true;
    }
    return false;
}

static bool has_gone(planner *p, const char *name)
{
    return lookup_find_name(&p->names, name) == LOOKUP_NONE && !lies_beside_a_named_model(p, name);
}

static bool has_baseline_check(const model_record *record)
{
    for (size_t i = 0; i < record->findings.all.count; i++)
        if (record->findings.all.items[i]->check == CHECK_BASELINE) return true;
    return false;
}

/* Without the option, yesterday's drift would simply be missing from today's report. */
static void warn_of_forgotten_baseline(planner *p)
{
    const model_records *earlier = &p->plan->previous.batch.models;
    for (size_t i = 0; !p->request->baseline && i < earlier->count; i++) {
        if (!has_baseline_check(earlier->items[i])) continue;
        diag_warning(&p->problems, DIAG_NOWHERE, "the run before was compared with a baseline, and this one is not");
        diag_remedy(&p->problems, "add --baseline DIR");
        return;
    }
}

static void add_gone(planner *p)
{
    record_names accepted = {0};
    if (p->request->baseline) baselines_list(p->arena, p->request->baseline, &accepted, &p->problems);
    for (size_t i = 0; i < accepted.count; i++) {
        const found_model model = {accepted.items[i],
                                   baselines_path(p->arena, p->request->baseline, accepted.items[i])};
        if (model.path && has_gone(p, model.name))
            add_task(p, (batch_task){model, {.limits = p->request->limits}, TASK_GONE_FROM_BASELINE});
    }
    const model_records *earlier = &p->plan->troubled.batch.models;
    for (size_t i = 0; i < earlier->count; i++) {
        const model_record *record = earlier->items[i];
        const found_model model = {record->name, record->source ? record->source : record->name};
        const bool was_retired = record->gone && p->request->baseline && has_baseline_check(record);
        if (model_record_verdict(record) != VERDICT_PASS && !was_retired && has_gone(p, model.name))
            add_task(p, (batch_task){model, {.limits = p->request->limits}, TASK_GONE_AFTER_FAILING});
    }
}

static int by_name(const void *a, const void *b)
{
    return strcmp(((const batch_task *)a)->model.name, ((const batch_task *)b)->model.name);
}

static hash_text hash_of(const char *path)
{
    hash_text hash = {""};
    if (path) hash_file(path, &hash, NULL);
    return hash;
}

/* Without paths, since each shard may have its own copy of the models. */
static const char *fingerprint(planner *p)
{
    const batch_request *request = p->request;
    text_buffer all = {0};
    text_format(&all, "%s %s %d%s\n", PLUMBLINE_VERSION, p->kind->command, request->baseline != NULL,
                request->repeated_options);
    for (size_t i = 0; i < p->plan->tasks.count; i++) {
        const batch_task *task = &p->plan->tasks.items[i];
        text_format(&all, "%s %s", task->model.name, hash_of(task->model.path).text);
        if (request->baseline)
            text_add(&all, hash_of(baselines_path(p->arena, request->baseline, task->model.name)).text);
        for (size_t k = 0; k < task->policy.files.count; k++)
            text_add(&all, hash_of(task->policy.files.items[k]).text);
    }
    if (all.failed) diag_no_memory(&p->problems);
    const char *result = arena_text(p->arena, hash_bytes(text_view(&all), all.length).text);
    text_free(&all);
    return result;
}

size_t plan_shard_of(size_t place, size_t shard_count)
{
    return place % shard_count + 1;
}

static bool has_same_files(planner *p, const batch_task *task, const model_record *earlier)
{
    size_t settings = 0;
    for (size_t i = 0; i < earlier->files.count; i++) {
        const record_file *file = &earlier->files.items[i];
        const char *now = file->path;
        if (text_equal(file->role, "results") && !earlier->migration) return false; /* it judged no run of ours */
        if (text_equal(file->role, "model")) now = task->model.path;
        if (text_equal(file->role, "baseline") && p->request->baseline)
            now = baselines_path(p->arena, p->request->baseline, task->model.name);
        if (text_equal(file->role, "settings"))
            now = settings++ < task->policy.files.count ? task->policy.files.items[settings - 1] : NULL;
        if (!text_equal(hash_of(now).text, file->sha256)) return false;
    }
    return settings == task->policy.files.count;
}

/* A pass holds for the files that passed, for the checks that were made, and while its waivers last. */
static bool still_passes(planner *p, const batch_task *task, const model_record *earlier)
{
    if (!earlier || task->presence != TASK_PRESENT || task->model.rival ||
        model_record_verdict(earlier) != VERDICT_PASS)
        return false;
    for (size_t i = 0; i < earlier->findings.all.count; i++) {
        const finding *f = earlier->findings.all.items[i];
        if (f->verdict == VERDICT_WAIVED && waiver_has_expired(f->waiver.expires, p->batch->date)) return false;
    }
    const char *same_job = arena_format(p->arena, "plumbline %s ", p->kind->command);
    if (!same_job || !earlier->command || !text_starts_with(earlier->command, same_job)) return false;
    return (has_baseline_check(earlier) || !p->request->baseline) && has_same_files(p, task, earlier);
}

static void carry(planner *p, const model_record *earlier)
{
    model_record *copy = model_record_copy(earlier);
    if (copy && !file_same(p->request->failed, p->request->output)) copy->note = copy->yaml = copy->samples = NULL;
    batch_record_carry(p->batch, copy);
}

static void keep_what_is_to_run(planner *p)
{
    const batch_request *request = p->request;
    batch_task *tasks = p->plan->tasks.items;
    size_t kept = 0;
    for (size_t i = 0; i < p->plan->tasks.count; i++) {
        if (request->shard_count && plan_shard_of(i, request->shard_count) != request->shard_index) continue;
        const model_record *earlier = history_find(&p->plan->troubled, tasks[i].model.name);
        if (still_passes(p, &tasks[i], earlier))
            carry(p, earlier);
        else
            tasks[kept++] = tasks[i];
    }
    p->plan->tasks.count = kept;
}

static void describe_whole(planner *p)
{
    batch_record *batch = p->batch;
    record_names names = {0};
    for (size_t i = 0; i < p->plan->tasks.count; i++)
        record_names_add(p->arena, &names, p->plan->tasks.items[i].model.name);
    batch->models_found = names.count;
    history_conclude(&p->plan->previous, &names, batch);
    if (!p->request->shard_count) return;
    batch->shard_index = p->request->shard_index;
    batch->shard_count = p->request->shard_count;
    batch->roster = names;
    batch->fingerprint = fingerprint(p);
}

void plan_make(const job_kind *kind, const batch_request *request, batch_plan *plan, batch_record *batch)
{
    planner p = {kind, request, plan, batch, &batch->arena};
    const bool has_history = request->output || request->previous || request->failed;
    const hash_text program = hash_of(has_history ? "/proc/self/exe" : NULL);
    if (*program.text) plan->build = arena_slice(p.arena, program.text, BUILD_DIGITS);
    if (request->failed && read_earlier(request->failed, kind, &plan->troubled, &p.problems) != MB_OK) {
        diag_remedy(&p.problems, "give --failed the output folder of an earlier run of %s", kind->command);
    } else {
        const char *previous = request->previous ? request->previous : request->failed;
        if (previous) plan_read_previous(previous, kind, &plan->previous, &p.problems);
        warn_of_forgotten_baseline(&p);
        add_present(&p);
        add_gone(&p);
        if (plan->tasks.count > 1) qsort(plan->tasks.items, plan->tasks.count, sizeof(batch_task), by_name);
        describe_whole(&p);
        keep_what_is_to_run(&p);
    }
    batch_record_add_diagnostics(batch, &p.problems);
    diag_free(&p.problems);
}

void plan_free(batch_plan *plan)
{
    policy_library_free(&plan->policies);
    history_free(&plan->previous);
    history_free(&plan->troubled);
    *plan = (batch_plan){0};
}
