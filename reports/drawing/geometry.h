/* reports/drawing/geometry.h: a model as solids, pins and lines, for pictures and animations. Every point is fixed in a
 * body, so the geometry is built once and placed for any pose. */
#ifndef REPORTS_DRAWING_GEOMETRY_H
#define REPORTS_DRAWING_GEOMETRY_H
#include "model/model.h"

/* From the body's centre along its axes; global on the ground. */
typedef struct {
    int32_t body;
    mb_vec3 local;
} geometry_point;

/* Anticlockwise seen from outside. A triangle repeats a corner. */
typedef struct {
    int32_t body;
    mb_vec3 corners[4];
    int32_t color;  /* 0xrrggbb */
    bool smooth;    /* part of a curved surface, whose edges are not drawn */
    bool two_sided; /* of a mesh, which may be open or wound either way */
} geometry_face;

typedef struct {
    const char *name;
    bool joint; /* else a force element between two points */
    geometry_point ends[2];
} geometry_connection;

typedef struct {
    ARENA_LIST(geometry_face) faces;
    ARENA_LIST(geometry_connection) connections;
    size_t inertia_boxes; /* bodies that are drawn as the uniform box of their mass and inertia */
} geometry;

typedef struct {
    mb_vec3 position;
    mb_quat orientation;
} geometry_pose;

/* A body shows its shapes, of which large meshes are thinned; one without any, its inertia box. The caller tests the
 * arena's `failed`. */
geometry geometry_build(arena *a, const mb_model *model);
geometry_pose *geometry_start_poses(arena *a, const mb_model *model);     /* one per body; NULL without memory */
mb_vec3 geometry_place(const geometry_pose *poses, geometry_point point); /* global */
#endif
