/* results/scales.h: the islands of a model, and the sizes against which errors in each are measured. An island is a set
 * of bodies linked by joints, loads, drivers or gears; the ground links nothing. No scale depends on the origin. */
#ifndef RESULTS_SCALES_H
#define RESULTS_SCALES_H
#include "results/track.h"

#define ISLAND_NONE ((size_t)-1)

typedef struct {
    double mass;
    /* L: the largest distance between centres and joint points at the start, at least the largest radius of gyration.
     * If that is 0, the largest displacement. */
    double length;
    /* F: the weight, plus the largest sum over the loads of |force| + |moment| / L if the track has loads. */
    double force;
    double speed;   /* V: the largest |dR/dt| + r |w| of a body, with r its largest radius of gyration */
    double spin;    /* the largest |w| */
    double kinetic; /* the largest kinetic energy */
} island_scales;

typedef struct {
    size_t count;      /* islands are numbered in the order of their first bodies */
    size_t *of_body;   /* by the model's bodies */
    island_scales *of; /* by island */
} model_islands;

/* With the masses, the weights, and the lengths as far as the model gives them. False without memory. */
bool islands_find(arena *a, const mb_model *model, model_islands *out);
size_t island_of_element(const model_islands *islands, const mb_element *element); /* ISLAND_NONE: on no body */
/* Raises the scales to what the track shows, in one pass. Its bodies, if it has any, are the model's, in that order;
 * loads are found by name. Without velocities the speeds come from the differences of neighbouring frames. Values that
 * are not finite are passed over: whoever judges the track must look for them. */
mb_status islands_measure(model_islands *islands, const mb_model *model, track *frames, diag *d);
/* For results without a model: one island without mass, with L from the centres alone, and 1 if they give none. */
mb_status islands_guess(arena *a, track *frames, model_islands *out, diag *d);

double body_gyration_radius(const mb_body *body); /* the largest; 0 if it has no mass */

#define ISLAND_STILL 1e-7 /* of its length */

/* Even at its top speed it would not get anywhere in that time. Without a force this is all that tells round-off from
 * motion. */
static inline bool island_is_still(const island_scales *island, double span)
{
    return (island->speed + island->length * island->spin) * span <= ISLAND_STILL * island->length;
}

/* E_0: an island whose kinetic energy stays below it is at rest. */
static inline double island_rest_energy(const island_scales *island)
{
    return 1e-9 * island->force * island->length;
}
#endif
