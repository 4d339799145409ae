/* model/mesh/reader.h: what the readers of the formats share. Private to this folder. A function that gives false has
 * recorded an error, or has run out of memory, which the arena shows. */
#ifndef MODEL_MESH_READER_H
#define MODEL_MESH_READER_H
#include "base/file.h"
#include "model/mesh/mesh.h"

#define MESH_BLANKS " \t"

typedef struct {
    arena scratch;
    diag *diag;
    mb_status status; /* of a failure that is not the file's fault */
    diag_place where;
    bool as_freedyn;
    ARENA_LIST(mb_vec3) vertices;
    ARENA_LIST(mb_triangle) triangles;
    const char *oddity;
    int oddity_line;
} mesh_reader;

bool mesh_refuse(mesh_reader *r, const char *remedy, const char *format, ...) PRINTF_LIKE(3, 4);
/* Something that FreeDyn skips, or refuses. Both say whether this reader takes it. `what` is a literal. */
bool mesh_takes_skipped(mesh_reader *r, const char *what);
bool mesh_takes_refused(mesh_reader *r, const char *what);

/* Ends the line at *rest with a NUL, counts it, and moves *rest past it, or to NULL if it had no line end. */
char *mesh_next_line(mesh_reader *r, char **rest);
bool mesh_add_vertex(mesh_reader *r, mb_vec3 vertex);
bool mesh_scan_vertex(mesh_reader *r, const char *text); /* three numbers, and perhaps more, which are ignored */
bool mesh_add_triangle(mesh_reader *r, int32_t first, int32_t second, int32_t third);

bool mesh_read_obj(mesh_reader *r);
bool mesh_read_stl(mesh_reader *r);
#endif
