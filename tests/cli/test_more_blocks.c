/* Gears, further measures and static sweeps from an .fds, the command `modes`, and freedyn2's own models, through the
 * built program. */
#include <stdlib.h>
#include <string.h>

#include "base/path.h"
#include "base/text.h"
#include "tests/support/fds_text.h"
#include "tests/support/migration.h"
#include "tests/support/verdicts.h"

#define PROBES "tests/data/probes/blocks/"
#define HINGE(bodies)                                                                                                  \
    "Constraint Generic\nBodyIDs = " bodies "\nLocation = 0,0,0\ndxFixed = yes\ndyFixed = yes\ndzFixed = yes\n"        \
    "axFixed = yes\nayFixed = yes\nEndConstraint\n"
#define GEAR(vector)                                                                                                   \
    "Constraint Gear\nName = g\nBodyIDs = 1,2\nVectorBody1 = 0,0,1\nVectorBody2 = " vector "\nMultiplier = 1,-2\n"     \
    "LocationBody1 = 0,0,0\nLocationBody2 = 0,0,0\nEndConstraint\n"
#define BODIES FDS_TEXT_BODY("1", "") FDS_TEXT_BODY("2", "") FDS_TEXT_BODY("3", "Name = arm\n")

/* Without a PATH no gnuplot is found, whose plots would take most of the time. */
static int without_gnuplot(void **state)
{
    (void)state;
    return setenv("PATH", "/nonexistent", 1);
}

static void the_probes_pass_match_and_physics(void **state)
{
    static const char *const probes[] = {"gear_pair",    "gear_uneven", "accelerometer", "euler_measure",
                                         "static_sweep", "restart",     "ignored_blocks"};
    scratch_folder *s = *state;
    const char *arguments[COUNT_OF(probes) + 6] = {"migrate", "--reading", "freedyn", "-o", scratch_path(s, "out")};
    for (size_t i = 0; i < COUNT_OF(probes); i++)
        arguments[5 + i] = arena_format(&s->arena, PROBES "%s.fds", probes[i]);
    program_run_list(&s->arena, NULL, arguments);
    for (size_t i = 0; i < COUNT_OF(probes); i++) {
        const finding match = summary_finding(s, probes[i], CHECK_MATCH, SUBJECT_LEGACY);
        if (match.verdict != VERDICT_PASS) fail_msg("%s: %s", probes[i], match.message);
        const check_id physics = text_equal(probes[i], "static_sweep") ? CHECK_ANGULAR_MOMENTUM : CHECK_ENERGY;
        assert_int_equal(summary_finding(s, probes[i], physics, SUBJECT_MODERN).verdict, VERDICT_PASS);
    }
    assert_int_equal(summary_finding(s, "static_sweep", CHECK_ANGULAR_MOMENTUM, SUBJECT_FILE).verdict, VERDICT_PASS);
    assert_int_equal(summary_finding(s, "static_sweep", CHECK_ENERGY, SUBJECT_MODERN).verdict, VERDICT_SKIPPED);
}

static void a_gear_has_two_readings_only_where_they_differ(void **state)
{
    static const struct {
        const char *blocks, *remark, *carrier;
    } cases[] = {
        {HINGE("1,0") HINGE("2,0") GEAR("0,0,1"), NULL},
        {GEAR("0,0,-1") HINGE("1,0") HINGE("2,0") HINGE("3,2"), NULL}, /* a rod on a gear carries nothing */
        {HINGE("1,0") HINGE("2,0") GEAR("0,0,2"), "has the length 2"},
        {HINGE("1,0") GEAR("0,0,1"), "takes a tilt for a turn"},
        {HINGE("3,0") HINGE("1,0") HINGE("2,3") GEAR("0,0,1"), "\"arm\" carries them", "arm"},
        {HINGE("1,3") HINGE("3,2") GEAR("0,0,1"), "\"arm\" carries them", "arm"},
    };
    scratch_folder *s = *state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *path =
            scratch_write(s, "m.fds", arena_format(&s->arena, BODIES "%s" FDS_TEXT_SETTINGS, cases[i].blocks));
        fds_model *solved = fds_test_import(path, FDS_READING_FREEDYN),
                  *meant = fds_test_import(path, FDS_READING_AUTHOR);
        const doc_node *carrier = doc_get(fds_test_node(meant->tree, "gears.g"), "carrier");
        assert_int_equal(solved->readings_differ, cases[i].remark != NULL);
        assert_int_equal(doc_get(fds_test_node(solved->tree, "gears.g"), "form") != NULL, cases[i].remark != NULL);
        assert_null(doc_get(fds_test_node(meant->tree, "gears.g"), "form"));
        assert_true(text_equal(carrier ? carrier->text : NULL, cases[i].carrier));
        for (size_t r = 0; r < solved->remarks.count; r++)
            if (solved->remarks.items[r].kind == FDS_ANOTHER_MODEL)
                assert_contains(solved->remarks.items[r].freedyn, cases[i].remark);
        fds_model_free(solved);
        fds_model_free(meant);
    }
}

