/* model/expr/derivative.c: the rules of differentiation, applied from the leaves up without recursion. */
#include "model/expr/node.h"

typedef struct {
    int32_t node, variable;
} derivative_key;

/* The node of a derivative that is 0 or was made before; otherwise -1. */
static int32_t known(expr_graph *graph, int32_t node, int32_t variable, expr zero)
{
    if (!(graph->nodes.items[node].depends >> (variable & 63) & 1)) return zero.node;
    const derivative_key key = {node, variable};
    const size_t found = lookup_find(&graph->derivatives, &key, sizeof key);
    return found == LOOKUP_NONE ? -1 : (int32_t)found;
}

/* Whether the rule of an operation uses the derivative of this operand. */
static bool varies_with(const expr_operation *operation, int operand)
{
    switch (operation->code) {
    case EXPR_LESS:
    case EXPR_LESS_EQUAL:
    case EXPR_EQUAL:
    case EXPR_RESULT: return false;
    case EXPR_UNWRAP: return operand == 0;
    case EXPR_LIKE:
    case EXPR_CHOOSE: return operand > 0;
    default: return true;
    }
}

static expr unary_rule(expr f, expr_operation operation, expr da)
{
    if (operation.code == EXPR_NEGATE) return expr_negate(da);
    if (operation.code == EXPR_SQRT) return expr_chain(expr_div(expr_constant(f.graph, 0.5), f), da);
    if (operation.code == EXPR_FUNCTION) {
        const expr_primitive *function = &expr_primitives[operation.detail];
        const expr slope = expr_formula(function->slope, (expr[]){{f.graph, operation.a}, f}, 2);
        return function->shape == EXPR_STEEP ? expr_chain(slope, da) : expr_mul(slope, da);
    }
    operation.order++;
    return expr_mul(expr_make(f.graph, operation), da);
}

/* d(a^b) = b a^(b - 1) da + a^b log(a) db */
static expr power_rule(expr f, expr a, expr b, expr da, expr db)
{
    const expr by_base = expr_chain(expr_chain(b, expr_pow(a, expr_shift(b, -1))), da);
    return expr_is_zero(db) ? by_base : expr_add(by_base, expr_chain(expr_chain(f, expr_call("log", &a, 1)), db));
}

/* `d` holds the derivatives of the operands, which are not all 0. */
static expr rule(expr f, expr_operation operation, const expr d[3])
{
    if (expr_operand_count(&operation) == 1) return unary_rule(f, operation, d[0]);
    const expr a = {f.graph, operation.a}, b = {f.graph, operation.b}, da = d[0], db = d[1];
    switch (operation.code) {
    case EXPR_ADD: return expr_add(da, db);
    case EXPR_SUB: return expr_sub(da, db);
    case EXPR_MUL:
        return a.node == b.node ? expr_mul(expr_scale(2, a), da) : expr_add(expr_mul(da, b), expr_mul(a, db));
    case EXPR_CHAIN: return expr_add(expr_chain(da, b), expr_chain(a, db));
    case EXPR_DIV: return expr_div(expr_sub(da, expr_mul(f, db)), b);
    case EXPR_POW: return power_rule(f, a, b, da, db);
    case EXPR_ATAN2:
        return expr_div(expr_sub(expr_mul(b, da), expr_mul(a, db)), expr_add(expr_mul(a, a), expr_mul(b, b)));
    case EXPR_MOD: return expr_sub(da, expr_mul(expr_formula("round((a - c) / b)", (expr[]){a, b, f}, 3), db));
    case EXPR_MIN: return expr_choose(expr_less_equal(a, b), da, db);
    case EXPR_MAX: return expr_choose(expr_less_equal(b, a), da, db);
    case EXPR_CHOOSE: return expr_choose(a, d[1], d[2]);
    case EXPR_LIKE: return db;
    default: return da; /* EXPR_UNWRAP */
    }
}

/* The chain rule over the arguments of a native call. No expression if some of them had to be added to those pending.
 */
static expr native_rule(expr_graph *graph, expr_operation result, int32_t variable, expr zero)
{
    expr_native_call *call = result.call;
    expr sum = zero;
    bool waits = false;
    for (size_t i = 0; i < call->function.argument_count; i++) {
        const expr inner = {graph, known(graph, call->arguments[i].node, variable, zero)};
        if (inner.node < 0) {
            expr_push(graph, &graph->pending, call->arguments[i].node);
            waits = true;
        } else if (!waits && inner.node != zero.node) {
            sum = expr_add(sum, expr_mul(expr_native_slope(call, (size_t)result.order, i), inner));
        }
    }
    return waits ? (expr){0} : sum;
}

/* Differentiates one node, or else adds the operands that it waits for to those pending. */
static void advance(expr f, int32_t variable, expr zero)
{
    expr_graph *graph = f.graph;
    expr_operation operation = graph->nodes.items[f.node].operation;
    expr d[3] = {zero, zero, zero};
    bool waits = false, varies = false;
    for (int i = 0; i < expr_operand_count(&operation); i++) {
        if (!varies_with(&operation, i)) continue;
        const int32_t operand = *expr_operand(&operation, i);
        d[i].node = known(graph, operand, variable, zero);
        if (d[i].node < 0) expr_push(graph, &graph->pending, operand);
        waits = waits || d[i].node < 0;
        varies = varies || d[i].node != zero.node;
    }
    if (waits) return;
    expr result = varies ? rule(f, operation, d) : zero;
    if (operation.code == EXPR_VARIABLE && operation.a == variable) result = expr_constant(graph, 1);
    if (operation.code == EXPR_RESULT && !operation.detail) result = native_rule(graph, operation, variable, zero);
    if (!result.graph) return;
    const derivative_key key = {f.node, variable};
    lookup_add(&graph->derivatives, &graph->arena, &key, sizeof key, (size_t)result.node);
}

expr expr_derivative(expr of, int32_t variable)
{
    expr_graph *graph = of.graph;
    const expr zero = expr_constant(graph, 0);
    expr_node_list *pending = &graph->pending;
    pending->count = 0;
    expr_push(graph, pending, of.node);
    while (!expr_graph_failed(graph)) {
        const int32_t node = pending->items[pending->count - 1], result = known(graph, node, variable, zero);
        if (result < 0)
            advance((expr){graph, node}, variable, zero);
        else if (--pending->count == 0)
            return (expr){graph, result};
    }
    return (expr){graph, 0};
}
