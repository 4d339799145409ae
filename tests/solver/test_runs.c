/* What a run hands to its caller: rows, channels, restarts, and failures. */
#include <string.h>

#include "solver/readout.h"
#include "tests/support/bare_hht.h"
#include "tests/support/models.h"
#include "tests/support/runs.h"
#include "tests/support/testing.h"

#define MOTION (FRAME_HAS(FRAME_POSITION) | FRAME_HAS(FRAME_VELOCITY))

static void expect_rows(const char *solver, const double *times, size_t count)
{
    mb_model *model = pendulum_model("", solver);
    mb_recording recording;
    arena a = {0};
    frame row;
    assert_ok(mb_record(model, NULL, MOTION, MB_ALL_PARTS, &recording, NULL), NULL);
    assert_int_equal(track_count(recording.steps), recording.statistics.steps + 1);
    assert_int_equal(track_layout(recording.steps)->width[FRAME_CHANNEL], 0);
    assert_int_equal(track_count(recording.rows), count);
    assert_true(frame_allocate(&a, track_layout(recording.rows), &row));
    for (size_t i = 0; i < count; i++) {
        assert_ok(track_read(recording.rows, i, &row, NULL), NULL);
        assert_near(row.t, times[i], 1e-15);
        assert_true(row.flags & FRAME_OUTPUT);
    }
    mb_recording_free(&recording);
    arena_free(&a);
    mb_model_free(model);
}

static void rows_fall_on_the_output_grid_and_at_the_end(void **state)
{
    (void)state;
    expect_rows("adaptive: true, step: 10, output_step: 0.1, end_time: 0.305", (double[]){0, 0.1, 0.2, 0.3, 0.305}, 5);
    expect_rows("adaptive: true, step: 10, output_step: 0.1, output_begin: 0.15, end_time: 0.3, exact_output: false",
                (double[]){0, 0.2, 0.3}, 3);
    expect_rows("adaptive: true, step: 10, output_step: 1, end_time: 0.3", (double[]){0, 0.3}, 2);
    expect_rows("step: 0.01, output_step: 0.1, end_time: 0.253", (double[]){0, 0.1, 0.2, 0.253}, 4);
    expect_rows("step: 0.01, output_step: 0.1, end_time: 0.253, keep_order: false", (double[]){0, 0.1, 0.2, 0.25}, 4);
}

static double channel(const frame_layout *layout, const frame *of, const char *name)
{
    for (size_t i = 0; i < layout->width[FRAME_CHANNEL]; i++)
        if (strcmp(layout->names[FRAME_CHANNEL][i], name) == 0) return of->part[FRAME_CHANNEL][i];
    return NAN;
}

/* The level rod at 2 rad/s, with 3 N pulling its tip down: dw/dt = (4.905 + 3) / (1/3). */
static void channels_loads_and_reactions_have_their_values(void **state)
{
    (void)state;
    for (int euler = 0; euler < 2; euler++) {
        mb_model *model = model_from_format(
            "model: m\n" GRAVITY "bodies:\n  rod: {" ROD ", position: [0.5, 0, 0], angular_velocity: [0, 2, 0], "
            "velocity: [0, 0, -1]%s}\njoints:\n  pin: {" HINGE_ABOUT_Y ", body1: rod}\n"
            "forces:\n  pull: {type: force, body1: rod, vector: [0, 0, -3], point: [1, 0, 0]}\n"
            "measures:\n  reach: {type: distance, body1: rod}\nsolver: {type: HHT, step: 0.01, end_time: 1}\n",
            euler ? ", element: rigid_body_euler" : "");
        mb_state *run = NULL;
        arena a = {0};
        frame_layout layout;
        assert_ok(mb_state_create(model, NULL, &run, NULL), NULL);
        assert_ok(mb_model_frame_layout(model, MB_ALL_PARTS, &a, &layout, NULL), NULL);
        assert_memory_equal(layout.width, mb_state_layout(run)->width, sizeof layout.width);
        assert_string_equal(layout.names[FRAME_CHANNEL][29], "rod.omegadot_body_z");
        assert_string_equal(layout.names[FRAME_CHANNEL][30], "pin.dx.lambda");
        assert_string_equal(layout.names[FRAME_MULTIPLIER][1], "pin.ax");
        const frame *start = mb_state_frame(run, MB_ALL_PARTS);
        const double rise = 3 * 7.905, tolerance = 1e-12;
        assert_near(channel(&layout, start, "rod.T"), 2.0 / 3, tolerance);
        assert_near(channel(&layout, start, "rod.H_y"), 1.0 / 6, tolerance);
        assert_near(channel(&layout, start, "rod.Rddot_x"), -2, tolerance);
        assert_near(channel(&layout, start, "rod.omegadot_y"), rise, tolerance);
        assert_near(channel(&layout, start, "pull.force_z"), -3, 0);
        assert_near(start->part[FRAME_MEASURE][0], 0.5, tolerance);
        const double load[12] = {0, 0, -3, 0, 1.5, 0}, lift = 12.81 - rise / 2,
                     reaction[12] = {-2, 0, lift, 0, lift / 2, 0};
        for (size_t i = 0; i < 12; i++) {
            double sum = 0;
            for (size_t r = 0; r < 5; r++)
                sum += start->part[FRAME_REACTION][12 * r + i];
            assert_near(sum, reaction[i], tolerance);
            assert_near(start->part[FRAME_LOAD][i], load[i], tolerance);
        }
        mb_state_free(run);
        arena_free(&a);
        mb_model_free(model);
    }
}

