/* Models in which FreeDyn's faults show, against what FreeDyn itself (library 1.1.0) gave for them. */
#include "convert/import.h"
#include "solver/state.h"
#include "tests/support/models.h"
#include "tests/support/testing.h"

/* Above the 3e-10 that the difference formulas of a motion leave.
 */
#define AGREEMENT 5e-9

static const struct {
    const char *name;
    size_t corrections;
    mb_vec3 spin;     /* of the first body at the end, in its own axes */
    double tolerance; /* if not the usual one */
} cases[] = {
    {"motion_to_ground", 82, {0.7501719237208, 0.3798196160091, -0.3704017029514}},
    {"motion_false_torque", 104, {-0.02978018832824, -0.004697255613984, 0.01390599743163}},
    {"motion_between_moving_bodies", 79, {-0.08195579068252, -0.6392857526993, 0.4855132918115}},
    {"motion_on_distance", 80, {0.2003657030933, 1.483135931389, -1.726447637077}},
    {"motion_on_angle", 66, {-1.092398378137, -1.025123941646, -1.021194630737}},
    {"force_of_third_body", 102, {-0.5557004303777, -4.761634462356, 0.08779564519481}},
    {"forces_to_ground", 146, {-15.59428188324, 3.478505157102, 1.829145245048}},
    {"turning_gears", 46, {0, 0, 20.8329477771}},
    {"gears_in_long_steps", 97, {0, 0, 34.80558981261}},
    /* Without exact output the last time differs by 1e-6. */
    {"gears_after_wild_trials", 217, {-0.5828930471561, -3.52362519267, -6.338605013944}, 1e-5},
    {"stale_rays", 106, {0.01561710039724, 0, 0}},
    /* With the contact in the matrix there are 343 corrections, and the spin is off by more than 1e-4. */
    {"contact_matrix", 364, {-0.4957577277509, 1.882164454292, 0.7177260180658}, 1e-7},
};

static void legacy_runs_take_freedyns_corrections_to_its_results(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        arena a = {0};
        diag d = {0};
        fds_model *imported = NULL;
        const char *path = arena_format(&a, "tests/data/faults/%s.fds", cases[i].name);
        assert_ok(fds_import(path, &(fds_options){.profile = FDS_PROFILE_LEGACY}, &imported, &d), &d);
        mb_model *model = model_from_doc(imported->tree);
        mb_state *run = NULL;
        assert_ok(mb_state_create(model, NULL, &run, &d), &d);
        while (!mb_state_finished(run))
            assert_ok(mb_state_step(run, &d), &d);
        const mb_vec3 spin = mb_vec3_load(mb_state_frame(run, FRAME_HAS(FRAME_VELOCITY))->part[FRAME_VELOCITY] + 3);
        const double tolerance = fmax(AGREEMENT, cases[i].tolerance);
        testing_near(mb_norm(mb_sub(spin, cases[i].spin)), 0, tolerance * mb_norm(cases[i].spin), path, __FILE__,
                     __LINE__);
        assert_int_equal(mb_state_statistics(run)->corrections, cases[i].corrections);
        mb_state_free(run);
        mb_model_free(model);
        fds_model_free(imported);
        diag_free(&d);
        arena_free(&a);
    }
}

/* Whether FreeDyn survives such trials is chance. Where it does, we must. */
static void a_driven_angle_survives_wild_trials(void **state)
{
    (void)state;
    diag d = {0};
    fds_model *imported = NULL;
    const fds_options options = {.profile = FDS_PROFILE_LEGACY};
    assert_ok(fds_import("tests/data/faults/motion_on_angle.fds", &options, &imported, &d), &d);
    mb_model *model = model_from_doc(imported->tree);
    model->settings.step = 10;
    model->settings.exact_output = false;
    mb_state *run = NULL;
    assert_ok(mb_state_create(model, NULL, &run, &d), &d);
    while (!mb_state_finished(run))
        assert_ok(mb_state_step(run, &d), &d);
    assert_true(mb_state_statistics(run)->rejections > 0);
    mb_state_free(run);
    mb_model_free(model);
    fds_model_free(imported);
    diag_free(&d);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(legacy_runs_take_freedyns_corrections_to_its_results),
                                       cmocka_unit_test(a_driven_angle_survives_wild_trials)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
