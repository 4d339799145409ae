#include "solver/integrators/hht/hht.h"

#include "solver/culprit.h"
#include "solver/linear/vector.h"

#define LEAST_DAMPING (-0.01) /* alpha */
#define SAFE_DAMPING (-0.05)
#define LARGEST_GROWTH 16 /* of the step; beyond it the past says nothing but its round-off */

/* By coordinate, the size against which its error is held: that of the position, and 0 for a Lie group's rotation. */
static void measure_positions(const mb_layout *layout, const double *q, double *sizes)
{
    for (size_t b = 0; b < layout->body_count; b++) {
        const mb_body_range *range = &layout->bodies[b];
        const size_t extra = range->nq - range->nv;
        for (size_t i = 0; i < range->nv; i++)
            sizes[range->v + i] = i < 3 ? fabs(q[range->q + i]) : extra && i < 6 ? 0 : fabs(q[range->q + i + extra]);
    }
}

/* A mode of unit mass moves its body by eta / sqrt(mass) on average. FreeDyn's own unknown is omega eta. */
static void choose_units(hht *m)
{
    for (size_t i = 0; i < m->layout->nv; i++)
        m->units[i] = 1;
    for (size_t b = 0; (m->negrut || m->keeps_order) && b < m->layout->body_count; b++) {
        const mb_body_range *range = &m->layout->bodies[b];
        const mb_flexible *body = m->layout->model->bodies.items[b].flexible;
        double *units = m->units + range->v + range->nv - range->modes;
        for (size_t k = 0; k < range->modes; k++)
            units[k] = m->negrut ? 1 / sqrt(body->stiffness[k]) : sqrt(body->mass);
    }
    vector_copy(m->weights, m->units, m->layout->nv);
}

static void renew_weights(hht *m)
{
    measure_positions(m->layout, m->course->now.q, m->sizes);
    for (size_t i = 0; i < m->layout->nv; i++)
        if (m->sizes[i] > m->weights[i]) m->weights[i] = m->sizes[i];
}

/* Whether the motions that neither inertia nor a load decides are others than before. */
static bool renew_idle_coordinates(hht *m)
{
    const mb_motion *now = &m->course->now;
    mb_system_set(m->course->system, now->t, now->q, now->v);
    memcpy(m->was_off, m->off, m->layout->nv * sizeof *m->off);
    m->has_idle = mb_saddle_find_idle(m->course->saddle, m->off) > 0;
    return memcmp(m->was_off, m->off, m->layout->nv * sizeof *m->off) != 0;
}

static void forget_past(hht *m)
{
    const mb_motion *now = &m->course->now;
    m->last_h = 0;
    m->has_factors = m->drift_known = false;
    vector_copy(m->auxiliary, now->a, m->layout->nv);
    renew_weights(m);
    renew_idle_coordinates(m);
    if (m->negrut) mb_system_forces(m->course->system, now->lambda, m->last_forces, NULL);
}

static void restart(void *self)
{
    hht *m = self;
    if (!m->control.controller || !m->control.controller->uses_error) m->control = hht_control_start(m->course);
    forget_past(m);
}

static bool allocate(hht *m)
{
    const mb_layout *layout = m->layout;
    arena *a = &m->course->arena;
    const size_t size = layout->nv + layout->row_count;
    double **vectors[] = {&m->auxiliary,       &m->last_forces,     &m->weights,     &m->drift,  &m->start_v,
                          &m->start_auxiliary, &m->trial_auxiliary, &m->delta,       &m->forces, &m->residual,
                          &m->correction,      &m->sizes,           &m->trial_sizes, &m->swing,  &m->units};
    for (size_t i = 0; i < COUNT_OF(vectors); i++)
        *vectors[i] = ARENA_NEW(a, double, size);
    m->blocks = ARENA_NEW(a, double, layout->nv_squares);
    m->off = ARENA_NEW(a, bool, size);
    m->was_off = ARENA_NEW(a, bool, layout->nv);
    m->lu = mb_lu_create(m->course->system, mb_system_matrix(m->course->system));
    return mb_motion_allocate(a, layout, &m->before) && mb_motion_allocate(a, layout, &m->trial) && m->lu && !a->failed;
}

/* The loader refuses the same with a line number; these settings may have been changed since. */
static const char *find_conflict(const hht *m)
{
    const mb_settings *s = &m->course->settings;
    if (s->rho_inf >= 0 && (m->negrut || s->newton == MB_NEWTON_LEGACY))
        return "`rho_inf` excludes `form: negrut` and `newton: legacy`";
    if (s->newton == MB_NEWTON_FIXED && m->control.controller->uses_error) return "`newton: fixed` excludes `adaptive`";
    return NULL;
}

