/* model/elements/driver.h: the parameters of a driver, and its ramp. */
#ifndef MODEL_ELEMENTS_DRIVER_H
#define MODEL_ELEMENTS_DRIVER_H
#include "model/elements/coordinate.h"

typedef struct {
    mb_point_pair ends; /* the measure's or the joint's */
    int32_t measure;    /* MB_NONE: the coordinate */
    mb_coordinate coordinate;
    mb_law motion, rate; /* one of them */
    double ramp;
} mb_driver_params;

/* The motion's value and first two derivatives at one time. */
typedef struct {
    double value, slope, curvature;
} mb_motion_point;
mb_motion_point mb_motion_at(mb_scene *scene, expr motion, double t); /* with exact derivatives */

/* Leaves `start` at rest, meets the motion at the time `ramp` as `end` describes it, and follows it from there. */
expr mb_ramp_into(mb_scene *scene, expr motion, double ramp, double start, mb_motion_point end);
#endif
