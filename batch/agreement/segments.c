#include "batch/agreement/segments.h"

#include "batch/trial.h"
#include "results/cursor.h"

typedef struct {
    const segments_request *request;
    frame start;   /* of the guide */
    frame reached; /* ours, at the end of the last piece */
    frame row;
    segments *out;
} stitching;

/* Moves *index on to the last frame of the guide up to `latest` that is no side of an event. With `must_move` it takes
 * the first beyond if there is none. */
static mb_status advance(track *guide, double latest, bool must_move, size_t *index, double *time, diag *d)
{
    const size_t first = *index;
    for (size_t i = first + 1; i < track_count(guide); i++) {
        frame bare = {0};
        const mb_status status = track_read(guide, i, &bare, d);
        if (status != MB_OK) return status;
        if (bare.t > latest && (*index > first || !must_move)) break;
        if (bare.flags & (FRAME_BEFORE_EVENT | FRAME_AFTER_EVENT)) continue;
        *index = i;
        *time = bare.t;
    }
    return MB_OK;
}

/* Sets `reached`; its time is NaN if the frames do not get so far. */
static mb_status sample(stitching *s, track *frames, double t, diag *d)
{
    track_cursor *cursor = NULL;
    cursor_sample at = {0};
    mb_status status = frames ? cursor_create(frames, &cursor, d) : MB_OK;
    if (cursor) status = cursor_at(cursor, t, true, &at, d);
    if (status == MB_OK && at.frame) frame_copy(track_layout(frames), at.frame, &s->reached);
    s->reached.t = at.frame ? t : NAN;
    s->reached.flags = 0;
    cursor_free(cursor);
    return status;
}

/* The piece keeps the model's end time and is stopped, so that it takes the steps that the whole run would take. */
static mb_status run_piece(stitching *s, double end, diag *d)
{
    const segments_request *r = s->request;
    const double inner_end = end - CURSOR_SAME_TIME * (end - s->start.t);
    frame start = s->start;
    start.part[FRAME_MEASURE] = s->reached.part[FRAME_MEASURE];
    start.part[FRAME_CHANNEL] = s->reached.part[FRAME_CHANNEL];
    trial piece;
    trial_run(r->model, (mb_run_options){.start = &start}, frame_layout_parts(track_layout(r->own)),
              (trial_bounds){.time = inner_end}, &piece, NULL);
    mb_status status = sample(s, piece.frames, end, d);
    for (size_t i = 0; status == MB_OK && !isnan(s->reached.t) && i < track_count(piece.frames); i++) {
        status = track_read(piece.frames, i, &s->row, d);
        if (status != MB_OK || s->row.t >= inner_end) break;
        status = track_append(s->out->frames, &s->row, d);
    }
    if (isnan(s->reached.t))
        s->out->failed_at = start.t;
    else if (status == MB_OK)
        status = track_append(s->out->frames, &s->reached, d);
    s->out->count++;
    s->out->longest = fmax(s->out->longest, end - start.t);
    trial_free(&piece);
    return status;
}

static mb_status stitch(stitching *s, diag *d)
{
    const segments_request *r = s->request;
    size_t index = 0;
    double t = track_start_time(r->guide);
    mb_status status = advance(r->guide, r->from, false, &index, &t, d);
    if (status == MB_OK) status = sample(s, r->own, t, d);
    s->out->first_time = t;
    while (status == MB_OK && t < r->until && isnan(s->out->failed_at)) {
        const size_t first = index;
        status = track_read(r->guide, first, &s->start, d);
        if (status == MB_OK) status = advance(r->guide, t + r->length, true, &index, &t, d);
        if (index == first || t >= (1 - CURSOR_SAME_TIME) * r->until) t = r->until;
        if (status == MB_OK) status = run_piece(s, t, d);
    }
    return status;
}

mb_status segments_run(const segments_request *request, segments *out, diag *d)
{
    *out = (segments){.failed_at = NAN};
    arena a = {0};
    stitching s = {.request = request, .out = out};
    const frame_layout *layout = track_layout(request->own);
    const bool has_room = frame_allocate(&a, track_layout(request->guide), &s.start) &&
                          frame_allocate(&a, layout, &s.reached) && frame_allocate(&a, layout, &s.row);
    mb_status status = has_room ? track_create(layout, &out->frames, d) : diag_no_memory(d);
    if (status == MB_OK) status = stitch(&s, d);
    arena_free(&a);
    return status;
}
