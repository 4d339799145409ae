/* batch/interrupt.h: Ctrl-C as a request to stop, so that what is done so far can be saved. */
#ifndef BATCH_INTERRUPT_H
#define BATCH_INTERRUPT_H
#include <signal.h>
#include <stdbool.h>

/* From now on SIGINT, SIGTERM and SIGHUP only make the request, unless they were being ignored, as under nohup. */
void interrupt_catch(void);
bool interrupt_requested(void);
const volatile sig_atomic_t *interrupt_flag(void); /* the same, for code that cannot call it */
void interrupt_release(void);                      /* they end the process again */
#endif
