/* Files as version 0.1 stored them are users' data: each must open whole and still do its job. They are never renewed;
 * a later format gets a folder of its own beside them. */
#include <string.h>

#include "base/path.h"
#include "base/text.h"
#include "findings/policy.h"
#include "model/yaml.h"
#include "tests/support/migration.h"
#include "tests/support/night.h"

static const char *released(scratch_folder *s, const char *name)
{
    return path_absolute(&s->arena, path_join(&s->arena, "tests/data/released/0.1", name));
}

static void models_still_give_their_baselines_and_carry_their_history_on(void **state)
{
    scratch_folder *s = *state;
    const process_result result = night_run(s, "verify", released(s, "models"), "--baseline", released(s, "baseline"),
                                            "--previous", released(s, "night"), "-o", "out");
    assert_exit(result, 0);
    assert_contains(result.output, "PASS: All 6 models passed.");
    assert_null(strstr(result.errors, "warning"));
    assert_int_equal(summary_finding(s, "rigs/winch", CHECK_REFERENCE, SUBJECT_MODERN).verdict, VERDICT_PASS);
    assert_int_equal(summary_finding(s, "damped", CHECK_ENERGY, SUBJECT_MODERN).verdict, VERDICT_WAIVED);
    assert_null(strstr(result.output, "added"));
    assert_contains(scratch_read(s, "out/summary.json"), "\"trend\"");
    assert_contains(summary_finding(s, "damped", CHECK_BASELINE, SUBJECT_MODERN).message,
                    "The reason given: the samples of 0.1");
}

static void a_converted_model_is_still_known_as_unedited(void **state)
{
    assert_int_equal(doc_yaml_state(released(*state, "models/converted.yaml")), DOC_FILE_UNEDITED);
}

static void every_key_of_the_settings_still_has_its_effect(void **state)
{
    policy_library library = {0};
    const check_limits standard = limits_default();
    const policy damped = policy_of_model(&library, released(*state, "models/damped.yaml"), &standard);
    const policy winch = policy_of_model(&library, released(*state, "models/rigs/winch.yaml"), &standard);
    assert_null(damped.fault);
    assert_int_equal(library.warnings.count, 0);
    assert_near(damped.limits.of[LIMIT_PATH], 0.01, 0);
    assert_near(damped.limits.of[LIMIT_ENERGY_LOSS], 1e-5, 0);
    assert_near(winch.limits.of[LIMIT_ENERGY_BODY], 0.02, 0);
    assert_string_equal(winch.units.mass, "kg");
    assert_int_equal(winch.reading, POLICY_READING_FREEDYN);
    assert_int_equal(damped.waivers.count, 1);
    assert_string_equal(damped.waivers.items[0].element, "block");
    assert_string_equal(damped.waivers.items[0].expires, "2999-12-31");
    policy_library_free(&library);
}

/* Written again, it has every line that it had, in their order. Further fields may stand between them. */
static void assert_summary_opens_whole(scratch_folder *s, const char *name)
{
    batch_record batch = {0};
    diag d = {0};
    assert_ok(summary_read(released(s, name), &batch, &d), &d);
    assert_ok(summary_write(scratch_path(s, "again.json"), &batch, &d), &d);
    batch_record_free(&batch);
    const char *again = scratch_read(s, "again.json");
    for (const char *at = scratch_read(s, released(s, name)); *at; at += strcspn(at, "\n") + 1) {
        const size_t length = strcspn(at, "\n");
        const char *line = arena_slice(&s->arena, at, length - (at[length - 1] == ','));
        assert_contains(again, line);
        again = strstr(again, line) + strlen(line);
    }
}

static void summaries_open_whole(void **state)
{
    assert_summary_opens_whole(*state, "night/summary.json");
    assert_summary_opens_whole(*state, "migration_shard/summary.json");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_unit_test(models_still_give_their_baselines_and_carry_their_history_on),
        scratch_unit_test(a_converted_model_is_still_known_as_unedited),
        scratch_unit_test(every_key_of_the_settings_still_has_its_effect),
        scratch_unit_test(summaries_open_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
