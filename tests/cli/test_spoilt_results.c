/* Attempts at a false pass with `verify` and `compare`. Each in the table spoils results that pass as they are. */
#include "tests/support/migration.h"
#include "tests/support/spoiling.h"
#include "tests/support/verdicts.h"

#define plumbline(s, ...) program_run_in(&(s)->arena, (s)->path, __VA_ARGS__)
#define ROWS(end, more) "solver: {type: HHT, step: 0.002, output_step: 0.01, end_time: " end more "}\n"
#define PULSE "(step(t, 0.1, 0, 0.2, 1) - step(t, 0.3, 0, 0.4, 1))"
#define LATE ", adaptive: true, output_begin: 1"

enum { FAILS = 1, UNPROVEN = 3 };

static const char arm[] =
    "gravity: [0, 0, -9.81]\n"
    "bodies: {upper: {position: [0.5, 0, 0], " ROD "}, lower: {position: [1.5, 0, 0], " ROD "}}\n"
    "joints:\n  shoulder: {body1: upper, " HINGE_ABOUT_Y "}\n"
    "  elbow: {body1: lower, body2: upper, location: [1, 0, 0], " HINGE_ABOUT_Y "}\n"
    "measures: {sinking: {type: velocity, body1: lower, component: z}}\noutputs: {speed: sinking}\n"
    "forces: {spring: {type: spring_damper, body1: lower, point2: [1, 0, 1], stiffness: 8, damping: 0.5}}\n" ROWS("0.8",
                                                                                                                  "");
static const char puck[] =
    "bodies: {puck: {velocity: [20, 0, 0], angular_velocity: [0, 0, 3], " ROD "}}\n" ROWS("1", "");
static const char late_swing[] = PENDULUM ROWS("3.5", LATE);
static const char late_spring[] =
    "bodies: {mass: {position: [1, 0, 0], velocity: [1, 0, 0], " ROD "}}\n"
    "forces: {spring: {type: spring_damper, body1: mass, point2: [0, 0, 0], stiffness: 30, damping: 0}}\n"
    "measures: {x: {type: displacement, body1: mass, component: x}}\n" ROWS("2", LATE);
static const char gears[] =
    "bodies: {pinion: {" ROD "}, wheel: {position: [0.3, 0, 0], " ROD "}}\n"
    "joints: {first: {type: revolute, body1: pinion}, second: {type: revolute, body1: wheel, location: [0.3, 0, 0]}}\n"
    "gears: {mesh: {type: external, joint1: first, joint2: second, teeth1: 20, teeth2: 40}}\n"
    "forces: {motor: {type: torque, body1: pinion, vector: [0, 0, 1]}}\n" ROWS("0.5", "");
static const char bounce[] = "gravity: [0, 0, -9.81]\nbodies: {ball: {position: [0, 0, 0.3], " ROD "}}\n"
                             "forces: {floor: {type: impact, body1: ball, radius: 0.1, point2: [0, 0, 0],"
                             " normal: [0, 0, 1], restitution: 0.8}}\n" ROWS("0.7", "");
static const char door[] =
    GRAVITY "bodies: {door: {position: [0.5, 0, 0], " ROD "}, flap: {position: [1.5, 0, 0], " ROD "}}\n"
            "joints:\n  left: {body1: door, location: [0, -0.2, 0], " HINGE_ABOUT_Y "}\n"
            "  right: {body1: door, location: [0, 0.2, 0], " HINGE_ABOUT_Y "}\n"
            "  fold: {body1: flap, body2: door, location: [1, 0, 0], " HINGE_ABOUT_Y "}\n" ROWS("0.5", "");
static const char sweep[] =
    GRAVITY "bodies: {rod: {position: [0.5, 0, 0], " ROD "}}\n"
            "joints:\n  left: {body1: rod, location: [0, -0.2, 0], " HINGE_ABOUT_Y "}\n"
            "  right: {body1: rod, location: [0, 0.2, 0], " HINGE_ABOUT_Y "}\n"
            "forces:\n  spring: {type: spring_damper, body1: rod, point2: [1, 0, 1], stiffness: 80, damping: 1}\n"
            "  load: {type: expression_force, body1: rod, direction: [0, 0, -1], force: 10 * t}\n"
            "solver: {type: static, step: 0.25, end_time: 1}\n";
static const char two_islands[] =
    "gravity: [0, 0, -9.81]\nbodies: {truck: {mass: 40000, inertia: [1e5, 1e5, 1e5], velocity: [30, 0, 0]},\n"
    "  screw: {mass: 0.001, inertia: [1e-8, 1e-8, 1e-8], angular_velocity: [0, 0, 5]}}\n" ROWS("0.5", "");

typedef struct {
    const char *name, *model;
    int code;
    const char *words;
    column_edit edit;
    const char *from, *to; /* a change to the model that is solved */
    const char *without;   /* columns that both the sound and the spoilt results lack */
    double hole[2];        /* the rows between these times are dropped */
    bool positions_alone, compared;
} spoiling;

