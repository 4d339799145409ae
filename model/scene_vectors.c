/* model/scene_vectors.c: the variables of a scene: attached vectors, their products, and rates by the chain rule. */
#include <string.h>

#include "model/expr/tape.h"
#include "model/scene.h"

static mb_vector attach(mb_scene *scene, mb_attachment_kind kind, int32_t body, const mb_node *node, mb_vec3 local)
{
    const int16_t order = kind == MB_SPIN || kind == MB_BODY_SPIN ? 1 : 0;
    if (kind != MB_POINT && kind != MB_DIRECTION) local = MB_ZERO;
    if (body == MB_GROUND) {
        if (kind == MB_EULER_SCALAR) local = mb_axis(0);
        kind = MB_DIRECTION;
    }
    if (kind == MB_DIRECTION && local.x == 0 && local.y == 0 && local.z == 0) return (mb_vector){.order = order};

    const mb_attachment attachment = {kind, body, mb_add(local, MB_ZERO), node}; /* the sum turns -0 into 0 */
    const size_t count = scene->attachments.count;
    const size_t index = lookup_add(&scene->attachment_index, &scene->arena, &attachment, sizeof attachment, count);
    if (index == count) {
        mb_attachment *added = ARENA_PUSH(&scene->arena, scene->attachments);
        if (added) *added = attachment;
    }
    return (mb_vector){.plus = scene->arena.failed ? 0 : (int32_t)index, .order = order};
}

mb_vector mb_attach(mb_scene *scene, mb_attachment_kind kind, int32_t body, mb_vec3 local)
{
    return attach(scene, kind, body, NULL, local);
}

static mb_vec3 in_body_axes(const mb_body *body, mb_vec3 global)
{
    return mb_apply_transposed(mb_rotation(body->orientation), global);
}

mb_vector mb_node_point(mb_scene *scene, int32_t body, const mb_node *node, mb_vec3 at)
{
    if (body == MB_GROUND) return mb_fixed(scene, at);
    const mb_body *on = &scene->model->bodies.items[body];
    return attach(scene, MB_POINT, body, node, in_body_axes(on, mb_sub(at, on->position)));
}

mb_vector mb_node_direction(mb_scene *scene, int32_t body, const mb_node *node, mb_vec3 along)
{
    if (body == MB_GROUND) return mb_fixed(scene, along);
    return attach(scene, MB_DIRECTION, body, node, in_body_axes(&scene->model->bodies.items[body], along));
}

mb_vector mb_point(mb_scene *scene, int32_t body, mb_vec3 at)
{
    return mb_node_point(scene, body, NULL, at);
}

mb_vector mb_direction(mb_scene *scene, int32_t body, mb_vec3 along)
{
    return mb_node_direction(scene, body, NULL, along);
}

mb_vector mb_spin(mb_scene *scene, int32_t body)
{
    return mb_attach(scene, MB_SPIN, body, MB_ZERO);
}

mb_vector mb_fixed(mb_scene *scene, mb_vec3 constant)
{
    return mb_attach(scene, MB_DIRECTION, MB_GROUND, constant);
}

mb_vector mb_minus(mb_vector a, mb_vector b)
{
    a.minus = b.plus;
    return a;
}

mb_vector mb_ddt(mb_vector a)
{
    a.order++;
    return a;
}

mb_vector mb_held(mb_vector a)
{
    a.held = 1;
    return a;
}

mb_vector mb_separation(mb_scene *scene, mb_point_pair ends)
{
    const mb_vector first = mb_point(scene, ends.body1, ends.point1);
    return mb_minus(first, mb_point(scene, ends.body2, ends.point2));
}

static expr variable(mb_scene *scene, mb_variable wanted)
{
    const size_t count = scene->variables.count;
    const size_t index = lookup_add(&scene->variable_index, &scene->arena, &wanted, sizeof wanted, count);
    if (index == count) {
        mb_variable *added = ARENA_PUSH(&scene->arena, scene->variables);
        if (added) *added = wanted;
    }
    return scene->arena.failed ? mb_number(scene, NAN) : expr_variable(scene->graph, (int32_t)index);
}

static bool is_fixed(const mb_scene *scene, int32_t attachment)
{
    return scene->attachments.items[attachment].body == MB_GROUND;
}

/* One spelling for each vector, so that equal products become one variable. */
static mb_vector canonical(const mb_scene *scene, mb_vector a)
{
    if (a.order > 0 && is_fixed(scene, a.plus)) a.plus = 0;
    if (a.order > 0 && is_fixed(scene, a.minus)) a.minus = 0;
    return a.plus == a.minus ? (mb_vector){0} : a;
}

