#include "model/table.h"
#include "tests/support/testing.h"

static void every_way_of_saving_gives_the_same_numbers(void **state)
{
    scratch_folder *s = *state;
    static const char *const files[] = {
        "0 1.5\n2 -3\n",
        "(1) first test\n- 2 springs\nx y\n0 1.5\n2 -3\n",
        "x,y,remarks\n0,1.5,\n2,-3,checked twice, in May\n",
        "\xef\xbb\xbfx\ty\r\n0\t1.5\t\r\n\r\n2\t-3e0",
        "Spring test 7\n\nx;y\n0;1.5\n;\n2; -3;\n",
        "# made by hand\n\"x, mm\",\"y\"\n\"0\",\"1.5\"\n# more\n+2 , -3.\n",
    };
    static const double expected[] = {0, 1.5, 2, -3};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        number_table table;
        diag d = {0};
        assert_ok(table_read(&s->arena, scratch_write(s, "t.txt", files[i]), 0, &table, &d), &d);
        assert_true(d.count == 0 && table.columns == 2 && table.lines.count == 2);
        assert_memory_equal(table.values.items, expected, sizeof expected);
    }
}

static void what_is_ambiguous_is_named(void **state)
{
    scratch_folder *s = *state;
    static const char *const cases[][2] = {
        {"0;1,5\n", "t.txt:1: \"1,5\" has a decimal comma"},
        {"0,5\t1,5\n", "decimal comma"},
        {"0 1\n0,5 2\n", "t.txt:2: \"0,5\" has a decimal comma"},
        {"\"0,5\",\"1\"\n", "decimal comma"},
        {"x,y\n0,5,1,5\n", "decimal commas"},
        {"0 1\n1 2mm\n", "\"2mm\" is not a number"},
        {"0,,1\n", "\"\" is not a number"},
        {"0 1\nx y\n", "t.txt:2: \"x\" is not a number"},
        {"0 1\n1 2 3\n", "3 fields, but the first has 2"},
        {"x y\n", "no rows"},
        {"0,1,n/a\n1,2,3\n", "3 fields, but the first has 2"},
        {"O.5 1 ok\n1 2 ok\n", "t.txt:1: \"O.5\" is not a number"},
        {"x y\nO.5 1\n1 2\n", "t.txt:2: \"O.5\" is not a number"},
        {"\u22122 \u22124\n0 0\n2 4\n", "t.txt:1: \"\u22122\" is not a number"},
        {"x;y\n(2);(4)\n0;0\n", "t.txt:2: \"(2)\" is not a number"},
        {"#N/A,#N/A\n0,1\n", "t.txt:1: \"#N/A\" is not a number"},
        {"0,1\n#DIV/0!,2\n", "t.txt:2: \"#DIV/0!\" is not a number"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        number_table table;
        diag d = {0};
        assert_int_equal(table_read(&s->arena, scratch_write(s, "t.txt", cases[i][0]), 0, &table, &d), MB_BAD_INPUT);
        assert_diag(&d, cases[i][1]);
        diag_free(&d);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_unit_test(every_way_of_saving_gives_the_same_numbers),
        scratch_unit_test(what_is_ambiguous_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
