/* batch/selftest/harmless.c: changes that leave the physics as it is must leave every verdict and figure as it is. Each
 * is made to a run that passes and to one that fails, so that a change can neither raise an alarm nor silence one. */
#include "batch/selftest/trial.h"

#define ROUNDING 1e-3 /* of its limit: below this a figure may be round-off, which does depend on units and origin */

typedef struct {
    const char *name, *description;
    const char *patch; /* to the parameters and points of rod_pendulum */
    bool (*edit)(const selftest_place *at, frame *step);
} harmless_change;

static bool negate_euler_parameters(const selftest_place *at, frame *step)
{
    const bool chosen = at->index % 3 == 0 || at->index % 7 == 1;
    for (size_t i = 3; chosen && i < 7; i++)
        step->part[FRAME_POSITION][i] *= -1;
    return true;
}

static const harmless_change changes[] = {
    {"millimetres_and_tonnes", "A pendulum is given in mm and t instead of m and kg.",
     "parameters: {length: 1000, mass: 0.001, g: 9810}"},
    {"grams_and_milliseconds", "A pendulum is given in g and ms instead of kg and s.",
     "parameters: {mass: 1000, g: 9.81e-6, duration: 4000, interval: 2}"},
    {"shifted_origin", "A pendulum hangs 20 m from the origin.", "points: {pivot: [12, -4, 15.5]}"},
    {"euler_parameters_negated", "In some frames the Euler parameters have the other sign, which is the same rotation.",
     .edit = negate_euler_parameters},
};

static size_t count(void)
{
    return COUNT_OF(changes);
}

static const char *case_name(arena *a, size_t index)
{
    return arena_text(a, changes[index].name);
}

/* `fault` may be NULL. */
static mb_status compare_verdicts(selftest_case *c, const harmless_change *change, const char *fault)
{
    finding_list before = {0}, after = {0};
    mb_status status = selftest_try(c, &(selftest_trial){"rod_pendulum", NULL, fault}, &before);
    if (status == MB_OK)
        status = selftest_try(c, &(selftest_trial){"rod_pendulum", change->patch, fault, change->edit}, &after);
    for (size_t i = 0; status == MB_OK && i < before.all.count; i++) {
        const finding *f = before.all.items[i];
        if (f->verdict == VERDICT_SKIPPED && i < after.all.count && after.all.items[i]->verdict == f->verdict) continue;
        const double figure = f->value > ROUNDING * f->limit ? f->value : 0;
        finding *row = selftest_demand_verdict(c, &after, (selftest_demand){f->check, f->verdict, figure});
        if (fault) row->part = finding_text(c->rows, "%s, solved with 3 %% more gravity", row->part);
    }
    finding_list_free(&before);
    finding_list_free(&after);
    return status;
}

static mb_status run(selftest_case *c, size_t index)
{
    c->record->description = finding_text(c->rows, "%s What is expected comes from the run without that change.",
                                          changes[index].description);
    const mb_status status = compare_verdicts(c, &changes[index], NULL);
    return status == MB_OK ? compare_verdicts(c, &changes[index], "gravity: [0, 0, =-1.03 * g]") : status;
}

const selftest_group selftest_harmless = {"harmless", count, case_name, run};
