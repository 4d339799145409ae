/* The legacy profile against FreeDyn's own counts and figures, and the v2 profile on the same models. */
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/path.h"
#include "tests/support/bare_hht.h"
#include "tests/support/models.h"
#include "tests/support/runs.h"
#include "tests/support/testing.h"

#define EULER "element: rigid_body_euler"
#define LEGACY "form: negrut, newton: legacy, max_newton: 10, error_norm: legacy, vproj_tol: 1.0e-5, "
#define V2 "controller: legacy, keep_order: false, "
#define USUAL "adaptive: true, step: 0.001, output_step: 0.01, "
#define TUMBLING "mass: 2, inertia: [0.1, 0.2, 0.3], velocity: [0.1, 0, 0], angular_velocity: [0.5, 2, 0.1], "
#define FLIPPING "mass: 1, inertia: [0.1, 0.2, 0.3], angular_velocity: [0.001, 5, 0.001], "
#define ROTOR "mass: 1, inertia: [0.1, 0.12, 0.2], angular_velocity: [5, -3, 300], "
#define SPINNING(speed) "mass: 2, inertia: [0.1, 0.1, 0.2], angular_velocity: [0, 0, " #speed "], "
#define TURNED                                                                                                         \
    "mass: 1, inertia: [0.1, 0.25, 0.3], orientation: [0.7071067811865476, -0.7071067811865476, 0, 0], "               \
    "angular_velocity: [3, -1, 8], "
#define TIGHT "adaptive: true, alpha: -0.2, eps: 1.0e-8, step: 0.05, output_step: 0.05, end_time: 5"

static mb_model *free_body(const char *body, const char *solver)
{
    return model_from_format("format: 1\nmodel: free\nbodies:\n  b: {%s}\nsolver: {type: HHT, %s}\n", body, solver);
}

static void expect_two_corrections(void *context, const mb_attempt *attempt)
{
    (void)context;
    if (attempt->result == MB_ACCEPTED) assert_int_equal(attempt->corrections, 2);
}

/* NAN stands for a component that is not on record. */
static void expect_end(mb_model *model, size_t steps, size_t rejections, mb_vec3 spin, double tolerance)
{
    const bool legacy = mb_settings_are_legacy(&model->settings);
    const run_end end =
        run_and_free(model, &(mb_run_options){.log_attempt = legacy ? expect_two_corrections : NULL}, NULL, NULL);
    assert_int_equal(end.statistics.steps, steps);
    assert_int_equal(end.statistics.rejections, rejections);
    assert_int_equal(end.statistics.newton_failures, 0);
    for (int i = 0; i < 3; i++)
        if (!isnan(mb_component(spin, i))) assert_near(end.v[0][3 + i], mb_component(spin, i), tolerance);
}

static void legacy_takes_freedyns_steps(void **state)
{
    (void)state;
    expect_end(free_body(TUMBLING EULER, LEGACY USUAL "end_time: 10"), 10000, 0,
               (mb_vec3){0.4692718089, 2.005490174, 0.01051070459}, 1e-9);
    expect_end(free_body(TUMBLING EULER ", jacobian: no_qvv", LEGACY USUAL "end_time: 10"), 10000, 0,
               (mb_vec3){0.4692718206, 2.005490165, 0.01051069446}, 1e-9);
    expect_end(free_body(FLIPPING EULER, LEGACY USUAL "end_time: 20"), 20000, 0, (mb_vec3){NAN, -4.940748676, NAN},
               1e-7);
    expect_end(free_body(ROTOR EULER, LEGACY USUAL "end_time: 1"), 5050, 3,
               (mb_vec3){3.944326311, -1.575676526, 217.4873221}, 1e-7);
    expect_end(free_body(ROTOR EULER ", newmark: modified", LEGACY USUAL "end_time: 1"), 5901, 3,
               (mb_vec3){2.026723234, -2.446806171, 300.0573889}, 1e-7);
    expect_end(free_body(TURNED EULER, LEGACY TIGHT), 5060, 6, (mb_vec3){5.691469698, 5.038514588, 4.859814803}, 2e-9);
    expect_end(free_body(SPINNING(100) EULER, LEGACY USUAL "end_time: 1"), 1893, 1, (mb_vec3){0, 0, 88.81579}, 1e-5);
    expect_end(free_body(SPINNING(300) EULER, LEGACY USUAL "end_time: 1"), 5043, 3, (mb_vec3){0, 0, 217.39613}, 1e-5);
    expect_end(pendulum_model(EULER, LEGACY USUAL "end_time: 10"), 10000, 0, (mb_vec3){0, 4.605791195, 0}, 1e-9);
    expect_end(double_pendulum_model(EULER, LEGACY USUAL "end_time: 1"), 1000, 0, (mb_vec3){0, 3.406292876, 0}, 1e-9);
}

