#include "solver/ode/ode.h"

#include "solver/culprit.h"
#include "solver/linear/vector.h"

/* Beyond these sizes dense matrices are slower than sparse ones in absolute coordinates. */
#define MOST_CUTS 50
#define MOST_IMPLICIT_TREE_STATES 80
#define MOST_DENSE_STATES 30
#define POWER_ITERATIONS 12
#define POWERS_COUNTED 6 /* the last ones; even, since positions and velocities take turns */
#define PERTURBATION 1e-8

mb_status mb_ode_create(mb_course *course, bool implicit, mb_ode **out, diag *d)
{
    const mb_settings *s = &course->settings;
    const bool insists = s->coordinates == MB_COORDINATES_TREE;
    if (s->coordinates == MB_COORDINATES_ABSOLUTE || mb_settings_use_baumgarte(s))
        return mb_absolute_ode_create(course, out, d);
    const char *obstacle = NULL;
    const mb_status status = mb_tree_ode_create(course, insists ? SIZE_MAX : MOST_CUTS, out, &obstacle, d);
    if (status != MB_OK || (*out && (insists || !implicit || (*out)->size <= MOST_IMPLICIT_TREE_STATES))) return status;
    if (!insists) return mb_absolute_ode_create(course, out, d);
    diag_error(d, mb_model_place(course->layout), "this model cannot run in tree coordinates: %s", obstacle);
    diag_remedy(d, "remove `coordinates`");
    diag_cause(d, "have solver settings that cannot be used");
    return MB_BAD_INPUT;
}

mb_linearised *mb_ode_linearise(mb_ode *ode, mb_course *course)
{
    if (ode->op->linearise && ode->size > MOST_DENSE_STATES) return ode->op->linearise(ode);
    return mb_dense_linearise(ode, &course->arena);
}

typedef struct {
    mb_vec3 low, high;
} box;

static box enclose(box b, mb_vec3 p)
{
    return (box){{fmin(b.low.x, p.x), fmin(b.low.y, p.y), fmin(b.low.z, p.z)},
                 {fmax(b.high.x, p.x), fmax(b.high.y, p.y), fmax(b.high.z, p.z)}};
}

double mb_ode_model_size(const mb_model *model)
{
    box all = {model->bodies.items[0].position, model->bodies.items[0].position};
    double size = 0;
    for (size_t b = 0; b < model->bodies.count; b++) {
        const mb_body *body = &model->bodies.items[b];
        const double inertia = fmax(body->inertia.x, fmax(body->inertia.y, body->inertia.z));
        all = enclose(all, body->position);
        if (body->mass > 0) size = fmax(size, sqrt(inertia / body->mass));
    }
    for (size_t i = model->section_start[MB_JOINTS]; i < model->section_start[MB_JOINTS + 1]; i++)
        all = enclose(all, mb_element_ends(&model->elements.items[i])->point1);
    size = fmax(size, mb_norm(mb_sub(all.high, all.low)));
    return size > 0 ? size : 1;
}

/* The power method, on differences of f. */
double mb_ode_spectral_radius(mb_ode *ode, double t, const double *y, double *work)
{
    const size_t n = ode->size;
    double *f = work, *direction = work + n, *moved = work + 2 * n, *changed = work + 3 * n, growth = 0;
    if (!ode->op->rates(ode, t, y, f)) return NAN;
    for (size_t i = 0; i < n; i++)
        direction[i] = sin(1 + 2.4 * (double)i);
    for (int k = 0; k < POWER_ITERATIONS; k++) {
        for (size_t i = 0; i < n; i++)
            moved[i] = y[i] + PERTURBATION * ode->scales[i] * direction[i];
        if (!ode->op->rates(ode, t, moved, changed)) return NAN;
        for (size_t i = 0; i < n; i++)
            direction[i] = (changed[i] - f[i]) / (PERTURBATION * ode->scales[i]);
        const double length = vector_length(direction, n);
        if (length == 0) return 0;
        vector_scale(direction, 1 / length, n);
        if (k >= POWER_ITERATIONS - POWERS_COUNTED) growth += log(length);
    }
    return exp(growth / POWERS_COUNTED);
}
