/* model/breaks.c: breaks that are linear in time stand in a sorted table; the others are found by bisection. */
#include "model/breaks.h"

#include <stdlib.h>

#include "model/expr/switches.h"
#include "model/expr/tape.h"

enum { SEARCH_PARTS = 8 };

struct mb_breaks {
    ARENA_LIST(double) times;
    expr_switch_list searched;
    expr_tape arguments; /* of those */
    double *pieces;      /* on which piece each is where the search starts */
};

static int compare_times(const void *a, const void *b)
{
    const double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

static void run_at(const expr_tape *tape, double t)
{
    if (tape->variable_count > 0) tape->values[0] = t;
    expr_tape_run(tape);
}

static void tabulate(mb_breaks *breaks, const expr_switch *s, int32_t time, arena *a)
{
    double slope = 0;
    expr_tape tape;
    if (!expr_is_constant(expr_derivative(s->argument, time), &slope)) return;
    if (!expr_tape_compile(a, &s->argument, 1, &tape)) return;
    run_at(&tape, 0);
    for (size_t i = 0; i < (s->curve ? s->curve->count : 1); i++) {
        const double t = ((s->curve ? s->curve->pieces[i].x : 0) - tape.values[tape.results[0]]) / slope;
        double *entry = isfinite(t) ? ARENA_PUSH(a, breaks->times) : NULL;
        if (entry) *entry = t;
    }
}

mb_breaks *mb_breaks_create(mb_scene *scene, arena *a)
{
    const size_t loads = scene->loads.count, count = loads + scene->rows.count;
    expr *laws = ARENA_NEW(a, expr, count);
    if (!laws) return NULL;
    for (size_t i = 0; i < count; i++)
        laws[i] = i < loads ? scene->loads.items[i].effort : scene->rows.items[i - loads].gap;
    return mb_breaks_of(scene, laws, count, a);
}

mb_breaks *mb_breaks_of(mb_scene *scene, const expr *laws, size_t count, arena *a)
{
    mb_breaks *breaks = ARENA_NEW(a, mb_breaks, 1);
    int32_t time = MB_NONE;
    for (size_t i = 0; i < scene->variables.count; i++)
        if (scene->variables.items[i].kind == MB_TIME) time = (int32_t)i;
    if (!breaks || time == MB_NONE) return breaks;

    const expr_switch_list all = expr_switches(laws, count, time, a);
    expr *arguments = ARENA_NEW(a, expr, all.count);
    breaks->pieces = ARENA_NEW(a, double, all.count);
    breaks->searched.items = all.items;
    if (a->failed) return NULL;
    for (size_t i = 0; i < all.count; i++) {
        if (all.items[i].kind != EXPR_AT_STAIRS && expr_is_affine(all.items[i].argument)) {
            tabulate(breaks, &all.items[i], time, a);
            continue;
        }
        arguments[breaks->searched.count] = all.items[i].argument;
        breaks->searched.items[breaks->searched.count++] = all.items[i];
    }
    if (breaks->searched.count > 0 && !expr_tape_compile(a, arguments, breaks->searched.count, &breaks->arguments))
        return NULL;
    if (breaks->times.items) qsort(breaks->times.items, breaks->times.count, sizeof(double), compare_times);
    return a->failed || expr_graph_failed(scene->graph) ? NULL : breaks;
}

/* A number that is constant between breaks. */
static double piece_of(const mb_breaks *breaks, size_t index)
{
    const expr_switch *s = &breaks->searched.items[index];
    const double x = breaks->arguments.values[breaks->arguments.results[index]];
    if (isnan(x)) return INFINITY;
    if (s->kind == EXPR_AT_STAIRS) return x;
    if (s->kind == EXPR_AT_ZERO) return x > 0;
    size_t low = 0, high = s->curve->count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (s->curve->pieces[middle].x <= x)
            low = middle + 1;
        else
            high = middle;
    }
    return (double)low;
}

static bool has_switched(const mb_breaks *breaks, double t)
{
    run_at(&breaks->arguments, t);
    for (size_t i = 0; i < breaks->searched.count; i++)
        if (piece_of(breaks, i) != breaks->pieces[i]) return true;
    return false;
}

static double search(mb_breaks *breaks, double after, double until)
{
    run_at(&breaks->arguments, after);
    for (size_t i = 0; i < breaks->searched.count; i++)
        breaks->pieces[i] = piece_of(breaks, i);
    double low = after;
    for (int part = 1; part <= SEARCH_PARTS; part++) {
        double high = part == SEARCH_PARTS ? until : after + (until - after) * part / SEARCH_PARTS;
        if (!has_switched(breaks, high)) {
            low = high;
            continue;
        }
        for (int halving = 0; halving < 60; halving++) {
            const double middle = low + (high - low) / 2;
            if (middle <= low || middle >= high) break;
            *(has_switched(breaks, middle) ? &high : &low) = middle;
        }
        return high;
    }
    return INFINITY;
}

double mb_breaks_next(mb_breaks *breaks, double after, double until)
{
    size_t low = 0, high = breaks->times.count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (breaks->times.items[middle] <= after)
            low = middle + 1;
        else
            high = middle;
    }
    const bool listed = low < breaks->times.count && breaks->times.items[low] <= until;
    const double first = listed ? breaks->times.items[low] : INFINITY;
    if (breaks->searched.count == 0 || !(until > after)) return first;
    return fmin(first, search(breaks, after, fmin(first, until)));
}
