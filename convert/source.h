/* convert/source.h: the text of an .fds file as lines, and what a conversion keeps of it for later. */
#ifndef CONVERT_SOURCE_H
#define CONVERT_SOURCE_H
#include "base/file.h"
#include "convert/import.h"

/* A line that is more than blanks and a comment. */
typedef struct {
    int number;
    const char *text;        /* UTF-8, trimmed, without its comment */
    const char *key, *value; /* split at the first "=", or without one at the first blank */
    bool has_equals;
    const char *comment; /* what follows the "%"; NULL without one */
} fds_line;

typedef struct {
    const char *start; /* the file's own bytes, without the line end */
    size_t length;
} fds_raw_line;

/* A file that the model names. */
typedef struct {
    int line;
    const char *path; /* absolute */
    file_content content;
    const char *extension; /* of its copies */
    doc_node *node;        /* the text that names it in the document; NULL unless it was read as valid data */
    const char *rows;      /* where the rows start in `content`, if it is a table that was written out instead */
} fds_data_file;

typedef struct {
    double alpha, tolerance, min_step, max_step;
    int corrections, substitutions, reuse_steps;
    bool modify_newmark, writes_every_step;
    bool is_static;         /* a sweep in load steps of max_step */
    const char *simulation; /* the subtype of that block */
    int simulation_line, solver_line, end_time_line, output_step_line, alpha_line;
} fds_settings;

typedef struct fds_source {
    const char *path;
    file_encoding encoding;
    bool carriage_returns; /* they alone end its lines */
    ARENA_LIST(fds_line) lines;
    ARENA_LIST(fds_raw_line) raw; /* every line, by its number less one */
    ARENA_LIST(fds_data_file *) files;
    fds_settings settings;
    lookup without_gyroscopic_jacobian; /* names of bodies */
    lookup with_stale_rays;             /* names of contacts */
} fds_source;

/* Refuses the other kinds of file that are taken for an .fds, and says what they are. */
mb_status fds_source_read(arena *a, const char *path, fds_source *source, diag *d);
/* The value of a key line as the file's own bytes. */
const char *fds_source_raw_value(arena *a, const fds_source *source, const fds_line *line);
#endif
