/* The checks `run` and `constraints` on spoiled frames, and changes to which no check may object. */
#include "base/text.h"
#include "tests/support/verdicts.h"

#define SWING PENDULUM STEPS("4.0e-3", "2")
#define MEASURED PENDULUM "measures: {x: {type: displacement, body1: rod, component: x}}\n" STEPS("4.0e-3", "2")

static void expect(trial_run trial, const char *letters, check_id check, const char *words)
{
    finding_list list = judge_trial(trial);
    assert_verdicts(&list, letters);
    assert_contains(finding_of(&list, check)->message, words);
    finding_list_free(&list);
}

#define SPOILER(name, statement)                                                                                       \
    static bool name(frame *row, size_t index)                                                                         \
    {                                                                                                                  \
        double *q = row->part[FRAME_POSITION], *v = row->part[FRAME_VELOCITY];                                         \
        (void)q, (void)v, (void)index;                                                                                 \
        statement; /* NOLINT(bugprone-macro-parentheses): a statement */                                               \
        return true;                                                                                                   \
    }

SPOILER(nan_first, if (index == 0) q[2] = NAN)
SPOILER(nan_midway, if (index == 250) v[4] = NAN)
SPOILER(infinite_last, if (index == 500) row->part[FRAME_MULTIPLIER][0] = INFINITY)
SPOILER(nan_time, if (index == 250) row->t = NAN)
SPOILER(repeat_time, if (index == 250) row->t = 249 * 4.0e-3)
SPOILER(no_rotation, if (index == 250) mb_quat_store(q + 3, (mb_quat){0}))
SPOILER(cut_short, if (index > 450) return false)
SPOILER(keep_three, if (index % 250) return false)
SPOILER(drop_first, if (index == 0) return false)
SPOILER(keep_none, return false)
SPOILER(stale_measure, if (index == 300) row->part[FRAME_MEASURE][0] += 1e-4)
SPOILER(off_the_hinge, if (index >= 250) q[0] += 1e-4)
SPOILER(slow_clock, row->t *= 1.02)
SPOILER(in_microseconds, row->t *= 1e6)
SPOILER(huge, if (index == 250) v[0] = 1e200)
SPOILER(stretch,
        if (index == 100) mb_quat_store(q + 3, (mb_quat){1.00001 * q[3], mb_scale(1.00001, mb_vec3_load(q + 4))}))
SPOILER(slip, if (index == 100) v[1] += 0.1)
SPOILER(flip_signs, if (index % 3 == 0) mb_quat_store(q + 3, (mb_quat){-q[3], mb_scale(-1, mb_vec3_load(q + 4))}))
SPOILER(global_spin, mb_vec3_store(v + 3, mb_apply(mb_rotation(mb_quat_load(q + 3)), mb_vec3_load(v + 3))))
SPOILER(inside_out,
        if (index >= 250) mb_quat_store(q + 3, mb_quat_product(mb_quat_load(q + 3), (mb_quat){0, {1, 0, 0}})))
SPOILER(late_output, if (index > 0 && row->t < 2 - 1e-9) return false)

static void numbers_that_are_not_finite_never_pass(void **state)
{
    (void)state;
    for (int as_file = 0; as_file < 2; as_file++) {
        expect((trial_run){SWING, .spoil = nan_first, .as_file = as_file}, "FUUUUU", CHECK_RUN, "t = 0 s, rod.R_z");
        expect((trial_run){SWING, .spoil = nan_midway, .as_file = as_file}, "FUUUUU", CHECK_RUN, "t = 1 s");
        expect((trial_run){SWING, .spoil = infinite_last, .as_file = as_file}, "FUUUUU", CHECK_RUN, "infinite");
        expect((trial_run){SWING, .spoil = nan_time, .as_file = as_file}, "FUUUUU", CHECK_RUN, "after t = 0.996");
        expect((trial_run){SWING, .spoil = repeat_time, .as_file = as_file}, "FUUUUU", CHECK_RUN, "do not rise");
        expect((trial_run){SWING, .spoil = no_rotation, .as_file = as_file}, "FUUUUU", CHECK_RUN, "no rotation");
    }
}

