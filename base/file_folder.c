/* base/file_folder.c: folders, and what lies in them. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"

bool file_exists(const char *path)
{
    struct stat about;
    return path && stat(path, &about) == 0 && S_ISREG(about.st_mode);
}

bool file_is_folder(const char *path)
{
    struct stat about;
    return path && stat(path, &about) == 0 && S_ISDIR(about.st_mode);
}

bool file_same(const char *a, const char *b)
{
    struct stat first, second;
    return a && b && stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

static mb_status make_folder(const char *path, diag *d)
{
    if (mkdir(path, 0777) == 0) return MB_OK;
    const int error = errno;
    if (file_is_folder(path)) return MB_OK;
    diag_error(d, (diag_place){path, 0}, "cannot make this folder: %s",
               error == EEXIST ? "a file has its name" : strerror(error));
    diag_remedy(d, "choose a place that you can write to");
    diag_cause(d, "cannot write a file");
    return MB_IO_ERROR;
}

mb_status file_make_folders(const char *path, diag *d)
{
    if (file_is_folder(path)) return MB_OK;
    char *partial = strdup(path);
    if (!partial) return diag_no_memory(d);
    mb_status status = MB_OK;
    for (char *slash = strchr(partial + (*partial == '/'), '/'); slash && status == MB_OK;
         slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        status = make_folder(partial, d);
        *slash = '/';
    }
    free(partial);
    return status == MB_OK ? make_folder(path, d) : status;
}

static int by_bytes(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

mb_status file_list(arena *a, const char *folder, const char ***names, size_t *count, diag *d)
{
    *names = NULL;
    *count = 0;
    ARENA_LIST(const char *) found = {0};
    DIR *stream = opendir(folder);
    while (stream && !a->failed) {
        errno = 0;
        const struct dirent *entry = readdir(stream);
        if (!entry) break;
        if (text_equal(entry->d_name, ".") || text_equal(entry->d_name, "..")) continue;
        const char **name = ARENA_PUSH(a, found);
        if (name) *name = arena_text(a, entry->d_name);
    }
    const int error = errno;
    if (stream) closedir(stream);
    if (a->failed) return diag_no_memory(d);
    if (error) {
        diag_error(d, (diag_place){folder, 0}, "cannot read this folder: %s", strerror(error));
        diag_remedy(d, "check its name and permissions");
        return MB_IO_ERROR;
    }
    if (found.items) qsort(found.items, found.count, sizeof *found.items, by_bytes);
    *names = found.items;
    *count = found.count;
    return MB_OK;
}

static const char *scratch_root(void)
{
    const char *root = getenv("TMPDIR");
    return root && *root ? root : "/tmp";
}

static char *scratch_pattern(arena *a)
{
    return path_absolute(a, path_join(a, scratch_root(), "plumbline-XXXXXX"));
}

static mb_status no_scratch(diag *d)
{
    diag_error(d, (diag_place){scratch_root(), 0}, "cannot make temporary files here: %s", strerror(errno));
    diag_remedy(d, "set TMPDIR to a folder that you can write to");
    diag_cause(d, "cannot write a file");
    return MB_IO_ERROR;
}

mb_status file_scratch_folder(arena *a, const char **path, diag *d)
{
    char *pattern = scratch_pattern(a);
    *path = pattern ? mkdtemp(pattern) : NULL;
    return *path ? MB_OK : no_scratch(d);
}

static int remove_entry(const char *path, const struct stat *about, int kind, struct FTW *position)
{
    (void)about, (void)kind, (void)position;
    remove(path);
    return 0;
}

void file_remove_tree(const char *path)
{
    enum { OPEN_FOLDERS = 16 };
    if (path) nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

mb_status file_scratch(int *descriptor, diag *d)
{
    arena scratch = {0};
    char *pattern = scratch_pattern(&scratch);
    *descriptor = pattern ? mkstemp(pattern) : -1;
    const mb_status status = *descriptor < 0 ? no_scratch(d) : MB_OK;
    if (*descriptor >= 0) {
        unlink(pattern);
        fcntl(*descriptor, F_SETFD, FD_CLOEXEC);
    }
    arena_free(&scratch);
    return status;
}
