/* solver/linear/span.h: the span of sparse vectors, which are offered one by one; for tests of rank. */
#ifndef SOLVER_LINEAR_SPAN_H
#define SOLVER_LINEAR_SPAN_H
#include "base/arena.h"

typedef struct mb_span mb_span;

/* For vectors of `size` components. It lives in the arena, and grows there if it must: then `failed` may be set. NULL
 * without memory. */
mb_span *mb_span_create(arena *a, size_t size);
void mb_span_clear(mb_span *span);
/* A hint that keeps the work sparse: no vector after the one of this number has that component. */
void mb_span_last_use(mb_span *span, size_t component, size_t vector);

void mb_span_put(mb_span *span, size_t component, double value); /* adds to the vector in hand */
/* Scales the vector in hand to length 1, unless it is no longer than `negligible`. It joins the span if more than
 * `tolerance` of it lies outside, and the result says so. Afterwards the vector in hand is 0. */
bool mb_span_offer(mb_span *span, double negligible, double tolerance);
#endif
