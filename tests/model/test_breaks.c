#include "model/breaks.h"
#include "tests/support/models.h"
#include "tests/support/testing.h"

/* Asks in spans of 0.1, as a solver would, up to t = 4. The list ends with 0. */
static void expect_breaks(const char *gravity, const char *law, const double expected[4])
{
    mb_model *model =
        model_from_format("model: m\nformat: 1\ngravity: %s\nbodies: {b: {mass: 1, inertia: [1, 1, 1]}}\nsplines: {s: "
                          "{x: [1, 2, 5], y: [0, 1, 0]}}\n"
                          "measures: {z: {type: displacement, body1: b, component: z}}\n"
                          "forces: {f: {type: expression_force, body1: b, direction: [0, 0, 1], force: '%s'}}\n"
                          "solver: {type: HHT, step: 0.1, end_time: 4}",
                          gravity, law);
    diag d = {0};
    arena a = {0};
    mb_scene *scene = NULL;
    assert_ok(mb_scene_build(model, false, &scene, &d), &d);
    mb_breaks *breaks = mb_breaks_create(scene, &a);
    mb_scene_free(scene);
    assert_non_null(breaks);
    size_t found = 0;
    for (double t = 1e-3; t < 4;) {
        const double next = mb_breaks_next(breaks, t, t + 0.1);
        if (!isinf(next)) assert_near(next, expected[found], 1e-14);
        if (!isinf(next) && found < 3) found++;
        t = isinf(next) ? t + 0.1 : next;
    }
    assert_near(expected[found], 0, 0);
    arena_free(&a);
    mb_model_free(model);
}

static void breaks_in_time_are_found(void **state)
{
    (void)state;
    const char *const none = "[0, 0, 0]";
    expect_breaks(none, "z * step(t, 0.25, 0, 1.5, 1)", (double[4]){0.25, 1.5, 0});
    expect_breaks(none, "if_else(t > 1, 1, 0) * if_else(t < 1.000001, 1, 0)", (double[4]){1, 1.000001, 0});
    expect_breaks(none, "s(2 * t + 0.5)", (double[4]){0.25, 0.75, 2.25, 0});
    expect_breaks(none, "s(t^2)", (double[4]){1, sqrt(2), sqrt(5), 0});
    expect_breaks(none, "abs(sin(2 * t)) + min(t, 3)", (double[4]){M_PI / 2, 3, M_PI, 0});
    expect_breaks(none, "mod(t, 1.5) + floor(t / 3.5)", (double[4]){1.5, 3, 3.5, 0});
    expect_breaks("[{vector: [0, 0, -1], ramp: 0.75}]", "sin(t)", (double[4]){0.75, 0});
    expect_breaks(none, "abs(z - t) + s(z)", (double[4]){0});
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(breaks_in_time_are_found)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
