/* model/mesh/inspect.c: whether the triangles of a mesh agree on where outside is. Two neighbours do if they run along
 * their common edge in opposite directions, and the surface is closed if that balances every edge. */
#include <stdlib.h>

#include "base/lookup.h"
#include "model/mesh/mesh.h"

/* A side of a triangle. */
typedef struct {
    uint64_t edge; /* its two vertices, the lower first */
    int direction; /* 1 if it starts at the lower, else -1 */
    int line;
} side;

static int by_edge(const void *left, const void *right)
{
    const side *a = left, *b = right;
    return a->edge != b->edge ? (a->edge > b->edge) - (a->edge < b->edge) : a->line - b->line;
}

/* For each vertex the first one at its place. */
static const size_t *weld(const mb_mesh *mesh, arena *scratch)
{
    lookup seen = {0};
    size_t *places = ARENA_NEW(scratch, size_t, mesh->vertex_count);
    for (size_t i = 0; i < mesh->vertex_count && !scratch->failed; i++) {
        const mb_vec3 place = mb_add(mesh->vertices[i], MB_ZERO); /* the sum turns -0 into 0 */
        places[i] = lookup_add(&seen, scratch, &place, sizeof place, i);
    }
    return scratch->failed ? NULL : places;
}

/* Sorted, so that the sides of one edge follow each other. Returns their number. */
static size_t list_sides(const mb_mesh *mesh, const size_t *places, side *sides)
{
    size_t count = 0;
    for (const mb_triangle *t = mesh->triangles; t < mesh->triangles + mesh->triangle_count; t++) {
        const uint64_t corners[] = {places[t->corners[0]], places[t->corners[1]], places[t->corners[2]]};
        if (corners[0] == corners[1] || corners[1] == corners[2] || corners[2] == corners[0]) continue;
        for (size_t i = 0; i < 3; i++) {
            const uint64_t from = corners[i], to = corners[(i + 1) % 3];
            sides[count++] = from < to ? (side){from << 32 | to, 1, t->line} : (side){to << 32 | from, -1, t->line};
        }
    }
    qsort(sides, count, sizeof *sides, by_edge);
    return count;
}

static mb_status refuse(diag *d, const char *remedy)
{
    diag_remedy(d, "%s", remedy);
    diag_cause(d, "have a mesh that cannot be used");
    return MB_BAD_INPUT;
}

static mb_status balance_edges(const mb_mesh *mesh, const side *sides, size_t count, bool *closed, diag *d)
{
    *closed = true;
    for (size_t first = 0, end = 0; first < count; first = end) {
        int balance = 0;
        for (; end < count && sides[end].edge == sides[first].edge; end++)
            balance += sides[end].direction;
        *closed = *closed && balance == 0;
        if (abs(balance) < 2) continue;
        const diag_place where = {mesh->path, sides[end - 1].line};
        if (where.line > 0)
            diag_error(d, where, "this face and its neighbour in line %d face opposite ways", sides[first].line);
        else
            diag_error(d, where, "two neighbouring faces face opposite ways");
        return refuse(d, "unify the normals: all corners must run anticlockwise, seen from outside");
    }
    return MB_OK;
}

mb_status mb_mesh_inspect(const mb_mesh *mesh, double *volume, diag *d)
{
    arena scratch = {0};
    bool closed = false;
    side *sides = ARENA_NEW(&scratch, side, 3 * mesh->triangle_count);
    const size_t *places = weld(mesh, &scratch);
    const mb_status status =
        sides && places ? balance_edges(mesh, sides, list_sides(mesh, places, sides), &closed, d) : diag_no_memory(d);
    arena_free(&scratch);
    double area = 0;
    *volume = 0;
    for (const mb_triangle *t = mesh->triangles; t < mesh->triangles + mesh->triangle_count; t++) {
        const mb_vec3 across = mb_mesh_area_vector(mesh, t);
        area += mb_norm(across) / 2;
        if (closed) *volume += mb_inner(across, mb_sub(mesh->vertices[t->corners[0]], mesh->vertices[0])) / 6;
    }
    if (status != MB_OK || area > 0) return status;
    diag_error(d, (diag_place){mesh->path, 0}, "no face of the mesh has an area");
    return refuse(d, "export it again, with more digits");
}
