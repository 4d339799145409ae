/* FreeDyn's result files, against those that FreeDyn wrote. */
#include <string.h>

#include "base/file.h"
#include "base/number.h"
#include "base/text.h"
#include "convert/import.h"
#include "results/result.h"
#include "results/writer.h"
#include "tests/support/models.h"
#include "tests/support/testing.h"

#define PROBES "tests/data/probes/results/"

static const char *probe_text(scratch_folder *s, const char *stem, const char *extension)
{
    file_content content;
    assert_ok(file_read_bytes(&s->arena, arena_format(&s->arena, PROBES "%s%s", stem, extension), DIAG_NOWHERE,
                              &content, NULL),
              NULL);
    return content.data;
}

/* The same bytes between the numbers, and the same numbers but for rounding. FreeDyn's points of a torque, and the
 * second point of a motion, mean nothing. */
static void assert_same_frames(const char *ours, const char *theirs, bool has_points)
{
    ours = strstr(ours, " Result File");
    theirs = strstr(theirs, " Result File");
    const size_t header = (size_t)(strstr(theirs, "\r\nData\r\n") - theirs) + 45;
    assert_memory_equal(ours, theirs, header);
    ours += header;
    theirs += header;
    for (size_t column = 0; *theirs;) {
        double a, b;
        const size_t here = number_scan(ours, &a), there = number_scan(theirs, &b);
        if (there == 0) {
            column = *theirs == '\n' ? 0 : column;
            assert_int_equal(*ours++, *theirs++);
            continue;
        }
        assert_int_equal(here - (*ours == '-'), there - (*theirs == '-'));
        const bool unloaded = has_points && column % 12 < 3 &&
                              strstr(theirs, " 0.000000000000E+00 0.000000000000E+00 0.000000000000E+00") - theirs < 64;
        if (!has_points || (column % 12 / 3 != 2 && !unloaded)) assert_near(a, b, 1e-8 * (1 + fabs(b)));
        ours += here;
        theirs += there;
        column++;
    }
    assert_string_equal(ours, "");
}

static void rewrite(scratch_folder *s, const char *stem)
{
    diag d = {0};
    fds_model *source;
    assert_ok(fds_import(arena_format(&s->arena, PROBES "%s.fds", stem), NULL, &source, &d), &d);
    mb_model *model = model_from_doc(source->tree);
    result_file *read;
    assert_ok(result_open(arena_format(&s->arena, PROBES "%s.mrf", stem), model, &source->layout, &read, &d), &d);
    if (read->flaws.count) fail_msg("%s", read->flaws.items[0].message);
    const char *path = scratch_path(s, arena_format(&s->arena, "%s.srf", stem));
    result_writer *writer;
    frame row;
    assert_true(frame_allocate(&s->arena, track_layout(read->frames), &row));
    assert_ok(result_writer_open(path, model, &source->layout, track_layout(read->frames), &writer, &d), &d);
    for (size_t i = 0; i < track_count(read->frames); i++) {
        assert_ok(track_read(read->frames, i, &row, &d), &d);
        assert_ok(result_writer_add(writer, &row, &d), &d);
    }
    assert_false(file_exists(path));
    assert_ok(result_writer_finish(writer, true, &d), &d);
    result_writer_free(writer);
    for (legacy_file file = 0; file < LEGACY_FILES; file++) {
        const char *ours = scratch_read(s, arena_format(&s->arena, "%s%s", stem, legacy_extension(file)));
        assert_contains(ours, "\r\nWritten by plumbline");
        assert_same_frames(ours, probe_text(s, stem, legacy_extension(file)), file == LEGACY_FRF || file == LEGACY_CRF);
    }
    const char *theirs = scratch_write(s, "theirs.arf", probe_text(s, stem, ".arf"));
    assert_int_equal(
        result_writer_open(scratch_path(s, "theirs.srf"), model, NULL, track_layout(read->frames), &writer, &d),
        MB_BAD_INPUT);
    assert_diag(&d, "never replaces FreeDyn's results");
    assert_string_equal(scratch_read(s, theirs), probe_text(s, stem, ".arf"));
    result_free(read);
    assert_ok(result_open(PROBES "failed.srf", model, &source->layout, &read, &d), &d);
    assert_true(result_worst_flaw(read)->voids);
    assert_contains(result_worst_flaw(read)->message, "is not of this model");
    result_free(read);
    mb_model_free(model);
    fds_model_free(source);
    diag_free(&d);
}

