/* model/expr/spline.h: a curve through a table, as cubic pieces. */
#ifndef MODEL_EXPR_SPLINE_H
#define MODEL_EXPR_SPLINE_H
#include "base/arena.h"

typedef enum { SPLINE_AKIMA, SPLINE_ZERO_CLAMPED } spline_kind;

/* S = y + b u + c u^2 + d u^3 with u = at - x, from the last knot not beyond `at`, or else from the first. */
typedef struct {
    double x, y, b, c, d;
    double area; /* under the curve, from the first knot to this one */
} spline_piece;

typedef struct {
    const spline_piece *pieces;
    size_t count;
} spline;

/* x rises strictly, and there are at least three points. False without memory. */
bool spline_fit(arena *a, spline_kind kind, const double *x, const double *y, size_t count, spline *out);
/* Straight lines between at least one point, held level before the first and after the last. */
bool spline_connect(arena *a, const double *x, const double *y, size_t count, spline *out);
double spline_value(const spline *curve, double at, int derivative); /* -1: the integral from the first knot */
#endif
