/* The expected figures are those of a separate solver and checker, known to two digits, or closed forms. */
#include "tests/support/verdicts.h"

#define FREE_BODY(inertia)                                                                                             \
    "gravity: [0, 0, 0]\nbodies: {top: {mass: 2, inertia: " inertia ", velocity: [0.1, 0, 0],"                         \
    " angular_velocity: [0.5, 2, 0.1]}}\n" STEPS("4.0e-3", "10")

static bool negate_multipliers(frame *row, size_t index)
{
    (void)index;
    for (size_t i = 0; i < 5; i++)
        row->part[FRAME_MULTIPLIER][i] *= -1;
    return true;
}

static void reactions_are_vouched_for(void **state)
{
    (void)state;
    finding_list list = judge_trial((trial_run){PENDULUM STEPS("1.0e-3", "4")});
    assert_true(part_figure(&list, CHECK_LINEAR_MOMENTUM, "totals") < 1e-5);
    assert_true(part_figure(&list, CHECK_ANGULAR_MOMENTUM, "totals") < 2e-5);
    finding_list_free(&list);
    list = judge_trial((trial_run){PENDULUM STEPS("2.0e-3", "4"), .spoil = negate_multipliers});
    assert_verdicts(&list, "P.FFPP");
    assert_figure(&list, CHECK_LINEAR_MOMENTUM, "totals", 1.2);
    assert_figure(&list, CHECK_ANGULAR_MOMENTUM, "totals", 1.5);
    assert_true(part_figure(&list, CHECK_LINEAR_MOMENTUM, "free directions") < 1e-4);
    assert_true(part_figure(&list, CHECK_ENERGY, "gain") < 1e-4);
    finding_list_free(&list);
}

/* A body with three equal moments has no gyroscopic term, and keeps its energy in the other's eyes too. */
static void a_missing_gyroscopic_term_passes_energy_but_not_momentum(void **state)
{
    (void)state;
    finding_list list = judge_trial((trial_run){FREE_BODY("[0.1, 0.2, 0.3]"), FREE_BODY("[0.2, 0.2, 0.2]")});
    assert_verdicts(&list, "PPPFP-");
    assert_figure(&list, CHECK_ANGULAR_MOMENTUM, "conserved", 0.25);
    finding_list_free(&list);
    list = judge_trial((trial_run){FREE_BODY("[0.1, 0.2, 0.3]")});
    assert_verdicts(&list, "PPPPP-");
    assert_true(part_figure(&list, CHECK_LINEAR_MOMENTUM, "conserved") < 1e-13);
    finding_list_free(&list);
}

static bool freeze(frame *row, size_t index)
{
    (void)index;
    const double start[7] = {0.5, 0, 0, 1};
    for (size_t i = 0; i < 7; i++)
        row->part[FRAME_POSITION][i] = start[i];
    for (size_t i = 0; i < 6; i++)
        row->part[FRAME_VELOCITY][i] = 0;
    return true;
}

static void rest_is_tested_as_an_equilibrium(void **state)
{
    (void)state;
    finding_list list = judge_trial((trial_run){PENDULUM STEPS("1.0e-2", "10"), .spoil = freeze});
    assert_verdicts(&list, "P-FFPF");
    assert_figure(&list, CHECK_LINEAR_MOMENTUM, "free directions", 9e5);
    finding_list_free(&list);

    list = judge_trial((trial_run){"gravity: [0, 0, -9.81]\nbodies: {rod: {position: [0, 0, -0.5], " ROD "}}\n"
                                   "joints: {hinge: {body1: rod, " HINGE_ABOUT_Y "}}\n" STEPS("1.0e-2", "2")});
    assert_verdicts(&list, "P-PPP-");
    finding_list_free(&list);

    list = judge_trial((trial_run){ROD_PENDULUM("0", ROD) STEPS("1.0e-2", "1")});
    assert_verdicts(&list, "P-----");
    assert_contains(finding_of(&list, CHECK_ENERGY)->message, "Nothing moved");
    assert_int_equal(finding_list_verdict(&list), VERDICT_UNPROVEN);
    finding_list_free(&list);
}

static bool drift_sideways(frame *row, size_t index)
{
    (void)index;
    row->part[FRAME_POSITION][1] += 1e-4 * row->t * row->t / 2;
    row->part[FRAME_VELOCITY][1] += 1e-4 * row->t;
    return true;
}

