/* FreeDyn's expressions in the YAML syntax. What FreeDyn makes of each oddity was found by running it. */
#include "base/text.h"
#include "tests/support/fds_text.h"

static const char *write_law(scratch_folder *s, const char *law)
{
    return scratch_write(s, "m.fds",
                         arena_format(&s->arena,
                                      FDS_TEXT_BODY("1", "") FDS_TEXT_FORCE(
                                          "%s") "DataObject Parameter\nName = k\nInitialValue = 3\nEndDataObject\n"
                                                "DataObject Parameter\nName = lambda\nInitialValue = 3\nEndDataObject\n"
                                                "DataObject Spline_1D\nName = s\nNumDataPts = 3\nXData = 0,1,2\nYData "
                                                "= 0,1,4\nEndDataObject\n" FDS_TEXT_SETTINGS,
                                      law));
}

static void check_law(const char *path, fds_reading reading, const char *expected, bool differ, bool refused)
{
    fds_model *model = fds_test_import(path, reading);
    assert_string_equal(fds_test_node(model->tree, "forces.f.force")->text, expected);
    assert_int_equal(model->readings_differ, differ);
    assert_int_equal(model->freedyn_refuses, refused);
    fds_model_free(model);
}

static void sound_laws_keep_their_order_of_operations(void **state)
{
    static const char *const cases[][2] = {
        {"", "0"},
        {"-2^2", "-2^2"},
        {"(-2)^2", "(-2)^2"},
        {"2^3^2", "2^3^2"},
        {"(2^3)^2", "(2^3)^2"},
        {"2^-3*2", "2^-3 * 2"},
        {"((1+2))+3", "1 + 2 + 3"},
        {"1+(2+3)", "1 + (2 + 3)"},
        {"1/(2*3)", "1 / (2 * 3)"},
        {"1/2pi", "1 / 2 * pi"},
        {"{2}[3]", "2 * 3"},
        {"sin(1)2", "sin(1) * 2"},
        {"2PARVAL[K]2", "2 * k * 2"},
        {"SIMTIME[](2)", "t * 2"},
        {"3>2>1", "(3 > 2) > 1"},
        {"1=2", "1 == 2"},
        {"1<>2", "1 != 2"},
        {"1<2 and 3", "(1 < 2) * (3 != 0)"},
        {"1<2 | 3<4", "(1 < 2) + (3 < 4) > 0"},
        {"1<2 xor 3<4", "(1 < 2) != (3 < 4)"},
        {"1?2:3?4:5", "if_else(1, 2, if_else(3, 4, 5))"},
        {"not(1)+2", "(1 == 0) + 2"},
        {"pow(1+2,3)", "(1 + 2)^3"},
        {"MIN(1,2,3)", "min(min(1, 2), 3)"},
        {"sgn(007.50)", "sign(7.5)"},
        {"7%4", "7"},
        {"1;2 /* c */ # d", "2"},
        {"PARVAL[lambda]", "p_lambda"},
        {"AKISPL[ 1 , S ]", "s(1)"},
        {"ZCCSPL[1,s]+SPL[2,s]", "s_zcc(1) + s(2)"},
        {"STEP[SIMTIME[],0,-1,1,2]", "step(t, 0, -1, 1, 2, \"hard\")"},
        {"STEP[1,2,3,2,4,cosine]", "step(1, 2, 3, 2, 4, \"hard\")"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        check_law(write_law(*state, cases[i][0]), FDS_READING_UNSET, cases[i][1], false, false);
}

static void misread_laws_have_two_readings(void **state)
{
    static const char *const cases[][3] = {
        {"10*PARVAL[k](2+5) + 100", "2 + 5 + 100", "10 * k * (2 + 5) + 100"},
        {"5*sin(1)[2]", "2", "5 * sin(1) * 2"},
        {"7 if(1,2,3)", "if_else(1, 2, 3)", "7 * if_else(1, 2, 3)"},
        {"STEP[SIMTIME[]-PARVAL[k],0,2,1,3,cosine]", "2", "step(t - k, 0, 2, 1, 3, \"cosine\")"},
        {"STEP[t,0,2,1,3]", "3", "step(t, 0, 2, 1, 3, \"hard\")"},
        {"STEP[time,0,2,1,3,cosine]", "2", "step(t, 0, 2, 1, 3, \"cosine\")"},
        {"STEP[1,0,2,1,3,cosinus]", "step(1, 0, 2, 1, 3, \"hard\")", "step(1, 0, 2, 1, 3, \"cosine\")"},
        {"STEP[1,5,2,4,3,cosine]", "step(1, 4, 2, 4, 3, \"hard\")", "step(1, 4, 3, 5, 2, \"cosine\")"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *path = write_law(*state, cases[i][0]);
        check_law(path, FDS_READING_FREEDYN, cases[i][1], true, false);
        check_law(path, FDS_READING_AUTHOR, cases[i][2], true, false);
    }
}

static void plain_laws_that_freedyn_refuses_are_taken(void **state)
{
    static const char *const cases[][2] = {
        {"2**3", "2^3"},
        {"ln(2)", "log(2)"},
        {"(sin(1)(2))", "sin(1) * 2"},
        {"PARVAL[ k ]", "k"},
        {"1/SPL[1,s]", "1 / s(1)"},
        {"SPL[max(1,2),s]", "s(max(1, 2))"},
        {"SPL[SPL[1,s],s]", "s(s(1))"},
        {"7not(0)", "7 * (0 == 0)"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        check_law(write_law(*state, cases[i][0]), FDS_READING_UNSET, cases[i][1], false, true);
}

static void faulty_laws_are_errors_at_their_line(void **state)
{
    static const char *const cases[][2] = {
        {"1 2", "m.fds:17: the expression needs an operator"},
        {"1,5", "decimal point"},
        {"(1", "needs \")\""},
        {"sqtr(2)", "did you mean sqrt?"},
        {"PARVAL[lamda]", "did you mean \"lambda\"?"},
        {"PARVAL[s]", "is a spline"},
        {"var x := 1", "statements"},
        {"atan2(1)", "takes 2"},
        {"SPL[1,s", "without its"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        fds_test_refusal(write_law(*state, cases[i][0]), cases[i][1]);
}

static void depth_is_limited_and_length_is_not(void **state)
{
    static const char *const deepening[] = {"(", "-", "2^", "1<", "1 or ", "1?1:", "sin("};
    text_buffer law = {0};
    for (size_t i = 0; i <= COUNT_OF(deepening); i++) {
        text_clear(&law);
        for (int k = 0; k < 20000; k++)
            text_add(&law, i < COUNT_OF(deepening) ? deepening[i] : "2*3+");
        text_add(&law, "1");
        const char *path = write_law(*state, text_view(&law));
        if (i < COUNT_OF(deepening))
            fds_test_refusal(path, "nested more than 100 deep");
        else
            fds_model_free(fds_test_import(path, FDS_READING_UNSET));
    }
    text_free(&law);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_unit_test(sound_laws_keep_their_order_of_operations),
        scratch_unit_test(misread_laws_have_two_readings),
        scratch_unit_test(plain_laws_that_freedyn_refuses_are_taken),
        scratch_unit_test(faulty_laws_are_errors_at_their_line),
        scratch_unit_test(depth_is_limited_and_length_is_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
