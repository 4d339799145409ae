/* `migrate` from end to end, on models with the results that FreeDyn itself gave. */
#include <string.h>

#include "base/file.h"
#include "base/path.h"
#include "tests/support/migration.h"

#define ROTOR "legacy-models/fast_rotor"
#define PROBES "tests/data/probes/"
#define SMALL PROBES "reader/gravity_ramp"
#define MISREAD PROBES "reader/direction_not_unit"
#define migrate(s, ...) program_run_in(&(s)->arena, (s)->path, "migrate", "in", "-o", "out", __VA_ARGS__)

static finding match_of(scratch_folder *s, const char *model)
{
    return summary_finding(s, model, CHECK_MATCH, SUBJECT_LEGACY);
}

static finding conversion_of(scratch_folder *s, const char *model)
{
    return summary_finding(s, model, CHECK_CONVERSION, SUBJECT_MODERN);
}

/* Nothing brakes the flywheel, so it keeps its 300 rad/s; FreeDyn's .vrf ends at 217.6. */
static void a_braked_rotor_migrates_and_its_fault_is_told(void **state)
{
    scratch_folder *s = *state;
    archive_copy(s, ROTOR, "in/rigs/rotor", true);
    assert_exit(migrate(s, NULL), 0);
    assert_true(match_of(s, "rigs/rotor").value < 1e-6);
    const finding energy = summary_finding(s, "rigs/rotor", CHECK_ENERGY, SUBJECT_FILE);
    assert_true(energy.verdict == VERDICT_FAIL && !energy.counts);
    assert_near(energy.value, 1 - 217.6 * 217.6 / (300 * 300), 2e-3);
    const finding changes = summary_finding(s, "rigs/rotor", CHECK_CONVERGENCE, SUBJECT_FILE);
    assert_contains(changes.message, "217.6");
    assert_contains(changes.message, "brakes");
    assert_contains(changes.remedy, "ModifyNewmark = yes");
    static const char *const files[] = {"index.html", "junit.xml", "rigs/rotor/note.html", "rigs/rotor/note.md",
                                        "models/rigs/rotor.yaml"};
    for (size_t i = 0; i < COUNT_OF(files); i++)
        assert_true(file_exists(path_join(&s->arena, scratch_path(s, "out"), files[i])));
}

static void each_model_of_a_mixed_folder_gets_its_own_verdict(void **state)
{
    scratch_folder *s = *state;
    archive_copy(s, SMALL, "in/good", true);
    archive_copy(s, SMALL, "in/bare", false);
    assert_exit(migrate(s, NULL), 3);
    assert_int_equal(match_of(s, "bare").verdict, VERDICT_UNPROVEN);

    archive_copy(s, "legacy-models/pendulum", "in/heavier", true);
    scratch_replace(s, "in/heavier.fds", "Mass = 1.200000", "Mass = 1.212000");
    archive_copy(s, ROTOR, "in/broken", true);
    scratch_replace(s, "in/broken.fds", "Mass = 12.000000", "Mass = heavy");
    assert_exit(migrate(s, "-j", "2"), 2);
    assert_int_equal(match_of(s, "heavier").verdict, VERDICT_FAIL);
    assert_int_equal(conversion_of(s, "broken").verdict, VERDICT_ERROR);
    assert_contains(conversion_of(s, "broken").message, "broken.fds:10:");
    assert_int_equal(match_of(s, "good").verdict, VERDICT_PASS);
    assert_true(file_exists(scratch_path(s, "out/summary.previous.json")));

    archive_copy(s, ROTOR, "other/m", true);
    archive_copy(s, SMALL, "other/bare", false);
    scratch_replace(s, "other/m.fds", "GlobalErrorTolerance", "ModifyNewmark = yes\r\nGlobalErrorTolerance");
    const process_result said = program_run_in(&s->arena, s->path, "migrate", "other", "-o", "out");
    assert_exit(said, 1);
    assert_null(strstr(said.output, "breaks physics")); /* those results are not this model's */
    assert_null(strstr(said.output, "obeys physics\n"));
}

static void our_own_files_prove_no_match(void **state)
{
    scratch_folder *s = *state;
    const char *model = archive_copy(s, SMALL, "in/m", false);
    assert_exit(program_run(&s->arena, "run", model, "--profile", "legacy", "-o", scratch_path(s, "in/m.srf")), 0);
    assert_exit(migrate(s, NULL), 3);
    assert_int_equal(match_of(s, "m").verdict, VERDICT_UNPROVEN);
}

static void a_run_that_freedyn_broke_off_is_compared_but_no_pass(void **state)
{
    scratch_folder *s = *state;
    archive_copy(s, PROBES "results/failed", "in/m", true);
    assert_int_not_equal(migrate(s, NULL).exit_code, 0);
    assert_int_equal(match_of(s, "m").verdict, VERDICT_UNPROVEN);
    assert_true(match_of(s, "m").value < 1e-4);
}

static void an_edited_yaml_is_kept_and_judged(void **state)
{
    scratch_folder *s = *state;
    archive_copy(s, SMALL, "in/m", true);
    assert_exit(migrate(s, NULL), 0);
    scratch_replace(s, "out/models/m.yaml", "\nbodies:", "\n# checked\nbodies:");
    assert_exit(migrate(s, NULL), 0);
    scratch_replace(s, "out/models/m.yaml", "ramp: ", "ramp: 1");
    assert_exit(migrate(s, NULL), 1);
    assert_int_equal(conversion_of(s, "m").verdict, VERDICT_UNPROVEN);
    assert_int_equal(match_of(s, "m").verdict, VERDICT_FAIL);
    assert_contains(scratch_read(s, "out/models/m.yaml"), "# checked");
    assert_exit(migrate(s, "--force"), 0);
}

