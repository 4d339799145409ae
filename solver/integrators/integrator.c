#include "solver/integrators/integrator.h"

#include "base/text.h"
#include "solver/culprit.h"
#include "solver/integrators/acceleration.h"
#include "solver/integrators/march.h"

#define DEFINE_INTEGRATOR(type, keys, kind)                                                                            \
    static const mb_integrator type##_integrator = {.name = #type,                                                     \
                                                    .family = &mb_##kind##_family,                                     \
                                                    .dense_output = true,                                              \
                                                    .stepper = &mb_##type##_stepper,                                   \
                                                    .create = mb_acceleration_create,                                  \
                                                    .free = mb_acceleration_free,                                      \
                                                    .step = mb_acceleration_step,                                      \
                                                    .restart = mb_acceleration_restart,                                \
                                                    .within = mb_acceleration_within};
MB_ODE_METHODS(DEFINE_INTEGRATOR)

#define LIST_INTEGRATOR(type, keys, kind) &type##_integrator,
static const mb_integrator *const integrators[] = {&mb_hht_integrator, MB_ODE_METHODS(LIST_INTEGRATOR)};

const mb_integrator *mb_find_integrator(const char *name)
{
    name = mb_method_own_name(name);
    for (size_t i = 0; name && i < COUNT_OF(integrators); i++)
        if (text_equal_any_case(name, integrators[i]->name)) return integrators[i];
    return name && text_equal_any_case(name, mb_static_sweep.name) ? &mb_static_sweep : NULL;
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
