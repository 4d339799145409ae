/* batch/migrate/tightening.c: the physics of the YAML as it stands on disk, with solver settings that let it pass. */
#include <math.h>

#include "base/number.h"
#include "base/text.h"
#include "batch/migrate/migration.h"
#include "model/yaml.h"

enum { MOST_ROUNDS = 8, MOST_ROUNDS_WITHOUT_GAIN = 2 };
#define FINEST_TOLERANCE 1e-13

/* One run of the YAML, with its checks. */
typedef struct {
    mb_model *model;
    mb_recording run;
    diag diagnostics;
    finding **findings; /* in the record's arena, but not yet among its findings */
    size_t finding_count;
    const finding *worst;
    double share;
} attempt;

static void attempt_free(attempt *a)
{
    mb_model_free(a->model);
    mb_recording_free(&a->run);
    diag_free(&a->diagnostics);
    *a = (attempt){0};
}

static mb_status try_document(migration *m, attempt *out)
{
    finding_list *list = m->job->findings;
    const size_t first = list->all.count;
    diag of_loading = {0}; /* its warnings were given when the .fds was opened */
    mb_status status = mb_model_load(m->written, &out->model, &of_loading);
    if (status != MB_OK || m->edited) diag_append(&out->diagnostics, &of_loading);
    diag_free(&of_loading);
    if (status == MB_OK) status = physics_of_run(out->model, &m->job->limits, &out->run, list, &out->diagnostics);
    out->worst = physics_worst(list, first, &out->share);
    out->finding_count = list->all.count - first;
    out->findings = arena_copy(&list->arena, list->all.items + first, out->finding_count, sizeof(finding *));
    list->all.count = first;
    if (!out->findings) status = diag_no_memory(&out->diagnostics);
    if (status != MB_OK) diag_append(&m->job->diagnostics, &out->diagnostics);
    return status;
}

static void adopt(migration *m, attempt *chosen)
{
    finding_list *list = m->job->findings;
    for (size_t i = 0; i < chosen->finding_count; i++) {
        finding **added = ARENA_PUSH(&list->arena, list->all);
        finding *f = chosen->findings[i];
        if (added) *added = f;
        /* The end time is the author's. That it is too short to time a pendulum is no flaw of the migration. */
        if (f->check == CHECK_PENDULUM_PERIOD && f->verdict == VERDICT_UNPROVEN && isnan(f->value)) f->counts = false;
    }
    diag_append(&m->job->diagnostics, &chosen->diagnostics);
    m->modern = chosen->model;
    m->modern_run = chosen->run;
    m->modern_share = chosen->share;
    chosen->model = NULL;
    chosen->run = (mb_recording){0};
}

static double short_number(double value, int digits)
{
    number_parse(number_rounded(value, digits).text, &value);
    return value;
}

/* Errors fall with the square of the step, and the step with the cube root of the tolerance. `stalled`: the tolerance
 * did not govern the steps of the last run, so the largest step must. */
static mb_settings tighter(const attempt *last, bool stalled)
{
    mb_settings s = last->model->settings;
    const mb_statistics *run = &last->run.statistics;
    const bool far_off = last->share > 4 && isfinite(last->share);
    const double mean_step = run->t / (double)run->steps, divisor = far_off ? 4 : 2;
    if (!s.adaptive) {
        s.step /= divisor;
        return s;
    }
    /* A smallest step that comes near those taken has stopped the run, or would stop the next. */
    if (s.h_min > 1e-3 * run->smallest_step) s.h_min = short_number(1e-6 * s.h_min, 2);
    s.eps = fmax(short_number(s.eps / (far_off ? 100 : 10), 6), fmin(s.eps, FINEST_TOLERANCE));
    if (stalled || mean_step > 0.7 * s.step) s.step = short_number(fmin(mean_step, s.step) / divisor, 2);
    return s;
}

static void set_number(doc *tree, const char *key, double value, double authors)
{
    doc_node *solver = doc_get(tree->root, "solver");
    if (value == authors) return;
    doc_comment(tree, doc_set(tree, solver, key, doc_number(tree, value)),
                "Tightened from %s, with which the results failed the checks of physics.", number_exact(authors).text);
}

static void set_solver(doc *tree, const mb_settings *wanted, const mb_settings *authors)
{
    doc_node *solver = doc_get(tree->root, "solver");
    if (!doc_get(solver, "output_step")) doc_set(tree, solver, "output_step", doc_number(tree, authors->output_step));
    set_number(tree, "eps", wanted->eps, authors->eps);
    set_number(tree, "step", wanted->step, authors->step);
    set_number(tree, "h_min", wanted->h_min, authors->h_min);
}

