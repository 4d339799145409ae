/* model/mesh/obj.c: Wavefront OBJ. Only vertices and faces count; all groups and objects make one surface. */
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "model/mesh/reader.h"

/* "7", "7/2" or "7/2/5" gives vertex 7, counted from 1; a negative number counts back from the last vertex so far. */
static bool scan_corner(mesh_reader *r, const char *text, size_t length, int32_t *corner)
{
    char *end = NULL;
    const long number = strtol(text, &end, 10), count = (long)r->vertices.count;
    const int shown = (int)(length < 40 ? length : 40);
    if (end == text || (end != text + length && *end != '/'))
        return mesh_refuse(r, "give the numbers of its vertices, with blanks between them",
                           "a face has \"%.*s\" in place of a corner", shown, text);
    if (number == 0 || number > count || number < -count)
        return mesh_refuse(r, "vertices count from 1, and stand before the faces that use them",
                           "a face names vertex %.*s, but there are %ld so far", shown, text, count);
    *corner = (int32_t)(number > 0 ? number - 1 : count + number);
    return number > 0 || mesh_takes_refused(r, "a corner that is counted backwards");
}

/* A fan from the first corner covers the face only if none of its triangles is turned over. */
static bool is_fan(const mesh_reader *r, size_t first)
{
    const mb_mesh mesh = {.vertices = r->vertices.items};
    mb_vec3 whole = MB_ZERO;
    for (size_t i = first; i < r->triangles.count; i++)
        whole = mb_add(whole, mb_mesh_area_vector(&mesh, &r->triangles.items[i]));
    const double rounding = 1e-4 * mb_inner(whole, whole);
    for (size_t i = first; i < r->triangles.count; i++)
        if (mb_inner(whole, mb_mesh_area_vector(&mesh, &r->triangles.items[i])) < -rounding) return false;
    return true;
}

static bool add_fan_triangle(mesh_reader *r, int32_t first, int32_t last, int32_t next)
{
    if (first == last || last == next || next == first) return mesh_takes_refused(r, "a face with a corner twice");
    return mesh_add_triangle(r, first, last, next);
}

static bool scan_face(mesh_reader *r, const char *text)
{
    const size_t first_triangle = r->triangles.count;
    int32_t first = 0, last = 0;
    size_t count = 0;
    for (text += strspn(text, MESH_BLANKS); *text; text += strspn(text, MESH_BLANKS), count++) {
        const size_t length = strcspn(text, MESH_BLANKS);
        int32_t next = 0;
        if (!scan_corner(r, text, length, &next) || (count >= 2 && !add_fan_triangle(r, first, last, next)))
            return false;
        if (count == 0) first = next;
        last = next;
        text += length;
    }
    if (count < 3) return mesh_refuse(r, "give it three or more", "a face has %zu corners", count);
    return count == 3 || is_fan(r, first_triangle) ||
           mesh_refuse(r, "export the mesh as triangles", "a face of %zu corners is not convex", count);
}

/* A backslash at the end of a line continues it. */
static void join_continued(mesh_reader *r, char *line, char **rest)
{
    for (char *end = line + strlen(line); *rest && end > line && end[-1] == '\\'; end += strlen(end)) {
        end[-1] = end[0] = ' ';
        mesh_next_line(r, rest);
    }
}

static bool is_statement(const char *text, char letter)
{
    return text[0] == letter && (text[1] == '\0' || strchr(MESH_BLANKS, text[1]));
}

/* Why FreeDyn does not see a vertex or a face, or NULL. */
static const char *why_skipped(const mesh_reader *r, const char *line, bool ended, file_encoding encoding)
{
    if (strchr(MESH_BLANKS, line[0])) return "an indented line";
    if (line[1] == '\t') return "a tab after the first letter of a line";
    if (r->where.line == 1 && encoding == FILE_UTF8_BOM) return "a byte order mark before the first vertex";
    return ended ? NULL : "a last line without a line end";
}

static bool read_line(mesh_reader *r, char **rest, file_encoding encoding)
{
    char *line = mesh_next_line(r, rest);
    line[strcspn(line, "#")] = '\0';
    const char *text = line + strspn(line, MESH_BLANKS);
    if (text_starts_with(text, "surf "))
        return mesh_refuse(r, "export the mesh as triangles", "the mesh has a free-form surface");
    if (is_statement(text, 'V') || is_statement(text, 'F'))
        return mesh_refuse(r, "write it in lower case", "a line starts with %c", text[0]);
    if (strchr("vf", text[0]) && text[0] && text[1] && strchr(",;0123456789+-.", text[1]))
        return mesh_refuse(r, "put blanks between the letter and the numbers", "a line starts with \"%.2s\"", text);
    if (!is_statement(text, 'v') && !is_statement(text, 'f')) return true;
    if (text_ends_with(line, "\\") && !mesh_takes_refused(r, "a line that is continued")) return false;
    join_continued(r, line, rest);
    const char *skipped = why_skipped(r, line, *rest != NULL, encoding);
    if (skipped && !mesh_takes_skipped(r, skipped)) return true;
    if (text[0] == 'f') return scan_face(r, text + 1);
    return (r->triangles.count == 0 || mesh_takes_refused(r, "a vertex after a face")) && mesh_scan_vertex(r, text + 1);
}

bool mesh_read_obj(mesh_reader *r)
{
    file_content content;
    r->status = file_read_text(&r->scratch, r->where.file, DIAG_NOWHERE, &content, r->diag);
    if (r->status != MB_OK) return false;
    if (content.encoding == FILE_UTF16 && !mesh_takes_refused(r, "text in UTF-16")) return false;
    for (char *rest = content.data; rest;)
        if (!read_line(r, &rest, content.encoding)) return false;
    return true;
}
