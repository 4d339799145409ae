/* The command line, and the commands that work on one model, through the built program. */
#include <stdlib.h>

#include "base/file.h"
#include "tests/support/migration.h"

#define PENDULUM "legacy-models/pendulum"

static void wrong_usage_exits_2_and_says_what_to_type(void **state)
{
    static const struct {
        const char *words[5], *expected;
    } cases[] = {
        {{NULL}, "usage: plumbline COMMAND"},
        {{"migrat"}, "did you mean migrate?"},
        {{"run", "a.fds", "--ouput", "x"}, "did you mean --output?"},
        {{"run"}, "plumbline run MODEL"},
        {{"run", "a.fds", "b.fds"}, "\"b.fds\" is an argument too many"},
        {{"run", "a.fds", "-o"}, "--output needs a value"},
        {{"run", "a.fds", "--profile", "old"}, "modern|legacy|v2"},
        {{"run", "README.md"}, "name a .yaml or an .fds file"},
        {{"verify", ".", "-j", "0"}, "a whole number from 1"},
        {{"verify", "no-such-folder"}, "no-such-folder"},
        {{"migrate", "."}, "add -o DIR"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const process_result result = program_run_list(&((scratch_folder *)*state)->arena, NULL, cases[i].words);
        assert_exit(result, 2);
        assert_contains(result.errors, cases[i].expected);
    }
}

static void every_command_has_help(void **state)
{
    static const char *const commands[] = {"migrate", "verify", "convert", "run", "compare"};
    arena *a = &((scratch_folder *)*state)->arena;
    const char *overview = program_run(a, "--help").output;
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        const process_result help = program_run(a, commands[i], "--help");
        assert_exit(help, 0);
        assert_contains(help.output, arena_format(a, "usage: plumbline %s ", commands[i]));
        assert_contains(help.output, "-o, --output");
        assert_contains(overview, commands[i]);
    }
    assert_string_equal(program_run(a, "--version").output, "plumbline " PLUMBLINE_VERSION "\n");
}

static void convert_keeps_an_edited_file(void **state)
{
    scratch_folder *s = *state;
    const char *model = archive_copy(s, PENDULUM, "p", false);
    assert_exit(program_run(&s->arena, "convert", model), 0);
    assert_exit(program_run(&s->arena, "convert", model), 0);
    scratch_replace(s, "p.yaml", "mass: 1.2", "mass: 1.3");
    assert_exit(program_run(&s->arena, "convert", model), 2);
    assert_contains(scratch_read(s, "p.yaml"), "mass: 1.3");
    assert_exit(program_run(&s->arena, "convert", model, "--force"), 0);
    assert_contains(scratch_read(s, "p.yaml"), "mass: 1.2");
    assert_exit(program_run(&s->arena, "convert", model, "-o", model, "--force"), 2);
}

static void a_model_and_its_yaml_give_the_same_bytes(void **state)
{
    scratch_folder *s = *state;
    const char *yaml = scratch_path(s, "p.yaml"), *model = PENDULUM ".fds";
    assert_exit(program_run(&s->arena, "convert", model, "-o", yaml, "--end-time", "0.2"), 0);
    assert_exit(program_run(&s->arena, "run", yaml, "-o", scratch_path(s, "p.csv")), 0);
    const process_result piped = program_run(&s->arena, "run", model, "--end-time=0.2");
    assert_contains(piped.output, "\n0.2,");
    assert_string_equal(piped.output, scratch_read(s, "p.csv"));
}

static void our_legacy_files_compare_with_freedyns_and_never_replace_them(void **state)
{
    scratch_folder *s = *state;
    const char *model = archive_copy(s, PENDULUM, "p", true);
    const char *theirs = scratch_path(s, "p.srf"), *ours = scratch_path(s, "ours.srf");
    assert_exit(program_run(&s->arena, "run", model, "-o", theirs), 2);
    assert_exit(program_run(&s->arena, "run", model, "--profile", "legacy", "-o", ours), 0);
    assert_true(file_exists(scratch_path(s, "ours.crf")));
    assert_exit(program_run(&s->arena, "compare", theirs, ours, "--model", model), 0);
    assert_exit(program_run(&s->arena, "run", model, "-o", ours), 0);
    assert_exit(program_run(&s->arena, "compare", theirs, ours), 1);
}

