/* results/csv_columns.h: which column of a result CSV holds which number of a frame, by the columns' names. */
#ifndef RESULTS_CSV_COLUMNS_H
#define RESULTS_CSV_COLUMNS_H
#include "results/intake.h"

typedef struct {
    frame_layout layout;
    const size_t *sources[FRAME_CHANNEL]; /* by part and number: the channel that has it */
    bool *global_spin[FRAME_MULTIPLIER];  /* by part and body: those channels are global, not in the body's axes */
} csv_columns;

/* A part that the file has only in pieces is left out, and the result gets a flaw that names what is missing. */
bool csv_columns_find(const intake *in, const char *const *names, size_t count, csv_columns *out);
/* Fills the other parts of the row from its channels. */
void csv_columns_spread(const csv_columns *columns, intake *in);
#endif
