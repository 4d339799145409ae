/* solver/ode/absolute.c: y = (q, v) of Lie group bodies, with dp/dt = p (0, w) / 2 for their Euler parameters, and
 *     M a + B^T lambda = Q - g,      B a - epsilon lambda = c - 2 alpha dPhi/dt - beta^2 Phi,
 * where -c is the second derivative of Phi at a = 0. Phi = 0 is not among these, so it drifts. Either projection puts
 * it right after each step, or alpha and beta damp it (Baumgarte, Comput. Methods Appl. Mech. Eng. 1, 1972). */
#include "solver/ode/absolute.h"

#include <float.h>

#include "solver/culprit.h"
#include "solver/linear/vector.h"

/* Where B loses rank for an instant, a state that is slightly off the constraints has wild accelerations, and stages
 * are always slightly off. So the rank is tested at every evaluation, by the share of each row that lies outside the
 * span of those before it. Once the usual rank needs a row with less than the first share, stages are projected too. A
 * row with less than the last is dropped. */
static const double rank_shares[] = {0.1, 1e-3, 1e-5};
#define STAGE_CORRECTIONS 3
#define MOST_CORRECTIONS 8
#define HARMLESS_COMPLIANCE 1e-4 /* times a mass */

static bool fail(mb_absolute_ode *a, size_t unknown, const char *cause, const char *remedy)
{
    a->ode.failure.cause = cause;
    a->ode.failure.remedy = remedy;
    a->ode.failure.unknown = unknown;
    return false;
}

static void place(const mb_absolute_ode *a, double t, const double *y)
{
    mb_system_set(a->course->system, t, y, y + a->layout->nq);
}

/* Switches rows off at the system's state, and says whether that is near a singular position. Some rows depend on the
 * others only on the constraints, so a finer test never adds rows beyond the usual rank. */
static bool choose_rows(mb_absolute_ode *a)
{
    if (!a->has_loops) return false;
    const mb_row *rows = mb_system_rows(a->course->system);
    for (size_t k = 0; k < COUNT_OF(rank_shares); k++) {
        const size_t count = mb_saddle_find_redundant(a->saddle, rows, rank_shares[k], mb_saddle_rows_off(a->saddle));
        if (k == 0 && count < a->usual_redundant) a->usual_redundant = count;
        if (count <= a->usual_redundant) return k > 0;
    }
    return true;
}

static bool factor(mb_absolute_ode *a)
{
    a->course->statistics.factorisations++;
    if (mb_saddle_factor(a->saddle, NULL) == MB_OK) return true;
    return fail(a, mb_saddle_singular_unknown(a->saddle), "the equations are singular",
                "look for a mechanism that locks there, or try a smaller step");
}

/* Puts (0, the gaps or their rates) into `correction`, and returns the largest among the rows that are on. */
static double read_defects(mb_absolute_ode *a, void (*read)(mb_system *, double *))
{
    const bool *off = mb_saddle_rows_off(a->saddle);
    double *defects = a->correction + a->layout->nv;
    vector_zero(a->correction, a->layout->nv);
    read(a->course->system, defects);
    for (size_t r = 0; r < a->layout->row_count; r++)
        if (off[r]) defects[r] = 0;
    return vector_largest(defects, a->layout->row_count);
}

static void correct_positions(mb_absolute_ode *a, double t, double *y)
{
    mb_saddle_solve(a->saddle, a->correction);
    vector_scale(a->correction, -1, a->layout->nv);
    mb_system_move(a->course->system, y, a->correction, y);
    place(a, t, y);
}

static void correct_velocities(mb_absolute_ode *a, double *y)
{
    read_defects(a, mb_system_gap_rates);
    mb_saddle_solve(a->saddle, a->correction);
    vector_add(y + a->layout->nq, -1, a->correction, a->layout->nv);
}

/* Leaves the system at `staged`, and the saddle factorised there. */
static bool project_stage(mb_absolute_ode *a, double t, const double *y)
{
    vector_copy(a->staged, y, a->ode.size);
    if (!factor(a)) return false;
    for (int k = 0; k < STAGE_CORRECTIONS && read_defects(a, mb_system_gaps) > 1e-3 * a->gap_limit; k++) {
        correct_positions(a, t, a->staged);
        choose_rows(a);
        if (!factor(a)) return false;
    }
    correct_velocities(a, a->staged);
    place(a, t, a->staged);
    return true;
}

