/* model/load/solver.h: the integrators that the `solver` section can name, and the keys of each. */
#ifndef MODEL_LOAD_SOLVER_H
#define MODEL_LOAD_SOLVER_H
#include "model/element.h"
#include "model/settings.h"

typedef struct {
    const char *name;
    bool ours;
    const mb_field *fields; /* into mb_settings; beside those that all have */
    bool adapts;            /* always; so `step` is a bound, and may be left out */
} mb_method;

const mb_method *mb_method_find(const char *name);                       /* in any letter case; NULL if there is none */
const mb_field *mb_method_key(const mb_method *method, const char *key); /* NULL if the method would ignore it */
/* The method's default settings, with the keys that all methods have as they are in `from`. */
mb_settings mb_method_defaults(const mb_method *method, const mb_settings *from);
/* Whether fixed steps end on every output time. */
bool mb_step_divides(double step, double output_step);
#endif
