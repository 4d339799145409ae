/* reports/modes.h: the modes of a model, for the terminal and as a folder. */
#ifndef REPORTS_MODES_H
#define REPORTS_MODES_H
#include "solver/modes/modes.h"
#include <stdio.h>

void modes_print(FILE *to, const mb_model *model, const mb_modes *found);
/* index.html, modes.md, modes.csv and shapes.csv. `remarks` are the warnings to repeat there. After a refusal the two
 * tables have only their headings, so that none of an earlier run is left. */
mb_status modes_write(const char *folder, const mb_model *model, const mb_modes *found, const diag *remarks, diag *d);
#endif
