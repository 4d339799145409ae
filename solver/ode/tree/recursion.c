/* solver/ode/tree/recursion.c: the articulated-body recursion. A link's acceleration is its bias plus e, and
 * e = (the parent's e, carried to the link's origin) + S x, where x is the acceleration of its coordinates. With its
 * articulated inertia I and unbalanced wrench p,
 *     U = I S,   D = S^T U,   u = S^T p,   x = (u - U^T e_parent) / D,
 * and the parent takes over I - U U^T / D and p - U u / D. A ball's D is factorised, which makes it three such steps.
 */
#include "solver/ode/tree/tree.h"

static inline mb_vec3 apply_symmetric(const tree_symmetric *m, mb_vec3 a)
{
    return (mb_vec3){m->xx * a.x + m->xy * a.y + m->xz * a.z, m->xy * a.x + m->yy * a.y + m->yz * a.z,
                     m->xz * a.x + m->yz * a.y + m->zz * a.z};
}

/* m += a b^T, for a parallel to b. */
static inline void add_square(tree_symmetric *m, mb_vec3 a, mb_vec3 b)
{
    *m = (tree_symmetric){m->xx + a.x * b.x, m->yy + a.y * b.y, m->zz + a.z * b.z,
                          m->xy + a.x * b.y, m->xz + a.x * b.z, m->yz + a.y * b.z};
}

static inline void add_symmetric(tree_symmetric *m, const tree_symmetric *more)
{
    *m = (tree_symmetric){m->xx + more->xx, m->yy + more->yy, m->zz + more->zz,
                          m->xy + more->xy, m->xz + more->xz, m->yz + more->yz};
}

/* With the centre at c, the inertia about the origin is J - m [c][c], and the coupling -m [c]. */
static inline void start_with_body(const tree_link *link, const tree_pose *pose, mb_vec3 gravity, mb_wrench load,
                                   tree_factors *out)
{
    const mb_vec3 c = mb_apply(pose->axes, link->centre), mc = mb_scale(link->mass, c), w = pose->spin;
    const mb_vec3 x = mb_scale(link->inertia.x, pose->axes.x), squares = mb_times(mc, c);
    const mb_vec3 first = pose->axes.x;
    tree_symmetric rotary = {squares.y + squares.z + x.x * first.x,
                             squares.x + squares.z + x.y * first.y,
                             squares.x + squares.y + x.z * first.z,
                             x.x * first.y - mc.x * c.y,
                             x.x * first.z - mc.x * c.z,
                             x.y * first.z - mc.y * c.z};
    add_square(&rotary, mb_scale(link->inertia.y, pose->axes.y), pose->axes.y);
    add_square(&rotary, mb_scale(link->inertia.z, pose->axes.z), pose->axes.z);
    out->inertia = (tree_inertia){
        {link->mass, link->mass, link->mass}, {{0, -mc.z, mc.y}, {mc.z, 0, -mc.x}, {-mc.y, mc.x, 0}}, rotary};
    const mb_vec3 felt = mb_sub(gravity, pose->bias);
    const mb_vec3 swung = tree_carry(mb_cross(pose->spin_bias, mc), w, mb_cross(w, mc));
    const mb_vec3 turned = tree_carry(apply_symmetric(&rotary, pose->spin_bias), w, apply_symmetric(&rotary, w));
    out->unbalanced = (mb_wrench){mb_sub(mb_add_scaled(load.force, link->mass, felt), swung),
                                  mb_sub(tree_carry(load.moment, mc, felt), turned)};
}

/* About the parent's origin, the coupling is H' = H - M [r], and the rotary inertia J + ([r] H)^T + [r] H'. */
static inline void hand_over(const tree_inertia *inertia, mb_wrench unbalanced, mb_vec3 r, tree_factors *parent)
{
    const tree_symmetric *m = &inertia->mass;
    const mb_mat3 h = inertia->coupling;
    const mb_vec3 mx = {m->xx, m->xy, m->xz}, my = {m->xy, m->yy, m->yz}, mz = {m->xz, m->yz, m->zz};
    const mb_mat3 moved = {mb_add(h.x, mb_sub(mb_scale(r.y, mz), mb_scale(r.z, my))),
                           mb_add(h.y, mb_sub(mb_scale(r.z, mx), mb_scale(r.x, mz))),
                           mb_add(h.z, mb_sub(mb_scale(r.x, my), mb_scale(r.y, mx)))};
    const mb_mat3 a = {mb_cross(r, h.x), mb_cross(r, h.y), mb_cross(r, h.z)};
    const mb_mat3 b = {mb_cross(r, moved.x), mb_cross(r, moved.y), mb_cross(r, moved.z)};
    tree_symmetric rotary = {a.x.x + b.x.x, a.y.y + b.y.y, a.z.z + b.z.z, a.x.y + b.y.x, a.x.z + b.z.x, a.y.z + b.z.y};
    add_symmetric(&rotary, &inertia->rotary);
    tree_inertia *sum = &parent->inertia;
    add_symmetric(&sum->mass, m);
    add_symmetric(&sum->rotary, &rotary);
    sum->coupling =
        (mb_mat3){mb_add(sum->coupling.x, moved.x), mb_add(sum->coupling.y, moved.y), mb_add(sum->coupling.z, moved.z)};
    tree_add_wrench(&parent->unbalanced, 1, tree_shift(unbalanced, r));
}

