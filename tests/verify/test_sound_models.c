/* Sound models of unusual kinds raise no alarm, neither in our own steps nor as a file. */
#include "tests/support/migration.h"
#include "tests/support/verdicts.h"

static void expect(const char *model, const char *verdicts)
{
    for (int as_file = 0; as_file < 2; as_file++) {
        finding_list list = judge_trial((trial_run){model, .as_file = as_file});
        assert_verdicts(&list, verdicts);
        finding_list_free(&list);
    }
}

static void a_small_body_may_circle_far(void **state)
{
    (void)state;
    expect("bodies: {moon: {position: [7e6, 0, 0], velocity: [0, 7546, 0], " ROD "}}\n"
           "measures: {r: {type: distance, body1: moon, point2: [0, 0, 0]}}\n"
           "forces: {pull: {type: expression_force, body1: moon, point2: [0, 0, 0], force: 3.986e14 / r^2}}\n" STEPS(
               "10", "3000"),
           "PPPPP-");
    expect(GRAVITY
           "bodies: {bob: {mass: 1, inertia: [1e-12, 1e-12, 1e-12], position: [1, 0, 0], velocity: [0, 1, 0]}}\n"
           "measures: {l: {type: distance, body1: bob, point2: [0, 0, 0]}}\n"
           "drivers: {rope: {measure: l, motion: 1}}\n" STEPS("0.002", "0.6"),
           "PPPPP-");
}

static void smooth_friction_is_no_jump(void **state)
{
    (void)state;
    expect("bodies: {sled: {velocity: [0.2, 0, 0], " ROD "}}\n"
           "measures: {v: {type: velocity, body1: sled, component: x}}\n"
           "forces: {drag: {type: expression_force, body1: sled, direction: [1, 0, 0], force: -2 * tanh(v / "
           "0.01)}}\n" STEPS("0.001", "0.4"),
           "PPPPP-");
}

/* The last of 385 equal steps ends at t = 0.5005, and the last of 294 at t = 0.4998. */
static void equal_steps_may_end_beside_the_end_time(void **state)
{
    (void)state;
    expect(PENDULUM "solver: {type: HHT, newton: fixed, step: 0.0013, end_time: 0.5}\n", "PPPPP.");
    expect(PENDULUM "solver: {type: HHT, newton: fixed, step: 0.0017, end_time: 0.5}\n", "PPPPP.");
}

static void an_island_may_rest_beside_one_that_moves(void **state)
{
    (void)state;
    expect("bodies:\n  idle: {position: [0.516, -0.502, -0.684], orientation: [0.5, 0.1, -0.7, 0.5], " ROD "}\n"
           "  puck: {velocity: [1, 0, 0], " ROD "}\n"
           "joints: {pin: {type: revolute, body1: idle, location: [0.391, -0.299, -0.949],"
           " orientation: [0.8, -0.4, 0.2, 0.4]}}\n" STEPS("0.004", "0.2"),
           "PPPPP-");
}

static void an_island_may_rest_on_a_slack_spring_for_long(void **state)
{
    (void)state;
    expect("bodies:\n  idle: {position: [0.516, -0.502, -0.684], velocity: [1e-12, 0, 0], " ROD "}\n"
           "  puck: {velocity: [1, 0, 0], " ROD "}\n"
           "joints: {pin: {type: revolute, body1: idle, location: [0.391, -0.299, -0.949],"
           " orientation: [0.8, -0.4, 0.2, 0.4]}}\n"
           "forces: {tie: {type: spring_damper, body1: idle, point2: [1, 2, 3], stiffness: 0.1, damping: 0}}\n" STEPS(
               "3", "900"),
           "PPPPP-");
}

static void the_round_off_of_a_resting_body_is_no_motion(void **state)
{
    scratch_folder *s = *state;
    const process_result result = program_run(&s->arena, "verify", "tests/data/faults/resting_body.fds", "--results",
                                              "tests/data/faults/resting_body.srf");
    assert_exit(result, 3);
    assert_contains(result.output, "Nothing moved");
}

static void a_driver_may_follow_a_table_of_inputs(void **state)
{
    scratch_folder *s = *state;
    const char *table = scratch_write(s, "angle.csv", "t,angle\n0,0\n1,2\n");
    expect(arena_format(&s->arena,
                        PENDULUM
                        "inputs: {angle: 0}\ninput_table: '%s'\n"
                        "drivers: {motor: {joint: hinge, coordinate: az, motion: angle}}\n" STEPS("0.005", "0.5"),
                        table),
           "PPPPP-");
}

static void a_short_swing_does_not_hold_up_a_migration(void **state)
{
    scratch_folder *s = *state;
    archive_copy(s, "tests/data/field/short_swing", "swing", true);
    assert_exit(program_run_in(&s->arena, s->path, "migrate", "swing.fds", "-o", "out"), 0);
    assert_int_equal(summary_finding(s, "swing", CHECK_PENDULUM_PERIOD, SUBJECT_MODERN).verdict, VERDICT_UNPROVEN);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_small_body_may_circle_far),
        cmocka_unit_test(smooth_friction_is_no_jump),
        cmocka_unit_test(equal_steps_may_end_beside_the_end_time),
        cmocka_unit_test(an_island_may_rest_beside_one_that_moves),
        cmocka_unit_test(an_island_may_rest_on_a_slack_spring_for_long),
        scratch_unit_test(the_round_off_of_a_resting_body_is_no_motion),
        scratch_unit_test(a_driver_may_follow_a_table_of_inputs),
        scratch_unit_test(a_short_swing_does_not_hold_up_a_migration),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
