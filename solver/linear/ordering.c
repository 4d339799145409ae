/* General orderings do not know that a constraint row has no pivot until one of its bodies is eliminated; the pivoting
 * that follows can fill the whole matrix. Here the trees of the joint graph are peeled from their leaves, each body
 * followed by the rows to its parent, which fills nothing (Baraff, Linear-time dynamics using Lagrange multipliers,
 * SIGGRAPH 1996). The bodies that remain go by minimum degree, and their rows follow the last of their bodies. */
#include "solver/linear/ordering.h"

#include <klu.h>

/* Rows do not wait for a body that has so many, as a coupler of a hundred cranks has: together they would make a dense
 * block. Only as many of them as that body has freedoms can lack a pivot. */
#define CROWDED 60

typedef ARENA_LIST(int) int_list;

typedef struct {
    arena arena;
    const mb_layout *layout;
    const mb_row *rows;
    int_list *rows_of; /* by body */
    int *open_rows;    /* by body: how many of those are not placed yet */
    bool *placed;      /* by unknown */
    mb_order *order;
    int count;
} planner;

static void push(arena *a, int_list *list, int value)
{
    int *item = ARENA_PUSH(a, *list);
    if (item) *item = value;
}

static bool body_placed(const planner *p, int body)
{
    return p->placed[p->layout->bodies[body].v];
}

static bool row_placed(const planner *p, int row)
{
    return p->placed[p->layout->nv + (size_t)row];
}

static void place(planner *p, size_t unknown)
{
    p->placed[unknown] = true;
    p->order->unknowns[p->count++] = (int)unknown;
}

static void end_group(planner *p)
{
    p->order->group_starts[++p->order->group_count] = p->count;
}

/* With its rows: all of them if it is a leaf, else those that wait for no other body. Norms, the last rows, go first.
 */
static void place_body(planner *p, int body, bool leaf)
{
    const mb_body_range *range = &p->layout->bodies[body];
    for (size_t i = 0; i < range->nv; i++)
        place(p, range->v + i);
    for (size_t i = p->rows_of[body].count; i-- > 0;) {
        const int index = p->rows_of[body].items[i];
        const mb_row *row = &p->rows[index];
        bool ready = true;
        for (size_t k = 0; k < row->body_count; k++)
            ready = ready && (body_placed(p, row->bodies[k]) || p->open_rows[row->bodies[k]] > CROWDED);
        if (row_placed(p, index) || !(leaf || ready)) continue;
        place(p, p->layout->nv + (size_t)index);
        for (size_t k = 0; k < row->body_count; k++)
            p->open_rows[row->bodies[k]]--;
    }
    end_group(p);
}

/* The one body that all open rows tie this one to, or MB_NONE. */
static int parent_of_leaf(const planner *p, int body)
{
    if (body_placed(p, body) || (size_t)p->open_rows[body] > p->layout->bodies[body].nv) return MB_NONE;
    int parent = MB_NONE;
    for (size_t i = 0; i < p->rows_of[body].count; i++) {
        const int index = p->rows_of[body].items[i];
        if (row_placed(p, index) || (size_t)index >= p->layout->model_row_count) continue;
        const mb_row *row = &p->rows[index];
        if (row->body_count != 2) return MB_NONE;
        const int other = row->bodies[0] == body ? row->bodies[1] : row->bodies[0];
        if (parent != MB_NONE && other != parent) return MB_NONE;
        parent = other;
    }
    return parent;
}

static void peel_trees(planner *p)
{
    int_list queue = {0};
    for (int body = 0; body < (int)p->layout->body_count; body++)
        if (parent_of_leaf(p, body) != MB_NONE) push(&p->arena, &queue, body);
    for (size_t i = 0; i < queue.count; i++) {
        const int parent = parent_of_leaf(p, queue.items[i]);
        if (parent == MB_NONE) continue;
        place_body(p, queue.items[i], true);
        push(&p->arena, &queue, parent);
    }
}

