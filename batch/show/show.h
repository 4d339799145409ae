/* batch/show/show.h: results as a plot, and a model's motion as an animation. Neither judges anything. */
#ifndef BATCH_SHOW_SHOW_H
#define BATCH_SHOW_SHOW_H
#include "base/text.h"
#include "batch/model_file.h"
#include "results/result.h"

typedef struct {
    const char *model, *result; /* a plot may lack the first, and an animation the second */
    model_options options;
    const char *output; /* its extension picks the format */
    const char *const *channels;
    size_t channel_count;
    size_t frames; /* of an animation; 0: the format's default */
} show_request;

mb_status show_plot(const show_request *request, diag *d);
mb_status show_channels(const show_request *request, text_buffer *out, diag *d); /* a name on each line; no output */
/* Without a result it runs the model. A run that fails leaves its motion so far under a name with ".partial". */
mb_status show_animation(const show_request *request, diag *d);

/* What both read (source.c). It starts as {0}, and is closed whether or not it could be opened. */
typedef struct {
    model_file file;
    result_file *result;
} show_source;

/* Refuses an output that is one of the inputs. The flaws of a result become warnings, since a broken result is worth
 * looking at; one that belongs to another model is an error. */
mb_status show_source_open(const show_request *request, show_source *out, diag *d);
void show_source_close(show_source *source);
#endif