static void absurd_numbers_never_pass(void **state)
{
    (void)state;
    expect((trial_run){SWING, .spoil = huge, .as_file = true}, "FUUUUU", CHECK_RUN, "is 1e+200");
    expect((trial_run){SWING, .spoil = in_microseconds, .as_file = true, .every = 50}, "PUUUUU", CHECK_ENERGY,
           "far beyond");
}

static void part_of_a_run_is_not_enough(void **state)
{
    (void)state;
    expect((trial_run){SWING, .spoil = cut_short}, "EPPPPP", CHECK_RUN, "1.8 of 2 s");
    expect((trial_run){SWING, .spoil = cut_short, .as_file = true}, "UPPPPP", CHECK_RUN, "1.8 of 2 s");
    expect((trial_run){SWING, .spoil = keep_three, .as_file = true}, "UUUUUU", CHECK_ENERGY, "these results have 3");
    expect((trial_run){SWING, .spoil = keep_none, .as_file = true}, "UUUUUU", CHECK_RUN, "0 of 2 s");
    expect((trial_run){SWING, .spoil = drop_first, .as_file = true}, "UPPPPP", CHECK_RUN, "begin at t = 0.004");
    expect((trial_run){MEASURED, .as_file = true, .without = FRAME_HAS(FRAME_POSITION) | FRAME_HAS(FRAME_VELOCITY)},
           "UUUUUU", CHECK_RUN, "positions");
    expect((trial_run){"bodies: {rod: {" ROD "}, wheel: {" ROD "}}\n" STEPS("0.1", "1"),
                       "bodies: {rod: {" ROD "}}\n" STEPS("0.1", "1"), .as_file = true},
           "UUUUUU", CHECK_RUN, "lack the body \"wheel\"");
}

static void results_of_another_run_are_refused(void **state)
{
    (void)state;
    expect((trial_run){SWING, ROD_PENDULUM("-9.81", ROD ", angular_velocity: [0, 0.02, 0]") STEPS("4.0e-3", "2")},
           "FPPPPP", CHECK_RUN, "the velocity of \"rod\"");
    expect((trial_run){"bodies: {rod: {velocity: [1, 0, 0], " ROD "}}\n" STEPS("0.1", "1"),
                       "bodies: {rod: {velocity: [1, 0, 0], position: [0, 0.001, 0], " ROD "}}\n" STEPS("0.1", "1")},
           "FPPPP-", CHECK_RUN, "displaced by 0.001");
    expect((trial_run){MEASURED, .spoil = stale_measure, .as_file = true}, "FPPPPP", CHECK_RUN, "t = 1.2 s, \"x\"");
    expect((trial_run){MEASURED, .as_file = true}, "PPPPPP", CHECK_RUN, "501 frames");
}

static void every_part_of_the_constraints_can_fail(void **state)
{
    (void)state;
    finding_list list = judge_trial((trial_run){SWING, .spoil = off_the_hinge});
    assert_verdicts(&list, "PPPPFP");
    assert_figure(&list, CHECK_CONSTRAINTS, "position", 1.9e-4);
    assert_contains(finding_of(&list, CHECK_CONSTRAINTS)->element, "hinge.d");
    finding_list_free(&list);

    list = judge_trial((trial_run){SWING, .spoil = slow_clock});
    assert_verdicts(&list, "P.FFFF");
    assert_figure(&list, CHECK_CONSTRAINTS, "path", 2e-2);
    finding_list_free(&list);

    expect((trial_run){SWING, .spoil = stretch}, "PPPPFP", CHECK_CONSTRAINTS, "off by 1e-05");
    expect((trial_run){SWING, .spoil = slip}, "P...FP", CHECK_CONSTRAINTS, "at t = 0.4 s: it slips at 0.1");
    expect((trial_run){"gravity: [0, 0, 0]\nbodies: {top: {mass: 2, inertia: [0.1, 0.2, 0.3], velocity: [0.1, 0, 0], "
                       "angular_velocity: [0.5, 2, 0.1]}}\n" STEPS("1.0e-2", "10"),
                       .spoil = global_spin},
           "P.P.F-", CHECK_CONSTRAINTS, "do not belong to its positions");
    list = judge_trial((trial_run){SWING, .spoil = inside_out});
    assert_true(part_figure(&list, CHECK_CONSTRAINTS, "position") < 1e-9);
    assert_near(part_figure(&list, CHECK_CONSTRAINTS, "branch"), M_PI, 1e-3);
    finding_list_free(&list);
}

