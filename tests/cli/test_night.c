/* A week of a nightly job, and the ways in which a baseline, a shard or a rerun could pass falsely. */
#include <string.h>

#include "base/clock.h"
#include "tests/support/migration.h"
#include "tests/support/night.h"

#define TONIGHT "verify", "models", "--baseline", "baseline", "--previous", "night", "-o", "night"
#define ACCEPT "accept", "night", "--baseline", "baseline", "--by", "A & B", "--reason", "as \"measured\""
#define expect(s, result, code, line) expect_at(s, result, code, line, __LINE__)

static void expect_at(scratch_folder *s, process_result result, int code, const char *first_line, int line)
{
    program_expect_exit(result, code, __FILE__, line);
    _assert_string_equal(night_first_line(s, result.output), first_line, __FILE__, line);
}

static void waive_until(scratch_folder *s, int days_from_now)
{
    scratch_write(s, "models/plumbline.yaml",
                  arena_format(&s->arena,
                               "models:\n  rigs/lossy:\n    waivers:\n"
                               "      - {check: energy, ceiling: 0.5, expires: %s, reason: damped on purpose}\n",
                               clock_date(time(NULL) + (time_t)days_from_now * CLOCK_DAY).text));
}

static void run_shard(scratch_folder *s, const char *shard, const char *folder)
{
    assert_exit(night_run(s, "verify", "models", "--baseline", "baseline", "--shard", shard, "-o", folder), 0);
}

static void a_week_gives_the_right_code_and_first_line_each_day(void **state)
{
    scratch_folder *s = *state;
    night_model(s, "a", 4, "");
    night_model(s, "b", 9, "");
    night_model(s, "c", 16, "");
    night_model(s, "rigs/lossy", 4, NIGHT_LOSSY);
    waive_until(s, 3);
    expect(s, night_run(s, TONIGHT), 3, "UNPROVEN: Of 4 models, 4 are unproven.");
    expect(s, night_run(s, ACCEPT), 0, "PASS: Baselines in baseline: 4 accepted.");
    expect(s, night_run(s, TONIGHT), 0,
           "PASS: All 4 models passed. Since the run before: 4 fixed. 1 model passes only under a waiver.");
    expect(s, night_run(s, TONIGHT), 0,
           "PASS: All 4 models passed. Nothing is new since the run before. 1 model passes only under a waiver.");
    assert_contains(scratch_read(s, "night/index.html"), "1 model has a waiver that is about to expire");
    assert_contains(scratch_read(s, "night/a/note.html"), "A &amp; B accepted");

    night_model(s, "b", 9.001, "");
    expect(s, night_run(s, TONIGHT), 1,
           "FAIL: Of 4 models, 1 failed and 3 passed. Since the run before: 1 newly in trouble and 1 edited. 1 model "
           "passes only under a waiver.");
    assert_contains(scratch_read(s, "night/b/note.html"), "Changed since the baseline: b.yaml.");
    expect(s, night_run(s, ACCEPT, "b"), 0, "PASS: Baselines in baseline: 1 accepted.");

    night_remove(s, "models/c.yaml");
    expect(s, night_run(s, TONIGHT), 3,
           "UNPROVEN: Of 4 models, 1 is unproven and 3 passed. Since the run before: 1 newly in trouble and 1 fixed. 1 "
           "model passes only under a waiver.");
    expect(s, night_run(s, ACCEPT, "c"), 0, "PASS: Baselines in baseline: 0 accepted and 1 retired.");
    assert_contains(scratch_read(s, "baseline/c.retired.json"), "\"retired\": {\"by\": \"A & B\"");

    waive_until(s, -1);
    expect(s, night_run(s, TONIGHT), 1,
           "FAIL: Of 3 models, 1 failed and 2 passed. Since the run before: 1 newly in trouble and 1 removed.");
    assert_contains(scratch_read(s, "night/index.html"), "1 model has a waiver that has expired");
    assert_false(night_has(s, "night/c/note.html"));
    const char *accepted = scratch_read(s, "baseline/rigs/lossy.baseline.json");
    expect(s, night_run(s, ACCEPT, "rigs"), 1, "FAIL: Baselines in baseline: 0 accepted and 1 refused.");
    assert_string_equal(scratch_read(s, "baseline/rigs/lossy.baseline.json"), accepted);

    waive_until(s, 300);
    run_shard(s, "1/2", "shard-1");
    expect(
        s, night_run(s, "merge", "shard-1", "--previous", "night", "-o", "night"), 3,
        "UNPROVEN: The run is incomplete: shard 2 of 2 is missing. Of 3 models, 1 is unproven and 2 passed. Since the "
        "run before: 1 newly in trouble. 1 model passes only under a waiver.");
    assert_false(night_has(s, "night/b/note.html"));

    night_model(s, "a", 4, NIGHT_ENDLESS);
    const pid_t batch = night_start(s, (night_hardship){0}, TONIGHT, "-j", "1");
    kill(night_worker_of(batch), SIGKILL);
    assert_int_equal(night_wait(batch), 2);
    assert_string_equal(night_first_line(s, scratch_read(s, "output")),
                        "ERROR: Of 3 models, 1 could not be read or run and 2 passed. Since the run before: 1 newly in "
                        "trouble, 1 fixed and 1 edited. 1 model passes only under a waiver.");

    batch_record last = {0};
    assert_ok(summary_read(scratch_path(s, "night/summary.json"), &last, NULL), NULL);
    const finding *energy = last.models.items[1]->findings.all.items[1];
    assert_int_equal(energy->check, CHECK_ENERGY);
    assert_int_equal(energy->trend.count, 6); /* of b: every night but that of its lost shard */
    batch_record_free(&last);
}

