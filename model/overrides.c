#include "model/overrides.h"

#include <string.h>

#include "base/number.h"
#include "base/path.h"
#include "base/text.h"
#include "model/load/solver.h"

typedef struct option option;

typedef struct {
    doc *tree;
    doc_node *solver;
    const option *option;
    diag_place where; /* the option, in place of a file */
    diag *d;
} editor;

struct option {
    mb_option shown;
    mb_status (*apply)(editor *e, const char *value);
    const char *key;       /* in `solver`; of set_named_value, the section */
    const char *displaces; /* a key in `solver`; may be NULL */
};

static bool is_from_option(const doc_node *node)
{
    return node && node->where.line == 0 && node->where.file && text_starts_with(node->where.file, "--");
}

/* What another option has set stays, so that the loader reports the conflict. */
static void drop(editor *e, const char *key)
{
    if (!is_from_option(doc_get(e->solver, key))) doc_remove(e->solver, key);
}

static void put(editor *e, doc_node *map, const char *key, doc_node *value)
{
    if (value) value->where = e->where;
    doc_set(e->tree, map, key, value);
}

static void allow_our_keys(editor *e)
{
    if (!doc_get(e->tree->root, "format")) put(e, e->tree->root, "format", doc_number(e->tree, 1));
}

static const mb_method *method_of(const editor *e)
{
    const doc_node *type = doc_get(e->solver, "type");
    return mb_method_find(type ? type->text : NULL);
}

static mb_status put_key(editor *e, const char *key, doc_node *value)
{
    const mb_method *method = method_of(e); /* the loader reports an unknown one */
    const mb_field *field = method ? mb_method_key(method, key) : NULL;
    if (method && !field) {
        diag_error(e->d, e->where, "the integrator %s has no such setting", method->name);
        diag_remedy(e->d, "leave the option out, or choose another --integrator");
        return MB_BAD_INPUT;
    }
    if (field && field->ours) allow_our_keys(e);
    if (e->option->displaces) drop(e, e->option->displaces);
    put(e, e->solver, key, value);
    return MB_OK;
}

static mb_status read_number(const editor *e, const char *text, double *out)
{
    if (number_parse(text, out)) return MB_OK;
    diag_error(e->d, e->where, "\"%s\" is not a number", text);
    diag_remedy(e->d, "write it with a decimal point and no unit, as in 0.001 or 1e-3");
    return MB_BAD_INPUT;
}

static mb_status set_number(editor *e, const char *value)
{
    double number = 0;
    const mb_status status = read_number(e, value, &number);
    return status == MB_OK ? put_key(e, e->option->key, doc_number(e->tree, number)) : status;
}

static mb_status set_flag(editor *e, const char *value)
{
    (void)value;
    return put_key(e, e->option->key, doc_bool(e->tree, true));
}

static mb_status set_word(editor *e, const char *value)
{
    return put_key(e, e->option->key, doc_text(e->tree, value));
}

/* A path in the document starts at the model's folder, but this one where the user stands. */
static mb_status set_input_table(editor *e, const char *path)
{
    const char *absolute = path_absolute(&e->tree->arena, path);
    if (!absolute) return diag_no_memory(e->d);
    allow_our_keys(e);
    put(e, e->tree->root, "input_table", doc_text(e->tree, absolute));
    return MB_OK;
}

static bool has_fixed_steps(const editor *e, const mb_method *method)
{
    const doc_node *adaptive = doc_get(e->solver, "adaptive");
    return !method->adapts && !(adaptive && adaptive->flag);
}

/* A step that suited a method without control would only hold back one that has it. The rows stay where they were. */
static void fit_step_to_method(editor *e, const mb_method *before, const mb_method *method)
{
    const doc_node *step = doc_get(e->solver, "step"), *output = doc_get(e->solver, "output_step");
    if (method->adapts && has_fixed_steps(e, before) && step) {
        if (!output) doc_set(e->tree, e->solver, "output_step", doc_copy(e->tree, step));
        doc_remove(e->solver, "step");
    } else if (!method->adapts && !step && output) {
        doc_set(e->tree, e->solver, "step", doc_copy(e->tree, output));
    }
}

