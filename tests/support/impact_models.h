/* tests/support/impact_models.h: models with rigid contacts whose motion is known in closed form. */
#ifndef TESTS_SUPPORT_IMPACT_MODELS_H
#define TESTS_SUPPORT_IMPACT_MODELS_H
#include "model/model.h"

/* Spheres `a` and `b` on the x axis, with the contact `hit`; the first starts at the origin, the second at rest. */
typedef struct {
    double mass1, mass2, radius, gap, speed, restitution, end_time, step;
} collision;
mb_model *collision_model(collision c);

/* `ball`, of mass 1 and radius 0.1, a gap above the plane `floor`, under g = 9.81. `solver` has the keys but the type.
 */
mb_model *bouncing_model(double gap, double restitution, const char *solver);

/* Rods of mass 1 and length 1 that hang from hinges about y. Each model's contact `hit` closes at t = 0. */
typedef enum {
    ROD_TIP_ON_WALL,
    ROD_PERCUSSION_ON_WALL,
    BALL_ON_TWO_RODS,
    CART_WITH_ROD_ON_WALL,
    DRIVEN_ROD_ON_BALL,
    ROD_IMPACTS
} rod_impact;
mb_model *rod_impact_model(rod_impact which);

/* The level rod on its hinge, with a stop `limit` at the bottom. */
mb_model *stopped_pendulum_model(const char *solver);
/* A point `bead` that leaves the top of the smooth sphere `dome`, of radius 1, at the speed 1. */
mb_model *dome_model(const char *solver);
/* A plate on four legs, dropped level. Its centre of mass is off the middle. */
mb_model *table_model(void);
#endif
