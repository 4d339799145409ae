/* convert/blocks/flex_measure.c: the displacement of a point of a flexible body. */
#include "convert/importer.h"
#include "model/flexible/shapes.h"

static const char *const keys[] = {"BodyIDs",
                                   "MeasureMode",
                                   "MeasureCoordinate",
                                   "MeasureLocation_Body1",
                                   "MeasureLocation_Body2",
                                   "UseInitialValueAsOffset",
                                   "ModeShapeFile",
                                   NULL};
static const char type[] = "flex_displacement";

/* FreeDyn runs on without the file, and measures nonsense. */
static void put_shapes(fds_importer *in, doc_node *measure, const mb_flexible *body)
{
    const fds_line *line = fds_find(in, "ModeShapeFile", FDS_REQUIRED);
    fds_data_file *file = line ? fds_data_file_at(in, line, ".txt") : NULL;
    if (line && !file)
        fds_beyond_us(in, line->number, "cannot find the modal data of a flexible body",
                      fds_text(in, "the mode shapes %s cannot be found", fds_quote(in, line->value)), FDS_FIND_REMEDY);
    const mb_vec3 *shapes = NULL;
    if (!file || !body) return;
    if (mb_shapes_read(in->arena, file->path, body, &shapes, &in->errors) == MB_OK)
        fds_put_data_file(in, measure, "shapes_file", file);
    else
        in->beyond_us = true;
}

/* Whatever the component, FreeDyn subtracts that of x. */
static void put_offset(fds_importer *in, doc_node *measure, mb_vec3 apart, int axis)
{
    static const char key[] = "UseInitialValueAsOffset";
    if (!fds_flag(in, key, FDS_UNCHECKED, false)) return;
    if (apart.x == mb_component(apart, axis)) {
        fds_put_text(in, measure, "offset", key, "initial");
        return;
    }
    fds_put_number(in, measure, "offset", key, apart.x);
    fds_remark_at(in, fds_line_of(in, key), FDS_ANOTHER_MODEL,
                  "FreeDyn subtracts the initial x component, though the measure has another",
                  "it was meant to start at 0, as with offset: initial");
}

static void build(fds_importer *in)
{
    static const char *const modes[] = {"disp", NULL}, *const coordinates[] = {"X", "Y", "Z", NULL};
    static const char *const components[] = {"x", "y", "z"};
    fds_symbol *measure = fds_start_measure(in);
    const int mode = fds_choice(in, "MeasureMode", modes), axis = fds_choice(in, "MeasureCoordinate", coordinates);
    if (!measure || mode < 0 || axis < 0) return;
    if (!measure->bodies[0]->is_flexible || measure->bodies[1]) {
        fds_beyond_us(
            in, fds_line_of(in, "BodyIDs"), "have a block that cannot be converted",
            "a FlexTranslational measure runs from the ground to a flexible body, and FreeDyn drops any other",
            "name the flexible body first and 0 second, or take the block out");
        return;
    }
    measure->drivable = false;
    doc_node *node = measure->node;
    const mb_vec3 first = fds_vector(in, "MeasureLocation_Body1", FDS_REQUIRED);
    const mb_vec3 second = fds_vector(in, "MeasureLocation_Body2", FDS_REQUIRED);
    fds_put_text(in, node, "type", NULL, type);
    fds_put_bodies(in, node, measure->bodies[0], NULL);
    fds_put_vector(in, node, "point1", "MeasureLocation_Body1", first);
    fds_put_vector(in, node, "point2", "MeasureLocation_Body2", second);
    fds_put_text(in, node, "component", "MeasureCoordinate", components[axis]);
    put_shapes(in, node, measure->bodies[0]->flexible);
    put_offset(in, node, mb_sub(first, second), axis);
    fds_put_text(in, node, "form", NULL, "legacy");
    fds_remark_at(in, in->block->head->number, FDS_ANOTHER_MODEL,
                  "FreeDyn does not turn the deformation of this point with its body",
                  "the true displacement was meant, which the measure gives without form: legacy");
}

/* A measure that no law uses keeps FreeDyn's form under both readings, so that it can be held against FreeDyn's file.
 */
void fds_finish_flex_measures(fds_importer *in)
{
    for (size_t i = 0; in->author && i < in->symbols.count; i++) {
        const fds_symbol *symbol = in->symbols.items[i];
        const doc_node *kind = symbol->kind == FDS_MEASURE && symbol->used ? doc_get(symbol->node, "type") : NULL;
        if (!kind || !text_equal(kind->text, type)) continue;
        doc_remove(symbol->node, "form");
        if (doc_get(symbol->node, "offset")) doc_set(in->tree, symbol->node, "offset", doc_text(in->tree, "initial"));
    }
}

const fds_block_type fds_flex_measure = {"Measure", "FlexTranslational", FDS_MEASURES, keys, build};
