/* The expected figures are those of a separate solver and checker, known to two digits, or closed forms. */
#include <stdlib.h>
#include <string.h>

#include "tests/support/verdicts.h"

#define NEGRUT(alpha, end) "solver: {type: HHT, form: negrut, alpha: " alpha ", step: 1.0e-3, end_time: " end "}\n"
#define ROTOR "mass: 2, inertia: [0.1, 0.1, 0.2], angular_velocity: [0, 0, 100], element: rigid_body_euler"
#define SLIDER(start, force)                                                                                           \
    "gravity: [0, 0, 0]\nbodies: {mass: {mass: 1, inertia: [1, 1, 1], " start "}}\n"                                   \
    "joints: {slider: {type: prismatic, body1: mass}}\n"                                                               \
    "measures: {z: {type: displacement, body1: mass, component: z}, v: {type: velocity, body1: mass, component: z}}\n" \
    "forces: {law: {type: expression_force, body1: mass, direction: [0, 0, 1], force: '" force "'}}\n"
#define FORCED(damping, stiffness)                                                                                     \
    SLIDER("", "10 * sin(30 * t) - " damping " * v - " stiffness " * z")                                               \
    "solver: {type: HHT, alpha: -0.3, step: 2.0e-3, end_time: 10}\n"

static void a_pendulum_keeps_its_energy(void **state)
{
    (void)state;
    finding_list list = judge_trial((trial_run){PENDULUM STEPS("1.0e-3", "4")});
    assert_verdicts(&list, "PPPPPP");
    assert_figure(&list, CHECK_ENERGY, "gain", 1.2e-5);
    assert_figure(&list, CHECK_ENERGY, "loss", 1.2e-5);
    assert_figure(&list, CHECK_LINEAR_MOMENTUM, "free directions", 7.3e-6);
    const finding *energy = finding_of(&list, CHECK_ENERGY);
    assert_near(energy->plots.items[0]->limit, 2e-3, 0);
    assert_true(energy->plots.items[0]->series.items[0]->count > 100);
    finding_list_free(&list);

    list = judge_trial((trial_run){PENDULUM "solver: {type: HHT, alpha: -0.3, step: 1.0e-2, end_time: 10}"});
    assert_figure(&list, CHECK_ENERGY, "gain", 1.4e-3);
    assert_figure(&list, CHECK_ENERGY, "loss", 1.9e-3);
    assert_figure(&list, CHECK_LINEAR_MOMENTUM, "free directions", 8.5e-4);
    finding_list_free(&list);
}

static bool scale_speeds(frame *row, size_t index)
{
    (void)index;
    for (size_t i = 0; i < 6; i++)
        row->part[FRAME_VELOCITY][i] *= sqrt(0.72 / 0.657145);
    return true;
}

/* m g l (1 - cos 30 degrees) = 0.657145. */
static void too_much_speed_at_the_bottom_is_named_in_per_cent(void **state)
{
    (void)state;
    finding_list list =
        judge_trial((trial_run){"gravity: [0, 0, -9.81]\nbodies: {bob: {mass: 1, inertia: [0, 0, 0], position: [0.25, "
                                "0, -0.4330127018922193]}}\n"
                                "joints: {hinge: {body1: bob, " HINGE_ABOUT_Y "}}\n" STEPS("1.0e-3", "2"),
                                .spoil = scale_speeds, .as_file = true, .every = 10});
    assert_verdicts(&list, "PF....");
    const finding *energy = finding_of(&list, CHECK_ENERGY);
    assert_contains(energy->message, "\"bob\" is 9.6 % too high");
    assert_contains(energy->message, "is 0.72, where the work done accounts for 0.657");
    finding_list_free(&list);
}

/* FreeDyn's form brakes it from 100 to 81.67 rad/s. */
static void a_braked_rotor_is_said_to_lose_speed(void **state)
{
    (void)state;
    finding_list list =
        judge_trial((trial_run){"gravity: [0, 0, 0]\nbodies: {rotor: {" ROTOR "}}\n" NEGRUT("-0.1", "1")});
    assert_verdicts(&list, "PFPFP-");
    assert_near(part_figure(&list, CHECK_ENERGY, "loss"), 1 - 0.81670055 * 0.81670055, 1e-3);
    assert_near(finding_of(&list, CHECK_ANGULAR_MOMENTUM)->value, 1 - 0.81670055, 1e-3);
    assert_contains(finding_of(&list, CHECK_ENERGY)->message, "\"rotor\" loses speed");
    assert_contains(finding_of(&list, CHECK_ENERGY)->message, "18 % of its top speed");
    finding_list_free(&list);
}