static void a_full_disk_or_a_closed_pipe_is_an_error(void **state)
{
    static const char *const scripts[] = {
        "\"$0\" run \"$1\" >/dev/full",
        "\"$0\" --help >/dev/full",
        "set -o pipefail; \"$0\" run \"$1\" --output-step 0.002 | head -n 1",
    };
    for (size_t i = 0; i < COUNT_OF(scripts); i++) {
        const char *model = PENDULUM ".fds", *const argv[] = {"bash", "-c", scripts[i], getenv("PLUMBLINE"),
                                                              model,  NULL};
        process_result result;
        process_run(&((scratch_folder *)*state)->arena, &(process_request){.argv = argv}, &result, NULL);
        assert_exit(result, 2);
        assert_contains(result.errors, "cannot write");
    }
}

static void verify_gives_each_exit_code(void **state)
{
    scratch_folder *s = *state;
    const char *rotor = "legacy-models/fast_rotor.fds";
    assert_exit(program_run(&s->arena, "verify", s->path), 3);
    assert_exit(program_run(&s->arena, "verify", rotor), 0);
    assert_exit(program_run(&s->arena, "verify", rotor, "--profile", "legacy"), 1);
    assert_exit(program_run(&s->arena, "verify", rotor, "--results", "legacy-models/fast_rotor.srf"), 1);
    assert_exit(program_run(&s->arena, "verify", scratch_write(s, "bad.yaml", "bodies: [")), 2);
}

static void a_model_that_takes_too_long_costs_only_its_row(void **state)
{
    scratch_folder *s = *state;
    archive_copy(s, PENDULUM, "in/endless", false);
    scratch_replace(s, "in/endless.fds", "SimulationTimeEnd = 5.000000", "SimulationTimeEnd = 1e6");
    scratch_write(s, "in/broken.fds", "Body Rigid_EulerParameter_PAI\n");
    assert_exit(program_run_in(&s->arena, s->path, "verify", "in", "-o", "out", "--timeout", "1"), 2);
    assert_contains(summary_finding(s, "endless", CHECK_RUN, SUBJECT_MODERN).message, "within 1 s");
    assert_contains(summary_finding(s, "broken", CHECK_RUN, SUBJECT_MODERN).message, "broken.fds:");
    assert_true(file_exists(scratch_path(s, "out/endless/note.html")));
}

static void no_log_replaces_freedyns_results(void **state)
{
    scratch_folder *s = *state;
    const char *results = scratch_write(s, "old.mrf", "FreeDyn's");
    assert_exit(program_run(&s->arena, "run", "examples/pendulum.yaml", "--step-log", results), 2);
    assert_exit(program_run(&s->arena, "run", "examples/pendulum.yaml", "--timing-log", results), 2);
    assert_string_equal(scratch_read(s, "old.mrf"), "FreeDyn's");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_unit_test(wrong_usage_exits_2_and_says_what_to_type),
        scratch_unit_test(every_command_has_help),
        scratch_unit_test(convert_keeps_an_edited_file),
        scratch_unit_test(a_model_and_its_yaml_give_the_same_bytes),
        scratch_unit_test(our_legacy_files_compare_with_freedyns_and_never_replace_them),
        scratch_unit_test(a_full_disk_or_a_closed_pipe_is_an_error),
        scratch_unit_test(verify_gives_each_exit_code),
        scratch_unit_test(a_model_that_takes_too_long_costs_only_its_row),
        scratch_unit_test(no_log_replaces_freedyns_results),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
