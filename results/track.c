/* results/track.c: frames as records of doubles (time, flags, parts), in blocks. The last block is in memory, so a
 * short track never opens a file. Two blocks are kept for reading, since readers look a few frames back and ahead. */
#include "results/track.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"

#define BLOCK_BYTES ((size_t)256 << 10)
#define FEWEST_IN_BLOCK 8
#define NO_BLOCK ((size_t)-1)

struct track {
    arena arena;
    frame_layout layout;
    size_t record, per_block; /* doubles in a record; records in a block */
    size_t count, blocks_on_disk;
    double start_time, end_time;
    int descriptor; /* -1 until the first block is full */
    double *tail;
    double *cache[2];
    size_t cached[2]; /* block b can only be in cache[b % 2] */
};

mb_status track_create(const frame_layout *layout, track **out, diag *d)
{
    *out = NULL;
    track *frames = malloc(sizeof *frames);
    if (!frames) return diag_no_memory(d);
    *frames =
        (track){.record = 2, .start_time = NAN, .end_time = NAN, .descriptor = -1, .cached = {NO_BLOCK, NO_BLOCK}};
    for (int part = 0; part < FRAME_PARTS; part++)
        frames->record += layout->width[part];
    frames->per_block = BLOCK_BYTES / (frames->record * sizeof(double));
    if (frames->per_block < FEWEST_IN_BLOCK) frames->per_block = FEWEST_IN_BLOCK;
    frames->tail = ARENA_NEW(&frames->arena, double, frames->per_block * frames->record);
    if (!frame_layout_copy(&frames->arena, layout, &frames->layout)) {
        track_free(frames);
        return diag_no_memory(d);
    }
    *out = frames;
    return MB_OK;
}

void track_free(track *frames)
{
    if (!frames) return;
    if (frames->descriptor >= 0) close(frames->descriptor);
    arena_free(&frames->arena);
    free(frames);
}

const frame_layout *track_layout(const track *frames)
{
    return &frames->layout;
}

size_t track_count(const track *frames)
{
    return frames->count;
}

double track_start_time(const track *frames)
{
    return frames->start_time;
}

double track_end_time(const track *frames)
{
    return frames->end_time;
}

static mb_status transfer(const track *frames, size_t block, double *records, bool writing, diag *d)
{
    const size_t size = frames->per_block * frames->record * sizeof(double);
    for (size_t done = 0; done < size;) {
        char *at = (char *)records + done;
        const off_t offset = (off_t)(block * size + done);
        const ssize_t moved = writing ? pwrite(frames->descriptor, at, size - done, offset)
                                      : pread(frames->descriptor, at, size - done, offset);
        if (moved < 0 && errno == EINTR) continue;
        if (moved <= 0) {
            diag_error(d, DIAG_NOWHERE, "cannot %s the scratch file that holds the frames: %s",
                       writing ? "write" : "read", strerror(moved < 0 ? errno : EIO));
            diag_remedy(d, "set TMPDIR to a folder with more room");
            diag_cause(d, "ran out of scratch space");
            return MB_IO_ERROR;
        }
        done += (size_t)moved;
    }
    return MB_OK;
}

static mb_status store_tail(track *frames, diag *d)
{
    mb_status status = MB_OK;
    if (frames->descriptor < 0) {
        for (int i = 0; i < 2; i++)
            frames->cache[i] = ARENA_NEW(&frames->arena, double, frames->per_block * frames->record);
        status = frames->arena.failed ? diag_no_memory(d) : file_scratch(&frames->descriptor, d);
    }
    if (status == MB_OK) status = transfer(frames, frames->blocks_on_disk, frames->tail, true, d);
    if (status == MB_OK) frames->blocks_on_disk++;
    return status;
}

mb_status track_append(track *frames, const frame *from, diag *d)
{
    if (frames->count / frames->per_block > frames->blocks_on_disk) {
        const mb_status status = store_tail(frames, d);
        if (status != MB_OK) return status;
    }
    double *at = frames->tail + frames->count % frames->per_block * frames->record;
    *at++ = from->t;
    *at++ = from->flags;
    for (int part = 0; part < FRAME_PARTS; part++) {
        const size_t width = frames->layout.width[part];
        if (width) memcpy(at, from->part[part], width * sizeof *at);
        at += width;
    }
    if (frames->count++ == 0) frames->start_time = from->t;
    frames->end_time = from->t;
    return MB_OK;
}

mb_status track_read(track *frames, size_t index, frame *into, diag *d)
{
    if (index >= frames->count) {
        diag_error(d, DIAG_NOWHERE, "frame %zu was asked of results that have %zu", index + 1, frames->count);
        return MB_FAILED;
    }
    const size_t block = index / frames->per_block, slot = block % 2;
    const bool on_disk = block < frames->blocks_on_disk;
    if (on_disk && frames->cached[slot] != block) {
        const mb_status status = transfer(frames, block, frames->cache[slot], false, d);
        frames->cached[slot] = status == MB_OK ? block : NO_BLOCK;
        if (status != MB_OK) return status;
    }
    const double *at = (on_disk ? frames->cache[slot] : frames->tail) + index % frames->per_block * frames->record;
    into->t = *at++;
    into->flags = (unsigned)*at++;
    for (int part = 0; part < FRAME_PARTS; part++) {
        const size_t width = frames->layout.width[part];
        if (width && into->part[part]) memcpy(into->part[part], at, width * sizeof *at);
        at += width;
    }
    return MB_OK;
}

mb_status track_thin(track *frames, track **out, diag *d)
{
    arena scratch = {0};
    frame row;
    *out = NULL;
    mb_status status =
        frame_allocate(&scratch, &frames->layout, &row) ? track_create(&frames->layout, out, d) : diag_no_memory(d);
    for (size_t i = 0; status == MB_OK && i < frames->count; i++) {
        status = track_read(frames, i, &row, d);
        const bool kept = i % 2 == 0 || i + 1 == frames->count || row.flags & (FRAME_BEFORE_EVENT | FRAME_AFTER_EVENT);
        if (status == MB_OK && kept) status = track_append(*out, &row, d);
    }
    arena_free(&scratch);
    if (status != MB_OK) {
        track_free(*out);
        *out = NULL;
    }
    return status;
}

mb_status track_merge(track *steps, track *rows, track **out, diag *d)
{
    arena a = {0};
    frame step, row;
    *out = NULL;
    const frame_layout *layout = track_layout(steps);
    const bool has_room = frame_allocate(&a, layout, &step) && frame_allocate(&a, layout, &row);
    mb_status status = has_room ? track_create(layout, out, d) : diag_no_memory(d);
    for (size_t i = 0, next = 0; status == MB_OK && i < track_count(steps); i++) {
        status = track_read(steps, i, &step, d);
        for (; status == MB_OK && next < track_count(rows); next++) {
            status = track_read(rows, next, &row, d);
            if (status != MB_OK || row.t > step.t) break;
            if (row.t < step.t && !(row.flags & FRAME_STEP)) status = track_append(*out, &row, d);
        }
        if (status == MB_OK) status = track_append(*out, &step, d);
    }
    arena_free(&a);
    if (status == MB_OK) return status;
    track_free(*out);
    *out = NULL;
    return status;
}
