/* solver/statics/balance.h: how far a state is from equilibrium. For each island the measure is
 *     x = sqrt(m a^T M a) / F,
 * with m its mass and F the size of its loads, so that free fall gives 1 in any units. */
#ifndef SOLVER_STATICS_BALANCE_H
#define SOLVER_STATICS_BALANCE_H
#include "solver/assembly.h"

#define MB_BALANCED 1e-6 /* an x up to this is an equilibrium */

typedef struct {
    double share;           /* the largest x */
    double forces, moments; /* the same of the translations alone, and of all other coordinates */
    size_t body;            /* that adds the most to `share` */
    double merit;           /* sqrt(a^T M a) of the whole model */
    double force;           /* the largest F */
    double rate;            /* the largest sqrt(F / (m L)): the frequency of a pendulum under such loads */
} mb_imbalance;

typedef struct mb_balance mb_balance;
mb_balance *mb_balance_create(mb_saddle *saddle, arena *a); /* it lives in the arena; NULL without memory */

/* Both set the motion's a and lambda, and leave the system at its state. The first sets v to 0 and lets drivers stand
 * still. */
mb_status mb_balance_at_rest(mb_balance *balance, mb_motion *motion, mb_imbalance *out, diag *d);
mb_status mb_balance_in_motion(mb_balance *balance, mb_motion *motion, mb_imbalance *out, diag *d);
/* From now on no F is below this share of its last value. Loads that vanish in equilibrium are no measure of it. */
void mb_balance_keep_scale(mb_balance *balance, double share);

double mb_balance_length(const mb_balance *balance, size_t body); /* L of its island; never 0 */
/* The size of a change of coordinates, in the layout of v: the largest turn, or shift or deformation over L. */
double mb_balance_reach(const mb_balance *balance, const double *delta);
#endif
