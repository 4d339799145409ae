#include "batch/merge/merge.h"

#include <math.h>
#include <string.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "batch/merge/copy.h"
#include "batch/merge/shards.h"
#include "batch/migrated_policy.h"
#include "batch/output_folder.h"
#include "batch/plan.h"
#include "reports/overview/overview.h"
#include "reports/text/wording.h"

typedef struct {
    const batch_request *request;
    batch_record *batch;
    arena *arena;
    shard_set shards;
    history previous;
    lookup taken; /* the names of the models */
    lookup said;  /* what every shard says about the search is kept once */
    word_list gaps;
    migrated_policy policies; /* opened with the first shard of a migration */
    diag problems;
} merger;

static bool is_new(merger *m, const char *kind, const char *text)
{
    const char *key = wording_format(m->arena, "%s %s", kind, text);
    const size_t count = m->said.count;
    return lookup_add_name(&m->said, m->arena, key, count) == count;
}

static void take_remarks(merger *m, const batch_record *from)
{
    arena *a = m->arena;
    for (size_t i = 0; i < from->diagnostics.count; i++) {
        const record_diagnostic *e = &from->diagnostics.items[i];
        if (is_new(m, "said", wording_diagnostic(a, e))) record_diagnostics_add(a, &m->batch->diagnostics, *e);
    }
    for (size_t i = 0; i < from->passed_over.count; i++)
        if (is_new(m, "passed over", from->passed_over.items[i].path))
            batch_record_pass_over(m->batch, from->passed_over.items[i].path, from->passed_over.items[i].reason);
    for (size_t i = 0; i < from->removed.count; i++)
        if (is_new(m, "removed", from->removed.items[i]))
            record_names_add(a, &m->batch->removed, from->removed.items[i]);
}

static bool claim_name(merger *m, const shard *s, const char *name)
{
    const size_t count = m->taken.count;
    if (lookup_add_name(&m->taken, m->arena, name, count) == count) return true;
    diag_error(&m->problems, (diag_place){s->folder, 0}, "another of the folders has a model \"%s\" too", name);
    diag_remedy(&m->problems, "merge runs whose models have different names");
    return false;
}

static mb_status take_model(merger *m, const shard *s, const model_record *from, diag *d)
{
    model_record *record = model_record_copy(from);
    if (!record) return diag_no_memory(d);
    arena *a = &record->findings.arena;
    record->note = from->note ? output_note_path(a, record->name) : NULL;
    if (record->note && !file_exists(path_join(a, s->folder, record->note))) {
        diag_warning(&m->problems, (diag_place){s->folder, 0}, "the note on \"%s\" is missing", record->name);
        record->note = NULL;
    }
    const mb_status status = record->note ? copy_note(s->folder, m->request->output, record->name, d) : MB_OK;
    batch_record_add(m->batch, record);
    return status;
}

static mb_status take_converted_models(merger *m, const shard *s, diag *d)
{
    mb_status status = copy_models(s->folder, m->request->output, d);
    if (status == MB_OK && !m->policies.tree) status = migrated_policy_open(m->request->output, &m->policies, d);
    return status == MB_OK ? migrated_policy_take(&m->policies, s->folder, &s->batch, d) : status;
}

static mb_status take_shard(merger *m, const shard *s, diag *d)
{
    const batch_record *from = &s->batch;
    take_remarks(m, from);
    m->batch->seconds = fmax(m->batch->seconds, from->seconds);
    if (!m->batch->previous) m->batch->previous = arena_text(m->arena, from->previous);
    if (from->partial)
        word_list_add(m->arena, &m->gaps, wording_format(m->arena, "the run in %s is incomplete", s->folder));
    else if (from->models.count == 0 && batch_record_verdict(from) != VERDICT_PASS)
        word_list_add(m->arena, &m->gaps, wording_format(m->arena, "the run in %s has no model", s->folder));
    mb_status status = from->migration ? take_converted_models(m, s, d) : MB_OK;
    for (size_t i = 0; status == MB_OK && i < from->models.count; i++)
        if (claim_name(m, s, from->models.items[i]->name)) status = take_model(m, s, from->models.items[i], d);
    for (size_t i = 0; i < from->carried.count; i++) {
        model_record *copy = model_record_copy(from->carried.items[i]);
        if (copy) copy->note = copy->yaml = copy->samples = NULL;
        claim_name(m, s, from->carried.items[i]->name);
        batch_record_carry(m->batch, copy);
    }
    return status;
}

static void add_lost_model(merger *m, const char *name, size_t index, size_t count)
{
    model_record *record = model_record_create(name);
    if (record) {
        const model_record *before = history_find(&m->previous, name);
        record->source = arena_text(&record->findings.arena, before && before->source ? before->source : name);
        record->migration = m->batch->migration;
        finding *f = finding_add(&record->findings, CHECK_RUN, SUBJECT_MODERN);
        f->message =
            finding_text(&record->findings, "Shard %zu of %zu, which has this model, is missing.", index, count);
        f->remedy = finding_text(&record->findings, "run it again with --shard %zu/%zu, and merge again", index, count);
        f->cause = "were lost with their shard";
        if (!m->previous.known && m->batch->previous) f->news = NEWS_NEW;
    }
    batch_record_add(m->batch, record);
}

