/* model/expr/switches.c: finds comparisons, kinks, stairs and splines in the graph. */
#include "model/expr/switches.h"

#include "model/expr/node.h"

enum { ON_VARIABLE = 1, ON_OTHERS = 2 };

/* Copies of the operations whose operands depend on the variable alone: making new nodes spoils the walk. */
typedef ARENA_LIST(expr_operation) operation_list;
static operation_list operations_in(const expr *roots, size_t count, int32_t variable, arena *a)
{
    operation_list found = {0};
    expr_graph *graph = roots->graph;
    const expr_node_list *walked = expr_walk(graph, roots, count, true);
    for (size_t i = 0; i < walked->count; i++) {
        expr_node *node = &graph->nodes.items[walked->items[i]];
        expr_operation *o = &node->operation;
        node->slot = o->code != EXPR_VARIABLE ? 0 : o->a == variable ? ON_VARIABLE : ON_OTHERS;
        for (int k = 0; k < expr_operand_count(o); k++)
            node->slot |= graph->nodes.items[*expr_operand(o, k)].slot;
        expr_operation *copy = node->slot == ON_VARIABLE ? ARENA_PUSH(a, found) : NULL;
        if (copy) *copy = *o;
    }
    return found;
}

/* The argument is no expression if the operation is smooth. */
static expr_switch switch_of(expr_graph *graph, expr_operation o)
{
    const expr a = {graph, o.a}, b = {graph, o.b};
    switch ((expr_code)o.code) {
    case EXPR_LESS:
    case EXPR_LESS_EQUAL:
    case EXPR_MIN:
    case EXPR_MAX: return (expr_switch){EXPR_AT_ZERO, expr_sub(a, b)};
    case EXPR_ATAN2: return (expr_switch){EXPR_AT_ZERO, a};
    case EXPR_SPLINE: return (expr_switch){EXPR_AT_KNOTS, a, o.curve};
    case EXPR_MOD: return (expr_switch){EXPR_AT_STAIRS, expr_call("trunc", (expr[]){expr_div(a, b)}, 1)};
    case EXPR_FUNCTION:
        if (expr_primitives[o.detail].shape == EXPR_KINKED) return (expr_switch){EXPR_AT_ZERO, a};
        if (expr_primitives[o.detail].shape == EXPR_STAIRCASE)
            return (expr_switch){EXPR_AT_STAIRS, expr_make(graph, o)};
        return (expr_switch){0};
    default: return (expr_switch){0};
    }
}

expr_switch_list expr_switches(const expr *roots, size_t count, int32_t variable, arena *a)
{
    expr_switch_list list = {0};
    if (count == 0) return list;
    const operation_list operations = operations_in(roots, count, variable, a);
    for (size_t i = 0; i < operations.count; i++) {
        const expr_switch found = switch_of(roots->graph, operations.items[i]);
        expr_switch *item = found.argument.graph ? ARENA_PUSH(a, list) : NULL;
        if (item) *item = found;
    }
    return list;
}

bool expr_is_affine(expr of)
{
    const expr_node_list *walked = expr_walk(of.graph, &of, 1, true);
    const expr_node *nodes = of.graph->nodes.items;
    for (size_t i = 0; i < walked->count; i++) {
        const expr_operation *o = &nodes[walked->items[i]].operation;
        const bool linear = o->code <= EXPR_NEGATE || o->code == EXPR_ADD || o->code == EXPR_SUB;
        const bool scaled =
            (o->code == EXPR_MUL && nodes[o->a].operation.code == EXPR_CONSTANT) ||
            ((o->code == EXPR_MUL || o->code == EXPR_DIV) && nodes[o->b].operation.code == EXPR_CONSTANT);
        if (!linear && !scaled) return false;
    }
    return true;
}
