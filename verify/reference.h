/* verify/reference.h: the model's own `checks`, held against the channels of its results. */
#ifndef VERIFY_REFERENCE_H
#define VERIFY_REFERENCE_H
#include "findings/finding.h"
#include "results/track.h"

/* Appends the `reference` finding. `rows` may be NULL. */
mb_status reference_judge(const mb_model *model, track *rows, finding_subject subject, finding_list *list, diag *d);
#endif
