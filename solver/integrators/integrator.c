#include "solver/integrators/integrator.h"

#include "base/text.h"
#include "solver/culprit.h"

static const mb_integrator *const integrators[] = {&mb_hht_integrator};

const mb_integrator *mb_find_integrator(const char *name)
{
    for (size_t i = 0; name && i < COUNT_OF(integrators); i++)
        if (text_equal_any_case(name, integrators[i]->name)) return integrators[i];
    return NULL;
}

const mb_integrator *mb_integrator_at(size_t index)
{
    return index < COUNT_OF(integrators) ? integrators[index] : NULL;
}

mb_status mb_course_may_attempt(mb_course *course, diag *d)
{
    const mb_run_options *options = &course->options;
    if (!options->should_stop || !options->should_stop(options->context, course->now.t)) return MB_OK;
    diag_error(d, mb_model_place(course->layout), "the run was stopped at t = %g of %g", course->now.t,
               course->schedule.end);
    diag_cause(d, "were stopped before their end");
    return MB_INTERRUPTED;
}

void mb_course_attempted(mb_course *course, const mb_attempt *attempt)
{
    mb_statistics *s = &course->statistics;
    if (attempt->result == MB_ACCEPTED) {
        s->smallest_step = s->steps++ == 0 ? attempt->h : fmin(s->smallest_step, attempt->h);
        s->largest_step = fmax(s->largest_step, attempt->h);
    } else {
        s->rejections++;
        s->newton_failures += attempt->result == MB_REJECTED_NEWTON;
    }
    if (course->options.log_attempt) course->options.log_attempt(course->options.context, attempt);
}
