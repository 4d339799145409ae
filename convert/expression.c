/* convert/expression.c: the grammar of ExprTk. From the loosest binding: ?: , or, and, comparisons, sums, products
 * (also implied ones), the minus sign, ^. */
#include <float.h>
#include <string.h>

#include "base/number.h"
#include "convert/parser.h"

#define WORD_CHARACTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz_0123456789"

static fds_term *conditional(fds_parser *p);
static fds_term *signed_factor(fds_parser *p);

fds_term *fds_parse_fail(fds_parser *p, const char *error, const char *remedy)
{
    if (!p->error) {
        p->error = error;
        p->remedy = remedy;
    }
    return NULL;
}

void fds_parse_flaw(fds_parser *p, const char *flaw)
{
    if (!p->flaw) p->flaw = flaw;
}

static char peek(fds_parser *p)
{
    for (;;) {
        p->at += strspn(p->at, " \t");
        const char *close = text_starts_with(p->at, "/*") ? strstr(p->at + 2, "*/") : NULL;
        if (!close) break;
        p->at = close + 2;
    }
    if (*p->at == '#' || text_starts_with(p->at, "//")) {
        fds_remark_at(p->in, p->line, FDS_HARMLESS,
                      fds_text(p->in, "FreeDyn takes %s for a comment", fds_quote(p->in, p->at)), NULL);
        p->at += strlen(p->at);
    }
    return *p->at;
}

static fds_term *expected(fds_parser *p, const char *what)
{
    const char *place = peek(p) ? fds_text(p->in, "at %s", fds_quote(p->in, p->at)) : "at its end";
    return fds_parse_fail(p, fds_text(p->in, "the expression needs %s %s", what, place), "correct it");
}

static bool accept(fds_parser *p, const char *symbol)
{
    if (!peek(p) || !text_starts_with(p->at, symbol)) return false;
    p->at += strlen(symbol);
    return true;
}

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

/* The next word in lower case, which stays unread; empty if none follows. */
static const char *peek_word(fds_parser *p)
{
    const size_t length = is_digit(peek(p)) ? 0 : strspn(p->at, WORD_CHARACTERS);
    char *word = length ? arena_slice(p->in->arena, p->at, length) : NULL;
    for (char *c = word; c && *c; c++)
        if (*c >= 'A' && *c <= 'Z') *c = (char)(*c - 'A' + 'a');
    return word ? word : "";
}

static bool is_one_of(const char *word, const char *const *words)
{
    while (*words && !text_equal(word, *words))
        words++;
    return *words != NULL;
}

static bool deepen(fds_parser *p)
{
    if (++p->depth <= FDS_NESTING_LIMIT) return true;
    fds_parse_fail(p, fds_text(p->in, "the expression is nested more than %d deep", FDS_NESTING_LIMIT), "simplify it");
    return false;
}

static fds_term *enclosed(fds_parser *p)
{
    p->brackets++;
    fds_term *term = conditional(p);
    p->brackets--;
    return term;
}

static fds_term *compare_with_zero(fds_parser *p, fds_term *term, const char *relation)
{
    return fds_term_pair(p->in, FDS_COMPARISON, term, relation, fds_term_number(p->in, 0));
}

/* freedyn2's min and max take two arguments. Halving keeps the depth small. */
static fds_term *pairwise(fds_parser *p, const char *name, fds_term **next, int count)
{
    if (count == 1) {
        fds_term *only = *next;
        *next = only ? only->next : NULL;
        return only;
    }
    fds_term *left = pairwise(p, name, next, count - count / 2), *right = pairwise(p, name, next, count / 2);
    return fds_term_append(fds_term_append(fds_term_new(p->in, FDS_CALL, name), NULL, left), NULL, right);
}

