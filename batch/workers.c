/* batch/workers.c: a worker sends its answer down a pipe, whose end also tells that the worker has gone. */
#include "batch/workers.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/text.h"
#include "batch/interrupt.h"
#include <limits.h>
#include <sys/syscall.h>

enum { LOOK_MILLISECONDS = 50 }; /* between looks at the clock */

enum { MOST_PROCESSORS = 4096 };

typedef struct {
    pid_t process; /* 0: this place is free */
    size_t task;
    double started;
    text_buffer answer;
} worker;

typedef struct {
    const worker_tasks *tasks;
    worker *workers;
    struct pollfd *pipes; /* by worker; -1 in a free place */
    size_t places, running, next;
} pool;

static _Noreturn void become_worker(const worker_tasks *tasks, size_t task, pid_t parent, int pipe_end)
{
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent) _exit(EXIT_FAILURE);
    interrupt_release();
    const char *answer = tasks->work(tasks->context, task);
    FILE *to = answer ? fdopen(pipe_end, "w") : NULL;
    _exit(to && fputs(answer, to) >= 0 && fclose(to) == 0 ? EXIT_SUCCESS : EXIT_FAILURE);
}

/* Returns 0 or an errno. */
static int start(pool *p, size_t place)
{
    int ends[2];
    if (pipe(ends) != 0) return errno;
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    const pid_t parent = getpid(), process = fork();
    if (process == 0) become_worker(p->tasks, p->next, parent, ends[1]);
    const int error = errno;
    close(ends[1]);
    if (process < 0) {
        close(ends[0]);
        return error;
    }
    p->workers[place] = (worker){.process = process, .task = p->next, .started = clock_seconds()};
    p->pipes[place] = (struct pollfd){.fd = ends[0], .events = POLLIN};
    p->running++;
    return 0;
}

static void fill_places(pool *p)
{
    for (size_t place = 0; place < p->places && p->next < p->tasks->count; place++) {
        if (p->workers[place].process) continue;
        const int error = start(p, place);
        if (error && p->running > 0) return; /* the system may have room once another has ended */
        if (error)
            p->tasks->done(p->tasks->context, p->next, &(worker_outcome){.ending = WORKER_NOT_STARTED, .error = error});
        p->next++;
    }
}

/* Any ending but WORKER_ANSWERED kills the worker. */
static void finish(pool *p, size_t place, worker_ending ending)
{
    worker *w = &p->workers[place];
    if (ending != WORKER_ANSWERED) kill(w->process, SIGKILL);
    int state = -1;
    while (waitpid(w->process, &state, 0) < 0 && errno == EINTR)
        continue;
    if (ending == WORKER_ANSWERED && (state != 0 || w->answer.failed))
        ending = interrupt_requested() ? WORKER_INTERRUPTED : WORKER_CRASHED;
    const worker_outcome outcome = {.ending = ending,
                                    .answer = text_view(&w->answer),
                                    .length = w->answer.length,
                                    .signal = WIFSIGNALED(state) ? WTERMSIG(state) : 0,
                                    .seconds = clock_seconds() - w->started};
    close(p->pipes[place].fd);
    p->pipes[place].fd = -1;
    p->running--;
    p->tasks->done(p->tasks->context, w->task, &outcome);
    text_free(&w->answer);
    *w = (worker){0};
}

static void look_after(pool *p, size_t place)
{
    worker *w = &p->workers[place];
    if (p->pipes[place].revents) {
        char chunk[1 << 16];
        const ssize_t length = read(p->pipes[place].fd, chunk, sizeof chunk);
        if (length > 0) text_add_slice(&w->answer, chunk, (size_t)length);
        if (length == 0 || (length < 0 && errno != EINTR)) finish(p, place, length ? WORKER_CRASHED : WORKER_ANSWERED);
    } else if (p->tasks->timeout > 0 && clock_seconds() - w->started > p->tasks->timeout) {
        finish(p, place, WORKER_TIMED_OUT);
    }
}

static void give_up(pool *p)
{
    for (size_t place = 0; place < p->places; place++)
        if (p->workers[place].process) finish(p, place, WORKER_INTERRUPTED);
    for (; p->next < p->tasks->count; p->next++)
        p->tasks->done(p->tasks->context, p->next, &(worker_outcome){.ending = WORKER_INTERRUPTED});
}

/* Those that this process may use: a job on a cluster has few of its node's. */
static size_t processor_count(void)
{
    unsigned long allowed[MOST_PROCESSORS / (CHAR_BIT * sizeof(long))] = {0};
    long count = 0;
    if (syscall(SYS_sched_getaffinity, 0, sizeof allowed, allowed) < 0) count = sysconf(_SC_NPROCESSORS_ONLN);
    for (size_t i = 0; i < COUNT_OF(allowed); i++)
        count += __builtin_popcountl(allowed[i]);
    return count > 0 ? (size_t)count : 1;
}

mb_status workers_run(const worker_tasks *tasks, diag *d)
{
    arena a = {0};
    const size_t at_once = tasks->at_once ? tasks->at_once : processor_count();
    pool p = {.tasks = tasks, .places = at_once < tasks->count ? at_once : tasks->count};
    p.workers = ARENA_NEW(&a, worker, p.places);
    p.pipes = ARENA_NEW(&a, struct pollfd, p.places);
    if (a.failed) {
        arena_free(&a);
        return diag_no_memory(d);
    }
    for (size_t place = 0; place < p.places; place++)
        p.pipes[place].fd = -1;
    signal(SIGCHLD, SIG_DFL); /* where our parent ignored it, there would be no exit status to wait for */
    while ((p.running > 0 || p.next < tasks->count) && !interrupt_requested()) {
        fill_places(&p);
        if (p.running == 0 || poll(p.pipes, p.places, LOOK_MILLISECONDS) < 0) continue;
        for (size_t place = 0; place < p.places; place++)
            if (p.workers[place].process) look_after(&p, place);
    }
    give_up(&p);
    arena_free(&a);
    return interrupt_requested() ? MB_INTERRUPTED : MB_OK;
}
