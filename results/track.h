/* results/track.h: a sequence of frames in a scratch file, so that memory does not grow with their number. Checks,
 * comparisons, plots and animations all read tracks, whether our solver or a result file filled them. */
#ifndef RESULTS_TRACK_H
#define RESULTS_TRACK_H
#include "results/frame.h"

typedef struct track track;

mb_status track_create(const frame_layout *layout, track **out, diag *d); /* copies the layout, names and all */
void track_free(track *frames);                                           /* accepts NULL */
const frame_layout *track_layout(const track *frames);
size_t track_count(const track *frames);
double track_start_time(const track *frames); /* of the first frame; NaN if there is none */
double track_end_time(const track *frames);   /* of the last frame; NaN if there is none */
/* `from` has at least the track's parts; further ones are left out. */
mb_status track_append(track *frames, const frame *from, diag *d);
/* Into a frame from frame_allocate. Reading in or near the order of the frames is buffered. */
mb_status track_read(track *frames, size_t index, frame *into, diag *d);
/* A new track of every second frame, the last one, and both sides of each event. */
mb_status track_thin(track *frames, track **out, diag *d);
/* A new track of a run's steps and, among them, those of its rows that lie within a step. Both have the same parts. */
mb_status track_merge(track *steps, track *rows, track **out, diag *d);
#endif
