/* solver/ode/tree/space.h: vectors, matrices and wrenches in three dimensions, held in four lanes of which the last is
 * 0. They make the recursion several times as fast. base/lanes.h says which functions may pass them. */
#ifndef SOLVER_ODE_TREE_SPACE_H
#define SOLVER_ODE_TREE_SPACE_H
#include "base/algebra.h"
#include "base/arena.h"
#include "base/lanes.h"

typedef double vec __attribute__((vector_size(sizeof(lanes)), aligned(sizeof(lanes))));

typedef struct {
    vec x, y, z; /* the columns */
} mat;

typedef struct {
    vec force, moment;
} wrench;

/* As ARENA_NEW, for types that hold a vec. */
static inline void *space_alloc(arena *a, size_t count, size_t size)
{
    char *room = arena_alloc(a, count + 1, size);
    return room ? room + (sizeof(vec) - (uintptr_t)room % sizeof(vec)) % sizeof(vec) : NULL;
}
#define SPACE_NEW(a, type, count) ((type *)space_alloc(a, count, sizeof(type)))

#define SHUFFLED __builtin_shufflevector

WIDE_PART vec vec_of(mb_vec3 a)
{
    return (vec){a.x, a.y, a.z};
}

WIDE_PART mb_vec3 vec_plain(vec a)
{
    return (mb_vec3){a[0], a[1], a[2]};
}

WIDE_PART vec vec_load(const double *from)
{
    return (vec){from[0], from[1], from[2]};
}

WIDE_PART void vec_store(double *to, vec a)
{
    lanes_store_some(to, a, 3);
}

WIDE_PART mat mat_of(mb_mat3 m)
{
    return (mat){vec_of(m.x), vec_of(m.y), vec_of(m.z)};
}

/* These two give their number in every lane. */
WIDE_PART vec vec_sum(vec a)
{
    const vec pairs = a + SHUFFLED(a, a, 1, 0, 3, 2);
    return pairs + SHUFFLED(pairs, pairs, 2, 3, 0, 1);
}

WIDE_PART vec vec_inner(vec a, vec b)
{
    return vec_sum(a * b);
}

WIDE_PART vec vec_cross(vec a, vec b)
{
    return SHUFFLED(a, a, 1, 2, 0, 3) * SHUFFLED(b, b, 2, 0, 1, 3) -
           SHUFFLED(a, a, 2, 0, 1, 3) * SHUFFLED(b, b, 1, 2, 0, 3);
}

WIDE_PART vec mat_apply(const mat *m, vec a)
{
    return m->x * a[0] + m->y * a[1] + m->z * a[2];
}

/* Single numbers are spread over the lanes fastest from memory. */
WIDE_PART vec mat_apply_plain(const mat *m, const mb_vec3 *a)
{
    return m->x * a->x + m->y * a->y + m->z * a->z;
}

WIDE_PART mat mat_product(const mat *a, const mb_mat3 *b)
{
    return (mat){mat_apply_plain(a, &b->x), mat_apply_plain(a, &b->y), mat_apply_plain(a, &b->z)};
}

WIDE_PART mat mat_transposed(mat m)
{
    const vec even = SHUFFLED(m.x, m.y, 0, 4, 2, 6), odd = SHUFFLED(m.x, m.y, 1, 5, 3, 7), zero = {0};
    const vec even_z = SHUFFLED(m.z, zero, 0, 4, 2, 6), odd_z = SHUFFLED(m.z, zero, 1, 5, 3, 7);
    return (mat){SHUFFLED(even, even_z, 0, 1, 4, 5), SHUFFLED(odd, odd_z, 0, 1, 4, 5),
                 SHUFFLED(even, even_z, 2, 3, 6, 7)};
}

WIDE_PART vec mat_apply_transposed(const mat *m, vec a)
{
    const mat rows = mat_transposed((mat){m->x * a, m->y * a, m->z * a});
    return rows.x + rows.y + rows.z;
}

WIDE_PART mat mat_sum(mat a, mat b)
{
    return (mat){a.x + b.x, a.y + b.y, a.z + b.z};
}

/* [a], with [a] b = a x b. */
WIDE_PART mat mat_cross(vec a)
{
    return (mat){SHUFFLED(a, a, 3, 2, 1, 3) * (vec){0, 1, -1}, SHUFFLED(a, a, 2, 3, 0, 3) * (vec){-1, 0, 1},
                 SHUFFLED(a, a, 1, 0, 3, 3) * (vec){1, -1}};
}

WIDE_PART mat mat_diagonal(vec every_lane)
{
    return (mat){every_lane * (vec){1}, every_lane * (vec){0, 1}, every_lane * (vec){0, 0, 1}};
}

/* m + a b^T */
WIDE_PART mat mat_add_outer(mat m, vec a, vec b)
{
    return (mat){m.x + a * b[0], m.y + a * b[1], m.z + a * b[2]};
}

/* The same wrench about a point from which r leads to the present one. */
WIDE_PART wrench wrench_shifted(wrench w, vec r)
{
    return (wrench){w.force, w.moment + vec_cross(r, w.force)};
}

WIDE_PART void wrench_add(wrench *sum, wrench w)
{
    *sum = (wrench){sum->force + w.force, sum->moment + w.moment};
}
#endif
