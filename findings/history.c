#include "findings/history.h"

#include <math.h>
#include <string.h>

#include "base/text.h"
#include "findings/summary.h"

/* A figure creeps if it has risen at least twice without falling, and at that pace reaches its limit soon. */
enum { CREEP_LEAST_RISES = 2, CREEP_RUNS_AHEAD = 20 };
#define CREEP_NOISE 1e-3 /* of the limit: a smaller change is neither a rise nor a fall */

static size_t model_count(const history *earlier)
{
    return earlier->batch.models.count + earlier->batch.carried.count;
}

static const model_record *model_at(const history *earlier, size_t index)
{
    const batch_record *batch = &earlier->batch;
    return index < batch->models.count ? batch->models.items[index] : batch->carried.items[index - batch->models.count];
}

mb_status history_read(const char *summary_path, history *out, diag *d)
{
    const mb_status status = summary_read(summary_path, &out->batch, d);
    if (status != MB_OK) return status;
    for (size_t i = 0; i < model_count(out); i++)
        lookup_add_name(&out->by_name, &out->batch.arena, model_at(out, i)->name, i);
    out->known = !out->batch.arena.failed;
    return out->known ? MB_OK : diag_no_memory(d);
}

void history_free(history *earlier)
{
    batch_record_free(&earlier->batch);
    *earlier = (history){0};
}

const model_record *history_find(const history *earlier, const char *name)
{
    const size_t index = earlier->known ? lookup_find_name(&earlier->by_name, name) : LOOKUP_NONE;
    return index == LOOKUP_NONE ? NULL : model_at(earlier, index);
}

/* Only `convergence` occurs several times for one subject, with a part for each of its kinds. */
static const finding *counterpart(const finding_list *list, const finding *f)
{
    for (size_t i = 0; i < list->all.count; i++) {
        const finding *other = list->all.items[i];
        if (other->counts && other->check == f->check && other->subject == f->subject &&
            (f->check != CHECK_CONVERGENCE || text_equal(other->part, f->part)))
            return other;
    }
    return NULL;
}

static void add_earlier(arena *a, finding *to, finding_earlier earlier)
{
    finding_earlier *slot = ARENA_PUSH(a, to->trend);
    if (slot) *slot = (finding_earlier){arena_text(a, earlier.date), earlier.value, earlier.limit};
}

static void carry_trend(arena *a, const finding *from, const char *date, finding *to)
{
    const bool has_value = isfinite(from->value);
    const size_t count = from->trend.count + has_value;
    for (size_t i = count > HISTORY_LENGTH ? count - HISTORY_LENGTH : 0; i < from->trend.count; i++)
        add_earlier(a, to, from->trend.items[i]);
    if (has_value) add_earlier(a, to, (finding_earlier){date, from->value, from->limit});
}

/* Trouble of another kind than before is news too: a failure must not hide behind yesterday's lack of evidence. */
static finding_news news_of(const finding *f, const finding *before)
{
    const bool was_in_trouble = before && verdict_needs_attention(before->verdict);
    if (verdict_needs_attention(f->verdict))
        return was_in_trouble && before->verdict == f->verdict ? NEWS_STILL_FAILING : NEWS_NEW;
    return was_in_trouble && f->verdict == VERDICT_PASS ? NEWS_FIXED : NEWS_NONE;
}

/* In shares of the limit, since a check's worst part, and so its limit, may change from run to run. */
static const char *creeping(finding_list *list, const finding *f)
{
    const double now = finding_share_of_limit(f);
    double start = now, later = now;
    size_t runs = 0, rises = 0;
    for (size_t back = 1; back <= f->trend.count; back++) {
        const finding_earlier *earlier = &f->trend.items[f->trend.count - back];
        const double share = earlier->value / earlier->limit;
        if (!(share <= later + CREEP_NOISE)) break;
        later = fmin(later, share);
        if (share >= start - CREEP_NOISE) continue;
        rises++;
        runs = back;
        start = share;
    }
    if (f->verdict != VERDICT_PASS || rises < CREEP_LEAST_RISES) return NULL;
    const double runs_left = fmax(ceil((1 - now) * (double)runs / (now - start)), 1);
    if (runs_left > CREEP_RUNS_AHEAD) return NULL;
    return finding_text(list,
                        "The figure has risen from %.0f %% to %.0f %% of its limit in %zu runs. At that pace it "
                        "reaches the limit in %.0f more.",
                        100 * start, 100 * now, runs, runs_left);
}

