/* verify/contacts.h: what the walk along the frames needs to know about rigid contacts: which are closed in a frame,
 * what an impact should do, and whether one hides between two rows of a file. All of it follows from the states and the
 * model; no impulse or loss is ever read from a run. */
#ifndef VERIFY_CONTACTS_H
#define VERIFY_CONTACTS_H
#include "verify/gauge.h"

/* It lives in the inspection's arena. False without memory. */
bool contacts_allocate(inspection *in, impact_forecast *forecast);

/* With the system at the station's state, which has its turns counted. `before` is NULL for the first frame. Sets the
 * station's gaps and open rows, and the system with them. A contact with a reported force is closed; without
 * multipliers, one that touches at rest. */
void contacts_find_closed(const inspection *in, const station *before, station *here);
/* For multipliers that are the model's own: opens the contact that pulls most, and says whether there was one. */
bool contacts_release(const inspection *in, station *here);
/* For a file, whose stations hold the model's accelerations: whether a contact came near enough to be hit between two
 * rows, and the velocities changed as by a hit. */
bool contacts_hide_impact(const inspection *in, const station *before, const station *here);
/* For every interval in turn. Across an event it fills in the forecast, and returns it; otherwise NULL. */
const impact_forecast *contacts_forecast(const inspection *in, const interval *span, impact_forecast *forecast);
#endif
