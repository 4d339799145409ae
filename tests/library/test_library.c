/* libplumbline through its header, as it is built and installed, and in real time. */
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/path.h"
#include "base/text.h"
#include "library/plumbline.h"
#include "tests/support/models.h"
#include "tests/support/program.h"
#include "tests/support/runs.h"

#define PUSHED                                                                                                         \
    "format: 1\nmodel: m\ninputs: {push: 0}\nbodies:\n  b: {mass: 2, inertia: [1, 1, 1]}\n"                            \
    "forces:\n  f: {type: expression_force, body1: b, direction: [1, 0, 0], force: push}\n"                            \
    "solver: {type: HHT, step: 0.001, end_time: 1}\n"

static plumbline *load(const char *path, const plumbline_option *options, size_t count)
{
    plumbline *sim = NULL;
    if (plumbline_load(path, options, count, &sim) != PLUMBLINE_OK) fail_msg("%s", plumbline_messages(sim));
    return sim;
}

/* 4 N on 2 kg from t = 0.5 on. HHT sees the jump half a step late; an explicit method is exact. */
static void an_input_moves_a_body_under_any_integrator(void **state)
{
    const char *path = scratch_write(*state, "m.yaml", PUSHED);
    const plumbline_option methods[] = {{"newton-fixed", "2"}, {"integrator", "rk45"}, {"integrator", "bdf"}};
    const double tolerances[] = {1.01e-3, 1e-12, 1e-6};
    for (size_t i = 0; i < COUNT_OF(methods); i++) {
        plumbline *sim = load(path, &methods[i], 1);
        const int speed = plumbline_find_channel(sim, "b.Rdot_x"), force = plumbline_find_channel(sim, "f.value");
        assert_int_equal(plumbline_advance(sim, 0.5), PLUMBLINE_OK);
        assert_int_equal(plumbline_set_input(sim, plumbline_find_input(sim, "push"), 4), PLUMBLINE_OK);
        assert_near(plumbline_read(sim, force), 0, 0);
        assert_int_equal(plumbline_advance(sim, 0.6), PLUMBLINE_OK);
        assert_near(plumbline_read(sim, force), 4, 0);
        assert_int_equal(plumbline_advance(sim, 7), PLUMBLINE_OK);
        assert_int_equal(plumbline_step(sim), PLUMBLINE_FINISHED);
        assert_near(plumbline_time(sim), 1, 1e-15);
        assert_near(plumbline_read(sim, speed), 1, tolerances[i]);
        assert_string_equal(plumbline_messages(sim), "");
        plumbline_free(sim);
    }
}

static void mistakes_get_a_status_and_a_message(void **state)
{
    const char *path = scratch_write(*state, "m.yaml", PUSHED);
    plumbline *sim = NULL;
    assert_int_equal(plumbline_load(path, &(plumbline_option){"step", "fast"}, 1, &sim), PLUMBLINE_BAD_INPUT);
    assert_contains(plumbline_messages(sim), "--step: \"fast\" is not a number");
    assert_int_equal(plumbline_step(sim), PLUMBLINE_BAD_INPUT);
    assert_true(isnan(plumbline_time(sim)) && isnan(plumbline_read(sim, 0)));
    plumbline_free(sim);
    sim = load(path, NULL, 0);
    assert_int_equal(plumbline_find_channel(sim, "b.Rdotx"), -1);
    assert_true(isnan(plumbline_read(sim, -1)));
    assert_null(plumbline_input_name(sim, 1));
    assert_int_equal(plumbline_set_input(sim, 1, 0), PLUMBLINE_BAD_INPUT);
    assert_int_equal(plumbline_set_input(sim, 0, NAN), PLUMBLINE_BAD_INPUT);
    const char *messages = plumbline_messages(sim);
    assert_contains(messages, "there is no channel \"b.Rdotx\"; did you mean \"b.Rdot_x\"?\n");
    assert_contains(messages, "input \"push\" is not a finite number\n");
    plumbline_free(sim);
    sim = load(path, &(plumbline_option){"inputs", scratch_write(*state, "in.csv", "t,push\n0,1\n")}, 1);
    assert_int_equal(plumbline_set_input(sim, 0, 2), PLUMBLINE_BAD_INPUT);
    assert_contains(plumbline_messages(sim), "follows a table");
    plumbline_free(sim);
}

