#include "library/plumbline.h"

#include <stdlib.h>
#include <string.h>

#include "base/format.h"
#include "base/text.h"
#include "batch/model_file.h"
#include "solver/state.h"

struct plumbline {
    arena arena;
    model_file file;
    mb_state *state;        /* NULL if loading has failed */
    double *inputs;         /* for the next step */
    const double *channels; /* of the last step; NULL until one is read */
    diag diag;
    text_buffer messages;
};

static plumbline_status public_status(mb_status status)
{
    switch (status) {
    case MB_OK: return PLUMBLINE_OK;
    case MB_BAD_INPUT:
    case MB_IO_ERROR: return PLUMBLINE_BAD_INPUT;
    case MB_NO_MEMORY: return PLUMBLINE_NO_MEMORY;
    default: return PLUMBLINE_FAILED;
    }
}

const char *plumbline_version(void)
{
    return PLUMBLINE_VERSION;
}

static mb_status load(plumbline *sim, const char *path, const plumbline_option *options, size_t count)
{
    mb_override *overrides = ARENA_NEW(&sim->arena, mb_override, count);
    if (!overrides) return diag_no_memory(&sim->diag);
    for (size_t i = 0; i < count; i++)
        overrides[i] = (mb_override){options[i].name ? options[i].name : "", options[i].value};
    const model_options request = {.overrides = overrides, .override_count = count};
    const mb_status status = model_file_open(path, &request, &sim->file, &sim->diag);
    if (status != MB_OK) return status;
    const mb_model *model = sim->file.model;
    sim->inputs = ARENA_NEW(&sim->arena, double, model->inputs.count);
    if (!sim->inputs) return diag_no_memory(&sim->diag);
    for (size_t i = 0; i < model->inputs.count; i++)
        sim->inputs[i] = model->inputs.items[i].value;
    return mb_state_create(model, NULL, &sim->state, &sim->diag);
}

plumbline_status plumbline_load(const char *path, const plumbline_option *options, size_t option_count, plumbline **out)
{
    plumbline *sim = *out = calloc(1, sizeof *sim);
    if (!sim) return PLUMBLINE_NO_MEMORY;
    const locale_t of_host = format_enter_c_locale();
    const mb_status status = load(sim, path ? path : "", options, options ? option_count : 0);
    format_leave_c_locale(of_host);
    return public_status(status);
}

void plumbline_free(plumbline *sim)
{
    if (!sim) return;
    mb_state_free(sim->state);
    model_file_close(&sim->file);
    diag_free(&sim->diag);
    text_free(&sim->messages);
    arena_free(&sim->arena);
    free(sim);
}

const char *plumbline_messages(plumbline *sim)
{
    static const char no_memory[] = "out of memory\n";
    if (!sim) return no_memory;
    if (sim->state) mb_state_tell_warnings(sim->state, &sim->diag);
    text_free(&sim->messages);
    for (size_t i = 0; i < sim->diag.count; i++) {
        char *line = diag_entry_text(&sim->diag.entries[i]);
        text_format(&sim->messages, "%s\n", line ? line : sim->diag.entries[i].message);
        free(line);
    }
    if (sim->diag.lost) text_add(&sim->messages, no_memory);
    diag_free(&sim->diag);
    return sim->messages.failed ? no_memory : text_view(&sim->messages);
}

static bool is_loaded(const plumbline *sim)
{
    return sim && sim->state;
}

static const char *name_of(const plumbline *sim, frame_part part, int index)
{
    if (!is_loaded(sim)) return NULL;
    const frame_layout *layout = mb_state_layout(sim->state);
    return index >= 0 && (size_t)index < layout->width[part] ? layout->names[part][index] : NULL;
}

static int find(plumbline *sim, frame_part part, const char *noun, const char *name)
{
    if (!is_loaded(sim) || !name) return -1;
    const frame_layout *layout = mb_state_layout(sim->state);
    for (size_t i = 0; i < layout->width[part]; i++)
        if (text_equal(layout->names[part][i], name)) return (int)i;
    const char *closest = text_closest(name, layout->names[part], layout->width[part]);
    diag_error(&sim->diag, (diag_place){sim->file.model->path, 0}, "there is no %s \"%s\"", noun, name);
    if (closest) diag_remedy(&sim->diag, "did you mean \"%s\"?", closest);
    return -1;
}

int plumbline_find_input(plumbline *sim, const char *name)
{
    return find(sim, FRAME_INPUT, "input", name);
}

int plumbline_find_channel(plumbline *sim, const char *name)
{
    return find(sim, FRAME_CHANNEL, "channel", name);
}

const char *plumbline_input_name(const plumbline *sim, int input)
{
    return name_of(sim, FRAME_INPUT, input);
}

const char *plumbline_channel_name(const plumbline *sim, int channel)
{
    return name_of(sim, FRAME_CHANNEL, channel);
}

plumbline_status plumbline_set_input(plumbline *sim, int input, double value)
{
    if (!is_loaded(sim)) return PLUMBLINE_BAD_INPUT;
    const char *name = plumbline_input_name(sim, input);
    const diag_place where = {sim->file.model->path, 0};
    if (!name) {
        diag_error(&sim->diag, where, "there is no input of the number %d", input);
    } else if (!isfinite(value)) {
        diag_error(&sim->diag, where, "the value for input \"%s\" is not a finite number", name);
    } else if (sim->file.model->inputs.items[input].history.count > 0) {
        diag_error(&sim->diag, where, "input \"%s\" follows a table, so it cannot be set", name);
    } else {
        sim->inputs[input] = value;
        return PLUMBLINE_OK;
    }
    return PLUMBLINE_BAD_INPUT;
}

static plumbline_status prepare_step(plumbline *sim)
{
    if (!is_loaded(sim)) return PLUMBLINE_BAD_INPUT;
    if (mb_state_finished(sim->state)) return PLUMBLINE_FINISHED;
    sim->channels = NULL;
    memcpy(mb_state_inputs(sim->state), sim->inputs, sim->file.model->inputs.count * sizeof *sim->inputs);
    return PLUMBLINE_OK;
}

plumbline_status plumbline_step(plumbline *sim)
{
    const plumbline_status status = prepare_step(sim);
    return status == PLUMBLINE_OK ? public_status(mb_state_step(sim->state, &sim->diag)) : status;
}

plumbline_status plumbline_advance(plumbline *sim, double t)
{
    if (is_loaded(sim) && isnan(t)) {
        diag_error(&sim->diag, (diag_place){sim->file.model->path, 0}, "the time to advance to is not a number");
        return PLUMBLINE_BAD_INPUT;
    }
    const plumbline_status status = prepare_step(sim);
    return status == PLUMBLINE_OK ? public_status(mb_state_advance(sim->state, t, &sim->diag)) : status;
}

double plumbline_time(const plumbline *sim)
{
    return is_loaded(sim) ? mb_state_statistics(sim->state)->t : NAN;
}

double plumbline_read(plumbline *sim, int channel)
{
    if (!plumbline_channel_name(sim, channel)) return NAN;
    if (!sim->channels) sim->channels = mb_state_frame(sim->state, FRAME_HAS(FRAME_CHANNEL))->part[FRAME_CHANNEL];
    return sim->channels[channel];
}
