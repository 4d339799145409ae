/* Kinds of fault that users of other simulators and comparers have met. Every right value is a closed form. */
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/text.h"
#include "results/cursor.h"
#include "results/path.h"
#include "results/result.h"
#include "solver/state.h"
#include "tests/support/migration.h"
#include "tests/support/models.h"

#define plumbline(s, ...) program_run_in(&(s)->arena, (s)->path, __VA_ARGS__)
#define PERIOD_LIMIT 1e-5 /* of the rod with steps of 1e-3 */

/* `count` numbers of a part, from `first` on, at any time of a result. */
static void read_at(scratch_folder *s, const char *name, double t, frame_part part, size_t first, size_t count,
                    double *out)
{
    result_file *file = NULL;
    track_cursor *cursor = NULL;
    cursor_sample at = {0};
    diag d = {0};
    assert_ok(result_open(scratch_path(s, name), NULL, NULL, &file, &d), &d);
    assert_ok(cursor_create(file->frames, &cursor, &d), &d);
    assert_ok(cursor_at(cursor, t, false, &at, &d), &d);
    assert_true(at.frame && first + count <= track_layout(file->frames)->width[part]);
    for (size_t i = 0; i < count; i++)
        out[i] = at.frame ? at.frame->part[part][first + i] : NAN;
    cursor_free(cursor);
    result_free(file);
    diag_free(&d);
}

static double value_at(scratch_folder *s, const char *name, double t, frame_part part, size_t index)
{
    double value;
    read_at(s, name, t, part, index, 1, &value);
    return value;
}

static mb_quat orientation_at(scratch_folder *s, const char *name, double t)
{
    double theta[4];
    read_at(s, name, t, FRAME_POSITION, 3, 4, theta);
    return mb_quat_load(theta);
}

/* The start of a line, from 0; the end of the text if it has fewer. */
static const char *line_at(const char *text, size_t line)
{
    for (; *text && line > 0; text++)
        line -= *text == '\n';
    return text;
}

static const char *cell_at(const char *row, size_t column)
{
    for (; *row && column > 0; row++)
        column -= *row == ',';
    return row;
}

static size_t column_of(const char *csv, const char *name)
{
    size_t column = 0;
    for (const char *end = strstr(csv, name); end && csv < end; csv++)
        column += *csv == ',';
    assert_true(column > 0);
    return column;
}

/* Row 0 is the one after the header. */
static const char *with_cell(scratch_folder *s, const char *csv, size_t row, const char *name, const char *value)
{
    const char *cell = cell_at(line_at(csv, row + 1), column_of(csv, name));
    return arena_format(&s->arena, "%.*s%s%s", (int)(cell - csv), csv, value, cell + strcspn(cell, ",\n"));
}

/* Leaves rod.fds and good.csv, which has a row every 0.01 s up to 10 s, and gives the text of that. */
static const char *run_rod(scratch_folder *s)
{
    archive_copy(s, "tests/data/field/rod", "rod", false);
    assert_exit(plumbline(s, "run", "rod.fds", "-o", "good.csv"), 0);
    return scratch_read(s, "good.csv");
}

