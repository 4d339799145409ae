/* solver/modes/shapes.c: how each body moves in a mode. */
#include "solver/linear/vector.h"
#include "solver/modes/linear.h"

static size_t frame_width(const mb_body_range *range)
{
    return range->nq - 1;
}

/* From the system's layout to that of a shape. */
static void to_global_axes(const linear_model *m, const double *rates, double *out)
{
    mb_system_rates_to_frame(m->system, m->at->q, rates, out);
    for (const mb_body_range *range = m->layout->bodies; range < m->layout->bodies + m->layout->body_count; range++) {
        const mb_mat3 axes = mb_rotation(mb_quat_load(m->at->q + range->q + 3));
        mb_vec3_store(out + 3, mb_apply(axes, mb_vec3_load(out + 3)));
        out += frame_width(range);
    }
}

/* Adds the real or the imaginary part of N z to the shape, and its energy to the shares and to `energies`, which are by
 * coordinate. Rotations are given their body's energy of rotation in proportion to their squares. */
static void add_part(const linear_model *m, const double complex *z, double complex unit, double *room,
                     double *energies, mb_mode *mode)
{
    const size_t nv = m->layout->nv;
    double *motion = room, *momentum = room + nv, *global = room + 2 * nv;
    vector_zero(room, 2 * nv);
    for (size_t j = 0; j < m->count; j++) {
        vector_add(motion, creal(z[j] / unit), m->basis + j * nv, nv);
        vector_add(momentum, creal(z[j] / unit), m->duals + j * nv, nv);
    }
    to_global_axes(m, motion, global);
    for (size_t b = 0, first = 0; b < m->layout->body_count; first += frame_width(&m->layout->bodies[b++])) {
        const mb_body_range *range = &m->layout->bodies[b];
        const size_t width = frame_width(range), turns = 3 + range->nv - width;
        const double *own = motion + range->v, *dual = momentum + range->v;
        const double turning = vector_inner(own + 3, dual + 3, turns), turn = vector_length(global + first + 3, 3);
        mode->shares[b] += vector_inner(own, dual, range->nv);
        for (size_t k = 0; k < width; k++) {
            const size_t in_system = k < 3 ? k : k + turns - 3;
            const double value = global[first + k];
            mode->shape[first + k] += value * unit;
            if (k < 3 || k >= 6)
                energies[first + k] += own[in_system] * dual[in_system];
            else if (turn > 0)
                energies[first + k] += turning * (value / turn) * (value / turn);
        }
    }
}

bool shape_describe(arena *a, const linear_model *model, const double complex *z, mb_mode *mode)
{
    const mb_layout *layout = model->layout;
    const size_t width = layout->nq - layout->body_count;
    arena scratch = {0};
    double *room = ARENA_NEW(&scratch, double, 3 * layout->nv), *energies = ARENA_NEW(&scratch, double, width);
    mode->shape = ARENA_NEW(a, double complex, width);
    mode->shares = ARENA_NEW(a, double, layout->body_count);
    a->failed |= scratch.failed;
    if (!a->failed) {
        add_part(model, z, 1, room, energies, mode);
        add_part(model, z, I, room, energies, mode);
        double total = 0, largest = 0;
        for (size_t b = 0; b < layout->body_count; b++)
            total += mode->shares[b];
        vector_scale(mode->shares, total > 0 ? 1 / total : 0, layout->body_count);
        mode->body = vector_largest_at(mode->shares, layout->body_count);
        const size_t first = layout->bodies[mode->body].q - mode->body;
        mode->dominant = vector_largest_at(energies + first, frame_width(&layout->bodies[mode->body]));
        for (size_t i = 0; i < width; i++)
            largest = fmax(largest, cabs(mode->shape[i]));
        const double complex phase = cexp(-I * carg(mode->shape[first + mode->dominant]));
        for (size_t i = 0; largest > 0 && i < width; i++)
            mode->shape[i] *= phase / largest;
    }
    arena_free(&scratch);
    return !a->failed;
}
