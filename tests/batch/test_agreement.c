/* Chaos told from a regression. The figures for the double pendulum come from a separate solver and checker. */
#include "batch/agreement/horizon.h"
#include "batch/physics.h"
#include "batch/trial.h"
#include "tests/support/models.h"
#include "tests/support/testing.h"

#define ROD "inertia: [0.01, =1/12, =1/12]"
#define HINGE "type: revolute, orientation: about_y"

typedef struct {
    double mass, torque, end; /* the lower rod's mass beyond 1; a torque on it from 5 s before the end */
    bool negrut;
} variation;

static mb_model *double_pendulum(variation v)
{
    const char *element = v.negrut ? ", element: rigid_body_euler" : "";
    const double end = v.end ? v.end : 30;
    return model_from_format(
        "model: double_pendulum\ngravity: [0, 0, -9.81]\nframes: {about_y: {z: [0, 1, 0]}}\nbodies:\n"
        "  upper: {mass: 1, " ROD ", position: [0.5, 0, 0]%s}\n  lower: {mass: %.17g, " ROD
        ", position: [1.5, 0, 0]%s}\n"
        "joints:\n  shoulder: {" HINGE ", body1: upper, location: [0, 0, 0]}\n"
        "  elbow: {" HINGE ", body1: lower, body2: upper, location: [1, 0, 0]}\n"
        "forces:\n  stray: {type: expression_torque, body1: lower, axis: [0, 1, 0], torque: '%g * step(t, %g, 0, %g, "
        "1)'}\n"
        "solver: {type: HHT, end_time: %g, step: 0.001, output_step: 0.01%s}\n",
        element, 1 + v.mass, element, v.torque, end - 5, end - 4.99, end, v.negrut ? ", form: negrut" : "");
}

static mb_recording record(const mb_model *model, unsigned row_parts)
{
    diag d = {0};
    mb_recording run;
    assert_ok(mb_record(model, NULL, PHYSICS_MOTION_PARTS, row_parts, &run, &d), &d);
    diag_free(&d);
    return run;
}

typedef struct {
    finding_list list;
    const finding *finding;
    double horizon, divergence, in_segments;
} outcome;

static outcome judge(track *reference, variation v, agreement_kind kind, double limit)
{
    mb_model *model = double_pendulum(v);
    mb_recording run = record(model, 0);
    const agreement_request request = {
        kind, {"the reference", reference, NULL}, {"the run", run.steps, NULL}, {.model = model, .limit = limit}};
    agreement judged;
    diag d = {0};
    assert_ok(agreement_judge(&request, &judged, &d), &d);
    outcome out = {.horizon = judged.horizon,
                   .divergence = judged.pointwise->divergence.time,
                   .in_segments = judged.segments ? judged.segments->largest : NAN};
    out.finding = agreement_report(&judged, CHECK_BASELINE, SUBJECT_MODERN, &out.list);
    assert_int_equal(out.finding->verdict, judged.verdict);
    print_message("%s\n", out.finding->message);
    agreement_free(&judged);
    mb_recording_free(&run);
    mb_model_free(model);
    return out;
}

static int record_reference(void **state)
{
    static mb_recording reference;
    mb_model *model = double_pendulum((variation){0});
    reference = record(model, PHYSICS_MOTION_PARTS);
    mb_model_free(model);
    *state = &reference;
    return 0;
}

static int free_reference(void **state)
{
    mb_recording_free(*state);
    return 0;
}

static void the_double_pendulum_has_three_horizons(void **state)
{
    const mb_recording *reference = *state;
    mb_model *model = double_pendulum((variation){0});
    horizons found;
    assert_ok(horizons_find(model, reference->steps, &found, NULL), NULL);
    /* The twin's difference grows tenfold in 2 s, and that is what another direction of the nudge may change. */
    assert_near(found.of[AGREEMENT_BASELINE], 11, 2);
    assert_near(found.of[AGREEMENT_MATCH], 5, 2);
    assert_near(found.of[AGREEMENT_TWO_METHODS], 4, 1);
    assert_true(found.of[AGREEMENT_TWO_METHODS] < found.of[AGREEMENT_MATCH]);
    print_message("horizons: %g, %g, %g\n", found.of[0], found.of[1], found.of[2]);
    mb_model_free(model);
}

