/* Result CSVs: written, read back, and read as people save them. */
#include "base/file.h"
#include "results/result.h"
#include "results/writer.h"
#include "tests/support/testing.h"

static void write_random(const char *path, const frame_layout *layout, bool complete)
{
    random_state random = {7};
    result_writer *writer;
    assert_ok(result_writer_open(path, NULL, NULL, layout, &writer, NULL), NULL);
    for (int i = 0; i < 500; i++) {
        double values[3];
        for (int k = 0; k < 3; k++)
            values[k] = ldexp(random_uniform(&random, -1, 1), i - 250);
        assert_ok(result_writer_add(writer, &(frame){i / 100.0, .part[FRAME_CHANNEL] = values}, NULL), NULL);
    }
    assert_ok(result_writer_finish(writer, complete, NULL), NULL);
    result_writer_free(writer);
}

static const char *const names[] = {"a.value", "b,\"c\".force", "=d.force"};
static const frame_layout channels = {.width[FRAME_CHANNEL] = 3, .names[FRAME_CHANNEL] = names};

static void numbers_and_names_read_back_exactly(void **state)
{
    write_random(scratch_path(*state, "r.csv"), &channels, true);
    result_file *read;
    assert_ok(result_open(scratch_path(*state, "r.csv"), NULL, NULL, &read, NULL), NULL);
    assert_null(result_worst_flaw(read));
    for (int k = 0; k < 3; k++)
        assert_string_equal(track_layout(read->frames)->names[FRAME_CHANNEL][k], names[k]);
    random_state random = {7};
    for (int i = 0; i < 500; i++) {
        double values[3];
        assert_ok(track_read(read->frames, (size_t)i, &(frame){.part[FRAME_CHANNEL] = values}, NULL), NULL);
        for (int k = 0; k < 3; k++)
            assert_near(values[k], ldexp(random_uniform(&random, -1, 1), i - 250), 0);
    }
    result_free(read);
}

static void a_partial_run_stays_marked_under_any_name(void **state)
{
    write_random(scratch_path(*state, "r.csv"), &channels, false);
    assert_false(file_exists(scratch_path(*state, "r.csv")));
    result_file *read;
    assert_ok(result_open(scratch_write(*state, "renamed.csv", scratch_read(*state, "r.partial.csv")), NULL, NULL,
                          &read, NULL),
              NULL);
    assert_int_equal(result_worst_flaw(read)->kind, FLAW_INCOMPLETE);
    result_free(read);
}

static void spreadsheets_give_the_same_numbers(void **state)
{
    static const char *const texts[] = {
        "t,a.value\n0,1.5\n1,2.5",
        "\xEF\xBB\xBFsep=;\r\nRun 4;;\r\n\"Time\";\"a.value\";\r\n0;1.5;\r\n;;\r\n1;\"2.5\";\r\n",
        "a.VALUE\tT\n 1.5 \t0\n+2.5E+00\t1\n\n"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        result_file *read;
        double value;
        assert_ok(result_open(scratch_write(*state, "r.csv", texts[i]), NULL, NULL, &read, NULL), NULL);
        assert_null(result_worst_flaw(read));
        assert_ok(track_read(read->frames, 1, &(frame){.part[FRAME_MEASURE] = &value}, NULL), NULL);
        assert_near(value, 2.5, 0);
        assert_near(track_end_time(read->frames), 1, 0);
        result_free(read);
    }
}

static void what_is_ambiguous_is_refused_with_its_line(void **state)
{
    static const char *const cases[][2] = {{"t;a.value\n0,01;0,4999\n", "r.csv:2: this row has decimal commas"},
                                           {"t,a.value\n0,01;0,4999\n", "r.csv:2: this row has decimal commas"},
                                           {"t,a.value\n0,01,0,4999\n", "decimal commas"},
                                           {"t,a.value,b.value\n0,,1\n", "column \"a.value\" is not a number"},
                                           {"t,a.value\n0,1\n#REF!,2\n2,3\n", "r.csv:3: \"#REF!\" in the column \"t\""},
                                           {"t,a.value,a.value\n", "two columns"},
                                           {"t,a.value\n1,1\n0,1\n", "r.csv:3: the time does not rise"},
                                           {"", "no header"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        result_file *read;
        diag d = {0};
        assert_int_equal(result_open(scratch_write(*state, "r.csv", cases[i][0]), NULL, NULL, &read, &d), MB_BAD_INPUT);
        assert_diag(&d, cases[i][1]);
        diag_free(&d);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {scratch_unit_test(numbers_and_names_read_back_exactly),
                                       scratch_unit_test(a_partial_run_stays_marked_under_any_name),
                                       scratch_unit_test(spreadsheets_give_the_same_numbers),
                                       scratch_unit_test(what_is_ambiguous_is_refused_with_its_line)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
