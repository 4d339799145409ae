/* model/expr/native.c: functions of many arguments that are computed by C code.
 *
 * A node has three operands at most, so a call is a small graph with side effects on one record: a node for each
 * argument stores it there, their sum makes the node of the call wait for them all, and a node for each result or slope
 * fetches it afterwards. */
#include "model/expr/node.h"

static expr call_node(expr_code code, expr operand, expr_native_call *call, bool slopes, size_t index)
{
    return expr_make(
        operand.graph,
        (expr_operation){
            .code = (uint8_t)code, .detail = slopes, .order = (int16_t)index, .a = operand.node, .call = call});
}

void expr_native_apply(expr_native function, const expr *arguments, expr *results)
{
    expr_graph *graph = arguments->graph;
    arena *a = &graph->arena;
    const expr_native_call fresh = {.function = function,
                                    .arguments = arena_copy(a, arguments, function.argument_count, sizeof *arguments),
                                    .values = ARENA_NEW(a, double, function.argument_count),
                                    .results = ARENA_NEW(a, double, function.result_count),
                                    .slopes = ARENA_NEW(a, double, function.result_count *function.argument_count)};
    expr_native_call *call = a->failed ? NULL : arena_copy(a, &fresh, 1, sizeof fresh);
    for (size_t i = 0; i < function.result_count; i++)
        results[i] = (expr){graph, 0};
    if (!call) return;
    call->stored = expr_constant(graph, 0);
    for (size_t i = 0; i < function.argument_count; i++)
        call->stored = expr_add(call->stored, call_node(EXPR_ARGUMENT, arguments[i], call, false, i));
    const expr computed = call_node(EXPR_NATIVE, call->stored, call, false, 0);
    for (size_t i = 0; i < function.result_count; i++)
        results[i] = call_node(EXPR_RESULT, computed, call, false, i);
}

expr expr_native_slope(expr_native_call *call, size_t result, size_t argument)
{
    const expr computed = call_node(EXPR_NATIVE, call->stored, call, true, 0);
    return call_node(EXPR_RESULT, computed, call, true, result * call->function.argument_count + argument);
}

/* Several tapes ask for the same state, so the function runs only when an argument has changed. */
double expr_native_value(const expr_operation *o, double operand)
{
    expr_native_call *call = o->call;
    if (o->code == EXPR_RESULT) return (o->detail ? call->slopes : call->results)[o->order];
    if (o->code == EXPR_ARGUMENT) {
        if (call->values[o->order] != operand) call->has_results = call->has_slopes = false;
        call->values[o->order] = operand;
    } else if (!(o->detail ? call->has_slopes : call->has_results)) {
        call->function.compute(call->function.context, call->values, call->results, o->detail ? call->slopes : NULL);
        call->has_results = true;
        call->has_slopes = o->detail;
    }
    return 0;
}
