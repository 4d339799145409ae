/* model/elements/common.h: keys and geometry that several element types share. */
#ifndef MODEL_ELEMENTS_COMMON_H
#define MODEL_ELEMENTS_COMMON_H
#include <stddef.h>

#include "model/scene.h"

// clang-format off
#define MB_BODY_FIELDS \
    {"body1", offsetof(mb_point_pair, body1), MB_BODY, "the first body", .required = true}, \
    {"body2", offsetof(mb_point_pair, body2), MB_BODY_OR_GROUND, "the second body; the ground by default"}
#define MB_POINT_FIELDS \
    {"point1", offsetof(mb_point_pair, point1), MB_LOCATION, "the point on body1; its centre by default"}, \
    {"point2", offsetof(mb_point_pair, point2), MB_LOCATION, "the point on body2; its centre by default"}
// clang-format on

/* Three scalars: the components of a vector. */
typedef struct {
    expr at[3];
} mb_triple;

mb_triple mb_components(mb_scene *scene, mb_vector vector); /* global */
mb_triple mb_triple_scale(expr factor, mb_triple a);
mb_triple mb_triple_add(mb_triple a, mb_triple b);
mb_triple mb_triple_cross(mb_triple a, mb_triple b);
expr mb_triple_inner(mb_triple a, mb_triple b);

/* A body's four Euler parameters, scalar first, or their rates. */
typedef struct {
    expr at[4];
} mb_quadruple;
mb_quadruple mb_euler_parameters(mb_scene *scene, int32_t body, bool rates);

expr mb_positive_part(expr a); /* max(a, 0) */
/* Its value at the last accepted step, and at first that in the model's pose. */
expr mb_previous(mb_scene *scene, expr value);

void mb_channel_triple(mb_scene *scene, const char *name, mb_triple values); /* name_x, name_y, name_z */
/* Channels that freedyn2 lacks. */
void mb_our_channel(mb_scene *scene, const char *name, expr value);
void mb_our_triple(mb_scene *scene, const char *name, mb_triple values);
/* `value` times `axis` as the channels torque*, and in the body's principal axes as torque_body*. */
void mb_torque_channels(mb_scene *scene, int32_t body, expr value, mb_vector axis);

/* An axis (0, 1 or 2) of a frame that is given globally at t = 0, as a body carries it. */
mb_vector mb_frame_axis(mb_scene *scene, int32_t body, mb_quat orientation, int axis);
/* The angular velocity of body1 less that of body2. */
mb_vector mb_relative_spin(mb_scene *scene, mb_point_pair ends);
/* The sine of the rotation of body1's frame against body2's, times its axis, in either frame. */
mb_triple mb_relative_rotation(mb_scene *scene, mb_point_pair ends, mb_quat orientation);
expr mb_relative_cosine(mb_scene *scene, mb_point_pair ends, mb_quat orientation); /* of that rotation */

/* Two points that coincide have no line between them. Their distance then has the derivative 0, and what is divided
 * by it is 0 up to the distance `least`. */
expr mb_guarded_distance(mb_scene *scene, mb_point_pair ends);
expr mb_per_distance(mb_scene *scene, expr numerator, mb_point_pair ends, double least);
expr mb_distance_rate(mb_scene *scene, mb_point_pair ends, double least);

/* Such a `least`. FreeDyn's is a fixed number, which in small units would switch a load off. So outside the legacy
 * profile it is at most 1e-10 of the largest length that the two bodies and points have. */
double mb_least_distance(const mb_model *model, bool legacy, mb_point_pair ends, double in_freedyn);

expr mb_characteristic_at(mb_scene *scene, mb_characteristic characteristic, expr at);
expr mb_characteristic_integral(mb_scene *scene, mb_characteristic characteristic, expr to); /* from 0 */
/* The damper's force at that rate. A run warns if it supplies energy. */
expr mb_damping_force(mb_scene *scene, mb_characteristic damping, expr rate);

/* For `finish`: three finite numbers, and scaling the vector of a key to length 1. */
bool mb_vector_from_node(const doc_node *node, mb_vec3 *out);
mb_status mb_require_direction(mb_vec3 *vector, bool normalize, const doc_node *entry, const char *key, diag *d);
/* Refuses an entry whose two bodies are the same. */
mb_status mb_require_two_bodies(mb_point_pair ends, const doc_node *entry, diag *d);
/* Refuses an entry at one of its keys, or as a whole if it lacks that. `what` follows its name. */
mb_status mb_refuse_entry(const doc_node *entry, const char *key, const char *what, const char *remedy, diag *d);
/* Refuses the first of the keys, which end with NULL, that the entry has: it "cannot have KEY `when`". */
mb_status mb_refuse_keys(const doc_node *entry, const char *const *keys, const char *when, diag *d);
#endif
