/* batch/merge/shards.h: the output folders of a batch's shards, and whether they belong together. */
#ifndef BATCH_MERGE_SHARDS_H
#define BATCH_MERGE_SHARDS_H
#include "findings/history.h"

#define SHARD_HOURS_APART 12 /* a shard that began so long before the newest is left over from an earlier night */

typedef struct {
    const char *folder;
    batch_record batch;
    const char *unusable; /* why it counts as lost, to follow the folder's name; NULL if it does not */
} shard;

typedef struct {
    shard *all;
    size_t count;
    const shard *newest; /* NULL if no folder has a summary */
} shard_set;

/* A shard that has not finished, or is left over from an earlier run, is unusable. Shards of different batches, and one
 * that is given twice, are errors. Runs that are no shards may be joined, but not with shards. `previous` may be
 * unknown. The caller frees *out, which lives in the arena, after a failure too. */
mb_status shards_read(arena *a, const char *const *folders, size_t count, const history *previous, shard_set *out,
                      diag *d);
void shards_free(shard_set *set);
#endif
