/* model/faults/start.c: FreeDyn's dB/dt of a motion, which enters the initial accelerations alone. It is wrong for all
 * but an angle to the ground, so it spoils the start of bodies that already move. */
#include "model/elements/types.h"
#include "model/faults/lever.h"

/* One scalar for each coordinate of a body: R, then theta. */
typedef struct {
    expr at[7];
} per_coordinate;

static per_coordinate join(mb_triple translation, mb_quadruple rotation)
{
    per_coordinate result;
    for (int i = 0; i < 7; i++)
        result.at[i] = i < 3 ? translation.at[i] : rotation.at[i - 3];
    return result;
}

static per_coordinate zeros(mb_scene *scene)
{
    per_coordinate result;
    for (int i = 0; i < 7; i++)
        result.at[i] = mb_number(scene, 0);
    return result;
}

/* a + factor b */
static per_coordinate add_scaled(per_coordinate a, expr factor, per_coordinate b)
{
    for (int i = 0; i < 7; i++)
        a.at[i] = expr_add(a.at[i], expr_mul(factor, b.at[i]));
    return a;
}

static expr inner(per_coordinate a, per_coordinate b)
{
    expr sum = expr_mul(a.at[0], b.at[0]);
    for (int i = 1; i < 7; i++)
        sum = expr_add(sum, expr_mul(a.at[i], b.at[i]));
    return sum;
}

static per_coordinate rates_of(mb_scene *scene, per_coordinate a)
{
    for (int i = 0; i < 7; i++)
        a.at[i] = mb_rate(scene, a.at[i]);
    return a;
}

static per_coordinate velocities(mb_scene *scene, int32_t body)
{
    const mb_triple linear = mb_components(scene, mb_ddt(mb_attach(scene, MB_POINT, body, MB_ZERO)));
    return join(linear, mb_euler_parameters(scene, body, true));
}

/* The derivative of u . dx/dt by the velocities of the body that carries x. */
static per_coordinate row_of_attachment(mb_scene *scene, mb_vector u, mb_attachment x)
{
    const mb_triple along = mb_components(scene, u);
    const mb_quadruple rotation =
        mb_lever_times(scene, mb_euler_parameters(scene, x.body, false), mb_numbers(scene, x.local), along);
    return join(mb_triple_scale(mb_number(scene, x.kind == MB_POINT), along), rotation);
}

/* The derivative of a rate of points and directions by the velocities of a body. */
static per_coordinate row_of(mb_scene *scene, expr rate, int32_t body)
{
    per_coordinate row = zeros(scene);
    const expr_variable_list variables = expr_variables(rate, &scene->arena);
    for (size_t i = 0; body != MB_GROUND && i < variables.count; i++) {
        const mb_variable product = scene->variables.items[variables.items[i]];
        if (product.kind != MB_PRODUCT || product.a.order + product.b.order != 1) continue;
        const mb_vector u = product.a.order ? product.b : product.a, x = product.a.order ? product.a : product.b;
        const expr weight = expr_derivative(rate, variables.items[i]);
        const mb_attachment plus = scene->attachments.items[x.plus], minus = scene->attachments.items[x.minus];
        if (plus.body == body) row = add_scaled(row, weight, row_of_attachment(scene, u, plus));
        if (minus.body == body) row = add_scaled(row, expr_negate(weight), row_of_attachment(scene, u, minus));
    }
    return row;
}

/* Of the right entries y for theta, FreeDyn uses (y0, y1, y3, 0). */
static per_coordinate of_displacement_to_ground(mb_scene *scene, per_coordinate row)
{
    per_coordinate change = rates_of(scene, row);
    change.at[5] = change.at[6];
    change.at[6] = mb_number(scene, 0);
    return change;
}

/* With theta of the frame's body: (-D(dtheta/dt, c) dtheta/dt, D(theta, c)^T times the rate of the true lever). */
static per_coordinate of_displacement_between_bodies(mb_scene *scene, const mb_measure_params *measure)
{
    const mb_vec3 axis = mb_axis(measure->component);
    const mb_quadruple theta = mb_euler_parameters(scene, measure->frame, false);
    const per_coordinate v = velocities(scene, measure->frame);
    const mb_triple carried = mb_components(scene, mb_ddt(mb_measure_axis(scene, measure)));
    mb_triple translation;
    for (int i = 0; i < 3; i++)
        translation.at[i] = expr_negate(inner(rates_of(scene, row_of(scene, carried.at[i], measure->frame)), v));
    const mb_triple lever_rate = mb_components(scene, mb_ddt(mb_true_lever(scene, measure)));
    return join(translation, mb_lever_times(scene, theta, mb_numbers(scene, axis), lever_rate));
}

/* The row of body1 is x Y - y X, where X and Y are the gradients of x and y. FreeDyn's rate of it is
 * x dY/dt - y dX/dt - x' Y + y' X: the last two signs are wrong, and x' and y' take body2's velocities for both. */
static per_coordinate of_angle_between_bodies(mb_scene *scene, const mb_measure_params *measure)
{
    const mb_plane_position p = mb_measure_in_plane(scene, measure);
    const expr values[2] = {p.x, p.y};
    const per_coordinate v2 = velocities(scene, measure->ends.body2);
    per_coordinate change = zeros(scene);
    for (int i = 0; i < 2; i++) {
        const expr rate = mb_rate(scene, values[i]), other_rate = mb_rate(scene, values[1 - i]);
        const expr first_part = inner(row_of(scene, rate, measure->ends.body1), v2);
        const expr wrong_rate = expr_add(first_part, inner(row_of(scene, rate, measure->ends.body2), v2));
        const per_coordinate other = row_of(scene, other_rate, measure->ends.body1);
        const double sign = i == 0 ? 1 : -1;
        change = add_scaled(change, expr_scale(sign, values[i]), rates_of(scene, other));
        change = add_scaled(change, expr_scale(-sign, wrong_rate), other);
    }
    return change;
}

expr mb_motion_acceleration(mb_scene *scene, const mb_element *element, expr rate)
{
    const mb_measure_params *measure = element->params;
    const int32_t body1 = measure->ends.body1, body2 = measure->ends.body2;
    const bool is_displacement = element->type == &mb_displacement_measure;
    const per_coordinate row1 = row_of(scene, rate, body1);
    per_coordinate change; /* of the first body's entries; FreeDyn repeats them for the second */
    if (is_displacement && mb_is_to_ground(measure))
        change = of_displacement_to_ground(scene, row1);
    else if (is_displacement && mb_is_between_bodies(measure))
        change = of_displacement_between_bodies(scene, measure);
    else if (is_displacement || body2 == MB_GROUND || body2 == body1)
        return mb_rate(scene, rate);
    else
        change = element->type == &mb_angle_measure ? of_angle_between_bodies(scene, measure) : rates_of(scene, row1);

    const per_coordinate v1 = velocities(scene, body1), v2 = velocities(scene, body2);
    const expr first = expr_add(inner(row1, rates_of(scene, v1)), inner(change, v1));
    const expr second = inner(row_of(scene, rate, body2), rates_of(scene, v2));
    return expr_add(first, expr_add(second, inner(change, v2)));
}