static const spoiling cases[] = {
    {"kinetic energy alone too high", arm, FAILS, "lower.T", {"lower.T", 1.096}},
    {"kinetic energy wrong in one row", arm, FAILS, "lower.T", {"lower.T", 1.5, 0, 0.499, 0.501}},
    {"total energy tidied up", arm, FAILS, "upper.E", {"upper.E", 0}},
    {"angular momentum with the wrong sign", arm, FAILS, "upper.H", {"upper.H", -1}},
    {"global spin in degrees", arm, FAILS, "upper.omega", {"upper.omega_y", 57.3}},
    {"accelerations in g", arm, FAILS, "lower.Rddot", {"lower.Rddot", 1 / 9.81}},
    {"spring force too small", arm, FAILS, "spring.force", {"spring.force", 0.9}},
    {"velocity output with the wrong sign", arm, FAILS, "speed", {"speed.value", -1}},
    {"inner joint's multiplier halved", arm, FAILS, "elbow", {"elbow.dy.lambda", 0.5}},
    {"inner joint's force halved", arm, FAILS, "elbow.force", {"elbow.force", 0.5}},
    {"tooth force too small", gears, FAILS, "mesh.Ft", {"mesh.Ft", 0.8}},
    {"a force halved beside redundant hinges", door, FAILS, "fold", {"fold.dy.lambda", 0.5}},
    {"a redundant hinge's force halved", door, FAILS, "left.force", {"left.force", 0.5}},
    {"a reaction in a static sweep halved", sweep, FAILS, "left.force", {"left.force", 0.5}},
    {"a force wrong in one load step", sweep, FAILS, "spring.force", {"spring.force", 0.95, 0, 0.49, 0.51}},
    {"the loss in impacts too small", bounce, FAILS, "floor.dissipated", {"floor.dissipated", 0.9}},
    {"masses doubled, seen in the energy alone", puck, FAILS, "puck.T", .from = "mass: 1", .to = "mass: 2"},
    {"a jump in a long journey", puck, FAILS, "jumps", {"puck.R_x", 1, 0.09, 0.5}},
    {"one wild position", puck, FAILS, "jumps", {"puck.R_x", 1, 0.045, 0.499, 0.501}},
    {"wrong first speed, without velocities", puck, UNPROVEN, "first interval", .from = "[20,", .to = "[22,",
     .positions_alone = true},
    {"wrong first spin, without velocities", puck, UNPROVEN, "first interval", .from = "0, 3]", .to = "0, -3]",
     .positions_alone = true},
    {"a push before the output begins", late_spring, UNPROVEN, "no frames before", .from = "forces: {",
     .to = "forces: {push: {type: expression_force, body1: mass, direction: [1, 0, 0],"
           " force: '9 * " PULSE "'}, ",
     .without = "push."},
    {"a brake before the output begins", late_swing, FAILS, "Pendulum period", .from = "joints:",
     .to = "forces: {brake: {type: expression_torque, body1: rod, axis: [0, 1, 0],"
           " torque: '-2 * " PULSE "'}}\njoints:",
     .without = "brake."},
    {"the middle cut out", arm, UNPROVEN, "too far apart", .hole = {0.1, 0.7}},
    {"the clock set forward half way", arm, FAILS, "", {"t", 1, 0.02, 0.4}},
    {"the spring without its damper", arm, FAILS, "Energy", .from = "damping: 0.5", .to = "damping: 0"},
    {"the spring anchored elsewhere", arm, FAILS, "", .from = "[1, 0, 1]", .to = "[1.1, 0, 1]"},
    {"gravity tilted by a degree", arm, FAILS, "", .from = "[0, 0, -9.81]", .to = "[0.17, 0, -9.81]"},
    {"the elbow welded", arm, FAILS, "", .from = "[1, 0, 0], type: revolute", .to = "[1, 0, 0], type: fixed"},
    {"another gear ratio", gears, FAILS, "", .from = "teeth2: 40", .to = "teeth2: 41"},
    {"the floor a little higher", bounce, FAILS, "Restitution", .from = "radius: 0.1", .to = "radius: 0.101"},
    {"a screw stopped beside a truck", two_islands, FAILS, "screw", {"screw.omega", 0, 0, 0.3}},
    {"Euler parameters conjugated", puck, FAILS, "", {"puck.theta3", -1}},

    {"compare: the middle cut out", arm, UNPROVEN, "no frames between", .hole = {0.1, 0.7}, .compared = true},
    {"compare: first and last row alone", arm, UNPROVEN, "no frames between", .hole = {0, 0.799}, .compared = true},
    {"compare: total energy changed", arm, FAILS, "upper.E", {"upper.E", 1.1}, .compared = true},
    {"compare: a force changed", arm, FAILS, "spring", {"spring.force", 1.01}, .compared = true},
    {"compare: an inner multiplier changed", arm, FAILS, "elbow", {"elbow.dy.lambda", 1.01}, .compared = true},
    {"compare: only the last row differs", arm, FAILS, "lower", {"lower.R_x", 1, 0.01, 0.799}, .compared = true},
    {"compare: only the first row differs", arm, FAILS, "lower", {"lower.R_x", 1, 0.01, 0, 1e-9}, .compared = true},
    {"compare: one row late", arm, FAILS, "", {"t", 1, 0.01, 0.005}, .compared = true},
    {"compare: Euler parameters too long", arm, FAILS, "", {"upper.theta", 1.2}, .compared = true},
    {"compare: a screw beside a truck", two_islands, FAILS, "screw", {"screw.omega", 1.05}, .compared = true},
};

