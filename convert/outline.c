/* convert/outline.c: where blocks begin and end, once as FreeDyn sees it and once as a person would.
 *
 * For FreeDyn any line outside a block opens one, and only a line that begins with "End" closes it. For a person a
 * block opens at a line that names a type, wherever that stands. */
#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "convert/importer.h"

typedef ARENA_LIST(fds_block) block_list;

static bool is_spoilt_by_mark(const fds_importer *in, const fds_line *line)
{
    return line->number == 1 && in->source->encoding == FILE_UTF8_BOM;
}

static fds_block freedyn_block(fds_importer *in, const fds_line *head)
{
    const size_t length = strcspn(head->text, " ");
    const char *subtype = head->text + length + strspn(head->text + length, " \t");
    const char *type = fds_type_named(fds_text(in, "%.*s", (int)length, head->text), false);
    if (!type || !*subtype || is_spoilt_by_mark(in, head)) return (fds_block){.head = head};
    return (fds_block){.head = head, .type = type, .kind = fds_subtype_named(type, subtype, false)};
}

/* Every line but the closing ones belongs to one of these blocks; those without a type are skipped. */
static void outline_as_freedyn(fds_importer *in, block_list *blocks)
{
    const fds_line *line = in->source->lines.items, *end = line + in->source->lines.count;
    /* After a byte order mark even an empty line or a comment opens a block. */
    bool opened = in->source->encoding == FILE_UTF8_BOM && line->number != 1;
    while (line < end) {
        fds_block *block = ARENA_PUSH(in->arena, *blocks);
        if (!block) return;
        *block = opened ? (fds_block){.head = line} : freedyn_block(in, line++);
        opened = false;
        while (line < end && !text_starts_with(line->text, "End"))
            line++;
        block->plain = block->end = line;
        if (line < end) line++;
    }
}

static bool is_end(const fds_line *line)
{
    return !line->has_equals && strncasecmp(line->text, "End", 3) == 0;
}

/* A block without a type if the line opens none. */
static fds_block evident_block(const fds_line *head, bool inside)
{
    const char *type = head->has_equals || is_end(head) ? NULL : fds_type_named(head->key, true);
    const fds_block_type *kind = type ? fds_subtype_named(type, head->value, true) : NULL;
    const bool exact = text_equal(type, head->key), named = text_equal_any_case(head->key, type ? type : "");
    /* "Measure m1" inside a motion lacks its "=", and "Solver settings follow" is a stray note. */
    const bool evident = kind ? kind->subtype || exact || (named && !inside) : exact && !inside && *head->value;
    return evident ? (fds_block){.head = head, .type = type, .kind = kind} : (fds_block){.head = head};
}

static void outline_as_author(fds_importer *in, block_list *blocks)
{
    const fds_line *line = in->source->lines.items, *end = line + in->source->lines.count;
    while (line < end) {
        fds_block *block = ARENA_PUSH(in->arena, *blocks);
        if (!block) return;
        *block = evident_block(line++, false);
        while (line < end && !is_end(line) && !evident_block(line, block->type != NULL).type)
            line++;
        block->plain = block->end = line;
        if (line < end && is_end(line)) line++;
    }
}

static bool ends_with_simulation(const char *type)
{
    return !text_equal(type, "Simulation") && !text_equal(type, "Solver") && !text_equal(type, "Globals") &&
           !text_equal(type, "Header");
}

static void remark_loss(fds_importer *in, const fds_block *block, const char *reason)
{
    const bool display = text_equal(block->type, "Header") || text_equal(block->type, "Globals");
    fds_remark_at(in, block->head->number, display ? FDS_HARMLESS : FDS_ANOTHER_MODEL,
                  fds_text(in, "FreeDyn loses the block %s: %s", fds_quote(in, block->head->text), reason),
                  display ? NULL : "it was meant to be part of the model");
}

