/* model/load/solver.c: the `solver` section. */
#include <math.h>

#include "model/load/solver.h"

#include <string.h>

#include "model/load/solver_acceleration.h"
#include "model/load/tables.h"
#include "model/methods.h"

#define AT(member) offsetof(mb_settings, member)
static const char *const linear_solvers[] = {"frontal", "klu", "sparselu", "dense", NULL};
static const mb_field common_fields[] = {
    {"type", 0, MB_OTHER, "the integrator", .required = true},
    {"end_time", AT(end_time), MB_POSITIVE, "when the run ends", .required = true},
    {"step", AT(step), MB_POSITIVE, "the step, or the largest adaptive one", .required = true},
    {"output_step", AT(output_step), MB_POSITIVE, "time between rows of results"},
    {"output_begin", AT(output_begin), MB_NONNEGATIVE, "time of the first row after t = 0"},
    {"vproj_tol", AT(vproj_tol), MB_POSITIVE, "tolerance of the initial velocities", .fallback = 1e-12},
    {"event_tol", AT(event_tol), MB_POSITIVE, "how closely events are located in time", .fallback = 1e-7},
    {"statics", AT(statics), MB_FLAG, "start from equilibrium"},
    {"linear_solver", AT(linear_solver), MB_CHOICE, "how matrices are factorised", .choices = linear_solvers,
     .ours = true},
    {0},
};

static const char *const forms[] = {"arnold_bruls", "negrut", NULL};
static const char *const newton_rules[] = {"velocity", "fixed", "legacy", NULL};
static const char *const error_norms[] = {"mixed", "legacy", NULL};
static const char *const controllers[] = {"pi", "legacy", NULL}; /* MB_CONTROLLER_BEST has no name */
static const mb_field hht_fields[] = {
    {"alpha", AT(alpha), MB_REAL, "numerical damping", .fallback = -0.1},
    {"rho_inf", AT(rho_inf), MB_NONNEGATIVE, "spectral radius of generalized-alpha", .fallback = -1},
    {"form", AT(form), MB_CHOICE, "of the equations", .choices = forms},
    {"newton", AT(newton), MB_CHOICE, "when Newton's method stops", .choices = newton_rules},
    {"newton_tol", AT(newton_tol), MB_POSITIVE, "its tolerance", .fallback = 1e-10},
    {"max_newton", AT(max_newton), MB_COUNT, "its most corrections", .fallback = 25},
    {"newton_iterations", AT(newton_iterations), MB_COUNT, "corrections of newton: fixed", .fallback = 2},
    {"substitutions", AT(substitutions), MB_COUNT, "corrections without a new matrix", .ours = true},
    {"reuse_steps", AT(reuse_steps), MB_COUNT, "steps that keep a factorisation", .ours = true},
    {"adaptive", AT(adaptive), MB_FLAG, "control the step size"},
    {"eps", AT(eps), MB_POSITIVE, "tolerance of the local error", .fallback = 1e-6},
    {"h_min", AT(h_min), MB_POSITIVE, "the smallest step", .fallback = 1e-14},
    {"error_norm", AT(error_norm), MB_CHOICE, "of the local error", .choices = error_norms},
    {"controller", AT(controller), MB_CHOICE, "of the step size", .choices = controllers},
    {"exact_output", AT(exact_output), MB_FLAG, "steps end on the output times", .fallback = 1},
    {"keep_order", AT(keep_order), MB_FLAG, "second order when the step changes", .fallback = 1, .ours = true},
    {0},
};

static const mb_field static_fields[] = {
    {"form", AT(form), MB_CHOICE, "`negrut`, with the next key, copies FreeDyn's faults", .choices = forms},
    {"newton", AT(newton), MB_CHOICE, "`legacy`, with that key", .choices = newton_rules},
    {0},
};

#define ODE_METHOD(name, keys, family) {#name, true, mb_##keys##_fields, mb_##keys##_adapts},
static const mb_method methods[] = {
    {"HHT", false, hht_fields}, {"static", true, static_fields}, MB_ODE_METHODS(ODE_METHOD)};

const mb_field *const load_solver_fields = common_fields;

