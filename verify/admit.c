/* verify/admit.c: tests every number on entry. No later comparison can be trusted with a NaN. */
#include "verify/admit.h"

#include <string.h>

enum { FEWEST_FRAMES = 4 };

static const char *const compute_again = "compute the results again";
static const char *const broke_down =
    "the computation broke down by then: look at the loads just before, and try a smaller step";
static const char *const not_finite = "have numbers that are not finite";

bool admit_reaches(const track *frames, double end_time)
{
    return track_end_time(frames) >= end_time * (1 - 1e-9);
}

/* `before` is NULL for the first frame. */
static run_flaw examine(const frame_layout *layout, const frame *before, const frame *now, finding_list *texts)
{
    frame_part part = FRAME_POSITION;
    size_t index = 0;
    if (!isfinite(now->t))
        return (run_flaw){
            VERDICT_FAIL,
            "finite",
            finding_text(texts, "The time of the frame after t = %.9g s is %g.", before ? before->t : 0, now->t),
            compute_again,
            not_finite,
            NULL,
            NAN};
    if (frame_find_not_finite(layout, now, &part, &index)) {
        const char *name = frame_number_name(&texts->arena, layout, part, index);
        return (run_flaw){VERDICT_FAIL,
                          "finite",
                          finding_text(texts, "At t = %.9g s, %s is %s.", now->t, name ? name : "a value",
                                       isnan(now->part[part][index]) ? "not a number (NaN)" : "infinite"),
                          broke_down,
                          not_finite,
                          name,
                          now->t};
    }
    const bool is_event = before && before->flags & FRAME_BEFORE_EVENT && now->t == before->t;
    if (before && !(now->t > before->t) && !is_event)
        return (run_flaw){
            VERDICT_FAIL,
            "times",
            finding_text(texts, "The times do not rise: t = %.12g s is followed by %.12g s.", before->t, now->t),
            "write one run to a file, with enough digits to tell its times apart",
            "have times that do not rise",
            NULL,
            now->t};
    return (run_flaw){0};
}

mb_status admit_scan(track *source, finding_list *texts, run_flaw *flaw, diag *d)
{
    arena scratch = {0};
    frame row, before = {0};
    mb_status status = frame_allocate(&scratch, track_layout(source), &row) ? MB_OK : diag_no_memory(d);
    for (size_t n = 0; status == MB_OK && !flaw->message && n < track_count(source); n++) {
        status = track_read(source, n, &row, d);
        if (status == MB_OK) *flaw = examine(track_layout(source), n > 0 ? &before : NULL, &row, texts);
        before = row;
    }
    arena_free(&scratch);
    return status;
}

typedef struct {
    const model_rig *rig;
    track *source;
    bool from_file;
    finding_list *texts;
    arena arena;
    frame_layout layout;
    size_t *place[FRAME_PARTS]; /* in the source: of each body, multiplier and input */
    frame in, out;
} door;

/* False if the source lacks one of the model's. */
static bool match_names(door *o, frame_part part)
{
    const frame_layout *from = track_layout(o->source);
    lookup names = {0};
    for (size_t i = 0; from->names[part] && i < from->width[part]; i++)
        lookup_add_name(&names, &o->arena, from->names[part][i], i);
    size_t *place = o->place[part] = ARENA_NEW(&o->arena, size_t, o->rig->frames.width[part]);
    for (size_t i = 0; place && i < o->rig->frames.width[part]; i++) {
        const char *name = o->rig->frames.names[part][i];
        const bool in_order = from->names[part] && i < from->width[part] && strcmp(from->names[part][i], name) == 0;
        place[i] = in_order ? i : lookup_find_name(&names, name);
        if (place[i] == LOOKUP_NONE) return false;
    }
    return place != NULL;
}

