/* Each element in a run, by the channels that users read. The expected values are closed forms, unless a test says that
 * they come from a separate integration of the same law. */
#include <stdio.h>

#include "base/text.h"
#include "tests/support/models.h"
#include "tests/support/runs.h"
#include "tests/support/testing.h"

#define SOLVER(keys) "solver: {type: HHT, " keys "}\n"
#define PRECISE(end, rows)                                                                                             \
    "solver: {type: rk45, rtol: 1.0e-10, atol: 1.0e-12, end_time: " end ", output_step: " rows "}\n"
#define HINGED_ROD                                                                                                     \
    GRAVITY "bodies: {rod: {" ROD ", position: [0.5, 0, 0]}}\njoints: {pin: {body1: rod, " HINGE_ABOUT_Y "}}\n"
#define DISC(inertia, more)                                                                                            \
    "bodies: {disc: {mass: 1, inertia: [&j " inertia ", *j, *j], " more                                                \
    "}}\njoints: {axle: {type: revolute, body1: disc}}\n"
#define SLIDER(more)                                                                                                   \
    "bodies: {m: {mass: 2, inertia: [1, 1, 1], position: [0, 0, 1], " more                                             \
    "}}\njoints: {rail: {type: prismatic, body1: m}}\n"
#define BALL(more) "bodies: {ball: {mass: 0.5, inertia: [5.0e-4, 5.0e-4, 5.0e-4], " more "}}\n"
#define FLOOR(more) "forces: {c: {type: contact, body1: ball, radius: 0.05, " more "}}\n"
#define GIVEN 1e-6 /* the expected values have six or seven decimals */

typedef struct {
    mb_model *model;
    mb_recording recording;
    diag said;
    arena arena;
    frame row;
} results;

static results run_model(mb_model *model)
{
    results r = {model};
    assert_ok(mb_record(model, NULL, FRAME_HAS(FRAME_CHANNEL), FRAME_HAS(FRAME_CHANNEL), &r.recording, &r.said),
              &r.said);
    assert_true(frame_allocate(&r.arena, track_layout(r.recording.rows), &r.row));
    return r;
}
#define RUN(...) run_model(model_from_format("format: 1\nmodel: m\n" __VA_ARGS__))

static void release(results *r)
{
    mb_recording_free(&r->recording);
    diag_free(&r->said);
    arena_free(&r->arena);
    mb_model_free(r->model);
}

/* In the frame that was read last. */
static double value(const results *r, const char *channel)
{
    const frame_layout *layout = track_layout(r->recording.rows);
    for (size_t i = 0; i < layout->width[FRAME_CHANNEL]; i++)
        if (text_equal(layout->names[FRAME_CHANNEL][i], channel)) return r->row.part[FRAME_CHANNEL][i];
    fail_msg("there is no channel %s", channel);
    return NAN;
}

static bool read_step(results *r, size_t index)
{
    if (index >= track_count(r->recording.steps)) return false;
    assert_int_equal(track_read(r->recording.steps, index, &r->row, NULL), MB_OK);
    return true;
}

static double at(results *r, double t, const char *channel)
{
    for (size_t n = track_count(r->recording.rows); n-- > 0;) {
        assert_int_equal(track_read(r->recording.rows, n, &r->row, NULL), MB_OK);
        if (fabs(r->row.t - t) < 1e-9) return value(r, channel);
    }
    fail_msg("there is no row at t = %g", t);
    return NAN;
}

static void a_pendulum_has_its_reactions_and_energy(void **state)
{
    (void)state;
    results r = RUN("parameters: {quarter: =1.933334854373 / 4}\n" HINGED_ROD PRECISE("=quarter", "=quarter / 2"));
    assert_near(at(&r, 0, "pin.force_z"), 2.4525, GIVEN);
    assert_near(at(&r, 1.933334854373 / 8, "rod.E"), 0, 1e-8);
    assert_near(value(&r, "rod.pitch"), -asin(2 * value(&r, "rod.R_z")), 1e-9);
    assert_near(fabs(value(&r, "rod.yaw")) + fabs(value(&r, "rod.roll")) + fabs(value(&r, "pin.torque_y")), 0, 1e-9);
    assert_near(at(&r, 1.933334854373 / 4, "pin.force_z"), 24.525, GIVEN);
    assert_near(value(&r, "rod.V"), -4.905, GIVEN);
    release(&r);
}

