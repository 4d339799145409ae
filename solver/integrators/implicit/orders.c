/* solver/integrators/implicit/orders.c: the choice of step, order and family in the multistep methods. Each candidate
 * is rated by the step that it could take. Petzold, SIAM J. Sci. Stat. Comput. 4 (1983). */
#include <float.h>

#include "solver/integrators/implicit/multistep.h"
#include "solver/linear/vector.h"

/* The margins favour staying at an order, and going down over going up. */
#define MARGIN_LOWER 1.3
#define MARGIN_SAME 1.2
#define MARGIN_HIGHER 1.4
#define WORTH_A_CHANGE 1.1
#define WORTH_BDF 5.0 /* its steps cost more */
#define MOST_GROWTH 10.0

static double accurate_factor(double margin, double error, int power)
{
    return 1 / (margin * (pow(error, 1.0 / power) + 1e-6));
}

static double stable_factor(const mb_multistep *s, int order, double lipschitz)
{
    return mb_adams_formulas[order].stability / fmax(s->h * lipschitz, 1e-6);
}

static double limit_by_stability(const mb_multistep *s, int order, double factor)
{
    return s->stiff ? factor : fmin(factor, stable_factor(s, order, s->lipschitz));
}

static double change_step(mb_multistep *s, int order, double factor)
{
    factor = fmin(factor, s->most_growth);
    s->held_by_stability = !s->stiff && factor >= stable_factor(s, order, s->lipschitz);
    s->order = order;
    s->order_wait = order + 1;
    s->most_growth = s->failures > 0 ? 2 : MOST_GROWTH;
    return limit_by_stability(s, order, factor);
}

typedef struct {
    int order;
    double factor;
} candidate;

static candidate better(const mb_multistep *s, candidate best, int order, double accurate)
{
    const double factor = limit_by_stability(s, order, accurate);
    return factor > best.factor ? (candidate){order, factor} : best;
}

static candidate same_or_lower(const mb_multistep *s, const mb_march *m, double error)
{
    const int q = s->order;
    const candidate same = {q, limit_by_stability(s, q, accurate_factor(MARGIN_SAME, error, q + 1))};
    if (q == 1) return same;
    const double lower_error = mb_march_largest(m, s->z[q]) / mb_multistep_formula(s, q)->lower;
    return better(s, same, q - 1, accurate_factor(MARGIN_LOWER, lower_error, q));
}

double mb_multistep_after_failure(mb_multistep *s, const mb_march *m, double error)
{
    const candidate best = same_or_lower(s, m, error);
    s->recent_lipschitz = 0;
    return change_step(s, best.order, fmin(best.factor, s->failures > 1 ? 0.2 : 1));
}

static double choose_order(mb_multistep *s, const mb_march *m, double error)
{
    const int q = s->order;
    const mb_formula *formula = mb_multistep_formula(s, q);
    candidate best = same_or_lower(s, m, error);
    if (formula->higher > 0) {
        vector_add(s->e_old, -1, s->e, m->size);
        const double higher_error = mb_march_largest(m, s->e_old) / formula->higher;
        best = better(s, best, q + 1, accurate_factor(MARGIN_HIGHER, higher_error, q + 2));
    }
    s->recent_lipschitz = 0;
    const bool forced = !s->stiff && best.order <= q && best.factor >= stable_factor(s, best.order, s->lipschitz);
    if (best.factor < WORTH_A_CHANGE && !forced) {
        s->order_wait = 3;
        return 1;
    }
    for (size_t i = 0; best.order > q && i < m->size; i++)
        s->z[q + 1][i] = formula->l[q] * s->e[i] / (q + 1);
    return change_step(s, best.order, best.factor);
}

/* The error of a BDF step over that of an Adams step of the same order. */
static double error_ratio(int q)
{
    const mb_formula *adams = &mb_adams_formulas[q], *bdf = &mb_bdf_formulas[q];
    return adams->same * adams->l[q] / (bdf->same * bdf->l[q]);
}

/* These two give the factor for the step after a switch, or 0 to stay. */
static double factor_for_bdf(const mb_multistep *s, double error)
{
    const int q = s->order;
    if (s->recent_lipschitz == 0 || error <= 100 * DBL_EPSILON * s->size) return s->held_by_stability ? 2 : 0;
    const double adams = limit_by_stability(s, q, accurate_factor(MARGIN_SAME, error, q + 1));
    const double bdf = accurate_factor(MARGIN_SAME, error * error_ratio(q), q + 1);
    return bdf >= WORTH_BDF * adams ? bdf : 0;
}

static double factor_for_adams(const mb_multistep *s, double error)
{
    const int q = s->order;
    const double adams_error = error / error_ratio(q), bdf = accurate_factor(MARGIN_SAME, error, q + 1);
    const double adams = fmin(accurate_factor(MARGIN_SAME, adams_error, q + 1), stable_factor(s, q, s->radius));
    const bool is_round_off = adams_error * pow(fmax(adams, 1e-3), 1.0 / (q + 1)) <= 1000 * DBL_EPSILON * s->size;
    return adams >= bdf && !is_round_off ? adams : 0;
}

double mb_multistep_after_success(mb_multistep *s, mb_march *m, double error)
{
    if (s->switch_wait > 0) {
        s->switch_wait--;
    } else if (s->may_switch && s->order <= MB_MOST_BDF_ORDER) {
        const double factor = s->stiff ? factor_for_adams(s, error) : factor_for_bdf(s, error);
        if (factor > 0) {
            s->stiff = !s->stiff;
            s->switch_wait = MB_SWITCH_WAIT;
            s->sigma = s->lipschitz = 0;
            m->course->statistics.method_switches++;
            return change_step(s, s->order, factor);
        }
    }
    if (--s->order_wait == 1) vector_copy(s->e_old, s->e, m->size);
    return s->order_wait > 0 ? 1 : choose_order(s, m, error);
}
