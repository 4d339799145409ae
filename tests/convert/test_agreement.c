/* Every rigid model with results from FreeDyn gives them again, as the YAML that is read back from disk. */
#include <glob.h>
#include <string.h>

#include "base/path.h"
#include "compare/compare.h"
#include "model/yaml.h"
#include "solver/run.h"
#include "tests/support/fds_text.h"
#include "tests/support/models.h"

#define MATCH_LIMIT 1e-4

static mb_model *legacy_model_from_disk(scratch_folder *s, fds_model *source)
{
    diag d = {0};
    doc *tree = NULL;
    const char *yaml = scratch_path(s, "model.yaml");
    assert_ok(fds_place_data(source, yaml, &d), &d);
    assert_ok(doc_write_yaml(source->tree, yaml, &d), &d);
    assert_ok(doc_read_yaml(yaml, &tree, &d), &d);
    assert_ok(fds_apply_legacy_settings(source, tree, &d), &d);
    mb_model *model = model_from_doc(tree);
    doc_free(tree);
    diag_free(&d);
    return model;
}

static bool frames_agree(const char *path, const mb_model *model, const result_file *archive, const mb_recording *run,
                         double motion_limit)
{
    compare_options options = {.model = model, .limit = MATCH_LIMIT, .until = track_end_time(archive->frames)};
    options.until = fmin(options.until, model->settings.end_time);
    for (compare_kind kind = 0; kind < COMPARE_KINDS; kind++)
        if (COMPARE_HAS(kind) & COMPARE_MOTION) options.limits[kind] = motion_limit;
    diag d = {0};
    comparison *compared = NULL;
    assert_ok(compare_results((compare_side){"FreeDyn", archive->frames, archive},
                              (compare_side){"legacy", run->steps, NULL}, &options, &compared, &d),
              &d);
    const bool agree = compared->verdict == VERDICT_PASS;
    if (!agree)
        print_error("%s: %s differs by %.2g. %s\n", path, compared->worst.channel, compared->worst.value,
                    compared->obstacle ? compared->obstacle : "");
    comparison_free(compared);
    diag_free(&d);
    return agree;
}

/* A run that FreeDyn broke off is compared as far as it went. */
static bool gives_freedyns_results(scratch_folder *s, const char *results, double motion_limit)
{
    const char *path = path_with_extension(&s->arena, results, ".fds");
    fds_model *source = fds_test_import(path, FDS_READING_FREEDYN);
    mb_model *model = legacy_model_from_disk(s, source);
    diag d = {0};
    result_file *archive = NULL;
    assert_ok(result_open(results, model, &source->layout, &archive, &d), &d);
    mb_recording run = {0};
    const unsigned parts = FRAME_HAS(FRAME_CHANNEL) - 1;
    const bool finished = mb_record(model, NULL, parts, 0, &run, NULL) == MB_OK;
    bool agrees = frames_agree(path, model, archive, &run, motion_limit);
    if (finished && archive->corrections >= 0 && archive->corrections != (long)run.statistics.corrections) {
        print_error("%s: %zu corrections for FreeDyn's %ld\n", path, run.statistics.corrections, archive->corrections);
        agrees = false;
    }
    mb_recording_free(&run);
    result_free(archive);
    mb_model_free(model);
    fds_model_free(source);
    diag_free(&d);
    return agrees;
}

static void expect_agreement(scratch_folder *s, const char *pattern, size_t least, double motion_limit)
{
    glob_t found;
    assert_int_equal(glob(pattern, 0, NULL, &found), 0);
    size_t misses = 0;
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const bool never_started = strstr(found.gl_pathv[i], "overconstrained") != NULL;
        misses += !never_started && !gives_freedyns_results(s, found.gl_pathv[i], motion_limit);
    }
    const size_t count = found.gl_pathc;
    globfree(&found);
    assert_true(count >= least);
    assert_int_equal(misses, 0);
}

static void the_probes_agree_to_a_millionth(void **state)
{
    expect_agreement(*state, "tests/data/probes/reader/*.srf", 26, 1e-6);
    expect_agreement(*state, "tests/data/probes/solver/*.srf", 14, 1e-6);
    expect_agreement(*state, "tests/data/probes/results/*.srf", 3, 1e-6);
}

/* The first line of each says what it shows. */
static void what_random_models_revealed_agrees(void **state)
{
    expect_agreement(*state, "tests/data/faults/*.srf", 6, 1e-5);
}

/* The car, which takes longest, has a test of its own among those of the solver. */
static void the_published_models_agree(void **state)
{
    scratch_folder *s = *state;
    const char *corpus = shared_path("corpus");
    expect_agreement(s, path_join(&s->arena, corpus, "official/*/*.srf"), 4, 1e-5);
    expect_agreement(s, path_join(&s->arena, corpus, "freedyn2/compare/*.srf"), 14, 1e-5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {scratch_unit_test(the_probes_agree_to_a_millionth),
                                       scratch_unit_test(what_random_models_revealed_agrees),
                                       scratch_unit_test(the_published_models_agree)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
