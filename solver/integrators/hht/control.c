#include "solver/integrators/hht/control.h"

#include <float.h>

static hht_plan landing(double t, double stop)
{
    return (hht_plan){stop - t, stop};
}

/* A shorter step would be lost in the round-off of the time. */
static double shortest_step(const mb_course *course)
{
    return fmax(course->settings.h_min, 32 * DBL_EPSILON * course->now.t);
}

/* Steps to fixed times. One that fails is halved, down to a 1024th, until that time is reached. */

static bool plan_fixed(hht_control *c, double stop, hht_plan *plan)
{
    const double t = c->course->now.t;
    if (c->h == 0) {
        c->stop = stop;
        c->t = t;
        c->h = stop - t;
    }
    *plan = stop - t <= 1.01 * c->h ? landing(t, stop) : (hht_plan){c->h, t + c->h};
    return !c->exhausted && c->h >= (c->stop - c->t) / 1025;
}

static void learn_fixed(hht_control *c, hht_plan tried, mb_attempt_result result, double error)
{
    (void)error;
    if (result != MB_ACCEPTED) {
        c->h = tried.h / 2;
        c->exhausted = c->course->settings.newton == MB_NEWTON_FIXED;
    } else if (tried.end >= c->stop - c->course->schedule.slack) {
        c->h = 0;
    }
}

/* FreeDyn's control, to the letter. Its clock is a running sum that a rejection winds back by subtraction, and it gives
 * up after a step below the smallest even if that was accepted. */

static bool plan_legacy(hht_control *c, double stop, hht_plan *plan)
{
    const mb_settings *s = &c->course->settings;
    double h = fmin(c->h, s->step);
    if (s->exact_output && 1.1 * h > stop - c->t) h = fmax(stop - c->t, s->h_min);
    *plan = (hht_plan){h, c->t + h};
    return !c->exhausted && h > 0;
}

static void learn_legacy(hht_control *c, hht_plan tried, mb_attempt_result result, double error)
{
    const mb_settings *s = &c->course->settings;
    c->exhausted = tried.h < s->h_min;
    if (result == MB_ACCEPTED) {
        c->t = tried.end;
        c->h = error == 0 ? s->step : 0.9 * tried.h / pow(error, 1.0 / 6);
    } else {
        c->t = tried.end - tried.h;
        c->h = tried.h / 2;
    }
}

/* freedyn2's proportional-integral control (after Gustafsson, ACM TOMS 17, 1991). `memory` is the last error. */

static bool plan_pi(hht_control *c, double stop, hht_plan *plan)
{
    const double t = c->course->now.t, h = fmin(c->h, c->course->settings.step);
    if (t + h >= stop - 1e-12 * fmax(1, c->course->schedule.end)) {
        *plan = landing(t, stop);
    } else {
        const double taken = t + 2 * h > stop ? (stop - t) / 2 : h;
        *plan = (hht_plan){taken, t + taken};
    }
    return h >= shortest_step(c->course);
}

static void learn_pi(hht_control *c, hht_plan tried, mb_attempt_result result, double error)
{
    const double e = fmax(sqrt(error), 1e-10);
    if (result == MB_ACCEPTED) {
        const double factor = fmax(0.2, 0.9 * pow(e, -0.7 / 3) * pow(c->memory, 0.4 / 3));
        const double next = tried.h * fmin(factor, c->rejected ? 1 : 5);
        c->h = mb_schedule_reached(&c->course->schedule, tried.end) ? fmax(c->h, next) : next;
        c->memory = e;
    } else {
        c->h = result == MB_REJECTED_ERROR ? tried.h * fmax(0.2, 0.9 / cbrt(e)) : tried.h / 4;
    }
    c->rejected = result != MB_ACCEPTED;
}

/* Our own control. Every change of step disturbs the multipliers and costs a factorisation, and steps that swing with
 * an oscillation drain its energy, ten times as fast as equal ones on a pendulum. So the way to the next stop is cut
 * into equal steps, and their length changes only when it must, or can gain a third. It follows the error over h^3, as
 * two fading maxima: `memory` forgets within a few steps; `lasting` takes hundreds, but ignores a lone spike and stays
 * within reach of the first. */

