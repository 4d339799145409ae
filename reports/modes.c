#include "reports/modes.h"

#include <math.h>

#include "base/file.h"
#include "base/number.h"
#include "base/path.h"
#include "reports/terminal.h"
#include "reports/text/document.h"
#include "reports/text/html.h"
#include "reports/text/wording.h"

#define NOTABLE_SHARE 0.01 /* of a mode's energy: a body with less is not shown in its shape */
enum { RIGID_COORDINATES = 6, MOST_SHAPES = 30 };

typedef struct {
    const mb_model *model;
    const mb_modes *found;
    finding_list texts;
} report;

static const char *const coordinate_names[RIGID_COORDINATES] = {"x", "y", "z", "rx", "ry", "rz"};

static const char *rounded(report *r, double value, int digits)
{
    return finding_text(&r->texts, "%s", number_rounded(value + 0.0, digits).text);
}

static const char *body_name(const report *r, size_t body)
{
    return r->model->bodies.items[body].name;
}

static const mb_mode *fastest_growing(const mb_spectrum *spectrum, size_t *count)
{
    const mb_mode *worst = NULL;
    for (size_t i = 0; i < spectrum->modes.count; i++) {
        const mb_mode *mode = &spectrum->modes.items[i];
        *count += mode->unstable;
        if (mode->unstable && (!worst || creal(mode->s) > creal(worst->s))) worst = mode;
    }
    return worst;
}

static const char *outcome(report *r)
{
    const mb_spectrum *spectrum = &r->found->spectrum;
    const char *subject = r->found->moving ? "steady motion" : "equilibrium";
    if (r->found->refusal) return finding_text(&r->texts, "No modes: %s.", r->found->refusal);
    if (spectrum->freedoms == 0) return "No modes: the joints and drivers leave nothing free to move.";
    size_t growing = 0;
    const mb_mode *worst = fastest_growing(spectrum, &growing);
    if (worst)
        return finding_text(&r->texts, "The %s is UNSTABLE in %s. A disturbance of \"%s\" doubles every %s s.", subject,
                            wording_count(&r->texts.arena, growing, "mode"), body_name(r, worst->body),
                            rounded(r, M_LN2 / creal(worst->s), 3));
    if (spectrum->modes.count == 0) return finding_text(&r->texts, "The %s is neutral: nothing restores it.", subject);
    return finding_text(&r->texts, "The %s is stable%s: no mode grows.", subject,
                        spectrum->zeros ? " but for its free motions" : "");
}

static const char *describe_state(report *r)
{
    const mb_modes *found = r->found;
    const mb_statics_outcome *reached = &found->reached;
    const char *origin = "The state is the model's own";
    if (found->origin == MB_STATE_RUN) origin = "The state is the end of the model's run";
    if (found->origin == MB_STATE_STATICS)
        origin = finding_text(&r->texts, "Statics found the state in %s",
                              wording_count(&r->texts.arena, reached->iterations, "iteration"));
    if (found->origin == MB_STATE_SETTLED)
        origin = finding_text(&r->texts, "The bodies settled in %s s, with %s", rounded(r, reached->elapsed, 2),
                              wording_count(&r->texts.arena, reached->stops, "stop"));
    return finding_text(&r->texts, "%s, with the laws and drivers of t = %s. Of the loads, %s is out of balance.",
                        origin, rounded(r, found->t, 6), rounded(r, reached->imbalance.share, 2));
}

static const char *describe_freedoms(report *r)
{
    const mb_spectrum *spectrum = &r->found->spectrum;
    const char *freedoms = wording_count(&r->texts.arena, spectrum->freedoms, "freedom");
    if (spectrum->zeros == 0) return finding_text(&r->texts, "The model has %s.", freedoms);
    return finding_text(&r->texts,
                        "The model has %s. Removed: %s of free motions, and with them any mode slower than %s Hz.",
                        freedoms, wording_count(&r->texts.arena, spectrum->zeros, "zero eigenvalue"),
                        rounded(r, spectrum->resolution / (2 * M_PI), 1));
}

static const char *describe_motion(report *r, const mb_mode *mode)
{
    const size_t k = mode->dominant;
    const char *how = k >= RIGID_COORDINATES
                          ? finding_text(&r->texts, "deforms in its mode %zu", k - RIGID_COORDINATES + 1)
                          : finding_text(&r->texts, "%s %s", k < 3 ? "along" : "about", coordinate_names[k % 3]);
    return finding_text(&r->texts, "%s %s (%.0f %%)", body_name(r, mode->body), how, 100 * mode->shares[mode->body]);
}

static const char *stability_of(const mb_mode *mode)
{
    if (mode->unstable) return "unstable";
    return creal(mode->s) < 0 ? "damped" : "undamped";
}

