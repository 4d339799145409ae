/* solver/ode/tree/topology.c: chooses the joints of the tree, and writes each as a run of links. */
#include "model/elements/joint.h"
#include "model/elements/types.h"
#include "solver/ode/tree/tree.h"

enum { DIRECTIONS = 6, LINKS_OF_FREE_BODY = 4 };

typedef struct {
    const mb_joint_params *params; /* NULL if the element is no plain joint */
    int32_t first_row, row_count;
    bool has_redundant_row, chosen;
    int32_t next[2]; /* the next chosen joint of body1, and of body2 */
} candidate;

/* Arrays by body have the ground last. */
typedef struct {
    mb_tree *tree;
    const mb_model *model;
    candidate *candidates; /* by element */
    int32_t *groups, *first_joint;
    mb_vec3 *origins; /* by link, in the model's pose */
} builder;

static int32_t slot_of(const builder *b, int32_t body)
{
    return body == MB_GROUND ? (int32_t)b->model->bodies.count : body;
}

static int count_fixed(const mb_joint_params *joint)
{
    int count = 0;
    for (int i = 0; i < DIRECTIONS; i++)
        count += (int)(joint->fixed >> i & 1);
    return count;
}

static void list_candidates(builder *b)
{
    const mb_layout *layout = b->tree->layout;
    const bool *off = mb_saddle_rows_off(b->tree->course->saddle);
    for (size_t r = 0; r < layout->row_count; r++) {
        candidate *c = &b->candidates[layout->scene->rows.items[r].element];
        if (c->row_count++ == 0) c->first_row = (int32_t)r;
        c->has_redundant_row = c->has_redundant_row || off[r];
    }
    for (size_t i = b->model->section_start[MB_JOINTS]; i < b->model->section_start[MB_JOINTS + 1]; i++) {
        const mb_element *element = &b->model->elements.items[i];
        if (element->type->declare == mb_generic_joint.declare &&
            count_fixed(element->params) == b->candidates[i].row_count)
            b->candidates[i].params = element->params;
    }
}

static int32_t group_of(int32_t *groups, int32_t member)
{
    while (groups[member] != member)
        member = groups[member] = groups[groups[member]];
    return member;
}

static void choose_unless_loop(builder *b, int32_t element)
{
    candidate *c = &b->candidates[element];
    const int32_t ends[2] = {slot_of(b, c->params->ends.body1), slot_of(b, c->params->ends.body2)};
    const int32_t first = group_of(b->groups, ends[0]), second = group_of(b->groups, ends[1]);
    if (first == second) return;
    b->groups[first] = second;
    c->chosen = true;
    for (int side = 0; side < 2; side++) {
        c->next[side] = b->first_joint[ends[side]];
        b->first_joint[ends[side]] = element;
    }
}

/* Kruskal's rule. The joints with the most rows come first, which leaves the fewest freedoms and cut rows. Those with a
 * redundant row come last, so that the row can be left out as it is in absolute coordinates. */
static void choose_joints(builder *b)
{
    for (int32_t i = 0; i <= (int32_t)b->model->bodies.count; i++) {
        b->groups[i] = i;
        b->first_joint[i] = MB_NONE;
    }
    for (int redundant = 0; redundant < 2; redundant++) {
        for (int rows = DIRECTIONS; rows > 0; rows--) {
            for (size_t i = b->model->section_start[MB_JOINTS]; i < b->model->section_start[MB_JOINTS + 1]; i++) {
                const candidate *c = &b->candidates[i];
                if (c->params && c->row_count == rows && c->has_redundant_row == redundant)
                    choose_unless_loop(b, (int32_t)i);
            }
        }
    }
}

static mb_quat orientation_of(const builder *b, int32_t body)
{
    return body == MB_GROUND ? MB_NO_ROTATION : b->model->bodies.items[body].orientation;
}

/* Rodrigues' formula, applied to each axis of the link at the angle 0. */
static void describe_rotation(tree_link *link)
{
    const mat straight = link->mean = mat_of(mb_rotation(link->straight));
    if (link->kind != TREE_HINGE) return;
    const vec axis = vec_of(link->axis);
    link->reversed = mb_quat_product((mb_quat){0, link->axis}, link->straight);
    link->mean = mat_add_outer((mat){0}, axis, mat_apply_transposed(&straight, axis));
    link->by_cosine = (mat){straight.x - link->mean.x, straight.y - link->mean.y, straight.z - link->mean.z};
    link->by_sine = (mat){vec_cross(axis, straight.x), vec_cross(axis, straight.y), vec_cross(axis, straight.z)};
}