/* Newton's method stops at 1e-10 in each of some thousand steps, and with another matrix than the reference's. */
static void v2_takes_freedyn2s_steps(void **state)
{
    (void)state;
    expect_end(free_body(TUMBLING, V2 USUAL "end_time: 10"), 10000, 0,
               (mb_vec3){0.4693254554, 2.007419644, 0.009422680704}, 1e-9);
    expect_end(free_body(FLIPPING, V2 USUAL "end_time: 20"), 20000, 0, (mb_vec3){NAN, -5.000000071, NAN}, 1e-9);
    expect_end(free_body(ROTOR, V2 USUAL "end_time: 1"), 2900, 2, (mb_vec3){3.783988662, -4.381419121, 299.9978774},
               1e-7);
    expect_end(free_body(TURNED, V2 TIGHT), 4720, 5, (mb_vec3){6.065281684, 4.420164008, 5.365387434}, 1e-8);
    expect_end(pendulum_model("", V2 USUAL "end_time: 10"), 10000, 0, (mb_vec3){0, 4.593946918, 0}, 1e-8);
    expect_end(double_pendulum_model("", V2 USUAL "end_time: 1"), 1000, 0, (mb_vec3){0, 3.406669182, 0}, 1e-8);
}

typedef struct {
    mb_attempt attempts[10];
    size_t count;
} attempt_log;

static void log_attempt(void *context, const mb_attempt *attempt)
{
    attempt_log *log = context;
    if (log->count < COUNT_OF(log->attempts)) log->attempts[log->count++] = *attempt;
}

static void the_first_attempts_are_freedyns(void **state)
{
    (void)state;
    const double expected[][2] = {{4.5e-2, 1.798955e9},         {2.25e-2, 2.890634e7},
                                  {1.125e-2, 4.568752e5},       {5.625e-3, 7.174898e3},
                                  {2.8125e-3, 1.123722e2},      {1.40625e-3, 1.757806},
                                  {7.03125e-4, 2.748098e-2},    {1.1519572066e-3, 0.5617191},
                                  {1.1413679176e-3, 0.5519185}, {1.1341983666e-3, 0.5294322}};
    attempt_log log = {0};
    const run_end end = run_and_free(free_body(TURNED EULER, LEGACY TIGHT),
                                     &(mb_run_options){.log_attempt = log_attempt, .context = &log}, NULL, NULL);
    assert_int_equal(end.statistics.corrections, 10133);
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        const mb_attempt *attempt = &log.attempts[i];
        assert_near(attempt->h / expected[i][0], 1, 1e-8);
        assert_near(attempt->error * attempt->error / expected[i][1], 1, 1e-6);
        assert_int_equal(attempt->corrections, i == 0 ? 3 : 2);
        assert_int_equal(attempt->result, i < 6 ? MB_REJECTED_ERROR : MB_ACCEPTED);
    }
}

static void substitutions_take_the_same_steps(void **state)
{
    (void)state;
    const run_end renewed = run_and_free(free_body(TURNED EULER, LEGACY TIGHT), NULL, NULL, NULL);
    mb_model *model = free_body(TURNED EULER, LEGACY TIGHT ", substitutions: 5");
    model->settings.max_newton = 5;
    const run_end substituted = run_and_free(model, NULL, NULL, NULL);
    assert_int_equal(substituted.statistics.steps, 5060);
    assert_int_equal(substituted.statistics.corrections, 10133);
    for (size_t i = 3; i < 6; i++)
        assert_near(substituted.v[0][i], renewed.v[0][i], 2e-10); /* FreeDyn's two differ by 6e-11 */
}

