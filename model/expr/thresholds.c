#include "model/expr/thresholds.h"

#include "base/text.h"
#include "model/expr/node.h"

static expr_threshold function_threshold(const expr_primitive *function, expr a)
{
    if (function->shape == EXPR_KINKED || text_equal(function->name, "sign"))
        return (expr_threshold){EXPR_THRESHOLD_ZERO, a};
    if (function->shape == EXPR_STAIRCASE)
        return (expr_threshold){EXPR_THRESHOLD_WHOLE, function->value == round ? expr_shift(a, 0.5) : a};
    if (function->value == exp) return (expr_threshold){EXPR_THRESHOLD_BELL, a};
    if (function->value == tanh || function->value == atan || function->value == erf || function->value == erfc)
        return (expr_threshold){EXPR_THRESHOLD_SIGMOID, a};
    return (expr_threshold){0};
}

/* The argument is no expression if the operation has no threshold. A root, such as a distance, never passes 0. */
static expr_threshold threshold_of(expr_graph *graph, expr_operation o)
{
    const expr a = {graph, o.a}, b = {graph, o.b};
    switch ((expr_code)o.code) {
    case EXPR_LESS:
    case EXPR_LESS_EQUAL:
    case EXPR_MIN:
    case EXPR_MAX:
        if (graph->nodes.items[o.a].operation.code == EXPR_SQRT && expr_is_zero(b)) break;
        return (expr_threshold){EXPR_THRESHOLD_ZERO, o.a > o.b ? expr_sub(a, b) : expr_sub(b, a)};
    case EXPR_MOD: return (expr_threshold){EXPR_THRESHOLD_WHOLE, expr_div(a, b)};
    case EXPR_SPLINE: return (expr_threshold){EXPR_THRESHOLD_CURVE, a, o.curve};
    case EXPR_FUNCTION: return function_threshold(&expr_primitives[o.detail], a);
    default: break;
    }
    return (expr_threshold){0};
}

expr_threshold_list expr_thresholds(const expr *roots, size_t count, arena *a)
{
    expr_threshold_list list = {0};
    if (count == 0) return list;
    expr_graph *graph = roots->graph;
    const expr_node_list *walked = expr_walk(graph, roots, count, false);
    lookup seen = {0};
    for (size_t i = 0; i < walked->count; i++) {
        const expr_threshold found = threshold_of(graph, graph->nodes.items[walked->items[i]].operation);
        const uintptr_t key[] = {found.kind, (uintptr_t)found.argument.node, (uintptr_t)found.curve};
        if (!found.argument.graph || lookup_add(&seen, a, key, sizeof key, list.count) != list.count) continue;
        expr_threshold *item = ARENA_PUSH(a, list);
        if (item) *item = found;
    }
    return list;
}
