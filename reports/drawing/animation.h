/* reports/drawing/animation.h: a mechanism's motion as a film or as a page that plays it. */
#ifndef REPORTS_DRAWING_ANIMATION_H
#define REPORTS_DRAWING_ANIMATION_H
#include "reports/drawing/view.h"
#include <signal.h>

#define ANIMATION_MOST_NAMES 12 /* with more bodies than this, their names would hide them */

typedef struct {
    const char *title;
    const mb_model *model;
    geometry parts;
    view view;
    size_t count; /* of frames; at least 1 */
    double *times;
    geometry_pose *poses;              /* per frame, one for each body */
    const volatile sig_atomic_t *stop; /* may be NULL. Once it is set, a film is given up and leaves no file */
} animation;

mb_status animation_write_gif(const char *path, const animation *motion, diag *d);
mb_status animation_write_webm(const char *path, const animation *motion, diag *d); /* needs ffmpeg */
mb_status animation_write_player(const char *path, const animation *motion, diag *d);
#endif
