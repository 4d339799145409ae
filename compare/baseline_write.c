/* compare/baseline_write.c: which steps a baseline keeps, with how many digits, and how they stand in the file. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/number.h"
#include "base/path.h"
#include "base/text.h"
#include "compare/baseline_file.h"

enum { MOST_SAMPLES = 200, FEWEST_SAMPLES = 32, MOST_NUMBERS = 8000 };
/* Of a column's range. Rounding then takes under a thousandth of the default limit, wherever the origin lies.
 * Multipliers have a limit that is a thousand times wider. */
enum { DIGITS_OF_RANGE = 10, DIGITS_OF_MULTIPLIERS = 7, ALL_DIGITS = 17 };

const baseline_part baseline_parts[BASELINE_PARTS] = {{FRAME_POSITION, "positions", "position"},
                                                      {FRAME_VELOCITY, "velocities", "velocity"},
                                                      {FRAME_MULTIPLIER, "multipliers", "constraint force"},
                                                      {FRAME_MEASURE, "measures", "measure"}};

typedef struct {
    arena arena;
    track *steps;
    const frame_layout *layout;
    frame row, low, high;
    text_buffer text;
} extract;

static mb_status find_ranges(extract *e, diag *d)
{
    if (!frame_allocate(&e->arena, e->layout, &e->row) || !frame_allocate(&e->arena, e->layout, &e->low) ||
        !frame_allocate(&e->arena, e->layout, &e->high))
        return diag_no_memory(d);
    mb_status status = track_read(e->steps, 0, &e->low, d);
    frame_copy(e->layout, &e->low, &e->high);
    for (size_t i = 1; status == MB_OK && i < track_count(e->steps); i++) {
        status = track_read(e->steps, i, &e->row, d);
        for (size_t part = 0; part < FRAME_PARTS; part++)
            for (size_t k = 0; k < e->layout->width[part]; k++) {
                const double value = e->row.part[part][k];
                if (value < e->low.part[part][k]) e->low.part[part][k] = value;
                if (value > e->high.part[part][k]) e->high.part[part][k] = value;
            }
    }
    e->high.t = track_end_time(e->steps);
    e->low.flags = e->high.flags = 0;
    return status;
}

static mb_status level_orientations(extract *e, diag *d)
{
    const mb_status status = track_read(e->steps, 0, &e->row, d);
    for (size_t b = 0; b < e->layout->body_count; b++) {
        const size_t at = e->layout->bodies[b].q + 3;
        const mb_quat start = mb_quat_load(e->row.part[FRAME_POSITION] + at);
        mb_quat_store(e->low.part[FRAME_POSITION] + at, start);
        mb_quat_store(e->high.part[FRAME_POSITION] + at, start);
    }
    return status;
}

mb_status baseline_extremes(track *steps, track **out, diag *d)
{
    *out = NULL;
    extract e = {.steps = steps, .layout = track_layout(steps)};
    mb_status status = find_ranges(&e, d);
    if (status == MB_OK) status = level_orientations(&e, d);
    if (status == MB_OK) status = track_create(e.layout, out, d);
    if (status == MB_OK) status = track_append(*out, &e.low, d);
    if (status == MB_OK) status = track_append(*out, &e.high, d);
    arena_free(&e.arena);
    return status;
}

static void add_number(text_buffer *out, double value, double range, int digits_of_range)
{
    const double digits = digits_of_range + ceil(log10(fabs(value) / range));
    if (value == 0 || digits < 1)
        text_add(out, "0");
    else
        text_add(out, digits < ALL_DIGITS ? number_rounded(value, (int)digits).text : number_exact(value).text);
}

static void add_row(extract *e, const frame *row, const char *before)
{
    text_format(&e->text, "%s\n    [%s", before, number_exact(row->t).text);
    for (size_t i = 0; i < BASELINE_PARTS; i++) {
        const frame_part part = baseline_parts[i].part;
        for (size_t k = 0; k < e->layout->width[part]; k++) {
            text_add_char(&e->text, ',');
            add_number(&e->text, row->part[part][k], e->high.part[part][k] - e->low.part[part][k],
                       part == FRAME_MULTIPLIER ? DIGITS_OF_MULTIPLIERS : DIGITS_OF_RANGE);
        }
    }
    text_add_char(&e->text, ']');
}

static size_t sample_count(const frame_layout *layout)
{
    size_t width = 1;
    for (size_t i = 0; i < BASELINE_PARTS; i++)
        width += layout->width[baseline_parts[i].part];
    const size_t affordable = MOST_NUMBERS / width;
    return affordable > MOST_SAMPLES ? MOST_SAMPLES : affordable < FEWEST_SAMPLES ? FEWEST_SAMPLES : affordable;
}

/* The samples are even in the mean of time and step number, so they crowd where step control found much happening. The
 * sides of an event are left out: in another run it may come a hair earlier or later. */