static void a_change_in_the_last_bits_passes(void **state)
{
    const mb_recording *reference = *state;
    outcome out = judge(reference->rows, (variation){.mass = 1e-15}, AGREEMENT_BASELINE, 1e-6);
    assert_int_equal(out.finding->verdict, VERDICT_PASS);
    assert_contains(out.finding->message, "in segments after");
    assert_near(out.in_segments, 0, 3e-4); /* 1.7e-4 there; which swings a run meets is chance */
    finding_list_free(&out.list);
}

static void a_stray_torque_after_the_horizon_fails(void **state)
{
    const mb_recording *reference = *state;
    outcome out = judge(reference->rows, (variation){.torque = 0.2}, AGREEMENT_BASELINE, 1e-6);
    assert_int_equal(out.finding->verdict, VERDICT_FAIL);
    assert_true(out.finding->time > 25);
    assert_near(log2(out.finding->value / 0.21), 0, 2); /* within a factor of 4, by that chance */
    assert_contains(out.finding->message, "does not follow them from t = 25.");
    finding_list_free(&out.list);
}

static void a_heavier_rod_fails_before_the_horizon(void **state)
{
    const mb_recording *reference = *state;
    outcome out = judge(reference->rows, (variation){.mass = 0.05, .end = 8}, AGREEMENT_TWO_METHODS, 1e-2);
    assert_int_equal(out.finding->verdict, VERDICT_FAIL);
    assert_near(out.divergence, 0.45, 0.1);
    assert_true(isnan(out.in_segments));
    finding_list_free(&out.list);
}

static void another_method_agrees_in_segments(void **state)
{
    const mb_recording *reference = *state;
    outcome out = judge(reference->rows, (variation){.negrut = true, .end = 12}, AGREEMENT_TWO_METHODS, 1e-2);
    assert_int_equal(out.finding->verdict, VERDICT_PASS);
    assert_near(log2(out.in_segments / 1.5e-3), 0, 2);
    finding_list_free(&out.list);
}

static void positions_alone_prove_nothing_beyond_the_horizon(void **state)
{
    (void)state;
    mb_model *model = double_pendulum((variation){.end = 8});
    mb_recording reference = record(model, FRAME_HAS(FRAME_POSITION));
    outcome out = judge(reference.rows, (variation){.negrut = true, .end = 8}, AGREEMENT_TWO_METHODS, 1e-2);
    assert_int_equal(out.finding->verdict, VERDICT_UNPROVEN);
    assert_contains(out.finding->message, "to restart from");
    finding_list_free(&out.list);
    mb_recording_free(&reference);
    mb_model_free(model);
}

static void assert_no_horizon(mb_model *model)
{
    mb_recording run = record(model, 0);
    horizons found;
    assert_ok(horizons_find(model, run.steps, &found, NULL), NULL);
    for (size_t kind = 0; kind < AGREEMENT_KINDS; kind++)
        if (!isnan(found.of[kind])) fail_msg("%s has a horizon at %g", model->name, found.of[kind]);
    mb_recording_free(&run);
    mb_model_free(model);
}

static void regular_motions_have_no_horizon(void **state)
{
    (void)state;
    assert_no_horizon(model_from_file("references/rod_pendulum.yaml"));
    assert_no_horizon(model_from_file("references/forced_oscillator.yaml"));
    assert_no_horizon(model_from_file("references/heavy_top.yaml"));
    assert_no_horizon(model_from_file("references/fast_rotor.yaml"));
    assert_no_horizon(
        model_from_text("model: intermediate_axis\nsolver: {type: HHT, end_time: 20, step: 0.002}\n"
                        "bodies: {b: {mass: 1, inertia: [0.1, 0.2, 0.3], angular_velocity: [1e-3, 5, 1e-3]}}\n"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_double_pendulum_has_three_horizons),
        cmocka_unit_test(a_change_in_the_last_bits_passes),
        cmocka_unit_test(a_stray_torque_after_the_horizon_fails),
        cmocka_unit_test(a_heavier_rod_fails_before_the_horizon),
        cmocka_unit_test(another_method_agrees_in_segments),
        cmocka_unit_test(positions_alone_prove_nothing_beyond_the_horizon),
        cmocka_unit_test(regular_motions_have_no_horizon),
    };
    return cmocka_run_group_tests(tests, record_reference, free_reference);
}
