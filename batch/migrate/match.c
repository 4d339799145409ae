/* batch/migrate/match.c: the YAML from disk, computed as FreeDyn computes, against FreeDyn's files. */
#include <math.h>

#include "base/number.h"
#include "batch/agreement/agreement.h"
#include "batch/migrate/migration.h"
#include "batch/yaml_output.h"
#include "model/yaml.h"

static mb_status read_freedyn_reading(migration *m, doc **tree)
{
    diag *d = &m->job->diagnostics;
    const char *path = m->yaml_path;
    mb_status status = MB_OK;
    if (migration_has_two_readings(m)) {
        status = migration_freedyn_file(m, "freedyn-reading.yaml", &path);
        if (status == MB_OK) status = yaml_output_write(m->solved.source, path, true, d);
        if (status == MB_OK) model_record_add_file(m->job->record, "yaml", path);
    }
    return status == MB_OK ? doc_read_yaml(path, tree, d) : status;
}

static mb_status load_legacy_model(migration *m)
{
    doc *tree = NULL;
    diag d = {0};
    mb_status status = read_freedyn_reading(m, &tree);
    if (status == MB_OK) status = fds_apply_legacy_settings(m->solved.source, tree, &d);
    if (status == MB_OK) status = mb_model_load(tree, &m->legacy, &d);
    if (status != MB_OK) diag_append(&m->job->diagnostics, &d);
    diag_free(&d);
    doc_free(tree);
    return status;
}

static void run_legacy(migration *m, diag *of_run)
{
    unsigned parts = PHYSICS_STEP_PARTS;
    for (unsigned part = 0; m->archive && part < FRAME_CHANNEL; part++)
        if (track_layout(m->archive->frames)->width[part]) parts |= FRAME_HAS(part);
    m->legacy_finished = mb_record(m->legacy, NULL, parts, parts, &m->legacy_run, of_run) == MB_OK;
}

static bool has_flaw(const result_file *file, result_flaw_kind kind)
{
    for (size_t i = 0; i < file->flaws.count; i++)
        if (file->flaws.items[i].kind == kind) return true;
    return false;
}

/* Where FreeDyn broke off, ours does so too, at about the same time. The finding cannot pass then. */
static double common_end(const migration *m)
{
    const bool both_stop =
        !m->legacy_finished && track_end_time(m->archive->frames) < (1 - 1e-9) * m->legacy->settings.end_time;
    if (!both_stop && !has_flaw(m->archive, FLAW_INCOMPLETE)) return 0;
    const double end = fmin(track_end_time(m->archive->frames), track_end_time(m->legacy_run.steps));
    return end > 0 && end < m->legacy->settings.end_time ? end : 0;
}

/* The spread is measured only up to a horizon: beyond it, it grows without bound and would widen every limit. */
static mb_status widen(migration *m, const agreement *judged, compare_options *options, widening *widened)
{
    const double until = options->until;
    if (!isnan(judged->horizon)) options->until = judged->horizon;
    const mb_status status = migration_widen(m, judged->pointwise, options, widened);
    options->until = until;
    return status;
}

/* The files show no flaw of their own, as where there is no .status. */
static void report_common_stop(migration *m, double end)
{
    finding *f = m->match;
    f->verdict = VERDICT_UNPROVEN;
    f->message = finding_text(m->job->findings,
                              "FreeDyn's results end at t = %s, and with its settings our run breaks off too. %s",
                              number_rounded(end, 6).text, f->message);
    f->remedy = "find settings with which FreeDyn reaches the end time, and run it again";
    f->cause = "have results that are too short";
}

/* FreeDyn's files reach further than our run. The model was read, and the modern method may well solve it. */
static void report_own_stop(migration *m)
{
    finding *f = m->match;
    f->verdict = VERDICT_UNPROVEN;
    f->message = finding_text(m->job->findings,
                              "With FreeDyn's settings our run breaks off where FreeDyn's went on, so the two cannot "
                              "be compared. %s",
                              f->message);
    f->remedy =
        m->legacy_run.statistics.redundant_rows > 0
            ? "free the directions that are fixed twice, and run FreeDyn again"
            : "run FreeDyn with a smaller SolverMaxTimeStep and more iterations, or rely on the checks of physics";
    f->cause = "break off with FreeDyn's settings";
}

static mb_status judge(migration *m)
{
    agreement_request request = {AGREEMENT_MATCH,
                                 {"FreeDyn's results", m->archive->frames, m->archive},
                                 {"our legacy run", m->legacy_run.steps, NULL},
                                 {.model = m->legacy,
                                  .limit = m->job->limits.of[LIMIT_MATCH],
                                  .until = common_end(m),
                                  .redundant_rows = m->legacy_run.statistics.redundant_rows > 0}};
    agreement judged;
    widening widened = {0};
    mb_status status = agreement_judge(&request, &judged, &m->job->diagnostics);
    if (status == MB_OK && judged.pointwise->verdict == VERDICT_FAIL)
        status = widen(m, &judged, &request.options, &widened);
    if (status == MB_OK && widened.spread > 0) {
        agreement_free(&judged);
        status = agreement_judge(&request, &judged, &m->job->diagnostics);
    }
    if (status == MB_OK) m->match = agreement_report(&judged, CHECK_MATCH, SUBJECT_LEGACY, m->job->findings);
    if (status == MB_OK && widened.spread > 0)
        migration_report_widening(m, judged.pointwise, &request.options, &widened);
    if (status == MB_OK) migration_name_suspect(m, judged.pointwise);
    if (status == MB_OK && request.options.until > 0 && m->match->verdict == VERDICT_PASS)
        report_common_stop(m, request.options.until);
    if (status == MB_OK && !m->legacy_finished && m->match->verdict == VERDICT_ERROR) report_own_stop(m);
    agreement_free(&judged);
    return status;
}

