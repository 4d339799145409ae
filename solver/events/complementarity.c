/* The active-set method of Lawson and Hanson (Solving Least Squares Problems, 1974, ch. 23) for the minimum of
 * p^T W p / 2 + b^T p over p >= 0. The diagonal is raised a little, so that a dependent row can enter and drive another
 * out; if none leaves, p is huge, and the problem has no solution. */
#include "solver/events/complementarity.h"

#include "solver/linear/vector.h"

#define RAISE 1e-13
#define TOLERANCE 1e-10
#define LEAST_PIVOT 1e-11 /* of the diagonal, in a solution */

bool mb_complementarity_allocate(arena *a, size_t capacity, mb_complementarity *out)
{
    *out = (mb_complementarity){.w = ARENA_NEW(a, double, capacity *capacity),
                                .b = ARENA_NEW(a, double, capacity),
                                .p = ARENA_NEW(a, double, capacity),
                                .active = ARENA_NEW(a, size_t, capacity),
                                .factor = ARENA_NEW(a, double, capacity *capacity),
                                .trial = ARENA_NEW(a, double, capacity)};
    return !a->failed;
}

double mb_complementarity_response(const mb_complementarity *problem, size_t i, double *size)
{
    double sum = 0;
    *size = 0;
    for (size_t j = 0; j < problem->count; j++) {
        const double term = problem->w[i * problem->count + j] * problem->p[j];
        sum += term;
        *size += fabs(term);
    }
    return sum;
}

/* The row whose violation would take the most energy to remove; `count` if there is none. */
static size_t worst_row(const mb_complementarity *c)
{
    size_t worst = c->count;
    double most = 0;
    for (size_t i = 0; i < c->count; i++) {
        if (c->p[i] > 0 || isinf(c->b[i])) continue;
        double size;
        const double slack = c->b[i] + mb_complementarity_response(c, i, &size);
        const double energy = slack * slack / c->w[i * c->count + i];
        if (slack < -TOLERANCE * (size + fabs(c->b[i])) && energy > most) {
            most = energy;
            worst = i;
        }
    }
    return worst;
}

/* Cholesky's factor of the active rows, continued from those that it has; then `trial` with their slacks 0. */
static void solve_active(mb_complementarity *c)
{
    const size_t n = c->count;
    for (; c->factored < c->active_count; c->factored++) {
        const size_t k = c->factored;
        const double *w = c->w + c->active[k] * n, diagonal = w[c->active[k]];
        double *row = c->factor + k * n;
        for (size_t j = 0; j < k; j++)
            row[j] = (w[c->active[j]] - vector_inner(row, c->factor + j * n, j)) / c->factor[j * n + j];
        row[k] = sqrt(fmax(diagonal - vector_inner(row, row, k), RAISE * diagonal));
    }
    for (size_t k = 0; k < c->active_count; k++)
        c->trial[k] = (-c->b[c->active[k]] - vector_inner(c->factor + k * n, c->trial, k)) / c->factor[k * n + k];
    for (size_t k = c->active_count; k-- > 0;) {
        c->trial[k] /= c->factor[k * n + k];
        vector_add(c->trial, -c->trial[k], c->factor + k * n, k);
    }
}

/* Moves p towards `trial` as far as it stays positive, and drops the row that stops it. True if it got there. */
static bool approach(mb_complementarity *c)
{
    size_t blocking = c->active_count;
    double share = 1;
    for (size_t k = 0; k < c->active_count; k++) {
        const double p = c->p[c->active[k]], reach = p > 0 ? p / (p - c->trial[k]) : 0;
        if (c->trial[k] > 0 || reach > share) continue;
        share = reach;
        blocking = k;
    }
    for (size_t k = 0; k < c->active_count; k++)
        c->p[c->active[k]] += share * (c->trial[k] - c->p[c->active[k]]);
    if (blocking == c->active_count) return true;
    c->p[c->active[blocking]] = 0;
    memmove(c->active + blocking, c->active + blocking + 1, (--c->active_count - blocking) * sizeof *c->active);
    c->factored = blocking;
    return false;
}

static bool is_independent(const mb_complementarity *c)
{
    for (size_t k = 0; k < c->active_count; k++) {
        const double pivot = c->factor[k * (c->count + 1)];
        if (!(pivot * pivot > LEAST_PIVOT * c->w[c->active[k] * (c->count + 1)])) return false;
    }
    return true;
}

bool mb_complementarity_solve(mb_complementarity *problem)
{
    vector_zero(problem->p, problem->count);
    problem->active_count = problem->factored = 0;
    for (size_t round = 0; round <= 10 * problem->count; round++) {
        const size_t entering = worst_row(problem);
        if (entering == problem->count) return is_independent(problem);
        if (problem->active_count == problem->count) return false;
        problem->active[problem->active_count++] = entering;
        do
            solve_active(problem);
        while (!approach(problem));
    }
    return false;
}
