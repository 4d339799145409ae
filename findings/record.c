/* findings/record.c: filling the records of models and batches, and the verdicts that follow from them. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/hash.h"
#include "base/text.h"
#include "findings/summary.h"

model_record *model_record_create(const char *name)
{
    model_record *record = calloc(1, sizeof *record);
    if (!record) return NULL;
    arena *a = &record->findings.arena;
    record->name = arena_text(a, name);
    record->version = PLUMBLINE_VERSION;
    record->date = arena_text(a, clock_date_time(time(NULL)).text);
    if (!a->failed) return record;
    model_record_free(record);
    return NULL;
}

model_record *model_record_copy(const model_record *record)
{
    model_record *copy = NULL;
    char *text = model_record_to_json(record);
    if (text) model_record_from_json(text, strlen(text), &copy, NULL);
    free(text);
    return copy;
}

void model_record_free(model_record *record)
{
    if (!record) return;
    finding_list_free(&record->findings);
    finding_list_free(&record->unmeasured);
    free(record);
}

const char *record_level_name(diag_level level)
{
    return level == DIAG_NOTE ? "note" : level == DIAG_WARNING ? "warning" : "error";
}

record_diagnostic record_diagnostic_of(const diag_entry *entry)
{
    return (record_diagnostic){entry->level, entry->file, entry->line, entry->message, entry->remedy, entry->cause};
}

void record_diagnostics_add(arena *a, record_diagnostics *to, record_diagnostic added)
{
    record_diagnostic *copy = ARENA_PUSH(a, *to);
    if (!copy) return;
    *copy = (record_diagnostic){added.level,
                                arena_text(a, added.file),
                                added.line,
                                arena_text(a, added.message),
                                arena_text(a, added.remedy),
                                arena_text(a, added.cause)};
}

static void add_diagnostics(arena *a, record_diagnostics *to, const diag *from)
{
    for (size_t i = 0; from && i < from->count; i++)
        record_diagnostics_add(a, to, record_diagnostic_of(&from->entries[i]));
}

void model_record_add_diagnostics(model_record *record, const diag *from)
{
    add_diagnostics(&record->findings.arena, &record->diagnostics, from);
}

void model_record_add_file(model_record *record, const char *role, const char *path)
{
    arena *a = &record->findings.arena;
    for (size_t i = 0; i < record->files.count; i++)
        if (text_equal(record->files.items[i].path, path)) return;
    hash_text hash;
    const bool readable = hash_file(path, &hash, NULL) == MB_OK;
    record_file *file = ARENA_PUSH(a, record->files);
    if (file)
        *file = (record_file){arena_text(a, role), arena_text(a, path), readable ? arena_text(a, hash.text) : NULL};
}

void model_record_set_limits(model_record *record, const check_limits *limits)
{
    const check_limits standard = limits_default();
    record->changed_limits.count = 0;
    for (size_t i = 0; i < LIMIT_COUNT; i++) {
        if (limits->of[i] == standard.of[i]) continue;
        record_limit *changed = ARENA_PUSH(&record->findings.arena, record->changed_limits);
        if (changed) *changed = (record_limit){limit_name((limit_id)i), limits->of[i], standard.of[i]};
    }
}

void model_record_set_units(model_record *record, const record_units *units)
{
    finding_list *list = &record->findings;
    arena *a = &list->arena;
    record->units =
        (record_units){arena_text(a, units->length), arena_text(a, units->mass), arena_text(a, units->time)};
    for (size_t i = 0; units->time && i < list->all.count; i++)
        for (size_t k = 0; k < list->all.items[i]->plots.count; k++) {
            finding_plot *plot = list->all.items[i]->plots.items[k];
            if (text_equal(plot->x_label, "time") || text_equal(plot->x_label, "time (s)"))
                plot->x_label = finding_text(list, "time (%s)", units->time);
        }
}

verdict model_record_verdict(const model_record *record)
{
    return finding_list_verdict(&record->findings);
}

finding_news model_record_news(const model_record *record)
{
    bool has[NEWS_STILL_FAILING + 1] = {false};
    for (size_t i = 0; i < record->findings.all.count; i++)
        if (record->findings.all.items[i]->counts) has[record->findings.all.items[i]->news] = true;
    return has[NEWS_NEW]             ? NEWS_NEW
           : has[NEWS_STILL_FAILING] ? NEWS_STILL_FAILING
           : has[NEWS_FIXED]         ? NEWS_FIXED
                                     : NEWS_NONE;
}

bool model_record_has_waived(const model_record *record)
{
    for (size_t i = 0; i < record->findings.all.count; i++)
        if (record->findings.all.items[i]->verdict == VERDICT_WAIVED) return true;
    return false;
}

bool model_record_changed(const model_record *record)
{
    const record_changes *changed = &record->changed;
    return changed->added || changed->model || changed->data || changed->program || changed->settings;
}

const finding *model_record_shift(const model_record *record)
{
    for (size_t i = 0; record->migration && i < record->findings.all.count; i++) {
        const finding *f = record->findings.all.items[i];
        if (!f->counts && f->check == CHECK_CONVERGENCE && f->subject != SUBJECT_MODERN) return f;
    }
    return NULL;
}

static verdict unproven_if_unmeasured(verdict v)
{
    return v == VERDICT_SKIPPED ? VERDICT_UNPROVEN : v;
}

/* As verdict_worst, but a waived failure shows through passes: the answer to a question is not simply "yes" then. */
static verdict worst_answer(verdict a, verdict b)
{
    const verdict worst = verdict_worst(a, b);
    return worst == VERDICT_PASS && (a == VERDICT_WAIVED || b == VERDICT_WAIVED) ? VERDICT_WAIVED : worst;
}

