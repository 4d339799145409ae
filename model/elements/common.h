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
void mb_channel_triple(mb_scene *scene, const char *name, mb_triple values); /* name_x, name_y, name_z */

/* An axis (0, 1 or 2) of a frame that is given globally at t = 0, as a body carries it. */
mb_vector mb_frame_axis(mb_scene *scene, int32_t body, mb_quat orientation, int axis);
/* The angular velocity of body1 less that of body2. */
mb_vector mb_relative_spin(mb_scene *scene, mb_point_pair ends);
/* The sine of the rotation of body1's frame against body2's, times its axis, in either frame. */
mb_triple mb_relative_rotation(mb_scene *scene, mb_point_pair ends, mb_quat orientation);

/* Two points that coincide have no line between them. Their distance then has the derivative 0, and what is divided
 * by it is 0 up to the distance `least`. */
expr mb_guarded_distance(mb_scene *scene, mb_point_pair ends);
expr mb_per_distance(mb_scene *scene, expr numerator, mb_point_pair ends, double least);
expr mb_distance_rate(mb_scene *scene, mb_point_pair ends, double least);

expr mb_characteristic_at(mb_scene *scene, mb_characteristic characteristic, expr at);

/* For `finish`: three finite numbers, and scaling the vector of a key to length 1. */
bool mb_vector_from_node(const doc_node *node, mb_vec3 *out);
mb_status mb_require_direction(mb_vec3 *vector, bool normalize, const doc_node *entry, const char *key, diag *d);
/* Refuses an entry whose two bodies are the same. */
mb_status mb_require_two_bodies(mb_point_pair ends, const doc_node *entry, diag *d);
#endif
