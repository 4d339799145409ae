/* convert/importer.h: one pass over an .fds file under one reading, as the builders of its blocks see it.
 *
 * A builder never stops at an error: each function here reports its own, and returns a harmless value, so that one
 * pass names all the faults of a file. Where FreeDyn misreads something, a builder makes the same remark under both
 * readings and then follows `author`. */
#ifndef CONVERT_IMPORTER_H
#define CONVERT_IMPORTER_H
#include "base/text.h"
#include "convert/source.h"
#include "model/flexible/flexible.h"

typedef struct fds_importer fds_importer;

/* Blocks are built stage by stage, so whatever a block refers to exists. */
typedef enum { FDS_BODIES, FDS_SETTINGS, FDS_DATA, FDS_MEASURES, FDS_CONSTRAINTS, FDS_FORCES, FDS_STAGES } fds_stage;

typedef struct {
    const char *type;
    const char *subtype; /* NULL: any */
    fds_stage stage;
    const char *const *keys; /* beside those of identity; ends with NULL. NULL: the keys are not looked at */
    void (*build)(fds_importer *in);
    const char *remedy; /* without `build`: what to do about a block that cannot be converted */
} fds_block_type;

typedef struct {
    const fds_line *head;
    const fds_line *end;   /* one past its last key line */
    const fds_line *plain; /* the lines from here on were taken in from another block, as a remark has said */
    const char *type;
    const fds_block_type *kind; /* NULL: the subtype is unknown */
} fds_block;

/* The lines of the current block that give one key. */
typedef struct {
    const char *name;
    const fds_line *first, *last;
    const fds_line *misspelt;
    bool read;
} fds_key;
#define FDS_KEY_LIMIT 48

typedef enum { FDS_BODY, FDS_PARAMETER, FDS_SPLINE, FDS_MEASURE } fds_symbol_kind;

/* Something that other blocks refer to. */
typedef struct fds_symbol fds_symbol;
struct fds_symbol {
    fds_symbol_kind kind;
    const char *spelling; /* a body's ID, otherwise the name in the file */
    const char *name;     /* in the document */
    int line;
    doc_node *node;
    fds_symbol *twin; /* the last later one of the same spelling */
    bool used, remarked;
    mb_mat3 axes; /* of a body */
    bool is_flexible;
    const mb_flexible *flexible; /* its data; NULL if they are faulty */
    const fds_symbol *bodies[2]; /* of a measure */
    bool drivable, is_acceleration;
    const char *undriven;       /* why FreeDyn cannot blend a motion on this measure, or NULL */
    const char *fault, *remedy; /* why a spline cannot be used, or NULL */
    bool missing;               /* its file is */
    fds_symbol *clamped;        /* the zero-clamped spline through the same data, perhaps itself */
};

typedef struct {
    lookup taken; /* to an index of `next_number` */
    ARENA_LIST(size_t) next_number;
} fds_name_space;

struct fds_importer {
    fds_model *model;
    fds_source *source;
    arena *arena;
    doc *tree;
    const fds_options *options;
    bool author;
    diag errors;
    bool beyond_us; /* an error is about something that FreeDyn runs */
    ARENA_LIST(fds_block) blocks;

    const fds_block *block; /* the one being built */
    const char *id, *raw_id, *label;
    fds_key keys[FDS_KEY_LIMIT];
    size_t key_count;

    doc_node *bodies, *parameters, *splines, *joints, *measures, *forces, *drivers, *gears, *gravity, *initial_state;
    ARENA_LIST(fds_symbol *) symbols;
    lookup spellings, ids, contents;
    fds_name_space channels, variables;
    lookup left_keys;
    text_buffer left;      /* the keys that change no motion */
    const char *extension; /* the first thing that freedyn2 cannot read, or NULL */
    size_t mode_count;     /* of all flexible bodies */
    double start_time;     /* as the file gives it */
    int start_time_line;
    bool uses_time, spins;
};

/* block_types.c */
const char *fds_type_named(const char *word, bool forgiving); /* NULL if it is none */
const fds_block_type *fds_subtype_named(const char *type, const char *subtype, bool forgiving);
void fds_build_blocks(fds_importer *in);

/* outline.c: fills `blocks`, and remarks on every block whose bounds FreeDyn sees otherwise than a reader would. */
void fds_outline(fds_importer *in);

/* messages.c. Texts live in the arena, and are empty without memory. */
const char *fds_text(fds_importer *in, const char *format, ...) PRINTF_LIKE(2, 3);
const char *fds_quote(fds_importer *in, const char *text); /* in quotation marks, shortened if long */
void fds_remark_at(fds_importer *in, int line, fds_remark_kind kind, const char *freedyn, const char *meant);
/* FreeDyn cannot run the model either. `cause` is a literal for diag_cause. */
void fds_error(fds_importer *in, int line, const char *cause, const char *message, const char *remedy);
/* FreeDyn runs it, but we cannot say the same. */
void fds_beyond_us(fds_importer *in, int line, const char *cause, const char *message, const char *remedy);
void fds_needs_extension(fds_importer *in, const char *what);
const char *fds_closest(const char *word, const char *const *candidates, size_t count); /* NULL if two are as close */

/* keys.c */
typedef enum {
    FDS_REQUIRED,
    FDS_OPTIONAL,
    FDS_UNCHECKED /* optional, and FreeDyn takes the default for a value that it cannot read */
} fds_need;
void fds_keys_open(fds_importer *in, const fds_block *block);
void fds_keys_close(fds_importer *in);                    /* leaves out the keys that were not read */
void fds_leave_out(fds_importer *in, const char *name);   /* names it among those that change no motion */
bool fds_has(const fds_importer *in, const char *key);    /* spelt exactly */
int fds_line_of(const fds_importer *in, const char *key); /* or that of the block */
const fds_line *fds_find(fds_importer *in, const char *name, fds_need need);
const fds_line *fds_peek(fds_importer *in, const char *name); /* the first, for display keys: makes no remark */

