/* solver/branches.h: the rows that hang on a mechanism like the twigs of a tree. Take away a body that has no more rows
 * than coordinates, with those rows, and repeat. While each body's rows are independent in its own columns, none of
 * them takes part in any dependence. So a test of rank can pass them one body at a time, where a long chain would fill
 * in. */
#ifndef SOLVER_BRANCHES_H
#define SOLVER_BRANCHES_H
#include "solver/mechanics/system.h"

typedef struct {
    int32_t row, body;
} mb_twig;
typedef ARENA_LIST(mb_twig) mb_twigs;

/* In the order in which they are taken away. Without memory the arena's `failed` is set. */
mb_twigs mb_find_twigs(const mb_layout *layout, const mb_row *rows, arena *a);
#endif
