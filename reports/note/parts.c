#include "reports/note/parts.h"

#include <math.h>

#include "reports/text/wording.h"

static void add_answer(document *page, arena *a, const char *question, verdict v, const char *evidence)
{
    document_open(page, wording_format(a, "answer %s", verdict_name(v)), NULL);
    document_paragraph(page, "question", question, wording_sentence(a, wording_answer(v)));
    document_paragraph(page, "small", NULL, evidence);
    document_close(page);
}

/* The worst finding that counts, of the given check; of any check of physics for CHECK_COUNT. */
static const finding *worst_of(const model_record *record, check_id check)
{
    const finding *worst = NULL;
    for (size_t i = 0; i < record->findings.all.count; i++) {
        const finding *f = record->findings.all.items[i];
        const bool wanted = check == CHECK_COUNT ? check_is_physics(f->check) : f->check == check;
        if (wanted && f->counts && finding_weighs_more(f, worst)) worst = f;
    }
    return worst;
}

static const char *evidence_of(arena *a, const finding *f, const char *figure_name)
{
    if (!f || f->verdict == VERDICT_SKIPPED) return "Not measured.";
    if (!isfinite(finding_share_of_limit(f))) return f->message;
    return wording_format(a, "%s %s, limit %s.", figure_name, wording_value(f).text, wording_figure(f->limit).text);
}

void note_answers(document *page, arena *a, const model_record *record)
{
    const record_answers of = model_record_answers(record);
    const finding *physics = worst_of(record, CHECK_COUNT);
    document_open(page, "answers", NULL);
    add_answer(page, a, "Converted whole?", of.converted, evidence_of(a, worst_of(record, CHECK_CONVERSION), "Figure"));
    add_answer(page, a, "Gives FreeDyn's numbers?", of.matches,
               evidence_of(a, worst_of(record, CHECK_MATCH), "Largest scaled difference"));
    add_answer(page, a, "Obeys physics?", of.physics,
               evidence_of(a, physics,
                           physics ? wording_format(
                                         a, "The converted model's worst check is %s:", wording_check(physics->check))
                                   : ""));
    document_close(page);
}

/* A list under a heading, neither of which appears until it has an item. */
typedef struct {
    document *page;
    const char *heading;
    int level;
    bool open;
} topic;

static void topic_add(topic *t, const char *lead, const char *text)
{
    if (!t->open) {
        document_heading(t->page, t->level, t->heading);
        document_list_begin(t->page);
    }
    t->open = true;
    document_item(t->page, lead, text);
}

static void topic_end(const topic *t)
{
    if (t->open) document_list_end(t->page);
}

static const char *lead_of(arena *a, const model_record *record, const finding *f)
{
    return wording_format(a, "%s.", wording_title(a, record, f));
}

static void add_troubles(document *page, arena *a, const model_record *record)
{
    topic troubles = {page, "What did not pass", 3};
    for (size_t i = 0; i < record->findings.all.count; i++) {
        const finding *f = record->findings.all.items[i];
        if (!f->counts || f->verdict == VERDICT_PASS || f->verdict == VERDICT_SKIPPED) continue;
        topic_add(&troubles, wording_format(a, "%s: %s.", wording_title(a, record, f), verdict_name(f->verdict)),
                  f->waiver.reason ? wording_format(a, "%s %s", f->message, wording_waiver(a, f)) : f->message);
    }
    topic_end(&troubles);
}

static void add_passes(document *page, arena *a, const model_record *record)
{
    word_list passed = {0};
    const finding *nearest = NULL;
    for (size_t i = 0; i < record->findings.all.count; i++) {
        const finding *f = record->findings.all.items[i];
        if (!f->counts || f->verdict != VERDICT_PASS) continue;
        word_list_add(a, &passed, wording_check(f->check));
        if (isfinite(finding_share_of_limit(f)) && finding_weighs_more(f, nearest)) nearest = f;
    }
    if (!passed.last) return;
    const char *text =
        wording_format(a, "The %s of %s passed.", passed.earlier ? "checks" : "check", word_list_text(a, passed));
    if (nearest)
        text = wording_format(a, "%s The nearest to its limit is %s, at %s.", text, wording_check(nearest->check),
                              wording_share(a, nearest));
    document_heading(page, 3, "What passed");
    document_paragraph(page, NULL, NULL, text);
}

