/* findings/summary_write.c: records as JSON. A number that is not finite is null, and a text that is not UTF-8 is read
 * as Windows-1252, so that the output is always valid. */
#include <json-c/json.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/number.h"
#include "base/text.h"
#include "findings/summary.h"

/* Each function hangs a new value on `parent`: under `key`, or at its end if that is NULL. The arena's `failed` records
 * any lack of memory. */
static json_object *put(arena *a, json_object *parent, const char *key, json_object *value)
{
    if (parent && value &&
        (key ? json_object_object_add(parent, key, value) : json_object_array_add(parent, value)) == 0)
        return value;
    json_object_put(value);
    a->failed = true;
    return NULL;
}

static void put_text(arena *a, json_object *parent, const char *key, const char *text)
{
    const char *valid = text ? text_to_utf8(a, text) : NULL;
    if (valid) put(a, parent, key, json_object_new_string(valid));
}

static void put_null(arena *a, json_object *parent, const char *key)
{
    if (!parent || json_object_object_add(parent, key, NULL) != 0) a->failed = true;
}

/* For a key that scripts may count on. */
static void put_text_or_null(arena *a, json_object *parent, const char *key, const char *text)
{
    if (text)
        put_text(a, parent, key, text);
    else
        put_null(a, parent, key);
}

static void put_number(arena *a, json_object *parent, const char *key, double value)
{
    if (isfinite(value))
        put(a, parent, key, json_object_new_double_s(value, number_exact(value).text));
    else
        put_null(a, parent, key);
}

static void put_count(arena *a, json_object *parent, const char *key, size_t count)
{
    put(a, parent, key, json_object_new_uint64(count));
}

static void put_flag(arena *a, json_object *parent, const char *key, bool flag)
{
    put(a, parent, key, json_object_new_boolean(flag));
}

static json_object *put_object(arena *a, json_object *parent, const char *key)
{
    return put(a, parent, key, json_object_new_object());
}

/* An empty list is left out. */
static json_object *put_list(arena *a, json_object *parent, const char *key, size_t count)
{
    return count ? put(a, parent, key, json_object_new_array()) : NULL;
}

static void put_history(arena *a, json_object *entry, const finding *f)
{
    if (f->news != NEWS_NONE) put_text(a, entry, "news", news_name(f->news));
    json_object *trend = put_list(a, entry, "trend", f->trend.count);
    for (size_t i = 0; i < f->trend.count; i++) {
        json_object *earlier = put_object(a, trend, NULL);
        put_text(a, earlier, "date", f->trend.items[i].date);
        put_number(a, earlier, "value", f->trend.items[i].value);
        put_number(a, earlier, "limit", f->trend.items[i].limit);
    }
    put_text(a, entry, "creeping", f->creeping);
    if (!f->waiver.reason) return;
    json_object *waiver = put_object(a, entry, "waiver");
    put_text(a, waiver, "reason", f->waiver.reason);
    put_text(a, waiver, "expires", f->waiver.expires);
    put_number(a, waiver, "ceiling", f->waiver.ceiling);
    put_text(a, waiver, "obstacle", f->waiver.obstacle);
}

static void put_finding(arena *a, json_object *checks, const finding *f)
{
    json_object *entry = put_object(a, checks, NULL);
    put_text(a, entry, "check", check_name(f->check));
    put_text(a, entry, "subject", subject_name(f->subject));
    put_text(a, entry, "verdict", verdict_name(f->verdict));
    put_flag(a, entry, "counts", f->counts);
    put_number(a, entry, "value", f->value);
    put_number(a, entry, "uncertainty", f->uncertainty);
    put_number(a, entry, "limit", f->limit);
    put_number(a, entry, "time", f->time);
    put_text(a, entry, "part", f->part);
    put_text(a, entry, "element", f->element);
    put_text(a, entry, "message", f->message ? f->message : "");
    put_text(a, entry, "remedy", f->remedy);
    put_text(a, entry, "cause", f->cause);
    put_text(a, entry, "expected", f->expected);
    put_text(a, entry, "obtained", f->obtained);
    json_object *details = put_list(a, entry, "details", f->details.count);
    for (size_t i = 0; i < f->details.count; i++)
        put_text(a, details, NULL, f->details.items[i]);
    put_history(a, entry, f);
}

