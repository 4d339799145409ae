/* results/writer.h: results streamed to disk, as a CSV or as FreeDyn's files. They appear whole or not at all. */
#ifndef RESULTS_WRITER_H
#define RESULTS_WRITER_H
#include "results/frame.h"
#include "results/legacy_layout.h"

typedef struct result_writer result_writer;

/* FRAME_HAS of the parts that the frames need for this path. `layout` may be NULL. */
unsigned result_writer_parts(const char *path, const legacy_layout *layout);

/* A .csv, or a path without an extension such as /dev/stdout, gets the channels. One of FreeDyn's extensions gets that
 * file, the .srf and .vrf, the .mrf if there are measures, and those that the layout wants, all marked as ours. They
 * replace an earlier set of ours, and are refused where a file of that stem is not ours. `layout` is derived from the
 * model if NULL. The arguments outlive the writer. */
mb_status result_writer_open(const char *path, const mb_model *model, const legacy_layout *layout,
                             const frame_layout *frames, result_writer **out, diag *d);
mb_status result_writer_add(result_writer *writer, const frame *row, diag *d);
/* Without `complete` the files get ".partial" before their extension, a CSV also a last line that says so, and a note
 * in `d` tells where they are. Earlier results then stay as they were. */
mb_status result_writer_finish(result_writer *writer, bool complete, diag *d);
void result_writer_free(result_writer *writer); /* accepts NULL; what was not finished leaves no file */
#endif
