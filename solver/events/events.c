#include "solver/events/events.h"

#include "solver/culprit.h"
#include "solver/events/contacts.h"
#include "solver/events/integrals.h"
#include "solver/events/switches.h"
#include "solver/linear/vector.h"

#define MOST_STALLS 1000 /* events in a row without headway */

struct mb_events {
    mb_course *course;
    mb_stride stride;
    mb_contacts *contacts; /* either may be NULL */
    mb_switches *switches;
    mb_integrals *integrals;
    mb_arrival arrival;
    mb_motion before, after, visited;
    size_t stalls;
    /* The memories at the start of the last step, before its event, and during a visit: */
    double *start_memory, *before_memory, *kept_memory;
    double visit_time, *visit_memory; /* of the last visit to the step, from which a later one can go on */
};

static size_t memory_count(const mb_events *e)
{
    return e->course->layout->scene->memories.count;
}

static bool allocate(mb_events *e)
{
    const mb_layout *layout = e->course->layout;
    arena *a = &e->course->arena;
    double **vectors[] = {&e->start_memory, &e->before_memory, &e->kept_memory, &e->visit_memory};
    for (size_t i = 0; i < COUNT_OF(vectors); i++)
        *vectors[i] = ARENA_NEW(a, double, memory_count(e));
    mb_motion *motions[] = {&e->before, &e->after, &e->visited, &e->stride.start, &e->stride.scratch};
    for (size_t i = 0; i < COUNT_OF(motions); i++)
        mb_motion_allocate(a, layout, motions[i]);
    e->integrals = mb_integrals_create(&e->stride);
    return e->integrals && !a->failed;
}

static bool follows_laws(const mb_course *c)
{
    return strcmp(mb_settings_profile(&c->settings), "modern") == 0 && c->settings.newton != MB_NEWTON_FIXED &&
           c->schedule.kind != MB_SCHEDULE_LEGACY && !mb_settings_are_static(&c->settings);
}

/* Takes `after`, which is on the constraints, through the instant. */
static mb_status resolve(mb_events *e, bool at_start, diag *d)
{
    mb_course *c = e->course;
    size_t hits = 0;
    vector_copy(e->before_memory, c->layout->memory, memory_count(e));
    const mb_status status = e->contacts ? mb_contacts_resolve(e->contacts, &e->after, at_start, &hits, d) : MB_OK;
    c->statistics.impacts += hits;
    e->arrival.is_impact = hits > 0;
    if (hits > 0) e->arrival.before = &e->before;
    return status;
}

mb_status mb_events_create(mb_course *course, const mb_integrator *integrator, mb_events **out, diag *d)
{
    mb_events *e = *out = ARENA_NEW(&course->arena, mb_events, 1);
    if (!e) return diag_no_memory(d);
    const mb_settings *s = &course->settings;
    const double usual = fmin(s->adaptive ? fmin(s->step, s->output_step) : s->step, course->schedule.end);
    *e = (mb_events){.course = course, .stride = {course, integrator, .usual = usual}};
    e->arrival = (mb_arrival){course->now.t, &course->now};
    if (!allocate(e)) return diag_no_memory(d);
    mb_status status = follows_laws(course) ? mb_switches_create(&e->stride, &e->switches, d) : MB_OK;
    const unsigned kinematic = FRAME_HAS(FRAME_POSITION) | FRAME_HAS(FRAME_VELOCITY) | FRAME_HAS(FRAME_INPUT);
    course->ignores_forces = (course->options.unused_parts | kinematic) == MB_ALL_PARTS && !e->switches &&
                             course->layout->scene->contacts.count + mb_integrals_count(e->integrals) == 0;
    if (status != MB_OK || course->layout->scene->contacts.count == 0) return status;
    mb_motion_copy(course->layout, &course->now, &e->before);
    mb_motion_copy(course->layout, &course->now, &e->after);
    status = mb_contacts_create(&e->stride, &e->contacts, d);
    if (status == MB_OK) status = resolve(e, true, d);
    mb_motion_copy(course->layout, &e->after, &course->now);
    return status;
}

void mb_events_use(mb_events *events, void *method)
{
    events->stride.method = method;
}

/* Projection would carry the bodies across such a jump without any force. */
static mb_status refuse_jump_of_motion(const mb_events *e, diag *d)
{
    const mb_layout *layout = e->course->layout;
    double *gaps = mb_saddle_vector(e->course->saddle);
    mb_system_set(e->course->system, e->after.t, e->before.q, NULL);
    mb_system_gaps(e->course->system, gaps);
    const double travel = 100 * (e->after.t - e->before.t) * vector_largest(e->before.v, layout->nv);
    if (vector_largest(gaps, layout->row_count) <= 1e-6 * fmax(1, vector_largest(e->before.q, layout->nq)) + travel)
        return MB_OK;
    const size_t row = vector_largest_at(gaps, layout->row_count);
    const mb_culprit culprit = mb_unknown_culprit(layout, layout->nv + row);
    diag_error(d, culprit.where, "at t = %.9g the motion of %s jumps by %.3g, which would take an infinite load",
               e->after.t, culprit.text, fabs(gaps[row]));
    diag_remedy(d, "make it continuous, for instance with a smooth step");
    diag_cause(d, "stop before their end time");
    return MB_FAILED;
}

