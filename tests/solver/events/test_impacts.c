/* Rigid impacts against closed forms. HHT is exact in free flight, so without joints the tolerances are round-off. */
#include <stdio.h>

#include "base/text.h"
#include "tests/support/impact_models.h"
#include "tests/support/models.h"
#include "tests/support/runs.h"
#include "tests/support/testing.h"

typedef struct {
    mb_model *model;
    mb_state *state;
    diag diag;
} run;

static run start(mb_model *model)
{
    run r = {model};
    assert_ok(mb_state_create(model, NULL, &r.state, &r.diag), &r.diag);
    return r;
}

static void finish(run *r)
{
    mb_state_free(r->state);
    mb_model_free(r->model);
    diag_free(&r->diag);
}

static double channel_in(const run *r, const frame *at, const char *name)
{
    const frame_layout *layout = mb_state_layout(r->state);
    for (size_t i = 0; i < layout->width[FRAME_CHANNEL]; i++)
        if (text_equal(layout->names[FRAME_CHANNEL][i], name)) return at->part[FRAME_CHANNEL][i];
    fail_msg("there is no channel %s", name);
    return NAN;
}

static double now(run *r, const char *name)
{
    return channel_in(r, mb_state_frame(r->state, MB_ALL_PARTS), name);
}

static double before(run *r, const char *name)
{
    const frame *earlier = mb_state_frame_before(r->state, MB_ALL_PARTS);
    assert_non_null(earlier);
    return channel_in(r, earlier, name);
}

static double step(run *r)
{
    assert_ok(mb_state_step(r->state, &r->diag), &r->diag);
    return mb_state_frame(r->state, 0)->t;
}

/* Its time; NaN if the run ends without one. */
static double next_impact(run *r)
{
    const size_t impacts = mb_state_statistics(r->state)->impacts;
    while (!mb_state_finished(r->state)) {
        const double t = step(r);
        if (mb_state_statistics(r->state)->impacts > impacts) return t;
    }
    return NAN;
}

static void run_out(run *r)
{
    assert_ok(mb_state_advance(r->state, INFINITY, &r->diag), &r->diag);
}

static void two_blocks_part_as_the_textbook_says(void **state)
{
    (void)state;
    const struct {
        collision given;
        double first, second, impulse, loss;
    } cases[] = {{{2, 1, 0.1, 0.3, 3, 0.5, 0.2, 0.01}, 1.5, 3, 3, 2.25},
                 {{3, 3, 0.1, 0.31, 4, 1, 0.2, 0.01}, 0, 4, 12, 0},
                 {{1, 3, 0.1, 0.31, 4, 0, 0.2, 0.01}, 1, 1, 3, 6}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        run r = start(collision_model(cases[i].given));
        assert_near(next_impact(&r), cases[i].given.gap / cases[i].given.speed, 1e-13);
        assert_near(before(&r, "a.Rdot_x"), cases[i].given.speed, 1e-12);
        assert_near(before(&r, "hit.impacts") + before(&r, "hit.dissipated"), 0, 0);
        assert_near(before(&r, "a.R_x"), now(&r, "a.R_x"), 0);
        assert_true(isnan(next_impact(&r)));
        assert_near(now(&r, "a.Rdot_x"), cases[i].first, 1e-12);
        assert_near(now(&r, "b.Rdot_x"), cases[i].second, 1e-12);
        assert_near(now(&r, "hit.impulse"), cases[i].impulse, 1e-11);
        assert_near(now(&r, "hit.dissipated"), cases[i].loss, 1e-11);
        assert_near(now(&r, "hit.impacts"), 1, 0);
        finish(&r);
    }
}

static void both_sides_of_an_impact_are_rows(void **state)
{
    (void)state;
    for (int on_grid = 0; on_grid < 2; on_grid++) {
        run r = start(collision_model((collision){2, 1, 0.1, on_grid ? 0.3 : 0.31, 3, 0.5, 0.2, 0.01}));
        const double t = next_impact(&r);
        const unsigned sides[] = {FRAME_BEFORE_EVENT, FRAME_AFTER_EVENT};
        for (size_t i = 0; i < 2; i++) {
            const frame *row = mb_state_next_row(r.state, MB_ALL_PARTS);
            assert_int_equal(row->flags, FRAME_OUTPUT | FRAME_STEP | sides[i]);
            assert_near(row->t, t, 0);
            assert_near(channel_in(&r, row, "b.Rdot_x"), 3.0 * (double)i, 1e-12);
        }
        assert_null(mb_state_next_row(r.state, 0));
        run_out(&r);
        assert_int_equal(mb_state_statistics(r.state)->rows, on_grid ? 22 : 23);
        finish(&r);
    }
}

