/* Assembly, redundant rows and missing inertia. */
#include "base/number.h"
#include "base/text.h"
#include "tests/support/models.h"
#include "tests/support/runs.h"
#include "tests/support/testing.h"

#define EULER ", element: rigid_body_euler"

/* Two cranks at `angle` above the level, half a metre apart, and their coupler. */
static mb_model *parallelogram(double angle, const char *body, const char *solver)
{
    const double x = cos(angle), z = sin(angle), c = cos(angle / 2), s = -sin(angle / 2);
    return model_from_format(
        "format: 1\nmodel: four_bar\n" GRAVITY "bodies:\n"
        "  a: {" ROD ", position: [%.17f, 0, %.17f], orientation: [%.17f, 0, %.17f, 0]%s}\n"
        "  b: {" ROD ", position: [%.17f, 0, %.17f], orientation: [%.17f, 0, %.17f, 0]%s}\n"
        "  coupler: {mass: 2, inertia: [0.01, 0.0416666666666667, 0.0416666666666667], position: [%.17f, 0, %.17f]%s}\n"
        "joints:\n  ga: {" HINGE_ABOUT_Y ", body1: a}\n  gb: {" HINGE_ABOUT_Y ", body1: b, location: [0.5, 0, 0]}\n"
        "  ca: {" HINGE_ABOUT_Y ", body1: coupler, body2: a, location: [%.17f, 0, %.17f]}\n"
        "  cb: {" HINGE_ABOUT_Y ", body1: coupler, body2: b, location: [%.17f, 0, %.17f]}\n"
        "solver: {type: HHT, alpha: -0.01, step: 0.001, %s}\n",
        x / 2, z / 2, c, s, body, 0.5 + x / 2, z / 2, c, s, body, 0.25 + x, z, body, x, z, 0.5 + x, z, solver);
}

typedef struct {
    double tilt, heights, gap, first_energy, energy, coupler_kinetic;
} linkage;

static void watch_linkage(void *context, const frame *step)
{
    linkage *w = context;
    const double *q = step->part[FRAME_POSITION], *v = step->part[FRAME_VELOCITY];
    const double coupler = mb_inner(mb_vec3_load(v + 12), mb_vec3_load(v + 12));
    const double energy = (v[4] * v[4] + v[10] * v[10]) / 6 + coupler + 9.81 * (q[2] + q[9] + 2 * q[16]);
    if (step->t == 0) w->first_energy = energy;
    w->tilt = number_worst(w->tilt, mb_norm(mb_vec3_load(q + 18)));
    w->heights = number_worst(w->heights, fabs(q[2] - q[9]));
    w->gap = number_worst(w->gap, fabs(hypot(q[14] + 0.25 - 0.5, q[16]) - 1)); /* of crank b, if the coupler is level */
    w->energy = number_worst(w->energy, fabs(energy - w->first_energy));
    w->coupler_kinetic = fmax(w->coupler_kinetic, coupler);
}

/* The bounds are those that freedyn2 publishes. */
static void a_planar_loop_loses_three_rows_of_its_last_joint(void **state)
{
    (void)state;
    mb_model *model = parallelogram(M_PI / 4, "", "end_time: 2");
    mb_state *run = NULL;
    diag d = {0};
    assert_ok(mb_state_create(model, NULL, &run, &d), &d);
    assert_diag(&d, "3 redundant constraint rows are left out (cb.ax, cb.ay, cb.dz)");
    assert_ok(mb_state_advance(run, 0.1, &d), &d);
    for (size_t r = 0; r < 20; r++) {
        assert_int_equal(mb_state_redundant_rows(run)[r], r == 16 || r >= 18);
        if (mb_state_redundant_rows(run)[r])
            assert_near(mb_state_frame(run, MB_ALL_PARTS)->part[FRAME_MULTIPLIER][r], 0, 0);
    }
    mb_state_free(run);
    diag_free(&d);
    linkage w = {0};
    run_and_free(model, NULL, watch_linkage, &w);
    assert_near(w.tilt, 0, 1e-10);
    assert_near(w.heights, 0, 1e-10);
    assert_near(w.energy / w.coupler_kinetic, 0, 1e-4);
}

static void a_row_that_is_redundant_only_when_flat_comes_back(void **state)
{
    (void)state;
    linkage w = {0};
    const run_end end = run_and_free(parallelogram(0, "", "end_time: 1"), NULL, watch_linkage, &w);
    assert_int_equal(end.statistics.redundant_rows, 4);
    assert_int_equal(end.statistics.reactivated_rows, 1);
    assert_near(w.tilt, 0, 1e-8);
    assert_near(w.gap, 0, 1e-8);
}

