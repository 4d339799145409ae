/* batch/output_folder.h: the folder that -o names: who may write into it, and where each model's files go. */
#ifndef BATCH_OUTPUT_FOLDER_H
#define BATCH_OUTPUT_FOLDER_H
#include "findings/record.h"

#define OUTPUT_NO_LOCK (-1)
#define OUTPUT_SUMMARY "summary.json"
#define OUTPUT_MODELS "models"
#define OUTPUT_PREVIOUS_NOTE "note.previous.html"
#define OUTPUT_FREEDYN_FILES "freedyn-files"

/* Makes the folder, marks it as an output folder and locks it; another run that has it is an error. The old
 * summary.json becomes summary.previous.json and the other overviews go, so that a run which is killed leaves nothing
 * that reads as its pass. *lock is OUTPUT_NO_LOCK on failure. */
mb_status output_folder_open(const char *folder, int *lock, diag *d);
void output_folder_close(int lock); /* accepts OUTPUT_NO_LOCK */
/* It holds output alone, so searches leave it out. One that had models before -o first named it is searched as before.
 */
bool output_folder_is_ours(const char *folder);
/* Its summary.json, or else its summary.previous.json; NULL if it has neither. */
const char *output_last_summary(arena *a, const char *folder);

/* Paths relative to the output folder; NULL without memory. Different names give different paths, and none is that of
 * `models`, of a report or of plumbline.yaml: a part of a name that could be gets an underscore. */
const char *output_model_path(arena *a, const char *name, const char *file); /* rigs/crank/FILE */
const char *output_note_path(arena *a, const char *name);                    /* rigs/crank/note.html */
const char *output_samples_path(arena *a, const char *name);                 /* rigs/crank/samples.json */
const char *output_yaml_path(arena *a, const char *name);                    /* models/rigs/crank.yaml */

/* The note that an earlier run wrote for this model becomes note.previous.html, so that it is neither lost nor taken
 * for today's. */
mb_status output_retire_note(const char *folder, const char *name, diag *d);
/* The same for all models of the folder's last summary, but those whose notes the batch carries. */
mb_status output_retire_notes(const char *folder, const batch_record *batch, diag *d);
/* An empty folder beside the model's note for what FreeDyn needs and writes. Searches leave it out. */
mb_status output_freedyn_folder(arena *a, const char *folder, const char *name, const char **path, diag *d);
#endif
