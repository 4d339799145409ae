/* Single free bodies under every form of HHT. The figures of the Negrut form are FreeDyn's own; the others come from
 * closed forms, or from a separate dense implementation of the published methods. Tolerances are their last digits. */
#include <stdio.h>

#include "base/number.h"
#include "solver/linear/vector.h"
#include "tests/support/bare_hht.h"
#include "tests/support/models.h"
#include "tests/support/runs.h"
#include "tests/support/testing.h"

typedef struct {
    const char *body, *solver;
} method;
static const method freedyn = {"element: rigid_body_euler", "form: negrut, newton: legacy, eps: 1"},
                    negrut = {"element: rigid_body_euler", "form: negrut"},
                    modified = {"element: rigid_body_euler, newmark: modified", "form: negrut"},
                    euler = {"element: rigid_body_euler", "keep_order: false"}, lie = {"", "keep_order: false"};

static mb_model *free_body(const char *body, method m, double alpha, double h, double end)
{
    return model_from_format("format: 1\nmodel: free\nbodies:\n  b: {%s, %s}\n"
                             "solver: {type: HHT, alpha: %.3f, step: %.6f, end_time: %.3f, %s}\n",
                             body, m.body, alpha, h, end, m.solver);
}

static run_end spin_rotor(method m, double speed)
{
    char body[100];
    snprintf(body, sizeof body, "mass: 2, inertia: [0.1, 0.1, 0.2], angular_velocity: [0, 0, %.0f]", speed);
    return run_and_free(free_body(body, m, -0.1, 1e-3, 1), NULL, NULL, NULL);
}

static void euler_parameters_brake_a_rotor(void **state)
{
    (void)state;
    const double speeds[][3] = {{100, 81.670055, 99.977420}, {300, 128.250821, 296.825126}, {1000, 0, 0}, {3000, 0, 0}};
    for (size_t i = 0; i < COUNT_OF(speeds); i++) {
        const double tolerance = speeds[i][1] > 0 ? 1e-6 : 5e-3 * speeds[i][0]; /* "-100 %" */
        assert_near(spin_rotor(negrut, speeds[i][0]).v[0][5], speeds[i][1], tolerance);
        assert_near(spin_rotor(euler, speeds[i][0]).v[0][5], speeds[i][2], tolerance);
    }
}

static void lie_bodies_and_modified_newmark_keep_its_speed(void **state)
{
    (void)state;
    const double speeds[] = {100, 300, 1000, 3000};
    for (size_t i = 0; i < COUNT_OF(speeds); i++) {
        assert_near(spin_rotor(modified, speeds[i]).v[0][5], speeds[i], 1e-6);
        const run_end end = spin_rotor(lie, speeds[i]);
        assert_near(end.v[0][5], speeds[i], 1e-12 * speeds[i]);
        const mb_quat back = mb_quat_exp((mb_vec3){0, 0, -speeds[i]});
        assert_near(mb_norm(mb_quat_log(mb_quat_product(back, mb_quat_load(end.q[0] + 3)))), 0, 1e-11);
    }
}

typedef struct {
    double first_energy, energy_change, worst_energy, worst_momentum, worst_path;
    mb_vec3 first_momentum;
} tumble;

static void watch_tumble(void *context, const frame *step)
{
    tumble *w = context;
    const double *q = step->part[FRAME_POSITION], *v = step->part[FRAME_VELOCITY];
    const mb_vec3 spin = mb_vec3_load(v + 3), own = mb_times((mb_vec3){0.1, 0.2, 0.3}, spin);
    const mb_vec3 momentum = mb_apply(mb_rotation(mb_quat_load(q + 3)), own);
    const double energy = mb_inner(mb_vec3_load(v), mb_vec3_load(v)) + mb_inner(spin, own) / 2;
    if (step->t == 0) *w = (tumble){.first_energy = energy, .first_momentum = momentum};
    w->energy_change = energy / w->first_energy - 1;
    w->worst_energy = number_worst(w->worst_energy, fabs(w->energy_change));
    w->worst_momentum =
        number_worst(w->worst_momentum, mb_norm(mb_sub(momentum, w->first_momentum)) / mb_norm(momentum));
    w->worst_path =
        number_worst(w->worst_path, fabs(q[0] - 0.1 * step->t) + fabs(mb_quat_norm(mb_quat_load(q + 3)) - 1));
}

#define TUMBLING "mass: 2, inertia: [0.1, 0.2, 0.3], velocity: [0.1, 0, 0], angular_velocity: [0.5, 2, 0.1]"

static tumble run_tumble(method m, double alpha, double h)
{
    tumble w = {0};
    run_and_free(free_body(TUMBLING, m, alpha, h, 10), NULL, watch_tumble, &w);
    return w;
}

