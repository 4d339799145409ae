/* results/legacy_format.h: what the reader and the writer of FreeDyn's result files share. */
#ifndef RESULTS_LEGACY_FORMAT_H
#define RESULTS_LEGACY_FORMAT_H
#include "results/frame.h"
#include "results/legacy_layout.h"
#include "results/outline.h"

#define LEGACY_OUR_MARK "Written by plumbline"  /* starts line 5 */
#define LEGACY_PARTIAL_MARK ", and INCOMPLETE." /* ends that line after such a run */
#define LEGACY_HALF ((size_t)12)                /* point, force, second point, moment: what acts on one body */
#define PARTIAL_SUFFIX ".partial"               /* of the stem of a run that stopped early, in any format */
#define PARTIAL_LINE "# incomplete"             /* starts the last line of such a CSV */

typedef struct {
    const char *extension, *title;
    const char *entries; /* what it lists: "bodies" */
    frame_part part;
    size_t numbers; /* on a line, without a body's modes; a row to the ground has only its first half */
} legacy_format;

const legacy_format *legacy_format_of(legacy_file file);

/* How many entries from the i-th on stand in one line. */
static inline size_t legacy_line_span(const legacy_entry *entries, size_t count, size_t i)
{
    size_t span = 1;
    while (i + span < count && entries[i + span].shares_line)
        span++;
    return span;
}

/* An entry's place in the model. */
typedef struct {
    size_t item;               /* the body or the row; of a force or a measure, the entry's own index */
    const mb_element *element; /* of a force or a row */
    int32_t bodies[2];         /* FreeDyn's body 1 and 2 */
    bool swapped;              /* they are the element's body2 and body1 */
} legacy_link;

/* A link for each entry of a file. NULL without memory, and if the layout and the model disagree: *unknown then names
 * an entry of the one that the other lacks. */
legacy_link *legacy_link_entries(arena *a, const model_outline *outline, const legacy_layout *layout, legacy_file file,
                                 const char **unknown);
mb_status legacy_layout_from_outline(arena *a, const model_outline *outline, legacy_layout *out, diag *d);
/* The line `Topology`: the IDs, or the names where those are unknown or `by_name`. NULL without memory. */
char *legacy_topology(arena *a, const legacy_entries *entries, bool by_name);
#endif