/* Sets *found, and then `before` and `after`. */
static mb_status find_event(mb_events *e, double stop, bool *found, diag *d)
{
    mb_course *c = e->course;
    mb_stride *stride = &e->stride;
    bool switched = false, touched = false;
    mb_status status = e->switches ? mb_switches_step(e->switches, stop, &e->before, &e->after, &switched, d)
                                   : mb_stride_take(stride, stop, stride->stale && mb_stride_is_tiny(stride, stop), d);
    if (status == MB_OK && e->contacts) {
        const double end = switched ? e->before.t : c->now.t;
        const double latest = switched ? end : fmin(end + MB_OVERRUN * (end - stride->start.t), stop);
        if (end > stride->start.t) status = mb_contacts_find_event(e->contacts, end, latest, &e->visited, &touched, d);
        touched = touched && !(switched && e->visited.t >= end);
    }
    *found = switched || touched;
    if (status != MB_OK || !*found) return status;
    if (touched) {
        status = mb_accelerations(c->saddle, &e->visited, d);
        mb_motion_copy(c->layout, &e->visited, &e->before);
        mb_motion_copy(c->layout, &e->visited, &e->after);
        return status;
    }
    c->statistics.switches++;
    return refuse_jump_of_motion(e, d);
}

static bool velocities_jump(const mb_events *e)
{
    const size_t nv = e->course->layout->nv;
    const double drift = 4 * (e->after.t - e->before.t) * vector_largest(e->after.a, nv);
    const double limit = 1e-6 * vector_largest(e->after.v, nv) + drift;
    for (size_t i = 0; i < nv; i++)
        if (fabs(e->after.v[i] - e->before.v[i]) > limit) return true;
    return false;
}

static mb_status pass_event(mb_events *e, double stop, diag *d)
{
    const mb_course *c = e->course;
    const double instant = mb_stride_instant(&e->stride), last = e->arrival.t;
    const double t = e->before.t + (e->after.t - e->before.t) / 2;
    const bool jumps = mb_stride_jumps(c->layout, &e->before, &e->after) || velocities_jump(e);
    e->arrival = (mb_arrival){
        .t = e->after.t >= stop - instant ? stop : t, .motion = &e->after, .before = jumps ? &e->before : NULL};
    e->arrival.t = fmax(e->arrival.t, nextafter(last, INFINITY));
    e->stalls = t - last < 64 * instant ? e->stalls + 1 : 0;
    if (e->stalls < MOST_STALLS) return resolve(e, false, d);
    diag_error(d, mb_model_place(c->layout), "the run stops at t = %.9g of %g: %d events follow each other in no time",
               t, c->schedule.end, MOST_STALLS);
    diag_remedy(d, "look for a body that is wedged between rigid contacts, or for laws that switch each other");
    diag_cause(d, "stop before their end time");
    return MB_FAILED;
}

mb_status mb_events_step(mb_events *events, double stop, diag *d)
{
    mb_course *c = events->course;
    if (events->arrival.motion != &c->now) {
        mb_motion_copy(c->layout, events->arrival.motion, &c->now);
        events->arrival.motion = &c->now;
        events->stride.stale = true;
    }
    vector_copy(events->start_memory, c->layout->memory, memory_count(events));
    const double from = c->now.t;
    bool found = false;
    const mb_status status = find_event(events, stop, &found, d);
    if (status != MB_OK) {
        if (c->now.t != from) mb_stride_undo(&events->stride);
        return status;
    }
    events->visit_time = INFINITY;
    mb_integrals_add(events->integrals, events->stride.start.t, found ? events->before.t : c->now.t);
    if (found) return pass_event(events, stop, d);
    events->arrival = (mb_arrival){c->now.t, &c->now};
    return MB_OK;
}

const mb_arrival *mb_events_arrival(const mb_events *events)
{
    return &events->arrival;
}

static void recall(mb_events *e, const double *memory)
{
    vector_copy(e->kept_memory, e->course->layout->memory, memory_count(e));
    vector_copy(e->course->layout->memory, memory, memory_count(e));
}

const mb_motion *mb_events_visit_before(mb_events *events)
{
    recall(events, events->before_memory);
    return events->arrival.before;
}

const mb_motion *mb_events_visit(mb_events *events, double t)
{
    const bool goes_on = t >= events->visit_time;
    recall(events, goes_on ? events->visit_memory : events->start_memory);
    mb_integrals_add(events->integrals, goes_on ? events->visit_time : events->stride.start.t, t);
    vector_copy(events->visit_memory, events->course->layout->memory, memory_count(events));
    events->visit_time = t;
    mb_stride_at(&events->stride, t, &events->visited);
    return &events->visited;
}

void mb_events_return(mb_events *events)
{
    vector_copy(events->course->layout->memory, events->kept_memory, memory_count(events));
}
