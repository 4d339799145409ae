/* Finding, reading and copying the files that a model names. */
#include "base/file.h"
#include "base/path.h"
#include "tests/support/fds_text.h"
#include "tests/support/migration.h"

#define MODEL(path)                                                                                                    \
    FDS_TEXT_BODY("1", "") FDS_TEXT_FORCE("SPL[1,s]+ZCCSPL[1,s]") FDS_TEXT_SPLINE(path) FDS_TEXT_SETTINGS
#define TABLE "0 1.5\n1 2\n2 4\n"

static void foreign_paths_are_found_by_their_tail(void **state)
{
    scratch_folder *s = *state;
    const char *path = scratch_write(s, "model/m.fds", MODEL("C:\\Users\\A B\\Data\\LOAD.TXT"));
    fds_test_refusal(path, "--data-path");
    const char *elsewhere = scratch_write(s, "tables/load.txt", TABLE), *folders[] = {scratch_path(s, "tables")};
    fds_model *model = NULL;
    assert_int_equal(fds_import(path, &(fds_options){.data_paths = folders, .data_path_count = 1}, &model, NULL),
                     MB_OK);
    assert_true(file_same(fds_test_node(model->tree, "splines.s.file")->text, elsewhere));
    fds_model_free(model);
    scratch_write(s, "model/load.txt", TABLE);
    const char *longest_tail = scratch_write(s, "model/data/load.txt", TABLE);
    model = fds_test_import(path, FDS_READING_UNSET);
    assert_true(file_same(fds_test_node(model->tree, "splines.s.file")->text, longest_tail));
    fds_model_free(model);
}

static void tables_as_people_save_them_give_the_authors_points(void **state)
{
    static const char *const tables[] = {"0\t1.5\r\n1\t2\r\n2\t4\r\n",         "0,1.5\n1,2\n2,4\n",
                                         "\"0\",\"1,5\"\n1,2\n2,4\n",          "0;1,5\n1;2\n;\n2;4\n",
                                         "Run 7\n\nx y\n0 1,5\n1 2\n% c\n2 4", "0, 1.5\n1, 2\n2, 4x\n0.5, 1,75\n"};
    const char *path = scratch_write(*state, "m.fds", MODEL("t.txt"));
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        scratch_write(*state, "t.txt", tables[i]);
        fds_model *model = fds_test_import(path, FDS_READING_AUTHOR);
        const doc_node *y = fds_test_node(model->tree, "splines.s.y");
        assert_true(model->readings_differ && !model->freedyn_refuses);
        assert_near(y->children.items[0]->number, 1.5, 0);
        assert_near(y->children.items[y->children.count - 1]->number, 4, 0);
        fds_model_free(model);
    }
}

static void a_doubtful_number_has_no_evident_meaning(void **state)
{
    static const char *const tables[][2] = {{"0,1\n1,2.5-\n2,4\n", "its line 2 lacks a plain number"},
                                            {"0,1\n1,\"1,200.5\"\n2,4\n", "its line 2 lacks a plain number"},
                                            {"\u22121;\u22122\n1;2\n2;4\n3;5\n", "its line 1 lacks a plain number"},
                                            {"n/a;1\n1;2\n2;4\n3;5\n", "its line 1 lacks a plain number"},
                                            {"0;1\n#DIV/0!;2\n2;4\n3;5\n", "its line 2 lacks a plain number"}};
    const char *path = scratch_write(*state, "m.fds", MODEL("t.txt"));
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        scratch_write(*state, "t.txt", tables[i][0]);
        fds_model *model = NULL;
        diag d = {0};
        assert_int_equal(fds_import(path, &(fds_options){.reading = FDS_READING_AUTHOR}, &model, &d), MB_BAD_INPUT);
        assert_diag(&d, tables[i][1]);
        diag_free(&d);
    }
}

static void an_empty_table_has_no_evident_meaning(void **state)
{
    const char *path = scratch_write(*state, "m.fds", MODEL("t.txt"));
    scratch_write(*state, "t.txt", "");
    fds_model *model = NULL;
    assert_int_equal(fds_import(path, &(fds_options){.reading = FDS_READING_AUTHOR}, &model, NULL), MB_BAD_INPUT);
    model = fds_test_import(path, FDS_READING_UNSET);
    assert_true(model->readings_differ);
    fds_model_free(model);
}

