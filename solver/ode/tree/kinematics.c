/* solver/ode/tree/kinematics.c: between the joint coordinates and the poses and velocities of the links. */
#include "solver/linear/vector.h"
#include "solver/ode/tree/tree.h"

static inline void turn_hinge(const tree_link *link, const tree_pose *parent, double angle, double rate, tree_pose *out)
{
    const double c = cos(angle / 2), s = sin(angle / 2);
    const mb_quat relative = {c * link->straight.e0 + s * link->reversed.e0,
                              mb_add_scaled(mb_scale(c, link->straight.e), s, link->reversed.e)};
    const mb_vec3 turning = mb_scale(rate, out->axis);
    out->p = mb_quat_product(parent->p, relative);
    out->spin = mb_add(parent->spin, turning);
    out->spin_bias = tree_carry(parent->spin_bias, parent->spin, turning);
}

/* With r from the parent's origin and a slider's velocity u along its axis, the origin has the velocity v + w x r + u
 * and the acceleration a + alpha x r + w x (w x r + 2 u). */
static inline void place_link(const tree_link *link, const double *q, const double *v, const tree_pose *restrict parent,
                              tree_pose *restrict out)
{
    mb_vec3 arm = mb_apply(parent->axes, link->offset);
    if (link->kind != TREE_BALL) out->axis = mb_apply(parent->axes, link->axis);
    if (link->kind == TREE_SLIDER) arm = mb_add_scaled(arm, *q, out->axis);
    mb_vec3 relative = mb_cross(parent->spin, arm), turned = relative;
    if (link->kind == TREE_SLIDER) {
        turned = mb_add_scaled(relative, 2 * *v, out->axis);
        relative = mb_add_scaled(relative, *v, out->axis);
    }
    out->arm = arm;
    out->origin = mb_add(parent->origin, arm);
    out->velocity = mb_add(parent->velocity, relative);
    out->bias = tree_carry(tree_carry(parent->bias, parent->spin_bias, arm), parent->spin, turned);
    if (link->kind == TREE_HINGE) {
        turn_hinge(link, parent, *q, *v, out);
    } else if (link->kind == TREE_BALL) {
        out->p = mb_quat_unit(mb_quat_load(q));
    } else {
        out->p = mb_quat_product(parent->p, link->straight);
        out->spin = parent->spin;
        out->spin_bias = parent->spin_bias;
    }
    out->axes = mb_rotation(out->p);
    if (link->kind == TREE_BALL) out->spin = mb_apply(out->axes, mb_vec3_load(v));
}

static void place_links(const mb_tree *tree, const double *y, size_t first, size_t end, tree_pose *poses)
{
    const double *v = y + tree->ode.positions;
    for (size_t i = first; i < end; i++) {
        const tree_link *link = &tree->links[i];
        place_link(link, y + link->q, v + link->v, &poses[link->parent], &poses[i]);
    }
}

void tree_place(const mb_tree *tree, const double *y, tree_pose *poses)
{
    place_links(tree, y, 1, tree->link_count, poses);
}

void tree_position_rates(const mb_tree *tree, const double *y, double *f)
{
    const double *v = y + tree->ode.positions;
    for (size_t i = 1; i < tree->link_count; i++) {
        const tree_link *link = &tree->links[i];
        if (link->kind == TREE_BALL) {
            const mb_quat half_spin = {0, mb_scale(0.5, mb_vec3_load(v + link->v))};
            mb_quat_store(f + link->q, mb_quat_product(mb_quat_load(y + link->q), half_spin));
        } else if (link->kind != TREE_WELD) {
            f[link->q] = v[link->v];
        }
    }
}

void tree_move(const mb_tree *tree, double h, const double *rates, double *y)
{
    for (size_t i = 1; i < tree->link_count; i++) {
        const tree_link *link = &tree->links[i];
        if (link->kind == TREE_BALL) {
            const mb_quat turn = mb_quat_exp(mb_scale(h, mb_vec3_load(rates + link->v)));
            mb_quat_store(y + link->q, mb_quat_product(mb_quat_load(y + link->q), turn));
        } else if (link->kind != TREE_WELD) {
            y[link->q] += h * rates[link->v];
        }
    }
}

/* The coordinates of a link, from the state of its body and the pose of its parent. The axes of one joint's links are
 * square to each other, so each can be read off by itself. */
static void read_link(const tree_link *link, const tree_pose *parent, const double *body_q, const double *body_v,
                      double *q, double *v)
{
    const mb_mat3 axes = mb_rotation(mb_quat_unit(mb_quat_load(body_q + 3)));
    const mb_vec3 spin = mb_apply(axes, mb_vec3_load(body_v + 3)), axis = mb_apply(parent->axes, link->axis);
    if (link->kind == TREE_BALL) {
        vector_copy(q, body_q + 3, 4);
        vector_copy(v, body_v + 3, 3);
    } else if (link->kind == TREE_HINGE) {
        const mb_vec3 before = mb_apply(parent->axes, mb_apply(mb_rotation(link->straight), link->witness));
        const mb_vec3 after = mb_apply(axes, link->witness);
        *q = atan2(mb_inner(axis, mb_cross(before, after)), mb_inner(before, after));
        *v = mb_inner(axis, mb_sub(spin, parent->spin));
    } else if (link->kind == TREE_SLIDER) {
        const mb_vec3 to_joint = mb_scale(-1, mb_apply(axes, link->centre));
        const mb_vec3 arm = mb_sub(mb_add(mb_vec3_load(body_q), to_joint), parent->origin);
        const mb_vec3 velocity = tree_carry(mb_vec3_load(body_v), spin, to_joint);
        *q = mb_inner(axis, mb_sub(arm, mb_apply(parent->axes, link->offset)));
        *v = mb_inner(axis, mb_sub(velocity, tree_carry(parent->velocity, parent->spin, arm)));
    }
}

void tree_coordinates_from(mb_tree *tree, const mb_motion *from, double *y)
{
    tree_pose *poses = tree->other_poses;
    for (size_t i = 1; i < tree->link_count; i++) {
        const tree_link *link = &tree->links[i];
        const mb_body_range *range = &tree->layout->bodies[link->body];
        read_link(link, &poses[link->parent], from->q + range->q, from->v + range->v, y + link->q,
                  y + tree->ode.positions + link->v);
        place_links(tree, y, i, i + 1, poses);
        const mb_quat given = mb_quat_load(from->q + range->q + 3);
        tree->flipped[link->body] = given.e0 * poses[i].p.e0 + mb_inner(given.e, poses[i].p.e) < 0;
    }
}

void tree_write_pose(const mb_tree *tree, const tree_pose *poses, mb_motion *out)
{
    for (size_t b = 0; b < tree->layout->body_count; b++) {
        const tree_pose *pose = &poses[tree->link_of[b]];
        const mb_vec3 centre = mb_apply(pose->axes, tree->links[tree->link_of[b]].centre);
        double *q = out->q + tree->layout->bodies[b].q, *v = out->v + tree->layout->bodies[b].v;
        mb_vec3_store(q, mb_add(pose->origin, centre));
        mb_quat_store(q + 3, tree->flipped[b] ? (mb_quat){-pose->p.e0, mb_scale(-1, pose->p.e)} : pose->p);
        mb_vec3_store(v, tree_carry(pose->velocity, pose->spin, centre));
        mb_vec3_store(v + 3, mb_apply_transposed(pose->axes, pose->spin));
    }
}
