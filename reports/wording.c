#include "reports/wording.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/format.h"
#include "base/text.h"

const char *wording_format(arena *a, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = format_new_list(format, arguments);
    va_end(arguments);
    const char *kept = arena_text(a, text);
    free(text);
    if (!kept) a->failed = true;
    return kept ? kept : "";
}

static const char *capitalised(arena *a, const char *text)
{
    /* A file's name, an option or a key keeps its spelling. */
    const size_t letters = strspn(text, "abcdefghijklmnopqrstuvwxyz");
    if (letters == 0 || !strchr(" ,'", text[letters])) return text;
    return wording_format(a, "%c%s", *text - 'a' + 'A', text + 1);
}

const char *wording_sentence(arena *a, const char *text)
{
    if (!text || !*text) return "";
    return wording_format(a, "%s%s", capitalised(a, text), strchr(".?!", text[strlen(text) - 1]) ? "" : ".");
}

const char *wording_count(arena *a, size_t count, const char *noun)
{
    return wording_format(a, "%zu %s%s", count, noun, count == 1 ? "" : "s");
}

void word_list_add(arena *a, word_list *list, const char *word)
{
    if (text_equal(word, list->last)) return;
    if (list->last) list->earlier = list->earlier ? wording_format(a, "%s, %s", list->earlier, list->last) : list->last;
    list->last = word;
}

const char *word_list_text(arena *a, word_list list)
{
    return list.earlier ? wording_format(a, "%s and %s", list.earlier, list.last) : list.last;
}

static number_text figure(double value, int digits)
{
    if (isnan(value)) return (number_text){"–"};
    if (value == 0 || isinf(value) || (fabs(value) >= 1e-3 && fabs(value) < 999)) return number_rounded(value, digits);
    number_text out;
    format_into(out.text, sizeof out.text, "%.*e", digits - 1, value);
    char *end = strchr(out.text, 'e');
    const long exponent = strtol(end + 1, NULL, 10);
    while (end[-1] == '0')
        end--;
    if (end[-1] == '.') end--;
    format_into(end, sizeof out.text - (size_t)(end - out.text), "e%ld", exponent);
    return out;
}

number_text wording_figure(double value)
{
    return figure(value, 3);
}

number_text wording_value(const finding *f)
{
    int digits = 3;
    while (digits < 17 && isfinite(f->value) && f->value != f->limit &&
           text_equal(figure(f->value, digits).text, figure(f->limit, digits).text))
        digits++;
    return figure(f->value, digits);
}

const char *wording_share(arena *a, const finding *f)
{
    const double share = finding_share_of_limit(f);
    if (!isfinite(share)) return "";
    if (share >= 2) return wording_format(a, "%s times the limit", figure(share, share < 100 ? 2 : 3).text);
    if (share < 0.01) return "under 1 % of the limit";
    return wording_format(a, "%.0f %% of the limit", share > 1 ? ceil(100 * share) : floor(100 * share + 1e-9));
}

const char *wording_date(arena *a, const char *iso)
{
    if (!iso) return "an unknown date";
    const bool with_time = strlen(iso) == strlen("2001-09-09T01:46:40Z") && iso[10] == 'T';
    return with_time ? wording_format(a, "%.10s %.5s UTC", iso, iso + 11) : iso;
}

const char *wording_verdict(verdict v)
{
    static const char *const words[] = {"PASS", "FAIL", "ERROR", "UNPROVEN", "SKIPPED", "WAIVED"};
    return words[v];
}

const char *wording_answer(verdict v)
{
    return v == VERDICT_PASS ? "yes" : v == VERDICT_FAIL ? "no" : v == VERDICT_SKIPPED ? "–" : verdict_name(v);
}

static bool answer_moves(const model_record *record)
{
    const finding *shift = model_record_shift(record);
    return shift && shift->verdict == VERDICT_FAIL;
}

const char *wording_freedyn_answer(const model_record *record, verdict *colour)
{
    const verdict physics = model_record_answers(record).freedyn;
    *colour = physics == VERDICT_FAIL || answer_moves(record) ? VERDICT_UNPROVEN : physics;
    if (physics == VERDICT_FAIL) return "breaks physics";
    if (answer_moves(record)) return "inaccurate";
    return physics == VERDICT_PASS ? "obeys physics" : wording_answer(physics);
}

const char *wording_check(check_id check)
{
    switch (check) {
    case CHECK_LINEAR_MOMENTUM: return "linear momentum";
    case CHECK_ANGULAR_MOMENTUM: return "angular momentum";
    case CHECK_PENDULUM_PERIOD: return "pendulum period";
    default: return check_name(check);
    }
}

const char *wording_subject(const model_record *record, const finding *f)
{
    if (f->subject == SUBJECT_LEGACY) return "the legacy run";
    if (f->subject == SUBJECT_FILE) return record->migration ? "FreeDyn's results" : "the result file";
    return record->migration ? "the converted model" : "the run";
}

