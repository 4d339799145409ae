/* reports/animation.h: a mechanism's motion as a film or as a page that plays it. */
#ifndef REPORTS_ANIMATION_H
#define REPORTS_ANIMATION_H
#include "reports/view.h"

#define ANIMATION_MOST_NAMES 12 /* with more bodies than this, their names would hide them */

typedef struct {
    const char *title;
    const mb_model *model;
    geometry parts;
    view view;
    size_t count; /* of frames; at least 1 */
    double *times;
    geometry_pose *poses; /* per frame, one for each body */
} animation;

mb_status animation_write_gif(const char *path, const animation *motion, diag *d);
mb_status animation_write_webm(const char *path, const animation *motion, diag *d); /* needs ffmpeg */
mb_status animation_write_player(const char *path, const animation *motion, diag *d);
#endif
