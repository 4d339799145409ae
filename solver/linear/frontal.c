/* solver/linear/frontal.c: our own factors, in the dense fronts of fronts.h.
 *
 * Pivots are chosen in every factorisation, among the rows that are complete in the front. A column that has no sound
 * one there, as that of a massless body, is passed on to the parent. Each pivot clears its whole column (Gauss-Jordan).
 * In fronts this small that is as fast as clearing the lower part, since all columns keep one length and no row is
 * moved, and it saves the triangular solves. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/lanes.h"
#include "solver/linear/fronts.h"

/* As shares of the largest entry that a column has left: */
#define PROPOSED_SHARE 0.05 /* the proposed pivot is taken if it has this much, */
#define LEAST_SHARE 1e-4    /* and the column is passed on if no complete row has this much */
#define SPARE 16            /* there is room for every front to be passed so many unknowns */

/* Its rows and columns stand in this order: its own, those of the border, those that were passed to it. */
typedef struct {
    int size, complete; /* all of them; those that are not of the border */
    int pivots;
    size_t height;   /* of a column in memory */
    double *values;  /* by columns; that of a pivot holds its multipliers */
    double *inverse; /* of each pivot */
    int *row_unknowns, *column_unknowns;
    int *rows, *columns; /* those of the pivots in turn, then those passed on, then the border */
} front;

typedef struct {
    arena arena;
    const mb_columns *matrix;
    const front_plan *plans;
    front *fronts;
    int count;
    double *room; /* for all fronts, in the order of their use */
    size_t capacity;
    double *work, *solution;
} factors;

/* In doubles: the values, the inverse pivots, and four lists of int. */
static size_t room_of(int size)
{
    const size_t height = lanes_round_up((size_t)size);
    return height * ((size_t)size + 1 + 4 * sizeof(int) / sizeof(double));
}

static bool reserve(factors *f, size_t capacity)
{
    free(f->room);
    f->room = aligned_alloc(sizeof(lanes), (capacity + LANES) * sizeof(double));
    f->capacity = f->room ? capacity : 0;
    return f->room != NULL;
}

static void release(void *self)
{
    factors *f = self;
    free(f->room);
    arena_free(&f->arena);
    free(f);
}

static void *create(const mb_columns *matrix, const mb_order *order)
{
    factors *f = calloc(1, sizeof *f);
    if (!f) return NULL;
    f->matrix = matrix;
    f->count = order->group_count;
    f->plans = fronts_plan(matrix, order, &f->arena);
    f->fronts = ARENA_NEW(&f->arena, front, (size_t)f->count);
    f->work = ARENA_NEW(&f->arena, double, lanes_round_up((size_t)matrix->size));
    f->solution = ARENA_NEW(&f->arena, double, (size_t)matrix->size);
    size_t capacity = 0;
    for (int i = 0; f->plans && i < f->count; i++)
        capacity += room_of(f->plans[i].own + f->plans[i].border + SPARE);
    if (!f->arena.failed && reserve(f, capacity)) return f;
    release(f);
    return NULL;
}

static int passed_to(const factors *f, const front_plan *plan)
{
    int count = 0;
    for (int child = plan->first_child; child != NO_FRONT; child = f->plans[child].next_sibling)
        count += f->fronts[child].complete - f->fronts[child].pivots;
    return count;
}

WIDE_PART void lay_out(front *at, const front_plan *plan, int passed, double *room)
{
    const int planned = plan->own + plan->border, size = planned + passed;
    const size_t height = lanes_round_up((size_t)size);
    double *inverse = room + height * (size_t)size;
    int *lists = (int *)(inverse + height);
    *at = (front){size,
                  plan->own + passed,
                  0,
                  height,
                  room,
                  inverse,
                  lists,
                  lists + height,
                  lists + 2 * height,
                  lists + 3 * height};
    memset(room, 0, height * (size_t)size * sizeof *room);
    for (int i = 0; i < planned; i++) {
        const int turn = i < plan->own ? i : i + passed;
        at->row_unknowns[i] = at->column_unknowns[i] = plan->unknowns[i];
        at->rows[turn] = at->columns[turn] = i;
    }
    for (int i = 0; i < passed; i++)
        at->rows[plan->own + i] = at->columns[plan->own + i] = planned + i;
}

WIDE_PART double *column_of(const front *at, int column)
{
    return at->values + (size_t)column * at->height;
}

/* Adds what is left of a child. What it has passed on takes the parent's places from `first` on. */
WIDE_PART void add_child(front *parent, int first, const front *child, const front_plan *plan)
{
    const int passed = child->complete - child->pivots, *rows = child->rows + child->pivots;
    for (int j = 0; j < passed + plan->border; j++) {
        const int column = child->columns[child->pivots + j];
        const double *from = column_of(child, column);
        double *to = column_of(parent, j < passed ? first + j : plan->in_parent[j - passed]);
        for (int i = 0; i < passed; i++)
            to[first + i] = from[rows[i]];
        for (int i = 0; i < plan->border; i++)
            to[plan->in_parent[i]] += from[plan->own + i];
        if (j >= passed) continue;
        parent->row_unknowns[first + j] = child->row_unknowns[rows[j]];
        parent->column_unknowns[first + j] = child->column_unknowns[column];
    }
}

WIDE_PART void assemble(const factors *f, front *at, const front_plan *plan)
{
    const double *values = f->matrix->values;
    for (const front_entry *entry = plan->entries, *end = entry + plan->entry_count; entry < end; entry++)
        column_of(at, entry->column)[entry->row] = values[entry->value];
    int first = plan->own + plan->border;
    for (int child = plan->first_child; child != NO_FRONT; child = f->plans[child].next_sibling) {
        add_child(at, first, &f->fronts[child], &f->plans[child]);
        first += f->fronts[child].complete - f->fronts[child].pivots;
    }
}

