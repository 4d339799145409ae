/* convert/same_physics.c: whether the two readings of a file give models that move alike. */
#include "convert/importer.h"

static bool changes_no_motion(const doc_node *node)
{
    return text_equal(node->key, "shapes") || text_equal(node->key, "id") || text_equal(node->key, "element") ||
           text_equal(node->key, "jacobian") || text_equal(node->key, "newmark");
}

static bool holds_all(const doc_node *element, const doc_node *other)
{
    for (size_t i = 0; i < element->children.count; i++) {
        const doc_node *entry = element->children.items[i], *counterpart = doc_get(other, entry->key);
        if (!changes_no_motion(entry) && !(counterpart && doc_equal(entry, counterpart))) return false;
    }
    return true;
}

static bool same_element(const doc_node *a, const doc_node *b)
{
    if (!a || !b) return false;
    return a->kind == DOC_MAP && b->kind == DOC_MAP ? holds_all(a, b) && holds_all(b, a) : doc_equal(a, b);
}

/* By position: names that only label results do not count. */
static bool same_section(const doc_node *a, const doc_node *b)
{
    if (a->children.count != b->children.count) return false;
    for (size_t i = 0; i < a->children.count; i++)
        if (!same_element(a->children.items[i], b->children.items[i])) return false;
    return true;
}

bool fds_same_physics(const fds_importer *a, const fds_importer *b)
{
    for (size_t i = 0; i < a->symbols.count; i++) {
        const fds_symbol *symbol = a->symbols.items[i];
        const doc_node *const sections[] = {b->bodies, b->parameters, b->splines, b->measures};
        if (symbol->used && !same_element(symbol->node, doc_get(sections[symbol->kind], symbol->name))) return false;
    }
    return a->model->end_time == b->model->end_time && same_section(a->bodies, b->bodies) &&
           same_section(a->joints, b->joints) && same_section(a->forces, b->forces) &&
           same_section(a->drivers, b->drivers) && same_section(a->gears, b->gears) &&
           same_section(a->gravity, b->gravity) && same_section(a->initial_state, b->initial_state);
}
