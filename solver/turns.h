/* solver/turns.h: the whole turns of a model's angle measures, seen from outside the laws that count them. */
#ifndef SOLVER_TURNS_H
#define SOLVER_TURNS_H
#include "results/frame.h"
#include "solver/assembly.h"

typedef struct mb_turns mb_turns;

mb_turns *mb_turns_create(mb_system *system, arena *a); /* it lives in the arena; NULL without memory */
/* Adds turns to the system's counts, until the angles at that motion are nearest to `measures`, which has a value for
 * every measure. */
void mb_turns_adopt(mb_turns *turns, const mb_motion *at, const double *measures);
/* The same for the angles of other elements, such as a torsion spring's, from the channels that show them. `channels`
 * is in that layout. False without memory. */
bool mb_turns_adopt_channels(mb_system *system, const mb_motion *at, const frame_layout *frames,
                             const double *channels);
/* At the system's state: the first measure that has jumped by more than half a turn since the last call, or MB_NONE. */
int32_t mb_turns_find_jump(mb_turns *turns);
#endif
