/* model/expr/parse.c: recursive descent over Python's grammar of expressions, with ^ for its power:
 *     comparison = sum [("<" | "<=" | ">" | ">=" | "==" | "!=") sum]
 *     sum = product {("+" | "-") product}          product = signed {("*" | "/") signed}
 *     signed = ("+" | "-") signed | operand [("^" | "**") signed]
 *     operand = number | name | name "(" comparison {"," comparison} ")" | "(" comparison ")"
 * After the first error the text counts as ended, so that every rule returns. */
#include "model/expr/parse.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/number.h"
#include "base/text.h"
#include "model/expr/node.h"

#define DIGITS "0123456789"
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_"

typedef struct {
    expr_graph *graph;
    const char *text, *at;
    const expr_scope *scope;
    diag_place where;
    diag *diag;
    arena arena;
    int depth;
    bool failed;
} parser;

typedef struct {
    ARENA_LIST(expr) values;
    expr_step_mode mode;
    bool has_mode;
} argument_list;

static expr parse_comparison(parser *p);

static bool continues_character(char byte)
{
    return ((unsigned char)byte & 0xC0) == 0x80;
}

/* Reports the first error, with the text around it. Returns the diagnostics for a remedy, or NULL for a later error. */
PRINTF_LIKE(3, 4) static diag *fail(parser *p, const char *at, const char *format, ...)
{
    if (p->failed) return NULL;
    char what[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(what, sizeof what, format, arguments);
    va_end(arguments);
    const size_t context = 40;
    const char *from = (size_t)(at - p->text) > context ? at - context : p->text, *to = at + strnlen(at, context);
    while (from > p->text && continues_character(*from))
        from--;
    while (continues_character(*to))
        to++;
    diag_error(p->diag, p->where, "%s at character %td of \"%s%.*s%s\"", what, at - p->text + 1,
               from > p->text ? "..." : "", (int)(to - from), from, *to ? "..." : "");
    diag_cause(p->diag, "have an expression that cannot be read");
    p->failed = true;
    p->at = "";
    return p->diag;
}

static expr nothing(const parser *p)
{
    return expr_constant(p->graph, NAN);
}

static char peek(parser *p)
{
    p->at += strspn(p->at, " \t\r\n");
    return *p->at;
}

static bool accept(parser *p, const char *symbol)
{
    if (peek(p) != *symbol || !text_starts_with(p->at, symbol)) return false;
    p->at += strlen(symbol);
    return true;
}

static bool is_one_of(char c, const char *set)
{
    return c != '\0' && strchr(set, c);
}

/* Something else stands where an operator or `expected` should. */
static void fail_after_operand(parser *p, const char *expected)
{
    const char next = peek(p), *at = p->at;
    diag *d = fail(p, at, "expected an operator or %s", expected);
    if (next == '%')
        diag_remedy(d, "write mod(a, b) for a remainder");
    else if (next == '=')
        diag_remedy(d, "write == to compare");
    else if (next == '[')
        diag_remedy(d, "call functions with round brackets");
    else if (is_one_of(next, "&|") || text_starts_with(at, "and ") || text_starts_with(at, "or "))
        diag_remedy(d, "multiply conditions for \"and\", and take their max for \"or\"");
    else if (is_one_of(next, LETTERS DIGITS "("))
        diag_remedy(d, "write * for a product");
    else
        diag_remedy(d, "check the parentheses and commas, and write decimals with a point");
}

/* Digits with single underscores between them. */
static const char *skip_digits(const char *at)
{
    while (is_one_of(*at, DIGITS))
        at += at[1] == '_' && is_one_of(at[2], DIGITS) ? 2 : 1;
    return at;
}

static expr parse_number(parser *p)
{
    const char *start = p->at, *whole_end = skip_digits(start), *end = whole_end;
    if (*end == '.') end = skip_digits(end + 1);
    if (is_one_of(*end, "eE")) {
        const char *exponent = end + (is_one_of(end[1], "+-") ? 2 : 1);
        if (is_one_of(*exponent, DIGITS)) end = skip_digits(exponent);
    }
    p->at = end;
    char *plain = arena_alloc(&p->arena, (size_t)(end - start) + 1, 1);
    if (!plain) return nothing(p);
    size_t length = 0;
    for (const char *c = start; c < end; c++)
        if (*c != '_') plain[length++] = *c;
    double value = 0;
    if (!number_parse(plain, &value))
        diag_remedy(fail(p, start, "a number is malformed or too large"), "write it like 1.5 or 2e-3, below 1e308");
    else if (end == whole_end && *start == '0' && value != 0)
        diag_remedy(fail(p, start, "a whole number starts with 0"), "remove the leading zeros");
    return expr_constant(p->graph, value);
}

static void parse_mode(parser *p, argument_list *arguments)
{
    static const char *const modes[] = {[EXPR_STEP_POLYNOMIAL] = "polynomial",
                                        [EXPR_STEP_COSINE] = "cosine",
                                        [EXPR_STEP_HARD] = "hard",
                                        [EXPR_STEP_CUBIC] = "cubic"};
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        const size_t length = strlen(modes[i]);
        if (!text_starts_with(p->at + 1, modes[i]) || p->at[length + 1] != *p->at) continue;
        p->at += length + 2;
        arguments->mode = (expr_step_mode)i;
        arguments->has_mode = true;
        return;
    }
    diag_remedy(fail(p, p->at, "unknown mode of a step"), "write \"polynomial\", \"cosine\", \"cubic\" or \"hard\"");
}

