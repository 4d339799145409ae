/* tests/support/spoiling.h: edits of result files, as a faulty solver, script or user might make them. */
#ifndef TESTS_SUPPORT_SPOILING_H
#define TESTS_SUPPORT_SPOILING_H
#include "tests/support/testing.h"

/* Numbers become factor * x + shift. An edit that changes nothing fails the test. */
typedef struct {
    const char *columns; /* of a CSV: all whose names start with this. NULL: no edit */
    double factor, shift;
    double from, until; /* the times of the rows; `until` 0 for the end */
} column_edit;

void spoil_columns(scratch_folder *s, const char *name, column_edit edit);
void spoil_drop_columns(scratch_folder *s, const char *name, const char *part_of_names);
void spoil_drop_rows(scratch_folder *s, const char *name, double after, double before);
/* Scales every number with an exponent in one of FreeDyn's files, but for the times, which fill their lines. */
void spoil_legacy_file(scratch_folder *s, const char *name, double factor);
#endif