static void a_tumbling_body_keeps_its_energy_to_each_forms_order(void **state)
{
    (void)state;
    assert_near(run_tumble(negrut, -0.1, 1e-3).energy_change, -1.8244e-3, 1e-7);
    assert_near(run_tumble(negrut, -0.1, 5e-4).energy_change, -9.131e-4, 1e-7);
    assert_near(run_tumble(euler, -0.1, 1e-3).energy_change, -8.245e-8, 1e-10);
    assert_near(run_tumble(euler, -0.1, 5e-4).energy_change, -2.048e-8, 1e-10);
    const tumble damped = run_tumble(lie, -0.1, 1e-3), fine = run_tumble(lie, -0.1, 5e-4),
                 plain = run_tumble(lie, 0, 1e-3);
    assert_near(damped.energy_change, -2.43e-10, 1e-12);
    assert_near(fine.energy_change, -2.90e-11, 1e-12);
    assert_near(damped.worst_energy, 4.855e-7, 1e-10);
    assert_near(fine.worst_energy, 1.213e-7, 1e-10);
    assert_near(plain.worst_energy, 3.255e-7, 1e-10);
    assert_near(run_tumble(lie, 0, 5e-4).worst_energy, 8.14e-8, 1e-10);
    assert_near(damped.worst_momentum, 0, 2e-6);
    assert_near(plain.worst_momentum, 0, 1e-6);
    assert_near(damped.worst_path, 0, 1e-12);
}

/* Undamped, theta . dtheta/dt alternates and grows. Each step feeds that mode the round-off of the norm over h, so its
 * size is known only roughly: with the 13th digit of the spin changed, FreeDyn's own energy error ranges from 9.71e-5
 * to 9.75e-5, and at half the step from 2.43e-5 to 2.48e-5. An alternating velocity cancels in the positions, which
 * therefore are FreeDyn's to ten digits. */
static void undamped_euler_parameters_have_an_unstable_mode(void **state)
{
    (void)state;
    assert_near(run_tumble(freedyn, 0, 1e-3).worst_energy, 9.73e-5, 5e-7);
    assert_near(run_tumble(freedyn, 0, 5e-4).worst_energy, 2.46e-5, 5e-7);
    const double largest_by_window[] = {4.5e-8, 1.0e-7, 6.6e-7, 6.5e-6, 5.2e-5};
    for (int finer = 1; finer <= 2; finer++) {
        bare_hht hht;
        bare_hht_open(&hht, free_body(TUMBLING, freedyn, 0, 1e-3 / finer, 10));
        const mb_motion *now = &hht.course.now;
        double radial = 0;
        for (int window = 0, step = 1; window < 5; window++) {
            double largest = 0;
            for (; step <= 2000 * finer * (window + 1); step++) {
                const double before = radial;
                bare_hht_step(&hht, step * 1e-3 / finer);
                radial = vector_inner(now->q + 3, now->v + 3, 4);
                largest = number_worst(largest, fabs(radial));
                if (window > 1) assert_true(radial * before < 0);
            }
            assert_near(largest * finer * finer / largest_by_window[window], 1, 0.05); /* two digits are given */
        }
        const mb_vec3 first_row = mb_apply_transposed(mb_rotation(mb_quat_load(now->q + 3)), (mb_vec3){1, 0, 0});
        if (finer == 1) assert_near(first_row.x, 0.8140613377341, 1e-10);
        bare_hht_close(&hht);
    }
}

/* Euler's equations turn the spin of a symmetric body about its axis at (J3 - J1) / J1 w3 = 4 rad/s. */
static void watch_precession(void *context, const frame *step)
{
    double *worst = context;
    const double *spin = step->part[FRAME_VELOCITY] + 3, c = cos(4 * step->t), s = sin(4 * step->t);
    worst[0] = number_worst(worst[0], hypot(spin[0] - (0.5 * c - 0.3 * s), spin[1] - (0.5 * s + 0.3 * c)) / sqrt(0.34));
    worst[1] = number_worst(worst[1], fabs(spin[2] - 2));
}

static void a_symmetric_body_precesses(void **state)
{
    (void)state;
    const struct {
        const method *method;
        double alpha, errors[2];
    } cases[] = {{&negrut, -0.1, {1.732e-2, 8.631e-3}},
                 {&euler, -0.1, {1.477e-4, 3.694e-5}},
                 {&lie, -0.1, {7.893e-5, 1.973e-5}},
                 {&lie, 0, {5.333e-5, 1.333e-5}}};
    for (size_t i = 0; i < 2 * COUNT_OF(cases); i++) {
        mb_model *model = free_body("mass: 2, inertia: [0.1, 0.1, 0.3], orientation: [1, 0.2, -0.3, 0.4], "
                                    "position: [0.3, -0.2, 0.1], velocity: [0.1, 0, -0.05]",
                                    *cases[i / 2].method, cases[i / 2].alpha, i % 2 ? 5e-4 : 1e-3, 10);
        mb_body *body = &model->bodies.items[0];
        body->angular_velocity = mb_apply(mb_rotation(body->orientation), (mb_vec3){0.5, 0.3, 2});
        double worst[2] = {0};
        run_and_free(model, NULL, watch_precession, worst);
        assert_near(worst[0] / cases[i / 2].errors[i % 2], 1, 5e-4);
        if (cases[i / 2].method == &lie) assert_near(worst[1], 0, 1e-13);
    }
}

