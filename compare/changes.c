/* compare/changes.c: how far the answer moves, for someone who knows the machine but not the solver. */
#include "compare/changes.h"

#include "base/number.h"
#include "base/text.h"
#include "compare/pairing.h"

#define MOST_PLOTS 3
#define TELLING_SHARE 0.5 /* of the largest change: a quantity that shows less cannot stand for it */
#define WHOLE_LENGTH (-1) /* in place of a component */

typedef struct {
    const quantity *of;
    quantity_value start, last[SIDES];
    double peak, peak_time; /* of the distance between the two */
    int component;          /* that differs most there */
} change;

typedef struct {
    const changes_request *request;
    finding_list *list;
    result_pairing pairing; /* the earlier answer is its reference */
    change *changes;
    size_t times;
    double end;
} change_survey;

static void take_time(void *context, const frame *const rows[SIDES])
{
    change_survey *s = context;
    s->end = rows[SIDE_REFERENCE]->t;
    for (size_t k = 0; k < s->pairing.quantities.count; k++) {
        change *c = &s->changes[k];
        c->of = &s->pairing.quantities.items[k];
        for (int side = 0; side < SIDES; side++)
            c->last[side] = quantity_read(c->of, rows[side], side);
        if (s->times == 0) c->start = c->last[SIDE_REFERENCE];
        const double distance = quantity_distance(c->of, c->last[0], c->last[1]);
        if (isnan(c->peak) || distance <= c->peak) continue;
        c->peak = distance;
        c->peak_time = s->end;
        for (int i = 0; i < 3; i++)
            if (fabs(c->last[0].of[i] - c->last[1].of[i]) >
                fabs(c->last[0].of[c->component] - c->last[1].of[c->component]))
                c->component = i;
    }
    s->times++;
}

static double scaled_peak(const change *c)
{
    return quantity_scaled(c->of, c->peak);
}

static double speed_change(const change *c)
{
    return quantity_length(c->last[SIDE_REFERENCE]) - quantity_length(c->last[SIDE_RUN]);
}

/* A speed that has run away from the right one tells most: it is large at the end, and furthest off there. A spin goes
 * before a travel, a body before a measure of it, and the largest change first. */
static const change *find_runaway(const change_survey *s)
{
    const change *best = NULL;
    int best_rank = 0;
    for (size_t k = 0; k < s->pairing.quantities.count; k++) {
        const change *c = &s->changes[k];
        const double off = fabs(speed_change(c)), right = quantity_length(c->last[SIDE_RUN]);
        if (c->of->unit != UNIT_SPEED || c->of->scale == 0 ||
            !(off >= 0.8 * c->peak && right >= 0.5 * c->of->scale && off >= 1e-2 * right))
            continue;
        const int rank = 2 * c->of->angular + (c->of->kind != COMPARE_MEASURE);
        if (best && (rank < best_rank || (rank == best_rank && off <= fabs(speed_change(best))))) continue;
        best = c;
        best_rank = rank;
    }
    return best;
}

/* Of those kinds, the largest scaled change. What hardly moves, and so has a floor for its scale, comes last. */
static const change *find_largest(const change_survey *s, unsigned kinds)
{
    const change *best = NULL;
    for (size_t k = 0; k < s->pairing.quantities.count; k++) {
        const change *c = &s->changes[k];
        if (!(kinds & COMPARE_HAS(c->of->kind)) || c->of->scale == 0) continue;
        const bool moves = c->of->size >= c->of->scale, best_moves = best && best->of->size >= best->of->scale;
        if (!best || moves > best_moves || (moves == best_moves && scaled_peak(c) > scaled_peak(best))) best = c;
    }
    return best;
}

static const char *unit_of(const quantity *q)
{
    return !q->angular ? "" : q->unit == UNIT_SPEED ? " rad/s" : " rad";
}

static number_text percent(double share)
{
    return share >= 0.1 && share < 1e4 ? number_rounded(round(100 * share), 7) : number_rounded(100 * share, 2);
}

static const char *word_runaway(const change_survey *s, const change *c)
{
    const double before = quantity_length(c->last[SIDE_REFERENCE]), right = quantity_length(c->last[SIDE_RUN]);
    return finding_text(s->list, "\"%s\" ends at %s%.4g%s in %s and at %.4g when solved accurately: %s %% %s.",
                        c->of->owner, c->of->angular ? "" : "a speed of ", before, unit_of(c->of),
                        s->request->before.label, right, percent(fabs(before - right) / right).text,
                        before < right ? "slower" : "faster");
}

