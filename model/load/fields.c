/* model/load/fields.c: a map into a struct, as a table of mb_field says. */
#include "base/number.h"
#include "model/load/loader.h"

const mb_field *load_find_field(const mb_field *fields, const char *key)
{
    for (; fields->key; fields++)
        if (text_equal(fields->key, key)) return fields;
    return NULL;
}

static bool read_real(loader *l, const doc_node *node, mb_field_kind kind, double *out)
{
    if (!load_number(l, node, node->key, out)) return false;
    if (kind == MB_REAL || *out > 0 || (kind == MB_NONNEGATIVE && *out == 0)) return true;
    return load_refuse(l, node, "%s must be %s, not %s", node->key, kind == MB_POSITIVE ? "positive" : "0 or more",
                       number_exact(*out).text);
}

static bool read_choice(loader *l, const doc_node *node, const mb_field *field, int *out)
{
    for (*out = 0; field->choices[*out]; ++*out)
        if (text_equal(field->choices[*out], node->text)) return true;
    if (node->text)
        load_refuse(l, node, "%s cannot be \"%s\"", field->key, node->text);
    else
        load_refuse(l, node, "%s must be a word", field->key);
    return load_suggest(l, node->text, field->choices);
}

static bool read_choices(loader *l, const doc_node *list, const mb_field *field, unsigned *out)
{
    if (list->kind != DOC_LIST)
        return load_refuse(l, list, "%s must be a list, such as [%s]", field->key, field->choices[0]);
    *out = 0;
    for (size_t i = 0; i < list->children.count; i++) {
        int choice = 0;
        if (!read_choice(l, list->children.items[i], field, &choice)) return false;
        if (*out & 1U << choice) return load_refuse(l, list, "%s lists %s twice", field->key, field->choices[choice]);
        *out |= 1U << choice;
    }
    return true;
}

static bool read_per_axis(loader *l, const doc_node *node, mb_vec3 *out)
{
    if (node->kind == DOC_LIST) return load_vector(l, node, node->key, out);
    const bool ok = load_number(l, node, node->key, &out->x);
    out->y = out->z = out->x;
    return ok;
}

/* `found` is the index of what the node names in the section of that key. */
static bool read_reference(loader *l, const doc_node *node, const char *section, int32_t found, int32_t *out)
{
    *out = found;
    if (found != MB_NONE) return true;
    if (!node->text) return load_refuse(l, node, "%s must be a name from \"%s\"", node->key, section);
    load_refuse(l, node, "%s names \"%s\", which is not among the %s", node->key, node->text, section);
    diag_cause(l->diag, "use a name that is not defined");
    const char *closest = load_closest_key(l, node->text, doc_get(l->tree->root, section));
    return closest ? load_remedy(l, "did you mean \"%s\"?", closest) : load_remedy(l, "define it or correct the name");
}

static bool read_body(loader *l, const doc_node *node, bool takes_ground, int32_t *out)
{
    if (!text_equal(node->text, "ground"))
        return read_reference(l, node, "bodies", mb_model_find_body(l->model, node->text), out);
    *out = MB_GROUND;
    if (takes_ground) return true;
    load_refuse(l, node, "%s cannot be the ground", node->key);
    return load_remedy(l, "name the moving body here");
}

static bool read_characteristic(loader *l, const doc_node *node, mb_characteristic *out)
{
    if (node->kind != DOC_TEXT || !load_is_name(node->text)) return load_number(l, node, node->key, &out->factor);
    out->factor = 0;
    if (read_reference(l, node, "splines", mb_model_find_spline(l->model, node->text), &out->spline)) return true;
    if (doc_get(doc_get(l->tree->root, "parameters"), node->text))
        load_remedy(l, "for the parameter's value, write =%s", node->text);
    return false;
}

static bool read_law(loader *l, const doc_node *node, mb_law *out)
{
    double constant = 0;
    if (node->kind == DOC_NUMBER && !load_number(l, node, node->key, &constant)) return false;
    if (node->kind != DOC_NUMBER && !node->text) return load_refuse(l, node, "%s must be an expression", node->key);
    out->where = node->where;
    out->text = arena_text(&l->model->arena, node->kind == DOC_NUMBER ? number_exact(constant).text : node->text);
    if (out->text) load_note_names(l, out->text);
    return out->text != NULL;
}

