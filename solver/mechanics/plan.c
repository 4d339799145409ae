/* solver/mechanics/plan.c: differentiates the scene's loads, once, into the terms and tapes that kernel.h describes.
 * While a probe is being planned, a term's `factor` counts its roots; compiling turns that into a slot. */
#include <string.h>

#include "solver/mechanics/kernel.h"

typedef struct {
    mb_system *system;
    mb_scene *scene;
    arena scratch;
    ARENA_LIST(mb_scene_load) loads; /* those of the rows, then the scene's */
    ARENA_LIST(expr) roots;
    lookup block_index, bend_index;
} planner;

/* One product u . dx/dt of a speed, with the speed's derivative by it. */
typedef struct {
    mb_vector u, x;
    expr weight;
} lever;
typedef ARENA_LIST(lever) lever_list;

static int32_t add_root(planner *plan, expr root)
{
    expr *added = ARENA_PUSH(&plan->scratch, plan->roots);
    if (added) *added = root;
    return (int32_t)plan->roots.count - 1;
}

static mb_probe *compile(planner *plan)
{
    mb_probe *probe = plan->scratch.failed ? NULL : mb_system_probe(plan->system, plan->roots.items, plan->roots.count);
    if (!probe) plan->scratch.failed = true;
    plan->roots.count = 0;
    return probe;
}

static void bind_terms(kernel_terms *terms, const mb_probe *probe)
{
    for (size_t i = 0; probe && i < terms->count; i++)
        terms->items[i].factor = probe->tape.results[terms->items[i].factor];
}

static lever_list levers_of(planner *plan, expr speed)
{
    lever_list levers = {0};
    const expr_variable_list variables = expr_variables(speed, &plan->scratch);
    for (size_t i = 0; i < variables.count; i++) {
        const mb_variable product = plan->scene->variables.items[variables.items[i]];
        if (product.kind != MB_PRODUCT || product.a.order + product.b.order != 1) continue;
        const expr weight = expr_derivative(speed, variables.items[i]);
        lever *added = expr_is_zero(weight) ? NULL : ARENA_PUSH(&plan->scratch, levers);
        if (added)
            *added = product.a.order ? (lever){product.b, product.a, weight} : (lever){product.a, product.b, weight};
    }
    return levers;
}

/* factor u^T (columns of x): a term for each attachment of x that is on a body, or on `only_body` if that is one. */
static void add_terms(planner *plan, kernel_terms *terms, expr factor, mb_vector u, mb_vector x, kernel_columns columns,
                      int32_t only_body)
{
    mb_system *system = plan->system;
    const kernel_difference along = kernel_difference_of(system, u), against = {along.minus, along.plus};
    for (int side = 0; side < 2 && !expr_is_zero(factor); side++) {
        const int32_t attachment = side ? x.minus : x.plus, body = system->attachments[attachment].body;
        if (body == MB_GROUND || (only_body != MB_NONE && body != only_body)) continue;
        kernel_term *term = ARENA_PUSH(&system->arena, *terms);
        if (!term) return;
        *term = (kernel_term){add_root(plan, factor), side ? against : along, attachment, columns};
        if (columns >= COLUMNS_VELOCITY) system->attachments[attachment].rated = system->bodies[body].rated = true;
    }
}

/* factor d(speed)/dv */
static void add_direction(planner *plan, kernel_terms *terms, expr factor, expr speed)
{
    const lever_list levers = levers_of(plan, speed);
    for (size_t i = 0; i < levers.count; i++) {
        const lever *l = &levers.items[i];
        add_terms(plan, terms, expr_mul(factor, l->weight), l->u, l->x, COLUMNS_JACOBIAN, MB_NONE);
    }
}

/* factor u . dx, by the positions and velocities, or by the velocity of one body alone. */
static void add_change(planner *plan, kernel_terms *terms, expr factor, mb_vector u, mb_vector x, int32_t only_body)
{
    const bool by_velocity_alone = x.held || only_body != MB_NONE;
    if (x.order == 1)
        add_terms(plan, terms, factor, u, x, by_velocity_alone ? COLUMNS_VELOCITY : COLUMNS_RATE, only_body);
    else if (x.order == 0 && !by_velocity_alone)
        add_terms(plan, terms, factor, u, x, COLUMNS_POSITION, MB_NONE);
}

