/* convert/blocks/parameter.c: parameters. Each has its value wherever its block stands. */
#include "convert/importer.h"

static const char *const keys[] = {"InitialValue", NULL};

static void build(fds_importer *in)
{
    const char *name = fds_block_name(in, &in->variables, "p", in->parameters->children.count);
    doc_node *value = doc_number(in->tree, fds_real(in, "InitialValue", FDS_REQUIRED, 1));
    fds_declare(in, FDS_PARAMETER, name, fds_put_element(in, in->parameters, name, value));
}

const fds_block_type fds_parameter = {"DataObject", "Parameter", FDS_DATA, keys, build};
