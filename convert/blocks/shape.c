/* convert/blocks/shape.c: a body's geometry. It is for display only, so nothing here is an error. */
#include <string.h>

#include "base/number.h"
#include "base/path.h"
#include "convert/importer.h"
#include "model/mesh/mesh.h"

/* Whether the text is the word and `count` positive sizes. */
static bool is_primitive(const char *text, const char *word, double *sizes, size_t count)
{
    if (!text_starts_with(text, word)) return false;
    text += strlen(word);
    for (size_t i = 0; i < count; i++) {
        text += strspn(text, " \t");
        const size_t length = number_scan(text, &sizes[i]);
        if (length == 0 || !(sizes[i] > 0 && isfinite(sizes[i]))) return false;
        text += length;
    }
    return *text == '\0';
}

/* Many bodies may show one file, which is read for the first of them. */
static bool is_mesh(const fds_importer *in, const fds_data_file *file)
{
    const size_t index = lookup_find_name(&in->contents, file->path);
    const fds_data_file *first = index == LOOKUP_NONE ? file : in->source->files.items[index];
    if (first != file && text_equal(first->extension, file->extension) && first->node) return true;
    arena scratch = {0};
    const bool valid = mb_mesh_read(&scratch, file->path, false, &(const mb_mesh *){NULL}, NULL) == MB_OK;
    arena_free(&scratch);
    return valid;
}

static bool put_form(fds_importer *in, doc_node *shape, const fds_line *line)
{
    double sizes[3];
    if (is_primitive(line->value, "Box", sizes, 3)) {
        fds_put_text(in, shape, "type", "Geometry", "box");
        fds_put_vector(in, shape, "size", "Geometry", mb_vec3_load(sizes));
        return true;
    }
    const bool cylinder = is_primitive(line->value, "Cylinder", sizes, 2);
    if (cylinder || is_primitive(line->value, "Sphere", sizes, 1)) {
        fds_put_text(in, shape, "type", "Geometry", cylinder ? "cylinder" : "sphere");
        fds_put_number(in, shape, "radius", "Geometry", sizes[0]);
        if (cylinder) fds_put_number(in, shape, "length", "Geometry", sizes[1]);
        return true;
    }
    const char *extension = path_has_extension(line->value, ".stl")   ? ".stl"
                            : path_has_extension(line->value, ".obj") ? ".obj"
                                                                      : NULL;
    fds_data_file *file = extension ? fds_data_file_at(in, line, extension) : NULL;
    if (!file || !is_mesh(in, file)) return false;
    fds_put_text(in, shape, "type", "Geometry", "mesh");
    fds_put_data_file(in, shape, "file", file);
    return true;
}

static bool read_list(fds_importer *in, const char *key, double *values, size_t count)
{
    const fds_line *line = fds_peek(in, key);
    const bool read = line && fds_scan_list(line->value, values, count);
    if (line && !read)
        fds_remark_at(in, line->number, FDS_HARMLESS,
                      fds_text(in, "%s is not %zu numbers, and is left out", key, count), NULL);
    return read;
}

static unsigned color_byte(double value)
{
    return (unsigned)fmin(fmax(value, 0), 255);
}

void fds_add_shape(fds_importer *in, doc_node *body)
{
    const fds_line *line = fds_peek(in, "Geometry");
    if (!line || !*line->value) return;
    doc_node *shape = doc_map(in->tree);
    if (!put_form(in, shape, line)) {
        fds_remark_at(
            in, line->number, FDS_HARMLESS,
            fds_text(in, "the geometry %s is left out: it is no box, sphere or cylinder, nor a mesh file that is here",
                     fds_quote(in, line->value)),
            NULL);
        return;
    }
    double values[9];
    if (read_list(in, "Geometry Position", values, 3))
        fds_put_vector(in, shape, "position", "Geometry Position", mb_vec3_load(values));
    mb_mat3 axes = mb_rotation(MB_NO_ROTATION);
    if (read_list(in, "Geometry Orientation", values, 9) && fds_orthonormalise(values, &axes))
        fds_make_right_handed(&axes);
    if (doc_get(shape, "length"))
        axes = (mb_mat3){axes.x, mb_scale(-1, axes.z), axes.y}; /* FreeDyn's cylinder lies along y */
    fds_put_orientation(in, shape, "Geometry Orientation", axes);
    if (!doc_get(shape, "orientation") && doc_get(body, "orientation")) /* or it would take the body's */
        fds_put(in, shape, "orientation", "Geometry", doc_numbers(in->tree, (const double[]){1, 0, 0, 0}, 4));
    if (read_list(in, "Geometry Color", values, 4))
        fds_put_text(
            in, shape, "color", "Geometry Color",
            fds_text(in, "#%02x%02x%02x", color_byte(values[0]), color_byte(values[1]), color_byte(values[2])));
    if (read_list(in, "Geometry Transparency", values, 1) && values[0] > 0 && values[0] <= 100)
        fds_put_number(in, shape, "opacity", "Geometry Transparency", (100 - values[0]) / 100);
    doc_append(in->tree, fds_put(in, body, "shapes", "Geometry", doc_list(in->tree)), shape);
}
