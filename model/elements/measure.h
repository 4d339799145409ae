/* model/elements/measure.h: the parameters of every measure type, and the geometry that FreeDyn's faults share. */
#ifndef MODEL_ELEMENTS_MEASURE_H
#define MODEL_ELEMENTS_MEASURE_H
#include "model/scene.h"

typedef struct {
    mb_point_pair ends;
    int component;
    int32_t frame; /* the body in whose principal axes the component is taken, or MB_GROUND */
    bool from_initial;
    double offset; /* unless from_initial */
    mb_quat orientation;
    mb_vec3 vector, plane[2];
    bool normalize, rate;
    int form;
} mb_measure_params;

mb_vector mb_measure_axis(mb_scene *scene, const mb_measure_params *measure);

/* Of the two angle types: the vector on body1 along the two of the plane on body2. */
typedef struct {
    expr x, y;
} mb_plane_position;
mb_plane_position mb_measure_in_plane(mb_scene *scene, const mb_measure_params *measure);
expr mb_swept_rate(mb_scene *scene, mb_plane_position position); /* x dy/dt - y dx/dt */

/* For `finish`: the key `offset`. */
mb_status mb_measure_read_offset(mb_measure_params *m, const doc_node *entry, bool takes_number, diag *d);
expr mb_measure_less_offset(mb_scene *scene, const mb_measure_params *measure, expr value);
#endif