/* It comes to rest there at the end of every swing, a little short of flat, where the row is all but redundant. */
static void a_linkage_that_returns_to_lie_flat_runs_on(void **state)
{
    (void)state;
    linkage w = {0};
    mb_model *model = parallelogram(0, "", "end_time: 17");
    model->settings.alpha = -0.1;
    const run_end end = run_and_free(model, NULL, watch_linkage, &w);
    assert_int_equal(end.statistics.rejections, 0);
    assert_true(end.statistics.reactivated_rows > 10);
    assert_near(w.tilt, 0, 1e-8);
    assert_near(w.energy / w.coupler_kinetic, 0, 1e-4);
}

static void the_norms_of_euler_parameters_never_lose(void **state)
{
    (void)state;
    linkage w = {0};
    const run_end end = run_and_free(parallelogram(-0.3, EULER, "end_time: 0.5, form: negrut, newton: legacy"), NULL,
                                     watch_linkage, &w);
    assert_int_equal(end.statistics.redundant_rows, 3);
    assert_near(w.heights, 0, 1e-10);
}

static void a_displaced_body_is_put_back_on_its_hinge(void **state)
{
    (void)state;
    mb_model *model = pendulum_model("velocity: [1, 1, -2]", "step: 0.001, end_time: 1");
    model->bodies.items[0].start_position = (mb_vec3){0.52, -0.01, 0.03};
    mb_state *run = NULL;
    assert_ok(mb_state_create(model, NULL, &run, NULL), NULL);
    const frame *start = mb_state_frame(run, MB_ALL_PARTS);
    const double *q = start->part[FRAME_POSITION];
    const mb_vec3 half = mb_scale(0.5, mb_rotation(mb_quat_load(q + 3)).x);
    assert_near(mb_norm(mb_sub(mb_vec3_load(q), half)), 0, 1e-14);
    assert_near(mb_inner(half, mb_vec3_load(start->part[FRAME_VELOCITY])), 0, 1e-12);
    mb_state_free(run);
    mb_model_free(model);
}

/* The projection is a plastic impact, which keeps the angular momentum about the hinge: 0.5 * 2 = w / 3. It takes 0.5
 * of the kinetic energy 2, so the change has half the size of the velocity. */
static void velocities_that_contradict_a_joint_are_projected(void **state)
{
    (void)state;
    mb_model *model = pendulum_model("velocity: [0, 0, -2]", "step: 0.001, end_time: 1");
    mb_state *run = NULL;
    assert_ok(mb_state_create(model, NULL, &run, NULL), NULL);
    assert_near(mb_state_frame(run, MB_ALL_PARTS)->part[FRAME_VELOCITY][4], 3, 1e-12);
    assert_near(mb_state_statistics(run)->velocity_change, 0.5, 1e-12);
    mb_state_free(run);
    mb_model_free(model);
}

static void drivers_that_contradict_each_other_are_named(void **state)
{
    (void)state;
    mb_model *model = model_from_text("model: m\nbodies:\n  b: {mass: 1, inertia: [1, 1, 1]}\n"
                                      "measures:\n  x: {type: displacement, body1: b, component: x}\n"
                                      "drivers:\n  one: {measure: x, motion: t}\n  two: {measure: x, motion: 2*t}\n"
                                      "solver: {type: HHT, step: 0.01, end_time: 1}\n");
    diag d = {0};
    assert_int_equal(mb_run(model, NULL, NULL, NULL, &d), MB_FAILED);
    assert_diag(&d, "model.yaml:8: at t = 0 the velocity of constraint \"two\" is off by 1");
    diag_free(&d);
    mb_model_free(model);
}

/* A conical pendulum of depth 0.8 goes round at sqrt(g / 0.8), whatever it does about its own string. */
static void a_point_mass_runs_on_a_ball_joint(void **state)
{
    (void)state;
    const double rate = sqrt(9.81 / 0.8);
    for (int euler = 0; euler < 2; euler++) {
        mb_model *model = model_from_format(
            "format: 1\nmodel: m\n" GRAVITY "bodies:\n  bob: {mass: 1, inertia: [0, 0, 0], position: [0.6, 0, -0.8], "
            "velocity: [0, %.17f, 0], angular_velocity: [0, 0, %.17f]%s}\n"
            "joints:\n  string: {type: spherical, body1: bob}\nsolver: {type: HHT, step: 0.001, end_time: 3}\n",
            0.6 * rate, rate, euler ? EULER : "");
        const run_end end = run_and_free(model, NULL, NULL, NULL);
        const mb_vec3 exact = {0.6 * cos(3 * rate), 0.6 * sin(3 * rate), -0.8};
        assert_near(mb_norm(mb_sub(mb_vec3_load(end.q[0]), exact)), 0, 1e-4); /* (w h)^2 w t / 12 is 1e-5 */
    }
}

