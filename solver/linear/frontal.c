/* solver/linear/frontal.c: our own factors, in the dense fronts of fronts.h.
 *
 * Pivots are tested in every factorisation, and chosen among the rows that are complete in the front. A column that has
 * no sound one there, as that of a massless body, is passed on to the parent. Each pivot clears its whole column
 * (Gauss-Jordan). In fronts this small that is as fast as clearing the lower part, since all columns keep one length
 * and no row is moved, and it saves the triangular solves. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/lanes.h"
#include "solver/linear/fronts.h"

/* As shares of the largest entry that a column has left: */
#define PROPOSED_SHARE 0.05 /* the proposed pivot is taken if it has this much, */
#define LEAST_SHARE 1e-4    /* and the column is passed on if no complete row has this much */
#define SPARE 16            /* there is room for every front to be passed so many unknowns */
#define CACHE_LINE 64       /* bytes */
#define CACHE (1 << 17)

/* The work on a front is compiled for each of the usual heights, so that a column fits into registers. */
#define HELD 9
#define BY_HEIGHT(height, CALL)                                                                                        \
    switch ((height) / LANES) {                                                                                        \
    case 2: CALL(2, 8); break;                                                                                         \
    case 3: CALL(3, 12); break;                                                                                        \
    case 4: CALL(4, 16); break;                                                                                        \
    case 5: CALL(5, 20); break;                                                                                        \
    case 6: CALL(6, 24); break;                                                                                        \
    case 7: CALL(7, 28); break;                                                                                        \
    case 8: CALL(8, 32); break;                                                                                        \
    case HELD: CALL(HELD, 36); break;                                                                                  \
    default: CALL(0, height);                                                                                          \
    }

