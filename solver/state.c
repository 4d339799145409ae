#include "solver/state.h"

#include <stdlib.h>

#include "base/text.h"
#include "solver/cautions.h"
#include "solver/coordinates.h"
#include "solver/culprit.h"
#include "solver/events/events.h"
#include "solver/integrators/acceleration.h"
#include "solver/integrators/march.h"
#include "solver/linear/vector.h"
#include "solver/modes/start.h"
#include "solver/readout.h"
#include "solver/turns.h"

#define NOT_COUNTED (-1)
#define ROWS_NAMED 12 /* in the note on redundant rows */

struct mb_state {
    mb_course course;
    const mb_integrator *integrator;
    void *method; /* the integrator's own */
    mb_events *events;
    const mb_arrival *arrival; /* the start, or the end of the last step */
    mb_readout *readout;
    mb_turns *turns;
    mb_cautions *cautions;
    int pieces;            /* into which frames divide the last step */
    double step_start;     /* of the last step, */
    int inner_frames_left; /* and how many frames within it have not been fetched */
    /* The rows that the last step has reached: */
    mb_schedule inner_rows; /* those within it, which only dense output leaves, */
    bool is_row;            /* and its end, */
    int rows_waiting;       /* until that is fetched; an impact has two */
    bool halted;            /* a step has ended in a state from which none may follow */
};

static mb_status refuse(const mb_model *model, const char *what, const char *remedy, diag *d)
{
    diag_error(d, (diag_place){model->path, 0}, "%s", what);
    diag_remedy(d, "%s", remedy);
    diag_cause(d, "have solver settings that cannot be used");
    return MB_BAD_INPUT;
}

static mb_status check_request(const mb_state *state, const mb_model *model, diag *d)
{
    const mb_settings *s = &state->course.settings;
    const mb_run_options *options = &state->course.options;
    if (model->bodies.count == 0) return refuse(model, "the model has no body", "add one", d);
    if (!state->integrator) return refuse(model, "the solver's type is not known", "use HHT", d);
    if (!(s->step > 0 && s->output_step > 0 && s->end_time >= 0 && isfinite(s->end_time)))
        return refuse(model, "the step, the output step or the end time is not positive", "correct it", d);
    if (options->start && !(options->start->part[FRAME_POSITION] && options->start->part[FRAME_VELOCITY]))
        return refuse(model, "the frame to start from lacks positions or velocities", "give both", d);
    for (size_t i = 1; i < options->step_time_count; i++)
        if (!(options->step_times[i] > options->step_times[i - 1]))
            return refuse(model, "the given step times do not rise", "sort them and remove repeats", d);
    return MB_OK;
}

static unsigned needless_parts(const mb_state *state)
{
    const mb_course *c = &state->course;
    const mb_stepper *stepper = state->integrator->stepper;
    const bool channels = !(c->options.unused_parts & FRAME_HAS(FRAME_CHANNEL)) ||
                          (c->options.start && c->options.start->part[FRAME_CHANNEL]);
    const bool derivatives = !stepper || stepper->stability == 0 || c->settings.statics;
    return (channels ? 0U : MB_OMIT_CHANNELS) | (derivatives ? 0U : MB_OMIT_DERIVATIVES);
}

static mb_status build(mb_state *state, const mb_model *model, diag *d)
{
    mb_course *c = &state->course;
    const bool euler = !state->integrator->stepper && (model->euler_parameters || c->settings.form == MB_FORM_NEGRUT);
    mb_status status =
        mb_system_create_without(model, euler ? MB_EULER_BODIES : MB_LIE_BODIES, mb_settings_are_legacy(&c->settings),
                                 needless_parts(state), &c->system, d);
    if (status != MB_OK) return status;
    c->layout = mb_system_layout(c->system);
    state->readout = mb_readout_create(c->system, &c->arena);
    state->turns = mb_turns_create(c->system, &c->arena);
    state->cautions = mb_cautions_create(c->system, &c->arena);
    if (!state->readout || !state->turns || !state->cautions || !mb_motion_allocate(&c->arena, c->layout, &c->now))
        return diag_no_memory(d);
    return mb_saddle_create(c->system, &c->saddle, d);
}

