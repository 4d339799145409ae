/* reports/overview/overview.c: summary.csv, and the order in which a batch's files are written. */
#include "reports/overview/overview.h"

#include <math.h>
#include <unistd.h>

#include "base/file.h"
#include "base/number.h"
#include "base/path.h"
#include "findings/summary.h"
#include "reports/text/escape.h"
#include "reports/text/outcome.h"

static void add_row(text_buffer *out, const char *model, verdict overall, const finding *f)
{
    escape_csv(out, model);
    text_format(out, ",%s,%s,%s,%s,%s", verdict_name(overall), check_name(f->check), subject_name(f->subject),
                verdict_name(f->verdict), f->counts ? "true" : "false");
    const double figures[] = {f->value, f->uncertainty, f->limit, f->time};
    for (size_t i = 0; i < COUNT_OF(figures); i++)
        text_format(out, ",%s", isnan(figures[i]) ? "" : number_exact(figures[i]).text);
    const char *const texts[] = {f->part, f->element, f->news == NEWS_NONE ? NULL : news_name(f->news), f->message,
                                 f->remedy};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        text_add_char(out, ',');
        escape_csv(out, texts[i]);
    }
    text_add_char(out, '\n');
}

/* For what has no finding to speak for it. */
static void add_bare_row(text_buffer *out, const char *model, verdict v, const char *message)
{
    const finding row = {CHECK_RUN, SUBJECT_MODERN, v, true, NAN, NAN, NAN, NAN, .message = message};
    add_row(out, model, v, &row);
}

static mb_status write_csv(const char *path, const batch_record *batch, diag *d)
{
    arena a = {0};
    text_buffer out = {0};
    verdict of_models = VERDICT_PASS;
    text_add(&out, "model,model_verdict,check,subject,verdict,counts,value,uncertainty,limit,time,part,element,news,"
                   "message,remedy\n");
    for (size_t i = 0; i < batch->models.count; i++) {
        const model_record *record = batch->models.items[i];
        const verdict overall = model_record_verdict(record);
        of_models = verdict_worst(of_models, overall);
        for (size_t j = 0; j < record->findings.all.count; j++)
            add_row(&out, record->name, overall, record->findings.all.items[j]);
        if (record->findings.all.count == 0) add_bare_row(&out, record->name, overall, outcome_of_model(&a, record));
    }
    if (batch->partial || of_models != batch_record_verdict(batch))
        add_bare_row(&out, NULL, batch_record_verdict(batch), outcome_of_batch(&a, batch));
    const mb_status status = out.failed || a.failed ? diag_no_memory(d) : file_write(path, out.data, out.length, d);
    text_free(&out);
    arena_free(&a);
    return status;
}

mb_status overview_write_with(const char *output_folder, const batch_record *batch, overview_writer *write_index,
                              diag *d)
{
    const struct {
        const char *name;
        overview_writer *write;
    } files[] = {{"index.html", write_index},
                 {"junit.xml", overview_write_junit},
                 {"summary.csv", write_csv},
                 {"summary.json", summary_write}};
    arena a = {0};
    mb_status status = MB_OK;
    const char *paths[COUNT_OF(files)] = {0};
    for (size_t i = 0; status == MB_OK && i < COUNT_OF(files); i++) {
        paths[i] = path_join(&a, output_folder, files[i].name);
        status = paths[i] ? files[i].write(paths[i], batch, d) : diag_no_memory(d);
    }
    for (size_t i = 0; status != MB_OK && i < COUNT_OF(files) && paths[i]; i++)
        unlink(paths[i]);
    arena_free(&a);
    return status;
}

mb_status overview_write(const char *output_folder, const batch_record *batch, diag *d)
{
    return overview_write_with(output_folder, batch, overview_write_index, d);
}
