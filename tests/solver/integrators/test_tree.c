/* Tree coordinates against absolute ones, which share no code with them but the expressions, on random mechanisms. */
#include "base/text.h"
#include "solver/linear/vector.h"
#include "tests/support/integrator_models.h"

enum { MECHANISMS = 120 };
static const char *const directions[] = {"dx", "dy", "dz", "ax", "ay", "az"};

static void add_vector(text_buffer *yaml, const char *key, mb_vec3 v)
{
    text_format(yaml, ", %s: [%.17e, %.17e, %.17e]", key, v.x, v.y, v.z);
}

static void add_orientation(text_buffer *yaml, random_state *r)
{
    const mb_quat p = random_quat(r);
    text_format(yaml, ", orientation: [%.17e, %.17e, %.17e, %.17e]", p.e0, p.e.x, p.e.y, p.e.z);
}

static void add_bodies(text_buffer *yaml, random_state *r, int count)
{
    text_add(yaml, "bodies:\n");
    for (int b = 0; b < count; b++) {
        text_format(yaml, "  b%d: {mass: %.3f", b, random_uniform(r, 0.5, 3));
        add_vector(yaml, "inertia", mb_add((mb_vec3){0.3, 0.3, 0.3}, random_vec3(r, 0.09)));
        add_vector(yaml, "position", random_vec3(r, 1));
        add_orientation(yaml, r);
        add_vector(yaml, "velocity", random_vec3(r, 1));
        add_vector(yaml, "angular_velocity", random_vec3(r, 2));
        text_add(yaml, "}\n");
    }
}

/* Either body may be the first. Returns the number of rows. */
static int add_joint(text_buffer *yaml, random_state *r, int body, int other, unsigned fixed)
{
    const bool swapped = other >= 0 && random_integer(r, 0, 1);
    text_format(yaml, "  j%d_%d_%u: {type: generic, body1: b%d", body, other + 1, fixed, swapped ? other : body);
    if (other >= 0) text_format(yaml, ", body2: b%d", swapped ? body : other);
    add_vector(yaml, "location", random_vec3(r, 1));
    add_orientation(yaml, r);
    int rows = 0;
    for (int i = 0; i < 6; i++)
        if (fixed >> i & 1) text_format(yaml, "%s%s", rows++ ? ", " : ", fix: [", directions[i]);
    text_add(yaml, "]}\n");
    return rows;
}

/* Every set of locked directions occurs. Some bodies float, and some mechanisms have a loop, loads or a driver. */
static mb_model *random_mechanism(int index)
{
    random_state r = {(uint64_t)index};
    text_buffer yaml = {0};
    const int count = random_integer(&r, 2, 5), last = count - 1;
    text_add(&yaml, HEADER "gravity: [1, -2, -9]\n");
    add_bodies(&yaml, &r, count);
    text_add(&yaml, "joints:\n");
    for (int b = index % 5 == 0; b < count; b++)
        add_joint(&yaml, &r, b, random_integer(&r, -1, b - 1),
                  b == last ? 1 + (unsigned)index % 63 : (unsigned)random_integer(&r, 1, 63));
    if (index % 2)
        add_joint(&yaml, &r, last, random_integer(&r, -1, last - 1),
                  1u << random_integer(&r, 0, 5) | 1u << random_integer(&r, 0, 2));
    text_add(&yaml, "measures:\n  spin: {type: angular_velocity, body1: b1, frame: b1, component: x}\n"
                    "  reach: {type: distance, body1: b0, point2: [4, 5, 6]}\n");
    if (index % 3)
        text_add(&yaml,
                 "forces:\n  spring: {type: spring_damper, body1: b0, body2: b1, point1: [1, 0, 0], point2: [0, 2, 1], "
                 "stiffness: 30, damping: 2, length: 1}\n"
                 "  mount: {type: bushing, body1: b1, stiffness: 5, damping: 1, rot_stiffness: 3, rot_damping: 1}\n"
                 "  brake: {type: expression_torque, body1: b0, axis: [0, 0, 1], torque: sin(3 * t) - spin}\n");
    if (index % 10 == 0) text_add(&yaml, "drivers: {winch: {measure: reach, rate: 0.6 * t}}\n");
    mb_model *model =
        with_solver(text_view(&yaml), "type: dop853, end_time: 0.1, output_step: 0.03, rtol: 1.0e-11, atol: 1.0e-11");
    text_free(&yaml);
    return model;
}