/* By body, the bodies that a load or a row couples it to, with repeats. */
static int_list *find_neighbours(planner *p, const mb_matrix *matrix)
{
    const mb_layout *layout = p->layout;
    int_list *neighbours = ARENA_NEW(&p->arena, int_list, layout->body_count);
    int *body_of = ARENA_NEW(&p->arena, int, layout->nv);
    if (p->arena.failed) return NULL;
    for (size_t b = 0; b < layout->body_count; b++)
        for (size_t i = 0; i < layout->bodies[b].nv; i++)
            body_of[layout->bodies[b].v + i] = (int)b;
    for (size_t i = 0; i < matrix->count; i++) {
        const mb_entry entry = matrix->entries[i];
        if ((size_t)entry.row >= layout->nv || (size_t)entry.column >= layout->nv) continue;
        int_list *list = &neighbours[body_of[entry.column]];
        if (!list->count || list->items[list->count - 1] != body_of[entry.row])
            push(&p->arena, list, body_of[entry.row]);
    }
    for (size_t r = 0; r < layout->row_count; r++)
        for (size_t k = 1; k < p->rows[r].body_count; k++)
            push(&p->arena, &neighbours[p->rows[r].bodies[0]], p->rows[r].bodies[k]);
    return neighbours;
}

static bool place_by_minimum_degree(planner *p, const mb_matrix *matrix)
{
    const int count = (int)p->layout->body_count;
    const int_list *neighbours = find_neighbours(p, matrix);
    int *starts = ARENA_NEW(&p->arena, int, (size_t)count + 1), *seen = ARENA_NEW(&p->arena, int, (size_t)count);
    if (!neighbours || p->arena.failed) return false;
    int_list entries = {0};
    for (int body = 0; body < count; body++) {
        seen[body] = body + 1;
        push(&p->arena, &entries, body);
        for (size_t i = 0; i < neighbours[body].count; i++) {
            const int other = neighbours[body].items[i];
            if (seen[other] != body + 1) push(&p->arena, &entries, other);
            seen[other] = body + 1;
        }
        starts[body + 1] = (int)entries.count;
    }
    klu_common common;
    klu_defaults(&common);
    common.btf = 0;
    klu_symbolic *analysis = p->arena.failed ? NULL : klu_analyze(count, starts, entries.items, &common);
    if (!analysis) return false;
    for (int k = 0; k < count; k++)
        if (!body_placed(p, analysis->Q[k])) place_body(p, analysis->Q[k], false);
    klu_free_symbolic(&analysis, &common);
    return true;
}

static bool plan(planner *p, const mb_matrix *matrix)
{
    const mb_layout *layout = p->layout;
    p->rows_of = ARENA_NEW(&p->arena, int_list, layout->body_count);
    p->open_rows = ARENA_NEW(&p->arena, int, layout->body_count);
    p->placed = ARENA_NEW(&p->arena, bool, matrix->size);
    if (p->arena.failed) return false;
    for (int r = 0; r < (int)layout->row_count; r++) {
        if (p->rows[r].body_count == 0) {
            place(p, layout->nv + (size_t)r);
            end_group(p);
        }
        for (size_t k = 0; k < p->rows[r].body_count; k++) {
            push(&p->arena, &p->rows_of[p->rows[r].bodies[k]], r);
            p->open_rows[p->rows[r].bodies[k]]++;
        }
    }
    peel_trees(p);
    return place_by_minimum_degree(p, matrix);
}

bool mb_elimination_order(mb_system *system, const mb_matrix *matrix, arena *a, mb_order *order)
{
    planner p = {.layout = mb_system_layout(system), .rows = mb_system_rows(system)};
    p.order = order;
    *order = (mb_order){ARENA_NEW(a, int, matrix->size), ARENA_NEW(a, int, matrix->size + 1)};
    const bool done = !a->failed && plan(&p, matrix);
    arena_free(&p.arena);
    return done;
}
