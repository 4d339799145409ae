/* Gaussian elimination, a vector at a time. Gram-Schmidt would fill every vector of a chain. Among the large components
 * of what remains, the pivot is the one that later vectors stop using first; along a chain or a tree they then never
 * meet it, and the work is linear. The remainder is no shorter than the orthogonal one, and a small multiple of it. */
#include "solver/linear/span.h"

#include <math.h>

#define TERMS_RESERVED 24 /* for each component, so that steps need not allocate; a row between two bodies has 14 */
#define PIVOT_SHARE 0.25
#define ROUND_OFF 1e-17 /* of a vector of length 1 */

typedef struct {
    size_t component;
    double value;
} term;

typedef struct {
    size_t pivot;      /* it has 1 there */
    size_t first, end; /* its other terms */
} member;

struct mb_span {
    arena *arena;
    size_t size, count;
    member *members;
    ARENA_LIST(term) terms;
    size_t *member_at; /* by component: 1 + the member whose pivot it is, or 0 */
    size_t *last_use;
    /* The vector in hand, and a heap of the members to take out of it, the earliest on top. */
    double *values;
    bool *used;
    size_t *components, component_count;
    size_t *heap, heap_count;
};

mb_span *mb_span_create(arena *a, size_t size)
{
    mb_span *span = ARENA_NEW(a, mb_span, 1);
    if (!span) return NULL;
    *span = (mb_span){.arena = a,
                      .size = size,
                      .members = ARENA_NEW(a, member, size),
                      .member_at = ARENA_NEW(a, size_t, size),
                      .last_use = ARENA_NEW(a, size_t, size),
                      .values = ARENA_NEW(a, double, size),
                      .used = ARENA_NEW(a, bool, size),
                      .components = ARENA_NEW(a, size_t, size),
                      .heap = ARENA_NEW(a, size_t, size)};
    span->terms.capacity = size * (size < TERMS_RESERVED ? size : TERMS_RESERVED);
    span->terms.items = ARENA_NEW(a, term, span->terms.capacity);
    return a->failed ? NULL : span;
}

void mb_span_clear(mb_span *span)
{
    for (size_t i = 0; i < span->count; i++)
        span->member_at[span->members[i].pivot] = 0;
    span->count = span->terms.count = 0;
}

void mb_span_last_use(mb_span *span, size_t component, size_t vector)
{
    span->last_use[component] = vector;
}

static void heap_push(mb_span *span, size_t value)
{
    size_t at = span->heap_count++;
    for (; at > 0 && span->heap[(at - 1) / 2] > value; at = (at - 1) / 2)
        span->heap[at] = span->heap[(at - 1) / 2];
    span->heap[at] = value;
}

static size_t heap_pop(mb_span *span)
{
    size_t *heap = span->heap, at = 0;
    const size_t top = heap[0], count = --span->heap_count, last = heap[count];
    for (size_t child = 1; child < count; at = child, child = 2 * at + 1) {
        if (child + 1 < count && heap[child + 1] < heap[child]) child++;
        if (heap[child] >= last) break;
        heap[at] = heap[child];
    }
    heap[at] = last;
    return top;
}

void mb_span_put(mb_span *span, size_t component, double value)
{
    if (value == 0) return;
    span->values[component] += value;
    if (span->used[component]) return;
    span->used[component] = true;
    span->components[span->component_count++] = component;
    if (span->member_at[component]) heap_push(span, span->member_at[component] - 1);
}

static double length_in_hand(const mb_span *span)
{
    double sum = 0;
    for (size_t i = 0; i < span->component_count; i++) {
        const double value = span->values[span->components[i]];
        sum += value * value;
    }
    return sqrt(sum);
}

/* A member is 0 at the pivots of those before it, so in their order each is needed once. */
static void reduce(mb_span *span)
{
    while (span->heap_count) {
        const member *m = &span->members[heap_pop(span)];
        const double factor = span->values[m->pivot];
        span->values[m->pivot] = 0;
        if (fabs(factor) <= ROUND_OFF) continue;
        for (size_t k = m->first; k < m->end; k++)
            mb_span_put(span, span->terms.items[k].component, -factor * span->terms.items[k].value);
    }
}

static size_t choose_pivot(const mb_span *span)
{
    const double *values = span->values;
    size_t pivot = span->components[0];
    for (size_t i = 1; i < span->component_count; i++)
        if (fabs(values[span->components[i]]) > fabs(values[pivot])) pivot = span->components[i];
    const double least = PIVOT_SHARE * fabs(values[pivot]);
    for (size_t i = 0; i < span->component_count; i++) {
        const size_t c = span->components[i];
        if (fabs(values[c]) < least || span->last_use[c] > span->last_use[pivot]) continue;
        if (span->last_use[c] < span->last_use[pivot] || fabs(values[c]) > fabs(values[pivot])) pivot = c;
    }
    return pivot;
}

static void admit(mb_span *span)
{
    const size_t pivot = choose_pivot(span), first = span->terms.count;
    for (size_t i = 0; i < span->component_count; i++) {
        const size_t c = span->components[i];
        if (c == pivot || fabs(span->values[c]) <= ROUND_OFF) continue;
        term *added = ARENA_PUSH(span->arena, span->terms);
        if (added) *added = (term){c, span->values[c] / span->values[pivot]};
    }
    span->members[span->count++] = (member){pivot, first, span->terms.count};
    span->member_at[pivot] = span->count;
}

bool mb_span_offer(mb_span *span, double negligible, double tolerance)
{
    const double length = length_in_hand(span);
    bool independent = length > negligible;
    if (independent) {
        for (size_t i = 0; i < span->component_count; i++)
            span->values[span->components[i]] /= length;
        reduce(span);
        independent = length_in_hand(span) > tolerance;
    }
    if (independent) admit(span);
    for (size_t i = 0; i < span->component_count; i++) {
        span->values[span->components[i]] = 0;
        span->used[span->components[i]] = false;
    }
    span->component_count = span->heap_count = 0;
    return independent;
}
