/* reports/note/note.h: the validation note of one model. */
#ifndef REPORTS_NOTE_NOTE_H
#define REPORTS_NOTE_NOTE_H
#include "findings/record.h"
#include "model/model.h"

/* Writes the HTML note at `record->note` below the output folder, and beside it the same in Markdown and the plots.
 * `model` is for the picture and may be NULL. A gnuplot that is missing or fails is said in the note, and is no error.
 */
mb_status note_write(const char *output_folder, const model_record *record, const mb_model *model, diag *d);
#endif