static fds_term *translate_call(fds_parser *p, const fds_function *function, fds_term *call, int count)
{
    const char *name = function->name;
    if (text_equal(name, "min") || text_equal(name, "max")) return pairwise(p, name, &call->first, count);
    if (text_equal(name, "not")) return compare_with_zero(p, call->first, "==");
    if (text_equal(name, "pow")) return fds_term_pair(p->in, FDS_POWER, call->first, "^", call->last);
    if (text_equal(name, "sgn")) call->text = "sign";
    if (text_equal(name, "if")) call->text = "if_else";
    if (!function->in_freedyn2) fds_needs_extension(p->in, fds_text(p->in, "function %s", name));
    return call;
}

static fds_term *function_call(fds_parser *p, const fds_function *function)
{
    if (!accept(p, "(")) return expected(p, fds_text(p->in, "\"(\" after %s", function->name));
    fds_term *call = fds_term_new(p->in, FDS_CALL, function->name);
    int count = 0;
    do {
        call = fds_term_append(call, NULL, enclosed(p));
        count++;
    } while (call && accept(p, ","));
    if (!call) return NULL;
    if (!accept(p, ")")) return expected(p, "\")\"");
    if (count < function->least || count > function->most)
        return fds_parse_fail(p,
                              fds_text(p->in, "%s takes %d argument%s, not %d", function->name, function->least,
                                       function->least == 1 ? "" : "s", count),
                              "correct it; decimals follow a point");
    return translate_call(p, function, call, count);
}

static fds_term *constant(fds_parser *p, const char *word)
{
    if (text_equal(word, "true") || text_equal(word, "false")) return fds_term_number(p->in, word[0] == 't');
    if (text_equal(word, "epsilon")) return fds_term_number(p->in, 1e-10);
    if (text_equal(word, "t") || (text_equal(word, "time") && p->is_argument))
        fds_parse_flaw(p, fds_text(p->in, "it knows the time as SIMTIME[], not as %s", word));
    if (text_equal(word, "t") || text_equal(word, "time")) return fds_time_term(p->in);
    if (text_equal(word, "inf")) return fds_term_number(p->in, DBL_MAX);
    fds_term *term = text_equal(word, "pi") ? fds_term_new(p->in, FDS_ATOM, word) : NULL;
    if (term) term->trial = M_PI;
    return term;
}

static fds_term *unknown_word(fds_parser *p, const char *word)
{
    static const char *const programming[] = {"var",   "for",  "while", "repeat", "switch", "return",
                                              "const", "else", "par",   "mea",    NULL};
    const char *quoted = fds_quote(p->in, word),
               *closest = peek(p) == '(' || peek(p) == '[' ? fds_closest_function(word) : NULL;
    if (is_one_of(word, programming)) {
        fds_beyond_us(
            p->in, p->line, "have an expression that cannot be converted",
            fds_text(p->in, "%s belongs to ExprTk's statements and variables, which cannot be converted", quoted),
            "write one formula, with if(c, a, b), PARVAL[name] and MEAVAL[name]");
        return NULL;
    }
    return fds_parse_fail(p, fds_text(p->in, "the expression has the unknown word %s", quoted),
                          closest ? fds_text(p->in, "did you mean %s?", closest)
                                  : "write PARVAL[name] for a parameter and MEAVAL[name] for a measure");
}

static fds_term *named_operand(fds_parser *p, const char *word)
{
    static const char *const aliases[][2] = {{"ln", "log"}, {"sign", "sgn"}, {"if_else", "if"}};
    p->at += strlen(word);
    for (size_t i = 0; i < COUNT_OF(aliases); i++) {
        if (!text_equal(word, aliases[i][0])) continue;
        fds_parse_flaw(p, fds_text(p->in, "it knows %s as %s", word, aliases[i][1]));
        word = aliases[i][1];
    }
    const fds_function *function = fds_function_named(word);
    const bool own = fds_is_bracket_function(word);
    if (own && *p->at != '[') fds_parse_flaw(p, "a blank stands before a \"[\"");
    if (own && peek(p) != '[') return expected(p, fds_text(p->in, "\"[\" after %s", word));
    fds_term *term = own        ? fds_parse_bracket_function(p, word)
                     : function ? function_call(p, function)
                                : constant(p, word);
    p->after_call = function || (own && !text_equal(word, "simtime"));
    p->after_number = false;
    return term || own || function ? term : unknown_word(p, word);
}

