/* verify/restitution.c: rigid contacts. At an impact the positions stand still, the gap is shut, and the velocities and
 * the energy change as Newton's law predicts from the state before it. In between no gap is negative, anywhere along
 * the path, and no closed contact pulls. */
#include "solver/events/watch.h"
#include "verify/gauge.h"

#define LEAST_DEPTH 1e-7 /* of the length: an overlap is looked for from here on */

typedef struct {
    size_t hits;
    double impulse, loss;
    double push; /* the largest force */
    peak pull;
} contact_record;

/* Of one island across one event. The sums are squares in the metric of the masses. */
typedef struct {
    double error, size, approach;
    double surplus; /* of the kinetic energy over the forecast */
    double moved;
    size_t contact; /* one that is hit, else one of the island's */
    bool has_contact;
} island_impact;

typedef struct {
    inspection *in;
    const interval *span;
    contact_record *records;
    island_impact *islands;
    size_t impacts, hidden;
    double first_hidden;
    peak velocity, energy, position, gap, depth; /* the index is a contact */
    double surplus;                              /* at the peak of `energy` */
    bool unhit;                                  /* at the peak of `velocity` no contact was hit */
    mb_watch watch;
    sample point;
    finding_series *depths;
} restitution_state;

/* A small sphere must not pass through another in a large mechanism. */
static double overlap_length(const model_rig *rig, size_t contact)
{
    const double size = rig->scene->contacts.items[contact].size, length = rig->impacts.contacts[contact].length;
    return size > 0 ? fmin(length, 100 * size) : length;
}

static void note_gaps(restitution_state *r, double t, const double *gaps)
{
    for (size_t i = 0; i < r->watch.count; i++)
        peak_note(&r->depth, number_worst(0, -gaps[i]) / overlap_length(r->in->rig, i), t, i);
}

static void read_path(void *context, double t, double *gaps)
{
    restitution_state *r = context;
    interval_state_at(r->in->rig, r->span, t, &r->point);
    mb_impacts_read(&r->in->rig->impacts, gaps);
    note_gaps(r, t, gaps);
}

static mb_status start(void *self, inspection *in, diag *d)
{
    restitution_state *r = self;
    const model_rig *rig = in->rig;
    if (rig->impacts.count == 0) return MB_OK;
    r->in = in;
    r->records = ARENA_NEW(&in->arena, contact_record, rig->impacts.count);
    r->islands = ARENA_NEW(&in->arena, island_impact, rig->island_count);
    r->watch = (mb_watch){rig->impacts.count, read_path, r};
    finding_plot *plot = inspection_plot(in, CHECK_RESTITUTION, "Deepest overlap of a rigid contact so far",
                                         "share of the size, or rad", LIMIT_OVERLAP);
    r->depths = finding_add_series(in->list, plot, "the worst contact");
    return mb_watch_allocate(&in->arena, &r->watch) && sample_allocate(rig, &in->arena, &r->point) ? MB_OK
                                                                                                   : diag_no_memory(d);
}

static void look_at_frame(void *self, inspection *in, const station *here)
{
    restitution_state *r = self;
    if (!r->in) return;
    note_gaps(r, here->at.t, here->gaps);
    finding_series_add(r->depths, here->at.t, r->depth.value);
    if (here->flags & FRAME_AFTER_HIDDEN_IMPACT && r->hidden++ == 0) r->first_hidden = here->at.t;
    for (size_t i = 0; i < r->watch.count; i++) {
        const int32_t row = in->rig->scene->contacts.items[i].row;
        const double pull = here->reported ? here->reported[row] : here->at.lambda[row];
        r->records[i].push = fmax(r->records[i].push, -pull);
        peak_note(&r->records[i].pull, number_worst(0, pull), here->at.t, i);
    }
}

/* Searches for anything deeper than the deepest so far, until there is none. */
static void follow_path(restitution_state *r, const interval *span)
{
    mb_watch watch = r->watch;
    watch.first = span->from->gaps;
    watch.last = span->to->gaps;
    r->span = span;
    mb_exit deeper;
    do {
        for (size_t i = 0; i < watch.count; i++)
            watch.lower[i] = -fmax(1.01 * r->depth.value, LEAST_DEPTH) * overlap_length(r->in->rig, i);
    } while (mb_watch_find_exit(&watch, span->from->at.t, span->to->at.t, &deeper));
}

static void sum_contacts(restitution_state *r, const interval *span)
{
    const model_rig *rig = r->in->rig;
    bool any = false;
    for (size_t i = 0; i < rig->impacts.count; i++) {
        const mb_contact *contact = &span->impact->contacts[i];
        island_impact *island = &r->islands[rig->impacts.contacts[i].island];
        if (!island->has_contact || contact->hit) island->contact = i;
        island->has_contact = true;
        r->records[i].impulse += contact->impulse;
        r->records[i].loss += contact->loss;
        if (!contact->hit) continue;
        any = true;
        r->records[i].hits++;
        if (contact->rate < 0) island->approach += contact->mass * contact->rate * contact->rate;
        peak_note(&r->gap, fabs(contact->gap) / contact->length, span->to->at.t, i);
    }
    r->impacts += any;
}

