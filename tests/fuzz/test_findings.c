/* What the fuzzer has found stays mended, and its seeds still reach the parsers. */
#include "base/file.h"
#include "base/path.h"
#include "tests/support/parsers.h"
#include "tests/support/testing.h"

static int feed_file(arena *a, parser_bench *bench, const char *path)
{
    file_content content;
    assert_ok(file_read_bytes(a, path, DIAG_NOWHERE, &content, NULL), NULL);
    return parsers_feed(bench, content.data, content.length);
}

static void no_finding_returns(void **state)
{
    arena *a = &((scratch_folder *)*state)->arena;
    static const char *const groups[][2] = {
        {"fds", "tests/data/probes/blocks/flex_pendulum.fds"}, {"yaml", "tests/data/elements/mesh_contacts.yaml"},
        {"records", "tests/fuzz/seeds/records/settings"},      {"tables", "tests/fuzz/seeds/tables/inputs"},
        {"results", "tests/data/probes/results/joints.srf"},   {"geometry", "tests/data/elements/cube.obj"}};
    for (size_t i = 0; i < COUNT_OF(groups); i++) {
        parser_bench *bench = parsers_open(groups[i][0]);
        assert_true(feed_file(a, bench, groups[i][1]) > 0);
        const char *folder = path_join(a, "tests/fuzz/findings", groups[i][0]), **names = NULL;
        size_t count = 0;
        if (file_is_folder(folder)) assert_ok(file_list(a, folder, &names, &count, NULL), NULL);
        for (size_t k = 0; k < count; k++)
            feed_file(a, bench, path_join(a, folder, names[k]));
        parsers_close(bench);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {scratch_unit_test(no_finding_returns)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
