/* reports/note/parts.h: the parts of a note that are words alone, in the order in which note.c sets them. */
#ifndef REPORTS_NOTE_PARTS_H
#define REPORTS_NOTE_PARTS_H
#include "findings/record.h"
#include "reports/text/document.h"

void note_answers(document *page, arena *a, const model_record *record);  /* the three of a migration */
void note_in_short(document *page, arena *a, const model_record *record); /* passed, did not, drifted, to change */
/* The warnings and errors, or else the remarks, which matter less and stand near the end. */
void note_diagnostics(document *page, arena *a, const model_record *record, bool serious);
void note_not_checked(document *page, arena *a, const model_record *record);
void note_provenance(document *page, arena *a, const model_record *record);
/* `subject` says what is signed, since the sheet may be filed alone; it may be NULL. */
void note_signature(document *page, const char *subject);
#endif
