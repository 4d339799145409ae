/* solver/ode/tree/form.c: the tree as an acceleration form, and which models it can serve. */
#include <float.h>

#include "solver/linear/vector.h"
#include "solver/ode/tree/tree.h"

#define NORM_DRIFT 1e-3 /* of a ball's Euler parameters, whose norm has no effect but on the tolerance */
#define MOST_CORRECTIONS 8
#define GAP_LIMIT 1e-11      /* of the model's size, or of 1 if that is less */
#define STAGE_GAP_SHARE 1e-3 /* of that */
#define SLOW_CORRECTION 0.01 /* the share of the gap that it leaves */
/* As shares of the mass of all bodies, and of that times the square of the model's size. */
#define LEAST_INERTIA_AT_START 1e-10
#define LEAST_INERTIA 1e-14

static void gather_forces(mb_tree *tree, double t, const double *y)
{
    tree_place(tree, y, &tree->placed);
    tree->is_placed = true;
    if (!tree->couplings) return;
    tree_couplings_place(tree, t, tree->placed.poses);
    tree_couplings_evaluate(tree);
}

/* All of an evaluation but its last pass. */
static void find_efforts(mb_tree *tree, double t, const double *y)
{
    gather_forces(tree, t, y);
    tree_articulate(tree);
    if (tree->loops) tree_loops_close(tree);
}

/* The state is often that of the last evaluation. */
static const tree_placement *placement_of(mb_tree *tree, const double *y)
{
    if (tree->is_placed && memcmp(y, tree->placed.y, tree->ode.size * sizeof *y) == 0) return &tree->placed;
    tree_place(tree, y, &tree->other);
    return &tree->other;
}

static void place_couplings(mb_tree *tree, double t, const double *y)
{
    tree_couplings_place(tree, t, placement_of(tree, y)->poses);
}

static void correct_velocities(mb_tree *tree, double *y)
{
    tree_loops_read(tree, true);
    tree_loops_correct(tree, tree->change);
    vector_add(y + tree->ode.positions, 1, tree->change, tree->freedoms);
}

/* The couplings stand at y. One correction is the rule; where they work slowly, the factors are renewed. Returns how
 * many there were. */
static int correct_positions(mb_tree *tree, double t, double *y, double share)
{
    const double limit = share * GAP_LIMIT * fmin(tree->length, 1) + 16 * DBL_EPSILON * tree->reach;
    double gap = tree_loops_read(tree, false);
    int corrections = 0;
    do {
        const double before = gap;
        tree_loops_correct(tree, tree->change);
        tree_move(tree, 1, tree->change, y);
        place_couplings(tree, t, y);
        gap = tree_loops_read(tree, false);
        if (gap > limit && gap > SLOW_CORRECTION * before) {
            find_efforts(tree, t, y);
            gap = tree_loops_read(tree, false);
        }
    } while (++corrections < MOST_CORRECTIONS && gap > limit);
    tree->ode.gap_left = gap;
    return corrections;
}

static void close_loops(mb_tree *tree, double t, double *y, double share)
{
    tree->reach = fmax(tree->length, vector_largest(y, tree->ode.positions) * fmin(tree->length, 1));
    const int corrections = correct_positions(tree, t, y, share);
    correct_velocities(tree, y);
    if (corrections == 1) return;
    place_couplings(tree, t, y);
    correct_velocities(tree, y);
}

static size_t unknown(const mb_ode *ode, size_t component)
{
    const mb_tree *tree = (const mb_tree *)ode;
    const bool is_position = component < ode->positions;
    const int32_t index = (int32_t)(is_position ? component : component - ode->positions);
    size_t i = tree->link_count - 1;
    while (i > 1 && (is_position ? tree->links[i].q : tree->links[i].v) > index)
        i--;
    return tree->layout->bodies[tree->links[i].body].v;
}

static bool fail(mb_tree *tree, const double *accelerations)
{
    mb_ode *ode = &tree->ode;
    if (tree->lacking_inertia != MB_NONE && tree->least_mass > 0) {
        ode->failure.cause = "a freedom has lost its inertia, and has no acceleration to integrate";
        ode->failure.remedy = "give the body a mass and moments of inertia, or use HHT, which needs none";
        ode->failure.unknown = tree->layout->bodies[tree->links[tree->lacking_inertia].body].v;
        return false;
    }
    ode->failure.cause = "a force or a constraint is not a finite number";
    ode->failure.remedy =
        "look in the laws for a division by zero, a negative root, or a motion that grows without bound";
    ode->failure.unknown = unknown(ode, ode->positions + vector_largest_at(accelerations, tree->freedoms));
    for (size_t i = 1; i < tree->link_count; i++)
        if (!isfinite(vec_sum(tree->loads[i].force + tree->loads[i].moment)[0]))
            ode->failure.unknown = tree->layout->bodies[tree->links[i].body].v;
    return false;
}

