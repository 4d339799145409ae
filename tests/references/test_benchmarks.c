/* The published problems at two steps each. The errors to expect are those of a separate HHT solver in the same form
 * with alpha = -0.05. The order is tested too, since wrong equations show as an error that no longer falls. */
#include <string.h>

#include "base/number.h"
#include "base/text.h"
#include "solver/run.h"
#include "tests/support/models.h"
#include "tests/support/testing.h"

#define MARGIN 1.3 /* the other solver's errors were sampled at other times, and it starts from plain values */

typedef struct {
    const mb_model *model;
    const char *suffix; /* of the channels whose checks count */
    const frame_layout *layout;
    size_t compared;
    double error, first_energy, drift;
} measurement;

static mb_status note_layout(void *context, const frame_layout *layout, diag *d)
{
    (void)d;
    ((measurement *)context)->layout = layout;
    return MB_OK;
}

static mb_status note_energy(void *context, const frame *step, diag *d)
{
    measurement *m = context;
    (void)d;
    double energy = 0;
    for (size_t i = 0; i < m->model->bodies.count; i++) {
        const mb_body *body = &m->model->bodies.items[i];
        const double *v = step->part[FRAME_VELOCITY] + m->layout->bodies[i].v;
        const mb_vec3 position = mb_vec3_load(step->part[FRAME_POSITION] + m->layout->bodies[i].q);
        const mb_vec3 speed = mb_vec3_load(v), spin = mb_vec3_load(v + 3);
        energy += body->mass * (mb_inner(speed, speed) / 2 - mb_inner(m->model->gravity, position)) +
                  mb_inner(spin, mb_times(body->inertia, spin)) / 2;
    }
    if (step->t == 0) m->first_energy = energy;
    m->drift = number_worst(m->drift, fabs(energy - m->first_energy));
    return MB_OK;
}

static mb_status note_error(void *context, const frame *row, diag *d)
{
    measurement *m = context;
    (void)d;
    for (size_t i = 0; i < m->model->expectations.count; i++) {
        const mb_expectation *e = &m->model->expectations.items[i];
        if (fabs(e->time - row->t) > 1e-9 || !text_ends_with(e->channel, m->suffix)) continue;
        for (size_t k = 0; k < m->layout->width[FRAME_CHANNEL]; k++) {
            if (strcmp(m->layout->names[FRAME_CHANNEL][k], e->channel) != 0) continue;
            m->error = number_worst(m->error, fabs(row->part[FRAME_CHANNEL][k] - e->value));
            m->compared++;
        }
    }
    return MB_OK;
}

static measurement measure(const mb_model *model, const mb_settings *settings, const char *suffix)
{
    measurement m = {model, suffix};
    const mb_observer observer = {.step_parts = FRAME_HAS(FRAME_POSITION) | FRAME_HAS(FRAME_VELOCITY),
                                  .row_parts = FRAME_HAS(FRAME_CHANNEL),
                                  .begin = note_layout,
                                  .step = note_energy,
                                  .row = note_error,
                                  .context = &m};
    diag d = {0};
    assert_ok(mb_run(model, &(mb_run_options){.settings = settings}, &observer, NULL, &d), &d);
    diag_free(&d);
    assert_true(m.compared >= 4);
    return m;
}

static void errors_are_as_expected_and_of_second_order(void **state)
{
    (void)state;
    static const struct {
        const char *path, *suffix;
        double step, error, drift; /* no drift is given where loads do work */
    } problems[] = {{"references/simple_pendulum.yaml", ".value", 1e-3, 1.4e-4, 8.9e-5},
                    {"references/double_four_bar.yaml", ".value", 2e-3, 5.3e-4, 5.6e-3},
                    {"references/bricard.yaml", ".value", 1e-2, 5.9e-4, 7.7e-4},
                    {"references/slider_crank.yaml", ".R_x", 1e-3, 3.0e-4, 4.7e-4},
                    {"references/andrews.yaml", ".value", 2e-5, 5.0e-4},
                    {"references/andrews_redundant.yaml", ".value", 2e-5, 5.0e-4}};
    for (size_t i = 0; i < COUNT_OF(problems); i++) {
        mb_model *model = model_from_file(problems[i].path);
        mb_settings settings = model->settings;
        settings.step = problems[i].step;
        const measurement coarse = measure(model, &settings, problems[i].suffix);
        settings.step /= 2;
        const measurement fine = measure(model, &settings, problems[i].suffix);
        print_message("%s: error %.2e, then %.2e; drift %.2e\n", problems[i].path, coarse.error, fine.error,
                      coarse.drift);
        assert_near(coarse.error, 0, MARGIN * problems[i].error);
        assert_near(fine.error, 0, coarse.error / 3.5);
        if (problems[i].drift > 0) assert_near(coarse.drift, 0, MARGIN * problems[i].drift);
        mb_model_free(model);
    }
}

/* On a wrong branch a crank is off by radians. */
static void step_control_keeps_the_four_bar_on_its_branch(void **state)
{
    (void)state;
    static const char *const paths[] = {"references/double_four_bar.yaml", "references/double_four_bar_redundant.yaml"};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        mb_model *model = model_from_file(paths[i]);
        mb_settings settings = model->settings;
        settings.adaptive = true;
        settings.step = 0.01;
        assert_near(measure(model, &settings, ".value").error, 0, 0.05);
        mb_model_free(model);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(errors_are_as_expected_and_of_second_order),
        cmocka_unit_test(step_control_keeps_the_four_bar_on_its_branch),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