static mb_status find_start(mb_state *state, diag *d)
{
    mb_course *c = &state->course;
    const frame *start = c->options.start;
    if (!start) return mb_starting_motion(c->saddle, &c->settings, &c->now, &c->statistics.velocity_change, d);
    c->now.t = start->t;
    vector_copy(c->now.q, start->part[FRAME_POSITION], c->layout->nq);
    if (c->layout->kind == MB_LIE_BODIES) mb_normalise_orientations(c->layout, c->now.q);
    mb_system_velocity_from_frame(c->system, c->now.q, start->part[FRAME_VELOCITY], c->now.v);
    mb_system_set(c->system, c->now.t, c->now.q, c->now.v);
    mb_system_accept(c->system);
    if (start->part[FRAME_MEASURE]) mb_turns_adopt(state->turns, &c->now, start->part[FRAME_MEASURE]);
    if (start->part[FRAME_CHANNEL] &&
        !mb_turns_adopt_channels(c->system, &c->now, mb_state_layout(state), start->part[FRAME_CHANNEL]))
        return diag_no_memory(d);
    return mb_make_consistent(c->saddle, &c->settings, &c->now, &c->statistics.velocity_change, d);
}

static void note_redundant_rows(mb_state *state, diag *d)
{
    mb_course *c = &state->course;
    const bool *off = mb_saddle_rows_off(c->saddle);
    const char *const *names = mb_state_layout(state)->names[FRAME_MULTIPLIER];
    text_buffer list = {0};
    size_t count = 0;
    for (size_t r = 0; r < c->layout->model_row_count; r++)
        if (off[r] && !c->layout->open[r] && count++ < ROWS_NAMED)
            text_format(&list, "%s%s", count > 1 ? ", " : "", names[r]);
    if (count > 0) {
        diag_note(d, mb_model_place(c->layout),
                  "%zu redundant constraint row%s left out (%s%s), so the joint forces are one of many valid sets",
                  count, count == 1 ? " is" : "s are", text_view(&list), count > ROWS_NAMED ? ", ..." : "");
    }
    text_free(&list);
    c->statistics.redundant_rows = count;
    c->statistics.overconstrained = c->layout->row_count - c->layout->scene->contacts.count > c->layout->nv;
    if (c->statistics.overconstrained && mb_settings_are_legacy(&c->settings)) {
        diag_note(d, mb_model_place(c->layout),
                  "FreeDyn refuses this model as overconstrained, with %zu constraint rows for %zu coordinates",
                  c->layout->row_count, c->layout->nv);
    }
}

static void note_missing_inertia(const mb_course *c, diag *d)
{
    const bool *held = mb_saddle_without_inertia(c->saddle);
    for (size_t b = 0; b < c->layout->body_count; b++) {
        size_t count = 0;
        for (size_t i = 0; i < c->layout->bodies[b].nv; i++)
            count += held[c->layout->bodies[b].v + i];
        if (count == 0) continue;
        const mb_body *body = &c->layout->model->bodies.items[b];
        diag_note(d, body->where,
                  "body \"%s\" has %zu freedom%s without inertia; one on which no load acts is not accelerated",
                  body->name, count, count == 1 ? "" : "s");
    }
}

static void watch_for_lost_revolutions(mb_state *state, diag *d)
{
    mb_course *c = &state->course;
    const int32_t jumped = mb_turns_find_jump(state->turns);
    if (jumped == MB_NONE || c->statistics.lost_revolutions++ > 0) return;
    const mb_element *measure = &c->layout->model->elements.items[jumped];
    c->statistics.lost_revolution_time = c->now.t;
    c->statistics.lost_revolution_element = jumped;
    diag_warning(d, measure->where,
                 "at t = %g angle \"%s\" jumps by a whole turn, as it does in FreeDyn, which miscounts the turns of a "
                 "long trial step",
                 c->now.t, measure->name);
    diag_remedy(d, "use the modern profile, or a smaller largest step (SolverMaxTimeStep)");
}

