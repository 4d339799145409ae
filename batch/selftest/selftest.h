/* batch/selftest/selftest.h: the program's test of itself. Each case is a record, and each thing that it demands is a
 * finding with `expected` and `obtained`. Such a finding passes when the two agree, also where both are "fail".
 *
 * To add                       write
 *   a reference model          references/NAME.yaml, with `checks`. Its first comment describes it and names the source
 *   a closed form for one      a function and a line in exact.c
 *   a planted fault            an entry in faults.c
 *   a harmless change          an entry in harmless.c
 *   another kind of case       a file with a selftest_group (case.h), and a line in selftest.c */
#ifndef BATCH_SELFTEST_SELFTEST_H
#define BATCH_SELFTEST_SELFTEST_H
#include <stdio.h>

#include "batch/job.h"

/* Runs the cases, each in its own process, into a {0} batch that the caller frees, and writes the reports if the
 * request has an output folder. The request's paths, if any, choose the cases whose names start with one of them; a
 * run that leaves cases out is partial, and so never a pass. A status other than MB_OK means that a path chooses no
 * case, or that the folder could not be written. `progress_to` may be NULL. */
mb_status selftest_run(const batch_request *request, FILE *progress_to, batch_record *batch, diag *d);
#endif
