/* convert/brackets.c: FreeDyn's own functions in expressions: SIMTIME, MEAVAL, PARVAL, the splines and STEP. */
#include <string.h>

#include "base/number.h"
#include "convert/parser.h"

enum { ARGUMENT_LIMIT = 6 };

typedef struct {
    char *items[ARGUMENT_LIMIT];
    size_t count; /* may exceed the limit */
} argument_list;

bool fds_is_bracket_function(const char *word)
{
    static const char *const words[] = {"simtime", "meaval", "parval", "spl", "akispl", "zccspl", "step"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (text_equal(word, words[i])) return true;
    return false;
}

fds_term *fds_time_term(fds_importer *in)
{
    in->uses_time = true;
    fds_term *time = fds_term_new(in, FDS_ATOM, "t");
    if (!in->author || in->start_time == 0) return time;
    return fds_term_pair(in, FDS_SUM, time, in->start_time > 0 ? "+" : "-", fds_term_number(in, fabs(in->start_time)));
}

/* Takes the text between "[" and its "]". */
static char *take_brackets(fds_parser *p)
{
    const char *start = ++p->at;
    for (int open = 1; *p->at; p->at++) {
        open += (*p->at == '[') - (*p->at == ']');
        if (open == 0) return arena_slice(p->in->arena, start, (size_t)(p->at++ - start));
    }
    fds_parse_fail(p, "the expression has a \"[\" without its \"]\"", "correct it");
    return NULL;
}

static argument_list split_arguments(char *text)
{
    argument_list arguments = {{text}, 1};
    for (int open = 0; *text; text++) {
        open += (strchr("([{", *text) != NULL) - (strchr(")]}", *text) != NULL);
        if (*text != ',' || open != 0) continue;
        *text = '\0';
        if (arguments.count < ARGUMENT_LIMIT) arguments.items[arguments.count] = text + 1;
        arguments.count++;
    }
    for (size_t i = 0; i < arguments.count && i < ARGUMENT_LIMIT; i++)
        arguments.items[i] = text_trim(arguments.items[i]);
    return arguments;
}

static fds_term *reference(fds_parser *p, fds_symbol_kind kind, char *name)
{
    const double unset_measure = 1e-310; /* what FreeDyn finds in memory on loading */
    const size_t length = strlen(name);
    name = text_trim(name);
    if (strlen(name) != length) fds_parse_flaw(p, "it takes the blanks inside \"[ ]\" for part of the name");
    const fds_symbol *symbol = fds_resolve(p->in, kind, name, p->line);
    fds_term *term = symbol ? fds_term_new(p->in, FDS_ATOM, symbol->name) : NULL;
    if (!term) return NULL;
    if (symbol->is_acceleration)
        fds_beyond_us(p->in, p->line, "have a law that depends on an acceleration",
                      fds_text(p->in, "a law cannot use the acceleration %s, since that depends on the law in turn",
                               fds_quote(p->in, name)),
                      "model a force in proportion to it as a mass, or keep this model in FreeDyn");
    term->is_measure = kind == FDS_MEASURE;
    term->trial = term->is_measure ? unset_measure : symbol->node->number;
    p->has_parameter = p->has_parameter || !term->is_measure;
    return term;
}

/* FreeDyn compiles an argument as an expression of its own, without the parameters. `inner` tells how that went. */
static fds_term *parse_argument(const fds_parser *p, const char *text, fds_parser *inner)
{
    *inner = (fds_parser){.in = p->in, .line = p->line, .at = text, .depth = p->depth + 1, .is_argument = true};
    fds_term *term = fds_parse_statements(inner);
    if (inner->has_parameter) fds_parse_flaw(inner, "it cannot use PARVAL in the first argument of a spline or STEP");
    return term;
}

static fds_term *argument(fds_parser *p, const char *text)
{
    fds_parser inner;
    fds_term *term = parse_argument(p, text, &inner);
    if (strchr(text, ',')) fds_parse_flaw(p, "it splits the arguments of a spline or STEP at every comma");
    fds_parse_flaw(p, inner.flaw);
    return inner.error ? fds_parse_fail(p, inner.error, inner.remedy) : term;
}

static fds_term *table_call(fds_parser *p, const char *name, fds_term *x)
{
    fds_term *call = fds_term_append(fds_term_new(p->in, FDS_CALL, name), NULL, x);
    if (call) call->is_table = true;
    return call;
}

static fds_term *spline_call(fds_parser *p, const char *word, argument_list arguments)
{
    if (arguments.count != 2) return fds_parse_fail(p, "a spline call takes two arguments", "write SPL[x, name]");
    fds_symbol *curve = fds_resolve(p->in, FDS_SPLINE, arguments.items[1], p->line);
    if (curve && text_equal(word, "zccspl")) curve = fds_clamped_spline(p->in, curve);
    if (!curve) return NULL;
    if (text_equal(word, "akispl") && curve->clamped == curve)
        fds_remark_at(p->in, p->line, FDS_CONVENTION,
                      fds_text(p->in, "AKISPL is the same as SPL, so %s stays a zero-clamped cubic",
                               fds_quote(p->in, curve->spelling)),
                      NULL);
    return table_call(p, curve->name, argument(p, arguments.items[0]));
}

/* Any word but these, and none, gives a hard step. */
static const char *step_mode(fds_parser *p, const char *word)
{
    static const char *const modes[] = {"hard", "polynomial", "cosine"};
    for (size_t i = 0; i < COUNT_OF(modes); i++)
        if (text_equal_any_case(word, modes[i])) return modes[i];
    if (!*word) {
        fds_remark_at(p->in, p->line, FDS_CONVENTION, "a STEP without a mode is a jump at its first limit", NULL);
        return modes[0];
    }
    const char *meant = fds_closest(word, modes, COUNT_OF(modes));
    if (!meant) meant = modes[strstr(word, "os") ? 2 : 1];
    fds_remark_at(p->in, p->line, meant == modes[0] ? FDS_HARMLESS : FDS_ANOTHER_MODEL,
                  fds_text(p->in, "FreeDyn does not know the STEP mode %s, and makes a jump", fds_quote(p->in, word)),
                  fds_text(p->in, "%s was probably meant", meant));
    return p->in->author ? meant : modes[0];
}

/* A smooth STEP whose limits do not rise is a jump at the second. `limits` are x0, y0, x1, y1. */
static const char *order_limits(fds_parser *p, double limits[4], const char *mode)
{
    if (text_equal(mode, "hard") || limits[2] > limits[0]) return mode;
    const bool falling = limits[2] < limits[0];
    fds_remark_at(p->in, p->line, falling ? FDS_ANOTHER_MODEL : FDS_CONVENTION,
                  fds_text(p->in, "the limits of a smooth STEP do not rise, so FreeDyn makes a jump at %s",
                           number_exact(limits[2]).text),
                  falling ? "a smooth transition between the two points was meant" : NULL);
    if (!falling || !p->in->author) {
        limits[0] = limits[2];
        return "hard";
    }
    const double swapped[] = {limits[2], limits[3], limits[0], limits[1]};
    memcpy(limits, swapped, sizeof swapped);
    return mode;
}

static fds_term *step_call(fds_parser *p, argument_list arguments)
{
    fds_importer *in = p->in;
    if (arguments.count != 5 && arguments.count != 6)
        return fds_parse_fail(p, "STEP takes five or six arguments", "write STEP[x, x0, y0, x1, y1, mode]");
    const char *mode = step_mode(p, arguments.count == 6 ? arguments.items[5] : "");
    double limits[4] = {0};
    bool literal = true;
    for (size_t i = 0; i < 4; i++)
        literal = literal && number_parse(arguments.items[i + 1], &limits[i]);
    if (!literal) fds_parse_flaw(p, "the limits of STEP must be plain numbers");

    fds_term *x = NULL;
    if (literal && !strchr(arguments.items[0], ',')) {
        fds_parser inner;
        x = parse_argument(p, arguments.items[0], &inner);
        if (inner.depth > FDS_NESTING_LIMIT || (inner.error && in->author))
            return fds_parse_fail(p, inner.error, inner.remedy);
        if (inner.error || inner.flaw) { /* x is NaN, and every comparison with it fails */
            const double stuck = limits[text_equal(mode, "hard") ? 3 : 1];
            fds_remark_at(in, p->line, FDS_ANOTHER_MODEL,
                          fds_text(in, "FreeDyn keeps a STEP at %s for the whole run, since %s",
                                   number_exact(stuck).text, inner.error ? inner.error : inner.flaw),
                          fds_text(in, "it was meant to follow %s", fds_quote(in, arguments.items[0])));
            if (!in->author) return fds_term_number(in, stuck);
        }
    } else {
        x = argument(p, arguments.items[0]);
    }
    if (literal) mode = order_limits(p, limits, mode);
    fds_term *call = table_call(p, "step", x);
    for (size_t i = 0; call && i < 4; i++)
        call =
            fds_term_append(call, NULL, literal ? fds_term_number(in, limits[i]) : argument(p, arguments.items[i + 1]));
    return fds_term_append(call, NULL, fds_term_new(in, FDS_ATOM, fds_quote(in, mode)));
}

fds_term *fds_parse_bracket_function(fds_parser *p, const char *word)
{
    char *text = take_brackets(p);
    if (!text) return NULL;
    if (text_equal(word, "simtime")) {
        if ((*p->at >= '0' && *p->at <= '9') || ((*p->at | 0x20) >= 'a' && (*p->at | 0x20) <= 'z'))
            fds_parse_flaw(p, "a \"*\" is missing after SIMTIME[]");
        return fds_time_term(p->in);
    }
    if (text_equal(word, "meaval")) return reference(p, FDS_MEASURE, text);
    if (text_equal(word, "parval")) return reference(p, FDS_PARAMETER, text);
    return text_equal(word, "step") ? step_call(p, split_arguments(text)) : spline_call(p, word, split_arguments(text));
}
