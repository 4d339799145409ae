/* convert/blocks/flexible.c: flexible bodies, and the joints at their nodes. */
#include <string.h>

#include "base/number.h"
#include "convert/importer.h"

#define FAULTY_DATA "cannot use the modal data of a flexible body"

static const char *const body_keys[] = {"Path2MtxFile",
                                        "Is_Itf_active",
                                        "Is_QuadraticTermOF_Itt_active",
                                        "GlobalDampingFactor",
                                        "LocationCenterMass",
                                        "OrientationPAI",
                                        "InitialVelocityVector",
                                        "InitialOmegaVector",
                                        FDS_GEOMETRY_KEYS,
                                        NULL};
static const char *const joint_keys[] = {"BodyIDs", "InterfaceNode", "Location", NULL};

/* FreeDyn insists on keys for which freedyn2 has defaults. */
static bool is_given(fds_importer *in, const char *key, const char *instead)
{
    if (fds_line_of(in, key) != in->block->head->number) return true;
    fds_remark_at(in, in->block->head->number, FDS_REFUSED,
                  fds_text(in, "FreeDyn refuses a flexible body without %s", key), instead);
    return false;
}

static bool put_switch(fds_importer *in, doc_node *flex, const char *key, const char *from)
{
    const bool on = is_given(in, from, "it is taken as no") && fds_flag(in, from, FDS_REQUIRED, false);
    fds_put(in, flex, key, from, doc_bool(in->tree, on));
    return on;
}

/* FreeDyn drops no mode, and leaves out the terms that would tie a motion of the whole body to its frame. */
static bool skips_rigid_modes(fds_importer *in, int line, const mb_flexible *body)
{
    if (body->rigid_modes == 0) return false;
    fds_remark_at(
        in, line, FDS_ANOTHER_MODEL,
        fds_text(
            in,
            "the first %zu modes move the body as a whole, and FreeDyn keeps them beside the same motions of its frame",
            body->rigid_modes),
        "they were meant to be left out");
    return in->author;
}

static void remark_on_data(fds_importer *in, int line, const mb_flexible *body)
{
    if (body->left_out && body->rigid_modes == 0) {
        fds_remark_at(in, line, FDS_ANOTHER_MODEL, fds_text(in, "FreeDyn leaves out %s", body->left_out), NULL);
        if (in->author)
            fds_beyond_us(in, line, FAULTY_DATA, fds_text(in, "our equations too leave out %s", body->left_out),
                          "export free, orthonormal modes with the origin at the centre of mass");
    }
    if (fds_mistreats_modes(body->skipped_modes + body->modes))
        fds_remark_at(in, line, FDS_REFUSED,
                      "with 3 or 4 modes FreeDyn fails, or gives wrong results that are no reference",
                      "the right equations are solved in every profile");
    if (body->rescaled && !body->unit_stiffness)
        fds_remark_at(in, line, FDS_REFUSED, "FreeDyn refuses modes that have neither unit mass nor unit stiffness",
                      "they are scaled to unit mass");
}

/* NULL after an error. */
static const mb_flexible *read_data(fds_importer *in, doc_node *flex)
{
    const fds_line *line = fds_find(in, "Path2MtxFile", FDS_REQUIRED);
    fds_data_file *file = line ? fds_data_file_at(in, line, ".mtx") : NULL;
    if (file) fds_put_data_file(in, flex, "file", file);
    if (line && !file)
        fds_beyond_us(in, line->number, "cannot find the modal data of a flexible body",
                      fds_text(in, "the modal data %s cannot be found", fds_quote(in, line->value)), FDS_FIND_REMEDY);
    mb_flexible_options options = {.couplings = put_switch(in, flex, "coupling", "Is_Itf_active")};
    options.curvatures = put_switch(in, flex, "quadratic_inertia", "Is_QuadraticTermOF_Itt_active");
    mb_flexible *body = file ? ARENA_NEW(in->arena, mb_flexible, 1) : NULL;
    if (!body || mb_flexible_read(in->arena, file->path, options, body, &in->errors) != MB_OK) return NULL;
    if (skips_rigid_modes(in, line->number, body)) {
        options.skipped_modes = body->rigid_modes;
        fds_put_number(in, flex, "skip_modes", "Path2MtxFile", (double)options.skipped_modes);
        if (mb_flexible_read(in->arena, file->path, options, body, &in->errors) != MB_OK) return NULL;
    }
    remark_on_data(in, line->number, body);
    return body;
}

/* "0,05" is a valid list of two ratios, but hardly anybody means 0 % for one mode and 500 % for the others. */
static bool has_decimal_comma(fds_importer *in, const fds_line *line, double *meant)
{
    const char *text = line->value;
    if (!text_starts_with(text, "0,") || text[2 + strspn(text + 2, "0123456789")] != '\0' ||
        !fds_scan_meant_number(text, strlen(text), meant) || *meant == 0)
        return false;
    fds_remark_at(in, line->number, FDS_ANOTHER_MODEL,
                  fds_text(in, "FreeDyn takes %s for a list of two damping ratios", fds_quote(in, text)),
                  fds_text(in, "the one ratio %s was probably meant", number_exact(*meant).text));
    return true;
}

