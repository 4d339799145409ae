/* solver/statics/search.h: the moves of a search for equilibrium, private to this folder. */
#ifndef SOLVER_STATICS_SEARCH_H
#define SOLVER_STATICS_SEARCH_H
#include "solver/events/impact.h"
#include "solver/linear/lu.h"
#include "solver/statics/statics.h"

/* What a move changes, for taking it back. */
typedef struct {
    double *q, *memory;
    bool *open, *rows_off;
} search_mark;

struct mb_statics {
    arena arena;
    mb_saddle *saddle;
    mb_system *system;
    const mb_layout *layout;
    mb_balance *balance;
    mb_lu *lu;
    mb_impacts contacts; /* {0} without rigid ones */
    double *gaps[2];     /* theirs, before and after a move */
    bool *off;           /* by unknown */
    double *delta;       /* likewise: the last move */
    double *velocity;    /* while settling */
    search_mark start, last;
    /* Of the search in hand: */
    mb_motion *motion;
    mb_statics_outcome outcome;
};

void search_set_mark(const mb_statics *s, search_mark *mark);
void search_return_to(mb_statics *s, const search_mark *mark);
/* Closes the gaps, counts the turns, opens the contacts that pull, and weighs the state at rest. */
mb_status search_arrive(mb_statics *s, diag *d);
/* Sets `delta` to one linearly implicit Euler step of length h: from rest and without dampers if `velocity` is NULL. */
mb_status search_aim(mb_statics *s, double h, const double *velocity);
/* Moves by `delta`, which is shortened to end where it closes a rigid contact, and arrives there. */
mb_status search_move(mb_statics *s);
#endif
