/* base/process.c: the child's three streams are files without names, so neither side can block on a full pipe. */
#include "base/process.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/path.h"
#include "base/text.h"

enum { STREAMS = 3, READ_END = 0, WRITE_END = 1 };

/* A descriptor that is not open is -1. */
typedef struct {
    const process_request *request;
    const char *program;
    int streams[STREAMS];
    int lifeline[2]; /* the guard learns of our death from the end of this pipe */
    int report[2];   /* the child's errno, if it cannot start */
    pid_t guard, child;
} launch;

static void close_descriptor(int *descriptor)
{
    if (*descriptor >= 0) close(*descriptor);
    *descriptor = -1;
}

static bool open_pipe(int ends[2])
{
    return pipe(ends) == 0 && fcntl(ends[0], F_SETFD, FD_CLOEXEC) == 0 && fcntl(ends[1], F_SETFD, FD_CLOEXEC) == 0;
}

static mb_status cannot_run(const launch *l, int error, diag *d)
{
    diag_error(d, DIAG_NOWHERE, "cannot run \"%s\": %s", l->request->argv[0], strerror(error));
    return MB_IO_ERROR;
}

static mb_status open_streams(launch *l, diag *d)
{
    const process_request *request = l->request;
    const bool unused[STREAMS] = {!request->input, request->discard_output, false};
    for (int i = 0; i < STREAMS; i++) {
        if (unused[i])
            l->streams[i] = open("/dev/null", O_RDWR | O_CLOEXEC);
        else if (file_scratch(&l->streams[i], d) != MB_OK)
            return MB_IO_ERROR;
        if (l->streams[i] < 0) return cannot_run(l, errno, d);
    }
    for (size_t done = 0; request->input && done < request->input_length;) {
        const ssize_t count = pwrite(l->streams[0], request->input + done, request->input_length - done, (off_t)done);
        if (count < 0) return cannot_run(l, errno, d);
        done += (size_t)count;
    }
    return MB_OK;
}

/* The guard leads the child's process group, and takes the group down if we die before we can. */
static _Noreturn void become_guard(launch *l)
{
    char byte = 0;
    close_descriptor(&l->lifeline[WRITE_END]);
    while (read(l->lifeline[READ_END], &byte, 1) < 0 && errno == EINTR)
        continue;
    kill(-getpid(), SIGKILL);
    _exit(0);
}

static _Noreturn void become_child(const launch *l)
{
    const union {
        const char *const *ours;
        char *const *wanted; /* by exec, which changes nothing */
    } argv = {l->request->argv};
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    signal(SIGPIPE, SIG_DFL);
    bool ready = setpgid(0, l->guard) == 0 && (!l->request->folder || chdir(l->request->folder) == 0);
    for (int i = 0; ready && i < STREAMS; i++)
        ready = dup2(l->streams[i], i) == i && fcntl(i, F_SETFD, 0) == 0;
    if (ready) execvp(l->program, argv.wanted);
    const int error = errno;
    _exit(write(l->report[WRITE_END], &error, sizeof error) < 0 ? 126 : 127);
}

/* Returns 0 once the program runs, or else an errno. */
static int start(launch *l)
{
    if (!open_pipe(l->lifeline)) return errno;
    l->guard = fork();
    if (l->guard == 0) become_guard(l);
    if (l->guard < 0 || setpgid(l->guard, l->guard) != 0 || !open_pipe(l->report)) return errno;
    l->child = fork();
    if (l->child == 0) become_child(l);
    if (l->child < 0) return errno;
    close_descriptor(&l->report[WRITE_END]);
    int error = 0;
    while (read(l->report[READ_END], &error, sizeof error) < 0 && errno == EINTR)
        continue;
    return error;
}

/* Looks in on the child at growing intervals, which needs no signal handler. Returns 0 or an errno. */
static int await(launch *l, process_result *out)
{
    enum { FIRST_PAUSE = 100000, LONGEST_PAUSE = 5000000 }; /* nanoseconds */
    const process_request *request = l->request;
    const double started = clock_seconds();
    for (long pause = FIRST_PAUSE; out->ending == PROCESS_NOT_STARTED; pause += pause < LONGEST_PAUSE ? pause / 8 : 0) {
        int state = 0;
        const pid_t ended = waitpid(l->child, &state, WNOHANG);
        if (ended != 0) l->child = -1;
        if (ended < 0) return errno;
        if (ended && WIFEXITED(state)) {
            out->ending = PROCESS_EXITED;
            out->exit_code = WEXITSTATUS(state);
        } else if (ended) {
            out->ending = PROCESS_KILLED;
            out->signal = WTERMSIG(state);
        } else if (request->stop && *request->stop) {
            out->ending = PROCESS_STOPPED;
        } else if (request->time_limit > 0 && clock_seconds() - started > request->time_limit) {
            out->ending = PROCESS_TIMED_OUT;
        } else {
            nanosleep(&(struct timespec){0, pause}, NULL);
        }
    }
    return 0;
}