static void angles_and_torques_are_in_their_axes(void **state)
{
    (void)state;
    /* A quarter turn about z, and then one about the new x: the body's z axis lies along global x. */
    results r = RUN("bodies: {a: {" ROD ", orientation: [1, 1, 1, 1]}, b: {" ROD ", orientation: [1, -1, 1, 1]}}\n"
                    "forces: {f: {type: torque, body1: a, vector: [2, 0, 0]}}\n" SOLVER("end_time: 0.01, step: 0.01"));
    assert_near(at(&r, 0, "a.yaw"), M_PI_2, 1e-12);
    assert_near(value(&r, "a.roll"), M_PI_2, 1e-12);
    assert_near(value(&r, "f.torque_body_z"), 2, 1e-12);
    assert_near(value(&r, "b.pitch"), M_PI_2, 1e-7);
    assert_near(value(&r, "b.yaw"), M_PI_2, 1e-7);
    assert_near(value(&r, "b.roll"), 0, 0);
    release(&r);
}

static void springs_take_their_preloads_and_turns(void **state)
{
    (void)state;
    results r = RUN(
        SLIDER("") "forces: {s: {type: spring_damper, body1: m, stiffness: 200, damping: 4, preload: -10}}\n" PRECISE(
            "0.5", "0.5"));
    assert_near(at(&r, 0.5, "s.deformation"), 0.0450725, GIVEN);
    assert_near(value(&r, "s.elastic_force"), -0.9855067, GIVEN);
    assert_near(value(&r, "s.damping_force"), -1.1773936, GIVEN);
    assert_near(value(&r, "s.potential"), -0.2475719, GIVEN);
    assert_near(value(&r, "s.dissipated"), 0.1609310, GIVEN);
    release(&r);
    r = RUN(DISC("0.02", "angular_velocity: [0, 0, 50]") "forces: {s: {type: torsion_spring, body1: disc, stiffness: "
                                                         "2, continuous: true}}\n" PRECISE("=pi / 20", "=pi / 20"));
    assert_near(at(&r, M_PI / 20, "s.torque"), -10, GIVEN);
    assert_near(value(&r, "s.potential"), 25, GIVEN);
    release(&r);
    r = RUN("bodies: {b: {" ROD "}}\nforces: {s: {type: bushing, body1: b, stiffness: 1, rot_stiffness: 50},\n"
            "  f: {type: torque, body1: b, vector: [0, 0, 20]}}\n" SOLVER("end_time: 0.01, step: 0.01, statics: true"));
    assert_near(at(&r, 0, "b.yaw"), 0.4636476, GIVEN);
    assert_near(value(&r, "s.rotation_z"), 0.4472136, GIVEN);
    assert_near(value(&r, "s.torque_z"), -22.3606798, GIVEN);
    assert_near(value(&r, "s.potential"), 5, GIVEN);
    release(&r);
}

/* It pushes for a quarter period, and the mass leaves at 0.05 sqrt(k / m). A rope in its place does nothing. */
static void a_one_way_spring_goes_slack(void **state)
{
    (void)state;
    for (int rope = 0; rope < 2; rope++) {
        results r = RUN(
            SLIDER("") "forces: {s: {type: spring_damper, body1: m, stiffness: 200, preload: -10, only: %s}}\n" PRECISE(
                "1", "1"),
            rope ? "tension" : "compression");
        assert_near(at(&r, 1, "m.R_z"), rope ? 1 : 1.05 + 0.5 * (1 - M_PI / 20), 1e-8);
        assert_near(fabs(value(&r, "s.force")) + value(&r, "s.potential"), 0, 0);
        release(&r);
    }
}

