/* plumbline.yaml, waivers and trends. */
#include <math.h>

#include "findings/history.h"
#include "findings/policy.h"
#include "findings/summary.h"
#include "tests/support/testing.h"

static policy policy_at(scratch_folder *s, policy_library *library, const char *model)
{
    const check_limits standard = limits_default();
    return policy_of_model(library, scratch_write(s, model, ""), &standard);
}

static void nearer_settings_override_farther_ones(void **state)
{
    scratch_folder *s = *state;
    scratch_write(s, "rigs/crank.fds", "");
    scratch_write(s, "plumbline.yaml",
                  "limits: {energy_gain: 0.1, energy_loss: 0.2}\nunits: {length: mm}\n"
                  "models:\n  rigs/: {limits: {energy_loss: 0.3}}\n  rigs\\cr*: {reading: author}\n"
                  "  rigs/crnak: {limits: {match: 1}}\n");
    scratch_write(s, "rigs/plumbline.yaml", "models:\n  crank.fds: {limits: {energy_gain: 4e-1}, units: {mass: t}}\n");
    policy_library library = {0};
    const policy crank = policy_at(s, &library, "rigs/crank.fds"), other = policy_at(s, &library, "rigs2/crank.fds");
    assert_true(crank.limits.of[LIMIT_ENERGY_GAIN] == 0.4 && crank.limits.of[LIMIT_ENERGY_LOSS] == 0.3);
    assert_true(other.limits.of[LIMIT_ENERGY_GAIN] == 0.1 && other.limits.of[LIMIT_ENERGY_LOSS] == 0.2);
    assert_true(crank.limits.of[LIMIT_MATCH] == 1e-4);
    assert_true(crank.reading == POLICY_READING_AUTHOR && other.reading == POLICY_READING_UNSET);
    assert_string_equal(crank.units.length, "mm");
    assert_string_equal(crank.units.mass, "t");
    assert_int_equal(library.warnings.count, 1);
    assert_diag(&library.warnings,
                "names no model or folder, so this entry has no effect; did you mean \"rigs/crank\"?");
    policy_library_free(&library);
}

static void what_is_not_understood_is_refused(void **state)
{
    scratch_folder *s = *state;
#define WAIVER(more) "waivers:\n  - {reason: r, " more "}"
    static const char *const cases[][2] = {
        {"\nlimts: {}", ":2: there is no key \"limts\"; did you mean \"limits\"?"},
        {"limits: {energy_los: 1}", "did you mean \"energy_loss\"?"},
        {"limits:\n  match: 0,01", "must be a number above 0, not \"0,01\""},
        {"limits: {match: .inf}", "must be a number above 0"},
        {"limits: {match: 0}", "must be a number above 0"},
        {"limits: 3", "must hold keys"},
        {"reading: autor", "did you mean \"author\"?"},
        {"format: 2", "only format 1"},
        {"models: [a]", "paths as keys"},
        {"models: {../a: {}}", "no path below this folder"},
        {"waivers: {check: energy}", "must be a list"},
        {WAIVER("check: energy, ceiling: 1"), "lacks \"expires\""},
        {WAIVER("check: enrgy, ceiling: 1, expires: 2031-01-31"), "did you mean \"energy\"?"},
        {WAIVER("check: run, ceiling: 1, expires: 2031-01-31"), "cannot be waived"},
        {WAIVER("check: energy, ceiling: 1, expires: 01/02/2031"), "is no date"},
        {WAIVER("check: energy, ceiling: 1, expires: 2031-02-30"), "is no date"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        scratch_write(s, "plumbline.yaml", cases[i][0]);
        policy_library library = {0};
        const policy found = policy_at(s, &library, "below/a.yaml");
        assert_non_null(found.fault);
        assert_diag(found.fault, cases[i][1]);
        policy_library_free(&library);
    }
}

static verdict under_waiver(finding_trouble shown, finding_trouble further, const char *today)
{
    waiver only = {CHECK_ENERGY, .part = "loss", .reason = "r", .expires = "2031-01-31", .ceiling = 0.05};
    finding_list list = {0};
    finding *f = finding_add(&list, CHECK_ENERGY, SUBJECT_MODERN);
    f->verdict = shown.verdict;
    f->part = shown.part;
    f->value = shown.value;
    f->limit = 0.01;
    finding_add_trouble(&list, f, further);
    waivers_apply(&(waiver_list){&only, 1}, today, &list, NULL);
    const verdict result = f->verdict;
    finding_list_free(&list);
    return result;
}

static void a_waiver_covers_its_own_failure_and_no_other(void **state)
{
    (void)state;
    const char *last_day = "2031-01-31T23:59:59Z";
    const finding_trouble loss = {VERDICT_FAIL, "loss", NULL, 0.05}, none = {VERDICT_PASS};
    assert_int_equal(under_waiver(loss, none, last_day), VERDICT_WAIVED);
    assert_int_equal(under_waiver(loss, none, "2031-02-01T00:00:00Z"), VERDICT_FAIL);
    const finding_trouble others[] = {{VERDICT_FAIL, "loss", NULL, 0.0501},
                                      {VERDICT_FAIL, "loss", NULL, NAN},
                                      {VERDICT_FAIL, "gain", NULL, 0.02},
                                      {VERDICT_UNPROVEN, "loss", NULL, 0.02},
                                      {VERDICT_ERROR, "loss", NULL, 0.02}};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        assert_int_equal(under_waiver(others[i], none, last_day), others[i].verdict);
        assert_int_equal(under_waiver(loss, others[i], last_day), VERDICT_FAIL);
    }
}