static inline double mobility_of(mb_tree *tree, size_t link, double inertia, double least)
{
    if (inertia <= least) tree->lacking_inertia = (int32_t)link;
    return 1 / inertia;
}

/* These two put a link's efforts, and return the wrench that reaches its parent. */
static inline mb_wrench pass_single(const mb_tree *tree, size_t i, mb_wrench w, double *effort)
{
    const tree_link *link = &tree->links[i];
    *effort = mb_inner(tree->poses[i].axis, link->kind == TREE_HINGE ? w.moment : w.force);
    tree_add_wrench(&w, -*effort * tree->mobilities[link->v],
                    (mb_wrench){tree->factors[i].forces[0], tree->factors[i].moment});
    return w;
}

static inline mb_wrench pass_ball(const mb_tree *tree, size_t i, mb_wrench w, double *efforts)
{
    const tree_factors *f = &tree->factors[i];
    const double *mobilities = tree->mobilities + tree->links[i].v;
    const double x = w.moment.x, y = w.moment.y - f->yx * x, z = w.moment.z - f->zx * x - f->zy * y;
    mb_vec3_store(efforts, (mb_vec3){x, y, z});
    const mb_vec3 taken = mb_times((mb_vec3){x, y, z}, mb_vec3_load(mobilities));
    return (mb_wrench){mb_sub(w.force, mb_apply((mb_mat3){f->forces[0], f->forces[1], f->forces[2]}, taken)), MB_ZERO};
}

static inline void articulate_single(mb_tree *tree, size_t i)
{
    const tree_link *link = &tree->links[i];
    tree_factors *f = &tree->factors[i];
    tree_inertia rest = f->inertia;
    const mb_vec3 axis = tree->poses[i].axis;
    const bool turns = link->kind == TREE_HINGE;
    const mb_vec3 force = turns ? mb_apply(rest.coupling, axis) : apply_symmetric(&rest.mass, axis);
    const mb_vec3 moment = turns ? apply_symmetric(&rest.rotary, axis) : mb_apply_transposed(rest.coupling, axis);
    const double mobility =
        mobility_of(tree, i, mb_inner(axis, turns ? moment : force), turns ? tree->least_rotary : tree->least_mass);
    f->forces[0] = force;
    f->moment = moment;
    tree->mobilities[link->v] = mobility;
    const mb_wrench passed = pass_single(tree, i, f->unbalanced, tree->efforts + link->v);
    if (link->parent == TREE_GROUND) return;
    const mb_vec3 lost = mb_scale(-mobility, force);
    add_square(&rest.mass, lost, force);
    add_square(&rest.rotary, mb_scale(-mobility, moment), moment);
    rest.coupling =
        (mb_mat3){mb_add_scaled(rest.coupling.x, moment.x, lost), mb_add_scaled(rest.coupling.y, moment.y, lost),
                  mb_add_scaled(rest.coupling.z, moment.z, lost)};
    hand_over(&rest, passed, tree->poses[i].arm, &tree->factors[link->parent]);
}

