/* solver/integrators/implicit/radau.c: Radau IIA with three stages, of order 5 and L-stable. The stages z_i solve
 *     z_i = h sum_j a_ij f(t + c_j h, y + z_j),
 * and y + z_3 is the result. In w = T^-1 z, Newton's matrix falls into a real block and a complex one.
 * Hairer and Wanner, Solving Ordinary Differential Equations II, IV.8. */
#include <float.h>

#include "solver/integrators/march.h"
#include "solver/linear/vector.h"

enum { STAGES = 3, MOST_ITERATIONS = 6 };
#define LEAST_FACTOR 0.2
#define MOST_FACTOR 10.0
#define WORTH_NEW_FACTORS 1.2 /* a step that would grow by less stays as it is */
#define SLOW_RATE 1e-3        /* of Newton's method */

/* T^-1 a^-1 T has the eigenvalues gamma and alpha +- i beta. */
#define GAMMA 3.637834252744496
#define ALPHA 2.6810828736277523
#define BETA 3.0504301992474105
static const double nodes[STAGES] = {0.1550510257216822, 0.6449489742783178, 1.0};
static const double t_matrix[STAGES][STAGES] = {{0.09443876248897524, -0.1412552950209542, 0.030029194105147424},
                                                {0.2502131229653333, 0.20412935229379994, -0.3829421127572619},
                                                {1.0, 1.0, 0.0}};
static const double t_inverse[STAGES][STAGES] = {{4.178718591551905, 0.32768282076106237, 0.5233764454994495},
                                                 {-4.178718591551905, -0.32768282076106237, 0.47662355450055044},
                                                 {0.5028726349457868, -2.571926949855605, 0.5960392048282249}};
/* The factors of x, x^2 and x^3 that go with each z_i. */
static const double dense[STAGES][STAGES] = {{10.048809399827416, -25.62959144707664, 15.580782047249224},
                                             {-1.382142733160749, 10.296258113743306, -8.914115380582556},
                                             {0.3333333333333333, -2.6666666666666665, 3.3333333333333335}};
static const double error_weights[STAGES] = {-10.048809399827416, 1.382142733160749, -0.3333333333333333};

typedef struct {
    double *z[STAGES], *w[STAGES], *rates[STAGES], *change[STAGES];
    double *accepted[STAGES]; /* z of the last step */
    double *stage, *error;
    double h_old, error_old; /* of the last step; 0 after a start */
    double h_factored;       /* 0 if the factors are void */
    bool jacobian_wanted, jacobian_fresh;
    double rate; /* of the last iteration */
} radau;

static void *create(mb_march *m)
{
    arena *a = &m->course->arena;
    radau *r = ARENA_NEW(a, radau, 1);
    if (!r) return NULL;
    double **groups[] = {r->z, r->w, r->rates, r->change, r->accepted};
    for (size_t g = 0; g < COUNT_OF(groups); g++)
        for (int i = 0; i < STAGES; i++)
            groups[g][i] = ARENA_NEW(a, double, m->size);
    r->stage = ARENA_NEW(a, double, m->size);
    m->errors = r->error = ARENA_NEW(a, double, m->size);
    m->jacobian = mb_ode_linearise(m->ode, m->course);
    return m->jacobian ? r : NULL;
}

static void start(mb_march *m)
{
    radau *r = m->method;
    r->h_old = r->error_old = 0;
    r->jacobian_wanted = true;
    if (m->h == 0) m->h = mb_march_first_step(m, m->stepper->step_power);
}

static void transform(const double matrix[STAGES][STAGES], double *const from[STAGES], double *to[STAGES], size_t size)
{
    for (int i = 0; i < STAGES; i++)
        for (size_t n = 0; n < size; n++)
            to[i][n] = matrix[i][0] * from[0][n] + matrix[i][1] * from[1][n] + matrix[i][2] * from[2][n];
}

