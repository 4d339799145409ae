/* model/expr/spline.c: FreeDyn's two splines, with its rules at and beyond the ends. */
#include "model/expr/spline.h"

#include <math.h>

/* The slope from knot i to the next. Beyond the table the secant at that end repeats. */
static double secant(const spline_piece *p, size_t count, ptrdiff_t i)
{
    const ptrdiff_t last = (ptrdiff_t)count - 2, k = i < 0 ? 0 : i > last ? last : i;
    return (p[k + 1].y - p[k].y) / (p[k + 1].x - p[k].x);
}

/* The mean of the secants on both sides, each weighted by how much the secants change on the other. Where the result
 * is known the division is skipped, which keeps straight stretches straight to the last bit.
 * Akima, J. ACM 17 (1970), 589-602, without its extrapolation at the ends. */
static double akima_slope(const spline_piece *p, size_t count, ptrdiff_t i)
{
    const double left = secant(p, count, i - 1), right = secant(p, count, i);
    const double left_weight = fabs(secant(p, count, i + 1) - right);
    const double right_weight = fabs(left - secant(p, count, i - 2));
    if (left_weight == 0 && right_weight == 0) return (left + right) / 2;
    if (left == right || left_weight == 0) return right;
    if (right_weight == 0) return left;
    return (left_weight * left + right_weight * right) / (left_weight + right_weight);
}

static void fit_akima(spline_piece *p, size_t count)
{
    for (size_t i = 0; i < count; i++)
        p[i].b = akima_slope(p, count, (ptrdiff_t)i);
    for (size_t i = 0; i + 1 < count; i++) {
        const double h = p[i + 1].x - p[i].x, s = secant(p, count, (ptrdiff_t)i);
        p[i].c = (3 * s - 2 * p[i].b - p[i + 1].b) / h;
        p[i].d = (p[i].b + p[i + 1].b - 2 * s) / (h * h);
    }
}

/* h_(i-1) c_(i-1) + 2 (h_(i-1) + h_i) c_i + h_i c_(i+1) = 3 (s_i - s_(i-1)), with h = s = 0 beyond the ends. During the
 * elimination d holds the upper diagonal. */
static void fit_zero_clamped(spline_piece *p, size_t count)
{
    double h_before = 0, s_before = 0, upper = 0, solved = 0;
    for (size_t i = 0; i < count; i++) {
        const bool inside = i + 1 < count;
        const double h = inside ? p[i + 1].x - p[i].x : 0, s = inside ? secant(p, count, (ptrdiff_t)i) : 0;
        const double pivot = 2 * (h_before + h) - h_before * upper;
        p[i].d = upper = h / pivot;
        p[i].c = solved = (3 * (s - s_before) - h_before * solved) / pivot;
        h_before = h;
        s_before = s;
    }
    for (size_t i = count - 1; i-- > 0;) {
        const double h = p[i + 1].x - p[i].x;
        p[i].c -= p[i].d * p[i + 1].c;
        p[i].d = (p[i + 1].c - p[i].c) / (3 * h);
        p[i].b = secant(p, count, (ptrdiff_t)i) - h * (p[i].c + h * p[i].d);
    }
}

static double area_to(const spline_piece *p, double u)
{
    return p->area + u * (p->y + u * (p->b / 2 + u * (p->c / 3 + u * p->d / 4)));
}

bool spline_fit(arena *a, spline_kind kind, const double *x, const double *y, size_t count, spline *out)
{
    spline_piece *pieces = ARENA_NEW(a, spline_piece, count);
    if (!pieces) return false;
    for (size_t i = 0; i < count; i++)
        pieces[i] = (spline_piece){.x = x[i], .y = y[i]};
    if (kind == SPLINE_AKIMA)
        fit_akima(pieces, count);
    else
        fit_zero_clamped(pieces, count);
    for (size_t i = 1; i < count; i++)
        pieces[i].area = area_to(&pieces[i - 1], x[i] - x[i - 1]);
    *out = (spline){pieces, count};
    return true;
}

bool spline_connect(arena *a, const double *x, const double *y, size_t count, spline *out)
{
    spline_piece *pieces = ARENA_NEW(a, spline_piece, count + 1);
    if (!pieces) return false;
    pieces[0] = (spline_piece){.x = x[0] - fmax(1, fabs(x[0])), .y = y[0]};
    for (size_t i = 0; i < count; i++) {
        const double slope = i + 1 < count ? (y[i + 1] - y[i]) / (x[i + 1] - x[i]) : 0;
        pieces[i + 1] = (spline_piece){x[i], y[i], slope, .area = area_to(&pieces[i], x[i] - pieces[i].x)};
    }
    *out = (spline){pieces, count + 1};
    return true;
}

double spline_value(const spline *curve, double at, int derivative)
{
    const spline_piece *p = curve->pieces;
    for (size_t span = curve->count; span > 1; span -= span / 2)
        if (p[span / 2].x <= at) p += span / 2;
    const double u = at - p->x;
    switch (derivative) {
    case -1: return area_to(p, u);
    case 0: return p->y + u * (p->b + u * (p->c + u * p->d));
    case 1: return p->b + u * (2 * p->c + u * 3 * p->d);
    case 2: return 2 * p->c + 6 * p->d * u;
    case 3: return 6 * p->d;
    default: return 0;
    }
}
