/* The periods are closed forms; the errors are those of a separate solver, known to two digits. */
#include "references/pendulum.h"
#include "tests/support/verdicts.h"

static void the_closed_form_holds_at_any_amplitude(void **state)
{
    (void)state;
    const double rod = sqrt(4.905 / (1.0 / 12 + 0.25)), digits = 1e-11;
    assert_near(pendulum_solve(sqrt(9.81 / 0.5), M_PI / 6, 0).period, 1.44319779121, digits);
    assert_near(pendulum_solve(sqrt(9.81), M_PI / 3, 0).period, 2.15287466688, digits);
    assert_near(pendulum_solve(sqrt(9.81), M_PI * 179 / 180, 0).period, 7.82579683754, digits);
    assert_near(pendulum_solve(rod, M_PI / 2, 3).period, 2.09722070680, digits);
    assert_near(pendulum_solve(rod, M_PI / 2, 8).period, 0.820763985187, digits);
    assert_true(pendulum_solve(rod, M_PI / 2, 8).over_the_top && isinf(pendulum_solve(1, 0, 2).period));
}

static void expect(const char *model, verdict expected, const char *words, double error)
{
    finding_list list = judge_trial((trial_run){model});
    const finding *period = finding_of(&list, CHECK_PENDULUM_PERIOD);
    assert_contains(period->message, words);
    assert_int_equal(period->verdict, expected);
    if (error > 0) assert_near(period->value, error, 0.1 * error);
    finding_list_free(&list);
}

static void periods_are_measured(void **state)
{
    (void)state;
    expect(PENDULUM STEPS("1.0e-3", "3"), VERDICT_PASS, "1.933335 s", 4.2e-6);
    expect(PENDULUM STEPS("0.05", "10"), VERDICT_FAIL, "too slowly", 9.3e-3);
    expect(ROD_PENDULUM("-9.81",
                        ROD ", velocity: [0, 0, -4], angular_velocity: [0, 8, 0]") "solver: {type: HHT, step: 1.0e-3, "
                                                                                   "end_time: 10, keep_order: false}",
           VERDICT_PASS, "0.820764 s", 3.8e-6);
    expect(PENDULUM STEPS("5.0e-3", "1.6"), VERDICT_PASS, "1.933335 s", 0);
    expect(PENDULUM STEPS("5.0e-3", "1"), VERDICT_UNPROVEN, "too short", 0);
    expect(ROD_PENDULUM("-9.81", ROD ", velocity: [0, 0, =-sqrt(29.43) / 2], angular_velocity: [0, =sqrt(29.43), 0]")
               STEPS("5.0e-3", "1"),
           VERDICT_UNPROVEN, "upright", 0);
}

/* The period goes with the inverse root of gravity. */
static void a_period_that_is_too_short_fails(void **state)
{
    (void)state;
    finding_list list = judge_trial(
        (trial_run){PENDULUM STEPS("5.0e-3", "3"), ROD_PENDULUM("=-1.02 * 9.81", ROD) STEPS("5.0e-3", "3")});
    assert_verdicts(&list, ".....F");
    assert_figure(&list, CHECK_PENDULUM_PERIOD, "period", 1 - 1 / sqrt(1.02));
    finding_list_free(&list);
}

static void pendulums_are_recognised_by_their_motion(void **state)
{
    (void)state;
    /* A tilted axis (0, 0.6, 0.8), turning at 1 rad/s. */
    expect("gravity: [0, 0, -9.81]\nbodies: {rod: {mass: 1, inertia: [0.01, 0.08, 0.05], position: [0.5, 0, 0],\n"
           "  velocity: [0, 0.4, -0.3], angular_velocity: [0, 0.6, 0.8]}}\n"
           "joints: {hinge: {type: revolute, body1: rod, orientation: [=sqrt(0.9), =-sqrt(0.1), 0, 0]}}\n" STEPS(
               "5.0e-3", "4"),
           VERDICT_PASS, "2.440034 s", 0);
    /* A door on two ball joints. */
    expect("gravity: [0, 0, -9.81]\nbodies: {door: {position: [0.5, 0, 0], " ROD "}}\n"
           "joints: {a: {type: spherical, body1: door, location: [0, -0.2, 0]},\n"
           "  b: {type: spherical, body1: door, location: [0, 0.2, 0]}}\n" STEPS("5.0e-3", "3"),
           VERDICT_PASS, "1.933335 s", 0);
    /* The rod in two welded halves, on a post that stands still. */
    expect("gravity: [0, 0, -9.81]\nbodies:\n  post: {" ROD "}\n"
           "  a: {mass: 0.5, inertia: [0.005, =1 / 96, =1 / 96], position: [0.25, 0, 0]}\n"
           "  b: {mass: 0.5, inertia: [0.005, =1 / 96, =1 / 96], position: [0.75, 0, 0]}\n"
           "joints: {foot: {type: fixed, body1: post}, hinge: {body1: a, body2: post, " HINGE_ABOUT_Y "},\n"
           "  weld: {type: fixed, body1: b, body2: a, location: [0.5, 0, 0]}}\n" STEPS("5.0e-3", "3"),
           VERDICT_PASS, "1.933335 s", 0);
    expect(PENDULUM
           "forces: {damper: {type: spring_damper, body1: rod, point2: [0, 0, 1], stiffness: 0, damping: 0.1}}\n" STEPS(
               "1.0e-2", "1"),
           VERDICT_SKIPPED, "No part", 0);
    /* A ladder that slides down a wall turns about one line at each instant, but not about the same. */
    expect("gravity: [0, 0, -9.81]\nbodies: {ladder: {position: [0.3, 0, 0.4], " ROD "}}\n"
           "joints: {floor: {type: generic, body1: ladder, location: [0.6, 0, 0], fix: [dy, dz, ax, az]},\n"
           "  wall: {type: generic, body1: ladder, location: [0, 0, 0.8], fix: [dx]}}\n" STEPS("5.0e-3", "0.2"),
           VERDICT_SKIPPED, "No part", 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_closed_form_holds_at_any_amplitude),
        cmocka_unit_test(periods_are_measured),
        cmocka_unit_test(a_period_that_is_too_short_fails),
        cmocka_unit_test(pendulums_are_recognised_by_their_motion),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