static void assert_same_rows(mb_model *model, double tolerance)
{
    const unsigned parts = FRAME_HAS(FRAME_MULTIPLIER + 1) - 1;
    mb_recording runs[2];
    frame rows[2];
    arena a = {0};
    diag d = {0};
    for (int tree = 0; tree < 2; tree++) {
        model->settings.coordinates = tree ? MB_COORDINATES_TREE : MB_COORDINATES_ABSOLUTE;
        assert_ok(mb_record(model, NULL, 0, parts, &runs[tree], &d), &d);
        assert_true(frame_allocate(&a, track_layout(runs[tree].rows), &rows[tree]));
    }
    assert_int_equal(track_count(runs[0].rows), track_count(runs[1].rows));
    for (size_t i = 0; i < track_count(runs[0].rows); i++) {
        for (int tree = 0; tree < 2; tree++)
            assert_ok(track_read(runs[tree].rows, i, &rows[tree], &d), &d);
        /* Redundant rows leave the multipliers open. */
        const int last = runs[0].statistics.redundant_rows > 0 ? FRAME_ACCELERATION : FRAME_MULTIPLIER;
        for (int part = 0; part <= last; part++) {
            const size_t width = track_layout(runs[0].rows)->width[part];
            const double size = 1 + vector_largest(rows[0].part[part], width);
            vector_add(rows[1].part[part], -1, rows[0].part[part], width);
            assert_near(vector_largest(rows[1].part[part], width) / size, 0, tolerance);
        }
    }
    for (int tree = 0; tree < 2; tree++)
        mb_recording_free(&runs[tree]);
    arena_free(&a);
    diag_free(&d);
    mb_model_free(model);
}

/* Positions, velocities, accelerations and multipliers, to a thousand times the tolerance of the steps. */
static void random_mechanisms_move_alike(void **state)
{
    (void)state;
    for (int index = 0; index < MECHANISMS; index++)
        assert_same_rows(random_mechanism(index), 1e-8);
}

/* After an impact the joint coordinates are read from the bodies again, far from the model's pose. */
static void they_are_read_back_after_an_impact(void **state)
{
    (void)state;
    const char *model = HEADER GRAVITY
        "bodies:\n  arm: {" ROD ", position: [0.5, 0, 0], angular_velocity: [9, 0, 0]}\n  hand: {" ROD
        ", position: [1.5, 0, 0.2], angular_velocity: [9, 3, 1]}\n"
        "joints:\n  shoulder: {type: generic, fix: [dx, dy, dz, az], body1: arm}\n"
        "  wrist: {type: generic, fix: [dx, dz, ay], body1: hand, body2: arm, location: [1, 0, 0]}\n"
        "forces: {floor: {type: impact, body1: hand, point2: [0, 0, -0.9], radius: 0.1, restitution: 0.8}}\n";
    const char *solver = "type: dop853, end_time: 0.8, output_step: 0.1, rtol: 1.0e-11, atol: 1.0e-11";
    assert_true(run_to_end(with_solver(model, "%s", solver)).statistics.impacts > 0);
    assert_same_rows(with_solver(model, "%s", solver), 1e-6);
}

/* The point's spin has no inertia, which only absolute coordinates can leave out. */
static void what_the_tree_cannot_serve_runs_without_it(void **state)
{
    (void)state;
    const char *bob = HEADER GRAVITY "bodies: {bob: {mass: 1, inertia: [0, 0, 0], position: [1, 0, 0]}}\njoints: "
                                     "{ball: {type: spherical, body1: bob}}\n";
    const run_end end =
        run_to_end(with_solver(bob, "type: rk45, end_time: =1.8540746773 / sqrt(9.81), output_step: 1"));
    assert_near(end.q[0][0], 0, 1e-5); /* a quarter of the period */
    mb_model *model = with_solver(bob, "type: rk45, end_time: 1, output_step: 1, coordinates: tree");
    diag d = {0};
    assert_int_equal(mb_run(model, NULL, NULL, NULL, &d), MB_BAD_INPUT);
    assert_diag(&d, "cannot run in tree coordinates: a freedom of a joint has no inertia");
    diag_free(&d);
    mb_model_free(model);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(random_mechanisms_move_alike),
                                       cmocka_unit_test(they_are_read_back_after_an_impact),
                                       cmocka_unit_test(what_the_tree_cannot_serve_runs_without_it)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
