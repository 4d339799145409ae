/* model/yaml_read.c: libyaml's events to a document. */
#include <string.h>
#include <yaml.h>

#include "base/file.h"
#include "model/yaml.h"
#include "model/yaml_scalar.h"

enum { BYTES_PER_VALUE = 64 }; /* a long text counts as several values towards the limit on aliases */

typedef struct {
    yaml_parser_t parser;
    yaml_event_t event; /* the one in hand */
    const char *text;
    doc *tree;
    arena scratch;
    lookup anchor_index;
    ARENA_LIST(const doc_node *) anchors;
    size_t aliased; /* values that aliases have added */
    diag *d;
} reader;

static diag_place place_of(const reader *r, yaml_mark_t mark)
{
    return (diag_place){r->tree->path, (int)mark.line + 1};
}

static mb_status refuse(const reader *r, const char *message, const char *remedy)
{
    diag_error(r->d, place_of(r, r->event.start_mark), "%s", message);
    diag_remedy(r->d, "%s", remedy);
    diag_cause(r->d, "are not valid YAML");
    return MB_BAD_INPUT;
}

static const char *syntax_remedy(const char *problem, const char *line)
{
    if (line[0] == '`') return "remove this line, which is the fence of a Markdown page";
    if (line[strspn(line, " ")] == '\t') return "indent with blanks, since YAML allows no tabs there";
    if (strstr(problem, "','")) return "close the bracket, and put quotes around a text that holds , : [ ] { or }";
    if (strstr(problem, "escape") || strstr(problem, "hexdecimal"))
        return "write a path with / or in single quotes, since \\ starts an escape in double quotes";
    if (strstr(problem, "end of stream")) return "close the quotes";
    return "check the indentation and the blank after each colon, and put quotes around a text that holds \": \"";
}

static mb_status syntax_error(const reader *r)
{
    const yaml_parser_t *p = &r->parser;
    if (p->error == YAML_MEMORY_ERROR || !p->problem) return diag_no_memory(r->d);
    /* A fault in the bytes themselves has an offset and no line. */
    const bool by_offset = p->error == YAML_READER_ERROR;
    diag_place where = {r->tree->path, 1};
    const char *line = r->text;
    for (const char *end = strchr(line, '\n'); end; end = strchr(line, '\n')) {
        if (by_offset ? (size_t)(end - r->text) >= p->problem_offset : (size_t)where.line > p->problem_mark.line) break;
        line = end + 1;
        where.line++;
    }
    if (p->context && p->context_mark.line != p->problem_mark.line)
        diag_error(r->d, where, "not valid YAML: %s, %s that starts on line %zu", p->problem, p->context,
                   p->context_mark.line + 1);
    else if (by_offset)
        diag_error(r->d, where, "not valid YAML: %s", p->problem);
    else
        diag_error(r->d, where, "not valid YAML: %s in column %zu", p->problem, p->problem_mark.column + 1);
    diag_remedy(r->d, "%s", by_offset ? "remove the character" : syntax_remedy(p->problem, line));
    diag_cause(r->d, "are not valid YAML");
    return MB_BAD_INPUT;
}

static mb_status advance(reader *r)
{
    yaml_event_delete(&r->event);
    if (r->tree->arena.failed || r->scratch.failed) return diag_no_memory(r->d);
    return yaml_parser_parse(&r->parser, &r->event) ? MB_OK : syntax_error(r);
}

static mb_status scalar_text(const reader *r, const char **text)
{
    *text = (const char *)r->event.data.scalar.value;
    if (strlen(*text) == r->event.data.scalar.length) return MB_OK;
    return refuse(r, "a text holds the character \\0", "write a path with / or in single quotes");
}

static mb_status check_tag(const reader *r, const yaml_char_t *tag)
{
    static const char *const known[] = {"!",          YAML_STR_TAG,   YAML_NULL_TAG, YAML_BOOL_TAG,
                                        YAML_INT_TAG, YAML_FLOAT_TAG, YAML_SEQ_TAG,  YAML_MAP_TAG};
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (!tag || text_equal((const char *)tag, known[i])) return MB_OK;
    return refuse(r, "a value has a tag (!...) that means nothing here", "remove the tag, or put quotes around a text");
}

static mb_status read_scalar(reader *r, doc_node *node)
{
    const char *text = NULL, *tag = (const char *)r->event.data.scalar.tag;
    const mb_status status = scalar_text(r, &text);
    if (status != MB_OK) return status;
    const bool is_text = tag ? text_equal(tag, "!") || text_equal(tag, YAML_STR_TAG)
                             : r->event.data.scalar.style != YAML_PLAIN_SCALAR_STYLE;
    const plain_scalar value = is_text ? (plain_scalar){DOC_TEXT} : plain_scalar_read(&r->scratch, text);
    node->kind = value.kind;
    node->flag = value.flag;
    node->number = value.number;
    node->text = value.kind == DOC_NULL ? NULL : arena_text(&r->tree->arena, text);
    if (value.surprising) {
        diag_warning(r->d, node->where, "YAML reads %s as the number %s", text, number_exact(value.number).text);
        diag_remedy(r->d, "write a number without leading zeros or colons, and a text in quotes");
    }
    return MB_OK;
}