static void a_misread_model_waits_for_the_users_choice(void **state)
{
    scratch_folder *s = *state;
    archive_copy(s, MISREAD, "in/m", true);
    assert_exit(migrate(s, NULL), 3);
    assert_int_equal(conversion_of(s, "m").verdict, VERDICT_UNPROVEN);
    assert_exit(migrate(s, "--reading", "freedyn"), 0);
    const char *as_solved = scratch_read(s, "out/models/m.yaml");
    assert_exit(migrate(s, "--reading", "author"), 0);
    assert_string_not_equal(scratch_read(s, "out/models/m.yaml"), as_solved);
    assert_contains(match_of(s, "m").message, "FreeDyn's reading");
    assert_contains(conversion_of(s, "m").message, "What the author's reading changes");
}

static void a_loose_tolerance_is_tightened_in_the_yaml(void **state)
{
    scratch_folder *s = *state;
    const char *model = archive_copy(s, "legacy-models/pendulum", "in/m", false);
    scratch_replace(s, "in/m.fds", "GlobalErrorTolerance = 1.000000e-05", "GlobalErrorTolerance = 1e-2");
    scratch_replace(s, "in/m.fds", "SolverMaxTimeStep = 2.000000e-03", "SolverMaxTimeStep = 10");
    scratch_replace(s, "in/m.fds", "OutputTimeStepSize = 4.000000e-02", "OutputTimeStepSize = 0.1");
    assert_exit(program_run(&s->arena, "verify", model), 1);
    assert_exit(migrate(s, NULL), 3);
    assert_contains(conversion_of(s, "m").message, "tightens the tolerance from 0.01");
    assert_contains(scratch_read(s, "out/models/m.yaml"), "Tightened from 0.01");
    assert_exit(program_run(&s->arena, "verify", scratch_path(s, "out/models")), 0);
}

static void a_smallest_step_that_stops_the_run_is_lowered(void **state)
{
    scratch_folder *s = *state;
    archive_copy(s, PROBES "solver/min_step", "in/m", false);
    assert_exit(migrate(s, NULL), 3);
    assert_int_equal(summary_finding(s, "m", CHECK_ENERGY, SUBJECT_MODERN).verdict, VERDICT_PASS);
    assert_contains(conversion_of(s, "m").message, "with steps down to");
}

static void a_legacy_run_that_breaks_off_before_freedyns_is_unproven(void **state)
{
    scratch_folder *s = *state;
    archive_copy(s, SMALL, "in/m", true);
    scratch_replace(s, "in/m.fds", "GlobalErrorTolerance = 1e-05", "GlobalErrorTolerance = 1e-12");
    scratch_replace(s, "in/m.fds", "SolverMinTimeStep = 1e-14", "SolverMinTimeStep = 0.02");
    migrate(s, NULL);
    assert_int_equal(match_of(s, "m").verdict, VERDICT_UNPROVEN);
    assert_contains(match_of(s, "m").message, "breaks off where FreeDyn's went on");
}

/* The command stands in for FreeDyn: it leaves FreeDyn's recorded results, and exits with 2 as FreeDyn does. */
static void the_legacy_solver_runs_on_a_copy(void **state)
{
    scratch_folder *s = *state;
    archive_copy(s, SMALL, "in/m", false);
    archive_copy(s, SMALL, "recorded", true);
    scratch_write(s, "free dyn.sh", "for e in srf vrf mrf; do cp recorded.$e \"${1%.fds}.$e\"; done; exit 2\n");
    assert_exit(migrate(s, "--legacy-solver", "sh 'free dyn.sh'"), 0);
    assert_false(file_exists(scratch_path(s, "in/m.srf")));
    assert_exit(migrate(s, "--legacy-solver", "true"), 2);
    assert_contains(match_of(s, "m").message, "left no results");
}

/* The stand-in for FreeDyn interrupts the batch while its second model is at work. */
static void an_interrupted_batch_leaves_a_report_that_is_no_pass(void **state)
{
    scratch_folder *s = *state;
    archive_copy(s, SMALL, "in/a", true);
    archive_copy(s, SMALL, "in/b", false);
    archive_copy(s, SMALL, "in/c", true);
    scratch_write(s, "stop.sh", "kill -TERM \"$(cut -d ' ' -f 4 /proc/$PPID/stat)\"; sleep 60\n");
    assert_exit(migrate(s, "-j", "1", "--legacy-solver", "sh stop.sh"), 3);
    assert_int_equal(match_of(s, "a").verdict, VERDICT_PASS);
    assert_int_equal(summary_finding(s, "c", CHECK_RUN, SUBJECT_MODERN).verdict, VERDICT_UNPROVEN);
    assert_contains(scratch_read(s, "out/index.html"), "interrupted after 1 of 3");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_unit_test(a_braked_rotor_migrates_and_its_fault_is_told),
        scratch_unit_test(each_model_of_a_mixed_folder_gets_its_own_verdict),
        scratch_unit_test(our_own_files_prove_no_match),
        scratch_unit_test(a_run_that_freedyn_broke_off_is_compared_but_no_pass),
        scratch_unit_test(an_edited_yaml_is_kept_and_judged),
        scratch_unit_test(a_misread_model_waits_for_the_users_choice),
        scratch_unit_test(a_loose_tolerance_is_tightened_in_the_yaml),
        scratch_unit_test(a_smallest_step_that_stops_the_run_is_lowered),
        scratch_unit_test(a_legacy_run_that_breaks_off_before_freedyns_is_unproven),
        scratch_unit_test(the_legacy_solver_runs_on_a_copy),
        scratch_unit_test(an_interrupted_batch_leaves_a_report_that_is_no_pass),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
