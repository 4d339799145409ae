/* model/overrides.h: the command line's changes to a model, made in its document before it is loaded. */
#ifndef MODEL_OVERRIDES_H
#define MODEL_OVERRIDES_H
#include "model/doc.h"

typedef struct {
    const char *name;     /* without the dashes: "end-time" */
    const char *argument; /* for the help: "T"; NULL if it takes none */
    const char *help;
} mb_option;

size_t mb_option_count(void);
const mb_option *mb_option_at(size_t index);

typedef struct {
    const char *option; /* the name of an mb_option */
    const char *value;  /* NULL if it takes none */
} mb_override;

/* Applies them in order. Keys that an option displaces are dropped, so a valid `solver` section stays valid. An error
 * names its option, and may leave the document changed in part. */
mb_status mb_overrides_apply(doc *tree, const mb_override *overrides, size_t count, diag *d);
#endif
