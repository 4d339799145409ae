#include "solver/schedule.h"

#define MOST_POINTS 1e18

static size_t whole(double count)
{
    return (size_t)fmin(fmax(count, 0), MOST_POINTS);
}

static void go_to(mb_schedule *s, size_t index)
{
    s->index = index;
    s->finished = index > s->last;
    if (index >= s->last)
        s->next = s->end;
    else if (s->kind == MB_SCHEDULE_GIVEN)
        s->next = s->times[index];
    else
        s->next = (double)index * (s->kind == MB_SCHEDULE_FIXED ? s->settings->step : s->settings->output_step);
}

static void start_given(mb_schedule *s, const mb_run_options *options, double t)
{
    s->kind = MB_SCHEDULE_GIVEN;
    s->times = options->step_times;
    s->last = options->step_time_count - 1;
    s->end = s->times[s->last];
    s->slack = 0;
    size_t first = 0;
    while (first <= s->last && s->times[first] <= t)
        first++;
    go_to(s, first);
}

/* freedyn2 ends at the multiple of the step that is nearest to the end time. Our own method, which keeps its order when
 * the step changes, makes the last step longer or shorter instead; in real time all steps are equal. */
static void start_fixed(mb_schedule *s, double t)
{
    const mb_settings *settings = s->settings;
    s->kind = MB_SCHEDULE_FIXED;
    s->last = whole(fmax(1, round(settings->end_time / settings->step)));
    s->stride = whole(fmax(1, round(settings->output_step / settings->step)));
    if (!settings->keep_order || settings->form == MB_FORM_NEGRUT || settings->newton == MB_NEWTON_FIXED)
        s->end = (double)s->last * settings->step;
    go_to(s, whole(floor(t / settings->step + 1e-6)) + 1);
}

static void start_legacy(mb_schedule *s, double t)
{
    const mb_settings *settings = s->settings;
    s->kind = MB_SCHEDULE_LEGACY;
    s->slack = 0;
    s->next = fmin(fmax(t + settings->output_step, settings->output_begin), s->end);
    if (fabs(s->next - s->end) < settings->h_min) s->next = s->end;
}

static void start_grid(mb_schedule *s, double t)
{
    const double spacing = s->settings->output_step;
    s->kind = MB_SCHEDULE_GRID;
    s->last = whole(fmax(1, ceil(s->end / spacing - 1e-6)));
    const size_t first = whole(fmax(floor(t / spacing + 1e-6) + 1, ceil(s->settings->output_begin / spacing - 1e-6)));
    go_to(s, first < s->last ? first : s->last);
}

mb_schedule mb_schedule_start(const mb_settings *settings, const mb_run_options *options, double t)
{
    mb_schedule s = {.settings = settings, .end = settings->end_time, .slack = 1e-13 * settings->end_time};
    if (options->step_time_count > 0)
        start_given(&s, options, t);
    else if (!settings->adaptive)
        start_fixed(&s, t);
    else if (mb_settings_are_legacy(settings) || settings->controller == MB_CONTROLLER_LEGACY)
        start_legacy(&s, t);
    else
        start_grid(&s, t);
    if (t + s.slack >= s.end) s.finished = true;
    return s;
}

bool mb_schedule_reached(const mb_schedule *schedule, double t)
{
    return !schedule->finished && t + schedule->slack >= schedule->next;
}

/* The comparisons are FreeDyn's to the letter: with round output steps they are ties, which round-off decides. */
static void pass_legacy(mb_schedule *s, double t)
{
    const double spacing = s->settings->output_step, base = s->index++ == 0 ? t : s->next;
    s->finished = !(t + 1e-14 < s->end);
    s->next = 1.1 * spacing > s->end - base ? s->end : fmin(base + spacing, s->end);
}

bool mb_schedule_pass(mb_schedule *schedule, double t)
{
    const size_t index = schedule->index;
    if (schedule->kind == MB_SCHEDULE_LEGACY)
        pass_legacy(schedule, t);
    else
        go_to(schedule, index + 1);
    return schedule->kind != MB_SCHEDULE_FIXED || index % schedule->stride == 0 || schedule->finished;
}