static mb_status add_samples(extract *e, diag *d)
{
    const size_t last = track_count(e->steps) - 1;
    const double start = track_start_time(e->steps), span = track_end_time(e->steps) - start;
    const double intervals = (double)sample_count(e->layout) - 1;
    double next = 0;
    for (size_t i = 0; i <= last; i++) {
        frame bare = {0};
        mb_status status = track_read(e->steps, i, &bare, d);
        const double place = intervals * ((bare.t - start) / span + (double)i / (double)last) / 2;
        const bool at_an_end = next == 0 || i == last;
        const bool wanted = i == last || (!(bare.flags & FRAME_BEFORE_EVENT) &&
                                          (at_an_end || (place >= next && !(bare.flags & FRAME_AFTER_EVENT))));
        if (status == MB_OK && wanted) status = track_read(e->steps, i, &e->row, d);
        if (status != MB_OK) return status;
        if (!wanted) continue;
        add_row(e, &e->row, next == 0 ? "" : ",");
        next = floor(place) + 1;
    }
    return MB_OK;
}

static void add_string(arena *a, text_buffer *out, const char *before, const char *text)
{
    const char *valid = text_to_utf8(a, text ? text : "");
    json_object *string = valid ? json_object_new_string(valid) : NULL;
    const char *quoted = string ? json_object_to_json_string_ext(string, JSON_C_TO_STRING_NOSLASHESCAPE) : NULL;
    if (quoted)
        text_format(out, "%s%s", before, quoted);
    else
        out->failed = true;
    json_object_put(string);
}

static void add_origin(extract *e, const model_record *record)
{
    arena *a = &e->arena;
    text_format(&e->text, "{\n  \"format\": %d", BASELINE_FORMAT);
    add_string(a, &e->text, ",\n  \"name\": ", record->name);
    add_string(a, &e->text, ",\n  \"version\": ", record->version);
    add_string(a, &e->text, ",\n  \"date\": ", record->date);
    add_string(a, &e->text, ",\n  \"settings\": ", record->settings);
    text_add(&e->text, ",\n  \"files\": [");
    for (size_t i = 0, written = 0; i < record->files.count; i++) {
        const record_file *file = &record->files.items[i];
        if (!text_equal(file->role, "model") && !text_equal(file->role, "data")) continue;
        add_string(a, &e->text, written++ ? ",\n    {\"role\": " : "\n    {\"role\": ", file->role);
        add_string(a, &e->text, ", \"name\": ", path_name(file->path));
        add_string(a, &e->text, ", \"sha256\": ", file->sha256);
        text_add_char(&e->text, '}');
    }
    text_add(&e->text, "\n  ]");
}

static void add_columns(extract *e)
{
    for (size_t i = 0; i < BASELINE_PARTS; i++) {
        const frame_part part = baseline_parts[i].part;
        text_format(&e->text, ",\n  \"%s\": [", baseline_parts[i].key);
        for (size_t k = 0; k < e->layout->width[part]; k++)
            add_string(&e->arena, &e->text, k ? ", " : "", frame_number_name(&e->arena, e->layout, part, k));
        text_add_char(&e->text, ']');
    }
}

mb_status baseline_write(const char *path, const model_record *record, track *steps, diag *d)
{
    extract e = {.steps = steps, .layout = track_layout(steps)};
    add_origin(&e, record);
    add_columns(&e);
    text_add(&e.text, ",\n  \"samples\": [");
    mb_status status = find_ranges(&e, d);
    if (status == MB_OK) status = add_samples(&e, d);
    if (status == MB_OK) status = level_orientations(&e, d);
    if (status == MB_OK) {
        text_add(&e.text, "\n  ],\n  \"extremes\": [");
        add_row(&e, &e.low, "");
        add_row(&e, &e.high, ",");
        text_add(&e.text, "\n  ]\n}\n");
        status = e.text.failed || e.arena.failed ? diag_no_memory(d) : file_write(path, e.text.data, e.text.length, d);
    }
    text_free(&e.text);
    arena_free(&e.arena);
    return status;
}

/* The signature goes in after the opening brace, so that all other lines stay as they are. */
mb_status baseline_sign(const char *from, const char *sha256, const char *deed, baseline_signature signature,
                        const char *to, diag *d)
{
    arena a = {0};
    text_buffer out = {0};
    json_object *root = NULL;
    const char *text = NULL;
    mb_status status = baseline_parse(&a, from, sha256, &text, &root, d);
    if (status == MB_OK) {
        text_format(&out, "{\n  \"%s\": {", deed);
        add_string(&a, &out, "\"by\": ", signature.by);
        add_string(&a, &out, ", \"date\": ", signature.date);
        add_string(&a, &out, ", \"reason\": ", signature.reason);
        text_add(&out, "},");
        text_add(&out, text + strcspn(text, "{") + 1);
        status = out.failed || a.failed ? diag_no_memory(d) : file_write(to, out.data, out.length, d);
    }
    json_object_put(root);
    text_free(&out);
    arena_free(&a);
    return status;
}
