/* `migrate` on every probe, and on models where FreeDyn itself is at fault. */
#include <glob.h>
#include <stdlib.h>
#include <string.h>

#include "base/path.h"
#include "tests/support/migration.h"

#define PROBES "tests/data/probes/"
#define FAULTS "tests/data/faults/"

/* Without a PATH no gnuplot is found, whose plots would take most of the time. */
static void migrate(scratch_folder *s, const char *path)
{
    const char *search_path = arena_text(&s->arena, getenv("PATH"));
    assert_int_equal(setenv("PATH", s->path, 1), 0);
    program_run(&s->arena, "migrate", path, "-o", scratch_path(s, "out"), "--reading", "freedyn");
    assert_int_equal(setenv("PATH", search_path, 1), 0);
}

static finding match_of(scratch_folder *s, const char *model)
{
    return summary_finding(s, model, CHECK_MATCH, SUBJECT_LEGACY);
}

static void expect_matches(scratch_folder *s, const char *folder)
{
    migrate(s, folder);
    glob_t found;
    assert_int_equal(glob(path_join(&s->arena, folder, "*.fds"), 0, NULL, &found), 0);
    size_t misses = 0;
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const char *name = path_stem(&s->arena, found.gl_pathv[i]);
        const bool freedyn_failed = strstr(" failed min_step overconstrained ", arena_format(&s->arena, " %s ", name));
        const finding match = match_of(s, name);
        if (match.verdict == (freedyn_failed ? VERDICT_UNPROVEN : VERDICT_PASS)) continue;
        print_error("%s: %s\n", name, match.message);
        misses++;
    }
    globfree(&found);
    assert_int_equal(misses, 0);
}

static void every_probe_that_freedyn_solves_passes_match(void **state)
{
    expect_matches(*state, PROBES "reader");
    expect_matches(*state, PROBES "solver");
    expect_matches(*state, PROBES "results");
}

static void freedyns_inaccurate_solve_fails_and_is_named(void **state)
{
    migrate(*state, FAULTS "unrepeatable");
    const finding match = match_of(*state, "millimetres");
    assert_int_equal(match.verdict, VERDICT_FAIL);
    assert_contains(match.remedy, "UsePardisoScalingAndMatching = yes");
}

/* The script stands in for FreeDyn: it leaves what FreeDyn recorded for that copy. */
static finding match_with_freedyn(scratch_folder *s, const char *plain, const char *scaled)
{
    scratch_write(s, "freedyn.sh",
                  "from=$1; if grep -q 'Matching = yes' \"$3\"; then from=$2; fi\n"
                  "for e in srf vrf arf mrf; do cp \"$from.$e\" \"${3%.fds}.$e\"; done\n");
    const char *command = arena_format(&s->arena, "sh '%s' %s %s", scratch_path(s, "freedyn.sh"), plain, scaled);
    const char *model = FAULTS "unrepeatable/millimetres.fds";
    program_run(&s->arena, "migrate", model, "-o", scratch_path(s, "out"), "--legacy-solver", command);
    return match_of(s, "millimetres");
}

static void an_accurate_run_of_freedyn_settles_it_only_for_an_archive_that_freedyn_repeats(void **state)
{
    const char *plain = FAULTS "unrepeatable/millimetres", *scaled = FAULTS "unrepeatable/millimetres_scaled";
    const finding match = match_with_freedyn(*state, plain, scaled);
    assert_int_equal(match.verdict, VERDICT_PASS);
    assert_contains(match.message, "UsePardisoScalingAndMatching = yes");
    assert_int_equal(match_with_freedyn(*state, scaled, scaled).verdict, VERDICT_FAIL);
    assert_int_equal(match_with_freedyn(*state, plain, plain).verdict, VERDICT_FAIL);
}

static void the_faults_of_a_motion_are_named(void **state)
{
    migrate(*state, FAULTS "motion_false_torque.fds");
    assert_contains(summary_finding(*state, "motion_false_torque", CHECK_CONVERGENCE, SUBJECT_LEGACY).message,
                    "the false torque of the motion");
    assert_int_equal(summary_finding(*state, "motion_false_torque", CHECK_ENERGY, SUBJECT_MODERN).verdict,
                     VERDICT_PASS);
    migrate(*state, FAULTS "blend_of_spline.fds");
    assert_contains(summary_finding(*state, "blend_of_spline", CHECK_CONVERGENCE, SUBJECT_FILE).message,
                    "the blend of the motion");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_unit_test(every_probe_that_freedyn_solves_passes_match),
        scratch_unit_test(freedyns_inaccurate_solve_fails_and_is_named),
        scratch_unit_test(an_accurate_run_of_freedyn_settles_it_only_for_an_archive_that_freedyn_repeats),
        scratch_unit_test(the_faults_of_a_motion_are_named)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
