/* findings/summary_read.c: records from JSON. Unknown fields are ignored. Anything that could change a verdict is
 * refused if it is missing or of the wrong kind, and so is a stored verdict that the checks do not bear out. */
#include <json-c/json.h>
#include <limits.h>
#include <math.h>
#include <string.h>

#include "base/file.h"
#include "base/text.h"
#include "findings/summary.h"

typedef struct {
    arena *arena;
    const char *fault; /* the first key that is missing or wrong */
} reader;

static void require(reader *r, bool holds, const char *key)
{
    if (!holds && !r->fault) r->fault = key;
}

/* NULL if it is absent or null. */
static json_object *member(reader *r, const json_object *parent, const char *key, json_type type)
{
    json_object *value = NULL;
    if (!json_object_object_get_ex(parent, key, &value) || !value) return NULL;
    const bool fits =
        json_object_is_type(value, type) || (type == json_type_double && json_object_is_type(value, json_type_int));
    require(r, fits, key);
    return fits ? value : NULL;
}

static const char *word(reader *r, const json_object *parent, const char *key)
{
    return json_object_get_string(member(r, parent, key, json_type_string));
}

static const char *text(reader *r, const json_object *parent, const char *key)
{
    return arena_text(r->arena, word(r, parent, key));
}

static const char *required_text(reader *r, const json_object *parent, const char *key)
{
    const char *found = text(r, parent, key);
    require(r, found != NULL, key);
    return found ? found : "";
}

static double number(reader *r, const json_object *parent, const char *key)
{
    const json_object *value = member(r, parent, key, json_type_double);
    return value ? json_object_get_double(value) : NAN;
}

static size_t count(reader *r, const json_object *parent, const char *key)
{
    const int32_t value = json_object_get_int(member(r, parent, key, json_type_int));
    require(r, value >= 0, key);
    return value < 0 ? 0 : (size_t)value;
}

static bool flag(reader *r, const json_object *parent, const char *key)
{
    return json_object_get_boolean(member(r, parent, key, json_type_boolean));
}

/* Item `index` of a list, which has the given type; NULL past its end. */
static json_object *item(reader *r, const json_object *parent, const char *key, size_t index, json_type type)
{
    const json_object *list = member(r, parent, key, json_type_array);
    if (!list || index >= json_object_array_length(list)) return NULL;
    json_object *value = json_object_array_get_idx(list, index);
    require(r, json_object_is_type(value, type), key);
    return r->fault ? NULL : value;
}

static void read_history(reader *r, const json_object *entry, finding *f)
{
    news_from_name(word(r, entry, "news"), &f->news);
    const json_object *from;
    for (size_t i = 0; (from = item(r, entry, "trend", i, json_type_object)); i++) {
        finding_earlier *earlier = ARENA_PUSH(r->arena, f->trend);
        if (earlier)
            *earlier = (finding_earlier){text(r, from, "date"), number(r, from, "value"), number(r, from, "limit")};
    }
    f->creeping = text(r, entry, "creeping");
    const json_object *waiver = member(r, entry, "waiver", json_type_object);
    f->waiver = (finding_waiver){text(r, waiver, "reason"), text(r, waiver, "expires"), number(r, waiver, "ceiling"),
                                 text(r, waiver, "obstacle")};
}

static void read_finding(reader *r, const json_object *entry, finding_list *list)
{
    finding *f = finding_add(list, CHECK_RUN, SUBJECT_MODERN);
    require(r, check_from_name(word(r, entry, "check"), &f->check), "check");
    require(r, subject_from_name(word(r, entry, "subject"), &f->subject), "subject");
    require(r, verdict_from_name(word(r, entry, "verdict"), &f->verdict), "verdict");
    require(r, member(r, entry, "counts", json_type_boolean) != NULL, "counts");
    f->counts = flag(r, entry, "counts");
    f->value = number(r, entry, "value");
    f->uncertainty = number(r, entry, "uncertainty");
    f->limit = number(r, entry, "limit");
    f->time = number(r, entry, "time");
    f->part = text(r, entry, "part");
    f->element = text(r, entry, "element");
    f->message = required_text(r, entry, "message");
    f->remedy = text(r, entry, "remedy");
    f->cause = text(r, entry, "cause");
    f->expected = text(r, entry, "expected");
    f->obtained = text(r, entry, "obtained");
    json_object *detail;
    for (size_t i = 0; (detail = item(r, entry, "details", i, json_type_string)); i++)
        finding_detail(list, f, "%s", json_object_get_string(detail));
    read_history(r, entry, f);
}