static void swap(int *list, int i, int j)
{
    const int kept = list[i];
    list[i] = list[j];
    list[j] = kept;
}

typedef enum { PIVOT_FOUND, PIVOT_ELSEWHERE, PIVOT_NONE } pivot_search;

/* Brings the row of the pivot for column `k` to the same turn. */
WIDE_PART pivot_search find_pivot(front *at, int k)
{
    const double *column = column_of(at, at->columns[k]);
    double largest = 0;
    for (int i = k; i < at->size; i++) {
        const double size = fabs(column[at->rows[i]]);
        largest = size > largest ? size : largest;
    }
    if (!isnormal(largest)) return PIVOT_NONE;
    if (fabs(column[at->rows[k]]) >= PROPOSED_SHARE * largest) return PIVOT_FOUND;
    int best = k;
    for (int i = k + 1; i < at->complete; i++)
        if (fabs(column[at->rows[i]]) > fabs(column[at->rows[best]])) best = i;
    if (isnan(column[at->rows[best]])) return PIVOT_NONE;
    if (fabs(column[at->rows[best]]) < LEAST_SHARE * largest) return PIVOT_ELSEWHERE;
    swap(at->rows, k, best);
    return PIVOT_FOUND;
}

/* x -= factor y, over a whole number of lanes. */
WIDE_PART void subtract(double *x, double factor, const double *y, size_t height)
{
    for (size_t i = 0; i < height; i += LANES)
        *(lanes *)(x + i) -= factor * *(const lanes *)(y + i);
}

WIDE_PART void eliminate(front *at, int k)
{
    const int row = at->rows[k], size = at->size, *columns = at->columns;
    const size_t height = at->height;
    double *values = at->values, *multipliers = column_of(at, columns[k]);
    const double inverse = at->inverse[k] = 1 / multipliers[row];
    multipliers[row] = 0;
    for (size_t i = 0; i < height; i += LANES)
        *(lanes *)(multipliers + i) *= inverse;
    for (int j = k + 1; j < size; j++) {
        double *column = values + (size_t)columns[j] * height;
        if (column[row] != 0) subtract(column, column[row], multipliers, height);
    }
}

/* False if a column is 0 or not finite; it is then the one after the pivots. */
WIDE_PART bool factor_front(front *at)
{
    for (int end = at->complete; at->pivots < end;) {
        const pivot_search search = find_pivot(at, at->pivots);
        if (search == PIVOT_NONE) return false;
        if (search == PIVOT_FOUND) {
            eliminate(at, at->pivots++);
            continue;
        }
        swap(at->rows, at->pivots, --end);
        swap(at->columns, at->pivots, end);
    }
    return true;
}

/* MB_NO_MEMORY if the room does not suffice. */
WIDE static mb_status factor_in_room(factors *f, size_t *singular_column)
{
    size_t used = 0;
    for (int i = 0; i < f->count; i++) {
        const front_plan *plan = &f->plans[i];
        front *at = &f->fronts[i];
        const int passed = passed_to(f, plan);
        const size_t needed = room_of(plan->own + plan->border + passed);
        if (used + needed > f->capacity) return MB_NO_MEMORY;
        lay_out(at, plan, passed, f->room + used);
        used += needed;
        assemble(f, at, plan);
        if (factor_front(at)) continue;
        *singular_column = (size_t)at->column_unknowns[at->columns[at->pivots]];
        return MB_SINGULAR;
    }
    return MB_OK;
}

static mb_status factor(void *self, bool afresh, size_t *singular_column)
{
    (void)afresh;
    factors *f = self;
    mb_status status = factor_in_room(f, singular_column);
    while (status == MB_NO_MEMORY && reserve(f, 4 * f->capacity + room_of(SPARE)))
        status = factor_in_room(f, singular_column);
    return status;
}

WIDE_PART void gather_rows(const front *at, const double *x, double *work)
{
    *(lanes *)(work + at->height - LANES) = (lanes){0};
    for (int i = 0; i < at->size; i++)
        work[i] = x[at->row_unknowns[i]];
}

/* Does to the right-hand side what the elimination did to the columns. */
WIDE_PART void solve_forward(const front *at, double *x, double *work)
{
    gather_rows(at, x, work);
    for (int k = 0; k < at->pivots; k++)
        subtract(work, work[at->rows[k]], column_of(at, at->columns[k]), at->height);
    for (int i = 0; i < at->size; i++)
        x[at->row_unknowns[i]] = work[i];
}

/* The row of a pivot holds no other unknown of this front, only those that later fronts have solved for. */
WIDE_PART void solve_back(const front *at, const double *x, double *work, double *solution)
{
    gather_rows(at, x, work);
    for (int j = at->pivots; j < at->size; j++)
        subtract(work, solution[at->column_unknowns[at->columns[j]]], column_of(at, at->columns[j]), at->height);
    for (int k = 0; k < at->pivots; k++)
        solution[at->column_unknowns[at->columns[k]]] = at->inverse[k] * work[at->rows[k]];
}

WIDE static void solve(void *self, double *x)
{
    const factors *f = self;
    for (int i = 0; i < f->count; i++)
        solve_forward(&f->fronts[i], x, f->work);
    for (int i = f->count; i-- > 0;)
        solve_back(&f->fronts[i], x, f->work, f->solution);
    memcpy(x, f->solution, (size_t)f->matrix->size * sizeof *x);
}

const mb_lu_method mb_frontal_method = {.create = create, .free = release, .factor = factor, .solve = solve};