/* After 1 s it drifts at 1e-4, and falls at 9.81. */
static void a_slight_drift_across_gravity_is_found(void **state)
{
    (void)state;
    finding_list list = judge_trial((trial_run){
        "gravity: [0, 0, -9.81]\nbodies: {ball: {" ROD "}}\n" STEPS("1.0e-2", "1"), .spoil = drift_sideways});
    assert_verdicts(&list, "PPFPP-");
    assert_near(finding_of(&list, CHECK_LINEAR_MOMENTUM)->value, 1e-4 / 9.81, 1e-9);
    finding_list_free(&list);
}

static void a_heavy_top_keeps_its_momentum_about_the_vertical(void **state)
{
    (void)state;
    finding_list list = judge_trial((trial_run){
        "gravity: [0, 0, -9.81]\n"
        "bodies: {top: {mass: 1, inertia: [0.1, 0.06, 0.06], position: [0.3, 0, 0], angular_velocity: [30, 0, 0]}}\n"
        "joints: {tip: {type: spherical, body1: top}}\n" STEPS("1.0e-3", "1")});
    assert_verdicts(&list, "PPPPP-");
    assert_true(part_figure(&list, CHECK_ANGULAR_MOMENTUM, "conserved") < 1e-3);
    assert_true(isnan(part_figure(&list, CHECK_LINEAR_MOMENTUM, "conserved")));
    finding_list_free(&list);
}

/* Evaluated on the path, the spring would turn the path's error into a force as large as the load. */
static void a_stiff_spring_raises_no_false_alarm(void **state)
{
    (void)state;
    finding_list list = judge_trial((trial_run){
        "gravity: [0, 0, 0]\nbodies: {a: {" ROD "}, b: {position: [1, 0, 0], " ROD "}}\n"
        "forces: {link: {type: spring_damper, body1: a, body2: b, stiffness: 1.0e+9},\n"
        "  push: {type: expression_force, body1: a, direction: [1, 0, 0], force: 1 - cos(3 * t)}}\n" STEPS("1.0e-3",
                                                                                                           "2")});
    assert_verdicts(&list, "PPPPP-");
    finding_list_free(&list);
}

#define PARALLELOGRAM(gravity)                                                                                         \
    "gravity: [0, 0, " gravity "]\nbodies:\n  a: {position: [0.5, 0, 0], " ROD "}\n  b: {position: [1, 0, 0], " ROD    \
    "}\n"                                                                                                              \
    "  coupler: {mass: 2, inertia: [0.01, 0.04, 0.04], position: [1.25, 0, 0.3]}\njoints:\n"                           \
    "  pivot_a: {body1: a, " HINGE_ABOUT_Y "}\n  pivot_b: {body1: b, location: [0.5, 0, 0.3], " HINGE_ABOUT_Y "}\n"    \
    "  pin_a: {body1: coupler, body2: a, location: [1, 0, 0], " HINGE_ABOUT_Y "}\n"                                    \
    "  pin_b: {body1: coupler, body2: b, location: [1.5, 0, 0.3], " HINGE_ABOUT_Y "}\n" STEPS("2.0e-3", "0.6")

/* Redundant rows that were taken for independent would lock the linkage, and explain any motion. */
static void redundant_rows_leave_the_free_direction_free(void **state)
{
    (void)state;
    for (int as_file = 0; as_file < 2; as_file++) {
        finding_list list = judge_trial((trial_run){PARALLELOGRAM("-9.81"), .as_file = as_file});
        assert_verdicts(&list, "PPPPP-");
        finding_list_free(&list);
        list = judge_trial((trial_run){PARALLELOGRAM("-9.81"), PARALLELOGRAM("-10.3"), .as_file = as_file});
        assert_verdicts(&list, "PFF.P-");
        assert_true(part_figure(&list, CHECK_LINEAR_MOMENTUM, "free directions") > 0.02);
        finding_list_free(&list);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reactions_are_vouched_for),
        cmocka_unit_test(a_missing_gyroscopic_term_passes_energy_but_not_momentum),
        cmocka_unit_test(rest_is_tested_as_an_equilibrium),
        cmocka_unit_test(a_slight_drift_across_gravity_is_found),
        cmocka_unit_test(a_heavy_top_keeps_its_momentum_about_the_vertical),
        cmocka_unit_test(a_stiff_spring_raises_no_false_alarm),
        cmocka_unit_test(redundant_rows_leave_the_free_direction_free),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