#define WOUND(output)                                                                                                  \
    "gravity: [0, 0, 0]\nbodies: {disc: {mass: 1, inertia: [1, 1, 1], angular_velocity: [0, 0, 10]}}\n"                \
    "joints: {axle: {type: revolute, body1: disc}}\nmeasures: {phi: {type: angle, body1: disc}}\n"                     \
    "forces: {coil: {type: expression_torque, body1: disc, axis: [0, 0, 1], torque: -phi}}\n"                          \
    "solver: {type: HHT, step: 5.0e-3, end_time: 7, output_step: 0.05" output "}"

/* The angle is 10 sin t. It is 9.1 rad where the rows resume, and no rate leads there from the start. */
static void turns_are_counted_across_a_late_start_of_the_output(void **state)
{
    (void)state;
    expect((trial_run){WOUND(", output_begin: 2"), .spoil = late_output, .as_file = true, .every = 10}, "PPPPP-",
           CHECK_RUN, "102 frames");
}

/* At 100 rad/s the rotor turns by 5 rad between two rows. */
static void a_fast_rotor_needs_its_velocities(void **state)
{
    (void)state;
    const char *model = "gravity: [0, 0, 0]\nbodies: {rotor: {mass: 2, inertia: [0.1, 0.1, 0.2], "
                        "angular_velocity: [0, 0, 100]}}\n" STEPS("1.0e-3", "1");
    expect((trial_run){model, .as_file = true, .every = 50}, "PPPPP-", CHECK_RUN, "21 frames");
    finding_list list =
        judge_trial((trial_run){model, .as_file = true, .every = 50, .without = FRAME_HAS(FRAME_VELOCITY)});
    assert_verdicts(&list, "PUUUP-");
    assert_contains(finding_of(&list, CHECK_ENERGY)->remedy, "output step of 0.02 s");
    finding_list_free(&list);
}

static void the_output_step_of_the_remedy_does(void **state)
{
    (void)state;
    const char *model = PENDULUM STEPS("2.0e-3", "4");
    finding_list list = judge_trial((trial_run){model, .as_file = true, .every = 100});
    assert_int_equal(finding_list_verdict(&list), VERDICT_UNPROVEN);
    assert_contains(finding_of(&list, CHECK_LINEAR_MOMENTUM)->remedy, "output step of 0.05 s");
    finding_list_free(&list);
    expect((trial_run){model, .as_file = true, .every = 25}, "PPPPPP", CHECK_RUN, "81 frames");
}

typedef struct {
    double metre, kilogram, second;
    mb_vec3 origin;
} unit_system;

static void put_vector(text_buffer *out, const char *key, mb_vec3 value)
{
    text_format(out, ", %s: [%.17e, %.17e, %.17e]", key, value.x, value.y, value.z);
}

static void put_place(text_buffer *out, const char *key, mb_vec3 place, const unit_system *u)
{
    put_vector(out, key, mb_add_scaled(u->origin, u->metre, place));
}

