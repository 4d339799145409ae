#include "solver/events/landmarks.h"

#include <math.h>

#define STRAIGHT 0.01 /* of the curve's range */

/* Keeps the knots at which no line from the last landmark stays near all knots since: the swinging door of Bristol
 * (ISA National Conference, 1990). It takes one pass, and a finely tabulated smooth curve gets few. */
static mb_landmarks corners_of(const spline *curve, arena *a)
{
    const spline_piece *knots = curve->pieces;
    double least = INFINITY, most = -INFINITY;
    for (size_t i = 0; i < curve->count; i++) {
        least = fmin(least, knots[i].y);
        most = fmax(most, knots[i].y);
    }
    const double tolerance = STRAIGHT * (most - least);
    ARENA_LIST(double) corners = {0};
    double low = -INFINITY, high = INFINITY;
    for (size_t from = 0, i = 1; tolerance > 0 && i < curve->count; i++) {
        const double slope = (knots[i].y - knots[from].y) / (knots[i].x - knots[from].x);
        if (slope < low || slope > high) {
            from = i - 1;
            double *corner = ARENA_PUSH(a, corners);
            if (corner) *corner = knots[from].x;
            low = -INFINITY;
            high = INFINITY;
        }
        const double rise = knots[i].y - knots[from].y, run = knots[i].x - knots[from].x;
        low = fmax(low, (rise - tolerance) / run);
        high = fmin(high, (rise + tolerance) / run);
    }
    return (mb_landmarks){corners.items, corners.count > 1 ? corners.count : 0};
}

mb_landmarks mb_landmarks_find(const expr_threshold *threshold, arena *a)
{
    static const double bell[] = {-12, -9, -6.25, -4, -2.25, -1, -0.25, -0.01}, sigmoid[] = {-5, -3, -1, 1, 3, 5};
    if (threshold->kind == EXPR_THRESHOLD_CURVE) return corners_of(threshold->curve, a);
    if (threshold->kind == EXPR_THRESHOLD_BELL) return (mb_landmarks){bell, COUNT_OF(bell)};
    return (mb_landmarks){sigmoid, COUNT_OF(sigmoid)};
}

/* Half the distance from a landmark to its nearest neighbour. */
static double fine_step(mb_landmarks landmarks, size_t i)
{
    const double below = i > 0 ? landmarks.at[i] - landmarks.at[i - 1] : INFINITY;
    return fmin(below, i + 1 < landmarks.count ? landmarks.at[i + 1] - landmarks.at[i] : INFINITY) / 2;
}

/* i may be one beyond either end. */
static double reach_of(mb_landmarks landmarks, size_t i, double x)
{
    return i < landmarks.count ? fmax(fabs(landmarks.at[i] - x), fine_step(landmarks, i)) : INFINITY;
}

double mb_landmarks_reach(mb_landmarks landmarks, double x, int direction, double *slack)
{
    size_t low = 0, high = landmarks.count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (landmarks.at[middle] <= x)
            low = middle + 1;
        else
            high = middle;
    }
    const size_t ahead = direction > 0 ? low : low - 1, behind = direction > 0 ? low - 1 : low;
    const double towards = reach_of(landmarks, ahead, x), away = reach_of(landmarks, behind, x);
    *slack = towards < away ? fine_step(landmarks, ahead) : away;
    return fmin(towards, away);
}
