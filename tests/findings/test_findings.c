#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "findings/summary.h"
#include "tests/support/testing.h"

static finding *add(model_record *record, check_id check, verdict v)
{
    finding *f = finding_add(&record->findings, check, SUBJECT_MODERN);
    f->verdict = v;
    return f;
}

static void a_figure_passes_only_with_its_uncertainty(void **state)
{
    (void)state;
    assert_int_equal(verdict_judge(0.5, 0.5, 1), VERDICT_PASS);
    assert_int_equal(verdict_judge(0.9, 0.2, 1), VERDICT_UNPROVEN);
    assert_int_equal(verdict_judge(1.1, 0.2, 1), VERDICT_UNPROVEN);
    assert_int_equal(verdict_judge(1.3, 0.2, 1), VERDICT_FAIL);
    assert_int_equal(verdict_judge(NAN, 0, 1), VERDICT_FAIL);
    assert_int_equal(verdict_judge(INFINITY, INFINITY, 1), VERDICT_FAIL);
    assert_int_equal(verdict_judge(0, NAN, 1), VERDICT_UNPROVEN);
}

static void nothing_passes_without_a_measurement(void **state)
{
    (void)state;
    batch_record batch = {0};
    assert_int_equal(batch_record_verdict(&batch), VERDICT_UNPROVEN);
    model_record *record = model_record_create("m");
    batch_record_add(&batch, record);
    add(record, CHECK_RUN, VERDICT_PASS);
    add(record, CHECK_ENERGY, VERDICT_SKIPPED);
    add(record, CHECK_ENERGY, VERDICT_FAIL)->counts = false;
    assert_int_equal(batch_record_verdict(&batch), VERDICT_UNPROVEN);
    add(record, CHECK_CONSTRAINTS, VERDICT_PASS);
    assert_int_equal(batch_record_verdict(&batch), VERDICT_PASS);
    batch.partial = true;
    assert_int_equal(batch_record_verdict(&batch), VERDICT_UNPROVEN);
    batch_record_free(&batch);
}

static void a_long_series_keeps_its_peaks_in_order(void **state)
{
    (void)state;
    random_state random = {7};
    for (int trial = 0; trial < 20; trial++) {
        finding_list list = {0};
        finding *f = finding_add(&list, CHECK_ENERGY, SUBJECT_MODERN);
        finding_series *series = finding_add_series(&list, finding_add_plot(&list, f, "", "", ""), "");
        const int count = random_integer(&random, 10, 30000), peak = random_integer(&random, 0, count - 2);
        for (int i = 0; i < count; i++)
            finding_series_add(series, i, i == peak ? 5 : i == peak + 1 ? -5 : random_uniform(&random, -1, 1));
        assert_true(series->count <= FINDING_SERIES_CAPACITY);
        int found = 0;
        for (size_t i = 0; i < series->count; i++) {
            assert_true(i == 0 || series->x[i] >= series->x[i - 1]);
            found += (series->x[i] == peak && series->y[i] == 5) || (series->x[i] == peak + 1 && series->y[i] == -5);
        }
        assert_int_equal(found, 2);
        finding_list_free(&list);
    }
}

static void a_summary_reads_back_as_it_was_written(void **state)
{
    scratch_folder *s = *state;
    batch_record batch = {.shard_index = 2, .shard_count = 3}, read = {0};
    batch_record_start(&batch, "plumbline verify .", false);
    model_record *record = model_record_create("W\xe4sche \"1\"\n");
    batch_record_add(&batch, record);
    finding *f = add(record, CHECK_ENERGY, VERDICT_WAIVED);
    f->value = 0.1 + 0.2;
    f->uncertainty = INFINITY;
    f->news = NEWS_STILL_FAILING;
    f->waiver = (finding_waiver){"known", "2030-01-01", 0.5};
    model_record_add_file(record, "model", scratch_write(s, "m.yaml", "abc"));
    diag d = {0};
    assert_ok(summary_write(scratch_path(s, "a.json"), &batch, &d), &d);
    assert_contains(scratch_read(s, "a.json"), "\"uncertainty\": null");
    assert_contains(scratch_read(s, "a.json"), "ba7816bf8f01cfea"); /* SHA-256 of "abc", FIPS 180 */
    assert_ok(summary_read(scratch_path(s, "a.json"), &read, &d), &d);
    assert_string_equal(read.models.items[0]->name, "Wäsche \"1\"\n");
    assert_near(read.models.items[0]->findings.all.items[0]->value, 0.1 + 0.2, 0);
    assert_ok(summary_write(scratch_path(s, "b.json"), &read, &d), &d);
    assert_string_equal(scratch_read(s, "a.json"), scratch_read(s, "b.json"));
    batch_record_free(&batch);
    batch_record_free(&read);
}

static void a_doubtful_summary_is_refused(void **state)
{
    static const char *const cases[][2] = {
        {"{\"format\": 2, \"models\": []}", "format 2"},
        {"{\"format\": 1,\n\"models\": [", ":2: this is no summary"},
        {"[]", "no object"},
        {"{\"format\": 1, \"verdict\": \"pass\", \"models\": []}", "\"verdict\" is missing or wrong"},
        {"{\"format\": 1, \"models\": [{\"name\": \"m\", \"checks\": [{\"check\": \"luck\"}]}]}", "\"check\""},
    };
    batch_record batch = {0};
    diag d = {0};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_int_equal(summary_read(scratch_write(*state, "s.json", cases[i][0]), &batch, &d), MB_BAD_INPUT);
        assert_diag(&d, cases[i][1]);
        diag_free(&d);
    }
    const char *extended = "{\"format\": 1, \"verdict\": \"unproven\", \"models\": [], \"later\": [1]}";
    assert_ok(summary_read(scratch_write(*state, "s.json", extended), &batch, &d), &d);
    batch_record_free(&batch);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_figure_passes_only_with_its_uncertainty),
        cmocka_unit_test(nothing_passes_without_a_measurement),
        cmocka_unit_test(a_long_series_keeps_its_peaks_in_order),
        scratch_unit_test(a_summary_reads_back_as_it_was_written),
        scratch_unit_test(a_doubtful_summary_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
