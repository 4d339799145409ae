/* batch/selftest/chaos.c: a chaotic run leaves its baseline whatever changes. The comparison must pass a change in the
 * last bits, and still object to a fault that begins long after the two have parted. */
#include "batch/agreement/agreement.h"
#include "batch/physics.h"
#include "batch/selftest/trial.h"

static const char second_rod[] =
    "parameters: {duration: 30, interval: 0.001}\n"
    "bodies: {lower: {mass: 1, inertia: [0.01, =1 / 12, =1 / 12], position: [1.5, 0, 0]}}\n"
    "joints: {elbow: {type: revolute, body1: lower, body2: rod, location: [1, 0, 0], orientation: about_y}}\n"
    "solver: {output_step: 0.01}\n"
    "checks: null\n";

static const struct {
    const char *name, *description, *patch;
    verdict expected;
} changes[] = {
    {"stray_torque", "A stray torque of 0.2 N m acts on a double pendulum from t = 25 s on, far beyond its horizon.",
     "forces: {stray: {type: expression_torque, body1: lower, axis: [0, 1, 0], torque: '0.2 * step(t, 25, 0, 25.01, "
     "1)'}}",
     VERDICT_FAIL},
    {"last_bits",
     "The mass of one rod of a double pendulum is changed by 1e-15, after which it swings quite otherwise.",
     "bodies: {lower: {mass: 1.000000000000001}}", VERDICT_PASS},
};

static size_t count(void)
{
    return COUNT_OF(changes);
}

static const char *case_name(arena *a, size_t index)
{
    return arena_text(a, changes[index].name);
}

static mb_status judge(selftest_case *c, track *baseline, const mb_model *model, verdict expected)
{
    mb_recording changed;
    agreement judged = {0};
    finding_list found = {0};
    mb_status status = mb_record(model, NULL, PHYSICS_MOTION_PARTS, 0, &changed, &c->diagnostics);
    const agreement_request request = {AGREEMENT_BASELINE,
                                       {"the baseline", baseline, NULL},
                                       {"the run", changed.steps, NULL},
                                       {.model = model, .limit = c->limits->of[LIMIT_BASELINE]}};
    if (status == MB_OK) status = agreement_judge(&request, &judged, &c->diagnostics);
    if (status == MB_OK) {
        agreement_report(&judged, CHECK_BASELINE, SUBJECT_MODERN, &found);
        selftest_demand_verdict(c, &found, (selftest_demand){CHECK_BASELINE, expected});
        finding *row = selftest_row(c, CHECK_BASELINE, "how it was judged", "in segments",
                                    judged.segments ? "in segments" : "pointwise", judged.segments != NULL);
        row->message = "The two runs must part company, and only after the horizon: otherwise this case shows nothing.";
    }
    finding_list_free(&found);
    agreement_free(&judged);
    mb_recording_free(&changed);
    return status;
}

static mb_status run(selftest_case *c, size_t index)
{
    mb_model *accepted = NULL, *changed = NULL;
    mb_recording baseline = {0};
    c->record->description = changes[index].description;
    mb_status status = selftest_load("rod_pendulum", second_rod, NULL, &accepted, &c->diagnostics);
    if (status == MB_OK)
        status = selftest_load("rod_pendulum", second_rod, changes[index].patch, &changed, &c->diagnostics);
    if (status == MB_OK) status = mb_record(accepted, NULL, 0, PHYSICS_MOTION_PARTS, &baseline, &c->diagnostics);
    if (status == MB_OK) c->record->settings = mb_settings_describe(&c->rows->arena, &changed->settings);
    if (status == MB_OK) status = judge(c, baseline.rows, changed, changes[index].expected);
    mb_recording_free(&baseline);
    mb_model_free(accepted);
    mb_model_free(changed);
    return status;
}

const selftest_group selftest_chaos = {"chaos", count, case_name, run};
