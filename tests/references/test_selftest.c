/* The self-test passes, files its report, and goes red when a check is blinded or made to cry wolf. */
#include "base/path.h"
#include "base/text.h"
#include "batch/selftest/selftest.h"
#include "batch/selftest/trial.h"
#include "findings/summary.h"
#include "tests/support/program.h"

static void it_passes_and_files_a_report(void **state)
{
    scratch_folder *s = *state;
    const process_result run = program_run_in(&s->arena, s->path, "selftest", "-o", "report");
    assert_exit(run, 0);
    assert_true(text_starts_with(run.output, "PASS"));
    const char *page = scratch_read(s, "report/index.html");
    static const char *const parts[] = {PLUMBLINE_VERSION,   __VERSION__,      "Signature",
                                        "Hairer and Wanner", "fault/too_fast", "9.6 % too high"};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        assert_contains(page, parts[i]);
    assert_contains(scratch_read(s, "report/junit.xml"), "failures=\"0\" errors=\"0\"");

    batch_record summary = {0};
    diag d = {0};
    assert_ok(summary_read(scratch_path(s, "report/summary.json"), &summary, &d), &d);
    assert_int_equal(batch_record_verdict(&summary), VERDICT_PASS);
    size_t references = 0;
    for (size_t i = 0; i < summary.models.count; i++) {
        const model_record *record = summary.models.items[i];
        assert_non_null(record->description);
        if (!text_starts_with(record->name, "reference/")) continue;
        assert_contains(record->description, "Source: ");
        references++;
    }
    assert_int_equal(references, reference_files.count);
    batch_record_free(&summary);
}

static void a_part_of_it_is_never_a_pass(void **state)
{
    scratch_folder *s = *state;
    const process_result part = program_run(&s->arena, "selftest", "reference/fast_rotor");
    assert_exit(part, 3);
    assert_contains(part.output, "only 1 of the");
    const process_result none = program_run(&s->arena, "selftest", "fault/nonsense");
    assert_exit(none, 2);
    assert_contains(none.errors, "no case whose name starts with \"fault/nonsense\"");
}

/* With the limits from `first` to `last` at `value`. */
static verdict verdict_with(const char *name, limit_id first, limit_id last, double value, const char *output)
{
    batch_request request = {.paths = &name, .path_count = 1, .output = output, .limits = limits_default()};
    for (limit_id i = first; i <= last; i++)
        request.limits.of[i] = value;
    batch_record batch = {0};
    diag d = {0};
    assert_ok(selftest_run(&request, NULL, &batch, &d), &d);
    const verdict overall = batch_record_verdict(&batch);
    batch_record_free(&batch);
    return overall;
}

static void it_goes_red_when_a_check_is_blind(void **state)
{
    scratch_folder *s = *state;
    static const struct {
        const char *name;
        limit_id first, last;
    } blinded[] = {{"fault/too_fast", LIMIT_ENERGY_GAIN, LIMIT_ENERGY_BODY},
                   {"fault/frozen", LIMIT_LINEAR_BALANCE, LIMIT_LINEAR_BALANCE},
                   {"fault/braked_rotor", LIMIT_ANGULAR_BALANCE, LIMIT_ANGULAR_CONSERVED},
                   {"fault/off_the_hinge", LIMIT_POSITION, LIMIT_POSITION},
                   {"fault/slow_clock", LIMIT_PATH, LIMIT_PATH},
                   {"fault/too_elastic", LIMIT_RESTITUTION, LIMIT_RESTITUTION},
                   {"fault/coarse_step", LIMIT_PERIOD, LIMIT_PERIOD}};
    for (size_t i = 0; i < COUNT_OF(blinded); i++)
        assert_int_equal(verdict_with(blinded[i].name, blinded[i].first, blinded[i].last, 1e30, s->path), VERDICT_FAIL);
    assert_contains(scratch_read(s, "index.html"), "FAIL");
    assert_contains(scratch_read(s, "junit.xml"), "<failure");
}

/* A check that objects to everything catches every fault, too. */
static void it_goes_red_when_a_check_always_objects(void **state)
{
    (void)state;
    assert_int_equal(verdict_with("fault/more_gravity", LIMIT_ENERGY_GAIN, LIMIT_ENERGY_LOSS, 1e-9, NULL),
                     VERDICT_FAIL);
    assert_int_equal(verdict_with("reference/rod_pendulum", LIMIT_PERIOD, LIMIT_PERIOD, 1e-9, NULL), VERDICT_FAIL);
}

static void no_demand_is_met_by_nan_or_by_silence(void **state)
{
    (void)state;
    finding_list rows = {0}, found = {0};
    selftest_case c = {.rows = &rows};
    const selftest_demand objection = {CHECK_ENERGY, VERDICT_FAIL, 0.1};
    assert_int_equal(selftest_demand_number(&c, "x", 1, NAN, 1)->verdict, VERDICT_FAIL);
    assert_int_equal(selftest_demand_number(&c, "x", 1, 1.2, 0.1)->verdict, VERDICT_FAIL);
    assert_int_equal(selftest_demand_verdict(&c, &found, objection)->verdict, VERDICT_FAIL);
    finding *energy = finding_add(&found, CHECK_ENERGY, SUBJECT_MODERN);
    energy->message = "";
    energy->value = 0.1;
    assert_int_equal(selftest_demand_verdict(&c, &found, objection)->verdict, VERDICT_FAIL); /* only unproven */
    energy->verdict = VERDICT_FAIL;
    assert_int_equal(selftest_demand_verdict(&c, &found, objection)->verdict, VERDICT_PASS);
    energy->value = 0.2;
    assert_int_equal(selftest_demand_verdict(&c, &found, objection)->verdict, VERDICT_FAIL);
    finding_list_free(&rows);
    finding_list_free(&found);
}

static void every_element_type_is_in_a_reference_case(void **state)
{
    (void)state;
    arena a = {0};
    lookup seen = {0};
    for (size_t i = 0; i < reference_files.count; i++) {
        const char *name = reference_files.files[i].name;
        mb_model *model = NULL;
        if (!path_has_extension(name, ".yaml")) continue;
        assert_int_equal(selftest_load(path_stem(&a, name), NULL, NULL, &model, NULL), MB_OK);
        for (size_t e = 0; e < model->elements.count; e++)
            lookup_add_name(&seen, &a, model->elements.items[e].type->help, 0);
        mb_model_free(model);
    }
    size_t missing = 0;
    for (const mb_element_type *const *type = mb_element_types; *type; type++) {
        if (lookup_find_name(&seen, (*type)->help) != LOOKUP_NONE) continue;
        print_error("no model in references/ has %s\n", (*type)->name ? (*type)->name : (*type)->help);
        missing++;
    }
    arena_free(&a);
    assert_int_equal(missing, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_unit_test(it_passes_and_files_a_report),
        scratch_unit_test(a_part_of_it_is_never_a_pass),
        scratch_unit_test(it_goes_red_when_a_check_is_blind),
        cmocka_unit_test(every_element_type_is_in_a_reference_case),
        cmocka_unit_test(it_goes_red_when_a_check_always_objects),
        cmocka_unit_test(no_demand_is_met_by_nan_or_by_silence),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
