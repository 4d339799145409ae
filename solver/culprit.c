#include "solver/culprit.h"

#include <string.h>

#include <stdio.h>

static mb_culprit body_culprit(const mb_body *body)
{
    mb_culprit culprit = {.where = body->where};
    snprintf(culprit.text, sizeof culprit.text, "body \"%.120s\"", body->name);
    return culprit;
}

mb_culprit mb_unknown_culprit(const mb_layout *layout, size_t unknown)
{
    const mb_model *model = layout->model;
    if (unknown < layout->nv) {
        size_t b = 0;
        while (unknown >= layout->bodies[b].v + layout->bodies[b].nv)
            b++;
        return body_culprit(&model->bodies.items[b]);
    }
    const size_t index = unknown - layout->nv;
    if (index >= layout->model_row_count) return body_culprit(&model->bodies.items[index - layout->model_row_count]);
    const mb_scene_row *row = &layout->scene->rows.items[index];
    const mb_element *element = &model->elements.items[row->element];
    mb_culprit culprit = {.where = element->where};
    snprintf(culprit.text, sizeof culprit.text, "constraint \"%.120s%s%.20s\"", element->name, row->name ? "." : "",
             row->name ? row->name : "");
    return culprit;
}

char *mb_dotted_name(arena *a, const char *owner, const char *part)
{
    char *name = ARENA_NEW(a, char, strlen(owner) + strlen(part) + 2);
    if (name) stpcpy(stpcpy(stpcpy(name, owner), "."), part);
    return name;
}

char *mb_row_name(const mb_layout *layout, size_t row, arena *a)
{
    const mb_scene_row *declared = &layout->scene->rows.items[row];
    const char *element = layout->model->elements.items[declared->element].name;
    return declared->name ? mb_dotted_name(a, element, declared->name) : arena_text(a, element);
}

void mb_report_singular(const mb_layout *layout, size_t unknown, diag *d)
{
    const mb_culprit culprit = mb_unknown_culprit(layout, unknown);
    diag_error(d, culprit.where, "the equations of motion are singular at %s", culprit.text);
    diag_remedy(d, "give every motion that the joints allow a mass or an inertia, and look for a mechanism that locks "
                   "and for laws that are not finite");
    diag_cause(d, "have singular equations");
}
