/* model/mesh/tree.h: the triangles of a mesh in a tree of bounding boxes, and the two searches that contact needs.
 * A tree is read-only once it is built, and no search allocates. */
#ifndef MODEL_MESH_TREE_H
#define MODEL_MESH_TREE_H
#include "model/mesh/mesh.h"

typedef struct {
    mb_vec3 centre, half; /* along the mesh's axes */
} mesh_box;

typedef struct {
    mb_vec3 centroid, normal; /* outward, of length 1 */
    mb_vec3 corner, edges[2]; /* the edges lead from that corner to the others */
    double area;
} mesh_facet;

/* The nodes stand in the order of a descent: one over n facets has its first child next to it, over n / 2 of them, and
 * its second after that child's 2 (n / 2) - 1 nodes. */
typedef struct {
    mesh_box box;     /* around its facets */
    mesh_box normals; /* around their normals */
} mesh_node;

typedef struct mesh_tree {
    const mesh_node *nodes;
    const mesh_facet *facets; /* those triangles that have an area */
    size_t facet_count;
    bool solid; /* closed, and facing outwards */
} mesh_tree;

/* Refuses what mb_mesh_inspect refuses. All of *out lives in the arena; it is NULL on failure. */
mb_status mesh_tree_build(arena *a, const mb_mesh *mesh, const mesh_tree **out, diag *d);

/* Two meshes: a point x of the other lies at origin + axes x in the base's frame, in which all results are given. */
typedef struct {
    const mesh_tree *base, *other;
    mb_mat3 axes;
    mb_vec3 origin;
} mesh_pair;

typedef struct {
    const mesh_facet *facet; /* of the base */
    double length;           /* of its ray */
    mb_vec3 other_normal;
} mesh_hit;

/* From the centroid of each facet of the base, a ray runs against its normal to the nearest facet of the other mesh, at
 * most `reach` away, which may be infinite. It is a hit if the two face each other. `hits` has room for all facets of
 * the base; their number is returned.
 *
 * `stale_reaches` is NULL, or copies a fault of FreeDyn. It holds a further limit for each facet's ray, at first
 * infinite. A ray that ends on a facet which faces away leaves its length there, and only a hit lifts the limit. */
size_t mesh_find_hits(const mesh_pair *pair, double reach, double *stale_reaches, mesh_hit *hits);

typedef struct {
    double distance;
    mb_vec3 centroid, away; /* the unit vector that leads from the other mesh to it */
} mesh_clearance;

/* The centroid of the base that is nearest to the other mesh. */
mesh_clearance mesh_find_clearance(const mesh_pair *pair);
#endif
