/* reports/drawing/thinning.h: a mesh with fewer triangles, for drawing only. */
#ifndef REPORTS_DRAWING_THINNING_H
#define REPORTS_DRAWING_THINNING_H
#include "model/mesh/mesh.h"

/* The mesh itself if it has at most `most` triangles. Otherwise a coarser one in the arena, with no more than that, or
 * than a grid of two cells each way leaves. Without memory it has none, and the arena's `failed` is set. */
mb_mesh thinning_apply(arena *a, const mb_mesh *mesh, size_t most);
#endif
