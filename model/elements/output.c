/* model/elements/output.c: an expression of measures as a channel of the results. */
#include "model/elements/common.h"
#include "model/elements/types.h"

typedef struct {
    mb_point_pair ends; /* the ground: it acts nowhere */
    mb_law value;
} output;

static const mb_field fields[] = {
    {"value", offsetof(output, value), MB_LAW, "an expression of measures", .required = true},
    {0},
};

static void declare(const void *params, mb_scene *scene)
{
    const output *o = params;
    mb_channel(scene, "value", mb_parse_law(scene, o->value, MB_LAW_MEASURES));
}

const mb_element_type mb_output = {.section = MB_OUTPUTS,
                                   .help = "adds the column NAME.value to the results",
                                   .size = sizeof(output),
                                   .fields = fields,
                                   .declare = declare};
