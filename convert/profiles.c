/* convert/profiles.c: the section `solver` that each profile makes of FreeDyn's settings. */
#include "convert/importer.h"

/* HHT is unconditionally stable for alpha from -1/3 to 0. FreeDyn does not check. */
double fds_stable_alpha(double alpha)
{
    return fmin(fmax(alpha, -1.0 / 3), 0);
}

static void set_number(doc *tree, doc_node *solver, const char *key, double number, int line)
{
    doc_node *node = doc_set(tree, solver, key, doc_number(tree, number));
    if (node && line) node->where.line = line;
}

static void set_legacy_bodies(const fds_source *source, doc *tree)
{
    const doc_node *bodies = doc_get(tree->root, "bodies");
    for (size_t i = 0; bodies && bodies->kind == DOC_MAP && i < bodies->children.count; i++) {
        doc_node *body = bodies->children.items[i];
        if (body->kind != DOC_MAP) continue;
        doc_set(tree, body, "element", doc_text(tree, "rigid_body_euler"));
        doc_remove(body, "jacobian");
        doc_remove(body, "newmark");
        if (lookup_find_name(&source->without_gyroscopic_jacobian, body->key) != LOOKUP_NONE)
            doc_set(tree, body, "jacobian", doc_text(tree, "no_qvv"));
        if (source->settings.modify_newmark) doc_set(tree, body, "newmark", doc_text(tree, "modified"));
    }
}

/* A contact that does not act has become a force of another type. */
static void set_legacy_contacts(const fds_source *source, doc *tree)
{
    const doc_node *forces = doc_get(tree->root, "forces");
    for (size_t i = 0; forces && forces->kind == DOC_MAP && i < forces->children.count; i++) {
        doc_node *force = forces->children.items[i];
        if (force->kind != DOC_MAP || !doc_get(force, "surface1")) continue;
        if (lookup_find_name(&source->with_stale_rays, force->key) != LOOKUP_NONE)
            doc_set(tree, force, "stale_rays", doc_bool(tree, true));
    }
}

static const char *set_legacy_solver(const fds_settings *settings, doc *tree, doc_node *solver)
{
    doc_comment(tree, solver, "Computes as FreeDyn does, its faults included.");
    doc_set(tree, solver, "form", doc_text(tree, "negrut"));
    doc_set(tree, solver, "newton", doc_text(tree, "legacy"));
    set_number(tree, solver, "max_newton", settings->corrections, 0);
    if (settings->substitutions) set_number(tree, solver, "substitutions", settings->substitutions, 0);
    /* Only a substitution can use the factors of an earlier step. */
    if (settings->substitutions && settings->reuse_steps)
        set_number(tree, solver, "reuse_steps", settings->reuse_steps, 0);
    doc_set(tree, solver, "error_norm", doc_text(tree, "legacy"));
    set_number(tree, solver, "vproj_tol", 1e-5, 0);
    return settings->substitutions ? "solver key substitutions" : NULL;
}

static const char *set_static_solver(const fds_model *model, fds_profile profile, doc *tree, doc_node *solver)
{
    doc_comment(tree, solver, "A static sweep: each step is an equilibrium under the loads of its time.");
    doc_set(tree, solver, "type", doc_text(tree, "static"));
    set_number(tree, solver, "end_time", model->end_time, model->source->settings.end_time_line);
    set_number(tree, solver, "step", model->source->settings.max_step, 0);
    if (profile == FDS_PROFILE_LEGACY) {
        set_legacy_bodies(model->source, tree);
        doc_set(tree, solver, "form", doc_text(tree, "negrut"));
        doc_set(tree, solver, "newton", doc_text(tree, "legacy"));
        set_number(tree, solver, "vproj_tol", 1e-5, 0);
    }
    return "static sweep";
}

const char *fds_write_settings(const fds_model *model, fds_profile profile, doc *tree)
{
    const fds_settings *settings = &model->source->settings;
    doc_node *solver = doc_map(tree);
    if (solver) solver->where = (diag_place){arena_text(&tree->arena, model->source->path), settings->solver_line};
    doc_set(tree, tree->root, "solver", solver);
    if (settings->is_static) return set_static_solver(model, profile, tree, solver);
    doc_set(tree, solver, "type", doc_text(tree, "HHT"));
    set_number(tree, solver, "end_time", model->end_time, settings->end_time_line);
    const bool every_step = settings->writes_every_step && profile == FDS_PROFILE_LEGACY;
    set_number(tree, solver, "output_step", every_step ? settings->min_step : model->output_step,
               settings->output_step_line);
    if (model->output_begin > 0) set_number(tree, solver, "output_begin", model->output_begin, 0);
    doc_set(tree, solver, "exact_output", doc_bool(tree, model->exact_output || profile == FDS_PROFILE_MODERN));
    doc_set(tree, solver, "adaptive", doc_bool(tree, true));
    set_number(tree, solver, "step", settings->max_step, 0);
    if (settings->min_step != FDS_DEFAULT_MIN_STEP) set_number(tree, solver, "h_min", settings->min_step, 0);
    set_number(tree, solver, "eps", settings->tolerance, 0);
    set_number(tree, solver, "alpha",
               profile == FDS_PROFILE_LEGACY ? settings->alpha : fds_stable_alpha(settings->alpha),
               settings->alpha_line);
    if (profile == FDS_PROFILE_MODERN) return NULL;
    if (profile == FDS_PROFILE_V2) {
        doc_set(tree, solver, "controller", doc_text(tree, "legacy"));
        doc_set(tree, solver, "keep_order", doc_bool(tree, false));
        return "solver key keep_order";
    }
    set_legacy_bodies(model->source, tree);
    set_legacy_contacts(model->source, tree);
    return set_legacy_solver(settings, tree, solver);
}

mb_status fds_apply_legacy_settings(const fds_model *model, doc *tree, diag *d)
{
    if (!tree->root || tree->root->kind != DOC_MAP) {
        diag_error(d, (diag_place){tree->path, 0}, "the file is no model");
        diag_remedy(d, "convert the .fds again");
        return MB_BAD_INPUT;
    }
    if (fds_write_settings(model, FDS_PROFILE_LEGACY, tree)) doc_set(tree, tree->root, "format", doc_number(tree, 1));
    return tree->arena.failed ? diag_no_memory(d) : MB_OK;
}
