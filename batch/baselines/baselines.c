/* batch/baselines/baselines.c: where baselines lie. */
#include "batch/baselines/baselines.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"
#include "base/text.h"
#include "batch/output_folder.h"
#include "compare/baseline.h"

enum { DEEPEST_FOLDER = 32 }; /* links can lead in a circle */

const char *baselines_path(arena *a, const char *folder, const char *name)
{
    return path_join(a, folder, arena_format(a, "%s" BASELINE_ENDING, name));
}

static mb_status list_below(arena *a, const char *folder, const char *below, int depth, record_names *names, diag *d)
{
    const char **entries = NULL;
    size_t count = 0;
    mb_status status = file_list(a, folder, &entries, &count, d);
    for (size_t i = 0; status == MB_OK && i < count; i++) {
        if (entries[i][0] == '.') continue;
        const char *path = path_join(a, folder, entries[i]), *relative = arena_format(a, "%s%s/", below, entries[i]);
        if (a->failed) return diag_no_memory(d);
        if (text_ends_with(entries[i], BASELINE_ENDING))
            record_names_add(a, names, arena_slice(a, relative, strlen(relative) - strlen(BASELINE_ENDING "/")));
        else if (depth < DEEPEST_FOLDER && file_is_folder(path))
            status = list_below(a, path, relative, depth + 1, names, d);
    }
    return status;
}

mb_status baselines_list(arena *a, const char *folder, record_names *names, diag *d)
{
    struct stat about;
    if (stat(folder, &about) != 0 && errno == ENOENT) return MB_OK;
    return list_below(a, folder, "", 0, names, d);
}

mb_status baselines_offer(job *j, const mb_recording *run)
{
    const char *path = path_join(j->arena, j->request->output, output_samples_path(j->arena, j->record->name));
    if (!path) return diag_no_memory(&j->diagnostics);
    hash_text hash;
    mb_status status = baseline_write(path, j->record, run->steps, &j->diagnostics);
    if (status == MB_OK) status = hash_file(path, &hash, &j->diagnostics);
    if (status == MB_OK) j->record->samples = arena_text(j->arena, hash.text);
    return status;
}
