#include "tests/support/night.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"

enum { NOBODY = 65534, PATIENCE_SECONDS = 60, NOT_STARTED = 127 };

void night_model(scratch_folder *s, const char *name, double stiffness, const char *more)
{
    scratch_write(s, arena_format(&s->arena, "models/%s.yaml", name),
                  arena_format(&s->arena,
                               "model: oscillator\ngravity: [0, 0, 0]\n"
                               "bodies:\n  block: {mass: 1, inertia: [1, 1, 1], position: [1.1, 0, 0]}\n"
                               "forces:\n  spring: {type: spring_damper, body1: block, point2: [0, 0, 0],\n"
                               "           stiffness: %.17g, length: 1}\n"
                               "solver: {type: HHT, %s}\n",
                               stiffness, *more ? more : "step: 0.01, end_time: 0.5"));
}

process_result night_run_list(scratch_folder *s, const char *const *arguments)
{
    const char *search_path = arena_text(&s->arena, getenv("PATH"));
    setenv("PATH", s->path, 1);
    const process_result result = program_run_list(&s->arena, s->path, arguments);
    if (search_path) setenv("PATH", search_path, 1);
    return result;
}

const char *night_first_line(scratch_folder *s, const char *text)
{
    return arena_slice(&s->arena, text, strcspn(text, "\n"));
}

bool night_has(scratch_folder *s, const char *name)
{
    return file_exists(scratch_path(s, name));
}

void night_remove(scratch_folder *s, const char *name)
{
    const char *path = scratch_path(s, name);
    if (file_is_folder(path))
        file_remove_tree(path);
    else
        assert_int_equal(unlink(path), 0);
}

static bool redirect(night_hardship hardship)
{
    int ends[2] = {open("/dev/null", O_WRONLY), open("output", O_WRONLY | O_CREAT | O_TRUNC, 0666)};
    if (!hardship.closed_pipes) return dup2(ends[1], STDOUT_FILENO) >= 0 && dup2(ends[0], STDERR_FILENO) >= 0;
    return pipe(ends) == 0 && close(ends[0]) == 0 && dup2(ends[1], STDOUT_FILENO) >= 0 &&
           dup2(ends[1], STDERR_FILENO) >= 0;
}

pid_t night_start_list(scratch_folder *s, night_hardship hardship, const char *const *words)
{
    size_t count = 0;
    while (words[count])
        count++;
    char *const *arguments = arena_copy(&s->arena, words, count + 1, sizeof *words);
    const char *program_path = getenv("PLUMBLINE");
    const int program = open(program_path ? program_path : "build/plumbline", O_RDONLY | O_CLOEXEC);
    assert_true(program >= 0);
    const pid_t process = fork();
    if (process != 0) {
        close(program);
        assert_true(process > 0);
        return process;
    }
    const struct rlimit size = {hardship.largest_file, hardship.largest_file};
    if (chdir(s->path) == 0 && redirect(hardship) && (!hardship.largest_file || setrlimit(RLIMIT_FSIZE, &size) == 0) &&
        (!hardship.unprivileged || getuid() != 0 || setuid(NOBODY) == 0) && prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 &&
        signal(SIGINT, SIG_DFL) != SIG_ERR)
        fexecve(program, arguments, (char *const[]){arena_text(&s->arena, "PATH=."), NULL});
    _exit(NOT_STARTED);
}

int night_wait(pid_t process)
{
    int state = 0;
    assert_int_equal(waitpid(process, &state, 0), process);
    return WIFEXITED(state) ? WEXITSTATUS(state) : -1;
}

pid_t night_worker_of(pid_t process)
{
    arena a = {0};
    const char *children = arena_format(&a, "/proc/%d/task/%d/children", process, process);
    long worker = 0;
    for (const double start = clock_seconds(); worker <= 0 && clock_seconds() - start < PATIENCE_SECONDS;
         usleep(1000)) {
        char line[32] = "";
        FILE *list = fopen(children, "r");
        if (list && fgets(line, sizeof line, list)) worker = strtol(line, NULL, 10);
        if (list) fclose(list);
    }
    arena_free(&a);
    assert_true(worker > 0);
    return (pid_t)worker;
}
