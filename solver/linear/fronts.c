#include "solver/linear/fronts.h"

#include "base/lanes.h"

typedef struct {
    int row, column;
} position;

typedef struct {
    arena *kept;
    arena scratch;
    const mb_order *order;
    front_plan *fronts;
    int *front_of;        /* by unknown */
    front_entry *entries; /* by front */
    position *positions;  /* of those in the matrix */
    int *entry_starts;
    /* The front in hand: */
    int *members, count;
    int *place; /* by unknown: 1 + where it stands among the members, or 0 */
} planner;

/* An entry is needed when the first of its two unknowns is eliminated. */
static int front_of_entry(const planner *p, int row, int column)
{
    return p->front_of[row] < p->front_of[column] ? p->front_of[row] : p->front_of[column];
}

/* A counting sort. The counts are kept two places ahead, so that filling leaves each start in its own place. */
static void sort_entries(planner *p, const mb_columns *matrix)
{
    int *starts = p->entry_starts;
    for (int j = 0; j < matrix->size; j++)
        for (int k = matrix->starts[j]; k < matrix->starts[j + 1]; k++)
            starts[front_of_entry(p, matrix->rows[k], j) + 2]++;
    for (int f = 0; f < p->order->group_count; f++)
        starts[f + 2] += starts[f + 1];
    for (int j = 0; j < matrix->size; j++)
        for (int k = matrix->starts[j]; k < matrix->starts[j + 1]; k++) {
            const int turn = starts[front_of_entry(p, matrix->rows[k], j) + 1]++;
            p->entries[turn].value = k;
            p->positions[turn] = (position){matrix->rows[k], j};
        }
}

/* Where the unknown stands in the front in hand, which it joins if it is new. */
static int enrol(planner *p, int unknown)
{
    if (!p->place[unknown]) {
        p->members[p->count++] = unknown;
        p->place[unknown] = p->count;
    }
    return p->place[unknown] - 1;
}

static void enrol_border_of(planner *p, front_plan *child)
{
    int *places = ARENA_NEW(p->kept, int, (size_t)child->border);
    front_run *runs = ARENA_NEW(p->kept, front_run, (size_t)child->border), *run = NULL;
    for (int i = 0; places && runs && i < child->border; i++) {
        places[i] = enrol(p, child->unknowns[child->own + i]);
        if (!run || run->count == LANES || places[i] != run->to + run->count) {
            run = &runs[child->run_count++];
            *run = (front_run){child->own + i, places[i], 0};
        }
        run->count++;
    }
    child->in_parent = places;
    child->runs = runs;
}

/* The parent is the first front that owns a part of the border. */
static void join_parent(planner *p, int f)
{
    int parent = NO_FRONT;
    for (int i = p->fronts[f].own; i < p->count; i++)
        if (parent == NO_FRONT || p->front_of[p->members[i]] < parent) parent = p->front_of[p->members[i]];
    p->fronts[f].next_sibling = parent == NO_FRONT ? NO_FRONT : p->fronts[parent].first_child;
    if (parent != NO_FRONT) p->fronts[parent].first_child = f;
}

static void plan_front(planner *p, int f)
{
    front_plan *front = &p->fronts[f];
    for (int k = p->order->group_starts[f]; k < p->order->group_starts[f + 1]; k++)
        enrol(p, p->order->unknowns[k]);
    front->own = p->count;
    front->entries = p->entries + p->entry_starts[f];
    front->entry_count = p->entry_starts[f + 1] - p->entry_starts[f];
    for (int k = p->entry_starts[f]; k < p->entry_starts[f + 1]; k++) {
        enrol(p, p->positions[k].row);
        enrol(p, p->positions[k].column);
    }
    for (int child = front->first_child; child != NO_FRONT; child = p->fronts[child].next_sibling)
        enrol_border_of(p, &p->fronts[child]);
    const int height = (int)lanes_round_up((size_t)p->count);
    for (int k = p->entry_starts[f]; k < p->entry_starts[f + 1]; k++)
        p->entries[k].place = enrol(p, p->positions[k].column) * height + enrol(p, p->positions[k].row);
    front->border = p->count - front->own;
    front->unknowns = arena_copy(p->kept, p->members, (size_t)p->count, sizeof *p->members);
    join_parent(p, f);
    while (p->count > 0)
        p->place[p->members[--p->count]] = 0;
}

const front_plan *fronts_plan(const mb_columns *matrix, const mb_order *order, arena *a)
{
    const size_t size = (size_t)matrix->size, count = (size_t)order->group_count;
    planner p = {.kept = a, .order = order, .fronts = ARENA_NEW(a, front_plan, count)};
    p.entries = ARENA_NEW(a, front_entry, (size_t)matrix->starts[size]);
    p.positions = ARENA_NEW(&p.scratch, position, (size_t)matrix->starts[size]);
    p.entry_starts = ARENA_NEW(&p.scratch, int, count + 2);
    p.front_of = ARENA_NEW(&p.scratch, int, size);
    p.members = ARENA_NEW(&p.scratch, int, size);
    p.place = ARENA_NEW(&p.scratch, int, size);
    a->failed = a->failed || p.scratch.failed;
    for (int f = 0; !a->failed && f < order->group_count; f++) {
        p.fronts[f].first_child = NO_FRONT;
        for (int k = order->group_starts[f]; k < order->group_starts[f + 1]; k++)
            p.front_of[order->unknowns[k]] = f;
    }
    if (!a->failed) sort_entries(&p, matrix);
    for (int f = 0; !a->failed && f < order->group_count; f++)
        plan_front(&p, f);
    arena_free(&p.scratch);
    return a->failed ? NULL : p.fronts;
}
