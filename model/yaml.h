/* model/yaml.h: YAML to a document and back, through libyaml.
 *
 * Scalars follow YAML 1.1, and 1e-6 and -.5 are numbers too. Aliases and merge keys are expanded, so the result is a
 * tree. A key given twice is an error. Comments are not read. */
#ifndef MODEL_YAML_H
#define MODEL_YAML_H
#include "base/text.h"
#include "model/doc.h"

#define DOC_DEPTH_LIMIT 64      /* of maps and lists within each other */
#define DOC_ALIAS_LIMIT 1000000 /* values that aliases may add to a document */

/* The root is a map; an empty file gives an empty one. The caller frees *out, which is NULL on failure. */
mb_status doc_read_yaml(const char *path, doc **out, diag *d);
/* The same from UTF-8 text. `path` is for messages, and relative data files start at its folder. */
mb_status doc_parse_yaml(const char *text, const char *path, doc **out, diag *d);

/* Reading the result gives an equal document (doc_equal). It ends in a stamp: a comment with the hash of the text. */
mb_status doc_format_yaml(const doc *tree, text_buffer *out, diag *d); /* appends to `out` */
mb_status doc_write_yaml(const doc *tree, const char *path, diag *d);  /* replaces any file of that name */

typedef enum {
    DOC_FILE_ABSENT,
    DOC_FILE_UNEDITED, /* as doc_write_yaml left it, line ends and encoding aside */
    DOC_FILE_EDITED    /* anything else: changed, written by someone else, or unreadable */
} doc_file_state;
doc_file_state doc_yaml_state(const char *path);
#endif