static finding_table table_of_modes(report *r)
{
    static const char *const heading[] = {
        "mode", "frequency (Hz)", "damped (Hz)", "damping ratio", "eigenvalue (1/s)", "stability", "most energy"};
    finding_list *list = &r->texts;
    finding_table table = {.column_count = COUNT_OF(heading)};
    finding_row(&r->texts, &table, heading);
    for (size_t i = 0; i < r->found->spectrum.modes.count; i++) {
        const mb_mode *mode = &r->found->spectrum.modes.items[i];
        const double complex s = mode->s;
        finding_cell(list, &table, "%zu", i + 1);
        finding_cell(list, &table, "%s", rounded(r, cabs(s) / (2 * M_PI), 7));
        finding_cell(list, &table, "%s", rounded(r, cimag(s) / (2 * M_PI), 7));
        finding_cell(list, &table, "%s", rounded(r, -creal(s) / cabs(s), 4));
        finding_cell(list, &table, "%s%s", rounded(r, creal(s), 8),
                     cimag(s) > 0 ? finding_text(list, " +- %si", rounded(r, cimag(s), 8)) : "");
        finding_cell(list, &table, "%s", stability_of(mode));
        finding_cell(list, &table, "%s", describe_motion(r, mode));
    }
    return table;
}

void modes_print(FILE *to, const mb_model *model, const mb_modes *found)
{
    report r = {model, found};
    terminal_print_text(
        to, finding_text(&r.texts, "%s%s: %s", found->refusal ? "UNPROVEN: " : "", model->name, outcome(&r)));
    fputc('\n', to);
    if (found->refusal && found->remedy) fprintf(to, "What to do: %s.\n", found->remedy);
    if (!found->refusal) fprintf(to, "%s\n%s\n", describe_state(&r), describe_freedoms(&r));
    if (found->spectrum.modes.count > 0) {
        const finding_table table = table_of_modes(&r);
        fputc('\n', to);
        terminal_print_table(to, &table);
    }
    finding_list_free(&r.texts);
}

static void write_state(report *r, document *page)
{
    static const char *const heading[] = {"body", "x", "y", "z", "moved by", "turned by (rad)"};
    finding_table table = {.column_count = COUNT_OF(heading)};
    finding_row(&r->texts, &table, heading);
    for (size_t b = 0; b < r->model->bodies.count; b++) {
        const mb_body *body = &r->model->bodies.items[b];
        const double *q = r->found->q + r->found->bodies[b].q;
        const mb_quat turn = mb_quat_product(mb_quat_load(q + 3), mb_quat_conjugate(body->start_orientation));
        const double values[] = {q[0], q[1], q[2], mb_norm(mb_sub(mb_vec3_load(q), body->start_position)),
                                 2 * atan2(mb_norm(turn.e), fabs(turn.e0))};
        finding_cell(&r->texts, &table, "%s", body->name);
        for (size_t i = 0; i < COUNT_OF(values); i++)
            finding_cell(&r->texts, &table, "%s", rounded(r, round(values[i] * 1e12) / 1e12, 7));
    }
    document_heading(page, 2, r->found->moving ? "The steady motion" : "The equilibrium");
    document_paragraph(page, NULL, NULL, describe_state(r));
    document_table(page, &table);
}

static const char *amplitude_text(report *r, double complex value)
{
    if (cabs(value) < 5e-4) return "0";
    if (fabs(cimag(value)) < 0.01 * cabs(value)) return finding_text(&r->texts, "%.3f", creal(value));
    return finding_text(&r->texts, "%.3f at %.0f°", cabs(value), carg(value) * 180 / M_PI);
}

static void write_shape(report *r, size_t index, document *page)
{
    static const char *const heading[] = {"body", "energy", "x", "y", "z", "about x", "about y", "about z"};
    const mb_mode *mode = &r->found->spectrum.modes.items[index];
    finding_table table = {.column_count = COUNT_OF(heading)};
    finding_row(&r->texts, &table, heading);
    for (size_t b = 0; b < r->model->bodies.count; b++) {
        if (b != mode->body && mode->shares[b] < NOTABLE_SHARE) continue;
        finding_cell(&r->texts, &table, "%s", body_name(r, b));
        finding_cell(&r->texts, &table, "%.0f %%", 100 * mode->shares[b]);
        for (size_t k = 0; k < RIGID_COORDINATES; k++)
            finding_cell(&r->texts, &table, "%s", amplitude_text(r, mode->shape[r->found->bodies[b].v + k]));
    }
    document_heading(page, 3,
                     finding_text(&r->texts, "Mode %zu: %s Hz, %s", index + 1,
                                  rounded(r, cabs(mode->s) / (2 * M_PI), 4), stability_of(mode)));
    document_table(page, &table);
}

