/* Observed order and error band. The first three rows are table 1 of Celik et al., J. Fluids Eng. 130, 078001 (2008).
 */
#include "compare/richardson.h"
#include "tests/support/testing.h"

static richardson_estimate estimate(double f1, double f2, double f3, richardson_steps steps)
{
    return richardson_estimate_of(richardson_changes_of(f1, f2, f3, fabs(f1)), steps);
}

/* The ratios are the roots of those of the numbers of cells: 18000, 8000, 4500, and 18000, 4500, 980. */
static void celiks_examples(void **state)
{
    (void)state;
    const struct {
        double f1, f2, f3, r21, r32, order, extrapolated, index;
    } rows[] = {{6.063, 5.972, 5.863, 1.5, 4.0 / 3, 1.53, 6.1685, 0.022},
                {10.788, 10.725, 10.605, 2, 15.0 / 7, 0.75, 10.8801, 0.011},
                {6.0042, 5.9624, 6.0909, 2, 15.0 / 7, 1.51, 6.0269, 0.005}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const double f1 = rows[i].f1, f2 = rows[i].f2;
        const richardson_steps steps = {rows[i].r21, rows[i].r32, rows[i].order};
        const richardson_estimate e = estimate(f1, f2, rows[i].f3, steps);
        assert_near(e.order, rows[i].order, 0.01);
        /* We extrapolate no oscillating values; the paper does, with the order found here. */
        assert_int_equal(e.kind, i < 2 ? RICHARDSON_ORDER_REACHED : RICHARDSON_OSCILLATING);
        const double factor = i < 2 ? e.factor : 1 / (pow(steps.fine, e.order) - 1);
        assert_near(f1 - factor * (f2 - f1), rows[i].extrapolated, 1e-4);
        assert_near(i < 2 ? e.band : 1.25 * factor * fabs(f2 - f1) / f1, rows[i].index, 5e-4);
    }
}

static void each_case_has_its_band_and_verdict(void **state)
{
    (void)state;
    const richardson_steps halves = {2, 2, 2};
    const struct {
        double e21, e32;
        richardson_case kind;
        double band;
        verdict verdict;
    } rows[] = {
        {5e-10, 1e-10, RICHARDSON_EXACT, 5e-10, VERDICT_PASS},
        {2e-4, 1e-4, RICHARDSON_DIVERGING, NAN, VERDICT_UNPROVEN},
        {2e-2, 1e-2, RICHARDSON_DIVERGING, NAN, VERDICT_FAIL},
        {1e-4, -4e-4, RICHARDSON_OSCILLATING, 6e-4, VERDICT_PASS},
        {3e-4, 12e-4, RICHARDSON_ORDER_REACHED, 1.25e-4, VERDICT_PASS},
        {1.9e-3, 7.6e-3, RICHARDSON_ORDER_REACHED, 1.25 * 1.9e-3 / 3, VERDICT_FAIL}, /* by its band alone */
        {1e-4, 2e-4, RICHARDSON_OTHER_ORDER, 3e-4, VERDICT_PASS},
        {1e-4, 16e-4, RICHARDSON_OTHER_ORDER, 1e-4, VERDICT_PASS},                  /* 4 is held to 2 */
        {1e-4, 1.1e-4, RICHARDSON_OTHER_ORDER, 3e-4 / (M_SQRT2 - 1), VERDICT_PASS}, /* 0.14 is held to 0.5 */
        {0, 1e-4, RICHARDSON_OTHER_ORDER, 0, VERDICT_PASS},
        {NAN, 1e-4, RICHARDSON_DIVERGING, NAN, VERDICT_FAIL},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const richardson_estimate e = estimate(1, 1 + rows[i].e21, 1 + rows[i].e21 + rows[i].e32, halves);
        assert_int_equal(e.kind, rows[i].kind);
        assert_int_equal(richardson_verdict(&e, 1e-2), rows[i].verdict);
        assert_int_equal(isnan(e.band), isnan(rows[i].band));
        if (!isnan(e.band)) assert_near(e.band, rows[i].band, 1e-14);
    }
}

static void a_power_law_gives_back_its_order_and_its_limit(void **state)
{
    (void)state;
    random_state r = {5};
    for (int i = 0; i < 200; i++) {
        const richardson_steps steps = {random_uniform(&r, 1.5, 2.5), random_uniform(&r, 1.5, 2.5),
                                        random_uniform(&r, 1, 5)};
        const double c = 1e-4, p = steps.formal_order;
        const double f1 = 1 + c, f2 = 1 + c * pow(steps.fine, p), f3 = 1 + c * pow(steps.fine * steps.coarse, p);
        const richardson_estimate e = estimate(f1, f2, f3, steps);
        if (f3 - f2 <= f2 - f1) continue;
        assert_near(e.order, p, 1e-8);
        assert_near(f1 - e.factor * (f2 - f1), 1, 1e-11);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(celiks_examples),
                                       cmocka_unit_test(each_case_has_its_band_and_verdict),
                                       cmocka_unit_test(a_power_law_gives_back_its_order_and_its_limit)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
