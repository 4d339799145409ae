#include "model/model.h"

#include <stdlib.h>

void mb_model_free(mb_model *model)
{
    if (!model) return;
    arena_free(&model->arena);
    free(model);
}

static int32_t find(const lookup *index, const char *name)
{
    const size_t found = name ? lookup_find_name(index, name) : LOOKUP_NONE;
    return found == LOOKUP_NONE ? MB_NONE : (int32_t)found;
}

int32_t mb_model_find_body(const mb_model *model, const char *name)
{
    return find(&model->body_index, name);
}

int32_t mb_model_find_spline(const mb_model *model, const char *name)
{
    return find(&model->spline_index, name);
}

int32_t mb_model_find_element(const mb_model *model, mb_section section, const char *name)
{
    return find(&model->element_index[section], name);
}
