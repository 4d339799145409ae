/* model/mesh/reader.c: from a file to a mesh, whatever its format. */
#include "model/mesh/reader.h"

#include <stdarg.h>
#include <string.h>

#include "base/number.h"
#include "base/path.h"

#define LARGEST_COORDINATE 1e30 /* whose fourth power is still a number */

bool mesh_refuse(mesh_reader *r, const char *remedy, const char *format, ...)
{
    char message[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    diag_error(r->diag, r->where, "%s", message);
    diag_remedy(r->diag, "%s", remedy);
    diag_cause(r->diag, "have a mesh that cannot be used");
    return false;
}

bool mesh_takes_skipped(mesh_reader *r, const char *what)
{
    if (!r->oddity) {
        r->oddity = what;
        r->oddity_line = r->where.line;
    }
    return !r->as_freedyn;
}

bool mesh_takes_refused(mesh_reader *r, const char *what)
{
    return mesh_takes_skipped(r, what) || mesh_refuse(r, "leave out `form: legacy`", "FreeDyn cannot read %s", what);
}

char *mesh_next_line(mesh_reader *r, char **rest)
{
    char *line = *rest, *end = strchr(line, '\n');
    if (end) *end = '\0';
    *rest = end ? end + 1 : NULL;
    r->where.line++;
    return line;
}

static bool refuse_size(mesh_reader *r, int most, const char *things)
{
    return mesh_refuse(r, "export it more coarsely, or only the faces that can touch", "the mesh has more than %d %s",
                       most, things);
}

bool mesh_add_vertex(mesh_reader *r, mb_vec3 vertex)
{
    if (!(mb_norm(vertex) < LARGEST_COORDINATE))
        return mesh_refuse(r, "export the mesh again", "a vertex is infinitely far away, or no number");
    if (r->vertices.count == MESH_MOST_VERTICES) return refuse_size(r, MESH_MOST_VERTICES, "vertices");
    mb_vec3 *added = ARENA_PUSH(&r->scratch, r->vertices);
    if (added) *added = vertex;
    return added != NULL;
}

/* A fourth number is a weight, and three or four more are a colour. */
bool mesh_scan_vertex(mesh_reader *r, const char *text)
{
    double coordinates[3];
    size_t count = 0;
    for (text += strspn(text, MESH_BLANKS); *text; text += strspn(text, MESH_BLANKS), count++) {
        double value = 0;
        const size_t length = strcspn(text, MESH_BLANKS);
        if (number_scan(text, &value) != length)
            return mesh_refuse(r, "write x, y and z with decimal points, and blanks between them",
                               "a vertex has \"%.*s\" in place of a number", (int)(length < 40 ? length : 40), text);
        if (count < 3) coordinates[count] = value;
        text += length;
    }
    if (count < 3 || count == 5 || count > 7)
        return mesh_refuse(r, "give x, y and z", "a vertex has %zu numbers", count);
    return mesh_add_vertex(r, mb_vec3_load(coordinates));
}

bool mesh_add_triangle(mesh_reader *r, int32_t first, int32_t second, int32_t third)
{
    if (r->triangles.count == MESH_MOST_TRIANGLES) return refuse_size(r, MESH_MOST_TRIANGLES, "triangles");
    mb_triangle *added = ARENA_PUSH(&r->scratch, r->triangles);
    if (added) *added = (mb_triangle){{first, second, third}, r->where.line};
    return added != NULL;
}

static bool read_any(mesh_reader *r)
{
    if (!(path_has_extension(r->where.file, ".stl") ? mesh_read_stl(r) : mesh_read_obj(r))) return false;
    r->where.line = 0;
    return r->triangles.count > 0 ||
           mesh_refuse(r, "export it as Wavefront OBJ, with lines `v x y z` and `f i j k`, or as a file named .stl",
                       "the mesh has no faces");
}

static const mb_mesh *keep(arena *a, const mesh_reader *r)
{
    const mb_mesh mesh = {.path = arena_text(a, r->where.file),
                          .vertices = arena_copy(a, r->vertices.items, r->vertices.count, sizeof *r->vertices.items),
                          .triangles =
                              arena_copy(a, r->triangles.items, r->triangles.count, sizeof *r->triangles.items),
                          .vertex_count = r->vertices.count,
                          .triangle_count = r->triangles.count,
                          .oddity = r->oddity,
                          .oddity_line = r->oddity_line};
    return a->failed ? NULL : arena_copy(a, &mesh, 1, sizeof mesh);
}

mb_status mb_mesh_read(arena *a, const char *path, bool as_freedyn, const mb_mesh **out, diag *d)
{
    mesh_reader r = {.diag = d, .where = {path, 0}, .as_freedyn = as_freedyn};
    *out = read_any(&r) ? keep(a, &r) : NULL;
    const bool exhausted = r.scratch.failed || a->failed;
    arena_free(&r.scratch);
    if (*out) return MB_OK;
    return r.status != MB_OK ? r.status : exhausted ? diag_no_memory(d) : MB_BAD_INPUT;
}