/* sum += the last step's polynomial at x, less its value at 0. */
static void add_polynomial(const radau *r, double x, double *sum, size_t size)
{
    for (int i = 0; i < STAGES; i++)
        vector_add(sum, x * (dense[i][0] + x * (dense[i][1] + x * dense[i][2])), r->accepted[i], size);
}

static void predict(radau *r, const mb_march *m, double h)
{
    for (int i = 0; i < STAGES; i++) {
        vector_zero(r->z[i], m->size);
        if (r->h_old == 0 || h > 2 * MOST_FACTOR * r->h_old) continue;
        add_polynomial(r, 1 + nodes[i] * h / r->h_old, r->z[i], m->size);
        vector_add(r->z[i], -1, r->accepted[STAGES - 1], m->size);
    }
    transform(t_inverse, r->z, r->w, m->size);
}

static bool prepare_matrices(radau *r, mb_march *m, double h)
{
    mb_linearised *jacobian = m->jacobian;
    if (r->jacobian_wanted) {
        r->h_factored = 0;
        r->jacobian_fresh = true;
        if (!mb_march_rates(m, m->t, m->y, m->f) || !jacobian->renew(jacobian, m->t, m->y, m->f)) return false;
        r->jacobian_wanted = false;
    }
    if (fabs(h - r->h_factored) <= 1e-6 * h) return true;
    m->course->statistics.factorisations += 2;
    const bool regular = jacobian->factor(jacobian, GAMMA / h, 0) && jacobian->factor(jacobian, ALPHA / h, -BETA / h);
    r->h_factored = regular ? h : 0;
    return regular;
}

/* One Newton correction. Returns its norm; NaN if f fails. */
static double correct(radau *r, mb_march *m, double h, double end)
{
    for (int i = 0; i < STAGES; i++) {
        vector_copy(r->stage, m->y, m->size);
        vector_add(r->stage, 1, r->z[i], m->size);
        if (!mb_march_rates(m, i == STAGES - 1 ? end : m->t + nodes[i] * h, r->stage, r->rates[i])) return NAN;
    }
    transform(t_inverse, r->rates, r->change, m->size);
    for (size_t n = 0; n < m->size; n++) {
        r->change[0][n] -= GAMMA / h * r->w[0][n];
        r->change[1][n] -= (ALPHA * r->w[1][n] + BETA * r->w[2][n]) / h;
        r->change[2][n] -= (ALPHA * r->w[2][n] - BETA * r->w[1][n]) / h;
    }
    m->jacobian->solve(m->jacobian, r->change[0], NULL);
    m->jacobian->solve(m->jacobian, r->change[1], r->change[2]);
    double squares = 0;
    for (int i = 0; i < STAGES; i++) {
        const double norm = mb_march_rms(m, r->change[i]);
        squares += norm * norm;
        vector_add(r->w[i], 1, r->change[i], m->size);
    }
    transform(t_matrix, r->w, r->z, m->size);
    m->course->statistics.corrections++;
    return sqrt(squares / STAGES);
}

/* With the rate rho, the corrections still to come add up to rho / (1 - rho) times the last. Corrections that are
 * round-off have no rate, so two small ones count as convergence too. */
static bool solve_stages(radau *r, mb_march *m, double end, mb_attempt *attempt)
{
    const double rtol = m->course->settings.rtol, limit = fmax(10 * DBL_EPSILON / rtol, fmin(0.03, sqrt(rtol)));
    double last = 0;
    r->rate = 0;
    predict(r, m, attempt->h);
    for (attempt->corrections = 1;; attempt->corrections++) {
        const double norm = correct(r, m, attempt->h, end);
        if (norm == 0 || isnan(norm)) return norm == 0;
        if (attempt->corrections > 1) {
            if (fmax(norm, last) < limit) return true;
            r->rate = norm / last;
            const double to_come = norm * r->rate / (1 - r->rate);
            if (r->rate >= 1 || to_come * pow(r->rate, MOST_ITERATIONS - attempt->corrections) >= limit) return false;
            if (to_come < limit) return true;
        }
        last = norm;
    }
}

