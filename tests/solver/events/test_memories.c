/* What a run carries along for an element: running integrals, the integral of a law, and latches. */
#include <string.h>

#include "model/elements/common.h"
#include "tests/support/models.h"
#include "tests/support/runs.h"
#include "tests/support/testing.h"

/* On a body that falls from rest with x = t^2. */
static void declare(const void *params, mb_scene *scene)
{
    (void)params;
    const expr x = mb_components(scene, mb_point(scene, 0, MB_ZERO)).at[0], v = mb_rate(scene, x);
    const expr sine = mb_law_integral(scene, (mb_law){"cos(t)"});
    mb_channel(scene, "travel", mb_integral(scene, expr_mul(v, v)))->ours = true;
    mb_channel(scene, "entry_speed", mb_latch(scene, expr_shift(x, -0.3), v))->ours = true;
    mb_channel(scene, "sine", sine)->ours = true;
    mb_channel(scene, "curvature", mb_rate(scene, mb_rate(scene, sine)))->ours = true;
}

static double channel_of(mb_state *run, const char *name)
{
    const frame_layout *layout = mb_state_layout(run);
    size_t i = 0;
    while (strcmp(layout->names[FRAME_CHANNEL][i], name) != 0)
        i++;
    return mb_state_frame(run, MB_ALL_PARTS)->part[FRAME_CHANNEL][i];
}

static void integrals_and_latches_follow_the_motion(void **state)
{
    (void)state;
    mb_model *model = model_from_text("model: test\ngravity: [2, 0, 0]\nbodies:\n  a: {mass: 1, inertia: [1, 1, 1]}\n"
                                      "forces:\n  probe: {type: force, body1: a, vector: [1, 0, 0]}\n"
                                      "solver: {type: HHT, end_time: 1, step: 0.05}\n");
    const mb_element_type probe = {.name = "probe", .section = MB_FORCES, .declare = declare};
    model->elements.items[0].type = &probe;
    diag d = {0};
    mb_state *run = NULL;
    assert_ok(mb_state_create(model, NULL, &run, &d), &d);
    assert_ok(mb_state_advance(run, 1, &d), &d);
    /* The event takes an instant, 1e-9 of a step. */
    assert_near(channel_of(run, "probe.travel"), 4.0 / 3, 1e-9);
    assert_near(channel_of(run, "probe.entry_speed"), 2 * sqrt(0.3), 1e-9);
    assert_near(channel_of(run, "probe.sine"), sin(1), 1e-12);
    assert_near(channel_of(run, "probe.curvature"), -sin(1), 1e-15);
    mb_state_free(run);
    mb_model_free(model);
    diag_free(&d);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(integrals_and_latches_follow_the_motion)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
