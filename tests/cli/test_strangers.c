/* A model from a stranger, and files beyond the limits. Everything that a model names lies in the scratch folder. */
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "tests/support/fds_text.h"
#include "tests/support/program.h"

#define SECRET "kept_to_myself"
#define BODY FDS_TEXT_BODY("1", "")
#define SETTINGS                                                                                                       \
    "Simulation Dynamic\nSimulationTimeEnd = 0.01\nOutputTimeStepSize = 0.005\nEndSimulation\nSolver HHT\nAlpha = "    \
    "-0.3\nSolverMaxTimeStep = 0.001\n"                                                                                \
    "MaxNumberOfInnerIterations = 5,4\nGlobalErrorTolerance = 1e-5\nEndSolver\n"
#define YAML_HEAD "format: 1\nmodel: m\nsolver: {type: HHT, end_time: 0.01, step: 0.01}\n"
#define YAML_BODY "bodies: {b: {mass: 1, inertia: [1, 1, 1]}}\n"

/* The files below a folder that hold the text; "" counts them all. Links are not followed. */
static size_t count_holding(scratch_folder *s, const char *path, const char *text)
{
    struct stat about;
    if (lstat(path, &about) != 0) return 0;
    file_content content;
    if (S_ISREG(about.st_mode))
        return file_read_bytes(&s->arena, path, DIAG_NOWHERE, &content, NULL) == MB_OK && strstr(content.data, text);
    const char **names = NULL;
    size_t count = 0, found = 0;
    if (S_ISDIR(about.st_mode)) assert_ok(file_list(&s->arena, path, &names, &count, NULL), NULL);
    for (size_t i = 0; i < count; i++)
        found += count_holding(s, path_join(&s->arena, path, names[i]), text);
    return found;
}

/* A model for each place at which an .fds names a file. */
static const char *add_models_naming(scratch_folder *s, const char *tag, const char *name)
{
    const char *flexible = scratch_read(s, path_absolute(&s->arena, "tests/data/probes/blocks/flex_pendulum.fds"));
    const char *contact = scratch_read(s, path_absolute(&s->arena, "tests/data/probes/blocks/contact_box.fds"));
    const char *const places[][2] = {
        {BODY FDS_TEXT_FORCE("SPL[1,s]") FDS_TEXT_SPLINE("@") SETTINGS, "@"},
        {BODY "DataObject Spline_1D\nName = s\nNumDataPts = 3\nXData = 0,1,2\nYData = 0,1,2\nPathToSplineData = @\n"
              "EndDataObject\n" SETTINGS,
         "@"},
        {FDS_TEXT_BODY("1", "Geometry = @\n") SETTINGS, "@"},
        {BODY "Simulation Dynamic\nUsePositionIniConditionsFromFile = @\nSimulationTimeEnd = 0.01\n" SETTINGS, "@"},
        {flexible, "five_modes.mtx"},
        {contact, "cube.obj"}};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        const char *text = places[i][0], *at = strstr(text, places[i][1]);
        assert_non_null(at);
        scratch_write(s, arena_format(&s->arena, "in/%s%zu.fds", tag, i),
                      arena_format(&s->arena, "%.*s%s%s", (int)(at - text), text, name, at + strlen(places[i][1])));
    }
    return scratch_path(s, "in");
}

/* `true` stands in for FreeDyn: what matters is the copy that is made for it. */
static void no_private_file_is_copied_into_the_output(void **state)
{
    scratch_folder *s = *state;
    scratch_write(s, "private/notes.obj", "my notes\nv is\nf or\n" SECRET " 1\n");
    add_models_naming(s, "dots", "../private/notes.obj");
    const char *in = add_models_naming(s, "link", "part.obj"), *out = scratch_path(s, "out");
    assert_int_equal(symlink("../private/notes.obj", scratch_path(s, "in/part.obj")), 0);
    const size_t before = count_holding(s, s->path, "");
    assert_exit(program_run(&s->arena, "migrate", in, "-o", out, "--legacy-solver", "true"), 2);
    assert_true(count_holding(s, out, "= data_of_line_") >= 4);
    assert_int_equal(count_holding(s, out, SECRET), 0);
    assert_int_equal(count_holding(s, s->path, "") - count_holding(s, out, ""), before);
}