static void a_torque_on_a_freedom_without_inertia_names_the_body(void **state)
{
    (void)state;
    mb_model *model = model_from_text("format: 1\nmodel: m\nbodies:\n  ok: {mass: 1, inertia: [1, 1, 1]}\n"
                                      "  bead: {mass: 1, inertia: [0, 1, 1]}\n"
                                      "forces:\n  twist: {type: torque, body1: bead, vector: [1, 0, 0]}\n"
                                      "solver: {type: HHT, step: 0.01, end_time: 1}\n");
    diag d = {0};
    assert_int_equal(mb_run(model, NULL, NULL, NULL, &d), MB_FAILED);
    assert_diag(&d, "singular, at body \"bead\"; give every motion");
    diag_free(&d);
    mb_model_free(model);
}

/* Two springs of 200 in series, with a massless body between them, are one of 100. */
static void a_massless_body_may_sit_between_springs(void **state)
{
    (void)state;
    const run_end end = run_and_free(
        model_from_text("format: 1\nmodel: m\nbodies:\n  knot: {mass: 0, inertia: [0, 0, 0], position: [1.05, 0, 0]}\n"
                        "  load: {mass: 1, inertia: [1, 1, 1], position: [2.1, 0, 0]}\n"
                        "joints:\n  rail: {type: generic, body1: knot, location: [1.05, 0, 0], fix: [dy, dz]}\n"
                        "forces:\n  a: {type: spring_damper, body1: knot, stiffness: 200, length: 1}\n"
                        "  b: {type: spring_damper, body1: load, body2: knot, stiffness: 200, length: 1}\n"
                        "solver: {type: HHT, step: 0.001, end_time: 1}\n"),
        NULL, NULL, NULL);
    assert_near(end.q[1][0], 2 + 0.1 * cos(10), 2e-5);
    assert_near(end.q[0][0], end.q[1][0] / 2, 1e-10);
}

/* A planar zigzag of hinged links in a random plane, closed on the ground, in a random unit of length. */
static mb_model *random_loop(random_state *r, int links)
{
    const mb_quat plane = random_quat(r);
    const double unit = pow(10, random_integer(r, -2, 3));
    text_buffer bodies = {0}, joints = {0};
    mb_vec3 at = MB_ZERO;
    for (int i = 0; i <= links; i++) {
        text_format(&joints,
                    "  j%d: {type: revolute, body1: b%d, location: [%.17e, %.17e, %.17e], "
                    "orientation: [%.17e, %.17e, %.17e, %.17e]",
                    i, i < links ? i : i - 1, at.x, at.y, at.z, plane.e0, plane.e.x, plane.e.y, plane.e.z);
        if (i > 0 && i < links) text_format(&joints, ", body2: b%d", i - 1);
        text_add(&joints, "}\n");
        const mb_vec3 link = mb_apply(mb_rotation(plane), (mb_vec3){unit, unit * random_uniform(r, -1, 1), 0});
        const mb_vec3 centre = mb_add_scaled(at, 0.5, link);
        at = mb_add(at, link);
        if (i == links) break;
        text_format(&bodies, "  b%d: {mass: 1, inertia: [%e, %e, %e], position: [%.17e, %.17e, %.17e]}\n", i,
                    unit * unit, unit * unit, unit * unit, centre.x, centre.y, centre.z);
    }
    mb_model *model = model_from_format("model: loop\n" GRAVITY "bodies:\n%sjoints:\n%s"
                                        "solver: {type: HHT, step: 0.001, end_time: 0.003}\n",
                                        text_view(&bodies), text_view(&joints));
    text_free(&bodies);
    text_free(&joints);
    return model;
}

/* By Gruebler's count, any planar loop of spatial hinges has three rows too many. */
static void every_planar_loop_has_three_redundant_rows(void **state)
{
    (void)state;
    random_state r = {7};
    for (int trial = 0; trial < 40; trial++) {
        const int links = trial < 39 ? random_integer(&r, 3, 30) : 300;
        const run_end end = run_and_free(random_loop(&r, links), NULL, NULL, NULL);
        assert_int_equal(end.statistics.redundant_rows, 3);
        assert_int_equal(end.statistics.rejections, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_planar_loop_loses_three_rows_of_its_last_joint),
        cmocka_unit_test(a_row_that_is_redundant_only_when_flat_comes_back),
        cmocka_unit_test(a_linkage_that_returns_to_lie_flat_runs_on),
        cmocka_unit_test(the_norms_of_euler_parameters_never_lose),
        cmocka_unit_test(a_displaced_body_is_put_back_on_its_hinge),
        cmocka_unit_test(velocities_that_contradict_a_joint_are_projected),
        cmocka_unit_test(drivers_that_contradict_each_other_are_named),
        cmocka_unit_test(a_point_mass_runs_on_a_ball_joint),
        cmocka_unit_test(a_torque_on_a_freedom_without_inertia_names_the_body),
        cmocka_unit_test(a_massless_body_may_sit_between_springs),
        cmocka_unit_test(every_planar_loop_has_three_redundant_rows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
