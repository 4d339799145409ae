/* solver/integrators/acceleration.c: joins a march, which knows y alone, to a run, which knows bodies. */
#include "solver/integrators/acceleration.h"

#include "solver/integrators/stiffness.h"
#include "solver/linear/vector.h"

/* An angle between two bodies counts its turns rightly while it changes by less than pi in a step. */
#define MOST_TURN 1.2 /* of one body, in radians */

typedef struct {
    mb_course *course;
    mb_ode *ode;
    mb_march march;
    mb_stiffness_watch stiffness;
    bool stale; /* the march does not stand at `now` */
    bool counts_turns;
    double *inputs; /* with which f was evaluated */
    double *y, *f;  /* within a step */
} integration;

static bool counts_turns(const mb_scene *scene)
{
    for (size_t i = 0; i < scene->memories.count; i++)
        if (scene->memories.items[i].kind == MB_MEMORY_ANGLE) return true;
    return false;
}

mb_status mb_acceleration_create(mb_course *course, void **self, diag *d)
{
    arena *a = &course->arena;
    integration *it = *self = ARENA_NEW(a, integration, 1);
    if (!it) return diag_no_memory(d);
    const mb_stepper *stepper = mb_find_integrator(course->settings.type)->stepper;
    *it = (integration){.course = course, .stale = true, .counts_turns = counts_turns(course->layout->scene)};
    const mb_status status = mb_ode_create(course, stepper->stability == 0, &it->ode, d);
    if (status != MB_OK) return status;
    it->inputs = ARENA_NEW(a, double, course->layout->model->inputs.count);
    it->y = ARENA_NEW(a, double, it->ode->size);
    it->f = ARENA_NEW(a, double, it->ode->size);
    const bool complete =
        mb_march_create(&it->march, course, it->ode, stepper) && mb_stiffness_watch_create(&it->stiffness, &it->march);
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
    if (!it->counts_turns) return bound;
    const double speed = it->ode->op->turning(it->ode, m->y);
    const double rise = m->t > m->t_old ? (speed - it->ode->op->turning(it->ode, m->y_old)) / (m->t - m->t_old) : 0;
    return fmin(bound, 2 * MOST_TURN / (speed + sqrt(speed * speed + 2 * fabs(rise) * MOST_TURN)));
}

mb_status mb_acceleration_step(void *self, double stop, diag *d)
{
    integration *it = self;
    mb_march *m = &it->march;
    mb_status status = catch_up(it, d);
    if (status == MB_OK) mb_stiffness_watch_look(&it->stiffness, d);
    if (status == MB_OK) status = mb_march_step(m, stop, longest_step(it), d);
    if (status != MB_OK) {
        if (status == MB_FAILED) mb_stiffness_explain_failure(&it->stiffness, d);
        it->stale = true;
        return status;
    }
    it->ode->op->pose(it->ode, m->t, m->y, &it->course->now);
    it->ode->op->forces(it->ode, &it->course->now);
    return MB_OK;
}

/* Where f cannot be evaluated, the forces of the step's end stand in. */
void mb_acceleration_within(void *self, double t, mb_motion *out)
{
    integration *it = self;
    mb_march *m = &it->march;
    const mb_layout *layout = it->course->layout;
    m->stepper->interpolate(m, t, it->y);
    const bool evaluated = mb_march_rates(m, t, it->y, it->f);
    if (evaluated) mb_march_project(m, t, it->y);
    it->ode->op->pose(it->ode, t, it->y, out);
    if (evaluated)
        it->ode->op->forces(it->ode, out);
    else
        vector_copy(out->a, it->course->now.a, layout->nv + layout->row_count);
}
