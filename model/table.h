/* model/table.h: a table of numbers in a text file, as people and spreadsheets save it.
 *
 * Blanks, tabs, commas or semicolons separate the columns, as the first row shows, and a field may be in double quotes.
 * Empty rows, lines that start with # and lines of text above the first row are passed over. From there on every field
 * must be wholly a number, and every row as long as the first. But from the third field on, a word starts a remark,
 * which ends the row. */
#ifndef MODEL_TABLE_H
#define MODEL_TABLE_H
#include "base/arena.h"

typedef struct {
    size_t columns;
    ARENA_LIST(double) values;      /* row by row */
    ARENA_LIST(int) lines;          /* of each row; its count is the number of rows, at least 1 */
    ARENA_LIST(const char *) names; /* the fields of the last line of text above the rows */
    int names_line;                 /* 0 if there is none */
} number_table;

/* The first `header_lines` lines are passed over whatever they hold. The table lives in the arena. */
mb_status table_read(arena *a, const char *path, int header_lines, number_table *out, diag *d);
double *table_column(arena *a, const number_table *table, size_t column); /* a copy; NULL without memory */

bool table_names_time(const char *name);     /* "t", "Time (s)" and the like */
bool table_is_error_value(const char *text); /* it starts as a spreadsheet's "#DIV/0!" does, which is no comment */
/* It starts as a number does whose minus is a dash, stands apart, or is a bracket as in accounts. Such a line is a
 * faulty row, and no heading. */
bool table_has_odd_minus(const char *text);
#endif
