#include "solver/events/integrals.h"

#include <math.h>
#include <string.h>

#define SHORTEST_HALVED 1e-3 /* span of an integral, as a share of the run */
#define RESOLVED 2e-3        /* the cubic part of a rate, as a share of its size */

typedef struct {
    double integral, cubic, largest;
} rate_sums;

struct mb_integrals {
    mb_stride *stride;
    ARENA_LIST(size_t) memories; /* those that have a rate */
    mb_probe *probe;             /* of these rates */
    double *rates;
    rate_sums *sums;
    mb_motion at;
};

mb_integrals *mb_integrals_create(mb_stride *stride)
{
    mb_course *course = stride->course;
    const mb_scene *scene = course->layout->scene;
    arena *a = &course->arena;
    const size_t most = scene->omitted & MB_OMIT_CHANNELS ? 0 : scene->memories.count;
    mb_integrals *integrals = ARENA_NEW(a, mb_integrals, 1);
    expr *rates = ARENA_NEW(a, expr, most);
    if (a->failed) return NULL;
    *integrals = (mb_integrals){stride, .rates = ARENA_NEW(a, double, most), .sums = ARENA_NEW(a, rate_sums, most)};
    for (size_t i = 0; i < most; i++) {
        const expr rate = scene->memories.items[i].rate;
        size_t *memory = rate.graph ? ARENA_PUSH(a, integrals->memories) : NULL;
        if (!memory) continue;
        *memory = i;
        rates[integrals->memories.count - 1] = rate;
    }
    integrals->probe = mb_system_probe(course->system, rates, integrals->memories.count);
    return integrals->probe && mb_motion_allocate(a, course->layout, &integrals->at) && !a->failed ? integrals : NULL;
}

size_t mb_integrals_count(const mb_integrals *integrals)
{
    return integrals->memories.count;
}

/* Gauss's rules of order 4, and of order 8 for the longer steps of an integrator with dense output. */
typedef struct {
    double node, weight;
    double cubic; /* its weight in the factor of Legendre's polynomial of degree 3 */
} gauss_point;
static const gauss_point two_points[] = {{-0.57735026918962576, 1}, {0.57735026918962576, 1}};
static const gauss_point four_points[] = {{-0.86113631159405258, 0.34785484513745386, -0.3710270034},
                                          {-0.33998104358485626, 0.65214515486254614, 0.9397724703},
                                          {0.33998104358485626, 0.65214515486254614, -0.9397724703},
                                          {0.86113631159405258, 0.34785484513745386, 0.3710270034}};

/* No error control sees the integrals, and the steps of a driven motion have no
 * error to keep them short. So a long span is halved while the cubic part of some rate shows that it is not resolved.
 */
void mb_integrals_add(mb_integrals *integrals, double from, double to)
{
    const mb_course *course = integrals->stride->course;
    rate_sums *sums = integrals->sums;
    const size_t count = integrals->memories.count;
    const bool dense = integrals->stride->integrator->dense_output;
    const gauss_point *points = dense ? four_points : two_points;
    const double half = (to - from) / 2;
    if (count == 0 || half == 0) return;
    memset(sums, 0, count * sizeof *sums);
    for (const gauss_point *p = points; p < points + (dense ? COUNT_OF(four_points) : COUNT_OF(two_points)); p++) {
        mb_stride_at(integrals->stride, to - half * (1 - p->node), &integrals->at);
        mb_probe_read(course->system, integrals->probe, integrals->at.a, integrals->at.lambda, integrals->rates);
        for (size_t i = 0; i < count; i++) {
            sums[i].integral += half * p->weight * integrals->rates[i];
            sums[i].cubic += p->cubic * integrals->rates[i];
            sums[i].largest = fmax(sums[i].largest, fabs(integrals->rates[i]));
        }
    }
    for (size_t i = 0; to - from > SHORTEST_HALVED * course->schedule.end && i < count; i++) {
        if (!(fabs(sums[i].cubic) > RESOLVED * sums[i].largest)) continue;
        mb_integrals_add(integrals, from, from + half);
        mb_integrals_add(integrals, from + half, to);
        return;
    }
    for (size_t i = 0; i < count; i++)
        course->layout->memory[integrals->memories.items[i]] += sums[i].integral;
}
