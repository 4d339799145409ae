/* reports/overview/overview.h: the files that describe a whole batch. Each appears whole or not at all. */
#ifndef REPORTS_OVERVIEW_OVERVIEW_H
#define REPORTS_OVERVIEW_OVERVIEW_H
#include "findings/record.h"

/* index.html, junit.xml, summary.csv and, last, summary.json. After a failure none of them is left, since the command
 * is then an error whatever they say. */
mb_status overview_write(const char *output_folder, const batch_record *batch, diag *d);

typedef mb_status overview_writer(const char *path, const batch_record *batch, diag *d);
/* The same with another index.html. */
mb_status overview_write_with(const char *output_folder, const batch_record *batch, overview_writer *write_index,
                              diag *d);

mb_status overview_write_index(const char *path, const batch_record *batch, diag *d);
mb_status overview_write_junit(const char *path, const batch_record *batch, diag *d);

#endif
