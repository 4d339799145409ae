/* batch/interrupt.h: Ctrl-C as a request to stop, so that what is done so far can be saved. */
#ifndef BATCH_INTERRUPT_H
#define BATCH_INTERRUPT_H
#include <stdbool.h>

/* From now on SIGINT, SIGTERM and SIGHUP only make the request, unless they were being ignored, as under nohup. */
void interrupt_catch(void);
bool interrupt_requested(void);
void interrupt_release(void); /* they end the process again */
#endif
