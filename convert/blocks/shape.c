/* convert/blocks/shape.c: a body's geometry. It is for display only, so nothing here is an error. */
#include <stdint.h>
#include <string.h>

#include "base/number.h"
#include "base/path.h"
#include "convert/importer.h"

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

static bool is_mesh(const fds_data_file *file)
{
    enum { STL_HEADER = 84, STL_TRIANGLE = 50 };
    const char *text = file->content.data;
    if (text_equal(file->extension, ".obj"))
        return (text_starts_with(text, "v ") || strstr(text, "\nv ")) && strstr(text, "\nf ");
    if (text_starts_with(text, "solid") && strstr(text, "vertex") && strstr(text, "endsolid")) return true;
    if (file->content.length < STL_HEADER) return false;
    uint64_t triangles = 0;
    for (size_t i = 1; i <= 4; i++)
        triangles = triangles << 8 | (unsigned char)text[STL_HEADER - i];
    return file->content.length == STL_HEADER + STL_TRIANGLE * triangles;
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
    if (!file || !is_mesh(file)) return false;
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