/* A joint's impulse is what the contact's leaves of the change of momentum; the rods' masses are 1. */
static void impulses_pass_through_joints_and_drivers(void **state)
{
    (void)state;
    const struct {
        double impulse, loss, spin, rod_change;
        const char *other;
        double value;
    } cases[ROD_IMPACTS] = {
        [ROD_TIP_ON_WALL] = {1, 0.5, 1, -1 - 0.5, "hit.gap_rate", 1},
        [ROD_PERCUSSION_ON_WALL] = {1.5, 0.5, 1, -1.5 + 0, "hit.gap_rate", 2.0 / 3},
        [BALL_ON_TWO_RODS] = {63.0 / 62, 189.0 / 248, 27.0 / 31, -9.0 / 62 - 9.0 / 31, "lower.omega_y", -135.0 / 31},
        [CART_WITH_ROD_ON_WALL] = {3.6, 0.72, -2.4, -0.4, "cart.Rdot_x", -0.6},
        [DRIVEN_ROD_ON_BALL] = {1.5, 0.75, -2, -1.5 + 1.5, "ball.Rdot_x", 3},
    };
    for (rod_impact i = 0; i < ROD_IMPACTS; i++) {
        run r = start(rod_impact_model(i));
        assert_near(now(&r, "hit.impulse"), cases[i].impulse, 1e-12);
        assert_near(now(&r, "hit.dissipated"), cases[i].loss, 1e-12);
        assert_near(now(&r, "rod.omega_y"), cases[i].spin, 1e-12);
        assert_near(now(&r, "rod.Rdot_x") - before(&r, "rod.Rdot_x"), cases[i].rod_change, 1e-12);
        assert_near(now(&r, cases[i].other), cases[i].value, 1e-12);
        assert_near(now(&r, "hit.normal_force"), 0, 0);
        if (i == BALL_ON_TWO_RODS) assert_near(now(&r, "ball.Rdot_x"), 123.0 / 62, 1e-12);
        run_out(&r);
        finish(&r);
    }
}

#define BALL "mass: 1, inertia: [0.1, 0.1, 0.1]"
#define PAIR "type: impact, geometry: sphere_sphere, radius: 0.5, radius2: 0.5, restitution: 1"

static void three_balls_depend_on_whether_the_last_two_touch(void **state)
{
    (void)state;
    const double gaps[] = {0, 1e-4}, speeds[][3] = {{-1.0 / 3, 2.0 / 3, 2.0 / 3}, {0, 0, 1}};
    for (size_t i = 0; i < 2; i++) {
        run r = start(model_from_format("format: 1\nmodel: test\nbodies:\n  a: {" BALL
                                        ", position: [-1.123, 0, 0], velocity: [1, 0, 0]}\n"
                                        "  b: {" BALL "}\n  c: {" BALL ", position: [%.6f, 0, 0]}\nforces:\n"
                                        "  ab: {" PAIR ", body1: a, body2: b}\n  bc: {" PAIR ", body1: b, body2: c}\n"
                                        "solver: {type: HHT, end_time: 0.3, step: 0.01}\n",
                                        1 + gaps[i]));
        run_out(&r);
        assert_near(now(&r, "a.Rdot_x"), speeds[i][0], 1e-12);
        assert_near(now(&r, "b.Rdot_x"), speeds[i][1], 1e-12);
        assert_near(now(&r, "c.Rdot_x"), speeds[i][2], 1e-12);
        finish(&r);
    }
}

static const char *const step_kinds[] = {"end_time: 5, step: 0.01", "end_time: 5, step: 0.1, adaptive: true"};

static void a_ball_bounces_and_comes_to_rest(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(step_kinds); i++) {
        run r = start(bouncing_model(1, 0.8, step_kinds[i]));
        assert_near(next_impact(&r), sqrt(2 / 9.81), 1e-12);
        assert_near(now(&r, "floor.impulse"), 7.973004, 1e-6);
        assert_near(now(&r, "floor.dissipated"), 3.5316, 1e-10);
        assert_near(now(&r, "ball.T") / 9.81, 0.64, 1e-11); /* the next apex */
        double last = 0;
        while (!mb_state_finished(r.state))
            last = fmax(last, next_impact(&r));
        assert_true(last > 4.05 && last < 4.063713);
        assert_near(now(&r, "floor.normal_force"), 9.81, 1e-9);
        assert_near(now(&r, "floor.dissipated"), 9.81, 1e-9);
        assert_near(now(&r, "floor.gap"), 0, 1e-12);
        finish(&r);
    }
}

