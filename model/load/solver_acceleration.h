/* model/load/solver_acceleration.h: the `solver` keys of the methods in model/methods.h. Private to this folder. */
#ifndef MODEL_LOAD_SOLVER_ACCELERATION_H
#define MODEL_LOAD_SOLVER_ACCELERATION_H
#include "model/load/loader.h"

/* By how the steps are chosen: the tables, and whether the steps adapt. */
extern const mb_field mb_fixed_fields[], mb_energy_fields[], mb_tolerance_fields[];
enum { mb_fixed_adapts = false, mb_energy_adapts = true, mb_tolerance_adapts = true };

/* After the tables are read: what they cannot express, and the rules across keys. */
bool load_acceleration_form(loader *l, const doc_node *solver);
#endif