/* FreeDyn's linear solver may have spoilt its results. Of the two findings, the second stays only if it is a pass. */
static mb_status judge_scaled(migration *m, bool made)
{
    result_file *const first_archive = m->archive, *scaled = NULL;
    finding *const first = m->match;
    finding_list *list = m->job->findings;
    mb_status status = migration_record_scaled(m, made, &scaled);
    if (!scaled) return status;
    const size_t count = list->all.count;
    m->archive = scaled;
    mb_recording_free(&m->legacy_run); /* the new files may hold more than was recorded */
    run_legacy(m, NULL);
    status = m->legacy_finished ? judge(m) : MB_OK;
    const bool cured = status == MB_OK && m->match->verdict == VERDICT_PASS;
    if (cured) {
        finding *f = m->match;
        f->message = finding_text(list,
                                  "%s These are new results, with UsePardisoScalingAndMatching = yes. Without that key "
                                  "FreeDyn solves this model's equations inaccurately, and is off by up to %s.",
                                  f->message, number_rounded(first->value, 2).text);
        finding_detail(list, f, "FreeDyn was run with that key in %s. Against its results without it: %s",
                       m->freedyn_folder, first->message);
        *first = *f;
        physics_record_results(m->job->record, scaled);
    }
    list->all.count = count;
    m->match = first;
    m->archive = cured ? scaled : first_archive;
    result_free(cured ? first_archive : scaled);
    return status;
}

static void report_nothing_compared(migration *m, const diag *trouble, const diag *of_run)
{
    finding_list *list = m->job->findings;
    finding *f = m->match = finding_add(list, CHECK_MATCH, SUBJECT_LEGACY);
    if (m->archive && track_count(m->archive->frames) > 0) {
        job_word_error(list, f, of_run);
        f->message = finding_text(list, "With FreeDyn's settings the model does not start. %s", f->message);
    } else if (m->archive) {
        f->message = "FreeDyn's result files hold no frame, so there is nothing to compare with.";
        f->cause = "have no results from FreeDyn";
    } else if (diag_first_error(trouble)) {
        job_word_error(list, f, trouble);
    } else if (m->solved.source->freedyn_refuses) {
        f->message = "FreeDyn refuses this file, so it has no results to compare with.";
        f->remedy = "mend the .fds as the warnings say and run FreeDyn on it, or rely on the checks of physics";
        f->cause = "are refused by FreeDyn";
    } else {
        f->message =
            "No result file of FreeDyn lies beside the model, so nothing shows that the YAML gives its numbers.";
        f->remedy = "run FreeDyn with the state, velocity and measure files switched on, or give --legacy-solver";
        f->cause = "have no results from FreeDyn";
    }
    if (m->archive) result_qualify(m->archive, list, f);
}

static void describe_runs(migration *m, bool made, const diag *of_run)
{
    finding_list *list = m->job->findings;
    const mb_statistics *ours = &m->legacy_run.statistics;
    const diag_entry *error = diag_first_error(of_run);
    if (made)
        finding_detail(list, m->match, "FreeDyn was run for this with --legacy-solver, on a copy in %s.",
                       m->freedyn_folder);
    if (migration_has_two_readings(m))
        finding_detail(list, m->match, "This is not the migrated YAML, but a second one with FreeDyn's reading, in %s.",
                       m->freedyn_folder);
    if (error) finding_detail(list, m->match, "Our legacy run did not finish: %s.", error->message);
    if (ours->steps == 0) return;
    const char *theirs = m->archive && m->archive->corrections >= 0 && !m->archive->ours
                             ? finding_text(list, "; FreeDyn took %ld corrections", m->archive->corrections)
                             : "";
    finding_detail(list, m->match, "Our legacy run took %zu steps, rejected %zu, and made %zu Newton corrections%s.",
                   ours->steps, ours->rejections, ours->corrections, theirs);
}

mb_status migration_match(migration *m)
{
    diag trouble = {0}, of_run = {0};
    bool made = false;
    mb_status status = load_legacy_model(m);
    if (status == MB_OK) status = migration_find_archive(m, &made, &trouble);
    if (status == MB_OK) {
        diag_append(&m->job->diagnostics, &trouble);
        if (m->archive) physics_record_results(m->job->record, m->archive);
        run_legacy(m, &of_run);
        if (m->archive && track_count(m->archive->frames) > 0 && m->legacy_run.steps)
            status = judge(m);
        else
            report_nothing_compared(m, &trouble, &of_run);
    }
    if (status == MB_OK && m->match->verdict == VERDICT_FAIL && m->legacy_finished) status = judge_scaled(m, made);
    if (status == MB_OK) describe_runs(m, made, &of_run);
    diag_free(&trouble);
    diag_free(&of_run);
    return status;
}
