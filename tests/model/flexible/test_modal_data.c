/* The .mtx reader on a body of two modes whose numbers are small enough to follow by hand. */
#include <string.h>

#include "model/flexible/flexible.h"
#include "tests/support/models.h"
#include "tests/support/verdicts.h"

static const char body[] =
    "ADAMSMAT2  TWO MODES\n9\nSELNOD  SELMOD\n"
    "SELNOD    FULL    RORDER      1    4    4   ( 1I8, 3E22.14 )\n 77 1.0E+00 0 0\n"
    "SELMOD    FULL    RORDER      2    2    4   ( 1I8, 1E22.14 )\n 7 1\n 8 2\n"
    "UNKNOWN   FULL    RORDER      1    1    1   ( 1A8 )\n text\n"
    "INVAR1    FULL    RORDER      1    1    1   ( 1E22.14 )\n 2.0E+00\n"
    "INVAR2    FULL    RORDER      1    3    3   ( 3E22.14 )\n 0.0 0.0 0.0\n"
    "INVAR6    SPARSE      2    2    2   ( 2I8, E22.14 )\n 1 1 1.0\n 2 2 4.0\n"
    "INVAR7    SPARSE      3    3    3   ( 2I8, E22.14 )\n 1 1 0.5\n 2 2 0.5\n 3 3 0.5\n"
    "INVAR8    SPARSE      2    9    1   ( 2I8, E22.14 )\n 2 2 0.2\n"
    "GENSTIFF  SPARSE      2    2    2   ( 2I8, E22.14 )\n 1 1 100.0\n 2 2 1600.0\n"
    "R_MODE    SPARSE      3    2    1   ( 2I8, E22.14 )\n 1 1 0\n"
    "T_MODE    FULL    CORDER      3    2    6   ( 3E22.14 )\n 1 2 3\n 4.0E+00 5.0E+00 6.0E+00\n";

static const char *write_changed(scratch_folder *s, const char *from, const char *to)
{
    const char *at = strstr(body, from);
    assert_non_null(at);
    return scratch_write(s, "body.mtx",
                         arena_format(&s->arena, "%.*s%s%s", (int)(at - body), body, to, at + strlen(from)));
}

static mb_flexible read_changed(scratch_folder *s, const char *from, const char *to)
{
    diag d = {0};
    mb_flexible read;
    assert_ok(mb_flexible_read(&s->arena, write_changed(s, from, to), (mb_flexible_options){0}, &read, &d), &d);
    return read;
}

/* The second mode has the mass 4, so its shapes are halved. */
static void modes_are_scaled_to_unit_mass(void **state)
{
    const mb_flexible read = read_changed(*state, "", "");
    assert_near(read.stiffness[1], 400, 0);
    assert_near(read.slopes[1].x.y, -0.1, 0);
    assert_near(read.slopes[1].y.x, -0.1, 0);
    assert_near(mb_flexible_node(&read, 77)->translations[0].z, 3, 0);
    assert_near(mb_flexible_node(&read, 77)->translations[1].x, 2, 0);
    assert_null(read.left_out);
}

static void numbers_are_read_as_fortran_writes_them(void **state)
{
    static const char *const spellings[] = {"4.0D+00 -5.0d0", "4.0E+000-5.0E+000", "4.0+000\n-5.0"};
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        const mb_vec3 shape = read_changed(*state, "4.0E+00 5.0E+00", spellings[i]).nodes[0].translations[1];
        assert_near(shape.x, 2, 0);
        assert_near(shape.y, -2.5, 0);
    }
}

static void a_damaged_file_is_refused_at_its_line(void **state)
{
    static const char *const cases[][3] = {
        {"ADAMSMAT2", "MNF", "body.mtx:1: this is no modal matrix file"},
        {" 1 2 3\n", " 1 2\n", "body.mtx:29: the block T_MODE ends after 5 of its 6 numbers"},
        {" 1 2 3\n", " 1 2 3 4\n", "body.mtx:31: the block T_MODE has more numbers"},
        {"6.0E+00\n", "6.0", "body.mtx:31: the block T_MODE is cut off"},
        {"2.0E+00", "2,0E+00", "body.mtx:12: the block INVAR1 holds \"2,0E+00\""},
        {"2.0E+00", "1E999", "no finite number"},
        {"2.0E+00", "0", "mass is not positive"},
        {" 2 2 0.2", " 3 2 0.2", "outside its rows and columns"},
        {"INVAR8 ", "INVAR6 ", "INVAR6 is given twice"},
        {"INVAR8 ", "OTHER ", "INVAR8 is missing"},
        {"2    9    1", "3    9    1", "is 3 by 9, but 2 modes and 1 nodes need 2 by 9"},
        {"2    9    1", "99999 99999 1", "more than 20000000 values"},
        {"1 1 100.0", "1 1 0", "mode 1 has no positive stiffness"},
        {"2   ( 2I8, E22.14 )\n 1 1 1.0", "3\n 1 1 1.0\n 1 2 0.5", "INVAR6 is not diagonal"},
    };
    scratch_folder *s = *state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        diag d = {0};
        mb_flexible read;
        const char *path = write_changed(s, cases[i][0], cases[i][1]);
        assert_int_equal(mb_flexible_read(&s->arena, path, (mb_flexible_options){0}, &read, &d), MB_BAD_INPUT);
        assert_diag(&d, cases[i][2]);
        diag_free(&d);
    }
}

static const char *model_with(scratch_folder *s, const char *path, const char *keys, const char *more)
{
    return arena_format(
        &s->arena,
        "bodies: {b: {flex: {file: '%s', coupling: false, quadratic_inertia: false%s}, velocity: [1, 0, 0]}}\n"
        "%s\n" STEPS("0.01", "0.1"),
        path, keys, more);
}

static void mistakes_in_the_model_are_named(void **state)
{
    static const char *const cases[][3] = {
        {", damping: [0, 0, 0]", "", "3 ratios for 2 modes"},
        {", damping: -1", "", "negative"},
        {", skip_modes: 2", "", "all are skipped"},
        {"", "joints: {j: {type: fixed, body1: b, node: 1}}", "has no node 1; its nodes are: 77"},
        {"", "joints: {j: {type: revolute, body1: b, node: 77}}", "is no fixed joint"},
        {"", "measures: {m: {type: flex_displacement, body1: b, component: x}}", "either node or shapes_file"},
    };
    scratch_folder *s = *state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *model = model_with(s, write_changed(s, "", ""), cases[i][0], cases[i][1]);
        assert_model_refused(arena_format(&s->arena, "format: 1\nmodel: m\n%s", model), cases[i][2]);
    }
}

/* The centre of mass lies 0.1 from the origin, and the radius of gyration is 0.5. */
static void a_body_with_terms_that_are_left_out_is_unproven(void **state)
{
    const char *path = write_changed(*state, "0.0 0.0 0.0", "0.2 0 0");
    finding_list list = judge_trial((trial_run){model_with(*state, path, "", "")});
    assert_verdicts(&list, "UUUUU.");
    assert_contains(finding_of(&list, CHECK_ENERGY)->message, "(INVAR2), of relative size 0.2");
    finding_list_free(&list);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_unit_test(modes_are_scaled_to_unit_mass), scratch_unit_test(numbers_are_read_as_fortran_writes_them),
        scratch_unit_test(a_damaged_file_is_refused_at_its_line), scratch_unit_test(mistakes_in_the_model_are_named),
        scratch_unit_test(a_body_with_terms_that_are_left_out_is_unproven)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