/* After the opening parenthesis. Only a step takes a quoted argument, as its sixth. */
static argument_list parse_arguments(parser *p, bool of_step)
{
    argument_list arguments = {.mode = EXPR_STEP_POLYNOMIAL};
    while (peek(p) != ')' && !arguments.has_mode) {
        if (of_step && arguments.values.count == 5) {
            if (is_one_of(peek(p), "\"'"))
                parse_mode(p, &arguments);
            else
                diag_remedy(fail(p, p->at, "the sixth argument of step is its mode"), "quote it, as in \"cosine\"");
        } else {
            const expr value = parse_comparison(p);
            expr *item = ARENA_PUSH(&p->arena, arguments.values);
            if (item) *item = value;
        }
        if (!accept(p, ",")) break;
    }
    if (!accept(p, ")")) fail_after_operand(p, "\")\"");
    return arguments;
}

static void fail_unknown_function(parser *p, const char *start, const char *name)
{
    expr ignored;
    const bool is_value = text_equal(name, "pi") || p->scope->value(p->scope->context, name, &ignored);
    const char *closest = expr_closest_function(name);
    diag *d = fail(p, start, "unknown function or spline \"%.80s\"", name);
    if (is_value)
        diag_remedy(d, "write * for a product");
    else if (closest)
        diag_remedy(d, "did you mean \"%s\"?", closest);
    else
        diag_remedy(d, "correct the name%s", p->scope->curve ? ", or define it under splines" : "");
}

expr expr_table_at(expr_table_call call, expr abscissa)
{
    const expr *a = call.arguments;
    return call.curve ? expr_spline(call.curve, abscissa) : expr_step(abscissa, a[1], a[2], a[3], a[4], call.mode);
}

static void require_freedyn2(parser *p, const char *start, const char *name, const argument_list *arguments)
{
    const bool is_step = text_equal(name, "step");
    if (is_step ? arguments->mode != EXPR_STEP_CUBIC : expr_function_in_freedyn2(name, arguments->values.count)) return;
    diag *d = fail(p, start, "%s \"%.80s\"%s goes beyond freedyn2's format", is_step ? "the mode" : "the function",
                   is_step ? "cubic" : name, expr_function_in_freedyn2(name, 2) ? " of other than two values" : "");
    diag_cause(d, "lack the line format: 1");
    diag_remedy(d, "add the line \"format: 1\" at the top of the file");
}

