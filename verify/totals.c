/* verify/totals.c: an island's total momentum against the impulses of gravity, loads and the reported reactions, with
 * moments about its moving centre of mass. This vouches for the reactions. With the defect d of an interval, the sum j
 * of the magnitudes of the impulses and the scale S,    e <- (e + d) S / (S + j),    x = |e| / S. */
#include <string.h>

#include "verify/ledger.h"
#include "verify/momentum.h"

typedef struct {
    mb_wrench defect;
    double impulses[MOMENTUM_HALVES];
} entry;

typedef struct {
    double t;
    entry of[];
} page;

typedef struct {
    double now[MOMENTUM_HALVES], largest[MOMENTUM_HALVES]; /* sums of the bodies' magnitudes */
    mb_vec3 error[MOMENTUM_HALVES];
} island_totals;

typedef struct {
    ledger book;
    island_totals *islands;
    bool has_reactions;
} totals_state;

static mb_status start(void *self, inspection *in, diag *d)
{
    totals_state *s = self;
    s->islands = ARENA_NEW(&in->arena, island_totals, in->rig->island_count);
    s->has_reactions = track_layout(in->seen.frames)->width[FRAME_MULTIPLIER] > 0;
    return ledger_open(&s->book, sizeof(page) + in->rig->island_count * sizeof(entry), &in->arena, d);
}

static void note_sizes(void *self, inspection *in, const station *here)
{
    totals_state *s = self;
    const model_rig *rig = in->rig;
    for (size_t b = 0; b < rig->body_count; b++) {
        const size_t i = rig->island_of[b];
        const island_state *whole = &here->islands[i];
        const double share = relative(rig->model->bodies.items[b].mass, in->scales[i].size.mass);
        const mb_vec3 own = mb_add_scaled(here->momenta[b].force, -share, whole->momentum.force);
        const mb_vec3 arm = mb_sub(sample_position(&here->at, b), whole->centre);
        s->islands[i].now[LINEAR] += mb_norm(here->momenta[b].force);
        s->islands[i].now[ANGULAR] += mb_norm(here->momenta[b].moment) + mb_norm(mb_cross(arm, own));
    }
    for (island_totals *island = s->islands; island < s->islands + rig->island_count; island++) {
        for (int half = 0; half < MOMENTUM_HALVES; half++) {
            island->largest[half] = fmax(island->largest[half], island->now[half]);
            island->now[half] = 0;
        }
    }
}

static void book(entry *to, mb_wrench impulse)
{
    to->defect = wrench_add_scaled(to->defect, -1, impulse);
    to->impulses[LINEAR] += mb_norm(impulse.force);
    to->impulses[ANGULAR] += mb_norm(impulse.moment);
}

static void close_interval(void *self, inspection *in, const interval *span)
{
    totals_state *s = self;
    const model_rig *rig = in->rig;
    page *record = s->book.record;
    if (span->sticks) return;
    record->t = span->to->at.t;
    for (size_t i = 0; i < rig->island_count; i++) {
        record->of[i] = (entry){wrench_add_scaled(span->to->islands[i].momentum, -1, span->from->islands[i].momentum)};
        book(&record->of[i],
             (mb_wrench){.force = mb_scale(span->length * in->scales[i].size.mass, rig->model->gravity)});
    }
    for (size_t b = 0; span->impact && b < rig->body_count; b++) {
        entry *island = &record->of[rig->island_of[b]];
        const mb_vec3 arm = mb_sub(sample_position(&span->from->at, b), span->from->islands[rig->island_of[b]].centre);
        const mb_wrench impact = wrench_add_moved((mb_wrench){0}, interval_impact_on(rig, span, b), arm);
        island->defect = wrench_add_scaled(island->defect, -1, impact);
    }
    /* An element's impulse is taken as a whole, so that it does not depend on the axes of its rows. */
    const size_t count = s->has_reactions ? rig->action_count : rig->load_count;
    mb_wrench impulse = {0};
    for (size_t i = 0; i < count; i++) {
        for (size_t k = 0; k < span->stencil_count; k++) {
            const station *near = span->stencil[k];
            const double size =
                i < rig->load_count ? span->impulse[i][k] : -span->weight[k] * near->reported[i - rig->load_count];
            impulse = wrench_add_scaled(impulse, size, near->net[i]);
        }
        const action *act = &rig->actions[i];
        if (i + 1 < count && act[1].element == act->element && act[1].island == act->island) continue;
        book(&record->of[act->island], impulse);
        impulse = (mb_wrench){0};
    }
    ledger_write(&s->book);
}

