/* model/yaml_write.c: a document as YAML. libyaml's emitter knows no comments, so its text is read back, which proves
 * it exact and gives the line of every entry; the comments and blank lines then go in above those lines. */
#include <sha2.h>
#include <stdint.h>
#include <string.h>
#include <yaml.h>

#include "base/file.h"
#include "model/yaml.h"
#include "model/yaml_scalar.h"

enum { LINE_WIDTH = 110, INDENT = 2, STAMP_DIGITS = 16 };
#define STAMP "# Written by plumbline, which will not replace this file unasked once it is edited. Hash: "

typedef struct {
    yaml_emitter_t emitter;
    arena scratch;
} writer;

static bool is_collection(const doc_node *node)
{
    return node->kind == DOC_MAP || node->kind == DOC_LIST;
}

/* The length of the character at `text` if YAML takes it for a line end, or else 0. */
static size_t line_end_length(const char *text)
{
    static const char *const ends[] = {"\n", "\r", "\xc2\x85", "\xe2\x80\xa8", "\xe2\x80\xa9"};
    for (size_t i = 0; i < COUNT_OF(ends); i++)
        if (text[0] == ends[i][0] && text_starts_with(text, ends[i])) return strlen(ends[i]);
    return 0;
}

/* The emitter quotes what the syntax demands. This adds what a reader would take for another type, dates too. */
static yaml_scalar_style_t text_style(writer *w, const char *text)
{
    for (const char *c = text; *c; c++)
        if (line_end_length(c)) return YAML_DOUBLE_QUOTED_SCALAR_STYLE;
    const bool like_a_date = strspn(text, "0123456789") == 4 && text[4] == '-';
    const bool is_text = plain_scalar_read(&w->scratch, text).kind == DOC_TEXT && !like_a_date &&
                         !text_equal(text, "<<") && !text_equal(text, "=");
    return is_text ? YAML_PLAIN_SCALAR_STYLE : YAML_SINGLE_QUOTED_SCALAR_STYLE;
}

static bool emit_scalar(writer *w, const char *text, yaml_scalar_style_t style)
{
    yaml_event_t e;
    return yaml_scalar_event_initialize(&e, NULL, NULL, (const yaml_char_t *)text, -1, 1, 1, style) &&
           yaml_emitter_emit(&w->emitter, &e);
}

/* An estimate from above, which stops at a line's width; more than that if a comment needs a line within it. */
static size_t flow_width(const doc_node *node)
{
    if (node->kind == DOC_NUMBER) return strlen(plain_scalar_number(node->number).text);
    if (node->kind == DOC_TEXT) return strlen(node->text) + 2;
    size_t width = is_collection(node) ? 0 : strlen("false");
    for (size_t i = 0; i < node->children.count && width <= LINE_WIDTH; i++) {
        const doc_node *child = node->children.items[i];
        width += child->comment ? LINE_WIDTH : flow_width(child);
        width += 2 + (node->kind == DOC_MAP ? strlen(child->key) + 2 : 0);
    }
    return width;
}

/* Sections are blocks, a list of numbers is wrapped, and anything else goes on one line if it fits. */
static bool takes_flow_style(const doc_node *node, size_t depth)
{
    if (node->kind == DOC_MAP && depth < 2) return false;
    bool only_numbers = node->kind == DOC_LIST;
    for (size_t i = 0; i < node->children.count; i++) {
        const doc_node *child = node->children.items[i];
        if (node->kind == DOC_LIST && child->kind == DOC_MAP && node->children.count > 1) return false;
        only_numbers = only_numbers && child->kind == DOC_NUMBER && !child->comment;
    }
    return only_numbers || INDENT * depth + (node->key ? strlen(node->key) : 0) + flow_width(node) <= LINE_WIDTH;
}

