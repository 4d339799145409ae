/* plot and animate, as a user calls them. */
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/text.h"
#include "tests/support/program.h"
#include <sys/stat.h>
#include <unistd.h>

static const char *const thrown = "model: thrown\n"
                                  "gravity: [0, -10, 0]\n"
                                  "bodies: {stone: {mass: 1, inertia: [1, 1, 1], angular_velocity: [0, 0, 100]}}\n"
                                  "solver: {type: HHT, end_time: 1, step: 0.002, output_step: 0.01}\n";

/* Zero but for one row at +7 and one at -3, among far more rows than a picture has points. */
static const char *write_spikes(scratch_folder *s)
{
    text_buffer csv = {0};
    text_add(&csv, "t,gauge 1.25,other\n");
    for (int i = 0; i < 20000; i++)
        text_format(&csv, "%d,%d,0.1\n", i, i == 7777 ? 7 : i == 13001 ? -3 : 0);
    const char *path = scratch_write(s, "spikes.csv", text_view(&csv));
    text_free(&csv);
    return path;
}

static void a_picture_keeps_single_rows_and_labels_its_axes(void **state)
{
    scratch_folder *s = *state;
    assert_exit(program_run(&s->arena, "plot", write_spikes(s), "gauge 1.25", "-o", scratch_path(s, "p.svg")), 0);
    const char *svg = scratch_read(s, "p.svg");
    /* The axis fits what is drawn, so these ticks are there only if both spikes are. */
    assert_contains(svg, ">6<");
    assert_contains(svg, ">-2<");
    assert_contains(svg, ">time t<");
    assert_contains(svg, ">gauge 1.25<"); /* gnuplot would read a plain digit as part of the escape before it */
}

static void a_table_has_every_row_of_the_chosen_channels(void **state)
{
    scratch_folder *s = *state;
    assert_exit(program_run(&s->arena, "plot", write_spikes(s), "other", "gau*", "-o", scratch_path(s, "p.csv")), 0);
    const char *csv = scratch_read(s, "p.csv");
    assert_true(text_starts_with(csv, "t,other,gauge 1.25\n0,0.1,0\n"));
    assert_contains(csv, "\n7776,0.1,0\n7777,0.1,7\n7778,0.1,0\n");
    assert_true(text_ends_with(csv, "\n19999,0.1,0\n"));
}

static void freedyns_files_are_plotted_by_the_models_names(void **state)
{
    scratch_folder *s = *state;
    const process_result listed =
        program_run(&s->arena, "plot", "legacy-models/crane.srf", "--model", "legacy-models/crane.fds");
    assert_exit(listed, 0);
    assert_contains(listed.output, "\nload.R_z\n");
    assert_contains(listed.output, ".body1_force_x\n");
}

static void assert_refused(process_result result, const char *words)
{
    assert_exit(result, 2);
    assert_contains(result.errors, words);
}

static void wrong_requests_write_nothing(void **state)
{
    scratch_folder *s = *state;
    arena *a = &s->arena;
    const char *csv = scratch_write(s, "r.csv", "t,speed\n0,1\n1,2\n"), *model = scratch_write(s, "m.yaml", thrown);
    const char *svg = scratch_path(s, "p.svg"), *gif = scratch_path(s, "p.gif");
    assert_refused(program_run(a, "plot", csv, "sped", "-o", svg), "did you mean \"speed\"?");
    assert_refused(program_run(a, "plot", csv, "speed", "-o", gif), "use .svg, .png, .pdf or .csv");
    assert_refused(program_run(a, "plot", csv, "speed", "-o", csv), "this file is an input");
    assert_refused(program_run(a, "animate", model, "-o", svg), "use .gif, .webm or .html");
    assert_refused(program_run(a, "animate", model, "--frames", "1", "-o", gif), "from 2 to");
    assert_refused(program_run(a, "animate", model, "--results", csv, "-o", gif), "lack a finite position");
    assert_string_equal(scratch_read(s, "r.csv"), "t,speed\n0,1\n1,2\n");
    assert_false(file_exists(svg) || file_exists(gif));
}

/* The height in the player's frame that starts with this text. */
static double height_in(const char *page, const char *start)
{
    const char *frame = strstr(page, start);
    assert_non_null(frame);
    return strtod(strchr(frame + strlen(start), ',') + 1, NULL);
}

