/* reports/overview/junit.c: junit.xml, with a suite per model and a case per check. What is unproven is a failure
 * there, and so is an incomplete batch: a CI server must never show green where the exit code is not 0. */
#include <libxml/xmlwriter.h>
#include <math.h>

#include "base/file.h"
#include "reports/overview/overview.h"
#include "reports/text/escape.h"
#include "reports/text/outcome.h"
#include "reports/text/wording.h"

typedef struct {
    const char *name, *message, *text;
    verdict verdict;
} test_case;

typedef struct {
    const char *name, *file;
    double seconds;
    ARENA_LIST(test_case) cases;
} test_suite;

typedef struct {
    xmlTextWriterPtr writer;
    arena arena;
    text_buffer safe;
    bool failed;
} junit;

static const xmlChar *xml(const char *text)
{
    return (const xmlChar *)text;
}

static const xmlChar *cleaned(junit *j, const char *text)
{
    text_clear(&j->safe);
    escape_plain(&j->safe, text);
    return xml(text_view(&j->safe));
}

static void start(junit *j, const char *element)
{
    j->failed |= xmlTextWriterStartElement(j->writer, xml(element)) < 0;
}

static void end(junit *j)
{
    j->failed |= xmlTextWriterEndElement(j->writer) < 0;
}

static void attribute(junit *j, const char *name, const char *value)
{
    if (value) j->failed |= xmlTextWriterWriteAttribute(j->writer, xml(name), cleaned(j, value)) < 0;
}

static void add_case(arena *a, test_suite *suite, test_case added)
{
    test_case *slot = ARENA_PUSH(a, suite->cases);
    if (slot) *slot = added;
}

static test_case case_of(arena *a, const finding *f)
{
    test_case made = {wording_format(a, "%s (%s)", check_name(f->check), subject_name(f->subject)), f->message,
                      f->message, f->verdict};
    if (f->check == CHECK_CONVERGENCE && f->part) made.name = wording_format(a, "%s: %s", made.name, f->part);
    if (f->expected && f->part) made.name = f->part;
    if (!isnan(f->value))
        made.text = wording_format(a, "%s Value %s, limit %s.", made.text, wording_value(f).text,
                                   wording_figure(f->limit).text);
    if (f->remedy) made.text = wording_format(a, "%s %s", made.text, wording_sentence(a, f->remedy));
    if (f->waiver.reason) made.message = wording_format(a, "%s %s", wording_waiver(a, f), f->message);
    if (!f->counts && f->verdict != VERDICT_PASS && f->verdict != VERDICT_SKIPPED) {
        made.message = wording_format(a, "Does not count (%s): %s", verdict_name(f->verdict), f->message);
        made.verdict = VERDICT_SKIPPED;
    }
    return made;
}

static test_suite suite_of(arena *a, const model_record *record)
{
    test_suite suite = {record->name, record->source, record->seconds};
    verdict shown = VERDICT_PASS;
    for (size_t i = 0; i < record->findings.all.count; i++) {
        const test_case made = case_of(a, record->findings.all.items[i]);
        add_case(a, &suite, made);
        shown = verdict_worst(shown, made.verdict);
    }
    const char *outcome = outcome_of_model(a, record);
    if (shown != model_record_verdict(record))
        add_case(a, &suite, (test_case){"verdict", outcome, outcome, model_record_verdict(record)});
    return suite;
}

static void count_cases(junit *j, const test_suite *suites, size_t count)
{
    size_t with[VERDICT_WAIVED + 1] = {0}, tests = 0;
    double seconds = 0;
    for (size_t i = 0; i < count; i++) {
        for (size_t k = 0; k < suites[i].cases.count; k++)
            with[suites[i].cases.items[k].verdict]++;
        tests += suites[i].cases.count;
        seconds += suites[i].seconds;
    }
    arena *a = &j->arena;
    attribute(j, "tests", wording_format(a, "%zu", tests));
    attribute(j, "failures", wording_format(a, "%zu", with[VERDICT_FAIL] + with[VERDICT_UNPROVEN]));
    attribute(j, "errors", wording_format(a, "%zu", with[VERDICT_ERROR]));
    attribute(j, "time", wording_format(a, "%.3f", seconds));
}

