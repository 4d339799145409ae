/* Tracks, and the motion between their frames, against closed forms. */
#include "results/cursor.h"
#include "results/path.h"
#include "results/scales.h"
#include "tests/support/models.h"
#include "tests/support/testing.h"

static const frame_body body = {"top"};
static const char *const measure_names[] = {"cubic"};

/* A = Rz(2 t) Rx(spin t), so w = (spin, 2 sin(spin t), 2 cos(spin t)) in the body's axes; R = (t^3, 0, 0). */
static void precess(double t, double spin, frame *out)
{
    out->t = t;
    out->part[FRAME_POSITION][0] = out->part[FRAME_MEASURE][0] = t * t * t;
    mb_quat_store(
        out->part[FRAME_POSITION] + 3,
        mb_quat_product((mb_quat){cos(t), {0, 0, sin(t)}}, (mb_quat){cos(spin * t / 2), {sin(spin * t / 2), 0, 0}}));
    out->part[FRAME_VELOCITY][0] = 3 * t * t;
    mb_vec3_store(out->part[FRAME_VELOCITY] + 3, (mb_vec3){spin, 2 * sin(spin * t), 2 * cos(spin * t)});
}

/* The worst error of the orientation at random times, in any order, of a track of `count` steps over 2 s. */
static double orientation_error(size_t count, bool with_rates)
{
    arena a = {0};
    frame_layout layout = {{7, 6, [FRAME_MEASURE] = 1}, &body, 1, {[FRAME_MEASURE] = measure_names}};
    frame row;
    assert_true(frame_allocate(&a, &layout, &row));
    layout.width[FRAME_VELOCITY] = with_rates ? 6 : 0;
    track *frames;
    assert_ok(track_create(&layout, &frames, NULL), NULL);
    for (size_t i = 0; i <= count; i++) {
        precess(2.0 * (double)i / (double)count, 5, &row);
        assert_ok(track_append(frames, &row, NULL), NULL);
    }
    track_cursor *cursor;
    assert_ok(cursor_create(frames, &cursor, NULL), NULL);
    random_state random = {1};
    double worst = 0;
    cursor_sample sample;
    for (int i = 0; i < 300; i++) {
        precess(random_uniform(&random, 0, 2), 5, &row);
        assert_ok(cursor_at(cursor, row.t, false, &sample, NULL), NULL);
        assert_near(sample.frame->part[FRAME_POSITION][0], row.part[FRAME_POSITION][0], 1e-13); /* cubics are exact */
        assert_near(sample.frame->part[FRAME_MEASURE][0], row.part[FRAME_MEASURE][0], 1e-13);
        for (size_t k = 0; with_rates && k < 6; k++) /* of third order */
            assert_near(sample.frame->part[FRAME_VELOCITY][k], row.part[FRAME_VELOCITY][k],
                        1e-9 + 100 / pow((double)count, 3));
        worst = fmax(worst, mb_norm(frame_turn_nearest(mb_quat_load(row.part[FRAME_POSITION] + 3),
                                                       mb_quat_load(sample.frame->part[FRAME_POSITION] + 3), MB_ZERO)));
    }
    assert_ok(cursor_at(cursor, 2.01, false, &sample, NULL), NULL);
    assert_null(sample.frame);
    cursor_free(cursor);
    track_free(frames);
    arena_free(&a);
    return worst;
}

static void orientations_are_at_least_of_fourth_order(void **state)
{
    (void)state;
    for (int rates = 0; rates < 2; rates++)
        assert_true(log2(orientation_error(50, rates) / orientation_error(100, rates)) > 3.7);
}

static void a_long_track_reads_back_from_its_file_in_any_order(void **state)
{
    (void)state;
    assert_near(orientation_error(20000, true), 0, 1e-13);
}

static void whole_turns_are_counted_from_the_rates(void **state)
{
    (void)state;
    const frame_layout layout = {{7, 6}, &body, 1};
    const double angles[] = {4, 2 * M_PI, 15};
    for (size_t i = 0; i < COUNT_OF(angles); i++) {
        const double w = angles[i];
        double q0[7] = {0, 0, 0, 1}, q1[7] = {0, 0, 0, cos(w / 2), 0, 0, sin(w / 2)}, v0[6] = {[5] = w}, q[7], v[6];
        const frame from = {0, 0, {q0, v0}}, to = {1, 0, {q1, v0}};
        frame_arc arc;
        frame_path path = {.layout = &layout, .arcs = &arc};
        frame_path_join(&path, &from, &to);
        frame_path_at(&path, 0.3, q, v);
        assert_near(q[6], sin(0.15 * w), 1e-13);
        assert_near(v[5], w, 1e-12);
    }
}

static void nothing_is_interpolated_across_an_event(void **state)
{
    (void)state;
    const frame_layout layout = {.width[FRAME_MEASURE] = 1, .names[FRAME_MEASURE] = measure_names};
    const double times[] = {0, 1, 2, 2, 3, 4}, values[] = {0, 1, 2, -2, -3, -4};
    track *frames;
    assert_ok(track_create(&layout, &frames, NULL), NULL);
    for (size_t i = 0; i < COUNT_OF(times); i++)
        assert_ok(track_append(frames, &(frame){times[i], .part[FRAME_MEASURE] = (double[]){values[i]}}, NULL), NULL);
    track_cursor *cursor;
    assert_ok(cursor_create(frames, &cursor, NULL), NULL);
    const double asked[] = {1.9, 2, 2, 2.1}, expected[] = {1.9, 2, -2, -2.1};
    for (size_t i = 0; i < COUNT_OF(asked); i++) {
        cursor_sample sample;
        assert_ok(cursor_at(cursor, asked[i], i == 1, &sample, NULL), NULL);
        assert_near(sample.frame->part[FRAME_MEASURE][0], expected[i], 1e-14);
    }
    cursor_free(cursor);
    track_free(frames);
}

static void the_ground_links_no_islands(void **state)
{
    (void)state;
    mb_model *model = model_from_text("model: m\ngravity: [0, 0, -10]\nbodies:\n"
                                      "  a: {mass: 1, inertia: [1, 1, 1], position: [100, 0, 0]}\n  b: {mass: 2, "
                                      "inertia: [1, 8, 8], position: [0, 0, 0]}\n"
                                      "  c: {mass: 3, inertia: [1, 1, 1], position: [103, 4, 0]}\nforces:\n"
                                      "  s: {type: spring_damper, body1: c, body2: a, stiffness: 1}\n"
                                      "  g: {type: spring_damper, body1: b, point2: [0, 0, 1], stiffness: 1}\nsolver: "
                                      "{type: HHT, end_time: 1, step: 0.1}\n");
    arena a = {0};
    model_islands islands;
    assert_true(islands_find(&a, model, &islands));
    assert_int_equal(islands.count, 2);
    assert_int_equal(islands.of_body[2], 0);
    assert_near(islands.of[0].length, 5, 1e-14);
    assert_near(islands.of[0].force, 40, 1e-14);
    assert_near(islands.of[1].length, 2, 1e-14); /* its radius of gyration */
    arena_free(&a);
    mb_model_free(model);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(orientations_are_at_least_of_fourth_order),
                                       cmocka_unit_test(a_long_track_reads_back_from_its_file_in_any_order),
                                       cmocka_unit_test(whole_turns_are_counted_from_the_rates),
                                       cmocka_unit_test(nothing_is_interpolated_across_an_event),
                                       cmocka_unit_test(the_ground_links_no_islands)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