/* Without damping the multipliers of constraints grow without bound (Cardona and Geradin, Comput. Struct. 33, 1989). */
static hht_coefficients choose_coefficients(const hht *m, diag *d)
{
    const mb_settings *s = &m->course->settings;
    const double alpha = s->rho_inf >= 0 ? (s->rho_inf - 1) / (s->rho_inf + 1) : s->alpha;
    if (!m->own_control || m->layout->row_count == 0 || alpha <= LEAST_DAMPING)
        return hht_find_coefficients(s, s->alpha, s->rho_inf);
    diag_note(d, mb_model_place(m->layout),
              "with so little numerical damping constraints are unstable; alpha = %g is used", SAFE_DAMPING);
    return hht_find_coefficients(s, SAFE_DAMPING, -1);
}

static mb_status create(mb_course *course, void **self, diag *d)
{
    hht *m = ARENA_NEW(&course->arena, hht, 1);
    *self = m;
    if (!m) return diag_no_memory(d);
    m->course = course;
    m->layout = course->layout;
    m->negrut = course->settings.form == MB_FORM_NEGRUT;
    m->keeps_order = course->settings.keep_order && !m->negrut && course->settings.newton != MB_NEWTON_FIXED;
    for (size_t b = 0; m->negrut && b < m->layout->body_count; b++)
        m->modified_newmark = m->modified_newmark || m->layout->model->bodies.items[b].modified_newmark;
    if (!allocate(m)) return diag_no_memory(d);
    choose_units(m);
    restart(m);
    m->own_control = m->keeps_order && course->settings.adaptive && course->settings.controller == MB_CONTROLLER_BEST;
    const char *conflict = find_conflict(m);
    if (conflict) {
        diag_error(d, mb_model_place(m->layout), "%s", conflict);
        diag_remedy(d, "choose one of them");
        return MB_BAD_INPUT;
    }
    m->k = choose_coefficients(m, d);
    return MB_OK;
}

static void release(void *self)
{
    const hht *m = self;
    mb_lu_free(m->lu);
}

/* The squared RMS norm of the local error of the positions, in units of the tolerance (Negrut et al. 2007, Eq. 37a). It
 * leaves each coordinate's share in `correction`. */
static double estimate_error(hht *m)
{
    const size_t nv = m->layout->nv;
    const bool mixed = m->course->settings.error_norm == MB_NORM_MIXED;
    if (mixed) measure_positions(m->layout, m->trial.q, m->trial_sizes);
    for (size_t i = 0; i < nv; i++) {
        const double weight = mixed ? m->units[i] + number_worst(m->sizes[i], m->trial_sizes[i]) : m->weights[i];
        m->correction[i] = (m->trial.a[i] - m->course->now.a[i]) / weight;
    }
    const double h2 = m->h * m->h;
    return h2 * h2 / hht_error_budget(m) * vector_inner(m->correction, m->correction, nv);
}

/* Starts again from the consistent state nearest to `now`. */
static void start_anew(hht *m)
{
    mb_course *c = m->course;
    mb_motion_copy(m->layout, &c->now, &m->trial);
    if (mb_assemble(c->saddle, c->now.t, m->trial.q, NULL) == MB_OK &&
        mb_project_velocity(c->saddle, c->now.t, m->trial.q, m->trial.v, c->settings.vproj_tol, NULL) == MB_OK &&
        mb_accelerations(c->saddle, &m->trial, NULL) == MB_OK)
        mb_motion_copy(m->layout, &m->trial, &c->now);
    forget_past(m);
}

/* Takes over which rows are off, and says whether one has come back. */
static bool follow_rows(hht *m)
{
    const bool *rows_off = mb_saddle_rows_off(m->course->saddle);
    bool *off = m->off + m->layout->nv, returned = false;
    for (size_t r = 0; r < m->layout->row_count; r++) {
        if (off[r] != rows_off[r]) m->has_factors = m->drift_known = false;
        returned = returned || (off[r] && !rows_off[r]);
        off[r] = rows_off[r];
        if (off[r]) m->course->now.lambda[r] = 0;
    }
    return returned;
}

static mb_attempt_result attempt(hht *m, hht_plan plan, double *error)
{
    /* A step would close the gap of a row that comes back with a kick, and magnify the round-off of a far shorter one.
     */
    const bool returned = follow_rows(m);
    if (m->keeps_order && m->last_h > 0 && (returned || plan.h > LARGEST_GROWTH * m->last_h)) start_anew(m);
    m->h = plan.h;
    if (!m->negrut) hht_adjust_start(m);
    m->trial.t = plan.end;
    *error = NAN;
    if (!hht_solve(m)) return MB_REJECTED_NEWTON;
    if (!m->control.controller->uses_error) return MB_ACCEPTED;
    *error = estimate_error(m);
    return *error <= 1 ? MB_ACCEPTED : MB_REJECTED_ERROR;
}