static void accept_all(scratch_folder *s)
{
    assert_exit(night_run(s, "verify", "models", "-o", "night"), 0);
    assert_exit(night_run(s, ACCEPT), 0);
}

static void expect_verdict(scratch_folder *s, int code, const char *words)
{
    const process_result result = night_run(s, "verify", "models", "--baseline", "baseline");
    assert_exit(result, code);
    assert_contains(result.output, words);
}

static void a_baseline_that_is_not_this_models_never_passes(void **state)
{
    scratch_folder *s = *state;
    night_model(s, "a", 4, "");
    accept_all(s);
    const char *file = "baseline/a.baseline.json", *sound = scratch_read(s, file);
    scratch_replace(s, file, "\"name\": \"a\"", "\"name\": \"ba\"");
    expect_verdict(s, 3, "accepted for another model");
    scratch_write(s, file, scratch_read(s, "night/a/samples.json"));
    expect_verdict(s, 3, "does not say who accepted it");
    scratch_write_bytes(s, file, sound, strlen(sound) / 2);
    expect_verdict(s, 2, "this baseline is damaged");
    scratch_write(s, file, sound);
    night_model(s, "a", 4, "step: 0.01, end_time: 0.49");
    expect_verdict(s, 3, "ends at t = 0.49, and the baseline at t = 0.5");
    night_model(s, "a", 4, "");
    scratch_replace(s, "models/a.yaml", "bodies:\n", "bodies:\n  loose: {mass: 1, inertia: [1, 1, 1]}\n");
    expect_verdict(s, 3, "which its baseline lacks");
    night_model(s, "a", 4, "");
    scratch_replace(s, "models/a.yaml", "gravity", "# A comment.\ngravity");
    expect_verdict(s, 0, "Changed since the baseline: a.yaml");

    assert_exit(night_run(s, "verify", "mistyped", "--baseline", "baseline", "-o", "astray"), 2);
    assert_exit(night_run(s, "accept", "astray", "--baseline", "baseline", "--reason", "r"), 2);
    scratch_replace(s, "night/a/samples.json", "[0,", "[0.0,");
    assert_exit(night_run(s, ACCEPT), 2);
    assert_contains(night_run(s, ACCEPT, "a", "b").errors, "no model \"b\"");
    assert_string_equal(scratch_read(s, file), sound);
}