/* values.c. An absent key leaves the value as it is, and gives false. */
bool fds_reals(fds_importer *in, const char *key, fds_need need, double *values, size_t count);
bool fds_integers(fds_importer *in, const char *key, fds_need need, int *values, size_t count);
double fds_real(fds_importer *in, const char *key, fds_need need, double fallback);
mb_vec3 fds_vector(fds_importer *in, const char *key, fds_need need);
bool fds_flag(fds_importer *in, const char *key, fds_need need, bool fallback);
int fds_choice(fds_importer *in, const char *key, const char *const *words);    /* required; -1 after an error */
bool fds_axes(fds_importer *in, const char *key, fds_need need, mb_mat3 *axes); /* may be left-handed */
size_t fds_list_length(const char *text);
bool fds_scan_list(const char *text, double *values, size_t count);         /* as FreeDyn does */
bool fds_scan_meant_number(const char *text, size_t length, double *value); /* also 1,5 and 2d1 */
bool fds_orthonormalise(const double columns[9], mb_mat3 *axes);
bool fds_make_right_handed(mb_mat3 *axes); /* reverses z if need be, and says whether it did */

/* symbols.c */
const char *fds_new_name(fds_importer *in, fds_name_space *space, const char *label, const char *prefix);
const char *fds_identifier(fds_importer *in, const char *label, const char *prefix);
fds_symbol *fds_declare(fds_importer *in, fds_symbol_kind kind, const char *name, doc_node *node);
fds_symbol *fds_resolve(fds_importer *in, fds_symbol_kind kind, const char *spelling, int line); /* NULL: an error */
bool fds_body_pair(fds_importer *in, const fds_symbol *pair[2]); /* the ground is NULL */

/* nodes.c: the document. Each entry is placed at the line of the .fds key `from`. */
const char *fds_block_name(fds_importer *in, fds_name_space *space, const char *prefix, size_t position);
doc_node *fds_put_element(fds_importer *in, doc_node *section, const char *name, doc_node *node);
void fds_put_id(fds_importer *in, doc_node *element, const char *family);
doc_node *fds_put(fds_importer *in, doc_node *map, const char *key, const char *from, doc_node *value);
void fds_put_text(fds_importer *in, doc_node *map, const char *key, const char *from, const char *text);
void fds_put_number(fds_importer *in, doc_node *map, const char *key, const char *from, double number);
doc_node *fds_vector_node(fds_importer *in, mb_vec3 vector);
void fds_put_vector(fds_importer *in, doc_node *map, const char *key, const char *from, mb_vec3 vector);
void fds_put_orientation(fds_importer *in, doc_node *map, const char *from, mb_mat3 axes); /* unless it is none */
void fds_put_bodies(fds_importer *in, doc_node *map, const fds_symbol *first, const fds_symbol *second);
/* `pair` may be NULL. The entry is valid until the next; NULL without memory. */
fds_entry *fds_add_entry(fds_importer *in, fds_entries *entries, const char *name, const fds_symbol *const *pair);

/* assemble.c: puts the sections together, once every block is built. */
void fds_assemble(fds_importer *in);

/* same_physics.c: whether two finished passes describe the same motion. */
bool fds_same_physics(const fds_importer *a, const fds_importer *b);

/* data_files.c: finds and reads the file that a line names; NULL if there is none. */
fds_data_file *fds_data_file_at(fds_importer *in, const fds_line *line, const char *extension);
void fds_put_data_file(fds_importer *in, doc_node *map, const char *key, fds_data_file *file);
#define FDS_FIND_REMEDY "put it beside the model, or name its folder with --data-path"

/* profiles.c */
#define FDS_DEFAULT_MIN_STEP 1e-14
double fds_stable_alpha(double alpha); /* the nearest value from -1/3 to 0 */
/* Sets `solver`, and each body's type. Returns the first key of ours that it used, or NULL. */
const char *fds_write_settings(const fds_model *model, fds_profile profile, doc *tree);

/* blocks/ */
#define FDS_GEOMETRY_KEYS                                                                                              \
    "Geometry", "Geometry Position", "Geometry Orientation", "Geometry Color", "Geometry Transparency"
doc_node *fds_start_body(fds_importer *in);
fds_symbol *fds_finish_body(fds_importer *in, doc_node *body, bool flexible); /* its pose, velocities and shape */
fds_symbol *fds_start_measure(fds_importer *in);                              /* NULL unless its bodies are known */
void fds_finish_flex_measures(fds_importer *in);
void fds_add_shape(fds_importer *in, doc_node *body);
void fds_read_initial_state(fds_importer *in);
fds_symbol *fds_clamped_spline(fds_importer *in, fds_symbol *curve);
void fds_finish_splines(fds_importer *in);
void fds_finish_gravity(fds_importer *in);
void fds_finish_gears(fds_importer *in);
void fds_finish_times(fds_importer *in);

extern const fds_block_type fds_flexible_body, fds_node_joint, fds_flex_measure;
extern const fds_block_type fds_rigid_body, fds_generic_joint, fds_time_motion, fds_gear, fds_euler_measure,
    fds_gravity, fds_rigid_contact, fds_generic_force, fds_generic_torque, fds_translational_measure,
    fds_rotational_measure, fds_parameter, fds_spline, fds_simulation, fds_static_solver, fds_hht_solver,
    fds_hht_negrut_solver;
#endif
