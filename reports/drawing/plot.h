/* reports/drawing/plot.h: plots drawn by gnuplot. Users' text reaches it only as octal escapes, and never as a file's
 * name. */
#ifndef REPORTS_DRAWING_PLOT_H
#define REPORTS_DRAWING_PLOT_H
#include "findings/finding.h"

typedef struct {
    const finding_plot *plot;
    const char *svg; /* the result, in the arena; NULL if the plot has no point to show or was not drawn */
} plot_image;

bool plot_exceeds_limit(const finding_plot *plot); /* one of its curves, none of which is negative, does */
/* Draws them all in one gnuplot process, small and without their titles, for a page that gives them captions. */
mb_status plot_draw_for_page(arena *a, plot_image *images, size_t count, diag *d);
/* One plot at full size with its title, in the format that the extension names: .svg, .png or .pdf. */
mb_status plot_write(const char *path, const finding_plot *plot, diag *d);
#endif
