/* model/expr/tape_lanes.h: a tape that runs on four sets of variables at once, with the results of four single runs. It
 * may be cut down to the operations that depend on some of the variables. Running it allocates nothing. */
#ifndef MODEL_EXPR_TAPE_LANES_H
#define MODEL_EXPR_TAPE_LANES_H
#include "base/lanes.h"
#include "model/expr/tape.h"

typedef struct {
    expr_tape tape;      /* whose values serve as workspace */
    lanes *values;       /* at the tape's indices */
    const int32_t *held; /* the values that are needed but not computed; the caller takes them from a whole run */
    size_t held_count;
    const int32_t *steps; /* the operations that are run */
    size_t step_count;
    bool has_native_calls;
} expr_lanes;

/* `varies` has a flag for each of the tape's variables, or is NULL for all. It lives in the arena; false without
 * memory. */
bool expr_lanes_create(arena *a, const expr_tape *tape, const bool *varies, expr_lanes *out);
/* Lanes that are not needed cost least as copies of the one before. */
void expr_lanes_run(const expr_lanes *wide);

static inline const lanes *expr_lanes_result(const expr_lanes *wide, size_t root)
{
    return &wide->values[wide->tape.results[root]];
}
#endif
