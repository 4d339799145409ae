#include <libxml/parser.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "reports/drawing/plot.h"
#include "reports/note/note.h"
#include "reports/overview/overview.h"
#include "reports/terminal.h"
#include "tests/support/testing.h"

#define ODD_NAME "=<b>&#x \"ä\" `echo x`|"

static finding *add(model_record *record, check_id check, finding_subject subject, double value)
{
    finding *f = finding_add(&record->findings, check, subject);
    f->value = value;
    f->limit = 0.01;
    f->verdict = verdict_judge(value, 0, f->limit);
    f->message = "It was measured.";
    return f;
}

static finding *add_model(batch_record *batch, const char *name, double value)
{
    model_record *record = model_record_create(name);
    record->note = finding_text(&record->findings, "%s/note.html", name);
    batch_record_add(batch, record);
    return add(record, CHECK_ENERGY, SUBJECT_MODERN, value);
}

static finding_plot *add_plot(model_record *record, finding *f, const char *label, double height)
{
    finding_plot *plot = finding_add_plot(&record->findings, f, label, label, label);
    finding_series *series = finding_add_series(&record->findings, plot, label);
    for (int i = 0; i < 50; i++)
        finding_series_add(series, i, height);
    return plot;
}

static void assert_well_formed(const char *path)
{
    xmlDocPtr parsed = xmlReadFile(path, NULL, XML_PARSE_NONET);
    assert_non_null(parsed);
    xmlFreeDoc(parsed);
}

static void names_stay_text_in_every_file(void **state)
{
    scratch_folder *s = *state;
    batch_record batch = {0};
    finding *f = add_model(&batch, ODD_NAME, 0.5);
    f->message = f->element = ODD_NAME "\x01\xff";
    add_plot(batch.models.items[0], f, ODD_NAME, 1)->x_label = "time (s)";
    model_record_set_units(batch.models.items[0], &(record_units){.time = "<µs>"});
    f->remedy = "lower `step`, not a`b`c or `<i>`";
    diag d = {0};
    assert_ok(overview_write(s->path, &batch, &d), &d);
    assert_ok(note_write(s->path, batch.models.items[0], NULL, &d), &d);
    assert_contains(scratch_read(s, "index.html"),
                    "href=\"%3D%3Cb%3E%26%23x%20%22%C3%A4%22%20%60echo%20x%60%7C/note.html\"");
    assert_null(strstr(scratch_read(s, "index.html"), "=<b>"));
    assert_null(strstr(scratch_read(s, ODD_NAME "/note.html"), "=<b>"));
    assert_contains(scratch_read(s, ODD_NAME "/note.html"), "href=\"../index.html\"");
    assert_contains(scratch_read(s, ODD_NAME "/note.md"), "# \\=&lt;b&gt;&amp;\\#x \"ä\" \\`echo x\\`\\|\n");
    assert_contains(scratch_read(s, "summary.csv"), "\n\"'=<b>&#x \"\"ä\"\" `echo x`|\",fail,energy,");
    assert_contains(scratch_read(s, ODD_NAME "/plot-1.svg"), "ä\" `echo x`|");
    assert_contains(scratch_read(s, ODD_NAME "/plot-1.svg"), "time (&lt;µs");
    assert_well_formed(scratch_path(s, ODD_NAME "/plot-1.svg"));
    assert_well_formed(scratch_path(s, "junit.xml"));
    assert_contains(scratch_read(s, "index.html"), "Lower <code>step</code>, not a`b`c or `&lt;i&gt;`.");
    assert_contains(scratch_read(s, ODD_NAME "/note.html"), "Lower <code>step</code>, not");
    assert_contains(scratch_read(s, ODD_NAME "/note.md"), "Lower `step`, not a\\`b\\`c");
    batch_record_free(&batch);
}

static void the_index_puts_news_first_and_groups_by_cause(void **state)
{
    scratch_folder *s = *state;
    batch_record batch = {.date = "2030-01-01T02:00:00Z"};
    add_model(&batch, "a", 0.009);
    add_model(&batch, "b", 1)->cause = "lose energy";
    add_model(&batch, "c", 1)->cause = "lose energy";
    add_model(&batch, "d", 1)->news = NEWS_NEW;
    finding *waived = add_model(&batch, "e", 1);
    waived->verdict = VERDICT_WAIVED;
    waived->waiver = (finding_waiver){"known", "2030-01-20", 2};
    finding_add(&batch.models.items[4]->findings, CHECK_CONSTRAINTS, SUBJECT_MODERN)->verdict = VERDICT_PASS;
    diag d = {0};
    assert_ok(overview_write(s->path, &batch, &d), &d);
    static const char *const in_order[] = {"Of 5 models, 3 failed and 2 passed.",
                                           "1 model is newly in trouble",
                                           "2 models lose energy",
                                           "1 model fails the energy check",
                                           "1 model has a waiver that is about to expire",
                                           "1 model passes narrowly",
                                           "All models",
                                           ">e</a>",
                                           "Worst check\">energy<",
                                           "Waived: energy."};
    const char *at = scratch_read(s, "index.html");
    for (size_t i = 0; i < COUNT_OF(in_order); i++) {
        assert_contains(at, in_order[i]);
        at = strstr(at, in_order[i]);
    }
    batch_record_free(&batch);
}