static void read_diagnostics(reader *r, const json_object *parent, record_diagnostics *to)
{
    const json_object *from;
    for (size_t i = 0; (from = item(r, parent, "diagnostics", i, json_type_object)); i++) {
        record_diagnostic *entry = ARENA_PUSH(r->arena, *to);
        if (!entry) return;
        const char *level = word(r, from, "level");
        entry->level = text_equal(level, record_level_name(DIAG_NOTE))      ? DIAG_NOTE
                       : text_equal(level, record_level_name(DIAG_WARNING)) ? DIAG_WARNING
                                                                            : DIAG_ERROR;
        entry->file = text(r, from, "file");
        entry->line = (int)count(r, from, "line");
        entry->message = required_text(r, from, "message");
        entry->remedy = text(r, from, "remedy");
        entry->cause = text(r, from, "cause");
    }
}

static void read_circumstances(reader *r, const json_object *entry, model_record *record)
{
    const json_object *from;
    for (size_t i = 0; (from = item(r, entry, "files", i, json_type_object)); i++) {
        record_file *file = ARENA_PUSH(r->arena, record->files);
        if (file) *file = (record_file){text(r, from, "role"), required_text(r, from, "path"), text(r, from, "sha256")};
    }
    for (size_t i = 0; (from = item(r, entry, "changed_limits", i, json_type_object)); i++) {
        record_limit *limit = ARENA_PUSH(r->arena, record->changed_limits);
        if (limit)
            *limit =
                (record_limit){required_text(r, from, "name"), number(r, from, "value"), number(r, from, "default")};
    }
    from = member(r, entry, "units", json_type_object);
    record->units = (record_units){text(r, from, "length"), text(r, from, "mass"), text(r, from, "time")};
    from = member(r, entry, "changed", json_type_object);
    record->changed = (record_changes){flag(r, from, "added"), flag(r, from, "model"), flag(r, from, "data"),
                                       flag(r, from, "program"), flag(r, from, "settings")};
    for (size_t i = 0; (from = item(r, entry, "unmeasured", i, json_type_object)); i++)
        read_finding(r, from, &record->unmeasured);
}

static mb_status conclude(const reader *r, const char *path, const char *model, diag *d)
{
    if (r->arena->failed) return diag_no_memory(d);
    if (!r->fault) return MB_OK;
    const diag_place where = {path, 0};
    if (model)
        diag_error(d, where, "\"%s\" is missing or wrong in the record of \"%s\"", r->fault, model);
    else
        diag_error(d, where, "\"%s\" is missing or wrong", r->fault);
    diag_remedy(d, "use a summary.json as plumbline wrote it");
    return MB_BAD_INPUT;
}

static mb_status read_model(const json_object *entry, const char *path, model_record **out, diag *d)
{
    model_record *record = model_record_create("");
    if (!record) return diag_no_memory(d);
    reader r = {&record->findings.arena, NULL};
    record->name = required_text(&r, entry, "name");
    record->source = text(&r, entry, "source");
    record->description = text(&r, entry, "description");
    record->note = text(&r, entry, "note");
    record->yaml = text(&r, entry, "yaml");
    record->migration = member(&r, entry, "answers", json_type_object) != NULL;
    record->gone = flag(&r, entry, "gone");
    record->samples = text(&r, entry, "samples_sha256");
    record->build = text(&r, entry, "build");
    record->version = text(&r, entry, "version");
    record->date = text(&r, entry, "date");
    record->settings = text(&r, entry, "settings");
    record->command = text(&r, entry, "command");
    record->seconds = fmax(number(&r, entry, "seconds"), 0);
    const json_object *check;
    for (size_t i = 0; (check = item(&r, entry, "checks", i, json_type_object)); i++)
        read_finding(&r, check, &record->findings);
    read_diagnostics(&r, entry, &record->diagnostics);
    read_circumstances(&r, entry, record);
    require(&r, text_equal(word(&r, entry, "verdict"), verdict_name(model_record_verdict(record))), "verdict");
    const mb_status status = conclude(&r, path, *record->name ? record->name : NULL, d);
    if (status == MB_OK)
        *out = record;
    else
        model_record_free(record);
    return status;
}

