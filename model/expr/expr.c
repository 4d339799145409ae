/* model/expr/expr.c: the constructors. Their rewriting moves signs and drops neutral operands, but never regroups, so
 * a law rounds as it was written. */
#include "model/expr/node.h"

/* Up to this whole exponent a power is a product, which is faster than pow and smooth at 0. */
#define LARGEST_PRODUCT_POWER 60

static bool equals(expr a, double number)
{
    double value = NAN;
    return expr_is_constant(a, &value) && value == number;
}

/* Turns -x into x, and says whether it did. */
static bool strip_sign(expr *a)
{
    const expr_operation *operation = &a->graph->nodes.items[a->node].operation;
    if (operation->code != EXPR_NEGATE) return false;
    a->node = operation->a;
    return true;
}

expr expr_binary(expr_code code, expr a, expr b)
{
    return expr_make(a.graph, (expr_operation){.code = (uint8_t)code, .a = a.node, .b = b.node});
}

static expr commutative(expr_code code, expr a, expr b)
{
    return a.node <= b.node ? expr_binary(code, a, b) : expr_binary(code, b, a);
}

expr expr_negate(expr a)
{
    return strip_sign(&a) ? a : expr_make(a.graph, (expr_operation){.code = EXPR_NEGATE, .a = a.node});
}

expr expr_add(expr a, expr b)
{
    if (expr_is_zero(a)) return b;
    if (expr_is_zero(b)) return a;
    const bool minus_a = strip_sign(&a), minus_b = strip_sign(&b);
    if (minus_a != minus_b) return minus_b ? expr_binary(EXPR_SUB, a, b) : expr_binary(EXPR_SUB, b, a);
    const expr sum = commutative(EXPR_ADD, a, b);
    return minus_a ? expr_negate(sum) : sum;
}

expr expr_sub(expr a, expr b)
{
    if (expr_is_zero(a)) return expr_negate(b);
    if (expr_is_zero(b)) return a;
    if (strip_sign(&b)) return expr_add(a, b);
    return strip_sign(&a) ? expr_negate(expr_add(a, b)) : expr_binary(EXPR_SUB, a, b);
}

expr expr_mul(expr a, expr b)
{
    if (expr_is_constant(b, NULL) && !expr_is_constant(a, NULL)) return expr_mul(b, a);
    double factor = 0;
    if (!expr_is_constant(a, &factor)) {
        const bool minus_a = strip_sign(&a), minus_b = strip_sign(&b);
        const expr product = commutative(EXPR_MUL, a, b);
        return minus_a != minus_b ? expr_negate(product) : product;
    }
    if (factor == 0) return a;
    if (expr_is_zero(b)) return b;
    if (strip_sign(&b)) factor = -factor;
    if (fabs(factor) == 1) return factor > 0 ? b : expr_negate(b);
    return expr_binary(EXPR_MUL, expr_constant(a.graph, factor), b);
}

expr expr_chain(expr a, expr b)
{
    return expr_is_constant(a, NULL) || expr_is_constant(b, NULL) ? expr_mul(a, b) : commutative(EXPR_CHAIN, a, b);
}

expr expr_div(expr a, expr b)
{
    if (equals(b, 1) || (expr_is_zero(a) && !expr_is_constant(b, NULL))) return a;
    const bool minus_a = strip_sign(&a), minus_b = strip_sign(&b);
    const expr quotient = expr_binary(EXPR_DIV, a, b);
    return minus_a != minus_b ? expr_negate(quotient) : quotient;
}

expr expr_pow(expr a, expr b)
{
    double exponent = 0;
    if (expr_is_constant(a, NULL) || !expr_is_constant(b, &exponent) || exponent != floor(exponent) ||
        fabs(exponent) > LARGEST_PRODUCT_POWER)
        return expr_binary(EXPR_POW, a, b);
    const expr one = expr_constant(a.graph, 1);
    expr product = one;
    for (unsigned bits = (unsigned)fabs(exponent); bits != 0; bits >>= 1) {
        if (bits & 1) product = expr_mul(product, a);
        if (bits > 1) a = expr_mul(a, a);
    }
    return exponent < 0 ? expr_div(one, product) : product;
}

expr expr_scale(double factor, expr a)
{
    return expr_mul(expr_constant(a.graph, factor), a);
}

expr expr_shift(expr a, double by)
{
    return expr_add(a, expr_constant(a.graph, by));
}

expr expr_sqrt(expr a)
{
    return expr_make(a.graph, (expr_operation){.code = EXPR_SQRT, .a = a.node});
}

expr expr_atan2(expr y, expr x)
{
    return expr_binary(EXPR_ATAN2, y, x);
}

expr expr_less(expr a, expr b)
{
    return expr_binary(EXPR_LESS, a, b);
}

expr expr_less_equal(expr a, expr b)
{
    return expr_binary(EXPR_LESS_EQUAL, a, b);
}

expr expr_choose(expr condition, expr yes, expr no)
{
    if (yes.node == no.node) return yes;
    if (expr_is_constant(condition, NULL)) return expr_is_zero(condition) ? no : yes;
    return expr_make(yes.graph,
                     (expr_operation){.code = EXPR_CHOOSE, .a = condition.node, .b = yes.node, .c = no.node});
}

static expr spline_of_order(const spline *curve, expr at, int16_t order)
{
    expr_operation operation = {.code = EXPR_SPLINE, .order = order, .a = at.node};
    operation.curve = curve;
    return expr_make(at.graph, operation);
}

expr expr_spline(const spline *curve, expr at)
{
    return spline_of_order(curve, at, 0);
}

expr expr_spline_integral(const spline *curve, expr to)
{
    return spline_of_order(curve, to, -1);
}

expr expr_step(expr x, expr x0, expr y0, expr x1, expr y1, expr_step_mode mode)
{
    const expr before = expr_less(x, x0);
    if (mode == EXPR_STEP_HARD) return expr_choose(before, y0, y1);
    const expr progress = expr_div(expr_sub(x, x0), expr_sub(x1, x0));
    const expr rise =
        expr_make(x.graph, (expr_operation){.code = EXPR_RISE, .detail = (uint8_t)mode, .a = progress.node});
    const expr between = expr_add(y0, expr_mul(expr_sub(y1, y0), rise));
    return expr_choose(before, y0, expr_choose(expr_less_equal(x1, x), y1, between));
}

expr expr_unwrap(expr angle, expr near)
{
    return expr_binary(EXPR_UNWRAP, angle, near);
}

expr expr_like(expr value, expr stand_in)
{
    return value.node == stand_in.node ? value : expr_binary(EXPR_LIKE, value, stand_in);
}

expr expr_frozen(expr value)
{
    return expr_like(value, expr_constant(value.graph, 0));
}
