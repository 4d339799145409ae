/* batch/batch.h: one kind of job, done for every model of a request, and the reports on it. */
#ifndef BATCH_BATCH_H
#define BATCH_BATCH_H
#include <stdio.h>

#include "batch/job.h"

/* Fills a {0} batch, which the caller frees. What goes wrong with a model is in that model's record, and an interrupt
 * makes the batch partial. A status other than MB_OK means that the output folder could not be written.
 * `progress_to` may be NULL. */
mb_status batch_run(const job_kind *kind, const batch_request *request, FILE *progress_to, batch_record *batch,
                    diag *d);
#endif
