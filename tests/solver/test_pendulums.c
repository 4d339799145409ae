/* Jointed models under HHT. Figures come from closed forms, from FreeDyn (the Negrut form), from the bounds that
 * freedyn2 publishes, or from a separate dense implementation of the published methods. */
#include <stdio.h>

#include "base/number.h"
#include "tests/support/models.h"
#include "tests/support/runs.h"
#include "tests/support/testing.h"

#define PERIOD 1.933334854373 /* 4 sqrt(J / (m g l)) K(1/2) */
#define EULER "element: rigid_body_euler"
#define FREEDYN "form: negrut, newton: legacy, max_newton: 10, error_norm: legacy, "
#define PLAIN "keep_order: false, "

typedef struct {
    size_t bodies, zeros;
    double largest_kinetic, worst_energy, worst_gap;
    double last_x, last_t, first_zero, last_zero;
    double first_lambda[5];
} swing;

static void watch_swing(void *context, const frame *step)
{
    swing *w = context;
    const double *q = step->part[FRAME_POSITION], *v = step->part[FRAME_VELOCITY];
    double kinetic = 0, potential = 0;
    mb_vec3 pivot = MB_ZERO;
    for (size_t b = 0; b < w->bodies; b++) {
        const mb_vec3 speed = mb_vec3_load(v + 6 * b), centre = mb_vec3_load(q + 7 * b);
        const mb_vec3 half = mb_scale(0.5, mb_rotation(mb_quat_load(q + 7 * b + 3)).x);
        kinetic += (mb_inner(speed, speed) + v[6 * b + 4] * v[6 * b + 4] / 12) / 2;
        potential += 9.81 * centre.z;
        w->worst_gap = number_worst(w->worst_gap, mb_norm(mb_sub(mb_sub(centre, half), pivot)));
        pivot = mb_add(centre, half);
    }
    w->largest_kinetic = fmax(w->largest_kinetic, kinetic);
    w->worst_energy = number_worst(w->worst_energy, fabs(kinetic + potential));
    if (q[0] * w->last_x < 0) {
        w->last_zero = w->last_t + (step->t - w->last_t) * w->last_x / (w->last_x - q[0]);
        if (w->zeros++ == 0) w->first_zero = w->last_zero;
    }
    w->last_x = q[0];
    w->last_t = step->t;
    for (size_t i = 0; step->t == 0 && i < 5; i++)
        w->first_lambda[i] = step->part[FRAME_MULTIPLIER][i];
}

static void the_pendulum_has_its_energy_and_period(void **state)
{
    (void)state;
    const struct {
        const char *body, *solver;
        double energy, period;
    } cases[] = {{"", PLAIN "alpha: -0.01, step: 0.001", 9.047e-6, 3.458e-6},
                 {"", PLAIN "alpha: -0.01, step: 0.0005", 2.26e-6, 8.65e-7},
                 {"", PLAIN "step: 0.001", 1.241e-5, 4.189e-6},
                 {"", PLAIN "step: 0.0005", 3.07e-6, 1.05e-6},
                 {EULER, "form: negrut, alpha: -0.01, step: 0.001", 1.249e-4, -9.87e-6},
                 {EULER, "form: negrut, alpha: -0.01, step: 0.0005", 6.12e-5, -5.85e-6},
                 {EULER, "form: negrut, step: 0.001", 1.205e-3, -1.309e-4},
                 {EULER, "form: negrut, step: 0.0005", 6.01e-4, -6.66e-5}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char solver[100];
        snprintf(solver, sizeof solver, "end_time: 10, %s", cases[i].solver);
        swing w = {.bodies = 1};
        const run_end end = run_and_free(pendulum_model(cases[i].body, solver), NULL, watch_swing, &w);
        const double period = 2 * (w.last_zero - w.first_zero) / (double)(w.zeros - 1);
        assert_near(w.worst_energy / w.largest_kinetic / cases[i].energy, 1, 3e-3); /* three digits are given */
        assert_near((period / PERIOD - 1) / cases[i].period, 1, 5e-3);
        assert_near(w.worst_gap, 0, 1e-10);
        assert_near(end.q[0][1], 0, 1e-12);
        for (size_t k = 0; k < 5; k++)
            assert_near(w.first_lambda[k], k == 2 ? 2.4525 : 0, 1e-12);
    }
}

