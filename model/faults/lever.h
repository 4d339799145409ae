/* model/faults/lever.h: the levers that FreeDyn gets wrong, private to this folder. D(theta, s) is the 3 x 4 matrix
 * d(A s)/d(theta) of a vector s that is fixed in a body. It is linear in the Euler parameters theta. */
#ifndef MODEL_FAULTS_LEVER_H
#define MODEL_FAULTS_LEVER_H
#include "model/faults/faults.h"

mb_triple mb_numbers(mb_scene *scene, mb_vec3 constant);
mb_quadruple mb_lever_times(mb_scene *scene, mb_quadruple theta, mb_triple s,
                            mb_triple force);                            /* D(theta, s)^T force */
mb_vec3 mb_local_point(const mb_scene *scene, int32_t body, mb_vec3 at); /* s of a point */

static inline bool mb_is_to_ground(const mb_measure_params *measure)
{
    return measure->ends.body2 == MB_GROUND && measure->frame == MB_GROUND;
}

static inline bool mb_is_between_bodies(const mb_measure_params *measure)
{
    return measure->ends.body2 != MB_GROUND && measure->frame == measure->ends.body2;
}

/* Along an axis A c of body2, the lever of such a measure is P1 - R2 = P1 - P2 + A s, where s is point2 in that body.
 * FreeDyn forgets the A. These are the true lever and the error s - A s, which is held. */
mb_vector mb_true_lever(mb_scene *scene, const mb_measure_params *measure);
mb_vector mb_lever_error(mb_scene *scene, const mb_measure_params *measure);

/* B a + (dB/dt) v as FreeDyn has it, for a motion on this measure whose row gives B v = `rate`. */
expr mb_motion_acceleration(mb_scene *scene, const mb_element *element, expr rate);
#endif
