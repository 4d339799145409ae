#include "model/elements/common.h"

#include <stdio.h>

mb_triple mb_components(mb_scene *scene, mb_vector vector)
{
    mb_triple result;
    for (int i = 0; i < 3; i++)
        result.at[i] = mb_dot(scene, mb_fixed(scene, mb_axis(i)), vector);
    return result;
}

mb_triple mb_triple_scale(expr factor, mb_triple a)
{
    for (int i = 0; i < 3; i++)
        a.at[i] = expr_mul(factor, a.at[i]);
    return a;
}

void mb_channel_triple(mb_scene *scene, const char *name, mb_triple values)
{
    for (int i = 0; i < 3; i++) {
        char full_name[64];
        snprintf(full_name, sizeof full_name, "%s_%c", name, "xyz"[i]);
        mb_channel(scene, full_name, values.at[i]);
    }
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

expr mb_characteristic_at(mb_scene *scene, mb_characteristic characteristic, expr at)
{
    if (characteristic.spline == MB_NONE) return expr_scale(characteristic.factor, at);
    return expr_spline(&scene->model->splines.items[characteristic.spline].curve, at);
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