/* The tolerances are the last digits on record. */
static void one_forced_step_of_a_rotor_is_freedyns(void **state)
{
    (void)state;
    const struct {
        const char *body;
        size_t corrections;
        double theta[4], rate, lambda, error;
    } cases[] = {{ROTOR EULER,
                  2,
                  {0.9888348720278, 2.591433394598e-3, -1.155744674202e-3, 0.1489884042106},
                  147.9935352112,
                  6.4344827e-3,
                  2.2364418e4},
                 {ROTOR EULER ", newmark: modified",
                  2,
                  {0.9888348707606, 2.591871423793e-3, -1.155741643400e-3, 0.1489884050252},
                  148.3271483900,
                  6.4380357e-3,
                  2.2362719e4},
                 {ROTOR EULER ", jacobian: no_qvv",
                  5,
                  {0.9888348720311, 2.591432981440e-3, -1.155740124618e-3, 0.1489884042302},
                  147.9935352499,
                  6.4355748e-3,
                  2.2364425e4}};
    const double first_rates[] = {0, 2.5, -1.5, 150}, first_accelerations[] = {-22508.5, 360, 625, 0.75};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        bare_hht hht;
        bare_hht_open(&hht, free_body(cases[i].body, LEGACY "step: 0.001, end_time: 0.001"));
        const mb_motion *now = &hht.course.now;
        for (size_t k = 0; k < 4; k++) {
            assert_near(now->v[3 + k], first_rates[k], 1e-13);
            assert_near(now->a[3 + k], first_accelerations[k], 1e-10);
        }
        assert_near(now->lambda[0], 0, 1e-12);
        bare_hht_step(&hht, 0.001);
        assert_int_equal(hht.course.statistics.corrections, cases[i].corrections);
        for (size_t k = 0; k < 4; k++)
            assert_near(now->q[3 + k], cases[i].theta[k], 1e-13);
        assert_near(now->v[6], cases[i].rate, 1e-10);
        assert_near(now->lambda[0], cases[i].lambda, 1e-10);
        bare_hht_close(&hht);

        attempt_log log = {0}; /* under step control the same step is the first attempt, and has its error estimated */
        run_and_free(free_body(cases[i].body, LEGACY "adaptive: true, step: 1, output_step: 0.001, end_time: 0.001"),
                     &(mb_run_options){.log_attempt = log_attempt, .context = &log}, NULL, NULL);
        assert_near(log.attempts[0].error * log.attempts[0].error, cases[i].error, 1e-3);
    }
}

/* The number that follows `label` in a file. */
static long recorded_count(const char *path, const char *label)
{
    arena a = {0};
    file_content content;
    assert_ok(file_read_text(&a, path, DIAG_NOWHERE, &content, NULL), NULL);
    const char *at = strstr(content.data, label);
    assert_non_null(at);
    const long count = at ? strtol(at + strlen(label), NULL, 10) : -1;
    arena_free(&a);
    return count;
}

static bool takes_corrections(const char *path, long expected, mb_status expected_status)
{
    mb_model *model = model_from_fds(path, FDS_PROFILE_LEGACY);
    mb_statistics statistics;
    const mb_status status = mb_run(model, NULL, NULL, &statistics, NULL);
    mb_model_free(model);
    const bool lost = strstr(path, "lost_revolution") != NULL;
    if (status == expected_status && (long)statistics.corrections == expected &&
        (statistics.lost_revolutions > 0) == lost)
        return true;
    print_error("%s: status %d, %zu corrections for FreeDyn's %ld, %zu lost revolutions\n", path, status,
                statistics.corrections, expected, statistics.lost_revolutions);
    return false;
}

static void every_branch_takes_freedyns_corrections(void **state)
{
    (void)state;
    glob_t found;
    assert_int_equal(glob("tests/data/probes/solver/*.fds", 0, NULL, &found), 0);
    size_t misses = 0;
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const char *path = found.gl_pathv[i];
        if (strstr(path, "overconstrained")) continue;
        misses +=
            !takes_corrections(path, recorded_count(path, "FreeDyn: "), strstr(path, "min_step") ? MB_FAILED : MB_OK);
    }
    assert_true(found.gl_pathc >= 14);
    globfree(&found);
    assert_int_equal(misses, 0);
}

static void what_freedyn_refuses_as_overconstrained_runs_with_a_note(void **state)
{
    (void)state;
    mb_model *model = model_from_fds("tests/data/probes/solver/overconstrained.fds", FDS_PROFILE_LEGACY);
    mb_statistics statistics;
    diag d = {0};
    assert_ok(mb_run(model, NULL, NULL, &statistics, &d), &d);
    assert_true(statistics.overconstrained);
    assert_diag(&d, "FreeDyn refuses this model as overconstrained");
    diag_free(&d);
    mb_model_free(model);
}

