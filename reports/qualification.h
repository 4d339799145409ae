/* reports/qualification.h: the outcome of the self-test, as the record of the program's qualification. Each record of
 * the batch is a case, and each of its findings a demand with `part`, `expected` and `obtained`. */
#ifndef REPORTS_QUALIFICATION_H
#define REPORTS_QUALIFICATION_H
#include <stdio.h>

#include "findings/record.h"

/* The outcome, the program and machine, a row per case, and every demand that was not met. With `quiet`, the outcome
 * alone. `output_folder` may be NULL. */
void qualification_print(FILE *to, const batch_record *batch, const char *output_folder, bool quiet);
/* As overview_write, with an index.html that has every demand and a place to sign. */
mb_status qualification_write(const char *output_folder, const batch_record *batch, diag *d);
#endif