/* (gamma / h - J) error = f + sum e_i z_i / h, where r->error holds that f. The matrix keeps stiff parts bounded. */
static double filter_error(radau *r, mb_march *m, double h)
{
    for (int i = 0; i < STAGES; i++)
        vector_add(r->error, error_weights[i] / h, r->z[i], m->size);
    m->jacobian->solve(m->jacobian, r->error, NULL);
    return mb_march_rms(m, r->error);
}

static double estimate_error(radau *r, mb_march *m, double h)
{
    mb_march_weigh(m, m->y, m->y_new);
    vector_copy(r->error, m->f, m->size);
    const double error = filter_error(r, m, h);
    if (!(error > 1 && m->rejected)) return error;
    vector_copy(r->stage, m->y, m->size);
    vector_add(r->stage, 1, r->error, m->size);
    return mb_march_rates(m, m->t, r->stage, r->error) ? filter_error(r, m, h) : error;
}

/* Gustafsson's predictive rule, with less of a margin the quicker Newton's method was. */
static double step_factor(const radau *r, const mb_attempt *attempt)
{
    const double safety = 0.9 * (2 * MOST_ITERATIONS + 1) / (2 * MOST_ITERATIONS + attempt->corrections);
    const bool has_trend = r->error_old > 0 && attempt->error > 0;
    const double trend = has_trend ? fmin(1, attempt->h / r->h_old * pow(r->error_old / attempt->error, 0.25)) : 1;
    return fmin(fmax(safety * trend * pow(attempt->error, -0.25), LEAST_FACTOR), MOST_FACTOR);
}

static void keep_step(radau *r, const mb_attempt *attempt)
{
    for (int i = 0; i < STAGES; i++) {
        double *spare = r->accepted[i];
        r->accepted[i] = r->z[i];
        r->z[i] = spare;
    }
    r->h_old = attempt->h;
    r->error_old = attempt->error;
    r->jacobian_fresh = false;
    r->jacobian_wanted = attempt->corrections > 2 && r->rate > SLOW_RATE;
}

static void attempt_step(mb_march *m, double end, mb_attempt *attempt)
{
    radau *r = m->method;
    const double h = attempt->h;
    m->h = h / 2;
    mb_march_weigh(m, m->y, m->y);
    while (!(prepare_matrices(r, m, h) && solve_stages(r, m, end, attempt))) {
        if (r->jacobian_fresh) {
            attempt->result = MB_REJECTED_NEWTON;
            return;
        }
        r->jacobian_wanted = true;
    }
    vector_copy(m->y_new, m->y, m->size);
    vector_add(m->y_new, 1, r->z[STAGES - 1], m->size);
    attempt->error = estimate_error(r, m, h);
    const double factor = fmin(step_factor(r, attempt), m->rejected ? 1 : MOST_FACTOR);
    if (m->controlled && !(attempt->error <= 1)) {
        m->h = factor * h;
        return;
    }
    if (!mb_march_rates(m, end, m->y_new, m->f_new)) return;
    mb_march_project(m, end, m->y_new);
    keep_step(r, attempt);
    m->h = r->jacobian_wanted || factor >= WORTH_NEW_FACTORS ? factor * h : h;
    attempt->result = MB_ACCEPTED;
}

static void interpolate(mb_march *m, double t, double *y)
{
    const radau *r = m->method;
    vector_copy(y, m->y_old, m->size);
    add_polynomial(r, (t - m->t_old) / r->h_old, y, m->size);
}

const mb_stepper mb_radau_stepper = {.order = 5,
                                     .step_power = 4,
                                     .pieces = 4,
                                     .create = create,
                                     .start = start,
                                     .attempt = attempt_step,
                                     .interpolate = interpolate};
