/* findings/finding.c: building findings, with their plots and tables. */
#include "findings/finding.h"

#include <math.h>
#include <stdlib.h>

#include "base/format.h"

finding *finding_add(finding_list *list, check_id check, finding_subject subject)
{
    finding *added = ARENA_NEW(&list->arena, finding, 1);
    finding **slot = added ? ARENA_PUSH(&list->arena, list->all) : NULL;
    if (slot)
        *slot = added;
    else
        added = &list->spare;
    *added = (finding){.check = check, .subject = subject, .verdict = VERDICT_UNPROVEN, .counts = true, .message = ""};
    added->value = added->uncertainty = added->limit = added->time = added->waiver.ceiling = NAN;
    return added;
}

static const char *kept(finding_list *list, const char *format, va_list arguments) PRINTF_LIKE(2, 0);
static const char *kept(finding_list *list, const char *format, va_list arguments)
{
    char *text = format_new_list(format, arguments);
    const char *copy = arena_text(&list->arena, text);
    free(text);
    if (!copy) list->arena.failed = true;
    return copy ? copy : "";
}

const char *finding_text(finding_list *list, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = kept(list, format, arguments);
    va_end(arguments);
    return text;
}

void finding_detail(finding_list *list, finding *of, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char **slot = ARENA_PUSH(&list->arena, of->details);
    if (slot) *slot = kept(list, format, arguments);
    va_end(arguments);
}

void finding_add_trouble(finding_list *list, finding *of, finding_trouble trouble)
{
    finding_trouble *slot = verdict_needs_attention(trouble.verdict) ? ARENA_PUSH(&list->arena, of->further) : NULL;
    if (!slot) return;
    *slot = trouble;
    slot->part = arena_text(&list->arena, trouble.part);
    slot->element = arena_text(&list->arena, trouble.element);
}

finding_plot *finding_add_plot(finding_list *list, finding *of, const char *title, const char *x_label,
                               const char *y_label)
{
    arena *a = &list->arena;
    finding_plot *plot = ARENA_NEW(a, finding_plot, 1);
    finding_plot **slot = plot ? ARENA_PUSH(a, of->plots) : NULL;
    if (slot)
        *slot = plot;
    else
        plot = &list->spare_plot;
    *plot = (finding_plot){arena_text(a, title), arena_text(a, x_label), arena_text(a, y_label), .limit = NAN};
    return plot;
}

finding_series *finding_add_series(finding_list *list, finding_plot *plot, const char *label)
{
    arena *a = &list->arena;
    finding_series *series = ARENA_NEW(a, finding_series, 1);
    double *points = ARENA_NEW(a, double, 2 * (size_t)FINDING_SERIES_CAPACITY);
    finding_series **slot = series && points ? ARENA_PUSH(a, plot->series) : NULL;
    if (!slot) return &list->spare_series;
    *series = (finding_series){arena_text(a, label), points, points + FINDING_SERIES_CAPACITY, .stride = 2};
    return *slot = series;
}

/* Leaves at `to` and `to + 1` the lowest and the highest of `count` points, in their order. A NaN wins over any number,
 * so that the gap stays visible. */
static void keep_extremes(finding_series *series, size_t to, const double *x, const double *y, size_t count)
{
    size_t low = 0, high = count - 1;
    for (size_t i = 0; i < count; i++) {
        if (y[i] < y[low] || isnan(y[i])) low = i;
        if (y[i] > y[high] || (isnan(y[high]) && !isnan(y[i]))) high = i;
    }
    const size_t first = low < high ? low : high, second = low < high ? high : low;
    const double kept_x[2] = {x[first], x[second]}, kept_y[2] = {y[first], y[second]};
    for (size_t i = 0; i < 2; i++) {
        series->x[to + i] = kept_x[i];
        series->y[to + i] = kept_y[i];
    }
}

/* Points are stored in pairs, each the extremes of `stride` points given; the last pair has had `pending` so far. */
void finding_series_add(finding_series *series, double x, double y)
{
    if (!series->x) return;
    if (series->pending == 0 && series->count == FINDING_SERIES_CAPACITY) {
        for (size_t i = 0; i < series->count; i += 4)
            keep_extremes(series, i / 2, series->x + i, series->y + i, 4);
        series->count /= 2;
        series->stride *= 2;
    }
    if (series->pending < 2) {
        series->x[series->count] = x;
        series->y[series->count++] = y;
    } else {
        const size_t at = series->count - 2;
        keep_extremes(series, at, (const double[]){series->x[at], series->x[at + 1], x},
                      (const double[]){series->y[at], series->y[at + 1], y}, 3);
    }
    if (++series->pending == series->stride) series->pending = 0;
}

finding_table *finding_add_table(finding_list *list, finding *of, const char *title, size_t column_count)
{
    finding_table *table = ARENA_NEW(&list->arena, finding_table, 1);
    finding_table **slot = table ? ARENA_PUSH(&list->arena, of->tables) : NULL;
    if (slot)
        *slot = table;
    else
        table = &list->spare_table;
    *table = (finding_table){.title = arena_text(&list->arena, title), .column_count = column_count};
    return table;
}

void finding_cell(finding_list *list, finding_table *table, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char **slot = ARENA_PUSH(&list->arena, table->cells);
    if (slot) *slot = kept(list, format, arguments);
    va_end(arguments);
}

void finding_row(finding_list *list, finding_table *table, const char *const *cells)
{
    for (size_t i = 0; i < table->column_count; i++)
        finding_cell(list, table, "%s", cells[i]);
}

void finding_list_free(finding_list *list)
{
    arena_free(&list->arena);
    *list = (finding_list){0};
}