static void kill_and_reap(pid_t process)
{
    if (process <= 0) return;
    kill(process, SIGKILL);
    while (waitpid(process, NULL, 0) < 0 && errno == EINTR)
        continue;
}

static mb_status collect(arena *a, const launch *l, int stream, const char **text, size_t *length, diag *d)
{
    struct stat about;
    if (fstat(l->streams[stream], &about) != 0) return cannot_run(l, errno, d);
    const size_t size = (size_t)about.st_size;
    if (size > PROCESS_CAPTURE_LIMIT) {
        diag_error(d, DIAG_NOWHERE, "\"%s\" printed more than %zu MiB", l->request->argv[0],
                   PROCESS_CAPTURE_LIMIT >> 20);
        return MB_FAILED;
    }
    char *data = arena_alloc(a, size + 1, 1);
    if (!data) return diag_no_memory(d);
    if (pread(l->streams[stream], data, size, 0) != (ssize_t)size) return cannot_run(l, EIO, d);
    *text = data;
    *length = size;
    return MB_OK;
}

/* ": " and the last line that holds anything, or "". */
static const char *last_words(arena *a, const char *errors)
{
    enum { LONGEST = 300 };
    const size_t length = strlen(errors);
    char *tail = text_to_utf8(a, errors + (length > LONGEST ? length - LONGEST : 0));
    char *trimmed = tail ? text_trim(tail) : NULL;
    if (!trimmed || !*trimmed) return "";
    char *line_end = strrchr(trimmed, '\n');
    const char *words = arena_format(a, ": %s", line_end ? text_trim(line_end) : trimmed);
    return words ? words : "";
}

static mb_status judge(arena *a, const process_request *request, const process_result *result, diag *d)
{
    const char *name = request->argv[0];
    if (result->exit_code == 0) return MB_OK;
    if (result->ending == PROCESS_EXITED)
        diag_error(d, DIAG_NOWHERE, "\"%s\" failed with exit code %d%s", name, result->exit_code,
                   last_words(a, result->errors));
    else if (result->ending == PROCESS_KILLED)
        diag_error(d, DIAG_NOWHERE, "\"%s\" was killed by signal %d (%s)", name, result->signal,
                   strsignal(result->signal));
    else if (result->ending == PROCESS_TIMED_OUT)
        diag_error(d, DIAG_NOWHERE, "\"%s\" did not finish within %g s", name, request->time_limit);
    else
        diag_error(d, DIAG_NOWHERE, "\"%s\" was interrupted", name);
    return result->ending == PROCESS_STOPPED ? MB_INTERRUPTED : MB_FAILED;
}

static mb_status run(launch *l, process_result *out, diag *d)
{
    int error = start(l);
    if (!error) error = await(l, out);
    if (l->guard > 0) kill(-l->guard, SIGKILL);
    kill_and_reap(l->child);
    kill_and_reap(l->guard);
    if (error != ENOENT) return error ? cannot_run(l, error, d) : MB_OK;
    out->ending = PROCESS_NOT_INSTALLED;
    diag_error(d, DIAG_NOWHERE, "cannot run \"%s\": it is not installed", l->request->argv[0]);
    diag_remedy(d, "install it, or check its name and PATH");
    diag_cause(d, "need a program that is not installed");
    return MB_IO_ERROR;
}

mb_status process_run(arena *a, const process_request *request, process_result *out, diag *d)
{
    *out = (process_result){.exit_code = -1, .output = "", .errors = ""};
    launch l = {request, request->argv[0], {-1, -1, -1}, {-1, -1}, {-1, -1}, -1, -1};
    if (request->folder && !file_is_folder(request->folder)) {
        diag_error(d, (diag_place){request->folder, 0}, "cannot run \"%s\" here: there is no such folder", l.program);
        return MB_IO_ERROR;
    }
    if (request->folder && strchr(l.program, '/')) l.program = path_absolute(a, l.program);
    mb_status status = l.program ? open_streams(&l, d) : diag_no_memory(d);
    if (status == MB_OK) status = run(&l, out, d);
    if (status == MB_OK) status = collect(a, &l, STDOUT_FILENO, &out->output, &out->output_length, d);
    if (status == MB_OK) status = collect(a, &l, STDERR_FILENO, &out->errors, &out->errors_length, d);
    for (int i = 0; i < STREAMS; i++)
        close_descriptor(&l.streams[i]);
    for (int end = READ_END; end <= WRITE_END; end++) {
        close_descriptor(&l.lifeline[end]);
        close_descriptor(&l.report[end]);
    }
    return status == MB_OK ? judge(a, request, out, d) : status;
}
