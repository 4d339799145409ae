#include "tests/support/parsers.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"
#include "base/process.h"
#include "compare/baseline.h"
#include "convert/import.h"
#include "findings/policy.h"
#include "findings/summary.h"
#include "model/flexible/shapes.h"
#include "model/mesh/tree.h"
#include "model/table.h"
#include "model/yaml.h"
#include "results/result.h"

enum { MOST_FILES = 8, MOST_MODELS = 2 };

typedef struct {
    const char *name;
    void (*parse)(parser_bench *bench);
    const char *files[MOST_FILES + 1];
    const char *models[MOST_MODELS + 1]; /* that the files are read for */
} parser_group;

struct parser_bench {
    arena arena, round; /* the second is emptied after each input */
    const parser_group *group;
    const char *folder, *paths[MOST_FILES];
    mb_model *models[MOST_MODELS];
    fds_model *sources[MOST_MODELS];
    size_t length;
    diag diag;
    int taken;
};

static void require(bool holds, const parser_bench *b, const char *promise)
{
    if (holds) return;
    const diag_entry *error = diag_first_error(&b->diag);
    fprintf(stderr, "broken promise: %s\n%s\n", promise, error ? error->message : "");
    abort();
}

static bool took(parser_bench *b, mb_status status)
{
    require(status != MB_NO_MEMORY, b, "a small file needs little memory");
    require(status == MB_OK || diag_first_error(&b->diag), b, "a refusal has a message");
    diag_free(&b->diag);
    b->taken += status == MB_OK;
    return status == MB_OK;
}

static void put_file(const parser_bench *b, const char *path, const char *bytes, size_t length)
{
    FILE *stream = fopen(path, "wb"); /* file_write would wait for the disk */
    require(stream && fwrite(bytes, 1, length, stream) == length && fclose(stream) == 0, b, "scratch can be written");
}

static const char *beside(parser_bench *b, const char *name)
{
    return path_join(&b->round, b->folder, name);
}

static void load(parser_bench *b, const doc *tree)
{
    mb_model *model = NULL;
    took(b, mb_model_load(tree, &model, &b->diag));
    mb_model_free(model);
}

static void load_text(parser_bench *b, const char *yaml)
{
    doc *tree = NULL;
    require(doc_parse_yaml(yaml, beside(b, "model.yaml"), &tree, &b->diag) == MB_OK, b, "the bench's model is YAML");
    load(b, tree);
    doc_free(tree);
}

static void survive_yaml(parser_bench *b, const doc *tree)
{
    text_buffer text = {0};
    doc *again = NULL;
    require(doc_format_yaml(tree, &text, &b->diag) == MB_OK &&
                doc_parse_yaml(text_view(&text), tree->path, &again, &b->diag) == MB_OK &&
                doc_equal(tree->root, again->root),
            b, "a document survives writing and reading");
    doc_free(again);
    text_free(&text);
}

/* The length of the input picks the options. */
static void import(parser_bench *b, const char *path)
{
    const fds_options options = {.profile = (fds_profile)(b->length % 3),
                                 .reading = b->length % 2 ? FDS_READING_AUTHOR : FDS_READING_UNSET};
    fds_model *source = NULL;
    if (!took(b, fds_import(path, &options, &source, &b->diag))) return;
    survive_yaml(b, source->tree);
    load(b, source->tree);
    fds_model_free(source);
}

static void parse_fds(parser_bench *b)
{
    import(b, b->paths[0]);
}

static void parse_yaml(parser_bench *b)
{
    doc *tree = NULL;
    if (!took(b, doc_read_yaml(b->paths[0], &tree, &b->diag))) return;
    survive_yaml(b, tree);
    load(b, tree);
    doc_free(tree);
}

