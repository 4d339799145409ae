/* solver/ode/tree/recursion.c: the articulated-body recursion. A link's acceleration is its bias plus e, and
 * e = (the parent's e, carried to the link's origin) + S x, where x is the acceleration of its coordinates. With its
 * articulated inertia I and unbalanced wrench p,
 *     U = I S,   D = S^T U,   u = S^T p,   x = (u - U^T e_parent) / D,
 * and the parent takes over I - U U^T / D and p - U u / D. A ball's D is factorised, which makes it three such steps.
 */
#include "solver/ode/tree/tree.h"

/* With the centre at c, the coupling is -m [c]. */
WIDE_PART void start_with_body(const tree_link *link, const tree_pose *restrict pose, vec gravity, const wrench *load,
                               tree_factors *restrict out)
{
    const vec mc = mat_apply_plain(&pose->axes, &link->centre) * link->mass, w = pose->spin;
    const mat half = mat_product(&pose->axes, &link->rotary);
    const mat rotary =
        mat_add_outer(mat_add_outer((mat){half.x * pose->axes.x[0], half.x * pose->axes.x[1], half.x * pose->axes.x[2]},
                                    half.y, pose->axes.y),
                      half.z, pose->axes.z);
    const vec felt = gravity - pose->bias;
    const vec swung = vec_cross(pose->spin_bias, mc) + vec_cross(w, vec_cross(w, mc));
    const vec turned = mat_apply(&rotary, pose->spin_bias) + vec_cross(w, mat_apply(&rotary, w));
    out->inertia.mass = mat_diagonal((vec){1, 1, 1, 1} * link->mass);
    out->inertia.coupling = mat_cross(-mc);
    out->inertia.rotary = rotary;
    out->unbalanced.force = load->force + felt * link->mass - swung;
    out->unbalanced.moment = load->moment + vec_cross(mc, felt) - turned;
}

/* These two add up to the inertia about the parent's origin: the coupling becomes H - M [r], and the rotary inertia
 * J + X + X^T with X = [r] (H - M [r] / 2). */
WIDE_PART mat coupling_of_shift(mat mass, vec r)
{
    return (mat){mass.z * r[1] - mass.y * r[2], mass.x * r[2] - mass.z * r[0], mass.y * r[0] - mass.x * r[1]};
}

WIDE_PART mat rotary_of_shift(mat midway_coupling, vec r)
{
    const mat x = {vec_cross(r, midway_coupling.x), vec_cross(r, midway_coupling.y), vec_cross(r, midway_coupling.z)};
    return mat_sum(x, mat_transposed(x));
}

WIDE_PART void add_to(mat *sum, mat more)
{
    sum->x += more.x;
    sum->y += more.y;
    sum->z += more.z;
}

WIDE_PART void hand_over(mat mass, mat coupling, mat rotary, wrench unbalanced, vec r, tree_factors *parent)
{
    const mat shift = coupling_of_shift(mass, r);
    const mat midway = mat_sum(coupling, (mat){shift.x / 2, shift.y / 2, shift.z / 2});
    add_to(&parent->inertia.mass, mass);
    add_to(&parent->inertia.coupling, mat_sum(coupling, shift));
    add_to(&parent->inertia.rotary, rotary);
    add_to(&parent->inertia.rotary, rotary_of_shift(midway, r));
    wrench_add(&parent->unbalanced, wrench_shifted(unbalanced, r));
}

WIDE_PART double mobility_of(mb_tree *tree, size_t link, double inertia, double least)
{
    if (inertia <= least) tree->lacking_inertia = (int32_t)link;
    return 1 / inertia;
}

/* These two put a link's efforts, and return the wrench that reaches its parent. */
WIDE_PART wrench pass_single(wrench gain, vec axis, bool turns, wrench w, double *effort)
{
    const vec along = vec_inner(axis, turns ? w.moment : w.force);
    *effort = along[0];
    return (wrench){w.force + along * gain.force, w.moment + along * gain.moment};
}