static void hht_without_damping_breaks_down_unless_the_control_is_ours(void **state)
{
    (void)state;
    diag d = {0};
    mb_model *model = pendulum_model("", PLAIN "alpha: 0, step: 0.001, end_time: 20");
    assert_int_equal(mb_run(model, NULL, NULL, NULL, &d), MB_FAILED);
    assert_diag(&d, "set `alpha` to -0.05");
    mb_model_free(model);
    model = pendulum_model(EULER, FREEDYN
                           "alpha: 0, adaptive: true, step: 0.001, output_step: 0.01, end_time: 10, h_min: 1.0e-7");
    assert_int_equal(mb_run(model, NULL, NULL, NULL, &d),
                     MB_FAILED); /* it stalls; a larger h_min only ends that sooner */
    mb_model_free(model);
    diag_free(&d);
    swing w = {.bodies = 1};
    run_and_free(pendulum_model("", "alpha: 0, adaptive: true, step: 10, output_step: 0.1, end_time: 20"), NULL,
                 watch_swing, &w);
    /* Equal steps of the same number give 3e-4; steps that swing with the pendulum gave 3e-3. */
    assert_near(w.worst_energy / w.largest_kinetic, 0, 6e-4);
}

/* The centre at time t, from the equation of the angle by classical Runge-Kutta steps; `speed` is renewed. */
static mb_vec3 exact_centre(double t, double *speed)
{
    const double h = 1e-4, k = 4.905 / (0.0833333333333333 + 0.25);
    double angle = 0, rate = *speed;
    for (long n = lround(t / h); n > 0; n--) {
        const double a1 = k * cos(angle), a2 = k * cos(angle + h / 2 * rate);
        const double a3 = k * cos(angle + h / 2 * rate + h * h / 4 * a1),
                     a4 = k * cos(angle + h * rate + h * h / 2 * a2);
        angle += h * rate + h * h / 6 * (a1 + a2 + a3);
        rate += h / 6 * (a1 + 2 * a2 + 2 * a3 + a4);
    }
    *speed = rate;
    return (mb_vec3){0.5 * cos(angle), 0, -0.5 * sin(angle)};
}

static double position_error(run_end end)
{
    double speed = 0;
    return mb_norm(mb_sub(mb_vec3_load(end.q[0]), exact_centre(end.t, &speed)));
}

static run_end run_pendulum(const char *body, const char *solver)
{
    return run_and_free(pendulum_model(body, solver), NULL, NULL, NULL);
}

static void it_converges_in_two_corrections_a_step(void **state)
{
    (void)state;
    assert_int_equal(run_pendulum(EULER, FREEDYN "eps: 1, step: 0.001, end_time: 1").statistics.corrections, 2000);
    assert_near(position_error(run_pendulum("", PLAIN "step: 0.001, end_time: 1")), 1e-6, 5e-8);
    const run_end fine = run_pendulum("", PLAIN "step: 0.0001, end_time: 1");
    assert_near(fine.q[0][0], -0.49998329, 1e-8);
    assert_near(fine.q[0][2], -0.0040873, 1e-7);
}

static double energy_of(run_end end)
{
    return end.v[0][4] * end.v[0][4] / 6 + 9.81 * end.q[0][2];
}

static void generalized_alpha_is_of_second_order_and_damps_less(void **state)
{
    (void)state;
    const double coarse = position_error(run_pendulum("", PLAIN "rho_inf: 0.8, step: 0.004, end_time: 1"));
    const double fine = position_error(run_pendulum("", PLAIN "rho_inf: 0.8, step: 0.002, end_time: 1"));
    assert_true(log2(coarse / fine) >= 1.9);
    const double general = energy_of(run_pendulum("", PLAIN "rho_inf: 0.8, step: 0.005, end_time: 5"));
    const double hht = energy_of(run_pendulum("", PLAIN "alpha: -0.1111111111111111, step: 0.005, end_time: 5"));
    assert_near(general / hht, 1.0 / 3, 0.1);
}

static void error_control_follows_its_tolerance(void **state)
{
    (void)state;
    const char *controls[] = {PLAIN "controller: pi", ""};
    for (size_t c = 0; c < COUNT_OF(controls); c++) {
        double before = INFINITY;
        for (int digits = 4; digits <= 8; digits += 2) {
            char solver[160];
            snprintf(solver, sizeof solver,
                     "adaptive: true, step: 0.05, output_step: 0.1, end_time: 2, eps: 1.0e-%d, %s", digits,
                     controls[c]);
            const run_end end = run_pendulum("", solver);
            assert_near(end.t, 2, 0);
            assert_int_equal(end.statistics.rows, 21);
            assert_true(position_error(end) <= fmin(10 * pow(10, -digits * 2.0 / 3), before / 10));
            before = position_error(end);
        }
    }
}