/* The last ratio serves all further modes. Where the modes have unit stiffness, FreeDyn's damping is omega^2 too large.
 */
static void put_damping(fds_importer *in, doc_node *flex, const mb_flexible *body)
{
    static const char key[] = "GlobalDampingFactor";
    const fds_line *line = is_given(in, key, "it is taken as zero") ? fds_peek(in, key) : NULL;
    const size_t listed = line ? fds_list_length(line->value) : 0;
    size_t count = listed > 0 ? listed : 1;
    double *ratios = ARENA_NEW(in->arena, double, count);
    if (!line || !ratios || !fds_reals(in, key, FDS_REQUIRED, ratios, count) || !body) return;
    double meant = 0;
    if (has_decimal_comma(in, line, &meant) && in->author) {
        ratios[0] = meant;
        count = 1;
    }
    const bool too_large = body->unit_stiffness && !in->author;
    if (body->unit_stiffness)
        fds_remark_at(in, line->number, FDS_ANOTHER_MODEL,
                      "the modes have unit stiffness, so FreeDyn multiplies each damping ratio by the square of the "
                      "angular frequency",
                      "the ratios were meant as they stand");
    doc_node *list = doc_list(in->tree);
    for (size_t k = 0; k < body->modes && (k == 0 || too_large || body->skipped_modes + k < count); k++) {
        const double ratio = ratios[body->skipped_modes + k < count ? body->skipped_modes + k : count - 1];
        doc_append(in->tree, list, doc_number(in->tree, too_large ? ratio * body->stiffness[k] : ratio));
    }
    if (list && list->children.count == 1)
        fds_put_number(in, flex, "damping", key, list->children.items[0]->number);
    else
        fds_put(in, flex, "damping", key, list);
}

static void build_body(fds_importer *in)
{
    doc_node *body = fds_start_body(in), *flex = fds_put(in, body, "flex", "Path2MtxFile", doc_map(in->tree));
    fds_needs_extension(in, "flexible bodies");
    const mb_flexible *flexible = read_data(in, flex);
    put_damping(in, flex, flexible);
    fds_symbol *symbol = fds_finish_body(in, body, true);
    if (!symbol) return;
    symbol->is_flexible = true;
    symbol->flexible = flexible;
    in->mode_count += flexible ? flexible->modes : 0;
}

/* Puts the rigid body first. False after an error. */
static bool order_bodies(fds_importer *in, const fds_symbol *pair[2])
{
    const int line = fds_line_of(in, "BodyIDs");
    if (pair[1] && pair[1]->is_flexible && !pair[0]->is_flexible) return true;
    if (pair[0]->is_flexible && !(pair[1] && pair[1]->is_flexible)) {
        fds_remark_at(in, line, FDS_REFUSED, "FreeDyn refuses this joint unless a rigid body stands first",
                      pair[1] ? "the two bodies are taken in the other order" : "the node is fixed to the ground");
        const fds_symbol *flexible = pair[0];
        if (pair[1]) pair[0] = pair[1];
        if (pair[1]) pair[1] = flexible;
        return true;
    }
    fds_error(
        in, line, "have a faulty joint at a node", "a FixRiBoFleBo needs one rigid and one flexible body",
        "put a rigid body without mass between two flexible ones, or use a Constraint Generic for two rigid ones");
    return false;
}

static void put_node(fds_importer *in, doc_node *joint, const fds_symbol *body)
{
    int label = 0;
    if (!fds_integers(in, "InterfaceNode", FDS_REQUIRED, &label, 1) || !body || !body->flexible) return;
    fds_put_number(in, joint, "node", "InterfaceNode", label);
    if (!mb_flexible_node(body->flexible, label))
        fds_error(in, fds_line_of(in, "InterfaceNode"), "have a faulty joint at a node",
                  fds_text(in, "the body %s has no node %d", fds_quote(in, body->name), label),
                  fds_text(in, "its nodes are: %s", mb_flexible_labels(in->arena, body->flexible)));
}

static void build_joint(fds_importer *in)
{
    const char *name = fds_block_name(in, &in->channels, "joint", in->model->constraints.count);
    doc_node *joint = fds_put_element(in, in->joints, name, doc_map(in->tree));
    const fds_symbol *pair[2];
    const bool joined = fds_body_pair(in, pair) && order_bodies(in, pair);
    fds_put_text(in, joint, "type", NULL, "fixed");
    fds_put_bodies(in, joint, pair[0], pair[1]);
    put_node(in, joint, !joined ? NULL : pair[1] ? pair[1] : pair[0]);
    const mb_vec3 location = fds_vector(in, "Location", FDS_REQUIRED);
    fds_put_vector(in, joint, "location", "Location", location);
    fds_put_id(in, joint, "constraint");
    fds_entry *entry = fds_add_entry(in, &in->model->constraints, name, pair);
    if (!entry) return;
    entry->points[0] = entry->points[1] = location;
    entry->at_node = true;
    entry->rows = (int)COUNT_OF(entry->signs);
}

const fds_block_type fds_flexible_body = {"Body", "MBS_FlexBody_Full", FDS_BODIES, body_keys, build_body};
const fds_block_type fds_node_joint = {"Constraint", "FixRiBoFleBo", FDS_CONSTRAINTS, joint_keys, build_joint};
