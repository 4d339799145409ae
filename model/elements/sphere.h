/* model/elements/sphere.h: a sphere on body1 that meets a plane or a sphere on body2, in soft or rigid contact. */
#ifndef MODEL_ELEMENTS_SPHERE_H
#define MODEL_ELEMENTS_SPHERE_H
#include "model/elements/common.h"

typedef struct {
    mb_point_pair ends;
    enum { MB_SPHERE_PLANE, MB_SPHERE_SPHERE } geometry;
    double radius, radius2;
    mb_vec3 normal;
} mb_sphere_pair;

extern const char *const mb_sphere_geometries[];

/* For a type whose parameters start with an mb_sphere_pair. */
// clang-format off
#define MB_SPHERE_FIELDS \
    MB_BODY_FIELDS, \
    MB_POINT_FIELDS, \
    {"geometry", offsetof(mb_sphere_pair, geometry), MB_CHOICE, "what the sphere about point1 meets", \
     .choices = mb_sphere_geometries}, \
    {"radius", offsetof(mb_sphere_pair, radius), MB_NONNEGATIVE, "of the sphere on body1; 0 for a point", \
     .required = true}, \
    {"radius2", offsetof(mb_sphere_pair, radius2), MB_NONNEGATIVE, "of the second sphere, about point2"}, \
    {"normal", offsetof(mb_sphere_pair, normal), MB_VECTOR, "of the plane through point2, towards body1; z by default"}
// clang-format on

mb_status mb_finish_spheres(mb_sphere_pair *pair, const doc_node *entry, diag *d);
expr mb_sphere_gap(mb_scene *scene, const mb_sphere_pair *pair);
mb_triple mb_sphere_normal(mb_scene *scene, const mb_sphere_pair *pair); /* towards body1 */
#endif