static void the_corpus_takes_freedyns_corrections(void **state)
{
    (void)state;
    const char *corpus = shared_path("corpus");
    arena a = {0};
    glob_t found;
    assert_int_equal(glob(path_join(&a, corpus, "official/*/*.status"), 0, NULL, &found), 0);
    assert_int_equal(glob(path_join(&a, corpus, "freedyn2/compare/*.status"), GLOB_APPEND, NULL, &found), 0);
    size_t misses = 0;
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const long expected = recorded_count(found.gl_pathv[i], "corrector updates   =");
        misses += !takes_corrections(path_with_extension(&a, found.gl_pathv[i], ".fds"), expected, MB_OK);
    }
    assert_int_equal(found.gl_pathc, 18); /* the car follows */
    globfree(&found);
    arena_free(&a);
    assert_int_equal(misses, 0);
}

static double fastest_about_x(const run_end *end)
{
    double fastest = 0;
    for (size_t b = 0; b < RUN_MOST_BODIES; b++)
        fastest = fmax(fastest, end->v[b][3]);
    return fastest;
}

static void the_cars_engine_ends_at_each_profiles_speed(void **state)
{
    (void)state;
    const char *car = shared_path("corpus/freedyn2/scaling/car_1.fds");
    const run_end legacy = run_and_free(model_from_fds(car, FDS_PROFILE_LEGACY), NULL, NULL, NULL);
    assert_int_equal(legacy.statistics.steps, 9862);
    assert_int_equal(legacy.statistics.corrections,
                     recorded_count(shared_path("corpus/freedyn2/scaling/car_1.status"), "corrector updates   ="));
    assert_near(fastest_about_x(&legacy), 180.42018, 1e-5);
    const run_end v2 = run_and_free(model_from_fds(car, FDS_PROFILE_V2), NULL, NULL, NULL);
    assert_int_equal(v2.statistics.steps, 5000);
    assert_near(fastest_about_x(&v2), 214.18246, 1e-5);
    const run_end modern = run_and_free(model_from_fds(car, FDS_PROFILE_MODERN), NULL, NULL, NULL);
    assert_near(fastest_about_x(&modern), 214.18, 5e-3);
    assert_true(modern.statistics.factorisations <= modern.statistics.steps + modern.statistics.steps / 100);
}

/* The bounds are those that freedyn2 publishes for the angular velocities, against converged Newton. */
static void the_car_runs_in_real_time(void **state)
{
    (void)state;
    const char *car = shared_path("corpus/freedyn2/scaling/car_1.fds");
    run_end ends[3];
    for (int n = 0; n < 3; n++) {
        mb_model *model = model_from_fds(car, FDS_PROFILE_V2);
        model->settings.adaptive = false;
        model->settings.end_time = 1.7; /* the engine is up, and the front wheels have met their bump */
        model->settings.newton = n > 0 ? MB_NEWTON_FIXED : MB_NEWTON_VELOCITY;
        model->settings.newton_iterations = n;
        model->settings.newton_tol = 1e-13;
        ends[n] = run_and_free(model, NULL, NULL, NULL);
        for (size_t b = 0; b < RUN_MOST_BODIES; b++)
            for (size_t i = 3; i < 6; i++)
                assert_near(ends[n].v[b][i], ends[0].v[b][i], n == 1 ? 7e-9 : 1.1e-11);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(legacy_takes_freedyns_steps),
        cmocka_unit_test(v2_takes_freedyn2s_steps),
        cmocka_unit_test(the_first_attempts_are_freedyns),
        cmocka_unit_test(substitutions_take_the_same_steps),
        cmocka_unit_test(one_forced_step_of_a_rotor_is_freedyns),
        cmocka_unit_test(every_branch_takes_freedyns_corrections),
        cmocka_unit_test(what_freedyn_refuses_as_overconstrained_runs_with_a_note),
        cmocka_unit_test(the_corpus_takes_freedyns_corrections),
        cmocka_unit_test(the_cars_engine_ends_at_each_profiles_speed),
        cmocka_unit_test(the_car_runs_in_real_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
