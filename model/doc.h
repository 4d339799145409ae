/* model/doc.h: a model file as a tree of maps, lists and scalars, each with the place that it came from. The YAML
 * reader and the .fds importer both make one, the YAML writer and the model's loader both take one. So a converted
 * model and its YAML file cannot mean different things.
 *
 * All nodes live in their document's arena. Without memory a constructor returns NULL, every function accepts and
 * passes on a NULL node, and the arena's `failed` is set: test it once, at the end. */
#ifndef MODEL_DOC_H
#define MODEL_DOC_H
#include "base/arena.h"
#include "base/lookup.h"

typedef enum { DOC_NULL, DOC_BOOL, DOC_NUMBER, DOC_TEXT, DOC_LIST, DOC_MAP } doc_kind;

typedef struct doc_node doc_node;
struct doc_node {
    doc_kind kind;
    diag_place where;
    const char *key;     /* in a map */
    const char *comment; /* written above the entry, or at the top for the root; may have several lines, or be NULL */
    bool flag;
    double number;
    const char *text;                /* UTF-8; of a number or boolean from a file, its spelling */
    ARENA_LIST(doc_node *) children; /* in order */
    lookup index;                    /* of a large map */
};

typedef struct {
    arena arena;
    const char *path; /* the file that it came from; relative data files start at its folder */
    doc_node *root;
} doc;

doc *doc_create(const char *path); /* with an empty map as root; NULL without memory */
doc *doc_clone(const doc *from);
void doc_free(doc *tree); /* accepts NULL */

/* Texts and keys are copied. A node without a place takes that of the map or list which it joins. */
doc_node *doc_map(doc *tree);
doc_node *doc_list(doc *tree);
doc_node *doc_bool(doc *tree, bool flag);
doc_node *doc_number(doc *tree, double number);
doc_node *doc_text(doc *tree, const char *text);
doc_node *doc_numbers(doc *tree, const double *numbers, size_t count);
doc_node *doc_copy(doc *tree, const doc_node *node); /* deep, from any document */

/* Both return `value`. doc_set replaces an entry of that key in its place, or appends one. */
doc_node *doc_set(doc *tree, doc_node *map, const char *key, doc_node *value);
doc_node *doc_append(doc *tree, doc_node *list, doc_node *value);
void doc_remove(doc_node *map, const char *key);
doc_node *doc_get(const doc_node *map, const char *key); /* NULL if absent, or if `map` is none */
void doc_comment(doc *tree, doc_node *node, const char *format, ...) PRINTF_LIKE(3, 4); /* adds a line */
bool doc_equal(const doc_node *a, const doc_node *b); /* bit for bit and in order; places and comments aside */
#endif
