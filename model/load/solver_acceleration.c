/* model/load/solver_acceleration.c: the keys of the integrators of the acceleration form. */
#include "model/load/solver_acceleration.h"

#include "model/methods.h"

#define USUAL_BAUMGARTE 20.0 /* per second */

static const char *const coordinates[] = {"auto", "tree", "absolute", NULL};

#define AT(member) offsetof(mb_settings, member)
#define FORM_FIELDS                                                                                                    \
    {"baumgarte", 0, MB_OTHER, "damps the gaps, in place of projection: a rate, or [alpha, beta]"},                    \
        {"compliance", AT(compliance), MB_NONNEGATIVE, "softens the constraints; an inverse mass"},                    \
    {                                                                                                                  \
        "coordinates", AT(coordinates), MB_CHOICE, "of the state", .choices = coordinates                              \
    }
#define SMALLEST_STEP                                                                                                  \
    {                                                                                                                  \
        "h_min", AT(h_min), MB_POSITIVE, "the smallest step", .fallback = 1e-14                                        \
    }

const mb_field mb_fixed_fields[] = {FORM_FIELDS, {0}};
const mb_field mb_energy_fields[] = {
    {"energy_tol", AT(energy_tol), MB_POSITIVE, "of the energy balance, over the largest kinetic energy",
     .fallback = 1e-5},
    SMALLEST_STEP,
    FORM_FIELDS,
    {0},
};
const mb_field mb_tolerance_fields[] = {
    {"rtol", AT(rtol), MB_POSITIVE, "relative tolerance of the local error", .fallback = 1e-6},
    {"atol", AT(atol), MB_POSITIVE, "absolute tolerance of the local error", .fallback = 1e-9},
    SMALLEST_STEP,
    FORM_FIELDS,
    {0},
};

static bool read_baumgarte(loader *l, const doc_node *node, mb_settings *s)
{
    double rates[2] = {0};
    const bool is_pair = node->kind == DOC_LIST;
    if (is_pair ? !load_numbers(l, node, node->key, rates, 2) : !load_number(l, node, node->key, rates)) return false;
    s->baumgarte_alpha = rates[0];
    s->baumgarte_beta = rates[is_pair];
    if (s->baumgarte_alpha > 0 && s->baumgarte_beta > 0) return true;
    load_refuse(l, node, "baumgarte must be positive");
    return load_remedy(l, "20 suits models that move in seconds; leave it out for projection, which is more accurate");
}

bool load_acceleration_form(loader *l, const doc_node *solver)
{
    mb_settings *s = &l->model->settings;
    const doc_node *baumgarte = doc_get(solver, "baumgarte");
    if (baumgarte && !read_baumgarte(l, baumgarte, s)) return false;
    if (!baumgarte && s->compliance > 0) s->baumgarte_alpha = s->baumgarte_beta = USUAL_BAUMGARTE;
    if (s->rtol > 0 && (s->rtol < MB_LEAST_RTOL || s->rtol >= 1)) {
        load_refuse(l, doc_get(solver, "rtol"), "rtol must be at least %g, and below 1", MB_LEAST_RTOL);
        return load_remedy(l, "1e-6 suits most models");
    }
    if (mb_settings_use_baumgarte(s) && s->coordinates == MB_COORDINATES_TREE) {
        load_refuse(l, doc_get(solver, "coordinates"),
                    "baumgarte and compliance act on all joints, and so exclude coordinates: tree");
        return load_remedy(l, "remove one of them");
    }
    return true;
}
