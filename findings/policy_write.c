/* findings/policy_write.c: how one model is judged, in the form that policy_read takes. */
#include "findings/policy.h"

#include <string.h>

#include "base/text.h"

static void set_text(doc *tree, doc_node *map, const char *key, const char *text)
{
    if (text) doc_set(tree, map, key, doc_text(tree, text));
}

static void set_unless_empty(doc *tree, doc_node *map, const char *key, doc_node *value)
{
    if (value && value->children.count > 0) doc_set(tree, map, key, value);
}

static doc_node *waiver_entry(doc *tree, const waiver *w)
{
    doc_node *entry = doc_map(tree);
    set_text(tree, entry, "check", check_name(w->check));
    set_text(tree, entry, "part", w->part);
    set_text(tree, entry, "element", w->element);
    doc_set(tree, entry, "ceiling", doc_number(tree, w->ceiling));
    set_text(tree, entry, "expires", w->expires);
    set_text(tree, entry, "reason", w->reason);
    return entry;
}

/* The reading, and all that concerns `match`, are left out: they belong to the .fds. */
doc_node *policy_entry(doc *tree, const policy *of)
{
    doc_node *entry = doc_map(tree), *units = doc_map(tree), *limits = doc_map(tree), *waivers = doc_list(tree);
    set_text(tree, units, "length", of->units.length);
    set_text(tree, units, "mass", of->units.mass);
    set_text(tree, units, "time", of->units.time);
    for (limit_id limit = 0; limit < LIMIT_COUNT; limit++)
        if (of->stated.of[limit] > 0 && limit != LIMIT_MATCH)
            doc_set(tree, limits, limit_name(limit), doc_number(tree, of->stated.of[limit]));
    for (size_t i = 0; i < of->waivers.count; i++)
        if (of->waivers.items[i].check != CHECK_MATCH)
            doc_append(tree, waivers, waiver_entry(tree, &of->waivers.items[i]));
    set_unless_empty(tree, entry, "units", units);
    set_unless_empty(tree, entry, "limits", limits);
    set_unless_empty(tree, entry, "waivers", waivers);
    return entry && entry->children.count > 0 ? entry : NULL;
}

/* Brackets take the meaning from a wildcard, and from a dot that begins a name. A backslash would be read as a slash,
 * so it is left open. */
const char *policy_key(arena *a, const char *relative_path)
{
    text_buffer key = {0};
    for (const char *at = relative_path; *at; at++) {
        const bool begins_name = at == relative_path || at[-1] == '/';
        if (strchr("*?[", *at) || (*at == '.' && begins_name))
            text_format(&key, "[%c]", *at);
        else if (*at == '\\')
            text_add_char(&key, '?');
        else
            text_add_char(&key, *at);
    }
    a->failed |= key.failed;
    const char *kept = key.failed ? NULL : arena_text(a, text_view(&key));
    text_free(&key);
    return kept;
}
