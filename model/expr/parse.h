/* model/expr/parse.h: the expressions of the YAML format, from text to the graph. */
#ifndef MODEL_EXPR_PARSE_H
#define MODEL_EXPR_PARSE_H
#include "model/expr/expr.h"

/* A call of a spline, or of a step if `curve` is NULL. The first argument is the abscissa. */
typedef struct {
    const spline *curve;
    const expr *arguments;
    expr_step_mode mode;
} expr_table_call;
expr expr_table_at(expr_table_call call, expr abscissa);

/* What the names in an expression mean. `pi` and the built-in functions need no entry. */
typedef struct {
    void *context;
    bool (*value)(void *context, const char *name, expr *out); /* false: no such name */
    const spline *(*curve)(void *context, const char *name);   /* may be NULL, and may give NULL */
    const char *(*closest)(void *context, const char *name);   /* likewise: for "did you mean" */
    expr (*tabulated)(expr result);                            /* may be NULL; wraps each spline and step */
    const char *allowed; /* completes "it may use ...": "t, parameters and inputs" */
    int *open_tables;    /* may be NULL; counts the splines and steps around the name that `value` is asked for */
    expr (*table)(void *context, expr_table_call call); /* may be NULL; makes each spline and step itself */
    bool freedyn2_only; /* refuses the functions and the mode of a step that freedyn2 lacks */
} expr_scope;

/* Of parentheses, calls, signs and exponents within each other. Sums and products may be of any length. */
#define EXPR_NESTING_LIMIT 500

mb_status expr_parse(expr_graph *graph, const char *text, const expr_scope *scope, diag_place where, expr *out,
                     diag *d);
/* Whether a parameter, input or measure must not have this name: t, pi and Python's keywords. */
bool expr_name_is_reserved(const char *name);
#endif