static void what_freedyn_cannot_compute_is_refused(void **state)
{
    static const char *const cases[][2] = {
        {GEAR("1,-1,0"), "divides by the sum of the components of VectorBody2"},
        {"Measure EP\nBodyIDs = 1,0\nEulerParameterIndex = 4\nIsStateMeasure = yes\nEndMeasure\n",
         "no Euler parameter 4"},
        {"Measure Translational\nName = a\nBodyIDs = 1,0\nMeasureMode = acc\nMeasureCoordinate = X\n"
         "MeasureLocation_Body1 = 0,0,0\nEndMeasure\n" FDS_TEXT_FORCE("4-MEAVAL[a]"),
         "a law cannot use the acceleration \"a\""},
    };
    scratch_folder *s = *state;
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        fds_test_refusal(scratch_write(s, "m.fds", arena_format(&s->arena, BODIES "%s" FDS_TEXT_SETTINGS, cases[i][0])),
                         cases[i][1]);
}

/* A wheel on a clock spring, geared to a second one. It makes more than a turn in each load step. */
#define WOUND(torque)                                                                                                  \
    "bodies: {a: {" ROD "}, b: {" ROD ", position: [1, 0, 0]}}\n"                                                      \
    "joints: {j1: {type: revolute, body1: a}, j2: {type: revolute, body1: b, location: [1, 0, 0]}}\n"                  \
    "gears: {g: {type: external, joint1: j1, joint2: j2, teeth1: 20, teeth2: 41}}\n"                                   \
    "forces: {k: {type: torsion_spring, body1: a, stiffness: 1, continuous: true},\n"                                  \
    "  f: {type: expression_torque, body1: a, axis: [0, 0, 1], torque: " torque " * sin(pi * t)}}\n"                   \
    "solver: {type: static, end_time: 1, step: 0.25}\n"

/* With a check of its own, the trial records the rows. */
#define NO_NUMBER_HALF_WAY "outputs: {root: sqrt(0.5 - t)}\nchecks: {mass: {total: 2, tolerance: 0}}\n"

static bool shift_a_body(frame *row, size_t index)
{
    if (index == 2) row->part[FRAME_POSITION][2] += 1e-4;
    return true;
}

static bool let_it_move(frame *row, size_t index)
{
    if (index == 2) row->part[FRAME_VELOCITY][5] = 0.1;
    return true;
}

static bool end_early(frame *row, size_t index)
{
    (void)row;
    return index < 3;
}

