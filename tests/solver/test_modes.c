/* Statics, settling and modes against closed forms. */
#include "solver/modes/modes.h"
#include "tests/support/models.h"
#include "tests/support/runs.h"
#include "tests/support/testing.h"

#define SOLVER "solver: {type: HHT, end_time: 1, step: 0.001}\n"
#define STATICS "solver: {type: HHT, end_time: 1, step: 0.001, statics: true}\n"
#define HINGED_ROD(pose) GRAVITY "bodies: {rod: {" ROD ", " pose "}}\njoints: {pin: {body1: rod, " HINGE_ABOUT_Y "}}\n"
#define LEVEL "position: [0.5, 0, 0]"
#define UPRIGHT "position: [0, 0, 0.5], orientation: [1, 0, -1, 0]"
#define TOP(inertia, spin)                                                                                             \
    GRAVITY "bodies: {top: {mass: 1, inertia: " inertia ", position: [0, 0, 0.1], angular_velocity: [0, 0, " spin      \
            "]}}\njoints: {tip: {type: spherical, body1: top}}\n"
#define BALL(keys) GRAVITY "bodies: {ball: {mass: 0.5, inertia: [5.0e-4, 5.0e-4, 5.0e-4], " keys "}}\n"
#define DIGITS 1e-7 /* to which the expected eigenvalues are given */

static mb_modes modes_of(mb_model *model, mb_modes_request request)
{
    mb_modes found = {0};
    diag d = {0};
    assert_ok(mb_modes_find(model, request, &found, &d), &d);
    diag_free(&d);
    mb_model_free(model);
    return found;
}

static mb_modes modes_of_text(const char *yaml)
{
    return modes_of(model_from_format("format: 1\nmodel: m\n%s", yaml), (mb_modes_request){0});
}

/* Frees the modes. */
static void expect_spectrum(mb_modes found, size_t zeros, size_t count, const double complex *expected)
{
    if (found.refusal) fail_msg("refused: %s", found.refusal);
    assert_int_equal(found.spectrum.zeros, zeros);
    assert_int_equal(found.spectrum.modes.count, count);
    for (size_t i = 0; i < count; i++) {
        const mb_mode *mode = &found.spectrum.modes.items[i];
        assert_near(creal(mode->s), creal(expected[i]), DIGITS * fmax(1, cabs(expected[i])));
        assert_near(cimag(mode->s), cimag(expected[i]), DIGITS * fmax(1, cabs(expected[i])));
        assert_int_equal(mode->unstable, creal(expected[i]) > 0);
    }
    arena_free(&found.arena);
}
#define EXPECT(found, zeros, ...)                                                                                      \
    expect_spectrum(found, zeros, COUNT_OF(((double complex[]){__VA_ARGS__})), (double complex[]){__VA_ARGS__})

static void expect_refusal(const char *yaml, const char *reason)
{
    mb_modes found = modes_of_text(yaml);
    assert_non_null(found.refusal);
    assert_contains(found.refusal, reason);
    assert_int_equal(found.spectrum.modes.count, 0);
    arena_free(&found.arena);
}

/* s^2 = -+ 3 g / 2 l. Linearised where it is held, 60 degrees from the bottom, it would give 2.7124712 i. */
static void a_pendulum_is_brought_to_rest_first(void **state)
{
    (void)state;
    EXPECT(modes_of_text(HINGED_ROD(LEVEL) SOLVER), 0, 3.8360136 * I);
    EXPECT(modes_of_text(HINGED_ROD(
               "position: [=sqrt(3) / 4, 0, -0.25], orientation: [=cos(pi / 12), 0, =sin(pi / 12), 0]") SOLVER),
           0, 3.8360136 * I);
    EXPECT(modes_of_text(HINGED_ROD(UPRIGHT) SOLVER), 0, 3.8360136, -3.8360136);
}

