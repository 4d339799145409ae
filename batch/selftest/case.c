#include "batch/selftest/case.h"

#include <math.h>

#include "batch/physics.h"
#include "reports/text/wording.h"

finding *selftest_row(selftest_case *c, check_id check, const char *what, const char *expected, const char *obtained,
                      bool met)
{
    finding *row = finding_add(c->rows, check, SUBJECT_MODERN);
    row->verdict = met ? VERDICT_PASS : VERDICT_FAIL;
    row->part = finding_text(c->rows, "%s", what);
    row->expected = finding_text(c->rows, "%s", expected);
    row->obtained = finding_text(c->rows, "%s", obtained);
    row->message = finding_text(c->rows, "Expected %s, obtained %s.", expected, obtained);
    return row;
}

finding *selftest_demand_number(selftest_case *c, const char *what, double expected, double obtained, double tolerance)
{
    const double deviation = fabs(obtained - expected);
    finding *row = selftest_row(c, CHECK_REFERENCE, what, number_rounded(expected, 10).text,
                                number_rounded(obtained, 10).text, deviation <= tolerance);
    row->value = deviation;
    row->limit = tolerance;
    return row;
}

static const finding *find_check(const finding_list *found, check_id check)
{
    for (size_t i = 0; i < found->all.count; i++)
        if (found->all.items[i]->check == check) return found->all.items[i];
    return NULL;
}

static void take_figures(selftest_case *c, finding *row, const finding *from)
{
    row->value = from->value;
    row->limit = from->limit;
    row->time = from->time;
    row->message = finding_text(c->rows, "%s", from->message);
}

finding *selftest_demand_verdict(selftest_case *c, const finding_list *found, selftest_demand demand)
{
    const finding *f = find_check(found, demand.check);
    const char *expected = verdict_name(demand.verdict), *obtained = f ? verdict_name(f->verdict) : "no finding";
    bool met = f && f->verdict == demand.verdict;
    if (f && demand.figure > 0) {
        met = met && fabs(f->value / demand.figure - 1) <= SELFTEST_FIGURE_BAND;
        expected = finding_text(c->rows, "%s at about %s", expected, wording_figure(demand.figure).text);
        obtained = finding_text(c->rows, "%s at %s", obtained, wording_figure(f->value).text);
    }
    finding *row = selftest_row(c, demand.check, wording_check(demand.check), expected, obtained, met);
    if (f) take_figures(c, row, f);
    return row;
}

void selftest_demand_sound(selftest_case *c, const finding_list *found)
{
    const verdict overall = finding_list_verdict(found);
    finding *row = selftest_row(c, CHECK_REFERENCE, "all checks, without the fault", verdict_name(VERDICT_PASS),
                                verdict_name(overall), overall == VERDICT_PASS);
    double share = 0;
    const finding *worst = physics_worst(found, 0, &share);
    if (!worst) return;
    take_figures(c, row, worst);
    if (overall == VERDICT_PASS)
        row->message = finding_text(c->rows, "Nearest to its limit is %s.", wording_check(worst->check));
}
