/* batch/merge/merge.h: the shards of a batch as one report. */
#ifndef BATCH_MERGE_MERGE_H
#define BATCH_MERGE_MERGE_H
#include "batch/job.h"

/* The request's paths are the shards' folders, which are not changed. As batch_run otherwise: each model of a lost
 * shard gets an unproven row, and shards that do not belong together give a report that is an error. */
mb_status merge_run(const batch_request *request, batch_record *batch, diag *d);
#endif
