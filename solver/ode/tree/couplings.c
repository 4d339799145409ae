/* solver/ode/tree/couplings.c: the loads and the cut rows of a tree. The general kernel would also work on every joint
 * of the tree, and cost more than the whole recursion. Here only the vectors that these expressions use are placed.
 * As there, a speed is a sum of terms sigma u . dx/dt, each of which is the force sigma u on the attached vector x. */
#include "model/expr/tape.h"
#include "solver/ode/tree/tree.h"

enum { ORDERS = 3 };

typedef struct {
    mb_attachment_kind kind;
    int32_t link;
    mb_vec3 local;      /* from the link's origin, in its axes */
    vec arm;            /* the same at the state in hand */
    vec orders[ORDERS]; /* its value, its rate and the bias of that */
} attached;

typedef struct {
    const vec *plus, *minus;
} difference;

typedef struct {
    double *value;
    difference a, b;
} product;

typedef struct {
    double *value;
    const double *source;
} scalar;

typedef struct {
    expr_tape tape;
    ARENA_LIST(product) products;
    ARENA_LIST(scalar) scalars;
} reader;

typedef struct {
    size_t root; /* sigma */
    difference u;
    const attached *x;
    wrench *sum;
} term;

struct tree_couplings {
    mb_tree *tree;
    double t;
    attached *vectors; /* by attachment of the scene; only those in use are filled in */
    ARENA_LIST(attached *) moving;
    ARENA_LIST(term) terms;
    reader forces, gaps, rates; /* the roots of the first start with the cuts' biases */
    /* While it is being built: */
    bool *in_use;
    ARENA_LIST(expr) roots;
    const char *obstacle;
};

static attached *use(tree_couplings *c, int32_t index)
{
    const mb_tree *tree = c->tree;
    const mb_attachment *from = &tree->layout->scene->attachments.items[index];
    attached *x = &c->vectors[index];
    if (c->in_use[index]) return x;
    c->in_use[index] = true;
    *x = (attached){from->kind, TREE_GROUND, from->local,
                    .orders = {vec_of(from->body == MB_GROUND ? from->local : MB_ZERO)}};
    if (from->body == MB_GROUND) return x;
    if (from->kind > MB_BODY_SPIN) c->obstacle = "a law depends on the Euler parameters of a body";
    x->link = tree->link_of[from->body];
    if (from->kind == MB_POINT) x->local = mb_add(x->local, tree->links[x->link].centre);
    attached **slot = ARENA_PUSH(&tree->course->arena, c->moving);
    if (slot) *slot = x;
    return x;
}

static difference difference_of(tree_couplings *c, mb_vector v)
{
    return (difference){&use(c, v.plus)->orders[v.order], &use(c, v.minus)->orders[v.order]};
}

static size_t add_root(tree_couplings *c, expr root)
{
    expr *slot = ARENA_PUSH(&c->tree->course->arena, c->roots);
    if (slot) *slot = root;
    return c->roots.count - 1;
}

static void bind_variable(tree_couplings *c, reader *r, size_t slot)
{
    const mb_layout *layout = c->tree->layout;
    const mb_variable *variable = &layout->scene->variables.items[r->tape.variables[slot]];
    arena *a = &c->tree->course->arena;
    if (variable->kind == MB_PRODUCT) {
        const product bound = {&r->tape.values[slot], difference_of(c, variable->a), difference_of(c, variable->b)};
        product *added = ARENA_PUSH(a, r->products);
        if (added) *added = bound;
        return;
    }
    if (variable->kind == MB_MULTIPLIER) c->obstacle = "a law depends on the force in a joint";
    const double *source = variable->kind == MB_INPUT    ? &layout->inputs[variable->index]
                           : variable->kind == MB_MEMORY ? &layout->memory[variable->index]
                                                         : &c->t;
    scalar *added = ARENA_PUSH(a, r->scalars);
    if (added) *added = (scalar){&r->tape.values[slot], source};
}

static void compile(tree_couplings *c, reader *r)
{
    arena *a = &c->tree->course->arena;
    if (a->failed || !expr_tape_compile(a, c->roots.items, c->roots.count, &r->tape)) a->failed = true;
    for (size_t slot = 0; slot < r->tape.variable_count; slot++)
        bind_variable(c, r, slot);
    c->roots.count = 0;
}

static wrench *side_on(tree_cut *cut, int32_t link)
{
    size_t n = 0;
    while (n < cut->side_count && cut->sides[n].link != link)
        n++;
    if (n == cut->side_count) cut->sides[cut->side_count++].link = link;
    return &cut->sides[n].direction;
}

/* effort d(speed)/dv: into the cut's sides, or without one into the loads. */
static void add_terms(tree_couplings *c, expr effort, expr speed, tree_cut *cut)
{
    const mb_scene *scene = c->tree->layout->scene;
    arena *a = &c->tree->course->arena;
    const expr_variable_list variables = expr_variables(speed, a);
    if (cut) cut->sides = SPACE_NEW(a, tree_side, 2 * variables.count);
    for (size_t i = 0; !a->failed && i < variables.count; i++) {
        const mb_variable p = scene->variables.items[variables.items[i]];
        if (p.kind != MB_PRODUCT || p.a.order + p.b.order != 1) continue;
        const expr sigma = expr_mul(effort, expr_derivative(speed, variables.items[i]));
        const mb_vector moved = p.a.order ? p.a : p.b;
        const difference along = difference_of(c, p.a.order ? p.b : p.a), against = {along.minus, along.plus};
        for (int side = 0; side < 2 && !expr_is_zero(sigma); side++) {
            const attached *x = use(c, side ? moved.minus : moved.plus);
            term *added = x->link == TREE_GROUND ? NULL : ARENA_PUSH(a, c->terms);
            if (added)
                *added = (term){add_root(c, sigma), side ? against : along, x,
                                cut ? side_on(cut, x->link) : &c->tree->loads[x->link]};
        }
    }
}