/* At the tighter tolerances round-off decides some rejections, and with them the error. When a mass changes in its last
 * bit, FreeDyn's own counts spread over 5 % of its steps. */
static void freedyns_step_control_rejects_often(void **state)
{
    (void)state;
    const struct {
        bool legacy;
        int digits;
        double steps, rejections, error;
    } cases[] = {{true, 4, 57, 8, 2.6e-3},  {true, 6, 242, 44, 3.1e-4},  {true, 8, 1073, 213, 6.4e-5},
                 {false, 4, 51, 7, 7.2e-4}, {false, 6, 227, 30, 3.5e-5}, {false, 8, 1021, 147, 1.5e-5}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char solver[200];
        snprintf(solver, sizeof solver, "%sadaptive: true, step: 0.05, output_step: 0.1, end_time: 1, eps: 1.0e-%d",
                 cases[i].legacy ? FREEDYN : PLAIN "controller: legacy, ", cases[i].digits);
        const run_end end = run_pendulum(cases[i].legacy ? EULER : "", solver);
        const bool repeatable = cases[i].digits == 4;
        const double margin = repeatable ? 0 : 0.05 * cases[i].steps, error = position_error(end) / cases[i].error;
        assert_near((double)end.statistics.steps, cases[i].steps, margin);
        assert_near((double)end.statistics.rejections, cases[i].rejections, margin);
        if (repeatable)
            assert_near(error, 1, 0.02);
        else if (cases[i].legacy)
            assert_near(error, 1, 0.1); /* most of it is the braking of Negrut's form, which no rejection changes */
        else
            assert_true(error < 3);
    }
}

static void the_double_pendulum_keeps_its_energy_and_runs_in_real_time(void **state)
{
    (void)state;
    swing w = {.bodies = 2};
    run_and_free(double_pendulum_model("", PLAIN "alpha: -0.01, step: 0.001, end_time: 3"), NULL, watch_swing, &w);
    assert_near(w.worst_energy / w.largest_kinetic, 8.79e-5, 1e-7);
    assert_near(w.worst_gap, 0, 1e-10);
    const char *rules[] = {PLAIN "step: 0.001, end_time: 1",
                           PLAIN "step: 0.001, end_time: 1, newton: fixed, newton_iterations: 1",
                           PLAIN "step: 0.001, end_time: 1, newton: fixed"};
    run_end ends[3];
    for (size_t n = 0; n < 3; n++)
        ends[n] = run_and_free(double_pendulum_model("", rules[n]), NULL, NULL, NULL);
    for (size_t n = 1; n < 3; n++) {
        assert_int_equal(ends[n].statistics.corrections, 1000 * n);
        for (size_t i = 0; i < 14; i++)
            assert_near(ends[n].q[i / 7][i % 7], ends[0].q[i / 7][i % 7], n == 1 ? 1e-5 : 1e-9);
    }
    assert_true(ends[2].statistics.largest_last_correction < ends[1].statistics.largest_last_correction);
}

/* The exact force of the hinge is m a - m g. */
static mb_vec3 exact_force(double t, double speed)
{
    const mb_vec3 r = exact_centre(t, &speed);
    const double rise = 9.81 * r.x / (0.0833333333333333 + 0.25);
    return (mb_vec3){rise * r.z - speed * speed * r.x, 0, -rise * r.x - speed * speed * r.z + 9.81};
}

static void keep_force(void *context, const frame *step)
{
    *(mb_vec3 *)context = mb_add(mb_vec3_load(step->part[FRAME_ACCELERATION]), (mb_vec3){0, 0, 9.81});
}

static void changing_steps_keep_the_order(void **state)
{
    (void)state;
    const struct {
        size_t count;
        const char *solver;
        double position, force;
    } cases[] = {
        {500, "step: 1, end_time: 1", 5.1e-6, 4.7e-4},        {1000, "step: 1, end_time: 1", 1.3e-6, 1.2e-4},
        {2000, "step: 1, end_time: 1", 3.2e-7, 3.1e-5},       {500, PLAIN "step: 1, end_time: 1", 1.8e-4, 1.6e-1},
        {1000, PLAIN "step: 1, end_time: 1", 1.1e-4, 1.2e-1}, {2000, PLAIN "step: 1, end_time: 1", 5.6e-5, 7.2e-2}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        double times[2000];
        const size_t count = cases[i].count;
        for (size_t k = 0; k < count; k++)
            times[k] = ((double)k + (k % 2 ? 1 : 4.0 / 3)) / (double)count;
        mb_vec3 force;
        const run_end end =
            run_and_free(pendulum_model("", cases[i].solver),
                         &(mb_run_options){.step_times = times, .step_time_count = count}, keep_force, &force);
        assert_near(position_error(end) / cases[i].position, 1, 0.05); /* two digits are given */
        assert_near(mb_norm(mb_sub(force, exact_force(1, 0))) / cases[i].force, 1, 0.06);
    }
}

