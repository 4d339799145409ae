#include "solver/events/contacts.h"

#include "solver/events/impact.h"
#include "solver/events/watch.h"

#define PULL 1e-9 /* of the largest force so far: less is round-off */
#define LIFT_HALVINGS 30
#define MOST_LIFT_SAMPLES 64

struct mb_contacts {
    mb_stride *stride;
    mb_course *course;
    mb_impacts impacts;
    mb_watch watch;
    /* By contact: */
    double *level; /* the gap at which it is hit: 0, or as deep as it was last left */
    bool *near;    /* it has not moved away since it last touched */
    double *force; /* the largest so far */
    mb_motion motion;
};

static void read_gaps(void *context, double t, double *sample)
{
    mb_contacts *c = context;
    mb_stride_at(c->stride, t, &c->motion);
    mb_impacts_read(&c->impacts, sample);
}

static int32_t row_of(const mb_contacts *c, size_t contact)
{
    return c->course->layout->scene->contacts.items[contact].row;
}

static mb_status check_start(mb_contacts *c, diag *d)
{
    const mb_course *course = c->course;
    const mb_scene *scene = course->layout->scene;
    if (course->schedule.kind == MB_SCHEDULE_LEGACY || scene->legacy || course->settings.newton == MB_NEWTON_FIXED) {
        const mb_element *element = mb_contact_element(scene, 0);
        diag_error(d, element->where, "\"%s\" is rigid, so steps must end at its impacts, which they cannot under %s",
                   element->name,
                   course->settings.newton == MB_NEWTON_FIXED ? "`newton: fixed`" : "FreeDyn's settings");
        diag_remedy(d, "use the solver's default settings, or a `contact`, which is compliant");
        return MB_BAD_INPUT;
    }
    mb_system_set(course->system, course->now.t, course->now.q, course->now.v);
    mb_impacts_read(&c->impacts, c->watch.first);
    for (size_t i = 0; i < c->impacts.count; i++) {
        if (c->watch.first[i] >= -MB_START_TOUCH * c->impacts.contacts[i].length) continue;
        const mb_element *element = mb_contact_element(scene, i);
        diag_error(d, element->where, "\"%s\" starts with an overlap: its gap is %.6g", element->name,
                   c->watch.first[i]);
        diag_remedy(d, "move the bodies apart, or correct its points, radius, normal or limits");
        return MB_BAD_INPUT;
    }
    return MB_OK;
}

mb_status mb_contacts_create(mb_stride *stride, mb_contacts **out, diag *d)
{
    mb_course *course = stride->course;
    arena *a = &course->arena;
    const size_t count = course->layout->scene->contacts.count;
    mb_contacts *c = *out = ARENA_NEW(a, mb_contacts, 1);
    if (!c) return diag_no_memory(d);
    *c = (mb_contacts){.stride = stride,
                       .course = course,
                       .watch = {count, read_gaps, c, stride->integrator->dense_output ? 2 : 0},
                       .level = ARENA_NEW(a, double, count),
                       .near = ARENA_NEW(a, bool, count),
                       .force = ARENA_NEW(a, double, count)};
    const bool complete = mb_impacts_create(course->saddle, a, &c->impacts) && mb_watch_allocate(a, &c->watch) &&
                          mb_motion_allocate(a, course->layout, &c->motion);
    return complete ? check_start(c, d) : diag_no_memory(d);
}

/* The search goes a little below the level, to be clear of round-off, and on a path that misses the joints'
 * constraints. Newton's method in time, on states that meet them, finds the level itself. */
static mb_status refine_hit(mb_contacts *c, mb_exit hit, double latest, mb_motion *at, diag *d)
{
    const double earliest = c->stride->start.t + mb_stride_instant(c->stride);
    double t = fmax(hit.outside, fmin(earliest, latest)), *sample = c->watch.last;
    for (int round = 0;; round++) {
        const mb_status status = mb_stride_projected_at(c->stride, t, at, d);
        if (status != MB_OK) return status;
        mb_impacts_read(&c->impacts, sample);
        const double miss = sample[hit.index] - c->level[hit.index], rate = sample[c->impacts.count + hit.index];
        const double next = fmin(t - miss / rate, latest);
        const bool settled = fabs(miss) <= 1e-6 * MB_TOUCH * c->impacts.contacts[hit.index].length || next == t;
        if (settled || round == 6 || !(rate < 0 && next > earliest) || isnan(c->level[hit.index])) return MB_OK;
        t = next;
    }
}

/* The first open contact that approaches and touches in the watch's last sample. */
static bool touches_at_end(const mb_contacts *c, double end, mb_exit *hit)
{
    const double *sample = c->watch.last;
    for (size_t i = 0; i < c->impacts.count; i++) {
        if (c->near[i] || sample[i] > MB_TOUCH * c->impacts.contacts[i].length || !(sample[c->impacts.count + i] < 0))
            continue;
        *hit = (mb_exit){i, 0, end};
        return true;
    }
    return false;
}