static void add_differential(planner *plan, kernel_terms *terms, expr of, int32_t only_body)
{
    const expr_variable_list variables = expr_variables(of, &plan->scratch);
    for (size_t i = 0; i < variables.count; i++) {
        const mb_variable product = plan->scene->variables.items[variables.items[i]];
        if (product.kind != MB_PRODUCT) continue;
        const expr slope = expr_derivative(of, variables.items[i]);
        add_change(plan, terms, slope, product.a, product.b, only_body);
        add_change(plan, terms, slope, product.b, product.a, only_body);
    }
}

/* Sorts the terms from `first` on by their bodies, in the order in which those first occur, and adds a part for each.
 */
static void divide_into_parts(planner *plan, kernel_form *form, size_t first)
{
    const kernel_attachment *attachments = plan->system->attachments;
    kernel_term *terms = form->terms.items;
    for (size_t end = first; first < form->terms.count; first = end) {
        const int32_t body = attachments[terms[first].attachment].body;
        for (size_t i = first; i < form->terms.count; i++) {
            const kernel_term term = terms[i];
            if (attachments[term.attachment].body != body) continue;
            memmove(terms + end + 1, terms + end, (i - end) * sizeof *terms);
            terms[end++] = term;
        }
        kernel_part *part = ARENA_PUSH(&plan->system->arena, form->parts);
        if (part) *part = (kernel_part){body, (int32_t)(end - first)};
    }
}

static int32_t block_offset(planner *plan, int32_t row_body, int32_t column_body)
{
    mb_system *system = plan->system;
    const int32_t key[2] = {row_body, column_body};
    const size_t offset = lookup_add(&plan->block_index, &plan->scratch, key, sizeof key, system->block_value_count);
    if (offset == system->block_value_count) {
        kernel_block *block = ARENA_PUSH(&system->arena, system->blocks);
        if (block) *block = (kernel_block){row_body, column_body, (int32_t)offset};
        system->block_value_count += system->layout.bodies[row_body].nv * system->layout.bodies[column_body].nv;
    }
    return (int32_t)offset;
}

static void add_outer(planner *plan, kernel_derivatives *derivatives, kernel_outer outer)
{
    divide_into_parts(plan, &outer.left, 0);
    divide_into_parts(plan, &outer.right, 0);
    outer.blocks = ARENA_NEW(&plan->system->arena, int32_t, outer.left.parts.count * outer.right.parts.count);
    kernel_outer *added = outer.blocks ? ARENA_PUSH(&plan->system->arena, derivatives->outers) : NULL;
    if (!added) return;
    *added = outer;
    for (size_t m = 0; m < outer.left.parts.count; m++)
        for (size_t n = 0; n < outer.right.parts.count; n++)
            *outer.blocks++ = block_offset(plan, outer.left.parts.items[m].body, outer.right.parts.items[n].body);
}

static void add_bends(planner *plan, expr sigma, mb_vector u, mb_vector x)
{
    mb_system *system = plan->system;
    for (int sides = 0; sides < 4 && !expr_is_zero(sigma); sides++) {
        const int32_t pulled = sides & 1 ? x.minus : x.plus, turned = sides & 2 ? u.minus : u.plus;
        const int32_t row_body = system->attachments[pulled].body, column_body = system->attachments[turned].body;
        if (row_body == MB_GROUND || column_body == MB_GROUND) continue;
        const expr signed_sigma = sides == 1 || sides == 2 ? expr_negate(sigma) : sigma;
        const int32_t pair[2] = {pulled, turned};
        const size_t root = lookup_add(&plan->bend_index, &plan->scratch, pair, sizeof pair, plan->roots.count);
        if (root < plan->roots.count) { /* one bend serves all loads between the same two attachments */
            plan->roots.items[root] = expr_add(plan->roots.items[root], signed_sigma);
            continue;
        }
        const int32_t factor = add_root(plan, signed_sigma);
        kernel_bend *bend = ARENA_PUSH(&system->arena, system->curvature.bends);
        const int32_t width = (int32_t)system->layout.bodies[column_body].nv;
        if (bend) *bend = (kernel_bend){factor, pulled, turned, block_offset(plan, row_body, column_body), width};
    }
}