static void a_heavy_machine_does_not_hide_a_small_rotor(void **state)
{
    (void)state;
    finding_list list = judge_trial(
        (trial_run){"gravity: [0, 0, -9.81]\nbodies:\n"
                    "  arm: {mass: 1000, inertia: [10, 83, 83], position: [0.5, 0, 0], element: rigid_body_euler}\n"
                    "  rotor: {mass: 2.0e-5, inertia: [1.0e-6, 2.0e-6, 1.0e-6], angular_velocity: [0, 100, 0], "
                    "element: rigid_body_euler}\n"
                    "joints: {hinge: {body1: arm, " HINGE_ABOUT_Y
                    "}, bearing: {body1: rotor, body2: arm, " HINGE_ABOUT_Y "}}\n" NEGRUT("-0.1", "1")});
    assert_verdicts(&list, "PFPPP-");
    assert_true(part_figure(&list, CHECK_ENERGY, "loss") < 1e-3);
    assert_figure(&list, CHECK_ENERGY, "body", 0.33);
    assert_string_equal(finding_of(&list, CHECK_ENERGY)->element, "rotor");
    finding_list_free(&list);
}

/* Mean force times displacement would pass the first, and the trapezoid of the power would fail the second. */
static void work_is_integrated_along_the_path(void **state)
{
    (void)state;
#define UNDAMPED(step) "solver: {type: HHT, alpha: 0, step: " step ", end_time: 2}"
#define RELEASED(force)                                                                                                \
    "gravity: [0, 0, 0]\nbodies: {mass: {mass: 1, inertia: [1, 1, 1]}}\n"                                              \
    "measures: {z: {type: displacement, body1: mass, component: z}}\n"                                                 \
    "forces: {law: {type: expression_force, body1: mass, direction: [0, 0, 1], force: '" force "'}}\n"
    finding_list list = judge_trial((trial_run){RELEASED("-1e5 * (z + 0.1)^3") UNDAMPED("0.02")});
    assert_verdicts(&list, "PF...-");
    assert_figure(&list, CHECK_ENERGY, "loss", 0.1286);
    finding_list_free(&list);
    list = judge_trial((trial_run){RELEASED("-100 * (z + 0.1)") UNDAMPED("0.01")});
    assert_true(finding_of(&list, CHECK_ENERGY)->value < 1e-10);
    finding_list_free(&list);
}

static void errors_are_forgotten_but_faults_are_not(void **state)
{
    (void)state;
    finding_list list = judge_trial((trial_run){FORCED("5", "1000")});
    assert_verdicts(&list, "PPPPP-");
    assert_near(part_figure(&list, CHECK_ENERGY, "loss"), 4e-4, 1e-4);
    finding_list_free(&list);
    list = judge_trial((trial_run){FORCED("5", "1000"), FORCED("5", "1020")});
    assert_verdicts(&list, "PFF.P-");
    assert_figure(&list, CHECK_ENERGY, "gain", 1.7e-2);
    assert_figure(&list, CHECK_ENERGY, "loss", 1.8e-2);
    assert_figure(&list, CHECK_LINEAR_MOMENTUM, "free directions", 2.4e-2);
    finding_list_free(&list);
    list = judge_trial((trial_run){FORCED("5", "1000"), FORCED("5.25", "1000")});
    assert_verdicts(&list, "PF..P-");
    assert_figure(&list, CHECK_ENERGY, "loss", 2.5e-2);
    finding_list_free(&list);
}

static void another_gravity_or_inertia_shows(void **state)
{
    (void)state;
    const char *model = PENDULUM STEPS("2.0e-3", "4");
    finding_list list = judge_trial((trial_run){model, ROD_PENDULUM("-9.9081", ROD) STEPS("2.0e-3", "4")});
    assert_verdicts(&list, "PF..PF");
    assert_figure(&list, CHECK_ENERGY, "gain", 1.0e-2);
    finding_list_free(&list);
    list = judge_trial(
        (trial_run){model, ROD_PENDULUM("-9.81", "mass: 1, inertia: [0.0105, 0.0875, 0.0875]") STEPS("2.0e-3", "4")});
    assert_verdicts(&list, "PF.FPF");
    assert_figure(&list, CHECK_ENERGY, "gain", 1.3e-2);
    assert_figure(&list, CHECK_ANGULAR_MOMENTUM, "totals", 3.7e-2);
    finding_list_free(&list);
}

