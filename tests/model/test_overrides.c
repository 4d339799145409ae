#include "model/overrides.h"
#include "tests/support/models.h"
#include "tests/support/testing.h"

static const char *const text = "model: m\nparameters: {heavy: {value: 1, id: a}}\ninputs: {u: 0}\n"
                                "bodies: {a: {mass: =2 * heavy, inertia: [1, 1, 1]}}\n"
                                "solver: {type: HHT, alpha: -0.3, adaptive: true, eps: 1e-4, controller: legacy,\n"
                                "         end_time: 1, step: 0.004, output_step: 0.01}\n";

static mb_model *load(const mb_override *overrides, size_t count, diag *d)
{
    doc *tree = doc_from_text(text);
    mb_model *model = NULL;
    if (mb_overrides_apply(tree, overrides, count, d) == MB_OK) mb_model_load(tree, &model, d);
    doc_free(tree);
    return model;
}

static void options_change_the_model(void **state)
{
    (void)state;
    const mb_override overrides[] = {{"set", "heavy=3"}, {"input", "u=-1e3"},   {"end-time", "5"},
                                     {"rho-inf", "0.5"}, {"tolerance", "1e-8"}, {"integrator", "hht"}};
    mb_model *m = load(overrides, COUNT_OF(overrides), NULL);
    assert_true(m->bodies.items[0].mass == 6 && m->inputs.items[0].value == -1000);
    assert_string_equal(mb_settings_describe(&m->arena, &m->settings),
                        "HHT, rho_inf 0.5, tolerance 1e-08, steps up to 0.004, to t = 5");
    mb_model_free(m);
}

static void fixed_steps_are_fitted_to_the_output(void **state)
{
    (void)state;
    diag d = {0};
    mb_model *m = load((mb_override[]){{"fixed-step"}}, 1, &d);
    assert_true(!m->settings.adaptive && m->settings.step == 0.01 / 3 && m->settings.output_step == 0.01);
    assert_int_equal(d.count, 1);
    assert_diag(&d, "--fixed-step: note: the step becomes 0.00333333");
    mb_model_free(m);
    m = load((mb_override[]){{"step", "0.003"}, {"newton-fixed", "3"}}, 2, &d);
    assert_true(m->settings.newton == MB_NEWTON_FIXED && m->settings.newton_iterations == 3);
    assert_true(m->settings.step == 0.003 && m->settings.output_step == 3 * 0.003);
    mb_model_free(m);
    diag_free(&d);
}

static void errors_name_the_option(void **state)
{
    (void)state;
    static const struct {
        mb_override overrides[2];
        const char *message;
    } cases[] = {
        {{{"end-time", "1,5"}}, "--end-time: \"1,5\" is not a number"},
        {{{"step", "-1"}}, "--step: solver: step must be positive"},
        {{{"alpha", "-0.1"}, {"rho-inf", "1"}}, "--rho-inf: solver: rho_inf and alpha exclude each other"},
        {{{"integrator", "magic"}}, "--integrator: solver: unknown integrator \"magic\""},
        {{{"set", "heavvy=1"}}, "did you mean \"heavy\"?"},
        {{{"input", "u"}}, "--input: \"u\" is not of the form NAME=VALUE"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        diag d = {0};
        assert_null(load(cases[i].overrides, cases[i].overrides[1].option ? 2 : 1, &d));
        assert_diag(&d, cases[i].message);
        diag_free(&d);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(options_change_the_model),
        cmocka_unit_test(fixed_steps_are_fitted_to_the_output),
        cmocka_unit_test(errors_name_the_option),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