WIDE_PART wrench pass_ball(const tree_factors *f, wrench w, double *efforts)
{
    const double x = efforts[0] = w.moment[0], y = efforts[1] = w.moment[1] - f->yx * x;
    const double z = efforts[2] = w.moment[2] - f->zx * x - f->zy * y;
    return (wrench){w.force + f->ball_gains.x * x + f->ball_gains.y * y + f->ball_gains.z * z};
}

WIDE_PART void articulate_single(mb_tree *tree, size_t i, bool turns)
{
    const tree_link *link = &tree->links[i];
    const tree_pose *pose = &tree->placed.poses[i];
    tree_factors *f = &tree->factors[i];
    const tree_inertia *own = &f->inertia;
    const vec axis = pose->axis, force = mat_apply(turns ? &own->coupling : &own->mass, axis);
    const vec moment = turns ? mat_apply(&own->rotary, axis) : mat_apply_transposed(&own->coupling, axis);
    const double mobility = tree->mobilities[link->v] =
        mobility_of(tree, i, vec_inner(axis, turns ? moment : force)[0], turns ? tree->least_rotary : tree->least_mass);
    const wrench gain = {force * -mobility, moment * -mobility};
    f->gain.force = gain.force;
    f->gain.moment = gain.moment;
    const wrench passed = pass_single(gain, axis, turns, f->unbalanced, tree->efforts + link->v);
    if (link->parent == TREE_GROUND) return;
    hand_over(mat_add_outer(own->mass, gain.force, force), mat_add_outer(own->coupling, gain.force, moment),
              mat_add_outer(own->rotary, gain.moment, moment), passed, pose->arm, &tree->factors[link->parent]);
}

/* A ball passes no moment, so all that is left of the inertia is a mass at its centre. */
WIDE_PART void articulate_ball(mb_tree *tree, size_t i)
{
    const tree_link *link = &tree->links[i];
    tree_factors *f = &tree->factors[i];
    const mat *j = &f->inertia.rotary, *h = &f->inertia.coupling;
    const double first = mobility_of(tree, i, j->x[0], tree->least_rotary);
    const double yx = f->yx = j->x[1] * first, zx = f->zx = j->x[2] * first, across = j->y[2] - zx * j->x[1];
    const double second = mobility_of(tree, i, j->y[1] - yx * j->x[1], tree->least_rotary),
                 zy = f->zy = across * second;
    const double third = mobility_of(tree, i, j->z[2] - zx * j->x[2] - zy * across, tree->least_rotary);
    const vec ux = h->x, uy = h->y - ux * yx, uz = h->z - ux * zx - uy * zy;
    mb_vec3_store(tree->mobilities + link->v, (mb_vec3){first, second, third});
    f->ball_gains.x = ux * -first;
    f->ball_gains.y = uy * -second;
    f->ball_gains.z = uz * -third;
    const wrench passed = pass_ball(f, f->unbalanced, tree->efforts + link->v);
    if (link->parent == TREE_GROUND) return;
    const mat mass = mat_add_outer(mat_add_outer(mat_add_outer(f->inertia.mass, ux * -first, ux), uy * -second, uy),
                                   uz * -third, uz);
    const vec r = tree->placed.poses[i].arm;
    const mat shift = coupling_of_shift(mass, r);
    tree_factors *parent = &tree->factors[link->parent];
    add_to(&parent->inertia.mass, mass);
    add_to(&parent->inertia.coupling, shift);
    add_to(&parent->inertia.rotary, (mat){vec_cross(r, shift.x), vec_cross(r, shift.y), vec_cross(r, shift.z)});
    wrench_add(&parent->unbalanced, (wrench){passed.force, vec_cross(r, passed.force)});
}

WIDE_PART void start_link(mb_tree *tree, size_t i, vec gravity)
{
    tree_factors *f = &tree->factors[i];
    if (tree->links[i].is_last) {
        start_with_body(&tree->links[i], &tree->placed.poses[i], gravity, &tree->loads[i], f);
    } else {
        f->inertia.mass = f->inertia.coupling = f->inertia.rotary = (mat){0};
        f->unbalanced = (wrench){0};
    }
}

