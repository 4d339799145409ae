/* convert/table.h: two columns of a spline's data file, as FreeDyn reads them and as a person would. */
#ifndef CONVERT_TABLE_H
#define CONVERT_TABLE_H
#include "convert/importer.h"

typedef struct {
    ARENA_LIST(double) x, y;
    const char *flaw; /* NULL, or what is wrong with the file, as a clause */
    bool rejected;    /* then there are no points */
} fds_table;

typedef struct {
    int header_lines, columns[2];
} fds_table_layout;

void fds_table_add(fds_importer *in, fds_table *table, double x, double y);
/* Only blanks separate, and a field counts as its leading number, or 0. Without a flaw every field is a number. */
fds_table fds_table_as_freedyn(fds_importer *in, const fds_data_file *file, fds_table_layout layout);
/* Any encoding and separator, decimal commas, titles and comments. */
fds_table fds_table_as_meant(fds_importer *in, const fds_data_file *file, fds_table_layout layout);
/* Where the file's content goes on after the header, if most lines from there on are rows of numbers; else NULL. */
const char *fds_table_rows(const fds_data_file *file, fds_table_layout layout);
#endif
