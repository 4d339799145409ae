/* batch/workers.h: tasks that each run in a process of their own, so that a crash or a hang costs only that task. No
 * worker outlives the call, or this process. */
#ifndef BATCH_WORKERS_H
#define BATCH_WORKERS_H
#include "base/diag.h"

typedef enum {
    WORKER_ANSWERED,
    WORKER_CRASHED,
    WORKER_TIMED_OUT,
    WORKER_NOT_STARTED,
    WORKER_INTERRUPTED
} worker_ending;

typedef struct {
    worker_ending ending;
    const char *answer; /* valid during the call of `done` */
    size_t length;
    int signal; /* that ended a crashed worker; 0 if it exited without a whole answer */
    int error;  /* the errno of one that did not start */
    double seconds;
} worker_outcome;

typedef struct {
    size_t count;
    size_t at_once;                            /* 0: one for each processor */
    double timeout;                            /* of one task, in seconds; 0: none */
    char *(*work)(void *context, size_t task); /* in the worker. The answer is from malloc; NULL if there is none */
    /* Here, once for every task, even for those that an interrupt kept from starting. */
    void (*done)(void *context, size_t task, const worker_outcome *outcome);
    void *context;
} worker_tasks;

/* MB_INTERRUPTED, without a diagnostic, once interrupt_requested holds. */
mb_status workers_run(const worker_tasks *tasks, diag *d);
#endif