/* It does not count, and holds FreeDyn's own results, or our copy of its method, against physics. */
static bool judges_freedyn(const model_record *record, const finding *f)
{
    return record->migration && !f->counts && f->subject != SUBJECT_MODERN && check_is_physics(f->check) &&
           f->check != CHECK_CONVERGENCE;
}

record_answers model_record_answers(const model_record *record)
{
    record_answers answers = {VERDICT_SKIPPED, VERDICT_SKIPPED, VERDICT_SKIPPED, VERDICT_SKIPPED};
    for (size_t i = 0; i < record->findings.all.count; i++) {
        const finding *f = record->findings.all.items[i];
        if (judges_freedyn(record, f)) answers.freedyn = worst_answer(answers.freedyn, f->verdict);
        if (!f->counts || (f->check == CHECK_RUN && f->verdict == VERDICT_PASS)) continue;
        const bool of_legacy_run = f->check == CHECK_RUN && record->migration && f->subject != SUBJECT_MODERN;
        if (f->check == CHECK_CONVERSION)
            answers.converted = worst_answer(answers.converted, f->verdict);
        else if (f->check == CHECK_MATCH || of_legacy_run)
            answers.matches = worst_answer(answers.matches, f->verdict);
        else if (f->check != CHECK_BASELINE)
            answers.physics = worst_answer(answers.physics, f->verdict);
    }
    answers.converted = unproven_if_unmeasured(answers.converted);
    answers.matches = unproven_if_unmeasured(answers.matches);
    answers.physics = unproven_if_unmeasured(answers.physics);
    /* Results that fail `match` may be another model's, and without any only our copy of FreeDyn's method was judged.
     */
    const bool doubtful =
        answers.matches == VERDICT_FAIL || (answers.matches != VERDICT_PASS && answers.freedyn == VERDICT_PASS);
    if (doubtful && answers.freedyn != VERDICT_SKIPPED) answers.freedyn = VERDICT_UNPROVEN;
    return answers;
}

double finding_share_of_limit(const finding *f)
{
    return f->limit > 0 ? f->value / f->limit : NAN;
}

bool finding_weighs_more(const finding *f, const finding *than)
{
    if (!than) return true;
    if (f->verdict != than->verdict) return verdict_worst(f->verdict, than->verdict) == f->verdict;
    const double share = finding_share_of_limit(f), other = finding_share_of_limit(than);
    /* A failure without a figure, such as a run that broke off, is the cause of those that follow it. */
    return share > other || (f->verdict == VERDICT_PASS && isnan(other) && !isnan(share));
}

