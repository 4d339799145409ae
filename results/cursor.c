/* results/cursor.c: a window of four frames that slides along a track. */
#include "results/cursor.h"

#include <stdlib.h>

#include "results/path.h"

#define WINDOW 4
#define NO_FRAME ((size_t)-1)
/* Step control carries rounding into the times, so two runs of the same steps end a hair apart. The last interval
 * reaches that far, as a share of its length. */
#define LAST_REACH 1e-4
/* A neighbour that is nearer than this share of the interval would magnify noise in the cubic. */
#define NEAREST_NEIGHBOUR 1e-2

struct track_cursor {
    arena arena;
    track *frames;
    const frame_layout *layout;
    double same_time;
    frame window[WINDOW], blended; /* frame i can only be in window[i % WINDOW] */
    size_t held[WINDOW];
    size_t index, joined; /* the last answer; the frame at which `path` starts */
    frame_path path;
};

mb_status cursor_create(track *frames, track_cursor **out, diag *d)
{
    *out = NULL;
    track_cursor *cursor = malloc(sizeof *cursor);
    if (!cursor) return diag_no_memory(d);
    *cursor = (track_cursor){.frames = frames, .layout = track_layout(frames), .joined = NO_FRAME};
    cursor->same_time = CURSOR_SAME_TIME * (track_end_time(frames) - track_start_time(frames));
    for (size_t i = 0; i < WINDOW; i++) {
        frame_allocate(&cursor->arena, cursor->layout, &cursor->window[i]);
        cursor->held[i] = NO_FRAME;
    }
    frame_path_allocate(&cursor->arena, cursor->layout, &cursor->path);
    if (!frame_allocate(&cursor->arena, cursor->layout, &cursor->blended)) {
        cursor_free(cursor);
        return diag_no_memory(d);
    }
    *out = cursor;
    return MB_OK;
}

void cursor_free(track_cursor *cursor)
{
    if (!cursor) return;
    arena_free(&cursor->arena);
    free(cursor);
}

/* After a failure, which stays in *status, it gives a frame of no meaning. */
static const frame *fetch(track_cursor *cursor, size_t index, mb_status *status, diag *d)
{
    const size_t slot = index % WINDOW;
    if (cursor->held[slot] != index && *status == MB_OK) {
        *status = track_read(cursor->frames, index, &cursor->window[slot], d);
        cursor->held[slot] = *status == MB_OK ? index : NO_FRAME;
    }
    return &cursor->window[slot];
}

static double time_of(track_cursor *cursor, size_t index, mb_status *status, diag *d)
{
    if (cursor->held[index % WINDOW] == index) return cursor->window[index % WINDOW].t;
    frame bare = {0};
    if (*status == MB_OK) *status = track_read(cursor->frames, index, &bare, d);
    return bare.t;
}

/* The last frame at or before t, or else the first: strides that double from the last answer, then bisection. */
static size_t locate(track_cursor *cursor, double t, mb_status *status, diag *d)
{
    const size_t count = track_count(cursor->frames);
    size_t low = cursor->index, high = low + 1;
    for (size_t stride = 1; low > 0 && time_of(cursor, low, status, d) > t; stride *= 2) {
        high = low;
        low = low > stride ? low - stride : 0;
    }
    for (size_t stride = 1; high < count && time_of(cursor, high, status, d) <= t; stride *= 2) {
        low = high;
        high = high + stride < count ? high + stride : count;
    }
    while (high - low > 1) {
        const size_t middle = low + (high - low) / 2;
        *(time_of(cursor, middle, status, d) <= t ? &low : &high) = middle;
    }
    return low;
}

/* The frames around the interval that starts at `index`: two to four, as far as events and the ends allow. */
static size_t gather(track_cursor *cursor, size_t index, size_t *first, mb_status *status, diag *d)
{
    const double least =
        NEAREST_NEIGHBOUR * (time_of(cursor, index + 1, status, d) - time_of(cursor, index, status, d));
    size_t low = index, high = index + 1;
    for (int round = 0; round < 2; round++) {
        if (high - low + 1 < WINDOW && low > 0 &&
            time_of(cursor, low, status, d) - time_of(cursor, low - 1, status, d) > least)
            low--;
        if (high - low + 1 < WINDOW && high + 1 < track_count(cursor->frames) &&
            time_of(cursor, high + 1, status, d) - time_of(cursor, high, status, d) > least)
            high++;
    }
    *first = low;
    return high - low + 1;
}