static mb_status set_integrator(editor *e, const char *name)
{
    const mb_method *before = method_of(e), *method = mb_method_find(name);
    put(e, e->solver, "type", doc_text(e->tree, name));
    if (!method || !before) return MB_OK;
    if (method->ours) allow_our_keys(e);
    fit_step_to_method(e, before, method);
    for (const mb_field *field = before->fields; field->key; field++)
        if (!mb_method_key(method, field->key)) drop(e, field->key);
    return MB_OK;
}

static mb_status fix_step(editor *e, const char *value)
{
    (void)value;
    const mb_method *method = method_of(e);
    if (method && !method->adapts && !mb_method_key(method, "adaptive")) return MB_OK; /* it has no other kind */
    const doc_node *newton = doc_get(e->solver, "newton");
    if (!newton || !text_equal(newton->text, "legacy")) drop(e, "eps"); /* the legacy Newton rule reads it */
    drop(e, "controller");
    return put_key(e, "adaptive", doc_bool(e->tree, false));
}

static mb_status fix_newton(editor *e, const char *count)
{
    drop(e, "substitutions");
    drop(e, "reuse_steps");
    mb_status status = put_key(e, "newton", doc_text(e->tree, "fixed"));
    if (status == MB_OK) status = fix_step(e, NULL);
    return status == MB_OK ? set_number(e, count) : status;
}

static mb_status refuse_name(editor *e, const doc_node *section, const char *name)
{
    const size_t count = section && section->kind == DOC_MAP ? section->children.count : 0;
    const char **names = ARENA_NEW(&e->tree->arena, const char *, count);
    if (!names) return diag_no_memory(e->d);
    for (size_t i = 0; i < count; i++)
        names[i] = section->children.items[i]->key;
    const char *closest = text_closest(name, names, count);
    diag_error(e->d, e->where, "\"%s\" is not among the %s of %s", name, e->option->key,
               e->tree->path ? e->tree->path : "the model");
    if (closest) diag_remedy(e->d, "did you mean \"%s\"?", closest);
    diag_cause(e->d, "lack a name that an option sets");
    return MB_BAD_INPUT;
}

static mb_status set_named_value(editor *e, const char *assignment)
{
    const char *equals = strchr(assignment, '=');
    if (!equals) {
        diag_error(e->d, e->where, "\"%s\" is not of the form NAME=VALUE", assignment);
        return MB_BAD_INPUT;
    }
    char *name = arena_slice(&e->tree->arena, assignment, (size_t)(equals - assignment));
    if (!name) return diag_no_memory(e->d);
    name = text_trim(name);
    doc_node *section = doc_get(e->tree->root, e->option->key), *entry = doc_get(section, name);
    if (!entry) return refuse_name(e, section, name);
    double number = 0;
    const mb_status status = read_number(e, equals + 1 + strspn(equals + 1, " "), &number);
    const bool long_form = entry->kind == DOC_MAP;
    if (status == MB_OK) put(e, long_form ? entry : section, long_form ? "value" : name, doc_number(e->tree, number));
    return status;
}

