/* convert/import.c: converts under one reading, and under the other too where that may give another model. */
#include "convert/import.h"

#include <stdlib.h>
#include <string.h>

#include "base/path.h"
#include "convert/importer.h"

void fds_model_free(fds_model *model)
{
    if (!model) return;
    doc_free(model->tree);
    arena_free(&model->arena);
    free(model);
}

static void pass_free(fds_importer *in)
{
    fds_model_free(in->model);
    diag_free(&in->errors);
    text_free(&in->left);
}

static void convert_source(fds_importer *in)
{
    doc_node **const maps[] = {&in->bodies, &in->parameters, &in->splines, &in->joints,       &in->measures,
                               &in->forces, &in->drivers,    &in->gears,   &in->initial_state};
    for (size_t i = 0; i < COUNT_OF(maps); i++)
        *maps[i] = doc_map(in->tree);
    in->gravity = doc_list(in->tree);
    if (in->tree->arena.failed) return;
    in->tree->root->where = (diag_place){in->tree->path, 0};
    if (in->source->encoding == FILE_UTF16)
        fds_remark_at(in, 0, FDS_REFUSED, "FreeDyn refuses a file in UTF-16", "it is read as the same text");
    if (in->source->carriage_returns)
        fds_remark_at(in, 0, FDS_REFUSED, "FreeDyn refuses lines that end with a carriage return alone",
                      "they are read as lines");
    fds_outline(in);
    fds_build_blocks(in);
    if (in->errors.count == 0 && !in->arena->failed && !in->tree->arena.failed) fds_assemble(in);
}

static mb_status run_pass(fds_importer *in, const char *path, const fds_options *options, bool author)
{
    *in = (fds_importer){.model = calloc(1, sizeof(fds_model)), .options = options, .author = author};
    if (!in->model) return diag_no_memory(&in->errors);
    in->arena = &in->model->arena;
    in->tree = in->model->tree = doc_create(path);
    in->source = in->model->source = ARENA_NEW(in->arena, fds_source, 1);
    const char *own_path = arena_text(in->arena, path);
    if (!in->tree || in->arena->failed) return diag_no_memory(&in->errors);
    const mb_status status = fds_source_read(in->arena, own_path, in->source, &in->errors);
    if (status != MB_OK) return status;
    convert_source(in);
    if (in->arena->failed || in->tree->arena.failed || in->left.failed || in->errors.lost)
        return diag_no_memory(&in->errors);
    return in->errors.count > 0 ? MB_BAD_INPUT : MB_OK;
}

static bool has_remark(const fds_model *model, fds_remark_kind kind)
{
    for (size_t i = 0; i < model->remarks.count; i++)
        if (model->remarks.items[i].kind == kind) return true;
    return false;
}

static void reclassify_misreadings(fds_model *model, fds_remark_kind kind)
{
    for (size_t i = 0; i < model->remarks.count; i++)
        if (model->remarks.items[i].kind == FDS_ANOTHER_MODEL) model->remarks.items[i].kind = kind;
}

static const fds_block *block_around(const fds_importer *in, int line)
{
    size_t low = 0, high = in->blocks.count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (in->blocks.items[middle].end[-1].number < line)
            low = middle + 1;
        else
            high = middle;
    }
    return low < in->blocks.count && in->blocks.items[low].head->number <= line ? &in->blocks.items[low] : NULL;
}

/* Notes the first lines of the measures, parameters and splines that no law or motion refers to. */
static void list_idle_blocks(const fds_importer *in, arena *a, lookup *idle)
{
    for (size_t i = 0; i < in->symbols.count; i++) {
        const fds_symbol *symbol = in->symbols.items[i];
        const fds_block *block = block_around(in, symbol->line);
        if (block && symbol->kind != FDS_BODY && !symbol->used && !symbol->remarked)
            lookup_add(idle, a, &block->head->number, sizeof block->head->number, i);
    }
}

