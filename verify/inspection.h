/* verify/inspection.h: all gauges on one set of frames, and the verdicts on their figures. */
#ifndef VERIFY_INSPECTION_H
#define VERIFY_INSPECTION_H
#include "verify/gauge.h"

/* Starts an inspection, and appends an empty finding to `list` for each check that has a gauge. */
inspection inspection_open(model_rig *rig, const check_limits *limits, finding_list *list, finding_subject subject);
/* Gathers the figures. The frames hold at least one interval. */
mb_status inspection_measure(inspection *in, const evidence *seen, diag *d);
const figure *inspection_find(const inspection *in, const figure *like); /* of the same check and part, or NULL */
void inspection_close(inspection *in);                                   /* the findings stay */

/* verify/judge.c */
verdict judge_figure(const inspection *in, const figure *found);
verdict judge_check(const inspection *in, check_id check); /* that of its worst part */
/* Gives each finding the verdict and the words of its worst part. `if_coarse` is the remedy for a figure that is too
 * uncertain to be judged. */
void judge_figures(inspection *in, const char *if_coarse);
/* In place of that: none of the checks could be made. */
void judge_nothing(inspection *in, const char *reason, const char *remedy);
#endif