static void the_copy_for_freedyn_has_the_rows_of_a_table_and_no_library(void **state)
{
    scratch_folder *s = *state;
    scratch_write(s, "t.txt", SECRET "\n0\t1\n1\t2\n2\t4\n");
    fds_model *model = fds_test_import(
        scratch_write(
            s, "m.fds",
            FDS_TEXT_BODY("1", "Path2Dll = their.dll\n") "DataObject Spline_1D\nName = s\n"
                                                         "PathToSplineData = t.txt\nNumberOfHeaderLines = 1\n"
                                                         "ColumnXData = 0\nColumnYData = 1\nEndDataObject\n" SETTINGS),
        FDS_READING_UNSET);
    assert_ok(fds_write_scratch_copy(model, scratch_path(s, "run/m.fds"), false, NULL), NULL);
    fds_model_free(model);
    assert_string_equal(scratch_read(s, "run/data_of_line_13.txt"), "header\r\n0\t1\n1\t2\n2\t4\n");
    assert_null(strstr(scratch_read(s, "run/m.fds"), "their.dll"));
}

/* program_run fails the test if the program hangs. */
static void pipes_and_devices_are_not_waited_for(void **state)
{
    scratch_folder *s = *state;
    static const char *const uses[] = {YAML_BODY "splines: {s: {file: pipe.obj}}", YAML_BODY "input_table: zeros.obj",
                                       YAML_BODY "initial_state: {positions: pipe.obj}",
                                       "bodies: {b: {flex: {file: zeros.obj}}}"};
    const char *in = add_models_naming(s, "pipe", "pipe.obj");
    for (size_t i = 0; i < COUNT_OF(uses); i++)
        scratch_write(s, arena_format(&s->arena, "in/y%zu.yaml", i),
                      arena_format(&s->arena, YAML_HEAD "%s\n", uses[i]));
    static const char *const pipes[] = {"in/pipe.obj", "in/model.fds", "in/pipe2.srf", "in/pipe2.status",
                                        "in/pipe2.yaml"};
    for (size_t i = 0; i < COUNT_OF(pipes); i++)
        assert_int_equal(mkfifo(scratch_path(s, pipes[i]), 0600), 0);
    assert_int_equal(symlink("/dev/zero", scratch_path(s, "in/zeros.obj")), 0);
    assert_exit(program_run(&s->arena, "verify", in), 2);
    const process_result named = program_run(&s->arena, "run", scratch_path(s, "in/y1.yaml"));
    assert_exit(named, 2);
    assert_contains(named.errors, "a device or a pipe");
    const process_result converted = program_run_in(&s->arena, in, "convert", "pipe2.fds", "-o", "pipe2.yaml");
    assert_exit(converted, 2);
    assert_contains(converted.errors, "nothing reads from it");
    assert_int_equal(mkfifo(scratch_path(s, "in/plumbline.yaml"), 0600), 0);
    assert_int_not_equal(
        program_run(&s->arena, "migrate", scratch_path(s, "in/pipe2.fds"), "-o", scratch_path(s, "out")).exit_code, 0);
}

static void a_link_at_the_name_of_an_output_is_not_written_through(void **state)
{
    scratch_folder *s = *state;
    const char *model = scratch_write(s, "in/m.yaml", YAML_HEAD YAML_BODY), *result = scratch_path(s, "in/m.csv");
    const char *const targets[] = {scratch_write(s, "mine", SECRET), scratch_path(s, "absent"), "/dev/null"};
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        unlink(result);
        assert_int_equal(symlink(targets[i], result), 0);
        assert_exit(program_run(&s->arena, "run", model, "-o", result), 0);
        assert_contains(scratch_read(s, result), "b.R_x");
    }
    assert_string_equal(scratch_read(s, "mine"), SECRET);
    assert_false(file_exists(targets[1]));
}

/* Names reach gnuplot, whose backquotes and `system` run commands, and the command for FreeDyn. */
static void names_run_no_command_and_lead_nowhere(void **state)
{
    scratch_folder *s = *state;
#define WORDS "`touch $RAN`$(touch $RAN)\";system 'touch $RAN';\""
    setenv("RAN", scratch_path(s, "ran"), 1);
    scratch_write(s, "in/" WORDS ".fds", FDS_TEXT_BODY("1", "Name = ../../" WORDS "\n") FDS_TEXT_FORCE("1") SETTINGS);
    scratch_write(s, "in/plumbline.yaml", "units:\n  length: a" WORDS "\n  time: a" WORDS "\n");
    program_run_in(&s->arena, s->path, "migrate", "in", "-o", "a/b/out", "--legacy-solver", "true");
    const char *out = scratch_path(s, "a/b/out");
    assert_true(count_holding(s, out, "touch $RAN") > 0 &&
                file_exists(scratch_path(s, "a/b/out/models/" WORDS ".yaml")));
    assert_int_equal(count_holding(s, s->path, "") - count_holding(s, out, ""), 2);
    assert_false(file_exists(scratch_path(s, "ran")));
}

