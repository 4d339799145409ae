/* model/expr/switches.h: the places in expressions at which they change their formula as one variable moves. */
#ifndef MODEL_EXPR_SWITCHES_H
#define MODEL_EXPR_SWITCHES_H
#include "model/expr/expr.h"

typedef enum {
    EXPR_AT_ZERO,  /* where the argument changes its sign */
    EXPR_AT_KNOTS, /* where it passes a knot of `curve` */
    EXPR_AT_STAIRS /* it is piecewise constant: where it changes at all */
} expr_switch_kind;

typedef struct {
    expr_switch_kind kind;
    expr argument;
    const spline *curve;
} expr_switch;
typedef ARENA_LIST(expr_switch) expr_switch_list;

/* Those whose argument depends on `variable` and on no other. Without memory the arena's `failed` is set. */
expr_switch_list expr_switches(const expr *roots, size_t count, int32_t variable, arena *a);
/* Whether it is c0 + c1 x by its form, and not merely piece by piece. It must depend on one variable at most. */
bool expr_is_affine(expr of);
#endif
