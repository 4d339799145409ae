/* `converge`, and the rule for chaos in `compare` and `migrate`, through the built program. */
#include <string.h>

#include "solver/integrators/integrator.h"
#include "tests/support/migration.h"

#define converge(s, ...) program_run(&(s)->arena, "converge", "-o", scratch_path(s, "out"), __VA_ARGS__)
#define ROD "references/rod_pendulum.yaml"

static finding refinement(scratch_folder *s, const char *name)
{
    return summary_finding(s, name, CHECK_CONVERGENCE, SUBJECT_MODERN);
}

/* The three heights come from a separate solver; the exact one is -0.00408726. */
static void the_rod_converges_with_second_order(void **state)
{
    scratch_folder *s = *state;
    const process_result result = converge(s, ROD, "--step", "0.004", "--end-time", "1");
    assert_exit(result, 0);
    assert_contains(result.output, "-0.0040721703  -0.0040833709  -0.0040862726  1.95   -0.004087287");
    assert_contains(result.output, "1.3e-06");
    assert_contains(refinement(s, "rod_pendulum").message, "The observed order is 2.00");
    assert_contains(scratch_read(s, "out/rod_pendulum/note.md"), "Extrapolated");
}

/* x = cos t has a range of 2 and a speed of 1. The trapezoidal rule lags by t h^2 / 12, which shows fully in the speed
 * at t = 2 pi. */
static const char *oscillator(scratch_folder *s, const char *steps)
{
    return scratch_write(
        s, "spring.yaml",
        arena_format(&s->arena,
                     "model: spring\nbodies: {block: {mass: 1, inertia: [1, 1, 1], position: [1, 0, 0]}}\n"
                     "measures: {x: {type: displacement, body1: block, point2: [0, 0, 0], component: x}}\n"
                     "forces: {spring: {type: expression_force, body1: block, direction: [1, 0, 0], force: -x}}\n"
                     "solver: {type: HHT, alpha: 0, end_time: 6.4, %s}\n",
                     steps));
}

static void the_estimate_holds_the_true_error(void **state)
{
    scratch_folder *s = *state;
    const double steps[] = {0.05, 0.2};
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        const double h = steps[i], error = 6.4 * h * h / 12;
        assert_exit(converge(s, oscillator(s, arena_format(&s->arena, "step: %g", h))), error < 1e-2 ? 0 : 1);
        assert_near(refinement(s, "spring").value / error, 1.01, 0.02); /* 15/16 + 1.25/16 */
    }
    assert_contains(refinement(s, "spring").remedy, "step 0.05");
    assert_exit(converge(s, oscillator(s, "step: 1, output_step: 6.4, adaptive: true, eps: 1e-7")), 0);
}

static void free_fall_is_exact(void **state)
{
    scratch_folder *s = *state;
    const char *path =
        scratch_write(s, "fall.yaml",
                      "model: fall\ngravity: [0, 0, -9.81]\nbodies: {stone: {mass: 1, inertia: [1, 1, 1]}}\n"
                      "solver: {type: HHT, end_time: 1, step: 0.01}\n");
    assert_exit(converge(s, path), 0);
    assert_contains(refinement(s, "fall").message, "no order");
}

static void negruts_form_has_first_order_on_a_rotor(void **state)
{
    scratch_folder *s = *state;
    const char *path = scratch_write(s, "rotor.yaml",
                                     "model: rotor\nbodies: {rotor: {element: rigid_body_euler, mass: 2, inertia: "
                                     "[0.1, 0.1, 0.2], angular_velocity: [0, 0, 10]}}\n"
                                     "solver: {type: HHT, form: negrut, end_time: 1, step: 0.0005}\n");
    assert_exit(converge(s, path), 0);
    assert_contains(refinement(s, "rotor").message, "and the method's is 1.");
}