static const record_file *next_file(const model_record *record, const char *role, size_t *index)
{
    while (*index < record->files.count)
        if (text_equal(record->files.items[(*index)++].role, role)) return &record->files.items[*index - 1];
    return NULL;
}

/* By their contents alone, since a CI server may check them out elsewhere every night. */
static bool files_differ(const model_record *now, const model_record *before, const char *role)
{
    for (size_t i = 0, j = 0;;) {
        const record_file *one = next_file(now, role, &i), *other = next_file(before, role, &j);
        if (!one || !other) return one != other;
        if (!text_equal(one->sha256, other->sha256)) return true;
    }
}

/* What is not known of both runs is not called a change. Only a model that could be opened has solver settings. */
static record_changes changes_since(const model_record *now, const model_record *before)
{
    if (now->gone) return (record_changes){0};
    const bool both_seen = now->files.count > 0 && before->files.count > 0;
    const bool both_opened = now->settings && before->settings;
    record_changes changes = {.model = both_seen && files_differ(now, before, "model"),
                              .data = both_opened &&
                                      (files_differ(now, before, "data") || files_differ(now, before, "results")),
                              .program = !text_equal(now->version, before->version) ||
                                         (now->build && before->build && !text_equal(now->build, before->build))};
    changes.settings = (both_seen && files_differ(now, before, "settings")) ||
                       (both_opened && !changes.model && !text_equal(now->settings, before->settings));
    return changes;
}

/* So that one night without a result does not wipe out a model's history. */
static void keep_unmeasured(const finding_list *earlier, const char *date, model_record *record)
{
    finding_list *kept = &record->unmeasured;
    for (size_t i = 0; i < earlier->all.count; i++) {
        const finding *before = earlier->all.items[i];
        if (!before->counts || counterpart(&record->findings, before)) continue;
        finding *f = finding_add(kept, before->check, before->subject);
        f->verdict = before->verdict;
        f->part = arena_text(&kept->arena, before->part);
        carry_trend(&kept->arena, before, date, f);
    }
}

void history_continue(const history *earlier, model_record *record)
{
    if (!earlier->known) return;
    const model_record *before = history_find(earlier, record->name);
    finding_list *list = &record->findings;
    record->changed = before ? changes_since(record, before) : (record_changes){.added = !record->gone};
    for (size_t i = 0; i < list->all.count; i++) {
        finding *f = list->all.items[i];
        if (!f->counts) continue;
        const finding *same = before ? counterpart(&before->findings, f) : NULL;
        if (before && !same) same = counterpart(&before->unmeasured, f);
        f->trend.count = 0;
        if (same) carry_trend(&list->arena, same, before->date, f);
        f->news = news_of(f, same);
        f->creeping = creeping(list, f);
    }
    finding_list_free(&record->unmeasured);
    if (!before) return;
    keep_unmeasured(&before->findings, before->date, record);
    keep_unmeasured(&before->unmeasured, before->date, record);
}

void history_conclude(const history *earlier, const record_names *present, batch_record *batch)
{
    if (!earlier->known) return;
    lookup names = {0};
    for (size_t i = 0; i < present->count; i++)
        lookup_add_name(&names, &batch->arena, present->items[i], i);
    batch->previous = arena_text(&batch->arena, earlier->batch.date);
    batch->removed.count = 0;
    for (size_t i = 0; i < model_count(earlier); i++)
        if (lookup_find_name(&names, model_at(earlier, i)->name) == LOOKUP_NONE)
            record_names_add(&batch->arena, &batch->removed, model_at(earlier, i)->name);
}
