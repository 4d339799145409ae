/* solver/readout.h: frames of results from states of a system: measures, loads, reactions and the CSV's channels. */
#ifndef SOLVER_READOUT_H
#define SOLVER_READOUT_H
#include "results/frame.h"
#include "solver/assembly.h"

/* The layout of a model's frames, with those `parts` (a sum of FRAME_HAS). It and its names live in the arena. */
mb_status mb_model_frame_layout(const mb_model *model, unsigned parts, arena *a, frame_layout *out, diag *d);
frame_layout mb_layout_with_parts(const frame_layout *all, unsigned parts); /* shares the names */

typedef struct mb_readout mb_readout;
mb_readout *mb_readout_create(mb_system *system, arena *a); /* it lives in the arena; NULL without memory */
const frame_layout *mb_readout_layout(const mb_readout *readout);
/* The frame is the readout's, and has only those parts. The system may be left at that state. */
frame *mb_readout_frame(mb_readout *readout, const mb_motion *motion, unsigned parts);
#endif
