/* Laws that jump, kink or pulse, on a mass of 1 that moves along x; the motions are known in closed form. */
#include "base/text.h"
#include "tests/support/models.h"
#include "tests/support/runs.h"
#include "tests/support/testing.h"

static const char *const step_kinds[] = {"step: 0.01", "step: 0.05, adaptive: true, eps: 1.0e-7"};

static run_end push(const char *force, double speed, const char *solver, const char *more)
{
    mb_model *model = model_from_format(
        "format: 1\nmodel: test\n%sbodies:\n  a: {mass: 1, inertia: [1, 1, 1], velocity: [%.6f, 0, 0]}\n"
        "joints:\n  rail: {type: generic, body1: a, fix: [dy, dz, ax, ay, az]}\n"
        "measures:\n  x: {type: displacement, body1: a, component: x}\n  v: {type: velocity, body1: a, component: x}\n"
        "forces:\n  f: {type: expression_force, body1: a, direction: [1, 0, 0], force: '%s'}\n"
        "solver: {type: HHT, end_time: 2, %s}\n",
        more, speed, force, solver);
    return run_and_free(model, NULL, NULL, NULL);
}

/* Between its jumps each force is constant, for which the method is exact. */
static void a_force_that_jumps_costs_no_accuracy(void **state)
{
    (void)state;
    const struct {
        const char *force;
        double speed, x, v;
    } cases[] = {
        {"t >= 1", 0, 0.5, 1},
        {"t > 1", 0, 0.5, 1},
        {"t > 0", 0, 2, 2},
        {"t > 0.7654", 0, 1.2346 * 1.2346 / 2, 1.2346},
        {"t^2 > 2", 0, (2 - M_SQRT2) * (2 - M_SQRT2) / 2, 2 - M_SQRT2},
        {"floor(2 * t)", 0, (1.5 * 1.5 + 1 + 0.25) / 2, 3},
        {"-2 * sign(x)", 1, 0, 1},
        {"if_else(v < 0.777, 1, 0.5)", 0, 2 - 1.223 * 1.223 / 4, 0.777 + 1.223 / 2},
        {"1000 * (t > 1.0031) * (t < 1.0041)", 0, 2 - 1.0036, 1},
        {"1500 * (abs(x - 1.0035) < 0.0005)", 1, 1.004 + 2 * (2 - 1.003 - 1.0 / 1500), 2},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        for (size_t k = 0; k < COUNT_OF(step_kinds); k++) {
            const run_end end = push(cases[i].force, cases[i].speed, step_kinds[k], "");
            assert_near(end.q[0][0], cases[i].x, 1e-7);
            assert_near(end.v[0][0], cases[i].v, 1e-7);
            assert_true(end.statistics.steps < 260);
        }
}

/* Each pulse lies within one step and is 0 at its ends. 2 % allow for the few steps that it gets. */
static void no_step_walks_over_a_smooth_pulse(void **state)
{
    (void)state;
    const char *const table = "splines:\n  bump: {x: [0, 1, 1.002, 1.003, 1.0035, 1.004, 1.005, 1.007, 3], "
                              "y: [0, 0, 0, 0, 1, 0, 0, 0, 0]}\n";
    const struct {
        const char *force;
        double impulse;
    } cases[] = {
        {"if_else(inrange(1.003, t, 1.004), sin(pi * (t - 1.003) / 0.001), 0)", 0.002 / M_PI},
        {"max(0, 1 - ((x - 1.0035) / 0.0005)^2)", 0.002 / 3},
        {"step(t, 1.003, 0, 1.0035, 1) - step(t, 1.0035, 0, 1.004, 1)", 0.0005},
        {"exp(-((t - 1.0035) / 0.0002)^2)", 0.0002 * sqrt(M_PI)},
        {"exp(-((x - 1.0035) / 0.0002)^2)", 0.0002 * sqrt(M_PI)},
        {"tanh((x - 1.003) / 0.0001) - tanh((x - 1.004) / 0.0001)", 0.002},
        {"bump(t)", 0.0005},
        {"bump(x)", 0.0005},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        for (size_t k = 0; k < COUNT_OF(step_kinds); k++) {
            const run_end end = push(cases[i].force, 1, step_kinds[k], table);
            assert_near((end.v[0][0] - 1) / cases[i].impulse, 1, 0.02);
            assert_true(end.statistics.steps < 400);
        }
}

/* It stops at t = 1/3 and x = 1/6. A force of 6 from t = 1.5 on breaks it loose again. */
static void dry_friction_sticks_without_chatter(void **state)
{
    (void)state;
    const struct {
        const char *force;
        double x, v;
    } cases[] = {{"-3 * sign(v)", 1.0 / 6, 0},
                 {"if_else(v > 0, -4, 2) + 1", 1.0 / 6, 0},
                 {"-3 * sign(v) + 6 * (t > 1.5)", 1.0 / 6 + 0.375, 1.5}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        for (size_t k = 0; k < COUNT_OF(step_kinds); k++) {
            const run_end end = push(cases[i].force, 1, step_kinds[k], "");
            assert_near(end.q[0][0], cases[i].x, 1e-5);
            assert_near(end.v[0][0], cases[i].v, 1e-6);
            assert_true(end.statistics.steps < 260);
        }
}

static void a_finely_tabulated_curve_costs_no_steps(void **state)
{
    (void)state;
    text_buffer table = {0};
    for (int column = 0; column < 2; column++) {
        text_add(&table, column ? "], y: [" : "splines:\n  wave: {x: [");
        for (int i = 0; i < 10000; i++)
            text_format(&table, "%s%.12f", i ? ", " : "", column ? sin(3 * i * 2.5e-4) : i * 2.5e-4);
    }
    text_add(&table, "]}\n");
    const run_end end = push("wave(t)", 0, "step: 0.01", text_view(&table));
    text_free(&table);
    assert_int_equal(end.statistics.steps, 200);
    assert_int_equal(end.statistics.switches, 0);
    assert_near(end.v[0][0], (1 - cos(6)) / 3, 1e-4);
}

static void the_frozen_profiles_keep_their_steps(void **state)
{
    (void)state;
    const char *const solvers[] = {"step: 0.01, keep_order: false", "step: 0.01, newton: fixed"};
    for (size_t i = 0; i < COUNT_OF(solvers); i++)
        assert_int_equal(push("t > 0.7654", 0, solvers[i], "").statistics.steps, 200);
    assert_int_equal(push("t > 0.7654", 0, "step: 0.01", "").statistics.steps, 201);
}

static void a_motion_that_jumps_is_refused(void **state)
{
    (void)state;
    mb_model *model =
        model_from_text("model: test\nbodies:\n  a: {mass: 1, inertia: [1, 1, 1]}\nmeasures:\n"
                        "  x: {type: displacement, body1: a, component: x}\ndrivers:\n"
                        "  d: {measure: x, motion: 't > 0.5'}\nsolver: {type: HHT, end_time: 1, step: 0.01}\n");
    diag d = {0};
    assert_int_equal(mb_run(model, NULL, NULL, NULL, &d), MB_FAILED);
    assert_diag(&d, "jumps by 1, which would take an infinite load");
    diag_free(&d);
    mb_model_free(model);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_force_that_jumps_costs_no_accuracy),
        cmocka_unit_test(no_step_walks_over_a_smooth_pulse),
        cmocka_unit_test(dry_friction_sticks_without_chatter),
        cmocka_unit_test(a_finely_tabulated_curve_costs_no_steps),
        cmocka_unit_test(the_frozen_profiles_keep_their_steps),
        cmocka_unit_test(a_motion_that_jumps_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