const char *tree_couplings_create(mb_tree *tree)
{
    mb_scene *scene = tree->layout->scene;
    arena *a = &tree->course->arena;
    if (scene->loads.count + tree->cuts.count == 0) return NULL;
    tree_couplings *c = tree->couplings = ARENA_NEW(a, tree_couplings, 1);
    if (!c) return NULL;
    *c = (tree_couplings){tree, .vectors = SPACE_NEW(a, attached, scene->attachments.count),
                          .in_use = ARENA_NEW(a, bool, scene->attachments.count)};
    for (int rates = 0; rates < 2; rates++) {
        for (size_t k = 0; k < tree->cuts.count; k++) {
            const mb_scene_row *row = &scene->rows.items[tree->cuts.items[k].row];
            add_root(c, rates ? row->rate : row->gap);
        }
        compile(c, rates ? &c->rates : &c->gaps);
    }
    for (size_t k = 0; k < tree->cuts.count; k++) {
        const mb_scene_row *row = &scene->rows.items[tree->cuts.items[k].row];
        add_root(c, row->acceleration.graph ? row->acceleration : mb_rate(scene, row->rate));
    }
    for (size_t k = 0; k < tree->cuts.count; k++)
        add_terms(c, mb_number(scene, 1), scene->rows.items[tree->cuts.items[k].row].rate, &tree->cuts.items[k]);
    for (size_t i = 0; i < scene->loads.count; i++)
        add_terms(c, scene->loads.items[i].effort, scene->loads.items[i].speed, NULL);
    compile(c, &c->forces);
    return c->obstacle;
}

WIDE_PART void place(attached *x, const tree_pose *pose)
{
    if (x->kind == MB_SPIN || x->kind == MB_BODY_SPIN) {
        x->orders[1] = x->kind == MB_SPIN ? pose->spin : mat_apply_transposed(&pose->axes, pose->spin);
        x->orders[2] = x->kind == MB_SPIN ? pose->spin_bias : mat_apply_transposed(&pose->axes, pose->spin_bias);
        return;
    }
    vec value = x->arm = mat_apply_plain(&pose->axes, &x->local), rate = vec_cross(pose->spin, value);
    vec bias = vec_cross(pose->spin_bias, value) + vec_cross(pose->spin, rate);
    if (x->kind == MB_POINT) {
        value += pose->origin;
        rate += pose->velocity;
        bias += pose->bias;
    }
    x->orders[0] = value;
    x->orders[1] = rate;
    x->orders[2] = bias;
}

WIDE_PART vec value_of(difference d)
{
    return *d.plus - *d.minus;
}

WIDE void tree_couplings_place(mb_tree *tree, double t, const tree_pose *poses)
{
    tree_couplings *c = tree->couplings;
    c->t = t;
    for (size_t i = 0; i < c->moving.count; i++)
        place(c->moving.items[i], &poses[c->moving.items[i]->link]);
}

WIDE static void run(const reader *r)
{
    for (size_t i = 0; i < r->scalars.count; i++)
        *r->scalars.items[i].value = *r->scalars.items[i].source;
    for (size_t i = 0; i < r->products.count; i++) {
        const product *p = &r->products.items[i];
        *p->value = vec_inner(value_of(p->a), value_of(p->b))[0];
    }
    expr_tape_run(&r->tape);
}

WIDE void tree_couplings_evaluate(mb_tree *tree)
{
    const tree_couplings *c = tree->couplings;
    const expr_tape *tape = &c->forces.tape;
    run(&c->forces);
    for (size_t k = 0; k < tree->cuts.count; k++)
        tree->cuts.items[k].bias = tape->values[tape->results[k]];
    for (size_t i = 0; i < c->terms.count; i++)
        c->terms.items[i].sum->force = c->terms.items[i].sum->moment = (vec){0};
    for (size_t i = 0; i < c->terms.count; i++) {
        const term *t = &c->terms.items[i];
        const vec pull = value_of(t->u) * tape->values[tape->results[t->root]];
        if (t->x->kind == MB_POINT) t->sum->force += pull;
        if (t->x->kind == MB_POINT || t->x->kind == MB_DIRECTION)
            t->sum->moment += vec_cross(t->x->arm, pull);
        else
            t->sum->moment += t->x->kind == MB_SPIN ? pull : mat_apply(&tree->placed.poses[t->x->link].axes, pull);
    }
}

void tree_couplings_read(const mb_tree *tree, bool rates, double *out)
{
    const reader *r = rates ? &tree->couplings->rates : &tree->couplings->gaps;
    run(r);
    for (size_t k = 0; k < tree->cuts.count; k++)
        out[k] = r->tape.values[r->tape.results[k]];
}