/* The mass of a pendulum does not show in its motion, and a short pulse only in the extremes. */
static void changes_that_the_sampled_motion_hides_are_found(void **state)
{
    scratch_folder *s = *state;
    scratch_write(
        s, "models/p.yaml",
        "model: p\ngravity: [0, -9.81, 0]\nbodies:\n  ball: {mass: 1, inertia: [1, 1, 1], position: [1, -1, 0]}\n"
        "joints:\n  hinge: {type: revolute, body1: ball}\nsolver: {type: HHT, end_time: 4, step: 0.01}\n");
    accept_all(s);
    scratch_replace(s, "models/p.yaml", "mass: 1, inertia: [1, 1, 1]", "mass: 2, inertia: [2, 2, 2]");
    expect_verdict(s, 1, "the force in hinge");
    scratch_replace(s, "models/p.yaml", "mass: 2, inertia: [2, 2, 2]", "mass: 1, inertia: [1, 1, 1]");
    scratch_replace(s, "baseline/p.baseline.json", "\"extremes\": [\n    [0,-", "\"extremes\": [\n    [0,-1");
    expect_verdict(s, 1, "but not between them: the lowest value of the position of ball");
}

static void only_the_shards_of_one_batch_merge_into_a_pass(void **state)
{
    scratch_folder *s = *state;
    night_model(s, "a", 4, "");
    night_model(s, "b", 9, "");
    accept_all(s);
    run_shard(s, "1/3", "1");
    run_shard(s, "2/3", "2");
    run_shard(s, "3/3", "3"); /* which is empty */
    expect(s, night_run(s, "merge", "3", "1", "2", "-o", "all"), 0, "PASS: All 2 models passed.");
    assert_string_equal(scratch_read(s, "all/b/note.html"), scratch_read(s, "2/b/note.html"));
    assert_exit(night_run(s, "accept", "all", "--baseline", "other", "--reason", "r"), 0);
    assert_exit(night_run(s, "merge", "1", "2", "-o", "some"), 3);
    assert_exit(night_run(s, "merge", "1", "2", "3", "1", "-o", "some"), 2);
    assert_exit(night_run(s, "merge", "1", "2", "3", "night", "-o", "some"), 2);
    assert_exit(night_run(s, "merge", "1", "2", "3", "-o", "1"), 2);
    assert_exit(night_run(s, "merge", "nowhere", "-o", "some"), 3);
    assert_exit(night_run(s, "verify", "models", "--shard", "0/3"), 2);

    run_shard(s, "1/3", "1");
    assert_contains(night_run(s, "merge", "2", "--previous", "all", "-o", "some").output, "2 is left over");
    const char *summary = scratch_read(s, "2/summary.json");
    scratch_replace(s, "2/summary.json", "\"date\": \"2", "\"date\": \"1");
    assert_contains(night_run(s, "merge", "1", "2", "3", "-o", "some").output,
                    "shard 2 of 3 is missing and 2 is left over");
    night_remove(s, "2/summary.json");
    scratch_write(s, "2/summary.previous.json", summary); /* as a killed run leaves it */
    assert_exit(night_run(s, "merge", "1", "2", "3", "-o", "some"), 3);

    scratch_replace(s, "models/a.yaml", "gravity", "# Edited between two shards.\ngravity");
    run_shard(s, "2/3", "2");
    assert_exit(night_run(s, "merge", "1", "2", "3", "-o", "all"), 2);
    assert_contains(scratch_read(s, "all/summary.json"), "\"verdict\": \"error\"");
    assert_false(night_has(s, "all/a/note.html"));
}

static void a_rerun_takes_what_did_not_pass_and_what_has_changed(void **state)
{
    scratch_folder *s = *state;
#define AGAIN "verify", "models", "--failed", "night", "-o", "night"
    night_model(s, "a", 4, "");
    night_model(s, "b", 4, NIGHT_LOSSY);
    assert_exit(night_run(s, AGAIN), 2);
    assert_exit(night_run(s, "verify", "models", "-o", "night"), 1);
    night_model(s, "b", 4, "");
    expect(s, night_run(s, AGAIN), 0,
           "PASS: 1 model passed. Since the run before: 1 fixed and 1 edited. Not run again: 1 that passed earlier.");
    assert_true(night_has(s, "night/a/note.html"));
    expect(s, night_run(s, AGAIN), 0, "PASS: No model had to be run. Not run again: 2 that passed earlier.");
    expect(s, night_run(s, ACCEPT), 0, "PASS: Baselines in baseline: 2 accepted.");
    night_model(s, "a", 4, NIGHT_LOSSY);
    assert_exit(night_run(s, AGAIN), 1);
    night_remove(s, "models/a.yaml");
    assert_exit(night_run(s, AGAIN), 3);
    assert_exit(night_run(s, AGAIN), 3); /* asking twice does not help */
    scratch_write(s, "models/plumbline.yaml", "limits: {energy_loss: 1e-15, energy_gain: 1e-15}");
    assert_exit(night_run(s, AGAIN), 1);
    assert_contains(scratch_read(s, "night/b/note.md"), "tighter than the default");
}

