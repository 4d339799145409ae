#include "model/elements/types.h"

#define ADDRESS(name) &(name),
const mb_element_type *const mb_element_types[] = {MB_ELEMENT_TYPES(ADDRESS) NULL};