/* A chain of one to three bodies on joints of any kind, with a spring. The same seed gives the same machine. */
static const char *random_chain(arena *a, uint64_t seed, const unit_system *u, double gravity)
{
    static const char *const types[] = {"revolute", "spherical", "cylindrical", "prismatic"};
    random_state r = {seed};
    text_buffer out = {0};
    const int count = random_integer(&r, 1, 3);
    const double second = u->second;
    text_format(&out, "gravity: [0, 0, %.17e]\nbodies:\n", -gravity * u->metre / (second * second));
    for (int b = 0; b < count; b++) {
        text_format(&out, "  b%d: {mass: %.17e", b, random_uniform(&r, 0.5, 2) * u->kilogram);
        const mb_vec3 inertia = mb_add((mb_vec3){0.1, 0.1, 0.1}, random_vec3(&r, 0.03));
        put_vector(&out, "inertia", mb_scale(u->kilogram * u->metre * u->metre, inertia));
        put_place(&out, "position", random_vec3(&r, 1), u);
        put_vector(&out, "angular_velocity", mb_scale(1 / second, random_vec3(&r, 2)));
        text_format(&out, "}\n");
    }
    text_format(&out, "joints:\n");
    for (int b = 0; b < count; b++) {
        const mb_quat axes = random_quat(&r);
        text_format(&out, "  j%d: {type: %s, body1: b%d", b, types[random_integer(&r, 0, 3)], b);
        if (b > 0) text_format(&out, ", body2: b%d", b - 1);
        put_place(&out, "location", random_vec3(&r, 1), u);
        text_format(&out, ", orientation: [%.17e, %.17e, %.17e, %.17e]}\n", axes.e0, axes.e.x, axes.e.y, axes.e.z);
    }
    text_format(&out, "forces: {spring: {type: spring_damper, body1: b%d, stiffness: %.17e, damping: %.17e", count - 1,
                20 * u->kilogram / (second * second), 0.5 * u->kilogram / second);
    put_place(&out, "point2", (mb_vec3){2, 0, 0}, u);
    text_format(&out, "}}\n" STEPS("%.17e", "%.17e"), 0.005 * second, 0.5 * second);
    const char *model = arena_text(a, text_view(&out));
    text_free(&out);
    return model;
}

static finding_list judge_chain(uint64_t seed, const unit_system *u, bool faulty, bool flipped)
{
    arena a = {0};
    const finding_list list =
        judge_trial((trial_run){random_chain(&a, seed, u, 9.81), random_chain(&a, seed, u, faulty ? 12 : 9.81),
                                .spoil = flipped ? flip_signs : NULL, .as_file = seed % 4 < 2});
    arena_free(&a);
    return list;
}

/* Every second chain is solved with too much gravity. The figures may differ by what Newton's method leaves. */
static void units_origin_and_signs_change_no_figure(void **state)
{
    (void)state;
    random_state random = {5};
    for (uint64_t seed = 1; seed <= 16; seed++) {
        unit_system other_units = {.metre = pow(10, random_uniform(&random, -1, 3))};
        other_units.kilogram = pow(10, random_uniform(&random, -3, 3));
        other_units.second = pow(10, random_uniform(&random, 0, 3));
        other_units.origin = random_vec3(&random, 20 * other_units.metre);
        const bool faulty = seed % 2;
        finding_list plain = judge_chain(seed, &(unit_system){1, 1, 1}, faulty, false);
        finding_list other = judge_chain(seed, &other_units, faulty, true);
        assert_verdicts(&plain, faulty ? ".F..P-" : "PP..P-");
        for (check_id check = CHECK_ENERGY; check <= CHECK_CONSTRAINTS; check++) {
            const finding *expected = finding_of(&plain, check), *found = finding_of(&other, check);
            assert_int_equal(found->verdict, expected->verdict);
            if (expected->verdict != VERDICT_SKIPPED)
                assert_near(found->value, expected->value, 1e-3 * (expected->value + expected->limit));
        }
        assert_verdicts(&other, faulty ? ".F..P-" : "PP..P-");
        finding_list_free(&plain);
        finding_list_free(&other);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_that_are_not_finite_never_pass),
        cmocka_unit_test(absurd_numbers_never_pass),
        cmocka_unit_test(part_of_a_run_is_not_enough),
        cmocka_unit_test(results_of_another_run_are_refused),
        cmocka_unit_test(every_part_of_the_constraints_can_fail),
        cmocka_unit_test(turns_are_counted_across_a_late_start_of_the_output),
        cmocka_unit_test(a_fast_rotor_needs_its_velocities),
        cmocka_unit_test(the_output_step_of_the_remedy_does),
        cmocka_unit_test(units_origin_and_signs_change_no_figure),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
