/* solver/linear/fronts.h: the plan of a multifrontal elimination (Duff and Reid, SIAM J. Sci. Stat. Comput. 5, 1984).
 * Each group of unknowns is eliminated in a small dense matrix, its front. That also holds the group's border: the
 * later unknowns that it is coupled to. What elimination leaves of the border is added to the front's parent. */
#ifndef SOLVER_LINEAR_FRONTS_H
#define SOLVER_LINEAR_FRONTS_H
#include "base/arena.h"
#include "solver/linear/method.h"

#define NO_FRONT (-1)

typedef struct {
    int value; /* its place among the matrix's values, */
    int place; /* and among those of the front, whose columns are each a whole number of lanes */
} front_entry;

/* Up to four rows of a border that follow each other in the parent too. */
typedef struct {
    int from, to, count;
} front_run;

typedef struct {
    int own, border;
    const int *unknowns;   /* its own, then those of the border */
    const int *in_parent;  /* where each of the border stands in the parent */
    const front_run *runs; /* the same for its rows */
    const front_entry *entries;
    int run_count, entry_count;
    int first_child, next_sibling;
} front_plan;

/* One front for each group, children before their parents. It lives in the arena; NULL without memory. */
const front_plan *fronts_plan(const mb_columns *matrix, const mb_order *order, arena *a);
#endif
