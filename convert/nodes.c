/* convert/nodes.c: entries of the document. */
#include <string.h>

#include "convert/importer.h"

const char *fds_block_name(fds_importer *in, fds_name_space *space, const char *prefix, size_t position)
{
    const bool numbered = *in->id && in->id[strspn(in->id, "0123456789")] == '\0';
    const char *label = *in->label ? in->label : numbered ? in->id : fds_text(in, "%zu", position + 1);
    return fds_new_name(in, space, label, prefix);
}

doc_node *fds_put(fds_importer *in, doc_node *map, const char *key, const char *from, doc_node *value)
{
    if (value) value->where = (diag_place){in->tree->path, fds_line_of(in, from)};
    for (size_t i = 0; value && i < value->children.count; i++)
        if (!value->children.items[i]->where.file) value->children.items[i]->where = value->where;
    return doc_set(in->tree, map, key, value);
}

doc_node *fds_put_element(fds_importer *in, doc_node *section, const char *name, doc_node *node)
{
    if (*in->label && !text_equal(in->label, name))
        doc_comment(in->tree, node, "%s in FreeDyn", fds_quote(in, in->label));
    return fds_put(in, section, name, NULL, node);
}

void fds_put_id(fds_importer *in, doc_node *element, const char *family)
{
    static const char allowed[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_.:/+=-";
    if (!*in->id) return;
    const char *id = fds_text(in, "fds:%s:%s", family, in->id);
    const size_t count = in->ids.count;
    if (id[strspn(id, allowed)] == '\0' && lookup_add_name(&in->ids, in->arena, id, count) == count)
        fds_put_text(in, element, "id", NULL, id);
    else
        doc_comment(in->tree, element, "its ID in FreeDyn is %s", fds_quote(in, in->id));
}

void fds_put_text(fds_importer *in, doc_node *map, const char *key, const char *from, const char *text)
{
    fds_put(in, map, key, from, doc_text(in->tree, text));
}

/* Adding 0 turns -0 into 0, here and below. */
void fds_put_number(fds_importer *in, doc_node *map, const char *key, const char *from, double number)
{
    fds_put(in, map, key, from, doc_number(in->tree, number + 0.0));
}

doc_node *fds_vector_node(fds_importer *in, mb_vec3 vector)
{
    return doc_numbers(in->tree, (const double[]){vector.x + 0.0, vector.y + 0.0, vector.z + 0.0}, 3);
}

void fds_put_vector(fds_importer *in, doc_node *map, const char *key, const char *from, mb_vec3 vector)
{
    fds_put(in, map, key, from, fds_vector_node(in, vector));
}

void fds_put_orientation(fds_importer *in, doc_node *map, const char *from, mb_mat3 axes)
{
    const mb_quat p = mb_quat_from_rotation(axes);
    if (mb_norm(p.e) == 0) return;
    fds_put(in, map, "orientation", from,
            doc_numbers(in->tree, (const double[]){p.e0 + 0.0, p.e.x + 0.0, p.e.y + 0.0, p.e.z + 0.0}, 4));
}

void fds_put_bodies(fds_importer *in, doc_node *map, const fds_symbol *first, const fds_symbol *second)
{
    if (first) fds_put_text(in, map, "body1", "BodyIDs", first->name);
    if (second) fds_put_text(in, map, "body2", "BodyIDs", second->name);
}

fds_entry *fds_add_entry(fds_importer *in, fds_entries *entries, const char *name, const fds_symbol *const *pair)
{
    fds_entry *entry = ARENA_PUSH(in->arena, *entries);
    if (!entry) return NULL;
    *entry = (fds_entry){in->raw_id, in->label, name, in->block->head->number, .signs = {1, 1, 1, 1, 1, 1}};
    for (size_t i = 0; pair && i < 2; i++)
        entry->bodies[i] = pair[i] ? pair[i]->name : NULL;
    return entry;
}
