/* model/mesh/surface.h: a mesh as one side of a contact. */
#ifndef MODEL_MESH_SURFACE_H
#define MODEL_MESH_SURFACE_H
#include "model/mesh/tree.h"

typedef struct mb_surface {
    const mb_mesh *mesh;
    const mesh_tree *tree;
    mb_vec3 position; /* of the mesh's frame, global at t = 0 */
    mb_quat orientation;
    double stiffness; /* of its layer, as pressure per depth; 0 if it is rigid */
} mb_surface;
#endif
