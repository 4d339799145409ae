/* batch/baselines/accept.h: making the results of a verify run the baseline. */
#ifndef BATCH_BASELINES_ACCEPT_H
#define BATCH_BASELINES_ACCEPT_H
#include "findings/summary.h"

typedef struct {
    const char *run;          /* the output folder of verify */
    const char *const *names; /* of models, or of folders of them; none means all */
    size_t name_count;
    const char *baseline, *by, *reason;
} accept_request;

typedef enum { ACCEPT_WRITTEN, ACCEPT_RETIRED, ACCEPT_REFUSED } accept_deed;

typedef struct {
    const char *name;
    accept_deed deed;
    verdict verdict;    /* of a refusal; else a pass */
    const char *remark; /* may be NULL */
} accept_outcome;
typedef ARENA_LIST(accept_outcome) accept_outcomes;

/* Each model stands alone: one that is refused keeps its old baseline, and the others are accepted. The baseline of a
 * model that has gone is retired, under another name. A status other than MB_OK means that nothing was changed. *out
 * lives in the arena. */
mb_status accept_run(arena *a, const accept_request *request, accept_outcomes *out, diag *d);
#endif