static void judge_impact(restitution_state *r, const interval *span)
{
    const inspection *in = r->in;
    const model_rig *rig = in->rig;
    const sample *from = &span->from->at, *to = &span->to->at;
    for (size_t i = 0; i < rig->island_count; i++)
        r->islands[i] = (island_impact){0};
    sum_contacts(r, span);
    for (size_t b = 0; b < rig->body_count; b++) {
        island_impact *island = &r->islands[rig->island_of[b]];
        const double after = rig_mass_square(rig, b, to->q, to->v, NULL);
        const double shift = mb_norm(mb_sub(sample_position(to, b), sample_position(from, b)));
        island->error += rig_mass_square(rig, b, to->q, to->v, span->impact->v);
        island->size += after + rig_mass_square(rig, b, to->q, from->v, NULL);
        island->surplus += (after - rig_mass_square(rig, b, to->q, span->impact->v, NULL)) / 2;
        island->moved = number_worst(
            island->moved, number_worst(shift / in->scales[rig->island_of[b]].size.length, mb_norm(span->turn[b])));
    }
    const double rounding = in->seen.digits > 0 ? fmax(1e-12, pow(10, 1 - in->seen.digits)) : 1e-12;
    for (size_t i = 0; i < rig->island_count; i++) {
        const island_impact *island = &r->islands[i];
        if (!island->has_contact) continue;
        const double scale = island->approach > 0 ? island->approach : 2 * in->scales[i].energy;
        const double error =
            relative(number_worst(0, sqrt(island->error) - rounding * sqrt(island->size)), sqrt(scale));
        const double surplus = relative(number_worst(0, fabs(island->surplus) - rounding * island->size), scale / 2);
        if (peak_note(&r->velocity, error, to->t, island->contact)) r->unhit = island->approach == 0;
        if (peak_note(&r->energy, surplus, to->t, island->contact)) r->surplus = island->surplus;
        peak_note(&r->position, island->moved, to->t, island->contact);
    }
}

static void close_interval(void *self, inspection *in, const interval *span)
{
    (void)in;
    restitution_state *r = self;
    if (span->impact)
        judge_impact(r, span);
    else if (r->in)
        follow_path(r, span);
}

static figure figure_of(const inspection *in, const char *part, limit_id limit, peak worst)
{
    return (figure){.check = CHECK_RESTITUTION,
                    .part = part,
                    .limit = limit,
                    .value = worst.value,
                    .time = worst.time,
                    .element = mb_contact_element(in->rig->scene, worst.index)->name,
                    .any_spacing = true,
                    .plain = true,
                    .cause = "have impacts that do not follow the law of restitution",
                    .remedy = "make sure that the results belong to this model and its `restitution`, and compute them "
                              "again with `plumbline run`"};
}

static void report_impacts(const restitution_state *r, inspection *in)
{
    finding_list *list = in->list;
    const char *all = r->impacts == 1 ? "the impact" : finding_text(list, "all %zu impacts", r->impacts);
    figure found = figure_of(in, "velocities", LIMIT_RESTITUTION, r->velocity);
    found.statement =
        finding_text(list, "The velocities after %s follow the law of restitution to %.2g.", all, found.value);
    found.objection =
        r->unhit
            ? finding_text(list,
                           "The velocities jump at t = %.9g s by %.2g of the typical speed, but no contact is hit.",
                           found.time, found.value)
            : finding_text(list,
                           "The velocities after the impact at \"%s\" at t = %.9g s are not those of a restitution "
                           "of %g: they are off by %.3g of the approach speed.",
                           found.element, found.time, in->rig->scene->contacts.items[r->velocity.index].restitution,
                           found.value);
    inspection_add(in, found);

    found = figure_of(in, "loss", LIMIT_RESTITUTION, r->energy);
    found.statement =
        finding_text(list, "The energy lost in %s follows the law of restitution to %.2g.", all, found.value);
    found.objection = finding_text(
        list, "The impact at \"%s\" at t = %.9g s leaves %.4g too %s energy, %.3g of that of the approach.",
        found.element, found.time, fabs(r->surplus), r->surplus > 0 ? "much" : "little", found.value);
    inspection_add(in, found);

    const bool moved = !(r->position.value <= r->gap.value);
    found = figure_of(in, "positions", LIMIT_RESTITUTION, moved ? r->position : r->gap);
    found.statement =
        finding_text(list, "The bodies touch and stand still during %s, to %.2g of their size.", all, found.value);
    found.objection = finding_text(
        list, "During the impact at \"%s\" at t = %.9g s %s by %.3g of the mechanism's size.", found.element,
        found.time, moved ? "a body moves" : "the bodies miss the point of touch", found.value);
    inspection_add(in, found);
}

