/* model/load/elements.c: the sections of elements, each entry read by the field table of its type. */
#include "model/load/loader.h"

static const struct {
    const char *key, *noun;
    bool ours;
} sections[MB_SECTIONS] = {
    [MB_MEASURES] = {"measures", "measure"}, [MB_JOINTS] = {"joints", "joint"},    [MB_FORCES] = {"forces", "force"},
    [MB_SENSORS] = {"sensors", "sensor"},    [MB_DRIVERS] = {"drivers", "driver"}, [MB_GEARS] = {"gears", "gear", true},
    [MB_OUTPUTS] = {"outputs", "output"},
};

static void refuse_type(loader *l, mb_section section, const doc_node *entry)
{
    size_t all = 0, count = 0;
    while (mb_element_types[all])
        all++;
    const char **names = ARENA_NEW(l->scratch, const char *, all + 1);
    if (!names) return;
    for (size_t i = 0; i < all; i++)
        if (mb_element_types[i]->section == section && mb_element_types[i]->name)
            names[count++] = mb_element_types[i]->name;
    const doc_node *given = doc_get(entry, "type");
    if (section == MB_FORCES && given && text_equal(given->text, "tire")) {
        load_refuse(l, given, "tires are not supported");
        load_remedy(l, "model the tire as an expression_force");
        return;
    }
    if (given)
        load_refuse(l, given, "unknown type \"%s\"", given->text ? given->text : "");
    else
        load_refuse(l, entry, "the key \"type\" is missing");
    if (count > 0)
        load_suggest(l, given ? given->text : NULL, names);
    else if (given)
        load_remedy(l, "remove the key");
}

static const mb_element_type *find_type(loader *l, mb_section section, const doc_node *entry)
{
    const doc_node *given = doc_get(entry, "type");
    for (const mb_element_type *const *at = mb_element_types; *at && (!given || given->text); at++) {
        const mb_element_type *type = *at;
        if (type->section != section || !text_equal(type->name, given ? given->text : NULL)) continue;
        return !type->ours || load_needs_format(l, entry, type->name ? type->name : "it") ? type : NULL;
    }
    refuse_type(l, section, entry);
    return NULL;
}

/* freedyn2 ignores such a key, which hides a mistake. */
static bool has_no_foreign_key(loader *l, const mb_element_type *type, const doc_node *entry)
{
    for (size_t i = 0; type->name && i < entry->children.count; i++) {
        const doc_node *node = entry->children.items[i];
        if (load_find_field(type->fields, node->key)) continue;
        for (const mb_element_type *const *other = mb_element_types; *other; other++) {
            if ((*other)->section != type->section || !(*other)->name || !load_find_field((*other)->fields, node->key))
                continue;
            load_refuse(l, node, "the type %s has no key \"%s\", which belongs to %s", type->name, node->key,
                        (*other)->name);
            diag_cause(l->diag, "have an unknown key");
            return load_remedy(l, "remove it, or change the type");
        }
    }
    return true;
}

static const mb_field *field_at(const mb_element_type *type, size_t offset)
{
    for (const mb_field *field = type->fields; field->key; field++)
        if (field->offset == offset && field->kind != MB_OTHER) return field;
    return NULL;
}

static mb_vec3 centre_of(const mb_model *model, int32_t body)
{
    return body == MB_GROUND ? MB_ZERO : model->bodies.items[body].position;
}

static void complete_ends(const mb_model *model, const mb_element_type *type, const doc_node *entry,
                          mb_point_pair *ends)
{
    const mb_field *first = field_at(type, offsetof(mb_point_pair, point1));
    const mb_field *second = field_at(type, offsetof(mb_point_pair, point2));
    if (type->section != MB_JOINTS && !(first && doc_get(entry, first->key)))
        ends->point1 = centre_of(model, ends->body1);
    if (!second)
        ends->point2 = ends->point1;
    else if (!doc_get(entry, second->key))
        ends->point2 = centre_of(model, ends->body2);
}

/* Channels are named after their element. */
static bool check_name(loader *l, mb_section section, const doc_node *entry)
{
    if (section == MB_MEASURES) return load_claim_law_name(l, entry);
    if (section != MB_OUTPUTS && section != MB_GEARS) return true;
    const char *other = mb_model_find_body(l->model, entry->key) != MB_NONE ? "body" : NULL;
    for (mb_section s = MB_JOINTS; s < section; s++)
        if (mb_model_find_element(l->model, s, entry->key) != MB_NONE) other = sections[s].noun;
    if (!other) return true;
    load_refuse(l, entry, "a %s has this name too", other);
    return load_remedy(l, "rename one of them, since results are named after them");
}

/* `name: text` as {value: text}. */
static doc_node *as_output_entry(loader *l, const doc_node *text)
{
    doc_node *entry = doc_map(l->tree);
    if (!doc_set(l->tree, entry, "value", arena_copy(l->scratch, text, 1, sizeof *text))) return NULL;
    entry->key = text->key;
    entry->where = text->where;
    return entry;
}

static bool read_params(loader *l, const mb_element_type *type, const doc_node *entry, mb_point_pair *params)
{
    params->body1 = params->body2 = MB_GROUND;
    if (!has_no_foreign_key(l, type, entry) || !load_fields(l, entry, type->fields, params)) return false;
    complete_ends(l->model, type, entry, params);
    return !type->finish || load_passed(l, type->finish(params, entry, l->model, l->diag));
}

static bool read_element(loader *l, mb_section section, doc_node *entry)
{
    mb_model *model = l->model;
    load_enter(l, sections[section].noun, entry);
    if (sections[section].ours && !load_needs_format(l, entry, "this section")) return false;
    if (section == MB_OUTPUTS && entry->kind != DOC_MAP) entry = as_output_entry(l, entry);
    if (!entry || !load_is_map(l, entry) || !check_name(l, section, entry)) return false;
    const mb_element_type *type = find_type(l, section, entry);
    void *params = type ? arena_alloc(&model->arena, 1, type->size) : NULL;
    if (!params) return false;
    if (!load_find_field(type->fields, "type")) doc_remove(entry, "type");
    if (!read_params(l, type, entry, params)) return false;
    lookup_add_name(&model->element_index[section], &model->arena, entry->key, model->elements.count);
    mb_element *element = ARENA_PUSH(&model->arena, model->elements);
    if (element) *element = (mb_element){type, arena_text(&model->arena, entry->key), entry->where, params};
    return !model->arena.failed;
}

bool load_elements(loader *l)
{
    for (mb_section s = 0; s < MB_SECTIONS; s++) {
        const doc_node *section = load_section(l, sections[s].key);
        if (!section) return false;
        for (size_t i = 0; i < section->children.count; i++)
            if (!read_element(l, s, section->children.items[i])) return false;
        l->model->section_start[s + 1] = l->model->elements.count;
    }
    return true;
}
