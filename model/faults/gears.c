/* model/faults/gears.c: the angle of a gear as FreeDyn finds it. */
#include "model/faults/faults.h"

#define TURN_JUMP (1.9 * M_PI) /* a smaller jump between two evaluations is not taken for a turn */

static double sum_of(mb_vec3 a)
{
    return a.x + a.y + a.z;
}

bool mb_freedyn_gear_can_turn_about(mb_vec3 axis)
{
    return fabs(sum_of(axis)) > 1e-9 * mb_norm(axis);
}

/* Trial states count too, and a step of more than 18 degrees across half a turn is not counted. */
static expr count_large_jumps(mb_scene *scene, expr angle)
{
    int32_t angle_index = 0, count_index = 0;
    const expr before = mb_memory(scene, MB_MEMORY_TRIAL, 0, &angle_index);
    const expr counted = mb_memory(scene, MB_MEMORY_TRIAL, 0, &count_index);
    const expr jump = mb_number(scene, TURN_JUMP), forward = expr_less(jump, expr_sub(before, angle));
    const expr backward = expr_less(jump, expr_sub(angle, before));
    const expr count = mb_restore_turns(scene, angle, expr_add(counted, expr_sub(forward, backward)), 0, 0);
    mb_remember(scene, angle_index, angle);
    mb_remember(scene, count_index, count);
    return expr_add(angle, expr_scale(2 * M_PI, count));
}

/* With (d0, d) the Euler parameters of the rotation since the start and S the sum of a vector's components, the angle
 * is 2 atan(y / x) for x = d0 S(axis) and y = S(d). It is written as atan2(2 x y, x^2 - y^2), which has no pole. */
expr mb_freedyn_gear_angle(mb_scene *scene, int32_t body, mb_vec3 axis)
{
    const mb_quadruple theta = mb_euler_parameters(scene, body, false);
    const mb_quat back = mb_quat_conjugate(scene->model->bodies.items[body].orientation);
    expr x = mb_number(scene, 0), y = x;
    for (int i = 0; i < 4; i++) {
        const mb_quat share = mb_quat_product(i == 0 ? MB_NO_ROTATION : (mb_quat){0, mb_axis(i - 1)}, back);
        x = expr_add(x, expr_scale(share.e0 * sum_of(axis), theta.at[i]));
        y = expr_add(y, expr_scale(sum_of(share.e), theta.at[i]));
    }
    const expr sine = expr_scale(2, expr_mul(x, y)), x_square = expr_mul(x, x);
    const expr angle = expr_atan2(sine, expr_sub(x_square, expr_mul(y, y))), continued = mb_count_turns(scene, angle);
    if (!scene->legacy) return continued;
    const expr counted = count_large_jumps(scene, angle), lost = expr_sub(counted, continued);
    mb_caution(scene, expr_shift(expr_call("abs", &lost, 1), -M_PI),
               "has lost a turn, as it does in FreeDyn when a gear turns by more than 18 degrees in a step",
               "use the modern profile, or a smaller largest step (SolverMaxTimeStep)");
    return counted;
}

/* FreeDyn's dB/dt is wrong in the entry for e3 of the second body, which spoils the start of gears that already turn.
 * The formula was fitted to its initial accelerations for random orientations p and spins w, and meets them to 1e-13:
 *     e3' ((p3 - p2) (1 - 2 p0^2) S(w) + 4 p0 S(p) (e2' - e3')) / S(axis). */
expr mb_freedyn_gear_start_error(mb_scene *scene, int32_t body, mb_vec3 axis)
{
    const mb_quat p = scene->model->bodies.items[body].orientation;
    const mb_quadruple rates = mb_euler_parameters(scene, body, true);
    const expr spin = mb_dot(scene, mb_fixed(scene, (mb_vec3){1, 1, 1}), mb_spin(scene, body));
    const expr entry = expr_add(expr_scale((p.e.z - p.e.y) * (1 - 2 * p.e0 * p.e0), spin),
                                expr_scale(4 * p.e0 * sum_of(p.e), expr_sub(rates.at[2], rates.at[3])));
    return expr_scale(1 / sum_of(axis), expr_mul(rates.at[3], entry));
}
