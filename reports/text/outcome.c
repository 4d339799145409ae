#include "reports/text/outcome.h"

#include <math.h>

#include "reports/text/wording.h"

static bool answer_moves(const model_record *record)
{
    const finding *shift = model_record_shift(record);
    return shift && shift->verdict == VERDICT_FAIL;
}

const char *outcome_of_freedyn(const model_record *record, verdict *colour)
{
    const verdict physics = model_record_answers(record).freedyn;
    *colour = physics == VERDICT_FAIL || answer_moves(record) ? VERDICT_UNPROVEN : physics;
    if (physics == VERDICT_FAIL) return "breaks physics";
    if (answer_moves(record)) return "inaccurate";
    return physics == VERDICT_PASS ? "obeys physics" : wording_answer(physics);
}

static const char *checks_with(arena *a, const model_record *record, verdict wanted)
{
    word_list checks = {0};
    for (size_t i = 0; i < record->findings.all.count; i++) {
        const finding *f = record->findings.all.items[i];
        if (f->counts && f->verdict == wanted) word_list_add(a, &checks, wording_check(f->check));
    }
    return word_list_text(a, checks);
}

static const char *migration_outcome(arena *a, const model_record *record)
{
    const record_answers of = model_record_answers(record);
    if (of.converted == VERDICT_ERROR) return "The model could not be converted.";
    const char *conversion =
        of.converted == VERDICT_FAIL       ? "Part of the model was not converted."
        : of.matches == VERDICT_FAIL       ? "The converted model does not give FreeDyn's numbers."
        : of.converted == VERDICT_UNPROVEN ? "The conversion needs your decision."
        : of.matches == VERDICT_WAIVED     ? "The converted model differs from FreeDyn's numbers, under a waiver."
        : of.matches != VERDICT_PASS       ? "The model was converted, but is not shown to give FreeDyn's numbers."
                                           : "The conversion is faithful: it gives FreeDyn's numbers.";
    const char *physics = of.physics == VERDICT_PASS     ? "The converted model obeys physics."
                          : of.physics == VERDICT_FAIL   ? "The converted model fails the physics checks."
                          : of.physics == VERDICT_WAIVED ? "It fails a physics check, under a waiver."
                          : of.physics == VERDICT_ERROR  ? "The converted model could not be run and checked."
                                                         : "That it obeys physics is not proven.";
    const char *freedyn = of.freedyn == VERDICT_FAIL ? " FreeDyn's own result, however, breaks physics."
                          : answer_moves(record)     ? " FreeDyn's own result, however, is inaccurate."
                                                     : "";
    return wording_format(a, "%s%s %s", conversion, freedyn, physics);
}

const char *outcome_of_model(arena *a, const model_record *record)
{
    if (record->gone) return "The model has gone, so nothing is proven.";
    if (record->migration) return migration_outcome(a, record);
    const verdict overall = model_record_verdict(record);
    const char *checks = checks_with(a, record, overall), *waived = checks_with(a, record, VERDICT_WAIVED);
    const finding *decisive = model_record_decisive(record);
    if (overall == VERDICT_ERROR && decisive && decisive->subject == SUBJECT_FILE)
        return "The results could not be checked.";
    if (overall == VERDICT_ERROR) return "The model could not be read, run or checked.";
    if (overall == VERDICT_FAIL) return wording_format(a, "The results fail on %s.", checks);
    if (overall == VERDICT_PASS && waived) return wording_format(a, "The results fail on %s, under a waiver.", waived);
    if (overall == VERDICT_PASS) return "Every check that applies is within its limit.";
    return checks ? wording_format(a, "The evidence is not enough to judge %s.", checks)
                  : "No check of physics and no comparison could be measured, so nothing is proven.";
}

const char *outcome_reason(arena *a, const model_record *record)
{
    const verdict overall = model_record_verdict(record);
    const finding *decisive = model_record_decisive(record);
    if (overall != VERDICT_PASS)
        return decisive && decisive->verdict == overall ? decisive->message : "Nothing could be measured.";

    const char *waived = checks_with(a, record, VERDICT_WAIVED);
    if (waived) return wording_format(a, "Waived: %s.", waived);
    if (!decisive || !isfinite(finding_share_of_limit(decisive))) return "";
    return wording_format(a, "Worst is %s, at %s.", wording_check(decisive->check), wording_share(a, decisive));
}

static void add_count(arena *a, word_list *list, size_t count, const char *what)
{
    if (count) word_list_add(a, list, wording_format(a, "%zu %s", count, what));
}

