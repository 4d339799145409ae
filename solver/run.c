#include "solver/run.h"

#include "base/clock.h"
#include "solver/readout.h"

static mb_status deliver(mb_state *state, const mb_observer *observer, diag *d)
{
    mb_status status = MB_OK;
    while (status == MB_OK && observer->step) {
        const frame *inner = mb_state_next_inner(state, observer->step_parts);
        if (!inner) break;
        status = observer->step(observer->context, inner, d);
    }
    const frame *before = observer->step && status == MB_OK ? mb_state_frame_before(state, observer->step_parts) : NULL;
    if (before) status = observer->step(observer->context, before, d);
    if (observer->step && status == MB_OK)
        status = observer->step(observer->context, mb_state_frame(state, observer->step_parts), d);
    while (status == MB_OK && observer->row) {
        const frame *row = mb_state_next_row(state, observer->row_parts);
        if (!row) break;
        status = observer->row(observer->context, row, d);
    }
    return status;
}

static mb_status step(mb_state *state, const mb_observer *observer, diag *d)
{
    const double started = observer->timed ? clock_seconds() : 0;
    const mb_status status = mb_state_step(state, d);
    if (status == MB_OK && observer->timed)
        observer->timed(observer->context, mb_state_statistics(state)->t, clock_seconds() - started);
    return status;
}

static unsigned unused_parts(const mb_observer *observer)
{
    return MB_ALL_PARTS & ~(observer->step_parts | observer->row_parts);
}

mb_status mb_run(const mb_model *model, const mb_run_options *options, const mb_observer *observer,
                 mb_statistics *statistics, diag *d)
{
    const mb_observer watching = observer ? *observer : (mb_observer){0};
    mb_state *state = NULL;
    mb_run_options lean = options ? *options : (mb_run_options){0};
    if (!watching.begin) lean.unused_parts = unused_parts(&watching);
    mb_status status = mb_state_create(model, &lean, &state, d);
    if (status == MB_OK && watching.begin) status = watching.begin(watching.context, mb_state_layout(state), d);
    if (status == MB_OK) status = deliver(state, &watching, d);
    while (status == MB_OK && !mb_state_finished(state)) {
        status = step(state, &watching, d);
        if (status == MB_OK) status = deliver(state, &watching, d);
    }
    if (state) mb_state_tell_warnings(state, d);
    if (statistics) *statistics = state ? *mb_state_statistics(state) : (mb_statistics){0};
    mb_state_free(state);
    return status;
}

typedef struct {
    mb_recording *recording;
    unsigned step_parts, row_parts;
} recorder;

static mb_status open_track(const frame_layout *all, unsigned parts, track **out, diag *d)
{
    const frame_layout some = mb_layout_with_parts(all, parts);
    return parts ? track_create(&some, out, d) : MB_OK;
}

static mb_status open_tracks(void *context, const frame_layout *layout, diag *d)
{
    const recorder *r = context;
    const mb_status status = open_track(layout, r->step_parts, &r->recording->steps, d);
    return status == MB_OK ? open_track(layout, r->row_parts, &r->recording->rows, d) : status;
}

static mb_status record_step(void *context, const frame *step, diag *d)
{
    const recorder *r = context;
    return track_append(r->recording->steps, step, d);
}

static mb_status record_row(void *context, const frame *row, diag *d)
{
    const recorder *r = context;
    return track_append(r->recording->rows, row, d);
}

mb_status mb_record(const mb_model *model, const mb_run_options *options, unsigned step_parts, unsigned row_parts,
                    mb_recording *out, diag *d)
{
    *out = (mb_recording){0};
    recorder r = {out, step_parts, row_parts};
    const mb_observer observer = {.step_parts = step_parts,
                                  .row_parts = row_parts,
                                  .begin = open_tracks,
                                  .step = step_parts ? record_step : NULL,
                                  .row = row_parts ? record_row : NULL,
                                  .context = &r};
    mb_run_options lean = options ? *options : (mb_run_options){0};
    lean.unused_parts = unused_parts(&observer);
    return mb_run(model, &lean, &observer, &out->statistics, d);
}

void mb_recording_free(mb_recording *recording)
{
    track_free(recording->steps);
    track_free(recording->rows);
    recording->steps = recording->rows = NULL;
}