static void add_drift(document *page, arena *a, const model_record *record)
{
    static const char *const news[] = {[NEWS_NEW] = "This is new since the run before.",
                                       [NEWS_FIXED] = "It did not pass in the run before, and does now.",
                                       [NEWS_STILL_FAILING] = "It did not pass in the run before either."};
    topic drift = {page, "What drifted", 3};
    const char *changes = wording_changes(a, record);
    if (changes) topic_add(&drift, NULL, wording_format(a, "Since the run before, %s.", changes));
    for (size_t i = 0; i < record->findings.all.count; i++) {
        const finding *f = record->findings.all.items[i];
        if (f->news != NEWS_NONE) topic_add(&drift, lead_of(a, record, f), news[f->news]);
        if (f->creeping) topic_add(&drift, lead_of(a, record, f), f->creeping);
    }
    topic_end(&drift);
}

static void add_remedies(document *page, arena *a, const model_record *record)
{
    topic remedies = {page, "What to change", 3};
    for (size_t i = 0; i < record->findings.all.count; i++) {
        const finding *f = record->findings.all.items[i];
        bool wanted = f->counts && f->remedy && f->verdict != VERDICT_SKIPPED;
        for (size_t j = 0; wanted && j < i; j++)
            wanted =
                !record->findings.all.items[j]->counts || !text_equal(record->findings.all.items[j]->remedy, f->remedy);
        if (wanted) topic_add(&remedies, lead_of(a, record, f), wording_sentence(a, f->remedy));
    }
    topic_end(&remedies);
}

void note_in_short(document *page, arena *a, const model_record *record)
{
    document_open(page, "short", NULL);
    add_troubles(page, a, record);
    add_remedies(page, a, record);
    add_passes(page, a, record);
    add_drift(page, a, record);
    topic limits = {page, "Limits that were changed", 3};
    for (size_t i = 0; i < record->changed_limits.count; i++) {
        const record_limit *limit = &record->changed_limits.items[i];
        topic_add(&limits, limit->name,
                  wording_format(a, "is %s here, which is %s than the default of %s.", number_exact(limit->value).text,
                                 limit->value > limit->standard ? "looser" : "tighter",
                                 number_exact(limit->standard).text));
    }
    topic_end(&limits);
    document_close(page);
}

void note_diagnostics(document *page, arena *a, const model_record *record, bool serious)
{
    topic messages = {page, serious ? "Warnings" : "Remarks", 2};
    for (size_t i = 0; i < record->diagnostics.count; i++)
        if ((record->diagnostics.items[i].level != DIAG_NOTE) == serious)
            topic_add(&messages, NULL, wording_diagnostic(a, &record->diagnostics.items[i]));
    topic_end(&messages);
}

static bool was_measured(const model_record *record, check_id check)
{
    for (size_t i = 0; i < record->findings.all.count; i++) {
        const finding *f = record->findings.all.items[i];
        const bool measured = f->verdict == VERDICT_PASS || f->verdict == VERDICT_FAIL || f->verdict == VERDICT_WAIVED;
        if (f->check == check && f->counts && measured) return true;
    }
    return false;
}

