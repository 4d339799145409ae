/* tests/support/verdicts.h: runs a model, perhaps spoils its frames, and asks the physical checks. */
#ifndef TESTS_SUPPORT_VERDICTS_H
#define TESTS_SUPPORT_VERDICTS_H
#include "tests/support/runs.h"
#include "tests/support/testing.h"
#include "verify/verify.h"

/* A rod of mass 1 and length 1 on a hinge about y, released from the horizontal. Its period is 1.933334854373. */
#define ROD_PENDULUM(gravity, body)                                                                                    \
    "gravity: [0, 0, " gravity "]\nbodies: {rod: {position: [0.5, 0, 0], " body "}}\n"                                 \
    "joints: {hinge: {body1: rod, " HINGE_ABOUT_Y "}}\n"
#define PENDULUM ROD_PENDULUM("-9.81", ROD)
#define STEPS(step, end) "solver: {type: HHT, alpha: -0.1, step: " step ", end_time: " end "}\n"

typedef struct {
    const char *model;  /* YAML, without its name */
    const char *solved; /* what is run in its place; NULL for the model itself */
    /* May be NULL. Changes a frame, whose number it gets; false drops it. */
    bool (*spoil)(frame *row, size_t index);
    bool as_file;
    size_t every;     /* of the steps, a file gets this one; 0 for all */
    unsigned without; /* FRAME_HAS of the parts that a file lacks */
} trial_run;

/* The caller frees the list. */
finding_list judge_trial(trial_run trial);
/* Every `every`-th frame, without some parts. The caller frees it. */
track *spoiled_copy(track *frames, size_t every, unsigned without, bool (*spoil)(frame *row, size_t index));

const finding *finding_of(const finding_list *list, check_id check);
double part_figure(const finding_list *list, check_id check, const char *part); /* NaN if it has no such part */

/* One letter for each of run, energy, linear_momentum, angular_momentum, constraints and pendulum_period: P, F, E, U,
 * - for skipped, or a dot for any. */
#define assert_verdicts(list, letters) verdicts_expect(list, letters, __FILE__, __LINE__)
void verdicts_expect(const finding_list *list, const char *letters, const char *file, int line);
/* Within 10 %, for figures that are known to two digits. */
#define assert_figure(list, check, part, expected)                                                                     \
    assert_near(part_figure(list, check, part), expected, 0.1 * (expected))
#endif
