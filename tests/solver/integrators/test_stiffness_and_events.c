/* What the integrators of the acceleration form do with stiff models, with events, and with what they cannot run. */
#include "tests/support/integrator_models.h"

static const char *const implicit_methods[] = {"radau", "bdf", "adams_bdf"};

/* The rod hangs in a bushing in place of its hinge. That gives by about 2e-6, and has time scales down to 2e-5. */
#define ROD_IN_BUSHING                                                                                                 \
    HEADER GRAVITY "bodies: {rod: {" ROD ", position: [0.5, 0, 0]}}\n"                                                 \
                   "forces: {mount: {type: bushing, body1: rod, location: [0, 0, 0], stiffness: 1.0e+7, damping: "     \
                   "1.0e+4, rot_stiffness: 0}}\n"

static void implicit_methods_stride_over_a_stiff_bushing(void **state)
{
    (void)state;
    const run_end crawl = run_to_end(with_solver(ROD_IN_BUSHING, "type: rk45, end_time: 1, output_step: 1"));
    assert_near(crawl.q[0][2], -0.0040873, 1e-5);
    for (size_t i = 0; i < COUNT_OF(implicit_methods); i++) {
        const run_end end =
            run_to_end(with_solver(ROD_IN_BUSHING, "type: %s, end_time: 1, output_step: 1", implicit_methods[i]));
        assert_in_range(end.statistics.steps, 1, crawl.statistics.steps / (i == 0 ? 20 : 4));
        assert_near(end.q[0][2], -0.0040873, 2e-4); /* as on a hinge, to rtol / 10 for each of 2000 steps */
    }
}

/* Three bodies are enough for the sparse matrices, and here the stiff element acts across a joint. */
static void so_they_do_with_sparse_matrices(void **state)
{
    (void)state;
    const char *model = HEADER GRAVITY "bodies:\n  a: {" ROD ", position: [0.5, 0, 0]}\n  b: {" ROD
                                       ", position: [1.5, 0, 0]}\n  c: {" ROD ", position: [2.5, 0, 0]}\n"
                                       "joints:\n  pin: {" HINGE_ABOUT_Y ", body1: a}\n  knee: {" HINGE_ABOUT_Y
                                       ", body1: b, body2: a, location: [1, 0, 0]}\n"
                                       "forces:\n  mount: {type: bushing, body1: c, body2: b, location: [2, 0, 0], "
                                       "stiffness: 1.0e+7, damping: 1.0e+4, rot_stiffness: 0}\n"
                                       "  lock: {type: bushing, body1: b, body2: a, location: [1, 0, 0], stiffness: 0, "
                                       "rot_stiffness: 1.0e+5, rot_damping: 1.0e+3}\n";
    const run_end crawl = run_to_end(with_solver(model, "type: rk45, end_time: 0.5, output_step: 1"));
    for (size_t i = 0; i < COUNT_OF(implicit_methods); i++) {
        const run_end end = run_to_end(
            with_solver(model, "type: %s, coordinates: absolute, end_time: 0.5, output_step: 1", implicit_methods[i]));
        assert_in_range(end.statistics.steps, 1, crawl.statistics.steps / 10);
        assert_near(end.q[2][2], crawl.q[2][2], 3e-5);
    }
}

/* A damper grips the swinging rod around t = 2, and lets go again. */
static void adams_bdf_switches_both_ways(void **state)
{
    (void)state;
    const char *model = SWINGING_ROD "measures: {spin: {type: angular_velocity, body1: rod, component: y}}\n"
                                     "forces: {brake: {type: expression_torque, body1: rod, axis: [0, 1, 0], torque: "
                                     "-1.0e+5 * exp(-((t - 2) / 0.4)^4) * spin}}\n";
    const run_end crawl = run_to_end(with_solver(model, "type: radau, end_time: 6, step: 0.2, rtol: 1.0e-8"));
    for (int tree = 0; tree < 2; tree++) {
        const run_end end = run_to_end(
            with_solver(model, "type: lsoda, end_time: 6, step: 0.2, coordinates: %s", tree ? "tree" : "absolute"));
        assert_int_equal(end.statistics.method_switches, 2);
        assert_in_range(end.statistics.steps, 1, 1500);
        assert_near(end.q[0][0], crawl.q[0][0], 1e-4);
    }
}

