#include "reports/overview/attention.h"

#include <math.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/lookup.h"
#include "reports/text/html.h"
#include "reports/text/outcome.h"
#include "reports/text/prose.h"
#include "reports/text/wording.h"
#include <string.h>

/* A longer group is folded. The news is what the page is opened for, so it may be longer. */
enum { MOST_UNFOLDED = 5, MOST_UNFOLDED_NEWS = 25 };

typedef enum { NEWS, FAILURES, UNPROVEN, FREEDYN, WAIVERS, NEAR_LIMIT, CARRIED, TOPICS } topic;

typedef struct {
    const model_record *record;
    const finding *finding; /* may be NULL */
    const char *text;
} entry;

typedef struct {
    topic topic;
    verdict colour;
    const char *cause; /* completes "31 models ..." */
    size_t order, models;
    ARENA_LIST(entry) entries;
} group;

typedef struct {
    arena *arena;
    ARENA_LIST(group) groups;
    lookup index;
    const char *today;
} agenda;

static void file_under(agenda *all, topic under, verdict colour, const char *cause, entry added)
{
    const char *key = wording_format(all->arena, "%d %d %s", under, colour, cause);
    const size_t at = lookup_add_name(&all->index, all->arena, key, all->groups.count);
    group *fresh = at == all->groups.count ? ARENA_PUSH(all->arena, all->groups) : NULL;
    if (fresh) *fresh = (group){under, colour, cause, .order = at};
    if (at >= all->groups.count) return;
    group *g = &all->groups.items[at];
    g->models += g->entries.count == 0 || g->entries.items[g->entries.count - 1].record != added.record;
    entry *slot = ARENA_PUSH(all->arena, g->entries);
    if (slot) *slot = added;
}

static const char *cause_of(arena *a, const finding *f, verdict v)
{
    if (!f || f->verdict != v) return "have no check that was measured";
    if (f->cause) return f->cause;
    const char *form = v == VERDICT_FAIL ? "fail" : v == VERDICT_ERROR ? "end in an error in" : "lack the evidence for";
    return wording_format(a, "%s the %s check", form, wording_check(f->check));
}

static void file_news(agenda *all, const model_record *record)
{
    arena *a = all->arena;
    const char *changes = wording_sentence(a, wording_changes(a, record));
    const finding *told = model_record_newsworthy(record);
    if (told) {
        const bool is_new = told->news == NEWS_NEW;
        const char *what = told->waiver.obstacle ? wording_waiver(a, told) : told->message;
        file_under(all, NEWS, is_new ? VERDICT_FAIL : VERDICT_PASS, is_new ? "are newly in trouble" : "are fixed",
                   (entry){record, told, wording_format(a, "%s %s", what, changes)});
    } else if (record->changed.added || record->changed.model || record->changed.data) {
        const char *text = wording_format(a, "%s Verdict: %s.", changes, verdict_name(model_record_verdict(record)));
        file_under(all, NEWS, VERDICT_SKIPPED, record->changed.added ? "are new" : "were edited",
                   (entry){record, NULL, text});
    }
}

bool attention_waiver_is_ending(const finding *f, const char *today)
{
    time_t now, last;
    return f->verdict == VERDICT_WAIVED && clock_read(today, &now) && clock_read(f->waiver.expires, &last) &&
           difftime(last, now) <= ATTENTION_WAIVER_DAYS * CLOCK_DAY;
}

static void file_margins(agenda *all, const model_record *record, const finding *f)
{
    arena *a = all->arena;
    const char *title = wording_title(a, record, f);
    if (f->verdict == VERDICT_WAIVED) {
        const bool expiring = attention_waiver_is_ending(f, all->today);
        file_under(all, WAIVERS, expiring ? VERDICT_UNPROVEN : VERDICT_WAIVED,
                   expiring ? "have a waiver that is about to expire" : "pass only under a waiver",
                   (entry){record, f,
                           wording_format(a, "%s is at %s, against a limit of %s. %s", title, wording_value(f).text,
                                          wording_figure(f->limit).text, wording_waiver(a, f))});
    } else if (f->verdict == VERDICT_PASS && f->creeping) {
        file_under(all, NEAR_LIMIT, VERDICT_UNPROVEN, "creep towards a limit",
                   (entry){record, f, wording_format(a, "%s: %s", title, f->creeping)});
    } else if (f->verdict == VERDICT_PASS && finding_share_of_limit(f) >= ATTENTION_NEAR_LIMIT) {
        file_under(all, NEAR_LIMIT, VERDICT_SKIPPED, "pass narrowly",
                   (entry){record, f, wording_format(a, "%s is at %s.", title, wording_share(a, f))});
    }
}

