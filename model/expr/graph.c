/* model/expr/graph.c: the store of nodes, and walks over it. No walk recurses, so depth costs no stack. */
#include <stdlib.h>

#include "model/expr/node.h"

_Static_assert(sizeof(expr_operation) == 16, "an operation is a hash key and must have no padding");

static expr intern(expr_graph *graph, expr_operation operation, uint64_t depends)
{
    const expr failure = {graph, 0};
    const size_t next = graph->nodes.count;
    if (next == INT32_MAX) graph->arena.failed = true;
    if (graph->arena.failed) return failure;
    const size_t index = lookup_add(&graph->node_index, &graph->arena, &operation, sizeof operation, next);
    if (index == LOOKUP_NONE) return failure;
    if (index == next) {
        expr_node *node = ARENA_PUSH(&graph->arena, graph->nodes);
        if (!node) return failure;
        *node = (expr_node){.operation = operation, .depends = depends};
    }
    return (expr){graph, (int32_t)index};
}

expr_graph *expr_graph_create(void)
{
    expr_graph *graph = calloc(1, sizeof *graph);
    if (!graph) return NULL;
    expr_constant(graph, NAN);
    if (!expr_graph_failed(graph)) return graph;
    expr_graph_free(graph);
    return NULL;
}

void expr_graph_free(expr_graph *graph)
{
    if (graph) arena_free(&graph->arena);
    free(graph);
}

bool expr_graph_failed(const expr_graph *graph)
{
    return graph->arena.failed;
}

expr expr_constant(expr_graph *graph, double value)
{
    return intern(graph, (expr_operation){.code = EXPR_CONSTANT, .value = value == 0 ? 0 : value}, 0);
}

expr expr_variable(expr_graph *graph, int32_t variable)
{
    return intern(graph, (expr_operation){.code = EXPR_VARIABLE, .a = variable}, UINT64_C(1) << (variable & 63));
}

bool expr_is_constant(expr a, double *value)
{
    const expr_operation *operation = &a.graph->nodes.items[a.node].operation;
    if (operation->code != EXPR_CONSTANT) return false;
    if (value) *value = operation->value;
    return true;
}

bool expr_is_zero(expr a)
{
    double value = 1;
    return expr_is_constant(a, &value) && value == 0;
}

expr expr_make(expr_graph *graph, expr_operation operation)
{
    expr_operation on_values = operation;
    double values[3] = {0};
    uint64_t depends = 0;
    for (int i = 0; i < expr_operand_count(&operation); i++) {
        const int32_t operand = *expr_operand(&operation, i);
        if (!expr_is_constant((expr){graph, operand}, &values[i])) depends |= graph->nodes.items[operand].depends;
        *expr_operand(&on_values, i) = i;
    }
    return depends ? intern(graph, operation, depends) : expr_constant(graph, expr_apply(&on_values, values));
}

bool expr_push(expr_graph *graph, expr_node_list *list, int32_t node)
{
    int32_t *item = list->count < list->capacity ? &list->items[list->count++] : ARENA_PUSH(&graph->arena, *list);
    if (item) *item = node;
    return item != NULL;
}

/* A node is pending twice: as itself until its operands are pending too, and then as its complement. */
static bool walk_from(expr_graph *graph, int32_t root, bool with_stand_ins)
{
    expr_node_list *pending = &graph->pending;
    pending->count = 0;
    bool ok = expr_push(graph, pending, root);
    while (ok && pending->count > 0) {
        const int32_t index = pending->items[--pending->count];
        if (index < 0) {
            ok = expr_push(graph, &graph->walked, ~index);
            continue;
        }
        expr_node *node = &graph->nodes.items[index];
        if (node->visit == graph->visit) continue;
        node->visit = graph->visit;
        ok = expr_push(graph, pending, ~index);
        const bool value_only = node->operation.code == EXPR_LIKE && !with_stand_ins;
        for (int i = value_only ? 1 : expr_operand_count(&node->operation); ok && i-- > 0;)
            ok = expr_push(graph, pending, *expr_operand(&node->operation, i));
    }
    return ok;
}

const expr_node_list *expr_walk(expr_graph *graph, const expr *roots, size_t count, bool with_stand_ins)
{
    graph->visit++;
    graph->walked.count = 0;
    for (size_t i = 0; i < count; i++)
        if (!walk_from(graph, roots[i].node, with_stand_ins)) break;
    return &graph->walked;
}

static int compare_numbers(const void *a, const void *b)
{
    const int32_t left = *(const int32_t *)a, right = *(const int32_t *)b;
    return (left > right) - (left < right);
}

expr_variable_list expr_variables(expr of, arena *a)
{
    expr_variable_list list = {0};
    const expr_node_list *walked = expr_walk(of.graph, &of, 1, true);
    for (size_t i = 0; i < walked->count; i++) {
        const expr_operation *operation = &of.graph->nodes.items[walked->items[i]].operation;
        int32_t *item = operation->code == EXPR_VARIABLE ? ARENA_PUSH(a, list) : NULL;
        if (item) *item = operation->a;
    }
    if (list.count > 1) qsort(list.items, list.count, sizeof *list.items, compare_numbers);
    return list;
}
