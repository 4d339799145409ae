/* model/faults/motions.c: FreeDyn's rows for a prescribed motion. */
#include "model/elements/types.h"
#include "model/faults/lever.h"

/* The cube root and the fourth root of the machine's precision. */
#define SLOPE_STEP 6.0554544523933429e-6
#define CURVATURE_STEP 0x1p-13
/* FreeDyn does not start from a larger violation of a row. */
#define LARGEST_INITIAL_GAP 1e-3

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
static mb_motion_point motion_by_differences(mb_scene *scene, expr motion, double t)
{
    const double step = step_at(t, CURVATURE_STEP);
    const double change = slope_by_differences(scene, motion, t + step) - slope_by_differences(scene, motion, t - step);
    return (mb_motion_point){mb_value_at(scene, motion, t), slope_by_differences(scene, motion, t),
                             change / (2 * step)};
}

/* What a row prescribes, and its first two derivatives. */
typedef struct {
    expr value, slope, curvature;
} prescription;

static prescription prescribe(mb_scene *scene, const mb_driver_params *driver, expr motion, bool starts_at_zero)
{
    const mb_motion_point point = motion_by_differences(scene, motion, driver->ramp);
    prescription p = {motion};
    if (driver->ramp > 0) {
        const double start = mb_value_at(scene, scene->measures[driver->measure].value, 0);
        const bool from_zero = starts_at_zero && fabs(start) <= LARGEST_INITIAL_GAP;
        p.value = mb_ramp_into(scene, motion, driver->ramp, from_zero ? 0 : start, point);
    }
    p.slope = mb_rate(scene, p.value);
    p.curvature = mb_rate(scene, p.slope);
    if (driver->ramp > 0) return p;
    const expr started = expr_less(mb_number(scene, 0), mb_time(scene));
    p.slope = expr_choose(started, p.slope, mb_number(scene, point.slope));
    p.curvature = expr_choose(started, p.curvature, mb_number(scene, point.curvature));
    return p;
}

/* The rate of a displacement between bodies along `axis`, with the wrong lever. As a row of B it puts a false torque on
 * body2 as soon as that body has turned. */
static expr rate_with_wrong_lever(mb_scene *scene, const mb_measure_params *measure, mb_vector axis)
{
    const expr rate = mb_rate(scene, mb_dot(scene, axis, mb_true_lever(scene, measure)));
    return expr_add(rate, mb_dot(scene, mb_ddt(axis), mb_lever_error(scene, measure)));
}

/* FreeDyn differentiates that row as one of a ball joint's three, and leaves the numbers (3, 1, 0) in place of the
 * other two multipliers. */
static void add_stray_multipliers(mb_scene *scene, const mb_measure_params *measure)
{
    const mb_vec3 stray = {measure->component == 0 ? 0 : 3, measure->component == 1 ? 0 : 1, 0};
    const expr rate = rate_with_wrong_lever(scene, measure, mb_attach(scene, MB_DIRECTION, measure->frame, stray));
    mb_load(scene, mb_number(scene, -1), rate)->flags = MB_LOAD_MATRIX_ONLY;
}

/* For z to the ground, the matrix's entry (theta3, theta2), which is 2 lambda s_y, lands on (theta3, theta3). */
static void misplace_entry(mb_scene *scene, const mb_measure_params *measure, expr multiplier)
{
    const int32_t body = measure->ends.body1;
    const double s_y = mb_local_point(scene, body, measure->ends.point1).y;
    if (s_y == 0) return;
    const mb_quadruple theta = mb_euler_parameters(scene, body, false), rates = mb_euler_parameters(scene, body, true);
    const expr entry = expr_scale(2 * s_y, expr_frozen(multiplier));
    mb_load(scene, expr_mul(entry, expr_sub(theta.at[2], theta.at[3])), rates.at[3])->flags =
        MB_LOAD_MATRIX_ONLY | MB_LOAD_NO_CURVATURE;
}

void mb_faults_of_driver(mb_scene *scene, const mb_driver_params *driver, expr motion, expr multiplier,
                         mb_scene_row *row)
{
    if (!scene->legacy || scene->status != MB_OK) return;
    const mb_element *element = &scene->model->elements.items[driver->measure];
    const mb_measure_params *measure = element->params;
    const bool is_displacement = element->type == &mb_displacement_measure;
    const bool between_bodies = is_displacement && mb_is_between_bodies(measure);
    const bool to_ground = is_displacement && mb_is_to_ground(measure);
    const expr value = scene->measures[driver->measure].value;

    expr rate;
    if (element->type == &mb_angle_measure)
        rate = mb_swept_rate(scene, mb_measure_in_plane(scene, measure));
    else if (between_bodies)
        rate = rate_with_wrong_lever(scene, measure, mb_measure_axis(scene, measure));
    else
        rate = mb_rate(scene, value);

    const prescription target = prescribe(scene, driver, motion, between_bodies);
    row->gap = expr_sub(value, target.value);
    row->rate = expr_sub(rate, target.slope);
    row->acceleration = expr_sub(mb_motion_acceleration(scene, element, rate), target.curvature);
    if (between_bodies) add_stray_multipliers(scene, measure);
    if (to_ground && measure->component == 2) misplace_entry(scene, measure, multiplier);
}
