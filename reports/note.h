/* reports/note.h: the validation note of one model. */
#ifndef REPORTS_NOTE_H
#define REPORTS_NOTE_H
#include "findings/summary.h"
#include "model/model.h"

/* Writes the HTML note at `record->note` below the output folder, and beside it the same in Markdown and the plots.
 * `model` is for the picture and may be NULL. A gnuplot that is missing or fails is said in the note, and is no error.
 * `with_index`: the output folder has an index.html to link to. */
mb_status note_write(const char *output_folder, const model_record *record, const mb_model *model, bool with_index,
                     diag *d);
#endif