/* Whether the last of these nightly figures, against a limit of 1, gets a warning. */
static bool creeps(scratch_folder *s, const double *values, size_t count)
{
    history earlier = {0};
    bool warned = false;
    for (size_t i = 0; i < count; i++) {
        batch_record batch = {0};
        batch_record_start(&batch, "", false);
        model_record *record = model_record_create("m");
        finding *f = finding_add(&record->findings, CHECK_ENERGY, SUBJECT_MODERN);
        f->verdict = VERDICT_PASS;
        f->value = values[i];
        f->limit = 1;
        history_continue(&earlier, record);
        assert_int_equal(f->trend.count, i < HISTORY_LENGTH ? i : HISTORY_LENGTH);
        warned = f->creeping != NULL;
        batch_record_add(&batch, record);
        assert_ok(summary_write(scratch_path(s, "summary.json"), &batch, NULL), NULL);
        batch_record_free(&batch);
        history_free(&earlier);
        assert_ok(history_read(scratch_path(s, "summary.json"), &earlier, NULL), NULL);
    }
    history_free(&earlier);
    return warned;
}
#define CREEPS(...) creeps(*state, (const double[]){__VA_ARGS__}, COUNT_OF(((const double[]){__VA_ARGS__})))

static void only_a_steady_rise_towards_the_limit_is_creeping(void **state)
{
    assert_true(CREEPS(0.3, 0.4, 0.5));
    assert_true(CREEPS(0.9, 0.3, 0.3, 0.4, 0.4, 0.5, 0.5));
    assert_false(CREEPS(0.3, 0.3, 0.7));    /* one step */
    assert_false(CREEPS(0.01, 0.02, 0.03)); /* 97 more nights */
    assert_false(CREEPS(0.3, 0.6, 0.4, 0.7));
    assert_false(creeps(*state, (const double[HISTORY_LENGTH + 3]){0}, HISTORY_LENGTH + 3));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_unit_test(nearer_settings_override_farther_ones),
        scratch_unit_test(what_is_not_understood_is_refused),
        cmocka_unit_test(a_waiver_covers_its_own_failure_and_no_other),
        scratch_unit_test(only_a_steady_rise_towards_the_limit_is_creeping),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
