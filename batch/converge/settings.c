/* batch/converge/settings.c: other settings for the same model. What differs between integrators is their family's. */
#include "batch/converge/study.h"
#include "model/load/solver.h"

#define FEWEST_STEPS 50 /* the ends of one long step can agree by chance */

/* Halving a bound that the steps never reached would refine nothing. */
mb_settings study_halve_steps(const mb_integrator *integrator, mb_settings settings, double longest)
{
    settings.step = (settings.adaptive && longest > 0 ? fmin(settings.step, longest) : settings.step) / 2;
    integrator->family->tighten(&settings);
    return settings;
}

mb_settings study_settings_for(const convergence_study *s, const mb_integrator *integrator, double tolerance)
{
    mb_settings settings = mb_method_defaults(mb_method_find(integrator->name), &s->model->settings);
    settings.output_begin = 0;
    settings.end_time = s->end;
    if (integrator->family->control(&settings, tolerance)) settings.step = s->end / FEWEST_STEPS;
    return settings;
}

static double order_of(const convergence_study *s, const mb_integrator *integrator)
{
    const mb_settings settings = study_settings_for(s, integrator, 1);
    return integrator->family->order(&settings, s->model, true);
}

integrator_list study_controlled_integrators(const convergence_study *s)
{
    integrator_list list = {0};
    for (size_t i = 0; mb_integrator_at(i); i++) {
        const mb_integrator *integrator = mb_integrator_at(i);
        if (!study_settings_for(s, integrator, 1).adaptive) continue;
        const mb_integrator **slot = ARENA_PUSH(s->job->arena, list);
        if (!slot) break;
        size_t place = list.count - 1;
        for (; place > 0 && order_of(s, list.items[place - 1]) < order_of(s, integrator); place--)
            list.items[place] = list.items[place - 1];
        list.items[place] = integrator;
    }
    return list;
}