static bool forget_the_driver(frame *row, size_t index)
{
    (void)index;
    row->part[FRAME_MULTIPLIER][5] = 0;
    return true;
}

static double work_of(const finding_list *list, const char *element, size_t column)
{
    const finding_table *table = finding_of(list, CHECK_ENERGY)->tables.items[0];
    for (size_t i = 0; i < table->cells.count; i += table->column_count)
        if (strcmp(table->cells.items[i], element) == 0) return strtod(table->cells.items[i + column], NULL);
    return NAN;
}

/* With the angle t^2 the drive does the work (2/3) t^2 - 4.905 sin t^2; the tolerance is that of the second order. */
static void a_driver_s_work_is_booked(void **state)
{
    (void)state;
    const char *model =
        PENDULUM "measures: {phi: {type: angle, body1: rod, orientation: [=sqrt(0.5), =-sqrt(0.5), 0, 0]}}\n"
                 "drivers: {motor: {measure: phi, motion: t^2}}\n" STEPS("1.0e-3", "3");
    finding_list list = judge_trial((trial_run){model});
    assert_verdicts(&list, "PPPPP-");
    assert_near(work_of(&list, "motor", 4), 6 - 4.905 * sin(9), 1e-3);
    assert_near(work_of(&list, "gravity", 4), 4.905 * sin(9), 1e-4);
    finding_list_free(&list);
    list = judge_trial((trial_run){model, .spoil = forget_the_driver});
    assert_verdicts(&list, "PF.FP-");
    finding_list_free(&list);
}

/* z = sin 2t solves z'' = -4 z - 3 z' + 6 cos 2t. Over a period the drive gives the 6 pi that the damper takes. */
static void one_law_s_work_is_split_into_its_parts(void **state)
{
    (void)state;
    finding_list list = judge_trial(
        (trial_run){SLIDER("velocity: [0, 0, 2]",
                           "-4 * z - 3 * v + 6 * cos(2 * t)") "solver: {type: HHT, step: =pi / 2000, end_time: =pi}"});
    assert_near(work_of(&list, "law", 1), 0, 1e-3);
    assert_near(work_of(&list, "law", 2), -6 * M_PI, 1e-3);
    assert_near(work_of(&list, "law", 3), 6 * M_PI, 1e-3);
    finding_list_free(&list);
}

/* The pulse lies between two frames and between their Gauss points, and should double the speed. */
static void a_pulse_that_the_run_missed_is_found(void **state)
{
    (void)state;
    finding_list list = judge_trial((trial_run){
        SLIDER("velocity: [0, 0, 1]", "if_else(t > 0.5030, 1e4, 0) * if_else(t < 0.5031, 1, 0)") STEPS("0.01", "1"),
        SLIDER("velocity: [0, 0, 1]", "0") STEPS("0.01", "1")});
    assert_verdicts(&list, "PFF.P-");
    assert_near(finding_of(&list, CHECK_ENERGY)->time, 0.51, 1e-9);
    finding_list_free(&list);
}

static void a_law_without_a_value_never_passes(void **state)
{
    (void)state;
    finding_list list =
        judge_trial((trial_run){SLIDER("velocity: [0, 0, 1]", "1e-9 * sqrt(0.5 - t)") STEPS("0.01", "1"),
                                SLIDER("velocity: [0, 0, 1]", "0") STEPS("0.01", "1")});
    assert_verdicts(&list, "PFF.P-");
    assert_contains(finding_of(&list, CHECK_ENERGY)->message, "no number");
    finding_list_free(&list);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pendulum_keeps_its_energy),
        cmocka_unit_test(too_much_speed_at_the_bottom_is_named_in_per_cent),
        cmocka_unit_test(a_braked_rotor_is_said_to_lose_speed),
        cmocka_unit_test(a_heavy_machine_does_not_hide_a_small_rotor),
        cmocka_unit_test(work_is_integrated_along_the_path),
        cmocka_unit_test(errors_are_forgotten_but_faults_are_not),
        cmocka_unit_test(another_gravity_or_inertia_shows),
        cmocka_unit_test(a_driver_s_work_is_booked),
        cmocka_unit_test(one_law_s_work_is_split_into_its_parts),
        cmocka_unit_test(a_pulse_that_the_run_missed_is_found),
        cmocka_unit_test(a_law_without_a_value_never_passes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