static mb_status too_deep(const reader *r)
{
    return refuse(r, "maps and lists are nested too deeply", "a model needs fewer than ten levels; check the brackets");
}

static mb_status charge_alias(reader *r, const doc_node *node, int depth)
{
    if (depth > DOC_DEPTH_LIMIT) return too_deep(r);
    r->aliased += 1 + ((node->text ? strlen(node->text) : 0) + (node->key ? strlen(node->key) : 0)) / BYTES_PER_VALUE;
    if (r->aliased > DOC_ALIAS_LIMIT)
        return refuse(r, "aliases expand to more than a million values", "repeat less through aliases");
    mb_status status = MB_OK;
    for (size_t i = 0; status == MB_OK && i < node->children.count; i++)
        status = charge_alias(r, node->children.items[i], depth + 1);
    return status;
}

static mb_status read_alias(reader *r, int depth, doc_node **out)
{
    const char *name = (const char *)r->event.data.alias.anchor;
    const size_t index = lookup_find_name(&r->anchor_index, name);
    if (index >= r->anchors.count) {
        diag_error(r->d, place_of(r, r->event.start_mark), "the alias *%s names no value that is complete above it",
                   name);
        diag_remedy(r->d, "mark an earlier value with &%s", name);
        return MB_BAD_INPUT;
    }
    const mb_status status = charge_alias(r, r->anchors.items[index], depth);
    if (status != MB_OK) return status;
    *out = doc_copy(r->tree, r->anchors.items[index]);
    if (!*out) return diag_no_memory(r->d);
    (*out)->where = place_of(r, r->event.start_mark);
    return MB_OK;
}

static void remember_anchor(reader *r, const char *name, const doc_node *node)
{
    const size_t index = lookup_add_name(&r->anchor_index, &r->scratch, name, r->anchors.count);
    if (index == r->anchors.count) (void)ARENA_PUSH(&r->scratch, r->anchors);
    if (index < r->anchors.count) r->anchors.items[index] = node;
}

static mb_status read_node(reader *r, int depth, doc_node **out);

static mb_status read_list(reader *r, int depth, doc_node *list)
{
    list->kind = DOC_LIST;
    for (;;) {
        doc_node *item = NULL;
        mb_status status = advance(r);
        if (status != MB_OK || r->event.type == YAML_SEQUENCE_END_EVENT) return status;
        status = read_node(r, depth + 1, &item);
        if (status != MB_OK) return status;
        doc_append(r->tree, list, item);
    }
}

static void take_entries(doc *tree, doc_node *map, const doc_node *from)
{
    for (size_t i = 0; i < from->children.count; i++)
        doc_set(tree, map, from->children.items[i]->key, from->children.items[i]);
}

/* The map's own entries win, and an earlier source wins over a later one. The order is PyYAML's. */
static mb_status merge(reader *r, doc_node *map, const doc_node *sources)
{
    const doc_node own = *map;
    *map = (doc_node){.kind = DOC_MAP, .where = own.where};
    for (size_t i = sources->kind == DOC_LIST ? sources->children.count : 1; i > 0; i--) {
        const doc_node *source = sources->kind == DOC_LIST ? sources->children.items[i - 1] : sources;
        if (source->kind != DOC_MAP) {
            diag_error(r->d, source->where, "the merge key << takes a map or a list of maps");
            diag_remedy(r->d, "write <<: *name, where &name marks a map");
            return MB_BAD_INPUT;
        }
        take_entries(r->tree, map, source);
    }
    take_entries(r->tree, map, &own);
    return MB_OK;
}

static mb_status read_entry(reader *r, int depth, doc_node *map, doc_node **merged)
{
    if (r->event.type != YAML_SCALAR_EVENT)
        return refuse(r, "a key must be a name, not a list, a map or an alias", "check the brackets and colons");
    const diag_place where = place_of(r, r->event.start_mark);
    const char *key = NULL;
    mb_status status = scalar_text(r, &key);
    if (status != MB_OK) return status;
    const bool merges = r->event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE && text_equal(key, "<<");
    const doc_node *earlier = merges ? *merged : doc_get(map, key);
    if (earlier) {
        diag_error(r->d, where, "the key \"%s\" is given twice, first on line %d", key, earlier->where.line);
        diag_remedy(r->d, "remove or rename one of them");
        diag_cause(r->d, "give a key twice");
        return MB_BAD_INPUT;
    }
    key = arena_text(&r->scratch, key);
    doc_node *value = NULL;
    status = advance(r);
    if (status == MB_OK) status = read_node(r, depth + 1, &value);
    if (status != MB_OK) return status;
    value->where = where;
    if (merges)
        *merged = value;
    else
        doc_set(r->tree, map, key, value);
    return MB_OK;
}

