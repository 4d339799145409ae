/* convert/blocks/joint.c: generic joints, with any of the 64 sets of locked directions. */
#include "convert/importer.h"

enum { DX = 1, DY = 2, DZ = 4, AX = 8, AY = 16, AZ = 32, POINT = DX | DY | DZ, TURNS = AX | AY | AZ };

/* The six flags stand first, in the order of their bits. */
static const char *const keys[] = {
    "dxFixed", "dyFixed", "dzFixed", "axFixed", "ayFixed", "azFixed", "BodyIDs", "Location", "ConstraintOrientation",
    NULL};

static const struct {
    unsigned locked;
    const char *type, *comment;
} forms[] = {
    {POINT | TURNS, "fixed"},
    {POINT, "spherical"},
    {POINT | AX | AY, "revolute"},
    {DX | DY | AX | AY, "cylindrical"},
    {DX | DY | TURNS, "prismatic"},
    {POINT | AY | AZ, NULL, "hinge about x"},
    {POINT | AX | AZ, NULL, "hinge about y"},
    {DY | DZ | TURNS, NULL, "slider along x"},
    {DX | DZ | TURNS, NULL, "slider along y"},
    {DY | DZ | AY | AZ, NULL, "slides along x and turns about it"},
    {DX | DZ | AX | AZ, NULL, "slides along y and turns about it"},
    {DX | AY | AZ, NULL, "moves in the y-z plane"},
    {DY | AX | AZ, NULL, "moves in the x-z plane"},
    {DZ | AX | AY, NULL, "moves in the x-y plane"},
    {POINT | AX, NULL, "universal joint with the pins y and z"},
    {POINT | AY, NULL, "universal joint with the pins x and z"},
    {POINT | AZ, NULL, "universal joint with the pins x and y"},
    {0, NULL, "locks nothing"},
};

static void put_type(fds_importer *in, doc_node *joint, unsigned locked)
{
    const char *type = NULL;
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        if (forms[i].locked != locked) continue;
        type = forms[i].type;
        if (forms[i].comment) doc_comment(in->tree, joint, "%s", forms[i].comment);
    }
    fds_put_text(in, joint, "type", NULL, type ? type : "generic");
    if (type) return;
    doc_node *fix = fds_put(in, joint, "fix", NULL, doc_list(in->tree));
    for (unsigned i = 0; i < 6; i++)
        if (locked & 1U << i) doc_append(in->tree, fix, doc_text(in->tree, fds_text(in, "%.2s", keys[i])));
}

/* Reversing z reverses the rows that contain it: dz, ax = y1.z2 and ay = x1.z2. */
static void count_rows(fds_entry *entry, unsigned locked, bool reversed)
{
    static const unsigned rows[] = {DX, AX, DY, AY, DZ, AZ};
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        if (locked & rows[i]) entry->signs[entry->rows++] = reversed && (rows[i] & (DZ | AX | AY)) ? -1 : 1;
}

static void build(fds_importer *in)
{
    const int line = in->block->head->number;
    const char *name = fds_block_name(in, &in->channels, "joint", in->model->constraints.count);
    doc_node *joint = fds_put_element(in, in->joints, name, doc_map(in->tree));
    const fds_symbol *pair[2];
    if (fds_body_pair(in, pair) && pair[0] == pair[1])
        fds_error(in, fds_line_of(in, "BodyIDs"), "join a body to itself", "the joint connects a body to itself",
                  "name another body, or 0 for the ground");
    unsigned locked = 0;
    for (unsigned i = 0; i < 6; i++)
        locked |= (unsigned)fds_flag(in, keys[i], FDS_OPTIONAL, false) << i;
    put_type(in, joint, locked);
    fds_put_bodies(in, joint, pair[0], pair[1]);
    const mb_vec3 location = fds_vector(in, "Location", FDS_OPTIONAL);
    fds_put_vector(in, joint, "location", "Location", location);
    mb_mat3 axes;
    fds_axes(in, "ConstraintOrientation", FDS_OPTIONAL, &axes);
    if (fds_line_of(in, "Location") == line)
        fds_remark_at(in, line, FDS_HARMLESS, "the joint has no Location, so FreeDyn puts it at the origin", NULL);
    if (fds_line_of(in, "ConstraintOrientation") == line)
        fds_remark_at(in, line, FDS_CONVENTION,
                      "the joint has no ConstraintOrientation, so FreeDyn takes the global axes", NULL);
    const bool reversed = fds_make_right_handed(&axes);
    if (reversed) {
        doc_comment(in->tree, joint,
                    "FreeDyn's frame is left-handed; z is reversed here, and with it the multipliers of dz, ax and ay");
        fds_remark_at(in, fds_line_of(in, "ConstraintOrientation"), FDS_CONVENTION, "the joint's axes are left-handed",
                      "reversing z gives the same joint");
    }
    fds_put_orientation(in, joint, "ConstraintOrientation", axes);
    fds_put_id(in, joint, "constraint");
    fds_entry *entry = fds_add_entry(in, &in->model->constraints, name, pair);
    if (!entry) return;
    entry->points[0] = entry->points[1] = location;
    count_rows(entry, locked, reversed);
}

const fds_block_type fds_generic_joint = {"Constraint", "Generic", FDS_CONSTRAINTS, keys, build};