static expr parse_call(parser *p, const char *start, const char *name)
{
    const spline *curve = p->scope->curve ? p->scope->curve(p->scope->context, name) : NULL;
    const bool is_step = !curve && text_equal(name, "step");
    size_t least = is_step ? 5 : 1, most = least;
    if (!curve && !is_step && !expr_function_arity(name, &least, &most)) fail_unknown_function(p, start, name);
    int *open_tables = curve || is_step ? p->scope->open_tables : NULL;
    if (open_tables) ++*open_tables;
    const argument_list arguments = parse_arguments(p, is_step);
    if (open_tables) --*open_tables;
    const expr *a = arguments.values.items;
    const size_t count = arguments.values.count;
    if (count < least || count > most)
        diag_remedy(fail(p, start, "\"%.80s\" is given %zu argument%s", name, count, count == 1 ? "" : "s"),
                    "it takes %s%zu%s", most > least ? "at least " : "", least,
                    is_step ? ", as in step(x, x0, y0, x1, y1)" : "");
    if (!curve && p->scope->freedyn2_only) require_freedyn2(p, start, name, &arguments);
    if (p->failed || !a) return nothing(p);
    if (!curve && !is_step) return expr_call(name, a, count);
    const expr_table_call call = {curve, a, arguments.mode};
    const expr result = p->scope->table ? p->scope->table(p->scope->context, call) : expr_table_at(call, a[0]);
    return p->scope->tabulated ? p->scope->tabulated(result) : result;
}

static expr parse_name(parser *p)
{
    const char *start = p->at;
    p->at += strspn(start, LETTERS DIGITS);
    const char *name = arena_slice(&p->arena, start, (size_t)(p->at - start));
    if (!name) return nothing(p);
    if (accept(p, "(")) return parse_call(p, start, name);
    if (text_equal(name, "pi")) return expr_constant(p->graph, M_PI);
    const expr_scope *scope = p->scope;
    expr value;
    if (scope->value(scope->context, name, &value)) return value;
    size_t least = 0, most = 0;
    const bool callable = (scope->curve && scope->curve(scope->context, name)) || text_equal(name, "step") ||
                          expr_function_arity(name, &least, &most);
    const char *closest = scope->closest ? scope->closest(scope->context, name) : NULL;
    diag *d = fail(p, start, "unknown name \"%.80s\"", name);
    if (callable)
        diag_remedy(d, "it is a function: write %s(...)", name);
    else if (closest)
        diag_remedy(d, "did you mean \"%s\"?", closest);
    else if (scope->allowed)
        diag_remedy(d, "it may use %s", scope->allowed);
    return nothing(p);
}

static expr parse_operand(parser *p)
{
    const char next = peek(p);
    if (is_one_of(next, DIGITS ".")) return parse_number(p);
    if (is_one_of(next, LETTERS)) return parse_name(p);
    if (accept(p, "(")) {
        const expr inner = parse_comparison(p);
        if (!accept(p, ")")) fail_after_operand(p, "\")\"");
        return inner;
    }
    const bool is_formula = next == '=' && p->at == p->text;
    diag_remedy(fail(p, p->at, "expected a number, a name or \"(\""), "%s",
                is_formula ? "write a law without the = of a formula" : "complete the expression there");
    return nothing(p);
}

static expr parse_signed(parser *p)
{
    if (++p->depth > EXPR_NESTING_LIMIT)
        diag_remedy(fail(p, p->at, "the expression nests more than %d deep", EXPR_NESTING_LIMIT),
                    "remove parentheses, or put a long chain of cases into a spline");
    expr result;
    if (accept(p, "-")) {
        result = expr_negate(parse_signed(p));
    } else if (accept(p, "+")) {
        result = parse_signed(p);
    } else {
        result = parse_operand(p);
        if (accept(p, "^") || accept(p, "**")) result = expr_pow(result, parse_signed(p));
    }
    p->depth--;
    return result;
}

