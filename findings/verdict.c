/* findings/verdict.c: how figures become verdicts and verdicts roll up, and the names that users script against. */
#include <math.h>

#include "base/text.h"
#include "findings/finding.h"

static const char *const verdict_names[] = {"pass", "fail", "error", "unproven", "skipped", "waived"};
static const char *const subject_names[] = {"modern", "legacy", "file"};
static const char *const news_names[] = {"none", "new", "fixed", "still_failing"};
static const char *const check_names[CHECK_COUNT] = {
    [CHECK_CONVERSION] = "conversion",
    [CHECK_RUN] = "run",
    [CHECK_MATCH] = "match",
    [CHECK_ENERGY] = "energy",
    [CHECK_LINEAR_MOMENTUM] = "linear_momentum",
    [CHECK_ANGULAR_MOMENTUM] = "angular_momentum",
    [CHECK_CONSTRAINTS] = "constraints",
    [CHECK_RESTITUTION] = "restitution",
    [CHECK_PENDULUM_PERIOD] = "pendulum_period",
    [CHECK_REFERENCE] = "reference",
    [CHECK_CONVERGENCE] = "convergence",
    [CHECK_BASELINE] = "baseline",
};

verdict verdict_judge(double value, double uncertainty, double limit)
{
    if (isnan(value) || value == INFINITY || value - uncertainty > limit) return VERDICT_FAIL;
    return value + uncertainty <= limit ? VERDICT_PASS : VERDICT_UNPROVEN;
}

verdict verdict_worst(verdict a, verdict b)
{
    static const int weight[] = {[VERDICT_SKIPPED] = 0,  [VERDICT_WAIVED] = 1, [VERDICT_PASS] = 2,
                                 [VERDICT_UNPROVEN] = 3, [VERDICT_FAIL] = 4,   [VERDICT_ERROR] = 5};
    return weight[a] >= weight[b] ? a : b;
}

bool verdict_needs_attention(verdict v)
{
    return v == VERDICT_ERROR || v == VERDICT_FAIL || v == VERDICT_UNPROVEN;
}

bool check_is_physics(check_id check)
{
    return check != CHECK_CONVERSION && check != CHECK_RUN && check != CHECK_MATCH && check != CHECK_BASELINE;
}

verdict finding_list_verdict(const finding_list *list)
{
    verdict worst = list->arena.failed ? VERDICT_ERROR : VERDICT_PASS;
    bool measured = false;
    for (size_t i = 0; i < list->all.count; i++) {
        const finding *f = list->all.items[i];
        if (!f->counts) continue;
        worst = verdict_worst(worst, f->verdict);
        if (f->check != CHECK_CONVERSION && f->check != CHECK_RUN && f->verdict != VERDICT_SKIPPED) measured = true;
    }
    return measured ? worst : verdict_worst(worst, VERDICT_UNPROVEN);
}

int verdict_exit_code(verdict v)
{
    return v == VERDICT_FAIL ? 1 : v == VERDICT_ERROR ? 2 : v == VERDICT_UNPROVEN ? 3 : 0;
}

const char *verdict_name(verdict v)
{
    return verdict_names[v];
}

const char *check_name(check_id check)
{
    return check_names[check];
}

const char *subject_name(finding_subject subject)
{
    return subject_names[subject];
}

const char *news_name(finding_news news)
{
    return news_names[news];
}

static int index_of(const char *name, const char *const *names, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (text_equal(name, names[i])) return (int)i;
    return -1;
}

bool verdict_from_name(const char *name, verdict *out)
{
    const int index = index_of(name, verdict_names, COUNT_OF(verdict_names));
    if (index >= 0) *out = (verdict)index;
    return index >= 0;
}

bool check_from_name(const char *name, check_id *out)
{
    const int index = index_of(name, check_names, COUNT_OF(check_names));
    if (index >= 0) *out = (check_id)index;
    return index >= 0;
}

bool subject_from_name(const char *name, finding_subject *out)
{
    const int index = index_of(name, subject_names, COUNT_OF(subject_names));
    if (index >= 0) *out = (finding_subject)index;
    return index >= 0;
}

bool news_from_name(const char *name, finding_news *out)
{
    const int index = index_of(name, news_names, COUNT_OF(news_names));
    if (index >= 0) *out = (finding_news)index;
    return index >= 0;
}
