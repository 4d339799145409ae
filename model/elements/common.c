#include "model/elements/common.h"

#include <stdio.h>

mb_triple mb_components(mb_scene *scene, mb_vector vector)
{
    mb_triple result;
    for (int i = 0; i < 3; i++)
        result.at[i] = mb_dot(scene, mb_fixed(scene, mb_axis(i)), vector);
    return result;
}

mb_quadruple mb_euler_parameters(mb_scene *scene, int32_t body, bool rates)
{
    mb_quadruple theta;
    for (int i = 0; i < 4; i++) {
        const mb_vector part = mb_attach(scene, i == 0 ? MB_EULER_SCALAR : MB_EULER_VECTOR, body, MB_ZERO);
        theta.at[i] = mb_dot(scene, mb_fixed(scene, mb_axis(i == 0 ? 0 : i - 1)), rates ? mb_ddt(part) : part);
    }
    return theta;
}

mb_triple mb_triple_scale(expr factor, mb_triple a)
{
    for (int i = 0; i < 3; i++)
        a.at[i] = expr_mul(factor, a.at[i]);
    return a;
}

mb_triple mb_triple_add(mb_triple a, mb_triple b)
{
    for (int i = 0; i < 3; i++)
        a.at[i] = expr_add(a.at[i], b.at[i]);
    return a;
}

mb_triple mb_triple_cross(mb_triple a, mb_triple b)
{
    mb_triple result;
    for (int i = 0; i < 3; i++) {
        const int j = (i + 1) % 3, k = (i + 2) % 3;
        const expr forward = expr_mul(a.at[j], b.at[k]);
        result.at[i] = expr_sub(forward, expr_mul(a.at[k], b.at[j]));
    }
    return result;
}

expr mb_triple_inner(mb_triple a, mb_triple b)
{
    expr sum = expr_mul(a.at[0], b.at[0]);
    for (int i = 1; i < 3; i++)
        sum = expr_add(sum, expr_mul(a.at[i], b.at[i]));
    return sum;
}

expr mb_positive_part(expr a)
{
    return expr_call("max", (expr[]){a, expr_constant(a.graph, 0)}, 2);
}

expr mb_previous(mb_scene *scene, expr value)
{
    int32_t index = MB_NONE;
    const expr last = mb_memory(scene, MB_MEMORY_STEP, mb_value_at(scene, value, 0), &index);
    mb_remember(scene, index, value);
    return last;
}

static void add_channels(mb_scene *scene, const char *name, mb_triple values, bool ours)
{
    for (int i = 0; i < 3; i++) {
        char full_name[64];
        snprintf(full_name, sizeof full_name, "%s_%c", name, "xyz"[i]);
        mb_channel(scene, full_name, values.at[i])->ours = ours;
    }
}

void mb_channel_triple(mb_scene *scene, const char *name, mb_triple values)
{
    add_channels(scene, name, values, false);
}

void mb_our_channel(mb_scene *scene, const char *name, expr value)
{
    mb_channel(scene, name, value)->ours = true;
}

void mb_our_triple(mb_scene *scene, const char *name, mb_triple values)
{
    add_channels(scene, name, values, true);
}

void mb_torque_channels(mb_scene *scene, int32_t body, expr value, mb_vector axis)
{
    mb_triple in_body;
    for (int i = 0; i < 3; i++)
        in_body.at[i] = mb_dot(scene, mb_attach(scene, MB_DIRECTION, body, mb_axis(i)), axis);
    mb_channel_triple(scene, "torque", mb_triple_scale(value, mb_components(scene, axis)));
    mb_our_triple(scene, "torque_body", mb_triple_scale(value, in_body));
}

mb_vector mb_frame_axis(mb_scene *scene, int32_t body, mb_quat orientation, int axis)
{
    return mb_direction(scene, body, mb_apply(mb_rotation(orientation), mb_axis(axis)));
}

mb_vector mb_relative_spin(mb_scene *scene, mb_point_pair ends)
{
    return mb_minus(mb_spin(scene, ends.body1), mb_spin(scene, ends.body2));
}

/* Half the skew part of C = K2^T K1: (C32 - C23, C13 - C31, C21 - C12) / 2. */
mb_triple mb_relative_rotation(mb_scene *scene, mb_point_pair ends, mb_quat orientation)
{
    mb_vector first[3], second[3];
    for (int i = 0; i < 3; i++) {
        first[i] = mb_frame_axis(scene, ends.body1, orientation, i);
        second[i] = mb_frame_axis(scene, ends.body2, orientation, i);
    }
    mb_triple result;
    for (int i = 0; i < 3; i++) {
        const int j = (i + 1) % 3, k = (i + 2) % 3;
        const expr forward = mb_dot(scene, first[j], second[k]), backward = mb_dot(scene, first[k], second[j]);
        result.at[i] = expr_scale(0.5, expr_sub(forward, backward));
    }
    return result;
}

/* (trace - 1) / 2 */
expr mb_relative_cosine(mb_scene *scene, mb_point_pair ends, mb_quat orientation)
{
    expr trace = mb_number(scene, 0);
    for (int i = 0; i < 3; i++) {
        const mb_vector first = mb_frame_axis(scene, ends.body1, orientation, i);
        trace = expr_add(trace, mb_dot(scene, first, mb_frame_axis(scene, ends.body2, orientation, i)));
    }
    return expr_scale(0.5, expr_shift(trace, -1));
}