/* A pinion with J = 0.01 and a torque of 3 drives twice as many teeth with J = 0.08. */
static void gears_have_their_tooth_forces(void **state)
{
    (void)state;
    static const struct {
        const char *keys, *pinion, *wheel, *axis, *channel;
        double acceleration, radial, axial, total;
    } pairs[] = {
        {"external", "0", "0.15", "[0, 0, 1]", "b.omegadot_z", -50, 14.558809, 0, 42.567111},
        {"external, helix_angle: =pi / 12", "0", "0.15", "[0, 0, 1]", "b.omegadot_z", -50, 15.072389, 10.717968,
         44.068716},
        {"external", "0", "0.15", "[0, 0, -1]", "b.omegadot_z", -50, 14.558809, 0, 42.567111},
        {"internal", "0", "-0.05", "[0, 0, 1]", "b.omegadot_z", 50, 14.558809, 0, 42.567111},
        {"bevel", "0.1", "0.05", "[1, 0, 0]", "b.omegadot_x", -50, 13.021795, 6.510897, 42.567111},
    };
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        results r = RUN("points: {p: [0, 0, %s], q: [%s, 0, 0]}\nframes: {f: {z: %s}}\n"
                        "bodies: {a: {mass: 1, inertia: [0.01, 0.01, 0.01], position: p},\n"
                        "  b: {mass: 1, inertia: [0.08, 0.08, 0.08], position: q}}\n"
                        "joints: {in: {type: revolute, body1: a, location: p},\n"
                        "  out: {type: revolute, body1: b, location: q, orientation: f}}\n"
                        "forces: {motor: {type: torque, body1: a, vector: [0, 0, 3]}}\n"
                        "gears: {g: {joint1: in, joint2: out, teeth1: 20, teeth2: 40, type: %s}}\n" SOLVER(
                            "end_time: 0.01, step: 0.01"),
                        pairs[i].pinion, pairs[i].wheel, pairs[i].axis, pairs[i].keys);
        assert_near(at(&r, 0, "a.omegadot_z"), 100, GIVEN);
        assert_near(value(&r, pairs[i].channel), pairs[i].acceleration, GIVEN);
        assert_near(value(&r, "g.Ft"), -40, GIVEN);
        assert_near(value(&r, "g.Fr"), pairs[i].radial, GIVEN);
        assert_near(value(&r, "g.Fa"), pairs[i].axial, GIVEN);
        assert_near(value(&r, "g.Fc"), pairs[i].total, GIVEN);
        assert_near(value(&r, "in.force_x"), pairs[i].radial, GIVEN);
        assert_near(value(&r, "in.force_y"), 40, GIVEN);
        assert_near(value(&r, "in.force_z"), -pairs[i].axial, GIVEN);
        assert_near(value(&r, "out.force_y"), -40, GIVEN);
        release(&r);
    }
}

/* A sun of 20 teeth in a ring of 60 turns the carrier at a quarter of its speed, with either kind of gear. */
static void a_planetary_set_reduces_by_four(void **state)
{
    (void)state;
    static const char *const gears[] = {
        "a: {type: external, joint1: j1, joint2: j2, teeth1: 20, teeth2: 20},\n"
        "  b: {type: internal, joint1: j2, joint2: j0, teeth1: 20, teeth2: 60}",
        "a: {type: ratio, body1: sun, body2: planet, multipliers: [20, -20], <<: &c {carrier: arm, axis1: [0, 0, 1], "
        "axis2: [0, 0, 2]}},\n  b: {type: ratio, body1: planet, multipliers: [20, 60], <<: *c}"};
    for (size_t i = 0; i < COUNT_OF(gears); i++) {
        results r =
            RUN("bodies: {arm: {" ROD "}, sun: {" ROD "}, planet: {" ROD ", position: [0.1, 0, 0]}}\n"
                "joints: {j0: {type: revolute, body1: arm}, j1: {type: revolute, body1: sun, body2: arm},\n"
                "  j2: {type: revolute, body1: planet, body2: arm, location: [0.1, 0, 0]}}\n"
                "forces: {motor: {type: torque, body1: sun, vector: [0, 0, 4]}}\ngears: {%s}\n" PRECISE("1", "1"),
                gears[i]);
        assert_true(at(&r, 1, "sun.omega_z") > 30); /* so it has made several turns */
        assert_near(value(&r, "arm.omega_z"), value(&r, "sun.omega_z") / 4, 1e-8);
        release(&r);
    }
}