static bool read_field(loader *l, const doc_node *node, const mb_field *field, void *out)
{
    const mb_model *model = l->model;
    switch (field->kind) {
    case MB_REAL:
    case MB_NONNEGATIVE:
    case MB_POSITIVE: return read_real(l, node, field->kind, out);
    case MB_COUNT: return load_count(l, node, node->key, out);
    case MB_FLAG:
        *(bool *)out = node->flag;
        return node->kind == DOC_BOOL || load_refuse(l, node, "%s must be true or false", node->key);
    case MB_CHOICE: return read_choice(l, node, field, out);
    case MB_CHOICES: return read_choices(l, node, field, out);
    case MB_VECTOR: return load_vector(l, node, node->key, out);
    case MB_PER_AXIS: return read_per_axis(l, node, out);
    case MB_LOCATION: return load_location(l, node, out);
    case MB_ORIENTATION: return load_orientation(l, node, out);
    case MB_BODY:
    case MB_BODY_OR_GROUND: return read_body(l, node, field->kind == MB_BODY_OR_GROUND, out);
    case MB_SPLINE: return read_reference(l, node, "splines", mb_model_find_spline(model, node->text), out);
    case MB_MEASURE:
        return read_reference(l, node, "measures", mb_model_find_element(model, MB_MEASURES, node->text), out);
    case MB_JOINT: return read_reference(l, node, "joints", mb_model_find_element(model, MB_JOINTS, node->text), out);
    case MB_CHARACTERISTIC: return read_characteristic(l, node, out);
    case MB_LAW: return read_law(l, node, out);
    case MB_FILE: return load_file(l, node, out);
    case MB_SURFACE: return load_surface(l, node, out);
    case MB_OTHER: break;
    }
    return true;
}

void load_set_default(const mb_field *field, void *out)
{
    const double value = field->fallback;
    switch (field->kind) {
    case MB_REAL:
    case MB_NONNEGATIVE:
    case MB_POSITIVE: *(double *)out = value; break;
    case MB_COUNT:
    case MB_CHOICE: *(int *)out = (int)value; break;
    case MB_FLAG: *(bool *)out = value != 0; break;
    case MB_PER_AXIS: *(mb_vec3 *)out = (mb_vec3){value, value, value}; break;
    case MB_ORIENTATION: *(mb_quat *)out = MB_NO_ROTATION; break;
    case MB_BODY:
    case MB_BODY_OR_GROUND:
    case MB_SPLINE:
    case MB_MEASURE:
    case MB_JOINT: *(int32_t *)out = MB_NONE; break;
    case MB_CHARACTERISTIC: *(mb_characteristic *)out = (mb_characteristic){value, MB_NONE}; break;
    default: break;
    }
}

static bool has_only_fields(loader *l, const doc_node *map, const mb_field *fields)
{
    size_t count = 0;
    while (fields[count].key)
        count++;
    const char **keys = ARENA_NEW(l->scratch, const char *, count + 1);
    if (!keys) return false;
    for (size_t i = 0; i < count; i++)
        keys[i] = fields[i].key;
    return load_only_keys(l, map, keys);
}

bool load_fields(loader *l, const doc_node *map, const mb_field *fields, void *out)
{
    if (!has_only_fields(l, map, fields)) return false;
    for (const mb_field *field = fields; field->key; field++)
        load_set_default(field, (char *)out + field->offset);
    for (const mb_field *field = fields; field->key; field++) {
        const doc_node *node = doc_get(map, field->key);
        if (!node && field->required) {
            load_refuse(l, map, "the key \"%s\" is missing", field->key);
            return field->help ? load_remedy(l, "add it (%s)", field->help) : load_remedy(l, "add it");
        }
        if (!node) continue;
        if (field->ours && !load_needs_format(l, node, field->key)) return false;
        if (!read_field(l, node, field, (char *)out + field->offset)) return false;
    }
    return true;
}
