#include "tests/support/runs.h"

#include <string.h>

#include "tests/support/models.h"
#include "tests/support/testing.h"

mb_model *pendulum_model(const char *body, const char *solver)
{
    return model_from_format("format: 1\nmodel: pendulum\n" GRAVITY "bodies:\n"
                             "  rod: {" ROD ", position: [0.5, 0, 0], %s}\n"
                             "joints:\n  pin: {" HINGE_ABOUT_Y ", body1: rod}\n"
                             "solver: {type: HHT, %s}\n",
                             body, solver);
}

mb_model *double_pendulum_model(const char *body, const char *solver)
{
    return model_from_format("format: 1\nmodel: pendulum\n" GRAVITY "bodies:\n"
                             "  upper: {" ROD ", position: [0.5, 0, 0], %s}\n"
                             "  lower: {" ROD ", position: [1.5, 0, 0], %s}\n"
                             "joints:\n  pin: {" HINGE_ABOUT_Y ", body1: upper}\n"
                             "  knee: {" HINGE_ABOUT_Y ", body1: lower, body2: upper, location: [1, 0, 0]}\n"
                             "solver: {type: HHT, %s}\n",
                             body, body, solver);
}

mb_model *model_from_fds(const char *path, fds_profile profile)
{
    diag d = {0};
    fds_model *imported = NULL;
    assert_ok(fds_import(path, &(fds_options){.profile = profile}, &imported, &d), &d);
    mb_model *model = model_from_doc(imported->tree);
    fds_model_free(imported);
    diag_free(&d);
    return model;
}

typedef struct {
    run_end end;
    size_t body_count;
    step_watcher *watch;
    void *context;
} follower;

static mb_status follow(void *context, const frame *step, diag *d)
{
    (void)d;
    follower *f = context;
    f->end.t = step->t;
    memcpy(f->end.q, step->part[FRAME_POSITION], f->body_count * sizeof f->end.q[0]);
    memcpy(f->end.v, step->part[FRAME_VELOCITY], f->body_count * sizeof f->end.v[0]);
    if (f->watch) f->watch(f->context, step);
    return MB_OK;
}

run_end run_and_free(mb_model *model, const mb_run_options *options, step_watcher *watch, void *context)
{
    const size_t count = model->bodies.count;
    follower f = {.body_count = count < RUN_MOST_BODIES ? count : RUN_MOST_BODIES, .watch = watch, .context = context};
    const mb_observer observer = {.step_parts = FRAME_HAS(FRAME_MULTIPLIER + 1) - 1, .step = follow, .context = &f};
    diag d = {0};
    assert_ok(mb_run(model, options, &observer, &f.end.statistics, &d), &d);
    diag_free(&d);
    mb_model_free(model);
    return f.end;
}
