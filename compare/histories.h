/* compare/histories.h: what changes between three runs of one model with ever shorter steps. The largest scaled
 * difference of two whole histories stands for the change of a value: unlike that, it cannot vanish by chance. */
#ifndef COMPARE_HISTORIES_H
#define COMPARE_HISTORIES_H
#include "compare/compare.h"
#include "compare/richardson.h"

enum { RUN_FINE, RUN_MIDDLE, RUN_COARSE, RUNS };

typedef struct {
    const mb_model *model;
    track *runs[RUNS]; /* of one layout, with positions and velocities */
    double until;
    bool rows_only; /* steps of high order are too long to interpolate in, so only the common rows are compared */
    finding_series *fine, *coarse; /* get d(t) between runs 1 and 2, and between runs 2 and 3; may be NULL */
} histories_request;

/* One number of the frames at the last time. */
typedef struct {
    const char *name;
    double of[RUNS], scale;
} histories_value;

typedef struct {
    richardson_changes changes; /* NaN after a value that is not finite */
    compare_peak worst;         /* between the coarsest run and the finest */
    bool turning;               /* some body rotates */
    size_t times;
    double last_time;
    ARENA_LIST(histories_value) values; /* the outputs, then the positions and velocities that are not constant */
} histories;

/* Compares states and outputs at the times of the coarsest run, over the scales of the finest. *out lives in `a`. */
mb_status histories_compare(arena *a, const histories_request *request, histories *out, diag *d);
#endif
