/* batch/baselines/drift.c: the check `baseline`: is today's run the one that was accepted? */
#include <string.h>

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "batch/agreement/agreement.h"
#include "batch/baselines/baselines.h"
#include "batch/physics.h"
#include "compare/baseline.h"
#include "results/cursor.h"

/* The round-off of constraint forces grows as 1 / h^2, and a peak depends on where the steps fall. */
#define LOOSE_LIMIT 1e-3
#define ACCEPT_IF_MEANT "if the change is meant, make this run the baseline with plumbline accept"

typedef struct {
    job *job;
    const mb_model *model;
    const mb_recording *run;
    baseline accepted;
    result_file file; /* stands for the baseline, so that what it lacks is missing evidence and no fault of the run */
    finding_subject subject;
} drift;

/* What cannot be compared keeps the finding from passing; a difference that already fails says more. */
static void doubt(finding_list *list, finding *f, const char *sentence, const char *remedy, const char *cause)
{
    if (f->verdict != VERDICT_PASS && *f->message) {
        finding_detail(list, f, "%s", sentence);
        return;
    }
    if (*f->message) finding_detail(list, f, "%s", f->message);
    f->verdict = VERDICT_UNPROVEN;
    f->message = finding_text(list, "%s", sentence);
    f->remedy = remedy;
    f->cause = cause;
}

static compare_options options_of(const drift *s, double limit)
{
    return (compare_options){.model = s->model,
                             .limit = limit,
                             .limits = {[COMPARE_REACTION] = fmax(limit, LOOSE_LIMIT)},
                             .until = fmin(track_end_time(s->accepted.samples), track_end_time(s->run->steps)),
                             .redundant_rows = s->run->statistics.redundant_rows > 0};
}

static bool ends_alike(const drift *s)
{
    const double then = track_end_time(s->accepted.samples), now = track_end_time(s->run->steps);
    return fabs(then - now) <= CURSOR_SAME_TIME * fabs(now);
}

/* Multipliers are left out: their peaks lie in the ringing after a start or an impact. */
static mb_status compare_extremes(drift *s, finding *f)
{
    finding_list *list = s->job->findings;
    diag *d = &s->job->diagnostics;
    track *own = NULL;
    comparison *compared = NULL;
    compare_options options = options_of(s, fmax(s->job->limits.of[LIMIT_BASELINE], LOOSE_LIMIT));
    options.kinds = COMPARE_MOTION;
    mb_status status = baseline_extremes(s->run->steps, &own, d);
    if (status == MB_OK)
        status = compare_results((compare_side){"the baseline", s->accepted.extremes, &s->file},
                                 (compare_side){"this run", own, NULL}, &options, &compared, d);
    if (status == MB_OK && compared->verdict == VERDICT_FAIL && !compared->obstacle) {
        f->verdict = VERDICT_FAIL;
        compare_take_figures(compared, list, f);
        compare_advise(compared, f);
        f->time = NAN;
        f->message =
            finding_text(list,
                         "This run agrees with the baseline at its samples, but not between them: the %s value "
                         "of %s is off by %.3g, which is %.2g of its scale, against a limit of %.2g.",
                         compared->worst.time > track_start_time(own) ? "highest" : "lowest", compared->worst.channel,
                         compared->worst.difference, f->value, f->limit);
    }
    comparison_free(compared);
    track_free(own);
    return status;
}

static mb_status compare_samples(drift *s, finding **out)
{
    const agreement_request request = {AGREEMENT_BASELINE,
                                       {"the baseline", s->accepted.samples, &s->file},
                                       {"this run", s->run->steps, NULL},
                                       options_of(s, s->job->limits.of[LIMIT_BASELINE])};
    agreement judged;
    mb_status status = agreement_judge(&request, &judged, &s->job->diagnostics);
    if (status == MB_OK) *out = agreement_report(&judged, CHECK_BASELINE, s->subject, s->job->findings);
    if (status == MB_OK && judged.hindrance && (*out)->verdict == VERDICT_UNPROVEN)
        (*out)->remedy = "give the model a shorter end time, so that the samples lie closer, and accept that run";
    if (status == MB_OK && (*out)->verdict == VERDICT_PASS && isnan(judged.horizon) && ends_alike(s))
        status = compare_extremes(s, *out);
    agreement_free(&judged);
    return status;
}

/* A model's name depends on the PATH that led to it, so rigs/crank may be plain crank today. */
static bool is_same_name(arena *a, const char *one, const char *other)
{
    const char *first = arena_format(a, "/%s", one), *second = arena_format(a, "/%s", other);
    return first && second && (text_ends_with(first, second) || text_ends_with(second, first));
}

