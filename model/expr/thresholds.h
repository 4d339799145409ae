/* model/expr/thresholds.h: the inner arguments of expressions at whose values something sudden happens, whatever they
 * depend on. The cut of atan2 is not among them. */
#ifndef MODEL_EXPR_THRESHOLDS_H
#define MODEL_EXPR_THRESHOLDS_H
#include "model/expr/expr.h"

typedef enum {
    /* The formula changes: */
    EXPR_THRESHOLD_ZERO,  /* where the argument is 0 */
    EXPR_THRESHOLD_WHOLE, /* where it is a whole number */
    /* It stays smooth, but does all that it does in a part of the argument's range: */
    EXPR_THRESHOLD_CURVE,  /* a spline */
    EXPR_THRESHOLD_BELL,   /* exp, just below 0 */
    EXPR_THRESHOLD_SIGMOID /* tanh, atan and the error functions, about 0 */
} expr_threshold_kind;

typedef struct {
    expr_threshold_kind kind;
    expr argument; /* as smooth as the operation's operands are */
    const spline *curve;
} expr_threshold;
typedef ARENA_LIST(expr_threshold) expr_threshold_list;

/* Without memory the arena's `failed` is set. */
expr_threshold_list expr_thresholds(const expr *roots, size_t count, arena *a);
#endif