static void a_contact_closes_when_its_rebound_is_a_millionth(void **state)
{
    (void)state;
    run r = start(bouncing_model(1, 0.5, "end_time: 2, step: 0.01"));
    for (int i = 1; i < 10; i++) {
        next_impact(&r);
        assert_near(now(&r, "floor.normal_force"), 0, 0);
    }
    assert_near(next_impact(&r), 1.352807159, 1e-9);
    assert_near(now(&r, "floor.normal_force"), 9.81, 1e-12);
    assert_true(isnan(next_impact(&r)));
    finish(&r);
}

static void elastic_bounces_gain_no_energy(void **state)
{
    (void)state;
    run r = start(bouncing_model(1, 1, "end_time: 20, step: 0.01"));
    for (int i = 0; i < 22; i++) {
        assert_near(next_impact(&r), (2 * i + 1) * sqrt(2 / 9.81), 1e-9);
        assert_near(now(&r, "ball.T") / 9.81 + now(&r, "floor.gap"), 1, 1e-10);
    }
    assert_true(isnan(next_impact(&r)));
    assert_near(now(&r, "floor.gap"), 0.913288, 1e-6);
    finish(&r);
}

static void slow_impacts_keep_their_restitution(void **state)
{
    (void)state;
    const collision cases[] = {{1, 1, 0.01, 0.001, 0.001, 0.8, 2, 0.01},
                               {1, 1, 10, 1, 1, 0.8, 2, 0.01},
                               {1, 1, 0.01, 0.001, 1000, 0.8, 2, 0.01}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const double speed = cases[i].speed;
        run r = start(collision_model(cases[i]));
        assert_near(next_impact(&r) * speed / cases[i].gap, 1, 1e-9);
        run_out(&r);
        assert_near(now(&r, "a.Rdot_x") / speed, 0.1, 1e-12);
        assert_near(now(&r, "b.Rdot_x") / speed, 0.9, 1e-12);
        assert_near(now(&r, "hit.dissipated") / (speed * speed), 0.09, 1e-12);
        finish(&r);
    }
}

static void small_fast_spheres_do_not_tunnel(void **state)
{
    (void)state;
    run r = start(collision_model((collision){1, 1, 0.005, 0.54, 100, 1, 0.01, 0.01}));
    assert_near(next_impact(&r), 0.0054, 1e-15);
    run_out(&r);
    assert_near(now(&r, "a.R_x"), 0.54, 1e-12);
    assert_near(now(&r, "b.R_x"), 1.01, 1e-12);
    assert_near(now(&r, "a.Rdot_x"), 0, 1e-11);
    finish(&r);
    random_state seed = {5};
    for (int i = 0; i < 40; i++) {
        const double gap = random_uniform(&seed, 0.01, 4), radius = pow(10, random_uniform(&seed, -6, -1));
        r = start(collision_model((collision){1, 1, radius, gap, 100, 1, 0.05, 0.01}));
        assert_near(next_impact(&r), gap / 100, 1e-14);
        finish(&r);
    }
}

/* The step of 2e-4 leaves errors of about 1e-6. */
static void a_pendulum_rebounds_from_its_stop(void **state)
{
    (void)state;
    run r = start(stopped_pendulum_model("end_time: 1, step: 0.0002"));
    assert_near(next_impact(&r), 0.4833337, 3e-7);
    assert_near(before(&r, "rod.omega_y"), 5.4249424, 3e-6);
    assert_near(now(&r, "rod.omega_y"), -2.7124712, 2e-6);
    assert_near(now(&r, "limit.impulse"), 2.7124712, 2e-6);
    assert_near(now(&r, "limit.dissipated"), 3.67875, 4e-6);
    assert_near(now(&r, "limit.gap"), 0, 1e-13);
    while (now(&r, "limit.gap_rate") > 0)
        step(&r);
    assert_near(M_PI / 2 - now(&r, "limit.gap"), 0.8480621, 1e-6);
    finish(&r);
}

static void a_bead_lifts_off_a_sphere(void **state)
{
    (void)state;
    run r = start(dome_model("end_time: 0.7, step: 0.0002"));
    assert_near(now(&r, "dome.normal_force"), 8.81, 1e-12);
    double t = 0;
    while (now(&r, "dome.normal_force") > 0)
        t = step(&r);
    assert_near(t, 0.527002186, 3e-7);
    assert_near(atan2(now(&r, "bead.R_x"), now(&r, "bead.R_z")), 0.794494409, 3e-7);
    assert_true(isnan(next_impact(&r)));
    assert_true(now(&r, "dome.gap") > 0.01);
    finish(&r);
}

