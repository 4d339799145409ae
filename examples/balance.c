/* Balances the pole of examples/balance.yaml by state feedback, at 1 kHz, and brings its cart to x = 1.
 *
 *     cc examples/balance.c $(pkg-config --cflags --libs plumbline) -o balance
 *     ./balance examples/balance.yaml */
#include <plumbline.h>
#include <stdio.h>
#include <stdlib.h>

enum { POSITION, SPEED, TILT, TILT_RATE, STATES };
static const char *const names[STATES] = {"cart.R_x", "cart.Rdot_x", "pole.pitch", "pole.omega_y"};
static const double goal[STATES] = {1, 0, 0, 0}, gains[STATES] = {3, 5, 45, 11};
enum { STEPS_PER_LINE = 1000 };

static plumbline_status control(plumbline *sim)
{
    const int push = plumbline_find_input(sim, "push");
    int channels[STATES];
    for (int i = 0; i < STATES; i++) {
        channels[i] = plumbline_find_channel(sim, names[i]);
        if (channels[i] < 0) return PLUMBLINE_BAD_INPUT;
    }
    plumbline_status status = PLUMBLINE_OK;
    puts("     t          x       tilt       push");
    for (long step = 0; status == PLUMBLINE_OK; step++) {
        double state[STATES], force = 0;
        for (int i = 0; i < STATES; i++) {
            state[i] = plumbline_read(sim, channels[i]);
            force += gains[i] * (state[i] - goal[i]);
        }
        if (step % STEPS_PER_LINE == 0)
            printf("%6.2f %10.6f %10.6f %10.6f\n", plumbline_time(sim), state[POSITION], state[TILT], force);
        status = plumbline_set_input(sim, push, force);
        if (status == PLUMBLINE_OK) status = plumbline_step(sim);
    }
    return status;
}

int main(int argc, char **argv)
{
    plumbline *sim = NULL;
    plumbline_status status = plumbline_load(argc > 1 ? argv[1] : "examples/balance.yaml", NULL, 0, &sim);
    if (status == PLUMBLINE_OK) status = control(sim);
    fputs(plumbline_messages(sim), stderr);
    plumbline_free(sim);
    return status == PLUMBLINE_FINISHED ? EXIT_SUCCESS : EXIT_FAILURE;
}