/* The cubic through the rotation vectors from the frame `base`, each continued from its neighbour's. */
static mb_quat blend_orientation(const frame *const *nodes, const double *weights, size_t count, size_t base, size_t at)
{
    const mb_quat origin = mb_quat_unit(mb_quat_load(nodes[base]->part[FRAME_POSITION] + at));
    mb_vec3 sum = MB_ZERO;
    for (size_t side = 0; side < 2; side++) {
        mb_vec3 turn = MB_ZERO;
        for (size_t step = 1; side ? base + step < count : step <= base; step++) {
            const size_t i = side ? base + step : base - step;
            const mb_vec3 expected = step > 1 ? mb_scale((double)step / (double)(step - 1), turn) : MB_ZERO;
            turn = frame_turn_nearest(origin, mb_quat_load(nodes[i]->part[FRAME_POSITION] + at), expected);
            sum = mb_add_scaled(sum, weights[i], turn);
        }
    }
    return mb_quat_product(origin, mb_quat_exp(sum));
}

static void interpolate(track_cursor *cursor, size_t index, double t, mb_status *status, diag *d)
{
    const frame_layout *layout = cursor->layout;
    size_t first;
    const size_t count = gather(cursor, index, &first, status, d), base = index - first;
    const frame *nodes[WINDOW];
    double times[WINDOW], weights[WINDOW];
    for (size_t i = 0; i < WINDOW; i++) {
        nodes[i] = fetch(cursor, first + (i < count ? i : 0), status, d);
        times[i] = nodes[i]->t;
    }
    if (*status != MB_OK) return;
    frame_lagrange_weights(times, count, t, weights);
    frame *out = &cursor->blended;
    out->t = t;
    const bool has_path = layout->width[FRAME_POSITION] && layout->width[FRAME_VELOCITY];
    for (int part = has_path ? FRAME_ACCELERATION : 0; part < FRAME_PARTS; part++)
        for (size_t k = 0; k < layout->width[part]; k++) {
            const double origin = nodes[base]->part[part][k];
            double change = 0;
            for (size_t i = 0; i < count; i++)
                change += weights[i] * (nodes[i]->part[part][k] - origin);
            out->part[part][k] = origin + change;
        }
    if (has_path) {
        if (cursor->joined != index) frame_path_join(&cursor->path, nodes[base], nodes[base + 1]);
        cursor->joined = index;
        frame_path_at(&cursor->path, t, out->part[FRAME_POSITION], out->part[FRAME_VELOCITY]);
    } else if (layout->width[FRAME_POSITION]) {
        for (size_t b = 0; b < layout->body_count; b++) {
            const size_t at = layout->bodies[b].q + 3;
            mb_quat_store(out->part[FRAME_POSITION] + at, blend_orientation(nodes, weights, count, base, at));
        }
    }
}

mb_status cursor_at(track_cursor *cursor, double t, bool before_event, cursor_sample *out, diag *d)
{
    *out = (cursor_sample){0};
    const size_t count = track_count(cursor->frames);
    if (count == 0 || !(t >= track_start_time(cursor->frames) - cursor->same_time)) return MB_OK;
    mb_status status = MB_OK;
    size_t index = locate(cursor, t, &status, d);
    cursor->index = index;
    const double since = t - time_of(cursor, index, &status, d);
    const double until = index + 1 < count ? time_of(cursor, index + 1, &status, d) - t : INFINITY;
    if (fmin(since, until) <= cursor->same_time) {
        if (until < since) index++;
        const double at = time_of(cursor, index, &status, d);
        while (status == MB_OK && (before_event ? index > 0 : index + 1 < count) &&
               time_of(cursor, before_event ? index - 1 : index + 1, &status, d) == at)
            index = before_event ? index - 1 : index + 1;
        *out = (cursor_sample){fetch(cursor, index, &status, d), index, false};
        return status;
    }
    if (index + 1 == count) {
        if (index == 0 || since > LAST_REACH * (t - since - time_of(cursor, index - 1, &status, d))) return status;
        index--;
    }
    interpolate(cursor, index, t, &status, d);
    *out = (cursor_sample){&cursor->blended, index, true};
    return status;
}