static void write_modes(report *r, document *page)
{
    const size_t count = r->found->spectrum.modes.count;
    document_heading(page, 2, "Modes");
    document_paragraph(page, NULL, NULL, describe_freedoms(r));
    if (count == 0) return;
    const finding_table table = table_of_modes(r);
    document_table(page, &table);
    document_heading(page, 2, "Shapes");
    document_paragraph(
        page, NULL, NULL,
        "Shifts of the centres and turns in radians, along global axes, scaled so that the largest is 1. "
        "A phase is shown where a body does not move in step. The file shapes.csv has every body of "
        "every mode.");
    for (size_t i = 0; i < count; i++)
        if (i < MOST_SHAPES || r->found->spectrum.modes.items[i].unstable) write_shape(r, i, page);
}

static void write_page(report *r, const diag *remarks, document *page)
{
    const char *title = finding_text(&r->texts, "Modes of %s", r->model->name);
    size_t growing = 0;
    const verdict shown = r->found->refusal                                ? VERDICT_UNPROVEN
                          : fastest_growing(&r->found->spectrum, &growing) ? VERDICT_FAIL
                                                                           : VERDICT_PASS;
    html_begin(&page->html, title, "note");
    document_heading(page, 1, title);
    document_open(page, finding_text(&r->texts, "banner %s", verdict_name(shown)), NULL);
    document_paragraph(page, NULL, NULL, outcome(r));
    document_close(page);
    document_paragraph(page, NULL, "Model:", r->model->path);
    for (size_t i = 0; i < remarks->count; i++)
        if (remarks->entries[i].level == DIAG_WARNING)
            document_paragraph(page, NULL, "Warning:", remarks->entries[i].message);
    if (r->found->refusal) {
        document_paragraph(page, NULL, "What to do:", r->found->remedy ? r->found->remedy : "");
    } else {
        write_state(r, page);
        write_modes(r, page);
    }
    html_end(&page->html, NULL);
}

/* Names of bodies are identifiers, so none needs quotes. */
static void write_tables(const report *r, text_buffer *modes, text_buffer *shapes)
{
    text_add(modes, "mode,real,imaginary,frequency,damped_frequency,damping_ratio,stability,body\n");
    text_add(shapes, "mode,body,energy_share,coordinate,real,imaginary\n");
    for (size_t i = 0; i < r->found->spectrum.modes.count; i++) {
        const mb_mode *mode = &r->found->spectrum.modes.items[i];
        const double complex s = mode->s;
        text_format(modes, "%zu,%.12g,%.12g,%.12g,%.12g,%.12g,%s,%s\n", i + 1, creal(s) + 0.0, cimag(s),
                    cabs(s) / (2 * M_PI), cimag(s) / (2 * M_PI), 0 - creal(s) / cabs(s), stability_of(mode),
                    body_name(r, mode->body));
        for (size_t b = 0; b < r->model->bodies.count; b++) {
            for (size_t k = 0; k < r->found->bodies[b].nv; k++) {
                const double complex value = mode->shape[r->found->bodies[b].v + k];
                text_format(shapes, "%zu,%s,%.6g,", i + 1, body_name(r, b), mode->shares[b]);
                if (k < RIGID_COORDINATES)
                    text_add(shapes, coordinate_names[k]);
                else
                    text_format(shapes, "modal%zu", k - RIGID_COORDINATES + 1);
                text_format(shapes, ",%.9g,%.9g\n", creal(value) + 0.0, cimag(value) + 0.0);
            }
        }
    }
}

mb_status modes_write(const char *folder, const mb_model *model, const mb_modes *found, const diag *remarks, diag *d)
{
    report r = {model, found};
    document page = {0};
    text_buffer modes = {0}, shapes = {0};
    write_page(&r, remarks, &page);
    write_tables(&r, &modes, &shapes);
    const struct {
        const char *name;
        const text_buffer *text;
    } files[] = {
        {"index.html", &page.html}, {"modes.md", &page.markdown}, {"modes.csv", &modes}, {"shapes.csv", &shapes}};
    mb_status status = MB_OK;
    for (size_t i = 0; i < COUNT_OF(files) && status == MB_OK; i++) {
        const char *path = path_join(&r.texts.arena, folder, files[i].name);
        status = r.texts.arena.failed || files[i].text->failed
                     ? diag_no_memory(d)
                     : file_write(path, files[i].text->data, files[i].text->length, d);
    }
    text_free(&modes);
    text_free(&shapes);
    document_free(&page);
    finding_list_free(&r.texts);
    return status;
}
