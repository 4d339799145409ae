/* Files, paths, hashes and dates. */
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"
#include "base/text.h"
#include "tests/support/testing.h"

/* Whole and by lines alike. */
static void reads_as(scratch_folder *s, const char *bytes, size_t length, const char *expected, file_encoding encoding)
{
    const char *path = scratch_write_bytes(s, "text", bytes, length);
    diag d = {0};
    file_content content;
    assert_ok(file_read_text(&s->arena, path, DIAG_NOWHERE, &content, &d), &d);
    assert_string_equal(content.data, expected);
    assert_int_equal(content.encoding, encoding);
    file_lines *lines = NULL;
    file_line line;
    text_buffer joined = {0};
    assert_ok(file_lines_open(path, &lines, &d), &d);
    for (int number = 1;; number++) {
        assert_ok(file_lines_next(lines, &line, &d), &d);
        if (!line.text) break;
        assert_int_equal(line.number, number);
        text_add_slice(&joined, line.text, line.length);
        if (line.complete) text_add_char(&joined, '\n');
    }
    assert_string_equal(text_view(&joined), expected);
    text_free(&joined);
    file_lines_close(lines);
}
#define BYTES(literal) literal, sizeof(literal) - 1

static void every_encoding_gives_the_same_text(void **state)
{
    scratch_folder *s = *state;
    const char *text = "ä€\n\nz";
    reads_as(s, BYTES("ä€\r\n\rz"), text, FILE_UTF8);
    reads_as(s, BYTES("\xEF\xBB\xBFä€\n\nz"), text, FILE_UTF8_BOM);
    reads_as(s, BYTES("\xE4\x80\r\n\r\nz"), text, FILE_WINDOWS_1252);
    reads_as(s, BYTES("\xFF\xFE\xE4\0\xAC\x20\r\0\n\0\n\0z\0"), text, FILE_UTF16);
    reads_as(s, BYTES("\xFE\xFF\0\xE4\x20\xAC\0\n\0\n\0z"), text, FILE_UTF16);
    reads_as(s, BYTES("x\0y\0\x3D\xD8\x00\xDE"), "xy\U0001F600", FILE_UTF16);
    reads_as(s, BYTES(""), "", FILE_UTF8);
}

/* With lines of three bytes, some CRLF straddles a boundary between the pieces that are read. */
static void long_files_lose_nothing_between_pieces(void **state)
{
    scratch_folder *s = *state;
    text_buffer saved = {0}, expected = {0};
    for (int i = 0; i < 70000; i++) {
        text_add(&saved, "x\r\n");
        text_add(&expected, "x\n");
    }
    text_format(&saved, "%200000s", "end");
    text_format(&expected, "%200000s", "end");
    reads_as(s, saved.data, saved.length, expected.data, FILE_UTF8);
    text_free(&saved);
    text_free(&expected);
}

static void is_refused(scratch_folder *s, const char *name, const char *message)
{
    diag d = {0};
    file_content content;
    assert_int_not_equal(file_read_text(&s->arena, scratch_path(s, name), (diag_place){"m.fds", 3}, &content, &d),
                         MB_OK);
    assert_diag(&d, message);
    diag_free(&d);
}

static void unreadable_files_are_explained(void **state)
{
    scratch_folder *s = *state;
    is_refused(s, "absent", "m.fds:3: cannot read");
    is_refused(s, ".", "it is a folder");
    assert_int_equal(mkfifo(scratch_path(s, "pipe"), 0600), 0);
    is_refused(s, "pipe", "a device or a pipe");
    assert_int_equal(truncate(scratch_write(s, "huge", ""), FILE_SIZE_LIMIT + 1), 0);
    is_refused(s, "huge", "256 MiB");
    const char *binary = scratch_write_bytes(s, "binary", BYTES("one\ntwo\0"));
    is_refused(s, "binary", "binary:2: this is not a text file");
    file_lines *lines = NULL;
    file_line line;
    assert_ok(file_lines_open(binary, &lines, NULL), NULL);
    assert_ok(file_lines_next(lines, &line, NULL), NULL);
    assert_int_equal(file_lines_next(lines, &line, NULL), MB_BAD_INPUT);
    file_lines_close(lines);
}