typedef struct {
    double last, least, times[8];
    size_t count;
} flips;

static void watch_flips(void *context, const frame *step)
{
    flips *w = context;
    const double spin = step->part[FRAME_VELOCITY][4];
    if (spin * w->last < 0 && w->count < COUNT_OF(w->times)) w->times[w->count++] = step->t;
    w->last = spin;
    w->least = fmin(w->least, spin);
}

static mb_vec3 spin_rate(mb_vec3 w)
{
    return (mb_vec3){-w.y * w.z, w.z * w.x, -w.x * w.y / 3}; /* Euler's equations for J = (1, 2, 3) */
}

/* By classical Runge-Kutta steps. */
static double first_flip(mb_vec3 w)
{
    const double h = 1e-4;
    long steps = 0;
    for (; w.y > 0; steps++) {
        const mb_vec3 k1 = spin_rate(w), k2 = spin_rate(mb_add_scaled(w, h / 2, k1));
        const mb_vec3 k3 = spin_rate(mb_add_scaled(w, h / 2, k2)), k4 = spin_rate(mb_add_scaled(w, h, k3));
        w = mb_add_scaled(w, h / 6, mb_add_scaled(mb_add(k1, k4), 2, mb_add(k2, k3)));
    }
    return (double)steps * h;
}

static void a_spin_about_the_middle_axis_flips(void **state)
{
    (void)state;
    flips w = {0};
    run_and_free(
        free_body("mass: 1, inertia: [0.1, 0.2, 0.3], angular_velocity: [0.001, 5, 0.001]", lie, -0.1, 1e-3, 20), NULL,
        watch_flips, &w);
    assert_int_equal(w.count, 3);
    assert_near(w.times[0] / first_flip((mb_vec3){0.001, 5, 0.001}), 1, 1e-3);
    assert_near(w.times[0], 3.539, 1e-9);
    assert_near(w.times[1], 10.160, 1e-9);
    assert_near(w.times[2], 16.782, 1e-9);
    assert_true(w.least <= -0.95 * 5);
}

static void record_swing(void *context, const frame *step)
{
    ((double *)context)[lround(step->t * 10)] = step->part[FRAME_POSITION][0] - 10;
}

static double determinant(const double *x, int a, int b, int c)
{
    return mb_inner(mb_vec3_load(x + a), mb_cross(mb_vec3_load(x + b), mb_vec3_load(x + c)));
}

/* The samples obey x[n+3] = c2 x[n+2] + c1 x[n+1] + c0 x[n]. Of its three roots, whose product is c0, one is real and
 * spurious; the others have the spectral radius. */
static double principal_radius(const double *x)
{
    const double whole = determinant(x, 0, 1, 2), c0 = determinant(x, 3, 1, 2) / whole;
    const double c1 = determinant(x, 0, 3, 2) / whole, c2 = determinant(x, 0, 1, 3) / whole;
    double low = -2, high = 2;
    for (int i = 0; i < 60; i++) {
        const double z = (low + high) / 2;
        *(z * z * z > (c2 * z + c1) * z + c0 ? &high : &low) = z;
    }
    return sqrt(c0 / low);
}

static void numerical_damping_has_its_spectral_radius(void **state)
{
    (void)state;
    const struct {
        const char *key;
        double radius;
    } cases[] = {{"rho_inf: 0", 0.242536},   {"rho_inf: 0.3", 0.494635}, {"rho_inf: 0.6", 0.772388},
                 {"rho_inf: 0.9", 0.983763}, {"alpha: -0.1", 0.837803},  {"alpha: -0.3333333333333333", 0.682528},
                 {"rho_inf: 1", 1}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        double x[11];
        run_and_free(model_from_format("format: 1\nmodel: spring\nbodies:\n"
                                       "  b: {mass: 1, inertia: [1, 1, 1], position: [10.1, 0, 0]}\n"
                                       "forces:\n  k: {type: spring_damper, body1: b, stiffness: 10000, length: 10}\n"
                                       "solver: {type: HHT, step: 0.1, end_time: 1, %s}\n",
                                       cases[i].key),
                     NULL, record_swing, x);
        /* Without damping the spurious root is not excited, and two terms of the recurrence suffice. */
        const double of_two = sqrt((x[6] * x[4] - x[5] * x[5]) / (x[5] * x[3] - x[4] * x[4]));
        assert_near(cases[i].radius == 1 ? of_two : principal_radius(x + 1), cases[i].radius, 1e-6);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(euler_parameters_brake_a_rotor),
        cmocka_unit_test(lie_bodies_and_modified_newmark_keep_its_speed),
        cmocka_unit_test(a_tumbling_body_keeps_its_energy_to_each_forms_order),
        cmocka_unit_test(undamped_euler_parameters_have_an_unstable_mode),
        cmocka_unit_test(a_symmetric_body_precesses),
        cmocka_unit_test(a_spin_about_the_middle_axis_flips),
        cmocka_unit_test(numerical_damping_has_its_spectral_radius),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
