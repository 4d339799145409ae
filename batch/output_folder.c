#include "batch/output_folder.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "batch/model_file.h"
#include "findings/summary.h"

#define MARK ".plumbline-output"
#define PREVIOUS_SUMMARY "summary.previous.json"
#define SOURCES_MARK ".plumbline-sources" /* beside MARK: the folder held the user's models before it held reports */
enum { DEEPEST_LOOK = 8 };

static mb_status cannot_write(const char *path, diag *d)
{
    diag_error(d, (diag_place){path, 0}, "cannot write here: %s", strerror(errno));
    diag_remedy(d, "choose another output folder");
    return MB_IO_ERROR;
}

static bool has_file(arena *a, const char *folder, const char *name)
{
    const char *path = path_join(a, folder, name);
    return path && file_exists(path);
}

static bool holds_models(arena *a, const char *folder, int depth)
{
    const char **names = NULL;
    size_t count = 0;
    if (depth > DEEPEST_LOOK || output_folder_is_ours(folder) || file_list(a, folder, &names, &count, NULL) != MB_OK)
        return false;
    for (size_t i = 0; i < count; i++) {
        const char *path = path_join(a, folder, names[i]);
        struct stat about;
        if (!path || names[i][0] == '.' || lstat(path, &about) != 0) continue;
        if (S_ISDIR(about.st_mode) ? holds_models(a, path, depth + 1) : model_kind_of(path) != MODEL_KIND_NONE)
            return true;
    }
    return false;
}

/* Otherwise one `-o .` among the models would hide them from every later search, and the night would pass without them.
 */
static mb_status keep_searchable(arena *a, const char *folder, diag *d)
{
    /* A CI server may bring an output folder back without its hidden files. */
    if (has_file(a, folder, MARK) || has_file(a, folder, OUTPUT_SUMMARY) || !holds_models(a, folder, 0)) return MB_OK;
    const char *mark = path_join(a, folder, SOURCES_MARK);
    return mark ? file_write(mark, "", 0, d) : diag_no_memory(d);
}

