/* The model's own checks, on a throw: x = 2 t and z = -5 t^2, which the method integrates exactly. */
#include "tests/support/verdicts.h"

#define BALL "gravity: [0, 0, -10]\nbodies: {ball: {velocity: [2, 0, 0], " ROD "}}\n"
#define THROW BALL STEPS("0.1", "1")

static void expect(const char *checks, bool as_file, verdict expected, const char *words)
{
    arena a = {0};
    finding_list list = judge_trial((trial_run){arena_format(&a, THROW "checks: {%s}", checks), .as_file = as_file});
    assert_contains(finding_of(&list, CHECK_REFERENCE)->message, words);
    assert_int_equal(finding_of(&list, CHECK_REFERENCE)->verdict, expected);
    finding_list_free(&list);
    arena_free(&a);
}

static void values_are_interpolated_but_not_extrapolated(void **state)
{
    (void)state;
    expect("", false, VERDICT_SKIPPED, "no checks");
    expect("mass: {total: 1.5, tolerance: 0.5}", false, VERDICT_PASS, "total mass is 1");
    expect("mass: {total: 1.5, tolerance: 0.4}", false, VERDICT_FAIL, "off by 0.5");
    expect("values: [{channel: ball.R_z, time: 0.15, value: -0.125, tolerance: 1.0e-9},"
           " {channel: ball.R_x, time: 1, value: 2, tolerance: 1.0e-9}, {channel: ball.R_x, value: 0, tolerance: 0}]",
           false, VERDICT_PASS, "All 3 checks");
    expect("values: [{channel: ball.R_x, value: 0, tolerance: 1}, {name: drop, channel: ball.R_z, time: 1, value: "
           "-4.9, tolerance: 0.01}]",
           false, VERDICT_FAIL, "At t = 1, ball.R_z is -5 where the check \"drop\" expects -4.9");
    expect("values: [{channel: ball.R_x, time: 7, value: 2, tolerance: 1}]", false, VERDICT_UNPROVEN, "do not reach");
    expect("values: [{channel: ball.height, value: 0, tolerance: 1}]", false, VERDICT_FAIL, "ball.height");
    expect("values: [{channel: ball.R_x, value: 0, tolerance: 1}]", true, VERDICT_UNPROVEN, "ball.R_x");
}

/* A line from the start to the row at t = 0.8 has z = -1.6 at t = 0.4, where the truth is -0.8. */
static void no_value_is_made_up_before_the_output_begins(void **state)
{
    (void)state;
    static const struct {
        double time, z;
        verdict expected;
    } cases[] = {{0.4, -1.6, VERDICT_UNPROVEN}, {0, 0, VERDICT_PASS}, {0.8, -3.2, VERDICT_PASS}};
    arena a = {0};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        finding_list list = judge_trial((trial_run){
            arena_format(&a,
                         BALL "solver: {type: HHT, adaptive: true, step: 0.1, end_time: 1, output_begin: 0.8}\n"
                              "checks: {values: [{channel: ball.R_z, time: %g, value: %g, tolerance: 1.0e-9}]}",
                         cases[i].time, cases[i].z)});
        assert_int_equal(finding_of(&list, CHECK_REFERENCE)->verdict, cases[i].expected);
        finding_list_free(&list);
    }
    arena_free(&a);
}

static void expect_curve(scratch_folder *s, const char *points, verdict expected, const char *words)
{
    expect(arena_format(&s->arena, "curves: [{channel: ball.R_x, x_channel: ball.R_z, file: '%s', tolerance: 1.0e-9}]",
                        scratch_write(s, "curve.csv", points)),
           false, expected, words);
}

static void curves_are_compared_within_the_range_of_the_results(void **state)
{
    expect_curve(*state, "-0.125,0.3\n-1.25,1\n-0.11,0.28\n3,99\n-9,99\n0,0\n", VERDICT_PASS, "ball.R_x");
    expect_curve(*state, "-0.125,0.3\n-1.25,1.5\n", VERDICT_FAIL, "At ball.R_z = -1.25, ball.R_x is 1 ");
    expect_curve(*state, "1,0\n2,0\n", VERDICT_FAIL, "No point");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_are_interpolated_but_not_extrapolated),
        cmocka_unit_test(no_value_is_made_up_before_the_output_begins),
        scratch_unit_test(curves_are_compared_within_the_range_of_the_results),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
