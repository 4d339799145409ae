/* Meshes: their files, the searches in their trees, the contact between them, and its import. */
#include <string.h>

#include "base/file.h"
#include "model/mesh/tree.h"
#include "tests/support/fds_text.h"
#include "tests/support/migration.h"
#include "tests/support/models.h"
#include "tests/support/runs.h"

#define PROBES "tests/data/probes/blocks/"
#define CORNERS "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\n"
#define FACES "f 1 3 2\nf 1 2 4\nf 2 3 4\nf 1 4 3\n"
#define FACET(a, b, c) "facet normal 0 0 0\nouter loop\nvertex " a "\nvertex " b "\nvertex " c "\nendloop\nendfacet\n"

static mb_status read_volume(scratch_folder *s, const char *path, double *volume, diag *d)
{
    const mb_mesh *mesh = NULL;
    const mb_status status = mb_mesh_read(&s->arena, path, false, &mesh, d);
    return status == MB_OK ? mb_mesh_inspect(mesh, volume, d) : status;
}

static void expect_tetrahedron(scratch_folder *s, const char *path)
{
    diag d = {0};
    double volume = 0;
    assert_ok(read_volume(s, path, &volume, &d), &d);
    assert_near(volume, 1.0 / 6, 1e-15);
}

static void every_spelling_of_a_tetrahedron_has_its_volume(void **state)
{
    static const char *const spellings[] = {
        CORNERS FACES, "\xef\xbb\xbfv 0 0 0\r\nv\t1 0 0 1\r\n  v 0 1. 0 .5 .5 .5\r\nv 0 0 1E0 # top\r\n" FACES,
        "o part\n" CORNERS "vn 0 0 1\nvt 0 0\ng side\nf 1//1 3//1 2//1\nf 1/1/1 2/1/1 \\\n4/1/1\nf -3 -2 -1\nf 1 4 3",
        "v 0 0 0\nv 0 1 0\nv 1 0 0\nf 1 2 3\n" CORNERS "f 4 5 7\nf 5 6 7\nf 4 7 6\nf 1 1 2\n"};
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        expect_tetrahedron(*state, scratch_write(*state, "m.obj", spellings[i]));
    expect_tetrahedron(*state, scratch_write(*state, "m.STL",
                                             "solid t\n" FACET("0 0 0", "0 1 0", "1 0 0")
                                                 FACET("0 0 0", "1 0 0", "0 0 1") FACET("1 0 0", "0 1 0", "0 0 1")
                                                     FACET("0 0 0", "0 0 1", "0 1 0") "endsolid t\n"));
    /* Corner k lies on axis k - 1, and 1 is 0x3f800000. */
    static const int corners[4][3] = {{0, 2, 1}, {0, 1, 3}, {1, 2, 3}, {0, 3, 2}};
    unsigned char binary[84 + 4 * 50] = "solid, as some binary files start";
    binary[80] = 4;
    for (int i = 0; i < 12; i++) {
        const int corner = corners[i / 3][i % 3], at = 84 + 50 * (i / 3) + 12 * (1 + i % 3) + 4 * (corner - 1);
        binary[at + 2] = corner ? 0x80 : binary[at + 2];
        binary[at + 3] = corner ? 0x3f : binary[at + 3];
    }
    expect_tetrahedron(*state, scratch_write_bytes(*state, "b.stl", binary, sizeof binary));
}