static void a_sweep_is_judged_by_its_equilibria(void **state)
{
    (void)state;
    static const struct {
        trial_run trial;
        const char *verdicts;
    } cases[] = {
        {{WOUND("12")}, "P-PPP-"},
        {{WOUND("12"), .as_file = true, .without = FRAME_HAS(FRAME_VELOCITY)}, "P-PPP-"},
        {{WOUND("12") NO_NUMBER_HALF_WAY}, "F-PPP-"},
        {{WOUND("12"), WOUND("12.05")}, "P-.F.-"},
        {{WOUND("12"), NULL, shift_a_body}, "P-..F-"},
        {{WOUND("12"), NULL, let_it_move}, "F-PPP-"},
        {{WOUND("12"), NULL, end_early, true}, "U-PPP-"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        finding_list found = judge_trial(cases[i].trial);
        assert_verdicts(&found, cases[i].verdicts);
        finding_list_free(&found);
    }
}

/* Where the friction sticks, the solver cuts its step to a sixteenth, and the force falls to nothing within that. */
static void friction_that_sticks_at_once_raises_no_alarm(void **state)
{
    (void)state;
    static const char ball[] = GRAVITY
        "bodies: {b: {mass: 0.5, inertia: [5.0e-4, 5.0e-4, 5.0e-4], position: [0, 0, 0.051], velocity: [1, 0, "
        "-4.427],\n"
        "  angular_velocity: [0, -40, 0]}}\n"
        "forces: {c: {type: contact, body1: b, radius: 0.05, stiffness: 1.0e+7, damping: 1.0e+5, friction: 0.4}}\n"
        "solver: {type: HHT, rho_inf: 0.9, end_time: 0.006, step: 1.0e-5}\n";
    finding_list found = judge_trial((trial_run){ball});
    assert_verdicts(&found, "PPPPP-");
    finding_list_free(&found);
}

static void modes_are_reported_or_refused(void **state)
{
    scratch_folder *s = *state;
    const char *out = scratch_path(s, "out");
    const process_result found = program_run(
        &s->arena, "modes", scratch_write(s, "m.yaml", "model: m\n" PENDULUM STEPS("0.01", "1")), "-o", out);
    assert_exit(found, 0);
    assert_contains(found.output, "0.6105205"); /* sqrt(3 g / 2 l) / 2 pi */
    assert_contains(scratch_read(s, "out/index.html"), "The equilibrium is stable");
    assert_contains(scratch_read(s, "out/modes.csv"), "\n1,0,3.8360135");
    assert_contains(scratch_read(s, "out/shapes.csv"), "\n1,rod,1,x,0.5,");
    const char *falling =
        scratch_write(s, "f.yaml", "model: f\n" GRAVITY "bodies: {b: {" ROD "}}\n" STEPS("0.01", "1"));
    assert_exit(program_run(&s->arena, "modes", falling, "-o", out), 3);
    assert_null(strstr(scratch_read(s, "out/modes.csv"), "3.836"));
    assert_exit(program_run(&s->arena, "run", falling, "--statics", "-o", scratch_path(s, "f.csv")), 2);
}

/* The ball's 29 steps through a contact leave an error of 0.207 % in its energy, just over the limit. In the oscillator
 * nothing moves until it is given an input. */
static void the_models_of_freedyn2_get_their_verdicts(void **state)
{
    const char *folder = shared_path("corpus/freedyn2/yaml");
    static const char *const passing[] = {"bushing_mount", "double_wishbone", "driven_rotor", "forced_oscillator",
                                          "parallelogram", "pendulum",        "spline_slider"};
    scratch_folder *s = *state;
    const process_result all = program_run(&s->arena, "verify", folder, "-o", scratch_path(s, "out"));
    assert_contains(all.output, "Of 9 models, 1 failed, 1 is unproven and 7 passed");
    for (size_t i = 0; i < COUNT_OF(passing); i++)
        assert_int_equal(summary_finding(s, passing[i], CHECK_ENERGY, SUBJECT_MODERN).verdict, VERDICT_PASS);
    const finding ball = summary_finding(s, "bouncing_ball", CHECK_ENERGY, SUBJECT_MODERN);
    assert_int_equal(ball.verdict, VERDICT_FAIL);
    assert_true(ball.value < 3.3e-3); /* (h v)^2 / 12 times the contact's stiffness, over the energy */
    assert_exit(
        program_run(&s->arena, "verify", path_join(&s->arena, folder, "input_oscillator.yaml"), "--input", "F=10"), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {scratch_unit_test(the_probes_pass_match_and_physics),
                                       scratch_unit_test(a_gear_has_two_readings_only_where_they_differ),
                                       scratch_unit_test(what_freedyn_cannot_compute_is_refused),
                                       cmocka_unit_test(a_sweep_is_judged_by_its_equilibria),
                                       cmocka_unit_test(friction_that_sticks_at_once_raises_no_alarm),
                                       scratch_unit_test(modes_are_reported_or_refused),
                                       scratch_unit_test(the_models_of_freedyn2_get_their_verdicts)};
    return cmocka_run_group_tests(tests, without_gnuplot, NULL);
}
