/* verify/reference.c: a value is a curve of one point over time. A curve needs the results sorted by its x channel, but
 * only the two rows nearest to each of its points: so each gap between points keeps its outermost rows, and memory
 * does not grow with the results. */
#include "verify/reference.h"

#include <stdlib.h>
#include <string.h>

#include "verify/gauge.h"

#define TIME_COLUMN (LOOKUP_NONE - 1)
#define SAME_TIME 1e-6 /* as a share of either */

typedef struct {
    double x, y;
    bool known;
} spot;

typedef struct {
    const mb_expectation *wanted;
    const char *name;
    const char *missing; /* a channel that the results lack */
    size_t x_column, y_column;
    spot *points; /* by rising x */
    size_t count;
    spot *lowest, *highest; /* per gap i, of the rows with points[i - 1].x <= x < points[i].x */
    bool not_finite;
    bool too_late;  /* a value is wanted after the last row, */
    bool too_early; /* or before the output begins */
    /* The outcome: */
    size_t compared;
    peak deviation; /* its time is the x */
    double expected, found;
    verdict verdict;
} trial;

static int compare_spots(const void *a, const void *b)
{
    const double left = ((const spot *)a)->x, right = ((const spot *)b)->x;
    return (left > right) - (left < right);
}

static size_t column_of(const lookup *channels, const char *name, trial *t)
{
    const size_t column = !name || strcmp(name, "t") == 0 ? TIME_COLUMN : lookup_find_name(channels, name);
    if (column == LOOKUP_NONE) t->missing = name;
    return column;
}

static void prepare(trial *t, const mb_expectation *wanted, const lookup *channels, arena *a)
{
    *t = (trial){.wanted = wanted, .name = wanted->name ? wanted->name : wanted->channel};
    if (wanted->kind == MB_EXPECT_MASS) {
        t->name = "total mass";
        return;
    }
    const bool is_curve = wanted->kind == MB_EXPECT_CURVE;
    t->x_column = column_of(channels, is_curve ? wanted->x_channel : NULL, t);
    t->y_column = column_of(channels, wanted->channel, t);
    t->count = is_curve ? wanted->count : 1;
    t->points = ARENA_NEW(a, spot, t->count);
    t->lowest = ARENA_NEW(a, spot, t->count + 1);
    t->highest = ARENA_NEW(a, spot, t->count + 1);
    if (!t->points) return;
    for (size_t i = 0; i < t->count; i++)
        t->points[i] = is_curve ? (spot){wanted->x[i], wanted->y[i], true} : (spot){wanted->time, wanted->value, true};
    qsort(t->points, t->count, sizeof *t->points, compare_spots);
}

static double cell(const frame *row, size_t column)
{
    return column == TIME_COLUMN ? row->t : row->part[FRAME_CHANNEL][column];
}

static void take_row(trial *t, const frame *row)
{
    const spot here = {cell(row, t->x_column), cell(row, t->y_column), true};
    t->not_finite = t->not_finite || !isfinite(here.x) || !isfinite(here.y);
    size_t low = 0, high = t->count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (t->points[middle].x <= here.x)
            low = middle + 1;
        else
            high = middle;
    }
    if (!t->lowest[low].known || here.x < t->lowest[low].x) t->lowest[low] = here;
    if (!t->highest[low].known || here.x >= t->highest[low].x) t->highest[low] = here;
}

static void compare_point(trial *t, spot point, double found)
{
    t->compared++;
    if (!peak_note(&t->deviation, fabs(found - point.y), point.x, 0)) return;
    t->expected = point.y;
    t->found = found;
}

/* With a late `output_begin` only the start precedes the first row, and a line between those two says nothing. */
static bool precedes_output(const trial *t, const mb_settings *settings, spot below, spot point, spot above)
{
    if (t->x_column != TIME_COLUMN || !above.known || point.x >= above.x * (1 - SAME_TIME)) return false;
    if (!below.known) return above.x > SAME_TIME * settings->output_step;
    return settings->output_begin > 0 && below.x == 0 && point.x > 0 && above.x > 2 * settings->output_step;
}

