/* model/load/tables.h: the loader's field tables beside those of the elements, from which the model's JSON Schema is
 * made. Each ends with {0}. */
#ifndef MODEL_LOAD_TABLES_H
#define MODEL_LOAD_TABLES_H
#include "model/load/solver.h"

extern const mb_field *const load_body_fields, *const load_flexible_fields, *const load_shape_fields,
                                                                                *const load_spline_fields;
extern const mb_field *const load_surface_fields;
extern const mb_field *const load_check_fields[3]; /* by mb_expectation_kind */
extern const mb_field *const load_solver_fields;   /* those that all methods have */
const mb_method *load_method_at(size_t index);     /* NULL past the last */
#endif