static void file_model(agenda *all, const model_record *record)
{
    arena *a = all->arena;
    const verdict v = model_record_verdict(record);
    const finding *decisive = model_record_decisive(record), *fault = model_record_freedyn_fault(record);
    const finding *shift = model_record_shift(record);
    const bool moves = shift && shift->verdict == VERDICT_FAIL;
    file_news(all, record);
    if (v != VERDICT_PASS)
        file_under(all, v == VERDICT_UNPROVEN ? UNPROVEN : FAILURES, v, cause_of(a, decisive, v),
                   (entry){record, decisive, outcome_reason(a, record)});
    if (fault)
        file_under(all, FREEDYN, VERDICT_UNPROVEN, cause_of(a, fault, VERDICT_FAIL),
                   (entry){record, NULL, moves ? shift->message : fault->message});
    else if (moves)
        file_under(all, FREEDYN, VERDICT_SKIPPED, "give another answer when solved accurately",
                   (entry){record, NULL, shift->message});
    for (size_t i = 0; i < record->findings.all.count; i++)
        if (record->findings.all.items[i]->counts) file_margins(all, record, record->findings.all.items[i]);
}

static int by_urgency(const void *a, const void *b)
{
    const group *first = a, *second = b;
    if (first->topic != second->topic) return first->topic < second->topic ? -1 : 1;
    if (first->topic != FAILURES && first->colour != second->colour)
        return verdict_worst(first->colour, second->colour) == first->colour ? -1 : 1;
    if (first->models != second->models) return first->models > second->models ? -1 : 1;
    return first->order < second->order ? -1 : 1;
}

/* For entries that all have a finding: the worst verdict first, and then by name. */
static int by_verdict(const void *a, const void *b)
{
    const entry *first = a, *second = b;
    const verdict one = first->finding->verdict, other = second->finding->verdict;
    if (one == other) return strcmp(first->record->name, second->record->name);
    return verdict_worst(one, other) == one ? -1 : 1;
}

static void write_group(text_buffer *out, arena *a, const group *g)
{
    text_format(out, "<details class=\"group %s\"%s>", verdict_name(g->colour),
                g->entries.count <= (g->topic == NEWS ? MOST_UNFOLDED_NEWS : MOST_UNFOLDED) ? " open" : "");
    html_element(out, "summary", NULL, wording_cause(a, g->models, g->cause));
    const char *remedy = g->topic == FAILURES || g->topic == UNPROVEN ? "" : NULL;
    text_add(out, "<ul>\n");
    for (size_t i = 0; i < g->entries.count; i++) {
        const entry *e = &g->entries.items[i];
        const char *own = e->finding ? e->finding->remedy : NULL;
        if (remedy) remedy = i == 0 || text_equal(remedy, own) ? own : NULL;
        text_add(out, "<li><span>");
        html_link(out, e->record->note, e->record->name);
        text_add(out, "</span> <span>");
        if (e->finding) html_trend(out, e->finding);
        if (e->finding && g->topic == NEWS) {
            html_badge(out, e->finding->verdict, verdict_name(e->finding->verdict));
            text_add_char(out, ' ');
        }
        prose_html(out, e->text);
        text_add(out, "</span></li>\n");
    }
    text_add(out, "</ul>");
    if (remedy) html_paragraph(out, "small", wording_format(a, "What to do: %s", wording_sentence(a, remedy)));
    text_add(out, "</details>\n");
}

static void file_removed(agenda *all, const char *name)
{
    model_record *stand_in = ARENA_NEW(all->arena, model_record, 1);
    if (!stand_in) return;
    stand_in->name = name;
    file_under(all, NEWS, VERDICT_SKIPPED, "are no longer there", (entry){stand_in, NULL, ""});
}

void attention_write(text_buffer *out, arena *a, const batch_record *batch)
{
    static const char *const headings[TOPICS] = {
        "Since the run before", "Failures, by cause", "Unproven", "Faults in FreeDyn's own results", "Waivers",
        "Near their limit",     "Not run again"};
    agenda all = {.arena = a, .today = batch->date};
    for (size_t i = 0; i < batch->models.count; i++)
        file_model(&all, batch->models.items[i]);
    for (size_t i = 0; i < batch->removed.count; i++)
        file_removed(&all, batch->removed.items[i]);
    for (size_t i = 0; i < batch->carried.count; i++) {
        const model_record *record = batch->carried.items[i];
        file_under(&all, CARRIED, VERDICT_SKIPPED, "passed earlier",
                   (entry){record, NULL, wording_date(a, record->date)});
    }
    if (all.groups.count > 1) qsort(all.groups.items, all.groups.count, sizeof(group), by_urgency);
    for (size_t i = 0; i < all.groups.count; i++) {
        const group *g = &all.groups.items[i];
        if (i == 0 || g->topic != g[-1].topic) {
            html_element(out, "h2", NULL, headings[g->topic]);
            if (g->topic == FREEDYN)
                html_paragraph(out, "small",
                               "These do not count against the migration, but the converted models give "
                               "other answers than you are used to. Each note says by how much.");
        }
        if (g->topic == NEWS && g->colour == VERDICT_FAIL)
            qsort(g->entries.items, g->entries.count, sizeof(entry), by_verdict);
        write_group(out, a, g);
    }
}