static mb_status take_lock(arena *a, const char *folder, int *lock, diag *d)
{
    const char *mark = path_join(a, folder, MARK);
    if (!mark) return diag_no_memory(d);
    *lock = open(mark, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
    if (*lock < 0) return cannot_write(folder, d);
    /* Any other failure means a file system without locks, which is no reason to refuse the work. */
    if (flock(*lock, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) return MB_OK;
    diag_error(d, (diag_place){folder, 0}, "another run of plumbline is writing into this folder");
    diag_remedy(d, "wait for it, or choose another output folder");
    return MB_IO_ERROR;
}

static mb_status retire_overviews(arena *a, const char *folder, diag *d)
{
    static const char *const overviews[] = {"index.html", "junit.xml", "summary.csv"};
    const char *summary = path_join(a, folder, OUTPUT_SUMMARY);
    const char *previous = path_join(a, folder, PREVIOUS_SUMMARY);
    if (a->failed) return diag_no_memory(d);
    for (size_t i = 0; i < COUNT_OF(overviews); i++) {
        const char *path = path_join(a, folder, overviews[i]);
        if (!path) return diag_no_memory(d);
        if (unlink(path) != 0 && errno != ENOENT) return cannot_write(path, d);
    }
    /* Last, so that no report of a run is left once its summary has been set aside. */
    return rename(summary, previous) == 0 || errno == ENOENT ? MB_OK : cannot_write(previous, d);
}

mb_status output_folder_open(const char *folder, int *lock, diag *d)
{
    arena a = {0};
    *lock = OUTPUT_NO_LOCK;
    mb_status status = file_make_folders(folder, d);
    if (status == MB_OK) status = keep_searchable(&a, folder, d);
    if (status == MB_OK) status = take_lock(&a, folder, lock, d);
    if (status == MB_OK) status = retire_overviews(&a, folder, d);
    if (status != MB_OK) {
        output_folder_close(*lock);
        *lock = OUTPUT_NO_LOCK;
    }
    arena_free(&a);
    return status;
}

void output_folder_close(int lock)
{
    if (lock != OUTPUT_NO_LOCK) close(lock);
}

bool output_folder_is_ours(const char *folder)
{
    arena a = {0};
    const bool ours = has_file(&a, folder, MARK) && !has_file(&a, folder, SOURCES_MARK);
    arena_free(&a);
    return ours;
}

const char *output_last_summary(arena *a, const char *folder)
{
    const char *summary = path_join(a, folder, OUTPUT_SUMMARY), *previous = path_join(a, folder, PREVIOUS_SUMMARY);
    return file_exists(summary) ? summary : file_exists(previous) ? previous : NULL;
}

/* A part that differs from a reserved one only by underscores at its end gets one more, so no two parts meet. */
static const char *without_underscores(arena *a, const char *part, size_t length)
{
    while (length > 0 && part[length - 1] == '_')
        length--;
    const char *bare = arena_slice(a, part, length);
    return bare ? bare : "";
}

static bool is_reserved(const char *part, bool at_top)
{
    static const char *const report_extensions[] = {".html", ".md", ".svg", ".png", ".json", ".xml", ".csv"};
    for (size_t i = 0; i < COUNT_OF(report_extensions); i++)
        if (path_has_extension(part, report_extensions[i])) return true;
    return part[0] == '.' || part[0] == '\0' ||
           text_equal_any_case(part, at_top ? OUTPUT_MODELS : OUTPUT_FREEDYN_FILES);
}

const char *output_model_path(arena *a, const char *name, const char *file)
{
    const char *folder = "";
    for (const char *part = name; folder;) {
        const size_t length = strcspn(part, "/");
        const bool reserved = is_reserved(without_underscores(a, part, length), part == name);
        folder = arena_format(a, "%s%.*s%s/", folder, (int)length, part, reserved ? "_" : "");
        if (!part[length]) break;
        part += length + 1;
    }
    return a->failed ? NULL : arena_format(a, "%s%s", folder, file);
}

const char *output_note_path(arena *a, const char *name)
{
    return output_model_path(a, name, "note.html");
}

const char *output_samples_path(arena *a, const char *name)
{
    return output_model_path(a, name, "samples.json");
}

const char *output_yaml_path(arena *a, const char *name)
{
    const char *last = path_name(name);
    const bool reserved = text_equal_any_case(without_underscores(a, last, strlen(last)), "plumbline");
    return a->failed ? NULL : arena_format(a, OUTPUT_MODELS "/%s%s.yaml", name, reserved ? "_" : "");
}

mb_status output_retire_note(const char *folder, const char *name, diag *d)
{
    arena a = {0};
    const char *html = path_join(&a, folder, output_note_path(&a, name));
    const char *previous = path_join(&a, folder, output_model_path(&a, name, OUTPUT_PREVIOUS_NOTE));
    const char *markdown = path_with_extension(&a, html, ".md");
    mb_status status = markdown && previous ? MB_OK : diag_no_memory(d);
    if (status == MB_OK && file_exists(html) && rename(html, previous) != 0) status = cannot_write(previous, d);
    if (status == MB_OK) unlink(markdown);
    arena_free(&a);
    return status;
}

mb_status output_retire_notes(const char *folder, const batch_record *batch, diag *d)
{
    arena a = {0};
    lookup kept = {0};
    for (size_t i = 0; i < batch->carried.count; i++)
        if (batch->carried.items[i]->note) lookup_add_name(&kept, &a, batch->carried.items[i]->name, i);
    batch_record last = {0};
    const char *summary = output_last_summary(&a, folder);
    if (summary) summary_read(summary, &last, NULL);
    const model_records *const lists[] = {&last.models, &last.carried};
    mb_status status = MB_OK;
    for (size_t k = 0; k < COUNT_OF(lists); k++)
        for (size_t i = 0; status == MB_OK && i < lists[k]->count; i++)
            if (lookup_find_name(&kept, lists[k]->items[i]->name) == LOOKUP_NONE)
                status = output_retire_note(folder, lists[k]->items[i]->name, d);
    batch_record_free(&last);
    arena_free(&a);
    return status;
}

mb_status output_freedyn_folder(arena *a, const char *folder, const char *name, const char **path, diag *d)
{
    *path = path_join(a, folder, output_model_path(a, name, OUTPUT_FREEDYN_FILES));
    const char *mark = path_join(a, *path, MARK);
    if (!mark) return diag_no_memory(d);
    if (output_folder_is_ours(*path)) file_remove_tree(*path);
    if (!file_is_folder(*path)) return file_write(mark, "", 0, d);
    diag_error(d, (diag_place){*path, 0}, "this folder is in the way, and plumbline did not make it");
    diag_remedy(d, "move it, or choose another output folder");
    return MB_IO_ERROR;
}
