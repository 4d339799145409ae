/* Finding models, and laying out the output folder. */
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"
#include "batch/discovery.h"
#include "batch/output_folder.h"
#include "tests/support/testing.h"

static void write_tree(scratch_folder *s)
{
    static const char *const files[] = {"a.fds",          "a.yaml",       "a.srf",     "rigs/B.FDS", "rigs/notes.txt",
                                        "plumbline.yaml", ".git/old.fds", "out/c.fds", "orphan.srf"};
    int lock = OUTPUT_NO_LOCK;
    assert_int_equal(output_folder_open(scratch_path(s, "out"), &lock, NULL), MB_OK);
    output_folder_close(lock);
    for (size_t i = 0; i < COUNT_OF(files); i++)
        scratch_write(s, files[i], "");
    assert_int_equal(symlink("..", scratch_path(s, "rigs/circle")), 0);
}

static void a_search_names_what_it_passes_over(void **state)
{
    scratch_folder *s = *state;
    write_tree(s);
    batch_record batch = {0};
    const found_models found = discover_models(&s->path, 1, DISCOVER_FDS, &batch);
    assert_int_equal(found.count, 2);
    assert_string_equal(found.items[0].name, "a");
    assert_string_equal(found.items[1].name, "rigs/B");
    static const char *const passed_over[] = {"a.yaml", "orphan.srf", "circle", "notes.txt"};
    assert_int_equal(batch.passed_over.count, COUNT_OF(passed_over));
    for (size_t i = 0; i < COUNT_OF(passed_over); i++)
        assert_string_equal(path_name(batch.passed_over.items[i].path), passed_over[i]);
    batch_record_free(&batch);
}

static void yaml_replaces_the_fds_beside_it_but_no_other(void **state)
{
    scratch_folder *s = *state;
    write_tree(s);
    const char *paths[] = {s->path, scratch_path(s, "a.yaml"), scratch_write(s, ".elsewhere/a.fds", "")};
    for (size_t count = 1; count <= COUNT_OF(paths); count++) {
        batch_record batch = {0};
        const found_models found = discover_models(paths, count, DISCOVER_BOTH_KINDS, &batch);
        assert_int_equal(found.count, 2);
        assert_string_equal(path_name(found.items[0].path), "a.yaml");
        assert_int_equal(found.items[0].rival != NULL, count == 3);
        batch_record_free(&batch);
    }
}

static void no_name_takes_the_place_of_another_or_of_a_report(void **state)
{
    arena *a = &((scratch_folder *)*state)->arena;
    assert_string_equal(output_note_path(a, "rigs/crank"), "rigs/crank/note.html");
    assert_string_equal(output_yaml_path(a, "rigs/crank"), "models/rigs/crank.yaml");
    assert_string_equal(output_note_path(a, "models/a"), "models_/a/note.html");
    assert_string_equal(output_note_path(a, "models_/a"), "models__/a/note.html");
    assert_string_equal(output_note_path(a, "index.html"), "index.html_/note.html");
    assert_string_equal(output_note_path(a, "a/note.md"), "a/note.md_/note.html");
    assert_string_equal(output_note_path(a, ".."), ".._/note.html");
    assert_string_equal(output_yaml_path(a, "a/plumbline"), "models/a/plumbline_.yaml");
}

static void one_run_at_a_time_has_a_folder(void **state)
{
    scratch_folder *s = *state;
    scratch_write(s, "summary.json", "yesterday");
    scratch_write(s, "junit.xml", "yesterday");
    diag d = {0};
    int first = OUTPUT_NO_LOCK, second = OUTPUT_NO_LOCK;
    assert_ok(output_folder_open(s->path, &first, &d), &d);
    assert_string_equal(scratch_read(s, "summary.previous.json"), "yesterday");
    assert_false(file_exists(scratch_path(s, "summary.json")) || file_exists(scratch_path(s, "junit.xml")));
    assert_int_equal(output_folder_open(s->path, &second, &d), MB_IO_ERROR);
    assert_diag(&d, "another run");
    output_folder_close(first);
    assert_ok(output_folder_open(s->path, &second, &d), &d);
    assert_string_equal(scratch_read(s, "summary.previous.json"), "yesterday");
    output_folder_close(second);
    diag_free(&d);
}

int main(void)
{
    const struct CMUnitTest tests[] = {scratch_unit_test(a_search_names_what_it_passes_over),
                                       scratch_unit_test(yaml_replaces_the_fds_beside_it_but_no_other),
                                       scratch_unit_test(no_name_takes_the_place_of_another_or_of_a_report),
                                       scratch_unit_test(one_run_at_a_time_has_a_folder)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
