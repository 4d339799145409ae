/* convert/import.h: a FreeDyn .fds file as the document of a YAML model, with everything worth knowing about the way
 * there. FreeDyn's signs, aliases and misreadings end here. Every node is placed at the line that it came from. */
#ifndef CONVERT_IMPORT_H
#define CONVERT_IMPORT_H
#include "base/algebra.h"
#include "model/doc.h"
#include "results/legacy_layout.h"

typedef enum { FDS_PROFILE_MODERN, FDS_PROFILE_LEGACY, FDS_PROFILE_V2 } fds_profile;

/* Which model to take where FreeDyn solved another than the file shows. Unset converts as FDS_READING_FREEDYN does,
 * and its warnings ask for a choice. */
typedef enum { FDS_READING_UNSET, FDS_READING_FREEDYN, FDS_READING_AUTHOR } fds_reading;

typedef struct {
    fds_profile profile;
    fds_reading reading;
    const char *const *data_paths; /* further folders in which to look for data files */
    size_t data_path_count;
} fds_options;

typedef enum {
    FDS_CONVENTION,    /* converted exactly, though it may surprise */
    FDS_HARMLESS,      /* not carried over, and the motion does not depend on it */
    FDS_ANOTHER_MODEL, /* FreeDyn reports success on another model than the file shows */
    FDS_REFUSED        /* FreeDyn does not run this, but the meaning is plain and was taken */
} fds_remark_kind;

typedef struct {
    int line; /* 0: the file as a whole */
    fds_remark_kind kind;
    const char *freedyn; /* what FreeDyn does, as a clause that stands alone */
    const char *meant;   /* what the author probably meant, likewise; may be NULL */
    bool routine;        /* nearly every file gets it: it lists the keys and blocks that were left out */
} fds_remark;

/* A body, measure, force or constraint as FreeDyn's result files list it. */
typedef struct {
    const char *id;    /* the bytes of the file, as the line `Topology` repeats them; may be empty */
    const char *label; /* the original name as UTF-8; may be empty */
    const char *name;  /* in the document; of a measure, the name of its entry in `outputs` */
    int line;
    /* Of constraints: */
    int rows;          /* of a joint, in the order dx, ax, dy, ay, dz, az */
    bool at_node;      /* its rows share one line, in the order dx, dy, dz, ax, ay, az */
    double signs[6];   /* by row: FreeDyn's multiplier is ours times this */
    mb_vec3 points[2]; /* where the .crf shows the reaction on FreeDyn's body 1 and 2; global at t = 0 */
    /* Of constraints and forces: FreeDyn's body 1 and 2 by their names in the document; NULL for the ground. */
    const char *bodies[2];
    bool line_of_sight;
} fds_entry;
typedef ARENA_LIST(fds_entry) fds_entries;

typedef struct {
    doc *tree;                      /* names its data files by absolute paths, until fds_place_data */
    ARENA_LIST(fds_remark) remarks; /* in the order of their lines */
    bool readings_differ;           /* in physics; exactly then there is a remark of the kind FDS_ANOTHER_MODEL */
    bool freedyn_refuses;           /* there is a remark of the kind FDS_REFUSED */
    fds_entries bodies, measures, forces, constraints; /* in file order, as the chosen reading has them; no gravity */
    legacy_layout layout;                              /* the same, for reading and writing result files */
    double end_time, output_step, output_begin;
    bool exact_output;
    bool scales_equations; /* UsePardisoScalingAndMatching, without which FreeDyn solves some models inaccurately */
    arena arena;
    struct fds_source *source;
} fds_model;

/* FreeDyn is faulty where a flexible body has exactly so many modes. */
static inline bool fds_mistreats_modes(size_t count)
{
    return count == 3 || count == 4;
}

/* The caller owns *out, which is NULL on failure. `options` may be NULL. Remarks of the kinds FDS_ANOTHER_MODEL and
 * FDS_REFUSED are also put into `d` as warnings, and those of the kind FDS_HARMLESS as notes, unless they are routine.
 */
mb_status fds_import(const char *path, const fds_options *options, fds_model **out, diag *d);
void fds_model_free(fds_model *model); /* accepts NULL; frees `tree` too */
/* Adds the routine remarks as notes, for a command whose subject is the model itself. Accepts a NULL model. */
void fds_note_routine(const fds_model *model, diag *d);

/* Prepares `tree` for being written to `yaml_path`: copies its data files into that folder, under names made of the
 * model's and their content, and names them relative to it. No file of other content is replaced. */
mb_status fds_place_data(fds_model *model, const char *yaml_path, diag *d);

/* Replaces the solver of any document, and the body types, by the settings with which FreeDyn ran this model. */
mb_status fds_apply_legacy_settings(const fds_model *model, doc *tree, diag *d);

/* Writes the model to `fds_path` for FreeDyn to run: all result files switched on, the data files beside it, and
 * everything else byte for byte. A file that is no valid data is left empty, and a line that names a library is left
 * out. `scaled` also switches UsePardisoScalingAndMatching on. The folder should be new. */
mb_status fds_write_scratch_copy(const fds_model *model, const char *fds_path, bool scaled, diag *d);
#endif