static expr zero_within(mb_scene *scene, expr distance, double least, expr otherwise)
{
    return expr_choose(expr_less_equal(distance, mb_number(scene, least)), mb_number(scene, 0), otherwise);
}

expr mb_guarded_distance(mb_scene *scene, mb_point_pair ends)
{
    const expr distance = mb_distance(scene, ends);
    return zero_within(scene, distance, 0, distance);
}

expr mb_per_distance(mb_scene *scene, expr numerator, mb_point_pair ends, double least)
{
    const expr distance = mb_distance(scene, ends);
    return zero_within(scene, distance, least, expr_div(numerator, distance));
}

expr mb_distance_rate(mb_scene *scene, mb_point_pair ends, double least)
{
    const mb_vector separation = mb_separation(scene, ends);
    return mb_per_distance(scene, mb_dot(scene, separation, mb_ddt(separation)), ends, least);
}

static double largest_length(const mb_model *model, int32_t body, mb_vec3 point)
{
    if (body == MB_GROUND) return mb_norm(point);
    const mb_body *on = &model->bodies.items[body];
    const double gyration = on->mass > 0 ? sqrt(mb_norm(on->inertia) / on->mass) : 0;
    return fmax(fmax(mb_norm(point), mb_norm(on->position)), gyration);
}

double mb_least_distance(const mb_model *model, bool legacy, mb_point_pair ends, double in_freedyn)
{
    const double size =
        fmax(largest_length(model, ends.body1, ends.point1), largest_length(model, ends.body2, ends.point2));
    return legacy ? in_freedyn : fmin(in_freedyn, 1e-10 * size);
}

expr mb_characteristic_at(mb_scene *scene, mb_characteristic characteristic, expr at)
{
    if (characteristic.spline == MB_NONE) return expr_scale(characteristic.factor, at);
    return expr_spline(&scene->model->splines.items[characteristic.spline].curve, at);
}

expr mb_characteristic_integral(mb_scene *scene, mb_characteristic characteristic, expr to)
{
    if (characteristic.spline == MB_NONE) return expr_scale(characteristic.factor / 2, expr_mul(to, to));
    const spline *curve = &scene->model->splines.items[characteristic.spline].curve;
    return expr_shift(expr_spline_integral(curve, to), -spline_value(curve, 0, -1));
}

expr mb_damping_force(mb_scene *scene, mb_characteristic damping, expr rate)
{
    const expr force = mb_characteristic_at(scene, damping, rate);
    if (damping.spline == MB_NONE && damping.factor >= 0) return force;
    double rounding = 0; /* a table that passes through 0 may miss it by this share of its largest power */
    const spline *curve = damping.spline == MB_NONE ? NULL : &scene->model->splines.items[damping.spline].curve;
    for (size_t i = 0; curve && i < curve->count; i++)
        rounding = fmax(rounding, 1e-14 * fabs(curve->pieces[i].x * curve->pieces[i].y));
    mb_caution(scene, expr_shift(expr_negate(expr_mul(force, rate)), -rounding), "has a damper that supplies energy",
               "give the damping force the sign of the speed, also beyond the ends of its table");
    return force;
}

bool mb_vector_from_node(const doc_node *node, mb_vec3 *out)
{
    if (node->kind != DOC_LIST || node->children.count != 3) return false;
    double numbers[3];
    for (int i = 0; i < 3; i++) {
        const doc_node *item = node->children.items[i];
        if (item->kind != DOC_NUMBER || !isfinite(item->number)) return false;
        numbers[i] = item->number;
    }
    *out = mb_vec3_load(numbers);
    return true;
}

mb_status mb_require_direction(mb_vec3 *vector, bool normalize, const doc_node *entry, const char *key, diag *d)
{
    if (isnormal(mb_inner(*vector, *vector))) {
        if (normalize) *vector = mb_unit(*vector);
        return MB_OK;
    }
    diag_error(d, doc_get(entry, key)->where, "the %s of \"%s\" has no direction: its length is %g", key, entry->key,
               mb_norm(*vector));
    diag_remedy(d, "give a vector such as [0, 0, 1]");
    return MB_BAD_INPUT;
}

mb_status mb_require_two_bodies(mb_point_pair ends, const doc_node *entry, diag *d)
{
    if (ends.body1 != ends.body2) return MB_OK;
    diag_error(d, entry->where, "\"%s\" connects a body to itself", entry->key);
    diag_remedy(d, "name another body2, or leave it out for the ground");
    return MB_BAD_INPUT;
}

mb_status mb_refuse_entry(const doc_node *entry, const char *key, const char *what, const char *remedy, diag *d)
{
    const doc_node *given = doc_get(entry, key);
    diag_error(d, (given ? given : entry)->where, "\"%s\" %s", entry->key, what);
    diag_remedy(d, "%s", remedy);
    return MB_BAD_INPUT;
}

mb_status mb_refuse_keys(const doc_node *entry, const char *const *keys, const char *when, diag *d)
{
    while (*keys && !doc_get(entry, *keys))
        keys++;
    if (!*keys) return MB_OK;
    diag_error(d, doc_get(entry, *keys)->where, "\"%s\" cannot have `%s` %s", entry->key, *keys, when);
    diag_remedy(d, "remove it");
    return MB_BAD_INPUT;
}