static const char *double_pendulum(scratch_folder *s, const char *name, double torque)
{
    return scratch_write(
        s, name,
        arena_format(
            &s->arena,
            "model: rods\ngravity: [0, 0, -9.81]\nframes: {about_y: {z: [0, 1, 0]}}\nbodies:\n"
            "  upper: {mass: 1, inertia: [0.01, =1/12, =1/12], position: [0.5, 0, 0]}\n"
            "  lower: {mass: 1, inertia: [0.01, =1/12, =1/12], position: [1.5, 0, 0]}\njoints:\n"
            "  shoulder: {type: revolute, orientation: about_y, body1: upper, location: [0, 0, 0]}\n"
            "  elbow: {type: revolute, orientation: about_y, body1: lower, body2: upper, location: [1, 0, 0]}\n"
            "measures: {swing: {type: angle, body1: lower, orientation: about_y}}\n"
            "outputs: {turned: swing}\n"
            "forces: {stray: {type: expression_torque, body1: lower, axis: [0, 1, 0], torque: '%g * step(t, 9, 0, "
            "9.01, 1)'}}\n"
            "solver: {type: HHT, end_time: 12, step: 0.001, output_step: 0.02}\n",
            torque));
}

static void a_chaotic_run_converges_up_to_its_horizon(void **state)
{
    scratch_folder *s = *state;
    assert_exit(converge(s, double_pendulum(s, "rods.yaml", 0), "--end-time", "9"), 0);
    assert_contains(refinement(s, "rods").message, "chaotic");
    assert_contains(refinement(s, "rods").message, "restarted segments");
    assert_exit(converge(s, scratch_path(s, "rods.yaml"), "--step", "0.01"), 1);
}

static void both_files_must_follow_a_chaotic_model(void **state)
{
    scratch_folder *s = *state;
    arena *a = &s->arena;
    double_pendulum(s, "rods.yaml", 0);
    double_pendulum(s, "stray.yaml", 0.2);
    assert_exit(program_run_in(a, s->path, "run", "rods.yaml", "-o", "a.csv"), 0);
    assert_exit(program_run_in(a, s->path, "run", "rods.yaml", "--alpha", "-0.1001", "-o", "b.csv"), 0);
    assert_exit(program_run_in(a, s->path, "run", "stray.yaml", "-o", "stray.csv"), 0);
    assert_exit(program_run_in(a, s->path, "compare", "a.csv", "b.csv"), 1);
    const process_result result = program_run_in(a, s->path, "compare", "a.csv", "b.csv", "--model", "rods.yaml");
    assert_exit(result, 0);
    assert_contains(result.output, "in segments after");
    assert_exit(program_run_in(a, s->path, "compare", "a.csv", "stray.csv", "--model", "rods.yaml"), 1);
    assert_exit(program_run_in(a, s->path, "compare", "stray.csv", "a.csv", "--model", "rods.yaml"), 1);
}

static void every_integrator_climbs_its_ladder(void **state)
{
    scratch_folder *s = *state;
    const process_result result = converge(s, oscillator(s, "step: 0.05"), "--end-time", "1", "--integrators", "all");
    assert_exit(result, 0);
    assert_contains(result.output, "For this model use ");
    const char *table = strstr(result.output, "Error against CPU time");
    for (size_t i = 0; mb_integrator_at(i); i++)
        assert_contains(table ? table : "", arena_format(&s->arena, "    %s ", mb_integrator_at(i)->name));
    const process_result wrong = converge(s, ROD, "--integrators", "hht,verlet");
    assert_exit(wrong, 2);
    assert_contains(wrong.errors, "no integrator \"verlet\"");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_unit_test(the_rod_converges_with_second_order),
        scratch_unit_test(the_estimate_holds_the_true_error),
        scratch_unit_test(free_fall_is_exact),
        scratch_unit_test(negruts_form_has_first_order_on_a_rotor),
        scratch_unit_test(a_chaotic_run_converges_up_to_its_horizon),
        scratch_unit_test(both_files_must_follow_a_chaotic_model),
        scratch_unit_test(every_integrator_climbs_its_ladder),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