static void add_baumgarte_terms(mb_absolute_ode *a, double *sum)
{
    const mb_settings *s = &a->course->settings;
    mb_system_gap_rates(a->course->system, a->correction);
    vector_add(sum, 2 * s->baumgarte_alpha, a->correction, a->layout->row_count);
    mb_system_gaps(a->course->system, a->correction);
    vector_add(sum, s->baumgarte_beta * s->baumgarte_beta, a->correction, a->layout->row_count);
}

/* A freedom without inertia is harmless only while no load works on it. */
static bool check_inertia(mb_absolute_ode *a)
{
    const bool *held = mb_saddle_without_inertia(a->saddle);
    size_t count = 0, culprit = 0;
    for (size_t i = 0; i < a->layout->nv; i++)
        count += held[i];
    if (count == 0 || mb_saddle_find_idle(a->saddle, a->idle) >= count) return true;
    while (!held[culprit] || a->idle[culprit])
        culprit++;
    return fail(a, culprit, "a load acts on a freedom without inertia, which has no acceleration to integrate",
                "give the body a mass and moments of inertia, or use HHT, which needs none");
}

static void position_rates(const mb_layout *layout, const double *y, double *f)
{
    for (size_t b = 0; b < layout->body_count; b++) {
        const mb_body_range *range = &layout->bodies[b];
        const double *v = y + layout->nq + range->v;
        const mb_quat half_spin = {0, mb_scale(0.5, mb_vec3_load(v + 3))};
        vector_copy(f + range->q, v, 3);
        vector_copy(f + range->q + 7, v + 6, range->modes);
        mb_quat_store(f + range->q + 3, mb_quat_product(mb_quat_load(y + range->q + 3), half_spin));
    }
}

static bool rates(mb_ode *ode, double t, const double *y, double *f)
{
    mb_absolute_ode *a = (mb_absolute_ode *)ode;
    const mb_layout *layout = a->layout;
    const size_t size = layout->nv + layout->row_count;
    double *x = a->solution;
    place(a, t, y);
    const bool staged = choose_rows(a) && ode->on_constraints;
    if (staged && !project_stage(a, t, y)) return false;
    mb_system_forces(a->course->system, NULL, x, NULL);
    mb_system_gap_accelerations(a->course->system, NULL, x + layout->nv);
    if (!ode->on_constraints) add_baumgarte_terms(a, x + layout->nv);
    if (!isfinite(vector_inner(x, x, size))) {
        return fail(a, vector_largest_at(x, size), "a force or a constraint is not a finite number",
                    "look in the laws for a division by zero, a negative root, or a motion that grows without bound");
    }
    if (!(staged || factor(a)) || (a->lacks_inertia && !check_inertia(a))) return false;
    mb_saddle_solve(a->saddle, x);
    position_rates(layout, staged ? a->staged : y, f);
    for (size_t i = 0; i < layout->nv; i++)
        f[layout->nq + i] = -x[i];
    return true;
}

/* One correction of each kind is the rule. The steps of a method of low order need more, and perhaps new factors. */
static void project(mb_ode *ode, double t, double *y)
{
    mb_absolute_ode *a = (mb_absolute_ode *)ode;
    for (size_t b = 0; b < a->layout->body_count; b++) {
        double *p = y + a->layout->bodies[b].q + 3;
        mb_quat_store(p, mb_quat_unit(mb_quat_load(p)));
    }
    if (!ode->on_constraints || a->layout->row_count == 0) return;
    const double limit = a->gap_limit + 64 * DBL_EPSILON * vector_largest(y, a->layout->nq);
    place(a, t, y);
    double gap = read_defects(a, mb_system_gaps);
    int corrections = 0;
    do {
        const double before = gap;
        correct_positions(a, t, y);
        gap = ode->gap_left = read_defects(a, mb_system_gaps);
        if (gap > limit && gap > 0.01 * before && !factor(a)) return;
    } while (++corrections < MOST_CORRECTIONS && gap > limit);
    correct_velocities(a, y);
    if (corrections == 1) return;
    place(a, t, y);
    correct_velocities(a, y);
}

