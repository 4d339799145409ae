/* convert/parser.h: what the grammar of ExprTk (expression.c) shares with FreeDyn's own functions (brackets.c). */
#ifndef CONVERT_PARSER_H
#define CONVERT_PARSER_H
#include "convert/expression.h"

typedef struct {
    fds_importer *in;
    int line;
    const char *at;
    int depth;
    int brackets;    /* open ones; a new statement can start only outside all */
    bool after_call; /* the last operand was one: a bracket that follows is no product */
    bool after_number;
    bool is_argument; /* of a spline or STEP */
    bool has_parameter;
    const char *error, *remedy; /* the first; NULL with a NULL result means that it has been reported */
    const char *flaw;           /* why FreeDyn gets NaN from a text whose meaning is plain */
} fds_parser;

fds_term *fds_parse_statements(fds_parser *p);
fds_term *fds_parse_fail(fds_parser *p, const char *error, const char *remedy); /* returns NULL */
void fds_parse_flaw(fds_parser *p, const char *flaw);

bool fds_is_bracket_function(const char *word);
fds_term *fds_parse_bracket_function(fds_parser *p, const char *word); /* from its "[" */
fds_term *fds_time_term(fds_importer *in);
#endif
