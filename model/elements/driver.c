/* model/elements/driver.c: one row, value - motion(t) = 0, where the value is a measure or a joint's coordinate. */
#include "model/elements/driver.h"

#include "model/breaks.h"
#include "model/elements/common.h"
#include "model/elements/types.h"
#include "model/faults/faults.h"

#define SEARCHED_SPANS 200 /* into which the run is cut in the search for jumps */
#define MOST_BREAKS 20000  /* that are looked at */
#define SMALLEST_JUMP 1e-6 /* of the largest value */

static const mb_field fields[] = {
    {"measure", offsetof(mb_driver_params, measure), MB_MEASURE, "a displacement, distance or angle"},
    {"joint", offsetof(mb_driver_params, coordinate.joint), MB_JOINT, "in its place: a joint", .ours = true},
    {"coordinate", offsetof(mb_driver_params, coordinate.direction), MB_CHOICE,
     "a direction that the joint leaves free", .choices = mb_joint_directions, .ours = true},
    {"motion", offsetof(mb_driver_params, motion), MB_LAW, "its value over time"},
    {"rate", offsetof(mb_driver_params, rate), MB_LAW, "in its place: its speed over time", .ours = true},
    {"ramp", offsetof(mb_driver_params, ramp), MB_NONNEGATIVE,
     "until this time a polynomial leads from rest into the motion"},
    {0},
};

static mb_status finish(void *params, const doc_node *entry, mb_model *model, diag *d)
{
    mb_driver_params *driver = params;
    if (!driver->motion.text == !driver->rate.text)
        return mb_refuse_entry(entry, "rate", "needs either a `motion` or a `rate`", "give one of the two", d);
    if (driver->rate.text && driver->ramp > 0)
        return mb_refuse_entry(entry, "ramp", "cannot ramp into a `rate`", "let the rate rise with step(t, 0, 0, ...)",
                               d);
    return mb_finish_freedom(driver->coordinate, driver->measure, "prescribe", &driver->ends, entry, model, d);
}

/* start + c5 u^5 + c6 u^6 + c7 u^7 with u = t / ramp. */
expr mb_ramp_into(mb_scene *scene, expr motion, double ramp, double start, mb_motion_point end)
{
    const double rise = end.value - start, slope = ramp * end.slope, curvature = ramp * ramp * end.curvature;
    const double c5 = 21 * rise - 6 * slope + curvature / 2, c6 = -35 * rise + 11 * slope - curvature;
    const double c7 = 15 * rise - 5 * slope + curvature / 2;
    if (!isfinite(c5) && scene->status == MB_OK) {
        mb_refuse(scene, "the motion or one of its first two derivatives is not finite at t = %g, where its ramp ends",
                  ramp);
        diag_remedy(scene->diag, "correct the motion, or change the ramp");
    }
    const expr t = mb_time(scene), period = mb_number(scene, ramp), u = expr_div(t, period);
    const expr tail = expr_shift(expr_mul(u, expr_shift(expr_scale(c7, u), c6)), c5);
    const expr polynomial = expr_shift(expr_mul(expr_pow(u, mb_number(scene, 5)), tail), start);
    return expr_choose(expr_less(t, period), polynomial, motion);
}

mb_motion_point mb_motion_at(mb_scene *scene, expr motion, double t)
{
    const expr slope = mb_rate(scene, motion), curvature = mb_rate(scene, slope);
    return (mb_motion_point){mb_value_at(scene, motion, t), mb_value_at(scene, slope, t),
                             mb_value_at(scene, curvature, t)};
}

static void declare_channels(mb_scene *scene, expr value, bool angular, expr multiplier)
{
    const expr velocity = mb_rate(scene, value), effort = expr_negate(multiplier), power = expr_mul(effort, velocity);
    mb_channel(scene, "lambda", multiplier);
    mb_our_channel(scene, "displacement", value);
    mb_our_channel(scene, "velocity", velocity);
    mb_our_channel(scene, "acceleration", mb_rate(scene, velocity));
    mb_our_channel(scene, angular ? "torque" : "force", effort);
    mb_our_channel(scene, "power", power);
    mb_our_channel(scene, "work", mb_integral(scene, power));
}