static bool is_idle(const lookup *idle, const fds_block *block)
{
    return lookup_find(idle, &block->head->number, sizeof block->head->number) != LOOKUP_NONE;
}

static bool concerns_idle_block(const fds_importer *const passes[2], const lookup idle[2], int line)
{
    const fds_block *first = block_around(passes[0], line), *second = block_around(passes[1], line);
    return (first || second) && (!first || is_idle(&idle[0], first)) && (!second || is_idle(&idle[1], second));
}

/* The readings differ, but not by what FreeDyn does to a block that neither of them uses. */
static void excuse_idle_blocks(fds_importer *chosen, const fds_importer *other)
{
    const fds_importer *const passes[2] = {chosen, other};
    lookup idle[2] = {0};
    list_idle_blocks(chosen, chosen->arena, &idle[0]);
    list_idle_blocks(other, chosen->arena, &idle[1]);
    fds_remark *const first = chosen->model->remarks.items, *const end = first + chosen->model->remarks.count;
    bool cause_remains = false;
    for (const fds_remark *remark = first; remark < end; remark++)
        cause_remains |= remark->kind == FDS_ANOTHER_MODEL && !concerns_idle_block(passes, idle, remark->line);
    for (fds_remark *remark = first; cause_remains && remark < end; remark++)
        if (remark->kind == FDS_ANOTHER_MODEL && concerns_idle_block(passes, idle, remark->line))
            remark->kind = FDS_HARMLESS;
}

/* FreeDyn's reading is no model at all, so the author's is the only one. */
static void adopt_refusal(fds_importer *author, const fds_importer *freedyn)
{
    const diag_entry *error = diag_first_error(&freedyn->errors);
    reclassify_misreadings(author->model, FDS_REFUSED);
    fds_remark_at(author, error->line, FDS_REFUSED,
                  fds_text(author, "FreeDyn refuses the file, because as it reads it, %s", error->message),
                  "the evident meaning is taken");
}

static int by_line(const void *left, const void *right)
{
    const fds_remark *a = left, *b = right;
    return a->line != b->line ? a->line - b->line : strcmp(a->freedyn, b->freedyn);
}

static void report_remark(fds_importer *in, const fds_remark *remark, text_buffer *comment, diag *d)
{
    if (remark->kind == FDS_CONVENTION) return;
    const diag_place where = {in->source->path, remark->line};
    const char *text = remark->meant ? fds_text(in, "%s; %s", remark->freedyn, remark->meant) : remark->freedyn;
    text_add(comment, comment->length ? "\n- " : "- ");
    if (remark->line) text_format(comment, "Line %d: ", remark->line);
    text_add(comment, text);
    if (remark->routine) return;
    if (remark->kind == FDS_HARMLESS) {
        diag_note(d, where, "%s", text);
        return;
    }
    diag_warning(d, where, "%s", text);
    diag_cause(d, remark->kind == FDS_REFUSED ? "are refused by FreeDyn" : "are misread by FreeDyn");
}

static void report_remarks(fds_importer *in, diag *d)
{
    text_buffer comment = {0};
    for (size_t i = 0; i < in->model->remarks.count; i++)
        report_remark(in, &in->model->remarks.items[i], &comment, d);
    if (comment.length) doc_comment(in->tree, in->tree->root, "%s", text_view(&comment));
    if (comment.failed) in->arena->failed = true;
    text_free(&comment);
}

void fds_note_routine(const fds_model *model, diag *d)
{
    for (size_t i = 0; model && i < model->remarks.count; i++)
        if (model->remarks.items[i].routine)
            diag_note(d, (diag_place){model->source->path, 0}, "%s", model->remarks.items[i].freedyn);
}

