/* Halves a span, earlier half first, for as long as a function ends outside or could have been there in between. */
#include "solver/events/watch.h"

#include <math.h>

#define DEPTH 40
#define BUDGET 2000 /* samples on suspicion alone, in one search */

typedef struct {
    double t;
    const double *sample;
} point;

typedef struct {
    const mb_watch *watch;
    int budget;
    mb_exit *out;
} search;

bool mb_watch_allocate(arena *a, mb_watch *watch)
{
    watch->lower = ARENA_NEW(a, double, watch->count);
    watch->upper = ARENA_NEW(a, double, watch->count);
    watch->first = ARENA_NEW(a, double, 2 * watch->count);
    watch->last = ARENA_NEW(a, double, 2 * watch->count);
    watch->stack = ARENA_NEW(a, double, 2 * watch->count * DEPTH);
    for (size_t i = 0; !a->failed && i < watch->count; i++) {
        watch->lower[i] = -INFINITY;
        watch->upper[i] = INFINITY;
    }
    return !a->failed;
}

static size_t first_outside(const mb_watch *w, const double *sample)
{
    size_t i = 0;
    while (i < w->count && !(sample[i] < w->lower[i] || sample[i] > w->upper[i]))
        i++;
    return i;
}

/* A cubic strays from its chord by a quarter of `stray` at most, and a V, as of two spheres that pass through each
 * other, by half. A cubic whose end slopes lie between 0 and three times the chord's is monotone. */
static bool is_suspect(const mb_watch *w, point a, point b)
{
    const double h = b.t - a.t;
    for (size_t i = 0; i < w->count; i++) {
        const double from = a.sample[i], to = b.sample[i], rise = to - from;
        const double first = h * a.sample[w->count + i], last = h * b.sample[w->count + i];
        const double stray = fabs(first - rise) + fabs(last - rise);
        if (!((rise > 0 ? from : to) - stray < w->lower[i] || (rise > 0 ? to : from) + stray > w->upper[i])) continue;
        if (!(first * rise > 0 && last * rise > 0 && fmax(fabs(first), fabs(last)) <= 3 * fabs(rise))) return true;
    }
    return false;
}

static bool search_span(search *s, point a, point b, int depth)
{
    const mb_watch *w = s->watch;
    const size_t outside = first_outside(w, b.sample);
    if (outside == w->count && depth >= w->least_halvings && !(is_suspect(w, a, b) && s->budget-- > 0)) return false;
    const double t = a.t + (b.t - a.t) / 2;
    if (depth == DEPTH || t <= a.t || t >= b.t) {
        if (outside == w->count) return false;
        const bool below = b.sample[outside] < w->lower[outside];
        *s->out = (mb_exit){outside, below ? w->lower[outside] : w->upper[outside], b.t};
        return true;
    }
    double *sample = w->stack + 2 * w->count * (size_t)depth;
    w->read(w->context, t, sample);
    return search_span(s, a, (point){t, sample}, depth + 1) || search_span(s, (point){t, sample}, b, depth + 1);
}

bool mb_watch_find_exit(const mb_watch *watch, double from, double to, mb_exit *out)
{
    search s = {watch, BUDGET, out};
    return search_span(&s, (point){from, watch->first}, (point){to, watch->last}, 0);
}
