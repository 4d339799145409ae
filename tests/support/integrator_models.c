#include "tests/support/integrator_models.h"

#include "base/number.h"

mb_model *with_solver(const char *model, const char *keys, ...)
{
    char solver[400];
    va_list arguments;
    va_start(arguments, keys);
    vsnprintf(solver, sizeof solver, keys, arguments);
    va_end(arguments);
    return model_from_format("%ssolver: {%s}\n", model, solver);
}

run_end run_step_ends(mb_model *model, step_watcher *watch, void *context)
{
    const unsigned parts = FRAME_HAS(FRAME_POSITION) | FRAME_HAS(FRAME_VELOCITY);
    diag d = {0};
    mb_state *state = NULL;
    assert_ok(mb_state_create(model, NULL, &state, &d), &d);
    if (watch) watch(context, mb_state_frame(state, parts));
    while (!mb_state_finished(state)) {
        assert_ok(mb_state_step(state, &d), &d);
        if (watch) watch(context, mb_state_frame(state, parts));
    }
    const frame *last = mb_state_frame(state, parts);
    run_end end = {.t = last->t, .statistics = *mb_state_statistics(state)};
    memcpy(end.q, last->part[FRAME_POSITION], model->bodies.count * sizeof end.q[0]);
    memcpy(end.v, last->part[FRAME_VELOCITY], model->bodies.count * sizeof end.v[0]);
    mb_state_free(state);
    mb_model_free(model);
    diag_free(&d);
    return end;
}

run_end run_to_end(mb_model *model)
{
    return run_step_ends(model, NULL, NULL);
}

void record_energy(void *record, const frame *step)
{
    energy_record *e = record;
    const double *q = step->part[FRAME_POSITION], *v = step->part[FRAME_VELOCITY];
    double kinetic = e->rods ? 0 : v[0] * v[0] / 2, potential = e->stiffness * q[0] * q[0] / 2;
    for (size_t b = 0; b < e->rods; b++, q += 7, v += 6) {
        kinetic += (v[0] * v[0] + v[2] * v[2]) / 2 + v[4] * v[4] / 24;
        potential += 9.81 * q[2];
    }
    if (step->t == 0) e->start = kinetic + potential;
    e->largest_kinetic = fmax(e->largest_kinetic, kinetic);
    e->largest_error = number_worst(e->largest_error, fabs(kinetic + potential - e->start));
}