static void parse_records(parser_bench *b)
{
    static const frame_body ball = {.name = "ball"};
    const frame_layout layout = {{[FRAME_POSITION] = 7, [FRAME_VELOCITY] = 6}, &ball, 1};
    took(b, policy_read(&b->round, b->paths[0], &(policy_sections){0}, &b->diag));
    batch_record batch = {0};
    took(b, summary_read(b->paths[0], &batch, &b->diag));
    batch_record_free(&batch);
    baseline accepted = {0};
    took(b, baseline_read(b->paths[0], &layout, &accepted, &b->diag));
    baseline_free(&accepted);
    file_content command;
    if (file_read_text(&b->round, b->paths[0], DIAG_NOWHERE, &command, NULL) == MB_OK)
        process_split(&b->round, command.data, &(const char **){NULL}, &(size_t){0}, NULL);
}

/* Without a model, and with each of the group's. */
static void open_results(parser_bench *b)
{
    for (size_t i = 0; i == 0 || b->group->models[i - 1]; i++) {
        const fds_model *source = i ? b->sources[i - 1] : NULL;
        result_file *result = NULL;
        took(b,
             result_open(b->paths[0], i ? b->models[i - 1] : NULL, source ? &source->layout : NULL, &result, &b->diag));
        result_free(result);
    }
}

#define SMALL_MODEL                                                                                                    \
    "format: 1\nmodel: m\nsolver: {type: HHT, end_time: 1, step: 0.1}\n"                                               \
    "bodies: {a: {mass: 1, inertia: [1, 1, 1]}, b: {mass: 1, inertia: [1, 1, 1]}}\n"

static void parse_tables(parser_bench *b)
{
    static const char fds[] =
        "DataObject Spline_1D\nName = s\nPathToSplineData = input.csv\nNumberOfHeaderLines = 1\nColumnXData = 0\n"
        "ColumnYData = 1\nEndDataObject\nBody Rigid_EulerParameter_PAI\nID = 1\nMass = 1\nInertia = 1,1,1\n"
        "LocationCenterMass = 0,0,0\nOrientationPAI = 1,0,0,0,1,0,0,0,1\nInitialVelocityVector = 0,0,0\n"
        "InitialOmegaVector = 0,0,0\nEndBody\nSimulation Dynamic\nSimulationTimeEnd = 1\nEndSimulation\nSolver HHT\n"
        "Alpha = -0.3\nMaxNumberOfInnerIterations = 5,4\nGlobalErrorTolerance = 1e-5\nEndSolver\n";
    const char *model = beside(b, "spline.fds");
    if (!file_exists(model)) put_file(b, model, fds, strlen(fds));
    import(b, model);
    load_text(b, SMALL_MODEL "splines: {s: {file: input.csv}}\n");
    load_text(b, SMALL_MODEL "inputs: {push: 0, pull: 0}\ninput_table: input.csv\n");
    open_results(b);
}

static void parse_results(parser_bench *b)
{
    open_results(b);
    load_text(b, SMALL_MODEL "initial_state: {positions: input.srf, velocities: input.vrf}\n");
}

static void parse_mesh(parser_bench *b, const char *path, bool as_freedyn)
{
    const mb_mesh *mesh = NULL;
    if (took(b, mb_mesh_read(&b->round, path, as_freedyn, &mesh, &b->diag)) && !as_freedyn)
        took(b, mesh_tree_build(&b->round, mesh, &(const mesh_tree *){NULL}, &b->diag));
}

static void parse_geometry(parser_bench *b)
{
    const char *path = b->paths[0], *stl = beside(b, "input.stl");
    require(file_exists(stl) || symlink(path_name(path), stl) == 0, b, "scratch can be written");
    parse_mesh(b, path, false);
    parse_mesh(b, path, true);
    parse_mesh(b, stl, false);
    const mb_flexible_options options = {true, true, .skipped_modes = b->length % 2};
    took(b, mb_flexible_read(&b->round, path, options, &(mb_flexible){0}, &b->diag));
    took(b,
         mb_shapes_read(&b->round, path, b->models[0]->bodies.items[0].flexible, &(const mb_vec3 *){NULL}, &b->diag));
}