static void an_interrupted_batch_reads_as_a_pass_nowhere(void **state)
{
    scratch_folder *s = *state;
    batch_record batch = {.partial = true};
    add_model(&batch, "a", 0);
    diag d = {0};
    assert_ok(overview_write(s->path, &batch, &d), &d);
    assert_contains(scratch_read(s, "index.html"), "<title>UNPROVEN");
    assert_contains(scratch_read(s, "junit.xml"), "<failure type=\"unproven\"");
    assert_contains(scratch_read(s, "summary.csv"), "\n,unproven,");
    FILE *log = fopen(scratch_path(s, "log"), "w");
    assert_non_null(log);
    terminal_print_batch(log, &batch, NULL, true);
    fclose(log);
    assert_string_equal(scratch_read(s, "log"), "UNPROVEN: The run is incomplete. 1 model passed.\n");
    batch_record_free(&batch);
}

static void a_migration_note_tells_a_fault_from_an_inaccuracy(void **state)
{
    scratch_folder *s = *state;
    batch_record batch = {0};
    add_model(&batch, "rotor", 0);
    model_record *record = batch.models.items[0];
    record->migration = true;
    add(record, CHECK_CONVERSION, SUBJECT_MODERN, 0);
    add(record, CHECK_MATCH, SUBJECT_LEGACY, 0);
    add(record, CHECK_CONVERGENCE, SUBJECT_FILE, 0.3)->counts = false;
    diag d = {0};
    assert_ok(note_write(s->path, record, NULL, &d), &d);
    assert_contains(scratch_read(s, "rotor/note.md"), "**PASS.** The conversion is faithful");
    assert_contains(scratch_read(s, "rotor/note.md"), "## FreeDyn's own result is inaccurate");
    assert_contains(scratch_read(s, "rotor/note.md"), "do not bound the error");
    add(record, CHECK_ENERGY, SUBJECT_FILE, 0.3)->counts = false;
    assert_ok(note_write(s->path, record, NULL, &d), &d);
    assert_contains(scratch_read(s, "rotor/note.md"), "## FreeDyn's own result is wrong");
    batch_record_free(&batch);
}

static void odd_plots_stop_no_other_and_a_missing_gnuplot_is_said(void **state)
{
    scratch_folder *s = *state;
    batch_record batch = {0};
    finding *f = add_model(&batch, "m", 0);
    model_record *record = batch.models.items[0];
    add_plot(record, f, "zeros", 0)->logarithmic_y = true;
    add_plot(record, f, "nothing", NAN);
    const finding_plot *flat = add_plot(record, f, "flat", 3);
    diag d = {0};
    assert_ok(note_write(s->path, record, NULL, &d), &d);
    assert_false(file_exists(scratch_path(s, "m/plot-2.svg")));
    assert_well_formed(scratch_path(s, "m/plot-3.svg"));
    assert_ok(plot_write(scratch_path(s, "p.png"), flat, &d), &d);
    assert_ok(plot_write(scratch_path(s, "p.pdf"), flat, &d), &d);
    assert_contains(scratch_read(s, "m/plot-3.svg"), "flat");
    assert_null(strstr(scratch_read(s, "m/plot-3.svg"), "zeros"));

    const char *path = arena_text(&s->arena, getenv("PATH"));
    setenv("PATH", s->path, 1);
    const mb_status status = note_write(s->path, record, NULL, &d);
    setenv("PATH", path, 1);
    assert_ok(status, &d);
    assert_contains(scratch_read(s, "m/note.html"), "The plots are missing");
    assert_false(file_exists(scratch_path(s, "m/plot-3.svg")));
    batch_record_free(&batch);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_unit_test(names_stay_text_in_every_file),
        scratch_unit_test(the_index_puts_news_first_and_groups_by_cause),
        scratch_unit_test(an_interrupted_batch_reads_as_a_pass_nowhere),
        scratch_unit_test(a_migration_note_tells_a_fault_from_an_inaccuracy),
        scratch_unit_test(odd_plots_stop_no_other_and_a_missing_gnuplot_is_said),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
