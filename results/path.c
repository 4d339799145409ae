/* results/path.c: Hermite curves between frames. A curve through the Euler parameters themselves would be a hundred
 * times worse on a fast rotor, and could not count its turns. */
#include "results/path.h"

#define FULL_TURN (2 * M_PI)
#define SMALL_ANGLE_SQUARED 1e-3 /* below it the series here are exact to rounding */

bool frame_path_allocate(arena *a, const frame_layout *layout, frame_path *out)
{
    *out = (frame_path){.layout = layout, .arcs = ARENA_NEW(a, frame_arc, layout->body_count)};
    return out->arcs != NULL;
}

double frame_angle_nearest(double angle, double expected)
{
    return angle + FULL_TURN * round((expected - angle) / FULL_TURN);
}

mb_vec3 frame_turn_nearest(mb_quat from, mb_quat to, mb_vec3 expected)
{
    const mb_vec3 shortest = mb_quat_log(mb_quat_unit(mb_quat_product(mb_quat_conjugate(from), to)));
    const double angle = mb_norm(shortest), reach = mb_norm(expected);
    if (!(angle + reach > M_PI)) return shortest;
    /* After whole turns exactly, the orientations no longer tell the axis. */
    const mb_vec3 axis = mb_unit(angle > 1e-9 ? shortest : expected);
    return mb_add_scaled(shortest, frame_angle_nearest(angle, mb_inner(axis, expected)) - angle, axis);
}

void frame_lagrange_weights(const double *times, size_t count, double t, double *weights)
{
    for (size_t i = 0; i < count; i++) {
        double above = 1, below = 1;
        for (size_t j = 0; j < count; j++) {
            if (j == i) continue;
            above *= t - times[j];
            below *= times[i] - times[j];
        }
        weights[i] = above / below;
    }
}

/* d(phi)/dt = w + phi x w / 2 + (1 - (a/2) cot(a/2)) phi x (phi x w) / a^2, with a = |phi|. It has a pole at each whole
 * turn, where the curve keeps only the spin about phi. */
static mb_vec3 turn_rate(mb_vec3 turn, mb_vec3 spin)
{
    const double square = mb_inner(turn, turn), half = sqrt(square) / 2;
    if (half > 1 && fabs(sin(half)) < 1e-3) return mb_scale(mb_inner(turn, spin) / square, turn);
    const double factor = square < SMALL_ANGLE_SQUARED ? 1.0 / 12 + square * (1.0 / 720 + square / 30240)
                                                       : (1 - half / tan(half)) / square;
    const mb_vec3 across = mb_cross(turn, spin);
    return mb_add_scaled(mb_add_scaled(spin, 0.5, across), factor, mb_cross(turn, across));
}

void frame_path_join(frame_path *path, const frame *from, const frame *to)
{
    const double h = to->t - from->t;
    const bool has_rates = path->layout->width[FRAME_VELOCITY] > 0;
    path->from = from;
    path->to = to;
    for (size_t b = 0; b < path->layout->body_count; b++) {
        const frame_body *body = &path->layout->bodies[b];
        const mb_vec3 first = has_rates ? mb_vec3_load(from->part[FRAME_VELOCITY] + body->v + 3) : MB_ZERO;
        const mb_vec3 last = has_rates ? mb_vec3_load(to->part[FRAME_VELOCITY] + body->v + 3) : MB_ZERO;
        frame_arc *arc = &path->arcs[b];
        arc->start = mb_quat_unit(mb_quat_load(from->part[FRAME_POSITION] + body->q + 3));
        arc->turn = frame_turn_nearest(arc->start, mb_quat_load(to->part[FRAME_POSITION] + body->q + 3),
                                       mb_scale(h / 2, mb_add(first, last)));
        arc->first_rate = has_rates ? first : mb_scale(1 / h, arc->turn);
        arc->last_rate = has_rates ? turn_rate(arc->turn, last) : arc->first_rate;
    }
}

/* The weights of the change over the interval and of the rates at its two ends. */
typedef struct {
    double change, first, last;
} hermite;

static mb_vec3 blend(hermite w, const frame_arc *arc)
{
    return mb_add_scaled(mb_add_scaled(mb_scale(w.change, arc->turn), w.first, arc->first_rate), w.last,
                         arc->last_rate);
}

/* The orientation A_n exp(phi), and w = phi' - (1 - cos a) phi x phi' / a^2 + (a - sin a) phi x (phi x phi') / a^3. */
static void follow_arc(const frame_arc *arc, hermite value, hermite slope, double *orientation, double *spin)
{
    const mb_vec3 turn = blend(value, arc);
    const double square = mb_inner(turn, turn);
    double cosine, sine, cubic; /* cos(a/2), sin(a/2) / a, (a - sin a) / a^3 */
    if (square < SMALL_ANGLE_SQUARED) {
        cosine = 1 - square * (1.0 / 8 - square * (1.0 / 384 - square * (1.0 / 46080)));
        sine = 0.5 - square * (1.0 / 48 - square * (1.0 / 3840 - square * (1.0 / 645120)));
        cubic = 1.0 / 6 - square * (1.0 / 120 - square * (1.0 / 5040));
    } else {
        const double angle = sqrt(square);
        cosine = cos(angle / 2);
        sine = sin(angle / 2) / angle;
        cubic = (1 - 2 * sine * cosine) / square;
    }
    mb_quat_store(orientation, mb_quat_product(arc->start, (mb_quat){cosine, mb_scale(sine, turn)}));
    if (!spin) return;
    const mb_vec3 rate = blend(slope, arc), across = mb_cross(turn, rate);
    mb_vec3_store(spin, mb_add_scaled(mb_add_scaled(rate, -2 * sine * sine, across), cubic, mb_cross(turn, across)));
}

void frame_path_at(const frame_path *path, double t, double *q, double *v)
{
    const double h = path->to->t - path->from->t, s = (t - path->from->t) / h, r = 1 - s;
    const bool has_rates = path->layout->width[FRAME_VELOCITY] > 0;
    const hermite value = has_rates ? (hermite){s * s * (3 - 2 * s), h * s * r * r, -h * s * s * r} : (hermite){s};
    const hermite slope = has_rates ? (hermite){6 * s * r / h, r * (1 - 3 * s), s * (3 * s - 2)} : (hermite){1 / h};
    const double *q0 = path->from->part[FRAME_POSITION], *q1 = path->to->part[FRAME_POSITION];
    const double *v0 = path->from->part[FRAME_VELOCITY], *v1 = path->to->part[FRAME_VELOCITY];
    for (size_t b = 0; b < path->layout->body_count; b++) {
        const frame_body *body = &path->layout->bodies[b];
        for (size_t k = 0; k < 3 + body->modes; k++) {
            const size_t i = body->q + (k < 3 ? k : k + 4), j = body->v + (k < 3 ? k : k + 3);
            const double change = q1[i] - q0[i], first = has_rates ? v0[j] : 0, last = has_rates ? v1[j] : 0;
            q[i] = q0[i] + (value.change * change + value.first * first + value.last * last);
            if (v) v[j] = slope.change * change + slope.first * first + slope.last * last;
        }
        follow_arc(&path->arcs[b], value, slope, q + body->q + 3, v ? v + body->v + 3 : NULL);
    }
}
