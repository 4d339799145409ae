/* The integrators of the acceleration form as a user meets them: in `verify` and `converge`. */
#include "tests/support/program.h"

/* Long steps, a pole of the joint forces, a motion that joint coordinates make trivial, and short soft contacts each
 * once made a right run fail. */
static void right_runs_pass_their_checks(void **state)
{
    arena *a = &((scratch_folder *)*state)->arena;
    static const char *const cases[][2] = {{"references/double_four_bar.yaml", "dop853"},
                                           {"references/andrews_redundant.yaml", "dop853"},
                                           {"references/driven_crank.yaml", "bdf"},
                                           {"references/soft_contacts.yaml", "rk45"},
                                           {"references/stopped_pendulum.yaml", "lsoda"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_exit(program_run(a, "verify", cases[i][0], "--integrator", cases[i][1]), 0);
}

static void a_loose_run_fails_and_is_told_which_key_to_change(void **state)
{
    arena *a = &((scratch_folder *)*state)->arena;
    const process_result loose =
        program_run(a, "verify", "references/rod_pendulum.yaml", "--integrator", "rk23", "--rtol", "0.02");
    assert_exit(loose, 1);
    assert_contains(loose.output, "`rtol` from 0.02");
    assert_exit(program_run(a, "verify", "references/rod_pendulum.yaml", "--integrator", "euler"), 1);
}

static void the_second_opinion_comes_from_another_family(void **state)
{
    arena *a = &((scratch_folder *)*state)->arena;
    const process_result of_hht = program_run(a, "converge", "references/rod_pendulum.yaml", "--end-time", "1");
    assert_exit(of_hht, 0);
    assert_contains(of_hht.output, "with the run by dop853");
    const process_result of_rk45 =
        program_run(a, "converge", "references/rod_pendulum.yaml", "--end-time", "1", "--integrator", "rk45");
    assert_exit(of_rk45, 0);
    assert_contains(of_rk45.output, "with the run by adams_bdf");
}

/* The crank has the length 1, and the driver asks for more from t = 0.5195 on. */
static void fixed_steps_stop_where_a_mechanism_locks(void **state)
{
    scratch_folder *s = *state;
    static const char *const coordinates[] = {"tree", "absolute"};
    for (size_t i = 0; i < COUNT_OF(coordinates); i++) {
        const char *model =
            arena_format(&s->arena,
                         "format: 1\nmodel: m\nbodies: {b: {mass: 1, inertia: [1, 1, 1], position: [0.6, 0.8, 0]}}\n"
                         "joints: {h: {type: revolute, body1: b}}\n"
                         "measures: {x: {type: displacement, body1: b, component: x}}\n"
                         "drivers: {d: {measure: x, motion: 0.6 + 0.77 * t}}\n"
                         "solver: {type: euler, coordinates: %s, step: 0.01, end_time: 0.6}\n",
                         coordinates[i]);
        const process_result run =
            program_run(&s->arena, "run", scratch_write(s, "m.yaml", model), "-o", scratch_path(s, "m.csv"));
        assert_exit(run, 2);
        assert_contains(run.errors, "stops at t = 0.51 of 0.6");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {scratch_unit_test(right_runs_pass_their_checks),
                                       scratch_unit_test(a_loose_run_fails_and_is_told_which_key_to_change),
                                       scratch_unit_test(fixed_steps_stop_where_a_mechanism_locks),
                                       scratch_unit_test(the_second_opinion_comes_from_another_family)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
