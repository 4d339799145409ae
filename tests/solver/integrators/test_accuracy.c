/* The integrators of the acceleration form on models whose motion is known from elsewhere. */
#include <gsl/gsl_errno.h>
#include <gsl/gsl_odeiv2.h>

#include "base/number.h"
#include "references/swing.h"
#include "tests/support/integrator_models.h"

static const char *const adaptive_methods[] = {"rk23", "rk45", "dop853", "radau", "bdf", "adams_bdf"};
static const char *const coordinates[] = {"tree", "absolute"};

static double swing_error(run_end end)
{
    const swing_state exact = swing_at(sqrt(14.715), (swing_state){M_PI / 2, 0}, end.t);
    return hypot(hypot(end.q[0][0] - 0.5 * sin(exact.angle), end.q[0][2] + 0.5 * cos(exact.angle)),
                 0.1 * (end.v[0][4] + exact.rate));
}

static double error_with_equal_steps(const char *method, const char *kind, size_t count)
{
    double times[2000];
    for (size_t i = 0; i < count; i++)
        times[i] = 1.25 * (double)(i + 1) / (double)count;
    const mb_run_options options = {.step_times = times, .step_time_count = count};
    mb_model *model = with_solver(SWINGING_ROD, "type: %s, coordinates: %s, end_time: 1.25, step: 1%s", method, kind,
                                  strcmp(method, "radau") == 0 ? ", rtol: 1.0e-12, atol: 1.0e-12" : "");
    return swing_error(run_and_free(model, &options, NULL, NULL));
}

static void one_step_methods_show_their_order(void **state)
{
    (void)state;
    static const struct {
        const char *method;
        double order;
        size_t steps;
    } cases[] = {{"euler", 1, 500}, {"symplectic_euler", 1, 500},
                 {"rk4", 4, 200},   {"rk4_energy", 4, 200},
                 {"rk23", 3, 200},  {"rk45", 5, 150},
                 {"dop853", 8, 22}, {"radau", 5, 30}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        for (size_t k = 0; k < COUNT_OF(coordinates); k++) {
            const double coarse = error_with_equal_steps(cases[i].method, coordinates[k], cases[i].steps);
            const double fine = error_with_equal_steps(cases[i].method, coordinates[k], 2 * cases[i].steps);
            assert_near(log2(coarse / fine), cases[i].order, 0.07 * cases[i].order);
        }
    }
}

/* They start at order 1 and choose their own, so the order shows in how the error falls with the number of steps. */
static void multistep_methods_show_their_order(void **state)
{
    (void)state;
    double orders[2];
    for (int i = 0; i < 2; i++) {
        run_end runs[2];
        for (int tight = 0; tight < 2; tight++)
            runs[tight] = run_and_free(
                with_solver(SWINGING_ROD, "type: %s, end_time: 5, output_step: 5, rtol: %s, atol: %s",
                            i ? "adams_bdf" : "bdf", tight ? "1.0e-11" : "1.0e-7", tight ? "1.0e-11" : "1.0e-7"),
                NULL, NULL, NULL);
        orders[i] = log(swing_error(runs[0]) / swing_error(runs[1])) /
                    log((double)runs[1].statistics.steps / (double)runs[0].statistics.steps);
    }
    assert_near(orders[0], 5.3, 0.5); /* a little more than 5, since the steps of the start stay as many */
    assert_true(orders[1] > 8);       /* more than any fixed order would give, since the order rises too */
}

/* x'' = -4 pi^2 x from x = 1, in 100 steps of 0.01. Each explicit step multiplies the energy by 1 + 4 pi^2 h^2. */
static void the_euler_methods_give_their_exact_recursions(void **state)
{
    (void)state;
    const char *spring = SLIDER "forces: {spring: {type: spring_damper, body1: block, point2: [-9, 0, 0], length: 9, "
                                "stiffness: =4 * pi^2}}\n";
    for (size_t k = 0; k < COUNT_OF(coordinates); k++) {
        char keys[100];
        snprintf(keys, sizeof keys, "coordinates: %s, end_time: 1, step: 0.01", coordinates[k]);
        const run_end explicit = run_and_free(with_solver(spring, "type: euler, %s", keys), NULL, NULL, NULL);
        assert_near(explicit.q[0][0], 1.2177068420, 1e-10);
        assert_near(pow(explicit.q[0][0], 2) + pow(explicit.v[0][0] / (2 * M_PI), 2), 1.4829108522, 1e-10);
        energy_record energy = {.stiffness = 4 * M_PI * M_PI};
        const run_end symplectic =
            run_step_ends(with_solver(spring, "type: symplectic_euler, %s", keys), record_energy, &energy);
        assert_near(symplectic.q[0][0], 0.9999669653, 1e-10);
        assert_near(energy.largest_error / energy.start, 0.0325, 0.0005);
    }
}

