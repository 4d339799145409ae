/* batch/plan.h: what a batch has to do, worked out before any model is run. */
#ifndef BATCH_PLAN_H
#define BATCH_PLAN_H
#include "batch/job.h"
#include "findings/history.h"
#include "findings/policy.h"

typedef struct {
    found_model model; /* of one that has gone, `path` is where it was, or its baseline */
    policy policy;
    enum { TASK_PRESENT, TASK_GONE_FROM_BASELINE, TASK_GONE_AFTER_FAILING } presence;
} batch_task;

/* Starts as {0}. Its lists live in the arena of the batch that it was made for. */
typedef struct {
    ARENA_LIST(batch_task) tasks;
    policy_library policies;
    history previous;  /* for the news */
    history troubled;  /* of --failed */
    const char *build; /* of this program; may be NULL */
} batch_plan;

/* The batch is told of its shard, of the models
 * that it carries, and of whatever goes wrong. */
void plan_make(const job_kind *kind, const batch_request *request, batch_plan *plan, batch_record *batch);
void plan_free(batch_plan *plan);
/* The run in `folder`, for news only: if it cannot be used, that is a warning. `kind` may be NULL for any. */
void plan_read_previous(const char *folder, const job_kind *kind, history *out, diag *d);
/* The shard, from 1, that gets the model at this place of the roster. */
size_t plan_shard_of(size_t place, size_t shard_count);
#endif
