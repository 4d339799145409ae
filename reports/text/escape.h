/* reports/text/escape.h: users' text made safe for each place where it is shown. Each function takes any bytes, or NULL
 * for nothing, and adds valid UTF-8 in which control characters have become blanks. */
#ifndef REPORTS_TEXT_ESCAPE_H
#define REPORTS_TEXT_ESCAPE_H
#include "base/text.h"

void escape_plain(text_buffer *out, const char *text);    /* for a terminal, or a writer that escapes by itself */
void escape_html(text_buffer *out, const char *text);     /* content, or an attribute in quotes */
void escape_markdown(text_buffer *out, const char *text); /* also in a table's cell */
void escape_csv(text_buffer *out, const char *text);      /* a whole field that no spreadsheet takes for a formula */
void escape_gnuplot(text_buffer *out, const char *text);  /* a whole string, with its quotes */
void escape_url(text_buffer *out, const char *path);      /* of the bytes as they are, since they name a file */
size_t escape_width(const char *text);                    /* in characters */
#endif
