/* reports/progress.h: how far a batch has come: a bar on a terminal, a line per finished model in a log. */
#ifndef REPORTS_PROGRESS_H
#define REPORTS_PROGRESS_H
#include <stdio.h>

#include "findings/record.h"

typedef struct {
    FILE *to; /* NULL: silent */
    size_t total, done, troubled;
    double started;
    bool bar;
} progress;

progress progress_start(FILE *to, size_t total);
void progress_model_done(progress *p, const model_record *record);
void progress_end(progress *p); /* wipes the bar */
#endif