static mb_status parse(const char *bytes, size_t length, const char *path, json_object **root, diag *d)
{
    json_tokener *tokener = length < INT_MAX ? json_tokener_new() : NULL;
    if (!tokener) return diag_no_memory(d);
    json_tokener_set_flags(tokener, JSON_TOKENER_STRICT);
    *root = json_tokener_parse_ex(tokener, bytes, (int)length);
    const enum json_tokener_error error = json_tokener_get_error(tokener);
    const size_t end = json_tokener_get_parse_end(tokener);
    json_tokener_free(tokener);
    if (json_object_is_type(*root, json_type_object)) return MB_OK;
    int line = 1;
    for (size_t i = 0; i < end && i < length; i++)
        line += bytes[i] == '\n';
    diag_error(d, (diag_place){path, line}, "this is no summary in JSON: %s",
               error == json_tokener_success    ? "it holds no object"
               : error == json_tokener_continue ? "it ends too early"
                                                : json_tokener_error_desc(error));
    diag_remedy(d, "use a summary.json as plumbline wrote it");
    return MB_BAD_INPUT;
}

mb_status model_record_from_json(const char *text, size_t length, model_record **out, diag *d)
{
    *out = NULL;
    json_object *root = NULL;
    mb_status status = parse(text, length, NULL, &root, d);
    if (status == MB_OK) status = read_model(root, NULL, out, d);
    json_object_put(root);
    return status;
}

static void read_names(reader *r, const json_object *parent, const char *key, record_names *to)
{
    json_object *name;
    for (size_t i = 0; (name = item(r, parent, key, i, json_type_string)); i++)
        record_names_add(r->arena, to, json_object_get_string(name));
}

static mb_status read_models(reader *r, const json_object *root, const char *path, batch_record *batch, diag *d)
{
    const json_object *from;
    model_record *model = NULL;
    mb_status status = MB_OK;
    for (size_t i = 0; status == MB_OK && (from = item(r, root, "models", i, json_type_object)); i++) {
        status = read_model(from, path, &model, d);
        if (status == MB_OK) batch_record_add(batch, model);
    }
    for (size_t i = 0; status == MB_OK && (from = item(r, root, "carried", i, json_type_object)); i++) {
        status = read_model(from, path, &model, d);
        if (status == MB_OK) batch_record_carry(batch, model);
    }
    return status;
}

static mb_status read_batch(const json_object *root, const char *path, batch_record *batch, diag *d)
{
    reader r = {&batch->arena, NULL};
    const size_t format = count(&r, root, "format");
    if (format > SUMMARY_FORMAT) {
        diag_error(d, (diag_place){path, 0}, "it has format %zu, and this plumbline reads format %d", format,
                   SUMMARY_FORMAT);
        diag_remedy(d, "read it with the newer plumbline that wrote it");
        return MB_BAD_INPUT;
    }
    require(&r, format > 0, "format");
    require(&r, member(&r, root, "models", json_type_array) != NULL, "models");
    batch->migration = text_equal(word(&r, root, "job"), "migrate");
    batch->command = text(&r, root, "command");
    batch->version = text(&r, root, "version");
    batch->date = text(&r, root, "date");
    batch->seconds = fmax(number(&r, root, "seconds"), 0);
    batch->partial = flag(&r, root, "partial");
    batch->partial_reason = text(&r, root, "partial_reason");
    batch->models_found = count(&r, root, "models_found");
    const json_object *from = member(&r, root, "shard", json_type_object);
    batch->shard_index = count(&r, from, "index");
    batch->shard_count = count(&r, from, "count");
    require(&r, !from || (batch->shard_index >= 1 && batch->shard_index <= batch->shard_count), "shard");
    batch->fingerprint = text(&r, from, "fingerprint");
    read_names(&r, from, "roster", &batch->roster);
    batch->previous = text(&r, root, "previous");
    read_names(&r, root, "removed", &batch->removed);
    read_diagnostics(&r, root, &batch->diagnostics);
    for (size_t i = 0; (from = item(&r, root, "passed_over", i, json_type_object)); i++)
        batch_record_pass_over(batch, required_text(&r, from, "path"), word(&r, from, "reason"));
    const mb_status status = read_models(&r, root, path, batch, d);
    if (status != MB_OK) return status;
    require(&r, text_equal(word(&r, root, "verdict"), verdict_name(batch_record_verdict(batch))), "verdict");
    return conclude(&r, path, NULL, d);
}

mb_status summary_read(const char *path, batch_record *out, diag *d)
{
    arena a = {0};
    file_content content;
    json_object *root = NULL;
    mb_status status = file_read_text(&a, path, DIAG_NOWHERE, &content, d);
    if (status == MB_OK) status = parse(content.data, content.length, path, &root, d);
    arena_free(&a);
    if (status == MB_OK) status = read_batch(root, path, out, d);
    json_object_put(root);
    if (status != MB_OK) batch_record_free(out);
    return status;
}