const mb_method *load_method_at(size_t index)
{
    return index < COUNT_OF(methods) ? &methods[index] : NULL;
}

const mb_method *mb_method_find(const char *name)
{
    name = mb_method_own_name(name);
    for (size_t i = 0; name && i < COUNT_OF(methods); i++)
        if (text_equal_any_case(methods[i].name, name)) return &methods[i];
    return NULL;
}

const mb_field *mb_method_key(const mb_method *method, const char *key)
{
    const mb_field *field = load_find_field(common_fields, key);
    return field ? field : load_find_field(method->fields, key);
}

/* What a method's keys do not say. HHT's table overwrites the last three. */
static mb_settings bare_settings(const mb_method *method)
{
    return (mb_settings){.type = method->name, .rho_inf = -1, .adaptive = method->adapts, .keep_order = true};
}

mb_settings mb_method_defaults(const mb_method *method, const mb_settings *from)
{
    mb_settings s = bare_settings(method);
    for (const mb_field *field = method->fields; field->key; field++)
        load_set_default(field, (char *)&s + field->offset);
    for (const mb_field *field = common_fields; field->key; field++)
        if (field->kind != MB_OTHER)
            memcpy((char *)&s + field->offset, (const char *)from + field->offset,
                   field->kind == MB_FLAG     ? sizeof(bool)
                   : field->kind == MB_CHOICE ? sizeof(int)
                                              : sizeof(double));
    return s;
}

bool mb_step_divides(double step, double output_step)
{
    const double ratio = output_step / step;
    return fabs(ratio - round(ratio)) <= 1e-9 * ratio;
}

static const mb_method *read_method(loader *l, const doc_node *solver)
{
    const doc_node *type = doc_get(solver, "type");
    const mb_method *method = type ? mb_method_find(type->text) : NULL;
    if (method) return !method->ours || load_needs_format(l, type, method->name) ? method : NULL;
    const char *names[COUNT_OF(methods) + 1] = {0};
    for (size_t i = 0; i < COUNT_OF(methods); i++)
        names[i] = methods[i].name;
    if (type && type->text)
        load_refuse(l, type, "unknown integrator \"%s\"", type->text);
    else
        load_refuse(l, solver, "the key \"type\" must name an integrator");
    load_suggest(l, type ? type->text : NULL, names);
    return NULL;
}

/* The method's table holds every key that it heeds, so one that it would ignore is refused as unknown. */
static bool read_keys(loader *l, const doc_node *solver, const mb_method *method)
{
    const size_t common = COUNT_OF(common_fields) - 1;
    size_t own = 0;
    while (method->fields[own].key)
        own++;
    mb_field *fields = ARENA_NEW(l->scratch, mb_field, common + own + 1);
    if (!fields) return false;
    const char *not_needed = doc_get(solver, "step") ? "output_step" : "step";
    for (size_t i = 0; i < common + own; i++) {
        fields[i] = i < common ? common_fields[i] : method->fields[i - common];
        if (method->adapts && (text_equal(fields[i].key, "step") || text_equal(fields[i].key, "output_step")))
            fields[i].required = !text_equal(fields[i].key, not_needed);
    }
    mb_settings *s = &l->model->settings;
    *s = bare_settings(method);
    if (!load_fields(l, solver, fields, s)) return false;
    if (!doc_get(solver, "step")) s->step = s->end_time;
    if (!doc_get(solver, "output_step")) s->output_step = s->step;
    if (doc_get(solver, "controller")) s->controller = s->controller ? MB_CONTROLLER_LEGACY : MB_CONTROLLER_PI;
    return true;
}

static bool has_modified_newmark(const mb_model *model)
{
    for (size_t i = 0; i < model->bodies.count; i++)
        if (model->bodies.items[i].modified_newmark) return true;
    return false;
}

#define MOST_STEPS 1e12  /* days of work for the smallest model */
#define MOST_FRAMES 1e10 /* terabytes of results */

typedef struct {
    bool broken;
    const char *key, *message, *remedy;
} rule;

