/* model/elements/joint.h: the parameters of every joint type. */
#ifndef MODEL_ELEMENTS_JOINT_H
#define MODEL_ELEMENTS_JOINT_H
#include "model/elements/common.h"

enum { MB_DX = 1, MB_DY = 2, MB_DZ = 4, MB_AX = 8, MB_AY = 16, MB_AZ = 32 };

typedef struct {
    mb_point_pair ends; /* both points are the joint's location */
    mb_quat orientation;
    unsigned fixed; /* the bits above */
} mb_joint_params;

/* Adds to what the channels of a revolute joint show of its reaction on body1, and not to the equations. The torque is
 * about the joint's point; its part along the axis is left out. */
void mb_add_to_reaction(mb_scene *scene, int32_t hinge, mb_triple force, mb_triple torque);
#endif
