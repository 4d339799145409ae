/* convert/expression.h: FreeDyn's expressions (ExprTk, and its own functions in square brackets) as trees in the terms
 * of the YAML syntax. */
#ifndef CONVERT_EXPRESSION_H
#define CONVERT_EXPRESSION_H
#include "convert/importer.h"

#define FDS_NESTING_LIMIT 100

typedef enum {
    FDS_COMPARISON, /* the kinds up to FDS_ATOM stand in the order of their binding, loosest first */
    FDS_SUM,
    FDS_PRODUCT,
    FDS_NEGATION,
    FDS_POWER,
    FDS_ATOM,
    FDS_CALL
} fds_term_kind;

/* Sums and products are flat lists, so that their length adds nothing to the depth of a tree. */
typedef struct fds_term fds_term;
struct fds_term {
    fds_term_kind kind;
    const char *text;   /* of an atom, or the name of a function */
    const char *joiner; /* the operator between this operand and the one before it */
    double trial;       /* of an atom: its value in FreeDyn's trial on loading */
    bool is_measure;
    bool is_table; /* a spline or a STEP */
    fds_term *first, *last, *next;
};

typedef struct {
    const char *name;
    int least, most; /* arguments */
    bool in_freedyn2;
    double (*value)(double x); /* may be NULL */
} fds_function;

/* NULL after an error, which is reported. */
fds_term *fds_parse_expression(fds_importer *in, const fds_line *line);

const fds_function *fds_function_named(const char *name); /* in lower case; NULL if ExprTk has none */
const char *fds_closest_function(const char *word);
bool fds_is_reserved(const char *name); /* in a YAML expression */

/* Constructors pass on NULL. */
fds_term *fds_term_new(fds_importer *in, fds_term_kind kind, const char *text);
fds_term *fds_term_append(fds_term *parent, const char *joiner, fds_term *operand);
fds_term *fds_term_pair(fds_importer *in, fds_term_kind kind, fds_term *left, const char *joiner, fds_term *right);
fds_term *fds_term_number(fds_importer *in, double number);
fds_term *fds_term_negate(fds_importer *in, fds_term *term); /* exactly, with as few signs as can be */
bool fds_term_has_measure(const fds_term *term);
/* FreeDyn evaluates each expression on loading, with every spline and STEP at 0 and the measures next to it. */
bool fds_term_fails_trial(const fds_term *term);
const char *fds_term_text(fds_importer *in, const fds_term *term);

/* The required expression `key` of the current block. */
fds_term *fds_law(fds_importer *in, const char *key);
#endif