/* A disc winds a spring by 20 sin t, several turns, of which a frame's positions know nothing. */
#define SPRING_BY_LAW "type: expression_torque, axis: [0, 0, 1], torque: -wound"
static void go_on_from_a_frame(const char *spring, bool legacy, double tolerance)
{
    mb_model *model = model_from_format(
        "format: 1\nmodel: m\nbodies:\n  disc: {mass: 1, inertia: [1, 1, 1], angular_velocity: [0, 0, 20]}\n"
        "joints:\n  axle: {type: revolute, body1: disc}\n"
        "measures:\n  wound: {type: angle, body1: disc}\n"
        "forces:\n  k: {%s, body1: disc}\n"
        "solver: {type: HHT, adaptive: true, step: 0.002, output_step: 0.5, end_time: 2}\n",
        spring);
    if (legacy) {
        model->settings.form = MB_FORM_NEGRUT;
        model->settings.newton = MB_NEWTON_LEGACY;
    }
    mb_state *first = NULL;
    assert_ok(mb_state_create(model, NULL, &first, NULL), NULL);
    assert_ok(mb_state_advance(first, 1.2345, NULL), NULL);
    const frame *middle = mb_state_frame(first, MB_ALL_PARTS);
    assert_near(middle->t, 1.2345, legacy ? 0.002 : 0);
    mb_state *second = NULL;
    assert_ok(mb_state_create(model, &(mb_run_options){.start = middle}, &second, NULL), NULL);
    assert_ok(mb_state_advance(second, 5, NULL), NULL);
    assert_true(mb_state_finished(second));
    assert_near(mb_state_frame(second, MB_ALL_PARTS)->part[FRAME_MEASURE][0], 20 * sin(2), tolerance);
    mb_state_free(first);
    mb_state_free(second);
    mb_model_free(model);
}

static void a_run_goes_on_from_a_frame_with_its_turns(void **state)
{
    (void)state;
    go_on_from_a_frame(SPRING_BY_LAW, false, 1e-4);
    go_on_from_a_frame("type: torsion_spring, stiffness: 1, continuous: true", false, 1e-4);
    go_on_from_a_frame(SPRING_BY_LAW, true, 1); /* FreeDyn's form brakes the disc; a lost turn would show as 2 pi */
}

/* The step after it is 1e7 times as long, and must not magnify its round-off. */
static void a_tiny_step_leaves_no_trace(void **state)
{
    (void)state;
    double spins[2];
    for (int tiny = 0; tiny < 2; tiny++) {
        mb_model *model = pendulum_model("", "adaptive: true, step: 0.001, output_step: 0.1, end_time: 0.5");
        mb_state *run = NULL;
        diag d = {0};
        assert_ok(mb_state_create(model, NULL, &run, &d), &d);
        if (tiny) assert_ok(mb_state_advance(run, 0.3 + 1e-10, &d), &d);
        assert_ok(mb_state_advance(run, 1, &d), &d);
        spins[tiny] = mb_state_frame(run, MOTION)->part[FRAME_VELOCITY][4];
        mb_state_free(run);
        mb_model_free(model);
    }
    assert_near(spins[1], spins[0], 2e-5); /* the error of the method itself, (w h)^2 */
}

/* A block at 1 m/s under a friction of 5 N stops after 0.1 m, and sticks. */
static void dry_friction_that_sticks_does_not_stall_the_run(void **state)
{
    (void)state;
    const run_end end = run_and_free(
        model_from_text("format: 1\nmodel: m\nbodies:\n  b: {mass: 1, inertia: [1, 1, 1], velocity: [1, 0, 0]}\n"
                        "measures:\n  v: {type: velocity, body1: b, component: x}\n"
                        "forces:\n  f: {type: expression_force, body1: b, direction: [1, 0, 0], force: -5*sign(v)}\n"
                        "solver: {type: HHT, adaptive: true, step: 10, output_step: 0.1, end_time: 1}\n"),
        NULL, NULL, NULL);
    assert_near(end.q[0][0], 0.1, 1e-3); /* it may creep by its chatter, h a = 1e-3 m/s */
    assert_true(end.statistics.steps < 20000);
}