static mb_status read_map(reader *r, int depth, doc_node *map)
{
    doc_node *merged = NULL;
    mb_status status = advance(r);
    while (status == MB_OK && r->event.type != YAML_MAPPING_END_EVENT) {
        status = read_entry(r, depth, map, &merged);
        if (status == MB_OK) status = advance(r);
    }
    return status == MB_OK && merged ? merge(r, map, merged) : status;
}

/* Starts at the event in hand, and ends on the node's last one. */
static mb_status read_node(reader *r, int depth, doc_node **out)
{
    const yaml_event_t *e = &r->event;
    if (depth > DOC_DEPTH_LIMIT) return too_deep(r);
    if (e->type == YAML_ALIAS_EVENT) return read_alias(r, depth, out);
    const bool is_scalar = e->type == YAML_SCALAR_EVENT, is_list = e->type == YAML_SEQUENCE_START_EVENT;
    const yaml_char_t *anchor = is_scalar ? e->data.scalar.anchor
                                : is_list ? e->data.sequence_start.anchor
                                          : e->data.mapping_start.anchor;
    const char *name = arena_text(&r->scratch, (const char *)anchor);
    doc_node *node = *out = doc_map(r->tree);
    if (!node) return diag_no_memory(r->d);
    node->where = place_of(r, e->start_mark);
    mb_status status = check_tag(r, is_scalar ? e->data.scalar.tag
                                    : is_list ? e->data.sequence_start.tag
                                              : e->data.mapping_start.tag);
    if (status != MB_OK) return status;
    status = is_scalar ? read_scalar(r, node) : is_list ? read_list(r, depth, node) : read_map(r, depth, node);
    if (status == MB_OK && name) remember_anchor(r, name, node);
    return status;
}

static mb_status read_stream(reader *r)
{
    bool has_root = false;
    mb_status status = MB_OK;
    while (status == MB_OK && r->event.type != YAML_STREAM_END_EVENT) {
        doc_node *root = NULL;
        const bool starts_document = r->event.type == YAML_DOCUMENT_START_EVENT;
        status = advance(r);
        if (status == MB_OK && starts_document) status = read_node(r, 1, &root);
        if (status != MB_OK || !root || root->kind == DOC_NULL) continue;
        if (has_root || root->kind != DOC_MAP) {
            diag_error(r->d, root->where, has_root ? "a second YAML document starts here" : "this is not a YAML map");
            diag_remedy(r->d, has_root ? "remove the line ---, or give each document its own file"
                                       : "write lines of the form key: value, with a blank after the colon");
            return MB_BAD_INPUT;
        }
        has_root = true;
        root->where.line = 0;
        r->tree->root = root;
    }
    return status;
}

/* Text that is pasted from a page or a mail has them where it seems to have blanks. Returns the first line, or 0. */
static int find_no_break_space(const char *text)
{
    static const char space[] = "\xC2\xA0";
    int line = 1;
    bool indenting = true;
    for (const char *c = text; *c; c++) {
        if (*c == *space && text_starts_with(c, space) && (indenting || c[-1] == ':' || c[strlen(space)] == ':'))
            return line;
        line += *c == '\n';
        indenting = *c == '\n' || (indenting && (*c == ' ' || *c == '-'));
    }
    return 0;
}

/* It becomes the remedy of an error, or else a warning. */
static void tell_of_no_break_space(const reader *r, mb_status status)
{
    const int line = status == MB_NO_MEMORY ? 0 : find_no_break_space(r->text);
    if (!line) return;
    if (status == MB_OK) diag_warning(r->d, (diag_place){r->tree->path, line}, "a key or a value may be misread");
    diag_remedy(r->d, "line %d has a no-break space, which is no blank in YAML, so type a blank in its place", line);
}

mb_status doc_parse_yaml(const char *text, const char *path, doc **out, diag *d)
{
    reader r = {.text = text, .tree = doc_create(path), .d = d};
    *out = NULL;
    if (!r.tree || !yaml_parser_initialize(&r.parser)) {
        doc_free(r.tree);
        return diag_no_memory(d);
    }
    yaml_parser_set_input_string(&r.parser, (const unsigned char *)text, strlen(text));
    const mb_status status = read_stream(&r);
    tell_of_no_break_space(&r, status);
    yaml_event_delete(&r.event);
    yaml_parser_delete(&r.parser);
    arena_free(&r.scratch);
    if (status == MB_OK)
        *out = r.tree;
    else
        doc_free(r.tree);
    return status;
}

mb_status doc_read_yaml(const char *path, doc **out, diag *d)
{
    arena a = {0};
    file_content content = {0};
    *out = NULL;
    mb_status status = file_read_text(&a, path, DIAG_NOWHERE, &content, d);
    if (status == MB_OK) status = doc_parse_yaml(content.data, path, out, d);
    arena_free(&a);
    return status;
}
