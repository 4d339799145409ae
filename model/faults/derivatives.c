/* model/faults/derivatives.c: the slope and curvature that FreeDyn finds of a motion's law. They shape its blend, or
 * without one the start.
 *
 * FreeDyn sees the law as f(t, S), with a value S(x(t)) for each spline and step. By t it takes differences, and
 *     slope     = df/dt   + sum of df/dS S' x'
 *     curvature = d2f/dt2 + sum of df/dS (S'' x' + S'^2 x'')
 * The chain rule has S'' x'^2 + S' x'' there, and terms with the mixed and the second derivatives by S. */
#include "model/expr/parse.h"
#include "model/faults/faults.h"

/* The cube root and the fourth root of the machine's precision. */
#define SLOPE_STEP 6.0554544523933429e-6
#define CURVATURE_STEP 0x1p-13

static double step_at(double t, double relative)
{
    return fabs(t) > 1e-10 ? relative * fabs(t) : relative;
}

static double slope_by_differences(mb_scene *scene, expr motion, double t)
{
    const double step = step_at(t, SLOPE_STEP);
    return (mb_value_at(scene, motion, t + step) - mb_value_at(scene, motion, t - step)) / (2 * step);
}

/* Their round-off shows in the results: for cos 3t the curvature at 0 comes out as -8.9997. */
static mb_motion_point by_differences(mb_scene *scene, expr motion, double t)
{
    const double step = step_at(t, CURVATURE_STEP);
    const double change = slope_by_differences(scene, motion, t + step) - slope_by_differences(scene, motion, t - step);
    return (mb_motion_point){mb_value_at(scene, motion, t), slope_by_differences(scene, motion, t),
                             change / (2 * step)};
}

typedef enum { TERM_NONE, TERM_OF_SLOPE, TERM_OF_CURVATURE } chain_term;

/* One reading of the law, in which each spline and step is a straight line in time that rises by its term. */
typedef struct {
    mb_scene *scene;
    mb_law law;
    double t;
    chain_term term;
    size_t tables;
} law_reading;

static bool find_value(void *context, const char *name, expr *out)
{
    const law_reading *reading = context;
    mb_law alone = reading->law;
    alone.text = name;
    *out = mb_parse_law(reading->scene, alone, 0);
    return true;
}

static const spline *find_curve(void *context, const char *name)
{
    const mb_model *model = ((const law_reading *)context)->scene->model;
    const int32_t index = mb_model_find_spline(model, name);
    return index == MB_NONE ? NULL : &model->splines.items[index].curve;
}

static expr straighten_table(void *context, expr_table_call call)
{
    law_reading *reading = context;
    mb_scene *scene = reading->scene;
    const mb_motion_point x = mb_motion_at(scene, call.arguments[0], reading->t);
    const expr table = expr_table_at(call, mb_time(scene));
    /* At its upper limit a step still has the curvature of its rise. */
    const bool at_limit = !call.curve && x.value == mb_value_at(scene, call.arguments[3], reading->t);
    const mb_motion_point s = mb_motion_at(scene, table, at_limit ? nextafter(x.value, -INFINITY) : x.value);
    const double terms[] = {[TERM_NONE] = 0,
                            [TERM_OF_SLOPE] = s.slope * x.slope,
                            [TERM_OF_CURVATURE] = s.curvature * x.slope + s.slope * s.slope * x.curvature};
    reading->tables++;
    const expr rise = expr_scale(terms[reading->term], expr_shift(mb_time(scene), -reading->t));
    return expr_shift(rise, mb_value_at(scene, table, x.value));
}

static expr read_law(law_reading *reading, chain_term term)
{
    const expr_scope scope = {.context = reading, .value = find_value, .curve = find_curve, .table = straighten_table};
    expr law = mb_number(reading->scene, NAN);
    reading->term = term;
    /* The element has parsed it before, so only memory can fail. */
    if (expr_parse(reading->scene->graph, reading->law.text, &scope, reading->law.where, &law, NULL) == MB_OK)
        return law;
    reading->scene->arena.failed = true;
    return mb_number(reading->scene, NAN);
}

static double sum_of_terms(law_reading *reading, expr held, chain_term term)
{
    const expr difference = expr_sub(read_law(reading, term), held);
    return mb_value_at(reading->scene, mb_rate(reading->scene, difference), reading->t);
}

mb_motion_point mb_motion_as_freedyn(mb_scene *scene, mb_law law, double t)
{
    law_reading reading = {.scene = scene, .law = law, .t = t};
    const expr held = read_law(&reading, TERM_NONE);
    mb_motion_point point = by_differences(scene, held, t);
    if (reading.tables == 0) return point;
    point.slope += sum_of_terms(&reading, held, TERM_OF_SLOPE);
    point.curvature += sum_of_terms(&reading, held, TERM_OF_CURVATURE);
    return point;
}

bool mb_ramp_is_bent(mb_scene *scene, const mb_driver_params *driver)
{
    const double ramp = driver->ramp, start = mb_value_at(scene, scene->measures[driver->measure].value, 0);
    const mb_motion_point right = mb_motion_at(scene, mb_parse_law(scene, driver->motion, 0), ramp);
    const double error = mb_motion_as_freedyn(scene, driver->motion, ramp).curvature - right.curvature;
    /* The curvature enters the ramp as ramp^2 u^5 (1 - u)^2 / 2, which is largest at u = 5/7. */
    const double largest_share = 0.0076;
    return largest_share * ramp * ramp * fabs(error) > 1e-5 * (fabs(right.value - start) + ramp * fabs(right.slope));
}
