/* solver/integrators/implicit/multistep.c: one step of an Adams or BDF method. The correction e solves
 *     h f(t + h, z_0 + l_0 e) = z_1 + e
 * with the predicted z: for Adams by repeated substitution, for BDF by Newton's method with an old matrix.
 * Hindmarsh, ODEPACK, in Scientific Computing (1983). */
#include "solver/integrators/implicit/multistep.h"

#include <float.h>

#include "solver/linear/vector.h"

enum { MOST_PASSES = 3, MOST_MATRIX_AGE = 20, FAILURES_TO_RESTART = 3 };
#define STALE_MATRIX 0.3 /* a relative change of h l_0 */
#define FIRST_RATE 0.7
#define FIRST_GROWTH 1e4

static mb_multistep *create(mb_march *m, bool may_switch)
{
    arena *a = &m->course->arena;
    mb_multistep *s = ARENA_NEW(a, mb_multistep, 1);
    if (!s) return NULL;
    *s = (mb_multistep){.stiff = !may_switch, .may_switch = may_switch, .work = ARENA_NEW(a, double, 4 * m->size)};
    for (int j = 0; j <= (may_switch ? MB_MOST_ADAMS_ORDER : MB_MOST_BDF_ORDER); j++) {
        s->z[j] = ARENA_NEW(a, double, m->size);
        s->predicted[j] = ARENA_NEW(a, double, m->size);
    }
    m->errors = s->e = ARENA_NEW(a, double, m->size);
    s->e_old = ARENA_NEW(a, double, m->size);
    s->change = ARENA_NEW(a, double, m->size);
    m->jacobian = mb_ode_linearise(m->ode, m->course);
    return m->jacobian ? s : NULL;
}

static void *create_bdf(mb_march *m)
{
    return create(m, false);
}

static void *create_switching(mb_march *m)
{
    return create(m, true);
}

/* From y and f alone. */
static void return_to_first_order(mb_multistep *s, const mb_march *m)
{
    vector_copy(s->z[0], m->y, m->size);
    vector_copy(s->z[1], m->f, m->size);
    s->h = 1;
    s->order = 1;
    s->order_wait = 2;
    s->sigma = 0;
}

/* A model that was stiff before an event is taken to be so after it. */
static void start(mb_march *m)
{
    mb_multistep *s = m->method;
    return_to_first_order(s, m);
    s->failures = 0;
    s->switch_wait = MB_SWITCH_WAIT;
    s->most_growth = FIRST_GROWTH;
    s->rate = FIRST_RATE;
    s->lipschitz = s->recent_lipschitz = 0;
    s->held_by_stability = false;
    mb_march_weigh(m, m->y, m->y);
    const double rtol = fmin(m->course->settings.rtol, 1e-3), span = m->course->schedule.end;
    const double slope = mb_march_largest(m, m->f);
    m->h = 1 / sqrt(1 / (rtol * span * span) + rtol * slope * slope);
}

static void rescale(mb_multistep *s, double h, size_t size)
{
    double factor = 1;
    for (int j = 1; h != s->h && j <= s->order; j++) {
        factor *= h / s->h;
        vector_scale(s->z[j], factor, size);
    }
    s->h = h;
}

/* Taylor's series is a product with Pascal's triangle, which takes additions only. */
static void predict(mb_multistep *s, size_t size)
{
    for (int j = 0; j <= s->order; j++)
        vector_copy(s->predicted[j], s->z[j], size);
    for (int k = 0; k < s->order; k++)
        for (int j = s->order; j > k; j--)
            vector_add(s->predicted[j - 1], 1, s->predicted[j], size);
}

static bool renew_matrix(mb_multistep *s, mb_march *m, double end, double sigma)
{
    m->course->statistics.factorisations++;
    const bool regular =
        m->jacobian->renew(m->jacobian, end, m->y_new, m->f_new) && m->jacobian->factor(m->jacobian, sigma, 0);
    s->sigma = regular ? sigma : 0;
    s->matrix_age = 0;
    if (s->may_switch) s->radius = mb_ode_spectral_radius(m->ode, end, m->y_new, s->work);
    s->rate = FIRST_RATE;
    return regular;
}

/* One pass, from f_new. Returns the norm of its change. */
static double correct(mb_multistep *s, mb_march *m, double l0)
{
    for (size_t i = 0; i < m->size; i++)
        s->change[i] = s->h * m->f_new[i] - s->predicted[1][i] - s->e[i];
    if (s->stiff) {
        m->jacobian->solve(m->jacobian, s->change, NULL);
        vector_scale(s->change, s->sigma, m->size);
    }
    for (size_t i = 0; i < m->size; i++) {
        s->e[i] += s->change[i];
        m->y_new[i] = s->predicted[0][i] + l0 * s->e[i];
    }
    m->course->statistics.corrections++;
    return mb_march_largest(m, s->change);
}