static void declare(const void *params, mb_scene *scene)
{
    const mb_driver_params *driver = params;
    const mb_scene_measure driven = mb_freedom(scene, driver->coordinate, driver->measure);
    const double start = mb_value_at(scene, driven.value, 0);
    const expr motion = driver->rate.text ? expr_shift(mb_law_integral(scene, driver->rate), start)
                                          : mb_parse_law(scene, driver->motion, 0);
    const expr target =
        driver->ramp > 0 ? mb_ramp_into(scene, motion, driver->ramp, start, mb_motion_at(scene, motion, driver->ramp))
                         : motion;
    const expr multiplier = mb_multiplier(scene, (int32_t)scene->rows.count);
    declare_channels(scene, driven.value, driven.angular, multiplier);
    mb_scene_row *row = mb_constrain(scene, NULL, expr_sub(driven.value, target), driven.angular);
    if (driver->measure != MB_NONE && !driver->rate.text) mb_faults_of_driver(scene, driver, motion, multiplier, row);
}

/* The first time after `from` at which a law changes by more than its slope explains, or INFINITY. */
static double first_jump(mb_scene *scene, expr law, mb_breaks *breaks, double from)
{
    const double end = scene->model->settings.end_time, span = end / SEARCHED_SPANS, instant = 1e-10 * end;
    const expr slope = mb_rate(scene, law);
    double largest = 0, t = from;
    for (int k = 0; k <= SEARCHED_SPANS; k++)
        largest = fmax(largest, fabs(mb_value_at(scene, law, k * span)));
    for (int round = 0; round < MOST_BREAKS && t < end; round++) {
        const double at = mb_breaks_next(breaks, t, fmin(t + span, end - instant));
        t = fmin(at + instant, t + span);
        if (isinf(at) || at <= instant) continue;
        const double change = mb_value_at(scene, law, at + instant) - mb_value_at(scene, law, at - instant);
        const double slopes =
            fabs(mb_value_at(scene, slope, at + instant)) + fabs(mb_value_at(scene, slope, at - instant));
        if (fabs(change) > SMALLEST_JUMP * largest + 2 * instant * slopes) return at;
    }
    return INFINITY;
}

static void warn_of_jump(const void *params, mb_scene *scene, diag *d)
{
    const mb_driver_params *driver = params;
    const mb_law given = driver->rate.text ? driver->rate : driver->motion;
    const expr law = mb_parse_law(scene, given, 0), speed = driver->rate.text ? law : mb_rate(scene, law);
    arena scratch = {0};
    mb_breaks *breaks = mb_breaks_of(scene, &law, 1, &scratch);
    const double of_motion = breaks && !driver->rate.text ? first_jump(scene, law, breaks, driver->ramp) : INFINITY;
    const double of_speed = breaks ? first_jump(scene, speed, breaks, driver->ramp) : INFINITY;
    arena_free(&scratch);
    if (isinf(fmin(of_motion, of_speed))) return;
    diag_warning(d, given.where, "the %s of driver \"%s\" jumps at t = %g, which needs an infinite load",
                 of_motion <= of_speed ? "motion" : "speed", scene->model->elements.items[scene->element].name,
                 fmin(of_motion, of_speed));
    diag_remedy(d, "blend the change with a smooth step(...)");
}

const mb_element_type mb_driver = {
    .section = MB_DRIVERS,
    .help = "makes a measure or a joint follow a motion; the load that this takes is -lambda",
    .size = sizeof(mb_driver_params),
    .fields = fields,
    .finish = finish,
    .declare = declare,
    .advise = warn_of_jump};
