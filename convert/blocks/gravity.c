/* convert/blocks/gravity.c: gravity. Several blocks add up, each with its own ramp. */
#include "convert/importer.h"

static const char *const keys[] = {"GravityAccVector", "ActivationTime", NULL};

static void build(fds_importer *in)
{
    const int line = in->block->head->number;
    if (in->gravity->children.count > 0)
        fds_remark_at(in, line, FDS_CONVENTION, "FreeDyn adds this gravity to the one before", NULL);
    else
        in->gravity->where = (diag_place){in->tree->path, line};
    doc_node *term = doc_append(in->tree, in->gravity, doc_map(in->tree));
    fds_put_vector(in, term, "vector", "GravityAccVector", fds_vector(in, "GravityAccVector", FDS_REQUIRED));
    const double ramp = fds_real(in, "ActivationTime", FDS_OPTIONAL, 0);
    if (ramp > 0) fds_put_number(in, term, "ramp", "ActivationTime", ramp);
}

void fds_finish_gravity(fds_importer *in)
{
    const size_t count = in->gravity->children.count;
    mb_vec3 sum = MB_ZERO;
    for (size_t i = 0; i < count; i++) {
        const doc_node *term = in->gravity->children.items[i];
        if (doc_get(term, "ramp")) {
            fds_needs_extension(in, "ramp of gravity");
            return;
        }
        doc_node *const *vector = doc_get(term, "vector")->children.items;
        sum = mb_add(sum, (mb_vec3){vector[0]->number, vector[1]->number, vector[2]->number});
    }
    doc_node *total = mb_norm(sum) != 0 ? fds_vector_node(in, sum) : doc_list(in->tree);
    if (!total) return;
    total->where = in->gravity->where;
    if (count > 1) doc_comment(in->tree, total, "the sum of %zu Gravity blocks", count);
    in->gravity = total;
}

const fds_block_type fds_gravity = {"Force", "Gravity", FDS_FORCES, keys, build};
