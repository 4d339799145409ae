#include "model/table.h"

#include <string.h>

#include "base/file.h"
#include "base/number.h"
#include "base/text.h"

#define BLANKS " \t"

typedef struct {
    arena *arena;
    number_table *table;
    diag_place where;
    char separator;
    char *heading; /* the last line of text so far */
    diag *d;
} table_reader;

/* A comma is a separator unless blanks separate as well, as in "0,5 1,5". A blank stands for any run of blanks. */
static char separator_of(const char *row)
{
    if (strchr(row, ';')) return ';';
    if (!strchr(row, ',')) return ' ';
    for (const char *c = row; *c; c++) {
        const size_t blanks = strspn(c, BLANKS);
        if (blanks > 0 && c[-1] != ',' && c[blanks] != ',') return ' ';
        if (blanks > 0) c += blanks - 1;
    }
    return ',';
}

/* Cuts the next field off the line; NULL when only empty ones remain. */
static char *next_field(char **line, char separator)
{
    char *field = *line + strspn(*line, BLANKS);
    if (field[strspn(field, (const char[]){' ', '\t', separator, '\0'})] == '\0') return NULL;
    char *closing = *field == '"' ? strchr(field + 1, '"') : NULL, *end = closing ? closing : field;
    end += strcspn(end, separator == ' ' ? BLANKS : (const char[]){separator, '\0'});
    *line = *end ? end + 1 : end;
    *end = '\0';
    field = text_trim(field);
    if (!closing || closing[1]) return field;
    *closing = '\0';
    return text_trim(field + 1);
}

static size_t number_length(const char *text)
{
    return number_scan(text, &(double){0});
}

static bool starts_with_letter(const char *field)
{
    return (*field >= 'A' && *field <= 'Z') || (*field >= 'a' && *field <= 'z');
}

bool table_has_odd_minus(const char *text)
{
    static const char *const signs[] = {"\u2212", "\u2010", "\u2011", "\u2012", "\u2013", "\u2014", "- ", "("};
    for (size_t i = 0; i < COUNT_OF(signs); i++) {
        if (!text_starts_with(text, signs[i])) continue;
        const char *digits = text + strlen(signs[i]);
        const size_t length = number_length(digits);
        if (length == 0) return false;
        /* "(1) first test" and "- 2 springs" are titles. */
        const char *next = digits + length + strspn(digits + length, ")\",;" BLANKS);
        return !starts_with_letter(next);
    }
    return false;
}

static mb_status refuse_field(const table_reader *r, const char *field)
{
    const size_t length = number_length(field);
    const bool decimal_comma = field[length] == ',' && number_length(field + length + 1) > 0;
    diag_error(r->d, r->where, decimal_comma ? "\"%.60s\" has a decimal comma" : "\"%.60s\" is not a number", field);
    diag_remedy(r->d, decimal_comma                ? "save the table with decimal points, and no thousands separators"
                      : table_has_odd_minus(field) ? "write its sign as a plain -"
                      : r->table->lines.count      ? "correct or remove the row"
                                                   : "correct it, or skip the line with header_lines");
    diag_cause(r->d, "have a table file that cannot be read");
    return MB_BAD_INPUT;
}

static mb_status read_row(table_reader *r, char *line)
{
    number_table *t = r->table;
    size_t count = 0;
    for (const char *field; (field = next_field(&line, r->separator)); count++) {
        if (count >= 2 && count >= t->columns && starts_with_letter(field)) break;
        double *value = ARENA_PUSH(r->arena, t->values);
        if (!value) return diag_no_memory(r->d);
        if (!number_parse(field, value)) return refuse_field(r, field);
    }
    if (t->lines.count == 0) t->columns = count;
    if (count != t->columns) {
        diag_error(r->d, r->where, "this row has %zu fields, but the first has %zu", count, t->columns);
        diag_remedy(r->d, "fill the gaps, and write points for decimal commas");
        diag_cause(r->d, "have a table file that cannot be read");
        return MB_BAD_INPUT;
    }
    int *number = ARENA_PUSH(r->arena, t->lines);
    if (!number) return diag_no_memory(r->d);
    *number = r->where.line;
    return MB_OK;
}