static const char *batch_news(arena *a, const batch_record *batch)
{
    size_t with[NEWS_STILL_FAILING + 1] = {0}, added = 0, edited = 0, rebuilt = 0;
    for (size_t i = 0; i < batch->models.count; i++) {
        const model_record *record = batch->models.items[i];
        with[model_record_news(record)]++;
        added += record->changed.added;
        edited += record->changed.model || record->changed.data;
        rebuilt += record->changed.program;
    }
    word_list news = {0};
    add_count(a, &news, with[NEWS_NEW], "newly in trouble");
    add_count(a, &news, with[NEWS_FIXED], "fixed");
    add_count(a, &news, added, "added");
    add_count(a, &news, edited, "edited");
    add_count(a, &news, batch->removed.count, "removed");
    if (rebuilt) word_list_add(a, &news, "another build of plumbline");
    if (news.last) return wording_format(a, " Since the run before: %s.", word_list_text(a, news));
    return batch->previous && batch->models.count ? " Nothing is new since the run before." : "";
}

static const char *batch_margins(arena *a, const batch_record *batch)
{
    size_t waived = 0, creeping = 0;
    for (size_t i = 0; i < batch->models.count; i++) {
        const model_record *record = batch->models.items[i];
        bool creeps = false;
        for (size_t k = 0; k < record->findings.all.count; k++)
            creeps |= record->findings.all.items[k]->creeping != NULL;
        creeping += creeps;
        waived += model_record_verdict(record) == VERDICT_PASS && model_record_has_waived(record);
    }
    const char *text = waived ? wording_format(a, " %s.", wording_cause(a, waived, "pass only under a waiver")) : "";
    if (creeping) text = wording_format(a, "%s %s.", text, wording_cause(a, creeping, "creep towards a limit"));
    if (batch->carried.count)
        text = wording_format(a, "%s Not run again: %zu that passed earlier.", text, batch->carried.count);
    return text;
}

static const char *without_models(const batch_record *batch)
{
    if (batch->partial || batch_record_verdict(batch) == VERDICT_ERROR) return "No model was judged.";
    if (batch->carried.count) return "No model had to be run.";
    return batch->shard_count && batch->models_found ? "This shard has no model." : "No model was found.";
}

const char *outcome_of_batch(arena *a, const batch_record *batch)
{
    size_t with[VERDICT_WAIVED + 1] = {0}, faulty = 0;
    for (size_t i = 0; i < batch->models.count; i++) {
        const model_record *record = batch->models.items[i];
        with[model_record_verdict(record)]++;
        faulty += model_record_freedyn_fault(record) != NULL;
    }
    word_list parts = {0};
    if (with[VERDICT_ERROR])
        word_list_add(a, &parts, wording_format(a, "%zu could not be read or run", with[VERDICT_ERROR]));
    if (with[VERDICT_FAIL]) word_list_add(a, &parts, wording_format(a, "%zu failed", with[VERDICT_FAIL]));
    if (with[VERDICT_UNPROVEN])
        word_list_add(
            a, &parts,
            wording_format(a, "%zu %s unproven", with[VERDICT_UNPROVEN], with[VERDICT_UNPROVEN] == 1 ? "is" : "are"));
    if (with[VERDICT_PASS]) word_list_add(a, &parts, wording_format(a, "%zu passed", with[VERDICT_PASS]));
    const size_t total = batch->models.count;
    const char *text = total == 0 ? without_models(batch)
                       : with[VERDICT_PASS] < total
                           ? wording_format(a, "Of %s, %s.", wording_count(a, total, "model"), word_list_text(a, parts))
                           : wording_format(a, "%s%s passed.", total > 1 && !batch->partial ? "All " : "",
                                            wording_count(a, total, "model"));
    if (batch->partial)
        text = wording_format(a, "The run is incomplete%s%s. %s", batch->partial_reason ? ": " : "",
                              batch->partial_reason ? batch->partial_reason : "", text);
    for (size_t i = 0; i < batch->diagnostics.count; i++) {
        if (batch->diagnostics.items[i].level != DIAG_ERROR) continue;
        text =
            wording_format(a, "%s %s", wording_sentence(a, wording_diagnostic(a, &batch->diagnostics.items[i])), text);
        break;
    }
    if (batch->shard_count && total)
        text = wording_format(a, "Shard %zu of %zu. %s", batch->shard_index, batch->shard_count, text);
    text = wording_format(a, "%s%s%s", text, batch_news(a, batch), batch_margins(a, batch));
    if (faulty)
        text =
            wording_format(a, "%s FreeDyn's own results break physics in %s.", text, wording_count(a, faulty, "model"));
    return text;
}
