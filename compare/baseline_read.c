/* compare/baseline_read.c: a baseline as tracks in the layout of today's run. Columns are found by name, so the order
 * of a model's bodies and joints may change. */
#include <limits.h>
#include <math.h>
#include <string.h>

#include "base/file.h"
#include "base/hash.h"
#include "base/lookup.h"
#include "base/text.h"
#include "compare/baseline_file.h"

typedef struct {
    const char *path;
    baseline *out;
    frame_layout layout;          /* the run's, without the parts that do not fit */
    size_t *columns[FRAME_PARTS]; /* for each number of a part, its place in a row of the file */
    size_t row_length;
} reader;

static mb_status damaged(const char *path, const char *what, diag *d)
{
    diag_error(d, (diag_place){path, 0}, "this baseline is damaged: %s", what);
    diag_remedy(d, "restore it from version control, or accept a run again");
    diag_cause(d, "have a baseline that cannot be read");
    return MB_BAD_INPUT;
}

/* NULL if it is absent or of another type. */
static json_object *member(const json_object *parent, const char *key, json_type type)
{
    json_object *value = NULL;
    return json_object_object_get_ex(parent, key, &value) && json_object_is_type(value, type) ? value : NULL;
}

static const char *text_of(arena *a, const json_object *parent, const char *key)
{
    return arena_text(a, json_object_get_string(member(parent, key, json_type_string)));
}

mb_status baseline_parse(arena *a, const char *path, const char *sha256, const char **text, json_object **root, diag *d)
{
    file_content content;
    const mb_status status = sha256 ? file_read_bytes(a, path, DIAG_NOWHERE, &content, d)
                                    : file_read_text(a, path, DIAG_NOWHERE, &content, d);
    if (status != MB_OK) return status;
    if (sha256 && !text_equal(hash_bytes(content.data, content.length).text, sha256)) {
        diag_error(d, (diag_place){path, 0}, "this is not the file that the run's summary speaks of");
        diag_remedy(d, "run verify again, and accept that run");
        return MB_BAD_INPUT;
    }
    *text = content.data;
    json_tokener *tokener = content.length < INT_MAX ? json_tokener_new() : NULL;
    if (!tokener) return diag_no_memory(d);
    json_tokener_set_flags(tokener, JSON_TOKENER_STRICT);
    *root = json_tokener_parse_ex(tokener, content.data, (int)content.length);
    json_tokener_free(tokener);
    if (!*root)
        return damaged(path, strstr(content.data, "\n<<<<<<<") ? "it holds a merge conflict" : "it is no whole JSON",
                       d);
    const int format = json_object_get_int(member(*root, "format", json_type_int));
    if (format == BASELINE_FORMAT) return MB_OK;
    if (format < BASELINE_FORMAT) return damaged(path, "it names no format", d);
    diag_error(d, (diag_place){path, 0}, "it has format %d, and this plumbline reads format %d", format,
               BASELINE_FORMAT);
    diag_remedy(d, "use the newer plumbline that wrote it");
    return MB_BAD_INPUT;
}

static mb_status read_origin(const reader *r, const json_object *root, diag *d)
{
    baseline *out = r->out;
    arena *a = &out->arena;
    const json_object *signature = member(root, "accepted", json_type_object);
    const json_object *files = member(root, "files", json_type_array);
    out->accepted = (baseline_signature){text_of(a, signature, "by"), text_of(a, signature, "date"),
                                         text_of(a, signature, "reason")};
    out->name = text_of(a, root, "name");
    out->version = text_of(a, root, "version");
    out->settings = text_of(a, root, "settings");
    out->run_date = text_of(a, root, "date");
    if (!out->name || !out->version || !out->settings || !out->run_date || !files)
        return damaged(r->path, "it does not say which run it comes from", d);
    for (size_t i = 0; i < json_object_array_length(files); i++) {
        const json_object *from = json_object_array_get_idx(files, i);
        record_file *file = ARENA_PUSH(a, out->files);
        if (file) *file = (record_file){text_of(a, from, "role"), text_of(a, from, "name"), text_of(a, from, "sha256")};
    }
    return MB_OK;
}

static void note_mismatch(reader *r, const baseline_part *of, const char *name, bool is_new)
{
    r->layout.width[of->part] = 0;
    if (r->out->mismatch) return;
    r->out->mismatch = arena_format(&r->out->arena,
                                    is_new ? "The model has the %s \"%s\", which its baseline lacks."
                                           : "The baseline has the %s \"%s\", which the model lacks.",
                                    of->singular, name);
}

