/* solver/events/integrals.h: the scene's running integrals, such as the energy that a damper has dissipated. They are
 * memories with a rate, which is summed along each step. Private to this folder. */
#ifndef SOLVER_EVENTS_INTEGRALS_H
#define SOLVER_EVENTS_INTEGRALS_H
#include "solver/events/stride.h"

typedef struct mb_integrals mb_integrals;

/* It lives in the course's arena; NULL without memory. A scene without channels has no integrals. */
mb_integrals *mb_integrals_create(mb_stride *stride);
size_t mb_integrals_count(const mb_integrals *integrals);
/* Adds the integrals over a part of the last step to the system's memories. It may change the system's state. */
void mb_integrals_add(mb_integrals *integrals, double from, double to);
#endif