/* Its rows and columns stand in this order: its own, those of the border, those that were passed to it. */
typedef struct {
    int size, complete; /* all of them; those that are not of the border */
    int pivots;
    size_t height;   /* of a column in memory */
    double *values;  /* by columns; that of a pivot holds its multipliers, negated */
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
    bool beyond_cache;
    double *work, *solution;
    const double *notch; /* 0 here, and 1 for the length of any column on both sides */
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

static const double *make_notch(arena *a, size_t reach)
{
    double *ones = ARENA_NEW(a, double, 2 * reach);
    for (size_t i = 0; ones && i < 2 * reach; i++)
        ones[i] = i != reach;
    return ones ? ones + reach : NULL;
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
    f->notch = make_notch(&f->arena, lanes_round_up((size_t)matrix->size));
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

static void lay_out(front *at, const front_plan *plan, int passed, double *room)
{
    const int own = plan->own, planned = own + plan->border, size = planned + passed;
    const size_t height = lanes_round_up((size_t)size);
    double *inverse = room + height * (size_t)size;
    int *lists = (int *)(inverse + height);
    *at = (front){
        size, own + passed, 0, height, room, inverse, lists, lists + height, lists + 2 * height, lists + 3 * height};
    memset(at->row_unknowns + height - LANES, 0, LANES * sizeof(int));
    memcpy(at->row_unknowns, plan->unknowns, (size_t)planned * sizeof(int));
    memcpy(at->column_unknowns, plan->unknowns, (size_t)planned * sizeof(int));
    int *rows = at->rows;
    for (int i = 0; i < size; i++)
        rows[i] = i < own ? i : i < own + passed ? i - own + planned : i - passed;
    memcpy(at->columns, rows, (size_t)size * sizeof(int));
}

WIDE_PART double *column_of(const front *at, int column)
{
    return at->values + (size_t)column * at->height;
}

/* Adds what is left of a child's border. Lanes beyond a run add 0. */
WIDE_PART void add_border(const front *parent, const front *child, const front_plan *plan)
{
    const size_t from_height = child->height, to_height = parent->height;
    const int *places = plan->in_parent, border = plan->border;
    for (int n = 0; n < plan->run_count; n++) {
        const front_run run = plan->runs[n];
        const lanes_mask within = (lanes_mask){-1, -(run.count > 1), -(run.count > 2), -(run.count > 3)};
        const double *from = column_of(child, plan->own) + run.from;
        double *to = parent->values + run.to;
        for (int j = 0; j < border; j++, from += from_height)
            lanes_add(to + (size_t)places[j] * to_height, (lanes)((lanes_mask)lanes_load(from) & within));
    }
}

/* The rows and columns that a child passes on take the parent's places from `first` on. */
static void take_passed(front *parent, int first, const front *child, const front_plan *plan)
{
    const int passed = child->complete - child->pivots;
    const int *rows = child->rows + child->pivots, *columns = child->columns + child->pivots;
    for (int j = 0; j < passed + plan->border; j++) {
        const double *from = column_of(child, columns[j]);
        double *to = column_of(parent, j < passed ? first + j : plan->in_parent[j - passed]);
        for (int i = 0; i < passed; i++)
            to[first + i] = from[rows[i]];
        if (j >= passed) continue;
        for (int i = 0; i < plan->border; i++)
            to[plan->in_parent[i]] = from[plan->own + i];
        parent->row_unknowns[first + j] = child->row_unknowns[rows[j]];
        parent->column_unknowns[first + j] = child->column_unknowns[columns[j]];
    }
}

WIDE_PART void assemble(const factors *f, front *at, const front_plan *plan)
{
    const double *values = f->matrix->values;
    const front_entry *entries = plan->entries;
    const size_t planned_height = lanes_round_up((size_t)plan->own + (size_t)plan->border),
                 count = (size_t)plan->entry_count;
    double *to = at->values;
    if (at->height == planned_height) {
        UNROLLED
        for (size_t k = 0; k < count; k++)
            to[entries[k].place] = values[entries[k].value];
    } else {
        for (size_t k = 0; k < count; k++) {
            const size_t place = (size_t)entries[k].place;
            to[place / planned_height * at->height + place % planned_height] = values[entries[k].value];
        }
    }
    int first = plan->own + plan->border;
    for (int child = plan->first_child; child != NO_FRONT; child = f->plans[child].next_sibling) {
        const front *below = &f->fronts[child];
        add_border(at, below, &f->plans[child]);
        if (below->pivots < below->complete) take_passed(at, first, below, &f->plans[child]);
        first += below->complete - below->pivots;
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
static pivot_search find_pivot(front *at, int k)
{
    const double *column = column_of(at, at->columns[k]);
    const int *rows = at->rows;
    int best = k;
    const double proposed = fabs(column[rows[k]]);
    double of_complete = proposed;
    for (int i = k + 1; i < at->complete; i++) {
        const double size = fabs(column[rows[i]]);
        best = size > of_complete ? i : best;
        of_complete = size > of_complete ? size : of_complete;
    }
    double largest = of_complete;
    for (int i = at->complete; i < at->size; i++)
        largest = fabs(column[rows[i]]) > largest ? fabs(column[rows[i]]) : largest;
    if (!isnormal(largest)) return PIVOT_NONE;
    if (proposed >= PROPOSED_SHARE * largest) return PIVOT_FOUND;
    if (of_complete < LEAST_SHARE * largest) return PIVOT_ELSEWHERE;
    swap(at->rows, k, best);
    return PIVOT_FOUND;
}

/* A quick way to know that the proposed pivot will do: it has its share even of the length of the whole column. */
WIDE_PART bool is_plainly_sound(const front *at, int k, size_t height)
{
    const double *column = at->values + (size_t)at->columns[k] * height, pivot = column[at->rows[k]];
    lanes squares = lanes_load(column) * lanes_load(column);
    UNROLLED
    for (size_t i = LANES; i < height; i += LANES)
        squares += lanes_load(column + i) * lanes_load(column + i);
    const double sum = (squares[0] + squares[2]) + (squares[1] + squares[3]);
    return pivot * pivot > PROPOSED_SHARE * PROPOSED_SHARE * sum;
}

/* x += factor y, from `first` up to `height`. */
WIDE_PART void add_column(double *x, double factor, const double *y, size_t first, size_t height)
{
    UNROLLED
    for (size_t i = first; i < height; i += LANES)
        lanes_add(x + i, factor * lanes_load(y + i));
}

/* The first `held` lanes of the multipliers stay in registers. */
WIDE_PART void eliminate(front *at, int k, const double *notch, size_t held, size_t height)
{
    const int row = at->rows[k], *columns = at->columns;
    double *values = at->values, *multipliers = values + (size_t)columns[k] * height;
    const double inverse = at->inverse[k] = 1 / multipliers[row];
    const double *but_pivot = notch - row;
    lanes kept[HELD];
    UNROLLED
    for (size_t i = 0; i < height; i += LANES) {
        const lanes some = -inverse * (lanes_load(multipliers + i) * lanes_load(but_pivot + i));
        lanes_store(multipliers + i, some);
        if (i < held * LANES) kept[i / LANES] = some;
    }
    for (const int *j = columns + k + 1, *end = columns + at->size; j < end; j++) {
        double *column = values + (size_t)*j * height;
        const double factor = column[row];
        if (factor == 0) continue;
        UNROLLED
        for (size_t i = 0; i < held; i++)
            lanes_add(column + i * LANES, factor * kept[i]);
        add_column(column, factor, multipliers, held * LANES, height);
    }
}

/* False if a column is 0 or not finite; it is then the one after the pivots. */
WIDE_PART bool factor_front(front *at, const double *notch, size_t held, size_t height)
{
    for (int end = at->complete; at->pivots < end;) {
        const pivot_search search = is_plainly_sound(at, at->pivots, height) ? PIVOT_FOUND : find_pivot(at, at->pivots);
        if (search == PIVOT_NONE) return false;
        if (search == PIVOT_FOUND) {
            eliminate(at, at->pivots++, notch, held, height);
            continue;
        }
        swap(at->rows, at->pivots, --end);
        swap(at->columns, at->pivots, end);
    }
    return true;
}

WIDE_PART void clear(const front *at, size_t height)
{
    for (double *column = at->values, *end = at->inverse; column < end; column += height) {
        UNROLLED
        for (size_t i = 0; i < height; i += LANES)
            lanes_store(column + i, (lanes){0});
    }
}

/* A front that keeps its place and size proposes its last pivots. MB_NO_MEMORY if the room does not suffice. */
WIDE static mb_status factor_in_room(factors *f, bool afresh, size_t *singular_column)
{
    size_t used = 0;
    for (int i = 0; i < f->count; i++) {
        const front_plan *plan = &f->plans[i];
        front *at = &f->fronts[i];
        const int passed = passed_to(f, plan);
        const size_t needed = room_of(plan->own + plan->border + passed);
        if (used + needed > f->capacity) return MB_NO_MEMORY;
        if (afresh || at->values != f->room + used || at->complete != plan->own + passed)
            lay_out(at, plan, passed, f->room + used);
        at->pivots = 0;
        used += needed;
#define CLEAR(held, height) clear(at, height)
        BY_HEIGHT(at->height, CLEAR)
        assemble(f, at, plan);
        bool regular = false;
#define FACTOR(held, height) regular = factor_front(at, f->notch, held, height)
        BY_HEIGHT(at->height, FACTOR)
        if (regular) continue;
        *singular_column = (size_t)at->column_unknowns[at->columns[at->pivots]];
        return MB_SINGULAR;
    }
    f->beyond_cache = used * sizeof(double) > CACHE;
    return MB_OK;
}

static mb_status factor(void *self, bool afresh, size_t *singular_column)
{
    factors *f = self;
    mb_status status = factor_in_room(f, afresh, singular_column);
    while (status == MB_NO_MEMORY && reserve(f, 4 * f->capacity + room_of(SPARE)))
        status = factor_in_room(f, true, singular_column);
    return status;
}

/* The rows that pad a column have the unknown 0, and what they bring is never read. */
WIDE_PART void gather_rows(const front *at, const double *x, double *work, size_t height)
{
    const int *u = at->row_unknowns;
    UNROLLED
    for (size_t i = 0; i < height; i += LANES)
        lanes_store(work + i, (lanes){x[u[i]], x[u[i + 1]], x[u[i + 2]], x[u[i + 3]]});
}

/* Does to the right-hand side what the elimination did to the columns. */
WIDE_PART void solve_forward(const front *at, double *x, double *work, size_t height)
{
    const int *rows = at->rows, *columns = at->columns, *unknowns = at->row_unknowns;
    const double *values = at->values;
    gather_rows(at, x, work, height);
    for (int k = 0, count = at->pivots; k < count; k++)
        add_column(work, work[rows[k]], values + (size_t)columns[k] * height, 0, height);
    for (int i = 0, size = at->size; i < size; i++)
        x[unknowns[i]] = work[i];
}

/* The row of a pivot holds no other unknown of this front, only those that later fronts have solved for. */
WIDE_PART void solve_back(const front *at, const double *x, double *work, double *solution, size_t height)
{
    const int *rows = at->rows, *columns = at->columns, *unknowns = at->column_unknowns, pivots = at->pivots;
    const double *values = at->values, *inverse = at->inverse;
    gather_rows(at, x, work, height);
    for (int j = pivots, size = at->size; j < size; j++)
        add_column(work, -solution[unknowns[columns[j]]], values + (size_t)columns[j] * height, 0, height);
    for (int k = 0; k < pivots; k++)
        solution[unknowns[columns[k]]] = inverse[k] * work[rows[k]];
}

/* Asks early for memory that the next front will read. The processor cannot foresee that, least of all backwards. */
WIDE_PART void fetch(const double *from, const double *end)
{
    for (; from < end; from += CACHE_LINE / sizeof *from)
        __builtin_prefetch(from);
}

WIDE static void solve(void *self, double *x)
{
    const factors *f = self;
    const front *last = f->fronts + f->count - 1;
#define FORWARD(held, height) solve_forward(at, x, f->work, height)
    for (const front *at = f->fronts; at <= last; at++) {
        if (f->beyond_cache && at < last) {
            fetch(at[1].values, column_of(at + 1, at[1].pivots));
            fetch(at[1].inverse, at[1].values + room_of(at[1].size));
        }
        BY_HEIGHT(at->height, FORWARD)
    }
#define BACK(held, height) solve_back(at, x, f->work, f->solution, height)
    for (int i = f->count; i-- > 0;) {
        const front *at = &f->fronts[i];
        if (f->beyond_cache && i > 1) fetch(column_of(at - 2, at[-2].pivots), at[-1].values);
        BY_HEIGHT(at->height, BACK)
    }
    memcpy(x, f->solution, (size_t)f->matrix->size * sizeof *x);
}

const mb_lu_method mb_frontal_method = {.create = create, .free = release, .factor = factor, .solve = solve};