static void watch_ringing(void *context, const frame *step)
{
    double *worst = context;
    if (step->t > 0.1) return; /* the ringing is over by then, and the error of the motion itself takes over */
    *worst = number_worst(*worst, fabs(step->part[FRAME_ACCELERATION][0] - exact_force(step->t, 3).x));
}

static void a_start_in_motion_does_not_ring(void **state)
{
    (void)state;
    const struct {
        const char *solver;
        double error;
    } cases[] = {{PLAIN "step: 0.001, end_time: 0.1", 5.3e-2}, {PLAIN "step: 0.002, end_time: 0.1", 1.1e-1},
                 {PLAIN "step: 0.004, end_time: 0.1", 2.1e-1}, {"step: 0.001, end_time: 0.1", 1.1e-4},
                 {"step: 0.002, end_time: 0.1", 4.3e-4},       {"step: 0.004, end_time: 0.1", 1.7e-3}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        double worst = 0;
        run_and_free(pendulum_model("angular_velocity: [0, 3, 0], velocity: [0, 0, -1.5]", cases[i].solver), NULL,
                     watch_ringing, &worst);
        assert_near(worst / cases[i].error, 1, 0.06);
    }
}

typedef struct {
    mb_vec3 reference[401]; /* every 0.25 ms */
    bool filling;
    double worst;
} top_forces;

static void watch_top(void *context, const frame *step)
{
    top_forces *w = context;
    const long index = lround(step->t / 2.5e-4);
    const mb_vec3 force = mb_vec3_load(step->part[FRAME_MULTIPLIER]);
    if (fabs(step->t - (double)index * 2.5e-4) > 1e-9) return;
    if (w->filling) w->reference[index] = force;
    for (int k = 0; k < 3; k++)
        w->worst = number_worst(w->worst, fabs(mb_component(mb_sub(force, w->reference[index]), k)));
}

static double run_top(top_forces *w, const char *solver)
{
    w->worst = 0;
    run_and_free(model_from_format("format: 1\nmodel: top\n" GRAVITY "bodies:\n"
                                   "  top: {mass: 15, inertia: [0.234375, 0.46875, 0.234375], position: [0, 1, 0],\n"
                                   "        angular_velocity: [0, 150, -4.61538], velocity: [4.61538, 0, 0]}\n"
                                   "joints:\n  tip: {type: spherical, body1: top}\n"
                                   "solver: {type: HHT, end_time: 0.1, %s}\n",
                                   solver),
                 NULL, watch_top, w);
    w->filling = false;
    return w->worst;
}

static void nor_does_a_heavy_top(void **state)
{
    (void)state;
    top_forces w = {.filling = true};
    run_top(&w, "step: 0.00001");
    assert_near(run_top(&w, PLAIN "step: 0.00025"), 8.6, 0.1);
    assert_near(run_top(&w, PLAIN "step: 0.001"), 30, 1);
    assert_near(run_top(&w, "step: 0.00025"), 0.13, 0.01);
    assert_near(run_top(&w, "step: 0.0005"), 0.53, 0.01);
    assert_near(run_top(&w, "step: 0.001"), 2.1, 0.1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_pendulum_has_its_energy_and_period),
        cmocka_unit_test(hht_without_damping_breaks_down_unless_the_control_is_ours),
        cmocka_unit_test(it_converges_in_two_corrections_a_step),
        cmocka_unit_test(generalized_alpha_is_of_second_order_and_damps_less),
        cmocka_unit_test(error_control_follows_its_tolerance),
        cmocka_unit_test(freedyns_step_control_rejects_often),
        cmocka_unit_test(the_double_pendulum_keeps_its_energy_and_runs_in_real_time),
        cmocka_unit_test(changing_steps_keep_the_order),
        cmocka_unit_test(a_start_in_motion_does_not_ring),
        cmocka_unit_test(nor_does_a_heavy_top),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
