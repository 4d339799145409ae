/* model/breaks.h: the times at which a load or a prescribed motion changes its formula: the limits of a step, the
 * knots of a spline in time, the end of a ramp, and any comparison, abs, min, max or rounding of a function of time
 * alone. A law may jump or kink there, so quadrature and steps should end there. Changes that depend on the state are
 * not among them. */
#ifndef MODEL_BREAKS_H
#define MODEL_BREAKS_H
#include "model/scene.h"

typedef struct mb_breaks mb_breaks;

/* It lives in the arena and needs the model, but not the scene, afterwards. NULL without memory. */
mb_breaks *mb_breaks_create(mb_scene *scene, arena *a);
mb_breaks *mb_breaks_of(mb_scene *scene, const expr *laws, size_t count, arena *a); /* of these alone */
/* The first break in (after, until], to round-off, or INFINITY. Allocates nothing. Where the switching function is
 * linear in time no break is missed; any other is searched in eighths of the span, which should be about a step. */
double mb_breaks_next(mb_breaks *breaks, double after, double until);
#endif