static const parser_group groups[] = {
    {"fds", parse_fds, {"input.fds"}},
    {"yaml", parse_yaml, {"input.yaml"}},
    {"records", parse_records, {"input.json"}},
    {"tables", parse_tables, {"input.csv"}, {"examples/pendulum.yaml"}},
    {"results",
     parse_results,
     {"input.srf", "input.vrf", "input.mrf", "input.status", "input.lrf", "input.arf", "input.frf", "input.crf"},
     {"tests/data/probes/results/joints.fds", "tests/data/flexible/all_files.fds"}},
    {"geometry", parse_geometry, {"input.obj"}, {"tests/data/elements/flexible.yaml"}},
};

static void open_model(parser_bench *b, size_t index)
{
    const char *path = b->group->models[index];
    doc *tree = NULL;
    mb_status status = path_has_extension(path, ".fds") ? fds_import(path, NULL, &b->sources[index], &b->diag)
                                                        : doc_read_yaml(path, &tree, &b->diag);
    if (status == MB_OK) status = mb_model_load(tree ? tree : b->sources[index]->tree, &b->models[index], &b->diag);
    require(status == MB_OK, b, "the bench's models load");
    doc_free(tree);
}

/* The files that the models among the seeds name. */
static void copy_data_files(parser_bench *b)
{
    static const char *const files[] = {"elements/block.obj",
                                        "elements/cube.obj",
                                        "elements/five_modes.mtx",
                                        "elements/five_modes_node102.txt",
                                        "probes/blocks/plate.obj",
                                        "probes/reader/orientation.srf",
                                        "probes/reader/orientation.vrf",
                                        "probes/reader/spline_fields.txt"};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        const char *path = path_join(&b->round, "tests/data", files[i]);
        file_content content;
        require(file_read_bytes(&b->round, path, DIAG_NOWHERE, &content, &b->diag) == MB_OK, b, "the seeds are there");
        put_file(b, beside(b, path_name(path)), content.data, content.length);
    }
}

parser_bench *parsers_open(const char *group)
{
    size_t index = 0;
    while (index < COUNT_OF(groups) && !text_equal(groups[index].name, group))
        index++;
    parser_bench *b = index < COUNT_OF(groups) ? calloc(1, sizeof *b) : NULL;
    if (!b) return NULL;
    b->group = &groups[index];
    require(file_scratch_folder(&b->arena, &b->folder, &b->diag) == MB_OK, b, "scratch can be written");
    for (size_t i = 0; b->group->files[i]; i++)
        b->paths[i] = path_join(&b->arena, b->folder, b->group->files[i]);
    for (size_t i = 0; b->group->models[i]; i++)
        open_model(b, i);
    copy_data_files(b);
    diag_free(&b->diag);
    return b;
}

int parsers_feed(parser_bench *bench, const char *bytes, size_t length)
{
    bench->length = length;
    bench->taken = 0;
    const char *rest = bytes, *const end = bytes + length;
    for (size_t i = 0; bench->group->files[i]; i++) {
        unlink(bench->paths[i]);
        if (!rest) continue;
        const char *feed = bench->group->files[i + 1] ? memchr(rest, '\f', (size_t)(end - rest)) : NULL;
        if (feed != rest) put_file(bench, bench->paths[i], rest, (size_t)((feed ? feed : end) - rest));
        rest = feed ? feed + 1 : NULL;
    }
    bench->group->parse(bench);
    arena_free(&bench->round);
    return bench->taken;
}

void parsers_close(parser_bench *bench)
{
    for (size_t i = 0; i < MOST_MODELS; i++) {
        mb_model_free(bench->models[i]);
        fds_model_free(bench->sources[i]);
    }
    file_remove_tree(bench->folder);
    arena_free(&bench->round);
    arena_free(&bench->arena);
    free(bench);
}
