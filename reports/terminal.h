/* reports/terminal.h: findings and diagnostics as text. Colour appears on a terminal only, and
 * not under NO_COLOR. The first line of a batch or a model says the outcome. */
#ifndef REPORTS_TERMINAL_H
#define REPORTS_TERMINAL_H
#include <stdio.h>

#include "findings/record.h"

/* The outcome, a row per model, what needs attention, and where the report is (`output_folder` may be NULL). With
 * `quiet`, the outcome alone. The batch's and the models' diagnostics are not printed. */
void terminal_print_batch(FILE *to, const batch_record *batch, const char *output_folder, bool quiet);
/* The outcome, then every finding; `with_tables` adds their details and tables. */
void terminal_print_model(FILE *to, const model_record *record, bool with_tables);
void terminal_print_outcome(FILE *to, verdict v, const char *outcome); /* "PASS: ..." */
/* A line with a word in the verdict's colour and a name, and below it the remark, which may be NULL. */
void terminal_print_item(FILE *to, verdict v, const char *word, const char *name, const char *remark);
void terminal_print_table(FILE *to, const finding_table *table);
void terminal_print_text(FILE *to, const char *text); /* with blanks for control characters */
void terminal_print_diagnostic(FILE *to, const record_diagnostic *entry);

bool terminal_is_interactive(FILE *to); /* it can show colour and a bar */
#endif
