#include "batch/agreement/horizon.h"

#include "batch/trial.h"
#include "results/scales.h"

#define NUDGE 1e-8
#define LEAST_GROWTH 8.0
#define RESOLUTION 1.01 /* G is remembered only when it has grown by this factor */
#define TWIN_PARTS (FRAME_HAS(FRAME_POSITION) | FRAME_HAS(FRAME_VELOCITY))

static const double bearable[AGREEMENT_KINDS] = {
    [AGREEMENT_BASELINE] = 1e6, [AGREEMENT_MATCH] = 1e3, [AGREEMENT_TWO_METHODS] = 1e2};

typedef struct {
    double t, gain;
} growth_point;

typedef struct {
    arena arena;
    ARENA_LIST(double) times; /* of the steps */
    ARENA_LIST(growth_point) growth;
    size_t half; /* how many points of the growth lie at or before half the present time */
    double start, gain;
    horizons *out;
} twin_study;

static void follow_growth(void *context, double t, double difference)
{
    twin_study *s = context;
    s->gain = fmax(s->gain, difference / NUDGE);
    const double remembered = s->growth.count ? s->growth.items[s->growth.count - 1].gain : 1;
    growth_point *slot = s->gain > RESOLUTION * remembered ? ARENA_PUSH(&s->arena, s->growth) : NULL;
    if (slot) *slot = (growth_point){t, s->gain};
    /* The first step only hands the nudge on, as to a stiff mode of tiny amplitude. That is no growth. */
    const double half_time = fmax((s->start + t) / 2, s->times.items[s->times.items[0] > s->start ? 0 : 1]);
    while (s->half < s->growth.count && s->growth.items[s->half].t <= half_time)
        s->half++;
    const double earlier = s->half ? s->growth.items[s->half - 1].gain : 1;
    for (size_t kind = 0; kind < AGREEMENT_KINDS; kind++)
        if (isnan(s->out->of[kind]) && s->gain > LEAST_GROWTH * earlier && s->gain > bearable[kind])
            s->out->of[kind] = t;
}

/* Each run finds its events itself. */
static mb_status list_step_times(twin_study *s, track *steps, diag *d)
{
    mb_status status = MB_OK;
    for (size_t i = 0; status == MB_OK && i < track_count(steps); i++) {
        frame step = {0};
        status = track_read(steps, i, &step, d);
        const bool is_own_step = step.flags & FRAME_STEP && (step.flags & FRAME_OUTPUT ||
                                                             !(step.flags & (FRAME_BEFORE_EVENT | FRAME_AFTER_EVENT)));
        if (!is_own_step || (s->times.count && step.t <= s->times.items[s->times.count - 1])) continue;
        double *slot = ARENA_PUSH(&s->arena, s->times);
        if (!slot) return diag_no_memory(d);
        *slot = step.t;
    }
    return status;
}

/* The sines give a direction that no symmetry of a model singles out. */
static mb_status nudge(arena *a, const mb_model *model, track *steps, frame *start, diag *d)
{
    model_islands islands;
    const mb_status status =
        islands_find(a, model, &islands) ? islands_measure(&islands, model, steps, d) : diag_no_memory(d);
    const frame_layout *layout = track_layout(steps);
    for (size_t b = 0; status == MB_OK && b < layout->body_count; b++) {
        const island_scales *island = &islands.of[islands.of_body[b]];
        for (size_t k = 0; k < 6; k++) {
            const size_t i = layout->bodies[b].v + k;
            const double size = k < 3 || !(island->length > 0) ? island->speed : island->speed / island->length;
            start->part[FRAME_VELOCITY][i] += NUDGE * size * sin(1 + 2.4 * (double)i);
        }
    }
    return status;
}

/* FreeDyn's Newton rule leaves more than the nudge undone, and one correction more or less would look like chaos. */
static mb_settings with_converged_newton(mb_settings settings)
{
    if (settings.newton != MB_NEWTON_LEGACY) return settings;
    settings.newton = MB_NEWTON_VELOCITY;
    settings.substitutions = settings.reuse_steps = 0;
    settings.max_newton = 25;
    return settings;
}

/* The run itself is repeated too, so that the nudge is all that the two differ in. One that breaks off still shows what
 * happened until then. */
static mb_status run_twins(twin_study *s, const mb_model *model, track *steps, trial twins[2], diag *d)
{
    frame start;
    if (!frame_allocate(&s->arena, track_layout(steps), &start)) return diag_no_memory(d);
    mb_status status = track_read(steps, 0, &start, d);
    const mb_settings settings = with_converged_newton(model->settings);
    const mb_run_options options = {
        .settings = &settings, .start = &start, .step_times = s->times.items, .step_time_count = s->times.count};
    s->start = start.t;
    if (status == MB_OK) trial_run(model, options, TWIN_PARTS, (trial_bounds){0}, &twins[0], NULL);
    if (status == MB_OK) status = nudge(&s->arena, model, steps, &start, d);
    if (status == MB_OK) trial_run(model, options, TWIN_PARTS, (trial_bounds){0}, &twins[1], NULL);
    return status;
}

mb_status horizons_find(const mb_model *model, track *steps, horizons *out, diag *d)
{
    for (size_t kind = 0; kind < AGREEMENT_KINDS; kind++)
        out->of[kind] = NAN;
    twin_study s = {.out = out};
    trial twins[2] = {0};
    comparison *compared = NULL;
    mb_status status = list_step_times(&s, steps, d);
    if (status == MB_OK && s.times.count > 1) status = run_twins(&s, model, steps, twins, d);
    if (status == MB_OK && twins[0].frames && twins[1].frames) {
        const compare_options options = {
            .model = model, .limit = 1, .kinds = COMPARE_STATES, .observe = follow_growth, .context = &s};
        status = compare_results((compare_side){"the run", twins[0].frames, NULL},
                                 (compare_side){"its twin", twins[1].frames, NULL}, &options, &compared, d);
    }
    if (status == MB_OK && s.arena.failed) status = diag_no_memory(d);
    comparison_free(compared);
    trial_free(&twins[0]);
    trial_free(&twins[1]);
    arena_free(&s.arena);
    return status;
}
