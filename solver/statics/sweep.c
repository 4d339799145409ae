/* solver/statics/sweep.c: the solver `static`, whose steps are equilibria at rising times. Time only sets the loads and
 * the drivers; nothing moves. */
#include "solver/events/impact.h"
#include "solver/integrators/integrator.h"
#include "solver/linear/vector.h"
#include "solver/statics/statics.h"

#define LARGEST_DRIVEN_TURN 1.0 /* rad, in one step: more would upset the counts of turns */
enum { MOST_HALVINGS = 12 };

typedef struct {
    mb_course *course;
    mb_statics *statics;
    mb_motion trial;
} sweep;

static mb_status create(mb_course *course, void **self, diag *d)
{
    const mb_layout *layout = course->layout;
    if (layout->scene->contacts.count > 0) {
        const mb_element *element = mb_contact_element(layout->scene, 0);
        diag_error(d, element->where, "\"%s\" is rigid, which a static sweep cannot follow", element->name);
        diag_remedy(d, "use a `contact`, or give the stop a `stiffness`");
        return MB_BAD_INPUT;
    }
    sweep *s = *self = ARENA_NEW(&course->arena, sweep, 1);
    if (!s) return diag_no_memory(d);
    s->course = course;
    if (!mb_motion_allocate(&course->arena, layout, &s->trial)) return diag_no_memory(d);
    return mb_statics_create(course->saddle, &s->statics, d);
}

static void release(void *self)
{
    mb_statics_free(((sweep *)self)->statics);
}

static bool drives_too_far(const sweep *s, double t)
{
    const mb_course *c = s->course;
    double *gaps = mb_saddle_vector(c->saddle);
    mb_system_set(c->system, t, c->now.q, NULL);
    mb_system_gaps(c->system, gaps);
    for (size_t r = 0; r < c->layout->model_row_count; r++)
        if (c->layout->scene->rows.items[r].angular && fabs(gaps[r]) > LARGEST_DRIVEN_TURN) return true;
    return false;
}

/* Where the nearby equilibrium has ceased to exist, the bodies snap through to another. */
static mb_status attempt(sweep *s, double t, diag *d)
{
    mb_course *c = s->course;
    mb_statics_outcome nearest = {0}, crept = {0};
    mb_motion_copy(c->layout, &c->now, &s->trial);
    s->trial.t = t;
    mb_status status = mb_statics_solve(s->statics, MB_STATICS_NEAREST, &s->trial, &nearest, NULL);
    if (status != MB_OK) status = mb_statics_solve(s->statics, MB_STATICS_CREEP, &s->trial, &crept, d);
    const size_t iterations = nearest.iterations + crept.iterations;
    c->statistics.corrections += iterations;
    c->statistics.factorisations += iterations;
    mb_course_attempted(c, &(mb_attempt){c->now.t, t - c->now.t, NAN, (int)iterations,
                                         status == MB_OK ? MB_ACCEPTED : MB_REJECTED_NEWTON});
    return status;
}

/* A shorter step helps only where the drivers lead too far for the joints to be assembled. */
static mb_status step(void *self, double stop, diag *d)
{
    sweep *s = self;
    mb_course *c = s->course;
    mb_status status = mb_course_may_attempt(c, d);
    if (status != MB_OK) return status;
    double t = stop;
    for (int halvings = 0; halvings < MOST_HALVINGS; halvings++) {
        vector_copy(s->trial.q, c->now.q, c->layout->nq);
        if (!drives_too_far(s, t) && mb_assemble(c->saddle, t, s->trial.q, NULL) == MB_OK) break;
        t = halvings + 1 < MOST_HALVINGS ? c->now.t + (t - c->now.t) / 2 : stop;
    }
    status = attempt(s, t, d);
    if (status != MB_OK) return status;
    vector_zero(s->trial.a, c->layout->nv);
    mb_motion_copy(c->layout, &s->trial, &c->now);
    return MB_OK;
}

static void restart(void *self)
{
    (void)self;
}

static void within(void *self, double t, mb_motion *out)
{
    const mb_course *c = ((sweep *)self)->course;
    mb_motion_copy(c->layout, &c->now, out);
    out->t = t;
}

const mb_integrator mb_static_sweep = {
    .name = "static", .create = create, .free = release, .step = step, .restart = restart, .within = within};