static void raise_doubts(drift *s, finding *f)
{
    finding_list *list = s->job->findings;
    const baseline *accepted = &s->accepted;
    if (!is_same_name(s->job->arena, accepted->name, s->job->record->name))
        doubt(list, f, finding_text(list, "This baseline was accepted for another model, \"%s\".", accepted->name),
              "accept a run of this model", "have the baseline of another model");
    if (!accepted->accepted.by || !accepted->accepted.date || !accepted->accepted.reason)
        doubt(list, f, "This baseline does not say who accepted it, when and why.", "make it with plumbline accept",
              "have a baseline that nobody accepted");
    if (accepted->mismatch || !accepted->samples)
        doubt(list, f, accepted->mismatch ? accepted->mismatch : "The model has no body to compare.", ACCEPT_IF_MEANT,
              "have other bodies, joints or measures than their baseline");
    if (accepted->samples && !ends_alike(s))
        doubt(list, f,
              finding_text(list, "This run ends at t = %.9g, and the baseline at t = %.9g.",
                           track_end_time(s->run->steps), track_end_time(accepted->samples)),
              ACCEPT_IF_MEANT, "end at another time than their baseline");
}

static bool was_accepted(const baseline *accepted, const record_file *file)
{
    for (size_t i = 0; i < accepted->files.count; i++)
        if (text_equal(accepted->files.items[i].sha256, file->sha256)) return true;
    return false;
}

/* "crank.yaml, the solver's settings"; NULL if nothing has changed. */
static const char *changes_since(const baseline *accepted, const model_record *record, finding_list *list)
{
    const char *changes = "";
    for (size_t i = 0; i < record->files.count; i++) {
        const record_file *file = &record->files.items[i];
        if ((text_equal(file->role, "model") || text_equal(file->role, "data")) && !was_accepted(accepted, file))
            changes = finding_text(list, "%s, %s", changes, path_name(file->path));
    }
    if (!text_equal(accepted->settings, record->settings))
        changes = finding_text(list, "%s, the solver's settings (they were: %s)", changes, accepted->settings);
    if (!text_equal(accepted->version, record->version))
        changes = finding_text(list, "%s, the version of plumbline (it was %s)", changes, accepted->version);
    return *changes ? changes + strlen(", ") : NULL;
}

static void state_origin(drift *s, finding *f)
{
    finding_list *list = s->job->findings;
    const baseline_signature *signature = &s->accepted.accepted;
    const char *changes = changes_since(&s->accepted, s->job->record, list);
    if (changes)
        f->message = finding_text(list, "%s Changed since the baseline: %s.", f->message, changes);
    else if (f->verdict == VERDICT_FAIL)
        f->message = finding_text(list,
                                  "%s The model's files and solver settings are those of the baseline, so look at the "
                                  "options and the build of plumbline.",
                                  f->message);
    if (signature->by && signature->date && signature->reason)
        finding_detail(list, f, "The baseline is the run of %.10s, which %s accepted on %.10s. The reason given: %s",
                       s->accepted.run_date, signature->by, signature->date, signature->reason);
}

static mb_status hold_against(drift *s, const char *path)
{
    job *j = s->job;
    model_record_add_file(j->record, "baseline", path);
    diag unreadable = {0};
    finding *f = NULL;
    if (baseline_read(path, track_layout(s->run->steps), &s->accepted, &unreadable) != MB_OK) {
        job_word_error(j->findings, finding_add(j->findings, CHECK_BASELINE, s->subject), &unreadable);
        diag_append(&j->diagnostics, &unreadable);
        diag_free(&unreadable);
        return MB_OK;
    }
    s->file = (result_file){.path = path, .frames = s->accepted.samples, .is_csv = true};
    const mb_status status = s->accepted.samples ? compare_samples(s, &f) : MB_OK;
    if (status != MB_OK) return status;
    if (!f) f = finding_add(j->findings, CHECK_BASELINE, s->subject);
    raise_doubts(s, f);
    state_origin(s, f);
    return MB_OK;
}

mb_status baselines_judge(job *j, const mb_model *model, const mb_recording *run)
{
    drift s = {j, model, run, .subject = physics_subject(model)};
    const char *path = baselines_path(j->arena, j->request->baseline, j->record->name);
    if (!path) return diag_no_memory(&j->diagnostics);
    if (!file_exists(path)) {
        doubt(j->findings, finding_add(j->findings, CHECK_BASELINE, s.subject),
              finding_text(j->findings, "This model has no baseline in %s.", j->request->baseline),
              "look at the results, then make them the baseline with plumbline accept", "have no baseline yet");
        return MB_OK;
    }
    const mb_status status = hold_against(&s, path);
    baseline_free(&s.accepted);
    return status;
}
