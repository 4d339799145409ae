#include "reports/drawing/thinning.h"
#include "tests/support/testing.h"

enum { RINGS = 60, SECTORS = 120 };

/* A sphere of radius 1 about (5, 0, 0). */
static mb_mesh sphere(arena *a)
{
    const size_t vertex_count = (size_t)(RINGS + 1) * SECTORS, triangle_count = (size_t)2 * RINGS * SECTORS;
    mb_vec3 *vertices = ARENA_NEW(a, mb_vec3, vertex_count);
    mb_triangle *triangles = ARENA_NEW(a, mb_triangle, triangle_count), *next = triangles;
    for (int ring = 0; ring <= RINGS; ring++)
        for (int sector = 0; sector < SECTORS; sector++) {
            const double up = M_PI * ring / RINGS, around = 2 * M_PI * sector / SECTORS;
            const int32_t here = ring * SECTORS + sector, beside = ring * SECTORS + (sector + 1) % SECTORS;
            const double radius = ring == RINGS ? 0 : sin(up); /* exactly, or the pole would be a tiny hole */
            vertices[here] = (mb_vec3){5 + radius * cos(around), radius * sin(around), -cos(up)};
            if (ring == RINGS) continue;
            *next++ = (mb_triangle){{here, beside, beside + SECTORS}};
            *next++ = (mb_triangle){{here, beside + SECTORS, here + SECTORS}};
        }
    return (mb_mesh){NULL, vertices, triangles, vertex_count, triangle_count};
}

/* With some hundred faces, a polyhedron within a sphere lacks a few per cent of its volume. */
static void a_thinned_sphere_stays_closed_and_keeps_its_volume(void **state)
{
    (void)state;
    arena a = {0};
    const mb_mesh fine = sphere(&a), coarse = thinning_apply(&a, &fine, 1000);
    assert_in_range(coarse.triangle_count, 400, 1000);
    mb_vec3 area = MB_ZERO;
    double volume = 0;
    for (size_t i = 0; i < coarse.triangle_count; i++) {
        const mb_vec3 doubled = mb_mesh_area_vector(&coarse, &coarse.triangles[i]);
        area = mb_add(area, doubled);
        volume += mb_inner(doubled, coarse.vertices[coarse.triangles[i].corners[0]]) / 6;
    }
    assert_near(mb_norm(area), 0, 1e-12);
    assert_near(volume / (4 * M_PI / 3), 1, 0.05);
    assert_int_equal(thinning_apply(&a, &fine, fine.triangle_count).triangle_count, fine.triangle_count);
    assert_in_range(thinning_apply(&a, &fine, 1).triangle_count, 12, 24); /* a cube, at the coarsest */
    arena_free(&a);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_thinned_sphere_stays_closed_and_keeps_its_volume)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