/* The points of a curve are left out where the results have no rows. A value there is not judged. */
static void compare_points(trial *t, const mb_settings *settings)
{
    for (size_t gap = t->count; gap-- > 0;)
        if (!t->lowest[gap].known) t->lowest[gap] = t->lowest[gap + 1];
    spot below = {0};
    for (size_t i = 0; i < t->count; i++) {
        if (t->highest[i].known) below = t->highest[i];
        const spot above = t->lowest[i + 1], point = t->points[i], nearest = above.known ? above : below;
        const bool is_value = t->wanted->kind == MB_EXPECT_VALUE;
        const bool early = precedes_output(t, settings, below, point, above);
        t->too_late = is_value && !above.known && point.x > below.x * (1 + SAME_TIME);
        t->too_early = is_value && early;
        if (early) continue;
        if (below.known && above.known)
            compare_point(t, point, above.y + (below.y - above.y) * (above.x - point.x) / (above.x - below.x));
        else if (nearest.known && (is_value || fabs(nearest.x - point.x) <= 1e-12 * fabs(point.x)))
            compare_point(t, point, nearest.y);
    }
}

static void conclude(trial *t, const mb_model *model, bool must_have_channels)
{
    if (t->wanted->kind == MB_EXPECT_MASS) {
        double mass = 0;
        for (size_t b = 0; b < model->bodies.count; b++)
            mass += model->bodies.items[b].mass;
        compare_point(t, (spot){NAN, t->wanted->value, true}, mass);
    } else if (!t->missing) {
        compare_points(t, &model->settings);
    }
    if (t->missing)
        t->verdict = must_have_channels ? VERDICT_FAIL : VERDICT_UNPROVEN;
    else if ((t->compared == 0 && !t->too_early) || t->not_finite)
        t->verdict = VERDICT_FAIL;
    else if (t->too_late || t->too_early)
        t->verdict = VERDICT_UNPROVEN;
    else
        t->verdict = verdict_judge(t->deviation.value, 0, t->wanted->tolerance);
}

static const char *describe(const trial *t, finding_list *list)
{
    const mb_expectation *wanted = t->wanted;
    if (t->missing)
        return finding_text(list, "The check \"%s\" needs the channel %s, which the results lack.", t->name,
                            t->missing);
    if (t->not_finite) return finding_text(list, "The check \"%s\" meets numbers that are not finite.", t->name);
    if (t->too_early)
        return finding_text(list, "The check \"%s\" is for t = %.6g s, which lies before the output begins.", t->name,
                            wanted->time);
    if (t->compared == 0)
        return finding_text(list, "No point of the check \"%s\" lies within the range of the results.", t->name);
    if (t->too_late)
        return finding_text(list, "The check \"%s\" is for t = %.6g s, which the results do not reach.", t->name,
                            wanted->time);
    const char *what =
        wanted->kind == MB_EXPECT_MASS
            ? "The total mass"
            : finding_text(list, "At %s = %.6g, %s", t->x_column == TIME_COLUMN ? "t" : wanted->x_channel,
                           t->deviation.time, wanted->channel);
    return finding_text(list, "%s is %.9g where %s%s%s expects %.9g: off by %.3g, with a tolerance of %.3g.", what,
                        t->found, wanted->name ? "the check \"" : "the model", wanted->name ? wanted->name : "",
                        wanted->name ? "\"" : "", t->expected, t->deviation.value, wanted->tolerance);
}

static bool is_worse(const trial *one, const trial *other)
{
    if (one->verdict != other->verdict) return verdict_worst(one->verdict, other->verdict) == one->verdict;
    return relative(one->deviation.value, one->wanted->tolerance) >
           relative(other->deviation.value, other->wanted->tolerance);
}

static void advise(const trial *t, finding_list *list, finding *out)
{
    const diag_place where = t->wanted->where;
    const char *place = where.file ? finding_text(list, " (%s:%d)", where.file, where.line) : "";
    if (t->missing) {
        out->cause = "have a check on a channel that their results lack";
        out->remedy = t->verdict == VERDICT_UNPROVEN ? "give the results as a CSV that has this column"
                                                     : finding_text(list, "correct the channel's name%s", place);
    } else if (t->too_late) {
        out->cause = "have a check beyond their end time";
        out->remedy = finding_text(list, "run the model up to that time, or correct the check%s", place);
    } else if (t->too_early) {
        out->cause = "have a check before their output begins";
        out->remedy = finding_text(list, "let the output begin by that time, or correct the check%s", place);
    } else {
        out->cause = "fail a check of their own";
        out->remedy =
            finding_text(list, "find out what changed; if the new value is right, correct the check%s", place);
    }
}