static bool emit_node(writer *w, const doc_node *node, size_t depth)
{
    if (node->kind == DOC_TEXT) return emit_scalar(w, node->text, text_style(w, node->text));
    if (node->kind == DOC_NUMBER)
        return emit_scalar(w, plain_scalar_number(node->number).text, YAML_PLAIN_SCALAR_STYLE);
    if (!is_collection(node))
        return emit_scalar(w, node->kind == DOC_NULL ? "null" : node->flag ? "true" : "false", YAML_PLAIN_SCALAR_STYLE);
    const bool is_map = node->kind == DOC_MAP, flow = takes_flow_style(node, depth);
    yaml_event_t e;
    bool ok = is_map ? yaml_mapping_start_event_initialize(&e, NULL, NULL, 1,
                                                           flow ? YAML_FLOW_MAPPING_STYLE : YAML_BLOCK_MAPPING_STYLE)
                     : yaml_sequence_start_event_initialize(
                           &e, NULL, NULL, 1, flow ? YAML_FLOW_SEQUENCE_STYLE : YAML_BLOCK_SEQUENCE_STYLE);
    ok = ok && yaml_emitter_emit(&w->emitter, &e);
    for (size_t i = 0; ok && i < node->children.count; i++) {
        const doc_node *child = node->children.items[i];
        ok = (!is_map || emit_scalar(w, child->key, text_style(w, child->key))) && emit_node(w, child, depth + 1);
    }
    return ok && (is_map ? yaml_mapping_end_event_initialize(&e) : yaml_sequence_end_event_initialize(&e)) &&
           yaml_emitter_emit(&w->emitter, &e);
}

static int collect(void *out, unsigned char *bytes, size_t length)
{
    text_add_slice(out, (const char *)bytes, length);
    return !((text_buffer *)out)->failed;
}

static bool emit_document(const doc *tree, text_buffer *out)
{
    writer w = {0};
    yaml_emitter_t *emitter = &w.emitter;
    if (!yaml_emitter_initialize(emitter)) return false;
    yaml_emitter_set_output(emitter, collect, out);
    yaml_emitter_set_unicode(emitter, 1);
    yaml_emitter_set_indent(emitter, INDENT);
    yaml_emitter_set_width(emitter, LINE_WIDTH);
    yaml_event_t e;
    const bool ok = yaml_stream_start_event_initialize(&e, YAML_UTF8_ENCODING) && yaml_emitter_emit(emitter, &e) &&
                    yaml_document_start_event_initialize(&e, NULL, NULL, NULL, 1) && yaml_emitter_emit(emitter, &e) &&
                    emit_node(&w, tree->root, 0) && yaml_document_end_event_initialize(&e, 1) &&
                    yaml_emitter_emit(emitter, &e) && yaml_stream_end_event_initialize(&e) &&
                    yaml_emitter_emit(emitter, &e);
    yaml_emitter_delete(emitter);
    arena_free(&w.scratch);
    return ok;
}

/* The emitter's text on its way to the output. */
typedef struct {
    const char *rest;
    int line; /* at which `rest` starts */
    text_buffer *out;
    arena scratch;
} weaver;

static void copy_lines_before(weaver *w, int line)
{
    for (; w->line < line && *w->rest; w->line++) {
        const char *end = strchr(w->rest, '\n');
        const size_t length = end ? (size_t)(end - w->rest) + 1 : strlen(w->rest);
        text_add_slice(w->out, w->rest, length);
        w->rest += length;
    }
}

/* The length of the character at `text` if YAML forbids it even in a comment, or else 0. */
static size_t forbidden_length(const char *text)
{
    const unsigned char *c = (const unsigned char *)text;
    if (c[0] < ' ' || c[0] == 0x7f) return 1;
    if (c[0] == 0xc2 && c[1] < 0xa0) return 2;
    return c[0] == 0xef && ((c[1] == 0xbf && c[2] >= 0xbe) || (c[1] == 0xbb && c[2] == 0xbf)) ? 3 : 0;
}

/* Every line end of any kind starts a new comment line, and so does a blank beyond the page's width. The rest of
 * a list's item is indented. */
