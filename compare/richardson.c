#include "compare/richardson.h"

#include <math.h>

#include "base/number.h"

#define ROUND_OFF 1e-9
#define ORDER_TOLERANCE 0.1
#define LOWEST_ORDER 0.5
#define SAFETY_AT_ORDER 1.25
#define SAFETY_OTHERWISE 3.0
enum { ITERATIONS = 200 };

richardson_changes richardson_changes_of(double f1, double f2, double f3, double scale)
{
    return (richardson_changes){fabs(f2 - f1) / scale, fabs(f3 - f2) / scale, fabs(f3 - f1) / scale,
                                (f2 < f1) != (f3 < f2)};
}

/* p = | ln|e32 / e21| + ln((r21^p - s) / (r32^p - s)) | / ln r21, with s the sign of e32 / e21. Averaging each iterate
 * with the last lets it converge for ratios that differ widely too. */
double richardson_order(richardson_changes changes, richardson_steps steps)
{
    const double s = changes.oscillates ? -1 : 1, drop = log(changes.coarse / changes.fine);
    double p = fabs(drop) / log(steps.fine);
    for (int i = 0; i < ITERATIONS && p > 0 && isfinite(p); i++)
        p = (p + fabs(drop + log((pow(steps.fine, p) - s) / (pow(steps.coarse, p) - s))) / log(steps.fine)) / 2;
    return p;
}

richardson_estimate richardson_estimate_of(richardson_changes changes, richardson_steps steps)
{
    const double range = number_worst(changes.whole, number_worst(changes.fine, changes.coarse));
    if (changes.fine < ROUND_OFF && changes.coarse < ROUND_OFF)
        return (richardson_estimate){RICHARDSON_EXACT, NAN, NAN, changes.fine, changes.whole + changes.fine};
    /* As p goes to 0, e32 / e21 goes to ln r32 / ln r21. Below that the formula's outer bars would hide a p < 0. */
    if (!(changes.coarse > changes.fine * fmax(1, log(steps.coarse) / log(steps.fine))))
        return (richardson_estimate){RICHARDSON_DIVERGING, NAN, NAN, NAN, range};
    richardson_estimate e = {RICHARDSON_OSCILLATING, richardson_order(changes, steps), NAN,
                             SAFETY_OTHERWISE * range / 2};
    if (!changes.oscillates) {
        const bool reached = fabs(e.order - steps.formal_order) <= ORDER_TOLERANCE * steps.formal_order;
        const double p = reached ? e.order : fmin(fmax(e.order, LOWEST_ORDER), steps.formal_order);
        e.kind = reached ? RICHARDSON_ORDER_REACHED : RICHARDSON_OTHER_ORDER;
        e.factor = 1 / (pow(steps.fine, p) - 1);
        e.band = (reached ? SAFETY_AT_ORDER : SAFETY_OTHERWISE) * e.factor * changes.fine;
    }
    e.error = changes.whole + e.band;
    return e;
}

verdict richardson_verdict(const richardson_estimate *estimate, double limit)
{
    const verdict own = verdict_judge(estimate->error, 0, limit);
    return own == VERDICT_PASS && estimate->kind == RICHARDSON_DIVERGING ? VERDICT_UNPROVEN : own;
}
