/* The three rules by which Newton's method is run and stopped. */
#include <float.h>

#include "solver/integrators/hht/hht.h"
#include "solver/linear/vector.h"

/* Of the last correction, over the coordinates' weights. */
static double weighted_size(const hht *m)
{
    double squares = 0;
    for (size_t i = 0; i < m->layout->nv; i++) {
        const double scaled = m->correction[i] / m->weights[i];
        squares += scaled * scaled;
    }
    return sqrt(squares);
}

/* FreeDyn's rule. It stops early, so every detail of it shows in the results. */

typedef struct {
    double forces, gaps;
} residual_norms;

typedef struct {
    residual_norms first, noise, latest; /* at the predictor, of round-off, and after the last correction */
    double size;                         /* of the last correction */
} legacy_progress;

static residual_norms measure_residual(const hht *m)
{
    const size_t nv = m->layout->nv;
    double squares = 0;
    for (size_t i = 0; i < nv; i++)
        squares += (m->units[i] * m->residual[i]) * (m->units[i] * m->residual[i]);
    return (residual_norms){sqrt(squares), vector_length(m->residual + nv, m->layout->row_count)};
}

static bool has_grown(const legacy_progress *p, residual_norms from)
{
    return (p->latest.forces > from.forces && p->latest.forces > p->noise.forces) ||
           (p->latest.gaps > from.gaps && p->latest.gaps > p->noise.gaps);
}

/* One correction, and whether the error that its rate of convergence leaves is a thousandth of the tolerance (Negrut et
 * al. 2007, Eq. 40). */
static bool legacy_correction(hht *m, legacy_progress *p)
{
    hht_correct(m);
    const double before = p->size;
    p->size = weighted_size(m);
    hht_evaluate(m);
    p->latest = measure_residual(m);
    if (m->corrections < 2) return false;
    const double rate = before > 1e-16 ? p->size / before : 1;
    if (fabs(rate - 1) <= 1e-16) return true;
    const double left = rate / (1 - rate) * p->size, h2 = m->h * m->h;
    return left * left <= 1e-6 * hht_error_budget(m) / (h2 * h2);
}

/* Corrections with the factors at hand, and whether they converged. One that raises the residual is taken back. */
static bool legacy_substitutions(hht *m, legacy_progress *p)
{
    for (int i = 0; i < m->course->settings.substitutions; i++) {
        const residual_norms before = p->latest;
        if (legacy_correction(m, p)) return true;
        if (m->corrections < 2 || !has_grown(p, before)) continue;
        vector_add(m->trial.a, -1, m->correction, m->layout->nv + m->layout->row_count);
        hht_evaluate(m);
        p->latest = measure_residual(m);
        break;
    }
    return false;
}

static bool legacy_reuses_factors(const hht *m)
{
    const size_t period = (size_t)m->course->settings.reuse_steps, number = m->course->statistics.steps + 1;
    return period > 0 && m->has_factors && m->last_result == MB_ACCEPTED && number > 1 && number % period != 0;
}

static bool solve_legacy(hht *m)
{
    const int most = m->course->settings.max_newton;
    const double noise = 1000 * DBL_EPSILON;
    legacy_progress p = {.first = measure_residual(m),
                         .noise = {noise * fmax(1, vector_length(m->trial.lambda, m->layout->row_count)),
                                   noise * fmax(1, vector_length(m->trial.q, m->layout->nq))}};
    p.latest = p.first;
    if (legacy_reuses_factors(m) && legacy_substitutions(m, &p)) return true;
    for (int i = 1; i <= most && hht_factor(m, true); i++) {
        const bool converged = legacy_correction(m, &p);
        if (has_grown(&p, p.first)) return false;
        if (converged || (i < most && legacy_substitutions(m, &p))) return true;
    }
    return false;
}

/* The velocity criterion: a correction is measured by what it does to the velocities. The multipliers do not count,
 * since their round-off grows with the distance from the origin. */

#define WARY_STEPS 20
#define SLIDE_HALVINGS 26
#define SLOW_RATE 0.25
#define CHEAP_CORRECTIONS 3 /* so many more with the old factors cost less than new ones */

static double velocity_correction(hht *m)
{
    const size_t nv = m->layout->nv;
    hht_correct(m);
    const double c_v = m->k.kappa * m->k.gamma * m->h;
    double largest_v = 0;
    for (size_t i = 0; i < nv; i++) {
        const double v = fabs(m->trial.v[i] + c_v * m->correction[i]);
        if (v > largest_v) largest_v = v;
    }
    m->last_correction = c_v * vector_largest(m->correction, nv) / (1 + largest_v);
    return m->last_correction;
}

/* The corrections no longer fall, and are small, or move the positions only in their last bits. */
static bool is_round_off(const hht *m, double size, double before)
{
    if (m->corrections < 3 || size < before / 2) return false;
    const double moved = m->k.kappa * m->k.beta * m->h * m->h * vector_largest(m->correction, m->layout->nv);
    return size <= 1000 * m->course->settings.newton_tol ||
           (size <= 1e-4 && moved <= 8 * DBL_EPSILON * (1 + vector_largest(m->trial.q, m->layout->nq)));
}

