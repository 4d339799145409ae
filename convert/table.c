/* convert/table.c: the two readers of a spline's data file. */
#include "convert/table.h"

#include <string.h>

#include "base/number.h"
#include "model/table.h"

typedef struct {
    const char *start, *end;
} span;

void fds_table_add(fds_importer *in, fds_table *table, double x, double y)
{
    double *new_y = ARENA_PUSH(in->arena, table->y), *new_x = new_y ? ARENA_PUSH(in->arena, table->x) : NULL;
    if (!new_x) return;
    *new_x = x;
    *new_y = y;
}

static bool is_any_of(char c, const char *characters)
{
    return c != '\0' && strchr(characters, c) != NULL;
}

static bool has(span text, char c)
{
    return memchr(text.start, c, (size_t)(text.end - text.start)) != NULL;
}

static span trimmed(span text, const char *characters)
{
    while (text.start < text.end && is_any_of(*text.start, characters))
        text.start++;
    while (text.start < text.end && is_any_of(text.end[-1], characters))
        text.end--;
    return text;
}

/* Takes from `rest` what stands before the next separator, and that separator. */
static span take(span *rest, const char *separators)
{
    span part = {rest->start, rest->start};
    while (part.end < rest->end && !is_any_of(*part.end, separators))
        part.end++;
    rest->start = part.end < rest->end ? part.end + 1 : part.end;
    return part;
}

static fds_table rejected(const char *flaw)
{
    return (fds_table){.flaw = flaw, .rejected = true};
}

/* Returns the number of fields, and tells whether each was wholly a number. */
static int freedyn_row(span row, const int columns[2], double point[2], bool *clean)
{
    int count = 0;
    double value = 0;
    for (; row.start < row.end; row = trimmed(row, " ")) {
        const span field = trimmed(take(&row, " "), "\t");
        const size_t length = (size_t)(field.end - field.start);
        if (length > 0) { /* a tab between blanks repeats the value before it */
            const size_t read = number_scan(field.start, &value);
            if (read == 0) value = 0;
            *clean = *clean && read == length && isfinite(value);
        }
        *clean = *clean && length > 0;
        for (size_t i = 0; i < 2; i++)
            if (count == columns[i]) point[i] = value;
        count++;
    }
    return count;
}

fds_table fds_table_as_freedyn(fds_importer *in, const fds_data_file *file, fds_table_layout layout)
{
    fds_table table = {0};
    span rest = {file->content.data, file->content.data + file->content.length};
    if (has(rest, '\r') && !has(rest, '\n') && layout.header_lines > 0)
        return rejected("its lines end with a carriage return alone, so all of it is taken for the header");
    int width = 0;
    for (int line = 1; rest.start < rest.end; line++) {
        const span row = trimmed(take(&rest, "\n"), " \t\r");
        if (line <= layout.header_lines || (row.start == row.end && width > 0)) continue;
        double point[2] = {0};
        bool clean = true;
        const int count = freedyn_row(row, layout.columns, point, &clean);
        if (count == 0) return rejected(fds_text(in, "its line %d, the first after the header, is empty", line));
        if (count == 1)
            return rejected(
                fds_text(in, "its line %d has one column, as only blanks separate columns for FreeDyn", line));
        if (width > 0 && count != width)
            return rejected(fds_text(in, "its line %d has %d columns, the lines before it %d", line, count, width));
        if (count <= layout.columns[0] || count <= layout.columns[1])
            return rejected(fds_text(in, "it has only the columns 0 to %d", count - 1));
        width = count;
        if (!clean && !table.flaw)
            table.flaw = fds_text(
                in,
                "it takes each field for its leading number or 0, first in line %d, which becomes the point (%s, %s)",
                line, number_exact(point[0]).text, number_exact(point[1]).text);
        fds_table_add(in, &table, point[0], point[1]);
    }
    return table;
}