static fds_term *operand(fds_parser *p)
{
    static const char opening[] = "([{";
    static const char *const closing[] = {")", "]", "}"};
    const char *word = peek_word(p);
    if (*word) return named_operand(p, word);
    const char *bracket = *p->at ? strchr(opening, *p->at) : NULL;
    fds_term *term = NULL;
    if (bracket) {
        p->at++;
        term = enclosed(p);
        if (term && !accept(p, closing[bracket - opening]))
            return expected(p, fds_quote(p->in, closing[bracket - opening]));
    } else {
        double number = 0;
        const size_t length = number_scan(p->at, &number);
        if (length == 0 || !isfinite(number)) return expected(p, "a value");
        p->at += length;
        term = fds_term_number(p->in, number);
    }
    p->after_call = false;
    p->after_number = !bracket;
    return term;
}

static fds_term *power(fds_parser *p)
{
    fds_term *base = operand(p);
    if (!base) return NULL;
    if (accept(p, "**"))
        fds_parse_flaw(p, "it knows ** as ^");
    else if (!accept(p, "^"))
        return base;
    return fds_term_pair(p->in, FDS_POWER, base, "^", signed_factor(p));
}

static fds_term *signed_factor(fds_parser *p)
{
    if (!deepen(p)) return NULL;
    fds_term *term = NULL;
    if (accept(p, "-"))
        term = fds_term_append(fds_term_new(p->in, FDS_NEGATION, NULL), NULL, signed_factor(p));
    else
        term = accept(p, "+") ? signed_factor(p) : power(p);
    p->depth--;
    return term;
}

static const char *const or_words[] = {"or", "nor", "xor", "xnor", NULL}, *const and_words[] = {"and", "nand", NULL};

/* Whether the next operand multiplies the last without a "*". After a call ExprTk sees a new statement in a bracket,
 * and so it does in some reserved words. */
static bool implies_product(fds_parser *p)
{
    static const char *const statement_words[] = {"if", "not", "true", "false", "shl", "shr", NULL};
    const char *word = peek_word(p);
    const bool bracket = *p->at && strchr("([{", *p->at), number = is_digit(*p->at) || *p->at == '.';
    if (number) return !p->after_number;
    if (bracket ? !p->after_call : !is_one_of(word, statement_words))
        return bracket || (*word && !is_one_of(word, or_words) && !is_one_of(word, and_words));
    if (p->brackets > 0 || text_equal(word, "not") || text_equal(word, "true") || text_equal(word, "false")) {
        fds_parse_flaw(p, fds_text(p->in, "a \"*\" is missing before %s", fds_quote(p->in, p->at)));
        return true;
    }
    fds_remark_at(
        p->in, p->line, FDS_ANOTHER_MODEL,
        fds_text(p->in, "FreeDyn starts a new statement at %s, and drops all before it", fds_quote(p->in, p->at)),
        "a product was meant");
    return p->in->author;
}

static fds_term *product(fds_parser *p)
{
    fds_term *term = signed_factor(p);
    while (term) {
        const char *joiner = accept(p, "/") ? "/" : accept(p, "*") || implies_product(p) ? "*" : NULL;
        if (!joiner) break;
        term = fds_term_pair(p->in, FDS_PRODUCT, term, joiner, signed_factor(p));
    }
    return term;
}

static fds_term *sum(fds_parser *p)
{
    fds_term *term = product(p);
    while (term && (peek(p) == '+' || *p->at == '-')) {
        const char *joiner = *p->at++ == '+' ? "+" : "-";
        term = fds_term_pair(p->in, FDS_SUM, term, joiner, product(p));
    }
    return term;
}

