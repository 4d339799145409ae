/* model/mesh/layer.h: the polygonal contact model: an elastic layer between two meshes, sampled by one ray for each
 * triangle of the base. Hippmann, An algorithm for compliant contact between complexly shaped bodies, 2004.
 *
 * It is computed natively, as functions for the expression graph. All is in the axes of the base's mesh. */
#ifndef MODEL_MESH_LAYER_H
#define MODEL_MESH_LAYER_H
#include "model/expr/expr.h"
#include "model/mesh/tree.h"

typedef struct {
    double stiffness;     /* pressure per length of the ray */
    double share;         /* of the ray, from the centroid to the point at which the force acts */
    double reach;         /* of the rays; may be infinite */
    double damping[2];    /* pressure per speed, in compression and in expansion */
    double damping_depth; /* over which it fades in; may be 0 */
    double friction, slip_velocity;
    bool stale_rays; /* with that fault of FreeDyn (mesh_find_hits), the load depends on all earlier poses */
} mesh_law;

/* The first of three numbers each. The pivot is a point that is fixed in the base. */
enum {
    MESH_OTHER_X = 0,      /* the x axis of the other mesh */
    MESH_OTHER_Y = 3,      /* its y axis; both may be a little off a frame */
    MESH_OTHER_ORIGIN = 6, /* from the pivot */
    MESH_POSE_ARGUMENTS = 9,
    MESH_VELOCITY = 9, /* of the base against the other, at the pivot */
    MESH_SPIN = 12,
    MESH_ARGUMENTS = 15
};

enum {
    MESH_FORCE = 0,  /* on the base */
    MESH_TORQUE = 3, /* about the pivot */
    MESH_WRENCH = 6,
    /* These differentiate as constants: */
    MESH_AREA = 6,    /* of the triangles whose rays hit */
    MESH_PENETRATION, /* the longest of those rays */
    MESH_DEPTH,       /* the greatest depth of a centroid below the facet that its ray hits */
    MESH_RESULTS
};

typedef struct {
    expr_native load; /* with those arguments and results */
    /* One result, of the pose alone: that depth, or without a hit minus the clearance. It passes 0 as contact begins.
     */
    expr_native overlap;
} mesh_layer;

/* The workspace of one run lives in the arena; `load.context` is NULL without memory. */
mesh_layer mesh_layer_create(arena *a, const mesh_tree *base, const mesh_tree *other, mb_vec3 pivot, mesh_law law);
#endif
