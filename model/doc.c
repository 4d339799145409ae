#include "model/doc.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/format.h"
#include "base/text.h"

enum { LARGE_MAP = 16 }; /* from here on a map has an index */

doc *doc_create(const char *path)
{
    doc *tree = calloc(1, sizeof *tree);
    if (!tree) return NULL;
    tree->path = arena_text(&tree->arena, path);
    tree->root = doc_map(tree);
    if (tree->root) tree->root->where.file = tree->path;
    if (!tree->arena.failed) return tree;
    doc_free(tree);
    return NULL;
}

doc *doc_clone(const doc *from)
{
    doc *tree = from ? doc_create(from->path) : NULL;
    if (!tree) return NULL;
    tree->root = doc_copy(tree, from->root);
    if (!tree->arena.failed) return tree;
    doc_free(tree);
    return NULL;
}

void doc_free(doc *tree)
{
    if (!tree) return;
    arena_free(&tree->arena);
    free(tree);
}

static doc_node *new_node(doc *tree, doc_node content)
{
    return arena_copy(&tree->arena, &content, 1, sizeof content);
}

doc_node *doc_map(doc *tree)
{
    return new_node(tree, (doc_node){.kind = DOC_MAP});
}

doc_node *doc_list(doc *tree)
{
    return new_node(tree, (doc_node){.kind = DOC_LIST});
}

doc_node *doc_bool(doc *tree, bool flag)
{
    return new_node(tree, (doc_node){.kind = DOC_BOOL, .flag = flag});
}

doc_node *doc_number(doc *tree, double number)
{
    return new_node(tree, (doc_node){.kind = DOC_NUMBER, .number = number});
}

doc_node *doc_text(doc *tree, const char *text)
{
    const char *copy = arena_text(&tree->arena, text);
    return copy ? new_node(tree, (doc_node){.kind = DOC_TEXT, .text = copy}) : NULL;
}

doc_node *doc_numbers(doc *tree, const double *numbers, size_t count)
{
    doc_node *list = doc_list(tree);
    for (size_t i = 0; i < count; i++)
        doc_append(tree, list, doc_number(tree, numbers[i]));
    return list;
}

doc_node *doc_copy(doc *tree, const doc_node *node)
{
    if (!node) return NULL;
    arena *a = &tree->arena;
    const char *file = text_equal(node->where.file, tree->path) ? tree->path : arena_text(a, node->where.file);
    doc_node *copy = new_node(tree, (doc_node){.kind = node->kind,
                                               .where = {file, node->where.line},
                                               .comment = arena_text(a, node->comment),
                                               .flag = node->flag,
                                               .number = node->number,
                                               .text = arena_text(a, node->text)});
    for (size_t i = 0; copy && i < node->children.count; i++) {
        const doc_node *child = node->children.items[i];
        if (node->kind == DOC_MAP)
            doc_set(tree, copy, child->key, doc_copy(tree, child));
        else
            doc_append(tree, copy, doc_copy(tree, child));
    }
    return copy;
}

/* Reaches the descendants too, since a tree may be built from its leaves up. */
static void inherit_place(doc_node *node, diag_place where)
{
    if (node->where.file || !where.file) return;
    node->where = (diag_place){where.file, node->where.line ? node->where.line : where.line};
    for (size_t i = 0; i < node->children.count; i++)
        inherit_place(node->children.items[i], node->where);
}

doc_node *doc_append(doc *tree, doc_node *list, doc_node *value)
{
    doc_node **slot = list && value ? ARENA_PUSH(&tree->arena, list->children) : NULL;
    if (!slot) return NULL;
    inherit_place(value, list->where);
    *slot = value;
    return value;
}

/* The index covers the first index.count entries; the others are searched one by one. */
static size_t position_of(const doc_node *map, const char *key)
{
    if (!map || map->kind != DOC_MAP || !key) return LOOKUP_NONE;
    const size_t indexed = lookup_find_name(&map->index, key);
    if (indexed != LOOKUP_NONE) return indexed;
    for (size_t i = map->index.count; i < map->children.count; i++)
        if (text_equal(map->children.items[i]->key, key)) return i;
    return LOOKUP_NONE;
}

static void extend_index(doc *tree, doc_node *map)
{
    if (map->children.count < LARGE_MAP) return;
    for (size_t i = map->index.count; i < map->children.count; i++)
        if (lookup_add_name(&map->index, &tree->arena, map->children.items[i]->key, i) != i) return;
}

doc_node *doc_set(doc *tree, doc_node *map, const char *key, doc_node *value)
{
    const char *copy = map && value ? arena_text(&tree->arena, key) : NULL;
    if (!copy) return NULL;
    const size_t position = position_of(map, key);
    value->key = copy;
    if (position != LOOKUP_NONE) {
        inherit_place(value, map->where);
        map->children.items[position] = value;
        return value;
    }
    if (!doc_append(tree, map, value)) return NULL;
    extend_index(tree, map);
    return value;
}

void doc_remove(doc_node *map, const char *key)
{
    const size_t position = position_of(map, key);
    if (position == LOOKUP_NONE) return;
    doc_node **entry = map->children.items + position;
    map->children.count--;
    memmove(entry, entry + 1, (map->children.count - position) * sizeof *entry);
    map->index = (lookup){0}; /* the positions have moved; the next new entry rebuilds it */
}

doc_node *doc_get(const doc_node *map, const char *key)
{
    const size_t position = position_of(map, key);
    return position == LOOKUP_NONE ? NULL : map->children.items[position];
}

void doc_comment(doc *tree, doc_node *node, const char *format, ...)
{
    if (!node) return;
    va_list arguments;
    va_start(arguments, format);
    char *line = format_new_list(format, arguments);
    va_end(arguments);
    if (!line)
        tree->arena.failed = true;
    else if (node->comment)
        node->comment = arena_format(&tree->arena, "%s\n%s", node->comment, line);
    else
        node->comment = arena_text(&tree->arena, line);
    free(line);
}

static uint64_t bits_of(double number)
{
    uint64_t bits = 0;
    memcpy(&bits, &number, sizeof bits);
    return bits;
}

bool doc_equal(const doc_node *a, const doc_node *b)
{
    if (!a || !b) return a == b;
    if (a->kind != b->kind || a->children.count != b->children.count) return false;
    if (a->kind == DOC_BOOL) return a->flag == b->flag;
    if (a->kind == DOC_NUMBER) return bits_of(a->number) == bits_of(b->number);
    if (a->kind == DOC_TEXT) return text_equal(a->text, b->text);
    for (size_t i = 0; i < a->children.count; i++) {
        const doc_node *left = a->children.items[i], *right = b->children.items[i];
        if ((a->kind == DOC_MAP && !text_equal(left->key, right->key)) || !doc_equal(left, right)) return false;
    }
    return true;
}
