/* solver/ode/tree/kinematics.c: between the joint coordinates and the poses and velocities of the links. */
#include "solver/linear/vector.h"
#include "solver/ode/tree/tree.h"

#define LARGEST_REDUCED 1e5 /* angle; beyond it two parts of 2 pi are too few */

/* The sine and cosine of half of each angle. Whole turns are taken off, Taylor's series give those of a quarter of the
 * rest to round-off, and the formulas for twice an angle do the remainder. Adding 1.5 * 2^52 rounds to a whole number.
 */
WIDE_PART void find_half_sines(const double *angles, size_t count, double *sines, double *cosines)
{
    static const double turn_head = 0x1.921fb544p2, turn_tail = 0x1.0b4611a626331p-32, rounder = 0x1.8p52;
    static const double of_sine[] = {-1.0 / 1307674368000, 1.0 / 6227020800, -1.0 / 39916800, 1.0 / 362880,
                                     -1.0 / 5040,          1.0 / 120,        -1.0 / 6};
    static const double of_cosine[] = {-1.0 / 87178291200, 1.0 / 479001600, -1.0 / 3628800, 1.0 / 40320,
                                       -1.0 / 720,         1.0 / 24,        -1.0 / 2};
    for (size_t i = 0; i < count; i += LANES) {
        const lanes half = lanes_load(angles + i) / 2, turns = (half * (0.5 / M_PI) + rounder) - rounder;
        const lanes x = (half - turns * turn_head - turns * turn_tail) / 4, xx = x * x;
        lanes s = xx * (1.0 / 355687428096000), c = xx * (1.0 / 20922789888000);
        UNROLLED
        for (size_t k = 0; k < COUNT_OF(of_sine); k++) {
            s = (s + of_sine[k]) * xx;
            c = (c + of_cosine[k]) * xx;
        }
        s = x + x * s;
        const lanes twice_s = 2 * (s + s * c), twice_c = 1 - 2 * s * s;
        lanes_store(sines + i, 2 * twice_s * twice_c);
        lanes_store(cosines + i, (twice_c - twice_s) * (twice_c + twice_s));
    }
}

WIDE_PART mat turned_axes(const mat *parent, mat relative)
{
    return (mat){mat_apply(parent, relative.x), mat_apply(parent, relative.y), mat_apply(parent, relative.z)};
}

WIDE_PART mat hinge_rotation(const tree_link *link, tree_placement *at)
{
    if (fabs(at->y[link->q]) > LARGEST_REDUCED) {
        at->sines[link->q] = sin(at->y[link->q] / 2);
        at->cosines[link->q] = cos(at->y[link->q] / 2);
    }
    const double half_s = at->sines[link->q], half_c = at->cosines[link->q];
    const double s = 2 * half_s * half_c, c = (half_c - half_s) * (half_c + half_s);
    return (mat){link->mean.x + link->by_cosine.x * c + link->by_sine.x * s,
                 link->mean.y + link->by_cosine.y * c + link->by_sine.y * s,
                 link->mean.z + link->by_cosine.z * c + link->by_sine.z * s};
}

/* A = I + 2 (e0 [e] + [e][e]) / |p|^2, which needs no root. */
WIDE_PART mat ball_rotation(const double *p)
{
    const vec e = vec_load(p + 1), squares = vec_inner(e, e), scale = 2 / (squares + p[0] * p[0]);
    const vec scaled = scale * e, turning = scaled * p[0], diagonal = 1 - scale * squares;
    return mat_add_outer(mat_sum(mat_diagonal(diagonal), mat_cross(turning)), scaled, e);
}

/* With r from the parent's origin and a slider's velocity u along its axis, the origin has the velocity v + w x r + u
 * and the acceleration a + alpha x r + w x (w x r + 2 u). */
WIDE_PART void place_link(const tree_link *link, const double *v, tree_placement *at, tree_pose *restrict out)
{
    const tree_pose *restrict parent = &at->poses[link->parent];
    vec arm = mat_apply_plain(&parent->axes, &link->offset), sliding = {0};
    vec spin = parent->spin, spin_bias = parent->spin_bias;
    if (link->kind == TREE_BALL) {
        out->axes = ball_rotation(at->y + link->q);
        spin = out->axes.x * v[0] + out->axes.y * v[1] + out->axes.z * v[2];
        spin_bias = (vec){0};
    } else if (link->kind == TREE_HINGE) {
        const vec axis = out->axis = mat_apply_plain(&parent->axes, &link->axis);
        out->axes = turned_axes(&parent->axes, hinge_rotation(link, at));
        spin_bias += vec_cross(spin, axis * *v);
        spin += axis * *v;
    } else {
        out->axes = turned_axes(&parent->axes, link->mean);
        if (link->kind == TREE_SLIDER) {
            out->axis = mat_apply_plain(&parent->axes, &link->axis);
            arm += out->axis * at->y[link->q];
            sliding = out->axis * *v;
        }
    }
    const vec relative = vec_cross(parent->spin, arm) + sliding;
    out->arm = arm;
    out->origin = parent->origin + arm;
    out->velocity = parent->velocity + relative;
    out->bias = parent->bias + (vec_cross(parent->spin_bias, arm) + vec_cross(parent->spin, relative + sliding));
    out->spin = spin;
    out->spin_bias = spin_bias;
}