/* The energy check shows only its worst part. */
static void a_waiver_for_one_part_does_not_cover_another(void **state)
{
    scratch_folder *s = *state;
    night_model(s, "a", 4, NIGHT_LOSSY);
    scratch_write(s, "models/plumbline.yaml",
                  "limits: {energy_body: 1e-8, energy_loss: 1e-9}\n"
                  "waivers: [{check: energy, part: loss, ceiling: 0.5, expires: 2999-01-01, reason: r}]");
    const process_result result = night_run(s, "verify", "models");
    assert_exit(result, 1);
    assert_contains(result.output, "fails too");
}

/* By t = 37 this double pendulum has long forgotten its start. The long step, which keeps the test quick, costs energy.
 */
static void chaos_excuses_round_off_but_no_late_change(void **state)
{
    scratch_folder *s = *state;
    scratch_write(s, "models/p.yaml",
                  "model: p\ngravity: [0, -9.81, 0]\nparameters: {kick: 0}\nbodies:\n"
                  "  upper: {mass: 1, inertia: [0.01, 0.08, 0.08], position: [0.5, 0, 0]}\n"
                  "  lower: {mass: 1, inertia: [0.01, 0.08, 0.08], position: [1.5, 0, 0]}\n"
                  "joints:\n  a: {type: revolute, body1: upper, location: [0, 0, 0]}\n"
                  "  b: {type: revolute, body1: lower, body2: upper, location: [1, 0, 0]}\n"
                  "forces:\n  stray: {type: expression_force, body1: lower, direction: [1, 0, 0],\n"
                  "          force: \"kick * max(t - 37, 0)\"}\n"
                  "solver: {type: HHT, end_time: 40, step: 0.004}\n");
    scratch_write(s, "models/plumbline.yaml", "limits: {energy_gain: 0.1, energy_loss: 0.1, energy_body: 0.1}");
    accept_all(s);
    scratch_replace(s, "models/p.yaml", "mass: 1,", "mass: 1.00000000000001,");
    expect_verdict(s, 0, "and in segments after");
    scratch_replace(s, "models/p.yaml", "kick: 0", "kick: 1");
    expect_verdict(s, 1, "that does not explain the rest");
}

static void a_migration_takes_its_readings_from_the_settings_and_merges(void **state)
{
    scratch_folder *s = *state;
    archive_copy(s, "tests/data/probes/reader/direction_not_unit", "in/chosen", true);
    archive_copy(s, "tests/data/probes/reader/direction_not_unit", "in/open", true);
    scratch_write(s, "in/plumbline.yaml", "models: {chosen: {reading: FreeDyn}}");
    assert_exit(night_run(s, "migrate", "in", "--shard", "1/2", "-o", "1"), 0);
    assert_exit(night_run(s, "migrate", "in", "--shard", "2/2", "-o", "2"), 3);
    assert_exit(night_run(s, "merge", "1", "2", "-o", "out"), 3);
    assert_string_equal(scratch_read(s, "out/models/chosen.yaml"), scratch_read(s, "1/models/chosen.yaml"));
    scratch_replace(s, "out/models/open.yaml", "model:", "# Mine.\nmodel:");
    assert_exit(night_run(s, "merge", "1", "2", "-o", "out"), 2);
    assert_contains(scratch_read(s, "out/models/open.yaml"), "# Mine.");
}

#define SMALL_ARCHIVE "tests/data/probes/reader/orientation" /* its figure for constraints_path is 1e-5 */