static const char *word_largest(const change_survey *s, const change *c)
{
    const char *label = s->request->before.label;
    if (scaled_peak(c) < 1e-9)
        return finding_text(s->list, "Solved accurately, the motion is the same as in %s, to nine digits.", label);
    const char *share = c->of->size < c->of->scale ? ", though it hardly moves there" : "";
    if (c->of->size >= c->of->scale && c->of->kind != COMPARE_ORIENTATION)
        share = finding_text(s->list, ", which is %s %% of its %s", percent(scaled_peak(c)).text,
                             c->of->unit == UNIT_SPEED        ? "largest value"
                             : c->of->kind == COMPARE_MEASURE ? "range"
                                                              : "travel");
    return finding_text(s->list, "Solved accurately, %s differs from %s by up to %.3g%s (at t = %.4g)%s.", c->of->name,
                        label, c->peak, unit_of(c->of), c->peak_time, share);
}

/* A position as a point, an orientation as the angle from its start, a velocity as a speed. */
static const char *word_value(const change_survey *s, const change *c, int side)
{
    const double *v = c->last[side].of;
    if (c->of->terms.count == 1) return finding_text(s->list, "%.6g", v[0]);
    if (c->of->kind == COMPARE_ORIENTATION)
        return finding_text(s->list, "%.6g from the start", quantity_distance(c->of, c->start, c->last[side]));
    if (c->of->kind != COMPARE_POSITION) return finding_text(s->list, "%.6g", quantity_length(c->last[side]));
    const double noise = 1e-9 * c->of->scale;
    return finding_text(s->list, "(%.6g, %.6g, %.6g)", fabs(v[0]) > noise ? v[0] : 0, fabs(v[1]) > noise ? v[1] : 0,
                        fabs(v[2]) > noise ? v[2] : 0);
}

static void add_row(const change_survey *s, finding_table *table, const change *c)
{
    const bool is_speed = c->of->unit == UNIT_SPEED && c->of->kind != COMPARE_MEASURE;
    const char *name = c->of->name + (text_starts_with(c->of->name, "the ") ? 4 : 0);
    if (is_speed) name = finding_text(s->list, "%s of %s", c->of->angular ? "angular speed" : "speed", c->of->owner);
    finding_cell(s->list, table, "%s%s%s", name, c->of->angular ? "," : "", unit_of(c->of));
    for (int side = 0; side < SIDES; side++)
        finding_cell(s->list, table, "%s", word_value(s, c, side));
    finding_cell(s->list, table, "%.3g",
                 is_speed                  ? speed_change(c)
                 : c->of->terms.count == 1 ? c->last[0].of[0] - c->last[1].of[0]
                                           : quantity_distance(c->of, c->last[0], c->last[1]));
    finding_cell(s->list, table, "%.3g", c->peak);
    finding_cell(s->list, table, "%.6g", c->peak_time);
}

static void add_table(const change_survey *s, finding *of)
{
    const char *const headings[] = {"Quantity",   s->request->before.label,        "Converged",
                                    "Difference", "Largest difference in the run", "At t"};
    finding_table *table = finding_add_table(
        s->list, of, finding_text(s->list, "What changes: values at t = %.6g", s->end), COUNT_OF(headings));
    finding_row(s->list, table, headings);
    for (int measures = 1; measures >= 0; measures--)
        for (size_t k = 0; k < s->pairing.quantities.count; k++)
            if ((s->changes[k].of->kind == COMPARE_MEASURE) == measures) add_row(s, table, &s->changes[k]);
}

static mb_status add_curve(const change_survey *s, finding_plot *plot, const result_pairing *pairing, int side,
                           const char *name, int component, diag *d)
{
    const quantity *q = NULL;
    for (size_t k = 0; k < pairing->quantities.count; k++)
        if (text_equal(pairing->quantities.items[k].name, name)) q = &pairing->quantities.items[k];
    if (!q) return MB_OK;
    track *frames = pairing->sides[side].frames;
    finding_series *series = finding_add_series(s->list, plot, finding_text(s->list, "%s", pairing->sides[side].label));
    frame row;
    mb_status status = frame_allocate(pairing->arena, track_layout(frames), &row) ? MB_OK : diag_no_memory(d);
    for (size_t i = 0; status == MB_OK && i < track_count(frames); i++) {
        status = track_read(frames, i, &row, d);
        const quantity_value value = quantity_read(q, &row, side);
        finding_series_add(series, row.t, component == WHOLE_LENGTH ? quantity_length(value) : value.of[component]);
    }
    return status;
}

