/* base/algebra.h: vectors, matrices and rotations in three dimensions, passed by value. */
#ifndef BASE_ALGEBRA_H
#define BASE_ALGEBRA_H
#include <math.h>

typedef struct {
    double x, y, z;
} mb_vec3;

/* Euler parameters, scalar first. */
typedef struct {
    double e0;
    mb_vec3 e;
} mb_quat;

/* By columns: of a rotation, the turned axes. */
typedef struct {
    mb_vec3 x, y, z;
} mb_mat3;

#define MB_ZERO ((mb_vec3){0, 0, 0})
#define MB_NO_ROTATION ((mb_quat){1, {0, 0, 0}})

static inline mb_vec3 mb_vec3_load(const double *from)
{
    return (mb_vec3){from[0], from[1], from[2]};
}

static inline void mb_vec3_store(double *to, mb_vec3 a)
{
    to[0] = a.x;
    to[1] = a.y;
    to[2] = a.z;
}

static inline mb_quat mb_quat_load(const double *from)
{
    return (mb_quat){from[0], mb_vec3_load(from + 1)};
}

static inline void mb_quat_store(double *to, mb_quat p)
{
    to[0] = p.e0;
    mb_vec3_store(to + 1, p.e);
}

/* The unit vector along x, y or z, for 0, 1 or 2. */
static inline mb_vec3 mb_axis(int index)
{
    return (mb_vec3){index == 0, index == 1, index == 2};
}

static inline double mb_component(mb_vec3 a, int index)
{
    return index == 0 ? a.x : index == 1 ? a.y : a.z;
}

static inline mb_vec3 mb_add(mb_vec3 a, mb_vec3 b)
{
    return (mb_vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline mb_vec3 mb_sub(mb_vec3 a, mb_vec3 b)
{
    return (mb_vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline mb_vec3 mb_scale(double s, mb_vec3 a)
{
    return (mb_vec3){s * a.x, s * a.y, s * a.z};
}

/* a + s b */
static inline mb_vec3 mb_add_scaled(mb_vec3 a, double s, mb_vec3 b)
{
    return mb_add(a, mb_scale(s, b));
}

/* Component by component: a diagonal matrix times a vector. */
static inline mb_vec3 mb_times(mb_vec3 a, mb_vec3 b)
{
    return (mb_vec3){a.x * b.x, a.y * b.y, a.z * b.z};
}

static inline double mb_inner(mb_vec3 a, mb_vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline mb_vec3 mb_cross(mb_vec3 a, mb_vec3 b)
{
    return (mb_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double mb_norm(mb_vec3 a)
{
    return sqrt(mb_inner(a, a));
}

static inline mb_vec3 mb_unit(mb_vec3 a)
{
    const double length = mb_norm(a);
    return (mb_vec3){a.x / length, a.y / length, a.z / length};
}

/* A a */
static inline mb_vec3 mb_apply(mb_mat3 m, mb_vec3 a)
{
    return mb_add_scaled(mb_add_scaled(mb_scale(a.x, m.x), a.y, m.y), a.z, m.z);
}

/* A^T a */
static inline mb_vec3 mb_apply_transposed(mb_mat3 m, mb_vec3 a)
{
    return (mb_vec3){mb_inner(m.x, a), mb_inner(m.y, a), mb_inner(m.z, a)};
}

static inline mb_mat3 mb_mat3_product(mb_mat3 a, mb_mat3 b)
{
    return (mb_mat3){mb_apply(a, b.x), mb_apply(a, b.y), mb_apply(a, b.z)};
}

static inline mb_mat3 mb_mat3_transposed(mb_mat3 m)
{
    return (mb_mat3){{m.x.x, m.y.x, m.z.x}, {m.x.y, m.y.y, m.z.y}, {m.x.z, m.y.z, m.z.z}};
}

/* Hamilton's product. */
static inline mb_quat mb_quat_product(mb_quat a, mb_quat b)
{
    return (mb_quat){a.e0 * b.e0 - mb_inner(a.e, b.e),
                     mb_add(mb_add_scaled(mb_scale(a.e0, b.e), b.e0, a.e), mb_cross(a.e, b.e))};
}

static inline mb_quat mb_quat_conjugate(mb_quat p)
{
    return (mb_quat){p.e0, mb_scale(-1, p.e)};
}

static inline double mb_quat_norm(mb_quat p)
{
    return sqrt(p.e0 * p.e0 + mb_inner(p.e, p.e));
}

static inline mb_quat mb_quat_unit(mb_quat p)
{
    const double scale = 1 / mb_quat_norm(p);
    return (mb_quat){scale * p.e0, mb_scale(scale, p.e)};
}

/* A = I + 2 e0 [e] + 2 [e][e]. Off the unit sphere this is no rotation, and is the form that FreeDyn uses. */
static inline mb_mat3 mb_rotation(mb_quat p)
{
    const double w = p.e0, x = p.e.x, y = p.e.y, z = p.e.z;
    return (mb_mat3){{1 - 2 * (y * y + z * z), 2 * (x * y + w * z), 2 * (x * z - w * y)},
                     {2 * (x * y - w * z), 1 - 2 * (x * x + z * z), 2 * (y * z + w * x)},
                     {2 * (x * z + w * y), 2 * (y * z - w * x), 1 - 2 * (x * x + y * y)}};
}

/* The largest of the four parameters is positive, which is FreeDyn's sign. */
mb_quat mb_quat_from_rotation(mb_mat3 m);
/* The rotation by the length of `turn` about its direction, and back: the shorter way, whatever the sign of p. */
mb_quat mb_quat_exp(mb_vec3 turn);
mb_vec3 mb_quat_log(mb_quat p);
#endif