static bool check_rules(loader *l, const doc_node *solver)
{
    const mb_settings *s = &l->model->settings;
    const bool has_rho = s->rho_inf >= 0, negrut = s->form == MB_FORM_NEGRUT, legacy = s->newton == MB_NEWTON_LEGACY;
    const bool is_hht = text_equal(s->type, "HHT");
    const rule rules[] = {
        {!legacy && (s->alpha > 0 || s->alpha < -1.0 / 3), "alpha", "alpha must be from -1/3 to 0",
         "-0.1 suits most models"},
        /* FreeDyn runs with an unstable alpha. The equations divide by 1 + alpha, and by (1 - alpha)^2. */
        {fabs(s->alpha) >= 1, "alpha", "alpha must lie between -1 and 1", "the method is stable from -1/3 to 0"},
        {s->rho_inf > 1, "rho_inf", "rho_inf must be from 0 to 1", "0.8 suits most models"},
        {has_rho && doc_get(solver, "alpha"), "rho_inf", "rho_inf and alpha exclude each other", "give only one"},
        {has_rho && (negrut || legacy), "rho_inf", "rho_inf excludes form: negrut and newton: legacy", "give alpha"},
        {is_hht && s->max_newton < 1, "max_newton", "max_newton must be at least 1", "the default is 25"},
        {is_hht && s->newton_iterations < 1, "newton_iterations", "newton_iterations must be at least 1",
         "the default is 2"},
        {negrut && !l->model->euler_parameters, "form", "form: negrut needs Euler parameters",
         "give every body element: rigid_body_euler"},
        {!negrut && has_modified_newmark(l->model), "form", "a body's newmark: modified needs form: negrut",
         "add the one or remove the other"},
        {s->newton == MB_NEWTON_FIXED && s->adaptive, "newton", "newton: fixed excludes adaptive steps",
         "remove one of them"},
        {mb_settings_are_static(s) && (negrut || s->newton != MB_NEWTON_VELOCITY) && !(negrut && legacy), "newton",
         "a static sweep takes form: negrut and newton: legacy together, or neither", "remove both"},
        {s->substitutions && !legacy, "substitutions", "substitutions needs newton: legacy", "remove it"},
        {s->reuse_steps && !legacy, "reuse_steps", "reuse_steps needs newton: legacy", "remove it"},
        {!s->adaptive && s->end_time > MOST_STEPS * s->step, "step", "end_time / step is above the limit of 1e12 steps",
         "check the exponents of both"},
        {s->end_time - s->output_begin > MOST_FRAMES * s->output_step, "output_step",
         "end_time / output_step is above the limit of 1e10 frames", "give a longer output_step"},
        {!s->adaptive && !mb_step_divides(s->step, s->output_step), "output_step",
         "output_step must be a whole multiple of a fixed step", "change one of them, or let the step adapt"},
    };
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        if (!rules[i].broken) continue;
        const doc_node *at = doc_get(solver, rules[i].key);
        load_refuse(l, at ? at : solver, "%s", rules[i].message);
        return load_remedy(l, "%s", rules[i].remedy);
    }
    return true;
}

/* freedyn2 takes these without a word, so they are no errors. */
static void warn_of_idle_keys(loader *l, const doc_node *solver)
{
    const mb_settings *s = &l->model->settings;
    const struct {
        const char *key, *without;
        bool heeded;
    } keys[] = {
        {"eps", "adaptive: true", s->adaptive || s->newton == MB_NEWTON_LEGACY},
        {"controller", "adaptive: true", s->adaptive},
        {"newton_iterations", "newton: fixed", s->newton == MB_NEWTON_FIXED},
    };
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        const doc_node *node = doc_get(solver, keys[i].key);
        if (node && !keys[i].heeded)
            diag_warning(l->diag, node->where, "solver: %s has no effect without %s", keys[i].key, keys[i].without);
    }
}

bool load_solver(loader *l)
{
    const doc_node *solver = doc_get(l->tree->root, "solver");
    l->subject = "solver";
    const mb_method *method = load_is_map(l, solver) ? read_method(l, solver) : NULL;
    if (!method || !read_keys(l, solver, method) || !check_rules(l, solver)) return false;
    warn_of_idle_keys(l, solver);
    return load_acceleration_form(l, solver);
}
