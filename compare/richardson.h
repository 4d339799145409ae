/* compare/richardson.h: the observed order and the error band from three runs with ever shorter steps, by the procedure
 * of Celik et al., J. Fluids Eng. 130, 078001 (2008) and of ASME V&V 20. Run 1 is the finest. */
#ifndef COMPARE_RICHARDSON_H
#define COMPARE_RICHARDSON_H
#include "findings/finding.h"

typedef struct {
    double fine, coarse; /* |f2 - f1| and |f3 - f2| */
    double whole;        /* |f3 - f1| */
    bool oscillates;     /* f2 - f1 and f3 - f2 have opposite signs */
} richardson_changes;

typedef struct {
    double fine, coarse; /* h2 / h1 and h3 / h2, both above 1 */
    double formal_order;
} richardson_steps;

typedef enum {
    RICHARDSON_EXACT,     /* the changes are round-off */
    RICHARDSON_DIVERGING, /* the second refinement changes no less than the first */
    RICHARDSON_OSCILLATING,
    RICHARDSON_ORDER_REACHED, /* within 10 % of the formal order */
    RICHARDSON_OTHER_ORDER
} richardson_case;

typedef struct {
    richardson_case kind;
    double order;  /* observed; NaN if exact or diverging */
    double factor; /* the extrapolated value is f1 - factor (f2 - f1); NaN if there is none */
    double band;   /* of the error of f1; NaN if diverging */
    double error;  /* of f3: |f3 - f1| + band. If diverging, the largest change, which bounds nothing */
} richardson_estimate;

richardson_changes richardson_changes_of(double f1, double f2, double f3, double scale); /* over the scale */
double richardson_order(richardson_changes changes, richardson_steps steps);
/* The changes are relative to the quantity's scale, and so are the band and the error. */
richardson_estimate richardson_estimate_of(richardson_changes changes, richardson_steps steps);
verdict richardson_verdict(const richardson_estimate *estimate, double limit);
#endif