static mb_status add_plot(const change_survey *s, const result_pairing *legacy, const change *c, finding *of, diag *d)
{
    const quantity *q = c->of;
    const bool is_vector = q->terms.count > 1, is_speed = is_vector && q->unit == UNIT_SPEED;
    const int component = is_speed ? WHOLE_LENGTH : is_vector ? c->component : 0;
    const char *what = is_speed    ? q->angular ? "Angular speed" : "Speed"
                       : is_vector ? finding_text(s->list, "Position %c", "xyz"[c->component])
                                   : "Value";
    const char *title = finding_text(s->list, "%s of %s", what, is_vector ? q->owner : q->name);
    const char *axis = finding_text(s->list, "%s%s%s", is_vector ? what : q->owner, q->angular ? "," : "", unit_of(q));
    finding_plot *plot = finding_add_plot(s->list, of, title, "time", axis);
    mb_status status = add_curve(s, plot, &s->pairing, SIDE_REFERENCE, q->name, component, d);
    if (status == MB_OK) status = add_curve(s, plot, legacy, SIDE_RUN, q->name, component, d);
    return status == MB_OK ? add_curve(s, plot, &s->pairing, SIDE_RUN, q->name, component, d) : status;
}

/* What the sentence speaks of, and then the largest change of each further kind that moves. */
static mb_status add_plots(const change_survey *s, const change *told, finding *of, diag *d)
{
    static const compare_kind kinds[] = {COMPARE_MEASURE, COMPARE_POSITION, COMPARE_ANGULAR_VELOCITY, COMPARE_VELOCITY};
    result_pairing legacy = {0};
    mb_status status = MB_OK;
    if (s->request->legacy.frames && s->request->legacy.frames != s->request->before.frames)
        status =
            pairing_build(s->pairing.arena, s->request->before, s->request->legacy, s->pairing.options, &legacy, d);
    size_t plots = told->of->kind != COMPARE_ORIENTATION;
    if (status == MB_OK && plots) status = add_plot(s, &legacy, told, of, d);
    for (size_t i = 0; status == MB_OK && i < COUNT_OF(kinds) && plots < MOST_PLOTS; i++) {
        const change *c = kinds[i] == told->of->kind ? NULL : find_largest(s, COMPARE_HAS(kinds[i]));
        if (!c || c->of->size < c->of->scale) continue;
        status = add_plot(s, &legacy, c, of, d);
        plots++;
    }
    return status;
}

/* Measures and positions are the easiest to picture, so they go first where they show the change. */
static const change *find_telling(const change_survey *s, const change *worst)
{
    const change *const choices[] = {find_largest(s, COMPARE_HAS(COMPARE_MEASURE) | COMPARE_HAS(COMPARE_POSITION)),
                                     find_largest(s, COMPARE_MOTION)};
    for (size_t i = 0; i < COUNT_OF(choices); i++)
        if (choices[i] && choices[i]->of->size >= choices[i]->of->scale &&
            scaled_peak(choices[i]) >= TELLING_SHARE * scaled_peak(worst))
            return choices[i];
    return worst;
}

static mb_status tell(const change_survey *s, finding *of, changes_summary *out, diag *d)
{
    const change *worst = NULL;
    double largest = 0;
    for (size_t k = 0; k < s->pairing.quantities.count; k++) {
        const change *c = &s->changes[k];
        if (c->of->scale > 0 && (!worst || scaled_peak(c) > largest)) worst = c;
        largest = number_worst(largest, scaled_peak(c));
    }
    if (!worst || isnan(largest)) return MB_OK;
    const change *runaway = find_runaway(s), *told = runaway ? runaway : find_telling(s, worst);
    *out = (changes_summary){largest, runaway ? word_runaway(s, told) : word_largest(s, told)};
    if (!of) return MB_OK;
    add_table(s, of);
    return add_plots(s, told, of, d);
}

mb_status changes_report(const changes_request *request, finding_list *list, finding *of, changes_summary *out, diag *d)
{
    *out = (changes_summary){.largest = NAN};
    arena scratch = {0};
    const compare_options options = {.model = request->model, .kinds = COMPARE_MOTION};
    change_survey s = {.request = request, .list = list};
    pairing_progress progress;
    mb_status status = pairing_build(&scratch, request->before, request->accurate, &options, &s.pairing, d);
    if (status == MB_OK) status = pairing_scale(&s.pairing, d);
    s.changes = ARENA_NEW(&scratch, change, s.pairing.quantities.count);
    if (status == MB_OK && !s.changes) status = diag_no_memory(d);
    if (status == MB_OK)
        status = pairing_walk(&s.pairing, s.pairing.sides[pairing_followed_side(&s.pairing)].frames, take_time, &s,
                              &progress, d);
    if (status == MB_OK && s.times > 1) status = tell(&s, of, out, d);
    arena_free(&scratch);
    return status;
}