/* Near a singular position a state that is slightly off the constraints has wild accelerations, so it is projected. */
static bool rates(mb_ode *ode, double t, const double *y, double *f)
{
    mb_tree *tree = (mb_tree *)ode;
    double *accelerations = f + ode->positions;
    find_efforts(tree, t, y);
    if (tree->loops && tree_loops_are_near_singular(tree)) {
        vector_copy(tree->staged, y, ode->size);
        y = tree->staged;
        close_loops(tree, t, tree->staged, STAGE_GAP_SHARE);
        find_efforts(tree, t, y);
    }
    tree_descend(tree, tree->efforts, accelerations);
    tree_position_rates(tree, y, f);
    const bool finite = isfinite(vector_inner(accelerations, accelerations, tree->freedoms));
    return (finite && tree->lacking_inertia == MB_NONE) || fail(tree, accelerations);
}

static void project(mb_ode *ode, double t, double *y)
{
    mb_tree *tree = (mb_tree *)ode;
    for (size_t i = 1; tree->has_balls && i < tree->link_count; i++) {
        double *p = y + tree->links[i].q;
        if (tree->links[i].kind == TREE_BALL && fabs(vector_inner(p, p, 4) - 1) > NORM_DRIFT)
            mb_quat_store(p, mb_quat_unit(mb_quat_load(p)));
    }
    if (!tree->loops) return;
    place_couplings(tree, t, y);
    close_loops(tree, t, y, 1);
}

static void drift(const mb_ode *ode, double h, double *y)
{
    tree_move((const mb_tree *)ode, h, y + ode->positions, y);
}

static double turning(const mb_ode *ode, const double *y)
{
    const mb_tree *tree = (const mb_tree *)ode;
    double largest = 0;
    for (size_t i = 1; i < tree->link_count; i++) {
        const tree_link *link = &tree->links[i];
        const double *v = y + ode->positions + link->v;
        tree->speeds[i] = link->kind == TREE_BALL
                              ? vector_length(v, 3)
                              : tree->speeds[link->parent] + (link->kind == TREE_HINGE ? fabs(*v) : 0);
        largest = number_worst(largest, tree->speeds[i]);
    }
    return largest;
}

static void load(mb_ode *ode, const mb_motion *from, double *y)
{
    mb_tree *tree = (mb_tree *)ode;
    tree_coordinates_from(tree, from, y);
    if (!tree_loops_need_survey(tree)) return;
    gather_forces(tree, from->t, y);
    tree_loops_survey(tree, from);
}

static void pose(mb_ode *ode, double t, const double *y, mb_motion *out)
{
    mb_tree *tree = (mb_tree *)ode;
    out->t = t;
    tree_write_pose(tree, placement_of(tree, y), out);
}

static void forces(mb_ode *ode, mb_motion *out)
{
    tree_write_forces((mb_tree *)ode, out);
}

static const mb_ode_operations operations = {.rates = rates,
                                             .project = project,
                                             .drift = drift,
                                             .turning = turning,
                                             .load = load,
                                             .pose = pose,
                                             .forces = forces,
                                             .unknown = unknown};

/* Sines are taken four at a time, from anywhere among the positions. */
static void allocate_placement(const mb_tree *tree, tree_placement *out)
{
    arena *a = &tree->course->arena;
    *out = (tree_placement){
        ARENA_NEW(a, double, tree->ode.size + LANES), ARENA_NEW(a, double, tree->ode.positions + LANES),
        ARENA_NEW(a, double, tree->ode.positions + LANES), SPACE_NEW(a, tree_pose, tree->link_count)};
    if (out->poses) out->poses[TREE_GROUND].axes = mat_of(mb_rotation(MB_NO_ROTATION));
}