#define SAFETY 0.85
#define FADING 0.7
#define SLOW_FADING 0.997
#define REACH 125        /* five times in the step */
#define FEWEST_STEPS 50  /* in a run: the ends of one long step can agree by chance */
#define LARGEST_TURN 1.0 /* rad in a step: beyond a half turn between two bodies, angles lose their count */

static double fastest_spin(const mb_course *course)
{
    const mb_layout *layout = course->layout;
    const size_t count = layout->kind == MB_LIE_BODIES ? 3 : 4;
    double largest = 0;
    for (size_t b = 0; b < layout->body_count; b++) {
        const double *rates = course->now.v + layout->bodies[b].v + 3;
        double squares = 0;
        for (size_t i = 0; i < count; i++)
            squares += rates[i] * rates[i];
        if (squares > largest) largest = squares;
    }
    return (layout->kind == MB_LIE_BODIES ? 1 : 2) * sqrt(largest);
}

static double longest_step(const mb_course *course)
{
    return fmin(fmin(course->settings.step, course->settings.output_step), course->schedule.end / FEWEST_STEPS);
}

static bool plan_best(hht_control *c, double stop, hht_plan *plan)
{
    const double t = c->course->now.t, spin = fastest_spin(c->course);
    if (c->h * spin > LARGEST_TURN) c->h = SAFETY * LARGEST_TURN / spin;
    const double shortest = shortest_step(c->course);
    const bool at_shortest = c->h <= shortest;
    if (at_shortest) c->h = shortest;
    const double count = ceil((stop - t) / c->h * (1 - 1e-9)), h = (stop - t) / count;
    *plan = count <= 1 ? landing(t, stop) : (hht_plan){h, t + h};
    const bool hopeless = c->exhausted && c->rejected;
    c->exhausted = at_shortest;
    return !hopeless;
}

static void learn_best(hht_control *c, hht_plan tried, mb_attempt_result result, double error)
{
    const double h = tried.h, cube = h * h * h;
    c->rejected = result != MB_ACCEPTED;
    if (c->rejected) {
        c->h = result == MB_REJECTED_ERROR ? h * fmax(0.1, SAFETY * SAFETY / cbrt(sqrt(error))) : h / 4;
        c->memory = pow(SAFETY / c->h, 3);
        return;
    }
    if (h < c->h / 4) return; /* cut short by its stop, so its error is mostly round-off */
    const double roughness = sqrt(error) / cube, steady = fmin(roughness, fmin(c->recent[0], c->recent[1]));
    c->recent[1] = c->recent[0];
    c->recent[0] = roughness;
    c->memory = fmax(roughness, FADING * c->memory);
    c->lasting = fmin(fmax(steady, SLOW_FADING * c->lasting), REACH * c->memory);
    const double worst = fmax(c->memory, c->lasting);
    const double longest = longest_step(c->course), limit = worst > 0 ? 1 / cbrt(worst) : INFINITY;
    const double wanted = fmin(fmin(SAFETY * limit, 2 * c->h), longest);
    const bool gains = wanted > 1.3 * c->h || wanted == longest;
    if (c->h > 0.95 * limit || (gains && wanted * fastest_spin(c->course) <= LARGEST_TURN)) c->h = wanted;
}

static const hht_controller fixed = {false, plan_fixed, learn_fixed}, legacy = {true, plan_legacy, learn_legacy},
                            pi = {true, plan_pi, learn_pi}, best = {true, plan_best, learn_best};

hht_control hht_control_start(const mb_course *course)
{
    const mb_settings *s = &course->settings;
    const mb_schedule_kind kind = course->schedule.kind;
    if (kind == MB_SCHEDULE_FIXED || kind == MB_SCHEDULE_GIVEN) return (hht_control){&fixed, course};
    if (kind == MB_SCHEDULE_LEGACY) return (hht_control){&legacy, course, .h = 0.9 * s->step, .t = course->now.t};
    if (s->controller == MB_CONTROLLER_PI) return (hht_control){&pi, course, .h = s->step, .memory = 1};
    return (hht_control){&best, course, .h = longest_step(course)};
}
