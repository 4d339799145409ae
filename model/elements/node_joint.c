/* model/elements/node_joint.c: a fixed joint at a node of a flexible body. Its rows are FreeDyn's, in its order: the
 * global components of P1 - P2, then y1 . z2, x1 . z2 and x1 . y2. */
#include "base/number.h"
#include "model/elements/coordinate.h"
#include "model/elements/joint.h"
#include "model/faults/faults.h"

#define NEAR_NODE 1e-3 /* of the body's size */

static int32_t flexible_end(const mb_model *model, mb_point_pair ends)
{
    if (ends.body2 != MB_GROUND && model->bodies.items[ends.body2].flexible) return ends.body2;
    return model->bodies.items[ends.body1].flexible ? ends.body1 : MB_NONE;
}

static void warn_if_elsewhere(const mb_joint_params *joint, mb_vec3 node, double size, const doc_node *entry, diag *d)
{
    const double distance = mb_norm(mb_sub(joint->ends.point1, node));
    if (distance <= NEAR_NODE * size) return;
    diag_warning(d, entry->where, "joint \"%s\" lies %s away from its node, whose motion it takes all the same",
                 entry->key, number_rounded(distance, 3).text);
    diag_remedy(d,
                "check the node's label, the body's pose and the units of its .mtx file; the node is at [%s, %s, %s]",
                number_rounded(node.x, 7).text, number_rounded(node.y, 7).text, number_rounded(node.z, 7).text);
}

mb_status mb_find_node(mb_model *model, const mb_body *body, int label, const doc_node *entry, const mb_node **node,
                       mb_vec3 *place, diag *d)
{
    *node = mb_flexible_node(body->flexible, label);
    if (!*node) {
        diag_error(d, doc_get(entry, "node")->where, "body \"%s\" has no node %d", body->name, label);
        diag_remedy(d, "its nodes are: %s", mb_flexible_labels(&model->arena, body->flexible));
        return MB_BAD_INPUT;
    }
    *place = mb_add(body->position, mb_apply(mb_rotation(body->orientation), (*node)->position));
    return MB_OK;
}

mb_status mb_finish_node_joint(mb_joint_params *joint, const doc_node *entry, mb_model *model, diag *d)
{
    const int32_t end = flexible_end(model, joint->ends);
    if (end == MB_NONE) return mb_refuse_keys(entry, (const char *const[]){"node", NULL}, "between rigid bodies", d);
    const mb_body *body = &model->bodies.items[end];
    mb_vec3 place;
    const mb_status status = mb_find_node(model, body, joint->node_label, entry, &joint->node, &place, d);
    if (status != MB_OK) return status;
    if (!doc_get(entry, "location")) joint->ends.point1 = joint->ends.point2 = place;
    warn_if_elsewhere(joint, place, body->flexible->size, entry, d);
    return MB_OK;
}

typedef struct {
    mb_vector point, axes[3];
} joint_end;

static joint_end end_on(mb_scene *scene, const mb_joint_params *joint, int32_t body)
{
    const mb_node *node = body == flexible_end(scene->model, joint->ends) ? joint->node : NULL;
    joint_end end = {mb_node_point(scene, body, node, joint->ends.point1)};
    for (int i = 0; i < 3; i++)
        end.axes[i] = mb_node_direction(scene, body, node, mb_apply(mb_rotation(joint->orientation), mb_axis(i)));
    return end;
}

static mb_scene_row *lock(mb_scene *scene, int direction, expr value, expr *multiplier)
{
    *multiplier = mb_multiplier(scene, (int32_t)scene->rows.count);
    const expr gap = expr_shift(value, -mb_value_at(scene, value, 0));
    mb_channel(scene, mb_multiplier_channels[direction], *multiplier);
    return mb_constrain(scene, mb_joint_directions[direction], gap, direction >= 3);
}

/* The rows hold also after half a turn about an axis, where the three cosines sum to -1 in place of 3. */
static expr turned_inside_out(mb_scene *scene, const joint_end *first, const joint_end *second)
{
    expr trace = mb_number(scene, 0);
    for (int i = 0; i < 3; i++)
        trace = expr_add(trace, mb_dot(scene, first->axes[i], second->axes[i]));
    return expr_choose(expr_less_equal(trace, mb_number(scene, 1)), mb_number(scene, M_PI), mb_number(scene, 0));
}

void mb_declare_node_joint(const mb_joint_params *joint, mb_scene *scene)
{
    const joint_end first = end_on(scene, joint, joint->ends.body1), second = end_on(scene, joint, joint->ends.body2);
    const mb_triple apart = mb_components(scene, mb_minus(first.point, second.point));
    const bool as_in_freedyn = flexible_end(scene->model, joint->ends) == joint->ends.body2;
    expr multiplier;
    mb_triple force, torque = mb_components(scene, (mb_vector){0});
    for (int i = 0; i < 3; i++) {
        mb_scene_row *row = lock(scene, i, apart.at[i], &multiplier);
        if (as_in_freedyn) mb_faults_of_node_row(scene, mb_fixed(scene, mb_axis(i)), second.point, -1, row);
        force.at[i] = expr_negate(multiplier);
    }
    for (int i = 0; i < 3; i++) {
        const mb_vector a = first.axes[i == 0 ? 1 : 0], b = second.axes[i == 2 ? 1 : 2];
        mb_scene_row *row = lock(scene, 3 + i, mb_dot(scene, a, b), &multiplier);
        if (as_in_freedyn) mb_faults_of_node_row(scene, a, b, 1, row);
        if (i == 0) row->branch = turned_inside_out(scene, &first, &second);
        const mb_triple unit = mb_triple_cross(mb_components(scene, b), mb_components(scene, a));
        torque = mb_triple_add(torque, mb_triple_scale(multiplier, unit));
    }
    mb_our_triple(scene, "force", force);
    mb_our_triple(scene, "torque", torque);
}