/* A name that occurs twice stands for its occurrences in their order. */
static const char *numbered(arena *a, lookup *seen, const char *name)
{
    enum { MOST_REPEATS = 16 }; /* more leave a column without a name, so the file counts as damaged */
    for (int i = 0; i < MOST_REPEATS && name && lookup_find_name(seen, name) != LOOKUP_NONE; i++)
        name = arena_format(a, "%s'", name);
    if (name) lookup_add_name(seen, a, name, seen->count);
    return name ? name : "";
}

static mb_status place_columns(reader *r, const json_object *root, const frame_layout *of_run, const baseline_part *of,
                               diag *d)
{
    arena *a = &r->out->arena;
    const json_object *names = member(root, of->key, json_type_array);
    if (!names) return damaged(r->path, "the names of its columns are missing", d);
    const size_t count = json_object_array_length(names), width = of_run->width[of->part];
    size_t *columns = r->columns[of->part] = ARENA_NEW(a, size_t, width);
    if (!columns) return diag_no_memory(d);
    r->layout.width[of->part] = width;
    lookup stored = {0}, present = {0};
    const char **stored_names = ARENA_NEW(a, const char *, count);
    if (!stored_names) return diag_no_memory(d);
    for (size_t k = 0; k < count; k++)
        stored_names[k] = numbered(a, &stored, json_object_get_string(json_object_array_get_idx(names, k)));
    if (stored.count != count) return damaged(r->path, "a column has no name", d);
    for (size_t k = 0; k < width; k++) {
        const char *name = numbered(a, &present, text_to_utf8(a, frame_number_name(a, of_run, of->part, k)));
        const size_t place = lookup_find_name(&stored, name);
        if (place == LOOKUP_NONE) note_mismatch(r, of, name, true);
        columns[k] = r->row_length + place;
    }
    for (size_t k = 0; k < count; k++)
        if (lookup_find_name(&present, stored_names[k]) == LOOKUP_NONE) note_mismatch(r, of, stored_names[k], false);
    r->row_length += count;
    return MB_OK;
}

static double number_at(const json_object *row, size_t index)
{
    const json_object *value = json_object_array_get_idx(row, index);
    const bool is_number = json_object_is_type(value, json_type_double) || json_object_is_type(value, json_type_int);
    return is_number ? json_object_get_double(value) : NAN;
}

static bool read_row(const reader *r, const json_object *from, frame *into)
{
    if (!json_object_is_type(from, json_type_array) || json_object_array_length(from) != r->row_length) return false;
    const double before = into->t;
    into->t = number_at(from, 0);
    for (size_t part = 0; part < FRAME_PARTS; part++)
        for (size_t k = 0; k < r->layout.width[part]; k++)
            into->part[part][k] = number_at(from, r->columns[part][k]);
    frame_part part;
    size_t index;
    return isfinite(into->t) && into->t > before && !frame_find_not_finite(&r->layout, into, &part, &index);
}

static mb_status read_track(const reader *r, const json_object *root, const char *key, track **out, diag *d)
{
    arena *a = &r->out->arena;
    const json_object *rows = member(root, key, json_type_array);
    if (!rows || json_object_array_length(rows) < 2) return damaged(r->path, "rows are missing", d);
    frame row;
    mb_status status = frame_allocate(a, &r->layout, &row) ? track_create(&r->layout, out, d) : diag_no_memory(d);
    row.t = -INFINITY;
    row.flags = FRAME_OUTPUT;
    for (size_t i = 0; status == MB_OK && i < json_object_array_length(rows); i++)
        status = read_row(r, json_object_array_get_idx(rows, i), &row)
                     ? track_append(*out, &row, d)
                     : damaged(r->path, "a row is too short, too long, out of order, or holds what is no number", d);
    return status;
}

mb_status baseline_read(const char *path, const frame_layout *of_run, baseline *out, diag *d)
{
    reader r = {path, out, *of_run, .row_length = 1};
    memset(r.layout.width, 0, sizeof r.layout.width);
    json_object *root = NULL;
    const char *text = NULL;
    mb_status status = baseline_parse(&out->arena, path, NULL, &text, &root, d);
    if (status == MB_OK) status = read_origin(&r, root, d);
    for (size_t i = 0; status == MB_OK && i < BASELINE_PARTS; i++)
        status = place_columns(&r, root, of_run, &baseline_parts[i], d);
    if (status == MB_OK && r.layout.width[FRAME_POSITION] && r.layout.width[FRAME_VELOCITY]) {
        status = read_track(&r, root, "samples", &out->samples, d);
        if (status == MB_OK) status = read_track(&r, root, "extremes", &out->extremes, d);
    }
    json_object_put(root);
    return status == MB_OK && out->arena.failed ? diag_no_memory(d) : status;
}

void baseline_free(baseline *accepted)
{
    track_free(accepted->samples);
    track_free(accepted->extremes);
    arena_free(&accepted->arena);
    *accepted = (baseline){0};
}