static expr parse_product(parser *p)
{
    expr result = parse_signed(p);
    while (is_one_of(peek(p), "*/")) {
        const bool times = *p->at++ == '*';
        const expr factor = parse_signed(p);
        result = times ? expr_mul(result, factor) : expr_div(result, factor);
    }
    return result;
}

static expr parse_sum(parser *p)
{
    expr result = parse_product(p);
    while (is_one_of(peek(p), "+-")) {
        const bool plus = *p->at++ == '+';
        const expr term = parse_product(p);
        result = plus ? expr_add(result, term) : expr_sub(result, term);
    }
    return result;
}

typedef struct {
    const char *symbol;
    expr_code code;
    bool swapped, negated;
} comparison;

static const comparison *accept_comparison(parser *p)
{
    static const comparison comparisons[] = {
        {"<=", EXPR_LESS_EQUAL}, {">=", EXPR_LESS_EQUAL, true},   {"<", EXPR_LESS}, {">", EXPR_LESS, true},
        {"==", EXPR_EQUAL},      {"!=", EXPR_EQUAL, false, true},
    };
    for (size_t i = 0; i < COUNT_OF(comparisons); i++)
        if (accept(p, comparisons[i].symbol)) return &comparisons[i];
    return NULL;
}

static expr parse_comparison(parser *p)
{
    const expr left = parse_sum(p);
    const comparison *c = accept_comparison(p);
    if (!c) return left;
    const expr right = parse_sum(p);
    const char *end = p->at;
    if (accept_comparison(p))
        diag_remedy(fail(p, end, "comparisons cannot be chained"), "write (a < b) * (b < c) for a < b < c");
    const expr truth = c->swapped ? expr_binary(c->code, right, left) : expr_binary(c->code, left, right);
    return c->negated ? expr_shift(expr_negate(truth), 1) : truth;
}

mb_status expr_parse(expr_graph *graph, const char *text, const expr_scope *scope, diag_place where, expr *out, diag *d)
{
    parser p = {.graph = graph, .text = text, .at = text, .scope = scope, .where = where, .diag = d};
    *out = parse_comparison(&p);
    if (peek(&p) != '\0') fail_after_operand(&p, "the end");
    const bool no_memory = p.arena.failed || expr_graph_failed(graph);
    arena_free(&p.arena);
    if (!p.failed && !no_memory) return MB_OK;
    *out = nothing(&p);
    return no_memory ? diag_no_memory(d) : MB_BAD_INPUT;
}

typedef struct {
    const expr *arguments;
    size_t count;
} formula_arguments;

static bool argument_by_letter(void *context, const char *name, expr *out)
{
    const formula_arguments *given = context;
    const size_t index = (size_t)(*name - 'a');
    if (index < given->count) *out = given->arguments[index];
    return index < given->count;
}

expr expr_formula(const char *text, const expr *arguments, size_t count)
{
    formula_arguments given = {arguments, count};
    const expr_scope scope = {.context = &given, .value = argument_by_letter};
    expr result;
    if (expr_parse(arguments->graph, text, &scope, DIAG_NOWHERE, &result, NULL) == MB_NO_MEMORY)
        arguments->graph->arena.failed = true;
    return result;
}

bool expr_name_is_reserved(const char *name)
{
    static const char *const reserved[] = {
        "t",     "pi",     "False",    "None",   "True",  "and",  "as",     "assert",   "async",   "await",
        "break", "class",  "continue", "def",    "del",   "elif", "else",   "except",   "finally", "for",
        "from",  "global", "if",       "import", "in",    "is",   "lambda", "nonlocal", "not",     "or",
        "pass",  "raise",  "return",   "try",    "while", "with", "yield"};
    for (size_t i = 0; i < COUNT_OF(reserved); i++)
        if (text_equal(name, reserved[i])) return true;
    return false;
}
