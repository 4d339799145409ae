/* model/mesh/mesh.h: a surface of triangles, and the files that hold one. */
#ifndef MODEL_MESH_MESH_H
#define MODEL_MESH_MESH_H
#include <stdint.h>

#include "base/algebra.h"
#include "base/arena.h"

#define MESH_MOST_TRIANGLES 2000000 /* a contact surface of so many takes about 0.8 GB */
#define MESH_MOST_VERTICES (3 * MESH_MOST_TRIANGLES)

typedef struct {
    int32_t corners[3]; /* into the vertices; anticlockwise seen from outside */
    int line;           /* in the file; 0 in a binary one */
} mb_triangle;

typedef struct mb_mesh {
    const char *path;
    const mb_vec3 *vertices;
    const mb_triangle *triangles;
    size_t vertex_count, triangle_count; /* neither is 0 */
    /* The first thing in the file that FreeDyn skips or refuses, as "an indented line"; NULL if there is none. */
    const char *oddity;
    int oddity_line;
} mb_mesh;

/* Reads STL, text or binary, if the name ends so, and otherwise Wavefront OBJ. `as_freedyn` skips the lines that
 * FreeDyn skips, and refuses what it refuses. All of *out lives in the arena; it is NULL on failure. */
mb_status mb_mesh_read(arena *a, const char *path, bool as_freedyn, const mb_mesh **out, diag *d);

/* Refuses a mesh without area, or in which two neighbours face opposite ways. Otherwise *volume gets what it encloses:
 * 0 if it is open, and a negative number if it faces inwards. Vertices at one place count as one. */
mb_status mb_mesh_inspect(const mb_mesh *mesh, double *volume, diag *d);

/* Along the outward normal, and twice as long as the triangle's area. */
static inline mb_vec3 mb_mesh_area_vector(const mb_mesh *mesh, const mb_triangle *triangle)
{
    const mb_vec3 first = mesh->vertices[triangle->corners[0]];
    return mb_cross(mb_sub(mesh->vertices[triangle->corners[1]], first),
                    mb_sub(mesh->vertices[triangle->corners[2]], first));
}
#endif
