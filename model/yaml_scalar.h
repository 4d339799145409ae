/* model/yaml_scalar.h: what a scalar without quotes means in YAML 1.1, for the reader and the writer. */
#ifndef MODEL_YAML_SCALAR_H
#define MODEL_YAML_SCALAR_H
#include "base/number.h"
#include "model/doc.h"

typedef struct {
    doc_kind kind;
    bool flag;
    double number;
    bool surprising; /* a number in base 8 or 60: 010 is 8, and 1:30 is 90 */
} plain_scalar;

plain_scalar plain_scalar_read(arena *a, const char *text);
number_text plain_scalar_number(double value); /* the shortest that every YAML 1.1 reader takes for this number */
#endif
