/* solver/ode/absolute.h: the form in absolute coordinates, for the files that make it up. */
#ifndef SOLVER_ODE_ABSOLUTE_H
#define SOLVER_ODE_ABSOLUTE_H
#include "solver/ode/ode.h"

typedef struct {
    mb_ode ode;
    mb_course *course;
    const mb_layout *layout;
    mb_saddle *saddle;      /* the run's; with compliance its own */
    double *solution;       /* -(a, lambda) of the last evaluation */
    double *correction;     /* nv + row_count */
    double *staged;         /* a stage after its projection */
    double gap_limit;       /* that projection leaves, beside round-off */
    bool lacks_inertia;     /* some mass or moment of inertia is 0 */
    bool *idle;             /* by coordinate */
    size_t *groups;         /* by body, and last the ground: for the search for loops */
    bool has_loops;         /* so rows may come to depend on each other */
    bool *open;             /* by row: the contacts that were open at the last `load` */
    size_t usual_redundant; /* rows that are off away from singular positions, open contacts included */
} mb_absolute_ode;

mb_linearised *mb_absolute_linearise(mb_ode *ode);
#endif
