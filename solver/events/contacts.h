/* solver/events/contacts.h: where in a step a rigid contact is hit or lifts off. Within a step each contact is open or
 * closed throughout, so the step is smooth and can be cut anywhere. Private to this folder. */
#ifndef SOLVER_EVENTS_CONTACTS_H
#define SOLVER_EVENTS_CONTACTS_H
#include "solver/events/stride.h"

typedef struct mb_contacts mb_contacts;

/* It lives in the course's arena. Refuses settings without events, and a start with an overlap. */
mb_status mb_contacts_create(mb_stride *stride, mb_contacts **out, diag *d);
/* Looks at the step up to `end`. If *found, `at` is the state of the first event, on the constraints; it may be a
 * little later than `end`, but not later than `latest`. */
mb_status mb_contacts_find_event(mb_contacts *contacts, double end, double latest, mb_motion *at, bool *found, diag *d);
/* As mb_impacts_resolve, and adds to the totals. *hits counts the contacts that were hit. */
mb_status mb_contacts_resolve(mb_contacts *contacts, mb_motion *motion, bool at_start, size_t *hits, diag *d);
#endif
