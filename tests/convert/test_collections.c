/* Every rigid model at hand converts, loads, and survives YAML and back. */
#include "base/file.h"
#include "base/path.h"
#include "model/yaml.h"
#include "tests/support/fds_text.h"

static void round_trip(scratch_folder *s, const char *path, fds_options options)
{
    diag d = {0};
    fds_model *model = NULL;
    mb_model *loaded = NULL;
    doc *back = NULL;
    const char *yaml = scratch_path(s, "out/model.yaml");
    assert_ok(fds_import(path, &options, &model, &d), &d);
    assert_ok(mb_model_load(model->tree, &loaded, &d), &d);
    mb_model_free(loaded);
    assert_ok(fds_place_data(model, yaml, &d), &d);
    assert_ok(doc_write_yaml(model->tree, yaml, &d), &d);
    assert_ok(doc_read_yaml(yaml, &back, &d), &d);
    if (!doc_equal(model->tree->root, back->root)) fail_msg("%s changes in YAML", path);
    assert_ok(fds_apply_legacy_settings(model, back, &d), &d);
    assert_ok(mb_model_load(back, &loaded, &d), &d);
    mb_model_free(loaded);
    doc_free(back);
    fds_model_free(model);
    diag_free(&d);
}

/* Returns the number of models. With `sound`, FreeDyn must have read each as it was meant. */
static int check_folder(scratch_folder *s, const char *folder, bool sound)
{
    const char **names = NULL;
    size_t count = 0;
    int models = 0;
    assert_int_equal(file_list(&s->arena, folder, &names, &count, NULL), MB_OK);
    for (size_t i = 0; i < count; i++) {
        if (!path_has_extension(names[i], ".fds")) continue;
        const char *path = path_join(&s->arena, folder, names[i]);
        round_trip(s, path, (fds_options){0});
        round_trip(s, path, (fds_options){FDS_PROFILE_V2, FDS_READING_AUTHOR});
        fds_model *model = fds_test_import(path, FDS_READING_UNSET);
        if (sound && (model->readings_differ || model->freedyn_refuses)) fail_msg("%s raises a false alarm", path);
        fds_model_free(model);
        models++;
    }
    return models;
}

static void our_own_models(void **state)
{
    assert_true(check_folder(*state, "tests/data/probes/reader", false) >= 26);
    assert_true(check_folder(*state, "tests/data/probes/solver", false) >= 14);
    assert_true(check_folder(*state, "tests/data/probes/results", true) >= 3);
    assert_true(check_folder(*state, "legacy-models", true) >= 10);
}

static void published_models(void **state)
{
    static const char *const folders[] = {"freedyn2/compare",     "freedyn2/scaling",        "official/scara",
                                          "official/single_mass", "official/spline_control", "official/two_mass"};
    int models = 0;
    for (size_t i = 0; i < COUNT_OF(folders); i++)
        models += check_folder(*state, shared_path("corpus/%s", folders[i]), true);
    assert_int_equal(models, 19);
}

static void what_freedyn_refuses_is_an_error_or_has_a_remark(void **state)
{
    scratch_folder *s = *state;
    static const char *const cases[][2] = {
        {"blend_between_bodies"},
        {"boolean_true"},
        {"decimal_comma", ":7: \"Mass = 1,5\" has a decimal comma"},
        {"division_by_measure"},
        {"list_without_commas"},
        {"missing_point"},
        {"motion_on_ground_distance"},
        {"redundant_fourbar"},
        {"spline_parameter"},
        {"step_limit"},
        {"unknown_name"},
        {"ground_as_body_1", ":18: the ground"},
        {"motion_on_velocity", ":19: a motion cannot drive"},
        {"two_solvers", ":51: there is a second Solver"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *path = arena_format(&s->arena, "tests/data/probes/reader/refused/%s.fds", cases[i][0]);
        if (cases[i][1]) {
            fds_test_refusal(path, cases[i][1]);
            continue;
        }
        round_trip(s, path, (fds_options){0});
        fds_model *model = fds_test_import(path, FDS_READING_UNSET);
        assert_true(model->freedyn_refuses);
        fds_model_free(model);
    }
}

/* With a few characters spoilt: a model, or an error that says so. The sanitizers watch the rest. */
static void damaged_files_convert_or_are_refused(void **state)
{
    static const char *const probes[] = {"step_modes",       "motion_blend", "measure_translation",
                                         "measure_rotation", "akispl_alias", "implicit_products"};
    static const char debris[] = " ,=[]()%-0e\t\n\xE4";
    scratch_folder *s = *state;
    random_state random = {1};
    for (size_t trial = 0; trial < 300; trial++) {
        file_content file;
        const char *probe =
            arena_format(&s->arena, "tests/data/probes/reader/%s.fds", probes[trial % COUNT_OF(probes)]);
        assert_int_equal(file_read_bytes(&s->arena, probe, DIAG_NOWHERE, &file, NULL), MB_OK);
        for (int edits = random_integer(&random, 1, 4); edits > 0; edits--)
            file.data[random_integer(&random, 0, (int)file.length - 1)] =
                debris[random_integer(&random, 0, sizeof debris - 2)];
        diag d = {0};
        fds_model *model = NULL;
        const fds_options options = {.reading = random_integer(&random, 0, 1) ? FDS_READING_AUTHOR : FDS_READING_UNSET};
        const mb_status status = fds_import(scratch_write(s, "m.fds", file.data), &options, &model, &d);
        assert_int_equal(status, diag_first_error(&d) ? MB_BAD_INPUT : MB_OK);
        assert_true((model != NULL) == (status == MB_OK));
        fds_model_free(model);
        diag_free(&d);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {scratch_unit_test(our_own_models), scratch_unit_test(published_models),
                                       scratch_unit_test(damaged_files_convert_or_are_refused),
                                       scratch_unit_test(what_freedyn_refuses_is_an_error_or_has_a_remark)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
