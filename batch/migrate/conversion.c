/* batch/migrate/conversion.c: the YAML on disk, and whether it is the whole model. */
#include "base/path.h"
#include "base/text.h"
#include "batch/migrate/migration.h"
#include "batch/output_folder.h"
#include "batch/yaml_output.h"
#include "model/yaml.h"

bool migration_has_two_readings(const migration *m)
{
    return m->job->request->model.import.reading == FDS_READING_AUTHOR && m->converted.source->readings_differ;
}

/* What this import has to say was said by the first, so only a failure is passed on. */
static mb_status open_solved_model(migration *m)
{
    model_options options = {.import = m->job->request->model.import};
    options.import.profile = FDS_PROFILE_MODERN;
    options.import.reading = FDS_READING_FREEDYN;
    diag d = {0};
    const mb_status status = model_file_open(m->job->path, &options, &m->solved, &d);
    if (status != MB_OK) diag_append(&m->job->diagnostics, &d);
    diag_free(&d);
    return status;
}

static mb_status write_and_read_back(migration *m)
{
    job *j = m->job;
    const char *relative = output_yaml_path(j->arena, j->record->name);
    m->yaml_path = path_join(j->arena, j->request->output, relative);
    if (!m->yaml_path) return diag_no_memory(&j->diagnostics);
    m->edited = !j->request->force && doc_yaml_state(m->yaml_path) == DOC_FILE_EDITED;
    const mb_status status = m->edited ? fds_place_data(m->converted.source, m->yaml_path, &j->diagnostics)
                                       : yaml_output_write(m->converted.source, m->yaml_path, true, &j->diagnostics);
    if (status != MB_OK) return status;
    j->record->yaml = relative;
    return doc_read_yaml(m->yaml_path, &m->written, &j->diagnostics);
}

/* The key of a section of `one`, other than the solver's, that `other` lacks or has otherwise; NULL if there is none.
 */
static const char *first_other_section(const doc *one, const doc *other)
{
    for (size_t i = 0; i < one->root->children.count; i++) {
        const doc_node *section = one->root->children.items[i], *counterpart = doc_get(other->root, section->key);
        if (!text_equal(section->key, "solver") && !(counterpart && doc_equal(section, counterpart)))
            return section->key;
    }
    return NULL;
}

static void judge_file_on_disk(migration *m)
{
    finding_list *list = m->job->findings;
    finding *f = m->conversion;
    const doc *converted = m->converted.source->tree;
    if (!m->edited) {
        if (doc_equal(converted->root, m->written->root)) return;
        f->verdict = VERDICT_ERROR;
        f->message = "The YAML file does not read back as it was written.";
        f->remedy = "if nothing else changed the file meanwhile, please report this fault of plumbline";
        return;
    }
    diag_warning(&m->job->diagnostics, (diag_place){m->yaml_path, 0},
                 "this file has been edited, so it was kept, and checked as it is");
    diag_remedy(&m->job->diagnostics, "--force replaces it");
    const char *section = first_other_section(converted, m->written);
    if (!section) section = first_other_section(m->written, converted);
    if (!section) {
        finding_detail(list, f,
                       "The YAML file was edited and has been kept. Outside `solver` it equals the conversion.");
        return;
    }
    f->verdict = VERDICT_UNPROVEN;
    f->message = finding_text(list,
                              "The YAML file was edited and has been kept, but its `%s` is no longer what the .fds "
                              "converts to. The other checks judge the edited file.",
                              section);
    f->remedy = "check an edited model with `plumbline verify`, or replace it with --force";
    f->cause = "have a YAML file that was edited";
}

static void judge_reading(migration *m)
{
    const fds_model *source = m->converted.source;
    finding_list *list = m->job->findings;
    finding *f = m->conversion;
    const fds_remark *first = NULL;
    for (size_t i = 0; !first && i < source->remarks.count; i++)
        if (source->remarks.items[i].kind == FDS_ANOTHER_MODEL) first = &source->remarks.items[i];
    if (!first) return;
    const fds_reading reading = m->job->request->model.import.reading;
    const char *which = reading == FDS_READING_AUTHOR ? "what the author meant" : "what FreeDyn solved";
    const char *outcome = finding_text(list,
                                       "FreeDyn solved another model than the file shows. Line %d: %s. The YAML holds "
                                       "%s%s.",
                                       first->line, first->freedyn, which, reading ? ", as you chose" : "");
    f->message = reading ? finding_text(list, "%s %s", f->message, outcome) : outcome;
    if (reading) return;
    f->verdict = VERDICT_UNPROVEN;
    f->remedy = "choose: --reading freedyn keeps that, and --reading author takes the evident meaning";
    f->cause = "were read by FreeDyn otherwise than they look";
}

static void list_remarks(migration *m)
{
    static const char *const kinds[] = {[FDS_CONVENTION] = "converted exactly",
                                        [FDS_HARMLESS] = "left out, without effect",
                                        [FDS_ANOTHER_MODEL] = "another model",
                                        [FDS_REFUSED] = "FreeDyn refuses it"};
    const fds_model *source = m->converted.source;
    finding_list *list = m->job->findings;
    if (source->remarks.count == 0) return;
    finding_table *table = finding_add_table(list, m->conversion, "Worth knowing about the .fds", 4);
    static const char *const heading[] = {"line", "kind", "in FreeDyn", "probably meant"};
    finding_row(list, table, heading);
    for (size_t i = 0; i < source->remarks.count; i++) {
        const fds_remark *remark = &source->remarks.items[i];
        finding_cell(list, table, "%s", remark->line ? finding_text(list, "%d", remark->line) : "");
        finding_cell(list, table, "%s", kinds[remark->kind]);
        finding_cell(list, table, "%s", remark->freedyn);
        finding_cell(list, table, "%s", remark->meant ? remark->meant : "");
    }
}

static const char *counted(finding_list *list, size_t count, const char *one, const char *many)
{
    return finding_text(list, "%zu %s", count, count == 1 ? one : many);
}

static void report(migration *m)
{
    const fds_model *source = m->converted.source;
    finding_list *list = m->job->findings;
    finding *f = m->conversion = finding_add(list, CHECK_CONVERSION, SUBJECT_MODERN);
    f->verdict = VERDICT_PASS;
    f->message = finding_text(list, "The whole model was converted: %s, %s, %s and %s.",
                              counted(list, source->bodies.count, "body", "bodies"),
                              counted(list, source->constraints.count, "joint or motion", "joints or motions"),
                              counted(list, source->forces.count, "load", "loads"),
                              counted(list, source->measures.count, "measure", "measures"));
    if (source->freedyn_refuses)
        finding_detail(list, f, "FreeDyn would not run this file as it stands. Its meaning is plain, and was taken.");
    if (m->job->request->model.override_count)
        finding_detail(list, f, "The changes asked for on the command line are written into the YAML.");
    list_remarks(m);
    judge_reading(m);
    judge_file_on_disk(m);
}

mb_status migration_convert(migration *m)
{
    job *j = m->job;
    mb_status status = job_open_model(j, &m->converted);
    if (status == MB_OK) status = open_solved_model(m);
    if (status == MB_OK) status = write_and_read_back(m);
    if (status == MB_OK) report(m);
    return status;
}
