/* model/elements/driver.c: one row, measure - motion(t) = 0. */
#include "model/elements/driver.h"

#include "model/elements/common.h"
#include "model/elements/types.h"
#include "model/faults/faults.h"

static const mb_field fields[] = {
    {"measure", offsetof(mb_driver_params, measure), MB_MEASURE, "a displacement, distance or angle", .required = true},
    {"motion", offsetof(mb_driver_params, motion), MB_LAW, "its value over time", .required = true},
    {"ramp", offsetof(mb_driver_params, ramp), MB_NONNEGATIVE,
     "until this time a polynomial leads from rest into the motion"},
    {0},
};

static mb_status finish(void *params, const doc_node *entry, mb_model *model, diag *d)
{
    mb_driver_params *driver = params;
    const mb_element *measure = &model->elements.items[driver->measure];
    driver->ends = *mb_element_ends(measure);
    const mb_element_type *type = measure->type;
    if (type == &mb_displacement_measure || type == &mb_distance_measure || type == &mb_angle_measure) return MB_OK;
    diag_error(d, doc_get(entry, "measure")->where, "driver \"%s\" cannot prescribe \"%s\", a measure of type %s",
               entry->key, measure->name, type->name);
    diag_remedy(d, "drive a displacement, distance or angle; for a speed w write the motion w * t");
    return MB_BAD_INPUT;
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

static void declare(const void *params, mb_scene *scene)
{
    const mb_driver_params *driver = params;
    const mb_scene_measure *measure = &scene->measures[driver->measure];
    const expr motion = mb_parse_law(scene, driver->motion, 0);
    expr target = motion;
    if (driver->ramp > 0) {
        const double start = mb_value_at(scene, measure->value, 0);
        target = mb_ramp_into(scene, motion, driver->ramp, start, mb_motion_at(scene, motion, driver->ramp));
    }
    const expr multiplier = mb_multiplier(scene, (int32_t)scene->rows.count);
    mb_channel(scene, "lambda", multiplier);
    mb_scene_row *row = mb_constrain(scene, NULL, expr_sub(measure->value, target), measure->angular);
    mb_faults_of_driver(scene, driver, motion, multiplier, row);
}

const mb_element_type mb_driver = {.section = MB_DRIVERS,
                                   .help = "makes a measure follow a motion; the load that this takes is -lambda",
                                   .size = sizeof(mb_driver_params),
                                   .fields = fields,
                                   .finish = finish,
                                   .declare = declare};
