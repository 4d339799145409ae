/* The steppers alone, on scalar equations of second order. The counts of steps and evaluations are those of SciPy 1.18,
 * and for the last two columns those of an independent program with ODEPACK's rules. */
#include "model/load/solver.h"
#include "solver/integrators/march.h"
#include "tests/support/testing.h"

typedef struct {
    const char *method;
    double steps, evaluations;
} cost;

typedef struct {
    mb_ode ode;
    double (*acceleration)(double x, double v);
} scalar_ode;

static bool rates(mb_ode *ode, double t, const double *y, double *f)
{
    (void)t;
    f[0] = y[1];
    f[1] = ((scalar_ode *)ode)->acceleration(y[0], y[1]);
    return true;
}

static double solve(const char *method, double (*acceleration)(double, double), double x, double end,
                    mb_statistics *out)
{
    static const mb_ode_operations operations = {.rates = rates};
    static const double scales[] = {1, 1};
    scalar_ode problem = {{&operations, 2, 0, scales}, acceleration};
    mb_course course = {.settings =
                            mb_method_defaults(mb_method_find(method), &(mb_settings){.end_time = end, .step = end}),
                        .schedule = {MB_SCHEDULE_GRID, .end = end}};
    mb_march march;
    assert_true(mb_march_create(&march, &course, &problem.ode, mb_find_integrator(method)->stepper));
    march.y[0] = x;
    assert_ok(mb_march_start(&march, 0, NULL), NULL);
    while (march.t < end)
        assert_ok(mb_march_step(&march, end, end, NULL), NULL);
    x = march.y[0];
    *out = course.statistics;
    mb_march_free(&march);
    arena_free(&course.arena);
    return x;
}

/* Within 10 %. Our multistep methods evaluate once more after each BDF step, for the forces, so their corrections
 * count.
 */
static size_t assert_costs(double (*acceleration)(double, double), double start, double end, double exact,
                           double tolerance, const cost *costs)
{
    size_t switches = 0;
    for (; costs->method; costs++) {
        mb_statistics s;
        const bool multistep = mb_find_integrator(costs->method)->family == &mb_multistep_family;
        assert_near(solve(costs->method, acceleration, start, end, &s), exact, tolerance);
        assert_near((double)s.steps, costs->steps, 0.1 * costs->steps);
        if (costs->evaluations > 0)
            assert_near((double)(multistep ? s.corrections : s.evaluations), costs->evaluations,
                        0.1 * costs->evaluations);
        switches += s.method_switches;
    }
    return switches;
}

static double swing(double x, double v)
{
    (void)v;
    return -14.715 * sin(x);
}

static double creep(double x, double v)
{
    return -1e4 * (v + x);
}

static double van_der_pol(double x, double v)
{
    return 1000 * (1 - x * x) * v - x;
}

/* The tolerances on the results are a thousand times rtol, which hundreds of steps may add up to. */
static void a_pendulum_costs_what_it_does_elsewhere(void **state)
{
    (void)state;
    static const cost costs[] = {{"rk23", 1204, 3818},
                                 {"rk45", 142, 1058},
                                 {"dop853", 54, 830},
                                 {"radau", 433, 3123},
                                 {"adams_bdf", 452, 980},
                                 {"bdf", 620, 794},
                                 {0}};
    assert_int_equal(assert_costs(swing, M_PI / 2, 10, 0.7709576226, 1e-3, costs), 0);
}

static void so_does_a_stiff_spring(void **state)
{
    (void)state;
    static const cost costs[] = {{"rk23", 19992, 59996},
                                 {"rk45", 15124, 105740},
                                 {"dop853", 7830, 93998},
                                 {"radau", 101, 715},
                                 {"adams_bdf", 131, 236},
                                 {"bdf", 162, 252},
                                 {0}};
    assert_int_equal(assert_costs(creep, 1, 5, 0.0067352519, 1e-6, costs), 1);
}

/* We return to Adams by the spectral radius of J, and so sooner than by its norm. That takes 15 % more evaluations than
 * the 2217 of the other program. */
static void so_does_van_der_pols_oscillator(void **state)
{
    (void)state;
    static const cost costs[] = {{"radau", 861, 7202}, {"adams_bdf", 1311, 0}, {"bdf", 1508, 2170}, {0}};
    assert_int_equal(assert_costs(van_der_pol, 2, 2000, 1.706167732, 1e-3, costs), 5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_pendulum_costs_what_it_does_elsewhere),
                                       cmocka_unit_test(so_does_a_stiff_spring),
                                       cmocka_unit_test(so_does_van_der_pols_oscillator)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