static void drift(const mb_ode *ode, double h, double *y)
{
    const mb_absolute_ode *a = (const mb_absolute_ode *)ode;
    for (size_t i = 0; i < a->layout->nv; i++)
        a->correction[i] = h * y[a->layout->nq + i];
    mb_system_move(a->course->system, y, a->correction, y);
}

static double turning(const mb_ode *ode, const double *y)
{
    const mb_layout *layout = ((const mb_absolute_ode *)ode)->layout;
    double largest = 0;
    for (size_t b = 0; b < layout->body_count; b++) {
        const double *spin = y + layout->nq + layout->bodies[b].v + 3;
        largest = number_worst(largest, vector_inner(spin, spin, 3));
    }
    return sqrt(largest);
}

static size_t group_of(size_t *groups, size_t member)
{
    while (groups[member] != member)
        member = groups[member] = groups[groups[member]];
    return member;
}

/* Whether the elements that have rows form anything but trees. */
static bool find_loops(mb_absolute_ode *a)
{
    const mb_layout *layout = a->layout;
    const mb_row *rows = mb_system_rows(a->course->system);
    for (size_t b = 0; b <= layout->body_count; b++)
        a->groups[b] = b;
    int32_t element = MB_NONE;
    for (size_t r = 0; r < layout->row_count; r++) {
        const mb_scene_row *row = &layout->scene->rows.items[r];
        if (layout->open[r]) continue;
        if (row->unilateral || rows[r].body_count == 0 || rows[r].body_count > 2) return true;
        if (row->element == element) continue;
        element = row->element;
        const size_t other = rows[r].body_count == 2 ? (size_t)rows[r].bodies[1] : layout->body_count;
        const size_t first = group_of(a->groups, (size_t)rows[r].bodies[0]), second = group_of(a->groups, other);
        if (first == second) return true;
        a->groups[first] = second;
    }
    return false;
}

/* After a change of contacts, at the system's state. */
static void survey_rows(mb_absolute_ode *a)
{
    const size_t count = a->layout->row_count;
    bool *off = mb_saddle_rows_off(a->saddle);
    memcpy(a->open, a->layout->open, count * sizeof *a->open);
    if (a->course->settings.compliance > 0) return;
    a->has_loops = find_loops(a);
    a->usual_redundant = mb_saddle_find_redundant(a->saddle, mb_system_rows(a->course->system), MB_RANK_TOLERANCE, off);
}

static void load(mb_ode *ode, const mb_motion *from, double *y)
{
    mb_absolute_ode *a = (mb_absolute_ode *)ode;
    const size_t flags = a->layout->row_count * sizeof(bool);
    vector_copy(y, from->q, a->layout->nq);
    vector_copy(y + a->layout->nq, from->v, a->layout->nv);
    if (a->course->settings.compliance > 0) memcpy(mb_saddle_rows_off(a->saddle), a->layout->open, flags);
    if (memcmp(a->open, a->layout->open, flags) == 0) return;
    place(a, from->t, y);
    survey_rows(a);
}

static void pose(mb_ode *ode, double t, const double *y, mb_motion *out)
{
    const mb_layout *layout = ((mb_absolute_ode *)ode)->layout;
    out->t = t;
    vector_copy(out->q, y, layout->nq);
    vector_copy(out->v, y + layout->nq, layout->nv);
}

static void forces(mb_ode *ode, mb_motion *out)
{
    const mb_absolute_ode *a = (mb_absolute_ode *)ode;
    for (size_t i = 0; i < a->layout->nv + a->layout->row_count; i++)
        out->a[i] = 0 - a->solution[i];
}

static size_t unknown(const mb_ode *ode, size_t component)
{
    const mb_layout *layout = ((const mb_absolute_ode *)ode)->layout;
    if (component >= layout->nq) return component - layout->nq;
    size_t b = 0;
    while (component >= layout->bodies[b].q + layout->bodies[b].nq)
        b++;
    return layout->bodies[b].v;
}

static void release(mb_ode *ode)
{
    const mb_absolute_ode *a = (mb_absolute_ode *)ode;
    if (a->saddle != a->course->saddle) mb_saddle_free(a->saddle);
}