static void a_quaternion_may_change_its_sign(void **state)
{
    scratch_folder *s = *state;
    scratch_write(s, "top.yaml",
                  "model: top\nbodies: {top: {mass: 1, inertia: [1, 1, 2], angular_velocity: [0, 0, 2]}}\n"
                  "solver: {type: HHT, end_time: 5, step: 0.01}\n");
    assert_exit(plumbline(s, "run", "top.yaml", "-o", "top.csv"), 0);
    assert_exit(plumbline(s, "run", "top.yaml", "-o", "top.srf"), 0);
    assert_exit(plumbline(s, "compare", "top.csv", "top.srf"), 0);
    assert_int_equal(remove(scratch_path(s, "top.vrf")), 0);
    assert_exit(plumbline(s, "compare", "top.srf", "top.csv"), 0);

    /* Made from the matrices alone, the Euler parameters jump here. */
    const mb_quat before = mb_quat_from_rotation(mb_rotation(orientation_at(s, "top.srf", 2.35)));
    const mb_quat after = mb_quat_from_rotation(mb_rotation(orientation_at(s, "top.srf", 2.36)));
    assert_near(hypot(before.e0 + 0.702713, before.e.z - 0.711473), 0, 1e-6);
    assert_near(hypot(after.e0 - 0.709793, after.e.z + 0.704411), 0, 1e-6);
    const mb_vec3 turn = {0, 0, 4.71};
    assert_near(mb_norm(mb_sub(frame_turn_nearest(MB_NO_ROTATION, orientation_at(s, "top.srf", 2.355), turn), turn)), 0,
                1e-10);
    for (int i = 0; i < 50; i++) {
        const double t = 0.055 + 0.1 * i, h = 0.01;
        const mb_vec3 step =
            frame_turn_nearest(orientation_at(s, "top.srf", t - h), orientation_at(s, "top.srf", t + h), MB_ZERO);
        assert_near(step.z / (2 * h), 2, 1e-9);
    }
    /* The checks find the speed from the .srf alone too; a jump in it would fail them. */
    assert_exit(plumbline(s, "verify", "top.yaml", "--results", "top.srf"), 0);

    const char *turned =
        with_cell(s, scratch_read(s, "top.csv"), 300, "top.theta0", arena_format(&s->arena, "%.15g", cos(3.05)));
    scratch_write(s, "turned.csv",
                  with_cell(s, turned, 300, "top.theta3", arena_format(&s->arena, "%.15g", sin(3.05))));
    const process_result result = plumbline(s, "compare", "top.srf", "turned.csv");
    assert_exit(result, 1);
    assert_contains(result.output, "0.1 rad");
}

/* A frame of this .mrf is a line with its time and one with the measure. */
static void add_turn_from(scratch_folder *s, const char *from, const char *to, size_t lines_from_end)
{
    const char *text = scratch_read(s, from);
    size_t count = 0;
    for (const char *c = text; *c; c++)
        count += *c == '\n';
    text_buffer out = {0};
    for (size_t i = 0; i < count; i++) {
        const char *line = arena_slice(&s->arena, text, strcspn(text, "\r\n"));
        if (count - i <= lines_from_end && (count - i) % 2 == 1)
            text_format(&out, "%.12E\n", strtod(line, NULL) + 2 * M_PI);
        else
            text_format(&out, "%s\n", line);
        text = line_at(text, 1);
    }
    scratch_write(s, to, text_view(&out));
    text_free(&out);
}

static void an_angle_does_not_wrap(void **state)
{
    scratch_folder *s = *state;
    archive_copy(s, "tests/data/field/wound_disc", "disc", false);
    assert_exit(plumbline(s, "convert", "disc.fds", "-o", "disc.yaml"), 0);
    assert_null(strstr(scratch_read(s, "disc.yaml"), "torsion_spring"));
    const char *const models[] = {"disc.fds", "disc.yaml"};
    for (size_t i = 0; i < COUNT_OF(models); i++) {
        const double tolerance = 1e-5; /* 10 rad times (1 rad/s times a step of 1e-3)^2 */
        assert_exit(plumbline(s, "run", models[i], "-o", "run.srf"), 0);
        assert_near(value_at(s, "run.srf", 1, FRAME_MEASURE, 0), 8.414710, tolerance);
        assert_near(value_at(s, "run.srf", 1, FRAME_VELOCITY, 5), 5.403023, tolerance);
        assert_near(value_at(s, "run.srf", M_PI / 2, FRAME_MEASURE, 0), 10, tolerance);
        assert_near(value_at(s, "run.srf", 3 * M_PI / 2, FRAME_MEASURE, 0), -10, tolerance);
    }
    add_turn_from(s, "run.mrf", "same.mrf", 0);
    add_turn_from(s, "run.mrf", "turned.mrf", 200);
    assert_near(value_at(s, "turned.mrf", 7, FRAME_MEASURE, 0), 10 * sin(7) + 2 * M_PI, 1e-4);
    assert_exit(plumbline(s, "compare", "same.mrf", "same.mrf"), 0);
    assert_exit(plumbline(s, "compare", "same.mrf", "turned.mrf"), 1);
    assert_exit(plumbline(s, "compare", "same.mrf", "turned.mrf", "--model", "disc.yaml"), 1);
}

