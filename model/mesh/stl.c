/* model/mesh/stl.c: STL, binary or text. The order of the corners gives the outside; the stored normals are ignored. */
#include <string.h>

#include "base/text.h"
#include "model/mesh/reader.h"

/* A binary file is a header that ends with the count, and for each triangle a normal, three corners and two spare
 * bytes. All numbers have four bytes, the lowest first. */
enum { WORD = 4, HEADER = 84, VECTOR = 3 * WORD, TRIANGLE = 4 * VECTOR + 2 };

static uint32_t word_at(const char *bytes)
{
    uint32_t word = 0;
    for (int i = WORD; i-- > 0;)
        word = word << 8 | (unsigned char)bytes[i];
    return word;
}

static double real_at(const char *bytes)
{
    const uint32_t word = word_at(bytes);
    float real = 0;
    memcpy(&real, &word, sizeof real);
    return real;
}

static bool is_binary(const file_content *content)
{
    return content->length >= HEADER &&
           content->length == HEADER + TRIANGLE * (uint64_t)word_at(content->data + HEADER - WORD);
}

static bool close_triangle(mesh_reader *r)
{
    const int32_t count = (int32_t)r->vertices.count;
    return mesh_add_triangle(r, count - 3, count - 2, count - 1);
}

static bool read_binary(mesh_reader *r, const file_content *content)
{
    for (size_t start = HEADER; start < content->length; start += TRIANGLE) {
        for (size_t corner = 1; corner <= 3; corner++) {
            const char *at = content->data + start + corner * VECTOR;
            if (!mesh_add_vertex(r, (mb_vec3){real_at(at), real_at(at + WORD), real_at(at + 2 * WORD)})) return false;
        }
        if (!close_triangle(r)) return false;
    }
    return true;
}

static bool read_text(mesh_reader *r, char *rest)
{
    bool whole = false;
    while (rest) {
        char *word = text_trim(mesh_next_line(r, &rest));
        char *values = word + strcspn(word, MESH_BLANKS);
        if (*values) *values++ = '\0';
        const size_t corners = r->vertices.count - 3 * r->triangles.count;
        if (text_equal_any_case(word, "vertex")) {
            whole = false;
            if (!mesh_scan_vertex(r, values)) return false;
        } else if (text_equal_any_case(word, "endloop")) {
            if (corners != 3) return mesh_refuse(r, "give it three", "a facet has %zu corners", corners);
            if (!close_triangle(r)) return false;
        } else if (text_equal_any_case(word, "endsolid")) {
            whole = corners == 0;
        }
    }
    return whole || mesh_refuse(r, "export or copy it again", "the mesh ends without `endsolid`, so it is not whole");
}

bool mesh_read_stl(mesh_reader *r)
{
    file_content content;
    if (!mesh_takes_refused(r, "the format STL")) return false;
    r->status = file_read_bytes(&r->scratch, r->where.file, DIAG_NOWHERE, &content, r->diag);
    if (r->status != MB_OK) return false;
    if (is_binary(&content)) return read_binary(r, &content);
    if (file_read_text(&r->scratch, r->where.file, DIAG_NOWHERE, &content, NULL) == MB_OK)
        return read_text(r, content.data);
    return !r->scratch.failed && mesh_refuse(r, "export or copy it again",
                                             "the mesh is neither text nor as long as its count of facets says");
}
