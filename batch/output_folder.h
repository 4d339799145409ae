/* batch/output_folder.h: the folder that -o names: who may write into it, and where each model's files go. */
#ifndef BATCH_OUTPUT_FOLDER_H
#define BATCH_OUTPUT_FOLDER_H
#include "base/arena.h"

#define OUTPUT_NO_LOCK (-1)

/* Makes the folder, marks it as an output folder and locks it; another run that has it is an error. The old
 * summary.json becomes summary.previous.json and the other overviews go, so that a run which is killed leaves nothing
 * that reads as its pass. *lock is OUTPUT_NO_LOCK on failure. */
mb_status output_folder_open(const char *folder, int *lock, diag *d);
void output_folder_close(int lock); /* accepts OUTPUT_NO_LOCK */
bool output_folder_is_marked(const char *folder);

/* Paths relative to the output folder; NULL without memory. Different names give different paths, and none is that of
 * `models`, of a report or of plumbline.yaml: a part of a name that could be gets an underscore. */
const char *output_note_path(arena *a, const char *name); /* rigs/crank/note.html */
const char *output_yaml_path(arena *a, const char *name); /* models/rigs/crank.yaml */

/* Removes the note that an earlier run wrote for this model. */
void output_remove_note(const char *folder, const char *name);
/* An empty folder beside the model's note for what FreeDyn needs and writes. Searches leave it out. */
mb_status output_freedyn_folder(arena *a, const char *folder, const char *name, const char **path, diag *d);
#endif
