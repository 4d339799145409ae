/* convert/terms.c: building, judging and printing expression trees. */
#include <limits.h>
#include <string.h>

#include "base/number.h"
#include "convert/expression.h"
#include "model/expr/parse.h"

static const fds_function functions[] = {
    {"sin", 1, 1, true, sin},
    {"cos", 1, 1, true, cos},
    {"tan", 1, 1, true, tan},
    {"asin", 1, 1, true, asin},
    {"acos", 1, 1, true, acos},
    {"atan", 1, 1, true, atan},
    {"sinh", 1, 1, true, sinh},
    {"cosh", 1, 1, true, cosh},
    {"tanh", 1, 1, true, tanh},
    {"exp", 1, 1, true, exp},
    {"log", 1, 1, true, log},
    {"sqrt", 1, 1, true, sqrt},
    {"abs", 1, 1, true, fabs},
    {"sgn", 1, 1, true},
    {"atan2", 2, 2, true},
    {"min", 1, INT_MAX, true},
    {"max", 1, INT_MAX, true},
    {"if", 3, 3, true},
    {"not", 1, 1, true},
    {"pow", 2, 2, true},
    {"cot", 1, 1},
    {"sec", 1, 1},
    {"csc", 1, 1},
    {"asinh", 1, 1, false, asinh},
    {"acosh", 1, 1, false, acosh},
    {"atanh", 1, 1, false, atanh},
    {"sinc", 1, 1},
    {"expm1", 1, 1, false, expm1},
    {"log10", 1, 1, false, log10},
    {"log2", 1, 1, false, log2},
    {"log1p", 1, 1, false, log1p},
    {"logn", 2, 2},
    {"root", 2, 2},
    {"hypot", 2, 2},
    {"floor", 1, 1, false, floor},
    {"ceil", 1, 1, false, ceil},
    {"trunc", 1, 1, false, trunc},
    {"frac", 1, 1},
    {"round", 1, 1, false, round},
    {"roundn", 2, 2},
    {"mod", 2, 2},
    {"sum", 1, INT_MAX},
    {"mul", 1, INT_MAX},
    {"avg", 1, INT_MAX},
    {"clamp", 3, 3},
    {"inrange", 3, 3},
    {"iclamp", 3, 3},
    {"equal", 2, 2},
    {"not_equal", 2, 2},
    {"erf", 1, 1, false, erf},
    {"erfc", 1, 1, false, erfc},
    {"ncdf", 1, 1},
    {"deg2rad", 1, 1},
    {"rad2deg", 1, 1},
    {"deg2grad", 1, 1},
    {"grad2deg", 1, 1},
    {"shl", 2, 2},
    {"shr", 2, 2},
};

const fds_function *fds_function_named(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(functions); i++)
        if (text_equal(name, functions[i].name)) return &functions[i];
    return NULL;
}

const char *fds_closest_function(const char *word)
{
    static const char *const own[] = {"SIMTIME", "MEAVAL", "PARVAL", "SPL", "AKISPL", "ZCCSPL", "STEP"};
    const char *names[COUNT_OF(functions) + COUNT_OF(own)];
    for (size_t i = 0; i < COUNT_OF(names); i++)
        names[i] = i < COUNT_OF(own) ? own[i] : functions[i - COUNT_OF(own)].name;
    return text_closest(word, names, COUNT_OF(names));
}

bool fds_is_reserved(const char *name)
{
    return expr_name_is_reserved(name) || fds_function_named(name) || text_equal(name, "step") ||
           text_equal(name, "sign") || text_equal(name, "if_else");
}

fds_term *fds_term_new(fds_importer *in, fds_term_kind kind, const char *text)
{
    fds_term *term = ARENA_NEW(in->arena, fds_term, 1);
    if (term) *term = (fds_term){.kind = kind, .text = text};
    return term;
}

fds_term *fds_term_append(fds_term *parent, const char *joiner, fds_term *operand)
{
    if (!parent || !operand) return NULL;
    operand->joiner = joiner;
    operand->next = NULL;
    *(parent->last ? &parent->last->next : &parent->first) = operand;
    parent->last = operand;
    return parent;
}

fds_term *fds_term_pair(fds_importer *in, fds_term_kind kind, fds_term *left, const char *joiner, fds_term *right)
{
    const bool extends = left && left->kind == kind && (kind == FDS_SUM || kind == FDS_PRODUCT);
    return fds_term_append(extends ? left : fds_term_append(fds_term_new(in, kind, NULL), NULL, left), joiner, right);
}

fds_term *fds_term_number(fds_importer *in, double number)
{
    fds_term *term = fds_term_new(in, FDS_ATOM, fds_text(in, "%s", number_exact(fabs(number)).text));
    if (term) term->trial = fabs(number);
    return number < 0 ? fds_term_negate(in, term) : term;
}