/* `whole` is any shard of the batch, since each knows the models of all. */
static void account_for_lost(merger *m, const batch_record *whole)
{
    bool *present = ARENA_NEW(m->arena, bool, whole->shard_count + 1);
    for (const shard *s = m->shards.all; present && s < m->shards.all + m->shards.count; s++)
        if (!s->unusable) present[s->batch.shard_index] = true;
    word_list lost = {0};
    for (size_t index = 1; present && index <= whole->shard_count; index++)
        if (!present[index]) word_list_add(m->arena, &lost, wording_format(m->arena, "%zu", index));
    if (lost.last)
        word_list_add(m->arena, &m->gaps,
                      wording_format(m->arena,
                                     lost.earlier ? "shards %s of %zu are missing" : "shard %s of %zu is missing",
                                     word_list_text(m->arena, lost), whole->shard_count));
    for (size_t i = 0; i < whole->roster.count; i++)
        if (lookup_find_name(&m->taken, whole->roster.items[i]) == LOOKUP_NONE)
            add_lost_model(m, whole->roster.items[i], plan_shard_of(i, whole->shard_count), whole->shard_count);
}

/* A shard that is left over knows the models of its own night only, so it is the last resort. */
static const shard *leading_shard(const shard_set *set)
{
    for (size_t i = 0; set->newest && set->newest->unusable && i < set->count; i++)
        if (!set->all[i].unusable) return &set->all[i];
    return set->newest;
}

static void take_date(merger *m, const batch_record *newest)
{
    time_t started;
    if (!clock_read(newest->date, &started)) return;
    m->batch->date = arena_text(m->arena, newest->date);
    if (difftime(time(NULL), started) > CLOCK_DAY)
        diag_warning(&m->problems, DIAG_NOWHERE, "even the newest of these shards is more than a day old");
}

static mb_status join(merger *m, diag *d)
{
    const shard *leader = leading_shard(&m->shards);
    if (leader) m->batch->migration = leader->batch.migration;
    if (leader) take_date(m, &leader->batch);
    mb_status status = MB_OK;
    for (const shard *s = m->shards.all; status == MB_OK && s < m->shards.all + m->shards.count; s++)
        if (!s->unusable) status = take_shard(m, s, d);
    if (leader && leader->batch.shard_count) account_for_lost(m, &leader->batch);
    for (const shard *s = m->shards.all; s < m->shards.all + m->shards.count; s++)
        if (s->unusable) word_list_add(m->arena, &m->gaps, wording_format(m->arena, "%s %s", s->folder, s->unusable));
    m->batch->partial = m->gaps.last != NULL;
    m->batch->partial_reason = word_list_text(m->arena, m->gaps);
    m->batch->models_found = m->batch->models.count + m->batch->carried.count;
    return migrated_policy_close(&m->policies, status, m->batch, d);
}

static void continue_history(merger *m)
{
    batch_record *batch = m->batch;
    record_names names = {0};
    for (size_t i = 0; i < batch->models.count; i++) {
        history_continue(&m->previous, batch->models.items[i]);
        record_names_add(m->arena, &names, batch->models.items[i]->name);
    }
    for (size_t i = 0; i < batch->carried.count; i++)
        record_names_add(m->arena, &names, batch->carried.items[i]->name);
    if (names.count) history_conclude(&m->previous, &names, batch);
}

static mb_status refuse_output_as_shard(const batch_request *request, diag *d)
{
    for (size_t i = 0; i < request->path_count; i++) {
        if (!file_same(request->paths[i], request->output)) continue;
        diag_error(d, (diag_place){request->output, 0}, "this folder is among those to be merged");
        diag_remedy(d, "give -o a folder of its own");
        return MB_BAD_INPUT;
    }
    return MB_OK;
}

mb_status merge_run(const batch_request *request, batch_record *batch, diag *d)
{
    merger m = {request, batch, &batch->arena};
    int lock = OUTPUT_NO_LOCK;
    batch_record_start(batch, request->command, false);
    mb_status status = refuse_output_as_shard(request, d);
    if (status == MB_OK) status = output_folder_open(request->output, &lock, d);
    if (status == MB_OK) status = output_retire_notes(request->output, batch, d);
    if (status == MB_OK) {
        if (request->previous) plan_read_previous(request->previous, NULL, &m.previous, &m.problems);
        if (shards_read(m.arena, request->paths, request->path_count, &m.previous, &m.shards, &m.problems) == MB_OK)
            status = join(&m, d);
        continue_history(&m);
        batch_record_add_diagnostics(batch, &m.problems);
        batch_record_sort(batch);
    }
    if (status == MB_OK) status = overview_write(request->output, batch, d);
    output_folder_close(lock);
    shards_free(&m.shards);
    history_free(&m.previous);
    diag_free(&m.problems);
    return status;
}
