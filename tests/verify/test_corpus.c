/* FreeDyn's own results for the public models, against the figures of a separate checker. Skipped where those models
 * are absent. */
#include "convert/import.h"
#include "tests/support/models.h"
#include "tests/support/verdicts.h"

#ifdef __SANITIZE_ADDRESS__
#define WITH_LONG_RUNS false /* too slow under the sanitizers */
#else
#define WITH_LONG_RUNS true
#endif

typedef struct {
    const char *path;
    double gain, loss, body, linear, angular;
    const char *verdicts, *positions_alone, *every_fifth; /* the last of the positions alone */
    bool is_long;
} expectation;

#define COMPARE "freedyn2/compare/"
static const expectation corpus[] = {
    {"official/single_mass/single_mass_oscillator", 5e-6, 2e-6, 5e-6, 7e-6, 0, "PPP-P-"},
    {"official/spline_control/spline_control_oscillator", 5e-6, 2e-6, 5e-6, 7e-6, 0, "PPP-P-", .is_long = true},
    {"official/scara/OptCtrl_SCARA", 4e-6, 2e-4, 7e-5, 1e-4, 3e-5, "PPPPP-", "PPPPP-", "PPPPP-", true},
    {"official/two_mass/OptCtrl_TwoMass", 8e-7, 9e-7, 1e-6, 7e-7, 0, "PPP-P-", "PPP-P-", "PPP-P-", true},
    {COMPARE "pendulum", 5e-8, 1.2e-3, 5e-5, 7e-5, 3e-5, "PPPPPP", "PPPPPP", "PPPPPP"},
    {COMPARE "double_pendulum", 2e-4, 2.1e-3, 4e-4, 4e-4, 3e-4, "PPPPP-", "PUPPP-", "PUUUP-", true},
    {COMPARE "driven_base", 3e-4, 7e-4, 1e-3, 3e-4, 0, "PPP-P-", "PPP-P-", "PUU-P-", true},
    {COMPARE "driven_rotor", 1e-5, 4e-4, 1.8e-3, 0, 2e-4, "PP-PP-", "PP-PP-", "PP-PP-"},
    {COMPARE "forced_oscillator", 2e-6, 8e-6, 8e-6, 8e-6, 0, "PPP-P-", "PPP-P-", "PPP-P-"},
    {COMPARE "spline_spring", 4e-5, 2e-5, 4e-5, 5e-5, 0, "PPP-P-", "PPP-P-", "PUU-P-"},
    {COMPARE "spring_chain", 1e-6, 4e-4, 4.2e-3, 8e-6, 5e-4, "PPPPP-", "PPPPP-", "PUUUP-", true},
    {COMPARE "free_body", 0, 1.8e-3, 1.9e-3, 0, 1e-3, "PPPPP-", "PPPPP-", "PPPPP-"},
    {COMPARE "fast_rotor_modified", 3e-4, 0, 3e-4, 0, 2e-4, "PPPPP-", "PPPUP-", "PUUUP-"},
    {COMPARE "rotated_gui_defaults", 0, 9.3e-3, 1.003e-2, 0, 5.1e-3, "PFPPP-", "PUPPP-", "PUPPP-"},
    {COMPARE "torsion_disks", 5e-9, 4.1e-2, 4.0e-2, 0, 4.1e-3, "PF-PP-", "PF-PP-", "PF-PP-", true},
    {COMPARE "dzhanibekov", 0, 2.4e-2, 2.4e-2, 0, 1.2e-2, "PFPFP-", "PFPFP-", "PFPFP-"},
    {COMPARE "step_control", 0, 3.1e-2, 3.1e-2, 0, 1.7e-2, "PFPFP-", "PFPFP-", "PUPUP-"},
    {COMPARE "fast_rotor", 0, 0.47, 0.47, 0, 0.28, "PFPFP-", "PFPUP-", "PUUUP-"},
    {"freedyn2/scaling/car_1", 0, 8.6e-2, 0.18, 6e-4, 4.5e-2, "PFPFP-", "PFPFP-", "PUUUP-", true},
};

/* Figures above 1e-3 are known to two digits, smaller ones to one, and 0 stands for less than 1e-9. */
static void assert_about(double found, double expected)
{
    assert_near(isnan(found) ? 0 : found, expected, 1e-9 + (expected > 1e-3 ? 0.1 : 0.5) * expected);
}

static finding_list judge(const mb_model *model, const result_file *file, track *tight, size_t every, unsigned without)
{
    const check_limits limits = limits_default();
    finding_list list = {0};
    diag d = {0};
    track *rows = spoiled_copy(file->frames, every, without, NULL);
    assert_ok(verify_file(model, rows, &(verify_file_options){.tight = tight, .source = file}, &limits, &list, &d), &d);
    track_free(rows);
    return list;
}

static void judge_results(void **state)
{
    const expectation *wanted = *state;
    if (wanted->is_long && !WITH_LONG_RUNS) skip();
    const char *path = shared_path("corpus/%s.fds", wanted->path),
               *results = shared_path("corpus/%s.srf", wanted->path);
    const check_limits limits = limits_default();
    diag d = {0};
    fds_model *imported = NULL;
    result_file *file = NULL;
    track *tight = NULL;
    assert_ok(fds_import(path, NULL, &imported, &d), &d);
    mb_model *model = model_from_doc(imported->tree);
    assert_ok(result_open(results, model, &imported->layout, &file, &d), &d);
    assert_ok(verify_tight_run(model, &limits, &tight, &d), &d);

    finding_list list = judge(model, file, tight, 1, 0);
    assert_verdicts(&list, wanted->verdicts);
    assert_about(part_figure(&list, CHECK_ENERGY, "gain"), wanted->gain);
    assert_about(part_figure(&list, CHECK_ENERGY, "loss"), wanted->loss);
    assert_about(part_figure(&list, CHECK_ENERGY, "body"), wanted->body);
    assert_about(finding_of(&list, CHECK_LINEAR_MOMENTUM)->value, wanted->linear);
    assert_about(finding_of(&list, CHECK_ANGULAR_MOMENTUM)->value, wanted->angular);
    finding_list_free(&list);
    for (size_t every = 1; wanted->positions_alone && every <= 5; every += 4) {
        list = judge(model, file, tight, every, FRAME_HAS(FRAME_VELOCITY));
        assert_verdicts(&list, every == 1 ? wanted->positions_alone : wanted->every_fifth);
        finding_list_free(&list);
    }
    track_free(tight);
    result_free(file);
    mb_model_free(model);
    fds_model_free(imported);
    diag_free(&d);
}

int main(void)
{
    expectation cases[COUNT_OF(corpus)];
    struct CMUnitTest tests[COUNT_OF(corpus)];
    for (size_t i = 0; i < COUNT_OF(corpus); i++) {
        cases[i] = corpus[i];
        tests[i] = (struct CMUnitTest){.name = corpus[i].path, .test_func = judge_results, .initial_state = &cases[i]};
    }
    return cmocka_run_group_tests(tests, NULL, NULL);
}
