/* What `run` offers beside its results: inputs, logs, its progress bar, and Ctrl-C. */
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "tests/support/program.h"

#define PUSHED                                                                                                         \
    "model: m\ninputs: {push: 0, lift: 0}\nbodies:\n  b: {mass: 1, inertia: [1, 1, 1]}\n"                              \
    "forces:\n  f: {type: expression_force, body1: b, direction: [1, 0, 0], force: push}\n"                            \
    "  g: {type: expression_force, body1: b, direction: [0, 1, 0], force: lift}\n"                                     \
    "solver: {type: HHT, step: 0.01, output_step: 1, end_time: 4}\n"

static const char *line_of(const char *text, int number)
{
    for (; number > 0 && *text; number--)
        text += strcspn(text, "\n") + 1;
    return text;
}

static double cell(const char *csv, int row, const char *column)
{
    const char *heading = strstr(csv, column), *at = line_of(csv, row + 1);
    assert_non_null(heading);
    for (; csv < heading; csv++)
        if (*csv == ',') at += strcspn(at, ",") + 1;
    return strtod(at, NULL);
}

static void inputs_follow_a_table(void **state)
{
    scratch_folder *s = *state;
    const char *model = scratch_write(s, "models/m.yaml", PUSHED);
    scratch_write(s, "in.csv", "t,push\n0.5,1\n2.5,5\n");
    const process_result run =
        program_run_in(&s->arena, s->path, "run", model, "--inputs", "in.csv", "--input", "lift=3");
    assert_exit(run, 0);
    const double forces[] = {1, 2, 4, 5, 5};
    for (int row = 0; row < 5; row++)
        assert_near(cell(run.output, row, "f.value"), forces[row], 1e-14);
    assert_near(cell(run.output, 4, "b.Rdot_x"), 0.5 + 6 + 7.5, 1e-4); /* the area, to second order */
    assert_near(cell(run.output, 4, "b.Rdot_y"), 12, 1e-12);
    assert_exit(program_run_in(&s->arena, s->path, "verify", model, "--inputs", "in.csv"), 0);
}

static void a_wrong_table_of_inputs_is_refused(void **state)
{
    scratch_folder *s = *state;
    static const char *const cases[][2] = {
        {"0,1\n1,2\n", "in.csv:1: table of inputs: the heading must name every column"},
        {"t,push\ns,N\n0,1\n", "no row of units"},
        {"t,push,lift\n0,1,n/a\n", "the column \"lift\" lacks its numbers"},
        {"t,pusch\n0,1\n", "did you mean \"push\"?"},
        {"t,push,push\n0,1,2\n", "has two columns"},
        {"t,lift\n0,1\n", "is set by --input too"},
        {"t,push\n0,1\n0,2\n", "in.csv:3: table of inputs: t must rise"},
        {"t,push\n0,1\n1,nan\n", "in.csv:3: \"nan\" is not a number"},
        {"t,push\n0,1\n", "nothing may be written over it"}};
    const char *model = scratch_write(s, "m.yaml", PUSHED);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *table = scratch_write(s, "in.csv", cases[i][0]);
        const process_result run =
            program_run(&s->arena, "run", model, "--inputs", table, "--input", "lift=1", "-o", table);
        assert_exit(run, 2);
        assert_contains(run.errors, cases[i][1]);
    }
}

static void the_logs_have_a_line_for_each_step(void **state)
{
    scratch_folder *s = *state;
    const char *model = scratch_write(s, "m.yaml", PUSHED);
    process_result run = program_run_in(&s->arena, s->path, "run", model, "--newton-fixed", "3", "--step", "0.25",
                                        "--linear-solver", "dense", "--step-log", "steps", "--timing-log", "times");
    assert_exit(run, 0);
    assert_contains(run.errors, "in the median");
    assert_contains(scratch_read(s, "steps"), "t h accepted iterations\n0.25 0.25 1 3\n0.5 0.25 1 3\n");
    assert_string_equal(line_of(scratch_read(s, "steps"), 16), "4 0.25 1 3\n");
    assert_contains(scratch_read(s, "times"), "t h seconds\n0.25 0.25 ");
    assert_true(strtod(line_of(scratch_read(s, "times"), 16) + strlen("4 0.25 "), NULL) > 0);
    run = program_run_in(&s->arena, s->path, "run", model, "-o", "a.csv", "--timing-log", "./a.csv");
    assert_exit(run, 2);
    assert_contains(run.errors, "two outputs");
}

/* Starts an endless run on a terminal, presses Ctrl-C once the bar shows, and gives what the terminal has shown. */
static const char *interrupt_a_run(scratch_folder *s, const char *model, const char *result)
{
    enum { ROOM = 1 << 14 };
    const int terminal = posix_openpt(O_RDWR | O_NOCTTY);
    assert_true(terminal >= 0 && grantpt(terminal) == 0 && unlockpt(terminal) == 0);
    const char *program = getenv("PLUMBLINE"), *device = ptsname(terminal);
    const pid_t child = fork();
    if (child == 0) {
        signal(SIGINT, SIG_DFL);
        alarm(60);
        setenv("TERM", "xterm", 1);
        if (program && device && setsid() >= 0 && dup2(open(device, O_RDWR), STDERR_FILENO) >= 0)
            execl(program, program, "run", model, "--end-time", "1e7", "--output-step", "100", "-o", result,
                  (char *)NULL);
        _exit(99);
    }
    char *shown = ARENA_NEW(&s->arena, char, ROOM);
    bool pressed = false;
    for (ssize_t length = 0, more = 1; more > 0; length += more) {
        more = read(terminal, shown + length, (size_t)(ROOM - 1 - length));
        if (!pressed && strstr(shown, " s left")) pressed = write(terminal, "\003", 1) == 1;
    }
    close(terminal);
    int ending = 0;
    assert_int_equal(waitpid(child, &ending, 0), child);
    assert_true(WIFEXITED(ending) && WEXITSTATUS(ending) == 2);
    return shown;
}

static void ctrl_c_keeps_the_rows_and_nothing_takes_them_for_whole(void **state)
{
    scratch_folder *s = *state;
    const char *model = scratch_write(s, "m.yaml", PUSHED);
    const char *const names[][3] = {{"a.csv", "a.partial.csv", "b.csv"}, {"c.srf", "c.partial.srf", "d.srf"}};
    scratch_write(s, "a.csv", "earlier");
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const char *shown = interrupt_a_run(s, model, scratch_path(s, names[i][0]));
        assert_contains(shown, "[........................] t = ");
        assert_contains(shown, "the run was stopped at t = ");
        assert_contains(shown, names[i][1]);
        const char *renamed = scratch_path(s, names[i][2]);
        assert_int_equal(rename(scratch_path(s, names[i][1]), renamed), 0);
        const process_result compared = program_run(&s->arena, "compare", renamed, renamed);
        assert_exit(compared, 3);
        assert_contains(compared.output, "stopped early");
    }
    assert_string_equal(scratch_read(s, "a.csv"), "earlier");
    assert_false(file_exists(scratch_path(s, "c.srf")));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_unit_test(inputs_follow_a_table),
        scratch_unit_test(a_wrong_table_of_inputs_is_refused),
        scratch_unit_test(the_logs_have_a_line_for_each_step),
        scratch_unit_test(ctrl_c_keeps_the_rows_and_nothing_takes_them_for_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