static void a_failed_write_keeps_the_old_file(void **state)
{
    scratch_folder *s = *state;
    const char *path = scratch_write(s, "a/b/result", "old");
    file_output out;
    assert_ok(file_output_open(&out, path, NULL), NULL);
    fputs("abandoned", out.stream);
    file_output_abandon(&out);

    struct rlimit usual;
    diag d = {0};
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){4, usual.rlim_max});
    const mb_status status = file_write(path, BYTES("too long to fit"), &d);
    setrlimit(RLIMIT_FSIZE, &usual);
    assert_int_equal(status, MB_IO_ERROR);
    assert_diag(&d, "result: cannot write this file");
    assert_int_equal(file_write(scratch_path(s, "a/b/result/x"), "", 0, &d), MB_IO_ERROR);
    assert_diag(&d, "a file has its name");
    diag_free(&d);

    assert_ok(file_copy(path, scratch_path(s, "a/b/copy"), &d), &d);
    assert_string_equal(scratch_read(s, "a/b/copy"), "old");
    const char **names = NULL;
    size_t count = 0;
    assert_ok(file_list(&s->arena, scratch_path(s, "a/b"), &names, &count, &d), &d);
    assert_int_equal(count, 2);
    assert_string_equal(names[0], "copy");
}

static void removal_follows_no_link(void **state)
{
    scratch_folder *s = *state;
    const char *kept = scratch_write(s, "kept/file", "x");
    scratch_write(s, "gone/deep/file", "x");
    assert_int_equal(symlink("../kept", scratch_path(s, "gone/link")), 0);
    assert_true(file_same(kept, scratch_path(s, "gone/link/file")));
    file_remove_tree(scratch_path(s, "gone"));
    assert_false(file_is_folder(scratch_path(s, "gone")));
    assert_true(file_exists(kept));
}

static void paths_are_taken_apart_and_joined(void **state)
{
    scratch_folder *s = *state;
    arena *a = &s->arena;
    assert_string_equal(path_stem(a, "a/b.c.fds"), "b.c");
    assert_string_equal(path_extension("a.d/.hidden"), "");
    assert_true(path_has_extension("M.FDS", ".fds"));
    assert_string_equal(path_folder(a, "m.fds"), ".");
    assert_string_equal(path_folder(a, "/m.fds"), "/");
    assert_string_equal(path_join(a, "a/", "b"), "a/b");
    assert_string_equal(path_join(a, "a", "/b"), "/b");
    assert_string_equal(path_absolute(a, "/../a//./b/../c/"), "/a/c");
    assert_string_equal(path_relative(a, "/a/bc/d", "/a/b/e"), "../../bc/d");
    assert_string_equal(path_relative(a, "a/b", "a"), "b");
    assert_string_equal(path_relative(a, "a", "a/"), ".");
    assert_string_equal(path_relative(a, "/", "/a"), "..");
    const char *path = scratch_write(s, "Data/Cam.TXT", "");
    assert_string_equal(path_find_any_case(a, s->path, "data/cam.txt"), path);
    assert_null(path_find_any_case(a, s->path, "data/other.txt"));
}

/* The example of FIPS 180. */
static void hashes_and_dates_have_their_standard_form(void **state)
{
    scratch_folder *s = *state;
    const char *expected = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
    hash_text hash;
    assert_string_equal(hash_bytes("abc", 3).text, expected);
    assert_ok(hash_file(scratch_write(s, "abc", "abc"), &hash, NULL), NULL);
    assert_string_equal(hash.text, expected);
    assert_int_equal(hash_file(s->path, &hash, NULL), MB_IO_ERROR);
    assert_string_equal(clock_date_time(1000000000).text, "2001-09-09T01:46:40Z");
    assert_string_equal(clock_date(1000000000).text, "2001-09-09");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_unit_test(every_encoding_gives_the_same_text),
        scratch_unit_test(long_files_lose_nothing_between_pieces),
        scratch_unit_test(unreadable_files_are_explained),
        scratch_unit_test(a_failed_write_keeps_the_old_file),
        scratch_unit_test(removal_follows_no_link),
        scratch_unit_test(paths_are_taken_apart_and_joined),
        scratch_unit_test(hashes_and_dates_have_their_standard_form),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
