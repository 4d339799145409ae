/* findings/history.h: a model's record held against that of the run before. No verdict depends on it. */
#ifndef FINDINGS_HISTORY_H
#define FINDINGS_HISTORY_H
#include "base/lookup.h"
#include "findings/record.h"

#define HISTORY_LENGTH 20 /* earlier values that a check keeps */

/* An earlier batch. It starts as {0}, in which state it knows no model and gives no news. */
typedef struct {
    batch_record batch;
    lookup by_name;
    bool known;
} history;

mb_status history_read(const char *summary_path, history *out, diag *d);
void history_free(history *earlier);
/* Among the models that it ran and those that it carried; NULL if it has none of that name. */
const model_record *history_find(const history *earlier, const char *name);
/* Replaces the record's news, trends and changes. It copies what it needs. */
void history_continue(const history *earlier, model_record *record);
/* Notes in the batch which run it follows, and which of that run's models are not among `present`. */
void history_conclude(const history *earlier, const record_names *present, batch_record *batch);
#endif
