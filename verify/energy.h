/* verify/energy.h: what the energy balance (energy.c) hands to its report (energy_report.c). */
#ifndef VERIFY_ENERGY_H
#define VERIFY_ENERGY_H
#include "verify/gauge.h"

/* A law s(q, v, t) in three parts: s(q, 0, 0), what the velocities add, and what the time adds. */
typedef enum { WORK_PASSIVE, WORK_OF_RATES, WORK_OF_TIME, WORK_PARTS } work_part;

typedef struct {
    double of[WORK_PARTS];
} split_work;

/* The largest rise or fall of the energy that no work explains, over its scale. */
typedef struct {
    peak at;        /* its index is the account */
    double amount;  /* not scaled */
    double kinetic; /* of the account, at that time */
    double uncertainty;
} energy_error;

typedef struct {
    energy_error gain, loss;           /* of the worst island */
    energy_error body_gain, body_loss; /* of the worst translation or rotation */
    const split_work *works;           /* per action, over the whole run */
    const split_work *modal_works;     /* per body, of its elastic and damping forces */
    double gravity_work, impact_work, kinetic_change, residual;
    peak jump; /* the largest error of an island in one interval, over its scale */
} energy_result;

void energy_report(inspection *in, const energy_result *result);
#endif
