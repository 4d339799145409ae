/* solver/assembly.h: states that satisfy the constraints. Each correction is the smallest in the metric of the masses.
 * Vectors are in the system's own layout. Every function leaves the system at the state that it returns, and uses the
 * saddle's rows as they are switched. */
#ifndef SOLVER_ASSEMBLY_H
#define SOLVER_ASSEMBLY_H
#include "solver/saddle.h"

typedef struct {
    double t;
    double *q, *v, *a, *lambda; /* nq, nv, nv and row_count numbers; lambda follows a in memory */
} mb_motion;
bool mb_motion_allocate(arena *a, const mb_layout *layout, mb_motion *out); /* false without memory */
void mb_motion_copy(const mb_layout *layout, const mb_motion *from, mb_motion *to);

/* Moves q until the gaps are closed. */
mb_status mb_assemble(mb_saddle *saddle, double t, double *q, diag *d);
/* Changes v until the 2-norm of the gaps' rates is within `tolerance`, or at round-off. */
mb_status mb_project_velocity(mb_saddle *saddle, double t, const double *q, double *v, double tolerance, diag *d);
/* a and lambda from t, q and v. */
mb_status mb_accelerations(mb_saddle *saddle, mb_motion *motion, diag *d);

/* Makes the t, q and v of `motion` a start: switches redundant rows off, assembles, projects, and finds a and lambda.
 * Under legacy settings positions are checked but never moved, as in FreeDyn. *velocity_change, which may be NULL, gets
 * the size of the projection over the larger of the velocities before and after it, in the metric of the masses. */
mb_status mb_make_consistent(mb_saddle *saddle, const mb_settings *settings, mb_motion *motion, double *velocity_change,
                             diag *d);
/* The same from the model's own initial state, at t = 0. */
mb_status mb_initial_motion(mb_saddle *saddle, const mb_settings *settings, mb_motion *motion, double *velocity_change,
                            diag *d);
#endif
