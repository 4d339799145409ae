/* Flexible bodies against FreeDyn's results, and against freedyn2's. */
#include <string.h>

#include "base/file.h"
#include "base/lookup.h"
#include "base/text.h"
#include "model/table.h"
#include "tests/support/migration.h"

#define ALL_FILES "tests/data/flexible/all_files"
#define THREE_MODES "tests/data/flexible/three_modes"
#define BLOCKS "tests/data/probes/blocks"

static finding match_of(scratch_folder *s, const char *path, const char *name)
{
    program_run(&s->arena, "migrate", path, "-o", scratch_path(s, "out"), "--data-path", BLOCKS);
    return summary_finding(s, name, CHECK_MATCH, SUBJECT_LEGACY);
}

/* FreeDyn's steps are copied, so what remains is round-off. Without the faults of its joints it is 1e-7 or more. */
static void every_result_file_matches_and_obeys_physics(void **state)
{
    const finding match = match_of(*state, ALL_FILES ".fds", "all_files");
    assert_int_equal(match.verdict, VERDICT_PASS);
    assert_contains(match.message, "reactions");
    assert_near(match.value, 0, 1e-8);
    assert_int_equal(summary_finding(*state, "all_files", CHECK_RUN, SUBJECT_FILE).verdict, VERDICT_PASS);
    assert_int_equal(summary_finding(*state, "all_files", CHECK_ENERGY, SUBJECT_MODERN).verdict, VERDICT_PASS);
}

static void a_changed_damping_ratio_does_not_match(void **state)
{
    const char *path = archive_copy(*state, ALL_FILES, "changed", true);
    scratch_replace(*state, "changed.fds", "0.05,0.02", "0.05,0.021");
    assert_int_equal(match_of(*state, path, "changed").verdict, VERDICT_FAIL);
}

static void a_joint_at_a_node_is_written_in_one_line(void **state)
{
    scratch_folder *s = *state;
    const char *ours = scratch_path(s, "ours.srf");
    const char *model = ALL_FILES ".fds";
    assert_exit(program_run(&s->arena, "run", model, "--profile", "legacy", "-o", ours), 0);
    assert_contains(scratch_read(s, "ours.lrf"), "\r\n1 1 1 1 1 2 3\r\n");
    const process_result compared = program_run(&s->arena, "compare", ALL_FILES ".srf", ours);
    assert_exit(compared, 0);
    assert_contains(compared.output, "reactions");
}

static void faults_of_the_blocks_are_named(void **state)
{
    static const char *const cases[][3] = {
        {"five_modes.mtx", "lost.mtx", "cannot be found"},
        {"five_modes_node102.txt", "five_modes.mtx", "not the mode shapes of a point on a body with 5 modes"},
        {"InterfaceNode = 101", "InterfaceNode = 1", "has no node 1; its nodes are: 101, 102"},
        {"BodyIDs = 1,3", "BodyIDs = 1,2", "needs one rigid and one flexible body"},
        {"BodyIDs = 1,3", "BodyIDs = 3,1", "FreeDyn refuses this joint unless a rigid body stands first"},
        {"InterfaceNode = 101", "InterfaceNode = 102", "away from its node"},
        {"BodyIDs = 1,0", "BodyIDs = 3,0", "is blind to its deformation"},
    };
    scratch_folder *s = *state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *path = archive_copy(s, ALL_FILES, "faulty", false);
        scratch_replace(s, "faulty.fds", cases[i][0], cases[i][1]);
        const char *result = scratch_path(s, "faulty.csv");
        assert_contains(
            program_run(&s->arena, "run", path, "--data-path", BLOCKS, "--end-time", "0.002", "-o", result).errors,
            cases[i][2]);
    }
}

static const char *copy_three_modes(scratch_folder *s, bool results)
{
    assert_int_equal(file_copy(THREE_MODES ".mtx", scratch_path(s, "three_modes.mtx"), NULL), MB_OK);
    return archive_copy(s, THREE_MODES, "three_modes", results);
}

/* FreeDyn's fault varies from run to run, and did not show in these results. So the model is changed instead. */
static void a_mismatch_with_three_modes_is_unproven(void **state)
{
    const char *path = copy_three_modes(*state, true);
    scratch_replace(*state, "three_modes.fds", "1,3,2", "1,3.1,2");
    const finding match = match_of(*state, path, "three_modes");
    assert_int_equal(match.verdict, VERDICT_UNPROVEN);
    assert_contains(match.message, "with 3 modes");
}