static bool pulls(mb_contacts *c, const double *lambda)
{
    bool any = false;
    for (size_t i = 0; i < c->impacts.count; i++) {
        if (c->course->layout->open[row_of(c, i)]) continue;
        const double force = -lambda[row_of(c, i)];
        c->force[i] = fmax(c->force[i], force);
        any = any || force < -PULL * c->force[i];
    }
    return any;
}

/* By the forces that belong to the state at t: an integrator's own multipliers ripple. */
static bool pulls_at(mb_contacts *c, double t)
{
    return mb_stride_projected_at(c->stride, t, &c->motion, NULL) == MB_OK &&
           mb_accelerations(c->course->saddle, &c->motion, NULL) == MB_OK && pulls(c, c->motion.lambda);
}

static bool any_closed(const mb_contacts *c)
{
    for (size_t i = 0; i < c->impacts.count; i++)
        if (!c->course->layout->open[row_of(c, i)]) return true;
    return false;
}

/* The first time up to `end` at which a closed contact pulls, or INFINITY. A body at rest sets no limit to the steps of
 * an integrator with dense output, so those are sampled as often as the results. */
static double find_lift_off(mb_contacts *c, double end)
{
    if (!any_closed(c)) return INFINITY;
    const double from = c->stride->start.t;
    int samples = 1;
    if (c->stride->integrator->dense_output) {
        samples = (int)fmin(4 + (end - from) / c->course->settings.output_step, MOST_LIFT_SAMPLES);
    } else if (!c->stride->coasting) {
        mb_stride_at(c->stride, end, &c->motion);
        if (!pulls(c, c->motion.lambda)) return INFINITY;
    }
    for (int k = 1; k <= samples; k++) {
        double low = from + (end - from) * (k - 1) / samples,
               high = k == samples ? end : from + (end - from) * k / samples;
        if (!pulls_at(c, high)) continue;
        for (int i = 0; i < LIFT_HALVINGS; i++) {
            const double middle = low + (high - low) / 2;
            *(pulls_at(c, middle) ? &high : &low) = middle;
        }
        return high;
    }
    return INFINITY;
}

static void release_far_contacts(mb_contacts *c)
{
    for (size_t i = 0; i < c->impacts.count; i++) {
        const double touch = MB_TOUCH * c->impacts.contacts[i].length;
        const double clear = isnan(c->level[i]) ? MB_GRAZE / MB_TOUCH * touch : touch;
        if (!c->course->layout->open[row_of(c, i)] || !(c->watch.first[i] > clear)) continue;
        c->near[i] = false;
        c->level[i] = 0;
        c->watch.lower[i] = -touch;
    }
}

mb_status mb_contacts_find_event(mb_contacts *contacts, double end, double latest, mb_motion *at, bool *found, diag *d)
{
    mb_watch *watch = &contacts->watch;
    const mb_motion *start = &contacts->stride->start;
    mb_system_set(contacts->course->system, start->t, start->q, start->v);
    mb_impacts_note_energy(&contacts->impacts, start->v);
    mb_impacts_read(&contacts->impacts, watch->first);
    release_far_contacts(contacts);
    read_gaps(contacts, end, watch->last);
    mb_exit hit;
    const bool is_hit = mb_watch_find_exit(watch, start->t, end, &hit) || touches_at_end(contacts, end, &hit);
    const double lift_off = find_lift_off(contacts, is_hit ? hit.outside : end);
    *found = is_hit || isfinite(lift_off);
    if (isfinite(lift_off)) return mb_stride_projected_at(contacts->stride, lift_off, at, d);
    return is_hit ? refine_hit(contacts, hit, latest, at, d) : MB_OK;
}

/* A contact that is left open at rest has no level: it is hit wherever it has sunk to. */
static void watch_from(mb_contacts *c, size_t i)
{
    const mb_contact *contact = &c->impacts.contacts[i];
    const double level = fmin(contact->gap, 0);
    const bool closed = !c->course->layout->open[row_of(c, i)];
    c->near[i] = contact->touching;
    c->level[i] = contact->resting ? NAN : level;
    c->watch.lower[i] = closed ? -INFINITY : level - (contact->resting ? MB_GRAZE : MB_TOUCH) * contact->length;
}

mb_status mb_contacts_resolve(mb_contacts *contacts, mb_motion *motion, bool at_start, size_t *hits, diag *d)
{
    const mb_layout *layout = contacts->course->layout;
    const mb_status status = mb_impacts_resolve(&contacts->impacts, motion, at_start ? MB_START_TOUCH : MB_TOUCH, d);
    *hits = 0;
    for (size_t i = 0; status == MB_OK && i < contacts->impacts.count; i++) {
        const mb_contact *contact = &contacts->impacts.contacts[i];
        const mb_impact_totals *totals = &layout->scene->contacts.items[i].totals;
        layout->memory[totals->count] += contact->hit;
        layout->memory[totals->impulse] += contact->impulse;
        layout->memory[totals->loss] += contact->loss;
        *hits += contact->hit;
        watch_from(contacts, i);
    }
    return status;
}
