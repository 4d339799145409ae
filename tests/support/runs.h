/* tests/support/runs.h: runs of the solver for tests. Whatever goes wrong fails the test, with the diagnostics. */
#ifndef TESTS_SUPPORT_RUNS_H
#define TESTS_SUPPORT_RUNS_H
#include "convert/import.h"
#include "solver/run.h"

/* A uniform rod of length 1 and mass 1 along x, and the frame of a hinge about y. */
#define ROD "mass: 1, inertia: [0.01, 0.0833333333333333, 0.0833333333333333]"
#define HINGE_ABOUT_Y "type: revolute, orientation: [0.7071067811865476, -0.7071067811865476, 0, 0]"
#define GRAVITY "gravity: [0, 0, -9.81]\n"

/* The rod, level and hinged at the origin, with further keys for the body and the solver. */
mb_model *pendulum_model(const char *body, const char *solver);
/* The same with a second rod at its tip; `body` goes to both. */
mb_model *double_pendulum_model(const char *body, const char *solver);
mb_model *model_from_fds(const char *path, fds_profile profile);

#define RUN_MOST_BODIES 16
typedef struct {
    double t;
    double q[RUN_MOST_BODIES][7], v[RUN_MOST_BODIES][6]; /* of the first bodies */
    mb_statistics statistics;
} run_end;

typedef void step_watcher(void *context, const frame *step);
/* Runs the model to its end and frees it. `watch`, which may be NULL, sees the motion and the multipliers of every
 * step. */
run_end run_and_free(mb_model *model, const mb_run_options *options, step_watcher *watch, void *context);
#endif
