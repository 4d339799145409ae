#include "solver/integrators/march.h"

#include <float.h>

#include "solver/culprit.h"
#include "solver/linear/vector.h"

#define STRETCH 1e-6 /* of a step, to reach a stop that round-off would leave just beyond it */

bool mb_march_create(mb_march *m, mb_course *course, mb_ode *ode, const mb_stepper *stepper)
{
    *m = (mb_march){.course = course,
                    .ode = ode,
                    .stepper = stepper,
                    .size = ode->size,
                    .controlled = course->schedule.kind == MB_SCHEDULE_GRID};
    double **vectors[] = {&m->y, &m->f, &m->y_old, &m->y_new, &m->f_new, &m->weights};
    for (size_t i = 0; i < COUNT_OF(vectors); i++)
        *vectors[i] = ARENA_NEW(&course->arena, double, m->size);
    m->method = course->arena.failed ? NULL : stepper->create(m);
    return m->method && !course->arena.failed;
}

void mb_march_free(mb_march *m)
{
    if (m->jacobian && m->jacobian->free) m->jacobian->free(m->jacobian);
}

static mb_status report_failure(const mb_march *m, diag *d)
{
    const mb_culprit culprit = mb_unknown_culprit(m->course->layout, m->ode->failure.unknown);
    diag_error(d, culprit.where, "at t = %.9g %s, at %s", m->t, m->ode->failure.cause, culprit.text);
    diag_remedy(d, "%s", m->ode->failure.remedy);
    diag_cause(d, "stop before their end time");
    return MB_FAILED;
}

size_t mb_march_worst_unknown(const mb_march *m)
{
    size_t worst = 0;
    for (size_t i = 1; m->errors && i < m->size; i++)
        if (fabs(m->errors[i]) * m->weights[i] > fabs(m->errors[worst]) * m->weights[worst]) worst = i;
    return m->ode->op->unknown(m->ode, worst);
}

static mb_status report_smallest_step(const mb_march *m, double least, diag *d)
{
    const mb_culprit culprit = mb_unknown_culprit(m->course->layout, mb_march_worst_unknown(m));
    diag_error(d, culprit.where,
               "the run stops at t = %.9g of %g: %s needs a step below %.2g, and the error is largest at %s", m->t,
               m->course->schedule.end, m->course->settings.type, least, culprit.text);
    diag_remedy(d,
                "look there for a force that grows without bound or a mechanism that locks, or loosen the tolerance");
    diag_cause(d, "stop before their end time");
    return MB_FAILED;
}

mb_status mb_march_start(mb_march *m, double t, diag *d)
{
    m->t = m->t_old = t;
    if (!mb_march_rates(m, t, m->y, m->f)) return report_failure(m, d);
    if (m->stepper->start) m->stepper->start(m);
    return MB_OK;
}

static void accept(mb_march *m, double end)
{
    double *spare = m->y_old, *f = m->f;
    m->t_old = m->t;
    m->t = end;
    m->y_old = m->y;
    m->y = m->y_new;
    m->y_new = spare;
    m->f = m->f_new;
    m->f_new = f;
}

mb_status mb_march_step(mb_march *m, double stop, double longest, diag *d)
{
    const double least = fmax(m->course->settings.h_min, 10 * DBL_EPSILON * fabs(m->t));
    for (m->rejected = false;; m->rejected = true) {
        const mb_status status = mb_course_may_attempt(m->course, d);
        if (status != MB_OK) return status;
        const double wanted = m->controlled || m->rejected ? fmin(fmax(m->h, least), longest) : INFINITY;
        const bool arrives = wanted * (1 + STRETCH) >= stop - m->t;
        const double end = arrives ? stop : m->t + wanted;
        mb_attempt attempt = {
            .t = m->t, .h = arrives ? stop - m->t : wanted, .error = NAN, .result = MB_REJECTED_ERROR};
        m->ode->failure.cause = NULL;
        m->stepper->attempt(m, end, &attempt);
        mb_course_attempted(m->course, &attempt);
        if (attempt.result == MB_ACCEPTED) {
            /* A step that the stop has cut short says nothing against the length that was wanted. */
            if (arrives && m->controlled && m->h >= attempt.h) m->h = fmax(m->h, wanted);
            accept(m, end);
            return MB_OK;
        }
        const bool may_shorten = m->course->settings.adaptive && m->h >= least;
        if (!may_shorten) return m->ode->failure.cause ? report_failure(m, d) : report_smallest_step(m, least, d);
    }
}

void mb_march_weigh(mb_march *m, const double *first, const double *second)
{
    const double rtol = m->course->settings.rtol, atol = m->course->settings.atol, *scales = m->ode->scales;
    for (size_t i = 0; i < m->size; i++) {
        const double a = fabs(first[i]), b = fabs(second[i]), size = a > b ? a : b;
        m->weights[i] = 1 / (atol + rtol * (i < m->ode->positions && size > scales[i] ? scales[i] : size));
    }
}

double mb_march_rms(const mb_march *m, const double *x)
{
    double sum = 0;
    for (size_t i = 0; i < m->size; i++)
        sum += (x[i] * m->weights[i]) * (x[i] * m->weights[i]);
    return sum == 0 ? 0 : sqrt(sum / (double)m->size);
}

double mb_march_largest(const mb_march *m, const double *x)
{
    double largest = 0;
    for (size_t i = 0; i < m->size; i++)
        largest = number_worst(largest, fabs(x[i]) * m->weights[i]);
    return largest;
}

/* An Euler step gives the second derivative, and the step is the one for which that or the first makes an error of
 * 0.01. Hairer, Norsett and Wanner, Solving Ordinary Differential Equations I, II.4. */
double mb_march_first_step(mb_march *m, double power)
{
    mb_march_weigh(m, m->y, m->y);
    const double size = mb_march_rms(m, m->y), slope = mb_march_rms(m, m->f);
    const double probe = fmin(size < 1e-5 || slope < 1e-5 ? 1e-6 : 0.01 * size / slope, m->course->settings.step);
    vector_copy(m->y_new, m->y, m->size);
    vector_add(m->y_new, probe, m->f, m->size);
    if (!mb_march_rates(m, m->t + probe, m->y_new, m->f_new)) return probe;
    vector_add(m->f_new, -1, m->f, m->size);
    return fmin(100 * probe, pow(0.01 / fmax(slope, mb_march_rms(m, m->f_new) / probe), 1 / power));
}
