/* batch/selftest/trial.h: a built-in model, run and judged with something changed behind the checks' back. A change
 * goes into a copy of the model or into the frames of the run, never into the solver. */
#ifndef BATCH_SELFTEST_TRIAL_H
#define BATCH_SELFTEST_TRIAL_H
#include "base/embedded.h"
#include "batch/selftest/case.h"
#include "results/track.h"

extern const embedded_set reference_files;

/* Loads references/NAME.yaml with the patches laid over it in order; each may be NULL. A patch is YAML: its maps merge
 * with the model's, a null removes an entry, and anything else replaces one. *out is NULL on failure. */
mb_status selftest_load(const char *name, const char *patch, const char *second_patch, mb_model **out, diag *d);
/* The first comment of that file, in one line. */
const char *selftest_describe(arena *a, const char *name);

typedef struct {
    const frame_layout *layout;
    const frame *first; /* as the solver gave it */
    size_t index, count;
} selftest_place;

typedef struct {
    const char *model;                                   /* the name of a reference; its own `checks` are left out */
    const char *setup;                                   /* a patch that the solver and the checks both see */
    const char *solved;                                  /* a further one that only the solver sees */
    bool (*edit)(const selftest_place *at, frame *step); /* changes each frame of the run; false drops it */
    bool as_file;                                        /* the frames are judged as results made elsewhere */
} selftest_trial;

/* Appends the findings of all checks, and notes the solver's settings in the case's record. */
mb_status selftest_try(selftest_case *c, const selftest_trial *trial, finding_list *found);
#endif
