/* batch/migrate/review.c: were FreeDyn's own results right, and what changes for the user? */
#include <math.h>

#include "base/number.h"
#include "base/text.h"
#include "batch/migrate/migration.h"
#include "compare/changes.h"
#include "verify/verify.h"

static bool archive_is_of_this_model(const migration *m)
{
    if (!m->archive || m->archive->ours || track_count(m->archive->frames) == 0) return false;
    for (size_t i = 0; i < m->archive->flaws.count; i++)
        if (m->archive->flaws.items[i].voids) return false;
    return true;
}

/* Where the files have no states, our copy of FreeDyn's method stands in for them. */
static mb_status verify_freedyn(migration *m)
{
    job *j = m->job;
    const size_t first = j->findings->all.count;
    mb_status status = MB_OK;
    if (archive_is_of_this_model(m) && track_layout(m->archive->frames)->width[FRAME_POSITION])
        status = physics_of_file(m->solved.model, m->archive, m->accurate_is_tight ? m->accurate : NULL, &j->limits,
                                 j->findings, &j->diagnostics);
    else if (m->legacy_finished && m->legacy->expectations.count == 0)
        status =
            verify_run(m->legacy, m->legacy_run.steps, NULL, SUBJECT_LEGACY, &j->limits, j->findings, &j->diagnostics);
    for (size_t i = first; i < j->findings->all.count; i++) {
        finding *f = j->findings->all.items[i];
        f->counts = false;
        if (f->verdict == VERDICT_FAIL && f->subject == SUBJECT_FILE && m->match->verdict == VERDICT_FAIL)
            f->message = finding_text(j->findings, "%s These results do not match the model, so they may be another's.",
                                      f->message);
    }
    return status;
}

/* FreeDyn's files if they are known to be this model's, or else our legacy run. */
static changes_request changes_from_freedyn(const migration *m, const mb_model *model, compare_side after)
{
    const compare_side legacy = {"legacy", m->legacy_run.steps, NULL};
    if (m->match->verdict != VERDICT_PASS)
        return (changes_request){.model = model, .before = legacy, .accurate = after};
    return (changes_request){model, {"FreeDyn", m->archive->frames, m->archive}, legacy, after};
}

/* The user's edits or --set may have made the YAML another model, whose legacy run says nothing about FreeDyn. */
static bool legacy_run_is_of_solved_model(const migration *m)
{
    const bool is_altered = m->edited || m->job->request->model.override_count > 0;
    return m->legacy_finished && (m->match->verdict == VERDICT_PASS || !is_altered);
}

static void word_changes(const migration *m, const changes_summary *summary, finding *f)
{
    finding_list *list = m->job->findings;
    const char *whose = f->subject == SUBJECT_FILE ? "FreeDyn's results" : "the results of FreeDyn's method";
    const char *percent = finding_text(list, "%s %%", number_rounded(100 * summary->largest, 3).text);
    f->part = "FreeDyn against a converged run";
    f->value = summary->largest;
    f->uncertainty = m->accurate_error;
    f->limit = m->job->limits.of[LIMIT_TWO_METHODS];
    f->verdict = migration_is_converged(m) ? verdict_judge(f->value, f->uncertainty, f->limit) : VERDICT_UNPROVEN;
    if (!migration_is_converged(m))
        f->message = finding_text(list,
                                  "How far the answer moves is not settled: the motion still changed when our steps "
                                  "were refined, as a chaotic one always does. Against our finest run: %s",
                                  summary->sentence);
    else if (f->verdict == VERDICT_PASS)
        f->message =
            finding_text(list, "The answer hardly moves: %s are within %s of an accurate solution.", whose, percent);
    else
        f->message = finding_text(list, "The answer moves. %s", summary->sentence);
    if (f->verdict == VERDICT_FAIL) f->cause = "give another answer when solved accurately";
    const char *settings = mb_settings_describe(&list->arena, &m->accurate_settings);
    if (settings) finding_detail(list, f, "The accurate run: %s.", settings);
}

/* The reports show FreeDyn's worst fault first, so that finding must also say what it means for the answer. */
static void tell_in_fault(finding_list *list, finding *fault, const finding *changes)
{
    finding_detail(list, fault, "%s", changes->message);
    fault->remedy = changes->remedy ? changes->remedy : "use the results of the YAML model";
}

static finding *worst_failure(const finding_list *list, size_t first)
{
    finding *worst = NULL;
    for (size_t i = first; i < list->all.count; i++) {
        finding *f = list->all.items[i];
        if (f->verdict == VERDICT_FAIL && (!worst || f->value / f->limit > worst->value / worst->limit)) worst = f;
    }
    return worst;
}

static mb_status report_changes(migration *m, finding *fault)
{
    job *j = m->job;
    if (!m->accurate || !legacy_run_is_of_solved_model(m)) return MB_OK;
    const changes_request request =
        changes_from_freedyn(m, m->solved.model, (compare_side){"modern", m->accurate, NULL});
    finding *f = finding_add(j->findings, CHECK_CONVERGENCE, request.before.file ? SUBJECT_FILE : SUBJECT_LEGACY);
    f->counts = false;
    f->message = "FreeDyn's results have nothing that could be held against an accurate run.";
    changes_summary summary = {0};
    mb_status status = changes_report(&request, j->findings, f, &summary, &j->diagnostics);
    if (status != MB_OK || !summary.sentence) return status;
    word_changes(m, &summary, f);
    if (m->match->verdict == VERDICT_FAIL) fault = NULL;
    if (fault || f->verdict == VERDICT_FAIL) status = migration_explain(m, fault, f);
    if (fault) tell_in_fault(j->findings, fault, f);
    return status;
}

static bool have_same_bodies(const mb_model *a, const mb_model *b)
{
    for (size_t i = 0; i < a->bodies.count && i < b->bodies.count; i++)
        if (!text_equal(a->bodies.items[i].name, b->bodies.items[i].name)) return false;
    return a->bodies.count == b->bodies.count;
}

static mb_status report_other_reading(migration *m)
{
    job *j = m->job;
    if (!migration_has_two_readings(m) || !m->legacy_finished || !isfinite(m->modern_share)) return MB_OK;
    changes_summary summary = {.sentence = "It has other bodies than the model that FreeDyn solved."};
    mb_status status = MB_OK;
    if (have_same_bodies(m->modern, m->legacy)) {
        const changes_request request =
            changes_from_freedyn(m, m->solved.model, (compare_side){"the author's reading", m->modern_run.steps, NULL});
        status = changes_report(&request, j->findings, m->conversion, &summary, &j->diagnostics);
    }
    if (status == MB_OK && summary.sentence)
        m->conversion->message = finding_text(j->findings, "%s What the author's reading changes: %s",
                                              m->conversion->message, summary.sentence);
    return status;
}

mb_status migration_review(migration *m)
{
    const size_t first = m->job->findings->all.count;
    mb_status status = verify_freedyn(m);
    if (status == MB_OK) status = report_changes(m, worst_failure(m->job->findings, first));
    return status == MB_OK ? report_other_reading(m) : status;
}
