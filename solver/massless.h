/* solver/massless.h: finds motions that have no inertia and that nothing forbids, such as the spin of a point mass on a
 * ball joint. Each makes the equations singular, until one coordinate of it is held. */
#ifndef SOLVER_MASSLESS_H
#define SOLVER_MASSLESS_H
#include "solver/mechanics/system.h"

typedef struct mb_massless mb_massless;

mb_massless *mb_massless_create(mb_system *system, arena *a); /* it lives in the arena; NULL without memory */
/* At the system's state, with `rows` as B, of which those that are `off` do not count. With `loads_hold`, a motion on
 * which a load does work is not among them. Sets a flag for each of the nv coordinates, and returns how many are set.
 * It costs nothing if every body has its masses. */
size_t mb_massless_find(mb_massless *search, const mb_row *rows, const bool *off, bool loads_hold, bool *held);
#endif
