/* model/expr/expr.h: a graph of scalar expressions in numbered variables, with exact derivatives. Equal nodes are
 * one node, constants are folded, and so are x + 0, x * 1 and x * 0. What a variable stands for is its owner's
 * business. Without memory a constructor gives the constant NaN and expr_graph_failed turns true for good. */
#ifndef MODEL_EXPR_EXPR_H
#define MODEL_EXPR_EXPR_H
#include <stdint.h>

#include "model/expr/spline.h"

typedef struct expr_graph expr_graph;
typedef struct {
    expr_graph *graph; /* NULL: no expression */
    int32_t node;      /* a node's operands have smaller numbers */
} expr;

expr_graph *expr_graph_create(void); /* NULL without memory */
void expr_graph_free(expr_graph *graph);
bool expr_graph_failed(const expr_graph *graph);

expr expr_constant(expr_graph *graph, double value);
expr expr_variable(expr_graph *graph, int32_t variable);
bool expr_is_constant(expr a, double *value); /* `value` may be NULL */
bool expr_is_zero(expr a);

expr expr_add(expr a, expr b);
expr expr_sub(expr a, expr b);
expr expr_mul(expr a, expr b);
expr expr_div(expr a, expr b);
expr expr_pow(expr a, expr b);
expr expr_negate(expr a);
expr expr_scale(double factor, expr a);
expr expr_shift(expr a, double by);
expr expr_sqrt(expr a);
expr expr_atan2(expr y, expr x);
expr expr_less(expr a, expr b); /* 1 or 0 */
expr expr_less_equal(expr a, expr b);
/* `yes` where the condition is not 0. The derivative is a choice too, so a NaN in the other branch does no harm. */
expr expr_choose(expr condition, expr yes, expr no);
/* Any function of the model format by its name, such as "sin" or "max"; the name and the count must be right. */
expr expr_call(const char *function, const expr *arguments, size_t count);
expr expr_spline(const spline *curve, expr at);          /* the curve outlives the graph and its tapes */
expr expr_spline_integral(const spline *curve, expr to); /* from its first knot */

typedef enum { EXPR_STEP_POLYNOMIAL, EXPR_STEP_COSINE, EXPR_STEP_HARD, EXPR_STEP_CUBIC } expr_step_mode;
expr expr_step(expr x, expr x0, expr y0, expr x1, expr y1, expr_step_mode mode);

/* `angle` plus the whole turns that bring it nearest to `near`. It is smooth, and differentiates as `angle`. */
expr expr_unwrap(expr angle, expr near);
/* Evaluates as `value`, differentiates as `stand_in`. */
expr expr_like(expr value, expr stand_in);
expr expr_frozen(expr value); /* differentiates as a constant */

/* A function in C. `slopes` is NULL, or gets d(result i)/d(argument k) at i * argument_count + k; it starts as zeros
 * and is the same array at every call. */
typedef struct {
    void (*compute)(void *context, const double *arguments, double *results, double *slopes);
    void *context;
    size_t argument_count, result_count;
} expr_native;
/* Its results for these arguments. They have first derivatives only: the slopes differentiate as constants. The context
 * and the graph outlive every tape that holds one of them, and no two such tapes run at once. */
void expr_native_apply(expr_native function, const expr *arguments, expr *results);

expr expr_derivative(expr of, int32_t variable); /* memoised */

typedef ARENA_LIST(int32_t) expr_variable_list;
/* The variables of an expression and of its stand-ins, each once, in rising order.
 * The cost is that of the expression, not of the graph. */
expr_variable_list expr_variables(expr of, arena *a);
#endif