static void reports_among_the_models_hide_none_of_them(void **state)
{
    scratch_folder *s = *state;
    night_model(s, "a", 4, "");
    night_model(s, "rigs/deep/b", 4, "");
    assert_exit(night_run(s, "verify", "models/a.yaml", "-o", "models/rigs"), 0);
    assert_exit(night_run(s, "verify", "models/a.yaml", "-o", "models/rigs"), 0);
    scratch_write(s, "models/rigs/deep/b.yaml", "bodies: 7");
    assert_exit(night_run(s, "verify", "models"), 2);
}

static void a_rerun_carries_no_pass_that_rests_on_other_evidence(void **state)
{
    scratch_folder *s = *state;
    night_model(s, "a", 4, "");
    assert_exit(night_run(s, "run", "models/a.yaml", "-o", "a.csv"), 0);
    assert_exit(night_run(s, "verify", "models/a.yaml", "--results", "a.csv", "-o", "file"), 0);
    assert_contains(night_run(s, "verify", "models", "--failed", "file").output, "PASS: 1 model passed");
    assert_exit(night_run(s, "converge", "models/a.yaml", "-o", "refined"), 0);
    assert_contains(night_run(s, "verify", "models", "--failed", "refined").output, "PASS: 1 model passed");

    archive_copy(s, SMALL_ARCHIVE, "in/p", true);
    assert_exit(night_run(s, "migrate", "in", "-o", "out"), 0);
    assert_contains(night_run(s, "migrate", "in", "--failed", "out", "-o", "out").output, "No model had to be run");
    scratch_write(s, "in/p.srf", "");
    assert_int_not_equal(night_run(s, "migrate", "in", "--failed", "out", "-o", "out").exit_code, 0);
}

static void migrated_models_keep_their_limits_and_waivers(void **state)
{
    scratch_folder *s = *state;
    static const char tight[] = "limits: {constraints_path: 1e-9}\n";
    archive_copy(s, SMALL_ARCHIVE, "in/rigs/a[1]*", true);
    archive_copy(s, SMALL_ARCHIVE, "in/rigs/b", true);
    scratch_write(s, "in/plumbline.yaml", tight);
    scratch_write(s, "in/rigs/plumbline.yaml",
                  "waivers: [{check: constraints, ceiling: 1, expires: 2999-01-01, reason: known}]");
    /* The legacy profile is not tightened, which would take long and could not help. */
    assert_exit(night_run(s, "migrate", "in", "--profile", "legacy", "--shard", "1/2", "-o", "1"), 0);
    assert_exit(night_run(s, "migrate", "in", "--profile", "legacy", "--shard", "2/2", "-o", "2"), 0);
    assert_exit(night_run(s, "merge", "1", "2", "-o", "out"), 0);
    assert_contains(night_run(s, "verify", "out/models").output, "PASS: All 2 models passed. 2 models pass only under");

    night_remove(s, "in/rigs/plumbline.yaml");
    assert_exit(night_run(s, "migrate", "in", "--profile", "legacy", "--shard", "2/2", "-o", "out"), 1);
    assert_contains(night_run(s, "verify", "out/models").output, "1 failed and 1 passed. 1 model passes only under");

    scratch_write(s, "out/models/plumbline.yaml", tight);
    assert_contains(
        night_run(s, "migrate", "in", "--profile", "legacy", "--shard", "2/2", "--force", "-o", "out").errors,
        "so it is kept");
    assert_string_equal(scratch_read(s, "out/models/plumbline.yaml"), tight);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_unit_test(a_week_gives_the_right_code_and_first_line_each_day),
        scratch_unit_test(a_baseline_that_is_not_this_models_never_passes),
        scratch_unit_test(changes_that_the_sampled_motion_hides_are_found),
        scratch_unit_test(only_the_shards_of_one_batch_merge_into_a_pass),
        scratch_unit_test(a_rerun_takes_what_did_not_pass_and_what_has_changed),
        scratch_unit_test(a_waiver_for_one_part_does_not_cover_another),
        scratch_unit_test(chaos_excuses_round_off_but_no_late_change),
        scratch_unit_test(a_migration_takes_its_readings_from_the_settings_and_merges),
        scratch_unit_test(reports_among_the_models_hide_none_of_them),
        scratch_unit_test(a_rerun_carries_no_pass_that_rests_on_other_evidence),
        scratch_unit_test(migrated_models_keep_their_limits_and_waivers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