bool table_names_time(const char *name)
{
    static const char *const spellings[] = {"t", "time", "t [s]", "t (s)", "time [s]", "time (s)", "# t", "#t"};
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        if (text_equal_any_case(name, spellings[i])) return true;
    return false;
}

bool table_is_error_value(const char *text)
{
    static const char *const errors[] = {"#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"};
    for (size_t i = 0; i < COUNT_OF(errors); i++)
        if (text_starts_with(text, errors[i])) return true;
    return false;
}

static mb_status read_line(table_reader *r, char *line)
{
    if ((*line == '#' && !table_is_error_value(line)) || line[strspn(line, BLANKS ",;\"")] == '\0') return MB_OK;
    if (r->table->lines.count > 0) return read_row(r, line);
    const char *first = line + strspn(line, "\"" BLANKS ",;");
    if (number_length(first) == 0 && !table_has_odd_minus(first) && !table_is_error_value(first)) {
        r->table->names_line = r->where.line;
        r->heading = arena_text(r->arena, line);
        return MB_OK;
    }
    r->separator = separator_of(line);
    return read_row(r, line);
}

/* A first row with a slip in it must not pass for a heading. And "0,5,1,5" below "x,y" is two numbers with decimal
 * commas, not four columns. */
static mb_status read_names(table_reader *r)
{
    number_table *t = r->table;
    char separator = r->separator;
    if (r->heading && separator == ' ' && strchr(r->heading, '\t')) separator = '\t';
    for (const char *name; r->heading && (name = next_field(&r->heading, separator));) {
        const char **slot = ARENA_PUSH(r->arena, t->names);
        if (slot) *slot = name;
    }
    if (r->arena->failed) return diag_no_memory(r->d);
    if (t->names.count >= t->columns && t->names.count > 1 &&
        (number_parse(t->names.items[t->names.count - 1], &(double){0}) ||
         number_parse(t->names.items[t->columns - 1], &(double){0}))) {
        diag_error(r->d, (diag_place){r->where.file, t->names_line},
                   "\"%.60s\" is not a number, but this line ends like a row", t->names.items[0]);
        diag_remedy(r->d, "correct it; if it is a heading, skip it with header_lines or start it with #");
        return MB_BAD_INPUT;
    }
    if (separator != ',' || t->names.count < 2 || t->names.count >= t->columns) return MB_OK;
    diag_error(r->d, (diag_place){r->where.file, t->lines.items[0]},
               "this row has %zu fields below %zu names, as if it had decimal commas", t->columns, t->names.count);
    diag_remedy(r->d, "save the table with decimal points, or name every column");
    return MB_BAD_INPUT;
}

mb_status table_read(arena *a, const char *path, int header_lines, number_table *out, diag *d)
{
    *out = (number_table){0};
    table_reader r = {.arena = a, .table = out, .where = {path, 0}, .d = d};
    file_lines *lines = NULL;
    file_line line = {0};
    mb_status status = file_lines_open(path, &lines, d);
    while (status == MB_OK && (status = file_lines_next(lines, &line, d)) == MB_OK && line.text) {
        r.where.line = line.number;
        if (line.number > header_lines) status = read_line(&r, text_trim(line.text));
    }
    file_lines_close(lines);
    if (status != MB_OK) return status;
    if (out->lines.count > 0) return read_names(&r);
    diag_error(d, (diag_place){path, 0}, "holds no rows of numbers");
    diag_remedy(d, "check the file, and header_lines");
    return MB_BAD_INPUT;
}

double *table_column(arena *a, const number_table *table, size_t column)
{
    double *values = ARENA_NEW(a, double, table->lines.count);
    for (size_t row = 0; values && row < table->lines.count; row++)
        values[row] = table->values.items[row * table->columns + column];
    return values;
}
