#include "references/swing.h"

#include "references/elliptic.h"

/* With k^2 = sin^2(angle / 2) + (rate / 2w)^2, which is constant:
 *     k < 1:  sin(angle / 2) = k sn(u | k^2),    rate = 2 k w cn u,   du/dt = w
 *     k > 1:  angle / 2 = am(u | 1 / k^2),       rate = 2 k w dn u,   du/dt = k w, with k signed as the rate. */
swing_state swing_at(double frequency, swing_state start, double t)
{
    const double within_turn = remainder(start.angle, 2 * M_PI);
    const double height = sin(within_turn / 2), speed = start.rate / (2 * frequency), k = hypot(height, speed);
    if (k < 1) {
        const elliptic_point p = elliptic_at(elliptic_first_kind(atan2(height, speed), k * k) + frequency * t, k * k);
        return (swing_state){start.angle - within_turn + 2 * asin(k * p.sn), 2 * k * frequency * p.cn};
    }
    const double m = 1 / (k * k), pace = copysign(k * frequency, start.rate);
    const elliptic_point p = elliptic_at(elliptic_first_kind(start.angle / 2, m) + pace * t, m);
    return (swing_state){2 * p.amplitude, 2 * pace * p.dn};
}

double swing_frequency(swing_body body)
{
    return sqrt(body.mass * body.gravity * body.arm / (body.inertia + body.mass * body.arm * body.arm));
}

/* Mass times the acceleration of the centre, less the weight. */
mb_vec3 swing_hinge_force(swing_body body, swing_state state)
{
    const double w = swing_frequency(body), s = sin(state.angle), c = cos(state.angle);
    const double along_path = -body.arm * w * w * s, inwards = body.arm * state.rate * state.rate;
    return mb_scale(body.mass, (mb_vec3){along_path * c - inwards * s, along_path * s + inwards * c + body.gravity, 0});
}

/* The couplers do not turn. Three cranks and two couplers have the inertia 3/3 + 2 and the static moment 3/2 + 2. */
swing_state swing_of_double_four_bar(double gravity, double t)
{
    const swing_state from_hanging = swing_at(sqrt(3.5 * gravity / 3), (swing_state){-M_PI, 1}, t);
    return (swing_state){from_hanging.angle + M_PI, from_hanging.rate};
}
