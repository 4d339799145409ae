#include "solver/linear/columns.h"

int32_t *mb_gather_columns(const mb_matrix *matrix, arena *a, mb_columns *out)
{
    const size_t most = matrix->count + matrix->size;
    *out = (mb_columns){(int)matrix->size, ARENA_NEW(a, int, matrix->size + 1), ARENA_NEW(a, int, most),
                        ARENA_NEW(a, double, most)};
    int32_t *source = ARENA_NEW(a, int32_t, most);
    int *next = ARENA_NEW(a, int, matrix->size);
    if (a->failed) return NULL;
    for (size_t i = 0; i < matrix->count; i++)
        next[matrix->entries[i].column] += matrix->entries[i].row != matrix->entries[i].column;
    for (int j = 0; j < out->size; j++) {
        out->starts[j + 1] = out->starts[j] + next[j] + 1;
        out->rows[out->starts[j]] = j;
        source[out->starts[j]] = MB_NO_SOURCE;
        next[j] = out->starts[j] + 1;
    }
    for (size_t i = 0; i < matrix->count; i++) {
        const mb_entry entry = matrix->entries[i];
        const int k = entry.row == entry.column ? out->starts[entry.column] : next[entry.column]++;
        out->rows[k] = entry.row;
        source[k] = entry.source;
    }
    return source;
}
