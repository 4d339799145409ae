/* model/expr/node.h: the layout of the graph, private to this folder. A law can jump or kink only at a comparison, a
 * choice, a function that is not `smooth`, min, max, mod, the cut of atan2 or a spline's knot, and each of those stays
 * a node of its own. The limits of a step are comparisons. */
#ifndef MODEL_EXPR_NODE_H
#define MODEL_EXPR_NODE_H
#include <math.h>

#include "base/lookup.h"
#include "model/expr/expr.h"

/* Grouped by their number of operands. */
typedef enum {
    EXPR_CONSTANT,
    EXPR_VARIABLE, /* number a */

    EXPR_NEGATE,
    EXPR_SQRT,
    EXPR_FUNCTION, /* expr_primitives[detail] */
    EXPR_SINC,     /* this and the next two: their derivative of the given order */
    EXPR_SPLINE,
    EXPR_RISE, /* the shape of a step of mode `detail`, for 0 <= a <= 1 */
    /* The parts of a native call; see native.c. `order` is an index, and `detail` asks for slopes. */
    EXPR_ARGUMENT,
    EXPR_NATIVE,
    EXPR_RESULT,

    EXPR_ADD,
    EXPR_SUB,
    EXPR_MUL,
    EXPR_DIV,
    EXPR_CHAIN, /* a product in which 0 beats infinity, so that sqrt(max(x, 0)) has the slope 0 at x < 0 */
    EXPR_POW,
    EXPR_ATAN2,
    EXPR_MOD,
    EXPR_MIN,
    EXPR_MAX,
    EXPR_LESS,
    EXPR_LESS_EQUAL,
    EXPR_EQUAL,
    EXPR_UNWRAP,
    EXPR_LIKE,

    EXPR_CHOOSE
} expr_code;

typedef struct {
    expr_native function;
    const expr *arguments;
    expr stored; /* has the value 0, once all of `values` are in place */
    double *values, *results, *slopes;
    bool has_results, has_slopes; /* for those values */
} expr_native_call;

/* The operands a, b, c are nodes in a graph, and indices of values on a tape. Unused bytes are 0: it is a hash key. */
typedef struct expr_operation {
    uint8_t code, detail;
    int16_t order;
    int32_t a;
    union {
        struct {
            int32_t b, c;
        };
        double value;
        const spline *curve;
        expr_native_call *call;
    };
} expr_operation;

typedef struct {
    expr_operation operation;
    uint64_t depends; /* bit (variable mod 64) for every variable below it */
    uint32_t visit;   /* the last walk that met it */
    int32_t slot;     /* free for the caller of that walk */
} expr_node;

typedef ARENA_LIST(int32_t) expr_node_list;

struct expr_graph {
    arena arena;
    ARENA_LIST(expr_node) nodes; /* node 0 is the constant NaN */
    lookup node_index, derivatives;
    expr_node_list pending, walked;
    uint32_t visit;
};

/* A function of one argument from the C library. */
typedef struct {
    const char *name;
    double (*value)(double);
    const char *slope; /* a formula in the argument a and the value b */
    enum { EXPR_SMOOTH, EXPR_STEEP, EXPR_KINKED, EXPR_STAIRCASE } shape; /* steep: its slope is infinite somewhere */
} expr_primitive;
extern const expr_primitive expr_primitives[];

/* The node for an operation, or its value if all operands are constant. */
expr expr_make(expr_graph *graph, expr_operation operation);
expr expr_binary(expr_code code, expr a, expr b);
expr expr_chain(expr a, expr b);
/* A formula of this folder, with a, b and c for its arguments. */
expr expr_formula(const char *text, const expr *arguments, size_t count);
/* How many arguments a function takes; false if there is no such function. */
bool expr_function_arity(const char *name, size_t *least, size_t *most);
bool expr_function_in_freedyn2(const char *name, size_t argument_count);
const char *expr_closest_function(const char *name); /* may be NULL */

bool expr_push(expr_graph *graph, expr_node_list *list, int32_t node);
/* The nodes below the roots, each once and after its operands. The list is valid until the next walk. */
const expr_node_list *expr_walk(expr_graph *graph, const expr *roots, size_t count, bool with_stand_ins);

expr expr_native_slope(expr_native_call *call, size_t result, size_t argument);
double expr_native_value(const expr_operation *o, double operand);
double expr_sinc_value(double x, int order);
double expr_rise_value(double x, expr_step_mode mode, int order);

static inline int expr_operand_count(const expr_operation *o)
{
    return o->code < EXPR_NEGATE ? 0 : o->code < EXPR_ADD ? 1 : o->code < EXPR_CHOOSE ? 2 : 3;
}

static inline int32_t *expr_operand(expr_operation *o, int index)
{
    return index == 0 ? &o->a : index == 1 ? &o->b : &o->c;
}

/* What an operation computes, for folding and for tapes alike. Unlike fmin and fmax, min and max pass a NaN on. */
static inline __attribute__((always_inline)) double expr_apply(const expr_operation *o, const double *values)
{
    const double a = values[o->a];
    switch ((expr_code)o->code) {
    case EXPR_NEGATE: return -a;
    case EXPR_SQRT: return sqrt(a);
    case EXPR_FUNCTION: return expr_primitives[o->detail].value(a);
    case EXPR_SINC: return expr_sinc_value(a, o->order);
    case EXPR_SPLINE: return spline_value(o->curve, a, o->order);
    case EXPR_RISE: return expr_rise_value(a, (expr_step_mode)o->detail, o->order);
    case EXPR_ARGUMENT:
    case EXPR_NATIVE:
    case EXPR_RESULT: return expr_native_value(o, a);
    case EXPR_ADD: return a + values[o->b];
    case EXPR_SUB: return a - values[o->b];
    case EXPR_MUL: return a * values[o->b];
    case EXPR_DIV: return a / values[o->b];
    case EXPR_CHAIN: return a == 0 || values[o->b] == 0 ? 0 : a * values[o->b];
    case EXPR_POW: return pow(a, values[o->b]);
    case EXPR_ATAN2: return atan2(a, values[o->b]);
    case EXPR_MOD: return fmod(a, values[o->b]);
    case EXPR_MIN: return isnan(a) || a <= values[o->b] ? a : values[o->b];
    case EXPR_MAX: return isnan(a) || a >= values[o->b] ? a : values[o->b];
    case EXPR_LESS: return a < values[o->b];
    case EXPR_LESS_EQUAL: return a <= values[o->b];
    case EXPR_EQUAL: return a == values[o->b];
    case EXPR_UNWRAP: return a + 2 * M_PI * floor((values[o->b] - a) / (2 * M_PI) + 0.5);
    case EXPR_CHOOSE: return values[a != 0 ? o->b : o->c];
    case EXPR_LIKE:
    case EXPR_CONSTANT:
    case EXPR_VARIABLE: break;
    }
    return a;
}
#endif