static void drivers_give_their_loads_and_work(void **state)
{
    (void)state;
    results r = RUN(GRAVITY SLIDER("velocity: [0, 0, =0.1 * pi]") "drivers: {d: {joint: rail, coordinate: dz, motion: "
                                                                  "0.1 * sin(pi * t)}}\n" PRECISE("0.5", "0.5"));
    assert_near(at(&r, 0.5, "d.force"), 17.646079, GIVEN);
    assert_near(value(&r, "d.acceleration"), -0.1 * M_PI * M_PI, GIVEN);
    release(&r);
    /* The work is a quadrature over each step, which the tolerances do not control. So the step is limited. */
    for (int by_rate = 0; by_rate < 2; by_rate++) {
        r = RUN(HINGED_ROD "drivers: {d: {joint: pin, coordinate: az, %s}}\n" PRECISE("1", "1"),
                by_rate ? "rate: 2 * t" : "motion: t^2");
        assert_near(at(&r, 1, "d.torque"), -1.9835161, GIVEN);
        assert_near(value(&r, "d.power"), 2 * -1.9835161, GIVEN);
        assert_near(value(&r, "d.work"), -3.4607485, GIVEN);
        assert_near(value(&r, "d.displacement"), 1, 1e-9);
        release(&r);
    }
    r = RUN(
        SLIDER("") "drivers: {d: {joint: rail, coordinate: dz, motion: 'step(t, 0, 0, 1, 1, \"cubic\")'}}\n" PRECISE(
            "0.25", "0.25"));
    assert_near(at(&r, 0.25, "d.displacement"), 3 / 16.0 - 2 / 64.0, 1e-9);
    release(&r);
    r = RUN(DISC("0.01", "") "measures: {w: {type: angular_velocity, body1: disc, component: z}}\n"
                             "forces: {f: {type: expression_torque, body1: disc, axis: [0, 0, 1], torque: 'max(0, 1 - "
                             "w / 300)'}}\n" PRECISE("3", "3"));
    assert_near(at(&r, 3, "disc.omega_z"), 189.636168, GIVEN);
    release(&r);
}

static results hit_floor(double speed, const char *law)
{
    return RUN(BALL("position: [0, 0, 0.0501], velocity: [0, 0, %g]") FLOOR("stiffness: 1.0e+7, %s")
                   PRECISE("0.04", "0.04"),
               -speed, law);
}

static double restitution_of(double speed, const char *law)
{
    results r = hit_floor(speed, law);
    const double ratio = at(&r, 0.04, "ball.Rdot_z") / speed;
    assert_true(value(&r, "c.penetration") < 0);
    release(&r);
    return ratio;
}