static void assert_hinges_carry_a_quarter_of_the_weight(const char *path)
{
    mb_model *model = model_from_file(path);
    mb_state *run = NULL;
    assert_ok(mb_state_create(model, NULL, &run, NULL), NULL);
    assert_int_equal(mb_state_layout(run)->width[FRAME_MULTIPLIER], 10);
    const double *wrenches = mb_state_frame(run, FRAME_HAS(FRAME_REACTION))->part[FRAME_REACTION];
    mb_vec3 sum = MB_ZERO;
    for (size_t row = 0; row < 10; row++)
        sum = mb_add(sum, mb_vec3_load(wrenches + FRAME_WRENCH_PAIR * row));
    assert_near(mb_norm(mb_sub(sum, (mb_vec3){0, 0, 2.4525})), 0, 1e-12);
    mb_state_free(run);
    mb_model_free(model);
}

static void a_door_has_redundant_hinges(void **state)
{
    scratch_folder *s = *state;
    const char *const hinges[] = {
        "  left: {type: revolute, body1: door, location: [0, -0.2, 0], orientation: about_y}\n",
        "  right: {type: revolute, body1: door, location: [0, 0.2, 0], orientation: about_y}\n"};
    const check_id checks[] = {CHECK_RUN,         CHECK_ENERGY,         CHECK_LINEAR_MOMENTUM, CHECK_ANGULAR_MOMENTUM,
                               CHECK_CONSTRAINTS, CHECK_PENDULUM_PERIOD};
    for (size_t first = 0; first < 2; first++) {
        const char *path = scratch_write(
            s, "door.yaml",
            arena_format(&s->arena,
                         "model: door\ngravity: [0, 0, -9.81]\nframes: {about_y: {z: [0, 1, 0]}}\n"
                         "bodies: {door: {mass: 1, inertia: [0.01, =1/12, =1/12], position: [0.5, 0, 0]}}\n"
                         "joints:\n%s%ssolver: {type: HHT, end_time: 10, step: 0.001}\n",
                         hinges[first], hinges[!first]));
        assert_exit(plumbline(s, "verify", "door.yaml", "-o", "out"), 0);
        for (size_t i = 0; i < COUNT_OF(checks); i++)
            assert_int_equal(summary_finding(s, "door", checks[i], SUBJECT_MODERN).verdict, VERDICT_PASS);
        const finding period = summary_finding(s, "door", CHECK_PENDULUM_PERIOD, SUBJECT_MODERN);
        assert_contains(period.message, "1.93333");
        assert_near(period.value, 0, PERIOD_LIMIT);
        assert_contains(scratch_read(s, "out/door/note.md"), "5 redundant constraint rows");
        assert_contains(scratch_read(s, "out/door/note.md"), "one of many valid sets");
        assert_hinges_carry_a_quarter_of_the_weight(path);
    }
}

static void the_frame_of_inertia_is_heeded(void **state)
{
    scratch_folder *s = *state;
    archive_copy(s, "tests/data/field/turned_inertia", "block", false);
    assert_exit(plumbline(s, "run", "block.fds", "-o", "run.csv"), 0);
    assert_exit(plumbline(s, "run", "block.fds", "-o", "run.srf"), 0);
    const char *csv = scratch_read(s, "run.csv");
    const char *const names[] = {"block.omega_x", "block.omega_y", "block.omega_z", "block.T"};
    const double expected[] = {2, 0, 0, 6};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        assert_near(value_at(s, "run.csv", 1, FRAME_CHANNEL, column_of(csv, names[i]) - 1), expected[i], 1e-5);
    for (size_t axis = 0; axis < 3; axis++)
        assert_near(value_at(s, "run.vrf", 1, FRAME_VELOCITY, 3 + axis), axis == 2 ? 2 : 0, 1e-5);
}

