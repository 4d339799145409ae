/* solver/ode/tree/reactions.c: the bodies' accelerations, and the multipliers that the tree's joints would have in
 * absolute coordinates. A joint supplies whatever the bodies beyond it need, apart from their loads. */
#include <float.h>

#include "model/elements/joint.h"
#include "solver/ode/tree/tree.h"

/* Writes a body's accelerations, and returns the wrench that they need beside its loads. */
WIDE_PART wrench accelerate_body(const mb_tree *tree, size_t i, double *out)
{
    const tree_link *link = &tree->links[i];
    const tree_pose *pose = &tree->placed.poses[i];
    const mat inverse = mat_transposed(pose->axes);
    const vec centre = mat_apply_plain(&pose->axes, &link->centre), inertia = vec_of(link->inertia);
    const vec angular = pose->spin_bias + tree->factors[i].spin_acceleration;
    const vec linear = pose->bias + tree->factors[i].acceleration + vec_cross(angular, centre) +
                       vec_cross(pose->spin, vec_cross(pose->spin, centre));
    const vec own_spin = mat_apply(&inverse, pose->spin), own_angular = mat_apply(&inverse, angular);
    vec_store(out, linear);
    vec_store(out + 3, own_angular);
    const vec torque = mat_apply(&pose->axes, inertia * own_angular + vec_cross(own_spin, inertia * own_spin));
    const vec force = (linear - vec_of(tree->layout->model->gravity)) * link->mass;
    return (wrench){force - tree->loads[i].force, torque + vec_cross(centre, force) - tree->loads[i].moment};
}

/* The multiplier 1 in an angular row gives body1 the cross product of the two axes that the row keeps square. These are
 * orthonormal, but for a hinge about y, which turns one of its two against the other. */
WIDE_PART vec resolve_torque(unsigned fixed, const mat *first, const mat *second, vec torque)
{
    const mat units = {vec_cross(second->z, first->y), vec_cross(second->z, first->x), vec_cross(second->y, first->x)};
    const vec along = mat_apply_transposed(&units, torque);
    if ((fixed & (MB_AX | MB_AY | MB_AZ)) != (MB_AX | MB_AZ)) return along;
    const double overlap = vec_inner(units.x, units.z)[0], rest = 1 - overlap * overlap + DBL_EPSILON;
    return (vec){along[0] - overlap * along[2], 0, along[2] - overlap * along[0]} / rest;
}

/* That in another row gives it a force along one of its own axes, or against one of the ground's. The force acts at the
 * joint's point on body2, or with the ground at that on body1. */
WIDE_PART void resolve_reaction(const mb_tree *tree, const tree_joint *joint, double *lambda)
{
    const tree_pose *poses = tree->placed.poses;
    const tree_link *first = &tree->links[joint->first_link];
    const bool at_parent = joint->moves_body1 && first->parent != TREE_GROUND;
    wrench on_child = tree->reactions[at_parent ? joint->first_link : joint->last_link];
    if (at_parent && first->kind == TREE_SLIDER)
        on_child = wrench_shifted(on_child, poses[joint->first_link].arm -
                                                mat_apply_plain(&poses[first->parent].axes, &first->offset));
    const mat of_child = mat_product(&poses[joint->last_link].axes, &joint->in_child);
    const mat of_parent = mat_product(&poses[first->parent].axes, &joint->in_parent);
    const vec force =
        at_parent ? mat_apply_transposed(&of_child, on_child.force) : mat_apply_transposed(&of_parent, -on_child.force);
    vec torque = {0};
    if (joint->fixed & (MB_AX | MB_AY | MB_AZ))
        torque = joint->moves_body1 ? resolve_torque(joint->fixed, &of_child, &of_parent, on_child.moment)
                                    : resolve_torque(joint->fixed, &of_parent, &of_child, -on_child.moment);
    UNROLLED
    for (int axis = 0; axis < 3; axis++) {
        if (joint->fixed & (unsigned)MB_DX << axis) *lambda++ = force[axis];
        if (joint->fixed & (unsigned)MB_AX << axis) *lambda++ = torque[axis];
    }
}

WIDE void tree_write_forces(mb_tree *tree, mb_motion *out)
{
    if (tree->loops) tree_descend(tree, tree->efforts, tree->change); /* a projection may have used the factors since */
    for (size_t i = 1; i < tree->link_count; i++) {
        double *a = out->a + tree->layout->bodies[tree->links[i].body].v;
        tree->reactions[i] = tree->links[i].is_last ? accelerate_body(tree, i, a) : (wrench){0};
    }
    for (size_t k = 0; k < tree->cuts.count; k++) {
        const tree_cut *cut = &tree->cuts.items[k];
        out->lambda[cut->row] = cut->lambda;
        for (const tree_side *side = cut->sides; cut->lambda != 0 && side < cut->sides + cut->side_count; side++)
            wrench_add(&tree->reactions[side->link],
                       (wrench){side->direction.force * cut->lambda, side->direction.moment * cut->lambda});
    }
    for (size_t i = tree->link_count - 1; i > 0; i--)
        wrench_add(&tree->reactions[tree->links[i].parent],
                   wrench_shifted(tree->reactions[i], tree->placed.poses[i].arm));
    for (size_t j = 0; j < tree->joints.count; j++)
        resolve_reaction(tree, &tree->joints.items[j], out->lambda + tree->joints.items[j].first_row);
}
