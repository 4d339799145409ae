/* model/load/advice.c: what is allowed in a complete model, but likely a mistake in any system of units. */
#include "model/elements/joint.h"
#include "model/elements/types.h"
#include "model/load/loader.h"
#include "model/scene.h"

static void advise_on_constraints(loader *l, const mb_scene *scene)
{
    const mb_model *model = l->model;
    size_t freedoms = 0;
    for (size_t b = 0; b < model->bodies.count; b++)
        freedoms += 6 + mb_body_modes(&model->bodies.items[b]);
    size_t rows = 0;
    for (size_t i = 0; i < scene->rows.count - scene->contacts.count; i++)
        rows += scene->rows.items[i].element != MB_NONE;
    if (rows > freedoms) {
        diag_warning(l->diag, (diag_place){model->path, 0},
                     "joints and drivers fix %zu directions, but the bodies "
                     "have only %zu",
                     rows, freedoms);
        diag_remedy(l->diag, "free the directions that are fixed twice if their reactions matter");
    }
    const mb_settings *s = &model->settings;
    const doc_node *damping = doc_get(doc_get(l->tree->root, "solver"), s->rho_inf >= 0 ? "rho_inf" : "alpha");
    if (rows > 0 && damping && (s->rho_inf >= 0 ? s->rho_inf == 1 : s->alpha == 0)) {
        diag_warning(l->diag, damping->where, "without numerical damping the method is unstable on joints");
        diag_remedy(l->diag, s->rho_inf >= 0 ? "try rho_inf: 0.9" : "try alpha: -0.05");
    }
}

static void note_unconnected_bodies(loader *l)
{
    const mb_model *model = l->model;
    bool *connected = ARENA_NEW(l->scratch, bool, model->bodies.count);
    if (!connected || model->bodies.count == 1) return;
    for (size_t i = 0; i < model->elements.count; i++) {
        const mb_point_pair *ends = mb_element_ends(&model->elements.items[i]);
        const mb_section section = model->elements.items[i].type->section;
        if (section == MB_MEASURES || section == MB_SENSORS || section == MB_OUTPUTS) continue;
        if (ends->body1 != MB_GROUND) connected[ends->body1] = true;
        if (ends->body2 != MB_GROUND) connected[ends->body2] = true;
    }
    for (size_t i = 0; i < model->bodies.count; i++)
        if (!connected[i])
            diag_note(l->diag, model->bodies.items[i].where, "no joint or force acts on body \"%s\"",
                      model->bodies.items[i].name);
}

static void note_unused_parameters(loader *l)
{
    const doc_node *parameters = doc_get(l->tree->root, "parameters");
    for (size_t i = 0; parameters && i < parameters->children.count; i++) {
        const doc_node *entry = parameters->children.items[i];
        if (lookup_find_name(&l->used_names, entry->key) == LOOKUP_NONE)
            diag_note(l->diag, entry->where, "parameter \"%s\" is not used", entry->key);
    }
}

static bool follows_node(const mb_element *element)
{
    return element->type == &mb_flex_displacement_measure || mb_joint_is_at_node(element);
}

static void warn_if_blind_to_deformation(loader *l, const mb_element *element)
{
    const mb_point_pair *ends = mb_element_ends(element);
    const mb_section section = element->type->section;
    for (int side = 0; side < 2 && section <= MB_FORCES && !follows_node(element); side++) {
        const int32_t body = side ? ends->body2 : ends->body1;
        if (body == MB_GROUND || !l->model->bodies.items[body].flexible) continue;
        diag_warning(l->diag, element->where,
                     "\"%s\" is on the frame of the flexible body \"%s\", and is blind to its deformation",
                     element->name, l->model->bodies.items[body].name);
        diag_remedy(l->diag, "fix a body without mass to a node, and put it on that body");
    }
}

static void warn_if_on_one_body(loader *l, const mb_element *element)
{
    const mb_point_pair *ends = mb_element_ends(element);
    if (element->type->section != MB_FORCES || ends->body1 == MB_GROUND || ends->body1 != ends->body2) return;
    diag_warning(l->diag, element->where,
                 "force \"%s\" has the same body at both ends, so its two loads oppose each other", element->name);
    diag_remedy(l->diag, "unless a couple is meant, name another body2 or the ground");
}

void load_advice(loader *l, mb_scene *scene)
{
    for (size_t i = 0; i < l->model->elements.count; i++) {
        const mb_element *element = &l->model->elements.items[i];
        scene->element = (int32_t)i;
        if (element->type->advise) element->type->advise(element->params, scene, l->diag);
        warn_if_blind_to_deformation(l, element);
        warn_if_on_one_body(l, element);
    }
    advise_on_constraints(l, scene);
    note_unconnected_bodies(l);
    note_unused_parameters(l);
    load_note_unused_points(l);
}
