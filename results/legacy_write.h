/* results/legacy_write.h: the text of FreeDyn's result files, byte for byte but for our mark on line 5. */
#ifndef RESULTS_LEGACY_WRITE_H
#define RESULTS_LEGACY_WRITE_H
#include <stdio.h>
#include <time.h>

#include "results/legacy_format.h"

typedef struct {
    legacy_file file;
    const mb_model *model;
    const frame_layout *frames;
    const legacy_entries *entries;
    const legacy_link *links;
    frame_output *sources; /* by entry: where the frames have it */
    const char *topology;
} legacy_printer;

/* Fails if the frames or the model lack what the file needs. `path` is for the message. */
mb_status legacy_printer_prepare(arena *a, const model_outline *outline, const legacy_layout *layout,
                                 const frame_layout *frames, const char *path, legacy_printer *out, diag *d);
void legacy_print_header(const legacy_printer *printer, const char *stem, time_t when, FILE *stream);
void legacy_print_frame(const legacy_printer *printer, const frame *row, FILE *stream);
void legacy_mark_partial(FILE *stream); /* in the header, after the last frame */
#endif