static void report_overlap(const restitution_state *r, inspection *in)
{
    figure found = figure_of(in, "overlap", LIMIT_OVERLAP, r->depth);
    found.any_spacing = false;
    found.statement =
        finding_text(in->list, "No rigid contact overlaps by more than %.2g of the mechanism's size.", found.value);
    found.objection =
        finding_text(in->list,
                     "An impact is missed: at t = %.6g s the gap of \"%s\" is %.3g, an overlap of %.2g of "
                     "the mechanism's size.",
                     found.time, found.element, -found.value * overlap_length(in->rig, r->depth.index), found.value);
    found.cause = "have bodies that pass through a rigid contact";
    if (!in->seen.from_file) found.remedy = NULL;
    inspection_add(in, found);
}

/* Returns whether any contact was closed. */
static bool report_pull(const restitution_state *r, inspection *in)
{
    const model_rig *rig = in->rig;
    peak worst = {0};
    for (size_t i = 0; i < rig->impacts.count; i++) {
        const contact_record *record = &r->records[i];
        const island_scales *size = &in->scales[rig->impacts.contacts[i].island].size;
        const double arm = rig->scene->rows.items[rig->scene->contacts.items[i].row].angular ? size->length : 1;
        if (record->push > 0 || record->pull.value != 0)
            peak_note(&worst, relative(record->pull.value, fmax(arm * size->force, record->push)), record->pull.time,
                      i);
    }
    if (!worst.seen) return false;
    figure found = figure_of(in, "pull", LIMIT_PULL, worst);
    found.statement =
        finding_text(in->list, "No closed contact pulls by more than %.2g of the largest force.", found.value);
    found.objection = finding_text(
        in->list, "The contact \"%s\" sticks: at t = %.6g s it pulls with %.3g, %.2g of the largest force.",
        found.element, found.time, r->records[worst.index].pull.value, found.value);
    found.cause = "have a rigid contact that pulls";
    if (!in->seen.from_file) found.remedy = NULL;
    inspection_add(in, found);
    return true;
}

static void report_hidden(const restitution_state *r, inspection *in)
{
    figure found = figure_of(in, "both sides", LIMIT_RESTITUTION, (peak){0});
    found.obstacle =
        in->seen.given_velocities
            ? finding_text(in->list,
                           "An impact falls between two rows in %zu place%s, first before t = %.6g s, so "
                           "nothing shows the velocities on its two sides. The balances restart after each.",
                           r->hidden, r->hidden == 1 ? "" : "s", r->first_hidden)
            : "The results hold no velocities, so their impacts cannot be judged.";
    found.remedy =
        "write two rows with velocities at the time of each impact, before and after it, as `plumbline run` does";
    inspection_add(in, found);
}

static void tabulate(const restitution_state *r, inspection *in)
{
    static const char *const heading[] = {"contact", "restitution", "impacts",
                                          "impulse", "energy lost", "largest force"};
    const model_rig *rig = in->rig;
    finding_table *table =
        finding_add_table(in->list, in->findings[CHECK_RESTITUTION],
                          "Rigid contacts, by Newton's law for all that touch at once", COUNT_OF(heading));
    for (size_t i = 0; i < COUNT_OF(heading); i++)
        finding_cell(in->list, table, "%s", heading[i]);
    for (size_t i = 0; i < rig->impacts.count; i++) {
        const mb_scene_contact *contact = &rig->scene->contacts.items[i];
        finding_cell(in->list, table, "%s", rig_action_name(rig, rig->load_count + (size_t)contact->row));
        finding_cell(in->list, table, "%g", contact->restitution);
        finding_cell(in->list, table, "%zu", r->records[i].hits);
        finding_cell(in->list, table, "%.6g", r->records[i].impulse);
        finding_cell(in->list, table, "%.6g", r->records[i].loss);
        finding_cell(in->list, table, "%.6g", r->records[i].push);
    }
}

static mb_status finish(void *self, inspection *in, diag *d)
{
    (void)d;
    const restitution_state *r = self;
    in->absent[CHECK_RESTITUTION] = r->in ? "No rigid contact closed, at a frame or along the path between two."
                                          : "The model has no rigid contact.";
    if (!r->in) return MB_OK;
    const bool blind = r->hidden > 0 || !in->seen.given_velocities;
    const bool struck = r->impacts > 0 || r->velocity.value > in->limits->of[LIMIT_RESTITUTION];
    if (struck && in->seen.given_velocities) report_impacts(r, in);
    if (blind) report_hidden(r, in);
    if (report_pull(r, in) || struck || blind || !(r->depth.value <= LEAST_DEPTH)) {
        report_overlap(r, in);
        tabulate(r, in);
    } else {
        in->findings[CHECK_RESTITUTION]->plots.count = 0;
    }
    return MB_OK;
}

const gauge restitution_gauge = {.size = sizeof(restitution_state),
                                 .start = start,
                                 .frame = look_at_frame,
                                 .interval = close_interval,
                                 .finish = finish};
