#include "solver/integrators/explicit/runge_kutta.h"

#include "base/lanes.h"
#include "solver/linear/vector.h"

#define SAFETY 0.9
#define LEAST_FACTOR 0.2
#define MOST_FACTOR 10.0

void mb_runge_kutta_init(mb_runge_kutta *rk, mb_march *m)
{
    arena *a = &m->course->arena;
    const mb_tableau *table = rk->table = m->stepper->table;
    for (int i = 1; i < table->stages + table->dense_stages; i++)
        rk->k[i] = ARENA_NEW(a, double, m->size);
    rk->stage = ARENA_NEW(a, double, m->size);
    m->errors = rk->error = ARENA_NEW(a, double, m->size);
}

void *mb_runge_kutta_create(mb_march *m)
{
    mb_runge_kutta *rk = ARENA_NEW(&m->course->arena, mb_runge_kutta, 1);
    if (rk) mb_runge_kutta_init(rk, m);
    return rk;
}

void mb_runge_kutta_start(mb_march *m)
{
    if (m->controlled && m->h == 0) m->h = mb_march_first_step(m, m->stepper->step_power);
}

/* out = from + h sum weights_j k_j, over the first `count` stages. `from` may be NULL for 0. */
WIDE static void combine(const mb_runge_kutta *rk, const double *weights, int count, const double *from, double *out,
                         size_t size)
{
    const double *k[MB_MOST_STAGES];
    double factors[MB_MOST_STAGES];
    int terms = 0;
    for (int j = 0; j < count; j++) {
        if (weights[j] == 0) continue;
        k[terms] = rk->k[j];
        factors[terms++] = rk->h * weights[j];
    }
    size_t i = 0;
    for (; i + LANES <= size; i += LANES) {
        lanes sum = {0};
        for (int j = 0; j < terms; j++)
            sum += factors[j] * lanes_load(k[j] + i);
        if (from) sum += lanes_load(from + i);
        lanes_store(out + i, sum);
    }
    for (; i < size; i++) {
        double sum = 0;
        for (int j = 0; j < terms; j++)
            sum += factors[j] * k[j][i];
        out[i] = from ? from[i] + sum : sum;
    }
}

void mb_runge_kutta_begin(mb_runge_kutta *rk, const mb_march *m, double h)
{
    rk->h = h;
    rk->k[0] = m->f;
    rk->k[rk->table->stages - 1] = m->f_new;
    rk->has_dense_stages = false;
}

const double *mb_runge_kutta_stage(mb_runge_kutta *rk, mb_march *m, int stage, double end)
{
    const mb_tableau *table = rk->table;
    double *y = stage == table->stages - 1 ? m->y_new : rk->stage;
    combine(rk, table->a[stage], stage, m->y, y, m->size);
    return mb_march_rates(m, table->c[stage] == 1 ? end : m->t + table->c[stage] * rk->h, y, rk->k[stage]) ? y : NULL;
}

void mb_runge_kutta_error(mb_runge_kutta *rk, const mb_march *m)
{
    combine(rk, rk->table->e, rk->table->stages, NULL, rk->error, m->size);
}

static double estimate_error(mb_runge_kutta *rk, mb_march *m)
{
    const mb_tableau *table = rk->table;
    mb_march_weigh(m, m->y, m->y_new);
    mb_runge_kutta_error(rk, m);
    const double error = mb_march_rms(m, rk->error);
    if (!table->b_rough || error == 0) return error;
    double weights[MB_MOST_STAGES];
    for (int i = 0; i < table->stages; i++)
        weights[i] = table->a[table->stages - 1][i] - table->b_rough[i];
    combine(rk, weights, table->stages, NULL, rk->stage, m->size);
    return error * error / hypot(error, 0.1 * mb_march_rms(m, rk->stage));
}

void mb_runge_kutta_attempt(mb_march *m, double end, mb_attempt *attempt)
{
    mb_runge_kutta *rk = m->method;
    m->h = LEAST_FACTOR * attempt->h;
    mb_runge_kutta_begin(rk, m, attempt->h);
    for (int stage = 1; stage < rk->table->stages; stage++)
        if (!mb_runge_kutta_stage(rk, m, stage, end)) return;
    double factor = MOST_FACTOR;
    if (m->controlled) {
        attempt->error = estimate_error(rk, m);
        factor = fmin(fmax(SAFETY * pow(attempt->error, -1 / m->stepper->step_power), LEAST_FACTOR), MOST_FACTOR);
        if (!(attempt->error < 1)) {
            m->h = factor * attempt->h;
            return;
        }
    }
    mb_march_project(m, end, m->y_new);
    if (rk->table->repeats_after_projection && m->ode->has_rows && !mb_march_rates(m, end, m->y_new, m->f_new)) return;
    m->h = (m->rejected ? fmin(factor, 1) : factor) * attempt->h;
    attempt->result = MB_ACCEPTED;
}

/* False if f fails at one of them. */
static bool add_dense_stages(mb_runge_kutta *rk, mb_march *m)
{
    const mb_tableau *table = rk->table;
    for (int i = table->stages; !rk->has_dense_stages && i < table->stages + table->dense_stages; i++) {
        combine(rk, table->a[i], i, m->y_old, rk->stage, m->size);
        if (!mb_march_rates(m, m->t_old + table->c[i] * rk->h, rk->stage, rk->k[i])) return false;
    }
    return rk->has_dense_stages = true;
}

void mb_runge_kutta_interpolate(mb_march *m, double t, double *y)
{
    mb_runge_kutta *rk = m->method;
    const mb_tableau *table = rk->table;
    const int terms = add_dense_stages(rk, m) ? table->dense_terms : 0, last = table->stages - 1;
    const int count = table->stages + (terms > 0 ? table->dense_stages : 0);
    const double x = (t - m->t_old) / rk->h, rest = 1 - x;
    double weights[MB_MOST_STAGES];
    for (int i = 0; i < count; i++) {
        const double b = table->a[last][i], at_start = i == 0, at_end = i == last;
        double higher = 0;
        for (int term = terms - 1; term >= 0; term--)
            higher = table->d[term][i] + (term % 2 ? rest : x) * higher;
        weights[i] = x * (b + rest * (at_start - b + x * (2 * b - at_start - at_end + rest * higher)));
    }
    combine(rk, weights, count, m->y_old, y, m->size);
}
