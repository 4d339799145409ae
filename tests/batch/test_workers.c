/* Worker processes: whatever happens to one task, the others get their answers. */
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/format.h"
#include "batch/interrupt.h"
#include "batch/workers.h"
#include "tests/support/testing.h"

enum { ANSWERS, DIES, HANGS, EXITS, ANSWERS_AT_LENGTH, TASKS, LONG_ANSWER = 1000000 };

typedef struct {
    worker_ending endings[TASKS];
    size_t lengths[TASKS], calls;
    int signals[TASKS];
} outcomes;

static char *misbehave(void *context, size_t task)
{
    (void)context;
    if (task == DIES) raise(SIGKILL);
    if (task == HANGS) pause();
    if (task == EXITS) _exit(3);
    return format_new("%*s", task == ANSWERS ? 2 : LONG_ANSWER, "ok");
}

static void collect(void *context, size_t task, const worker_outcome *outcome)
{
    outcomes *all = context;
    all->endings[task] = outcome->ending;
    all->lengths[task] = outcome->length;
    all->signals[task] = outcome->signal;
    all->calls++;
}

static void a_lost_worker_costs_only_its_task(void **state)
{
    (void)state;
    outcomes all = {0};
    const worker_tasks tasks = {TASKS, 2, 2.0, misbehave, collect, &all};
    assert_int_equal(workers_run(&tasks, NULL), MB_OK);
    const worker_ending expected[TASKS] = {WORKER_ANSWERED, WORKER_CRASHED, WORKER_TIMED_OUT, WORKER_CRASHED,
                                           WORKER_ANSWERED};
    assert_memory_equal(all.endings, expected, sizeof expected);
    assert_int_equal(all.calls, TASKS);
    assert_int_equal(all.signals[DIES], SIGKILL);
    assert_int_equal(all.lengths[ANSWERS], 2);
    assert_int_equal(all.lengths[ANSWERS_AT_LENGTH], LONG_ANSWER);
    assert_int_equal(waitpid(-1, NULL, WNOHANG), -1);
}

static char *interrupt_the_batch(void *context, size_t task)
{
    (void)context;
    if (task == 1 && kill(getppid(), SIGTERM) == 0) pause();
    return strdup("ok");
}

/* The request cannot be taken back, so this test comes last. */
static void an_interrupt_accounts_for_every_task_and_leaves_no_child(void **state)
{
    (void)state;
    outcomes all = {0};
    const worker_tasks tasks = {TASKS, 1, 0, interrupt_the_batch, collect, &all};
    interrupt_catch();
    assert_int_equal(workers_run(&tasks, NULL), MB_INTERRUPTED);
    interrupt_release();
    assert_int_equal(all.calls, TASKS);
    for (size_t task = 0; task < TASKS; task++)
        assert_int_equal(all.endings[task], task == 0 ? WORKER_ANSWERED : WORKER_INTERRUPTED);
    assert_int_equal(waitpid(-1, NULL, WNOHANG), -1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_lost_worker_costs_only_its_task),
                                       cmocka_unit_test(an_interrupt_accounts_for_every_task_and_leaves_no_child)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