static void assert_says(mb_model *model, mb_status expected, const char *part)
{
    diag d = {0};
    assert_int_equal(mb_run(model, NULL, NULL, NULL, &d), expected);
    if (part) assert_diag(&d, part);
    if (!part) assert_int_equal(d.count, 0);
    diag_free(&d);
    mb_model_free(model);
}

static void a_method_that_does_not_suit_says_so(void **state)
{
    (void)state;
    assert_says(with_solver(ROD_IN_BUSHING, "type: rk45, end_time: 0.5, output_step: 1"), MB_OK,
                "rk45 crawls, because the model is stiff");
    assert_says(with_solver(ROD_IN_BUSHING, "type: dop853, end_time: 1, output_step: 1"), MB_OK,
                "such as --integrator radau");
    assert_says(with_solver(SWINGING_ROD, "type: rk23, end_time: 5, output_step: 5, rtol: 1.0e-9"), MB_OK, NULL);
    assert_says(with_solver(ROD_IN_BUSHING, "type: rk4, end_time: 1, step: 0.001"), MB_FAILED,
                "rk4 is unstable with a step of 0.001");
    assert_says(with_solver(SWINGING_ROD, "type: rk4, end_time: 10, step: 0.1, baumgarte: 20"), MB_FAILED, "at t = ");
    assert_says(
        with_solver(
            SLIDER
            "forces: {pole: {type: expression_force, body1: block, direction: [1, 0, 0], force: 1 / (0.5 - t)^2}}\n",
            "type: rk45, end_time: 1, output_step: 1"),
        MB_FAILED, "body \"block\"");
    assert_says(with_solver(HEADER "bodies: {bead: {mass: 1, inertia: [0, 0, 0]}}\nforces: {twist: {type: torque, "
                                   "body1: bead, vector: [0, 0, 1]}}\n",
                            "type: rk45, end_time: 1, output_step: 1"),
                MB_FAILED, "bead");
}

/* Free flight has no error, so the steps would be as long as the run. The ball falls for 1 s, and after the bounces at
 * 1, 2 and 2.5 s it is at the top of its flight, at 1/64 of its first height. */
static void every_method_finds_the_impacts(void **state)
{
    (void)state;
    static const char *const solvers[] = {"rk4, step: 0.125",
                                          "rk4_energy",
                                          "rk23",
                                          "rk45",
                                          "dop853",
                                          "radau",
                                          "bdf",
                                          "adams_bdf",
                                          "euler, step: 0.0005",
                                          "symplectic_euler, step: 0.0005"};
    const char *ball =
        HEADER GRAVITY "bodies: {ball: {mass: 1, inertia: [0.004, 0.004, 0.004], position: [0, 0, 5.005]}}\n"
                       "forces: {floor: {type: impact, body1: ball, radius: 0.1, restitution: 0.5}}\n";
    for (size_t i = 0; i < COUNT_OF(solvers); i++) {
        const run_end end = run_to_end(with_solver(ball, "end_time: 2.625, output_step: 2.625, type: %s", solvers[i]));
        assert_int_equal(end.statistics.impacts, 3);
        assert_near(end.q[0][2] - 0.1, 4.905 / 64, strstr(solvers[i], "euler") ? 2e-3 : 1e-6);
        if (strstr(solvers[i], "euler")) continue;
        const run_end rest = run_to_end(with_solver(ball, "end_time: 4, output_step: 4, type: %s", solvers[i]));
        assert_near(rest.q[0][2], 0.1, 1e-6);
        assert_near(rest.v[0][2], 0, 1e-9);
    }
}

