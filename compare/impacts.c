#include "compare/impacts.h"

#include "results/cursor.h"

#define FARTHEST_PARTNER 1e-2 /* of the span */
#define LEAST_JUMP 1e-6       /* of the largest velocity; a projection at the kink of a law changes less */

typedef struct {
    track *frames;
    frame before, after;
    size_t next;
    double time; /* of the last impact found; infinity after the last */
} impact_search;

static bool velocity_jumps(const impact_search *s)
{
    const double *before = s->before.part[FRAME_VELOCITY], *after = s->after.part[FRAME_VELOCITY];
    double jump = 0, size = 0;
    for (size_t k = 0; k < track_layout(s->frames)->width[FRAME_VELOCITY]; k++) {
        jump = fmax(jump, fabs(after[k] - before[k]));
        size = fmax(size, fabs(before[k]));
    }
    return jump > LEAST_JUMP * size;
}

/* Several rounds at one instant are one impact. */
static mb_status find_next(impact_search *s, diag *d)
{
    for (; s->next + 1 < track_count(s->frames); s->next++) {
        frame bare = {0};
        mb_status status = track_read(s->frames, s->next, &bare, d);
        if (status != MB_OK) return status;
        if (!(bare.flags & FRAME_BEFORE_EVENT) || bare.t <= s->time) continue;
        status = track_read(s->frames, s->next, &s->before, d);
        if (status == MB_OK) status = track_read(s->frames, s->next + 1, &s->after, d);
        if (status != MB_OK) return status;
        if (!velocity_jumps(s)) continue;
        s->time = bare.t;
        return MB_OK;
    }
    s->time = INFINITY;
    return MB_OK;
}

static mb_status start_search(arena *a, track *frames, double from, impact_search *out, diag *d)
{
    *out = (impact_search){.frames = frames, .time = from > 0 ? from : -INFINITY};
    if (!frame_allocate(a, track_layout(frames), &out->before) || !frame_allocate(a, track_layout(frames), &out->after))
        return diag_no_memory(d);
    return find_next(out, d);
}

mb_status impacts_pair(arena *a, track *first, track *second, double from, impact_pairs *out, diag *d)
{
    *out = (impact_pairs){0};
    impact_search one, other;
    mb_status status = start_search(a, first, from, &one, d);
    if (status != MB_OK || isinf(one.time)) return status;
    status = start_search(a, second, from, &other, d);
    const double span = track_end_time(first) - track_start_time(first), same = CURSOR_SAME_TIME * span;
    while (status == MB_OK && isfinite(one.time) && isfinite(other.time)) {
        const double apart = fabs(one.time - other.time);
        if (apart > FARTHEST_PARTNER * span) {
            status = find_next(one.time < other.time ? &one : &other, d);
            continue;
        }
        impact_pair *slot = apart > same ? ARENA_PUSH(a, *out) : NULL;
        if (slot) *slot = (impact_pair){fmin(one.time, other.time) - same, fmax(one.time, other.time) + same};
        status = find_next(&one, d);
        if (status == MB_OK) status = find_next(&other, d);
    }
    return status;
}

bool impacts_enclose(const impact_pairs *pairs, double t)
{
    size_t low = 0, high = pairs->count; /* bisects for the first pair that is not over */
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (pairs->items[middle].later < t)
            low = middle + 1;
        else
            high = middle;
    }
    return low < pairs->count && pairs->items[low].earlier <= t;
}
