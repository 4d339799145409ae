#include "findings/waiver.h"

#include <math.h>
#include <string.h>

#include "base/text.h"

bool waiver_has_expired(const char *expires, const char *today)
{
    return !expires || strncmp(today, expires, strlen(expires)) > 0;
}

static bool concerns(const waiver *w, check_id check, const finding_trouble *trouble)
{
    return w->check == check && (!w->part || text_equal(w->part, trouble->part)) &&
           (!w->element || text_equal(w->element, trouble->element));
}

/* NULL if the waiver holds. */
static const char *obstacle_to(const waiver *w, const finding_trouble *trouble, const char *today)
{
    if (waiver_has_expired(w->expires, today)) return "it has expired";
    if (!isfinite(trouble->value)) return "this failure has no figure to hold against its ceiling";
    return trouble->value <= w->ceiling ? NULL : "the figure is above its ceiling";
}

/* Of those that concern the trouble, one that holds if there is any, and then the one that lasts longest. */
static const waiver *best_for(const waiver_list *waivers, check_id check, const finding_trouble *trouble,
                              const char *today)
{
    const waiver *best = NULL;
    for (size_t i = 0; i < waivers->count; i++) {
        const waiver *w = &waivers->items[i];
        if (!concerns(w, check, trouble)) continue;
        const bool holds = !obstacle_to(w, trouble, today), best_holds = best && !obstacle_to(best, trouble, today);
        if (!best || (holds == best_holds ? strcmp(w->expires, best->expires) > 0 : holds)) best = w;
    }
    return best;
}

static const char *describe(finding_list *list, const finding_trouble *trouble)
{
    const char *what = trouble->part ? finding_text(list, "the part \"%s\"", trouble->part) : "another part";
    if (trouble->element) what = finding_text(list, "%s (%s)", what, trouble->element);
    if (trouble->verdict != VERDICT_FAIL) return finding_text(list, "%s is %s", what, verdict_name(trouble->verdict));
    if (!isfinite(trouble->value)) return finding_text(list, "%s fails too, without a figure", what);
    return finding_text(list, "%s fails too, with %.3g, which no waiver covers", what, trouble->value);
}

static void hold_against(const waiver_list *waivers, const char *today, finding_list *list, finding *f)
{
    /* A failure whose figure is within its limit has another reason than the figure. */
    const double value = f->value > f->limit ? f->value + fmax(f->uncertainty, 0) : NAN;
    const finding_trouble shown = {f->verdict, f->part, f->element, value};
    const waiver *w = best_for(waivers, f->check, &shown, today);
    if (!w) return;
    f->waiver = (finding_waiver){arena_text(&list->arena, w->reason), arena_text(&list->arena, w->expires), w->ceiling,
                                 obstacle_to(w, &shown, today)};
    if (waiver_has_expired(w->expires, today)) f->cause = "have a waiver that has expired";
    for (size_t i = 0; !f->waiver.obstacle && i < f->further.count; i++) {
        const finding_trouble *trouble = &f->further.items[i];
        const waiver *own = trouble->verdict == VERDICT_FAIL ? best_for(waivers, f->check, trouble, today) : NULL;
        if (!own || obstacle_to(own, trouble, today))
            f->waiver.obstacle = describe(list, trouble);
        else if (f->waiver.expires && strcmp(own->expires, f->waiver.expires) < 0)
            f->waiver.expires = finding_text(list, "%s", own->expires);
    }
    if (!f->waiver.obstacle) f->verdict = VERDICT_WAIVED;
}

static void remark_if_idle(const waiver *w, const finding_list *findings, diag *d)
{
    const finding *passed = NULL;
    for (size_t i = 0; i < findings->all.count; i++) {
        const finding *f = findings->all.items[i];
        if (!f->counts || f->check != w->check) continue;
        if (f->verdict == VERDICT_PASS) passed = f;
        if (f->verdict != VERDICT_FAIL || f->waiver.reason) continue;
        diag_warning(d, w->where, "this waiver does not apply: what fails is the part \"%s\" of the element \"%s\"",
                     f->part ? f->part : "", f->element ? f->element : "");
        diag_remedy(d, "correct its part or element, if that failure is the one that you mean");
        return;
    }
    if (passed) diag_note(d, w->where, "the waiver for %s is not needed: this model passes", check_name(w->check));
}

void waivers_apply(const waiver_list *waivers, const char *today, finding_list *findings, diag *d)
{
    for (size_t i = 0; i < findings->all.count; i++) {
        finding *f = findings->all.items[i];
        if (f->counts && f->verdict == VERDICT_FAIL) hold_against(waivers, today, findings, f);
    }
    for (size_t i = 0; i < waivers->count; i++)
        remark_if_idle(&waivers->items[i], findings, d);
}