WIDE static void place_links(const mb_tree *tree, size_t first, size_t end, tree_placement *at)
{
    const size_t from = (size_t)tree->links[first].q,
                 to = end < tree->link_count ? (size_t)tree->links[end].q : tree->ode.positions;
    if (tree->has_hinges) find_half_sines(at->y + from, to - from, at->sines + from, at->cosines + from);
    const double *v = at->y + tree->ode.positions;
    for (size_t i = first; i < end; i++)
        place_link(&tree->links[i], v + tree->links[i].v, at, &at->poses[i]);
}

void tree_place(const mb_tree *tree, const double *y, tree_placement *out)
{
    vector_copy(out->y, y, tree->ode.size);
    place_links(tree, 1, tree->link_count, out);
}

/* p (0, w) / 2 */
WIDE_PART lanes quaternion_rate(lanes p, const double *w)
{
    return SHUFFLED(p, p, 1, 0, 3, 2) * (lanes){-0.5, 0.5, 0.5, -0.5} * w[0] +
           SHUFFLED(p, p, 2, 3, 0, 1) * (lanes){-0.5, -0.5, 0.5, 0.5} * w[1] +
           SHUFFLED(p, p, 3, 2, 1, 0) * (lanes){-0.5, 0.5, -0.5, 0.5} * w[2];
}

WIDE void tree_position_rates(const mb_tree *tree, const double *y, double *f)
{
    const double *v = y + tree->ode.positions;
    if (!tree->has_balls) {
        vector_copy(f, v, tree->freedoms);
        return;
    }
    for (size_t i = 1; i < tree->link_count; i++) {
        const tree_link *link = &tree->links[i];
        if (link->kind == TREE_BALL) {
            lanes_store(f + link->q, quaternion_rate(lanes_load(y + link->q), v + link->v));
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
    const mat axes = mat_of(mb_rotation(mb_quat_unit(mb_quat_load(body_q + 3))));
    const vec spin = mat_apply(&axes, vec_load(body_v + 3)), axis = mat_apply_plain(&parent->axes, &link->axis);
    if (link->kind == TREE_BALL) {
        vector_copy(q, body_q + 3, 4);
        vector_copy(v, body_v + 3, 3);
    } else if (link->kind == TREE_HINGE) {
        const vec before = mat_apply(&parent->axes, vec_of(mb_apply(mb_rotation(link->straight), link->witness)));
        const vec after = mat_apply_plain(&axes, &link->witness);
        *q = atan2(vec_inner(axis, vec_cross(before, after))[0], vec_inner(before, after)[0]);
        *v = vec_inner(axis, spin - parent->spin)[0];
    } else if (link->kind == TREE_SLIDER) {
        const vec centre = mat_apply_plain(&axes, &link->centre), arm = vec_load(body_q) - centre - parent->origin;
        const vec velocity = vec_load(body_v) - vec_cross(spin, centre);
        *q = vec_inner(axis, arm - mat_apply_plain(&parent->axes, &link->offset))[0];
        *v = vec_inner(axis, velocity - parent->velocity - vec_cross(parent->spin, arm))[0];
    }
}

WIDE_PART void find_orientations(const mb_tree *tree, const tree_placement *at)
{
    for (size_t i = 1; i < tree->link_count; i++) {
        const tree_link *link = &tree->links[i];
        mb_quat relative = link->straight;
        if (link->kind == TREE_HINGE) {
            const double s = at->sines[link->q], c = at->cosines[link->q];
            relative = (mb_quat){c * relative.e0 + s * link->reversed.e0,
                                 mb_add_scaled(mb_scale(c, relative.e), s, link->reversed.e)};
        }
        tree->orientations[i] = link->kind == TREE_BALL ? mb_quat_unit(mb_quat_load(at->y + link->q))
                                                        : mb_quat_product(tree->orientations[link->parent], relative);
    }
}

void tree_coordinates_from(mb_tree *tree, const mb_motion *from, double *y)
{
    tree_placement *at = &tree->other;
    for (size_t i = 1; i < tree->link_count; i++) {
        const tree_link *link = &tree->links[i];
        const mb_body_range *range = &tree->layout->bodies[link->body];
        read_link(link, &at->poses[link->parent], from->q + range->q, from->v + range->v, at->y + link->q,
                  at->y + tree->ode.positions + link->v);
        place_links(tree, i, i + 1, at);
    }
    vector_copy(y, at->y, tree->ode.size);
    find_orientations(tree, at);
    for (size_t b = 0; b < tree->layout->body_count; b++) {
        const mb_quat given = mb_quat_load(from->q + tree->layout->bodies[b].q + 3),
                      own = tree->orientations[tree->link_of[b]];
        tree->flipped[b] = given.e0 * own.e0 + mb_inner(given.e, own.e) < 0;
    }
}

WIDE void tree_write_pose(const mb_tree *tree, const tree_placement *at, mb_motion *out)
{
    find_orientations(tree, at);
    for (size_t b = 0; b < tree->layout->body_count; b++) {
        const int32_t link = tree->link_of[b];
        const tree_pose *pose = &at->poses[link];
        const mb_quat p = tree->orientations[link];
        const vec centre = mat_apply_plain(&pose->axes, &tree->links[link].centre);
        double *q = out->q + tree->layout->bodies[b].q, *v = out->v + tree->layout->bodies[b].v;
        vec_store(q, pose->origin + centre);
        mb_quat_store(q + 3, tree->flipped[b] ? (mb_quat){-p.e0, mb_scale(-1, p.e)} : p);
        vec_store(v, pose->velocity + vec_cross(pose->spin, centre));
        vec_store(v + 3, mat_apply_transposed(&pose->axes, pose->spin));
    }
}
