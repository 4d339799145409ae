/* model/faults/faults.h: where FreeDyn's elements are not exact. Its Newton loop stops early, so even a fault of its
 * matrix shows in its results, and the legacy profile must copy them all. They were found by running FreeDyn (library
 * 1.1.0, solver 1.0.5). Each function amends what an element has just declared, and does nothing unless scene->legacy.
 *
 * FreeDyn takes a displacement or velocity between two bodies in the axes of its first body, with the opposite sign.
 * In a model those are the measures whose `frame` is their `body2`. */
#ifndef MODEL_FAULTS_FAULTS_H
#define MODEL_FAULTS_FAULTS_H
#include "model/elements/common.h"
#include "model/elements/driver.h"
#include "model/elements/measure.h"

void mb_faults_of_displacement(mb_scene *scene, const mb_measure_params *params, mb_scene_measure *measure);
void mb_faults_of_velocity(mb_scene *scene, const mb_measure_params *params, mb_scene_measure *measure);
void mb_faults_of_angle(mb_scene *scene, const mb_measure_params *params, mb_scene_measure *measure);

/* The count of turns of an angle in a constraint, or that of the last accepted step if the angle is back there. */
expr mb_restore_turns(mb_scene *scene, expr angle, expr count, double first_angle, double first_count);

/* The load's effort is the law. A force has those faults and more; `direction` is that of the force on body1. */
void mb_faults_of_law(mb_scene *scene, mb_law law, mb_scene_load *load);
void mb_faults_of_force(mb_scene *scene, mb_point_pair ends, mb_law law, mb_triple direction, mb_scene_load *load);

/* The load is one component of a mesh contact's wrench. */
void mb_faults_of_contact(const mb_scene *scene, mb_scene_load *load);

/* The row's gap holds `at_node` as sign * (along . at_node). */
void mb_faults_of_node_row(mb_scene *scene, mb_vector along, mb_vector at_node, double sign, mb_scene_row *row);

/* The value of a motion's law at t, with the slope and curvature that FreeDyn finds there. */
mb_motion_point mb_motion_as_freedyn(mb_scene *scene, mb_law law, double t);
/* Whether FreeDyn's curvature at the end of the driver's ramp is wrong by more than the round-off of its differences.
 */
bool mb_ramp_is_bent(mb_scene *scene, const mb_driver_params *driver);
/* `motion` is the law without its ramp. */
void mb_faults_of_driver(mb_scene *scene, const mb_driver_params *driver, expr motion, expr multiplier,
                         mb_scene_row *row);

/* The angle of a gear since the start. Its formula serves `form: legacy` in every profile; only its faulty count of
 * turns needs scene->legacy. The axis is not normalised, and its components must not add up to 0. */
expr mb_freedyn_gear_angle(mb_scene *scene, int32_t body, mb_vec3 axis);
bool mb_freedyn_gear_can_turn_about(mb_vec3 axis);
/* What FreeDyn adds to the second derivative of that angle, if it is the gear's second, for the initial accelerations.
 */
expr mb_freedyn_gear_start_error(mb_scene *scene, int32_t body, mb_vec3 axis);
#endif
