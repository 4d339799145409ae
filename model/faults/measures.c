/* model/faults/measures.c: the derivatives that FreeDyn's laws see of its measures, and its count of revolutions. */
#include "model/elements/types.h"
#include "model/faults/lever.h"

#define NEAR_ACCEPTED (0.1 * M_PI)

void mb_faults_of_displacement(mb_scene *scene, const mb_measure_params *params, mb_scene_measure *measure)
{
    if (!scene->legacy || !mb_is_between_bodies(params)) return;
    const mb_vector axis = mb_measure_axis(scene, params);
    const expr along_lever = mb_dot(scene, axis, mb_true_lever(scene, params));
    const expr error = mb_dot(scene, axis, mb_lever_error(scene, params));
    measure->in_law = expr_like(measure->value, expr_add(along_lever, error));
}

/* The velocity of the frame's point changes as that body turns, and FreeDyn gives this term the wrong sign. `turning`
 * has that derivative and no other. */
void mb_faults_of_velocity(mb_scene *scene, const mb_measure_params *params, mb_scene_measure *measure)
{
    if (!scene->legacy || !mb_is_between_bodies(params)) return;
    const mb_vector axis = mb_held(mb_measure_axis(scene, params));
    const mb_vector velocity = mb_ddt(mb_point(scene, params->ends.body2, params->ends.point2));
    const expr along = mb_dot(scene, axis, velocity), turning = expr_sub(along, mb_dot(scene, axis, mb_held(velocity)));
    measure->in_law = expr_like(measure->value, expr_add(measure->value, expr_scale(2, turning)));
}

/* The wild corrections of a step that is far too long can leave a false count, at random. If it outlasts the return to
 * the last accepted angle, the constraint is off by a turn and no step can succeed again. So wherever FreeDyn has
 * results, it had the old count there. */
expr mb_restore_turns(mb_scene *scene, expr angle, expr count, double first_angle, double first_count)
{
    int32_t angle_index = 0, count_index = 0;
    const expr moved = expr_sub(angle, mb_memory(scene, MB_MEMORY_STEP, first_angle, &angle_index));
    const expr accepted = mb_memory(scene, MB_MEMORY_STEP, first_count, &count_index);
    const expr is_back = expr_less(expr_call("abs", &moved, 1), mb_number(scene, NEAR_ACCEPTED));
    const expr restored = expr_add(count, expr_mul(is_back, expr_sub(accepted, count)));
    mb_remember(scene, angle_index, angle);
    mb_remember(scene, count_index, restored);
    return restored;
}

static bool is_driven(const mb_scene *scene, const mb_scene_measure *measure)
{
    for (size_t i = 0; i < scene->model->elements.count; i++) {
        const mb_element *element = &scene->model->elements.items[i];
        const mb_driver_params *driver = element->type == &mb_driver ? element->params : NULL;
        if (driver && driver->measure == measure - scene->measures) return true;
    }
    return false;
}

/* FreeDyn counts a turn whenever the angle changes its sign by a jump of more than 3 pi / 4 from one evaluation to the
 * next. It does so at trial states too and never takes it back, so a long rejected step can lose a revolution. */
static expr count_at_every_trial(mb_scene *scene, expr angle, bool driven)
{
    const double initial = mb_value_at(scene, angle, 0), first_count = initial < -M_PI + 1e-10;
    int32_t angle_index = 0, count_index = 0;
    const expr before = mb_memory(scene, MB_MEMORY_TRIAL, initial, &angle_index);
    const expr counted = mb_memory(scene, MB_MEMORY_TRIAL, first_count, &count_index);
    const expr zero = mb_number(scene, 0), change = expr_sub(angle, before);
    const expr jumps = expr_less(mb_number(scene, 0.75 * M_PI), expr_call("abs", &change, 1));
    const expr is_negative = expr_less(angle, zero), crossing = expr_sub(is_negative, expr_less(before, zero));
    const expr tried = expr_add(counted, expr_mul(jumps, crossing));
    const expr count = driven ? mb_restore_turns(scene, angle, tried, initial, first_count) : tried;
    mb_remember(scene, angle_index, angle);
    mb_remember(scene, count_index, count);
    return expr_add(angle, expr_scale(2 * M_PI, count));
}

/* The derivative of atan2(y, x) is taken as x dy - y dx, without the division by x^2 + y^2. */
void mb_faults_of_angle(mb_scene *scene, const mb_measure_params *params, mb_scene_measure *measure)
{
    if (!scene->legacy) return;
    const mb_plane_position p = mb_measure_in_plane(scene, params);
    const expr angle = count_at_every_trial(scene, expr_atan2(p.y, p.x), is_driven(scene, measure));
    measure->value = mb_measure_less_offset(scene, params, angle);
    const expr forward = expr_mul(expr_frozen(p.x), p.y);
    measure->in_law = expr_like(measure->value, expr_sub(forward, expr_mul(expr_frozen(p.y), p.x)));
}