static const mb_ode_operations operations = {.rates = rates,
                                             .project = project,
                                             .drift = drift,
                                             .turning = turning,
                                             .load = load,
                                             .pose = pose,
                                             .forces = forces,
                                             .unknown = unknown,
                                             .linearise = mb_absolute_linearise,
                                             .free = release};

/* epsilon is an inverse mass, so its effect depends on the units. */
static void report_compliance(const mb_layout *layout, double epsilon, diag *d)
{
    double mass = 0, inertia = 0;
    for (size_t b = 0; b < layout->body_count; b++) {
        const mb_body *body = &layout->model->bodies.items[b];
        mass = fmax(mass, body->mass);
        inertia = fmax(fmax(inertia, body->inertia.x), fmax(body->inertia.y, body->inertia.z));
    }
    const bool harmful = epsilon * fmax(mass, inertia) > HARMLESS_COMPLIANCE;
    (harmful ? diag_warning : diag_note)(
        d, mb_model_place(layout),
        "compliance makes accelerations wrong by a share of about %.2g (times the largest mass) and %.2g (times the "
        "largest moment of inertia)",
        epsilon * mass, epsilon * inertia);
    if (harmful) diag_remedy(d, "lower `compliance` to %.1g, or remove it", 1e-6 / fmax(mass, inertia));
}

static void describe_bodies(mb_absolute_ode *a, double *scales)
{
    const mb_layout *layout = a->layout;
    const double length = mb_ode_model_size(layout->model);
    a->gap_limit = 1e-11 * fmin(length, 1);
    for (size_t b = 0; b < layout->body_count; b++) {
        const mb_body *body = &layout->model->bodies.items[b];
        const mb_body_range *range = &layout->bodies[b];
        const double modal = sqrt(body->mass) * length; /* the modes have a mass of 1 */
        for (size_t i = 0; i < range->nq; i++)
            scales[range->q + i] = i < 3 ? length : i < 7 ? 1 : modal;
        for (size_t i = 0; i < range->nv; i++)
            scales[layout->nq + range->v + i] = i < 3 ? length : i < 6 ? 1 : modal;
        if (body->mass * body->inertia.x * body->inertia.y * body->inertia.z == 0) a->lacks_inertia = true;
    }
}

mb_status mb_absolute_ode_create(mb_course *course, mb_ode **out, diag *d)
{
    const mb_layout *layout = course->layout;
    const mb_settings *s = &course->settings;
    const size_t size = layout->nq + layout->nv, unknowns = layout->nv + layout->row_count;
    arena *memory = &course->arena;
    mb_absolute_ode *a = ARENA_NEW(memory, mb_absolute_ode, 1);
    double *scales = ARENA_NEW(memory, double, size);
    *out = NULL;
    if (memory->failed) return diag_no_memory(d);
    *a = (mb_absolute_ode){
        .ode = {&operations, size, layout->nq, scales, !mb_settings_use_baumgarte(s), layout->row_count > 0},
        .course = course,
        .layout = layout,
        .saddle = course->saddle,
        .solution = ARENA_NEW(memory, double, unknowns),
        .correction = ARENA_NEW(memory, double, unknowns),
        .staged = ARENA_NEW(memory, double, size),
        .idle = ARENA_NEW(memory, bool, layout->nv),
        .groups = ARENA_NEW(memory, size_t, layout->body_count + 1),
        .open = ARENA_NEW(memory, bool, layout->row_count)};
    if (memory->failed) return diag_no_memory(d);
    *out = &a->ode;
    describe_bodies(a, scales);
    mb_system_set(course->system, course->now.t, course->now.q, course->now.v);
    survey_rows(a);
    const size_t returning = course->redundancy ? mb_redundancy_returning(course->redundancy) : 0;
    if (returning <= a->usual_redundant) a->usual_redundant -= returning;
    if (s->compliance == 0) return MB_OK;
    report_compliance(layout, s->compliance, d);
    const mb_status status = mb_saddle_create(course->system, &a->saddle, d);
    if (status == MB_OK) mb_saddle_set_compliance(a->saddle, s->compliance);
    return status;
}