/* A ball passes no moment, so all that is left of the inertia is a mass at its centre. */
static inline void articulate_ball(mb_tree *tree, size_t i)
{
    const tree_link *link = &tree->links[i];
    tree_factors *f = &tree->factors[i];
    const tree_symmetric j = f->inertia.rotary;
    double *mobilities = tree->mobilities + link->v;
    mobilities[0] = mobility_of(tree, i, j.xx, tree->least_rotary);
    f->yx = j.xy * mobilities[0];
    f->zx = j.xz * mobilities[0];
    mobilities[1] = mobility_of(tree, i, j.yy - f->yx * j.xy, tree->least_rotary);
    const double across = j.yz - f->zx * j.xy;
    f->zy = across * mobilities[1];
    mobilities[2] = mobility_of(tree, i, j.zz - f->zx * j.xz - f->zy * across, tree->least_rotary);
    f->forces[0] = f->inertia.coupling.x;
    f->forces[1] = mb_add_scaled(f->inertia.coupling.y, -f->yx, f->forces[0]);
    f->forces[2] = mb_add_scaled(mb_add_scaled(f->inertia.coupling.z, -f->zx, f->forces[0]), -f->zy, f->forces[1]);
    const mb_wrench passed = pass_ball(tree, i, f->unbalanced, tree->efforts + link->v);
    if (link->parent == TREE_GROUND) return;
    tree_inertia rest = {.mass = f->inertia.mass};
    add_square(&rest.mass, mb_scale(-mobilities[0], f->forces[0]), f->forces[0]);
    add_square(&rest.mass, mb_scale(-mobilities[1], f->forces[1]), f->forces[1]);
    add_square(&rest.mass, mb_scale(-mobilities[2], f->forces[2]), f->forces[2]);
    hand_over(&rest, passed, tree->poses[i].arm, &tree->factors[link->parent]);
}

void tree_articulate(mb_tree *tree)
{
    const mb_vec3 gravity = tree->layout->model->gravity;
    tree->lacking_inertia = MB_NONE;
    for (size_t i = 1; i < tree->link_count; i++) {
        tree_factors *f = &tree->factors[i];
        if (tree->links[i].is_last) {
            start_with_body(&tree->links[i], &tree->poses[i], gravity, tree->loads[i], f);
        } else {
            f->inertia = (tree_inertia){0};
            f->unbalanced = (mb_wrench){0};
        }
    }
    for (size_t i = tree->link_count - 1; i > 0; i--) {
        const tree_link *link = &tree->links[i];
        if (link->kind == TREE_BALL)
            articulate_ball(tree, i);
        else if (link->kind != TREE_WELD)
            articulate_single(tree, i);
        else if (link->parent != TREE_GROUND)
            hand_over(&tree->factors[i].inertia, tree->factors[i].unbalanced, tree->poses[i].arm,
                      &tree->factors[link->parent]);
    }
}

void tree_climb(const mb_tree *tree, int32_t link, mb_wrench wrench, double *efforts)
{
    for (size_t i = (size_t)link;; i = (size_t)tree->links[i].parent) {
        const tree_link *at = &tree->links[i];
        double own[3];
        if (at->kind == TREE_BALL) {
            wrench = pass_ball(tree, i, wrench, own);
            mb_vec3_store(efforts + at->v, mb_add(mb_vec3_load(efforts + at->v), mb_vec3_load(own)));
        } else if (at->kind != TREE_WELD) {
            wrench = pass_single(tree, i, wrench, own);
            efforts[at->v] += own[0];
        }
        if (at->parent == TREE_GROUND) return;
        wrench = tree_shift(wrench, tree->poses[i].arm);
    }
}

static inline mb_vec3 turn_ball(const tree_factors *f, mb_vec3 efforts, mb_vec3 mobilities, mb_vec3 acceleration)
{
    const mb_vec3 needed = mb_apply_transposed((mb_mat3){f->forces[0], f->forces[1], f->forces[2]}, acceleration);
    mb_vec3 turn = mb_times(mb_sub(efforts, needed), mobilities);
    turn.y -= f->zy * turn.z;
    turn.x -= f->yx * turn.y + f->zx * turn.z;
    return turn;
}

void tree_descend(mb_tree *tree, const double *efforts, double *accelerations)
{
    for (size_t i = 1; i < tree->link_count; i++) {
        const tree_link *link = &tree->links[i];
        const tree_pose *pose = &tree->poses[i];
        tree_factors *f = &tree->factors[i];
        mb_vec3 angular = tree->factors[link->parent].spin_acceleration;
        mb_vec3 linear = tree_carry(tree->factors[link->parent].acceleration, angular, pose->arm);
        if (link->kind == TREE_BALL) {
            angular = turn_ball(f, mb_vec3_load(efforts + link->v), mb_vec3_load(tree->mobilities + link->v), linear);
            mb_vec3_store(accelerations + link->v, mb_apply_transposed(pose->axes, angular));
        } else if (link->kind != TREE_WELD) {
            const double needed = mb_inner(f->forces[0], linear) + mb_inner(f->moment, angular);
            const double x = accelerations[link->v] = (efforts[link->v] - needed) * tree->mobilities[link->v];
            if (link->kind == TREE_HINGE)
                angular = mb_add_scaled(angular, x, pose->axis);
            else
                linear = mb_add_scaled(linear, x, pose->axis);
        }
        f->acceleration = linear;
        f->spin_acceleration = angular;
    }
}