static const char *place(scratch_folder *s, const char *path)
{
    fds_model *model = fds_test_import(path, FDS_READING_UNSET);
    assert_int_equal(fds_place_data(model, scratch_path(s, "out/m.yaml"), NULL), MB_OK);
    const doc_node *file = doc_get(fds_test_node(model->tree, "splines.s"), "file");
    if (file) assert_string_equal(fds_test_node(model->tree, "splines.s_zcc.file")->text, file->text);
    const char *name = file ? path_join(&s->arena, "out", file->text) : NULL;
    fds_model_free(model);
    return name;
}

static void copies_replace_nothing_and_hold_only_tables(void **state)
{
    scratch_folder *s = *state;
    const char *path = scratch_write(s, "m.fds", MODEL("t.txt"));
    scratch_write(s, "t.txt", "not a table\n");
    assert_null(place(s, path));
    assert_false(file_is_folder(scratch_path(s, "out")));
    scratch_write(s, "t.txt", TABLE);
    const char *first = place(s, path);
    assert_string_equal(scratch_read(s, first), TABLE);
    assert_string_equal(place(s, path), first);
    scratch_write(s, first, "edited");
    assert_string_equal(scratch_read(s, place(s, path)), TABLE);
    assert_string_equal(scratch_read(s, first), "edited");
}

static void the_scratch_copy_stands_alone_and_writes_every_file(void **state)
{
    scratch_folder *s = *state;
    const char *path = scratch_write(s, "m.fds", MODEL("D:\\old\\t.txt")), *copy = scratch_path(s, "run/m.fds");
    scratch_write(s, "t.txt", TABLE);
    fds_model *model = fds_test_import(path, FDS_READING_UNSET);
    assert_int_equal(fds_write_scratch_copy(model, path, false, NULL), MB_BAD_INPUT);
    assert_int_equal(fds_write_scratch_copy(model, copy, false, NULL), MB_OK);
    fds_model *again = fds_test_import(copy, FDS_READING_UNSET);
    assert_int_equal(model->layout.wanted, 0);
    assert_int_equal(again->layout.wanted, LEGACY_HAS(LEGACY_FILES) - 1);
    assert_contains(fds_test_node(again->tree, "splines.s.file")->text, "/run/");
    assert_string_equal(scratch_read(s, fds_test_node(again->tree, "splines.s.file")->text), TABLE);
    fds_model_free(model);
    fds_model_free(again);
}

#define STATE_FILE(ids, row) "Header\nTopology\n---\n" ids "\nData\n---\n0\n" row "\n" row "\n"

static void initial_states_in_two_orders_have_no_evident_meaning(void **state)
{
    const char *path = scratch_write(*state, "m.fds", FDS_TEXT_BODY("1", "") FDS_TEXT_BODY("2", "") FDS_TEXT_SETTINGS);
    scratch_replace(
        *state, "m.fds", "EndSimulation",
        "UsePositionIniConditionsFromFile = a.srf\nUseVelocityIniConditionsFromFile = a.vrf\nEndSimulation");
    scratch_write(*state, "a.srf", STATE_FILE("2 1", "0 0 0 1 0 0 0 1 0 0 0 1"));
    scratch_write(*state, "a.vrf", STATE_FILE("2 1", "0 0 0 0 0 0"));
    fds_model_free(fds_test_import(path, FDS_READING_AUTHOR));
    scratch_write(*state, "a.vrf", STATE_FILE("1 2", "0 0 0 0 0 0"));
    fds_model_free(fds_test_import(path, FDS_READING_FREEDYN));
    fds_model *model = NULL;
    assert_int_equal(fds_import(path, &(fds_options){.reading = FDS_READING_AUTHOR}, &model, NULL), MB_BAD_INPUT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_unit_test(foreign_paths_are_found_by_their_tail),
        scratch_unit_test(tables_as_people_save_them_give_the_authors_points),
        scratch_unit_test(a_doubtful_number_has_no_evident_meaning),
        scratch_unit_test(an_empty_table_has_no_evident_meaning),
        scratch_unit_test(initial_states_in_two_orders_have_no_evident_meaning),
        scratch_unit_test(copies_replace_nothing_and_hold_only_tables),
        scratch_unit_test(the_scratch_copy_stands_alone_and_writes_every_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
