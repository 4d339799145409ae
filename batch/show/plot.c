/* batch/show/plot.c: channels of a result, by name, as a picture or a table. */
#include "reports/drawing/plot.h"

#include <fnmatch.h>

#include "base/file.h"
#include "base/path.h"
#include "batch/show/show.h"
#include "batch/show/units.h"
#include "findings/policy.h"
#include "reports/text/escape.h"
#include "reports/text/wording.h"

enum { MOST_CURVES = 12, MOST_IN_LABEL = 3 };

typedef ARENA_LIST(frame_output) channel_list;

static void add_channel(arena *a, channel_list *list, frame_output channel)
{
    frame_output *added = ARENA_PUSH(a, *list);
    if (added) *added = channel;
}

static const char *channel_name(arena *a, const frame_layout *layout, frame_part part, size_t index)
{
    static const char *const components[] = {"force_x", "force_y", "force_z", "moment_x", "moment_y", "moment_z"};
    if (part != FRAME_LOAD && part != FRAME_REACTION) return frame_number_name(a, layout, part, index);
    const size_t within = index % FRAME_WRENCH_PAIR;
    return wording_format(a, "%s.body%zu_%s", layout->names[part][index / FRAME_WRENCH_PAIR],
                          1 + within / COUNT_OF(components), components[within % COUNT_OF(components)]);
}

/* A CSV names its own; FreeDyn's files have a channel for every number of a frame. */
static channel_list list_channels(arena *a, const result_file *result)
{
    const frame_layout *layout = track_layout(result->frames);
    channel_list all = {0};
    for (frame_part part = result->is_csv ? FRAME_CHANNEL : 0; part < FRAME_PARTS; part++)
        for (size_t i = 0; (part < FRAME_MULTIPLIER || layout->names[part]) && i < layout->width[part]; i++)
            add_channel(a, &all, (frame_output){channel_name(a, layout, part, i), part, i});
    return all;
}

static mb_status refuse_channel(arena *a, const result_file *result, const channel_list *all, const char *word, diag *d)
{
    const char **names = ARENA_NEW(a, const char *, all->count);
    if (!names) return diag_no_memory(d);
    for (size_t i = 0; i < all->count; i++)
        names[i] = all->items[i].name;
    const char *closest = text_closest(word, names, all->count);
    diag_error(d, (diag_place){result->path, 0}, "it has no channel \"%s\"", word);
    if (closest)
        diag_remedy(d, "did you mean \"%s\"?", closest);
    else
        diag_remedy(d, "%sgive no channel and no -o for a list of them",
                    result->anonymous ? "FreeDyn's files hold no names, so add --model; or " : "");
    return MB_BAD_INPUT;
}

/* A word is a channel's name, or else an output's, or else a pattern with * and ?. */
static mb_status choose_channels(arena *a, const show_request *request, const result_file *result, channel_list *chosen,
                                 diag *d)
{
    const channel_list all = list_channels(a, result);
    for (size_t k = 0; k < request->channel_count; k++) {
        const char *word = request->channels[k], *output = wording_format(a, "%s.value", word);
        const size_t before = chosen->count;
        for (size_t i = 0; chosen->count == before && i < all.count; i++)
            if (text_equal(all.items[i].name, word) || text_equal(all.items[i].name, output))
                add_channel(a, chosen, all.items[i]);
        const bool named = chosen->count > before;
        for (size_t i = 0; !named && i < all.count; i++)
            if (fnmatch(word, all.items[i].name, 0) == 0) add_channel(a, chosen, all.items[i]);
        if (a->failed) return diag_no_memory(d);
        if (chosen->count == before) return refuse_channel(a, result, &all, word, d);
    }
    return MB_OK;
}

static void write_heading(const channel_list *chosen, text_buffer *line)
{
    text_add_char(line, 't');
    for (size_t k = 0; k < chosen->count; k++) {
        text_add_char(line, ',');
        escape_csv(line, chosen->items[k].name);
    }
}

/* Every row, with every digit. */
static mb_status write_table(const char *path, track *frames, frame *row, const channel_list *chosen, diag *d)
{
    text_buffer heading = {0};
    write_heading(chosen, &heading);
    file_output out = {0};
    mb_status status = heading.failed ? diag_no_memory(d) : file_output_open(&out, path, d);
    if (status == MB_OK) fprintf(out.stream, "%s\n", text_view(&heading));
    for (size_t i = 0; status == MB_OK && i < track_count(frames); i++) {
        status = track_read(frames, i, row, d);
        fputs(number_exact(row->t).text, out.stream);
        for (size_t k = 0; k < chosen->count; k++)
            fprintf(out.stream, ",%s", number_exact(row->part[chosen->items[k].part][chosen->items[k].index]).text);
        fputc('\n', out.stream);
    }
    if (status == MB_OK) status = file_output_commit(&out, d);
    file_output_abandon(&out);
    text_free(&heading);
    return status;
}