/* Makes the arrival the state from which angles count their turns. */
static mb_status settle(mb_state *state, diag *d)
{
    mb_course *c = &state->course;
    const mb_motion *at = state->arrival->motion;
    c->statistics.t = state->arrival->t;
    if (c->layout->scene->memories.count + c->layout->scene->cautions.count == 0) return MB_OK;
    mb_system_set(c->system, at->t, at->q, at->v);
    if (c->layout->scene->legacy) watch_for_lost_revolutions(state, d);
    const mb_status status = mb_cautions_check(state->cautions, at->t, d);
    if (c->settings.newton != MB_NEWTON_FIXED) mb_cautions_tell(state->cautions, d);
    mb_system_accept(c->system);
    return status;
}

static mb_status begin(mb_state *state, diag *d)
{
    mb_course *c = &state->course;
    note_redundant_rows(state, d);
    note_missing_inertia(c, d);
    c->statistics.lost_revolution_element = MB_NONE;
    if (c->settings.newton != MB_NEWTON_FIXED) {
        c->redundancy = mb_redundancy_create(c->saddle, &c->now, &c->arena);
        if (!c->redundancy) return diag_no_memory(d);
    }
    c->schedule = state->inner_rows = mb_schedule_start(&c->settings, &c->options, c->now.t);
    mb_status status = mb_events_create(c, state->integrator, &state->events, d);
    if (status != MB_OK) return status;
    state->arrival = mb_events_arrival(state->events);
    status = settle(state, d);
    if (status != MB_OK) return status;
    state->is_row = true;
    state->rows_waiting = 1 + state->arrival->is_impact;
    c->statistics.rows = (size_t)state->rows_waiting;
    status = state->integrator->create(c, &state->method, d);
    mb_events_use(state->events, state->method);
    return status;
}

mb_status mb_state_create(const mb_model *model, const mb_run_options *options, mb_state **out, diag *d)
{
    *out = NULL;
    mb_state *state = calloc(1, sizeof *state);
    if (!state) return diag_no_memory(d);
    mb_course *c = &state->course;
    if (options) c->options = *options;
    c->settings = c->options.settings ? *c->options.settings : model->settings;
    state->integrator = mb_find_integrator(c->settings.type);
    mb_status status = check_request(state, model, d);
    if (status == MB_OK) status = build(state, model, d);
    if (status == MB_OK) status = find_start(state, d);
    if (status == MB_OK) status = begin(state, d);
    if (status == MB_OK)
        *out = state;
    else
        mb_state_free(state);
    return status;
}

void mb_state_free(mb_state *state)
{
    if (!state) return;
    if (state->method) state->integrator->free(state->method);
    mb_saddle_free(state->course.saddle);
    mb_system_free(state->course.system);
    arena_free(&state->course.arena);
    free(state);
}

static bool is_within_step(const mb_schedule *schedule, double t)
{
    return schedule->kind == MB_SCHEDULE_GRID && !schedule->finished && schedule->next < t - schedule->slack;
}

static void pass_rows(mb_state *state)
{
    mb_course *c = &state->course;
    const double t = state->arrival->t;
    state->inner_rows = c->schedule;
    while (is_within_step(&c->schedule, t))
        c->statistics.rows += mb_schedule_pass(&c->schedule, t);
    const bool scheduled = mb_schedule_reached(&c->schedule, t) && mb_schedule_pass(&c->schedule, t);
    const bool impact = state->arrival->is_impact && (scheduled || t >= c->settings.output_begin);
    state->is_row = scheduled || impact;
    state->rows_waiting = state->is_row + impact;
    c->statistics.rows += (size_t)state->rows_waiting;
}

/* Where the next step must end at the latest. */
static double next_stop(const mb_state *state, double wanted)
{
    const mb_schedule *schedule = &state->course.schedule;
    if (schedule->kind != MB_SCHEDULE_GRID) return schedule->next;
    const double stop = state->integrator->dense_output ? schedule->end : schedule->next;
    return wanted < stop - schedule->slack ? wanted : stop;
}

