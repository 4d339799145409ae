/* batch/converge/opinion.c: a fault that all of one method's runs share survives any refinement, so an integrator of
 * another family solves the model too. */
#include "batch/converge/study.h"
#include "batch/physics.h"

/* The other method gives up after so many attempts. Steps are counted, not seconds, so that the verdict does not depend
 * on the machine. */
enum { SPARE_ATTEMPTS = 20000, ATTEMPTS_PER_FINE_STEP = 5, ROWS = 2000 };

/* Where the two differ, the second is tried, in case the other method's own error was to blame. */
static const double tolerances[] = {1e-7, 1e-10};

typedef struct {
    trial run;
    agreement judged;
} opinion;

static void opinion_free(opinion *o)
{
    agreement_free(&o->judged);
    trial_free(&o->run);
}

/* Leaves out->judged empty if the integrator does not get to the end, and says why in `trouble`. */
static mb_status ask(const convergence_study *s, const mb_integrator *other, double tolerance, opinion *out,
                     diag *trouble)
{
    job *j = s->job;
    mb_settings settings = study_settings_for(s, other, tolerance);
    settings.output_step = s->end / ROWS;
    const trial_bounds bounds = {.attempts =
                                     SPARE_ATTEMPTS + ATTEMPTS_PER_FINE_STEP * s->runs[RUN_FINE].statistics.steps};
    *out = (opinion){0};
    if (trial_run(s->model, (mb_run_options){.settings = &settings}, s->parts, bounds, &out->run, trouble) != MB_OK)
        return MB_OK;
    agreement_request request = {
        AGREEMENT_TWO_METHODS,
        {finding_text(j->findings, "the run by %s", other->name), out->run.frames, NULL},
        {finding_text(j->findings, "the run by %s", s->integrator->name), s->runs[RUN_COARSE].frames, NULL},
        {.model = s->model, .limit = j->limits.of[LIMIT_TWO_METHODS], .kinds = COMPARE_MOTION, .until = s->end}};
    return agreement_judge(&request, &out->judged, &j->diagnostics);
}

static mb_status ask_twice(const convergence_study *s, const mb_integrator *other, opinion *out, diag *trouble)
{
    mb_status status = ask(s, other, tolerances[0], out, trouble);
    if (status != MB_OK || !out->judged.pointwise || out->judged.verdict == VERDICT_PASS) return status;
    opinion tighter;
    status = ask(s, other, tolerances[1], &tighter, NULL);
    opinion_free(tighter.judged.pointwise ? out : &tighter);
    if (tighter.run.frames) *out = tighter;
    return status;
}

static finding *report_opinion(const convergence_study *s, const opinion *o, finding_subject subject)
{
    finding_list *list = s->job->findings;
    finding *f = agreement_report(&o->judged, CHECK_CONVERGENCE, subject, list);
    const char *described = mb_settings_describe(&list->arena, &o->run.settings);
    f->message = finding_text(list, "Second opinion: %s", f->message);
    finding_detail(list, f, "The other run took %zu steps: %s.", o->run.statistics.steps, described ? described : "");
    if (f->verdict != VERDICT_FAIL) return f;
    f->remedy = "Shorten the steps until the refinement passes. If the two still differ then, trust neither, and see "
                "what `verify` says of each.";
    f->cause = "get other results from another integrator";
    return f;
}

static bool family_was_asked(const integrator_list *candidates, size_t index)
{
    for (size_t i = 0; i < index; i++)
        if (candidates->items[i]->family == candidates->items[index]->family) return true;
    return false;
}

mb_status study_second_opinion(convergence_study *s)
{
    finding_list *list = s->job->findings;
    const finding_subject subject = physics_subject(s->model);
    const integrator_list candidates = study_controlled_integrators(s);
    const char *refusals = "";
    finding *f = NULL;
    mb_status status = MB_OK;
    for (size_t i = 0; status == MB_OK && !f && i < candidates.count; i++) {
        const mb_integrator *other = candidates.items[i];
        if (other->family == s->integrator->family || family_was_asked(&candidates, i)) continue;
        opinion o;
        diag trouble = {0};
        status = ask_twice(s, other, &o, &trouble);
        const diag_entry *error = diag_first_error(&trouble);
        if (status == MB_OK && o.judged.pointwise)
            f = report_opinion(s, &o, subject);
        else
            refusals = finding_text(list, "%s%s%s gave up after %zu steps: %s.", refusals, *refusals ? " " : "",
                                    other->name, o.run.statistics.steps, error ? error->message : "out of memory");
        opinion_free(&o);
        diag_free(&trouble);
    }
    if (status != MB_OK) return status;
    if (!f) {
        f = finding_add(list, CHECK_CONVERGENCE, subject);
        f->verdict = VERDICT_SKIPPED;
        f->message = "No second opinion: no integrator of another family can run this model, so the verdict rests on "
                     "the refinement alone.";
    }
    f->part = "two methods";
    if (*refusals) finding_detail(list, f, "%s", refusals);
    return MB_OK;
}
