/* results/frame.h: the state of a model at one time, from our solver or from a file. */
#ifndef RESULTS_FRAME_H
#define RESULTS_FRAME_H
#include "model/model.h"

typedef enum {
    FRAME_POSITION,     /* per body R and the Euler parameters, not normalised; then its modal coordinates */
    FRAME_VELOCITY,     /* per body dR/dt, global, and the angular velocity in its own axes; then modal rates */
    FRAME_ACCELERATION, /* the rates of those */
    FRAME_MULTIPLIER,   /* per constraint row of the model */
    FRAME_MEASURE,      /* per measure */
    FRAME_LOAD,         /* per element of `forces` 12: on body1, then on body2, force and moment about its centre */
    FRAME_REACTION,     /* the same per constraint row */
    FRAME_INPUT,        /* per input */
    FRAME_CHANNEL,      /* the columns of the result CSV after t */
    FRAME_PARTS
} frame_part;
#define FRAME_HAS(part) (1u << (part))
#define FRAME_WRENCH_PAIR 12

typedef struct {
    const char *name;
    size_t q, v; /* where it starts in the positions, and in the velocities and accelerations */
    size_t modes;
} frame_body;

typedef struct {
    size_t width[FRAME_PARTS]; /* 0: the frames lack that part */
    const frame_body *bodies;
    size_t body_count;
    /* For the parts from FRAME_MULTIPLIER on, one for each item: "pin.dx" for a row, "arm.R_x" for a channel. */
    const char *const *names[FRAME_PARTS];
} frame_layout;

enum {
    FRAME_OUTPUT = 1,       /* it is a row of the results, at an output time */
    FRAME_STEP = 2,         /* it is a point of the solver's own path: the start, or an accepted step */
    FRAME_BEFORE_EVENT = 4, /* the next frame has the same time, and nothing may be interpolated across the two */
    FRAME_AFTER_EVENT = 8
};

typedef struct {
    double t;
    unsigned flags;
    double *part[FRAME_PARTS]; /* NULL where absent */
} frame;

/* Room for one frame. False without memory. */
bool frame_allocate(arena *a, const frame_layout *layout, frame *out);
void frame_copy(const frame_layout *layout, const frame *from, frame *to);
/* A copy that lives in the arena, names and all. False without memory. */
bool frame_layout_copy(arena *a, const frame_layout *from, frame_layout *to);
unsigned frame_layout_parts(const frame_layout *layout);              /* FRAME_HAS of those that it has */
size_t frame_item_count(const frame_layout *layout, frame_part part); /* how many names a part has */
/* What the number at `index` of a part is called: "arm.R_x", "the load of spring". */
const char *frame_number_name(arena *a, const frame_layout *layout, frame_part part, size_t index);
/* The first NaN or infinity; false if there is none. */
bool frame_find_not_finite(const frame_layout *layout, const frame *in, frame_part *part, size_t *index);

typedef struct {
    const char *name;
    frame_part part;
    size_t index;
} frame_output;
typedef ARENA_LIST(frame_output) frame_outputs;
/* The outputs among the channels: "<name>.value" of an element that has no other. Without channels, the measures. */
frame_outputs frame_find_outputs(arena *a, const frame_layout *layout);
#endif