static const option options[] = {
    {{"integrator", "NAME", "the integration method"}, set_integrator},
    {{"end-time", "T", "run until this time"}, set_number, "end_time"},
    {{"step", "H", "the step, or the largest adaptive one"}, set_number, "step"},
    {{"fixed-step", NULL, "switch the step control off"}, fix_step},
    {{"output-step", "H", "time between rows of results"}, set_number, "output_step"},
    {{"alpha", "A", "numerical damping of HHT, from -1/3 to 0"}, set_number, "alpha", "rho_inf"},
    {{"rho-inf", "R", "generalized-alpha with this spectral radius, from 0 to 1"}, set_number, "rho_inf", "alpha"},
    {{"tolerance", "E", "the local error that adaptive HHT allows"}, set_number, "eps"},
    {{"rtol", "E", "relative tolerance of rk23, rk45, dop853, radau, bdf and adams_bdf"}, set_number, "rtol"},
    {{"atol", "E", "their absolute tolerance"}, set_number, "atol"},
    {{"energy-tol", "E", "the error in the energy balance that rk4_energy allows"}, set_number, "energy_tol"},
    {{"baumgarte", "RATE", "damp the gaps at this rate instead of projecting; not for HHT"}, set_number, "baumgarte"},
    {{"compliance", "E", "soften the constraints by this inverse mass; not for HHT"}, set_number, "compliance"},
    {{"coordinates", "KIND", "auto, tree or absolute; not for HHT"}, set_word, "coordinates"},
    {{"newton-fixed", "N", "fixed steps with N Newton corrections each"}, fix_newton, "newton_iterations"},
    {{"statics", NULL, "start from static equilibrium"}, set_flag, "statics"},
    {{"linear-solver", "NAME", "frontal (the default), klu, sparselu or dense"}, set_word, "linear_solver"},
    {{"set", "NAME=VALUE", "change a parameter; may be repeated"}, set_named_value, "parameters"},
    {{"input", "NAME=VALUE", "change an input; may be repeated"}, set_named_value, "inputs"},
    {{"inputs", "FILE", "let inputs follow a CSV with the heading t,NAME,..."}, set_input_table},
};

size_t mb_option_count(void)
{
    return COUNT_OF(options);
}

const mb_option *mb_option_at(size_t index)
{
    return &options[index].shown;
}

static mb_status apply(editor *e, const mb_override *override)
{
    e->where = (diag_place){arena_format(&e->tree->arena, "--%s", override->option), 0};
    e->option = NULL;
    for (size_t i = 0; i < COUNT_OF(options); i++)
        if (text_equal(options[i].shown.name, override->option)) e->option = &options[i];
    if (e->option && (override->value || !e->option->shown.argument)) return e->option->apply(e, override->value);
    diag_error(e->d, e->where, e->option ? "needs a value" : "no such option");
    return MB_BAD_INPUT;
}

static bool is_positive(const doc_node *node)
{
    return node && node->kind == DOC_NUMBER && node->number > 0;
}

/* Fixed steps must end on the output times. Of the two intervals, the one that no option gave is fitted to the other.
 */
static void fit_steps(editor *e)
{
    const doc_node *adaptive = doc_get(e->solver, "adaptive");
    doc_node *step = doc_get(e->solver, "step"), *output = doc_get(e->solver, "output_step");
    const mb_method *method = method_of(e);
    if (!method || !has_fixed_steps(e, method)) return;
    if (!is_positive(step) || !is_positive(output) || mb_step_divides(step->number, output->number)) return;
    const doc_node *cause = is_from_option(output)     ? output
                            : is_from_option(adaptive) ? adaptive
                                                       : doc_get(e->solver, "type");
    if (is_from_option(step) && !is_from_option(output)) {
        output->number = step->number * fmax(1, round(output->number / step->number));
        diag_note(e->d, step->where, "results are written every %s, a whole number of steps",
                  number_rounded(output->number, 6).text);
    } else if (!is_from_option(step) && cause && is_from_option(cause)) {
        step->number = output->number / ceil(output->number / step->number);
        diag_note(e->d, cause->where, "the step becomes %s, to end on every output time",
                  number_rounded(step->number, 6).text);
    }
}

mb_status mb_overrides_apply(doc *tree, const mb_override *overrides, size_t count, diag *d)
{
    editor e = {.tree = tree, .solver = doc_get(tree->root, "solver"), .d = d};
    if (!e.solver || e.solver->kind != DOC_MAP) return MB_OK; /* the loader says what is wrong */
    mb_status status = MB_OK;
    /* The integrator comes first, since it decides which settings there are. */
    for (int first = 1; first >= 0; first--)
        for (size_t i = 0; status == MB_OK && i < count; i++)
            if (text_equal(overrides[i].option, "integrator") == first) status = apply(&e, &overrides[i]);
    if (status == MB_OK) fit_steps(&e);
    return status == MB_OK && tree->arena.failed ? diag_no_memory(d) : status;
}
