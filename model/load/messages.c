/* model/load/messages.c: the loader's errors, and the rules that every part of a model file obeys. */
#include <stdlib.h>
#include <string.h>

#include "base/format.h"
#include "model/load/loader.h"

bool load_refuse(loader *l, const doc_node *at, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *message = format_new_list(format, arguments);
    va_end(arguments);
    if (message) {
        diag_error(l->diag, at->where, "%s%s%s", l->subject ? l->subject : "", l->subject ? ": " : "", message);
        diag_cause(l->diag, "have a wrong or missing value");
    }
    l->status = message ? MB_BAD_INPUT : diag_no_memory(l->diag);
    free(message);
    return false;
}

bool load_remedy(loader *l, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *remedy = format_new_list(format, arguments);
    va_end(arguments);
    if (remedy) diag_remedy(l->diag, "%s", remedy);
    free(remedy);
    return false;
}

bool load_passed(loader *l, mb_status status)
{
    l->status = status;
    return status == MB_OK;
}

bool load_suggest(loader *l, const char *word, const char *const *names)
{
    size_t count = 0;
    while (names[count])
        count++;
    const char *closest = word ? text_closest(word, names, count) : NULL;
    if (closest) return load_remedy(l, "did you mean \"%s\"?", closest);
    text_buffer all = {0};
    for (size_t i = 0; i < count; i++)
        text_format(&all, "%s%s", i == 0 ? "" : i + 1 == count ? " or " : ", ", names[i]);
    load_remedy(l, "use %s", text_view(&all));
    text_free(&all);
    return false;
}

const char *load_closest_key(loader *l, const char *word, const doc_node *map)
{
    const size_t count = map && map->kind == DOC_MAP ? map->children.count : 0;
    const char **keys = ARENA_NEW(l->scratch, const char *, count);
    if (!keys) return NULL;
    for (size_t i = 0; i < count; i++)
        keys[i] = map->children.items[i]->key;
    return text_closest(word, keys, count);
}

bool load_needs_format(loader *l, const doc_node *at, const char *what)
{
    if (!l->model->freedyn2_only) return true;
    load_refuse(l, at, "%s goes beyond freedyn2's format", what);
    diag_cause(l->diag, "lack the line format: 1");
    return load_remedy(l, "add the line \"format: 1\" at the top of the file");
}

bool load_is_map(loader *l, const doc_node *node)
{
    if (node->kind == DOC_MAP) return true;
    load_refuse(l, node, "expected a map");
    return load_remedy(l, "write {key: value, ...}, or indented lines of key: value");
}

bool load_only_keys(loader *l, const doc_node *map, const char *const *keys)
{
    if (!load_is_map(l, map)) return false;
    for (size_t i = 0; i < map->children.count; i++) {
        const doc_node *entry = map->children.items[i];
        const char *const *key = keys;
        while (*key && !text_equal(*key, entry->key))
            key++;
        if (*key) continue;
        load_refuse(l, entry, "unknown key \"%s\"", entry->key);
        diag_cause(l->diag, "have an unknown key");
        if (entry->kind == DOC_NULL && !load_is_name(entry->key))
            return load_remedy(l, "inside { }, write a blank after each colon, a point for a decimal comma, and "
                                  "quotes around an expression with commas");
        return load_suggest(l, entry->key, keys);
    }
    return true;
}

bool load_is_name(const char *text)
{
    const size_t length = strspn(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789");
    return length > 0 && text[length] == '\0' && text[0] > '9';
}

const doc_node *load_section(loader *l, const char *key)
{
    static const doc_node empty = {.kind = DOC_MAP};
    const doc_node *section = doc_get(l->tree->root, key);
    l->subject = key;
    if (!section || section->kind == DOC_NULL) return &empty;
    if (!load_is_map(l, section)) return NULL;
    for (size_t i = 0; i < section->children.count; i++) {
        const doc_node *entry = section->children.items[i];
        if (load_is_name(entry->key)) continue;
        load_refuse(l, entry, "\"%s\" is not a valid name", entry->key);
        load_remedy(l, "use the letters A to Z, digits and _, and start with no digit");
        return NULL;
    }
    return section;
}

void load_enter(loader *l, const char *noun, const doc_node *entry)
{
    l->subject = arena_format(l->scratch, "%s \"%s\"", noun, entry->key);
}
