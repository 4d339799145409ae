/* bench/engines/engine.h: what plumbline and each of its peers implement, so that one program times them all alike. */
#ifndef BENCH_ENGINES_ENGINE_H
#define BENCH_ENGINES_ENGINE_H
#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A body at one time: its centre, its quaternion with the scalar first, its velocity, and its angular velocity in its
 * own axes. */
enum { POSE_NUMBERS = 7, VELOCITY_NUMBERS = 6, BODY_NUMBERS = POSE_NUMBERS + VELOCITY_NUMBERS };

typedef struct engine engine;

/* Reads a model with its settings. A run takes `samples` samples, at the multiples of `interval` after 0. NULL on
 * failure, with a message on standard error. Not timed. */
engine *engine_open(const char *path, size_t samples, double interval);
/* Initialises, integrates and keeps the samples; false if the integration fails. This alone is timed. */
bool engine_run(engine *e);
size_t engine_body_count(const engine *e);
/* BODY_NUMBERS for each body, of the last run. Not timed. */
void engine_sample(engine *e, size_t sample, double *numbers);
void engine_close(engine *e);

#ifdef __cplusplus
}
#endif
#endif