static run_flaw match_bodies(door *o)
{
    const frame_layout *from = track_layout(o->source);
    if (from->width[FRAME_POSITION] == 0)
        return (run_flaw){VERDICT_UNPROVEN,
                          "complete",
                          "The results do not hold the positions of all bodies.",
                          "write the positions and velocities of every body (FreeDyn's .srf and .vrf)",
                          "have results without positions",
                          NULL,
                          NAN};
    lookup names = {0};
    for (size_t b = 0; b < from->body_count; b++)
        lookup_add_name(&names, &o->arena, from->bodies[b].name, b);
    size_t *place = o->place[FRAME_POSITION] = ARENA_NEW(&o->arena, size_t, o->rig->body_count);
    for (size_t b = 0; place && b < o->rig->body_count; b++) {
        const char *name = finding_text(o->texts, "%s", o->rig->model->bodies.items[b].name);
        place[b] = lookup_find_name(&names, name);
        if (place[b] == LOOKUP_NONE)
            return (run_flaw){VERDICT_UNPROVEN,
                              "complete",
                              finding_text(o->texts, "The results lack the body \"%s\".", name),
                              "write the positions and velocities of every body",
                              "have results that lack a body",
                              name,
                              NAN};
        const size_t given = from->bodies[place[b]].modes, needed = o->rig->layout->bodies[b].modes;
        if (given != needed)
            return (run_flaw){VERDICT_UNPROVEN,
                              "complete",
                              finding_text(o->texts, "The results hold %zu modes of \"%s\", and the model has %zu.",
                                           given, name, needed),
                              "compute them again with this model and its modal data, and write every mode",
                              "have results with other modes than their model",
                              name,
                              NAN};
    }
    return (run_flaw){0};
}

static bool lay_out(door *o)
{
    const frame_layout *all = &o->rig->frames;
    o->layout = (frame_layout){.bodies = all->bodies, .body_count = all->body_count};
    for (int part = 0; part < FRAME_PARTS; part++) {
        const bool by_body = part <= FRAME_VELOCITY && track_layout(o->source)->width[part] > 0;
        const bool by_name = (part == FRAME_MULTIPLIER || part == FRAME_INPUT) && match_names(o, (frame_part)part);
        if (!by_body && !by_name) continue;
        o->layout.width[part] = all->width[part];
        o->layout.names[part] = all->names[part];
    }
    return frame_allocate(&o->arena, &o->layout, &o->out) && frame_allocate(&o->arena, track_layout(o->source), &o->in);
}

/* A number whose powers overflow is as bad as an infinite one. */
static run_flaw find_overflow(door *o)
{
    for (int part = 0; part < FRAME_PARTS; part++) {
        for (size_t i = 0; i < o->layout.width[part]; i++) {
            if (fabs(o->out.part[part][i]) < 1e60) continue;
            const char *name = frame_number_name(&o->texts->arena, &o->layout, (frame_part)part, i);
            const char *message = finding_text(o->texts, "At t = %.9g s, %s is %g.", o->out.t, name ? name : "a value",
                                               o->out.part[part][i]);
            return (run_flaw){VERDICT_FAIL, "finite", message, broke_down, not_finite, name, o->out.t};
        }
    }
    return (run_flaw){0};
}

/* A kinetic energy that may be negative is no scale, and its balance proves nothing. */
static run_flaw find_negative_inertia(door *o)
{
    for (size_t b = 0; o->out.part[FRAME_VELOCITY] && b < o->layout.body_count; b++) {
        const mb_body *body = &o->rig->model->bodies.items[b];
        const double *spin = o->out.part[FRAME_VELOCITY] + o->layout.bodies[b].v + 3;
        for (int axis = 0; axis < 3; axis++) {
            if (mb_component(body->inertia, axis) >= 0 || fabs(spin[axis]) * o->out.t <= 1e-4) continue;
            const char *name = finding_text(o->texts, "%s", body->name);
            const char *message = finding_text(
                o->texts,
                "\"%s\" turns about an axis for which its moment of inertia is negative, as no real body's is.", name);
            return (run_flaw){VERDICT_UNPROVEN,
                              "inertia",
                              message,
                              "correct the sign of that moment",
                              "have a negative moment of inertia",
                              name,
                              o->out.t};
        }
    }
    return (run_flaw){0};
}

static void translate(door *o, admission *result)
{
    const frame_layout *from = track_layout(o->source);
    o->out.t = o->in.t;
    o->out.flags = FRAME_STEP | (o->in.flags & (FRAME_BEFORE_EVENT | FRAME_AFTER_EVENT));
    for (size_t b = 0; b < o->rig->body_count; b++) {
        const frame_body *body = &from->bodies[o->place[FRAME_POSITION][b]];
        const mb_body_range *range = &o->rig->layout->bodies[b];
        double *q = o->out.part[FRAME_POSITION] + range->q;
        memcpy(q, o->in.part[FRAME_POSITION] + body->q, range->nq * sizeof *q);
        if (o->out.part[FRAME_VELOCITY])
            memcpy(o->out.part[FRAME_VELOCITY] + range->v, o->in.part[FRAME_VELOCITY] + body->v, range->nv * sizeof *q);
        if (!(fabs(mb_quat_norm(mb_quat_load(q + 3)) - 1) < 0.5))
            result->flaw =
                (run_flaw){VERDICT_FAIL,
                           "finite",
                           finding_text(o->texts, "At t = %.9g s the orientation of \"%s\" is no rotation at all.",
                                        o->in.t, body->name),
                           compute_again,
                           "have orientations that are no rotations",
                           NULL,
                           o->in.t};
    }
    for (int part = FRAME_MULTIPLIER; part < FRAME_PARTS; part++)
        for (size_t i = 0; i < o->layout.width[part]; i++)
            o->out.part[part][i] = o->in.part[part][o->place[part][i]];
    if (!result->flaw.message) result->flaw = find_overflow(o);
    if (!result->flaw.message) result->flaw = find_negative_inertia(o);
    for (size_t i = 0; i < o->layout.width[FRAME_INPUT]; i++)
        result->inputs_differ |= o->out.part[FRAME_INPUT][i] != o->rig->model->inputs.items[i].value;
}