/* The ratios solve (1 + e) x = ln((1 + x) / (1 - e x)); that with a damping depth is from a separate integration. */
static void contacts_rebound_as_their_damping_says(void **state)
{
    (void)state;
    static const double wanted[] = {0.9, 0.8, 0.5, 0.3, 0.1};
    static const struct {
        const char *name;
        double obtained[5], tolerance;
    } models[] = {{"hunt_crossley", {0.9090, 0.8329, 0.6630, 0.5813, 0.5158}, 5e-5},
                  {"lankarani_nikravesh", {0.9132, 0.8471, 0.7252, 0.6842, 0.6653}, 5e-5},
                  {"flores", {0.8939, 0.7885, 0.4704, 0.2562, 0.0694}, 5e-5},
                  {"exact", {0.9, 0.8, 0.5, 0.3, 0.1}, GIVEN}};
    for (size_t m = 0; m < COUNT_OF(models); m++) {
        for (size_t i = 0; i < COUNT_OF(wanted); i++) {
            char law[100];
            snprintf(law, sizeof law, "restitution: %g, impact_speed: 2, damping_model: %s", wanted[i], models[m].name);
            assert_near(restitution_of(2, law), models[m].obtained[i], models[m].tolerance);
        }
    }
    assert_near(restitution_of(2, "damping: 7163752.67"), 0.5, GIVEN);
    assert_near(restitution_of(1, "restitution: 0.5, impact_speed: 2"), 0.673402, GIVEN);
    assert_near(restitution_of(4, "restitution: 0.5, impact_speed: 2"), 0.318100, GIVEN);
    assert_near(restitution_of(4, "restitution: 0.5, impact_speed: 2, per_impact: true"), 0.5, GIVEN);
    assert_near(restitution_of(2, "damping: 200, damping_depth: 1.0e-4"), 0.529685, GIVEN);

    results r = hit_floor(2, "restitution: 0.5, impact_speed: 2");
    assert_near(at(&r, 0.04, "c.dissipated"), 0.75, GIVEN);
    double deepest = 0;
    for (size_t n = 0; read_step(&r, n); n++)
        deepest = fmax(deepest, value(&r, "c.penetration"));
    assert_near(deepest, 1.773390e-3, 1e-6); /* the steps miss the very bottom */
    release(&r);
}

/* Its first touch is at sqrt(2 / g), and it sinks by (1.25 m v^2 / k)^0.4 for 2.9 ms. Along a curved law
 * the trapezoidal rule misses the energy by up to (h v)^2 / 12 times the contact's stiffness, which for the fixed step
 * is 3.3e-3 of the fall; most of that returns on the way out. */
static void an_elastic_ball_keeps_its_energy(void **state)
{
    (void)state;
    static const char *const steps[] = {"step: 1.0e-4", "step: 1.0e-3, adaptive: true, controller: pi, eps: 1.0e-8"};
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        results r = RUN(GRAVITY BALL("position: [0, 0, 1.05]") FLOOR("stiffness: 1.0e+7")
                            SOLVER("rho_inf: 0.9, end_time: 3, output_step: 0.001, %s"),
                        steps[i]);
        double deepest = 0, last_apart = 0, touch = 0, lift = 0;
        int impacts = 0;
        bool touching = false;
        for (size_t n = 0; read_step(&r, n); n++) {
            const double depth = value(&r, "c.penetration");
            const bool touches = depth > 1e-8;
            if (touches && !touching && impacts++ == 0) touch = last_apart;
            if (touching && !touches && impacts == 1) lift = r.row.t;
            if (!touches) last_apart = r.row.t;
            touching = touches;
            deepest = fmax(deepest, depth);
            if (touches || n % 100 == 0)
                assert_near(value(&r, "ball.E") + value(&r, "c.potential"), 4.905 * 1.05,
                            4.905 * (i         ? 5e-4
                                     : touches ? 3.3e-3
                                               : 1e-3));
        }
        assert_int_equal(impacts, 3);
        assert_near(touch, 0.45152364, 2e-7);
        assert_near(lift - touch, 2.9e-3, 5e-5);
        assert_near(deepest, 4.319e-3, 0.02 * 4.319e-3);
        release(&r);
    }
}

/* The balls start just above the floor, with the speed of their fall. The first two results are from a separate
 * integration by RK4; rolling begins at 5/7 of the speed, after 2 v / 7 mu g. */
