/* model/expr/functions.c: the functions that a law may call. One is a line in one of three tables: a function of the C
 * library with its slope, a formula in other functions, or a constructor. */
#include <string.h>

#include "base/text.h"
#include "model/expr/node.h"

static double sign(double x)
{
    return x > 0 ? 1 : x < 0 ? -1 : x;
}

const expr_primitive expr_primitives[] = {
    {"sin", sin, "cos(a)"},
    {"cos", cos, "-sin(a)"},
    {"tan", tan, "1 + b^2"},
    {"asin", asin, "1 / sqrt(1 - a^2)", EXPR_STEEP},
    {"acos", acos, "-1 / sqrt(1 - a^2)", EXPR_STEEP},
    {"atan", atan, "1 / (1 + a^2)"},
    {"sinh", sinh, "cosh(a)"},
    {"cosh", cosh, "sinh(a)"},
    {"tanh", tanh, "1 - b^2"},
    {"asinh", asinh, "1 / sqrt(a^2 + 1)"},
    {"acosh", acosh, "1 / sqrt(a^2 - 1)", EXPR_STEEP},
    {"atanh", atanh, "1 / (1 - a^2)"},
    {"exp", exp, "b"},
    {"expm1", expm1, "exp(a)"},
    {"log", log, "1 / a"},
    {"log10", log10, "1 / (a * log(10))"},
    {"log2", log2, "1 / (a * log(2))"},
    {"log1p", log1p, "1 / (1 + a)"},
    {"erf", erf, "2 / sqrt(pi) * exp(-a^2)"},
    {"erfc", erfc, "-2 / sqrt(pi) * exp(-a^2)"},
    {"abs", fabs, "sign(a)", EXPR_KINKED},
    {"sign", sign, "0", EXPR_STAIRCASE},
    {"floor", floor, "0", EXPR_STAIRCASE},
    {"ceil", ceil, "0", EXPR_STAIRCASE},
    {"trunc", trunc, "0", EXPR_STAIRCASE},
    {"round", round, "0", EXPR_STAIRCASE},
};

/* The values are those of the ExprTk library, which FreeDyn uses; hence the whole numbers in root, roundn and shl. */
static const struct {
    const char *name;
    size_t count;
    const char *text;
} formulas[] = {
    {"cot", 1, "1 / tan(a)"},
    {"sec", 1, "1 / cos(a)"},
    {"csc", 1, "1 / sin(a)"},
    {"logn", 2, "log(a) / log(b)"},
    {"pow", 2, "a^b"},
    {"root", 2, "a^(1 / trunc(b))"},
    {"hypot", 2, "sqrt(a^2 + b^2)"},
    {"frac", 1, "a - trunc(a)"},
    {"roundn", 2, "round(a * 10^clamp(0, floor(b), 16)) / 10^clamp(0, floor(b), 16)"},
    {"clamp", 3, "if_else(b < a, a, if_else(b > c, c, b))"},
    {"inrange", 3, "(a <= b) * (b <= c)"},
    {"iclamp", 3, "if_else((a < b) * (b < c), if_else(2 * b <= a + c, a, c), b)"},
    {"not", 1, "a == 0"},
    {"equal", 2, "abs(a - b) <= max(1, abs(a), abs(b)) * 1e-10"},
    {"not_equal", 2, "1 - equal(a, b)"},
    {"ncdf", 1, "erfc(-a / sqrt(2)) / 2"},
    {"deg2rad", 1, "a * (pi / 180)"},
    {"rad2deg", 1, "a * (180 / pi)"},
    {"deg2grad", 1, "a * (20 / 9)"}, /* twice too much, as in ExprTk */
    {"grad2deg", 1, "a * (9 / 20)"},
    {"shl", 2, "a * 2^trunc(b)"},
    {"shr", 2, "a / 2^trunc(b)"},
};

typedef struct constructor {
    const char *name;
    size_t least, most;
    expr (*build)(expr_code code, const expr *arguments, size_t count);
    expr_code code;
} constructor;

static expr build_unary(expr_code code, const expr *arguments, size_t count)
{
    (void)count;
    return expr_make(arguments->graph, (expr_operation){.code = (uint8_t)code, .a = arguments->node});
}

static expr build_from_left(expr_code code, const expr *arguments, size_t count)
{
    expr result = arguments[0];
    for (size_t i = 1; i < count; i++)
        result = expr_binary(code, result, arguments[i]);
    return result;
}

static expr build_mean(expr_code code, const expr *arguments, size_t count)
{
    return expr_div(build_from_left(code, arguments, count), expr_constant(arguments->graph, (double)count));
}

static expr build_choice(expr_code code, const expr *arguments, size_t count)
{
    (void)code;
    (void)count;
    return expr_choose(arguments[0], arguments[1], arguments[2]);
}

static const constructor constructors[] = {
    {"sqrt", 1, 1, build_unary, EXPR_SQRT},          {"sinc", 1, 1, build_unary, EXPR_SINC},
    {"atan2", 2, 2, build_from_left, EXPR_ATAN2},    {"mod", 2, 2, build_from_left, EXPR_MOD},
    {"min", 1, SIZE_MAX, build_from_left, EXPR_MIN}, {"max", 1, SIZE_MAX, build_from_left, EXPR_MAX},
    {"sum", 1, SIZE_MAX, build_from_left, EXPR_ADD}, {"mul", 1, SIZE_MAX, build_from_left, EXPR_MUL},
    {"avg", 1, SIZE_MAX, build_mean, EXPR_ADD},      {"if_else", 3, 3, build_choice, EXPR_CHOOSE},
};