static void the_player_holds_the_fall_and_a_fast_spin_is_warned_of(void **state)
{
    scratch_folder *s = *state;
    const process_result result = program_run(&s->arena, "animate", scratch_write(s, "m.yaml", thrown), "--frames", "4",
                                              "-o", scratch_path(s, "p.html"));
    assert_exit(result, 0);
    assert_contains(result.errors, "1910 degrees between two frames"); /* 100 rad/s for a third of a second */
    const char *page = scratch_read(s, "p.html");
    /* g t^2 / 2, between two steps, to the six digits of the page. */
    assert_near(height_in(page, "\"frames\":[[0,[[") - height_in(page, "\n,[0.333333333,[["), 5.0 / 9, 2e-5);
}

static void a_failed_run_never_takes_the_name_of_a_whole_one(void **state)
{
    scratch_folder *s = *state;
    const char *model = arena_format(&s->arena,
                                     "%sforces: {f: {type: expression_force, body1: stone, direction: [1, 0, 0], "
                                     "force: sqrt(0.1 - t)}}\n",
                                     thrown);
    assert_exit(program_run(&s->arena, "animate", scratch_write(s, "m.yaml", model), "-o", scratch_path(s, "p.html")),
                2);
    assert_false(file_exists(scratch_path(s, "p.html")));
    assert_contains(scratch_read(s, "p.partial.html"), "<h1>m (the run failed)</h1>");
}

static void axes_have_the_units_of_the_settings(void **state)
{
    scratch_folder *s = *state;
    const char *csv = scratch_path(s, "r.csv"), *svg = scratch_path(s, "p.svg");
    scratch_write(s, "plumbline.yaml", "units: {length: mm, time: ms}");
    assert_exit(program_run(&s->arena, "run", scratch_write(s, "m.yaml", thrown), "-o", csv), 0);
    assert_exit(program_run(&s->arena, "plot", csv, "stone.Rdot_x", "stone.Rdot_y", "-o", svg), 0);
    assert_contains(scratch_read(s, "p.svg"), ">time (ms)<");
    assert_contains(scratch_read(s, "p.svg"), ">stone.Rdot_x, stone.Rdot_y (mm/ms)<");
    assert_exit(program_run(&s->arena, "plot", csv, "stone.R_y", "stone.Rdot_y", "-o", svg), 0);
    assert_contains(scratch_read(s, "p.svg"), ">stone.R_y, stone.Rdot_y<");
}

/* In place of gnuplot stands a script that interrupts the program, and then waits to be ended. */
static void an_interrupted_film_leaves_nothing(void **state)
{
    scratch_folder *s = *state;
    arena *a = &s->arena;
    assert_int_equal(chmod(scratch_write(s, "bin/gnuplot", "#!/bin/sh\nkill -TERM $PPID\nexec sleep 60\n"), 0700), 0);
    assert_int_equal(mkdir(scratch_path(s, "tmp"), 0700), 0);
    const char *const argv[] = {"env",
                                arena_format(a, "PATH=%s/bin:/usr/bin:/bin", s->path),
                                arena_format(a, "TMPDIR=%s/tmp", s->path),
                                getenv("PLUMBLINE") ? getenv("PLUMBLINE") : "build/plumbline",
                                "animate",
                                scratch_write(s, "m.yaml", thrown),
                                "-o",
                                scratch_path(s, "p.gif"),
                                NULL};
    process_result result;
    process_run(a, &(process_request){.argv = argv}, &result, NULL);
    assert_refused(result, "interrupted");
    assert_int_equal(rmdir(scratch_path(s, "tmp")), 0); /* which it does only to an empty folder */
    assert_false(file_exists(scratch_path(s, "p.gif")));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_unit_test(a_picture_keeps_single_rows_and_labels_its_axes),
        scratch_unit_test(a_table_has_every_row_of_the_chosen_channels),
        scratch_unit_test(freedyns_files_are_plotted_by_the_models_names),
        scratch_unit_test(wrong_requests_write_nothing),
        scratch_unit_test(the_player_holds_the_fall_and_a_fast_spin_is_warned_of),
        scratch_unit_test(a_failed_run_never_takes_the_name_of_a_whole_one),
        scratch_unit_test(axes_have_the_units_of_the_settings),
        scratch_unit_test(an_interrupted_film_leaves_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