static void balls_rebound_slide_and_roll(void **state)
{
    (void)state;
    results r = RUN(GRAVITY BALL("position: [0, 0, 0.051], velocity: [0, 0, =-sqrt(2 * 9.81 * 0.499)]") FLOOR(
        "stiffness: 1.0e+6, damping: 1.5e+5") SOLVER("rho_inf: 0.9, end_time: 0.02, step: 2.0e-5, output_step: 0.01"));
    assert_near(sqrt((at(&r, 0.02, "ball.E") - 4.905 * 0.05) / (4.905 * 0.5)), 0.75567, 2e-3);
    release(&r);
    r = RUN(GRAVITY BALL(
        "position: [0, 0, 0.051], velocity: [1, 0, =-sqrt(2 * 9.81 * 0.999)], angular_velocity: [0, -40, 0]")
                FLOOR("stiffness: 1.0e+7, damping: 1.0e+5, friction: 0.4")
                    SOLVER("rho_inf: 0.9, end_time: 0.01, step: 1.0e-4"));
    assert_near(at(&r, 0.01, "ball.Rdot_x"), 0.12503, 2e-3);
    assert_near(value(&r, "ball.omega_y"), 2.5044, 2e-3);
    release(&r);
    r = RUN(
        GRAVITY
        "bodies: {ball: {mass: 1, inertia: [0.004, 0.004, 0.004], position: [0, 0, 0.09999], velocity: [2, 0, 0]}}\n"
        "forces: {c: {type: contact, body1: ball, radius: 0.1, stiffness: 1.0e+7, damping: 1.0e+4, friction: "
        "0.3}}\n" SOLVER("rho_inf: 0.8, end_time: 0.3, step: 1.0e-4, output_step: 0.1"));
    size_t n = 0;
    while (read_step(&r, n) && value(&r, "c.slip_velocity") >= 1e-3)
        n++;
    assert_near(r.row.t, 0.19417, 0.01 * 0.19417);
    assert_near(at(&r, 0.3, "ball.Rdot_x"), 10.0 / 7, 1e-3 * 10 / 7);
    release(&r);
}

static void equal_spheres_swap_their_speeds(void **state)
{
    (void)state;
    results r =
        RUN("bodies: {a: {" ROD ", velocity: [1, 0, 0]}, b: {" ROD ", position: [0.101, 0, 0]}}\n"
            "forces: {c: {type: contact, geometry: sphere_sphere, body1: a, body2: b, radius: 0.05, radius2: 0.05, "
            "stiffness: 1.0e+8}}\n" SOLVER("rho_inf: 0.9, end_time: 0.004, step: 1.0e-5, output_step: 0.001"));
    assert_near(at(&r, 0.001, "c.penetration"), 0, 1e-7);
    assert_near(at(&r, 0.004, "b.Rdot_x"), 1, 2e-3);
    assert_near(value(&r, "a.Rdot_x") + value(&r, "b.Rdot_x"), 1, 1e-10);
    release(&r);
}

/* The slope holds it with 3/5 of its friction, which the two laws reach at these slips. */
static void a_body_creeps_down_a_slope(void **state)
{
    (void)state;
    const double slips[] = {0.01 * 0.75, 0.01 * atanh(0.6)};
    for (size_t i = 0; i < COUNT_OF(slips); i++) {
        results r = RUN("gravity: [3, 0, -10]\n" BALL(
                            "position: [0, 0, 0.045]") "joints: {level: {type: generic, body1: ball, fix: [ax, ay, "
                                                       "az]}}\n" FLOOR("stiffness: 1000, exponent: 1, friction: 0.5, "
                                                                       "slip_velocity: 0.01, friction_law: %s")
                                                           PRECISE("0.3", "0.3"),
                        i ? "tanh" : "sqrt");
        assert_near(at(&r, 0.3, "c.slip_velocity"), slips[i], 1e-9);
        assert_near(value(&r, "c.friction_force"), 1.5, 1e-7);
        release(&r);
    }
}