static void write_suite(junit *j, const test_suite *suite)
{
    size_t skipped = 0;
    for (size_t i = 0; i < suite->cases.count; i++)
        skipped += suite->cases.items[i].verdict == VERDICT_SKIPPED || suite->cases.items[i].verdict == VERDICT_WAIVED;
    start(j, "testsuite");
    attribute(j, "name", suite->name);
    count_cases(j, suite, 1);
    attribute(j, "skipped", wording_format(&j->arena, "%zu", skipped));
    attribute(j, "file", suite->file);
    for (size_t i = 0; i < suite->cases.count; i++) {
        const test_case *c = &suite->cases.items[i];
        const bool troubled = verdict_needs_attention(c->verdict);
        start(j, "testcase");
        attribute(j, "classname", suite->name);
        attribute(j, "name", c->name);
        attribute(j, "time", wording_format(&j->arena, "%.3f", suite->seconds / (double)suite->cases.count));
        start(j, c->verdict == VERDICT_PASS    ? "system-out"
                 : c->verdict == VERDICT_ERROR ? "error"
                 : troubled                    ? "failure"
                                               : "skipped");
        if (troubled) attribute(j, "type", verdict_name(c->verdict));
        if (c->verdict != VERDICT_PASS) attribute(j, "message", c->message);
        if (troubled || c->verdict == VERDICT_PASS)
            j->failed |= xmlTextWriterWriteString(j->writer, cleaned(j, c->text)) < 0;
        end(j);
        end(j);
    }
    end(j);
}

static void write_suites(junit *j, const batch_record *batch)
{
    test_suite *suites = ARENA_NEW(&j->arena, test_suite, batch->models.count + 1);
    if (!suites) return;
    size_t count = 0;
    verdict of_models = VERDICT_PASS;
    for (; count < batch->models.count; count++) {
        suites[count] = suite_of(&j->arena, batch->models.items[count]);
        of_models = verdict_worst(of_models, model_record_verdict(batch->models.items[count]));
    }
    if (count == 0 || batch->partial || of_models != batch_record_verdict(batch)) {
        const char *outcome = outcome_of_batch(&j->arena, batch);
        suites[count].name = "plumbline";
        add_case(&j->arena, &suites[count++], (test_case){"batch", outcome, outcome, batch_record_verdict(batch)});
    }
    j->failed |=
        xmlTextWriterSetIndent(j->writer, 1) < 0 || xmlTextWriterStartDocument(j->writer, NULL, "UTF-8", NULL) < 0;
    start(j, "testsuites");
    const bool self_test = batch->models.count > 0 && batch->models.items[0]->description;
    attribute(j, "name",
              self_test          ? "plumbline selftest"
              : batch->migration ? "plumbline migrate"
                                 : "plumbline verify");
    count_cases(j, suites, count);
    for (size_t i = 0; i < count; i++)
        write_suite(j, &suites[i]);
    j->failed |= xmlTextWriterEndDocument(j->writer) < 0;
}

mb_status overview_write_junit(const char *path, const batch_record *batch, diag *d)
{
    xmlBufferPtr buffer = xmlBufferCreate();
    if (buffer) xmlBufferSetAllocationScheme(buffer, XML_BUFFER_ALLOC_DOUBLEIT);
    junit j = {.writer = buffer ? xmlNewTextWriterMemory(buffer, 0) : NULL};
    const bool started = j.writer != NULL;
    if (started) write_suites(&j, batch);
    xmlFreeTextWriter(j.writer);
    const mb_status status = !started || j.failed || j.arena.failed || j.safe.failed
                                 ? diag_no_memory(d)
                                 : file_write(path, xmlBufferContent(buffer), (size_t)xmlBufferLength(buffer), d);
    xmlBufferFree(buffer);
    arena_free(&j.arena);
    text_free(&j.safe);
    return status;
}
