/* reports/text/wording.h: the words that all reports share. New texts live in the arena; without memory they are "" and
 * its `failed` is set. Nothing here is escaped. */
#ifndef REPORTS_TEXT_WORDING_H
#define REPORTS_TEXT_WORDING_H
#include "base/number.h"
#include "findings/record.h"

const char *wording_format(arena *a, const char *format, ...) PRINTF_LIKE(2, 3);
const char *wording_sentence(arena *a, const char *text);            /* with a capital and a full stop */
const char *wording_count(arena *a, size_t count, const char *noun); /* "1 model", "2 models" */
/* "a, b and c". Words are added one by one to a list that starts as {0}. */
typedef struct {
    const char *earlier, *last;
} word_list;
void word_list_add(arena *a, word_list *list, const char *word);
const char *word_list_text(arena *a, word_list list); /* NULL if it is empty */

number_text wording_figure(double value); /* three digits, 0.096 or 2.3e-4; a dash for NaN */
/* With as many more digits as it takes to tell the value from its limit. */
number_text wording_value(const finding *f);
const char *wording_share(arena *a, const finding *f); /* "43 % of the limit", "47 times the limit"; "" if neither */
const char *wording_date(arena *a, const char *iso);   /* "2001-09-09 01:46 UTC" */
const char *wording_verdict(verdict v);                /* "PASS" */
const char *wording_answer(verdict v);                 /* to a question: "yes" */
const char *wording_check(check_id check);             /* within a sentence: "angular momentum" */
/* "Energy", or "Energy of FreeDyn's results" where a record has more than one subject. */
const char *wording_title(arena *a, const model_record *record, const finding *f);
const char *wording_diagnostic(arena *a, const record_diagnostic *entry); /* "file:line: what; what to do" */
const char *wording_waiver(arena *a, const finding *f);
const char *wording_changes(arena *a, const model_record *record); /* "the model and its data changed"; NULL if none */
const char *wording_cause(arena *a, size_t model_count, const char *cause); /* "31 models cannot find a spline file" */

#endif
