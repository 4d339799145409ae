/* convert/assemble.c: the document as a whole, and the layout of FreeDyn's result files, once all blocks are built. */
#include "base/path.h"
#include "convert/importer.h"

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
