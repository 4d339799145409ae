#include "solver/integrators/stiffness.h"

#include "solver/culprit.h"
#include "solver/linear/vector.h"

#define FIRST_LOOK 1024     /* steps */
#define CRAWLING_STEPS 5000 /* expected for the whole run */
#define HOPELESS_STEPS 1e8
#define STABILITY_SHARE 0.6 /* of the longest stable step: beyond it, accuracy is not what limits the steps */
#define SLIDING_SHARE 0.5   /* of the steps */

bool mb_stiffness_watch_create(mb_stiffness_watch *watch, mb_march *march)
{
    arena *a = &march->course->arena;
    *watch = (mb_stiffness_watch){.march = march,
                                  .next_look = FIRST_LOOK,
                                  .start = ARENA_NEW(a, double, march->size),
                                  .work = ARENA_NEW(a, double, 4 * march->size)};
    return !a->failed;
}

static void warn_of_chatter(mb_stiffness_watch *w, double expected, diag *d)
{
    const mb_course *c = w->march->course;
    diag_warning(d, mb_model_place(c->layout),
                 "%s crawls: at t = %.6g a law keeps jumping to and fro, as dry friction does while it sticks, and the "
                 "run will take about %.2g steps",
                 c->settings.type, w->march->t, expected);
    diag_remedy(d, "use --integrator HHT, which can hold a law at its jump, or smooth the law");
    w->told = true;
}

static void warn_of_standstill(mb_stiffness_watch *w, double step, diag *d)
{
    const mb_march *m = w->march;
    const mb_culprit culprit = mb_unknown_culprit(m->course->layout, mb_march_worst_unknown(m));
    diag_warning(d, culprit.where,
                 "%s hardly moves: at t = %.6g its steps are %.2g long, and the error is largest at %s",
                 m->course->settings.type, m->t, step, culprit.text);
    diag_remedy(d, "look there for a force that jumps or grows without bound, or try --integrator HHT");
    w->told = true;
}

static void warn_if_stiff(mb_stiffness_watch *w, double step, double expected, diag *d)
{
    mb_march *m = w->march;
    const double radius = mb_ode_spectral_radius(m->ode, m->t, m->y, w->work);
    if (!(step * radius > STABILITY_SHARE * m->stepper->stability)) return;
    diag_warning(
        d, mb_model_place(m->course->layout),
        "%s crawls, because the model is stiff: at t = %.6g a motion with a time scale of %.2g holds the steps "
        "to %.2g, and the run will take about %.2g of them",
        m->course->settings.type, m->t, 1 / radius, step, expected);
    diag_remedy(d, "use an implicit method, such as --integrator radau; `converge --integrators all` compares them");
    w->told = true;
}

void mb_stiffness_watch_look(mb_stiffness_watch *w, diag *d)
{
    const mb_march *m = w->march;
    if (w->steps++ == 0) {
        w->start_time = w->last_time = m->t;
        vector_copy(w->start, m->y, m->size);
    }
    w->sliding_steps += m->course->may_slide;
    if (w->steps < w->next_look || w->told || !m->controlled) return;
    const double count = (double)(w->steps - w->last_look), step = (m->t - w->last_time) / count;
    const double expected = (double)w->steps + (m->course->schedule.end - m->t) / step;
    if (expected > CRAWLING_STEPS && step < m->course->settings.step / 2) {
        if (m->stepper->stability > 0) warn_if_stiff(w, step, expected, d);
        if (!w->told && (double)w->sliding_steps > SLIDING_SHARE * count) warn_of_chatter(w, expected, d);
        if (!w->told && expected > HOPELESS_STEPS) warn_of_standstill(w, step, d);
    }
    w->last_look = w->steps;
    w->last_time = m->t;
    w->next_look *= 2;
    w->sliding_steps = 0;
}

/* The state at which the steps failed has long been nonsense, so the time scales are taken from the start. */
void mb_stiffness_explain_failure(const mb_stiffness_watch *w, diag *d)
{
    const mb_march *m = w->march;
    const mb_settings *s = &m->course->settings;
    if (s->adaptive || w->steps == 0) return;
    const double radius = mb_ode_spectral_radius(m->ode, w->start_time, w->start, w->work);
    if (!(s->step * radius > m->stepper->stability)) return;
    diag_warning(d, mb_model_place(m->course->layout),
                 "%s is unstable with a step of %g: the model has a motion with a time scale of %.2g", s->type, s->step,
                 1 / radius);
    diag_remedy(d, "keep the step well below %.2g, or use an implicit method, such as --integrator radau",
                m->stepper->stability / radius);
}