/* Where a law jumps with the state, as dry friction does while it sticks, a step has no solution and the corrections
 * swing for ever. Under our own step control that will do once they move the positions by a hundredth of the tolerance;
 * otherwise the step would shrink until the jump is below `newton_tol`. */
static bool is_harmless_swing(const hht *m, double size, double before)
{
    if (!m->own_control || m->corrections < (m->course->may_slide ? 8 : 4) || size < before / 2) return false;
    return m->h * m->h * weighted_size(m) <= 0.01 * sqrt(hht_error_budget(m));
}

static bool finish(hht *m)
{
    if (m->negrut)
        hht_evaluate(m);
    else
        hht_place(m);
    return true;
}

/* Whether the last correction undid the one before it. */
static bool swings_back(hht *m)
{
    const size_t nv = m->layout->nv;
    vector_add(m->swing, 1, m->correction, nv);
    const bool undone = m->corrections > 2 && vector_length(m->swing, nv) < 0.01 * vector_length(m->correction, nv);
    vector_copy(m->swing, m->correction, nv + m->layout->row_count);
    return undone;
}

/* The corrections swing between the solutions for the two sides of a jump. Between those lies the one that ends on the
 * jump itself, with a force in between (Filippov, Differential Equations with Discontinuous Righthand Sides, 1988).
 * Bisection finds it, for each unknown on its own, so that separate jumps are served at once. Jumps that are coupled
 * can lead it off the constraints; one side's solution must then do. */
static bool slide(hht *m)
{
    const size_t nv = m->layout->nv, size = nv + m->layout->row_count;
    const double c_q = m->k.kappa * m->k.beta * m->h * m->h, reach = c_q * vector_largest(m->swing, nv);
    m->course->has_slid = true;
    vector_add(m->trial.a, -0.5, m->swing, size);
    for (int halving = 2; halving < SLIDE_HALVINGS; halving++) {
        hht_evaluate(m);
        hht_correct(m);
        for (size_t i = 0; i < size; i++) {
            const double most = ldexp(fabs(m->swing[i]), -halving);
            m->trial.a[i] += copysign(most, m->correction[i]) - m->correction[i];
        }
    }
    hht_evaluate(m);
    const double round_off = 64 * DBL_EPSILON * (1 + vector_largest(m->trial.q, m->layout->nq));
    if (vector_largest(m->residual + nv, m->layout->row_count) > 1e-3 * reach + round_off) hht_correct(m);
    return finish(m);
}

/* One matrix, without the curvature terms, serves while the corrections fall fast. Otherwise this is Newton's method
 * proper: from where it stands if they fall at all, else from the predictor. */
static bool solve_by_velocity(hht *m)
{
    const double tolerance = m->course->settings.newton_tol;
    bool renew = true, proper = false;
    double before = INFINITY;
    const bool wary = m->wary_steps > 0 || m->layout->kind == MB_EULER_BODIES;
    if (m->wary_steps > 0) m->wary_steps--;
    while (m->corrections < m->course->settings.max_newton) {
        if (renew && !hht_factor(m, proper || wary)) {
            if (proper || wary || m->out_of_memory) return false;
            proper = true;
            continue;
        }
        double size = velocity_correction(m);
        if (size <= tolerance || is_round_off(m, size, before) || is_harmless_swing(m, size, before)) return finish(m);
        if (!isfinite(size)) return false;
        if (m->course->may_slide && swings_back(m)) return slide(m);
        const double rate = size / before;
        const bool near_round_off = size <= 1000 * tolerance && rate >= 0.5;
        const bool nearly_done = size * rate <= tolerance && m->corrections > 1;
        renew = !near_round_off && !nearly_done &&
                (proper || rate > SLOW_RATE || size * pow(rate, CHEAP_CORRECTIONS) > tolerance);
        if (renew && !proper) {
            proper = true;
            m->wary_steps = WARY_STEPS;
            if (rate > 1) {
                hht_predict(m);
                size = INFINITY;
            }
        }
        before = size;
        hht_evaluate(m);
    }
    return false;
}

/* For real time: the same work in every step, and no test. A matrix serves two corrections. */
static bool solve_fixed(hht *m)
{
    mb_statistics *statistics = &m->course->statistics;
    for (int i = 0; i < m->course->settings.newton_iterations; i++) {
        if (i > 0) hht_evaluate(m);
        if (i % 2 == 0 && !hht_factor(m, true)) return false;
        velocity_correction(m);
    }
    statistics->largest_last_correction = number_worst(statistics->largest_last_correction, m->last_correction);
    return finish(m);
}

bool hht_solve(hht *m)
{
    const mb_newton_rule rule = m->course->settings.newton;
    m->corrections = 0;
    m->singular = false;
    hht_predict(m);
    hht_evaluate(m);
    const bool solved = rule == MB_NEWTON_LEGACY  ? solve_legacy(m)
                        : rule == MB_NEWTON_FIXED ? solve_fixed(m)
                                                  : solve_by_velocity(m);
    return solved && isfinite(vector_largest(m->trial.a, m->layout->nv + m->layout->row_count));
}
