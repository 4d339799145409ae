/* model/load/formulas.c: parameters and inputs, and every text that starts with = replaced by its value. Parameters
 * may use each other in any order; they wait on a stack of our own, so that a long chain needs no deep recursion. */
#include <string.h>

#include "model/expr/parse.h"
#include "model/load/loader.h"

typedef enum { UNTRIED, WAITING, KNOWN } progress;

typedef struct {
    loader *l;
    expr_graph *graph;
    const doc_node *parameters; /* parameter i has index i in the loader's law_names */
    progress *progress;
    ARENA_LIST(size_t) stack;
    const char *circular; /* a parameter that was needed while it waited */
} calculator;

bool load_claim_law_name(loader *l, const doc_node *entry)
{
    const bool reserved = expr_name_is_reserved(entry->key);
    if (!reserved && lookup_find_name(&l->law_names, entry->key) == LOOKUP_NONE)
        return lookup_add_name(&l->law_names, l->scratch, entry->key, l->law_names.count) != LOOKUP_NONE;
    load_refuse(l, entry, reserved ? "the name is reserved in expressions" : "a parameter or input has this name too");
    return load_remedy(l, "rename it");
}

void load_note_names(loader *l, const char *expression)
{
    for (const char *c = expression; *c;) {
        const size_t length = strcspn(c, " \t\n+-*/^(),<>=!");
        if (length > 0) lookup_add(&l->used_names, l->scratch, c, length, 0);
        c += length > 0 ? length : 1;
    }
}

static void postpone(calculator *c, size_t parameter)
{
    size_t *slot = ARENA_PUSH(c->l->scratch, c->stack);
    if (slot) *slot = parameter;
}

static bool parameter_value(void *context, const char *name, expr *out)
{
    calculator *c = context;
    const size_t index = lookup_find_name(&c->l->law_names, name);
    if (index >= c->parameters->children.count) return false;
    if (c->progress[index] == WAITING) c->circular = c->parameters->children.items[index]->key;
    if (c->progress[index] == UNTRIED) postpone(c, index);
    *out = c->progress[index] == KNOWN ? expr_constant(c->graph, c->parameters->children.items[index]->number)
                                       : expr_variable(c->graph, 0);
    return true;
}

static const char *closest_parameter(void *context, const char *name)
{
    const calculator *c = context;
    return load_closest_key(c->l, name, c->parameters);
}

/* Turns a formula into its number, unless it needs parameters that are not known yet: those go on the stack. */
static bool calculate(calculator *c, doc_node *node)
{
    loader *l = c->l;
    const char *formula = node->kind == DOC_TEXT ? node->text + strspn(node->text, " \t\n") : "";
    if (*formula != '=') return true;
    const expr_scope scope = {.context = c,
                              .value = parameter_value,
                              .closest = closest_parameter,
                              .freedyn2_only = l->model->freedyn2_only,
                              .allowed = "parameters only, since it starts with =; a law is written without ="};
    const size_t waiting = c->stack.count;
    const char *text = formula + 1 + strspn(formula + 1, " \t");
    expr result = {0};
    if (!load_passed(l, expr_parse(c->graph, text, &scope, node->where, &result, l->diag))) return false;
    if (expr_graph_failed(c->graph)) return load_passed(l, diag_no_memory(l->diag));
    if (c->circular) {
        load_refuse(l, node, "its formula uses \"%s\", which depends on it in turn", c->circular);
        return load_remedy(l, "give one parameter of the circle a number");
    }
    if (c->stack.count > waiting) return true;
    if (!expr_is_constant(result, &node->number) || !isfinite(node->number)) {
        load_refuse(l, node, "the formula %s has no finite value", formula);
        return load_remedy(l, "look for a division by 0, or a root or logarithm of a negative number");
    }
    load_note_names(l, text);
    node->kind = DOC_NUMBER;
    node->text = NULL;
    return true;
}

static bool calculate_parameter(calculator *c, size_t wanted)
{
    postpone(c, wanted);
    while (c->stack.count > 0) {
        const size_t height = c->stack.count, index = c->stack.items[height - 1];
        doc_node *node = c->parameters->children.items[index];
        load_enter(c->l, "parameter", node);
        c->progress[index] = WAITING;
        if (!calculate(c, node)) return false;
        if (c->stack.count > height) continue;
        if (!load_number(c->l, node, "its value", &(double){0})) return false;
        c->progress[index] = KNOWN;
        c->stack.count--;
    }
    return !c->l->scratch->failed;
}

static bool calculate_all(calculator *c, doc_node *node)
{
    for (size_t i = 0; i < node->children.count; i++)
        if (!calculate_all(c, node->children.items[i])) return false;
    return calculate(c, node);
}

static bool replace_formulas(calculator *c)
{
    loader *l = c->l;
    for (size_t i = 0; i < c->parameters->children.count; i++) {
        load_enter(l, "parameter", c->parameters->children.items[i]);
        if (!load_claim_law_name(l, c->parameters->children.items[i])) return false;
    }
    for (size_t i = 0; i < c->parameters->children.count; i++) {
        const doc_node *entry = c->parameters->children.items[i];
        mb_named_value *parameter = ARENA_PUSH(&l->model->arena, l->model->parameters);
        if (!parameter || !calculate_parameter(c, i)) return false;
        *parameter = (mb_named_value){arena_text(&l->model->arena, entry->key), entry->number};
    }
    l->subject = NULL;
    return calculate_all(c, l->tree->root);
}

static bool read_inputs(loader *l)
{
    const doc_node *inputs = load_section(l, "inputs");
    for (size_t i = 0; inputs && i < inputs->children.count; i++) {
        const doc_node *entry = inputs->children.items[i];
        mb_named_value *input = ARENA_PUSH(&l->model->arena, l->model->inputs);
        load_enter(l, "input", entry);
        if (!input || !load_claim_law_name(l, entry) || !load_number(l, entry, "its value", &input->value))
            return false;
        input->name = arena_text(&l->model->arena, entry->key);
    }
    return inputs != NULL;
}

bool load_formulas(loader *l)
{
    calculator c = {.l = l, .parameters = load_section(l, "parameters")};
    if (!c.parameters) return false;
    c.progress = ARENA_NEW(l->scratch, progress, c.parameters->children.count);
    c.graph = expr_graph_create();
    const bool ok = c.graph && c.progress && replace_formulas(&c);
    expr_graph_free(c.graph);
    return ok && read_inputs(l);
}
