/* model/mesh/tree.c: builds the tree from the top, halving the facets of each node across their widest extent. */
#include "model/mesh/tree.h"

#include <stddef.h>

/* Of a facet's size and distance from the origin. A ray along an edge must not slip between two boxes. */
#define PADDING 1e-9

typedef struct {
    double centroid[3];
    size_t triangle;
} item;

typedef struct {
    const mb_mesh *mesh;
    mesh_node *next_node;
    mesh_facet *next_facet;
} builder;

typedef struct {
    mb_vec3 low, high;
} bounds;

static bounds include(bounds b, mb_vec3 p)
{
    return (bounds){
        {p.x < b.low.x ? p.x : b.low.x, p.y < b.low.y ? p.y : b.low.y, p.z < b.low.z ? p.z : b.low.z},
        {p.x > b.high.x ? p.x : b.high.x, p.y > b.high.y ? p.y : b.high.y, p.z > b.high.z ? p.z : b.high.z}};
}

static mesh_box box_of(bounds b)
{
    return (mesh_box){mb_scale(0.5, mb_add(b.high, b.low)), mb_scale(0.5, mb_sub(b.high, b.low))};
}

static mesh_box joined(mesh_box a, mesh_box b)
{
    const bounds first = {mb_sub(a.centre, a.half), mb_add(a.centre, a.half)};
    return box_of(include(include(first, mb_sub(b.centre, b.half)), mb_add(b.centre, b.half)));
}

static mesh_facet facet_of(const mb_mesh *mesh, size_t index)
{
    const mb_triangle *t = &mesh->triangles[index];
    const mb_vec3 corner = mesh->vertices[t->corners[0]], across = mb_mesh_area_vector(mesh, t);
    const mb_vec3 first = mb_sub(mesh->vertices[t->corners[1]], corner);
    const mb_vec3 second = mb_sub(mesh->vertices[t->corners[2]], corner);
    return (mesh_facet){mb_add_scaled(corner, 1.0 / 3, mb_add(first, second)),
                        mb_unit(across),
                        corner,
                        {first, second},
                        mb_norm(across) / 2};
}

static mesh_node leaf_of(const mesh_facet *f)
{
    const bounds corner = {f->corner, f->corner};
    mesh_box box = box_of(include(include(corner, mb_add(f->corner, f->edges[0])), mb_add(f->corner, f->edges[1])));
    box.half = mb_add_scaled(box.half, PADDING * (mb_norm(box.half) + mb_norm(box.centre)), (mb_vec3){1, 1, 1});
    return (mesh_node){box, {f->normal, MB_ZERO}};
}

static int widest_axis(const item *items, size_t count)
{
    bounds all = {mb_vec3_load(items->centroid), mb_vec3_load(items->centroid)};
    for (size_t i = 1; i < count; i++)
        all = include(all, mb_vec3_load(items[i].centroid));
    const mb_vec3 width = mb_sub(all.high, all.low);
    return width.x >= width.y && width.x >= width.z ? 0 : width.y >= width.z ? 1 : 2;
}

/* Leaves the lower half of the items before the others, by Hoare's selection. */
static void halve(item *items, size_t count, int axis)
{
    const ptrdiff_t middle = (ptrdiff_t)(count / 2);
    for (ptrdiff_t low = 0, high = (ptrdiff_t)count - 1; low < high;) {
        const double pivot = items[middle].centroid[axis];
        ptrdiff_t left = low, right = high;
        while (left <= right) {
            while (items[left].centroid[axis] < pivot)
                left++;
            while (items[right].centroid[axis] > pivot)
                right--;
            if (left > right) break;
            const item moved = items[left];
            items[left++] = items[right];
            items[right--] = moved;
        }
        if (right < middle) low = left;
        if (middle < left) high = right;
    }
}

static const mesh_node *build(builder *b, item *items, size_t count)
{
    mesh_node *node = b->next_node++;
    if (count == 1) {
        *b->next_facet = facet_of(b->mesh, items->triangle);
        *node = leaf_of(b->next_facet++);
        return node;
    }
    halve(items, count, widest_axis(items, count));
    const mesh_node *first = build(b, items, count / 2);
    const mesh_node *second = build(b, items + count / 2, count - count / 2);
    *node = (mesh_node){joined(first->box, second->box), joined(first->normals, second->normals)};
    return node;
}

static size_t list_items(const mb_mesh *mesh, item *items)
{
    size_t count = 0;
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        const mesh_facet facet = facet_of(mesh, i);
        if (!(facet.area > 0)) continue;
        mb_vec3_store(items[count].centroid, facet.centroid);
        items[count++].triangle = i;
    }
    return count;
}

mb_status mesh_tree_build(arena *a, const mb_mesh *mesh, const mesh_tree **out, diag *d)
{
    *out = NULL;
    double volume = 0;
    const mb_status status = mb_mesh_inspect(mesh, &volume, d);
    if (status != MB_OK) return status;
    arena scratch = {0};
    item *items = ARENA_NEW(&scratch, item, mesh->triangle_count);
    builder b = {mesh, ARENA_NEW(a, mesh_node, 2 * mesh->triangle_count),
                 ARENA_NEW(a, mesh_facet, mesh->triangle_count)};
    mesh_tree *tree = ARENA_NEW(a, mesh_tree, 1);
    if (items && tree && b.next_node && b.next_facet) {
        *tree = (mesh_tree){b.next_node, b.next_facet, list_items(mesh, items), volume > 0};
        build(&b, items, tree->facet_count);
        *out = tree;
    }
    arena_free(&scratch);
    return *out ? MB_OK : diag_no_memory(d);
}
