/* plumbline.h: runs a multibody model inside another program. Link with `pkg-config --cflags --libs plumbline`.
 *
 * The library prints nothing, never exits, sets no signal handler and has no global state. Simulations are independent,
 * so each may have a thread of its own; one simulation is for one thread at a time. Numbers are in the model's units.
 *
 * Under `newton: fixed` every step does the same work, and from plumbline_set_input to plumbline_read nothing allocates
 * memory or calls the operating system, unless it fails. */
#ifndef PLUMBLINE_H
#define PLUMBLINE_H
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct plumbline plumbline;

typedef enum {
    PLUMBLINE_OK,
    PLUMBLINE_FINISHED,  /* the model's end time had been reached, so no step was taken */
    PLUMBLINE_BAD_INPUT, /* a file, an option or an argument is wrong */
    PLUMBLINE_FAILED,    /* the model cannot be started, or the step cannot be taken */
    PLUMBLINE_NO_MEMORY
} plumbline_status;

/* An option of `plumbline run` that changes the model, without its dashes: {"step", "0.001"}, {"set", "mass=2"},
 * {"fixed-step", NULL}. */
typedef struct {
    const char *name, *value;
} plumbline_option;

const char *plumbline_version(void);

/* Reads a .yaml or an .fds file and assembles its start. `options` may be NULL if there are none. Whatever the status,
 * the caller frees *out. After a failure it holds only the messages, and is NULL only without memory. */
plumbline_status plumbline_load(const char *path, const plumbline_option *options, size_t option_count,
                                plumbline **out);
void plumbline_free(plumbline *sim); /* accepts NULL, like every function below */

/* The errors, warnings and notes since the last call, a line each: "file:line: what is wrong; what to do". It is ""
 * if there are none, and holds until the next call. This function allocates. */
const char *plumbline_messages(plumbline *sim);

/* Inputs and channels are numbered from 0. A search for an unknown name gives -1 and a message. A name for an unknown
 * number is NULL; names live as long as the simulation. The channels are the columns of the result CSV after t. */
int plumbline_find_input(plumbline *sim, const char *name);
int plumbline_find_channel(plumbline *sim, const char *name);
const char *plumbline_input_name(const plumbline *sim, int input);
const char *plumbline_channel_name(const plumbline *sim, int channel);

/* The value holds from the next step on. It must be finite, and the input must not follow a table. */
plumbline_status plumbline_set_input(plumbline *sim, int input, double value);

/* One step of the model's solver. After a failure the simulation stays at its last step. If that step itself has ended
 * in a state that the model forbids, all further ones fail. */
plumbline_status plumbline_step(plumbline *sim);
/* Steps until time t, or the model's end time if that is earlier. Adaptive steps land on t. Fixed steps, and those
 * under FreeDyn's control, stop at the first that reaches it. */
plumbline_status plumbline_advance(plumbline *sim, double t);

/* Both are of the last step, or of the start. They give NaN without a model, or for an unknown channel. */
double plumbline_time(const plumbline *sim);
double plumbline_read(plumbline *sim, int channel);

#ifdef __cplusplus
}
#endif
#endif
