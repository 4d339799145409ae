/* base/file_write.c: files that appear whole or not at all. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/format.h"
#include "base/path.h"
#include "base/text.h"

static mb_status give_up(file_output *out, int error, diag *d)
{
    diag_error(d, (diag_place){out->path, 0}, "cannot write this file: %s",
               error == EPIPE ? "Broken pipe, as nothing reads from it" : strerror(error));
    diag_remedy(d, error == ENOSPC || error == EDQUOT ? "make room on the disk, or write elsewhere"
                                                      : "choose a place that you can write to");
    diag_cause(d, "cannot write a file");
    file_output_abandon(out);
    return MB_IO_ERROR;
}

/* Such a name leads to a regular file when the stream is redirected, but must never be replaced. */
static bool names_open_stream(const char *path)
{
    return text_equal(path, "/dev/stdout") || text_equal(path, "/dev/stderr") || text_starts_with(path, "/dev/fd/") ||
           text_starts_with(path, "/proc/self/fd/");
}

/* Not mkstemp, whose files ignore the umask. Returns a descriptor, or -1 with errno set. */
static int create_temporary(file_output *out)
{
    const char *name = path_name(out->path);
    for (unsigned attempt = 0;; attempt++) {
        char *temporary =
            format_new("%.*s.%.100s.%ld-%u.tmp", (int)(name - out->path), out->path, name, (long)getpid(), attempt);
        if (!temporary) return -1;
        const int descriptor = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (descriptor >= 0) {
            out->temporary = temporary;
            return descriptor;
        }
        const int error = errno;
        free(temporary);
        errno = error;
        if (error != EEXIST) return -1;
    }
}

/* A link that leads to a device from outside /dev may have come with a stranger's model, and is replaced like a file.
 */
static bool is_written_directly(const char *path)
{
    struct stat about;
    const int looked = text_starts_with(path, "/dev/") ? stat(path, &about) : lstat(path, &about);
    return names_open_stream(path) || (looked == 0 && !S_ISREG(about.st_mode) && !S_ISLNK(about.st_mode));
}

/* The reader of a named pipe gets a moment to arrive. Returns a descriptor, or -1 with errno set. */
static int open_directly(const char *path)
{
    enum { ATTEMPTS = 200, PAUSE_MICROSECONDS = 10000 };
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        const int descriptor = open(path, O_WRONLY | O_APPEND | O_CLOEXEC | O_NONBLOCK);
        if (descriptor >= 0) fcntl(descriptor, F_SETFL, O_APPEND); /* writing may wait */
        struct stat about;
        if (descriptor >= 0 || errno != ENXIO || stat(path, &about) != 0 || !S_ISFIFO(about.st_mode)) return descriptor;
        usleep(PAUSE_MICROSECONDS);
    }
    errno = EPIPE;
    return -1;
}

static mb_status make_parent(const char *path, diag *d)
{
    arena scratch = {0};
    const char *folder = path_folder(&scratch, path);
    const mb_status status = folder ? file_make_folders(folder, d) : diag_no_memory(d);
    arena_free(&scratch);
    return status;
}

mb_status file_output_open(file_output *out, const char *path, diag *d)
{
    *out = (file_output){0};
    const mb_status status = make_parent(path, d);
    if (status != MB_OK) return status;
    out->path = strdup(path);
    if (!out->path) return diag_no_memory(d);
    struct stat old;
    const bool exists = stat(path, &old) == 0 && S_ISREG(old.st_mode), direct = is_written_directly(path);
    const int descriptor = direct ? open_directly(path) : create_temporary(out);
    if (descriptor < 0) return give_up(out, errno, d);
    if (exists && !direct) fchmod(descriptor, old.st_mode & 0777); /* a private file stays private */
    out->stream = fdopen(descriptor, "wb");
    if (out->stream) return MB_OK;
    close(descriptor);
    return give_up(out, ENOMEM, d);
}

mb_status file_output_commit(file_output *out, diag *d)
{
    if (!out->stream) return give_up(out, EBADF, d);
    int error = 0;
    if (fflush(out->stream) != 0 || ferror(out->stream)) error = errno ? errno : EIO;
    /* Or a power cut could leave the new name on an empty file. Some file systems tell of a full disk only now. */
    if (!error && out->temporary && fsync(fileno(out->stream)) != 0 && errno != EINVAL) error = errno;
    if (fclose(out->stream) != 0 && !error) error = errno;
    out->stream = NULL;
    if (!error && out->temporary && rename(out->temporary, out->path) != 0) error = errno;
    if (error) return give_up(out, error, d);
    free(out->temporary);
    free(out->path);
    *out = (file_output){0};
    return MB_OK;
}

void file_output_abandon(file_output *out)
{
    if (out->stream) fclose(out->stream);
    if (out->temporary) unlink(out->temporary);
    free(out->temporary);
    free(out->path);
    *out = (file_output){0};
}

mb_status file_write(const char *path, const void *data, size_t length, diag *d)
{
    file_output out;
    const mb_status status = file_output_open(&out, path, d);
    if (status != MB_OK) return status;
    if (length) fwrite(data, 1, length, out.stream);
    return file_output_commit(&out, d);
}

mb_status file_copy(const char *from, const char *to, diag *d)
{
    FILE *source = NULL;
    file_output out = {0};
    mb_status status = file_input_open(from, DIAG_NOWHERE, &source, d);
    if (status == MB_OK) status = file_output_open(&out, to, d);
    while (status == MB_OK && !feof(source) && !ferror(out.stream)) {
        char piece[1 << 14];
        const size_t length = fread(piece, 1, sizeof piece, source);
        if (ferror(source)) status = file_input_failed(from, d);
        fwrite(piece, 1, length, out.stream);
    }
    if (status == MB_OK) status = file_output_commit(&out, d);
    file_output_abandon(&out);
    if (source) fclose(source);
    return status;
}
