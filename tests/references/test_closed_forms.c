/* The closed forms against values that were evaluated in 28 to 40 digits, and against their own equations. */
#include "references/elliptic.h"
#include "references/swing.h"
#include "references/tops.h"
#include "tests/support/testing.h"

#define TEN_DIGITS 1.5e-10 /* one unit of the last printed digit, and GSL's error near m = 1 */

static void assert_vector(mb_vec3 actual, mb_vec3 expected, double tolerance)
{
    assert_near(mb_norm(mb_sub(actual, expected)), 0, 2 * tolerance);
}

static void elliptic_functions_take_the_parameter(void **state)
{
    (void)state;
    assert_near(elliptic_quarter_period(0.5), pow(tgamma(0.25), 2) / (4 * sqrt(M_PI)), 1e-14);
    assert_near(elliptic_at(1, 0.5).sn, 0.803001824895644, 1e-14);
    assert_near(elliptic_at(elliptic_first_kind(-20, 0.9), 0.9).amplitude, -20, 1e-12);
    assert_near(elliptic_third_kind(M_PI / 2, 3, 0), M_PI / 4, 1e-14);
    assert_true(isnan(elliptic_quarter_period(1)) && isnan(elliptic_at(1, 2).sn) && isnan(elliptic_first_kind(NAN, 0)));
}

static void pendulums_have_their_exact_angles_and_forces(void **state)
{
    (void)state;
    static const struct {
        swing_body body;
        double start, t, angle, rate;
        mb_vec3 force;
    } cases[] = {{{1, 9.81, 1, 0}, -M_PI / 2, 0.5, -0.4017708498, 4.2494303613, {10.59213824, 24.92958920, 0}},
                 {{1, 9.81, 1, 0}, -M_PI / 2, 10, -0.2786806736, 4.3431606929, {7.78348070, 27.20294031, 0}},
                 {{2, 9.81, 0.5, 0.17}, 3, 0, 3, 0, {2.04557167, 19.32841083, 0}},
                 {{2, 9.81, 0.5, 0.17}, 3, 10, -2.5465362431, -2.1772225282, {-4.13959921, 11.09370004, 0}}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const swing_state s = swing_at(swing_frequency(cases[i].body), (swing_state){cases[i].start, 0}, cases[i].t);
        assert_near(s.angle, cases[i].angle, TEN_DIGITS);
        assert_near(s.rate, cases[i].rate, TEN_DIGITS);
        assert_vector(swing_hinge_force(cases[i].body, s), cases[i].force, 1e-8);
    }
    assert_near(swing_of_double_four_bar(9.81, 1).rate, 6.8073852409, TEN_DIGITS);
    assert_near(swing_of_double_four_bar(9.81, 10).angle, 31.7505971870, TEN_DIGITS);
}

static const mb_mat3 unturned = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};

static void tops_have_their_exact_motion(void **state)
{
    (void)state;
    const top_state tumbling = top_free_at((mb_vec3){2, 3, 4}, (top_state){{1, 2, 3}, unturned}, 10);
    assert_vector(tumbling.spin, (mb_vec3){1.9949228187, -0.1644503876, 3.2388051078}, TEN_DIGITS);
    assert_vector(tumbling.axes.x, (mb_vec3){-0.5120432152, -0.5246190448, 0.6801371947}, TEN_DIGITS);
    const top_state flipping = top_free_at((mb_vec3){2, 3, 4}, (top_state){{0.02, 5, 0.01}, unturned}, 5);
    assert_vector(flipping.spin, (mb_vec3){3.1362245534, -3.4476070059, -2.2176231025}, TEN_DIGITS);
    assert_vector(flipping.axes.x, (mb_vec3){0.3288522165, 0.4150242040, 0.8482989625}, TEN_DIGITS);
    const top_heavy heavy = {15 * 9.81, 0.46875, 15.234375, {0, 1, 0}, {0, 150, -4.61538}};
    assert_near(top_heavy_height(heavy, 0.2), -0.5239830274, TEN_DIGITS);
    assert_near(top_heavy_height(heavy, 2), -0.6730222696, TEN_DIGITS);
}

/* Central differences with h = 1e-5 are good to about 1e-8 at these speeds. */
static void any_start_satisfies_the_equations_of_motion(void **state)
{
    (void)state;
    random_state r = {5};
    const double h = 1e-5, tolerance = 1e-6;
    for (int i = 0; i < 200; i++) {
        const double t = random_uniform(&r, 0, 5), w = random_uniform(&r, 0.5, 3);
        const swing_state from = {random_uniform(&r, -9, 9), random_uniform(&r, -5, 5)};
        const swing_state now = swing_at(w, from, t), next = swing_at(w, from, t + h), last = swing_at(w, from, t - h);
        assert_near(swing_at(w, from, 0).angle, from.angle, 1e-10);
        assert_near(swing_at(w, from, 0).rate, from.rate, 1e-10);
        assert_near((next.angle - last.angle) / (2 * h), now.rate, tolerance);
        assert_near((next.rate - last.rate) / (2 * h), -w * w * sin(now.angle), tolerance);

        const mb_vec3 inertia = {2, random_uniform(&r, 2.1, 3.9), 4};
        const top_state start = {random_vec3(&r, 3), mb_rotation(random_quat(&r))},
                        top = top_free_at(inertia, start, t);
        const top_state after = top_free_at(inertia, start, t + h), before = top_free_at(inertia, start, t - h);
        assert_vector(top_free_at(inertia, start, 0).axes.y, start.axes.y, 1e-10);
        assert_vector(mb_times(inertia, mb_scale(0.5 / h, mb_sub(after.spin, before.spin))),
                      mb_cross(mb_times(inertia, top.spin), top.spin), tolerance);
        assert_vector(mb_scale(0.5 / h, mb_sub(after.axes.x, before.axes.x)),
                      mb_cross(mb_apply(top.axes, top.spin), top.axes.x), tolerance);

        const top_heavy heavy = {3, 1, 2, start.axes.z, start.spin};
        assert_near(top_heavy_height(heavy, 0), heavy.axis.z, 1e-9);
        assert_near((top_heavy_height(heavy, h) - top_heavy_height(heavy, -h)) / (2 * h),
                    mb_cross(heavy.angular_velocity, heavy.axis).z, tolerance);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(elliptic_functions_take_the_parameter),
        cmocka_unit_test(pendulums_have_their_exact_angles_and_forces),
        cmocka_unit_test(tops_have_their_exact_motion),
        cmocka_unit_test(any_start_satisfies_the_equations_of_motion),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