/* Two tumbling bodies and one element: the kinetic energy, its potential and what it has dissipated add up. */
static void every_element_accounts_for_its_energy(void **state)
{
    (void)state;
    static const char *const elements[] = {
        "spring_damper, body1: a, body2: b, point1: [0.1, 0.2, 0], stiffness: 30, damping: 1, preload: 2",
        "spring_damper, body1: a, body2: b, point2: [0.3, 0.1, 0], stiffness: curve, damping: curve",
        "spring_damper, body1: a, body2: b, stiffness: 90, damping: 3, only: compression",
        "torsion_spring, body1: a, body2: b, stiffness: curve, damping: 0.02, preload: 0.1, angle: 0.2, continuous: "
        "true",
        "bushing, body1: a, body2: b, stiffness: [9, 20, 30], damping: 1, rot_stiffness: 3, rot_damping: 0.1, "
        "preload: [1, 0, 2], rot_preload: [0, 0.1, 0]",
        "contact, geometry: sphere_sphere, body1: a, body2: b, radius: 0.2, radius2: 0.25, stiffness: 900, damping: "
        "300, "
        "friction: 0.3, static_friction: 0.5, stribeck_velocity: 0.2, slip_velocity: 0.05",
        "contact, body1: a, body2: b, normal: [-1, 0, 0], radius: 0.45, stiffness: 900, damping: 4, damping_depth: "
        "0.01, "
        "friction: 0.3, friction_law: tanh, slip_velocity: 0.05",
        "stop, measure: gap, min: 0.45, stiffness: 400, restitution: 0.6, impact_speed: 1"};
    for (size_t i = 0; i < COUNT_OF(elements); i++) {
        results r = RUN(
            "splines: {curve: {x: [-3, -1, 0, 1, 3], y: [-9, -2, 0, 2, 9]}}\n"
            "bodies: {a: {mass: 1, inertia: [0.1, 0.15, 0.2], velocity: [1, 0.2, 0], angular_velocity: [0.5, -0.3, "
            "1]},\n"
            "  b: {mass: 2, inertia: [0.3, 0.2, 0.2], position: [0.5, 0, 0], angular_velocity: [0, 0.4, -0.6]}}\n"
            "measures: {gap: {type: distance, body1: a, body2: b}}\nforces: {e: {type: %s}}\n" PRECISE("0.4", "0.1"),
            elements[i]);
        double first = 0, lost = 0;
        for (int k = 0; k <= 4; k++) {
            assert_true(at(&r, 0.1 * k, "e.dissipated") >= lost);
            lost = value(&r, "e.dissipated");
            const double total = value(&r, "a.T") + value(&r, "b.T") + value(&r, "e.potential") + lost;
            if (k == 0) first = total;
            assert_near(total, first, 1e-6);
        }
        assert_true(lost > 0.005);
        release(&r);
    }
}

static void a_run_warns_where_a_law_misleads(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"type: torsion_spring, stiffness: 0.01", "passes half a turn"},
        {"type: bushing, stiffness: 1, rot_stiffness: 0.01", "more than 30 degrees"},
        {"type: torsion_spring, stiffness: 0, damping: falling", "energy"},
        {"type: contact, radius: 0.1, point2: [0, 0, -0.05], stiffness: 1", "more than 40 % of its radius"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        results r =
            RUN("splines: {falling: {x: [-9, 0, 9], y: [1, 0, -1]}}\n" DISC(
                    "1",
                    "angular_velocity: [0, 0, 4]") "forces: {e: {body1: disc, %s}}\n" SOLVER("end_time: 1, step: 0.02"),
                cases[i][0]);
        assert_diag(&r.said, cases[i][1]);
        release(&r);
    }
}

