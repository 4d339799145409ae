#include "verify/ledger.h"

#include <unistd.h>

#include "base/file.h"

enum { BUFFER_SIZE = 1 << 16 };

mb_status ledger_open(ledger *book, size_t size, arena *a, diag *d)
{
    *book = (ledger){.record = arena_alloc(a, 1, size), .size = size};
    char *buffer = ARENA_NEW(a, char, BUFFER_SIZE);
    if (a->failed) return diag_no_memory(d);
    int descriptor = -1;
    const mb_status status = file_scratch(&descriptor, d);
    if (status != MB_OK) return status;
    book->stream = fdopen(descriptor, "w+b");
    if (!book->stream) {
        close(descriptor);
        return diag_no_memory(d);
    }
    setvbuf(book->stream, buffer, _IOFBF, BUFFER_SIZE);
    return MB_OK;
}

void ledger_write(ledger *book)
{
    fwrite(book->record, book->size, 1, book->stream);
    book->written++;
}

bool ledger_read(ledger *book)
{
    if (book->read == 0 && fseek(book->stream, 0, SEEK_SET) != 0) return false;
    if (fread(book->record, book->size, 1, book->stream) != 1) return false;
    book->read++;
    return true;
}

mb_status ledger_status(const ledger *book, diag *d)
{
    if (book->read == book->written && !ferror(book->stream)) return MB_OK;
    diag_error(d, DIAG_NOWHERE, "cannot write the scratch file of a check");
    diag_remedy(d, "free some disk space, or set TMPDIR to a folder that has some");
    return MB_IO_ERROR;
}

void ledger_close(ledger *book)
{
    if (book->stream) fclose(book->stream);
    book->stream = NULL;
}
