#include "tests/support/impact_models.h"

#include "tests/support/models.h"
#include "tests/support/runs.h"

#define HANGING "mass: 1, inertia: [0.08333333333333333, 0.08333333333333333, 0.01]"
#define BEAD "inertia: [0.001, 0.001, 0.001]"
#define WALL "type: impact, radius: 0, normal: [-1, 0, 0]"

mb_model *collision_model(collision c)
{
    const double share = 0.4 * c.radius * c.radius;
    return model_from_format(
        "format: 1\nmodel: test\nparameters: {m1: %.17e, m2: %.17e, k: %.17e, r: %.17e}\nbodies:\n"
        "  a: {mass: =m1, inertia: [=m1 * k, =m1 * k, =m1 * k], velocity: [%.17e, 0, 0]}\n"
        "  b: {mass: =m2, inertia: [=m2 * k, =m2 * k, =m2 * k], position: [%.17e, 0, 0]}\n"
        "forces:\n  hit: {type: impact, geometry: sphere_sphere, body1: a, body2: b, radius: =r, radius2: =r, "
        "restitution: %.17e}\nsolver: {type: HHT, end_time: %.17e, step: %.17e}\n",
        c.mass1, c.mass2, share, c.radius, c.speed, 2 * c.radius + c.gap, c.restitution, c.end_time, c.step);
}

mb_model *bouncing_model(double gap, double restitution, const char *solver)
{
    return model_from_format("format: 1\nmodel: test\n" GRAVITY
                             "bodies:\n  ball: {mass: 1, inertia: [0.004, 0.004, 0.004], position: [0, 0, %.17e]}\n"
                             "forces:\n  floor: {type: impact, body1: ball, radius: 0.1, point2: [0, 0, 0], "
                             "restitution: %.17e}\nsolver: {type: HHT, %s}\n",
                             0.1 + gap, restitution, solver);
}

#define SWINGING_ROD                                                                                                   \
    "bodies:\n  rod: {" HANGING ", position: [0, 0, -0.5], velocity: [1, 0, 0], angular_velocity: [0, -2, 0]}\n"
#define PIVOT "joints:\n  pivot: {" HINGE_ABOUT_Y ", body1: rod}\n"
#define BALL_ON_TIP                                                                                                    \
    "forces:\n  hit: {type: impact, geometry: sphere_sphere, radius: 0.1, radius2: 0, restitution: 0.5, "

mb_model *rod_impact_model(rod_impact which)
{
    static const char *const texts[ROD_IMPACTS] = {
        [ROD_TIP_ON_WALL] = SWINGING_ROD PIVOT "forces:\n  hit: {" WALL ", body1: rod, point1: [0, 0, -1], "
                                               "point2: [0, 0, 0], restitution: 0.5}\n",
        [ROD_PERCUSSION_ON_WALL] = SWINGING_ROD PIVOT "forces:\n  hit: {" WALL ", body1: rod, point1: [0, 0, =-2 / 3], "
                                                      "point2: [0, 0, 0], restitution: 0.5}\n",
        [BALL_ON_TWO_RODS] = "bodies:\n  rod: {" HANGING ", position: [0, 0, -0.5]}\n"
                             "  lower: {" HANGING ", position: [0, 0, -1.5]}\n"
                             "  ball: {mass: 1, " BEAD ", position: [-0.1, 0, -2], velocity: [3, 0, 0]}\n" PIVOT
                             "  knee: {" HINGE_ABOUT_Y ", body1: lower, body2: rod, location: [0, 0, -1]}\n" BALL_ON_TIP
                             "body1: ball, body2: lower, point2: [0, 0, -2]}\n",
        [CART_WITH_ROD_ON_WALL] = "bodies:\n  rod: {" HANGING ", position: [0, 0, -0.5], velocity: [1, 0, 0]}\n"
                                  "  cart: {mass: 2, " BEAD ", velocity: [1, 0, 0]}\n"
                                  "joints:\n  pivot: {" HINGE_ABOUT_Y ", body1: rod, body2: cart}\n"
                                  "  rail: {type: generic, body1: cart, fix: [dy, dz, ax, ay, az]}\n"
                                  "forces:\n  hit: {" WALL ", body1: cart, point2: [0, 0, 0], restitution: 0.6}\n",
        [DRIVEN_ROD_ON_BALL] = SWINGING_ROD
        "  ball: {mass: 0.5, " BEAD ", position: [0.1, 0, -1]}\n" PIVOT BALL_ON_TIP
        "body1: ball, body2: rod, point2: [0, 0, -1]}\n"
        "measures:\n  phi: {type: angle, body1: rod, orientation: [0.7071067811865476, -0.7071067811865476, 0, 0]}\n"
        "drivers:\n  motor: {measure: phi, motion: -2 * t}\n",
    };
    return model_from_format("format: 1\nmodel: test\n%ssolver: {type: HHT, end_time: 0.05, step: 0.001}\n",
                             texts[which]);
}

mb_model *stopped_pendulum_model(const char *solver)
{
    return model_from_format("format: 1\nmodel: test\n" GRAVITY "bodies:\n  rod: {" ROD
                             ", position: [0.5, 0, 0]}\n" PIVOT
                             "forces:\n  limit: {type: stop, joint: pivot, coordinate: az, min: -1, max: =pi / 2, "
                             "restitution: 0.5}\nmeasures:\n  phi: {type: angle, body1: rod, orientation: "
                             "[0.7071067811865476, -0.7071067811865476, 0, 0]}\nsolver: {type: HHT, %s}\n",
                             solver);
}

mb_model *dome_model(const char *solver)
{
    return model_from_format(
        "format: 1\nmodel: test\n" GRAVITY "bodies:\n  bead: {mass: 1, " BEAD
        ", position: [0, 0, 1], velocity: [1, 0, 0]}\n"
        "forces:\n  dome: {type: impact, geometry: sphere_sphere, body1: bead, radius: 0, radius2: 1, "
        "point2: [0, 0, 0], restitution: 0.5}\nsolver: {type: HHT, %s}\n",
        solver);
}

#define LEG "type: impact, body1: plate, radius: 0, point2: [0, 0, 0], restitution: 0.4"

mb_model *table_model(void)
{
    return model_from_text("format: 1\nmodel: test\n" GRAVITY "bodies:\n"
                           "  plate: {mass: 2, inertia: [0.2, 0.3, 0.4], position: [-0.2, 0.1, 0.7]}\nforces:\n"
                           "  a: {" LEG ", point1: [0.5, 0.4, 0.2]}\n  b: {" LEG ", point1: [0.5, -0.4, 0.2]}\n"
                           "  c: {" LEG ", point1: [-0.5, -0.4, 0.2]}\n  d: {" LEG ", point1: [-0.5, 0.4, 0.2]}\n"
                           "solver: {type: HHT, end_time: 1, step: 0.002}\n");
}