static void a_table_settles_on_more_legs_than_it_needs(void **state)
{
    (void)state;
    run r = start(table_model());
    run_out(&r);
    double force = 0, loss = 0;
    for (const char *leg = "abcd"; *leg; leg++) {
        char name[32];
        snprintf(name, sizeof name, "%c.normal_force", *leg);
        force += now(&r, name);
        snprintf(name, sizeof name, "%c.dissipated", *leg);
        loss += now(&r, name);
    }
    assert_near(force, 2 * 9.81, 1e-7);
    assert_near(loss, 2 * 9.81 * 0.2, 1e-7);
    assert_near(now(&r, "plate.R_z"), 0.5, 1e-9);
    assert_near(now(&r, "plate.T"), 0, 1e-14);
    finish(&r);
}

static void a_small_overlap_at_the_start_stays_as_it_is(void **state)
{
    (void)state;
    run r = start(bouncing_model(-5e-8, 1, "end_time: 0.1, step: 0.01"));
    assert_null(mb_state_frame_before(r.state, 0));
    assert_true(isnan(next_impact(&r)));
    assert_near(now(&r, "floor.gap"), -5e-8, 1e-15);
    assert_near(now(&r, "floor.normal_force"), 9.81, 1e-10);
    finish(&r);
}

static void assert_run_refused(mb_model *model, const char *message)
{
    diag d = {0};
    assert_int_not_equal(mb_run(model, NULL, NULL, NULL, &d), MB_OK);
    assert_diag(&d, message);
    diag_free(&d);
    mb_model_free(model);
}

#define SLIDER                                                                                                         \
    "format: 1\nmodel: test\nbodies:\n  a: {" BALL "}\njoints:\n  rail: {type: prismatic, body1: a}\n"                 \
    "measures:\n  z: {type: displacement, body1: a, component: z}\nsolver: {type: HHT, end_time: 1, step: 0.01}\n"
#define DRIVEN SLIDER "drivers:\n  lift: {measure: z, motion: t}\n"

static void what_cannot_be_solved_is_refused(void **state)
{
    (void)state;
    assert_run_refused(bouncing_model(-1e-3, 1, "end_time: 1, step: 0.01"), "starts with an overlap");
    assert_run_refused(bouncing_model(1, 1, "end_time: 1, step: 0.01, newton: fixed"), "`newton: fixed`");
    assert_run_refused(bouncing_model(1, 1, "end_time: 1, step: 0.01, adaptive: true, controller: legacy"),
                       "FreeDyn's");
    assert_run_refused(model_from_text(DRIVEN "forces:\n  s: {type: stop, joint: rail, coordinate: dz, max: 0.5, "
                                              "restitution: 0}\n"),
                       "at t = 0.5 \"s\" is hit, but joints, drivers");
    assert_model_refused(DRIVEN "forces:\n  s: {type: stop, measure: z, max: 1, restitution: 0}\n", "driver \"lift\"");
    const char *const cases[][2] = {
        {"type: stop, joint: rail, coordinate: az, max: 1, restitution: 0", "which locks it"},
        {"type: stop, joint: rail, max: 1, restitution: 0", "does not say what it limits"},
        {"type: stop, measure: z, restitution: 0", "has no limit"},
        {"type: stop, measure: z, min: 1, max: 1, restitution: 0", "not below its `max`"},
        {"type: stop, measure: z, max: 1, restitution: 1.1", "would create energy"},
        {"type: impact, body1: a, radius: 1, restitution: 1, friction: 0.1", "use the type `contact`"},
        {"type: impact, body1: a, radius: 1, restitution: 1, geometry: sphere_sphere", "has no `radius2`"},
        {"type: impact, body1: a, radius: 1, restitution: 1, radius2: 1", "has a plane and a `radius2`"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char text[1024];
        snprintf(text, sizeof text, SLIDER "forces:\n  s: {%s}\n", cases[i][0]);
        assert_model_refused(text, cases[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_blocks_part_as_the_textbook_says),
        cmocka_unit_test(both_sides_of_an_impact_are_rows),
        cmocka_unit_test(impulses_pass_through_joints_and_drivers),
        cmocka_unit_test(three_balls_depend_on_whether_the_last_two_touch),
        cmocka_unit_test(a_ball_bounces_and_comes_to_rest),
        cmocka_unit_test(a_contact_closes_when_its_rebound_is_a_millionth),
        cmocka_unit_test(elastic_bounces_gain_no_energy),
        cmocka_unit_test(slow_impacts_keep_their_restitution),
        cmocka_unit_test(small_fast_spheres_do_not_tunnel),
        cmocka_unit_test(a_pendulum_rebounds_from_its_stop),
        cmocka_unit_test(a_bead_lifts_off_a_sphere),
        cmocka_unit_test(a_table_settles_on_more_legs_than_it_needs),
        cmocka_unit_test(a_small_overlap_at_the_start_stays_as_it_is),
        cmocka_unit_test(what_cannot_be_solved_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