/* The spheres are far too soft to stop each other, and their centres meet within the step that ends at t = 0.11. */
static void no_step_follows_one_that_ends_in_a_forbidden_state(void **state)
{
    static const char model[] =
        "format: 1\nmodel: m\nbodies:\n  a: {mass: 1, inertia: [1, 1, 1], velocity: [10, 0, 0]}\n"
        "  b: {mass: 1, inertia: [1, 1, 1], position: [1.05, 0, 0]}\n"
        "forces:\n  c: {type: contact, geometry: sphere_sphere, body1: a, body2: b, radius: 0.1, radius2: 0.1,"
        " stiffness: 1}\n"
        "solver: {type: HHT, newton: fixed, step: 0.01, end_time: 1}\n";
    plumbline *sim = load(scratch_write(*state, "m.yaml", model), NULL, 0);
    assert_int_equal(plumbline_advance(sim, 1), PLUMBLINE_FAILED);
    assert_contains(plumbline_messages(sim), "pass through each other");
    assert_int_equal(plumbline_step(sim), PLUMBLINE_FAILED);
    assert_contains(plumbline_messages(sim), "has failed at t = 0.11, and cannot go on");
    plumbline_free(sim);
}

static const char *output_of(arena *a, const char *const *argv)
{
    process_result result;
    diag d = {0};
    assert_ok(process_run(a, &(process_request){.argv = argv, .time_limit = 100}, &result, &d), &d);
    return result.output;
}

static const char *built(arena *a, const char *name)
{
    return path_join(a, path_folder(a, getenv("PLUMBLINE")), name);
}

static void the_example_balances_its_pole_with_either_library(void **state)
{
    arena *a = &((scratch_folder *)*state)->arena;
    const char *shown = output_of(a, (const char *[]){built(a, "examples/balance"), NULL});
    assert_contains(shown, "\n 10.00 ");
    char *last = strstr(shown, "\n 10.00 ");
    assert_near(strtod(last, &last), 10, 0);
    assert_near(strtod(last, &last), 1, 1e-4); /* the slowest pole of the closed loop decays as exp(-1.3 t) */
    assert_near(strtod(last, &last), 0, 1e-4);
    assert_string_equal(output_of(a, (const char *[]){built(a, "examples/balance-static"), NULL}), shown);
}

static void only_the_interface_is_visible(void **state)
{
    arena *a = &((scratch_folder *)*state)->arena;
    const char *const files[][2] = {{"--dynamic", "lib/libplumbline.so"}, {"--extern-only", "lib/libplumbline.a"}};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        const char *names = output_of(a, (const char *[]){"nm", "--defined-only", "--format=just-symbols", files[i][0],
                                                          built(a, files[i][1]), NULL});
        assert_contains(names, "plumbline_step\n");
        for (const char *name = names; *name; name += strcspn(name, "\n") + 1)
            if (!text_starts_with(name, "plumbline_")) fail_msg("%s shows %.40s", files[i][1], name);
    }
}

/* Every allocation of the process is counted, those of other libraries too. */
/* NOLINTBEGIN(bugprone-*,cert-dcl*,cppcoreguidelines-*,readability-inconsistent-*) */
static volatile size_t allocations;
#ifdef __SANITIZE_ADDRESS__
void __sanitizer_malloc_hook(const volatile void *block, size_t size);
void __sanitizer_malloc_hook(const volatile void *block, size_t size)
{
    allocations += block || size;
}
#else
void *__libc_malloc(size_t size), *__libc_calloc(size_t count, size_t size), *__libc_realloc(void *block, size_t size),
    *__libc_memalign(size_t alignment, size_t size);