/* Results with a late `output_begin` hold the start, and then nothing until that time. */
static mb_status find_gap(door *o, size_t *after_gap, diag *d)
{
    double times[3] = {0};
    *after_gap = SIZE_MAX;
    if (!o->from_file || track_count(o->source) < COUNT_OF(times)) return MB_OK;
    for (size_t n = 0; n < COUNT_OF(times); n++) {
        const mb_status status = track_read(o->source, n, &o->in, d);
        if (status != MB_OK) return status;
        times[n] = o->in.t;
    }
    const mb_settings *settings = &o->rig->model->settings;
    const bool begins_late = settings->output_begin > 0 &&
                             times[1] <= settings->output_begin + 2 * fmax(settings->output_step, times[2] - times[1]);
    if (times[0] > 0)
        *after_gap = 0;
    else if (begins_late && times[1] - times[0] > 1.5 * (times[2] - times[1]))
        *after_gap = 1;
    return MB_OK;
}

static mb_status copy_frames(door *o, admission *result, diag *d)
{
    size_t after_gap = SIZE_MAX;
    mb_status status = find_gap(o, &after_gap, d);
    if (status == MB_OK) status = track_create(&o->layout, &result->frames, d);
    frame before = {0};
    for (size_t n = 0; status == MB_OK && n < track_count(o->source); n++) {
        status = track_read(o->source, n, &o->in, d);
        if (status != MB_OK || (!o->from_file && !(o->in.flags & FRAME_STEP))) continue;
        result->flaw = examine(track_layout(o->source), track_count(result->frames) ? &before : NULL, &o->in, o->texts);
        if (!result->flaw.message) translate(o, result);
        if (result->flaw.message) break;
        if (after_gap != SIZE_MAX && n < after_gap) o->out.flags |= FRAME_POSE_ONLY;
        if (n == after_gap) {
            o->out.flags |= FRAME_AFTER_GAP;
            result->gap_end = o->in.t;
        }
        before = o->in;
        status = track_append(result->frames, &o->out, d);
    }
    if (status != MB_OK || result->flaw.message) return status;
    /* Differences cost three frames at each end. */
    const size_t count = track_count(result->frames);
    size_t needed = FEWEST_FRAMES + (after_gap == 1 ? 1u : 0u) + (o->layout.width[FRAME_VELOCITY] ? 0u : 6u);
    if (mb_settings_are_static(&o->rig->model->settings)) needed = 2;
    if (count < needed || !(track_end_time(result->frames) > result->gap_end))
        result->flaw = (run_flaw){
            VERDICT_UNPROVEN,
            "complete",
            finding_text(o->texts, "Physics needs at least %zu frames, and these results have %zu.", needed, count),
            o->from_file ? "write the results with a smaller output step" : "use a smaller `step`",
            "have too few frames",
            NULL,
            NAN};
    return MB_OK;
}

mb_status admit_frames(const model_rig *rig, track *source, bool from_file, finding_list *texts, admission *out,
                       diag *d)
{
    door o = {.rig = rig, .source = source, .from_file = from_file, .texts = texts};
    *out = (admission){0};
    out->flaw = match_bodies(&o);
    mb_status status = MB_OK;
    if (out->flaw.message) {
        run_flaw worse = {0};
        status = admit_scan(source, texts, &worse, d);
        if (worse.message) out->flaw = worse;
    } else {
        status = lay_out(&o) && !o.arena.failed ? copy_frames(&o, out, d) : diag_no_memory(d);
    }
    if (status != MB_OK || out->flaw.message) {
        track_free(out->frames);
        out->frames = NULL;
    }
    arena_free(&o.arena);
    return status;
}