static mb_vec3 attachment_in_model_pose(const mb_scene *scene, int32_t index)
{
    const mb_attachment *attachment = &scene->attachments.items[index];
    if (attachment->body == MB_GROUND) return attachment->local;
    const mb_body *body = &scene->model->bodies.items[attachment->body];
    if (attachment->kind == MB_EULER_SCALAR) return (mb_vec3){body->orientation.e0, 0, 0};
    if (attachment->kind == MB_EULER_VECTOR) return body->orientation.e;
    const mb_vec3 turned = mb_apply(mb_rotation(body->orientation), attachment->local);
    return attachment->kind == MB_POINT ? mb_add(body->position, turned) : turned;
}

static double product_in_model_pose(const mb_scene *scene, mb_vector a, mb_vector b)
{
    if (a.order > 0 || b.order > 0) return 0;
    return mb_inner(mb_sub(attachment_in_model_pose(scene, a.plus), attachment_in_model_pose(scene, a.minus)),
                    mb_sub(attachment_in_model_pose(scene, b.plus), attachment_in_model_pose(scene, b.minus)));
}

expr mb_dot(mb_scene *scene, mb_vector a, mb_vector b)
{
    a = canonical(scene, a);
    b = canonical(scene, b);
    if (a.plus == a.minus || b.plus == b.minus) return mb_number(scene, 0);
    if (a.order > 2 || b.order > 2) return mb_number(scene, NAN);
    if (is_fixed(scene, a.plus) && is_fixed(scene, a.minus) && is_fixed(scene, b.plus) && is_fixed(scene, b.minus))
        return mb_number(scene, product_in_model_pose(scene, a, b));
    const bool in_order = memcmp(&a, &b, sizeof a) <= 0;
    return variable(scene, (mb_variable){MB_PRODUCT, 0, in_order ? a : b, in_order ? b : a});
}

expr mb_distance(mb_scene *scene, mb_point_pair ends)
{
    const mb_vector d = mb_separation(scene, ends);
    return expr_sqrt(mb_dot(scene, d, d));
}

expr mb_number(mb_scene *scene, double value)
{
    return expr_constant(scene->graph, value);
}

expr mb_time(mb_scene *scene)
{
    return variable(scene, (mb_variable){.kind = MB_TIME});
}

expr mb_input(mb_scene *scene, int32_t input)
{
    return variable(scene, (mb_variable){.kind = MB_INPUT, .index = input});
}

expr mb_multiplier(mb_scene *scene, int32_t row)
{
    return variable(scene, (mb_variable){.kind = MB_MULTIPLIER, .index = row});
}

expr mb_memory(mb_scene *scene, mb_memory_kind kind, double initial, int32_t *index)
{
    mb_scene_memory *memory = ARENA_PUSH(&scene->arena, scene->memories);
    *index = memory ? (int32_t)scene->memories.count - 1 : MB_NONE;
    if (!memory) return mb_number(scene, NAN);
    const expr value = variable(scene, (mb_variable){.kind = MB_MEMORY, .index = *index});
    *memory = (mb_scene_memory){.kind = kind, .element = scene->element, .initial = initial, .next = value};
    return value;
}

/* The part of (a . b)' that comes from a. */
static expr half_product_rate(mb_scene *scene, mb_vector a, mb_vector b)
{
    return a.held && a.order == 0 ? mb_number(scene, 0) : mb_dot(scene, mb_ddt(a), b);
}

static expr variable_rate(mb_scene *scene, mb_variable of)
{
    if (of.kind != MB_PRODUCT) return mb_number(scene, of.kind == MB_TIME ? 1 : 0);
    const expr first = half_product_rate(scene, of.a, of.b);
    return expr_add(first, half_product_rate(scene, of.b, of.a));
}

expr mb_rate(mb_scene *scene, expr of)
{
    const expr_variable_list variables = expr_variables(of, &scene->arena);
    expr rate = mb_number(scene, 0);
    for (size_t i = 0; i < variables.count; i++) {
        const int32_t index = variables.items[i];
        const expr inner = variable_rate(scene, scene->variables.items[index]);
        if (!expr_is_zero(inner)) rate = expr_add(rate, expr_mul(expr_derivative(of, index), inner));
    }
    return rate;
}

static double variable_at(const mb_scene *scene, const mb_variable *of, double t)
{
    switch (of->kind) {
    case MB_TIME: return t;
    case MB_INPUT: return scene->model->inputs.items[of->index].value;
    case MB_MEMORY: return scene->memories.items[of->index].initial;
    case MB_PRODUCT: return product_in_model_pose(scene, of->a, of->b);
    case MB_MULTIPLIER: break;
    }
    return 0;
}

double mb_value_at(mb_scene *scene, expr of, double t)
{
    arena scratch = {0};
    expr_tape tape;
    double value = NAN;
    if (expr_tape_compile(&scratch, &of, 1, &tape)) {
        for (size_t i = 0; i < tape.variable_count; i++)
            tape.values[i] = variable_at(scene, &scene->variables.items[tape.variables[i]], t);
        expr_tape_run(&tape);
        value = tape.values[tape.results[0]];
    } else {
        scene->arena.failed = true;
    }
    arena_free(&scratch);
    return value;
}
