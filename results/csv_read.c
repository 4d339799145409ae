/* results/csv_read.c: a result CSV as we write it, and as spreadsheets save it: with semicolons or tabs, quotes, titles
 * above the header, and empty rows and columns. Whatever could be read in two ways is refused. */
#include <string.h>
#include <strings.h>

#include "base/file.h"
#include "base/text.h"
#include "model/table.h"
#include "results/csv_columns.h"
#include "results/legacy_format.h"

#define LINES_ABOVE_HEADER 50
#define EXACT_DIGITS 17
#define TIME_COLUMN ((size_t)-2)
#define UNNAMED_COLUMN ((size_t)-3)

typedef ARENA_LIST(char *) cell_list;

typedef struct {
    intake *in;
    arena *arena;
    file_lines *lines;
    diag_place where;
    char separator;
    cell_list cells; /* of the line in hand, without empty ones at its end */
    size_t *targets; /* by column: its channel, or one of the two above */
    size_t column_count;
    size_t last_length; /* of the last cell of the row before */
    csv_columns columns;
} csv_reader;

/* Ends the cell that starts at `text`, in place and without its quotes. Returns where the next starts, or NULL. */
static char *cut_cell(char *text, char separator)
{
    char *to = text;
    bool quoted = false;
    for (char *from = text;; from++) {
        if (*from == '\0' || (*from == separator && !quoted)) {
            char *next = *from ? from + 1 : NULL;
            *to = '\0';
            return next;
        }
        if (*from == '"' && !(quoted && from[1] == '"')) {
            quoted = !quoted;
            continue;
        }
        from += *from == '"';
        *to++ = *from;
    }
}

static void split(csv_reader *r, char *text)
{
    r->cells.count = 0;
    while (text) {
        char *next = cut_cell(text, r->separator), **cell = ARENA_PUSH(r->arena, r->cells);
        if (!cell) return;
        *cell = text_trim(text);
        text = next;
    }
    while (r->cells.count > 0 && *r->cells.items[r->cells.count - 1] == '\0')
        r->cells.count--;
}

/* The column of the time if the line is a header, which is then left split; else LOOKUP_NONE. */
static size_t try_header(csv_reader *r, const char *text)
{
    for (const char *separator = ",;\t|"; *separator; separator++) {
        if (!strchr(text, *separator)) continue;
        r->separator = *separator;
        split(r, arena_text(r->arena, text));
        for (size_t i = 0; r->cells.count > 1 && i < r->cells.count; i++)
            if (table_names_time(r->cells.items[i])) return i;
    }
    return LOOKUP_NONE;
}

static mb_status refuse(const char *remedy, diag *d)
{
    diag_remedy(d, "%s", remedy);
    diag_cause(d, "have a result file that cannot be read");
    return MB_BAD_INPUT;
}

/* The channels that have a meaning here are known in any letter case. An element's name stays as it is. */
static void restore_case(char *name)
{
    static const char *const stems[] = {"R",      "Rdot",  "Rddot",      "theta0",   "theta1",        "theta2",
                                        "theta3", "omega", "omega_body", "omegadot", "omegadot_body", "lambda",
                                        "value"};
    char *dot = strrchr(name, '.');
    if (!dot) return;
    char *channel = dot + 1;
    size_t length = strlen(channel);
    const char *axis = length > 2 && channel[length - 2] == '_' ? strchr("xXyYzZ", channel[length - 1]) : NULL;
    if (axis) length -= 2;
    for (size_t i = 0; i < COUNT_OF(stems); i++) {
        if (strlen(stems[i]) != length || strncasecmp(channel, stems[i], length) != 0) continue;
        memcpy(channel, stems[i], length);
        if (axis && *axis < 'a') channel[length + 1] = axis[-1];
    }
}

static mb_status take_header(csv_reader *r, size_t time, diag *d)
{
    r->column_count = r->cells.count;
    r->targets = ARENA_NEW(r->arena, size_t, r->column_count);
    const char **names = ARENA_NEW(r->arena, const char *, r->column_count);
    if (!r->targets || !names) return diag_no_memory(d);
    lookup seen = {0};
    size_t count = 0;
    for (size_t i = 0; i < r->column_count; i++) {
        char *name = r->cells.items[i];
        restore_case(name);
        r->targets[i] = i == time ? TIME_COLUMN : *name ? count : UNNAMED_COLUMN;
        if (*name && lookup_add_name(&seen, r->arena, name, i) < i) {
            diag_error(d, r->where, "there are two columns \"%s\"", name);
            return refuse("remove one of them", d);
        }
        if (r->targets[i] == count) names[count++] = name;
    }
    if (!csv_columns_find(r->in, names, count, &r->columns)) return diag_no_memory(d);
    return intake_start(r->in, &r->columns.layout, d);
}

static mb_status read_header(csv_reader *r, diag *d)
{
    for (;;) {
        file_line line;
        const mb_status status = file_lines_next(r->lines, &line, d);
        if (status != MB_OK) return status;
        if (!line.text || line.number > LINES_ABOVE_HEADER) break;
        r->where.line = line.number;
        const size_t time = try_header(r, line.text);
        if (time != LOOKUP_NONE) return take_header(r, time, d);
    }
    diag_error(d, (diag_place){r->where.file, 1}, "there is no header that names a column \"t\" and others beside it");
    return refuse("a result starts with a line such as t,arm.R_x,arm.R_y", d);
}