static void put_diagnostics(arena *a, json_object *parent, const record_diagnostics *diagnostics)
{
    json_object *list = put_list(a, parent, "diagnostics", diagnostics->count);
    for (size_t i = 0; i < diagnostics->count; i++) {
        const record_diagnostic *from = &diagnostics->items[i];
        json_object *entry = put_object(a, list, NULL);
        put_text(a, entry, "level", record_level_name(from->level));
        put_text(a, entry, "file", from->file);
        if (from->line > 0) put_count(a, entry, "line", (size_t)from->line);
        put_text(a, entry, "message", from->message);
        put_text(a, entry, "remedy", from->remedy);
        put_text(a, entry, "cause", from->cause);
    }
}

static void put_circumstances(arena *a, json_object *entry, const model_record *record)
{
    json_object *files = put_list(a, entry, "files", record->files.count);
    for (size_t i = 0; i < record->files.count; i++) {
        json_object *file = put_object(a, files, NULL);
        put_text(a, file, "role", record->files.items[i].role);
        put_text(a, file, "path", record->files.items[i].path);
        put_text(a, file, "sha256", record->files.items[i].sha256);
    }
    json_object *limits = put_list(a, entry, "changed_limits", record->changed_limits.count);
    for (size_t i = 0; i < record->changed_limits.count; i++) {
        json_object *limit = put_object(a, limits, NULL);
        put_text(a, limit, "name", record->changed_limits.items[i].name);
        put_number(a, limit, "value", record->changed_limits.items[i].value);
        put_number(a, limit, "default", record->changed_limits.items[i].standard);
    }
    if (record->units.length || record->units.mass || record->units.time) {
        json_object *units = put_object(a, entry, "units");
        put_text(a, units, "length", record->units.length);
        put_text(a, units, "mass", record->units.mass);
        put_text(a, units, "time", record->units.time);
    }
    if (model_record_changed(record)) {
        json_object *changed = put_object(a, entry, "changed");
        put_flag(a, changed, "added", record->changed.added);
        put_flag(a, changed, "model", record->changed.model);
        put_flag(a, changed, "data", record->changed.data);
        put_flag(a, changed, "program", record->changed.program);
        put_flag(a, changed, "settings", record->changed.settings);
    }
    json_object *unmeasured = put_list(a, entry, "unmeasured", record->unmeasured.all.count);
    for (size_t i = 0; i < record->unmeasured.all.count; i++)
        put_finding(a, unmeasured, record->unmeasured.all.items[i]);
}

static void fill_model(arena *a, json_object *entry, const model_record *record)
{
    put_text(a, entry, "name", record->name);
    put_text(a, entry, "source", record->source);
    put_text(a, entry, "description", record->description);
    put_text(a, entry, "verdict", verdict_name(model_record_verdict(record)));
    put_text_or_null(a, entry, "note", record->note);
    if (record->migration) {
        put_text_or_null(a, entry, "yaml", record->yaml);
        const record_answers of = model_record_answers(record);
        json_object *answers = put_object(a, entry, "answers");
        put_text(a, answers, "converted", verdict_name(of.converted));
        put_text(a, answers, "matches", verdict_name(of.matches));
        put_text(a, answers, "physics", verdict_name(of.physics));
        put_text(a, answers, "freedyn_physics", verdict_name(of.freedyn));
    }
    if (record->gone) put_flag(a, entry, "gone", true);
    put_text(a, entry, "samples_sha256", record->samples);
    put_text(a, entry, "version", record->version);
    put_text(a, entry, "build", record->build);
    put_text(a, entry, "date", record->date);
    put_text(a, entry, "settings", record->settings);
    put_text(a, entry, "command", record->command);
    put_number(a, entry, "seconds", round(record->seconds * 1e3) / 1e3);
    json_object *checks = put(a, entry, "checks", json_object_new_array());
    for (size_t i = 0; i < record->findings.all.count; i++)
        put_finding(a, checks, record->findings.all.items[i]);
    put_diagnostics(a, entry, &record->diagnostics);
    put_circumstances(a, entry, record);
}