/* A soft ball keeps its energy through three contacts of 3 ms, and a pulse of 1 ms gives its whole impulse. */
static void short_events_are_not_stepped_over(void **state)
{
    (void)state;
    static const char *const methods[] = {"rk4_energy", "rk45", "dop853", "radau", "bdf", "adams_bdf"};
    const char *drop =
        HEADER GRAVITY "bodies: {ball: {mass: 0.5, inertia: [0.0005, 0.0005, 0.0005], position: [0, 0, 1.05]}}\n"
                       "forces: {floor: {type: contact, body1: ball, radius: 0.05, stiffness: 1.0e+7}}\n";
    const char *pulse = SLIDER "forces: {kick: {type: expression_force, body1: block, direction: [1, 0, 0], force: "
                               "1000 * (t > 0.7) * (t < 0.701)}}\n";
    for (size_t i = 0; i < COUNT_OF(methods); i++) {
        const run_end end = run_to_end(with_solver(drop, "end_time: 3, output_step: 3, type: %s", methods[i]));
        assert_near(end.q[0][2] + pow(end.v[0][2], 2) / (2 * 9.81), 1.05, i == 0 ? 1e-5 : 2e-4);
        assert_near(run_to_end(with_solver(pulse, "end_time: 3, output_step: 3, type: %s", methods[i])).v[0][0], 1,
                    1e-5);
    }
}

static void a_changed_input_acts_at_once(void **state)
{
    (void)state;
    mb_model *model = with_solver(SLIDER "inputs: {push: 0}\nforces: {hand: {type: expression_force, body1: block, "
                                         "direction: [1, 0, 0], force: push}}\n",
                                  "type: rk4, end_time: 1, step: 0.5");
    mb_state *run = NULL;
    assert_ok(mb_state_create(model, NULL, &run, NULL), NULL);
    assert_ok(mb_state_advance(run, 0.5, NULL), NULL);
    mb_state_inputs(run)[0] = 2;
    assert_ok(mb_state_advance(run, 1, NULL), NULL);
    assert_near(mb_state_frame(run, FRAME_HAS(FRAME_POSITION))->part[FRAME_POSITION][0], 1.25, 1e-14);
    mb_state_free(run);
    mb_model_free(model);
}

static void keys_that_a_method_would_ignore_are_refused(void **state)
{
    (void)state;
    assert_model_refused(SLIDER "solver: {type: rk4, end_time: 1, step: 0.1, rtol: 0.001}", "rtol");
    assert_model_refused(SLIDER "solver: {type: rk45, end_time: 1, step: 0.1, alpha: -0.1}", "alpha");
    assert_model_refused(SLIDER "solver: {type: HHT, end_time: 1, step: 0.1, baumgarte: 20}", "baumgarte");
    assert_model_refused(SLIDER "solver: {type: rk4, end_time: 1, output_step: 0.1}", "\"step\" is missing");
    assert_model_refused(SLIDER "solver: {type: rk45, end_time: 1}", "step\" is missing");
    assert_model_refused(SLIDER "solver: {type: bdf, end_time: 1, step: 1, rtol: 1.0e-16}", "rtol must be at least");
    assert_model_refused(SLIDER "solver: {type: bdf, end_time: 1, step: 1, baumgarte: [1, -1]}", "must be positive");
    assert_model_refused(SLIDER "solver: {type: bdf, end_time: 1, step: 1, compliance: 1.0e-7, coordinates: tree}",
                         "exclude");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(implicit_methods_stride_over_a_stiff_bushing),
        cmocka_unit_test(so_they_do_with_sparse_matrices),
        cmocka_unit_test(adams_bdf_switches_both_ways),
        cmocka_unit_test(a_method_that_does_not_suit_says_so),
        cmocka_unit_test(every_method_finds_the_impacts),
        cmocka_unit_test(short_events_are_not_stepped_over),
        cmocka_unit_test(a_changed_input_acts_at_once),
        cmocka_unit_test(keys_that_a_method_would_ignore_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
