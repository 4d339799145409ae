/* verify/momentum.h: what the three parts of the momentum checks share. Each has a linear and an angular half. */
#ifndef VERIFY_MOMENTUM_H
#define VERIFY_MOMENTUM_H
#include "verify/gauge.h"

typedef enum { LINEAR, ANGULAR, MOMENTUM_HALVES } momentum_half;

static inline check_id momentum_check(int half)
{
    return half == LINEAR ? CHECK_LINEAR_MOMENTUM : CHECK_ANGULAR_MOMENTUM;
}

static inline limit_id momentum_balance_limit(int half)
{
    return half == LINEAR ? LIMIT_LINEAR_BALANCE : LIMIT_ANGULAR_BALANCE;
}

static inline const char *momentum_name(int half)
{
    return half == LINEAR ? "linear momentum" : "angular momentum";
}

static inline mb_vec3 wrench_half(mb_wrench w, int half)
{
    return half == LINEAR ? w.force : w.moment;
}

/* The scale of a half, from the largest sum of its bodies' magnitudes. */
static inline double momentum_scale(const balance_scales *s, int half, double largest)
{
    const double least = sqrt(2 * s->size.mass * fmax(s->least, 1e-6 * s->energy));
    return fmax(largest, half == LINEAR ? least : s->size.length * least);
}
#endif
