#include "batch/interrupt.h"

#include <signal.h>

#include "base/arena.h"

/* NOLINTNEXTLINE(cppcoreguidelines-avoid-non-const-global-variables): a signal handler can reach nothing else */
static volatile sig_atomic_t requested;

static void note_request(int number)
{
    (void)number;
    requested = 1;
}

static void set_handler(void (*handler)(int))
{
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    const struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART};
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        struct sigaction before;
        if (sigaction(signals[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
            sigaction(signals[i], &action, NULL);
    }
}

void interrupt_catch(void)
{
    set_handler(note_request);
}

bool interrupt_requested(void)
{
    return requested != 0;
}

const volatile sig_atomic_t *interrupt_flag(void)
{
    return &requested;
}

void interrupt_release(void)
{
    set_handler(SIG_DFL);
}
