/* base/file.h: reading files as people save them, and writing files that appear whole or not at all. */
#ifndef BASE_FILE_H
#define BASE_FILE_H
#include <stdio.h>

#include "base/arena.h"

#define FILE_SIZE_LIMIT ((size_t)256 << 20) /* of a file read whole; results are read by lines and have none */
#define FILE_LINE_LIMIT ((size_t)64 << 20)

typedef enum { FILE_UTF8, FILE_UTF8_BOM, FILE_UTF16, FILE_WINDOWS_1252 } file_encoding;

typedef struct {
    char *data; /* with a NUL after it */
    size_t length;
    file_encoding encoding; /* what the file had */
} file_content;

/* Both take regular files only. Errors are placed at `wanted_by`, or at the file itself if that is nowhere. */
mb_status file_read_bytes(arena *a, const char *path, diag_place wanted_by, file_content *out, diag *d);
/* As UTF-8 without a byte order mark, with LF for CRLF and CR. A NUL in the text is an error. */
mb_status file_read_text(arena *a, const char *path, diag_place wanted_by, file_content *out, diag *d);

/* Opens a regular file for its bytes, with the same errors. The caller closes *stream, which is NULL on failure. */
mb_status file_input_open(const char *path, diag_place wanted_by, FILE **stream, diag *d);
mb_status file_input_failed(const char *path, diag *d); /* words errno after a read that failed */

/* The decoding of file_read_text, one line at a time, in constant memory. */
typedef struct file_lines file_lines;
typedef struct {
    char *text; /* without its line end; the caller may change it until the next call. NULL at the end of the file */
    size_t length;
    int number;
    bool complete; /* it had a line end */
} file_line;
mb_status file_lines_open(const char *path, file_lines **out, diag *d);
mb_status file_lines_next(file_lines *lines, file_line *line, diag *d);
void file_lines_close(file_lines *lines); /* accepts NULL */

/* Written under a hidden name beside `path`, and renamed on commit. Missing folders are made. A device or pipe such as
 * /dev/stdout is written directly. */
typedef struct {
    FILE *stream;
    char *path, *temporary;
} file_output;
mb_status file_output_open(file_output *out, const char *path, diag *d);
mb_status file_output_commit(file_output *out, diag *d); /* reports any earlier write error; closes either way */
void file_output_abandon(file_output *out);              /* harmless on {0} and after a commit */
mb_status file_write(const char *path, const void *data, size_t length, diag *d);
mb_status file_copy(const char *from, const char *to, diag *d);

bool file_exists(const char *path); /* a regular file */
bool file_is_folder(const char *path);
bool file_same(const char *a, const char *b);
mb_status file_make_folders(const char *path, diag *d);
/* The entries of a folder, sorted by their bytes, without "." and "..". */
mb_status file_list(arena *a, const char *folder, const char ***names, size_t *count, diag *d);
/* A new private folder below TMPDIR, and its removal, which follows no link. */
mb_status file_scratch_folder(arena *a, const char **path, diag *d);
void file_remove_tree(const char *path);
/* An open file without a name below TMPDIR, gone when closed. */
mb_status file_scratch(int *descriptor, diag *d);
#endif