static void compile_derivatives(planner *plan, kernel_derivatives *derivatives)
{
    const mb_probe *probe = derivatives->probe = compile(plan);
    for (size_t i = 0; i < derivatives->outers.count; i++) {
        bind_terms(&derivatives->outers.items[i].left.terms, probe);
        bind_terms(&derivatives->outers.items[i].right.terms, probe);
    }
    for (size_t i = 0; probe && i < derivatives->bends.count; i++)
        derivatives->bends.items[i].factor = probe->tape.results[derivatives->bends.items[i].factor];
    bind_terms(&derivatives->pulls, probe);
}

static void plan_slopes(planner *plan)
{
    for (size_t i = 0; i < plan->loads.count; i++) {
        const mb_scene_load *load = &plan->loads.items[i];
        kernel_outer outer = {0};
        add_differential(plan, &outer.right.terms, load->effort,
                         load->flags & MB_LOAD_ONE_VELOCITY ? load->varied_body : MB_NONE);
        if (outer.right.terms.count == 0) continue;
        add_direction(plan, &outer.left.terms, mb_number(plan->scene, 1), load->speed);
        add_outer(plan, &plan->system->slopes, outer);
    }
    compile_derivatives(plan, &plan->system->slopes);
}

static void plan_lever_curvature(planner *plan, expr effort, const lever *l)
{
    kernel_derivatives *curvature = &plan->system->curvature;
    const expr sigma = expr_mul(effort, l->weight);
    kernel_outer outer = {0};
    add_differential(plan, &outer.right.terms, l->weight, MB_NONE);
    if (outer.right.terms.count > 0) {
        add_terms(plan, &outer.left.terms, effort, l->u, l->x, COLUMNS_JACOBIAN, MB_NONE);
        add_outer(plan, curvature, outer);
    }
    if (!l->u.held) add_bends(plan, sigma, l->u, l->x);
    if (!l->x.held) add_terms(plan, &curvature->pulls, sigma, l->u, l->x, COLUMNS_JACOBIAN, MB_NONE);
}

static void plan_curvature(planner *plan)
{
    for (size_t i = 0; i < plan->loads.count; i++) {
        const mb_scene_load *load = &plan->loads.items[i];
        if (load->flags & MB_LOAD_NO_CURVATURE) continue;
        const lever_list levers = levers_of(plan, load->speed);
        for (size_t n = 0; n < levers.count; n++)
            plan_lever_curvature(plan, load->effort, &levers.items[n]);
    }
    compile_derivatives(plan, &plan->system->curvature);
}

static void plan_forces(planner *plan)
{
    mb_system *system = plan->system;
    const mb_scene *scene = plan->scene;
    for (size_t i = 0; i < scene->rows.count; i++)
        add_root(plan, scene->rows.items[i].gap);
    for (size_t i = 0; i < scene->memories.count; i++) {
        if (scene->memories.items[i].kind != MB_MEMORY_TRIAL) continue;
        int32_t *index = ARENA_PUSH(&system->arena, system->trial_memories);
        if (index) *index = (int32_t)i;
        add_root(plan, scene->memories.items[i].next);
    }
    for (size_t i = scene->omitted & MB_OMIT_DERIVATIVES ? scene->rows.count : 0; i < plan->loads.count; i++) {
        const mb_scene_load *load = &plan->loads.items[i];
        if (!(load->flags & MB_LOAD_MATRIX_ONLY)) add_direction(plan, &system->force_terms, load->effort, load->speed);
    }
    system->forces = compile(plan);
    bind_terms(&system->force_terms, system->forces);
}

static void add_row(planner *plan, kernel_rows *rows, expr speed)
{
    kernel_form *form = &rows->form;
    const size_t first_term = form->terms.count, first_part = form->parts.count;
    add_direction(plan, &form->terms, mb_number(plan->scene, 1), speed);
    divide_into_parts(plan, form, first_term);
    const size_t count = form->parts.count - first_part;
    int32_t *bodies = ARENA_NEW(&plan->system->arena, int32_t, count);
    for (size_t n = 0; bodies && n < count; n++) {
        bodies[n] = form->parts.items[first_part + n].body;
        rows->value_count += plan->system->layout.bodies[bodies[n]].nv;
    }
    rows->rows[rows->count++] = (mb_row){bodies, count, NULL};
}

