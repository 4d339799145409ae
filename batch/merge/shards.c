#include "batch/merge/shards.h"

#include <string.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "batch/output_folder.h"
#include "findings/summary.h"

static time_t start_of(const batch_record *batch)
{
    time_t moment = 0;
    return clock_read(batch->date, &moment) ? moment : 0;
}

/* Never summary.previous.json: that is what a shard which was killed leaves behind. */
static mb_status read_shard(arena *a, shard *s, diag *d)
{
    const char *path = path_join(a, s->folder, OUTPUT_SUMMARY);
    if (file_exists(path)) return summary_read(path, &s->batch, d);
    s->unusable = file_is_folder(s->folder) ? "holds no finished run" : "is not there";
    return MB_OK;
}

static bool is_part_of(const batch_record *batch, const history *previous)
{
    for (size_t i = 0; i < batch->models.count; i++) {
        const model_record *now = batch->models.items[i], *before = history_find(previous, now->name);
        if (!before || !text_equal(now->date, before->date) || now->seconds != before->seconds) return false;
    }
    return batch->models.count > 0;
}

/* If tonight's job never started, last night's folder is still there, and complete. */
static bool is_left_over(const shard_set *set, const batch_record *batch, const history *previous)
{
    if (difftime(start_of(&set->newest->batch), start_of(batch)) > SHARD_HOURS_APART * CLOCK_HOUR) return true;
    for (size_t i = 0; batch->date && i < set->count; i++) {
        const char *followed = set->all[i].batch.previous;
        if (followed && !text_equal(followed, batch->previous) && strcmp(batch->date, followed) <= 0) return true;
    }
    return is_part_of(batch, previous);
}

/* NULL if the two belong together. */
static const char *disagreement(const batch_record *one, const batch_record *other)
{
    if (one->migration != other->migration) return "one is a migration and the other is not";
    if (!one->shard_count != !other->shard_count) return "one is a shard and the other a whole run";
    if (!one->shard_count) return NULL;
    if (one->shard_count != other->shard_count) return "they divide the models into different numbers of shards";
    if (one->shard_index == other->shard_index) return "they are the same shard";
    if (!text_equal(one->version, other->version)) return "different versions of plumbline made them";
    if (one->models_found != other->models_found) return "they found different numbers of models";
    if (!one->fingerprint || !text_equal(one->fingerprint, other->fingerprint))
        return "their models, baselines, options or plumbline.yaml files differ";
    return NULL;
}

static mb_status require_one_batch(const shard_set *set, diag *d)
{
    for (const shard *one = set->all; one < set->all + set->count; one++)
        for (const shard *other = set->all; other < one; other++) {
            const char *why = one->unusable || other->unusable ? NULL : disagreement(&one->batch, &other->batch);
            if (!why) continue;
            diag_error(d, (diag_place){one->folder, 0}, "this cannot be merged with %s: %s", other->folder, why);
            diag_remedy(d, "run all shards with one command on the same files, and name each folder once");
            return MB_BAD_INPUT;
        }
    return MB_OK;
}

mb_status shards_read(arena *a, const char *const *folders, size_t count, const history *previous, shard_set *out,
                      diag *d)
{
    *out = (shard_set){.all = ARENA_NEW(a, shard, count)};
    if (!out->all) return diag_no_memory(d);
    for (size_t i = 0; i < count; i++) {
        shard *s = &out->all[out->count++];
        s->folder = folders[i];
        const mb_status status = read_shard(a, s, d);
        if (status != MB_OK) return status;
        if (!s->unusable && (!out->newest || start_of(&s->batch) > start_of(&out->newest->batch))) out->newest = s;
    }
    for (shard *s = out->all; out->newest && s < out->all + count; s++)
        if (!s->unusable && is_left_over(out, &s->batch, previous)) s->unusable = "is left over from an earlier run";
    return require_one_batch(out, d);
}

void shards_free(shard_set *set)
{
    for (size_t i = 0; i < set->count; i++)
        batch_record_free(&set->all[i].batch);
    *set = (shard_set){0};
}
