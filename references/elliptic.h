/* references/elliptic.h: Jacobi's functions and Legendre's integrals from GSL, all in terms of the parameter m = k^2.
 * GSL itself takes k for the integrals and m for the functions. Outside 0 <= m < 1 the results are NaN. */
#ifndef REFERENCES_ELLIPTIC_H
#define REFERENCES_ELLIPTIC_H

typedef struct {
    double sn, cn, dn;
    double amplitude; /* am u, which counts its whole turns */
} elliptic_point;

elliptic_point elliptic_at(double u, double m);
double elliptic_quarter_period(double m);           /* K */
double elliptic_first_kind(double angle, double m); /* F, for any finite angle */
/* The integral from 0 to any finite angle of 1 / ((1 + n sin^2) sqrt(1 - m sin^2)), for n >= 0. */
double elliptic_third_kind(double angle, double n, double m);
#endif
