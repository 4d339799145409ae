/* Child processes, and the build's scripts. */
#include <poll.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/path.h"
#include "tests/support/program.h"

static mb_status run_script(scratch_folder *s, const char *script, process_request request, process_result *out,
                            diag *d)
{
    request.argv = (const char *const[]){"sh", "-c", script, NULL};
    request.folder = s->path;
    return process_run(&s->arena, &request, out, d);
}

static void large_streams_pass_both_ways(void **state)
{
    scratch_folder *s = *state;
    scratch_write(s, "here", "note");
    const char *input = arena_format(&s->arena, "%500000s", "x");
    process_request request = {.input = input, .input_length = strlen(input)};
    process_result result;
    diag d = {0};
    assert_ok(run_script(s, "cat; cat here >&2", request, &result, &d), &d);
    assert_string_equal(result.output, input);
    assert_string_equal(result.errors, "note");
    request.discard_output = true;
    assert_ok(run_script(s, "cat", request, &result, &d), &d);
    assert_string_equal(result.output, "");
}

static void endings_are_told_apart(void **state)
{
    scratch_folder *s = *state;
    process_result result;
    diag d = {0};
    assert_int_equal(run_script(s, "echo a >&2; echo why >&2; exit 127", (process_request){0}, &result, &d), MB_FAILED);
    assert_int_equal(result.ending, PROCESS_EXITED);
    assert_diag(&d, "failed with exit code 127: why");
    assert_int_equal(run_script(s, "kill $$", (process_request){0}, &result, &d), MB_FAILED);
    assert_int_equal(result.signal, SIGTERM);
    const sig_atomic_t stop = 1;
    assert_int_equal(run_script(s, "sleep 60", (process_request){.stop = &stop}, &result, &d), MB_INTERRUPTED);
    const char *const absent[] = {scratch_path(s, "absent"), NULL};
    assert_int_equal(process_run(&s->arena, &(process_request){.argv = absent}, &result, &d), MB_IO_ERROR);
    assert_int_equal(result.ending, PROCESS_NOT_INSTALLED);
    diag_free(&d);
}

/* Every descendant inherits the pipe, so it closes only when the last of them has died. */
static void all_descendants_die(const int ends[2])
{
    close(ends[1]);
    struct pollfd watch = {.fd = ends[0], .events = POLLIN};
    assert_int_equal(poll(&watch, 1, 20000), 1);
    close(ends[0]);
}

static void no_grandchild_outlives_the_limit_or_the_caller(void **state)
{
    scratch_folder *s = *state;
    process_result result;
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    assert_int_equal(run_script(s, "sleep 60 & wait", (process_request){.time_limit = 0.1}, &result, NULL), MB_FAILED);
    assert_int_equal(result.ending, PROCESS_TIMED_OUT);
    all_descendants_die(ends);

    assert_int_equal(pipe(ends), 0);
    const pid_t caller = fork();
    if (caller == 0) _exit((int)run_script(s, "sleep 60 & kill -9 $PPID; wait", (process_request){0}, &result, NULL));
    int ending = 0;
    assert_int_equal(waitpid(caller, &ending, 0), caller);
    assert_true(WIFSIGNALED(ending));
    all_descendants_die(ends);
}

static void quoted_words_survive_the_shell_and_the_splitter(void **state)
{
    scratch_folder *s = *state;
    const char *const odd[] = {"", "a b", "it's", "$HOME`x`\\\"*", "plain/path.fds"};
    const char **words = NULL;
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(odd); i++) {
        const char *command = arena_format(&s->arena, " printf  %%s %s ", process_quote(&s->arena, odd[i]));
        process_result result;
        assert_ok(run_script(s, command, (process_request){0}, &result, NULL), NULL);
        assert_string_equal(result.output, odd[i]);
        assert_ok(process_split(&s->arena, command, &words, &count, NULL), NULL);
        assert_int_equal(count, 3);
        assert_string_equal(words[2], odd[i]);
        assert_null(words[3]);
    }
    assert_ok(process_split(&s->arena, "\"C:\\Free \\\"Dyn\"\\ 2", &words, &count, NULL), NULL);
    assert_string_equal(words[0], "C:\\Free \"Dyn 2");
    assert_int_equal(process_split(&s->arena, "wine 'x", &words, &count, NULL), MB_BAD_INPUT);
    assert_int_equal(process_split(&s->arena, " ", &words, &count, NULL), MB_BAD_INPUT);
}

static void the_program_runs_from_any_folder(void **state)
{
    scratch_folder *s = *state;
    const process_result result = program_run_in(&s->arena, s->path, "--version");
    assert_exit(result, 0);
    assert_contains(result.output, PLUMBLINE_VERSION);
}

static void embedded_files_keep_their_bytes(void **state)
{
    scratch_folder *s = *state;
    scratch_write_bytes(s, "data/odd", "a\0\xFF\"\n", 5);
    scratch_write(s, "data/empty", "");
    scratch_write(
        s, "main.c",
        "#include <stdio.h>\n#include \"set.c\"\n"
        "int main(void) { fwrite(set.files[1].bytes, 1, set.files[1].length, stdout); return set.files[0].length; }\n");
    const char *root = process_quote(&s->arena, path_absolute(&s->arena, "."));
    const char *script =
        arena_format(&s->arena, "%s/tools/embed set data/* >set.c && cc -I %s main.c && ./a.out", root, root);
    process_result result;
    diag d = {0};
    assert_ok(run_script(s, script, (process_request){0}, &result, &d), &d);
    assert_int_equal(result.output_length, 5);
    assert_memory_equal(result.output, "a\0\xFF\"\n", 5);
}

static void an_include_against_the_folder_order_is_refused(void **state)
{
    scratch_folder *s = *state;
    const process_request request = {.argv = (const char *const[]){"tools/check-layers", "top", "low", NULL},
                                     .folder = s->path};
    process_result result;
    scratch_write(s, "top/a.c", "#include \"low/deep/b.h\"\n#include <math.h>\n");
    assert_ok(process_run(&s->arena, &request, &result, NULL), NULL);
    scratch_write(s, "low/b.c", "#include \"top/a.h\"\n#include \"low/../top/a.h\"\n");
    assert_int_equal(process_run(&s->arena, &request, &result, NULL), MB_FAILED);
    assert_contains(result.errors, "low/b.c:1:");
    assert_contains(result.errors, "low/b.c:2:");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_unit_test(large_streams_pass_both_ways),
        scratch_unit_test(endings_are_told_apart),
        scratch_unit_test(no_grandchild_outlives_the_limit_or_the_caller),
        scratch_unit_test(quoted_words_survive_the_shell_and_the_splitter),
        scratch_unit_test(the_program_runs_from_any_folder),
        scratch_unit_test(embedded_files_keep_their_bytes),
        scratch_unit_test(an_include_against_the_folder_order_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
