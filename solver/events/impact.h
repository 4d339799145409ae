/* solver/events/impact.h: what happens at one instant to the rigid contacts of a system: which impulses they give, and
 * which of them stay closed. It knows nothing of steps, so a check can ask it about any state.
 *
 * With the gap rates u = N v + d(gap)/dt and K0 (z_j, .) = (N_j^T, 0), the impulses p change u by W p, W_ij = N_i z_j.
 * Newton's law for all contacts that touch and do not separate is p >= 0, W p + (1 + e) u >= 0, one of the two 0 in
 * each row; it is applied again while any of them approaches. */
#ifndef SOLVER_EVENTS_IMPACT_H
#define SOLVER_EVENTS_IMPACT_H
#include "results/scales.h"
#include "solver/assembly.h"

/* As shares of a contact's length: */
#define MB_TOUCH 1e-9       /* a gap up to this touches, */
#define MB_START_TOUCH 1e-6 /* and at the start up to this; */
#define MB_GRAZE 1e-8       /* one that touches at rest without force may sink so far before it counts as a hit */

typedef struct {
    size_t island;
    double length; /* its island's L, at least its own size; 1 for an angle */
    /* What the last call of mb_impacts_resolve found: */
    bool touching, hit;
    bool resting;     /* it touches, and its gap stands still afterwards */
    double gap, rate; /* before */
    double mass;      /* effective: 1 / W_ii */
    double impulse, loss;
} mb_contact;

typedef struct {
    size_t count;
    mb_contact *contacts; /* those of the scene */
    model_islands islands;
    /* By island, the largest kinetic energy so far. A contact that is pressed shut comes to rest when its rebound would
     * have less than 1e-6 of that. */
    double *kinetic;
    struct impact_workspace *work;
} mb_impacts;

/* It lives in the arena. False without memory. */
bool mb_impacts_create(mb_saddle *saddle, arena *a, mb_impacts *out);
/* The gaps, open or not, and then their rates, at the system's state. */
void mb_impacts_read(const mb_impacts *impacts, double *sample);
void mb_impacts_read_accelerations(const mb_impacts *impacts, const double *a, double *second);
/* Raises `kinetic`; the system is at a state with these velocities. */
void mb_impacts_note_energy(mb_impacts *impacts, const double *v);
/* Turns a state that satisfies its constraints into the one after the instant: v, a and lambda change, and with them
 * the system's open rows and the saddle's flags. Closed contacts touch, and so do those within `touch` times their
 * length. It fails where the joints or other contacts forbid a rebound. */
mb_status mb_impacts_resolve(mb_impacts *impacts, mb_motion *motion, double touch, diag *d);
const mb_element *mb_contact_element(const mb_scene *scene, size_t contact);
#endif
