/* tests/support/integrator_models.h: small models without a solver, for tests that try many on each. */
#ifndef TESTS_SUPPORT_INTEGRATOR_MODELS_H
#define TESTS_SUPPORT_INTEGRATOR_MODELS_H
#include <stdio.h>
#include <string.h>

#include "tests/support/models.h"
#include "tests/support/runs.h"
#include "tests/support/testing.h"

#define HEADER "format: 1\nmodel: trial\n"
/* One rod or two, released level. */
#define SWINGING_ROD                                                                                                   \
    HEADER GRAVITY "bodies: {rod: {" ROD ", position: [0.5, 0, 0]}}\njoints: {pin: {" HINGE_ABOUT_Y ", body1: rod}}\n"
#define TWO_RODS                                                                                                       \
    HEADER GRAVITY "bodies:\n  upper: {" ROD ", position: [0.5, 0, 0]}\n  lower: {" ROD ", position: [1.5, 0, 0]}\n"   \
                   "joints:\n  pin: {" HINGE_ABOUT_Y ", body1: upper}\n  knee: {" HINGE_ABOUT_Y                        \
                   ", body1: lower, body2: upper, location: [1, 0, 0]}\n"
/* A block of mass 1 that can move along x, at rest at x = 1. */
#define SLIDER                                                                                                         \
    HEADER "bodies: {block: {mass: 1, inertia: [1, 1, 1], position: [1, 0, 0]}}\n"                                     \
           "joints: {rail: {type: generic, fix: [dy, dz, ax, ay, az], body1: block}}\n"

mb_model *with_solver(const char *model, const char *keys, ...) PRINTF_LIKE(2, 3);

/* As run_and_free, but no frame within a step is asked for, which would add evaluations. `watch` may be NULL. */
run_end run_step_ends(mb_model *model, step_watcher *watch, void *context);
run_end run_to_end(mb_model *model);

/* The energy of the rods under gravity, or else of the block on a spring to x = 0. Starts as {0} but for one of these.
 */
typedef struct {
    size_t rods;
    double stiffness;
    double start, largest_error, largest_kinetic;
} energy_record;
void record_energy(void *record, const frame *step);
#endif
