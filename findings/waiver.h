/* findings/waiver.h: a failure that someone has accepted, for a reason, up to a ceiling and until a day. */
#ifndef FINDINGS_WAIVER_H
#define FINDINGS_WAIVER_H
#include "findings/finding.h"

typedef struct {
    check_id check;
    const char *part, *element; /* NULL: any */
    const char *reason;
    const char *expires; /* the last day on which it holds, as 2001-09-09 */
    double ceiling;
    diag_place where;
} waiver;
typedef ARENA_LIST(waiver) waiver_list;

/* A failure that counts is waived if every failing part of it is under a waiver that holds on `today`. Errors, and
 * whatever is unproven or has no figure, are never waived. `d` gets a note for each waiver that is not needed. */
void waivers_apply(const waiver_list *waivers, const char *today, finding_list *findings, diag *d);
bool waiver_has_expired(const char *expires, const char *today); /* `today` may have a time after it */
#endif