static void allocate(mb_tree *tree)
{
    arena *a = &tree->course->arena;
    const size_t links = tree->link_count;
    tree->ode.size = tree->ode.positions + tree->freedoms;
    tree->ode.has_rows = tree->cuts.count > 0;
    tree->flipped = ARENA_NEW(a, bool, tree->layout->body_count);
    allocate_placement(tree, &tree->placed);
    allocate_placement(tree, &tree->other);
    tree->orientations = ARENA_NEW(a, mb_quat, links);
    tree->factors = SPACE_NEW(a, tree_factors, links);
    tree->loads = SPACE_NEW(a, wrench, links);
    tree->reactions = SPACE_NEW(a, wrench, links);
    tree->speeds = ARENA_NEW(a, double, links);
    tree->efforts = ARENA_NEW(a, double, lanes_round_up(tree->freedoms));
    tree->mobilities = ARENA_NEW(a, double, lanes_round_up(tree->freedoms));
    tree->change = ARENA_NEW(a, double, tree->freedoms);
    tree->staged = ARENA_NEW(a, double, tree->ode.size);
    double *scales = ARENA_NEW(a, double, tree->ode.size);
    if (a->failed) return;
    tree->orientations[TREE_GROUND] = MB_NO_ROTATION;
    for (size_t i = 0; i < tree->ode.size; i++)
        scales[i] = 1;
    for (size_t i = 1; i < links; i++)
        if (tree->links[i].kind == TREE_SLIDER)
            scales[tree->links[i].q] = scales[tree->ode.positions + (size_t)tree->links[i].v] = tree->length;
    tree->ode.scales = scales;
}

static bool lacks_inertia(const mb_model *model)
{
    for (size_t b = 0; b < model->bodies.count; b++) {
        const mb_body *body = &model->bodies.items[b];
        if (!(body->mass > 0 && body->inertia.x > 0 && body->inertia.y > 0 && body->inertia.z > 0)) return true;
    }
    return false;
}

static void demand_inertia(mb_tree *tree, double share)
{
    double mass = 0;
    for (size_t i = 1; i < tree->link_count; i++)
        mass += tree->links[i].mass;
    tree->least_mass = share * mass;
    tree->least_rotary = share * mass * tree->length * tree->length;
}

/* One evaluation at the start shows whether the tree sees what absolute coordinates do. */
static const char *try_at_start(mb_tree *tree, bool incomplete)
{
    const mb_course *c = tree->course;
    if (!incomplete && !tree->loops) return NULL;
    if (incomplete) demand_inertia(tree, LEAST_INERTIA_AT_START);
    load(&tree->ode, &c->now, tree->staged);
    find_efforts(tree, c->now.t, tree->staged);
    if (incomplete) demand_inertia(tree, LEAST_INERTIA);
    if (tree->lacking_inertia != MB_NONE) return "a freedom of a joint has no inertia";
    const bool starts_singular = c->redundancy && mb_redundancy_returning(c->redundancy) > 0;
    if (tree->loops && !starts_singular && !tree_loops_have_usual_rank(tree))
        return "the masses in its loops differ too much";
    return NULL;
}

mb_status mb_tree_ode_create(mb_course *course, size_t most_cuts, mb_ode **out, const char **obstacle, diag *d)
{
    const mb_layout *layout = course->layout;
    arena *a = &course->arena;
    *out = NULL;
    *obstacle = layout->has_modes ? "it has a flexible body" : NULL;
    if (*obstacle) return MB_OK;
    mb_tree *tree = ARENA_NEW(a, mb_tree, 1);
    if (!tree) return diag_no_memory(d);
    *tree = (mb_tree){{&operations, .on_constraints = true}, course, layout, mb_ode_model_size(layout->model)};
    if (!tree_find_topology(tree)) return diag_no_memory(d);
    const bool incomplete = lacks_inertia(layout->model);
    if (tree->cuts.count > most_cuts) *obstacle = "it has too many loops";
    if (tree->cuts.count > 0 && incomplete)
        *obstacle = "it has loops, drivers or rigid contacts, and a body without inertia";
    if (*obstacle) return MB_OK;
    allocate(tree);
    tree_loops_create(tree);
    if (!a->failed) *obstacle = tree_couplings_create(tree);
    if (a->failed || mb_scene_exhausted(layout->scene)) return diag_no_memory(d);
    if (!*obstacle) *obstacle = try_at_start(tree, incomplete);
    if (!*obstacle) *out = &tree->ode;
    return MB_OK;
}