static void solve(scratch_folder *s, const spoiling *c, const char *model, const char *results, bool spoilt)
{
    assert_exit(plumbline(s, "run", model, "-o", results), 0);
    if (c->without && spoilt) spoil_drop_columns(s, results, c->without);
    if (!c->positions_alone) return;
    spoil_drop_columns(s, results, "dot");
    spoil_drop_columns(s, results, "omega");
}

static process_result judge(scratch_folder *s, const spoiling *c, const char *results)
{
    return c->compared ? plumbline(s, "compare", "good.csv", results)
                       : plumbline(s, "verify", "model.yaml", "--results", results);
}

/* That the sound results pass need be shown only once. */
static bool is_first_of_its_kind(const spoiling *c)
{
    const spoiling *first = cases;
    while (first->model != c->model || first->compared != c->compared || first->positions_alone != c->positions_alone)
        first++;
    return first->name == c->name;
}

static void never_passes(void **state)
{
    const spoiling *c = *state;
    scratch_folder folder = scratch_open(), *s = &folder;
    const char *text = arena_format(&s->arena, "format: 1\nmodel: trial\n%s", c->model);
    scratch_write(s, "model.yaml", text);
    const bool first = is_first_of_its_kind(c);
    if (first || !c->from) solve(s, c, "model.yaml", "good.csv", false);
    if (first) assert_exit(judge(s, c, "good.csv"), 0);

    if (!c->from) {
        scratch_write(s, "bad.csv", scratch_read(s, "good.csv"));
    } else {
        scratch_write(s, "other.yaml", text);
        scratch_replace(s, "other.yaml", c->from, c->to);
        solve(s, c, "other.yaml", "bad.csv", true);
    }
    spoil_columns(s, "bad.csv", c->edit);
    if (c->hole[1] > 0) spoil_drop_rows(s, "bad.csv", c->hole[0], c->hole[1]);
    const process_result result = judge(s, c, "bad.csv");
    assert_exit(result, c->code);
    assert_contains(result.output, c->words);
    scratch_close(s);
}

static void expect_of_model(scratch_folder *s, const char *model, int code, const char *words)
{
    scratch_write(s, "model.yaml", arena_format(&s->arena, "format: 1\nmodel: trial\n%s", model));
    const process_result result = plumbline(s, "verify", "model.yaml");
    assert_exit(result, code);
    assert_contains(result.output, words);
}

#define PUSHED(law)                                                                                                    \
    "bodies: {a: {velocity: [0.1, 0, 0], " ROD "}}\n"                                                                  \
    "forces: {f: {type: expression_force, body1: a, direction: [1, 0, 0], force: '" law "'}}\n" STEPS("0.01", "1")

static void spoilt_models_never_pass(void **state)
{
    expect_of_model(*state, PUSHED("1") "outputs: {margin: sqrt(0.5 - t)}", FAILS, "margin");
    expect_of_model(*state,
                    "bodies: {a: {mass: 1, inertia: [1, 1, -5], angular_velocity: [1, 1, 1]}}\n" STEPS("0.01", "1"),
                    UNPROVEN, "negative");
    expect_of_model(*state, PUSHED("1") "checks: {values: [{channel: a.R_y, time: 9, value: 0, tolerance: 1}]}",
                    UNPROVEN, "do not reach");
    expect_of_model(*state, PUSHED("100 * sin(200 * pi * t)"), FAILS, "energy"); /* 0 at every step */
    expect_of_model(*state, PUSHED("1e4 * exp(-((t - 0.50333) / 2e-5)^2)"), FAILS, "energy");
    expect_of_model(*state,
                    PENDULUM "drivers:\n  one: {joint: hinge, coordinate: az, motion: t}\n"
                             "  other: {joint: hinge, coordinate: az, motion: t + 0.1 * t^3}\n" STEPS("0.01", "1"),
                    FAILS, "constraints");
}

int main(void)
{
    spoiling states[COUNT_OF(cases)];
    struct CMUnitTest tests[COUNT_OF(cases) + 1] = {[COUNT_OF(cases)] = scratch_unit_test(spoilt_models_never_pass)};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        states[i] = cases[i];
        tests[i] = (struct CMUnitTest){.name = cases[i].name, .test_func = never_passes, .initial_state = &states[i]};
    }
    return cmocka_run_group_tests(tests, NULL, NULL);
}