/* Leaves in *last the first attempt that passes, or else the last one made, which may be none. */
static mb_status tighten(migration *m, const attempt *first, attempt *last)
{
    const attempt *before = first;
    double best = first->share;
    bool stalled = false;
    mb_status status = MB_OK;
    for (int round = 0, without_gain = 0; round < MOST_ROUNDS && without_gain < MOST_ROUNDS_WITHOUT_GAIN; round++) {
        const double steps = (double)before->run.statistics.steps;
        if (steps == 0 || !physics_is_affordable(first->model, 4 * steps)) break;
        const mb_settings settings = tighter(before, stalled);
        set_solver(m->written, &settings, &first->model->settings);
        attempt_free(last);
        status = try_document(m, last);
        if (status != MB_OK || last->share <= 1) break;
        const bool refined = (double)last->run.statistics.steps > 1.3 * steps;
        without_gain = last->share < 0.9 * best ? 0 : without_gain + (refined || stalled);
        stalled = !refined;
        best = fmin(best, last->share);
        before = last;
    }
    return status;
}

/* What was run is the file's document with other solver keys, so the file must now read as exactly that. */
static mb_status write_tightened(migration *m, const mb_settings *wanted, const mb_settings *authors)
{
    diag *d = &m->job->diagnostics;
    doc *converted = m->converted.source->tree, *on_disk = NULL;
    set_solver(converted, wanted, authors);
    mb_status status = converted->arena.failed ? diag_no_memory(d) : doc_write_yaml(converted, m->yaml_path, d);
    if (status == MB_OK) status = doc_read_yaml(m->yaml_path, &on_disk, d);
    if (status == MB_OK && !doc_equal(on_disk->root, m->written->root)) {
        diag_error(d, (diag_place){m->yaml_path, 0}, "this file does not read back as it was written");
        status = MB_FAILED;
    }
    doc_free(on_disk);
    return status;
}

static const char *describe_change(finding_list *list, const mb_settings *from, const mb_settings *to)
{
    const char *tolerance =
        finding_text(list, "the tolerance from %s to %s", number_exact(from->eps).text, number_exact(to->eps).text);
    const char *step = finding_text(list, "the %sstep from %s to %s", from->adaptive ? "largest " : "",
                                    number_exact(from->step).text, number_exact(to->step).text);
    if (from->h_min != to->h_min)
        tolerance = finding_text(list, "%s (with steps down to %s)", tolerance, number_exact(to->h_min).text);
    if (from->step == to->step) return tolerance;
    return from->eps == to->eps ? step : finding_text(list, "%s and %s", tolerance, step);
}

static void report_tightening(migration *m, const attempt *first, const attempt *last)
{
    finding_list *list = m->job->findings;
    const char *change = describe_change(list, &first->model->settings, &last->model->settings);
    if (last->share > 1) {
        finding_detail(list, first->findings[0],
                       "Tightening %s did not make the checks pass, so the YAML keeps the author's settings.", change);
        return;
    }
    m->loose = true;
    m->conversion->message =
        finding_text(list, "%s The author's solver settings did not pass the check of %s, so the YAML tightens %s.",
                     m->conversion->message, check_name(first->worst->check), change);
    finding_detail(list, m->conversion, "With the author's settings: %s", first->worst->message);
    diag_note(&m->job->diagnostics, (diag_place){m->yaml_path, 0}, "tightened %s, so that the results obey physics",
              change);
}

mb_status migration_verify(migration *m)
{
    attempt first = {0}, last = {0};
    mb_status status = try_document(m, &first);
    if (status == MB_OK && first.share > 1 && !m->edited && !mb_settings_are_legacy(&first.model->settings) &&
        !mb_settings_are_static(&first.model->settings))
        status = tighten(m, &first, &last);
    const bool cured = last.model && last.share <= 1;
    if (status == MB_OK && cured) status = write_tightened(m, &last.model->settings, &first.model->settings);
    if (status == MB_OK) {
        if (last.model) report_tightening(m, &first, &last);
        adopt(m, cured ? &last : &first);
        job_describe_model(m->job, "yaml", m->yaml_path, m->modern);
    }
    attempt_free(&first);
    attempt_free(&last);
    return status;
}
