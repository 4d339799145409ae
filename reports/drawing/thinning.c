/* reports/drawing/thinning.c: the vertices in each cell of a grid merge into their mean, and a triangle stays if its
 * corners lie in three cells. Unlike dropping triangles, this tears no holes. */
#include "reports/drawing/thinning.h"

#include "base/lookup.h"

enum { FEWEST_CELLS = 2, MOST_CELLS = 96 }; /* along each side of the mesh's box */

typedef struct {
    mb_vec3 low, size;
    int cells;
} grid;

static grid grid_around(const mb_mesh *mesh)
{
    mb_vec3 low = mesh->vertices[0], high = low;
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        const mb_vec3 p = mesh->vertices[i];
        low = (mb_vec3){fmin(low.x, p.x), fmin(low.y, p.y), fmin(low.z, p.z)};
        high = (mb_vec3){fmax(high.x, p.x), fmax(high.y, p.y), fmax(high.z, p.z)};
    }
    return (grid){low, mb_sub(high, low), MOST_CELLS};
}

static int32_t cell_of(const grid *g, mb_vec3 p)
{
    int32_t cell = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double share = mb_component(mb_sub(p, g->low), axis) / mb_component(g->size, axis);
        cell = cell * g->cells + (share > 0 ? (int32_t)fmin(share * g->cells, g->cells - 1) : 0);
    }
    return cell;
}

/* Gives each vertex the number of its cell among those that hold any, and returns the cells' means. */
static mb_vec3 *merge_vertices(arena *a, const mb_mesh *mesh, const grid *g, int32_t *merged, size_t *count)
{
    const size_t cells = (size_t)g->cells * (size_t)g->cells * (size_t)g->cells;
    const size_t room = cells < mesh->vertex_count ? cells : mesh->vertex_count;
    int32_t *numbers = ARENA_NEW(a, int32_t, cells); /* from 1 */
    mb_vec3 *means = ARENA_NEW(a, mb_vec3, room);
    double *members = ARENA_NEW(a, double, room);
    if (!numbers || !means || !members) return NULL;
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        int32_t *number = &numbers[cell_of(g, mesh->vertices[i])];
        if (!*number) *number = (int32_t)++ * count;
        const int32_t k = merged[i] = *number - 1;
        means[k] = mb_add_scaled(means[k], 1 / ++members[k], mb_sub(mesh->vertices[i], means[k]));
    }
    return means;
}

/* It stops at one triangle more than `most`. */
static mb_mesh cluster(arena *a, const mb_mesh *mesh, const grid *g, size_t most)
{
    mb_mesh coarse = {.path = mesh->path};
    int32_t *merged = ARENA_NEW(a, int32_t, mesh->vertex_count);
    coarse.vertices = merged ? merge_vertices(a, mesh, g, merged, &coarse.vertex_count) : NULL;
    ARENA_LIST(mb_triangle) kept = {0};
    lookup seen = {0};
    for (size_t i = 0; coarse.vertices && !a->failed && kept.count <= most && i < mesh->triangle_count; i++) {
        const int32_t *from = mesh->triangles[i].corners;
        const mb_triangle t = {{merged[from[0]], merged[from[1]], merged[from[2]]}};
        if (t.corners[0] == t.corners[1] || t.corners[1] == t.corners[2] || t.corners[2] == t.corners[0]) continue;
        const char *key = arena_format(a, "%d %d %d", t.corners[0], t.corners[1], t.corners[2]);
        mb_triangle *added = key && lookup_add_name(&seen, a, key, i) == i ? ARENA_PUSH(a, kept) : NULL;
        if (added) *added = t;
    }
    coarse.triangles = kept.items;
    coarse.triangle_count = kept.count;
    return coarse;
}

mb_mesh thinning_apply(arena *a, const mb_mesh *mesh, size_t most)
{
    if (mesh->triangle_count <= most) return *mesh;
    for (grid g = grid_around(mesh);; g.cells = g.cells * 4 / 5) {
        arena trial = {0};
        const bool coarsest = g.cells <= FEWEST_CELLS;
        mb_mesh coarse = cluster(&trial, mesh, &g, coarsest ? SIZE_MAX : most);
        const bool done = coarsest || coarse.triangle_count <= most;
        a->failed |= trial.failed;
        if (done && !a->failed) {
            coarse.vertices = arena_copy(a, coarse.vertices, coarse.vertex_count, sizeof(mb_vec3));
            coarse.triangles = arena_copy(a, coarse.triangles, coarse.triangle_count, sizeof(mb_triangle));
        }
        arena_free(&trial);
        if (a->failed) return (mb_mesh){0};
        if (done) return coarse;
    }
}
