/* model/expr/tape.h: expressions compiled to a flat list of operations on an array of values, which the tape owns.
 * Running it allocates nothing. It does not refer to the graph. */
#ifndef MODEL_EXPR_TAPE_H
#define MODEL_EXPR_TAPE_H
#include "model/expr/expr.h"

typedef struct {
    double *values;           /* the caller writes the variables here, and reads the results */
    const int32_t *variables; /* values[i] is this variable, for i below variable_count */
    size_t variable_count;
    const int32_t *results; /* root i ends up in values[results[i]] */
    size_t result_count;
    const struct expr_operation *operations;
    size_t operation_count;
    size_t first_computed; /* operation i writes values[first_computed + i] */
} expr_tape;

/* All of it lives in the arena. The cost is that of the roots, not of the graph. False without memory. */
bool expr_tape_compile(arena *a, const expr *roots, size_t count, expr_tape *out);
void expr_tape_run(const expr_tape *tape);
#endif