static void accept(hht *m)
{
    mb_motion_copy(m->layout, &m->course->now, &m->before);
    mb_motion_copy(m->layout, &m->trial, &m->course->now);
    if (m->negrut)
        vector_copy(m->last_forces, m->forces, m->layout->nv);
    else
        vector_copy(m->auxiliary, m->trial_auxiliary, m->layout->nv);
    m->last_h = m->h;
    m->drift_known = false;
    renew_weights(m);
}

static mb_status give_up(const hht *m, diag *d)
{
    const mb_course *c = m->course;
    const size_t nv = m->layout->nv, size = nv + m->layout->row_count;
    const bool finite = isfinite(vector_largest(m->residual, size));
    const char *cause = "Newton's method does not converge";
    const char *remedy = "look for a law that jumps or a mechanism that locks there, or try a smaller step";
    size_t unknown = vector_largest_at(m->correction, nv);
    if (!finite) {
        cause = "a force or a constraint is not a finite number";
        remedy = "look in the laws for a division by zero, a negative root, or a motion that grows without bound";
        unknown = vector_largest_at(m->residual, size);
    } else if (m->singular) {
        cause = "the equations are singular";
        remedy = "give every motion that the joints allow a mass or an inertia, and look for a mechanism that locks";
        unknown = mb_lu_singular_column(m->lu);
    } else if (m->last_result != MB_REJECTED_NEWTON) {
        cause = "the error stays above the tolerance";
        remedy = "look for a law that jumps there, or allow a larger `eps` or a smaller `h_min`";
    }
    if (finite && !m->singular && m->k.gamma < 0.501 && m->layout->row_count > 0)
        remedy = "constraints are unstable without numerical damping, so set `alpha` to -0.05 or below";
    const mb_culprit culprit = mb_unknown_culprit(m->layout, unknown);
    diag_error(d, culprit.where, "the run stops at t = %.9g of %g: with a step of %.3g %s, at %s", c->now.t,
               c->schedule.end, m->h, cause, culprit.text);
    diag_remedy(d, "%s", remedy);
    diag_cause(d, "stop before their end time");
    return MB_FAILED;
}

/* Whether a failure of Newton's method came from a change of rank, which is now dealt with. */
static bool repair_rank(hht *m)
{
    mb_course *c = m->course;
    if (!c->redundancy) return false;
    const bool switched =
        mb_redundancy_switch_off(c->redundancy, &c->now) > 0 ||
        (c->settings.newton != MB_NEWTON_LEGACY && mb_redundancy_switch_near_off(c->redundancy, &c->now) > 0);
    return renew_idle_coordinates(m) || switched;
}

static mb_status step(void *self, double stop, diag *d)
{
    hht *m = self;
    const hht_controller *controller = m->control.controller;
    if (m->has_idle && renew_idle_coordinates(m)) m->has_factors = false;
    for (bool rank_tested = false;;) {
        hht_plan plan;
        if (!controller->plan(&m->control, stop, &plan)) return give_up(m, d);
        const mb_status status = mb_course_may_attempt(m->course, d);
        if (status != MB_OK) return status;
        double error;
        const mb_attempt_result result = attempt(m, plan, &error);
        if (m->out_of_memory) return diag_no_memory(d);
        m->last_result = result;
        mb_course_attempted(m->course, &(mb_attempt){m->course->now.t, plan.h, sqrt(error), m->corrections, result});
        if (result == MB_REJECTED_NEWTON && !rank_tested) {
            rank_tested = true;
            if (repair_rank(m)) continue;
        }
        controller->learn(&m->control, plan, result, error);
        if (result != MB_ACCEPTED) continue;
        accept(m);
        return MB_OK;
    }
}

/* The accelerations and multipliers lie on a line. Positions and velocities are those of a cubic with that jerk,
 * through both ends of the step. */
static void within(void *self, double t, mb_motion *out)
{
    hht *m = self;
    const mb_motion *from = &m->before, *to = &m->course->now;
    const size_t nv = m->layout->nv;
    const double h = to->t - from->t, s = (t - from->t) / h;
    for (size_t i = 0; i < nv + m->layout->row_count; i++)
        out->a[i] = from->a[i] + s * (to->a[i] - from->a[i]);
    for (size_t i = 0; i < nv; i++) {
        const double whole = m->negrut ? to->q[i] - from->q[i] : m->delta[i], change = to->v[i] - from->v[i];
        const double bend = s * (1 - s) * h;
        m->correction[i] = s * whole - bend * (change / 2 + (2 * s - 1) * h * (to->a[i] - from->a[i]) / 12);
        out->v[i] = from->v[i] + s * change - bend * (to->a[i] - from->a[i]) / 2;
    }
    out->t = t;
    mb_system_move(m->course->system, from->q, m->correction, out->q);
}

const mb_integrator mb_hht_integrator = {.name = "HHT",
                                         .family = &mb_hht_family,
                                         .create = create,
                                         .free = release,
                                         .step = step,
                                         .restart = restart,
                                         .within = within};
