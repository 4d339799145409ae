/* compare/impacts.h: the impacts of two results, paired in order. Two right runs place an impact at slightly different
 * times, and between these one has rebounded and the other has not: their rates cannot be compared there. */
#ifndef COMPARE_IMPACTS_H
#define COMPARE_IMPACTS_H
#include "results/track.h"

typedef struct {
    double earlier, later;
} impact_pair;
typedef ARENA_LIST(impact_pair) impact_pairs;

/* The pairs after the time `from` whose two times differ, in the arena. An impact is an event at which a velocity
 * jumps. One without a partner nearby excuses nothing. */
mb_status impacts_pair(arena *a, track *first, track *second, double from, impact_pairs *out, diag *d);
bool impacts_enclose(const impact_pairs *pairs, double t); /* t is at or between the two times of a pair */
#endif
