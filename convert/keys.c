/* convert/keys.c: which line of a block gives a key. Every line is used, or named in a remark. */
#include "convert/importer.h"

/* Of each group, the key that stands first in the block counts. */
static const char *const id_keys[] = {"ID",        "BodyID",  "ConstraintID",    "ForceID",
                                      "MeasureID", "ActorID", "VisualizationID", NULL};
static const char *const name_keys[] = {"Name",      "Label",       "BodyName",  "ConstraintName",
                                        "ForceName", "MeasureName", "ActorName", NULL};
static const char *const common_keys[] = {"active", NULL};

static size_t index_of(const fds_importer *in, const char *name)
{
    size_t i = 0;
    while (i < in->key_count && !text_equal(in->keys[i].name, name))
        i++;
    return i;
}

static fds_key *key_named(fds_importer *in, const char *name)
{
    const size_t i = index_of(in, name);
    return i < in->key_count ? &in->keys[i] : NULL;
}

static void add_keys(fds_importer *in, const char *const *names)
{
    for (; *names && in->key_count < FDS_KEY_LIMIT; names++)
        in->keys[in->key_count++] = (fds_key){.name = *names};
}

static void place_unknown(fds_importer *in, const fds_line *line)
{
    const char *names[FDS_KEY_LIMIT];
    for (size_t i = 0; i < in->key_count; i++)
        names[i] = in->keys[i].name;
    fds_key *key = key_named(in, fds_closest(line->key, names, in->key_count));
    if (key && !key->first && !key->misspelt) {
        key->misspelt = line;
        return;
    }
    const char *ignored =
        fds_text(in, "FreeDyn ignores %s, which is no key of a %s", fds_quote(in, line->text), in->block->head->text);
    size_t absent = 0;
    for (size_t i = 0; i < in->key_count; i++)
        if (!in->keys[i].first) names[absent++] = in->keys[i].name;
    const char *closest = key ? key->name : text_closest(line->key, names, absent);
    if (!closest) {
        fds_remark_at(in, line->number, FDS_HARMLESS, ignored, NULL);
        return;
    }
    /* It is close to several keys, or to one that is given as well: something was meant, but not evidently what. */
    const fds_line *given = key ? (key->first ? key->first : key->misspelt) : NULL;
    const bool repeats = given && text_equal(given->value, line->value);
    const char *question = fds_text(in, "did you mean %s?", closest);
    fds_remark_at(in, line->number, repeats ? FDS_HARMLESS : FDS_ANOTHER_MODEL, ignored, question);
    if (repeats || !in->author) return;
    if (key && text_equal_any_case(key->name, line->key) && key->first)
        key->last = line->number > key->last->number ? line : key->last;
    else if (!key)
        fds_error(in, line->number, "have a misspelt key",
                  fds_text(in, "it is not evident which key %s stands for", fds_quote(in, line->key)), question);
}

static const char *ignored_line(fds_importer *in, const fds_line *line, const char *consequence)
{
    return fds_text(in, "FreeDyn ignores %s, %s%s", fds_quote(in, line->has_equals ? line->key : line->text),
                    line->has_equals ? "which is no key" : "which has no \"=\"", consequence);
}

static const char *suggestion(fds_importer *in, const fds_key *key)
{
    return fds_text(in, "did you mean %s?", fds_quote(in, fds_text(in, "%s = %s", key->name, key->misspelt->value)));
}

static const fds_line *identity(fds_importer *in, const char *const *names, bool take_misspelt)
{
    fds_key *first = NULL, *misspelt = NULL;
    for (; *names; names++) {
        fds_key *key = key_named(in, *names);
        if (key && key->first && (!first || key->first < first->first)) first = key;
        if (key && key->misspelt) misspelt = key;
    }
    if (!first) return misspelt && take_misspelt ? misspelt->misspelt : NULL;
    first->read = true;
    return first->first;
}