/* A number, perhaps with a decimal comma, and perhaps a unit after it. A sign after it is no unit. */
static bool meant_field(span field, double *value)
{
    field = trimmed(field, " \t\",");
    while (field.end > field.start && !is_any_of(field.end[-1], "0123456789.+-"))
        field.end--;
    return fds_scan_meant_number(field.start, (size_t)(field.end - field.start), value);
}

/* As take, but a separator between double quotes belongs to the field. */
static span take_field(span *rest, const char *separators)
{
    const char *start = rest->start;
    *rest = trimmed(*rest, " ");
    const char *closing = rest->start < rest->end && *rest->start == '"'
                              ? memchr(rest->start + 1, '"', (size_t)(rest->end - rest->start - 1))
                              : NULL;
    if (closing) rest->start = closing;
    return (span){start, take(rest, separators).end};
}

/* How many of the two columns hold a number. */
static int scan_columns(span row, const char *separators, const int columns[2], double point[2])
{
    int found = 0;
    for (int column = 0; row.start < row.end; column++) {
        const span field = take_field(&row, separators);
        for (size_t i = 0; i < 2; i++)
            found += column == columns[i] && meant_field(field, &point[i]);
        if (*separators == ' ') row = trimmed(row, separators);
    }
    return found;
}

static int meant_row(span row, const int columns[2], double point[2])
{
    if (has(row, ';')) return scan_columns(row, ";", columns, point);
    const int by_blanks = scan_columns(row, " \t", columns, point);
    const int by_commas = by_blanks == 2 ? 0 : scan_columns(row, ",", columns, point);
    return by_blanks > by_commas ? by_blanks : by_commas;
}

/* Empty if the row has nothing but separators. */
static span without_comment(span row)
{
    const bool is_error_value = row.start < row.end && table_is_error_value(row.start);
    row = trimmed(take(&row, is_error_value ? "%" : "%#"), " \t");
    const span content = trimmed(row, " \t,;");
    return content.start == content.end ? content : row;
}

fds_table fds_table_as_meant(fds_importer *in, const fds_data_file *file, fds_table_layout layout)
{
    file_content content;
    if (file_read_text(in->arena, file->path, DIAG_NOWHERE, &content, NULL) != MB_OK) return rejected("it is no text");
    fds_table table = {0};
    span rest = {content.data, content.data + content.length};
    int faulty_row = 0; /* the line before this one, if it is no heading but a row with a slip in it */
    for (int line = 1; rest.start < rest.end; line++) {
        const span row = without_comment(take(&rest, "\n"));
        if (row.start == row.end) faulty_row = 0;
        if (line <= layout.header_lines || row.start == row.end) continue;
        double point[2] = {0};
        const int found = meant_row(row, layout.columns, point);
        if (found == 2 ? faulty_row > 0 : table.x.count > 0)
            return rejected(fds_text(in, "its line %d lacks a plain number in column %d or %d",
                                     found == 2 ? faulty_row : line, layout.columns[0], layout.columns[1]));
        const char *first = trimmed(row, "\"").start;
        const bool like_row = found == 1 || table_has_odd_minus(first) || table_is_error_value(first);
        faulty_row = found < 2 && like_row ? line : 0;
        if (found == 2) fds_table_add(in, &table, point[0], point[1]);
    }
    return table.x.count > 0 ? table
                             : rejected(fds_text(in, "it has no numbers in the columns %d and %d, counted from 0",
                                                 layout.columns[0], layout.columns[1]));
}

const char *fds_table_rows(const fds_data_file *file, fds_table_layout layout)
{
    span rest = {file->content.data, file->content.data + file->content.length};
    for (int line = 0; line < layout.header_lines && rest.start < rest.end; line++)
        take(&rest, "\n");
    const char *start = rest.start;
    size_t numeric = 0, other = 0;
    while (rest.start < rest.end) {
        const span line = trimmed(take(&rest, "\r\n"), " \t");
        if (line.start == line.end) continue;
        if (meant_row(without_comment(line), layout.columns, (double[2]){0}) == 2)
            numeric++;
        else
            other++;
    }
    return layout.columns[0] != layout.columns[1] && numeric > other ? start : NULL;
}