static int significant_digits(const char *text)
{
    int digits = 0;
    for (; *text && *text != 'e' && *text != 'E'; text++)
        digits += *text >= (digits ? '0' : '1') && *text <= '9';
    return digits < EXACT_DIGITS ? digits : EXACT_DIGITS;
}

static bool has_decimal_comma(const csv_reader *r)
{
    for (size_t i = 0; i < r->cells.count; i++)
        if (strchr(r->cells.items[i], r->separator == ',' ? ';' : ',') || strchr(r->cells.items[i], ',')) return true;
    return false;
}

static mb_status refuse_row(const csv_reader *r, size_t column, diag *d)
{
    if (has_decimal_comma(r) && (r->separator != ',' || r->cells.count > 1)) {
        diag_error(d, r->where, "this row has decimal commas, which cannot be told from other commas");
        return refuse("save the file with decimal points (0.5, not 0,5)", d);
    }
    if (r->cells.count != r->column_count) {
        diag_error(d, r->where, "this row has %zu values, but the header has %zu columns", r->cells.count,
                   r->column_count);
        return refuse(r->cells.count > r->column_count && r->separator == ','
                          ? "if its numbers have decimal commas, save the file with decimal points"
                          : "complete the row, or make the results again",
                      d);
    }
    const size_t target = r->targets[column];
    const char *name = target == TIME_COLUMN ? "t" : r->columns.layout.names[FRAME_CHANNEL][target];
    diag_error(d, r->where, "\"%.40s\" in the column \"%s\" is not a number", r->cells.items[column], name);
    return refuse(
        "every cell below the header must hold a plain number, so remove any row of units or column of remarks", d);
}

static mb_status take_row(csv_reader *r, diag *d)
{
    if (r->cells.count != r->column_count) return refuse_row(r, 0, d);
    result_file *result = r->in->result;
    frame *row = &r->in->row;
    size_t broken = LOOKUP_NONE;
    for (size_t i = 0; i < r->column_count; i++) {
        const size_t target = r->targets[i];
        if (target == UNNAMED_COLUMN) continue;
        double *value = target == TIME_COLUMN ? &row->t : &row->part[FRAME_CHANNEL][target];
        if (!intake_number(r->cells.items[i], value)) return refuse_row(r, i, d);
        if (target == TIME_COLUMN) continue;
        if (!isfinite(*value) && broken == LOOKUP_NONE) broken = target;
        const int digits = result->digits < EXACT_DIGITS ? significant_digits(r->cells.items[i]) : 0;
        if (digits > result->digits) result->digits = digits;
    }
    if (broken != LOOKUP_NONE) intake_not_finite(r->in, r->where, r->columns.layout.names[FRAME_CHANNEL][broken]);
    r->last_length = strlen(r->cells.items[r->column_count - 1]);
    csv_columns_spread(&r->columns, r->in);
    return intake_frame(r->in, r->where, d);
}

/* Editors drop the last line end, and a killed writer stops anywhere. A last row without its end counts as whole if
 * it has all its cells, and the last of them is no shorter than the one above it or has nearly all digits. */
static bool looks_whole(const csv_reader *r)
{
    if (r->cells.count != r->column_count) return r->cells.count > r->column_count;
    const char *last = r->cells.items[r->column_count - 1];
    double value;
    return r->last_length > 0 && intake_number(last, &value) &&
           (strlen(last) >= r->last_length || significant_digits(last) >= EXACT_DIGITS - 2);
}

static mb_status read_rows(csv_reader *r, diag *d)
{
    result_file *result = r->in->result;
    for (;;) {
        file_line line;
        mb_status status = file_lines_next(r->lines, &line, d);
        if (status != MB_OK || !line.text) return status;
        r->where.line = line.number;
        split(r, line.text);
        if (r->arena->failed) return diag_no_memory(d);
        if (r->cells.count == 0) continue;
        double value;
        const char *first = r->cells.items[0];
        if (text_starts_with(first, PARTIAL_LINE))
            intake_flaw(result, FLAW_INCOMPLETE, "%s holds the results of a run that stopped early.", result->path);
        if (*first == '#' && !table_is_error_value(first) && !intake_number(first, &value)) continue;
        if (!line.complete && !looks_whole(r)) {
            intake_flaw(result, FLAW_CUT_OFF,
                        "%s:%d: the file is cut off in the middle of a row, or lacks its last line end.", result->path,
                        line.number);
            return MB_OK;
        }
        status = take_row(r, d);
        if (status != MB_OK) return status;
    }
}

mb_status csv_read(intake *in, diag *d)
{
    csv_reader r = {.in = in, .arena = &in->result->arena, .where = {in->result->path, 0}};
    mb_status status = file_lines_open(in->result->path, &r.lines, d);
    if (status == MB_OK) status = read_header(&r, d);
    if (status == MB_OK) status = read_rows(&r, d);
    file_lines_close(r.lines);
    return status;
}
