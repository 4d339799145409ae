/* The two discrete forms.
 *
 * Negrut, Rampalli, Ottarsson and Sajdak (J. Comput. Nonlinear Dynam. 2, 2007), as FreeDyn has it:
 *     q = q_n + h v_n + h^2/2 ((1 - 2 beta) a_n + 2 beta a),   v = v_n + h ((1 - gamma) a_n + gamma a),
 *     M(q) a / (1 + alpha) + f - alpha / (1 + alpha) f_n = 0,  Phi = 0.
 * It is of first order where M depends on q, and so brakes spinning bodies.
 *
 * Arnold and Bruls (Multibody Syst. Dyn. 18, 2007), and on Lie groups Bruls, Cardona and Arnold (Mech. Mach. Theory 48,
 * 2012). The same Newmark formulas take an auxiliary acceleration b, and the equations hold at the end of the step:
 *     (1 - alpha_m) b + alpha_m b_n = (1 - alpha_f) a + alpha_f a_n,   M a + f = 0,   Phi = 0. */
#include <float.h>

#include "solver/integrators/hht/hht.h"
#include "solver/linear/vector.h"

hht_coefficients hht_find_coefficients(const mb_settings *settings, double alpha, double rho_inf)
{
    hht_coefficients k = {
        .alpha = alpha, .alpha_f = -alpha, .beta = (1 - alpha) * (1 - alpha) / 4, .gamma = (1 - 2 * alpha) / 2};
    if (rho_inf >= 0) {
        k.alpha_m = (2 * rho_inf - 1) / (rho_inf + 1);
        k.alpha_f = rho_inf / (rho_inf + 1);
        k.gamma = 0.5 + k.alpha_f - k.alpha_m;
        k.beta = (k.gamma + 0.5) * (k.gamma + 0.5) / 4;
    }
    const bool negrut = settings->form == MB_FORM_NEGRUT;
    k.kappa = negrut ? 1 : (1 - k.alpha_f) / (1 - k.alpha_m);
    if (negrut || (rho_inf < 0 && settings->controller == MB_CONTROLLER_LEGACY))
        k.error = k.beta - 1 / (6 * (1 + alpha));
    else
        k.error = k.beta + (k.alpha_m - k.alpha_f) / 2 - 1.0 / 6;
    return k;
}

void hht_predict(hht *m)
{
    vector_copy(m->trial.a, m->course->now.a, m->layout->nv + m->layout->row_count);
    for (size_t i = 0; m->has_idle && i < m->layout->nv; i++)
        if (m->off[i]) m->trial.a[i] = 0;
}

/* Modified Newmark (Sherif, Nachbagauer, Steiner and Lauss, Multibody Syst. Dyn. 46, 2019) applies the velocity formula
 * to the global angular velocity. With G(p) x the vector part of x p*, this is b = G(p_n) (dp_n + (1 - gamma) h ddp_n).
 */
static mb_quat carried_spin(const hht *m, const mb_body_range *range)
{
    const mb_motion *now = &m->course->now;
    double rate[4];
    for (size_t i = 0; i < 4; i++)
        rate[i] = now->v[range->v + 3 + i] + (1 - m->k.gamma) * m->h * now->a[range->v + 3 + i];
    return (mb_quat){0, mb_quat_product(mb_quat_load(rate), mb_quat_conjugate(mb_quat_load(now->q + range->q + 3))).e};
}

/* dp = G(p)^T b + gamma h (ddp - p (p . ddp)), where G(p)^T b = (0, b) p. */
static void place_modified_newmark(hht *m, const mb_body_range *range)
{
    const double *p = m->trial.q + range->q + 3, *second = m->trial.a + range->v + 3;
    const double radial = vector_inner(p, second, 4);
    double *rate = m->trial.v + range->v + 3;
    mb_quat_store(rate, mb_quat_product(carried_spin(m, range), mb_quat_load(p)));
    for (size_t i = 0; i < 4; i++)
        rate[i] += m->k.gamma * m->h * (second[i] - p[i] * radial);
}

/* The derivative of that by ddp: gamma h (I - p p^T) + beta h^2 (d(G^T b)/dp - gamma h ((p . ddp) I + p ddp^T)). */
static void map_modified_newmark(const hht *m, const mb_body_range *range, double *block)
{
    const double *p = m->trial.q + range->q + 3, *second = m->trial.a + range->v + 3;
    const double radial = vector_inner(p, second, 4), c_v = m->k.gamma * m->h, c_q = m->k.beta * m->h * m->h;
    const mb_quat spin = carried_spin(m, range);
    for (size_t j = 0; j < 4; j++) {
        double unit[4] = {0}, turned[4];
        unit[j] = 1;
        mb_quat_store(turned, mb_quat_product(spin, mb_quat_load(unit)));
        for (size_t i = 0; i < 4; i++) {
            block[(3 + i) * range->nv + 3 + j] =
                c_v * (unit[i] - p[i] * p[j]) + c_q * (turned[i] - c_v * (radial * unit[i] + p[i] * second[j]));
        }
    }
}