/* AddressSanitizer reserves terabytes of addresses, so it keeps the limit on memory itself. */
static void assert_refused_within_limits(scratch_folder *s, const char *path, const char *message)
{
#ifdef __SANITIZE_ADDRESS__
    const char *script = "ulimit -t 10; ulimit -s 2048; ASAN_OPTIONS=hard_rss_limit_mb=1000 \"$PLUMBLINE\" run \"$0\"";
#else
    const char *script = "ulimit -t 2; ulimit -s 1024; ulimit -v 400000; \"$PLUMBLINE\" run \"$0\"";
#endif
    process_result run;
    process_run(&s->arena, &(process_request){.argv = (const char *const[]){"sh", "-c", script, path, NULL}}, &run,
                NULL);
    assert_exit(run, 2);
    assert_contains(run.errors, message);
}

/* `piece` is repeated, with each # in it replaced by its number. */
static const char *write_repeated(scratch_folder *s, const char *name, const char *head, const char *piece, int count,
                                  const char *tail)
{
    text_buffer text = {0};
    text_add(&text, head);
    const size_t before = strcspn(piece, "#");
    for (int i = 0; i < count; i++) {
        text_add_slice(&text, piece, before);
        if (piece[before]) text_format(&text, "%d%s", i, piece + before + 1);
    }
    text_add(&text, tail);
    const char *path = scratch_write(s, name, text_view(&text));
    text_free(&text);
    return path;
}

static void what_is_beyond_a_limit_is_refused_quickly(void **state)
{
    scratch_folder *s = *state;
    enum { MANY = 100001, KIBI = 1024 };
    static const char *const huge[] = {"huge.fds", "huge.yaml"};
    for (size_t i = 0; i < COUNT_OF(huge); i++) {
        const char *path = scratch_write(s, huge[i], "");
        assert_int_equal(truncate(path, FILE_SIZE_LIMIT + 1), 0);
        assert_refused_within_limits(s, path, "the limit is 256 MiB");
    }
    write_repeated(s, "long.txt", "", arena_format(&s->arena, "%*s", KIBI, "1"), FILE_LINE_LIMIT / KIBI, "1\n");
    static const struct {
        const char *name, *head, *piece, *tail, *message;
    } cases[] = {{"m.yaml", YAML_HEAD YAML_BODY "input_table: long.txt\n", "", "", "longer than the limit of 64 MiB"},
                 {"m.yaml", "a: ", "[", "", "nested too deeply"},
                 {"m.yaml", YAML_HEAD YAML_BODY "parameters:\n  p: =", "(", "1", "nests more than 500 deep"},
                 {"m.yaml", YAML_HEAD YAML_BODY "parameters:\n  p: =", "-", "1", "nests more than 500 deep"},
                 {"m.fds", BODY "Force GenericForce\nForceExpression = ", "(", "1\n" FDS_TEXT_FORCE("1") SETTINGS,
                  "nested more than 100 deep"},
                 {"m.yaml",
                  "a: &a [1, 1, 1, 1, 1, 1, 1, 1, 1, 1]\nb: &b [*a, *a, *a, *a, *a, *a, *a, *a, *a, *a]\nc: [", "*b, ",
                  "1]", "more than a million values"},
                 {"m.yaml", YAML_HEAD "bodies:\n", "  b#: {}\n", "", "the limit is 100000"},
                 {"m.yaml", "model: m\n" YAML_BODY "solver: {type: HHT, end_time: 10, step: 1e-12, output_step: 1}", "",
                  "", "the limit of 1e12 steps"},
                 {"m.yaml", "model: m\n" YAML_BODY "solver: {type: HHT, end_time: 100, step: 1e-9}", "", "",
                  "the limit of 1e10 frames"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused_within_limits(
            s, write_repeated(s, cases[i].name, cases[i].head, cases[i].piece, MANY, cases[i].tail), cases[i].message);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_unit_test(no_private_file_is_copied_into_the_output),
        scratch_unit_test(the_copy_for_freedyn_has_the_rows_of_a_table_and_no_library),
        scratch_unit_test(pipes_and_devices_are_not_waited_for),
        scratch_unit_test(a_link_at_the_name_of_an_output_is_not_written_through),
        scratch_unit_test(names_run_no_command_and_lead_nowhere),
        scratch_unit_test(what_is_beyond_a_limit_is_refused_quickly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
