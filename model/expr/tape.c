/* model/expr/tape.c: the values are the variables, then the constants, then one for each operation. */
#include "model/expr/tape.h"

#include "base/lanes.h"
#include "model/expr/node.h"

typedef struct {
    size_t variables, constants, operations;
} slot_counts;

static slot_counts count_slots(const expr_graph *graph, const expr_node_list *walked)
{
    slot_counts counts = {0};
    for (size_t i = 0; i < walked->count; i++) {
        const uint8_t code = graph->nodes.items[walked->items[i]].operation.code;
        if (code == EXPR_VARIABLE)
            counts.variables++;
        else if (code == EXPR_CONSTANT)
            counts.constants++;
        else if (code != EXPR_LIKE)
            counts.operations++;
    }
    return counts;
}

/* Gives each node its slot, and fills in the tape's arrays. */
static void emit(expr_graph *graph, const expr_node_list *walked, const expr_tape *tape, int32_t *variables,
                 expr_operation *operations)
{
    expr_node *nodes = graph->nodes.items;
    int32_t variable = 0, constant = (int32_t)tape->variable_count, computed = (int32_t)tape->first_computed;
    for (size_t i = 0; i < walked->count; i++) {
        expr_node *node = &nodes[walked->items[i]];
        expr_operation operation = node->operation;
        if (operation.code == EXPR_VARIABLE) {
            node->slot = variable++;
            variables[node->slot] = operation.a;
        } else if (operation.code == EXPR_CONSTANT) {
            node->slot = constant++;
            tape->values[node->slot] = operation.value;
        } else if (operation.code == EXPR_LIKE) {
            node->slot = nodes[operation.a].slot;
        } else {
            for (int k = 0; k < expr_operand_count(&operation); k++)
                *expr_operand(&operation, k) = nodes[*expr_operand(&operation, k)].slot;
            node->slot = computed++;
            *operations++ = operation;
        }
    }
}

bool expr_tape_compile(arena *a, const expr *roots, size_t count, expr_tape *out)
{
    *out = (expr_tape){0};
    if (count == 0) return true;
    expr_graph *graph = roots[0].graph;
    const expr_node_list *walked = expr_walk(graph, roots, count, false);
    const slot_counts counts = count_slots(graph, walked);
    double *values = ARENA_NEW(a, double, counts.variables + counts.constants + counts.operations);
    int32_t *variables = ARENA_NEW(a, int32_t, counts.variables), *results = ARENA_NEW(a, int32_t, count);
    expr_operation *operations = ARENA_NEW(a, expr_operation, counts.operations);
    if (!values || !variables || !results || !operations || expr_graph_failed(graph)) return false;
    *out = (expr_tape){.values = values,
                       .variables = variables,
                       .variable_count = counts.variables,
                       .results = results,
                       .result_count = count,
                       .operations = operations,
                       .operation_count = counts.operations,
                       .first_computed = counts.variables + counts.constants};
    emit(graph, walked, out, variables, operations);
    for (size_t i = 0; i < count; i++)
        results[i] = graph->nodes.items[roots[i].node].slot;
    return true;
}

WIDE void expr_tape_run(const expr_tape *tape)
{
    double *values = tape->values;
    const expr_operation *operations = tape->operations;
    const size_t count = tape->operation_count, first = tape->first_computed;
    for (size_t i = 0; i < count; i++) {
        const expr_operation *o = &operations[i];
        /* Most operations are these three, and a test is predicted better than the jump of a switch. */
        if (o->code == EXPR_MUL)
            values[first + i] = values[o->a] * values[o->b];
        else if (o->code == EXPR_ADD)
            values[first + i] = values[o->a] + values[o->b];
        else if (o->code == EXPR_SUB)
            values[first + i] = values[o->a] - values[o->b];
        else
            values[first + i] = expr_apply(o, values);
    }
}
