/* model/load/ids.c: ids mean nothing to a run. They are checked and taken out, and long forms become short ones. */
#include <string.h>

#include "model/load/loader.h"

#define ALPHANUMERIC "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"

static bool take_id(loader *l, lookup *lines, doc_node *entry)
{
    const doc_node *id = doc_get(entry, "id");
    if (!id) return true;
    if (!id->text || strspn(id->text, ALPHANUMERIC) == 0 || id->text[strspn(id->text, ALPHANUMERIC "_.:/+=-")]) {
        load_refuse(l, id, "the id is not valid");
        return load_remedy(l, "start with a letter or digit, and go on with those or _ . : / + = -");
    }
    const size_t earlier = lookup_find_name(lines, id->text);
    if (earlier != LOOKUP_NONE) {
        load_refuse(l, id, "the id \"%s\" is used twice, also on line %zu", id->text, earlier);
        return load_remedy(l, "change or remove one of them");
    }
    lookup_add_name(lines, l->scratch, id->text, (size_t)id->where.line);
    doc_remove(entry, "id");
    return true;
}

static bool take_shape_ids(loader *l, lookup *lines, const doc_node *owner)
{
    const doc_node *shapes = doc_get(owner, "shapes");
    for (size_t i = 0; shapes && i < shapes->children.count; i++)
        if (!take_id(l, lines, shapes->children.items[i])) return false;
    return true;
}

static bool shorten(loader *l, doc_node *entry)
{
    const doc_node *value = doc_get(entry, "value");
    if (!value) return true;
    if (!load_only_keys(l, entry, (const char *const[]){"value", "id", NULL})) return false;
    const char *name = entry->key;
    *entry = *value;
    entry->key = name;
    return true;
}

bool load_ids(loader *l)
{
    static const struct {
        const char *key;
        bool has_long_form;
    } sections[] = {{"parameters", true}, {"inputs", true}, {"outputs", true}, {"points", true}, {"frames"},
                    {"splines"},          {"bodies"},       {"joints"},        {"measures"},     {"forces"},
                    {"sensors"},          {"drivers"},      {"gears"}};
    lookup lines = {0};
    for (size_t s = 0; s < COUNT_OF(sections); s++) {
        const doc_node *section = load_section(l, sections[s].key);
        if (!section) return false;
        for (size_t i = 0; i < section->children.count; i++) {
            doc_node *entry = section->children.items[i];
            if (!take_id(l, &lines, entry) || !take_shape_ids(l, &lines, entry)) return false;
            if (sections[s].has_long_form && !shorten(l, entry)) return false;
        }
    }
    l->subject = "ground";
    return take_shape_ids(l, &lines, doc_get(l->tree->root, "ground"));
}
