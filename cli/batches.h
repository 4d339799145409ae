/* cli/batches.h: what the commands that give verdicts have in common. */
#ifndef CLI_BATCHES_H
#define CLI_BATCHES_H
#include "batch/job.h"
#include "cli/command.h"

batch_request cli_batch_request(cli_arguments *arguments); /* refers to the arguments */
/* Runs the batch, prints its outcome and gives the exit code of its verdict. */
int cli_run_batch(const job_kind *kind, const batch_request *request, const cli_arguments *arguments);
/* The end of that, for a batch made otherwise: `kind` may be NULL. It frees the batch and the diagnostics. */
int cli_conclude_batch(const job_kind *kind, mb_status status, batch_record *batch, const cli_arguments *arguments,
                       diag *d);
#endif