static void mistakes_are_explained(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"gears: {g: {type: external, joint1: j1, joint2: j1, teeth1: 1, teeth2: 2}}", "exactly one body in common"},
        {"gears: {g: {type: bevel, joint1: j1, joint2: j2, teeth1: 1, teeth2: 2}}", "axes that do not meet"},
        {"gears: {g: {type: internal, joint1: j1, joint2: j2, teeth1: 2, teeth2: 2}}", "no more teeth than its pinion"},
        {"gears: {g: {type: external, joint1: j1, joint2: j2, teeth1: 1, teeth2: 2, pressure_angle: 20}}",
         "in radians"},
        {"gears: {g: {type: ratio, body1: a, body2: b, axis1: &z [0, 0, 1], axis2: *z, multipliers: [0, 0]}}",
         "not both 0"},
        {"gears: {g: {type: ratio, body1: a, body2: b, axis1: &z [1, -1, 0], axis2: *z, multipliers: [1, 1], form: "
         "legacy}}",
         "add up to 0"},
        {"drivers: {d: {joint: j1, coordinate: dz, motion: t}}", "which locks it"},
        {"drivers: {d: {joint: j1, coordinate: az, motion: t, rate: t}}", "either a `motion` or a `rate`"},
        {"forces: {c: {type: contact, body1: a, radius: 1, stiffness: 1, restitution: 0.5}}", "no `impact_speed`"},
        {"measures: {e: {type: euler_parameter, body1: a, index: 4}}", "does not exist"},
        {"measures: {e: {type: acceleration, body1: a, component: x}}\n"
         "forces: {f: {type: expression_torque, body1: a, axis: [0, 0, 1], torque: e}}",
         "a law cannot use \"e\""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        arena a = {0};
        assert_model_refused(arena_format(&a,
                                          "format: 1\nmodel: m\nbodies: {a: {" ROD "}, b: {" ROD "}}\n"
                                          "joints: {j1: {type: revolute, body1: a}, j2: {type: revolute, body1: b, "
                                          "location: [1, 0, 0]}}\n" SOLVER("end_time: 1, step: 1") "%s\n",
                                          cases[i][0]),
                             cases[i][1]);
        arena_free(&a);
    }
}

static void doubtful_keys_earn_a_warning(void **state)
{
    (void)state;
    doc *tree = doc_from_text(
        "format: 1\nmodel: m\nbodies: {a: {" ROD "}, b: {" ROD "}}\n"
        "joints: {j1: {type: revolute, body1: a}, j2: {type: revolute, body1: b, location: [0.15, 0, 0]}}\n"
        "drivers: {d: {joint: j1, coordinate: az, motion: 'max(0, t - 0.25)'}}\n"
        "gears: {g: {type: external, joint1: j1, joint2: j2, teeth1: 20, teeth2: 40, module: 0.004}}\n" SOLVER(
            "end_time: 1, step: 1"));
    mb_model *model = NULL;
    diag d = {0};
    assert_ok(mb_model_load(tree, &model, &d), &d);
    assert_diag(&d, "the speed of driver \"d\" jumps at t = 0.25");
    assert_diag(&d, "give the module 0.005, not 0.004");
    diag_free(&d);
    mb_model_free(model);
    doc_free(tree);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pendulum_has_its_reactions_and_energy),
        cmocka_unit_test(angles_and_torques_are_in_their_axes),
        cmocka_unit_test(springs_take_their_preloads_and_turns),
        cmocka_unit_test(a_one_way_spring_goes_slack),
        cmocka_unit_test(gears_have_their_tooth_forces),
        cmocka_unit_test(a_planetary_set_reduces_by_four),
        cmocka_unit_test(drivers_give_their_loads_and_work),
        cmocka_unit_test(contacts_rebound_as_their_damping_says),
        cmocka_unit_test(an_elastic_ball_keeps_its_energy),
        cmocka_unit_test(balls_rebound_slide_and_roll),
        cmocka_unit_test(equal_spheres_swap_their_speeds),
        cmocka_unit_test(a_body_creeps_down_a_slope),
        cmocka_unit_test(every_element_accounts_for_its_energy),
        cmocka_unit_test(a_run_warns_where_a_law_misleads),
        cmocka_unit_test(mistakes_are_explained),
        cmocka_unit_test(doubtful_keys_earn_a_warning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
