/* A full disk, a read-only folder, a closed pipe, Ctrl-C and kill -9 lose no earlier result and no baseline, and leave
 * nothing that reads as a pass. Each test starts from a night that passed, after which one model was broken. */
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "tests/support/night.h"

#define TONIGHT "verify", "models", "--baseline", "baseline", "--previous", "night", "-o", "night", "-j", "1"
#define ACCEPT "accept", "night", "--baseline", "baseline", "--reason", "later"
#define BASELINE "baseline/a.baseline.json"

typedef struct {
    scratch_folder *s;
    const char *summary, *note, *baseline;
} good_night;

static good_night have_a_good_night(scratch_folder *s)
{
    night_model(s, "a", 4, "");
    night_model(s, "b", 9, "");
    assert_exit(night_run(s, "verify", "models", "-o", "night"), 0);
    assert_exit(night_run(s, "accept", "night", "--baseline", "baseline", "--reason", "first"), 0);
    night_model(s, "a", 5, "");
    return (good_night){s, scratch_read(s, "night/summary.json"), scratch_read(s, "night/a/note.html"),
                        scratch_read(s, BASELINE)};
}

static void go_back_to(const good_night *g)
{
    night_remove(g->s, "night");
    scratch_write(g->s, "night/summary.json", g->summary);
    scratch_write(g->s, "night/a/note.html", g->note);
}

static bool holds(scratch_folder *s, const char *name, const char *text)
{
    return night_has(s, name) && strstr(scratch_read(s, name), text);
}

static void assert_nothing_is_lost(const good_night *g)
{
    assert_true(holds(g->s, "night/summary.json", g->summary) ||
                holds(g->s, "night/summary.previous.json", g->summary));
    assert_true(holds(g->s, "night/a/note.html", g->note) || holds(g->s, "night/a/note.previous.html", g->note));
    assert_string_equal(scratch_read(g->s, BASELINE), g->baseline);
}

static void assert_nothing_reads_as_a_pass(scratch_folder *s)
{
    if (night_has(s, "night/summary.json")) {
        batch_record batch = {0};
        assert_ok(summary_read(scratch_path(s, "night/summary.json"), &batch, NULL), NULL);
        assert_int_not_equal(batch_record_verdict(&batch), VERDICT_PASS);
        batch_record_free(&batch);
    }
    assert_false(holds(s, "night/index.html", "<title>PASS"));
    assert_true(!night_has(s, "night/junit.xml") || holds(s, "night/junit.xml", "<failure") ||
                holds(s, "night/junit.xml", "<error"));
    assert_false(holds(s, "night/a/note.html", "<title>PASS"));
    assert_false(holds(s, "night/a/note.md", "**PASS"));
}

/* A limit on the size of files makes writes fail half way, as a full disk does, and at another file for each size. */
static void a_full_disk(void **state)
{
    const good_night g = have_a_good_night(*state);
    for (rlim_t size = 1; size < 20000; size = size < 1000 ? size + 1500 : 2 * size) {
        go_back_to(&g);
        assert_int_equal(night_wait(night_start(g.s, (night_hardship){.largest_file = size}, TONIGHT)), 2);
        assert_nothing_is_lost(&g);
        assert_nothing_reads_as_a_pass(g.s);
    }
    assert_exit(night_run(g.s, TONIGHT), 1);
    assert_int_equal(night_wait(night_start(g.s, (night_hardship){.largest_file = 1000}, ACCEPT)), 2);
    assert_string_equal(scratch_read(g.s, BASELINE), g.baseline);
}

static void a_read_only_folder(void **state)
{
    const good_night g = have_a_good_night(*state);
    const night_hardship hardship = {.unprivileged = true};
    assert_int_equal(chmod(g.s->path, 0755) | chmod(scratch_path(g.s, "night"), 0555) |
                         chmod(scratch_path(g.s, "baseline"), 0555),
                     0);
    const int codes[] = {night_wait(night_start(g.s, hardship, TONIGHT)),
                         night_wait(night_start(g.s, hardship, ACCEPT))};
    assert_int_equal(chmod(scratch_path(g.s, "night"), 0755) | chmod(scratch_path(g.s, "baseline"), 0755), 0);
    assert_int_equal(codes[0], 2);
    assert_int_equal(codes[1], 2);
    assert_contains(scratch_read(g.s, "output"), "2 refused");
    assert_nothing_is_lost(&g);
}

static void a_closed_pipe(void **state)
{
    const good_night g = have_a_good_night(*state);
    assert_int_equal(night_wait(night_start(g.s, (night_hardship){.closed_pipes = true}, TONIGHT)), 2);
    assert_true(holds(g.s, "night/index.html", "<title>FAIL"));
    assert_nothing_is_lost(&g);
    assert_nothing_reads_as_a_pass(g.s);
}

static bool has_ended(scratch_folder *s, pid_t process)
{
    char line[256] = "";
    FILE *about = fopen(arena_format(&s->arena, "/proc/%d/stat", process), "r");
    const bool runs = about && fgets(line, sizeof line, about) && !strstr(line, ") Z");
    if (about) fclose(about);
    return !runs;
}

static void stop_in_mid_run(const good_night *g, int signal_number, int code)
{
    night_model(g->s, "a", 4, NIGHT_ENDLESS);
    const pid_t batch = night_start(g->s, (night_hardship){0}, TONIGHT), worker = night_worker_of(batch);
    assert_contains(night_run(g->s, TONIGHT).errors, "another run of plumbline is writing into this folder");
    kill(batch, signal_number);
    assert_int_equal(night_wait(batch), code);
    for (int look = 0; look < 1000 && !has_ended(g->s, worker); look++)
        usleep(10000);
    assert_true(has_ended(g->s, worker));
    assert_nothing_is_lost(g);
    assert_nothing_reads_as_a_pass(g->s);
}

static void ctrl_c(void **state)
{
    const good_night g = have_a_good_night(*state);
    stop_in_mid_run(&g, SIGINT, 3);
    assert_true(holds(g.s, "night/index.html", "The run is incomplete"));
    assert_exit(night_run(g.s, ACCEPT), 3);
    assert_string_equal(scratch_read(g.s, BASELINE), g.baseline);
}

/* tests/night/mishaps does the same at every single system call that writes. */
static void kill_9(void **state)
{
    const good_night g = have_a_good_night(*state);
    stop_in_mid_run(&g, SIGKILL, -1);
    assert_exit(night_run(g.s, ACCEPT), 2);
    night_model(g.s, "a", 5, "");
    assert_contains(night_run(g.s, TONIGHT).output, "Since the run before: 1 newly in trouble and 1 edited.");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_unit_test(a_full_disk),   scratch_unit_test(a_read_only_folder),
        scratch_unit_test(a_closed_pipe), scratch_unit_test(ctrl_c),
        scratch_unit_test(kill_9),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