fds_term *fds_term_negate(fds_importer *in, fds_term *term)
{
    if (!term) return NULL;
    if (term->kind == FDS_NEGATION) return term->first;
    if (term->kind != FDS_SUM && term->kind != FDS_PRODUCT)
        return fds_term_append(fds_term_new(in, FDS_NEGATION, NULL), NULL, term);
    fds_term *rest = term->first->next;
    term->first = fds_term_negate(in, term->first);
    if (!term->first) return NULL;
    term->first->joiner = NULL;
    term->first->next = rest;
    for (; rest && term->kind == FDS_SUM; rest = rest->next)
        rest->joiner = rest->joiner[0] == '+' ? "-" : "+";
    return term;
}

bool fds_term_has_measure(const fds_term *term)
{
    for (const fds_term *operand = term->first; operand; operand = operand->next)
        if (fds_term_has_measure(operand)) return true;
    return term->is_measure;
}

static double trial_value(const fds_term *term, bool *known)
{
    if (term->kind == FDS_ATOM || term->is_table) return term->trial;
    double value = trial_value(term->first, known);
    if (term->kind == FDS_NEGATION) return -value;
    if (term->kind == FDS_CALL || term->kind == FDS_COMPARISON) {
        const fds_function *function = fds_function_named(term->text);
        if (function && function->value) return function->value(value);
        *known = false;
        return 0;
    }
    for (const fds_term *operand = term->first->next; operand; operand = operand->next) {
        const double x = trial_value(operand, known);
        const char joiner = operand->joiner[0];
        value = joiner == '+'   ? value + x
                : joiner == '-' ? value - x
                : joiner == '*' ? value * x
                : joiner == '/' ? value / x
                                : pow(value, x);
    }
    return value;
}

bool fds_term_fails_trial(const fds_term *term)
{
    bool known = true;
    const double value = trial_value(term, &known);
    return known && !isfinite(value);
}

/* Parentheses stay wherever dropping them would change the order of the operations, and so the last bit. */
static bool needs_parentheses(const fds_term *parent, const fds_term *operand)
{
    if (parent->kind == FDS_CALL) return false;
    if (parent->kind == FDS_POWER && operand != parent->first) return operand->kind < FDS_NEGATION;
    const bool groups_left = (parent->kind == FDS_SUM || parent->kind == FDS_PRODUCT) && operand == parent->first;
    return groups_left ? operand->kind < parent->kind : operand->kind <= parent->kind;
}

static void print(text_buffer *out, const fds_term *term)
{
    if (term->text) text_add(out, term->text);
    if (term->kind == FDS_NEGATION) text_add_char(out, '-');
    if (term->kind == FDS_CALL) text_add_char(out, '(');
    for (const fds_term *operand = term->first; operand; operand = operand->next) {
        if (operand != term->first && term->kind == FDS_CALL)
            text_add(out, ", ");
        else if (operand != term->first)
            text_format(out, term->kind == FDS_POWER ? "%s" : " %s ", operand->joiner);
        const bool enclosed = needs_parentheses(term, operand);
        if (enclosed) text_add_char(out, '(');
        print(out, operand);
        if (enclosed) text_add_char(out, ')');
    }
    if (term->kind == FDS_CALL) text_add_char(out, ')');
}

const char *fds_term_text(fds_importer *in, const fds_term *term)
{
    text_buffer out = {0};
    print(&out, term);
    const char *text = fds_text(in, "%s", text_view(&out));
    in->arena->failed = in->arena->failed || out.failed;
    text_free(&out);
    return text;
}

fds_term *fds_law(fds_importer *in, const char *key)
{
    const fds_line *line = fds_find(in, key, FDS_REQUIRED);
    if (!line) return NULL;
    if (line->comment && *line->comment && strchr("0123456789(", line->comment[strspn(line->comment, " ")]))
        fds_remark_at(
            in, line->number, FDS_HARMLESS,
            fds_text(in, "FreeDyn takes %s for a comment", fds_quote(in, fds_text(in, "%%%s", line->comment))),
            "for a remainder, write mod(a, b)");
    if (!*line->value) fds_remark_at(in, line->number, FDS_CONVENTION, "an empty expression is 0", NULL);
    fds_term *law = fds_parse_expression(in, line);
    if (law && fds_term_fails_trial(law))
        fds_remark_at(in, line->number, FDS_REFUSED,
                      "FreeDyn refuses this expression: it is not finite in a trial on loading, with the time, the "
                      "measures and the splines at 0",
                      "it is evaluated in the run only");
    return law;
}