void note_not_checked(document *page, arena *a, const model_record *record)
{
    topic open = {page, "What was not checked", 2};
    bool mentioned[CHECK_COUNT] = {false};
    for (size_t i = 0; i < record->findings.all.count; i++) {
        const finding *f = record->findings.all.items[i];
        mentioned[f->check] |= f->counts;
        if (f->counts && (f->verdict == VERDICT_SKIPPED || f->verdict == VERDICT_UNPROVEN))
            topic_add(&open, lead_of(a, record, f), f->message);
    }
    word_list absent = {0};
    for (check_id check = CHECK_ENERGY; check <= CHECK_CONSTRAINTS; check++)
        if (!mentioned[check]) word_list_add(a, &absent, wording_check(check));
    if (absent.last)
        topic_add(&open, "Physics.", wording_format(a, "This run did not check %s.", word_list_text(a, absent)));
    if (!was_measured(record, CHECK_CONVERGENCE))
        topic_add(
            &open, "The accuracy of the motion.",
            "Limits on energy and momentum do not bound the error in positions and speeds, because errors of phase "
            "pile up over time. Only a refinement of the step does: plumbline converge measures it.");
    if (!record->migration && !mentioned[CHECK_BASELINE] && !mentioned[CHECK_MATCH])
        topic_add(&open, "Change over time.", "The results were not compared with an accepted baseline.");
    topic_add(
        &open, "The real machine.",
        "The checks hold results against the model's own equations. Whether its masses, stiffnesses and loads are "
        "those of the machine is for the reviewer to judge.");
    topic_end(&open);
}

static void add_fact(document *page, const char *name, const char *value, bool code)
{
    if (!value) return;
    document_cell(page, NULL, name);
    if (code)
        document_code_cell(page, value);
    else
        document_cell(page, NULL, value);
}

void note_provenance(document *page, arena *a, const model_record *record)
{
    word_list units = {0};
    if (record->units.length) word_list_add(a, &units, wording_format(a, "length in %s", record->units.length));
    if (record->units.mass) word_list_add(a, &units, wording_format(a, "mass in %s", record->units.mass));
    if (record->units.time) word_list_add(a, &units, wording_format(a, "time in %s", record->units.time));
    document_heading(page, 2, "Record");
    document_table_begin(page, "facts", 2);
    add_fact(page, "Item", "Value", false);
    add_fact(page, "Source", record->source, true);
    add_fact(page, "Converted to", record->yaml, true);
    add_fact(page, "Solver settings", record->settings, false);
    add_fact(page, "Units", units.last ? word_list_text(a, units) : "the model's own", false);
    add_fact(page, "Limits", record->changed_limits.count ? "changed, as listed above" : "the defaults", false);
    add_fact(page, "Program", record->version ? wording_format(a, "plumbline %s", record->version) : NULL, false);
    add_fact(page, "Run on",
             record->date ? wording_format(a, "%s, in %.2f s", wording_date(a, record->date), record->seconds) : NULL,
             false);
    add_fact(page, "To repeat it", record->command, true);
    document_table_end(page);
    if (record->files.count == 0) return;
    document_table_begin(page, "hashes", 3);
    document_cell(page, NULL, "Role");
    add_fact(page, "File", "SHA-256", false);
    for (size_t i = 0; i < record->files.count; i++) {
        const record_file *file = &record->files.items[i];
        document_cell(page, NULL, file->role);
        add_fact(page, file->path, file->sha256 ? file->sha256 : "could not be read", file->sha256 != NULL);
    }
    document_table_end(page);
}

void note_signature(document *page, const char *subject)
{
    static const char *const cells[] = {"", "Name", "Date", "Signature", "Prepared by", "", "", "", "Reviewed by",
                                        "", "",     ""};
    document_open(page, "signature", NULL);
    document_heading(page, 2, "Sign-off");
    document_paragraph(page, NULL, "For:", subject);
    document_paragraph(page, NULL, "Decision:", "☐ accepted   ☐ accepted with remarks   ☐ rejected");
    document_table_begin(page, NULL, 4);
    for (size_t i = 0; i < COUNT_OF(cells); i++)
        document_cell(page, NULL, cells[i]);
    document_table_end(page);
    document_close(page);
}
