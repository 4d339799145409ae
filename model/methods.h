/* model/methods.h: the list of the integrators of the acceleration form. X(name, keys, family): `name` is the solver's
 * `type`, and solver/integrators defines mb_NAME_stepper; `keys` picks a table in model/load/solver.c; `family` says
 * how it is refined. */
#ifndef MODEL_METHODS_H
#define MODEL_METHODS_H
#include "base/text.h"

#define MB_LEAST_RTOL 2.5e-14 /* about a hundred times the round-off */

#define MB_ODE_METHODS(X)                                                                                              \
    X(euler, fixed, explicit)                                                                                          \
    X(symplectic_euler, fixed, explicit)                                                                               \
    X(rk4, fixed, explicit)                                                                                            \
    X(rk4_energy, energy, explicit)                                                                                    \
    X(rk23, tolerance, explicit)                                                                                       \
    X(rk45, tolerance, explicit)                                                                                       \
    X(dop853, tolerance, explicit)                                                                                     \
    X(radau, tolerance, radau)                                                                                         \
    X(bdf, tolerance, multistep)                                                                                       \
    X(adams_bdf, tolerance, multistep)

/* The name in the list, for one under which users may know a method. Accepts NULL. */
static inline const char *mb_method_own_name(const char *name)
{
    return name && text_equal_any_case(name, "lsoda") ? "adams_bdf" : name;
}
#endif