static void plan_rows(planner *plan, kernel_rows *rows, size_t first_load, size_t end)
{
    rows->rows = ARENA_NEW(&plan->system->arena, mb_row, end - first_load);
    for (size_t i = first_load; rows->rows && i < end && i < plan->loads.count; i++)
        add_row(plan, rows, plan->loads.items[i].speed);
    rows->probe = compile(plan);
    bind_terms(&rows->form.terms, rows->probe);
}

static void store_rows(const mb_system *system, kernel_rows *rows, double *values)
{
    rows->values = values;
    for (size_t i = 0; i < rows->count; i++) {
        rows->rows[i].values = values;
        for (size_t n = 0; n < rows->rows[i].body_count; n++)
            values += system->layout.bodies[rows->rows[i].bodies[n]].nv;
    }
}

static void plan_probes(planner *plan)
{
    mb_system *system = plan->system;
    mb_scene *scene = plan->scene;
    const mb_scene_row *rows = scene->rows.items;
    for (size_t i = 0; i < scene->rows.count; i++)
        add_root(plan, rows[i].gap);
    system->gaps = compile(plan);
    for (size_t i = 0; i < scene->rows.count; i++)
        add_root(plan, rows[i].rate);
    system->gap_rates = compile(plan);
    for (size_t i = 0; i < scene->rows.count; i++)
        add_root(plan, rows[i].acceleration.graph ? rows[i].acceleration : mb_rate(scene, rows[i].rate));
    system->gap_accelerations = compile(plan);
    for (size_t i = 0; i < scene->loads.count; i++)
        add_root(plan, scene->loads.items[i].flags & MB_LOAD_MATRIX_ONLY ? mb_number(scene, 0)
                                                                         : scene->loads.items[i].effort);
    system->efforts = compile(plan);
    for (size_t i = 0; i < scene->memories.count; i++)
        add_root(plan, scene->memories.items[i].next);
    system->memories = compile(plan);
}

static bool list_loads(planner *plan)
{
    mb_scene *scene = plan->scene;
    for (size_t i = 0; i < scene->rows.count + scene->loads.count; i++) {
        mb_scene_load *load = ARENA_PUSH(&plan->scratch, plan->loads);
        if (!load) return false;
        if (i < scene->rows.count)
            *load = (mb_scene_load){.effort = expr_negate(mb_multiplier(scene, (int32_t)i)),
                                    .speed = scene->rows.items[i].rate,
                                    .flags = scene->rows.items[i].flags};
        else
            *load = scene->loads.items[i - scene->rows.count];
    }
    return true;
}

bool kernel_plan(mb_system *system)
{
    planner plan = {.system = system, .scene = system->layout.scene};
    for (size_t b = 0; b < system->layout.body_count; b++)
        block_offset(&plan, (int32_t)b, (int32_t)b);
    if (list_loads(&plan)) {
        plan_forces(&plan);
        plan_rows(&plan, &system->constraint_rows, 0, system->layout.row_count);
        plan_rows(&plan, &system->load_rows, system->layout.row_count, plan.loads.count);
        if (plan.scene->omitted & MB_OMIT_DERIVATIVES) plan.loads.count = 0;
        plan_slopes(&plan);
        plan_curvature(&plan);
        plan_probes(&plan);
    }
    const size_t spare_lane = 1; /* the last three turns are written as four lanes */
    system->values = ARENA_NEW(&system->arena, double,
                               system->block_value_count + 2 * system->constraint_rows.value_count + spare_lane);
    double *load_values = ARENA_NEW(&system->arena, double, system->load_rows.value_count);
    const bool complete = !plan.scratch.failed && !system->arena.failed;
    arena_free(&plan.scratch);
    if (!complete) return false;
    store_rows(system, &system->constraint_rows, system->values + system->block_value_count);
    store_rows(system, &system->load_rows, load_values);
    return true;
}
