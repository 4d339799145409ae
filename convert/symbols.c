/* convert/symbols.c: names for the document, and references between blocks. */
#include <string.h>

#include "convert/expression.h"

static const char *const kind_words[] = {"body", "parameter", "spline", "measure"};

static bool is_letter(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}

/* Of U+00C0 to U+00FF, by the second byte of its UTF-8. */
static void add_latin_letter(text_buffer *name, unsigned char second)
{
    static const char plain[] = "AAAAAAACEEEEIIIIDNOOOOO_OUUUUYTsaaaaaaaceeeeiiiidnooooo_ouuuuyty";
    text_add_char(name, plain[second & 0x3F]);
    if (strchr("\x84\x96\x9C\xA4\xB6\xBC", second)) text_add_char(name, 'e');
    if (second == 0x9F) text_add_char(name, 's');
}

const char *fds_identifier(fds_importer *in, const char *label, const char *prefix)
{
    text_buffer name = {0};
    for (const char *c = label; *c; c++) {
        const unsigned char byte = (unsigned char)*c;
        if (is_letter(*c) || (*c >= '0' && *c <= '9'))
            text_add_char(&name, *c);
        else if (byte == 0xC3 && c[1])
            add_latin_letter(&name, (unsigned char)*++c);
        else if ((byte & 0xC0) != 0x80)
            text_add_char(&name, '_');
    }
    const char *text = text_view(&name);
    const char *result = is_letter(*text) ? fds_text(in, "%s", text) : fds_text(in, "%s_%s", prefix, text);
    in->arena->failed = in->arena->failed || name.failed;
    text_free(&name);
    return result;
}

const char *fds_new_name(fds_importer *in, fds_name_space *space, const char *label, const char *prefix)
{
    const char *base = fds_identifier(in, label, prefix);
    if (text_equal(base, "ground") || text_equal(base, "global") || (space == &in->variables && fds_is_reserved(base)))
        base = fds_text(in, "%s_%s", prefix, base);
    const char *name = base;
    const size_t taken = lookup_find_name(&space->taken, base);
    while (taken != LOOKUP_NONE && lookup_find_name(&space->taken, name) != LOOKUP_NONE && !in->arena->failed)
        name = fds_text(in, "%s_%zu", base, space->next_number.items[taken]++);
    size_t *next = ARENA_PUSH(in->arena, space->next_number);
    if (!next) return name;
    *next = 2;
    lookup_add_name(&space->taken, in->arena, name, space->next_number.count - 1);
    return name;
}

/* Bodies go by their exact ID. Names ignore case, and parameters and splines share theirs. */
static const char *table_key(fds_importer *in, fds_symbol_kind kind, const char *spelling, bool exact)
{
    const int space = kind == FDS_SPLINE && !exact ? FDS_PARAMETER : (int)kind;
    char *key = arena_format(in->arena, "%d%c%s", space, exact ? '=' : '~', spelling);
    for (char *c = key; c && *c && !exact && kind != FDS_BODY; c++)
        if (*c >= 'A' && *c <= 'Z') *c = (char)(*c - 'A' + 'a');
    return key ? key : "";
}

static fds_symbol *find(fds_importer *in, fds_symbol_kind kind, const char *spelling, bool exact)
{
    const size_t index = lookup_find_name(&in->spellings, table_key(in, kind, spelling, exact));
    return index == LOOKUP_NONE ? NULL : in->symbols.items[index];
}

fds_symbol *fds_declare(fds_importer *in, fds_symbol_kind kind, const char *name, doc_node *node)
{
    fds_symbol *symbol = node ? ARENA_NEW(in->arena, fds_symbol, 1) : NULL;
    fds_symbol **slot = symbol ? ARENA_PUSH(in->arena, in->symbols) : NULL;
    if (!slot) return NULL;
    *symbol = (fds_symbol){kind, kind == FDS_BODY ? in->id : in->label, name, in->block->head->number, node};
    *slot = symbol;
    fds_symbol *earlier = find(in, kind, symbol->spelling, true);
    if (earlier) earlier->twin = symbol;
    lookup_add_name(&in->spellings, in->arena, table_key(in, kind, symbol->spelling, true), in->symbols.count - 1);
    lookup_add_name(&in->spellings, in->arena, table_key(in, kind, symbol->spelling, false), in->symbols.count - 1);
    return symbol;
}

