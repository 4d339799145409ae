#include "reports/text/wording.h"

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

const char *wording_check(check_id check)
{
    switch (check) {
    case CHECK_LINEAR_MOMENTUM: return "linear momentum";
    case CHECK_ANGULAR_MOMENTUM: return "angular momentum";
    case CHECK_PENDULUM_PERIOD: return "pendulum period";
    default: return check_name(check);
    }
}

static const char *subject_of(const model_record *record, const finding *f)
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
            return wording_format(a, "%s (%s)", check, subject_of(record, f));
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