/* Each link waits for the result of its child. Starting it only then gives the processor work for that wait. */
WIDE void tree_articulate(mb_tree *tree)
{
    const vec gravity = vec_of(tree->layout->model->gravity);
    tree->lacking_inertia = MB_NONE;
    size_t started = tree->link_count;
    for (size_t i = tree->link_count - 1; i > 0; i--) {
        const tree_link *link = &tree->links[i];
        while (started > 1 && started > (size_t)link->parent)
            start_link(tree, --started, gravity);
        const tree_factors *f = &tree->factors[i];
        if (link->kind == TREE_HINGE)
            articulate_single(tree, i, true);
        else if (link->kind == TREE_BALL)
            articulate_ball(tree, i);
        else if (link->kind == TREE_SLIDER)
            articulate_single(tree, i, false);
        else if (link->parent != TREE_GROUND)
            hand_over(f->inertia.mass, f->inertia.coupling, f->inertia.rotary, f->unbalanced, tree->placed.poses[i].arm,
                      &tree->factors[link->parent]);
    }
}

WIDE_PART void climb(const mb_tree *tree, const tree_side *side, double *efforts)
{
    wrench w = side->direction;
    for (int32_t i = side->link;; i = tree->links[i].parent) {
        const tree_link *at = &tree->links[i];
        const tree_pose *pose = &tree->placed.poses[i];
        double own[3];
        if (at->kind == TREE_BALL) {
            w = pass_ball(&tree->factors[i], w, own);
            mb_vec3_store(efforts + at->v, mb_add(mb_vec3_load(efforts + at->v), mb_vec3_load(own)));
        } else if (at->kind != TREE_WELD) {
            w = pass_single(tree->factors[i].gain, pose->axis, at->kind == TREE_HINGE, w, own);
            efforts[at->v] += own[0];
        }
        if (at->parent == TREE_GROUND) return;
        w = wrench_shifted(w, pose->arm);
    }
}

WIDE void tree_climb(const mb_tree *tree, const tree_cut *cut, double *efforts)
{
    for (size_t n = 0; n < cut->side_count; n++)
        climb(tree, &cut->sides[n], efforts);
}

WIDE_PART vec turn_ball(const tree_factors *f, const double *efforts, const double *mobilities, vec acceleration)
{
    const vec x = vec_load(efforts) * vec_load(mobilities) + mat_apply_transposed(&f->ball_gains, acceleration);
    const double about_y = x[1] - f->zy * x[2];
    return (vec){x[0] - f->zx * x[2] - f->yx * about_y, about_y, x[2]};
}

WIDE void tree_descend(mb_tree *tree, const double *efforts, double *accelerations)
{
    for (size_t i = 1; i < tree->link_count; i++) {
        const tree_link *link = &tree->links[i];
        const tree_pose *pose = &tree->placed.poses[i];
        tree_factors *f = &tree->factors[i];
        vec angular = tree->factors[link->parent].spin_acceleration;
        vec linear = tree->factors[link->parent].acceleration + vec_cross(angular, pose->arm);
        if (link->kind == TREE_BALL) {
            angular = turn_ball(f, efforts + link->v, tree->mobilities + link->v, linear);
            vec_store(accelerations + link->v, mat_apply_transposed(&pose->axes, angular));
        } else if (link->kind != TREE_WELD) {
            /* About the parent's origin, the gain need not wait for `linear`. */
            const wrench gain = wrench_shifted(f->gain, pose->arm);
            const vec x = vec_sum(gain.force * tree->factors[link->parent].acceleration + gain.moment * angular) +
                          efforts[link->v] * tree->mobilities[link->v];
            accelerations[link->v] = x[0];
            if (link->kind == TREE_HINGE)
                angular += x * pose->axis;
            else
                linear += x * pose->axis;
        }
        f->acceleration = linear;
        f->spin_acceleration = angular;
    }
}
