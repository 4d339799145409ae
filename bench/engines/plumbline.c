/* bench/engines/plumbline.c: our own solver as an engine. A run is mb_run, as in `plumbline run`, so it includes
 * building the equations from the loaded model. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "batch/model_file.h"
#include "bench/engines/engine.h"
#include "solver/run.h"

struct engine {
    model_file file;
    size_t samples, taken;
    double *numbers;
};

size_t engine_body_count(const engine *e)
{
    return e->file.model->bodies.count;
}

static double *numbers_of(const engine *e, size_t sample)
{
    return e->numbers + sample * BODY_NUMBERS * engine_body_count(e);
}

/* The model's own output_step is the interval. */
engine *engine_open(const char *path, size_t samples, double interval)
{
    (void)interval;
    diag d = {0};
    engine *e = calloc(1, sizeof *e);
    if (!e) return NULL;
    e->samples = samples;
    if (model_file_open(path, &(model_options){0}, &e->file, &d) == MB_OK)
        e->numbers = calloc(samples * engine_body_count(e), BODY_NUMBERS * sizeof *e->numbers);
    diag_free(&d);
    if (e->numbers) return e;
    fprintf(stderr, "%s: the model does not load; `plumbline run` says why\n", path);
    engine_close(e);
    return NULL;
}

static mb_status keep_row(void *context, const frame *row, diag *d)
{
    (void)d;
    engine *e = context;
    if (row->t == 0 || e->taken == e->samples) return MB_OK;
    double *to = numbers_of(e, e->taken++);
    for (size_t i = 0; i < engine_body_count(e); i++, to += BODY_NUMBERS) {
        memcpy(to, row->part[FRAME_POSITION] + i * POSE_NUMBERS, POSE_NUMBERS * sizeof *to);
        memcpy(to + POSE_NUMBERS, row->part[FRAME_VELOCITY] + i * VELOCITY_NUMBERS, VELOCITY_NUMBERS * sizeof *to);
    }
    return MB_OK;
}

bool engine_run(engine *e)
{
    diag d = {0};
    const mb_observer observer = {
        .row_parts = FRAME_HAS(FRAME_POSITION) | FRAME_HAS(FRAME_VELOCITY), .row = keep_row, .context = e};
    e->taken = 0;
    const mb_status status = mb_run(e->file.model, NULL, &observer, NULL, &d);
    diag_free(&d);
    return status == MB_OK && e->taken == e->samples;
}

void engine_sample(engine *e, size_t sample, double *numbers)
{
    memcpy(numbers, numbers_of(e, sample), engine_body_count(e) * BODY_NUMBERS * sizeof *numbers);
}

void engine_close(engine *e)
{
    model_file_close(&e->file);
    free(e->numbers);
    free(e);
}
