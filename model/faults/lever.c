#include "model/faults/lever.h"

mb_triple mb_numbers(mb_scene *scene, mb_vec3 constant)
{
    return mb_components(scene, mb_fixed(scene, constant));
}

/* From A s = s + 2 e0 e x s + 2 e x (e x s):
 *     D^T u = 2 (u . (e x s),  e0 s x u + (e x s) x u + s x (u x e)). */
mb_quadruple mb_lever_times(mb_scene *scene, mb_quadruple theta, mb_triple s, mb_triple force)
{
    const mb_triple e = {{theta.at[1], theta.at[2], theta.at[3]}};
    const mb_triple twice = mb_triple_scale(mb_number(scene, 2), s);
    const mb_triple swing = mb_triple_cross(e, twice),
                    first = mb_triple_scale(theta.at[0], mb_triple_cross(twice, force));
    const mb_triple second = mb_triple_cross(swing, force), third = mb_triple_cross(twice, mb_triple_cross(force, e));
    mb_quadruple result = {{mb_number(scene, 0)}};
    for (int i = 0; i < 3; i++) {
        result.at[0] = expr_add(result.at[0], expr_mul(force.at[i], swing.at[i]));
        result.at[i + 1] = expr_add(expr_add(first.at[i], second.at[i]), third.at[i]);
    }
    return result;
}

mb_vec3 mb_local_point(const mb_scene *scene, int32_t body, mb_vec3 at)
{
    const mb_body *carrier = &scene->model->bodies.items[body];
    return mb_apply_transposed(mb_rotation(carrier->orientation), mb_sub(at, carrier->position));
}

mb_vector mb_true_lever(mb_scene *scene, const mb_measure_params *measure)
{
    const mb_vector point = mb_point(scene, measure->ends.body1, measure->ends.point1);
    return mb_minus(point, mb_attach(scene, MB_POINT, measure->ends.body2, MB_ZERO));
}

mb_vector mb_lever_error(mb_scene *scene, const mb_measure_params *measure)
{
    const mb_vec3 s = mb_local_point(scene, measure->ends.body2, measure->ends.point2);
    const mb_vector unturned = mb_fixed(scene, s);
    return mb_held(mb_minus(unturned, mb_attach(scene, MB_DIRECTION, measure->ends.body2, s)));
}