void fds_keys_open(fds_importer *in, const fds_block *block)
{
    in->key_count = 0;
    add_keys(in, block->kind->keys);
    add_keys(in, id_keys);
    add_keys(in, name_keys);
    add_keys(in, common_keys);
    for (const fds_line *line = block->head + 1; line < block->end; line++) {
        fds_key *key = line->has_equals ? key_named(in, line->key) : NULL;
        if (!key) continue;
        if (!key->first) key->first = key->last = line;
        if (line < block->plain && *line->value) key->last = line;
    }
    for (const fds_line *line = block->head + 1; line < block->plain; line++)
        if (!line->has_equals || !key_named(in, line->key)) place_unknown(in, line);
    const fds_line *id = identity(in, id_keys, in->author), *label = identity(in, name_keys, true);
    in->id = id ? id->value : "";
    in->raw_id = id ? fds_source_raw_value(in->arena, in->source, id) : "";
    in->label = label ? label->value : "";
}

void fds_leave_out(fds_importer *in, const char *name)
{
    const fds_key *key = key_named(in, name);
    if (!key || !key->first || !*key->first->value || key->first >= in->block->plain) return;
    const size_t count = in->left_keys.count;
    if (lookup_add_name(&in->left_keys, in->arena, name, count) == count)
        text_format(&in->left, "%s%s (line %d)", in->left.length ? ", " : "", name, key->first->number);
}

void fds_keys_close(fds_importer *in)
{
    for (size_t i = 0; i < in->key_count; i++) {
        const fds_key *key = &in->keys[i];
        if (key->read) continue;
        if (key->misspelt)
            fds_remark_at(in, key->misspelt->number, FDS_HARMLESS, ignored_line(in, key->misspelt, ""),
                          suggestion(in, key));
        fds_leave_out(in, key->name);
    }
}

bool fds_has(const fds_importer *in, const char *key)
{
    const size_t i = index_of(in, key);
    return i < in->key_count && in->keys[i].first;
}

int fds_line_of(const fds_importer *in, const char *key)
{
    const size_t i = index_of(in, key);
    const fds_line *line = i == in->key_count ? NULL : in->author ? in->keys[i].last : in->keys[i].first;
    if (!line && i < in->key_count) line = in->keys[i].misspelt;
    return (line ? line : in->block->head)->number;
}

const fds_line *fds_peek(fds_importer *in, const char *name)
{
    fds_key *key = key_named(in, name);
    if (!key || !key->first) return NULL;
    key->read = true;
    return key->first;
}

const fds_line *fds_find(fds_importer *in, const char *name, fds_need need)
{
    fds_key *key = key_named(in, name);
    if (!key) return NULL;
    key->read = true;
    if (key->first) {
        if (key->last != key->first)
            fds_remark_at(in, key->last->number,
                          text_equal(key->first->value, key->last->value) ? FDS_HARMLESS : FDS_ANOTHER_MODEL,
                          fds_text(in, "%s is given again, and FreeDyn keeps the first value, %s of line %d", name,
                                   fds_quote(in, key->first->value), key->first->number),
                          fds_text(in, "the later one, %s, was probably meant", fds_quote(in, key->last->value)));
        return in->author ? key->last : key->first;
    }
    if (key->misspelt) {
        const bool required = need == FDS_REQUIRED;
        fds_remark_at(in, key->misspelt->number, required ? FDS_REFUSED : FDS_ANOTHER_MODEL,
                      ignored_line(in, key->misspelt, required ? ", and refuses the block" : ", and takes the default"),
                      suggestion(in, key));
        return required || in->author ? key->misspelt : NULL;
    }
    if (need == FDS_REQUIRED)
        fds_error(in, in->block->head->number, "lack a key that FreeDyn needs",
                  fds_text(in, "this %s has no %s", in->block->head->text, name),
                  fds_text(in, "add a line \"%s = ...\"", name));
    return NULL;
}