/* w^2 = 3 g (1 -+ 2 / sqrt 7), and the lower rod turns (+-2 sqrt 7 - 1) / 3 times as far as the upper. */
static void a_double_pendulum_settles_and_has_its_shapes(void **state)
{
    (void)state;
    for (int settle = 0; settle < 2; settle++) {
        const mb_modes found =
            modes_of(double_pendulum_model("", "end_time: 1, step: 0.001"), (mb_modes_request){settle});
        assert_int_equal(found.origin, settle ? MB_STATE_SETTLED : MB_STATE_STATICS);
        assert_true(settle ? found.reached.stops > 0 && found.reached.stops < 30 : found.reached.stops == 0);
        assert_near(found.q[7], 0, 1e-10);
        assert_near(found.q[9], -1.5, 1e-10);
        for (int m = 0; m < 2; m++) {
            const mb_mode *mode = &found.spectrum.modes.items[m];
            assert_near(cabs(mode->shape[10] / mode->shape[4] - ((m ? -2 : 2) * sqrt(7) - 1) / 3), 0, 1e-9);
            assert_near(mode->shares[0] + mode->shares[1], 1, 1e-12);
        }
        EXPECT(found, 0, 2.6801140 * I, 7.1886709 * I);
    }
}

/* The reduced mass is 3/4, and the light body has that share of the energy. */
static void free_motions_are_removed(void **state)
{
    (void)state;
    const mb_modes found = modes_of_text(
        "bodies: {a: {mass: 1, inertia: [0.1, 0.1, 0.1]}, b: {mass: 3, inertia: [0.1, 0.1, 0.1], position: [0.6, 0.8, "
        "0]}}\n"
        "forces: {s: {type: spring_damper, body1: a, body2: b, stiffness: 100, damping: 2, length: 0.7}}\n" SOLVER);
    assert_near(found.spectrum.modes.items[0].shares[0], 0.75, 1e-7);
    assert_int_equal(found.spectrum.modes.items[0].dominant, 1);
    EXPECT(found, 22, -1.3333333 + 11.4697670 * I);
}

/* With the inertia 0.02 about the tip, s = i (spin +- sqrt(spin^2 - 196.2)) / 2. */
static void a_top_stands_only_while_it_spins_fast(void **state)
{
    (void)state;
    EXPECT(modes_of_text(TOP("[0.01, 0.01, 0.02]", "20") SOLVER), 2, 2.8620731 * I, 17.1379269 * I);
    EXPECT(modes_of_text(TOP("[0.01, 0.01, 0.02]", "5") SOLVER), 2, 6.5421709 + 2.5 * I, -6.5421709 + 2.5 * I);
}

static void the_units_and_the_pace_of_a_model_do_not_matter(void **state)
{
    (void)state;
    static const double lengths[] = {1e-3, 1e3, 1, 1}, times[] = {1, 1, 1e-3, 1e3};
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        const double l = lengths[i], t = times[i];
        mb_modes found =
            modes_of(model_from_format(
                         "model: m\ngravity: [0, 0, %.17g]\nbodies: {rod: {mass: 1, position: [%.17g, 0, 0], inertia: "
                         "[&j %.17g, *j, *j]}}\njoints: {pin: {body1: rod, " HINGE_ABOUT_Y "}}\n" SOLVER,
                         -9.81 * l / (t * t), l / 2, l * l / 12),
                     (mb_modes_request){0});
        assert_int_equal(found.spectrum.modes.count, 1);
        found.spectrum.modes.items[0].s *= t;
        EXPECT(found, 0, 3.8360136 * I);
    }
}

/* A mount 1e4 times as fast must not hide the slow fall of the rod on it. */
static void a_slow_instability_shows_beside_a_stiff_mount(void **state)
{
    (void)state;
    mb_modes found = modes_of_text(
        GRAVITY "bodies: {base: {mass: 1, inertia: [1, 1, 1]}, rod: {" ROD ", " UPRIGHT "}}\n"
                "joints: {pin: {body1: rod, body2: base, " HINGE_ABOUT_Y "}}\n"
                "forces: {mount: {type: bushing, body1: base, stiffness: 1.0e+9, rot_stiffness: 1.0e+9}}\n" SOLVER);
    assert_int_equal(found.spectrum.zeros, 0);
    assert_true(found.spectrum.modes.items[0].unstable);
    assert_near(creal(found.spectrum.modes.items[0].s), 3.8360136, 1e-5);
    arena_free(&found.arena);
}