#define COUNTED(name, parameters, call)                                                                                \
    void *name parameters                                                                                              \
    {                                                                                                                  \
        allocations++;                                                                                                 \
        return call;                                                                                                   \
    }
COUNTED(malloc, (size_t size), __libc_malloc(size))
COUNTED(calloc, (size_t count, size_t size), __libc_calloc(count, size))
COUNTED(realloc, (void *block, size_t size), __libc_realloc(block, size))
COUNTED(aligned_alloc, (size_t alignment, size_t size), __libc_memalign(alignment, size))
#endif
/* NOLINTEND(bugprone-*,cert-dcl*,cppcoreguidelines-*,readability-inconsistent-*) */

/* From here on the kernel ends this process at any system call but its exit. */
static bool forbid_system_calls(void)
{
    struct sock_filter rules[] = {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
                                  BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_exit_group, 0, 1),
                                  BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
                                  BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS)};
    return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
           prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){COUNT_OF(rules), rules}) == 0;
}

enum { CLEAN, ALLOCATED, BROKE_DOWN, NO_FILTER };

static int drive_to_the_end(plumbline *sim)
{
    const size_t before = allocations;
    plumbline_status status = PLUMBLINE_OK;
    while (status == PLUMBLINE_OK && isfinite(plumbline_read(sim, 0))) {
        if (plumbline_input_name(sim, 0)) plumbline_set_input(sim, 0, 1 + sin(plumbline_time(sim)));
        status = plumbline_step(sim);
    }
    return status != PLUMBLINE_FINISHED ? BROKE_DOWN : allocations == before ? CLEAN : ALLOCATED;
}

static void expect_clean_steps(plumbline *sim)
{
    const pid_t child = fork();
    if (child == 0) syscall(SYS_exit_group, forbid_system_calls() ? drive_to_the_end(sim) : NO_FILTER);
    int ending = 0;
    assert_int_equal(waitpid(child, &ending, 0), child);
    assert_true(WIFEXITED(ending));
    if (WEXITSTATUS(ending) == NO_FILTER)
        print_message("this system cannot forbid system calls, so only allocations are counted\n");
    else
        assert_int_equal(WEXITSTATUS(ending), CLEAN);
    assert_int_equal(drive_to_the_end(sim), CLEAN);
}

/* Bodies that tumble, so that the pivots change; a point mass, whose idle turns are searched for in every step; and a
 * spring that leaves its range, which is worth a warning. */
#define TUMBLING                                                                                                       \
    "format: 1\nmodel: m\n" GRAVITY "inputs: {drive: 0}\nbodies:\n"                                                    \
    "  arm: {" ROD ", position: [0.5, 0, 0], angular_velocity: [0, 20, 0], velocity: [0, 0, -10]}\n"                   \
    "  top: {" ROD ", position: [1.5, 0, 0], angular_velocity: [30, 5, 9]}\n"                                          \
    "  bob: {mass: 0.1, inertia: [0, 0, 0], position: [2, 0.3, 0]}\n"                                                  \
    "joints:\n  pin: {" HINGE_ABOUT_Y ", body1: arm}\n"                                                                \
    "  ball: {type: spherical, body1: top, body2: arm, location: [1, 0, 0]}\n"                                         \
    "  string: {type: spherical, body1: bob, body2: top, location: [2, 0, 0]}\n"                                       \
    "forces:\n  motor: {type: expression_torque, body1: arm, axis: [0, 1, 0], torque: drive}\n"                        \
    "  coil: {type: torsion_spring, body1: arm, orientation: [0.7071067811865476, -0.7071067811865476, 0, 0], "        \
    "stiffness: 0.01}\nsolver: {type: HHT, step: 0.001, end_time: 1, newton: fixed}\n"