static void only_the_authors_reading_skips_rigid_modes(void **state)
{
    scratch_folder *s = *state;
    const char *path = copy_three_modes(s, false);
    scratch_replace(s, "three_modes.mtx", "1.34406558225000E+05", "1.00000000000000E-06");
    const char *author = scratch_path(s, "author.yaml"), *freedyn = scratch_path(s, "freedyn.yaml");
    assert_exit(program_run(&s->arena, "convert", path, "--reading", "author", "-o", author), 0);
    assert_exit(program_run(&s->arena, "convert", path, "--reading", "freedyn", "-o", freedyn), 0);
    assert_contains(scratch_read(s, "author.yaml"), "skip_modes: 1");
    assert_null(strstr(scratch_read(s, "freedyn.yaml"), "skip_modes"));
}

static void the_v8_matches_within_its_error_band(void **state)
{
    const finding match = match_of(*state, shared_path("corpus/freedyn2/flex/v8_flex_conrods.fds"), "v8_flex_conrods");
    assert_int_equal(match.verdict, VERDICT_PASS);
    assert_contains(match.message, "error band");
    assert_contains(match.message, "The limit for modal coordinates was widened");
}

/* The golden file has every fifth of our rows, and calls the body con_rod.1. */
static void the_v8_agrees_with_freedyn2(void **state)
{
    enum { FIRST_ANGLE = 4, FIRST_MODE = 8, ROWS_PER_GOLDEN = 5 };
    const char *model = shared_path("corpus/freedyn2/flex/v8_flex_conrods.fds");
    scratch_folder *s = *state;
    arena *a = &s->arena;
    number_table golden, ours;
    assert_exit(program_run(a, "run", model, "--profile", "v2", "-o", scratch_path(s, "v8.csv")), 0);
    assert_ok(table_read(a, shared_path("corpus/freedyn2/flex/v8_flex_conrods.golden.csv"), 0, &golden, NULL), NULL);
    assert_ok(table_read(a, scratch_path(s, "v8.csv"), 0, &ours, NULL), NULL);
    lookup columns = {0};
    for (size_t i = 0; i < ours.names.count; i++)
        lookup_add_name(&columns, a, ours.names.items[i], i);
    double position = 0, angle = 0, mode = 0, amplitude = 0;
    for (size_t i = 1; i < golden.columns; i++) {
        const char *name = arena_format(a, "con_rod_1%s", golden.names.items[i] + strlen("con_rod.1"));
        assert_int_not_equal(lookup_find_name(&columns, name), LOOKUP_NONE);
        const double *expected = table_column(a, &golden, i),
                     *found = table_column(a, &ours, lookup_find_name(&columns, name));
        double *worst = i < FIRST_ANGLE ? &position : i < FIRST_MODE ? &angle : &mode;
        for (size_t row = 0; row < golden.lines.count; row++) {
            *worst = fmax(*worst, fabs(found[ROWS_PER_GOLDEN * row] - expected[row]));
            if (i >= FIRST_MODE) amplitude = fmax(amplitude, fabs(expected[row]));
        }
    }
    print_message("V8 against freedyn2: R %.2g mm, theta %.2g, eta %.2g\n", position, angle, mode / amplitude);
    /* FreeDyn itself lies this far from that file; both leave out small invariants that freedyn2 keeps. The angle is
     * freedyn2's own tolerance. */
    assert_near(position, 0, 1.9e-4);
    assert_near(angle, 0, 5e-6);
    assert_near(mode, 0, 2.1e-3 * amplitude);
}

int main(void)
{
    const struct CMUnitTest tests[] = {scratch_unit_test(every_result_file_matches_and_obeys_physics),
                                       scratch_unit_test(a_changed_damping_ratio_does_not_match),
                                       scratch_unit_test(a_joint_at_a_node_is_written_in_one_line),
                                       scratch_unit_test(faults_of_the_blocks_are_named),
                                       scratch_unit_test(a_mismatch_with_three_modes_is_unproven),
                                       scratch_unit_test(only_the_authors_reading_skips_rigid_modes),
                                       scratch_unit_test(the_v8_matches_within_its_error_band),
                                       scratch_unit_test(the_v8_agrees_with_freedyn2)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