/* The functions are numbered through the three tables. */
enum {
    FIRST_FORMULA = COUNT_OF(expr_primitives),
    FIRST_CONSTRUCTOR = FIRST_FORMULA + COUNT_OF(formulas),
    FUNCTION_COUNT = FIRST_CONSTRUCTOR + COUNT_OF(constructors)
};

static const char *name_of(size_t i)
{
    if (i < FIRST_FORMULA) return expr_primitives[i].name;
    return i < FIRST_CONSTRUCTOR ? formulas[i - FIRST_FORMULA].name : constructors[i - FIRST_CONSTRUCTOR].name;
}

static size_t find(const char *name)
{
    size_t i = 0;
    while (i < FUNCTION_COUNT && strcmp(name_of(i), name) != 0)
        i++;
    return i;
}

bool expr_function_arity(const char *name, size_t *least, size_t *most)
{
    const size_t i = find(name);
    if (i == FUNCTION_COUNT) return false;
    if (i < FIRST_CONSTRUCTOR) {
        *least = *most = i < FIRST_FORMULA ? 1 : formulas[i - FIRST_FORMULA].count;
    } else {
        *least = constructors[i - FIRST_CONSTRUCTOR].least;
        *most = constructors[i - FIRST_CONSTRUCTOR].most;
    }
    return true;
}

bool expr_function_in_freedyn2(const char *name, size_t argument_count)
{
    static const char *const shared[] = {"sin",  "cos", "tan", "asin", "acos", "atan", "sinh",  "cosh",
                                         "tanh", "exp", "log", "sqrt", "abs",  "sign", "atan2", "if_else"};
    for (size_t i = 0; i < COUNT_OF(shared); i++)
        if (text_equal(name, shared[i])) return true;
    return argument_count == 2 && (text_equal(name, "min") || text_equal(name, "max"));
}

const char *expr_closest_function(const char *name)
{
    static const char *const elsewhere[][2] = {{"ln", "log"}, {"sgn", "sign"}, {"if", "if_else"}};
    for (size_t i = 0; i < COUNT_OF(elsewhere); i++)
        if (text_equal_any_case(name, elsewhere[i][0])) return elsewhere[i][1];
    const char *names[FUNCTION_COUNT + 1] = {"step"};
    for (size_t i = 0; i < FUNCTION_COUNT; i++)
        names[i + 1] = name_of(i);
    return text_closest(name, names, COUNT_OF(names));
}

expr expr_call(const char *function, const expr *arguments, size_t count)
{
    const size_t i = find(function);
    if (i == FUNCTION_COUNT) return expr_constant(arguments->graph, NAN);
    if (i < FIRST_FORMULA)
        return expr_make(arguments->graph,
                         (expr_operation){.code = EXPR_FUNCTION, .detail = (uint8_t)i, .a = arguments->node});
    if (i < FIRST_CONSTRUCTOR) return expr_formula(formulas[i - FIRST_FORMULA].text, arguments, count);
    const constructor *entry = &constructors[i - FIRST_CONSTRUCTOR];
    return entry->build(entry->code, arguments, count);
}

static double sine_derivative(double x, int order)
{
    const double value = order % 2 ? cos(x) : sin(x);
    return order % 4 < 2 ? value : -value;
}

/* x f = sin x gives x f^(n) + n f^(n-1) = sin^(n) x. That cancels near 0, where the series
 *     f^(n) = sum over k of cos((n + k) pi / 2) x^k / (k! (n + k + 1))
 * serves instead. */
double expr_sinc_value(double x, int order)
{
    double value = 0;
    if (fabs(x) >= 1 || (order == 0 && x != 0)) {
        for (int n = 0; n <= order; n++)
            value = (sine_derivative(x, n) - n * value) / x;
        return value;
    }
    double power = 1;
    for (int k = 0; k < 20; k++) {
        const int n = order + k;
        if (n % 2 == 0) value += (n % 4 ? -power : power) / (n + 1);
        power *= x / (k + 1);
    }
    return value;
}

double expr_rise_value(double x, expr_step_mode mode, int order)
{
    if (x < 0 || x > 1) return 0; /* the step has chosen one of its ends */
    if (mode == EXPR_STEP_COSINE)
        return order == 0 ? (1 - cos(M_PI * x)) / 2 : pow(M_PI, order) / 2 * sine_derivative(M_PI * x, order - 1);
    static const double ninth[] = {0, 0, 0, 0, 0, 126, -420, 540, -315, 70}, cubic[] = {0, 0, 3, -2};
    const double *coefficients = mode == EXPR_STEP_CUBIC ? cubic : ninth;
    double value = 0;
    for (int k = mode == EXPR_STEP_CUBIC ? 3 : 9; k >= order; k--) {
        double coefficient = coefficients[k];
        for (int j = 0; j < order; j++)
            coefficient *= k - j;
        value = value * x + coefficient;
    }
    return value;
}