/* Adams makes two passes at least: their ratio is h l_0 times the Lipschitz constant. */
static bool iterate(mb_multistep *s, mb_march *m, double end, bool renew, mb_attempt *attempt)
{
    const mb_formula *formula = mb_multistep_formula(s, s->order);
    const double l0 = formula->l[0], limit = formula->same / (2 * s->order + 4);
    double last = 0, largest_ratio = 0;
    vector_copy(m->y_new, s->predicted[0], m->size);
    vector_zero(s->e, m->size);
    for (int pass = 0; pass < MOST_PASSES; pass++) {
        if (!mb_march_rates(m, end, m->y_new, m->f_new)) return false;
        if (pass == 0 && renew && !renew_matrix(s, m, end, 1 / (s->h * l0))) return false;
        const double norm = correct(s, m, l0), ratio = pass > 0 ? norm / last : 0;
        attempt->corrections++;
        if (norm <= 100 * DBL_EPSILON * s->size) return true;
        largest_ratio = fmax(largest_ratio, ratio);
        if (pass > 0) s->rate = fmax(0.2 * s->rate, ratio);
        if ((pass > 0 || s->stiff) && norm * fmin(1, 1.5 * s->rate) <= limit) {
            s->recent_lipschitz = fmax(s->recent_lipschitz, largest_ratio / (s->h * l0));
            if (s->recent_lipschitz > 0) s->lipschitz = s->recent_lipschitz;
            return true;
        }
        if (!(ratio <= 2)) return false;
        last = norm;
    }
    return false;
}

static bool solve_corrector(mb_multistep *s, mb_march *m, double end, mb_attempt *attempt)
{
    const double mismatch = fabs(s->sigma * s->h * mb_multistep_formula(s, s->order)->l[0] - 1);
    const bool renew = s->stiff && (mismatch > STALE_MATRIX || s->matrix_age >= MOST_MATRIX_AGE);
    return iterate(s, m, end, renew, attempt) || (s->stiff && !renew && iterate(s, m, end, true, attempt));
}

static void keep_step(mb_multistep *s, const mb_march *m)
{
    for (int j = 0; j <= s->order; j++) {
        double *spare = s->z[j];
        s->z[j] = s->predicted[j];
        s->predicted[j] = spare;
        vector_add(s->z[j], mb_multistep_formula(s, s->order)->l[j], s->e, m->size);
    }
    vector_copy(s->z[0], m->y_new, m->size);
    s->dense_order = s->order;
    s->matrix_age++;
    s->failures = 0;
}

/* After several failures the higher derivatives are taken to be wrong. */
static double recover(mb_multistep *s, mb_march *m, double error)
{
    if (++s->failures < FAILURES_TO_RESTART) return mb_multistep_after_failure(s, m, error);
    if (mb_march_rates(m, m->t, m->y, m->f)) return_to_first_order(s, m);
    s->order_wait = 5;
    return 0.1;
}

static void attempt_step(mb_march *m, double end, mb_attempt *attempt)
{
    mb_multistep *s = m->method;
    const double h = attempt->h;
    mb_march_weigh(m, m->y, m->y);
    s->size = mb_march_largest(m, m->y);
    rescale(s, h, m->size);
    predict(s, m->size);
    m->h = h / 4;
    if (!solve_corrector(s, m, end, attempt)) {
        s->sigma = 0;
        s->most_growth = 2;
        s->order_wait = s->order + 1;
        attempt->result = MB_REJECTED_NEWTON;
        return;
    }
    attempt->error = mb_march_largest(m, s->e) / mb_multistep_formula(s, s->order)->same;
    if (m->controlled && attempt->error > 1) {
        m->h = h * recover(s, m, attempt->error);
        return;
    }
    /* BDF may have evaluated at the prediction alone, where the stiff forces are far from those of the result. */
    if (s->stiff && !mb_march_rates(m, end, m->y_new, m->f_new)) return;
    mb_march_project(m, end, m->y_new);
    keep_step(s, m);
    m->h = h * mb_multistep_after_success(s, m, attempt->error);
    attempt->result = MB_ACCEPTED;
}

static void interpolate(mb_march *m, double t, double *y)
{
    const mb_multistep *s = m->method;
    const double x = (t - m->t) / s->h;
    vector_copy(y, s->z[s->dense_order], m->size);
    for (int j = s->dense_order - 1; j >= 0; j--)
        for (size_t i = 0; i < m->size; i++)
            y[i] = s->z[j][i] + x * y[i];
}

const mb_stepper mb_bdf_stepper = {.order = MB_MOST_BDF_ORDER,
                                   .step_power = MB_MOST_BDF_ORDER + 1,
                                   .pieces = 2,
                                   .create = create_bdf,
                                   .start = start,
                                   .attempt = attempt_step,
                                   .interpolate = interpolate};
/* Adams seldom goes beyond order 8 at tolerances that doubles can meet. */
const mb_stepper mb_adams_bdf_stepper = {.order = 8,
                                         .step_power = 9,
                                         .pieces = 4,
                                         .create = create_switching,
                                         .start = start,
                                         .attempt = attempt_step,
                                         .interpolate = interpolate};
