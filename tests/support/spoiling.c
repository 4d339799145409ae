#include "tests/support/spoiling.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"

typedef struct {
    column_edit edit;
    const char *dropped_columns;
    double after, before; /* the rows between are dropped */
} csv_change;

static const char *next_cell(arena *a, const char **text)
{
    const size_t length = strcspn(*text, ",\n");
    const char *cell = arena_slice(a, *text, length);
    *text += length + ((*text)[length] == ',');
    return cell;
}

static void rewrite_row(const char *header, const char *row, const csv_change *change, text_buffer *out)
{
    arena cells = {0};
    const column_edit *edit = &change->edit;
    const double t = strtod(row, NULL);
    const bool chosen = row != header && edit->columns && t >= edit->from && (edit->until == 0 || t <= edit->until);
    for (const char *separator = ""; *header != '\n'; separator = ",") {
        const char *name = next_cell(&cells, &header), *cell = next_cell(&cells, &row);
        if (change->dropped_columns && strstr(name, change->dropped_columns)) continue;
        if (chosen && text_starts_with(name, edit->columns))
            text_format(out, "%s%.17g", separator, edit->factor * strtod(cell, NULL) + edit->shift);
        else
            text_format(out, "%s%s", separator, cell);
    }
    text_format(out, "\n");
    arena_free(&cells);
}

static void replace_file(scratch_folder *s, const char *name, text_buffer *text)
{
    assert_false(text_equal(text_view(text), scratch_read(s, name)));
    scratch_write(s, name, text_view(text));
    text_free(text);
}

static void rewrite(scratch_folder *s, const char *name, csv_change change)
{
    const char *header = scratch_read(s, name);
    text_buffer out = {0};
    for (const char *row = header; *row; row += strcspn(row, "\n") + 1) {
        const double t = strtod(row, NULL);
        if (!(t > change.after && t < change.before)) rewrite_row(header, row, &change, &out);
    }
    replace_file(s, name, &out);
}

void spoil_columns(scratch_folder *s, const char *name, column_edit edit)
{
    if (edit.columns) rewrite(s, name, (csv_change){.edit = edit});
}

void spoil_drop_columns(scratch_folder *s, const char *name, const char *part_of_names)
{
    rewrite(s, name, (csv_change){.dropped_columns = part_of_names});
}

void spoil_drop_rows(scratch_folder *s, const char *name, double after, double before)
{
    rewrite(s, name, (csv_change){.after = after, .before = before});
}

void spoil_legacy_file(scratch_folder *s, const char *name, double factor)
{
    text_buffer out = {0};
    bool starts_line = true;
    for (const char *text = scratch_read(s, name); *text;) {
        char *end = NULL;
        const double value = strchr("-0123456789", *text) ? strtod(text, &end) : 0;
        const int length = end > text ? (int)(end - text) : 1;
        const bool is_time = starts_line && strchr("\r\n", text[length]);
        if (length > 10 && !is_time)
            text_format(&out, "%.12E", factor * value);
        else
            text_format(&out, "%.*s", length, text);
        starts_line = *text == '\n' || (starts_line && strchr(" \t", *text));
        text += length;
    }
    replace_file(s, name, &out);
}
