/* findings/summary.h: records as JSON, in summary.json and on their way from a worker. */
#ifndef FINDINGS_SUMMARY_H
#define FINDINGS_SUMMARY_H
#include "findings/record.h"

#define SUMMARY_FORMAT 1

/* One model as it stands in summary.json, without plots and tables: how a worker hands it over. The caller frees the
 * text, which is NULL without memory. */
char *model_record_to_json(const model_record *record);
mb_status model_record_from_json(const char *text, size_t length, model_record **out, diag *d); /* NULL on failure */
mb_status summary_write(const char *path, const batch_record *batch, diag *d);
/* Into a {0} batch, which is left so on failure. Unknown fields are ignored; a newer format is refused. */
mb_status summary_read(const char *path, batch_record *out, diag *d);
#endif
