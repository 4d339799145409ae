/* compare/changes.h: what changes for the user between FreeDyn's answer and an accurate one, in the model's units. */
#ifndef COMPARE_CHANGES_H
#define COMPARE_CHANGES_H
#include "compare/compare.h"

typedef struct {
    const mb_model *model;
    compare_side before;   /* FreeDyn's results; where there are none, our legacy run */
    compare_side legacy;   /* only drawn; its frames may be NULL */
    compare_side accurate; /* the converged run */
} changes_request;

typedef struct {
    double largest; /* scaled difference in states and measures; NaN if the two have nothing in common */
    /* "rotor ends at 217.5 rad/s in FreeDyn's results and at 300 when solved accurately: 27 % slower." It lives in
     * the list's arena, and is NULL with a NaN above. */
    const char *sentence;
} changes_summary;

/* Adds to `of` a table of each measure and body with both values and their difference, and plots of the few quantities
 * that tell most, with all the runs together. With `of` NULL it only gives the summary. */
mb_status changes_report(const changes_request *request, finding_list *list, finding *of, changes_summary *out,
                         diag *d);
#endif
