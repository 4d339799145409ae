/* model/elements/joint.h: the parameters of every joint type. */
#ifndef MODEL_ELEMENTS_JOINT_H
#define MODEL_ELEMENTS_JOINT_H
#include "model/element.h"

enum { MB_DX = 1, MB_DY = 2, MB_DZ = 4, MB_AX = 8, MB_AY = 16, MB_AZ = 32 };

typedef struct {
    mb_point_pair ends; /* both points are the joint's location */
    mb_quat orientation;
    unsigned fixed; /* the bits above */
} mb_joint_params;
#endif