static void assert_names_the_place(process_result result, const char *time)
{
    assert_exit(result, 1);
    assert_contains(result.output, "bad.csv");
    assert_contains(result.output, "rod.R_z");
    assert_contains(result.output, time);
}

static void assert_report_was_written(scratch_folder *s, const char *model, check_id check)
{
    assert_int_equal(summary_finding(s, model, check, SUBJECT_FILE).verdict, VERDICT_FAIL); /* so the JSON is valid */
    assert_true(file_exists(scratch_path(s, arena_format(&s->arena, "out/%s/note.html", model))));
    file_remove_tree(scratch_path(s, "out"));
}

static void nan_never_passes(void **state)
{
    scratch_folder *s = *state;
    const char *good = run_rod(s);
    const char *const spellings[] = {"nan", "inf", "-nan(ind)", "1.#QNAN"}, *const times[] = {"t = 0", "t = 5",
                                                                                              "t = 10"};
    const char *const pairs[][2] = {{"bad.csv", "good.csv"}, {"good.csv", "bad.csv"}, {"bad.csv", "bad.csv"}};
    for (size_t word = 0; word < COUNT_OF(spellings); word++)
        for (size_t row = 0; row < COUNT_OF(times); row++) {
            scratch_write(s, "bad.csv", with_cell(s, good, 500 * row, "rod.R_z", spellings[word]));
            for (size_t i = 0; i < COUNT_OF(pairs); i++)
                assert_names_the_place(plumbline(s, "compare", pairs[i][0], pairs[i][1]), times[row]);
            if (word % COUNT_OF(times) != row) continue; /* reports take longer: one for each spelling */
            assert_exit(plumbline(s, "compare", "good.csv", "bad.csv", "-o", "out"), 1);
            assert_report_was_written(s, "bad", CHECK_MATCH);
            assert_names_the_place(plumbline(s, "verify", "rod.fds", "--results", "bad.csv", "-o", "out"), times[row]);
            assert_report_was_written(s, "rod", CHECK_RUN);
        }
}

static void more_than_the_overlap_is_compared(void **state)
{
    scratch_folder *s = *state;
    const char *good = run_rod(s), *after_four = line_at(good, 402);
    const struct {
        const char *end, *words;
        int code, other_code;
    } cuts[] = {{after_four, "4 of 10 s", 3, 3},
                {cell_at(after_four, column_of(good, "rod.R_z")) + 4, "cut.csv:403", 2, 2},
                {line_at(good, 2), "cut.csv", 3, 2},
                {line_at(good, 1), "cut.csv", 3, 2}};
    for (size_t i = 0; i < COUNT_OF(cuts); i++) {
        scratch_write_bytes(s, "cut.csv", good, (size_t)(cuts[i].end - good));
        const process_result results[] = {plumbline(s, "compare", "cut.csv", "good.csv"),
                                          plumbline(s, "compare", "good.csv", "cut.csv"),
                                          plumbline(s, "compare", "cut.csv", "good.csv", "--model", "rod.fds"),
                                          plumbline(s, "compare", "good.csv", "cut.csv", "--model", "rod.fds")};
        for (size_t k = 0; k < COUNT_OF(results); k++) {
            if (results[k].exit_code != cuts[i].other_code) assert_exit(results[k], cuts[i].code);
            assert_contains(results[k].output, cuts[i].words);
        }
        assert_int_not_equal(plumbline(s, "compare", "cut.csv", "cut.csv", "--model", "rod.fds").exit_code, 0);
        assert_int_not_equal(plumbline(s, "verify", "rod.fds", "--results", "cut.csv").exit_code, 0);
    }
}

