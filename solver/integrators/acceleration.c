/* solver/integrators/acceleration.c: joins a march, which knows y alone, to a run, which knows bodies. */
#include "solver/integrators/acceleration.h"

#include "solver/culprit.h"
#include "solver/integrators/stiffness.h"
#include "solver/linear/vector.h"

/* In joint coordinates a steady rotation has no error, and nothing would bound its steps. But an angle between two
 * bodies counts its turns only while it changes by less than pi in a step, and a longer one could miss a contact. */
#define MOST_TURN 1.2 /* of one body, in radians */
#define TURN_OF_PIECE 0.05
#define MOST_PIECES 100000
#define SHORTEST_DIVIDED 1e-8 /* step, as a share of the run */
#define OPEN_GAP 1e-3         /* of the model's size, or of 1 if that is less */

typedef struct {
    mb_course *course;
    mb_ode *ode;
    mb_march march;
    mb_stiffness_watch stiffness;
    bool stale; /* the march does not stand at `now` */
    bool bounds_turns;
    double *inputs; /* with which f was evaluated */
    double *y, *f;  /* within a step */
    double open_gap;
    mb_motion open; /* a state that has such a gap */
} integration;

mb_status mb_acceleration_create(mb_course *course, void **self, diag *d)
{
    arena *a = &course->arena;
    integration *it = *self = ARENA_NEW(a, integration, 1);
    if (!it) return diag_no_memory(d);
    const mb_stepper *stepper = mb_find_integrator(course->settings.type)->stepper;
    *it = (integration){.course = course, .stale = true};
    const mb_scene *scene = course->layout->scene;
    it->bounds_turns = scene->memories.count + scene->loads.count > 0;
    const mb_status status = mb_ode_create(course, stepper->stability == 0, &it->ode, d);
    if (status != MB_OK) return status;
    it->inputs = ARENA_NEW(a, double, course->layout->model->inputs.count);
    it->y = ARENA_NEW(a, double, it->ode->size);
    it->f = ARENA_NEW(a, double, it->ode->size);
    it->open_gap = OPEN_GAP * fmin(mb_ode_model_size(course->layout->model), 1);
    const bool complete = mb_motion_allocate(a, course->layout, &it->open) &&
                          mb_march_create(&it->march, course, it->ode, stepper) &&
                          mb_stiffness_watch_create(&it->stiffness, &it->march);
    return complete ? MB_OK : diag_no_memory(d);
}

void mb_acceleration_free(void *self)
{
    integration *it = self;
    mb_march_free(&it->march);
    if (it->ode && it->ode->op->free) it->ode->op->free(it->ode);
}

void mb_acceleration_restart(void *self)
{
    ((integration *)self)->stale = true;
}

static mb_status catch_up(integration *it, diag *d)
{
    const mb_course *c = it->course;
    const size_t inputs = c->layout->model->inputs.count;
    if (!it->stale && (inputs == 0 || memcmp(it->inputs, c->layout->inputs, inputs * sizeof(double)) == 0))
        return MB_OK;
    vector_copy(it->inputs, c->layout->inputs, inputs);
    it->ode->op->load(it->ode, &c->now, it->march.y);
    it->stale = false;
    return mb_march_start(&it->march, c->now.t, d);
}

/* The speed may rise during the step, so the speed at its end, as the last step's rise predicts it, counts too. */
static double longest_step(const integration *it)
{
    const mb_march *m = &it->march;
    const double bound = it->course->settings.step;
    if (!it->bounds_turns) return bound;
    const double speed = it->ode->op->turning(it->ode, m->y);
    const double rise = m->t > m->t_old ? (speed - it->ode->op->turning(it->ode, m->y_old)) / (m->t - m->t_old) : 0;
    return fmin(bound, 2 * MOST_TURN / (speed + sqrt(speed * speed + 2 * fabs(rise) * MOST_TURN)));
}

/* Error control stops where a mechanism locks. Fixed steps would go on beyond it, with joints that have come apart. */
static mb_status refuse_open_joints(integration *it, diag *d)
{
    const mb_course *c = it->course;
    if (c->settings.adaptive || it->ode->gap_left <= it->open_gap) return MB_OK;
    double *gaps = mb_saddle_vector(c->saddle);
    it->ode->op->pose(it->ode, it->march.t, it->march.y, &it->open);
    mb_system_set(c->system, it->open.t, it->open.q, NULL);
    mb_system_gaps(c->system, gaps);
    const size_t row = vector_largest_at(gaps, c->layout->row_count);
    const mb_culprit culprit = mb_unknown_culprit(c->layout, c->layout->nv + row);
    diag_error(d, culprit.where, "the run stops at t = %.9g of %g: after the next step %s stays open by %.3g", c->now.t,
               c->schedule.end, culprit.text, fabs(gaps[row]));
    diag_remedy(d, "keep the drivers within the range that the joints allow, or try a smaller step");
    diag_cause(d, "stop before their end time");
    return MB_FAILED;
}

mb_status mb_acceleration_step(void *self, double stop, diag *d)
{
    integration *it = self;
    mb_march *m = &it->march;
    mb_status status = catch_up(it, d);
    if (status == MB_OK) mb_stiffness_watch_look(&it->stiffness, d);
    if (status == MB_OK) status = mb_march_step(m, stop, longest_step(it), d);
    if (status == MB_OK) status = refuse_open_joints(it, d);
    if (status != MB_OK) {
        if (status == MB_FAILED) mb_stiffness_explain_failure(&it->stiffness, d);
        it->stale = true;
        return status;
    }
    it->ode->op->pose(it->ode, m->t, m->y, &it->course->now);
    if (!it->course->ignores_forces) it->ode->op->forces(it->ode, &it->course->now);
    return MB_OK;
}

/* Where f cannot be evaluated, the forces of the step's end stand in. */
void mb_acceleration_within(void *self, double t, mb_motion *out)
{
    integration *it = self;
    mb_march *m = &it->march;
    const mb_layout *layout = it->course->layout;
    m->stepper->interpolate(m, t, it->y);
    const bool needs_evaluation = it->ode->has_rows || !it->course->ignores_forces;
    const bool evaluated = needs_evaluation && mb_march_rates(m, t, it->y, it->f);
    if (evaluated || !it->ode->has_rows) mb_march_project(m, t, it->y);
    it->ode->op->pose(it->ode, t, it->y, out);
    if (it->course->ignores_forces) return;
    if (evaluated)
        it->ode->op->forces(it->ode, out);
    else
        vector_copy(out->a, it->course->now.a, layout->nv + layout->row_count);
}

int mb_acceleration_pieces(const void *self, double h)
{
    const integration *it = self;
    const mb_course *c = it->course;
    if (!it->march.controlled || h < SHORTEST_DIVIDED * c->schedule.end) return 1;
    double spin = 0;
    for (size_t b = 0; b < c->layout->body_count; b++)
        spin = fmax(spin, vector_length(c->now.v + c->layout->bodies[b].v + 3, 3));
    const double needed = fmax(h * spin / TURN_OF_PIECE, h / c->settings.output_step);
    return (int)fmin(fmax(ceil(needed), it->march.stepper->pieces), MOST_PIECES);
}
