#include "model/expr/spline.h"
#include "tests/support/testing.h"

static const double knots[] = {0, 1, 2, 4, 5}, heights[] = {0, 2, 1, 5, 4};

/* FreeDyn's own values, within and beyond the table. */
static void both_kinds_give_freedyns_values(void **state)
{
    (void)state;
    static const double at[] = {-1, 0.5, 1.5, 3, 4.5, 6};
    static const double expected[2][6] = {
        [SPLINE_AKIMA] = {-2, 1, 1.6875, 3.375, 4.5, 3},
        [SPLINE_ZERO_CLAMPED] = {8.359375, 0.8974609375, 1.6376953125, 2.91796875, 4.505859375, 7.046875}};
    arena a = {0};
    for (int kind = 0; kind < 2; kind++) {
        spline curve;
        assert_true(spline_fit(&a, (spline_kind)kind, knots, heights, COUNT_OF(knots), &curve));
        for (size_t i = 0; i < COUNT_OF(at); i++)
            assert_near(spline_value(&curve, at[i], 0), expected[kind][i], 1e-14);
    }
    arena_free(&a);
}

static void assert_smooth_through_knots(const spline *curve, const double *x, const double *y, int continuous)
{
    for (size_t i = 0; i < curve->count; i++) {
        assert_near(spline_value(curve, x[i], 0), y[i], 0);
        for (int order = 0; order <= continuous; order++)
            assert_near(spline_value(curve, nextafter(x[i], -INFINITY), order), spline_value(curve, x[i], order),
                        1e-10);
    }
}

static void random_tables_are_met_smoothly(void **state)
{
    (void)state;
    random_state r = {5};
    arena a = {0};
    for (size_t count = 3; count <= 40; count++) {
        double x[40], y[40];
        for (size_t i = 0; i < count; i++) {
            x[i] = (double)i + random_uniform(&r, 0, 0.7);
            y[i] = random_integer(&r, -2, 2);
        }
        spline curve;
        assert_true(spline_fit(&a, SPLINE_AKIMA, x, y, count, &curve));
        assert_smooth_through_knots(&curve, x, y, 1);
        assert_true(spline_fit(&a, SPLINE_ZERO_CLAMPED, x, y, count, &curve));
        assert_smooth_through_knots(&curve, x, y, 2);
        assert_near(spline_value(&curve, x[0], 1), 0, 1e-13);
        assert_near(spline_value(&curve, x[count - 1], 1), 0, 0);
    }
    arena_free(&a);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_kinds_give_freedyns_values),
        cmocka_unit_test(random_tables_are_met_smoothly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
