/* model/faults/motions.c: FreeDyn's rows for a prescribed motion. */
#include "model/elements/types.h"
#include "model/faults/lever.h"

/* FreeDyn does not start from a larger violation of a row. */
#define LARGEST_INITIAL_GAP 1e-3

/* What a row prescribes, and its first two derivatives. */
typedef struct {
    expr value, slope, curvature;
} prescription;

static prescription prescribe(mb_scene *scene, const mb_driver_params *driver, expr motion, bool starts_at_zero)
{
    const mb_motion_point point = mb_motion_as_freedyn(scene, driver->motion, driver->ramp);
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

/* A s, for components s that vary. */
static mb_triple turned_by(mb_scene *scene, int32_t body, mb_triple s)
{
    mb_triple sum = mb_numbers(scene, MB_ZERO);
    for (int k = 0; k < 3; k++) {
        const mb_triple axis = mb_components(scene, mb_attach(scene, MB_DIRECTION, body, mb_axis(k)));
        for (int i = 0; i < 3; i++)
            sum.at[i] = expr_add(sum.at[i], expr_mul(s.at[k], axis.at[i]));
    }
    return sum;
}

/* An angle's row acts on body1 as the force x A2 c - y A2 b on its vector a, where x = a . A2 b and y = a . A2 c. This
 * scalar is linear in body2's Euler parameters and has the derivative by them of that force's component k:
 *     D(theta2, b)^T (z_k a - (a . z) e_k) with z = A2 c, less the same with b and c swapped. */
static expr angle_force_slope(mb_scene *scene, int32_t body2, mb_triple a, const mb_triple plane[2], int k)
{
    const mb_quadruple theta = mb_euler_parameters(scene, body2, false);
    expr parts[2];
    for (int side = 0; side < 2; side++) {
        const mb_triple z = turned_by(scene, body2, plane[1 - side]);
        mb_triple along = mb_triple_scale(z.at[k], a);
        for (int i = 0; i < 3; i++)
            along.at[k] = expr_sub(along.at[k], expr_mul(a.at[i], z.at[i]));
        const mb_quadruple slope = mb_lever_times(scene, theta, plane[side], along);
        parts[side] = mb_number(scene, 0);
        for (int i = 0; i < 4; i++)
            parts[side] = expr_add(parts[side], expr_mul(expr_frozen(slope.at[i]), theta.at[i]));
    }
    return expr_sub(parts[0], parts[1]);
}

/* In the block (theta1, theta2) of an angle between bodies FreeDyn takes the plane's global vectors for its local
 * ones, and so turns them twice. */
static void turn_plane_twice(mb_scene *scene, const mb_measure_params *measure, expr multiplier)
{
    const int32_t body2 = measure->ends.body2;
    const mb_mat3 axes = mb_rotation(scene->model->bodies.items[body2].orientation);
    mb_triple local[2], global[2];
    for (int i = 0; i < 2; i++) {
        local[i] = mb_numbers(scene, mb_apply_transposed(axes, measure->plane[i]));
        global[i] = turned_by(scene, body2, local[i]);
    }
    const mb_vector vector = mb_direction(scene, measure->ends.body1, measure->vector);
    const mb_triple a = mb_components(scene, vector), speeds = mb_components(scene, mb_ddt(vector));
    for (int k = 0; k < 3; k++) {
        const expr right = angle_force_slope(scene, body2, a, local, k);
        const expr correction = expr_sub(right, angle_force_slope(scene, body2, a, global, k));
        mb_load(scene, expr_mul(expr_frozen(multiplier), correction), speeds.at[k])->flags =
            MB_LOAD_MATRIX_ONLY | MB_LOAD_NO_CURVATURE;
    }
}

void mb_faults_of_driver(mb_scene *scene, const mb_driver_params *driver, expr motion, expr multiplier,
                         mb_scene_row *row)
{
    if (!scene->legacy || scene->status != MB_OK) return;
    const mb_element *element = &scene->model->elements.items[driver->measure];
    const mb_measure_params *measure = element->params;
    const bool is_displacement = element->type == &mb_displacement_measure;
    const bool is_angle = element->type == &mb_angle_measure;
    const bool between_bodies = is_displacement && mb_is_between_bodies(measure);
    const bool to_ground = is_displacement && mb_is_to_ground(measure);
    const expr value = scene->measures[driver->measure].value;

    expr rate;
    if (is_angle)
        rate = mb_swept_rate(scene, mb_measure_in_plane(scene, measure));
    else if (between_bodies)
        rate = rate_with_wrong_lever(scene, measure, mb_measure_axis(scene, measure));
    else
        rate = mb_rate(scene, value);

    const prescription target = prescribe(scene, driver, motion, between_bodies);
    row->gap = expr_sub(value, target.value);
    row->rate = expr_sub(rate, target.slope);
    row->acceleration = expr_sub(mb_motion_acceleration(scene, element, rate), target.curvature);
    if (is_angle && measure->ends.body2 != MB_GROUND) turn_plane_twice(scene, measure, multiplier);
    if (between_bodies) add_stray_multipliers(scene, measure);
    if (to_ground && measure->component == 2) misplace_entry(scene, measure, multiplier);
}