static void what_is_read_is_written_as_freedyn_writes_it(void **state)
{
    rewrite(*state, "joints");
    rewrite(*state, "loads");
}

static void the_status_tells_of_a_failed_run(void **state)
{
    (void)state;
    result_file *read;
    assert_ok(result_open(PROBES "failed.lrf", NULL, NULL, &read, NULL), NULL);
    assert_int_equal(read->corrections, 24);
    assert_non_null(read->files[LEGACY_SRF]);
    assert_int_equal(result_worst_flaw(read)->kind, FLAW_INCOMPLETE);
    assert_contains(result_worst_flaw(read)->message, "minimum step size");
    result_free(read);
}

/* The files of `loads`, with `old` replaced in one of them; without a replacement it is cut off there. */
static void expect_flaw(scratch_folder *s, const char *extension, const char *old, const char *replacement,
                        result_flaw_kind kind, const char *words)
{
    static const char *const all[] = {".srf", ".vrf", ".mrf", ".status"};
    for (size_t i = 0; i < COUNT_OF(all); i++)
        scratch_write(s, arena_format(&s->arena, "x%s", all[i]), probe_text(s, "loads", all[i]));
    const char *text = probe_text(s, "loads", extension), *at = strstr(text, old);
    assert_non_null(at);
    scratch_write(s, arena_format(&s->arena, "x%s", extension),
                  arena_format(&s->arena, "%.*s%s%s", (int)(at - text), text, replacement ? replacement : "",
                               replacement ? at + strlen(old) : ""));
    result_file *read;
    diag d = {0};
    assert_ok(result_open(scratch_path(s, "x.srf"), NULL, NULL, &read, &d), &d);
    assert_non_null(result_worst_flaw(read));
    assert_contains(result_worst_flaw(read)->message, words);
    assert_int_equal(result_worst_flaw(read)->kind, kind);
    result_free(read);
}

static void unsound_archives_are_named_as_such(void **state)
{
    expect_flaw(*state, ".status", ":49 2026", ":50 2026", FLAW_STALE, "x.srf is stale");
    expect_flaw(*state, ".vrf", ":49 2026", ":49 2025", FLAW_STALE, "x.vrf is stale and was left out");
    expect_flaw(*state, ".vrf", ":49 2026", ":49 2027", FLAW_MIXED_RUNS, "x.vrf is from another run");
    expect_flaw(*state, ".mrf", "1.000000000000E-02\r", "1.500000000000E-02\r", FLAW_MIXED_RUNS, "t = 0.015");
    expect_flaw(*state, ".mrf", "1.000000000000E-02\r", NULL, FLAW_MIXED_RUNS, "x.mrf ends before t = 0.01");
    expect_flaw(*state, ".mrf", "139478E-03", NULL, FLAW_CUT_OFF, "x.mrf:23:");
    expect_flaw(*state, ".mrf", "Topology", NULL, FLAW_CUT_OFF, "x.mrf:13:");
    expect_flaw(*state, ".mrf", "2.605283139478E-03", "-NAN(IND)", FLAW_NOT_FINITE,
                "measure 8 is not a finite number at t = 0.01");
    expect_flaw(*state, ".status", "Computation has been", NULL, FLAW_INCOMPLETE, "did not finish");
}

static void blanks_at_line_ends_do_not_change_the_frames(void **state)
{
    scratch_folder *s = *state;
    for (int padded = 0; padded < 2; padded++) {
        text_buffer text = {0};
        for (const char *c = probe_text(s, "loads", ".mrf"); *c; c++)
            if (*c == '\r' && padded)
                text_add(&text, " ");
            else if (*c != ' ' || c[1] != '\r')
                text_add_char(&text, *c);
        result_file *read;
        assert_ok(result_open(scratch_write(s, "x.mrf", text_view(&text)), NULL, NULL, &read, NULL), NULL);
        assert_int_equal(track_layout(read->frames)->width[FRAME_MEASURE], 2);
        assert_int_equal(track_count(read->frames), 4);
        result_free(read);
        text_free(&text);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {scratch_unit_test(what_is_read_is_written_as_freedyn_writes_it),
                                       scratch_unit_test(blanks_at_line_ends_do_not_change_the_frames),
                                       cmocka_unit_test(the_status_tells_of_a_failed_run),
                                       scratch_unit_test(unsound_archives_are_named_as_such)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