const finding *model_record_decisive(const model_record *record)
{
    const finding *worst = NULL, *waived = NULL;
    for (size_t i = 0; i < record->findings.all.count; i++) {
        const finding *f = record->findings.all.items[i];
        if (f->counts && finding_weighs_more(f, worst)) worst = f;
        if (f->counts && f->verdict == VERDICT_WAIVED && finding_weighs_more(f, waived)) waived = f;
    }
    return waived && worst && !verdict_needs_attention(worst->verdict) ? waived : worst;
}

const finding *model_record_newsworthy(const model_record *record)
{
    const finding_news news = model_record_news(record);
    const finding *worst = NULL;
    for (size_t i = 0; (news == NEWS_NEW || news == NEWS_FIXED) && i < record->findings.all.count; i++) {
        const finding *f = record->findings.all.items[i];
        if (f->counts && f->news == news && finding_weighs_more(f, worst)) worst = f;
    }
    return worst;
}

const finding *model_record_freedyn_fault(const model_record *record)
{
    if (model_record_answers(record).freedyn != VERDICT_FAIL) return NULL;
    const finding *worst = NULL;
    for (size_t i = 0; i < record->findings.all.count; i++) {
        const finding *f = record->findings.all.items[i];
        if (judges_freedyn(record, f) && f->verdict == VERDICT_FAIL && finding_weighs_more(f, worst)) worst = f;
    }
    return worst;
}

void batch_record_start(batch_record *batch, const char *command, bool migration)
{
    batch->command = arena_text(&batch->arena, command);
    batch->migration = migration;
    batch->version = PLUMBLINE_VERSION;
    batch->date = arena_text(&batch->arena, clock_date_time(time(NULL)).text);
}

static void take_over(batch_record *batch, model_records *list, model_record *model)
{
    model_record **slot = model ? ARENA_PUSH(&batch->arena, *list) : NULL;
    if (slot) {
        *slot = model;
        return;
    }
    batch->arena.failed = true;
    model_record_free(model);
}

void batch_record_add(batch_record *batch, model_record *model)
{
    take_over(batch, &batch->models, model);
}

void batch_record_carry(batch_record *batch, model_record *model)
{
    take_over(batch, &batch->carried, model);
}

void record_names_add(arena *a, record_names *names, const char *name)
{
    const char *copy = arena_text(a, name), **slot = copy ? ARENA_PUSH(a, *names) : NULL;
    if (slot) *slot = copy;
}

void batch_record_pass_over(batch_record *batch, const char *path, const char *reason)
{
    record_passed_over *file = ARENA_PUSH(&batch->arena, batch->passed_over);
    if (file) *file = (record_passed_over){arena_text(&batch->arena, path), arena_text(&batch->arena, reason)};
}

void batch_record_add_diagnostics(batch_record *batch, const diag *from)
{
    add_diagnostics(&batch->arena, &batch->diagnostics, from);
}

static int by_name(const void *a, const void *b)
{
    return strcmp((*(model_record *const *)a)->name, (*(model_record *const *)b)->name);
}

void batch_record_sort(batch_record *batch)
{
    if (batch->models.count > 1) qsort(batch->models.items, batch->models.count, sizeof(model_record *), by_name);
}

verdict batch_record_verdict(const batch_record *batch)
{
    const bool may_be_empty = (batch->shard_count > 0 && batch->models_found > 0) || batch->carried.count > 0;
    verdict worst = batch->partial || (batch->models.count == 0 && !may_be_empty) ? VERDICT_UNPROVEN : VERDICT_PASS;
    for (size_t i = 0; i < batch->models.count; i++)
        worst = verdict_worst(worst, model_record_verdict(batch->models.items[i]));
    for (size_t i = 0; i < batch->diagnostics.count; i++)
        if (batch->diagnostics.items[i].level == DIAG_ERROR) worst = VERDICT_ERROR;
    return batch->arena.failed ? VERDICT_ERROR : worst;
}

void batch_record_free(batch_record *batch)
{
    for (size_t i = 0; i < batch->models.count; i++)
        model_record_free(batch->models.items[i]);
    for (size_t i = 0; i < batch->carried.count; i++)
        model_record_free(batch->carried.items[i]);
    arena_free(&batch->arena);
    *batch = (batch_record){0};
}