static void bad_meshes_are_refused_at_their_line(void **state)
{
    static const char *const cases[][3] = {
        {"m.obj", CORNERS, "m.obj: the mesh has no faces"},
        {"m.obj", "v 0,5 0 0\n", "m.obj:1: a vertex has \"0,5\""},
        {"m.obj", "v 0 0\n", "m.obj:1: a vertex has 2 numbers"},
        {"m.obj", "v 0 0 1e999\n", "m.obj:1: a vertex is infinitely far"},
        {"m.obj", CORNERS "f 1 2 5\n", "m.obj:5: a face names vertex 5"},
        {"m.obj", CORNERS "f 0 1 2\n", "m.obj:5: a face names vertex 0"},
        {"m.obj", CORNERS "f 1 2\n", "m.obj:5: a face has 2 corners"},
        {"m.obj", CORNERS "f 1 2 3\nf 1 2 4\n", "m.obj:6: this face and its neighbour in line 5"},
        {"m.obj", "v 0 0 0\nv 1 0 0\nv 2 0 0\nf 1 2 3\n", "no face of the mesh has an area"},
        {"m.obj", "v 2 0 0\nv 0.5 0.5 0\nv 0 2 0\nv 0 0 0\nf 1 2 3 4\n", "m.obj:5: a face of 4 corners is not convex"},
        {"m.stl", "solid t\n" FACET("0 0 0", "0 1 0", "1 0 0"), "without `endsolid`"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        diag d = {0};
        double volume = 0;
        assert_int_equal(read_volume(*state, scratch_write(*state, cases[i][0], cases[i][1]), &volume, &d),
                         MB_BAD_INPUT);
        assert_diag(&d, cases[i][2]);
        diag_free(&d);
    }
}

static const mesh_tree *tree_of(arena *a, const char *path)
{
    const mb_mesh *mesh = NULL;
    const mesh_tree *tree = NULL;
    assert_ok(mb_mesh_read(a, path, false, &mesh, NULL), NULL);
    assert_ok(mesh_tree_build(a, mesh, &tree, NULL), NULL);
    return tree;
}

/* The cube has an edge of 0.1, so a point's distance from it and the way out of it along a ray have closed forms. */
static void the_searches_agree_with_the_closed_forms_of_a_cube(void **state)
{
    arena *a = &((scratch_folder *)*state)->arena;
    mesh_pair pair = {tree_of(a, PROBES "ball.obj"), tree_of(a, PROBES "cube.obj")};
    mesh_hit *hits = ARENA_NEW(a, mesh_hit, pair.base->facet_count);
    random_state r = {1};
    size_t all_hits = 0;
    for (int n = 0; n < 300; n++) {
        pair.axes = mb_rotation(random_quat(&r));
        pair.origin = random_vec3(&r, 0.1);
        const double reach = n % 2 ? INFINITY : 0.03;
        double expected = 0, least = INFINITY;
        for (const mesh_facet *f = pair.base->facets; f < pair.base->facets + pair.base->facet_count; f++) {
            const mb_vec3 start = mb_apply_transposed(pair.axes, mb_sub(f->centroid, pair.origin));
            const mb_vec3 normal = mb_apply_transposed(pair.axes, f->normal);
            double length = INFINITY, depth = INFINITY, square = 0;
            for (int i = 0; i < 3; i++) {
                const double x = mb_component(start, i), along = -mb_component(normal, i);
                length = fmin(length, (copysign(0.05, along) - x) / along);
                depth = fmin(depth, 0.05 - fabs(x));
                square += pow(fmax(0, fabs(x) - 0.05), 2);
            }
            least = fmin(least, depth > 0 ? depth : sqrt(square));
            if (depth > 0 && length <= reach) expected += length;
        }
        const size_t count = mesh_find_hits(&pair, reach, NULL, hits);
        for (size_t i = 0; i < count; i++)
            expected -= hits[i].length;
        assert_near(expected, 0, 1e-12);
        assert_near(mesh_find_clearance(&pair).distance, least, 1e-9);
        all_hits += count;
    }
    assert_true(all_hits > 1000);
}

/* A cube stands 0.001 deep in a plate of two triangles; some of its rays meet their common edge. */
static void a_pressed_cube_carries_the_load_that_freedyn_gives(void **state)
{
    (void)state;
    static const struct {
        const char *base, *velocity;
        double force_x, force_z, torque_y;
    } cases[] = {{"surface1", "0, 0, 0", 0, 744.6808511, 0},
                 {"both", "0, 0, 0", 0, 744.6808511 / 2, 0},
                 {"surface2", "0, 0, 0", 0, 0, 0},
                 {"surface1", "0.025, 0, -0.5", -178.8031915, 794.6808511, 8.8412472}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        mb_model *model = model_from_format(
            "format: 1\nmodel: m\nbodies: {cube: {mass: 1, inertia: [1, 1, 1], position: [0, 0, 0.099], velocity: "
            "[%s]}}\n"
            "forces: {c: {type: mesh_contact, body1: cube, base: %s, max_penetration: 0.02, damping: 2.0e+4,\n"
            "  damping_depth: 0.002, friction: 0.3, slip_velocity: 0.05,\n"
            "  surface1: {file: " PROBES "cube.obj, position: [0, 0, 0.099], youngs_modulus: 1.0e+6,\n"
            "             poisson_ratio: 0.3, layer: 0.01},\n"
            "  surface2: {file: " PROBES "plate.obj, youngs_modulus: 3.0e+6, poisson_ratio: 0.2, layer: 0.02}}}\n"
            "solver: {type: HHT, end_time: 1, step: 0.001}\n",
            cases[i].velocity, cases[i].base);
        assert_int_equal(model->shapes.count, 2);
        assert_int_equal(model->shapes.items[0].mesh->triangle_count, 48);
        mb_state *run = NULL;
        assert_ok(mb_state_create(model, NULL, &run, NULL), NULL);
        const double *wrench = mb_state_frame(run, FRAME_HAS(FRAME_LOAD))->part[FRAME_LOAD];
        assert_near(wrench[0], cases[i].force_x, 1e-7);
        assert_near(wrench[2], cases[i].force_z, 1e-7);
        assert_near(wrench[4], cases[i].torque_y, 1e-7);
        mb_state_free(run);
        mb_model_free(model);
    }
}

/* In free flight the steps grow far beyond the 0.8 ms in which the tile would cross the reach of its rays. On a flat
 * layer it is a mass on a spring of 4e6, which turns it round in half a period. */
static void no_integrator_steps_through_a_thin_surface(void **state)
{
    (void)state;
    static const char *const solvers[] = {"type: HHT, adaptive: true, eps: 1.0e-9, step: 1", "type: rk45, step: 1",
                                          "type: radau, step: 1", "type: bdf, step: 1, rtol: 1.0e-7"};
    for (size_t i = 0; i < COUNT_OF(solvers); i++) {
        const run_end end = run_and_free(
            model_from_format(
                "format: 1\nmodel: m\nbodies: {tile: {mass: 1, inertia: [1, 1, 1], position: [0, 0, 1.01], "
                "velocity: [0, 0, -2.5]}}\n"
                "forces: {c: {type: mesh_contact, body1: tile, max_penetration: 0.002,\n"
                "  surface1: {file: references/data/tile.obj, position: [0, 0, 1.01], youngs_modulus: 1.0e+6, layer: "
                "0.01},\n"
                "  surface2: {file: references/data/ramp.obj}}}\n"
                "solver: {%s, end_time: 1, output_step: 1}\n",
                solvers[i]),
            NULL, NULL, NULL);
        assert_near(end.v[0][2], 2.5, 5e-3);
        assert_near(end.q[0][2], 0.01 + 2.5 * (end.t - 0.4 - M_PI / 2000), 5e-3);
    }
}

static const char *copy_probe(scratch_folder *s, const char *stem)
{
    static const char *const meshes[] = {"ball.obj", "cube.obj", "plate.obj"};
    for (size_t i = 0; i < COUNT_OF(meshes); i++)
        assert_ok(file_copy(arena_format(&s->arena, PROBES "%s", meshes[i]), scratch_path(s, meshes[i]), NULL), NULL);
    return archive_copy(s, arena_format(&s->arena, PROBES "%s", stem), "m", true);
}

static void expect_text(const char *path, fds_reading reading, const char *key, const char *expected)
{
    fds_model *model = fds_test_import(path, reading);
    assert_true(model->readings_differ);
    const doc_node *contact = fds_test_node(model->tree, "forces.contact_2");
    const doc_node *node = doc_get(contact, key) ? doc_get(contact, key) : doc_get(doc_get(contact, "surface1"), key);
    assert_string_equal(node ? node->text : "", expected);
    fds_model_free(model);
}

static void what_freedyn_runs_without_is_an_error_unless_its_reading_is_chosen(void **state)
{
    static const char *const cases[][4] = {
        {"m.fds", "cube.obj", "gone.obj", "the mesh \"gone.obj\" is not to be found"},
        {"m.fds", "PoissonsRatio1 = 0.3", "PoissonsRatio1 = 0.49", "PoissonsRatio1 is 0.49"},
        {"m.fds", "Task = 2", "Task = 4", "Task is 4"},
        {"cube.obj", "f 1 2 3", "f 3 2 1", "face opposite ways"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *path = copy_probe(*state, "contact_box");
        scratch_replace(*state, cases[i][0], cases[i][1], cases[i][2]);
        fds_test_refusal(path, cases[i][3]);
        expect_text(path, FDS_READING_FREEDYN, "force", "0");
    }
}

static void misread_and_misplaced_meshes_have_two_readings(void **state)
{
    const char *path = copy_probe(*state, "contact_offsets");
    expect_text(path, FDS_READING_UNSET, "form", "legacy");
    expect_text(path, FDS_READING_AUTHOR, "form", "");
    path = copy_probe(*state, "contact_box");
    scratch_replace(*state, "cube.obj", "\nf ", "\n f ");
    expect_text(path, FDS_READING_UNSET, "form", "legacy");
    expect_text(path, FDS_READING_AUTHOR, "form", "");
    scratch_replace(*state, "cube.obj", "\nf ", "\nv 0 0 0\nf ");
    scratch_replace(*state, "cube.obj", "\n f ", "\nf ");
    expect_text(path, FDS_READING_UNSET, "type", "expression_force");
    expect_text(path, FDS_READING_AUTHOR, "type", "mesh_contact");
}

/* FreeDyn's results for these three are recorded. */
static void the_probes_match_freedyn_through_their_yaml(void **state)
{
    static const char *const probes[] = {"contact_ball", "contact_box", "contact_offsets"};
    scratch_folder *s = *state;
    for (size_t i = 0; i < COUNT_OF(probes); i++) {
        const char *path = copy_probe(s, probes[i]), *yaml = scratch_path(s, "out/m.yaml");
        const char *result = scratch_path(s, "legacy.csv");
        assert_exit(program_run(&s->arena, "convert", path, "--profile", "legacy", "-o", yaml, "--force"), 0);
        assert_exit(program_run(&s->arena, "run", yaml, "-o", result), 0);
        assert_exit(program_run(&s->arena, "compare", scratch_path(s, "m.srf"), result, "--model", path), 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_unit_test(every_spelling_of_a_tetrahedron_has_its_volume),
        scratch_unit_test(bad_meshes_are_refused_at_their_line),
        scratch_unit_test(the_searches_agree_with_the_closed_forms_of_a_cube),
        cmocka_unit_test(a_pressed_cube_carries_the_load_that_freedyn_gives),
        cmocka_unit_test(no_integrator_steps_through_a_thin_surface),
        scratch_unit_test(what_freedyn_runs_without_is_an_error_unless_its_reading_is_chosen),
        scratch_unit_test(misread_and_misplaced_meshes_have_two_readings),
        scratch_unit_test(the_probes_match_freedyn_through_their_yaml)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