/* Leaves the YAML, the CSV and the report in a folder of the locale's name. */
static void work_under(scratch_folder *s, const char *locale)
{
    const char *folder = scratch_path(s, arena_format(&s->arena, "under %s", locale));
    assert_ok(file_make_folders(folder, NULL), NULL);
    archive_copy(s, "tests/data/field/rod", arena_format(&s->arena, "under %s/rod", locale), false);
    setenv("LC_ALL", locale, 1);
    const process_result results[] = {program_run_in(&s->arena, folder, "convert", "rod.fds", "-o", "rod.yaml"),
                                      program_run_in(&s->arena, folder, "run", "rod.yaml", "-o", "rod.csv"),
                                      program_run_in(&s->arena, folder, "verify", "rod.yaml", "-o", "out")};
    unsetenv("LC_ALL");
    for (size_t i = 0; i < COUNT_OF(results); i++)
        assert_exit(results[i], 0);
    assert_contains(results[2].output, "1.93333");
}

static void a_german_locale_changes_no_byte(void **state)
{
    scratch_folder *s = *state;
    const char *const build[] = {"localedef", "-i", "de_DE", "-f", "UTF-8", scratch_path(s, "de_DE.UTF-8"), NULL};
    const char *const ask[] = {"env", "LC_ALL=de_DE.UTF-8", "locale", "decimal_point", NULL};
    process_result result;
    if (process_run(&s->arena, &(process_request){.argv = build}, &result, NULL) != MB_OK) {
        print_message("Skipped: no German locale can be built; install the package locales.\n");
        skip();
    }
    setenv("LOCPATH", s->path, 1);
    /* glibc's newlocale never frees its copy of LOCPATH. */
    setenv("LSAN_OPTIONS", arena_format(&s->arena, "suppressions=%s", scratch_write(s, "leaks", "leak:argz_add_sep\n")),
           1);
    assert_ok(process_run(&s->arena, &(process_request){.argv = ask}, &result, NULL), NULL);
    assert_string_equal(result.output, ",\n");
    work_under(s, "de_DE.UTF-8");
    work_under(s, "C");
    unsetenv("LOCPATH");
    unsetenv("LSAN_OPTIONS");
    assert_true(text_equal(scratch_read(s, "under C/rod.yaml"), scratch_read(s, "under de_DE.UTF-8/rod.yaml")));
    assert_true(text_equal(scratch_read(s, "under C/rod.csv"), scratch_read(s, "under de_DE.UTF-8/rod.csv")));
    const char **names;
    size_t count, plots = 0;
    assert_ok(file_list(&s->arena, scratch_path(s, "under C/out/rod"), &names, &count, NULL), NULL);
    for (size_t i = 0; i < count; i++) {
        if (!strstr(names[i], ".svg")) continue;
        plots++;
        assert_true(text_equal(scratch_read(s, arena_format(&s->arena, "under C/out/rod/%s", names[i])),
                               scratch_read(s, arena_format(&s->arena, "under de_DE.UTF-8/out/rod/%s", names[i]))));
    }
    assert_true(plots > 0);
}

static void a_decimal_comma_is_refused(void **state)
{
    scratch_folder *s = *state;
    char *german = arena_text(&s->arena, run_rod(s));
    const char *rows = line_at(german, 1);
    for (char *c = german; *c; c++) {
        if (*c == ',') *c = ';';
        if (*c == '.' && c >= rows) *c = ',';
    }
    scratch_write(s, "german.csv", german);
    process_result result = plumbline(s, "compare", "good.csv", "german.csv");
    assert_exit(result, 2);
    assert_contains(result.errors, "decimal comma");

    scratch_replace(s, "rod.fds", "Mass = 1", "Mass = 1,5");
    result = plumbline(s, "run", "rod.fds", "-o", "heavy.csv");
    assert_exit(result, 2);
    assert_contains(result.errors, "rod.fds:7: ");
    assert_false(file_exists(scratch_path(s, "heavy.csv")));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_unit_test(a_quaternion_may_change_its_sign),
        scratch_unit_test(an_angle_does_not_wrap),
        scratch_unit_test(a_door_has_redundant_hinges),
        scratch_unit_test(the_frame_of_inertia_is_heeded),
        scratch_unit_test(nan_never_passes),
        scratch_unit_test(more_than_the_overlap_is_compared),
        scratch_unit_test(a_german_locale_changes_no_byte),
        scratch_unit_test(a_decimal_comma_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