static fds_term *comparison(fds_parser *p)
{
    static const char *const relations[][2] = {{"<=", "<="}, {">=", ">="}, {"==", "=="}, {"!=", "!="},
                                               {"<>", "!="}, {"<", "<"},   {">", ">"},   {"=", "=="}};
    const int depth = p->depth;
    fds_term *term = sum(p);
    while (term) {
        size_t i = 0;
        while (i < COUNT_OF(relations) && !accept(p, relations[i][0]))
            i++;
        if (i == COUNT_OF(relations)) break;
        term = deepen(p) ? fds_term_pair(p->in, FDS_COMPARISON, term, relations[i][1], sum(p)) : NULL;
    }
    p->depth = depth;
    return term;
}

/* With truth values a and b: "and" is a b, "or" is a + b > 0, "xor" is a != b. */
static fds_term *logic(fds_parser *p, const char *word, fds_term *a, fds_term *b)
{
    if (!b) return NULL;
    if (a->kind != FDS_COMPARISON) a = compare_with_zero(p, a, "!=");
    if (b->kind != FDS_COMPARISON) b = compare_with_zero(p, b, "!=");
    if (word[0] == 'x') return fds_term_pair(p->in, FDS_COMPARISON, a, word[1] == 'n' ? "==" : "!=", b);
    const bool conjunction = is_one_of(word, and_words);
    fds_term *joined = fds_term_pair(p->in, conjunction ? FDS_PRODUCT : FDS_SUM, a, conjunction ? "*" : "+", b);
    if (word[0] == 'n') return compare_with_zero(p, joined, "==");
    return conjunction ? joined : compare_with_zero(p, joined, ">");
}

static fds_term *connected(fds_parser *p, bool conjunction)
{
    const char *const *words = conjunction ? and_words : or_words;
    const int depth = p->depth;
    fds_term *term = conjunction ? comparison(p) : connected(p, true);
    while (term) {
        const char *word = peek_word(p), *symbol = conjunction ? "&" : "|";
        if (is_one_of(word, words)) {
            p->at += strlen(word);
        } else if (accept(p, symbol)) {
            word = words[0];
            if (accept(p, symbol)) fds_parse_flaw(p, "it knows && and || as & and |");
        } else {
            break;
        }
        term = deepen(p) ? logic(p, word, term, conjunction ? comparison(p) : connected(p, true)) : NULL;
    }
    p->depth = depth;
    return term;
}

static fds_term *conditional(fds_parser *p)
{
    fds_term *condition = connected(p, false);
    if (!condition || !accept(p, "?")) return condition;
    if (!deepen(p)) return NULL;
    fds_term *call = fds_term_append(fds_term_new(p->in, FDS_CALL, "if_else"), NULL, condition);
    call = fds_term_append(call, NULL, enclosed(p));
    if (!call) return NULL;
    if (!accept(p, ":")) return expected(p, "\":\"");
    call = fds_term_append(call, NULL, conditional(p));
    p->depth--;
    return call;
}

fds_term *fds_parse_statements(fds_parser *p)
{
    if (!peek(p)) return fds_term_number(p->in, 0);
    for (;;) {
        fds_term *term = conditional(p);
        const bool separated = term && accept(p, ";");
        if (!term || !peek(p)) return term;
        if (separated)
            fds_remark_at(p->in, p->line, FDS_HARMLESS, "of statements with \";\" between them FreeDyn takes the last",
                          NULL);
        else if (!strchr("([{", *p->at) && !*peek_word(p))
            return expected(p, *p->at == ',' ? "a decimal point or an operator" : "an operator");
    }
}

fds_term *fds_parse_expression(fds_importer *in, const fds_line *line)
{
    fds_parser p = {.in = in, .line = line->number, .at = line->value};
    fds_term *term = fds_parse_statements(&p);
    if (p.error) fds_error(in, line->number, "have an expression that cannot be read", p.error, p.remedy);
    if (term && p.flaw)
        fds_remark_at(in, line->number, FDS_REFUSED,
                      fds_text(in, "FreeDyn cannot evaluate this expression, since %s", p.flaw),
                      fds_text(in, "it is read as %s", fds_quote(in, fds_term_text(in, term))));
    return term;
}