/* Hertz's law sinks by (m g / k)^(2/3), and has the stiffness 1.5 m g over that. */
static void bodies_come_to_rest_on_contacts_and_stops(void **state)
{
    (void)state;
    const double depth = pow(0.5 * 9.81 / 1e7, 2.0 / 3);
    for (int settle = 0; settle < 2; settle++) {
        const mb_modes soft = modes_of(
            model_from_text("model: m\n" BALL("position: [0, 0, 30]") "forces: {c: {type: contact, body1: ball, "
                                                                      "radius: 0.05, stiffness: 1.0e+7}}\n" SOLVER),
            (mb_modes_request){settle});
        assert_near(soft.q[2], 0.05 - depth, 1e-13);
        EXPECT(soft, 10, sqrt(1.5 * 9.81 / depth) * I);
    }
    mb_modes rigid =
        modes_of_text(HINGED_ROD(LEVEL) "forces: {s: {type: stop, joint: pin, coordinate: az, min: 0, max: 1, "
                                        "restitution: 0.5}}\n" SOLVER);
    assert_near(rigid.q[2], -sin(1) / 2, 1e-12);
    assert_int_equal(rigid.spectrum.freedoms, 0);
    arena_free(&rigid.arena);
}

static void a_state_that_has_not_settled_is_refused(void **state)
{
    (void)state;
    expect_refusal(BALL("position: [0, 0, 1]") SOLVER, "body \"ball\" keeps accelerating");
    expect_refusal("bodies: {w: {" ROD "}}\njoints: {j: {type: revolute, body1: w}}\n"
                   "forces: {f: {type: torque, body1: w, vector: [0, 0, 0.001]}}\n" SOLVER,
                   "body \"w\" keeps accelerating");
    expect_refusal(HINGED_ROD(LEVEL ", velocity: [0, 0, -0.5], angular_velocity: [0, 1, 0]") SOLVER, "has not settled");
    /* It has no acceleration at the start, nor after its whole period. */
    expect_refusal("bodies: {m: {" ROD ", velocity: [1, 0, 0]}}\n"
                   "forces: {k: {type: bushing, body1: m, stiffness: =4 * pi^2, rot_stiffness: 1}}\n" SOLVER,
                   "has not settled");
    expect_refusal(TOP("[0.01, 0.012, 0.02]", "20") SOLVER, "\"top\" is not symmetric");
    expect_refusal("bodies: {m: {mass: 1, inertia: [0, 0, 0]}}\n"
                   "forces: {k: {type: bushing, body1: m, stiffness: 1, rot_stiffness: 1}}\n" SOLVER,
                   "without any inertia");
}

/* J dw/dt = 1 - w / 10 has the time constant 0.1, and the angle is free. */
static void a_motor_runs_up_to_its_steady_speed(void **state)
{
    (void)state;
    mb_model *model = model_from_text(
        "model: m\nbodies: {w: {mass: 1, inertia: [0.01, 0.01, 0.01]}}\njoints: {j: {type: revolute, body1: w}}\n"
        "measures: {speed: {type: angular_velocity, body1: w, component: z}}\n"
        "forces: {f: {type: expression_torque, body1: w, axis: [0, 0, 1], torque: 1 - speed / 10},\n"
        "         g: {type: force, body1: w, vector: [1, 0, 0]}}\nsolver: {type: HHT, end_time: 2, step: 0.01}\n");
    const mb_modes found = modes_of(model, (mb_modes_request){.after_run = true});
    assert_true(found.moving);
    EXPECT(found, 1, -10);
}

static run_end run_from_equilibrium(const char *yaml)
{
    return run_and_free(model_from_format("format: 1\nmodel: m\n%s", yaml), NULL, NULL, NULL);
}

static void a_run_stays_in_its_equilibrium(void **state)
{
    (void)state;
    static const char *const bodies[] = {"", "element: rigid_body_euler"};
    for (size_t i = 0; i < COUNT_OF(bodies); i++) {
        const run_end end =
            run_and_free(pendulum_model(bodies[i], "end_time: 1, step: 0.01, statics: true"), NULL, NULL, NULL);
        assert_near(hypot(end.q[0][0], end.q[0][2] + 0.5), 0, 1e-10);
    }
    /* A rigid floor, and a clock spring that is wound by more than two turns. */
    const run_end ball = run_from_equilibrium(BALL(
        "position: [0, 0, 1]") "forces: {c: {type: impact, body1: ball, radius: 0.05, restitution: 0.9}}\n" STATICS);
    assert_near(ball.q[0][2], 0.05, 1e-10);
    assert_int_equal(ball.statistics.impacts, 0);
    const run_end disc = run_from_equilibrium(
        "bodies: {w: {" ROD
        "}}\njoints: {j: {type: revolute, body1: w}}\nforces: {f: {type: torque, body1: w, vector: [0, 0, 30]},"
        " k: {type: torsion_spring, body1: w, stiffness: 2, continuous: true}}\n" STATICS);
    assert_near(disc.q[0][3], cos(7.5), 1e-10);
    assert_near(disc.v[0][5], 0, 1e-9);
}