/* Lagrange's equations of two uniform rods, with their angles from hanging. */
static int double_pendulum(double t, const double y[], double f[], void *context)
{
    (void)t;
    (void)context;
    const double c = cos(y[0] - y[1]) / 2, s = sin(y[0] - y[1]) / 2, determinant = 4.0 / 9 - c * c;
    const double upper = -s * y[3] * y[3] - 1.5 * 9.81 * sin(y[0]), lower = s * y[2] * y[2] - 0.5 * 9.81 * sin(y[1]);
    f[0] = y[2];
    f[1] = y[3];
    f[2] = (upper / 3 - c * lower) / determinant;
    f[3] = (4 * lower / 3 - c * upper) / determinant;
    return GSL_SUCCESS;
}

/* At rows within the steps, so this holds the dense output to the same bound: a thousand times the tolerance. */
static void adaptive_methods_agree_with_gsl(void **state)
{
    (void)state;
    enum { ROWS = 15 };
    double expected[ROWS + 1][4] = {{M_PI / 2, M_PI / 2}}, t = 0;
    gsl_odeiv2_system system = {double_pendulum, NULL, 4, NULL};
    gsl_odeiv2_driver *driver = gsl_odeiv2_driver_alloc_y_new(&system, gsl_odeiv2_step_rk8pd, 1e-4, 1e-13, 1e-13);
    for (int i = 1; i <= ROWS; i++) {
        memcpy(expected[i], expected[i - 1], sizeof expected[i]);
        assert_int_equal(gsl_odeiv2_driver_apply(driver, &t, 0.1 * i, expected[i]), GSL_SUCCESS);
    }
    gsl_odeiv2_driver_free(driver);
    for (size_t i = 0; i < 2 * COUNT_OF(adaptive_methods); i++) {
        mb_model *model = with_solver(
            TWO_RODS, "type: %s, coordinates: %s, end_time: 1.5, output_step: 0.1, rtol: 1.0e-8, atol: 1.0e-8",
            adaptive_methods[i / 2], coordinates[i % 2]);
        mb_recording run;
        assert_ok(mb_record(model, NULL, 0, FRAME_HAS(FRAME_POSITION) | FRAME_HAS(FRAME_VELOCITY), &run, NULL), NULL);
        assert_int_equal(track_count(run.rows), ROWS + 1);
        for (size_t r = 0; r <= ROWS; r++) {
            double q[14], v[12];
            frame row = {.part = {q, v}};
            assert_ok(track_read(run.rows, r, &row, NULL), NULL);
            assert_near(q[7], sin(expected[r][0]) + sin(expected[r][1]) / 2, 1e-5);
            assert_near(v[10] / 10, -expected[r][3] / 10, 1e-5);
            assert_near(hypot(q[0], q[2]), 0.5, 1e-10); /* rows are projected too */
        }
        mb_recording_free(&run);
        mb_model_free(model);
    }
}

/* Independent programs in absolute coordinates gave these evaluations, gaps and energy errors after 10 s. An energy
 * error is the sum of terms that nearly cancel, so it depends on the details of the projection. We read the gaps' rates
 * at the corrected positions, as the program for the last two rows did. The one for rk45 read them before the
 * correction, which leaves a slip and an energy error of the same sign, but smaller. */