static void a_real_time_step_neither_allocates_nor_calls_the_system(void **state)
{
    const char *path = scratch_write(*state, "m.yaml", TUMBLING);
    plumbline *sim = load(path, NULL, 0);
    expect_clean_steps(sim);
    assert_contains(plumbline_messages(sim), "passes half a turn");
    plumbline_free(sim);
    sim = load(path, (plumbline_option[]){{"linear-solver", "sparselu"}, {"end-time", "0.01"}}, 2);
    assert_int_equal(drive_to_the_end(sim), ALLOCATED); /* so the count can tell */
    plumbline_free(sim);
}

static void nor_does_one_of_the_car(void **state)
{
    (void)state;
    const plumbline_option options[] = {{"newton-fixed", "2"}, {"end-time", "1.2"}};
    plumbline *sim = load(shared_path("corpus/freedyn2/scaling/car_1.fds"), options, COUNT_OF(options));
    expect_clean_steps(sim);
    plumbline_free(sim);
}

static void every_real_time_step_does_the_same_work(void **state)
{
    (void)state;
    mb_model *model = model_from_text(TUMBLING);
    mb_state *run = NULL;
    assert_ok(mb_state_create(model, NULL, &run, NULL), NULL);
    const mb_statistics *work = mb_state_statistics(run);
    for (size_t step = 1; !mb_state_finished(run); step++) {
        assert_ok(mb_state_step(run, NULL), NULL);
        assert_int_equal(work->corrections, 2 * step);
        assert_int_equal(work->factorisations, step);
    }
    assert_int_equal(work->steps, 1000);
    mb_state_free(run);
    mb_model_free(model);
}

/* In Turkish the capital of i is not I, numbers have commas, and the C library words its errors otherwise. */
static void the_locale_of_the_host_changes_nothing(void **state)
{
    scratch_folder *s = *state;
    const char *const argv[] = {"localedef", "-i", "tr_TR", "-f", "ISO-8859-9", scratch_path(s, "dotless"), NULL};
    if (process_run(&s->arena, &(process_request){.argv = argv}, &(process_result){0}, NULL) != MB_OK) {
        print_message("Skipped: no Turkish locale can be built; install the package locales.\n");
        skip();
    }
    setenv("LOCPATH", s->path, 1);
    const char *const paths[] = {"tests/data/probes/blocks/flex_pendulum.fds", "tests/data/elements/mesh_contacts.yaml",
                                 "examples/pendulum.yaml", "absent.yaml",
                                 scratch_write(s, "m.yaml", PUSHED "gravity: [0, 0, -0.5]\nparameters: {p: =1.5 +}\n")};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        const char *outcomes[2];
        for (size_t k = 0; k < 2; k++) {
            assert_non_null(setlocale(LC_ALL, k ? "dotless" : "C"));
            plumbline *sim = NULL;
            plumbline_load(paths[i], &(plumbline_option){"end-time", "0.02"}, 1, &sim);
            plumbline_advance(sim, 0.002);
            plumbline_advance(sim, -0.5);
            outcomes[k] = arena_format(&s->arena, "%a %s", plumbline_read(sim, 0), plumbline_messages(sim));
            plumbline_free(sim);
        }
        assert_string_equal(localeconv()->decimal_point, ",");
        setlocale(LC_ALL, "C");
        assert_string_equal(outcomes[1], outcomes[0]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_unit_test(the_locale_of_the_host_changes_nothing),
        scratch_unit_test(an_input_moves_a_body_under_any_integrator),
        scratch_unit_test(mistakes_get_a_status_and_a_message),
        scratch_unit_test(no_step_follows_one_that_ends_in_a_forbidden_state),
        scratch_unit_test(the_example_balances_its_pole_with_either_library),
        scratch_unit_test(only_the_interface_is_visible),
        scratch_unit_test(a_real_time_step_neither_allocates_nor_calls_the_system),
        cmocka_unit_test(nor_does_one_of_the_car),
        cmocka_unit_test(every_real_time_step_does_the_same_work),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