/* The links of one joint, while they are added. Vectors are global, in the model's pose. */
typedef struct {
    int32_t parent, body;
    mb_vec3 point;
    mb_mat3 frame;
} joint_run;

static void add_link(builder *b, joint_run *run, tree_link_kind kind, int axis, int witness)
{
    mb_tree *tree = b->tree;
    const mb_body *body = &b->model->bodies.items[run->body];
    const mb_quat to_parent = mb_quat_conjugate(orientation_of(b, tree->links[run->parent].body));
    const mb_mat3 into_parent = mb_rotation(to_parent), into_body = mb_rotation(mb_quat_conjugate(body->orientation));
    tree_link *link = &tree->links[tree->link_count];
    *link = (tree_link){.kind = kind,
                        .parent = run->parent,
                        .body = run->body,
                        .q = (int32_t)tree->ode.positions,
                        .v = (int32_t)tree->freedoms,
                        .offset = mb_apply(into_parent, mb_sub(run->point, b->origins[run->parent])),
                        .axis = mb_apply(into_parent, mb_apply(run->frame, mb_axis(axis))),
                        .straight = mb_quat_product(to_parent, body->orientation),
                        .witness = mb_apply(into_body, mb_apply(run->frame, mb_axis(witness))),
                        .centre = mb_apply(into_body, mb_sub(body->position, run->point))};
    describe_rotation(link);
    tree->has_hinges = tree->has_hinges || kind == TREE_HINGE;
    tree->has_balls = tree->has_balls || kind == TREE_BALL;
    tree->ode.positions += kind == TREE_BALL ? 4 : kind != TREE_WELD;
    tree->freedoms += kind == TREE_BALL ? 3 : kind != TREE_WELD;
    b->origins[tree->link_count] = run->point;
    run->parent = (int32_t)tree->link_count++;
}

static void add_sliders(builder *b, joint_run *run, unsigned fixed)
{
    for (int axis = 0; axis < 3; axis++)
        if (!(fixed >> axis & 1)) add_link(b, run, TREE_SLIDER, axis, axis);
}

/* One angular row alone keeps an axis of body1 square to one of body2. That leaves a turn about each of the two. */
static void add_rotations(builder *b, joint_run *run, unsigned fixed, bool from_body1)
{
    const unsigned locked = fixed & (MB_AX | MB_AY | MB_AZ), free = locked ^ (MB_AX | MB_AY | MB_AZ);
    if (locked == 0) {
        add_link(b, run, TREE_BALL, 0, 0);
    } else if (locked == MB_AX || locked == MB_AY || locked == MB_AZ) {
        const int on_body1 = locked == MB_AX ? 1 : 0, on_body2 = locked == MB_AZ ? 1 : 2;
        const int first = from_body1 ? on_body1 : on_body2, second = from_body1 ? on_body2 : on_body1;
        add_link(b, run, TREE_HINGE, first, second);
        add_link(b, run, TREE_HINGE, second, (second + 1) % 3);
    } else if (free) {
        const int axis = free == MB_AX ? 0 : free == MB_AY ? 1 : 2;
        add_link(b, run, TREE_HINGE, axis, (axis + 1) % 3);
    }
}

static void finish_body(builder *b, int32_t body)
{
    mb_tree *tree = b->tree;
    tree_link *last = &tree->links[tree->link_count - 1];
    last->is_last = true;
    last->mass = b->model->bodies.items[body].mass;
    last->inertia = b->model->bodies.items[body].inertia;
    const mb_vec3 c = last->centre, mc = mb_scale(last->mass, c), squares = mb_times(mc, c), j = last->inertia;
    last->rotary = (mb_mat3){{j.x + squares.y + squares.z, -mc.x * c.y, -mc.x * c.z},
                             {-mc.x * c.y, j.y + squares.x + squares.z, -mc.y * c.z},
                             {-mc.x * c.z, -mc.y * c.z, j.z + squares.x + squares.y}};
    tree->link_of[body] = (int32_t)tree->link_count - 1;
}

static mb_mat3 frame_in(const builder *b, int32_t body, const mb_joint_params *joint)
{
    return mb_rotation(mb_quat_product(mb_quat_conjugate(orientation_of(b, body)), joint->orientation));
}

