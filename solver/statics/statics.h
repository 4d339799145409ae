/* solver/statics/statics.h: positions at which the loads balance, with the time, and so all laws and drivers, held. */
#ifndef SOLVER_STATICS_STATICS_H
#define SOLVER_STATICS_STATICS_H
#include "solver/statics/balance.h"

typedef enum {
    MB_STATICS_NEAREST, /* Newton's method, which takes an unstable equilibrium as readily as a stable one */
    MB_STATICS_CREEP,   /* the bodies creep along their accelerations, and ever faster as those vanish */
    MB_STATICS_SETTLE   /* they move as they would, but are stopped whenever their kinetic energy peaks */
} mb_statics_way;

typedef struct {
    mb_imbalance imbalance; /* that is left */
    size_t iterations;
    size_t stops;   /* of settling, */
    double elapsed; /* and the time that it took */
} mb_statics_outcome;

typedef struct mb_statics mb_statics;
/* The saddle outlives it. The caller owns *out, which is NULL on failure. */
mb_status mb_statics_create(mb_saddle *saddle, mb_statics **out, diag *d);
void mb_statics_free(mb_statics *statics); /* accepts NULL */

/* Moves `motion` to an equilibrium at its time: v is 0, and lambda holds the reactions. The counts of turns, the
 * saddle's redundant rows and the system's open contacts follow. On failure the positions and all those are as they
 * were, and the error names the body that is least in balance. `outcome` may be NULL. */
mb_status mb_statics_solve(mb_statics *statics, mb_statics_way way, mb_motion *motion, mb_statics_outcome *outcome,
                           diag *d);
#endif
