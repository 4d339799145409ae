/* solver/mechanics/by_turn.h: a vector or a matrix for each of a body's turns, which are its rotational unknowns. Each
 * turn has a lane. Where there are only three, the fourth lane is 0. Sums are bracketed as in base/algebra.h. */
#ifndef SOLVER_MECHANICS_BY_TURN_H
#define SOLVER_MECHANICS_BY_TURN_H
#include "base/algebra.h"
#include "base/lanes.h"

#define MB_MOST_TURNS LANES

typedef struct {
    lanes x, y, z;
} mb_vec3s;

typedef struct {
    mb_vec3s x, y, z; /* columns */
} mb_mat3s;

typedef struct {
    lanes at[MB_MOST_TURNS]; /* rows */
} mb_turn_matrix;

/* One vector across the lanes, and back. */
WIDE_PART lanes mb_to_lanes(mb_vec3 a)
{
    return (lanes){a.x, a.y, a.z, LANES_ZERO};
}

WIDE_PART mb_vec3 mb_from_lanes(lanes a)
{
    return (mb_vec3){a[0], a[1], a[2]};
}

WIDE_PART mb_vec3 mb_vec3_of_turn(const mb_vec3s *a, size_t turn)
{
    return (mb_vec3){a->x[turn], a->y[turn], a->z[turn]};
}

WIDE_PART mb_mat3 mb_mat3_of_turn(const mb_mat3s *m, size_t turn)
{
    return (mb_mat3){mb_vec3_of_turn(&m->x, turn), mb_vec3_of_turn(&m->y, turn), mb_vec3_of_turn(&m->z, turn)};
}

WIDE_PART mb_vec3s mb_each_scale(double s, mb_vec3s a)
{
    return (mb_vec3s){s * a.x, s * a.y, s * a.z};
}

/* a + s b */
WIDE_PART mb_vec3s mb_each_add_scaled(mb_vec3s a, double s, mb_vec3s b)
{
    return (mb_vec3s){a.x + s * b.x, a.y + s * b.y, a.z + s * b.z};
}

WIDE_PART mb_vec3s mb_each_times(mb_vec3 diagonal, mb_vec3s a)
{
    return (mb_vec3s){diagonal.x * a.x, diagonal.y * a.y, diagonal.z * a.z};
}

WIDE_PART lanes mb_each_inner(mb_vec3 u, mb_vec3s a)
{
    return u.x * a.x + u.y * a.y + u.z * a.z;
}

WIDE_PART mb_vec3s mb_each_cross(mb_vec3 u, mb_vec3s a)
{
    return (mb_vec3s){u.y * a.z - u.z * a.y, u.z * a.x - u.x * a.z, u.x * a.y - u.y * a.x};
}

WIDE_PART mb_vec3s mb_each_apply(const mb_mat3s *m, mb_vec3 s)
{
    return mb_each_add_scaled(mb_each_add_scaled(mb_each_scale(s.x, m->x), s.y, m->y), s.z, m->z);
}

WIDE_PART double mb_sum_of_turns(lanes a)
{
    return a[0] + a[1] + a[2] + a[3];
}

/* The sum over the turns of weight times vector. */
WIDE_PART mb_vec3 mb_combine_turns(mb_vec3s a, lanes weights)
{
    return (mb_vec3){mb_sum_of_turns(weights * a.x), mb_sum_of_turns(weights * a.y), mb_sum_of_turns(weights * a.z)};
}

/* A row times a matrix; then the same for the three rows of a vector for each turn. */
WIDE_PART lanes mb_map_turns(lanes row, const mb_turn_matrix *map)
{
    return row[0] * map->at[0] + row[1] * map->at[1] + row[2] * map->at[2] + row[3] * map->at[3];
}

WIDE_PART mb_vec3s mb_each_map(mb_vec3s a, const mb_turn_matrix *map)
{
    return (mb_vec3s){mb_map_turns(a.x, map), mb_map_turns(a.y, map), mb_map_turns(a.z, map)};
}
#endif