/* A joint slides along axes of the ground if it has that, and else along those of body1. */
static void add_joint(builder *b, int32_t element, int32_t parent, bool from_body1)
{
    mb_tree *tree = b->tree;
    const candidate *c = &b->candidates[element];
    const mb_joint_params *joint = c->params;
    const int32_t first = (int32_t)tree->link_count;
    joint_run run = {parent, from_body1 ? joint->ends.body2 : joint->ends.body1, joint->ends.point1,
                     mb_rotation(joint->orientation)};
    const bool slides_first = from_body1 || parent == TREE_GROUND;
    if (slides_first) add_sliders(b, &run, joint->fixed);
    add_rotations(b, &run, joint->fixed, from_body1);
    if (!slides_first) add_sliders(b, &run, joint->fixed);
    if (run.parent == parent) add_link(b, &run, TREE_WELD, 0, 0);
    finish_body(b, run.body);
    tree_joint *added = ARENA_PUSH(&tree->course->arena, tree->joints);
    if (added)
        *added = (tree_joint){joint->fixed,
                              !from_body1,
                              c->first_row,
                              first,
                              run.parent,
                              frame_in(b, tree->links[parent].body, joint),
                              frame_in(b, run.body, joint)};
}

static void add_free_body(builder *b, int32_t body)
{
    joint_run run = {TREE_GROUND, body, b->model->bodies.items[body].position, mb_rotation(MB_NO_ROTATION)};
    add_sliders(b, &run, 0);
    add_rotations(b, &run, 0, false);
    finish_body(b, body);
}

static void add_children(builder *b, int32_t link)
{
    const int32_t body = b->tree->links[link].body;
    for (int32_t element = b->first_joint[slot_of(b, body)]; element != MB_NONE;) {
        const candidate *c = &b->candidates[element];
        const bool from_body1 = c->params->ends.body1 == body;
        const int32_t other = from_body1 ? c->params->ends.body2 : c->params->ends.body1;
        if (other != MB_GROUND && b->tree->link_of[other] == TREE_GROUND) add_joint(b, element, link, from_body1);
        element = c->next[!from_body1];
    }
}

/* Breadth first from the ground. A body that this does not reach is the root of another tree. */
static void add_links(builder *b)
{
    mb_tree *tree = b->tree;
    tree->links[tree->link_count++] = (tree_link){.body = MB_GROUND, .is_last = true};
    size_t visited = 0;
    for (size_t body = 0; body <= b->model->bodies.count; body++) {
        for (; visited < tree->link_count; visited++)
            if (tree->links[visited].is_last) add_children(b, (int32_t)visited);
        if (body < b->model->bodies.count && tree->link_of[body] == TREE_GROUND) add_free_body(b, (int32_t)body);
    }
}

static size_t most_links(const builder *b)
{
    size_t count = 1, joined = 0;
    for (size_t i = 0; i < b->model->elements.count; i++) {
        const int freedoms = DIRECTIONS - b->candidates[i].row_count;
        if (b->candidates[i].chosen) count += freedoms > 0 ? (size_t)freedoms : 1;
        joined += b->candidates[i].chosen;
    }
    return count + LINKS_OF_FREE_BODY * (b->model->bodies.count - joined);
}

bool tree_find_topology(mb_tree *tree)
{
    const mb_model *model = tree->layout->model;
    arena *a = &tree->course->arena;
    builder b = {tree, model, ARENA_NEW(a, candidate, model->elements.count),
                 ARENA_NEW(a, int32_t, model->bodies.count + 1), ARENA_NEW(a, int32_t, model->bodies.count + 1)};
    if (a->failed) return false;
    list_candidates(&b);
    choose_joints(&b);
    const size_t most = most_links(&b);
    b.origins = ARENA_NEW(a, mb_vec3, most);
    tree->links = SPACE_NEW(a, tree_link, most);
    tree->link_of = ARENA_NEW(a, int32_t, model->bodies.count);
    if (a->failed) return false;
    add_links(&b);
    for (size_t r = 0; r < tree->layout->row_count; r++) {
        if (b.candidates[tree->layout->scene->rows.items[r].element].chosen) continue;
        tree_cut *cut = ARENA_PUSH(a, tree->cuts);
        if (cut) cut->row = (int32_t)r;
    }
    return !a->failed;
}
