#include "batch/baselines/accept.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "batch/baselines/baselines.h"
#include "batch/output_folder.h"
#include "compare/baseline.h"
#include "findings/summary.h"
#include <stdlib.h>

typedef struct {
    arena *arena;
    const accept_request *request;
    baseline_signature signature;
    bool search_failed;                      /* so a model that was not found may well be there */
    ARENA_LIST(const model_record *) models; /* those that were run, and those that a rerun left in the folder */
} acceptance;

static mb_status read_run(acceptance *s, batch_record *batch, diag *d)
{
    const char *path = path_join(s->arena, s->request->run, OUTPUT_SUMMARY);
    if (!file_exists(path)) {
        diag_error(d, (diag_place){s->request->run, 0}, "there is no finished run here");
        diag_remedy(d, "name the folder that verify -o wrote, once that run has ended");
        return MB_BAD_INPUT;
    }
    const mb_status status = summary_read(path, batch, d);
    if (status != MB_OK) return status;
    if (batch->migration) {
        diag_error(d, (diag_place){s->request->run, 0}, "this is a migration, which cannot become a baseline");
        diag_remedy(d, "run verify on its folder of models, and accept that run");
        return MB_BAD_INPUT;
    }
    for (size_t i = 0; i < batch->diagnostics.count; i++)
        s->search_failed |= batch->diagnostics.items[i].level == DIAG_ERROR;
    for (size_t i = 0; i < batch->models.count + batch->carried.count; i++) {
        const bool was_run = i < batch->models.count;
        const model_record *record = was_run ? batch->models.items[i] : batch->carried.items[i - batch->models.count];
        const model_record **slot = was_run || record->samples ? ARENA_PUSH(s->arena, s->models) : NULL;
        if (slot) *slot = record;
    }
    return s->arena->failed ? diag_no_memory(d) : MB_OK;
}

static bool is_meant_by(const char *word, const model_record *record)
{
    const size_t length = strlen(word) - text_ends_with(word, "/");
    return text_equal(word, record->source) ||
           (strncmp(record->name, word, length) == 0 && (record->name[length] == '\0' || record->name[length] == '/'));
}

static bool is_wanted(const accept_request *request, const model_record *record)
{
    for (size_t i = 0; i < request->name_count; i++)
        if (is_meant_by(request->names[i], record)) return true;
    return request->name_count == 0;
}

static mb_status require_model(acceptance *s, const char *word, diag *d)
{
    const char **names = ARENA_NEW(s->arena, const char *, s->models.count);
    if (!names) return diag_no_memory(d);
    for (size_t i = 0; i < s->models.count; i++) {
        if (is_meant_by(word, s->models.items[i])) return MB_OK;
        names[i] = s->models.items[i]->name;
    }
    const char *closest = text_closest(word, names, s->models.count);
    diag_error(d, (diag_place){s->request->run, 0}, "this run has no model \"%s\", so nothing was accepted", word);
    if (closest) diag_remedy(d, "did you mean \"%s\"?", closest);
    return MB_BAD_INPUT;
}

/* A summary is a file that anyone can edit, and a name in it must not lead out of the baseline's folder. */
static bool stays_below(const char *name)
{
    return *name && *name != '/' && *name != '.' && !strstr(name, "/.");
}

/* The worst of all that count, but for the comparison with the old baseline. */
static const finding *worst_on_its_own(const model_record *record)
{
    const finding *worst = NULL;
    for (size_t i = 0; i < record->findings.all.count; i++) {
        const finding *f = record->findings.all.items[i];
        if (f->counts && f->check != CHECK_BASELINE && finding_weighs_more(f, worst)) worst = f;
    }
    return worst;
}

static accept_outcome refusal(arena *a, verdict v, const char *why)
{
    return (accept_outcome){.deed = ACCEPT_REFUSED, .verdict = v, .remark = arena_text(a, why)};
}

static accept_outcome refusal_for(arena *a, diag *d)
{
    const diag_entry *error = diag_first_error(d);
    char *text = error ? diag_entry_text(error) : NULL;
    const accept_outcome outcome = refusal(a, VERDICT_ERROR, text ? text : "out of memory");
    free(text);
    diag_free(d);
    return outcome;
}

/* Only the very file that the run missed its model for. */
static accept_outcome retire(acceptance *s, const model_record *record)
{
    arena *a = s->arena;
    const char *path = baselines_path(a, s->request->baseline, record->name);
    const char *retired =
        path_join(a, s->request->baseline, arena_format(a, "%s" BASELINE_RETIRED_ENDING, record->name));
    if (!file_exists(path)) return (accept_outcome){.deed = ACCEPT_RETIRED, .remark = "It had no baseline left."};
    const char *sha256 = record->files.count ? record->files.items[0].sha256 : NULL;
    diag d = {0};
    if (!retired || baseline_sign(path, sha256 ? sha256 : "", "retired", s->signature, retired, &d) != MB_OK)
        return refusal_for(a, &d);
    if (unlink(path) != 0) return refusal(a, VERDICT_ERROR, arena_format(a, "%s: %s", path, strerror(errno)));
    return (accept_outcome){.deed = ACCEPT_RETIRED,
                            .remark = arena_format(a, "The model has gone. Its baseline is kept as %s.", retired)};
}

static accept_outcome accept_model(acceptance *s, const model_record *record)
{
    arena *a = s->arena;
    if (!stays_below(record->name)) return refusal(a, VERDICT_ERROR, "A hidden model cannot have a baseline.");
    if (record->gone && s->search_failed)
        return refusal(a, VERDICT_ERROR, "The model was not found, but that run could not search all its paths.");
    if (record->gone) return retire(s, record);
    const finding *worst = worst_on_its_own(record);
    const bool is_unproven = worst && worst->verdict == VERDICT_UNPROVEN;
    if (worst && (worst->verdict == VERDICT_FAIL || worst->verdict == VERDICT_ERROR))
        return refusal(a, worst->verdict, worst->message);
    if (!record->samples)
        return refusal(a, VERDICT_UNPROVEN, is_unproven ? worst->message : "This is no run of the model by plumbline.");
    const char *from = path_join(a, s->request->run, output_samples_path(a, record->name));
    const char *to = baselines_path(a, s->request->baseline, record->name);
    diag d = {0};
    if (!from || !to || baseline_sign(from, record->samples, "accepted", s->signature, to, &d) != MB_OK)
        return refusal_for(a, &d);
    return (accept_outcome){.remark =
                                is_unproven ? arena_format(a, "Its physics is unproven. %s", worst->message) : NULL};
}

mb_status accept_run(arena *a, const accept_request *request, accept_outcomes *out, diag *d)
{
    const clock_text now = clock_date_time(time(NULL));
    acceptance s = {a, request, {request->by, now.text, request->reason}};
    batch_record batch = {0};
    mb_status status = read_run(&s, &batch, d);
    for (size_t i = 0; status == MB_OK && i < request->name_count; i++)
        status = require_model(&s, request->names[i], d);
    for (size_t i = 0; status == MB_OK && i < s.models.count; i++) {
        accept_outcome *outcome = is_wanted(request, s.models.items[i]) ? ARENA_PUSH(a, *out) : NULL;
        if (!outcome) continue;
        *outcome = accept_model(&s, s.models.items[i]);
        outcome->name = arena_text(a, s.models.items[i]->name);
    }
    batch_record_free(&batch);
    return status == MB_OK && a->failed ? diag_no_memory(d) : status;
}
