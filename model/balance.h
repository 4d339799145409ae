/* model/balance.h: the energies and the angular momentum of a body, straight from their definitions. The solver's
 * equations of motion share no code with them, so the checks can catch those out. */
#ifndef MODEL_BALANCE_H
#define MODEL_BALANCE_H
#include "model/model.h"

typedef struct {
    mb_vec3 momentum; /* angular, about the centre of mass, in the body's axes */
    double kinetic;
    double internal; /* the part of that which is not the centre's: rotation and vibration */
    double strain;
    double loss_rate; /* the power of the modal damping */
} mb_body_totals;

/* q is R, the Euler parameters and the modes; v is dR/dt, the angular velocity in the body's axes and the modes' rates.
 */
mb_body_totals mb_body_balance(const mb_body *body, const double *q, const double *v);
/* Of one mode, for Lagrange's equation d(momentum)/dt = force + the force of the loads and joints. */
typedef struct {
    double momentum; /* dT/d(rate) */
    double force;    /* dT/d(eta), less the elastic and the damping force */
} mb_mode_balance;
mb_mode_balance mb_mode_balance_at(const mb_body *body, size_t mode, const double *q, const double *v);

bool mb_model_has_modes(const mb_model *model); /* some body is flexible */
#endif
