/* solver/ode/tree/reactions.c: the bodies' accelerations, and the multipliers that the tree's joints would have in
 * absolute coordinates. A joint supplies whatever the bodies beyond it need, apart from their loads. */
#include <float.h>

#include "model/elements/joint.h"
#include "solver/ode/tree/tree.h"

/* Writes a body's accelerations, and returns the wrench that they need beside its loads. */
static mb_wrench accelerate_body(const mb_tree *tree, size_t i, double *out)
{
    const tree_link *link = &tree->links[i];
    const tree_pose *pose = &tree->poses[i];
    const mb_vec3 centre = mb_apply(pose->axes, link->centre);
    const mb_vec3 angular = mb_add(pose->spin_bias, tree->factors[i].spin_acceleration);
    const mb_vec3 linear = tree_carry(tree_carry(mb_add(pose->bias, tree->factors[i].acceleration), angular, centre),
                                      pose->spin, mb_cross(pose->spin, centre));
    const mb_vec3 own_spin = mb_apply_transposed(pose->axes, pose->spin);
    const mb_vec3 own_angular = mb_apply_transposed(pose->axes, angular);
    mb_vec3_store(out, linear);
    mb_vec3_store(out + 3, own_angular);
    const mb_vec3 torque =
        tree_carry(mb_times(link->inertia, own_angular), own_spin, mb_times(link->inertia, own_spin));
    const mb_vec3 force = mb_scale(link->mass, mb_sub(linear, tree->layout->model->gravity));
    mb_wrench needed = tree_shift((mb_wrench){force, mb_apply(pose->axes, torque)}, centre);
    tree_add_wrench(&needed, -1, tree->loads[i]);
    return needed;
}

/* The multiplier 1 in an angular row gives body1 the cross product of the two axes that the row keeps square. These are
 * orthonormal, but for a hinge about y, which turns one of its two against the other. */
static mb_vec3 resolve_torque(unsigned fixed, const mb_mat3 *first, const mb_mat3 *second, mb_vec3 torque)
{
    const mb_mat3 units = {mb_cross(second->z, first->y), mb_cross(second->z, first->x), mb_cross(second->y, first->x)};
    const mb_vec3 along = mb_apply_transposed(units, torque);
    if ((fixed & (MB_AX | MB_AY | MB_AZ)) != (MB_AX | MB_AZ)) return along;
    const double overlap = mb_inner(units.x, units.z), rest = fmax(1 - overlap * overlap, DBL_EPSILON);
    return (mb_vec3){(along.x - overlap * along.z) / rest, 0, (along.z - overlap * along.x) / rest};
}

/* That in another row gives it a force along one of its own axes, or against one of the ground's. The force acts at the
 * joint's point on body2, or with the ground at that on body1. */
static void resolve_reaction(const mb_tree *tree, const tree_joint *joint, double *lambda)
{
    const mb_joint_params *params = tree->layout->model->elements.items[joint->element].params;
    const int32_t child = joint->last_link, parent = tree->links[joint->first_link].parent;
    const bool on_body1 = tree->links[child].body == params->ends.body1, grounded = parent == TREE_GROUND;
    const mb_wrench on_child = tree->reactions[on_body1 && !grounded ? joint->first_link : child];
    mb_vec3 moment = on_child.moment;
    if (on_body1 && !grounded && tree->links[joint->first_link].kind == TREE_SLIDER) {
        const mb_vec3 fixed_arm = mb_apply(tree->poses[parent].axes, tree->links[joint->first_link].offset);
        moment = tree_shift(on_child, mb_sub(tree->poses[joint->first_link].arm, fixed_arm)).moment;
    }
    const mb_mat3 of_child = mb_mat3_product(tree->poses[child].axes, joint->in_child);
    const mb_mat3 of_parent = mb_mat3_product(tree->poses[parent].axes, joint->in_parent);
    const mb_mat3 *first = on_body1 ? &of_child : &of_parent, *second = on_body1 ? &of_parent : &of_child;
    const mb_vec3 torque = mb_scale(on_body1 ? 1 : -1, moment);
    const mb_vec3 force =
        mb_scale(on_body1 && !grounded ? 1 : -1, mb_apply_transposed(grounded ? of_parent : *first, on_child.force));
    const mb_vec3 turning = resolve_torque(params->fixed, first, second, torque);
    const double all[] = {force.x, turning.x, force.y, turning.y, force.z, turning.z};
    static const unsigned directions[] = {MB_DX, MB_AX, MB_DY, MB_AY, MB_DZ, MB_AZ};
    for (size_t i = 0; i < COUNT_OF(directions); i++)
        if (params->fixed & directions[i]) *lambda++ = all[i];
}

void tree_write_forces(mb_tree *tree, mb_motion *out)
{
    if (tree->loops) tree_descend(tree, tree->efforts, tree->change); /* a projection may have used the factors since */
    for (size_t i = 1; i < tree->link_count; i++) {
        double *a = out->a + tree->layout->bodies[tree->links[i].body].v;
        tree->reactions[i] = tree->links[i].is_last ? accelerate_body(tree, i, a) : (mb_wrench){0};
    }
    for (size_t k = 0; k < tree->cuts.count; k++) {
        const tree_cut *cut = &tree->cuts.items[k];
        out->lambda[cut->row] = cut->lambda;
        for (size_t n = 0; cut->lambda != 0 && n < cut->side_count; n++)
            tree_add_wrench(&tree->reactions[cut->sides[n].link], cut->lambda, cut->sides[n].direction);
    }
    for (size_t i = tree->link_count - 1; i > 0; i--)
        tree_add_wrench(&tree->reactions[tree->links[i].parent], 1, tree_shift(tree->reactions[i], tree->poses[i].arm));
    for (size_t j = 0; j < tree->joints.count; j++)
        resolve_reaction(tree, &tree->joints.items[j], out->lambda + tree->joints.items[j].first_row);
}