static void report(fds_importer *in, diag *d)
{
    fds_model *model = in->model;
    if (model->remarks.count > 0) qsort(model->remarks.items, model->remarks.count, sizeof(fds_remark), by_line);
    model->readings_differ = has_remark(model, FDS_ANOTHER_MODEL);
    model->freedyn_refuses = has_remark(model, FDS_REFUSED);
    const char *name = text_to_utf8(in->arena, path_name(in->source->path));
    doc_comment(
        in->tree, in->tree->root, "%s",
        fds_text(in, "Converted from %s, in its units. Points and directions are global, at t = 0.", name ? name : ""));
    if (model->readings_differ)
        doc_comment(in->tree, in->tree->root, "%s",
                    in->author ? "FreeDyn misread that file. This is the model that its author evidently meant."
                               : "FreeDyn misread that file. This is the model that FreeDyn solved.");
    report_remarks(in, d);
    if (model->readings_differ && in->options->reading == FDS_READING_UNSET) {
        diag_warning(d, (diag_place){in->source->path, 0},
                     "this is the model that FreeDyn solved, not the one that the file shows");
        diag_remedy(d, "keep it with --reading freedyn, or take the evident meaning with --reading author");
    }
    if (model->readings_differ && in->author)
        diag_note(d, (diag_place){in->source->path, 0},
                  "the evident meaning was taken, so this is not the model that FreeDyn solved");
    if (in->extension)
        diag_note(d, (diag_place){in->source->path, 0}, "freedyn2 cannot read the converted model: it has no %s",
                  in->extension);
}

/* Errors, after the misreadings that may have caused them. */
static void report_failure(const fds_importer *in, diag *d)
{
    for (size_t i = 0; in->model && !in->author && i < in->model->remarks.count; i++) {
        const fds_remark *remark = &in->model->remarks.items[i];
        if (remark->kind == FDS_ANOTHER_MODEL)
            diag_warning(d, (diag_place){in->source->path, remark->line}, "%s", remark->freedyn);
    }
    diag_append(d, &in->errors);
}

/* Runs the other reading where it matters. `*taken` becomes the pass whose model or errors count. */
static mb_status weigh_readings(fds_importer *chosen, mb_status status, fds_importer *other, fds_importer **taken)
{
    const bool doubtful =
        status == MB_OK ? has_remark(chosen->model, FDS_ANOTHER_MODEL) : status == MB_BAD_INPUT && !chosen->author;
    if (!doubtful) return status;
    const mb_status other_status = run_pass(other, chosen->source->path, chosen->options, !chosen->author);
    if (other_status != MB_OK && other_status != MB_BAD_INPUT) {
        *taken = other;
        return other_status;
    }
    if (status == MB_OK) {
        if (other_status == MB_OK && fds_same_physics(chosen, other))
            reclassify_misreadings(chosen->model, FDS_HARMLESS);
        else if (other_status == MB_OK)
            excuse_idle_blocks(chosen, other);
        if (other_status != MB_OK && chosen->author && !other->beyond_us) adopt_refusal(chosen, other);
        return MB_OK;
    }
    if (chosen->beyond_us) {
        if (other_status == MB_OK)
            diag_note(&chosen->errors, (diag_place){chosen->source->path, 0},
                      "--reading author converts the evident meaning");
        return status;
    }
    if (other_status == MB_OK) adopt_refusal(other, chosen);
    *taken = other;
    return other_status;
}

mb_status fds_import(const char *path, const fds_options *options, fds_model **out, diag *d)
{
    const fds_options defaults = {0};
    if (!options) options = &defaults;
    fds_importer chosen, other = {0}, *taken = &chosen;
    mb_status status = run_pass(&chosen, path, options, options->reading == FDS_READING_AUTHOR);
    status = weigh_readings(&chosen, status, &other, &taken);
    if (status == MB_OK) {
        report(taken, d);
        if (taken->arena->failed || taken->tree->arena.failed) status = diag_no_memory(d);
    } else {
        report_failure(taken, d);
    }
    *out = status == MB_OK ? taken->model : NULL;
    if (status == MB_OK) taken->model = NULL;
    pass_free(&chosen);
    pass_free(&other);
    return status;
}
