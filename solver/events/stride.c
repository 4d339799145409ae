#include "solver/events/stride.h"

#include "solver/linear/vector.h"

/* As shares of the usual step. The multipliers of an index-3 method carry the round-off of the gaps over h^2. */
#define TINY 1e-4
#define SHORT 1e-2
#define INSTANT 1e-9

static void extrapolate(const mb_stride *stride, double t, mb_motion *out)
{
    const mb_course *c = stride->course;
    const mb_motion *from = &stride->start;
    const double h = t - from->t;
    double *delta = mb_saddle_vector(c->saddle);
    mb_motion_copy(c->layout, from, out);
    for (size_t i = 0; i < c->layout->nv; i++) {
        delta[i] = h * (from->v[i] + h / 2 * from->a[i]);
        out->v[i] += h * from->a[i];
    }
    out->t = t;
    mb_system_move(c->system, from->q, delta, out->q);
}

void mb_stride_at(mb_stride *stride, double t, mb_motion *out)
{
    if (stride->coasting)
        extrapolate(stride, t, out);
    else if (t == stride->course->now.t)
        mb_motion_copy(stride->course->layout, &stride->course->now, out);
    else
        stride->integrator->within(stride->method, t, out);
    mb_system_set(stride->course->system, t, out->q, out->v);
}

mb_status mb_stride_projected_at(mb_stride *stride, double t, mb_motion *out, diag *d)
{
    mb_saddle *saddle = stride->course->saddle;
    mb_stride_at(stride, t, out);
    const mb_status status = mb_assemble(saddle, t, out->q, d);
    return status == MB_OK ? mb_project_velocity(saddle, t, out->q, out->v, 0, d) : status;
}

static mb_status end_consistently(mb_stride *stride, double t, diag *d)
{
    mb_course *c = stride->course;
    mb_status status = mb_stride_projected_at(stride, t, &stride->scratch, d);
    if (status == MB_OK) status = mb_accelerations(c->saddle, &stride->scratch, d);
    if (status == MB_OK) mb_motion_copy(c->layout, &stride->scratch, &c->now);
    stride->stale = true;
    return status;
}

mb_status mb_stride_take(mb_stride *stride, double stop, bool coast, diag *d)
{
    mb_course *c = stride->course;
    const double from = c->now.t;
    mb_motion_copy(c->layout, &c->now, &stride->start);
    stride->coasting = coast;
    if (coast) {
        mb_status status = mb_course_may_attempt(c, d);
        if (status == MB_OK) status = end_consistently(stride, stop, d);
        if (status == MB_OK) mb_course_attempted(c, &(mb_attempt){from, stop - from, NAN, 0, MB_ACCEPTED});
        return status;
    }
    const bool restarts = stride->stale;
    if (restarts) stride->integrator->restart(stride->method);
    stride->stale = false;
    const mb_status status = stride->integrator->step(stride->method, stop, d);
    if (status != MB_OK) return status;
    const double h = c->now.t - from;
    /* One of several equal steps to a near stop says little about the length that the integrator would like. */
    if (h > stride->usual || (c->now.t + 3 * h < stop && c->settings.adaptive)) stride->usual = h;
    const bool noisy = restarts && h < SHORT * stride->usual && !stride->integrator->dense_output;
    return noisy && c->layout->row_count > 0 ? end_consistently(stride, c->now.t, d) : MB_OK;
}

void mb_stride_undo(mb_stride *stride)
{
    mb_course *c = stride->course;
    mb_motion_copy(c->layout, &stride->start, &c->now);
    c->statistics.steps--;
    c->statistics.rejections++;
    stride->stale = true;
}

double mb_stride_instant(const mb_stride *stride)
{
    return INSTANT * stride->usual + 1e-13 * stride->course->schedule.end;
}

bool mb_stride_is_tiny(const mb_stride *stride, double stop)
{
    const double least = stride->integrator->dense_output ? 0 : TINY * stride->usual;
    return stop - stride->course->now.t < fmax(least, 16 * mb_stride_instant(stride));
}

static bool differ(const double *x, const double *y, size_t count)
{
    const double size = fmax(vector_largest(x, count), vector_largest(y, count));
    for (size_t i = 0; i < count; i++)
        if (fabs(x[i] - y[i]) > 1e-6 * size) return true;
    return false;
}

bool mb_stride_jumps(const mb_layout *layout, const mb_motion *before, const mb_motion *after)
{
    return differ(before->a, after->a, layout->nv) || differ(before->lambda, after->lambda, layout->row_count);
}