static void refuse_unknown(fds_importer *in, fds_symbol_kind kind, const char *spelling, int line)
{
    enum { SEARCHED = 4096 };
    const char *names[SEARCHED], *by_name = NULL;
    size_t count = 0;
    for (size_t i = 0; i < in->symbols.count && count < SEARCHED && i < 4 * (size_t)SEARCHED; i++) {
        const fds_symbol *symbol = in->symbols.items[i];
        if (symbol->kind != kind) continue;
        names[count++] = symbol->spelling;
        if (kind == FDS_BODY && text_equal(symbol->name, spelling)) by_name = symbol->spelling;
    }
    const char *closest = by_name ? by_name : kind == FDS_BODY ? NULL : text_closest(spelling, names, count);
    fds_error(in, line, "refer to something that they do not define",
              fds_text(in, "no %s has the %s %s", kind_words[kind], kind == FDS_BODY ? "ID" : "name",
                       fds_quote(in, spelling)),
              closest ? fds_text(in, "did you mean %s?", fds_quote(in, closest))
                      : "define it before the Simulation block, or correct the reference");
}

/* Several blocks answer to the spelling. FreeDyn takes `first`; the author's is `exact`, or its twin. */
static fds_symbol *choose(fds_importer *in, fds_symbol *first, fds_symbol *exact, int line)
{
    fds_symbol *meant = exact->twin ? exact->twin : exact;
    if (first->kind == FDS_PARAMETER && meant->kind == FDS_PARAMETER && first->node->number == meant->node->number)
        return first;
    const bool evident = !exact->twin || exact->kind == FDS_PARAMETER;
    const char *problem =
        fds_text(in, "%s stands for the %s at line %d and for the %s at line %d", fds_quote(in, exact->spelling),
                 kind_words[first->kind], first->line, kind_words[meant->kind], meant->line);
    if (!exact->remarked) {
        fds_remark_at(in, line, FDS_ANOTHER_MODEL, fds_text(in, "%s, and FreeDyn always takes the first", problem),
                      evident ? "the second was probably meant" : "each was probably meant to be used");
        if (in->author && !evident) fds_error(in, line, "use one name or ID twice", problem, "give each its own");
    }
    exact->remarked = true;
    return in->author ? meant : first;
}

fds_symbol *fds_resolve(fds_importer *in, fds_symbol_kind kind, const char *spelling, int line)
{
    fds_symbol *found = find(in, kind, spelling, false), *exact = find(in, kind, spelling, true);
    if (found && !exact) exact = found;
    if (found && (exact != found || exact->twin)) found = choose(in, found, exact, line);
    if (!found) {
        refuse_unknown(in, kind, spelling, line);
        return NULL;
    }
    if (found->kind != kind) {
        fds_error(
            in, line, "refer to something that they do not define",
            fds_text(in, "%s is a %s, not a %s", fds_quote(in, spelling), kind_words[found->kind], kind_words[kind]),
            "use PARVAL[name] for a parameter and SPL[x, name] for a spline");
        return NULL;
    }
    found->used = true;
    return found;
}

bool fds_body_pair(fds_importer *in, const fds_symbol *pair[2])
{
    pair[0] = pair[1] = NULL;
    const fds_line *line = fds_find(in, "BodyIDs", FDS_REQUIRED);
    char *first = line ? arena_text(in->arena, line->value) : NULL;
    if (!first) return false;
    char *second = strchr(first, ',');
    if (!second && fds_list_length(first) == 2) {
        second = strpbrk(first, "; \t");
        fds_remark_at(in, line->number, FDS_REFUSED, "FreeDyn refuses BodyIDs without a comma",
                      "they are read as two IDs");
    }
    if (!second) {
        fds_error(in, line->number, "have a value that cannot be read", "BodyIDs needs two IDs",
                  "write 0 as the second for the ground");
        return false;
    }
    *second++ = '\0';
    char *third = strchr(second, ',');
    if (third) {
        *third = '\0';
        fds_remark_at(in, line->number, FDS_HARMLESS, "FreeDyn ignores what follows the second of the BodyIDs", NULL);
    }
    first = text_trim(first);
    second = text_trim(second);
    if (text_equal(first, "0")) {
        fds_error(in, line->number, "have the ground as first body", "the ground (ID 0) cannot be the first body",
                  "swap the two bodies and their points, and check the signs");
        return false;
    }
    const bool grounded = text_equal(second, "0");
    pair[0] = fds_resolve(in, FDS_BODY, first, line->number);
    if (!grounded) pair[1] = fds_resolve(in, FDS_BODY, second, line->number);
    const bool on_flexible = (pair[0] && pair[0]->is_flexible) || (pair[1] && pair[1]->is_flexible);
    if (on_flexible && text_equal(in->block->type, "Force"))
        fds_remark_at(in, line->number, FDS_REFUSED, "FreeDyn refuses a load on a flexible body",
                      "it acts on the body's frame");
    return pair[0] && (grounded || pair[1]);
}