static bool applies(const totals_state *s, const balance_scales *scales)
{
    return !island_is_idle(scales) && scales->size.mass > 0 && (s->has_reactions || scales->row_count == 0);
}

static void report(inspection *in, int half, peak worst)
{
    const char *share = inspection_percent(in, worst.value, momentum_balance_limit(half));
    const char *forces = in->scales[worst.index].row_count > 0 ? "loads and the reported reactions" : "loads";
    inspection_add(in, (figure){.check = momentum_check(half),
                                .part = "totals",
                                .limit = momentum_balance_limit(half),
                                .value = worst.value,
                                .time = worst.time,
                                .element = in->scales[worst.index].name,
                                .statement = finding_text(in->list, "The total %s follows the %s to %s.",
                                                          momentum_name(half), forces, share),
                                .objection = finding_text(
                                    in->list, "The %s of %s does not follow the %s: it is off by %s at t = %.4g s.",
                                    momentum_name(half), inspection_island(in, worst.index), forces, share, worst.time),
                                .cause = "have a momentum that does not follow their loads and reactions"});
}

static mb_status finish(void *self, inspection *in, diag *d)
{
    totals_state *s = self;
    size_t judged = 0;
    bool lacks_reactions = false;
    for (size_t i = 0; i < in->rig->island_count; i++) {
        judged += applies(s, &in->scales[i]);
        lacks_reactions = lacks_reactions || (!s->has_reactions && in->scales[i].row_count > 0);
    }
    finding_series *series[MOMENTUM_HALVES] = {0};
    for (int half = 0; half < MOMENTUM_HALVES; half++) {
        if (lacks_reactions)
            finding_detail(in->list, in->findings[momentum_check(half)],
                           "The results hold no multipliers, so nothing here vouches for reaction forces.");
        if (judged == 0) continue;
        finding_plot *plot = inspection_plot(in, momentum_check(half), "Total momentum that no impulse explains",
                                             "share of the largest momentum", momentum_balance_limit(half));
        series[half] = finding_add_series(in->list, plot, momentum_name(half));
    }
    if (judged == 0) return MB_OK;

    peak worst[MOMENTUM_HALVES] = {0};
    const page *record = s->book.record;
    while (ledger_read(&s->book)) {
        for (int half = 0; half < MOMENTUM_HALVES; half++) {
            peak now = {0};
            for (size_t i = 0; i < in->rig->island_count; i++) {
                if (!applies(s, &in->scales[i])) continue;
                const double scale = momentum_scale(&in->scales[i], half, s->islands[i].largest[half]);
                mb_vec3 *error = &s->islands[i].error[half];
                *error = mb_scale(scale / (scale + record->of[i].impulses[half]),
                                  mb_add(*error, wrench_half(record->of[i].defect, half)));
                peak_note(&now, mb_norm(*error) / scale, record->t, i);
            }
            peak_note(&worst[half], now.value, now.time, now.index);
            finding_series_add(series[half], record->t, now.value);
        }
    }
    for (int half = 0; half < MOMENTUM_HALVES; half++)
        report(in, half, worst[half]);
    return ledger_status(&s->book, d);
}

static void release(void *self)
{
    ledger_close(&((totals_state *)self)->book);
}

const gauge totals_gauge = {sizeof(totals_state), start, note_sizes, NULL, close_interval, finish, release};