static void projection_and_baumgarte_leave_the_known_errors(void **state)
{
    (void)state;
    static const struct {
        const char *solver;
        double evaluations, gap, energy, factor;
    } cases[] = {
        {"rk45, rtol: 1.0e-3, atol: 1.0e-3, output_step: 10, baumgarte: 20", 1021, 1e-4, -1e-2, 3},
        {"rk45, rtol: 1.0e-6, atol: 1.0e-6, output_step: 10, baumgarte: 20", 3373, 6e-8, -5e-6, 3},
        {"rk4, step: 0.01, baumgarte: [20, 20]", 4001, 6e-7, 1e-5, 1.5},
        {"rk45, rtol: 1.0e-3, atol: 1.0e-3, output_step: 10", 373, 0, 5e-3, 12},
        {"rk45, rtol: 1.0e-6, atol: 1.0e-6, output_step: 10", 1123, 0, -3e-5, 3},
        {"rk4, step: 0.01", 4001, 0, -9.826e-8, 1.01},
        {"rk4, step: 0.1", 401, 0, -8.865e-3, 1.01},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const run_end end =
            run_to_end(with_solver(SWINGING_ROD, "coordinates: absolute, end_time: 10, type: %s", cases[i].solver));
        const double *q = end.q[0], *v = end.v[0];
        const mb_vec3 hinge = mb_add_scaled(mb_vec3_load(q), -0.5, mb_rotation(mb_quat_load(q + 3)).x);
        const double energy = ((v[0] * v[0] + v[2] * v[2]) / 2 + v[4] * v[4] / 24 + 9.81 * q[2]) / 4.905;
        assert_near((double)end.statistics.evaluations, cases[i].evaluations, 0.1 * cases[i].evaluations);
        assert_near(log(energy / cases[i].energy), 0, log(cases[i].factor));
        if (cases[i].gap > 0) assert_near(log(mb_norm(hinge) / cases[i].gap), 0, log(cases[i].factor));
        if (cases[i].gap == 0) assert_near(mb_norm(hinge), 0, 1e-11);
    }
}

/* With Baumgarte's terms each row is a spring of beta^2 / epsilon. */
static void compliance_lets_a_joint_sag(void **state)
{
    (void)state;
    for (int heavy = 0; heavy < 2; heavy++) {
        const double mass = heavy ? 1e5 : 1, sag = 1e-7 * mass * 9.81 / 400;
        mb_model *model =
            model_from_format(HEADER GRAVITY "bodies: {rod: {mass: %g, inertia: [1, 1, 1], position: [0, 0, -0.5]}}\n"
                                             "joints: {pin: {" HINGE_ABOUT_Y ", body1: rod}}\n"
                                             "solver: {type: rk4, end_time: 2, step: 0.02, compliance: 1.0e-7}\n",
                              mass);
        diag d = {0};
        assert_ok(mb_run(model, NULL, NULL, NULL, &d), &d);
        assert_diag(&d, heavy ? "warning: compliance makes accelerations wrong by a share of about 0.01"
                              : "note: compliance");
        diag_free(&d);
        assert_near(-0.5 - run_and_free(model, NULL, NULL, NULL).q[0][2], sag, 1e-6 * sag);
    }
}

/* A four-bar whose links can all lie on one line, where it may change to another branch. The crank's angle on the
 * smooth one follows from the energy integral. */
static void a_change_point_is_passed_on_the_smooth_branch(void **state)
{
    (void)state;
    const char *linkage =
        HEADER "gravity: [0, -9.81, 0]\nparameters: {x: =1 + 4 / 3, y: =sqrt(20) / 3, w: =-16 / 3}\n"
               "frames: {along_coupler: {z: [0, 0, 1], x: [=x - 1, =y, 0]}, along_rocker: {z: [0, 0, 1], x: [=x - 2.5, "
               "=y, 0]}}\n"
               "bodies:\n"
               "  crank: {mass: 1, inertia: [0.01, =1 / 12, =1 / 12], position: [0.5, 0, 0], velocity: [0, 4, 0], "
               "angular_velocity: [0, 0, 8]}\n"
               "  coupler: {mass: 2, inertia: [0.01, =8 / 12, =8 / 12], position: [=(1 + x) / 2, =y / 2, 0], "
               "orientation: along_coupler,\n"
               "            velocity: [=-w * y / 2, =8 + w * (x - 1) / 2, 0], angular_velocity: [0, 0, =w]}\n"
               "  rocker: {mass: 1.5, inertia: [0.01, =1.5^3 / 12, =1.5^3 / 12], position: [=(2.5 + x) / 2, =y / 2, "
               "0], orientation: along_rocker,\n"
               "           velocity: [=-w * y / 2, =w * (x - 2.5) / 2, 0], angular_velocity: [0, 0, =w]}\n"
               "joints:\n  a: {type: revolute, body1: crank}\n  b: {type: revolute, body1: coupler, body2: crank, "
               "location: [1, 0, 0]}\n"
               "  d: {type: revolute, body1: rocker, location: [2.5, 0, 0]}\n"
               "  c: {type: revolute, body1: coupler, body2: rocker, location: [=x, =y, 0]}\n";
    static const char *const solvers[] = {"rk4, step: =5 / 900", "rk45, rtol: 1.0e-8, output_step: 5",
                                          "dop853, rtol: 1.0e-8, output_step: 5"};
    for (size_t i = 0; i < 2 * COUNT_OF(solvers); i++) {
        const run_end end = run_to_end(
            with_solver(linkage, "end_time: 5, coordinates: %s, type: %s", coordinates[i % 2], solvers[i / 2]));
        assert_near(hypot(2 * end.q[0][0] - cos(46.989814), 2 * end.q[0][1] - sin(46.989814)), 0, 0.01);
    }
}

