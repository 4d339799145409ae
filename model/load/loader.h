/* model/load/loader.h: what the stages of mb_model_load share. A function that gives false has recorded an error, or
 * has run out of memory, which the arenas show. */
#ifndef MODEL_LOAD_LOADER_H
#define MODEL_LOAD_LOADER_H
#include "base/text.h"
#include "model/model.h"

typedef struct {
    mb_model *model;
    doc *tree;      /* a private copy, which the stages change; its places point into the model */
    arena *scratch; /* the copy's arena */
    diag *diag;
    mb_status status;
    const char *subject; /* what messages are about: `body "arm"`; may be NULL */
    lookup law_names;    /* of parameters, inputs and measures */
    lookup used_names;   /* all that occur in formulas and laws */
    lookup file_index;   /* into the model's data files */
    struct places *places;
    ARENA_LIST(struct known_mesh) meshes;
    lookup mesh_index;
} loader;

/* Messages and structure (messages.c). */
bool load_refuse(loader *l, const doc_node *at, const char *format, ...) PRINTF_LIKE(3, 4);
bool load_remedy(loader *l, const char *format, ...) PRINTF_LIKE(2, 3); /* false, like load_refuse */
bool load_passed(loader *l, mb_status status);                          /* keeps the status of another module's call */
/* As a remedy: the closest of the names, which end with NULL, or else all of them. */
bool load_suggest(loader *l, const char *word, const char *const *names);
const char *load_closest_key(loader *l, const char *word, const doc_node *map); /* may be NULL */
bool load_needs_format(loader *l, const doc_node *at, const char *what);
bool load_is_map(loader *l, const doc_node *node);
bool load_only_keys(loader *l, const doc_node *map, const char *const *keys);
/* A top-level section, which is a map by names, or else empty. Makes it the subject. */
const doc_node *load_section(loader *l, const char *key);
void load_enter(loader *l, const char *noun, const doc_node *entry); /* makes the entry the subject */
bool load_is_name(const char *text);

/* Values (values.c). `what` names the value in messages. */
bool load_number(loader *l, const doc_node *node, const char *what, double *out);
bool load_numbers(loader *l, const doc_node *node, const char *what, double *out, size_t count);
bool load_vector(loader *l, const doc_node *node, const char *what, mb_vec3 *out);
bool load_count(loader *l, const doc_node *node, const char *what, int *out);
bool load_quaternion(loader *l, const doc_node *node, mb_quat *out);
bool load_text(loader *l, const doc_node *node, const char **out); /* in the model's arena */
bool load_file(loader *l, const doc_node *node, const char **out); /* finds it, and lists it in the model */

/* Field tables (fields.c). */
const mb_field *load_find_field(const mb_field *fields, const char *key);
void load_set_default(const mb_field *field, void *out); /* what an absent key leaves at its place */
/* Refuses a key that the table lacks; a `type` must have been taken out, or be in the table. */
bool load_fields(loader *l, const doc_node *map, const mb_field *fields, void *out);

/* Names in expressions (formulas.c). */
bool load_claim_law_name(loader *l, const doc_node *entry);
void load_note_names(loader *l, const char *expression);

/* Named points and frames (places.c). */
bool load_location(loader *l, const doc_node *node, mb_vec3 *out);
bool load_orientation(loader *l, const doc_node *node, mb_quat *out);
void load_note_unused_points(loader *l);

bool load_flexible(loader *l, const doc_node *entry, mb_body *body); /* from the key `flex`; sets the mass too */
bool load_shapes(loader *l, const doc_node *list, int32_t body);     /* accepts a NULL list */
struct mb_surface;
bool load_surface(loader *l, const doc_node *map, struct mb_surface *out); /* meshes.c */

/* The stages, in their order. */
bool load_ids(loader *l);
bool load_formulas(loader *l);
bool load_input_table(loader *l);
bool load_places(loader *l);
bool load_bodies(loader *l);
bool load_shape_meshes(loader *l);
bool load_solver(loader *l);
bool load_splines(loader *l);
bool load_elements(loader *l);
bool load_initial_state(loader *l);
bool load_expectations(loader *l);
void load_advice(loader *l, mb_scene *scene);
#endif
