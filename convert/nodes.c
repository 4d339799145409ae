/* convert/nodes.c: entries of the document, and the document as a whole. */
#include <string.h>

#include "base/path.h"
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

/* Measures are no channels, so each gets an output. They are named last, and yield to bodies, joints and forces. */
static doc_node *make_outputs(fds_importer *in)
{
    doc_node *outputs = doc_map(in->tree);
    for (size_t i = 0; i < in->model->measures.count; i++) {
        fds_entry *entry = &in->model->measures.items[i];
        doc_node *output = doc_text(in->tree, entry->name);
        if (output) output->where = (diag_place){in->tree->path, entry->line};
        const bool taken = lookup_find_name(&in->channels.taken, entry->name) != LOOKUP_NONE;
        entry->name = fds_new_name(in, &in->channels, taken ? fds_text(in, "m_%s", entry->name) : entry->name, "m");
        doc_set(in->tree, outputs, entry->name, output);
    }
    return outputs;
}

static void list_entries(fds_importer *in, const fds_entries *from, bool by_rows, legacy_entries *to)
{
    for (size_t i = 0; i < from->count; i++) {
        const fds_entry *e = &from->items[i];
        for (int row = 0; row < (by_rows ? e->rows : 1); row++) {
            legacy_entry *entry = ARENA_PUSH(in->arena, *to);
            if (!entry) return;
            *entry = (legacy_entry){e->id,
                                    e->name,
                                    {e->bodies[0], e->bodies[1]},
                                    e->line_of_sight,
                                    e->signs[row],
                                    {e->points[0], e->points[1]},
                                    e->at_node && row > 0};
        }
    }
}

static void make_layout(fds_importer *in)
{
    fds_model *model = in->model;
    list_entries(in, &model->bodies, false, &model->layout.bodies);
    list_entries(in, &model->measures, false, &model->layout.measures);
    list_entries(in, &model->forces, false, &model->layout.forces);
    list_entries(in, &model->constraints, true, &model->layout.rows);
    const size_t rows = model->layout.rows.count, freedoms = 6 * model->bodies.count + in->mode_count;
    if (rows > freedoms)
        fds_remark_at(in, 0, FDS_REFUSED,
                      fds_text(in, "FreeDyn stops this model as overconstrained, with %zu equations for %zu freedoms",
                               rows, freedoms),
                      "the redundant equations are set aside in a run");
}

static void put_section(fds_importer *in, const char *key, doc_node *section)
{
    if (section && section->children.count > 0) doc_set(in->tree, in->tree->root, key, section);
}

void fds_assemble(fds_importer *in)
{
    doc *tree = in->tree;
    fds_finish_splines(in);
    fds_finish_flex_measures(in);
    fds_finish_gravity(in);
    fds_finish_gears(in);
    fds_finish_times(in);
    doc_set(tree, tree->root, "format", doc_number(tree, 1));
    const char *stem = path_stem(in->arena, in->source->path);
    stem = stem ? text_to_utf8(in->arena, stem) : NULL;
    doc_set(tree, tree->root, "model", doc_text(tree, fds_identifier(in, stem ? stem : "", "model")));
    put_section(in, "gravity", in->gravity);
    put_section(in, "parameters", in->parameters);
    put_section(in, "splines", in->splines);
    put_section(in, "bodies", in->bodies);
    put_section(in, "joints", in->joints);
    put_section(in, "measures", in->measures);
    put_section(in, "forces", in->forces);
    put_section(in, "drivers", in->drivers);
    put_section(in, "gears", in->gears);
    put_section(in, "outputs", make_outputs(in));
    make_layout(in);
    put_section(in, "initial_state", in->initial_state);
    fds_needs_extension(in, fds_write_settings(in->model, in->options->profile, tree));
    if (in->extension)
        doc_comment(tree, doc_get(tree->root, "format"), "freedyn2 cannot read this file: it has no %s.",
                    in->extension);
    else
        doc_remove(tree->root, "format");
    fds_remark *left_out = in->left.length > 0 ? ARENA_PUSH(in->arena, in->model->remarks) : NULL;
    if (left_out)
        *left_out =
            (fds_remark){.kind = FDS_HARMLESS,
                         .freedyn = fds_text(in, "left out, since no motion depends on them: %s", text_view(&in->left)),
                         .routine = true};
}

static bool is_display(const doc_node *node)
{
    return text_equal(node->key, "shapes") || text_equal(node->key, "id") || text_equal(node->key, "element") ||
           text_equal(node->key, "jacobian") || text_equal(node->key, "newmark");
}

static bool holds_all(const doc_node *element, const doc_node *other)
{
    for (size_t i = 0; i < element->children.count; i++) {
        const doc_node *entry = element->children.items[i], *counterpart = doc_get(other, entry->key);
        if (!is_display(entry) && !(counterpart && doc_equal(entry, counterpart))) return false;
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
