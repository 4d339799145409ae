/* solver/coordinates.h: small operations on positions and velocities in a system's own layout. */
#ifndef SOLVER_COORDINATES_H
#define SOLVER_COORDINATES_H
#include "solver/linear/vector.h"
#include "solver/saddle.h"

/* Scales every body's Euler parameters to length 1. */
static inline void mb_normalise_orientations(const mb_layout *layout, double *q)
{
    for (size_t b = 0; b < layout->body_count; b++) {
        double *theta = q + layout->bodies[b].q + 3;
        mb_quat_store(theta, mb_quat_unit(mb_quat_load(theta)));
    }
}

/* The angle through which a change of coordinates, in the layout of v, turns a body. */
static inline double mb_turn_of(const mb_layout *layout, const double *delta, size_t body)
{
    const double *rotation = delta + layout->bodies[body].v + 3;
    return layout->kind == MB_LIE_BODIES ? vector_length(rotation, 3) : 2 * vector_length(rotation, 4);
}

/* v^T M v / 2 at the system's state. It overwrites the saddle's vector. */
static inline double mb_kinetic_energy(mb_saddle *saddle, const double *v)
{
    const mb_system *system = mb_saddle_system(saddle);
    const size_t nv = mb_system_layout(system)->nv;
    double *momentum = mb_saddle_vector(saddle);
    vector_zero(momentum, nv);
    mb_system_add_inertia(system, 1, v, momentum);
    return vector_inner(v, momentum, nv) / 2;
}

/* A component of a direction that no mechanism singles out. It lies between -1 and 1, and is the same in every run. */
static inline double mb_arbitrary_component(size_t index)
{
    return sin(1 + 2.4 * (double)index);
}
#endif
