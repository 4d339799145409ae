/* model/flexible/mtx.h: the named matrices of an .mtx file, which is the text format ADAMSMAT2 of Adams. */
#ifndef MODEL_FLEXIBLE_MTX_H
#define MODEL_FLEXIBLE_MTX_H
#include "base/arena.h"

typedef struct {
    const char *name;
    int line; /* of its header */
    size_t rows, columns;
    double *values; /* row by row; a row's label is its first column */
} mtx_block;

typedef struct {
    const char *path;
    ARENA_LIST(mtx_block) blocks;
} mtx_file;

/* Keeps the blocks that `wanted` names, which ends with NULL, and passes over the others. They live in the arena. */
mb_status mtx_read(arena *a, const char *path, const char *const *wanted, mtx_file *out, diag *d);
const mtx_block *mtx_find(const mtx_file *file, const char *name); /* NULL if it has none */
/* Records an error in the file, and returns MB_BAD_INPUT. diag_remedy may follow. */
mb_status mtx_refuse(const mtx_file *file, int line, diag *d, const char *format, ...) PRINTF_LIKE(4, 5);

static inline double mtx_at(const mtx_block *block, size_t row, size_t column)
{
    return block->values[row * block->columns + column];
}
#endif