/* `seen` is the last block that FreeDyn opens at or before the head of `block`. */
static const char *reason_of_loss(fds_importer *in, const fds_block *block, const fds_block *seen, bool first)
{
    if (first && in->source->encoding == FILE_UTF8_BOM) return "the file begins with a byte order mark";
    if (seen->head == block->head) {
        if (!block->kind) return "its first line is misspelt";
        return fds_text(in, "its first line must read \"%s %s\", with a blank", block->type,
                        block->kind->subtype ? block->kind->subtype : "...");
    }
    if (seen->type)
        return fds_text(in, "the block at line %d has no End line, and takes in its keys", seen->head->number);
    return fds_text(in, "the stray line %d, %s, swallows it", seen->head->number, fds_quote(in, seen->head->text));
}

/* A heading above keys that only a part of the model has. Where the heading is a comment, the part was switched off. */
static bool is_part_of_unknown_type(const fds_block *block)
{
    if (block->head->has_equals || !isalpha((unsigned char)block->head->text[0])) return false;
    for (const fds_line *line = block->head + 1; line < block->end; line++)
        if (text_equal(line->key, "BodyIDs") || text_equal(line->key, "Mass") ||
            text_equal(line->key, "GravityAccVector"))
            return true;
    return false;
}

static void remark_unknown_part(fds_importer *in, const fds_block *block)
{
    const char *heading = fds_quote(in, block->head->text);
    remark_loss(in, block, "its first line names no kind of block");
    if (in->author)
        fds_error(in, block->head->number, "have a block of an unknown kind",
                  fds_text(in, "it is not evident which kind of block %s stands for", heading),
                  "write its type and subtype, such as \"Constraint Generic\", or take it out");
}

static void compare_block(fds_importer *in, const fds_block *block, fds_block *seen, bool first, bool too_late)
{
    if (!block->type && is_part_of_unknown_type(block)) {
        remark_unknown_part(in, block);
    } else if (!block->type) {
        const bool alone = block->end == block->head + 1;
        fds_remark_at(in, block->head->number, FDS_HARMLESS,
                      fds_text(in, "FreeDyn skips %s%s, which is no block that it knows",
                               fds_quote(in, block->head->text),
                               alone ? "" : fds_text(in, " up to line %d", block->end[-1].number)),
                      alone ? "a comment starts with %" : NULL);
    } else if (seen->head != block->head || !seen->type) {
        remark_loss(in, block, reason_of_loss(in, block, seen, first));
    } else if (too_late && ends_with_simulation(block->type)) {
        remark_loss(in, block, "it stands after the Simulation block");
    } else if (seen->end < block->end) {
        fds_remark_at(
            in, seen->end->number, FDS_ANOTHER_MODEL,
            fds_text(in,
                     "FreeDyn closes the block at %s, because it begins with \"End\", and loses the keys from there on",
                     fds_quote(in, seen->end->key)),
            "they were meant to belong to the block");
    } else {
        seen->plain = block->end;
    }
}

static void keep_blocks(fds_importer *in, const block_list *blocks)
{
    bool too_late = false;
    for (size_t i = 0; i < blocks->count; i++) {
        const fds_block *block = &blocks->items[i];
        if (!block->type || (too_late && ends_with_simulation(block->type))) continue;
        too_late = too_late || (!in->author && text_equal(block->type, "Simulation"));
        fds_block *kept = ARENA_PUSH(in->arena, in->blocks);
        if (kept) *kept = *block;
    }
}

void fds_outline(fds_importer *in)
{
    if (in->source->lines.count == 0) return;
    block_list seen = {0}, meant = {0};
    outline_as_freedyn(in, &seen);
    outline_as_author(in, &meant);
    if (in->arena->failed || seen.count == 0) return;
    size_t k = 0;
    bool too_late = false;
    for (size_t i = 0; i < meant.count; i++) {
        while (k + 1 < seen.count && seen.items[k + 1].head <= meant.items[i].head) {
            too_late = too_late || text_equal(seen.items[k].type, "Simulation");
            k++;
        }
        compare_block(in, &meant.items[i], &seen.items[k], k == 0, too_late);
    }
    keep_blocks(in, in->author ? &meant : &seen);
}