static mb_status take_step(mb_state *state, double wanted, diag *d)
{
    mb_course *c = &state->course;
    if (state->halted) {
        diag_error(d, mb_model_place(c->layout), "the run has failed at t = %.9g, and cannot go on", state->arrival->t);
        diag_remedy(d, "remove the cause that the first error names, and start again");
        return MB_FAILED;
    }
    state->step_start = state->arrival->t;
    state->inner_frames_left = 0;
    mb_status status = mb_events_step(state->events, next_stop(state, wanted), d);
    if (status == MB_OK) status = settle(state, d);
    state->halted = status != MB_OK && state->arrival->t != state->step_start;
    if (status != MB_OK) return status;
    if (c->redundancy) c->statistics.reactivated_rows += mb_redundancy_switch_on(c->redundancy, state->arrival->motion);
    pass_rows(state);
    state->inner_frames_left = NOT_COUNTED;
    return MB_OK;
}

mb_status mb_state_step(mb_state *state, diag *d)
{
    return mb_state_finished(state) ? MB_OK : take_step(state, INFINITY, d);
}

mb_status mb_state_advance(mb_state *state, double t, diag *d)
{
    const mb_course *c = &state->course;
    mb_status status = MB_OK;
    while (status == MB_OK && !mb_state_finished(state) && state->arrival->t + 1e-13 * c->schedule.end < t)
        status = take_step(state, t, d);
    return status;
}

bool mb_state_finished(const mb_state *state)
{
    return state->course.schedule.finished;
}

static frame *arrival_frame(mb_state *state, const mb_motion *motion, unsigned parts, unsigned flags)
{
    frame *shown = mb_readout_frame(state->readout, motion, parts);
    shown->t = state->arrival->t;
    shown->flags = FRAME_STEP | flags;
    return shown;
}

const frame *mb_state_frame(mb_state *state, unsigned parts)
{
    const unsigned flags = (state->is_row ? FRAME_OUTPUT : 0) | (state->arrival->before ? FRAME_AFTER_EVENT : 0);
    return arrival_frame(state, state->arrival->motion, parts, flags);
}

const frame *mb_state_frame_before(mb_state *state, unsigned parts)
{
    if (!state->arrival->before) return NULL;
    const unsigned flags = FRAME_BEFORE_EVENT | (state->is_row && state->arrival->is_impact ? FRAME_OUTPUT : 0);
    const frame *before = arrival_frame(state, mb_events_visit_before(state->events), parts, flags);
    mb_events_return(state->events);
    return before;
}

const frame *mb_state_next_inner(mb_state *state, unsigned parts)
{
    if (state->inner_frames_left == NOT_COUNTED) {
        const double h = state->arrival->t - state->step_start;
        state->pieces = state->integrator->stepper ? mb_acceleration_pieces(state->method, h) : 1;
        state->inner_frames_left = state->pieces - 1;
    }
    if (state->inner_frames_left == 0) return NULL;
    const double piece = (state->arrival->t - state->step_start) / state->pieces;
    const double t = state->arrival->t - piece * state->inner_frames_left--;
    frame *inner = mb_readout_frame(state->readout, mb_events_visit(state->events, t), parts);
    mb_events_return(state->events);
    inner->flags = FRAME_STEP;
    return inner;
}

const frame *mb_state_next_row(mb_state *state, unsigned parts)
{
    if (is_within_step(&state->inner_rows, state->arrival->t)) {
        frame *row = mb_readout_frame(state->readout, mb_events_visit(state->events, state->inner_rows.next), parts);
        mb_events_return(state->events);
        mb_schedule_pass(&state->inner_rows, state->arrival->t);
        row->flags = FRAME_OUTPUT;
        return row;
    }
    if (state->rows_waiting == 0) return NULL;
    if (--state->rows_waiting > 0) return mb_state_frame_before(state, parts);
    const unsigned flags = FRAME_OUTPUT | (state->arrival->is_impact ? FRAME_AFTER_EVENT : 0);
    return arrival_frame(state, state->arrival->motion, parts, flags);
}

const frame_layout *mb_state_layout(const mb_state *state)
{
    return mb_readout_layout(state->readout);
}

const mb_statistics *mb_state_statistics(const mb_state *state)
{
    return &state->course.statistics;
}

const bool *mb_state_redundant_rows(const mb_state *state)
{
    return mb_saddle_rows_off(state->course.saddle);
}

double *mb_state_inputs(mb_state *state)
{
    return state->course.layout->inputs;
}

void mb_state_tell_warnings(mb_state *state, diag *d)
{
    mb_cautions_tell(state->cautions, d);
}
