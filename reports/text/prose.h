/* reports/text/prose.h: a message as running text. A key or a command between backquotes, such as `step`, is set as
 * code; all else is escaped, other backquotes too. NULL adds nothing. */
#ifndef REPORTS_TEXT_PROSE_H
#define REPORTS_TEXT_PROSE_H
#include "base/text.h"

void prose_html(text_buffer *out, const char *text);
void prose_markdown(text_buffer *out, const char *text);
#endif
