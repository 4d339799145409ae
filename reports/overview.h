/* reports/overview.h: the files that describe a whole batch. Each appears whole or not at all. */
#ifndef REPORTS_OVERVIEW_H
#define REPORTS_OVERVIEW_H
#include "findings/summary.h"

/* index.html, junit.xml, summary.csv and, last, summary.json. After a failure none of them is left, since the command
 * is then an error whatever they say. */
mb_status overview_write(const char *output_folder, const batch_record *batch, diag *d);

mb_status overview_write_index(const char *path, const batch_record *batch, diag *d);
mb_status overview_write_junit(const char *path, const batch_record *batch, diag *d);
mb_status overview_write_csv(const char *path, const batch_record *batch, diag *d);
#endif
