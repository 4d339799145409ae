/* batch/show/units.h: the unit of a channel, from the labels in plumbline.yaml. */
#ifndef BATCH_SHOW_UNITS_H
#define BATCH_SHOW_UNITS_H
#include "findings/record.h"
#include "results/result.h"

/* "mm/s" for arm.Rdot_x. NULL if the channel's name does not tell, or a label that it needs is missing. */
const char *units_of_channel(arena *a, const record_units *units, const frame_layout *layout, const char *channel);
#endif