static void report(const trial *trials, size_t count, finding_list *list, finding *out)
{
    static const char *const heading[] = {"check", "points compared", "largest deviation", "tolerance", "verdict"};
    finding_table *table = finding_add_table(list, out, "The model's own checks", COUNT_OF(heading));
    for (size_t i = 0; i < COUNT_OF(heading); i++)
        finding_cell(list, table, "%s", heading[i]);
    const trial *worst = trials;
    for (const trial *t = trials; t < trials + count; t++) {
        finding_cell(list, table, "%s", t->name);
        finding_cell(list, table, "%zu of %zu", t->compared, t->wanted->kind == MB_EXPECT_MASS ? 1 : t->count);
        finding_cell(list, table, "%s", t->compared ? finding_text(list, "%.4g", t->deviation.value) : "");
        finding_cell(list, table, "%.4g", t->wanted->tolerance);
        finding_cell(list, table, "%s", verdict_name(t->verdict));
        if (is_worse(t, worst)) worst = t;
    }
    for (const trial *t = trials; t < trials + count; t++) {
        if (t == worst || t->verdict == VERDICT_PASS) continue;
        finding_detail(list, out, "%s", describe(t, list));
        const bool has_figure = t->compared && t->deviation.value > t->wanted->tolerance;
        finding_add_trouble(list, out,
                            (finding_trouble){t->verdict, NULL, t->name, has_figure ? t->deviation.value : NAN});
    }
    out->verdict = worst->verdict;
    out->element = finding_text(list, "%s", worst->name);
    out->message = describe(worst, list);
    if (worst->compared > 0 && !worst->too_late) {
        out->value = worst->deviation.value;
        out->limit = worst->wanted->tolerance;
        out->time = worst->x_column == TIME_COLUMN ? worst->deviation.time : NAN;
    }
    if (worst->verdict == VERDICT_PASS) {
        if (count > 1)
            out->message = finding_text(list, "All %zu checks of the model hold. The closest: %s", count, out->message);
        return;
    }
    advise(worst, list, out);
}

static mb_status run_trials(const mb_model *model, track *rows, arena *a, finding_list *list, finding *out, diag *d)
{
    const size_t count = model->expectations.count;
    const frame_layout *layout = rows ? track_layout(rows) : &(frame_layout){0};
    lookup channels = {0};
    for (size_t i = 0; i < layout->width[FRAME_CHANNEL]; i++)
        lookup_add_name(&channels, a, layout->names[FRAME_CHANNEL][i], i);
    trial *trials = ARENA_NEW(a, trial, count);
    for (size_t i = 0; trials && i < count; i++)
        prepare(&trials[i], &model->expectations.items[i], &channels, a);
    frame row;
    if (!trials || !frame_allocate(a, layout, &row) || a->failed) return diag_no_memory(d);
    for (size_t n = 0; rows && n < track_count(rows); n++) {
        const mb_status status = track_read(rows, n, &row, d);
        if (status != MB_OK) return status;
        for (size_t i = 0; i < count && (out->subject == SUBJECT_FILE || row.flags & FRAME_OUTPUT); i++)
            if (trials[i].points && !trials[i].missing) take_row(&trials[i], &row);
    }
    for (size_t i = 0; i < count; i++)
        conclude(&trials[i], model, out->subject != SUBJECT_FILE && layout->width[FRAME_CHANNEL] > 0);
    report(trials, count, list, out);
    return MB_OK;
}

mb_status reference_judge(const mb_model *model, track *rows, finding_subject subject, finding_list *list, diag *d)
{
    finding *out = finding_add(list, CHECK_REFERENCE, subject);
    if (model->expectations.count == 0) {
        out->verdict = VERDICT_SKIPPED;
        out->message = "The model has no checks of its own.";
        return MB_OK;
    }
    arena scratch = {0};
    const mb_status status = run_trials(model, rows, &scratch, list, out, d);
    arena_free(&scratch);
    return status;
}
