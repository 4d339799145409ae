/* The C library's printf and strtod give the expected values. */
#include <limits.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/number.h"
#include "base/process.h"
#include "tests/support/testing.h"

static void prints_like_printf(double value, int digits)
{
    char ours[NUMBER_TEXT_SIZE], theirs[64];
    int length = snprintf(theirs, sizeof theirs, "%.*g", digits, value);
    assert_int_equal(number_print_general(ours, value, digits), length);
    assert_string_equal(ours, theirs);
    length = snprintf(theirs, sizeof theirs, "%.*E", digits, value);
    assert_int_equal(number_print_scientific(ours, value, digits), length);
    assert_string_equal(ours, theirs);
}

static double any_double(random_state *r)
{
    const uint64_t bits = random_bits(r);
    double value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static void random_numbers_print_like_printf(void **state)
{
    (void)state;
    random_state r = {1};
    for (int i = 0; i < 30000; i++) {
        const int digits = random_integer(&r, 0, 18), small = random_integer(&r, -99999, 99999);
        const double scale = pow(10, random_integer(&r, -25, 36));
        prints_like_printf(any_double(&r), digits);
        prints_like_printf(scale * random_uniform(&r, -1, 1), digits);
        prints_like_printf(ldexp(small, random_integer(&r, -20, 4)), digits); /* many exact ties */
    }
}

static void edges_print_like_printf(void **state)
{
    (void)state;
    const double special[] = {0, -0.0, INFINITY, -INFINITY, NAN, 0.5, 2.5, 9.5, 25, 0.000099999, 5e-324};
    for (int digits = 0; digits <= 17; digits++) {
        for (size_t i = 0; i < COUNT_OF(special); i++)
            prints_like_printf(special[i], digits);
        for (int power = -310; power <= 308; power++) {
            prints_like_printf(pow(10, power), digits);
            prints_like_printf(nextafter(pow(10, power), 0), digits);
        }
    }
    for (int power = -1074; power <= 1023; power++) {
        prints_like_printf(ldexp(1, power), 17);
        prints_like_printf(nextafter(ldexp(1, power), 0), 16);
    }
}

static void scans_like_strtod(const char *text)
{
    char *end = NULL;
    const double theirs = strtod(text, &end);
    double ours = 0;
    assert_int_equal(number_scan(text, &ours), end - text);
    assert_memory_equal(&ours, &theirs, sizeof ours);
}

static void scanning_agrees_with_strtod(void **state)
{
    (void)state;
    const char *const edges[] = {"-0",
                                 "0.",
                                 "+.2E1",
                                 "1e",
                                 "1e+",
                                 ".",
                                 "-",
                                 "",
                                 "1e999",
                                 "1e-999",
                                 "1.5.2",
                                 "1,5",
                                 "9007199254740993",
                                 "1e23",
                                 "1e99999999999999999999999",
                                 "2.4703282292062328e-324"};
    for (size_t i = 0; i < COUNT_OF(edges); i++)
        scans_like_strtod(edges[i]);
    random_state r = {2};
    for (int i = 0; i < 50000; i++) {
        char text[80];
        const int digits = random_integer(&r, 0, 20);
        const double scale = pow(10, random_integer(&r, -30, 30));
        snprintf(text, sizeof text, i % 2 ? "%.*e" : "%.*f", digits, scale * random_uniform(&r, -1, 1));
        scans_like_strtod(text);
    }
}

static void only_whole_decimal_texts_parse(void **state)
{
    (void)state;
    const char *const bad[] = {"", " 1", "1 ", "0x10", "inf", "nan", "1e999", "1,5", "--1", "-"};
    double number = 0;
    long integer = 0;
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        assert_false(number_parse(bad[i], &number));
        assert_false(number_parse_integer(bad[i], &integer));
    }
    assert_true(number_parse_integer("-9223372036854775808", &integer) && integer == LONG_MIN);
    assert_true(number_parse_integer("+9223372036854775807", &integer) && integer == LONG_MAX);
    assert_false(number_parse_integer("9223372036854775808", &integer));
    assert_false(number_parse_integer("-9223372036854775809", &integer));
}

static void exact_text_is_short_and_reads_back(void **state)
{
    (void)state;
    assert_string_equal(number_exact(0.1).text, "0.1");
    assert_string_equal(number_exact(20).text, "20");
    assert_string_equal(number_exact(1e-6).text, "1e-06");
    assert_string_equal(number_exact(0.1 + 0.2).text, "0.30000000000000004");
    random_state r = {3};
    for (int i = 0; i < 5000; i++) {
        const double value = any_double(&r);
        if (isfinite(value)) assert_true(strtod(number_exact(value).text, NULL) == value);
    }
    assert_true(isnan(number_worst(NAN, 1)) && isnan(number_worst(1, NAN)));
}

static void a_comma_locale_changes_nothing(void **state)
{
    scratch_folder *s = *state;
    const char *const argv[] = {"localedef", "-i", "de_DE", "-f", "ISO-8859-1", scratch_path(s, "comma"), NULL};
    process_result result;
    if (process_run(&s->arena, &(process_request){.argv = argv}, &result, NULL) != MB_OK) {
        print_message("Skipped: no German locale can be built; install the package locales.\n");
        skip();
    }
    setenv("LOCPATH", s->path, 1);
    assert_non_null(setlocale(LC_NUMERIC, "comma"));
    double value = 0;
    assert_true(number_parse("1.2345678901234567e200", &value) && value == 1.2345678901234567e200);
    assert_string_equal(number_exact(1.5e200).text, "1.5e+200");
    assert_string_equal(arena_format(&s->arena, "%g", 1.5), "1.5");
    char host[8];
    snprintf(host, sizeof host, "%g", 1.5);
    setlocale(LC_NUMERIC, "C");
    assert_string_equal(host, "1,5");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_numbers_print_like_printf),   cmocka_unit_test(edges_print_like_printf),
        cmocka_unit_test(scanning_agrees_with_strtod),        cmocka_unit_test(only_whole_decimal_texts_parse),
        cmocka_unit_test(exact_text_is_short_and_reads_back), scratch_unit_test(a_comma_locale_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