static const char *value_label(arena *a, const channel_list *chosen)
{
    const char *label = chosen->count <= MOST_IN_LABEL ? chosen->items[0].name : "value";
    for (size_t k = 1; chosen->count <= MOST_IN_LABEL && k < chosen->count; k++)
        label = wording_format(a, "%s, %s", label, chosen->items[k].name);
    return label;
}

/* NULL unless all have the same. */
static const char *common_unit(arena *a, const record_units *units, const frame_layout *layout,
                               const channel_list *chosen)
{
    const char *unit = units_of_channel(a, units, layout, chosen->items[0].name);
    for (size_t k = 1; unit && k < chosen->count; k++)
        if (!text_equal(unit, units_of_channel(a, units, layout, chosen->items[k].name))) return NULL;
    return unit;
}

/* The units are those of the model, or else those that hold in the result's folder. */
static finding_plot *start_plot(finding_list *list, const show_request *request, const frame_layout *layout,
                                const channel_list *chosen, diag *d)
{
    arena *a = &list->arena;
    policy_library library = {0};
    const policy rules =
        policy_of_model(&library, request->model ? request->model : request->result, &(check_limits){0});
    const diag_entry *fault = diag_first_error(rules.fault);
    if (fault) diag_warning(d, (diag_place){fault->file, fault->line}, "%s, so the axes get no units", fault->message);
    const record_units units = rules.fault ? (record_units){0} : rules.units;
    const char *unit = common_unit(a, &units, layout, chosen), *values = value_label(a, chosen);
    finding_plot *plot = finding_add_plot(list, finding_add(list, CHECK_RUN, SUBJECT_FILE), path_name(request->result),
                                          units.time ? wording_format(a, "time (%s)", units.time) : "time t",
                                          unit ? wording_format(a, "%s (%s)", values, unit) : values);
    policy_library_free(&library);
    return plot;
}

/* The series keep the lowest and the highest of neighbouring rows, so no peak is lost. */
static mb_status write_picture(const show_request *request, track *frames, frame *row, const channel_list *chosen,
                               diag *d)
{
    if (chosen->count > MOST_CURVES) {
        diag_error(d, DIAG_NOWHERE, "%zu channels are more than the %d that a picture can tell apart", chosen->count,
                   MOST_CURVES);
        diag_remedy(d, "name fewer, or write a .csv");
        return MB_BAD_INPUT;
    }
    finding_list list = {0};
    finding_plot *plot = start_plot(&list, request, track_layout(frames), chosen, d);
    for (size_t k = 0; k < chosen->count; k++)
        finding_add_series(&list, plot, chosen->items[k].name);
    mb_status status = list.arena.failed ? diag_no_memory(d) : MB_OK;
    for (size_t i = 0; status == MB_OK && i < track_count(frames); i++) {
        status = track_read(frames, i, row, d);
        for (size_t k = 0; k < chosen->count; k++)
            finding_series_add(plot->series.items[k], row->t, row->part[chosen->items[k].part][chosen->items[k].index]);
    }
    if (status == MB_OK) status = plot_write(request->output, plot, d);
    finding_list_free(&list);
    return status;
}

mb_status show_plot(const show_request *request, diag *d)
{
    arena a = {0};
    show_source source = {0};
    channel_list chosen = {0};
    frame row = {0};
    mb_status status = show_source_open(request, &source, d);
    if (status == MB_OK) status = choose_channels(&a, request, source.result, &chosen, d);
    if (status == MB_OK && !frame_allocate(&a, track_layout(source.result->frames), &row)) status = diag_no_memory(d);
    if (status == MB_OK && chosen.count > 0)
        status = path_has_extension(request->output, ".csv")
                     ? write_table(request->output, source.result->frames, &row, &chosen, d)
                     : write_picture(request, source.result->frames, &row, &chosen, d);
    show_source_close(&source);
    arena_free(&a);
    return status;
}

mb_status show_channels(const show_request *request, text_buffer *out, diag *d)
{
    arena a = {0};
    show_source source = {0};
    const mb_status status = show_source_open(request, &source, d);
    const channel_list all = status == MB_OK ? list_channels(&a, source.result) : (channel_list){0};
    for (size_t i = 0; i < all.count; i++) {
        escape_plain(out, all.items[i].name);
        text_add_char(out, '\n');
    }
    const bool failed = a.failed || out->failed;
    show_source_close(&source);
    arena_free(&a);
    return failed ? diag_no_memory(d) : status;
}