static void add_comment(weaver *w, const char *comment)
{
    const size_t indent = strspn(w->rest, " ");
    const char *c = text_to_utf8(&w->scratch, comment);
    bool continues_item = false;
    while (c && *c) {
        const bool in_item = continues_item || strncmp(c, "- ", 2) == 0;
        const char *margin = line_end_length(c) ? "" : continues_item ? "   " : " ";
        text_format(w->out, "%*s#%s", (int)indent, "", margin);
        for (size_t column = indent + 1 + strlen(margin); *c && !line_end_length(c); column++) {
            if (*c == ' ' && column + strcspn(c + 1, " \n") >= LINE_WIDTH) break;
            const size_t forbidden = forbidden_length(c);
            text_add_slice(w->out, forbidden ? " " : c, 1);
            c += forbidden ? forbidden : 1;
        }
        text_add_char(w->out, '\n');
        continues_item = in_item && *c == ' ';
        c += *c == ' ' ? 1 : line_end_length(c);
    }
}

static bool spans_lines(const doc_node *placed)
{
    const size_t count = placed->children.count;
    return count > 0 && placed->children.items[count - 1]->where.line > placed->where.line;
}

/* `placed` is `node` as it was read back. Sections are set apart, and so are their entries of several lines. */
static void weave(weaver *w, const doc_node *node, const doc_node *placed, size_t depth)
{
    for (size_t i = 0; i < node->children.count; i++) {
        const doc_node *child = node->children.items[i], *twin = placed->children.items[i];
        copy_lines_before(w, twin->where.line);
        if (i > 0 && (depth == 0 || (depth == 1 && twin->kind == DOC_MAP)) &&
            (spans_lines(twin) || spans_lines(placed->children.items[i - 1])))
            text_add_char(w->out, '\n');
        if (child->comment) add_comment(w, child->comment);
        weave(w, child, twin, depth + 1);
    }
}

static void add_stamp(text_buffer *out, const char *text, size_t length)
{
    char hash[SHA256_DIGEST_STRING_LENGTH];
    SHA256Data((const uint8_t *)text, length, hash);
    text_format(out, STAMP "%.*s\n", STAMP_DIGITS, hash);
}

mb_status doc_format_yaml(const doc *tree, text_buffer *out, diag *d)
{
    if (tree->arena.failed) return diag_no_memory(d);
    text_buffer bare = {0};
    doc *placed = NULL;
    mb_status status = MB_OK;
    if (emit_document(tree, &bare) && doc_parse_yaml(text_view(&bare), "", &placed, NULL) == MB_OK &&
        doc_equal(tree->root, placed->root)) {
        const size_t start = out->length;
        weaver w = {.rest = text_view(&bare), .line = 1, .out = out};
        if (tree->root->comment) {
            add_comment(&w, tree->root->comment);
            text_add_char(out, '\n');
        }
        weave(&w, tree->root, placed->root, 0);
        text_add(out, w.rest);
        text_add_char(out, '\n');
        if (!out->failed) add_stamp(out, text_view(out) + start, out->length - start);
        if (out->failed || w.scratch.failed) status = diag_no_memory(d);
        arena_free(&w.scratch);
    } else if (bare.failed) {
        status = diag_no_memory(d);
    } else {
        diag_error(d, (diag_place){tree->path, 0}, "cannot be written as YAML that reads back the same");
        diag_remedy(d, "look for a name or path that is not valid UTF-8");
        status = MB_BAD_INPUT;
    }
    doc_free(placed);
    text_free(&bare);
    return status;
}

mb_status doc_write_yaml(const doc *tree, const char *path, diag *d)
{
    text_buffer text = {0};
    mb_status status = doc_format_yaml(tree, &text, d);
    if (status == MB_OK) status = file_write(path, text_view(&text), text.length, d);
    text_free(&text);
    return status;
}

doc_file_state doc_yaml_state(const char *path)
{
    if (!file_exists(path)) return DOC_FILE_ABSENT;
    const size_t stamp_length = strlen(STAMP) + STAMP_DIGITS + 1;
    arena a = {0};
    file_content file = {0};
    text_buffer stamp = {0};
    bool unedited = false;
    if (file_read_text(&a, path, DIAG_NOWHERE, &file, NULL) == MB_OK && file.length >= stamp_length) {
        add_stamp(&stamp, file.data, file.length - stamp_length);
        unedited = text_equal(text_view(&stamp), file.data + file.length - stamp_length);
    }
    text_free(&stamp);
    arena_free(&a);
    return unedited ? DOC_FILE_UNEDITED : DOC_FILE_EDITED;
}
