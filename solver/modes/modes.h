/* solver/modes/modes.h: the small motions of a model about an equilibrium or a steady motion. A mode goes as exp(s t).
 * The mechanics are evaluated without FreeDyn's faults, whatever the model's settings. */
#ifndef SOLVER_MODES_MODES_H
#define SOLVER_MODES_MODES_H
#include <complex.h>

#include "solver/statics/statics.h"

typedef struct {
    double complex s; /* of a conjugate pair, the one above the real axis */
    bool unstable;    /* Re s exceeds its own uncertainty */
    /* In the layout of a frame's velocities, but with the rotations in global axes. The coordinate with the most energy
     * is real and positive, and the largest shift or turn has the size 1. */
    double complex *shape;
    double *shares;  /* of each body in the mode's kinetic energy */
    size_t body;     /* with the largest, */
    size_t dominant; /* and which of that body's coordinates has most of it */
} mb_mode;
typedef ARENA_LIST(mb_mode) mb_mode_list;

typedef struct {
    size_t freedoms;
    mb_mode_list modes; /* by rising |s| */
    size_t zeros;       /* eigenvalues that were removed with the cyclic coordinates */
    double resolution;  /* an |s| below about this is among those */
} mb_spectrum;

typedef enum { MB_STATE_GIVEN, MB_STATE_STATICS, MB_STATE_SETTLED, MB_STATE_RUN } mb_modes_origin;

typedef struct {
    bool settle;    /* find rest by settling, not by statics */
    bool after_run; /* start from the end of the model's run */
} mb_modes_request;

/* Starts as {0}; arena_free frees it. */
typedef struct {
    arena arena;
    const char *refusal, *remedy; /* why there are no modes; NULL if there are */
    mb_modes_origin origin;       /* of the state */
    bool moving;
    double t;
    double *q;             /* as in a frame */
    mb_body_range *bodies; /* in q, and in the shapes */
    mb_statics_outcome reached;
    mb_spectrum spectrum;
} mb_modes;

/* A model at rest, or one with `statics`, is brought to equilibrium. One that moves must do so steadily, from its start
 * or at the end of its run. A state that cannot be linearised is a refusal, not a status. */
mb_status mb_modes_find(const mb_model *model, mb_modes_request request, mb_modes *out, diag *d);
#endif