static void fill_velocity_map(hht *m)
{
    vector_zero(m->blocks, m->layout->nv_squares);
    for (size_t b = 0; b < m->layout->body_count; b++) {
        const mb_body_range *range = &m->layout->bodies[b];
        double *block = m->blocks + range->nv_squares;
        for (size_t i = 0; i < range->nv; i++)
            block[i * range->nv + i] = m->k.gamma * m->h;
        if (m->layout->model->bodies.items[b].modified_newmark) map_modified_newmark(m, range, block);
    }
}

/* The sums are bracketed as FreeDyn's are, since its step control can amplify the last bit. */
static void place_negrut(hht *m)
{
    const mb_motion *now = &m->course->now;
    const double h = m->h, beta = m->k.beta, gamma = m->k.gamma;
    const double old_q = 0.5 * h * h * (1 - 2 * beta), old_v = h - h * gamma, new_q = beta * h * h, new_v = gamma * h;
    for (size_t i = 0; i < m->layout->nv; i++) {
        m->trial.q[i] = ((now->q[i] + h * now->v[i]) + old_q * now->a[i]) + new_q * m->trial.a[i];
        m->trial.v[i] = (now->v[i] + old_v * now->a[i]) + new_v * m->trial.a[i];
    }
    for (size_t b = 0; m->modified_newmark && b < m->layout->body_count; b++)
        if (m->layout->model->bodies.items[b].modified_newmark) place_modified_newmark(m, &m->layout->bodies[b]);
}

static void place_arnold_bruls(hht *m)
{
    const mb_motion *now = &m->course->now;
    const hht_coefficients k = m->k;
    const double h = m->h, old_a = k.alpha_f / (1 - k.alpha_m), old_b = k.alpha_m / (1 - k.alpha_m);
    for (size_t i = 0; i < m->layout->nv; i++) {
        const double before = m->start_auxiliary[i],
                     after = k.kappa * m->trial.a[i] + old_a * now->a[i] - old_b * before;
        m->trial_auxiliary[i] = after;
        m->delta[i] = h * (m->start_v[i] + h * ((0.5 - k.beta) * before + k.beta * after));
        m->trial.v[i] = m->start_v[i] + h * ((1 - k.gamma) * before + k.gamma * after);
    }
    mb_system_move(m->course->system, now->q, m->delta, m->trial.q);
}

void hht_place(hht *m)
{
    if (m->negrut)
        place_negrut(m);
    else
        place_arnold_bruls(m);
}

void hht_evaluate(hht *m)
{
    mb_system *system = m->course->system;
    const size_t nv = m->layout->nv;
    hht_place(m);
    mb_system_set(system, m->trial.t, m->trial.q, m->trial.v);
    mb_system_forces(system, m->trial.lambda, m->forces, m->residual + nv);
    vector_copy(m->residual, m->forces, nv);
    mb_system_add_inertia(system, m->negrut ? 1 / (1 + m->k.alpha) : 1, m->trial.a, m->residual);
    if (m->negrut) vector_add(m->residual, -m->k.alpha / (1 + m->k.alpha), m->last_forces, nv);
    for (size_t i = nv; i < nv + m->layout->row_count; i++)
        if (m->off[i]) m->residual[i] = 0;
}

bool hht_factor(hht *m, bool with_curvature)
{
    mb_matrix_request request = {.c_a = m->negrut ? 1 / (1 + m->k.alpha) : 1,
                                 .c_q = m->k.kappa * m->k.beta * m->h * m->h,
                                 .c_v = m->k.kappa * m->k.gamma * m->h,
                                 .a = m->trial.a,
                                 .lambda = m->trial.lambda,
                                 .without_curvature = !with_curvature};
    if (m->layout->kind == MB_LIE_BODIES) {
        mb_system_tangent(m->course->system, m->delta, m->blocks);
        request.tangent = m->blocks;
    } else if (m->modified_newmark) {
        fill_velocity_map(m);
        request.velocity_map = m->blocks;
    }
    mb_system_fill_matrix(m->course->system, &request);
    m->course->statistics.factorisations++;
    const mb_status status = mb_lu_factor(m->lu, m->off);
    m->singular = status == MB_SINGULAR;
    m->out_of_memory = status == MB_NO_MEMORY;
    m->has_factors = status == MB_OK;
    return m->has_factors;
}

/* The rows are Phi / (beta h^2). A gap below the unit round-off counts as closed. */
void hht_correct(hht *m)
{
    const size_t nv = m->layout->nv, size = nv + m->layout->row_count;
    const double c_q = m->k.kappa * m->k.beta * m->h * m->h;
    for (size_t i = 0; i < nv; i++)
        m->correction[i] = -m->residual[i];
    for (size_t i = nv; i < size; i++)
        m->correction[i] = fabs(m->residual[i]) < DBL_EPSILON ? 0 : -m->residual[i] / c_q;
    mb_lu_solve(m->lu, m->correction);
    vector_add(m->trial.a, 1, m->correction, size);
    m->corrections++;
    m->course->statistics.corrections++;
}
