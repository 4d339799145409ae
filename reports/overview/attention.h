/* reports/overview/attention.h: the top of index.html: what needs a look this morning, the most urgent first. */
#ifndef REPORTS_OVERVIEW_ATTENTION_H
#define REPORTS_OVERVIEW_ATTENTION_H
#include "base/text.h"
#include "findings/record.h"

#define ATTENTION_NEAR_LIMIT 0.8 /* of the limit */
#define ATTENTION_WAIVER_DAYS 30 /* from the batch's date */

bool attention_waiver_is_ending(const finding *f, const char *today); /* it is waived, but not for long */
/* Sets the arena's `failed` without memory. */
void attention_write(text_buffer *out, arena *a, const batch_record *batch);
#endif
