/* verify/ledger.h: records of equal width in a scratch file. A balance needs scales that are known only at the end of
 * the run, so a check writes its terms down as it goes and reads them back once. */
#ifndef VERIFY_LEDGER_H
#define VERIFY_LEDGER_H
#include <stdio.h>

#include "base/arena.h"

typedef struct {
    FILE *stream;
    void *record; /* what is written, and where it is read */
    size_t size;
    size_t written, read;
} ledger;

mb_status ledger_open(ledger *book, size_t size, arena *a, diag *d);
void ledger_write(ledger *book);
bool ledger_read(ledger *book); /* the next record, from the first on; no writing may follow */
/* After the last read: whether every record came back. */
mb_status ledger_status(const ledger *book, diag *d);
void ledger_close(ledger *book); /* harmless on {0} */
#endif
