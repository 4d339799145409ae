/* results/cursor.h: a track's frame at any time. Positions and velocities come from the path between two frames
 * (results/path.h); all else, and positions that have no velocities, from the cubic through the four nearest frames.
 * Nothing is interpolated across an event, which is two frames at one time. */
#ifndef RESULTS_CURSOR_H
#define RESULTS_CURSOR_H
#include "results/track.h"

#define CURSOR_SAME_TIME 1e-9 /* of the span: times as close as this are equal */

typedef struct track_cursor track_cursor;

typedef struct {
    const frame *frame; /* valid until the next call; NULL if the time lies outside the track */
    size_t index;       /* of the track's frame at or before the time */
    bool interpolated;  /* false: it is that frame itself */
} cursor_sample;

/* The track outlives the cursor, and does not grow meanwhile. */
mb_status cursor_create(track *frames, track_cursor **out, diag *d);
void cursor_free(track_cursor *cursor); /* accepts NULL */
/* At an event it gives the side asked for. Fastest when the times rise. */
mb_status cursor_at(track_cursor *cursor, double t, bool before_event, cursor_sample *out, diag *d);
#endif