/* The steps are those of an independent program in joint coordinates, which had another floor for the energy. */
static void rk4_energy_keeps_its_promise(void **state)
{
    (void)state;
    static const struct {
        const char *model;
        energy_record start;
        double end_time, steps[3];
    } cases[] = {
        {SWINGING_ROD, {.rods = 1}, 10, {170, 508, 1558}},
        {TWO_RODS, {.rods = 2}, 10, {461, 1368, 4220}},
        {SLIDER
         "forces: {spring: {type: spring_damper, body1: block, point2: [-9, 0, 0], length: 9, stiffness: =4 * pi^2}}\n",
         {.stiffness = 4 * M_PI * M_PI},
         300,
         {15574, 39252, 98916}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        for (int k = 0; k < 3 && cases[i].steps[k] > 0; k++) {
            const double tolerance = pow(10, -3 - 2 * k);
            energy_record energy = cases[i].start;
            const run_end end = run_step_ends(
                with_solver(cases[i].model, "type: rk4_energy, end_time: %g, output_step: 100, energy_tol: %.1e",
                            cases[i].end_time, tolerance),
                record_energy, &energy);
            assert_near(energy.largest_error / energy.largest_kinetic, 0, tolerance);
            assert_near((double)end.statistics.steps, cases[i].steps[k], 0.15 * cases[i].steps[k]);
        }
    }
}

/* x'' + x' + 100 x = 10 sin 9t from rest has a closed form. Work that was left out of the balance would stall the run.
 */
static void rk4_energy_books_the_work_of_loads(void **state)
{
    (void)state;
    const char *forced = SLIDER
        "forces:\n  spring: {type: spring_damper, body1: block, point2: [-9, 0, 0], stiffness: 100, damping: 1}\n"
        "  drive: {type: expression_force, body1: block, direction: [1, 0, 0], force: 10 * sin(9 * t)}\n";
    static const double steps[] = {385, 1117, 3498};
    const double a = 190.0 / 442, b = -90.0 / 442, w = sqrt(99.75);
    const double exact = a * sin(90) + b * cos(90) + exp(-5) * (-b * cos(10 * w) - (9 * a + b / 2) / w * sin(10 * w));
    for (int k = 0; k < 3; k++) {
        const double tolerance = pow(10, -3 - 2 * k);
        const run_end end = run_to_end(
            with_solver(forced, "type: rk4_energy, end_time: 10, output_step: 10, energy_tol: %.1e", tolerance));
        assert_near(end.q[0][0] - 1, exact, 3 * tolerance);
        assert_near((double)end.statistics.steps, steps[k], 0.15 * steps[k]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_step_methods_show_their_order),
        cmocka_unit_test(multistep_methods_show_their_order),
        cmocka_unit_test(the_euler_methods_give_their_exact_recursions),
        cmocka_unit_test(adaptive_methods_agree_with_gsl),
        cmocka_unit_test(projection_and_baumgarte_leave_the_known_errors),
        cmocka_unit_test(compliance_lets_a_joint_sag),
        cmocka_unit_test(a_change_point_is_passed_on_the_smooth_branch),
        cmocka_unit_test(rk4_energy_keeps_its_promise),
        cmocka_unit_test(rk4_energy_books_the_work_of_loads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