/* Takes `root` over. */
static char *finish(arena *a, json_object *root, int style)
{
    const char *text = a->failed ? NULL : json_object_to_json_string_ext(root, style | JSON_C_TO_STRING_NOSLASHESCAPE);
    char *copy = text ? strdup(text) : NULL;
    json_object_put(root);
    arena_free(a);
    return copy;
}

char *model_record_to_json(const model_record *record)
{
    arena a = {0};
    json_object *root = json_object_new_object();
    fill_model(&a, root, record);
    return finish(&a, root, JSON_C_TO_STRING_PLAIN);
}

static void put_names(arena *a, json_object *parent, const char *key, const record_names *names)
{
    json_object *list = put_list(a, parent, key, names->count);
    for (size_t i = 0; i < names->count; i++)
        put_text(a, list, NULL, names->items[i]);
}

static void fill_batch(arena *a, json_object *root, const batch_record *batch)
{
    put_count(a, root, "format", SUMMARY_FORMAT);
    put_text(a, root, "verdict", verdict_name(batch_record_verdict(batch)));
    put_text(a, root, "job", batch->migration ? "migrate" : "verify");
    put_text(a, root, "command", batch->command);
    put_text(a, root, "version", batch->version);
    put_text(a, root, "date", batch->date);
    put_number(a, root, "seconds", round(batch->seconds * 1e3) / 1e3);
    put_flag(a, root, "partial", batch->partial);
    put_text(a, root, "partial_reason", batch->partial_reason);
    put_count(a, root, "models_found", batch->models_found);
    if (batch->shard_count) {
        json_object *shard = put_object(a, root, "shard");
        put_count(a, shard, "index", batch->shard_index);
        put_count(a, shard, "count", batch->shard_count);
        put_text(a, shard, "fingerprint", batch->fingerprint);
        put_names(a, shard, "roster", &batch->roster);
    }
    put_text(a, root, "previous", batch->previous);
    put_names(a, root, "removed", &batch->removed);
    put_diagnostics(a, root, &batch->diagnostics);
    json_object *passed_over = put_list(a, root, "passed_over", batch->passed_over.count);
    for (size_t i = 0; i < batch->passed_over.count; i++) {
        json_object *file = put_object(a, passed_over, NULL);
        put_text(a, file, "path", batch->passed_over.items[i].path);
        put_text(a, file, "reason", batch->passed_over.items[i].reason);
    }
    json_object *models = put(a, root, "models", json_object_new_array());
    for (size_t i = 0; i < batch->models.count; i++)
        fill_model(a, put_object(a, models, NULL), batch->models.items[i]);
    json_object *carried = put_list(a, root, "carried", batch->carried.count);
    for (size_t i = 0; i < batch->carried.count; i++)
        fill_model(a, put_object(a, carried, NULL), batch->carried.items[i]);
}

mb_status summary_write(const char *path, const batch_record *batch, diag *d)
{
    arena a = {0};
    json_object *root = json_object_new_object();
    fill_batch(&a, root, batch);
    char *text = finish(&a, root, JSON_C_TO_STRING_PRETTY | JSON_C_TO_STRING_SPACED);
    if (!text) return diag_no_memory(d);
    const size_t length = strlen(text);
    text[length] = '\n';
    const mb_status status = file_write(path, text, length + 1, d);
    free(text);
    return status;
}