/* All four hinges end on one line, where the constraints lose a rank. */
static void a_stretched_linkage_stays_where_it_hangs(void **state)
{
    (void)state;
    const run_end end =
        run_from_equilibrium(GRAVITY "bodies: {a: {" ROD ", " LEVEL "}, b: {" ROD ", position: [0.5, 0, -0.5]},\n"
                                     "  c: {mass: 1, inertia: [=1 / 48, =1 / 48, 0.005], position: [1, 0, -0.25]}}\n"
                                     "joints: {j1: {body1: a, " HINGE_ABOUT_Y
                                     "}, j2: {body1: b, location: [0, 0, -0.5], " HINGE_ABOUT_Y "},\n"
                                     "  j3: {body1: c, body2: a, location: [1, 0, 0], " HINGE_ABOUT_Y "},\n"
                                     "  j4: {body1: c, body2: b, location: [1, 0, -0.5], " HINGE_ABOUT_Y "}}\n"
                                     "solver: {type: HHT, end_time: 2, step: 0.001, statics: true}\n");
    assert_near(end.q[2][2], -1.25, 1e-9);
    assert_near(end.q[2][0], 0, 1e-6);
    assert_near(end.v[2][0], 0, 1e-6);
}

static void a_parallelogram_hangs_down(void **state)
{
    (void)state;
    const run_end end = run_from_equilibrium(
        GRAVITY "parameters: {s: =sqrt(0.5)}\nframes: {up: {orientation: [=cos(pi / 8), 0, =-sin(pi / 8), 0]}}\n"
                "bodies: {a: {" ROD ", position: [=s / 2, 0, =s / 2], orientation: up},\n"
                "  b: {" ROD ", position: [=0.5 + s / 2, 0, =s / 2], orientation: up},\n"
                "  c: {mass: 2, inertia: [0.01, =1 / 24, =1 / 24], position: [=0.25 + s, 0, =s]}}\n"
                "joints: {j1: {body1: a, " HINGE_ABOUT_Y "}, j2: {body1: b, location: [0.5, 0, 0], " HINGE_ABOUT_Y
                "},\n"
                "  j3: {body1: c, body2: a, location: [=s, 0, =s], " HINGE_ABOUT_Y "},\n"
                "  j4: {body1: c, body2: b, location: [=0.5 + s, 0, =s], " HINGE_ABOUT_Y "}}\n" STATICS);
    assert_near(end.q[2][2], -1, 1e-9);
    assert_near(end.q[2][0], 0.25, 1e-9);
}

static void an_unstable_start_is_told(void **state)
{
    (void)state;
    mb_model *model = model_from_text("model: m\n" HINGED_ROD(UPRIGHT) STATICS);
    mb_state *run = NULL;
    diag d = {0};
    assert_ok(mb_state_create(model, NULL, &run, &d), &d);
    assert_diag(&d, "unstable: a disturbance of body \"rod\" doubles every 0.181 s"); /* ln 2 / 3.836 */
    diag_free(&d);
    mb_state_free(run);
    mb_model_free(model);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pendulum_is_brought_to_rest_first),
        cmocka_unit_test(a_double_pendulum_settles_and_has_its_shapes),
        cmocka_unit_test(free_motions_are_removed),
        cmocka_unit_test(a_top_stands_only_while_it_spins_fast),
        cmocka_unit_test(the_units_and_the_pace_of_a_model_do_not_matter),
        cmocka_unit_test(a_slow_instability_shows_beside_a_stiff_mount),
        cmocka_unit_test(bodies_come_to_rest_on_contacts_and_stops),
        cmocka_unit_test(a_state_that_has_not_settled_is_refused),
        cmocka_unit_test(a_motor_runs_up_to_its_steady_speed),
        cmocka_unit_test(a_run_stays_in_its_equilibrium),
        cmocka_unit_test(a_stretched_linkage_stays_where_it_hangs),
        cmocka_unit_test(a_parallelogram_hangs_down),
        cmocka_unit_test(an_unstable_start_is_told),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
