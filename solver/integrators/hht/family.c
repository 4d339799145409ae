/* solver/integrators/hht/family.c: the accuracy of HHT and generalized-alpha. */
#include "solver/integrators/family.h"

/* Negrut's form brakes a spinning body by an amount of first order, unless its Newmark formulas are modified. */
static double order(const mb_settings *settings, const mb_model *model, bool turning)
{
    for (size_t i = 0; turning && settings->form == MB_FORM_NEGRUT && i < model->bodies.count; i++)
        if (!model->bodies.items[i].modified_newmark) return 1;
    return 2;
}

/* The local error goes with h^3. FreeDyn's Newton rule reads the tolerance with fixed steps too. */
static void tighten(mb_settings *settings)
{
    settings->eps /= 8;
}

static bool control(mb_settings *settings, double tolerance)
{
    settings->adaptive = true;
    settings->eps = tolerance;
    return true;
}

const mb_family mb_hht_family = {.order = order, .tighten = tighten, .control = control};