const char *wording_title(arena *a, const model_record *record, const finding *f)
{
    if (f->check == CHECK_MATCH && record->migration && f->subject != SUBJECT_MODERN) return "Match with FreeDyn";
    if (f == model_record_shift(record)) return "How far the answer moves";
    if (f->check == CHECK_CONVERGENCE && f->part) return wording_format(a, "Convergence (%s)", f->part);
    const char *check = capitalised(a, wording_check(f->check));
    if (f->check == CHECK_CONVERSION || f->check == CHECK_MATCH || f->subject == SUBJECT_MODERN) return check;
    for (size_t i = 0; i < record->findings.all.count; i++)
        if (record->findings.all.items[i]->subject != f->subject)
            return wording_format(a, "%s (%s)", check, wording_subject(record, f));
    return check;
}

const char *wording_diagnostic(arena *a, const record_diagnostic *entry)
{
    const char *place = !entry->file      ? ""
                        : entry->line > 0 ? wording_format(a, "%s:%d: ", entry->file, entry->line)
                                          : wording_format(a, "%s: ", entry->file);
    const char *level = entry->level == DIAG_ERROR ? "" : wording_format(a, "%s: ", record_level_name(entry->level));
    return wording_format(a, "%s%s%s%s%s", place, level, entry->message, entry->remedy ? "; " : "",
                          entry->remedy ? entry->remedy : "");
}

const char *wording_waiver(arena *a, const finding *f)
{
    const finding_waiver *w = &f->waiver;
    const char *terms = wording_format(a, "up to %s, until %s", wording_figure(w->ceiling).text,
                                       w->expires ? w->expires : "an unknown date");
    if (f->verdict == VERDICT_WAIVED)
        return wording_format(a, "Waived %s. Reason: %s", terms, wording_sentence(a, w->reason));
    return wording_format(a, "The waiver for %s (%s) does not hold%s%s. Its reason: %s", wording_check(f->check), terms,
                          w->obstacle ? ": " : "", w->obstacle ? w->obstacle : "", wording_sentence(a, w->reason));
}

const char *wording_changes(arena *a, const model_record *record)
{
    if (record->changed.added) return "the model is new";
    word_list changed = {0};
    if (record->changed.model) word_list_add(a, &changed, "the model");
    if (record->changed.data) word_list_add(a, &changed, "its data files");
    if (record->changed.settings) word_list_add(a, &changed, "its settings");
    if (record->changed.program) word_list_add(a, &changed, "the program");
    return changed.last ? wording_format(a, "%s changed", word_list_text(a, changed)) : NULL;
}

/* Causes are worded for several models; this is the verb for one. */
static const char *singular_verb(arena *a, const char *verb)
{
    static const char *const irregular[][2] = {
        {"are", "is"},  {"have", "has"}, {"were", "was"}, {"cannot", NULL}, {"can", NULL},      {"could", NULL},
        {"did", NULL},  {"had", NULL},   {"may", NULL},   {"must", NULL},   {"would", NULL},    {"ran", NULL},
        {"took", NULL}, {"lost", NULL},  {"broke", NULL}, {"no", NULL},     {"rely", "relies"}, {"carry", "carries"}};
    for (size_t i = 0; i < COUNT_OF(irregular); i++)
        if (text_equal(verb, irregular[i][0])) return irregular[i][1] ? irregular[i][1] : verb;
    if (text_ends_with(verb, "ed") && !text_ends_with(verb, "eed")) return verb;
    const bool hissing = text_ends_with(verb, "s") || text_ends_with(verb, "sh") || text_ends_with(verb, "ch") ||
                         text_ends_with(verb, "x") || text_ends_with(verb, "o");
    return wording_format(a, "%s%s", verb, hissing ? "es" : "s");
}

const char *wording_cause(arena *a, size_t model_count, const char *cause)
{
    if (model_count != 1) return wording_format(a, "%zu models %s", model_count, cause);
    const int length = (int)strcspn(cause, " ");
    const char *verb = singular_verb(a, wording_format(a, "%.*s", length, cause));
    const char *rest = cause + length, *their = strstr(rest, " their ");
    if (their) rest = wording_format(a, "%.*s its %s", (int)(their - rest), rest, their + strlen(" their "));
    return wording_format(a, "1 model %s%s", verb, rest);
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

const char *wording_model_outcome(arena *a, const model_record *record)
{
    if (record->gone) return "The model has gone, so nothing is proven.";
    if (record->migration) return migration_outcome(a, record);
    const verdict overall = model_record_verdict(record);
    const char *checks = checks_with(a, record, overall), *waived = checks_with(a, record, VERDICT_WAIVED);
    if (overall == VERDICT_ERROR) return "The model could not be read, run or checked.";
    if (overall == VERDICT_FAIL) return wording_format(a, "The results fail on %s.", checks);
    if (overall == VERDICT_PASS && waived) return wording_format(a, "The results fail on %s, under a waiver.", waived);
    if (overall == VERDICT_PASS) return "Every check that applies is within its limit.";
    return checks ? wording_format(a, "The evidence is not enough to judge %s.", checks)
                  : "No check of physics and no comparison could be measured, so nothing is proven.";
}

const char *wording_model_reason(arena *a, const model_record *record)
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

const char *wording_batch_outcome(arena *a, const batch_record *batch)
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
