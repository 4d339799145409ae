/* verify/lead_in.h: does a file lead from the model's state to where its balances begin? They cannot follow it through
 * a late start of the output, nor tell its first speeds if it has no velocities, and they hold for a run from any
 * state. So there the second row is held against our own run. */
#ifndef VERIFY_LEAD_IN_H
#define VERIFY_LEAD_IN_H
#include "verify/admit.h"
#include "verify/tight.h"

/* Sets *flaw if it does not, and leaves it otherwise. */
mb_status lead_in_judge(inspection *file, const tight_run *tight, run_flaw *flaw, diag *d);
#endif