static bool past_half(void *context, double t)
{
    (void)context;
    return t > 0.4999;
}

static void a_run_that_ends_early_keeps_its_rows_and_says_why(void **state)
{
    (void)state;
    mb_model *model =
        model_from_text("model: m\nbodies:\n  b: {mass: 1, inertia: [1, 1, 1]}\n"
                        "forces:\n  f: {type: expression_force, body1: b, direction: [1, 0, 0], "
                        "force: sqrt(0.75 - t)}\n"
                        "solver: {type: HHT, adaptive: true, step: 0.01, output_step: 0.1, end_time: 1}\n");
    mb_recording recording;
    diag d = {0};
    assert_int_equal(mb_record(model, NULL, 0, MOTION, &recording, &d), MB_FAILED);
    assert_diag(&d, "the run stops at t = 0.75 of 1");
    assert_diag(&d, "not a finite number, at body \"b\"; look in the laws");
    assert_null(recording.steps);
    assert_near(track_end_time(recording.rows), 0.7, 1e-15);
    mb_recording_free(&recording);
    assert_int_equal(mb_record(model, &(mb_run_options){.should_stop = past_half}, 0, MOTION, &recording, &d),
                     MB_INTERRUPTED);
    assert_int_equal(track_count(recording.rows), 6);
    mb_recording_free(&recording);
    diag_free(&d);
    mb_model_free(model);
}

static void an_input_acts_from_the_next_step(void **state)
{
    (void)state;
    mb_model *model =
        model_from_text("model: m\ninputs: {push: 0}\nbodies:\n  b: {mass: 2, inertia: [1, 1, 1]}\n"
                        "forces:\n  f: {type: expression_force, body1: b, direction: [1, 0, 0], force: push}\n"
                        "solver: {type: HHT, step: 0.001, end_time: 1, newton: fixed}\n");
    mb_state *run = NULL;
    assert_ok(mb_state_create(model, NULL, &run, NULL), NULL);
    assert_ok(mb_state_advance(run, 0.5, NULL), NULL);
    mb_state_inputs(run)[0] = 4;
    assert_ok(mb_state_advance(run, 1, NULL), NULL);
    assert_near(mb_state_frame(run, MOTION)->part[FRAME_VELOCITY][0], 1, 1.01e-3); /* it is seen half a step late */
    mb_state_free(run);
    mb_model_free(model);
}

/* Under a force 6 t from rest, x = t^3: a cubic, which the state within a step follows as well as its ends do. */
static void the_state_within_a_step_is_as_good_as_its_ends(void **state)
{
    (void)state;
    mb_model *model =
        model_from_text("model: m\nbodies:\n  b: {mass: 1, inertia: [1, 1, 1]}\n"
                        "forces:\n  f: {type: expression_force, body1: b, direction: [1, 0, 0], force: 6*t}\n"
                        "solver: {type: HHT, alpha: 0, step: 0.1, end_time: 1}\n");
    bare_hht hht;
    mb_motion inside;
    bare_hht_open(&hht, model);
    assert_true(mb_motion_allocate(&hht.course.arena, hht.course.layout, &inside));
    bare_hht_step(&hht, 0.1);
    mb_hht_integrator.within(hht.method, 0.03, &inside);
    assert_near(inside.a[0], 0.18, 1e-14);
    assert_near(inside.v[0], 3 * 0.03 * 0.03, 1e-14);
    assert_near(inside.q[0] - 0.03 * 0.03 * 0.03, 0.3 * (hht.course.now.q[0] - 1e-3), 1e-14);
    bare_hht_close(&hht);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rows_fall_on_the_output_grid_and_at_the_end),
        cmocka_unit_test(channels_loads_and_reactions_have_their_values),
        cmocka_unit_test(a_run_goes_on_from_a_frame_with_its_turns),
        cmocka_unit_test(a_tiny_step_leaves_no_trace),
        cmocka_unit_test(dry_friction_that_sticks_does_not_stall_the_run),
        cmocka_unit_test(a_run_that_ends_early_keeps_its_rows_and_says_why),
        cmocka_unit_test(an_input_acts_from_the_next_step),
        cmocka_unit_test(the_state_within_a_step_is_as_good_as_its_ends),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
