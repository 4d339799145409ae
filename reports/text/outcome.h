/* reports/text/outcome.h: what became of a model or a batch, in sentences. Texts are as in reports/text/wording.h. */
#ifndef REPORTS_TEXT_OUTCOME_H
#define REPORTS_TEXT_OUTCOME_H
#include "findings/record.h"

/* A sentence or two, to follow the verdict. */
const char *outcome_of_model(arena *a, const model_record *record);
const char *outcome_of_batch(arena *a, const batch_record *batch);
/* The one message that tells most about a model. */
const char *outcome_reason(arena *a, const model_record *record);
/* What FreeDyn's own results are worth: "breaks physics". */
const char *outcome_of_freedyn(const model_record *record, verdict *colour);
#endif
