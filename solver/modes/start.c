#include "solver/modes/start.h"

#include "solver/linear/vector.h"
#include "solver/modes/linear.h"

#define MOST_COORDINATES 600 /* of a model whose stability is tested unasked, since that takes their cube in time */
#define MOST_FREEDOMS 100

static mb_status warn_if_unstable(mb_saddle *saddle, const mb_motion *rest, const mb_imbalance *left, diag *d)
{
    const mb_layout *layout = mb_system_layout(mb_saddle_system(saddle));
    if (layout->nv > MOST_COORDINATES || layout->scene->legacy) return MB_OK;
    arena a = {0};
    linear_model linear;
    mb_spectrum spectrum = {0};
    const bool known = linear_find_freedoms(&a, saddle, rest, &linear, NULL) == MB_OK && linear.massless == MB_NONE &&
                       linear.count <= MOST_FREEDOMS;
    const double *matrix = known ? linear_at_rest(&a, &linear) : NULL;
    const mb_mode *worst = NULL;
    if (matrix && spectrum_find(&a, &linear, matrix, NULL, left, &spectrum, NULL) == MB_OK)
        for (const mb_mode *mode = spectrum.modes.items; mode && mode < spectrum.modes.items + spectrum.modes.count;
             mode++)
            if (mode->unstable && (!worst || creal(mode->s) > creal(worst->s))) worst = mode;
    if (worst) {
        const mb_body *body = &layout->model->bodies.items[worst->body];
        diag_warning(d, body->where, "the equilibrium is unstable: a disturbance of body \"%s\" doubles every %.3g s",
                     body->name, M_LN2 / creal(worst->s));
        diag_remedy(d, "place the bodies nearer to the equilibrium that is meant; `plumbline modes` shows more");
    }
    const mb_status status = a.failed ? diag_no_memory(d) : MB_OK;
    arena_free(&a);
    return status;
}

mb_status mb_starting_motion(mb_saddle *saddle, const mb_settings *settings, mb_motion *motion, double *velocity_change,
                             diag *d)
{
    mb_status status = mb_initial_motion(saddle, settings, motion, velocity_change, d);
    if (status != MB_OK || !settings->statics) return status;
    const mb_layout *layout = mb_system_layout(mb_saddle_system(saddle));
    mb_statics *statics = NULL;
    mb_statics_outcome outcome;
    status = mb_statics_create(saddle, &statics, d);
    if (status == MB_OK && mb_statics_solve(statics, MB_STATICS_CREEP, motion, &outcome, NULL) != MB_OK)
        status = mb_statics_solve(statics, MB_STATICS_SETTLE, motion, &outcome, d);
    mb_statics_free(statics);
    if (status == MB_OK) status = warn_if_unstable(saddle, motion, &outcome.imbalance, d);
    for (size_t i = 0; i < layout->scene->contacts.count; i++)
        layout->open[layout->scene->contacts.items[i].row] = true;
    if (velocity_change) *velocity_change = 0;
    return status == MB_OK ? mb_make_consistent(saddle, settings, motion, NULL, d) : status;
}
